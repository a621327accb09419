"""Rendering of a timeline or a thread for a terminal or a notebook."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

lazy import pandas as pd

from asfmail.metrics.wording import format_count
from asfmail.parsers.common.subjects import without_prefixes
from asfmail.rendering.escaping import strip_unprintable
from asfmail.rendering.layout import Grid, View, format_minute, truncate_line
from asfmail.rendering.templating import render_template
from asfmail.storage.conversion import to_arrow, to_json_value, to_pandas
from asfmail.tables.issues.state import FieldChange
from asfmail.tables.votes.ballots import BallotRow
from asfmail.tables.votes.table import VoteRow
from asfmail.timelines.history import format_field_change
from asfmail.timelines.timeline import MailTimeline, ReplyRow, TimelineEntry

_WIDTH = 100
_MAX_INDENT = 10


class _MailBlock(NamedTuple):
    """The rendered parts of one mail."""

    indent: int
    head: str
    remarks: list[str]
    text: str
    url: str | None


class Thread:
    """A conversation. It prints as a tree of each writer's own words."""

    def __init__(self, timeline: MailTimeline) -> None:
        self._timeline = timeline

    @cached_property
    def mails(self) -> pd.DataFrame:
        """The mails in reply order: each is followed by its replies, which have a higher `depth`.

        The columns are `id`, `date`, `kind`, `person`, `subject`, `text`, `url`, `parent` and
        `depth`.
        """
        return to_pandas(to_arrow(self._timeline.to_reply_rows(), ReplyRow))

    def to_dict(self) -> dict[str, Any]:
        """Return the data that `asfmail show --json` prints for a thread."""
        return _to_json_dict(self._timeline, self._timeline.to_reply_rows())

    def __repr__(self) -> str:
        mails = format_count(len(self._timeline.entries), "mail")
        return f"<Thread of {mails}: {truncate_line(self._timeline.title)}>"

    def __str__(self) -> str:
        return _render_text(self._timeline)

    def _repr_html_(self) -> str:
        view, blocks = _build_overview(self._timeline), list(_iter_blocks(self._timeline))
        return render_template("asfmail.timelines", "thread.html", view=view, blocks=blocks)


class TimelineView(NamedTuple):
    """A timeline as the command prints it."""

    timeline: MailTimeline

    def to_dict(self) -> dict[str, Any]:
        return _to_json_dict(self.timeline, self.timeline.to_timeline_rows())

    def __str__(self) -> str:
        return _render_text(self.timeline)


def _to_json_dict(timeline: MailTimeline, rows: list[Any]) -> dict[str, Any]:
    json_rows = [to_json_value(row._asdict()) for row in rows]
    return {"format": 1, "title": timeline.title, "rows": json_rows}


def _render_text(timeline: MailTimeline) -> str:
    """Render `timeline`. Body lines start with a bar, so that they cannot imitate a mail header."""
    parts = [_build_overview(timeline).to_text()]
    for block in _iter_blocks(timeline):
        margin = "  " * block.indent
        width = _WIDTH - len(margin) - 4
        wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
        wrapped = (part for line in block.text.splitlines() for part in wrapper.wrap(line) or [""])
        body = (f"| {line}".rstrip() for line in wrapped)
        lines = [*block.remarks, *body, *filter(None, [block.url])]
        parts.append("\n".join([margin + block.head, *(f"{margin}  {line}" for line in lines)]))
    return "\n\n".join(parts)


