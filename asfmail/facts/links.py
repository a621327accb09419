"""Extraction of evidence that an issue has a commit or a pull request."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from asfmail.facts.code_hosts import GitHubFact
from asfmail.facts.commits import CommitFact
from asfmail.facts.keys import Mention
from asfmail.facts.texts import may_be_truncated
from asfmail.facts.tracker import CommentFact
from asfmail.records import JiraNotification, Notification
from asfmail.utils.patterns import pattern

# revision 1300244  |  rev. 389633  |  r1300189  |  revisions 1526928, 1526930 and r1526945
# Shorter numbers are seldom of ASF's one repository, which passed 100,000 in 2004.
_REVISION = pattern(
    r"""(?x) (?<! [\w/=&?@.:-] )
    (?: [rR]ev (?: ision s? | s )? [.:]? \s{0,2}+ [\#r]? | r )
    (?P<number> [1-9][0-9]{4,6}+ ) (?&end)
    (?: (?: , \s | ,? \s (?: and | & ) \s ) r? (?P<number> [1-9][0-9]{4,6}+ ) (?&end) ){0,20}+
    (?(DEFINE) (?P<end> (?! [\w/] | [-.:,] r? [0-9] | [ ] \| | ; [ ] [0-9]{4} - ) ) )
    """
)
# Quotations and tool output: {code}...{code}, {quote}...{quote}, "> ...", "bq. ...", and a
# diff's "--- Dam.java (revision 425795)"
_QUOTED_BLOCK = pattern(
    r"""(?xms) \{ (?P<tag> code | noformat | quote ) (?: : [^{}\n]{0,200}+ )? \}
               .*? (?: \{ (?P=tag) \} | \Z )
    | ^ [ \t]{0,8}+ (?: > | bq\. | --- | \+\+\+ ) [^\n]*+
    """
)
_SVN_OUTPUT = "\nCommitted "
"""The output of `svn commit` before "revision 1300244.", which people paste."""
_SENTENCE_END = pattern(r"(?r)[.!?]\s|\n\s*+\n|\n(?=[A-Z*-])")
_MAX_LOOKBEHIND = 160
_COMMIT_VERB = pattern(
    r"""(?irx) \b (?: commit (?: t?ed )? | fix (?: ed )? | merged? | applied | (?: back -? )? ported
    | checked [ ] in | done | resolved | implemented | added | removed | reverted | pushed ) \b
    """
)
# With these before it, a revision is no commit for this issue, whatever else the sentence says:
# "applied against trunk revision 479926", "reverted to r410692", "not fixed in r1300189"
_CODE_STATE = pattern(
    r"""(?irx) \b (?:
        against | since | before | after | until | between | from | using | checked [ ] out
      | (?: as | top ) [ ] of | (?: prior | up | relative ) [ ] to | based [ ] (?: on | off )
      | (?: patch | diff | fix ) [ ] (?: for | to | on | at )
      | revert (?: ed | ing )? (?: [ ] back )? (?: [ ] to )?
      | (?: introduced | caused | broken? | regression | tested | verified | reproduc \w{1,4}
          | fail (?: s | ed | ing )? | exists | present | occurs | happens | appears | seen | found
          | cleanly | generated | not | still ) (?: [ ] \w++ ){0,3}?
    ) (?: \s (?: the | svn | trunk | head | current | latest | branch | commit ) ){0,3} [\s(]{1,3}
    """
)
_CLAUSE = pattern(r" and ")  # "Tested and committed in r1300189"
# Without a word for committing: "Revision 1233349.", "In trunk r1226750 I ...", "see r1300189"
_REFERENCE_PREFIX = pattern(
    r"(?irx) \A \W{0,4} | \b (?: in | see | and ) (?: \s (?: svn | trunk ) ){0,2} \s{1,3}"
)


def _iter_revisions(text: str) -> Iterator[tuple[str, int]]:
    """Yield each Subversion revision that `text` names as a commit, with its end index.

    Most others are a state of the code: one that was tested, patched against or logged.
    """
    if not _REVISION.search(text):
        return
    unquoted = _QUOTED_BLOCK.sub(lambda block: "\n" * len(block[0]), text)
    for mention in _REVISION.finditer(text):
        start = mention.start()
        is_commit = unquoted[start] != "\n" and _is_commit(
            _get_sentence_before(unquoted, start), mention[0]
        )
        if is_commit or text.endswith(_SVN_OUTPUT, 0, start):
            yield from zip(mention.captures("number"), mention.ends("number"), strict=True)


def _get_sentence_before(text: str, index: int) -> str:
    before = text[max(index - _MAX_LOOKBEHIND, 0) : index + 1]
    end = _SENTENCE_END.search(before)
    return before[end.end() if end else 0 : -1]


def _is_commit(before: str, mention: str) -> bool:
    verb, state = _COMMIT_VERB.search(before), _CODE_STATE.match(before)
    if state and not (verb and _CLAUSE.search(before, state.start(), verb.start())):
        return False
    is_label = ":" in mention  # `svn info` prints "Revision: 1300244"
    return bool(verb or (_REFERENCE_PREFIX.match(before) and not is_label))


EVIDENCE_KINDS = ("bot", "title", "commit message", "comment")

_URL = pattern(
    r"""(?x) https?:// (?:
        (?:www\.)? github\.com / (?P<owner> [\w.-]{1,99}+ ) / (?P<repository> [\w.-]{1,100}+ ) /
        (?: pull / (?P<number> [0-9]{1,9}+ ) | commit / (?P<hash> [0-9a-f]{7,40}+ ) )

        # https://gitbox.apache.org/repos/asf?p=otter.git;a=commit;h=0a1b2c3
      | (?: gitbox | git-wip-us ) \.apache\.org/repos/asf
        (?: \?p= (?P<repository> [\w.-]{1,100}? ) \.git (?: ;a=commit (?:diff)? )? ;h=
          | / (?P<repository> [\w.-]{1,100}+ ) /commit/ )
        (?P<hash> [0-9a-f]{7,40}+ )

        # http://svn.apache.org/viewvc?view=revision&revision=123, but no file at a revision
      | svn\.apache\.org /
        (?: r | view (?: vc | cvs (?:\.cgi)? ) /? \? (?: view=rev (?:ision)? & )? rev (?:ision)? = )
        (?P<revision> [0-9]{1,9}+ )
    ) (?! [0-9A-Za-z] )
    """
)
# Spark's own bot: "User 'bchan' has created a pull request for this issue:", then the URL
_ANNOUNCEMENT = pattern(r"User '[^']{1,99}+' has created a pull request for this issue")


class LinkFact(NamedTuple):
    key: str = ""
    target: str = "commit"
    repository: str | None = None
    commit_id: str | None = None
    number: int | None = None
    url: str | None = None
    evidence: tuple[str, ...] = ()
    person: str | None = None
    identity: str | None = None


def extract_links(
    record: Notification,
    identity: str | None,
    comments: Iterable[CommentFact],
    commits: Iterable[CommitFact],
    activities: Iterable[GitHubFact],
) -> Iterator[LinkFact]:
    """Yield the links that `record` is evidence for. Mentioned keys are not yet confirmed."""
    issue = record.key if record.kind == "jira" else None
    for comment in comments:
        if issue and record.kind == "jira" and (evidence := _classify_evidence(record, comment)):
            for link in _parse_links(record, comment.body or ""):
                link = link._replace(person=record.person, identity=identity)
                yield link._replace(key=issue, evidence=(evidence,))
    for commit in commits:
        if commit.commit_id:
            link = _build_commit_link(commit.repository, commit.commit_id, commit.url)
            link = link._replace(person=commit.person, identity=commit.identity)
            yield from _assign_keys(link, issue, commit.mentions, "commit message")
    for activity in activities:
        if activity.target == "pull_request" and activity.number:
            link = _build_pull_link(activity.repository, activity.number)
            link = link._replace(person=record.person, identity=identity)
            yield from _assign_keys(link, issue, activity.mentions, "title")


def _assign_keys(
    link: LinkFact, issue: str | None, mentions: Iterable[Mention], evidence: str
) -> Iterator[LinkFact]:
    if issue:
        yield link._replace(key=issue, evidence=("bot",))
    for mention in mentions:
        yield link._replace(key=mention.key, evidence=(evidence,))


def _classify_evidence(record: JiraNotification, comment: CommentFact) -> str | None:
    """Return the evidence kind of a comment's links. A build log links to unrelated changes."""
    if record.person:
        return "comment" if record.person == record.actor else None
    return "bot" if _ANNOUNCEMENT.match(comment.body or "") else None


def _parse_links(record: JiraNotification, text: str) -> Iterator[LinkFact]:
    for url in _URL.finditer(text) if "://" in text else ():
        if _may_lack_digits(record, text, url.end()):
            break
        if url["number"]:
            yield _build_pull_link(f"{url['owner']}/{url['repository']}", int(url["number"]))
        elif url["hash"]:
            yield _build_commit_link(url["repository"], url["hash"], url[0])
        else:
            yield _build_commit_link("asf", url["revision"], url[0])
    for revision, end in _iter_revisions(text):
        if not _may_lack_digits(record, text, end):
            yield _build_commit_link(None, revision, None)


def _may_lack_digits(record: JiraNotification, text: str, end: int) -> bool:
    return not text[end : end + 4].strip(". …") and may_be_truncated(record, text)


def _build_commit_link(repository: str | None, id: str, url: str | None) -> LinkFact:
    return LinkFact(target="commit", repository=repository, commit_id=id, url=url)


def _build_pull_link(repository: str | None, number: int) -> LinkFact:
    url = repository and f"https://github.com/{repository}/pull/{number}"
    return LinkFact(target="pull_request", repository=repository, number=number, url=url)
