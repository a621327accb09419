"""The table `threads`."""

from collections.abc import Iterator
from datetime import datetime
from itertools import starmap
from typing import NamedTuple

lazy import pyarrow as pa

from asfmail.engine.context import Batches, BuildContext
from asfmail.engine.definitions import define_batch_table
from asfmail.engine.projection import MailIndex, select_row
from asfmail.engine.scans import map_strings
from asfmail.engine.table import match_any
from asfmail.facts.mail import MailFact
from asfmail.parsers.common.subjects import read_prefixes
from asfmail.storage.redaction import IfStandard, Kept, LeftOut, ListAddress, Replaced, Subject
from asfmail.storage.schemas import get_field_name
from asfmail.tables.topics import TopicThread, find_thread_topics
from asfmail.tables.votes.grouping import group_votes


class ThreadRow(NamedTuple):
    """A thread that a person started. Ids in the headers make a thread, and never the subject."""

    id: Replaced[str]
    """That of its first mail."""
    date: Kept[datetime | None]
    """That of its first mail."""
    person: Replaced[str]
    """Who wrote its first mail."""
    person_id: Replaced[str | None]
    thread: Replaced[str]
    """As in `messages`."""
    subject: Subject[str | None]
    """That of its first mail."""
    tags: IfStandard[tuple[str, ...]]
    """The bracketed words before that subject, such as `DISCUSS`."""
    lists: ListAddress[tuple[str, ...]]
    """The lists that had any of its mails."""
    mails: Kept[int]
    """How many it has, the first included."""
    people: Kept[int]
    """How many people wrote in it."""
    first_reply: Kept[datetime | None]
    """When another person first wrote in it. By a slow clock, that can be before `date`."""
    last: Kept[datetime | None]
    """The date of its last mail."""
    complete: Kept[bool]
    """False if its first mail here is itself a reply, so that the real start is missing."""
    message_id: LeftOut[str | None]
    """The Message-ID of its first mail."""
    expects_answer: Kept[bool | None]
    """False if its first mail only informs, as an announcement does, or is a list command."""
    topic: Replaced[str]
    """The `id` of the earliest thread about the same proposal, which may be its own. A proposal's
    discussion, votes and results share it."""


class _ThreadRowInput(NamedTuple):
    id: str
    date: datetime | None
    person: str | None
    person_id: str | None
    thread: str
    subject: str | None
    tags: tuple[str, ...]
    lists: tuple[str, ...]
    message_id: str | None
    in_reply_to: str | None
    expects_answer: bool | None


def _build_batches(context: BuildContext) -> Batches:
    mail, where = select_row(_ThreadRowInput), match_any(MailFact.kind, "other")
    return context.map_fact_groups(
        ThreadRow, _build_rows, MailFact, mail, by=MailIndex.thread, where=where
    )


def _build_rows(group: list[tuple[_ThreadRowInput]]) -> Iterator[ThreadRow]:
    mails = [mail for (mail,) in group]
    first = next((mail for mail in mails if mail.id == mail.thread), None)
    if first is None or first.person is None:
        return
    replies = (mail for mail in mails if mail.person and mail.person_id != first.person_id)
    is_reply = first.in_reply_to or "reply" in dict(read_prefixes(first.subject))
    yield ThreadRow(
        id=first.id,
        date=first.date,
        person=first.person,
        person_id=first.person_id,
        thread=first.thread,
        subject=first.subject,
        tags=first.tags,
        lists=tuple(sorted({address for mail in mails for address in mail.lists})),
        mails=len(mails),
        people=len({mail.person_id for mail in mails if mail.person}),
        first_reply=next((mail.date for mail in replies), None),
        last=max(filter(None, (mail.date for mail in mails)), default=None),
        complete=not is_reply,
        message_id=first.message_id,
        expects_answer=first.expects_answer,
        topic=first.id,
    )


def _assign_topics(context: BuildContext) -> Iterator[pa.Table]:
    row = ThreadRow
    fields = row.id, row.date, row.last, row.person_id, row.subject, row.lists, row.complete
    topics = find_thread_topics(
        lambda: starmap(TopicThread, context.select(_THREADS_WITHOUT_TOPICS, *fields)),
        context.get_cached(group_votes),
    )
    name = get_field_name(row, row.topic)
    for part in context.get_row_source(_THREADS_WITHOUT_TOPICS).iter_parts():
        column = map_strings(part[name], lambda id: topics.get(id, id))
        yield part.drop_columns([name]).append_column(name, column)


_THREADS_WITHOUT_TOPICS = define_batch_table(
    "conversations", ThreadRow, _build_batches, ThreadRow.date
)
"""The threads before topics are assigned: each `topic` is the thread's own `id`."""
THREADS = define_batch_table("threads", ThreadRow, _assign_topics)
