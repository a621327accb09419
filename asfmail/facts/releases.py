"""Extraction of the release that a subject announces or puts to a vote."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from regex import Match, Pattern

from asfmail.facts.votes.subjects import parse_vote_subject
from asfmail.parsers.common.subjects import is_passed_on
from asfmail.records import OtherMail
from asfmail.utils.patterns import pattern

# 1.2.0   |   2.0 Beta 1   |   3.0.0-alpha-1   |   4.0.0-M2   |   2.1.0b1   |   9.0.0.M1
_VERSION = r"""\d++ (?: \.\d++ )++ (?! \.(?!m\d|rc)\w )
    (?: [-.\ ]? (?: alpha | beta | preview | milestone ) (?: [-.\ ]? \d++ )?
      | [-.]? [mab] \d++ )?"""
# 17, but not "1.x" or "3rd"
_INT_VERSION = r"\d{1,3}+ (?! \.?\w )"
_VERSIONS = pattern(rf"(?ix) {_VERSION} | {_INT_VERSION}")


def _compile_subject(version: str) -> Pattern[str]:
    # [Preview] [Release of] [Apache] Tide Pump [version] 1.2.0 [and 1.1.4][-incubating][-rc1] ...
    return pattern(
        rf"""(?ix) (?: \[ [^\[\]]{{1,60}}+ \] :? \s*+ | re: \s*+ )*+
        (?P<lead> (?: (?: announcing | announce(?:ment)? | ann | release[ds]? | releasing | approve
          | publish | new | the | of | (?: general\ )? availability
          | (?P<stage> preview | alpha | beta ) (?= \ release ) ) :? \s++ )*+ )
        (?P<apache> apache [\s-] )?+
        (?P<name> (?: [^\s\d:] [^\s:-]*+ (?: -\d [^\s:.-]*+ )?? [\s-] ){{0,8}}? )
        (?P<lead> (?: \(? (?: version | release | incubating ) \)? ,? [\s-] )*+ ) v?
        (?P<versions> {version} (?: (?: ,\  | \ and\  | \ &\  | \ ?/\ ? ) {version} )*+ )
        (?: [-\ ] \(? incubating \)? )?+
        (?P<candidate> [-.\ ]? rc [-.\ ]? \d{{1,3}}+ \b (?: -incubating )?+ )?+ (?P<rest> .*+ )"""
    )


_RELEASE, _INT_RELEASE = _compile_subject(_VERSION), _compile_subject(_INT_VERSION)
# ... released   |   ... is now available!   |   ... (beta) available
# |   nothing, under [ANNOUNCE]
# "(alpha)" or "(beta)" after a version is a remark on its quality, and no part of the version.
_ANNOUNCED = pattern(
    r"""(?ix)
    (?: \W*+ (?: is | are | has | have | been | now | officially | generally | ga | final | stable
               | release | lts | (?<= \( ) (?: alpha | beta ) (?= \) ) ) \b )*+
    \W*+ (?: (?P<verb> released | available | out ) \b
             (?! \ (?: for\ (?!download) | of | soon | yet ) ) [^?]*+ )?"""
)
_TAGGED = pattern(r"(?i)announc|\bann\b|\[release")
# RC1   |   , release candidate #1   |   from 1.2.0rc1
_CANDIDATE = pattern(r"(?i)(?<![a-z])rc(?![a-z])|candidate")
_RELEASING = pattern(r"(?i)\W*+(?:(?:as\ )?(?:ga|stable)\b|release\W*+\Z|take\b|round\b)")
# Words that make a sentence of what looks like a name.
_PROSE = pattern(
    r"""(?ix) \b (?: is | are | to | in | on | with | when | why | how | not? | patch | fix | drop
                   | eol | end | branch | plan | date | cve | freeze | update | meetup | roadmap
                   | candidate | rc\d*+
                   | (?: merg | dropp | deprecat | remov | upgrad ) \w++
                   | (?: support | preview ) \ (?: for | of ) | for (?= \W*+ \Z ) ) \b"""
)
# Tide™   |   Tide(incubating)
_DECORATION = pattern(r"(?i)[™®]|\((?:tm|r|incubating)\)")
_DOTTED = pattern(r"\d\.\d")
# (RC2)   |   , release candidate #2
_CANDIDATE_NUMBER = pattern(r"(?i)(?<![a-z])(?:rc|candidate)[\s#.-]{0,3}+(\d{1,3})\b")


class ReleaseFact(NamedTuple):
    """A version of a product that a subject names.

    The table `releases` parses the subjects again, so that current rules apply to older exports.
    """

    name: str | None
    """Without `Apache`. `None` if the subject has only the version."""
    version: str
    is_announcement: bool
    """Otherwise the mail belongs to a vote on the release."""
    is_incubating: bool


class ReleaseSubject(NamedTuple):
    """The parsed parts of a subject for one version."""

    name: str | None
    version: str
    is_announcement: bool
    is_incubating: bool
    has_apache_prefix: bool
    has_released_keyword: bool
    """Whether `released` follows the version, and not only `available` or `out`."""
    candidate: int | None
    """The number of the release candidate."""
    suffix: str
    """The candidate as printed directly after the version, such as `-rc3`, or `""`."""
    keeps_suffix: bool
    """The suffix is part of the name: `2.0.0-rc1 (RC2)` is the second try at `2.0.0-rc1`."""


def extract_releases(record: OtherMail) -> tuple[ReleaseFact, ...]:
    """Return the versions that a mail votes on, or announces as more than a candidate."""
    return () if record.notice else _parse_release_facts(record.mail.subject)


@lru_cache(maxsize=256)  # the mails of a thread share a subject
def _parse_release_facts(subject: str | None) -> tuple[ReleaseFact, ...]:
    return tuple(
        ReleaseFact(release.name, release.version, release.is_announcement, release.is_incubating)
        for release in parse_release_subject(subject)
        if not release.is_announcement or release.candidate is None
    )


def parse_release_subject(subject: str | None) -> Iterator[ReleaseSubject]:
    """Yield each version that a subject announces or puts to a vote."""
    subject = (subject or "")[:500]
    lowered, is_dotted = subject.lower(), bool(_DOTTED.search(subject))
    if not is_dotted and not ("apache" in lowered and "release" in lowered):
        return
    vote = parse_vote_subject(subject)
    match = (_RELEASE if is_dotted else _INT_RELEASE).match(vote.title if vote else subject)
    if not match or _PROSE.search(match["name"]):
        return
    if not (is_dotted or _is_integer_version(match)):
        return
    if not (_is_release_vote(match) if vote else _is_announced(match)):
        return
    suffix = (match["candidate"] or "").removesuffix("-incubating")
    in_suffix, in_rest = (_CANDIDATE_NUMBER.search(part) for part in (suffix, match["rest"]))
    stage = f"-{match['stage'].lower()}" if match["stage"] else ""
    number = in_suffix or in_rest
    keeps_suffix = bool(in_rest) and suffix[:1] in ("-", ".") and suffix not in match["rest"]
    for version in _VERSIONS.findall(match["versions"]):
        yield ReleaseSubject(
            name=_DECORATION.sub("", match["name"]).strip(" -,") or None,
            version=version if any(map(str.isalpha, version)) else version + stage,
            is_announcement=vote is None,
            is_incubating="incubat" in lowered,
            has_apache_prefix=bool(match["apache"]),
            has_released_keyword="released" in match["rest"].lower(),
            candidate=int(number[1]) if number else None,
            suffix=suffix,
            keeps_suffix=keeps_suffix,
        )


def _is_integer_version(match: Match[str]) -> bool:
    """Return whether an integer is a version, as in "Release Apache Tide Parent 17"."""
    rest = match["rest"]
    is_last = _ANNOUNCED.fullmatch(rest) or _RELEASING.match(rest) or _CANDIDATE.search(rest[:22])
    return bool(match["apache"] and match["name"] and is_last)


def _is_release_vote(match: Match[str]) -> bool:
    """Return whether the vote is on a release: "Require Maven 3.6" also names a version."""
    rest = (match["candidate"] or "") + match["rest"]
    lead = "".join(match.captures("lead")).lower()
    is_bare = not rest and match.string.lower().startswith("apache")
    return is_bare or "releas" in lead or bool(_CANDIDATE.search(rest) or _RELEASING.match(rest))


def _is_announced(match: Match[str]) -> bool:
    announced = _ANNOUNCED.fullmatch(match["rest"])
    if not announced or is_passed_on(match.string):
        return False
    return bool(announced["verb"] or _TAGGED.search(match.string, 0, match.start("versions")))