def _build_overview(timeline: MailTimeline) -> View:
    mails = [entry.mail for entry in timeline.entries]
    days = sorted(f"{mail.date:%Y-%m-%d}" for mail in mails if mail.date)
    span = f", {' to '.join(dict.fromkeys([days[0], days[-1]]))}. Times are UTC" if days else ""
    results = defaultdict[str, list[str]](list)
    for vote in timeline.votes:
        results[vote.thread] += (f"  {line}" for line in _format_vote_result(vote))
    mail_ids = {mail.id for mail in mails}
    threads = [
        (
            format_minute(thread.date, "undated")[:10],
            f"{thread.mails:,}",
            thread.id,
            "\n".join([truncate_line(thread.subject, 56), *results[thread.id]]),
        )
        for thread in timeline.threads
    ]
    summary = f"{format_count(len(mails), 'mail')}{span}.{_describe_state(timeline)}"
    parts: list[Grid | str] = [summary]
    if len(threads) > 1 or timeline.votes:
        parts.append(Grid(("began", "mails", "id", "the threads of this topic"), threads))
    if other_count := sum(thread.id not in mail_ids for thread in timeline.threads):
        rest = format_count(other_count, "other thread")
        parts.append(f"The topic's timeline (--timeline) also has the mail of {rest}.")
    return View(timeline.title, parts)


def _describe_state(timeline: MailTimeline) -> str:
    issue = timeline.issue
    if issue is None:
        return f" Its last known state is {timeline.state}." if timeline.state else ""
    if not issue.has_mail:
        return " The archive has no JIRA mail of this issue."
    resolution = f" ({truncate_line(issue.resolution)})" if issue.resolution else ""
    status = truncate_line(issue.status)
    return f" Its last known status is {status}{resolution}." if issue.status else ""


def _format_vote_result(vote: VoteRow) -> Iterator[str]:
    if vote.id != vote.thread:
        yield f"has the vote {truncate_line(vote.subject, 42)}"
    outcome = vote.outcome or ("replaced" if vote.replaced_by else "no result in the archive")
    counts = {"+1": vote.plus_one, "0": vote.zero, "-1": vote.minus_one}
    cast = ", ".join(f"{number} x {value}" for value, number in counts.items() if number)
    yield f"{outcome}; {f'ballots found: {cast}' if cast else 'no ballot found'}"
    stated = {"x +1": vote.announced_plus_one, "x binding +1": vote.announced_binding_plus_one}
    if announced := ", ".join(f"{number} {name}" for name, number in stated.items() if number):
        yield f"the result states {announced}"


def _iter_blocks(timeline: MailTimeline) -> Iterator[_MailBlock]:
    """Yield one block per mail. It shows the subject only if that differs from the previous one."""
    previous = timeline.title
    for entry in timeline.entries:
        mail, subject = entry.mail, truncate_line(entry.mail.subject, _WIDTH)
        sender = truncate_line(mail.person or mail.actor or "(no sender)", 50)
        is_new = without_prefixes(subject) != without_prefixes(truncate_line(previous, _WIDTH))
        yield _MailBlock(
            indent=min(entry.depth, _MAX_INDENT),
            head=f"{format_minute(mail.date, 'undated')}  {sender}  [{mail.id}]",
            remarks=[f"subject: {subject}"] * bool(is_new and subject) + list(_iter_remarks(entry)),
            text=strip_unprintable(mail.text or "").strip("\n"),
            url=mail.url,
        )
        previous = subject


def _iter_remarks(entry: TimelineEntry) -> Iterator[str]:
    if entry.reason:
        yield f"why: {truncate_line(entry.reason, 2 * _WIDTH)}"
    if entry.event:
        yield f"event: {truncate_line(entry.event, _WIDTH)}"
    if entry.depth > _MAX_INDENT:
        yield f"answers {entry.mail.parent}"
    elif entry.depth and not entry.mail.parent:
        yield "answers a mail that is not in the archive"
    for row in entry.changes:
        if not row.inferred:
            change = FieldChange(row.field, row.old, row.new, False)
            yield format_field_change(change, row.truncated)
    if entry.ballot:
        yield _format_ballot(entry.ballot)
    if entry.mail.truncated:
        yield "the archive has only the start of this mail"


def _format_ballot(ballot: BallotRow) -> str:
    binding = {True: ", binding", False: ", not binding", None: ""}[ballot.is_binding]
    later = "" if ballot.counted else "; this person votes again later"
    return f"ballot: {f'{ballot.value:+}' if ballot.value else 0}{binding}{later}"
