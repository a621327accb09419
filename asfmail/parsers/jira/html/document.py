"""From an HTML body to the reader of its layout."""

from asfmail.decoding.decoded import DecodedMail, Rendering
from asfmail.decoding.html import MAX_HTML, parse_html
from asfmail.parsers.jira.html.batch import read_batch
from asfmail.parsers.jira.html.elements import issue_url
from asfmail.parsers.jira.html.event import read_event
from asfmail.parsers.jira.report import Content, Report
from asfmail.parsers.jira.subject import Subject, actor_name
from asfmail.records import ParseWarning
from asfmail.utils.patterns import pattern

# <!DOCTYPE html PUBLIC ...   |   <html xmlns=...   A plain Created mail may start with any summary.
_START = pattern(r"(?i)\s*+(?:<\?xml[^<>]*+>\s*+)?<(?:!doctype\s++html|html)[\s>](?![^\n]*+\n---)")
_END = pattern(r"(?ir)</(?:html|body)>")
_ROW_END = pattern(r"(?ir)</tr>")
# JIRA has rendered a bot's text, which took its indents and some of its line breaks.
_RENDERED = Rendering(flattened=True)


def is_html(body: str) -> bool:
    return "<" in body[:40] and _START.match(body) is not None


def read_html(decoded: DecodedMail, subject: Subject, warnings: list[ParseWarning]) -> Report:
    """What an HTML body tells. In an unknown layout, that is only what the headers say."""
    source = decoded.mail.body[:MAX_HTML]  # decoding warns of a longer one
    truncated = _END.search(source) is None
    if truncated:  # the last row may hold part of a value
        last_row = _ROW_END.search(source)
        source = source[: last_row.end() if last_row else 0]
    root, is_whole = parse_html(source)
    if not is_whole:
        warnings.append(ParseWarning("over_limit", "the HTML is nested too deeply to read it all"))
    known = Report(
        event=subject.event or "unknown",
        actor=actor_name(decoded.mail.sender, subject.word, None),
        key=subject.key,
        summary=subject.summary,
        url=issue_url(root, subject.key),
        content=Content(),
        rendering=_RENDERED,
        issue=None,
        assigned=None,
        truncated=truncated or not is_whole,
    )
    report = read_event(root, known, warnings) or read_batch(root, known, warnings)
    if not report and not known.truncated:
        warnings.append(ParseWarning("not_understood", "the HTML has no layout that asfmail knows"))
    return report or known
