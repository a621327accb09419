"""Extraction of candidate issue keys from text. Only the whole archive can confirm them."""

from typing import NamedTuple

from asfmail.facts.texts import iter_complete_matches
from asfmail.utils.patterns import pattern

# OTTER-12, but not the start of CVE-2021-44228 or OTTER-1.2, nor the end of X-OTTER-12.
# Each pattern starts at the dash and looks behind, since a dash before a digit is rare in text.
# A mailer can also put a link into the number: OTTER-1<https://example.org/OTTER-12>2
_NUMBER = r"""(?P<number> [1-9] [0-9]{0,6}+ )
    (?! [A-Za-z0-9] | [-.][0-9] | <http [^\s<>]{1,200}? - (?P=number) [0-9] )"""
_KEY = pattern(
    rf"""(?x) - (?= [1-9] )
    (?<= (?<! [A-Za-z0-9] | (?<![A-Za-z0-9]) [A-Z]++ - ) (?P<project> [A-Z] [A-Z0-9]{{1,29}} ) - )
    {_NUMBER}"""
)
# otter-12   |   OTTER 12   |   Otter 123
_LOOSE_KEY = pattern(
    rf"""(?x) (?P<gap> [-\ ] ) (?= [1-9] )
    (?<= (?<! [A-Za-z0-9] - ? ) (?P<project> [A-Za-z] [A-Za-z0-9]{{1,29}} ) . )
    {_NUMBER}"""
)
# The conventional prefixes of a key:
# "OTTER-12: ...", "[OTTER-12] ...", "Fixes OTTER-12", ".../browse/OTTER-12"
_KEY_PREFIX = pattern(
    r"""(?rix)
    \A \s{0,4} | \[ | /browse/ | \b (?: fix(?:e[sd])? | (?:close|resolve)[sd]? | jira ) :? [ ]
    """
)
# Standards, licences, platforms and improvement proposals (KIP, FLIP) that look like projects
_NON_PROJECT = pattern(
    r"""(?x)
      UTF | UCS | ISO | ASCII | LATIN | CP | WINDOWS | IBM | KOI8 | GB | UTC | GMT
    | SHA[0-9]? | MD | CRC | AES | DES | RSA | HMAC | PKCS | FIPS | TLS | SSL | BASE | UUID
    | CVE | CWE | GHSA | RFC | IEEE | ECMA | JSR | JEP | PEP | [A-Z]{1,3}IP | CEP | SEP | ADR
    | GPL | LGPL | AGPL | BSD | EPL | MPL | CC | APACHE | HTTP | SQL | TPC | X86 | COVID
    | JDK | JRE | JAVA | OPENJDK | GCC | RHEL | GH | PR | ISSUE | BUG | BZ | RC | STEP | PART
    | ARM | AMD | X64 | WIN | IPV | OAUTH | JUNIT | LOG4J | PYTHON | SCALA | PHASE
    """
)
# https://issues.apache.org/jira/browse/OTTER-12   |   https://otter.atlassian.net/browse/OTTER-12
# https://issues.apache.org/jira/projects/OTTER/issues/OTTER-12
_JIRA_LINK = pattern(
    rf"""(?x) :// (?: (?: issues | jira | bugs ) \. [\w.:-]{{1,100}}+ (?: /jira )?+
        | [\w-]{{1,63}}+ \.atlassian\.net | [\w.:-]{{1,100}}+ /jira )
    / (?: browse | projects / \w{{1,30}}+ / issues ) /
    (?P<key> [A-Z] [A-Z0-9]{{1,29}}+ - {_NUMBER} )"""
)


class Mention(NamedTuple):
    """A candidate issue key in a title or a commit message."""

    key: str
    proves_project: bool
    """Whether it is an exact key after a conventional prefix, so that its project exists."""


class LinkedIssueFact(NamedTuple):
    """An issue whose page on any JIRA server the sender's text links to."""

    key: str


def is_non_project(project: str) -> bool:
    """Return whether `project`, such as `UTF`, usually names something other than a project."""
    return bool(_NON_PROJECT.fullmatch(project))


def get_project_key(key: str) -> str:
    return key.rpartition("-")[0]


def find_issue_keys(text: str | None, is_truncated: bool) -> list[str]:
    """Return the substrings of `text` that have the exact form of a key, in order."""
    if not text or "-" not in text:
        return []
    return [m["project"] + m[0] for m in iter_complete_matches(_KEY, text, is_truncated)]


def extract_linked_issues(text: str | None, is_truncated: bool) -> tuple[LinkedIssueFact, ...]:
    if not text or ("/browse/" not in text and "/projects/" not in text):
        return ()
    keys = (match["key"] for match in iter_complete_matches(_JIRA_LINK, text, is_truncated))
    return tuple(map(LinkedIssueFact, dict.fromkeys(keys)))


def extract_mentions(text: str | None, is_truncated: bool) -> tuple[Mention, ...]:
    """Return the exact keys in `text`, followed by those that match only `_LOOSE_KEY`."""
    if not text:
        return ()
    mentions: dict[str, bool] = {}
    for match in iter_complete_matches(_KEY, text, is_truncated):
        key, project = match["project"] + match[0], match["project"]
        has_prefix = _KEY_PREFIX.match(text, 0, match.start("project"))
        mentions[key] = mentions.get(key) or bool(has_prefix and not is_non_project(project))
    for match in iter_complete_matches(_LOOSE_KEY, text, is_truncated):
        project, gap, number = match.group("project", "gap", "number")
        if gap + project != "-" + project.upper():
            has_prefix = _KEY_PREFIX.match(text, 0, match.start("project"))
            # "otter-2" and "Otter 11" are mostly versions.
            min_digits = (1 if has_prefix else 2) if gap == "-" or project.isupper() else 3
            if len(number) >= min_digits:
                mentions.setdefault(f"{project.upper()}-{number}", False)
    return tuple(Mention(*item) for item in mentions.items())
