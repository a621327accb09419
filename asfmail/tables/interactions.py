"""The table `interactions`: replies on the lists, and comments and reviews in all trackers."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from typing import NamedTuple

from asfmail.engine.context import Batches, BuildContext
from asfmail.engine.definitions import define_batch_table
from asfmail.engine.projection import MailIndex, select_first, select_row
from asfmail.engine.table import match_any
from asfmail.facts.code_hosts import ReviewFact
from asfmail.facts.mail import MailFact
from asfmail.facts.tracker import CommentFact
from asfmail.storage.redaction import Item, Kept, Replaced
from asfmail.tables.github import ACTIVITIES, GitHubActivityRow
from asfmail.tables.github_references import format_item_name, group_by_repository
from asfmail.tables.issues.steps import format_bug_key
from asfmail.tables.project_keys import find_jira_projects
from asfmail.tables.pull_requests import find_opening_event


class InteractionRow(NamedTuple):
    """One person's answer to another. Machines and answers to oneself have no row."""

    id: Replaced[str]
    date: Kept[datetime | None]
    person_id: Replaced[str]
    """The row in `people` of the person who answers."""
    to_person_id: Replaced[str]
    """That of the person who is answered."""
    kind: Kept[str]
    """A `reply` on a list goes to the person behind its parent, a `review` to the author, and a
    `comment` to the last other person who wrote on the item. There is no row if the mail that
    would show that person is missing."""
    item: Item[str]
    """As in `transitions`. For a reply it is the `thread` in `messages`."""


class _ItemComment(NamedTuple):
    """A comment or a review on an item."""

    id: str
    date: datetime | None
    person_id: str | None
    is_review: bool = False


def _iter_item_interactions(
    item: str, author: str | None, remarks: Iterable[_ItemComment]
) -> Iterator[InteractionRow]:
    """Yield the interactions on `item`. `remarks` must be sorted by date.

    `author` is `None` if the opening is missing or a machine's. The author counts as first, even if
    a comment's mail arrived earlier. The author's own review counts as a comment.
    """
    last, last_other = author, None
    for id, date, person, is_review in remarks:
        if person is None:
            continue
        if person != last:
            last, last_other = person, last
        is_review = is_review and person != author
        if recipient := author if is_review else last_other:
            kind = "review" if is_review else "comment"
            yield InteractionRow(id, date, person, recipient, kind, item)


class _ThreadMail(NamedTuple):
    id: str
    date: datetime | None
    person_id: str | None
    kind: str
    parent: str | None
    thread: str


def _build_reply_rows(group: list[tuple[_ThreadMail]]) -> Iterator[InteractionRow]:
    """Yield a thread's replies. A notification's parent does not identify its recipient."""
    people: dict[str | None, str | None] = {mail.id: mail.person_id for (mail,) in group}
    for ((id, date, person, kind, parent, thread),) in group:
        if kind == "other" and person and (recipient := people.get(parent)) and recipient != person:
            yield InteractionRow(id, date, person, recipient, "reply", thread)


class _IssueMail(NamedTuple):
    id: str
    date: datetime | None
    person_id: str | None
    person: str | None
    actor: str | None
    key: str | None
    bug_id: int | None
    event: str | None
    is_repeat: bool
    comment_id: int | None
    edited: bool | None
    """`None` if the mail has no comment."""


def _build_issue_rows(
    get_current_key: Callable[[str], str], group: list[tuple[_IssueMail]]
) -> Iterator[InteractionRow]:
    # A bot's relay is a commit, or a comment that is counted with its pull request.
    mails = [mail for (mail,) in group if mail.person == mail.actor and not mail.is_repeat]
    author = next((mail.person_id for mail in mails if mail.event == "created"), None)
    comments: dict[object, _ItemComment] = {}
    for mail in mails:
        if mail.edited is False and mail.event != "created":
            comment_key = mail.id if mail.comment_id is None else (mail.comment_id, mail.person_id)
            comments.setdefault(comment_key, _ItemComment(mail.id, mail.date, mail.person_id))
    (first,) = group[0]
    item = get_current_key(first.key) if first.key else format_bug_key(first.bug_id)
    return _iter_item_interactions(item, author, comments.values())


class _ReviewMail(NamedTuple):
    id: str
    date: datetime | None
    person_id: str | None
    system: str
    action: str
    repository: str | None
    number: int | None
    thread: str
    title: str | None


def _build_github_rows(activities: list[GitHubActivityRow]) -> Iterator[InteractionRow]:
    numbered = [activity.row for activity in activities if activity.row.number]
    for repository, rows in group_by_repository(numbered, lambda row: row).items():
        remarks = (
            _ItemComment(row.id, row.date, row.person_id, row.action == "review_commented")
            for row in rows
            if row.action in ("commented", "review_commented")
        )
        opening = find_opening_event(rows)
        item = format_item_name(repository, rows[0].number)
        yield from _iter_item_interactions(item, opening.person_id if opening else None, remarks)


def _build_review_rows(group: list[tuple[_ReviewMail]]) -> Iterator[InteractionRow]:
    """Yield the interactions of one number, which two servers may assign to different changes."""
    for system in sorted({row.system for (row,) in group}):
        system_rows = [row for (row,) in group if row.system == system]
        for rows in group_by_repository(system_rows, lambda row: row).values():
            remarks = (
                _ItemComment(row.id, row.date, row.person_id, is_review=True)
                for row in rows
                if row.action == "commented"
            )
            opening = find_opening_event(rows)
            author = opening.person_id if opening else None
            item = format_item_name(system, rows[0].number)
            yield from _iter_item_interactions(item, author, remarks)


def _build_batches(context: BuildContext) -> Batches:
    row, map_groups = InteractionRow, context.map_fact_groups
    thread_mail = select_row(_ThreadMail)
    yield from map_groups(row, _build_reply_rows, MailFact, thread_mail, by=MailIndex.thread)
    comment_id, edited = select_first(CommentFact.comment_id), select_first(CommentFact.edited)
    mail = select_row(_IssueMail, comment_id=comment_id, edited=edited)
    key = context.get_cached(find_jira_projects).get_current_key
    rows, where = partial(_build_issue_rows, key), match_any(MailFact.kind, "jira")
    yield from map_groups(row, rows, MailFact, mail, by=MailFact.key, key=key, where=where)
    rows, where = partial(_build_issue_rows, str), match_any(MailFact.kind, "bugzilla")
    yield from map_groups(row, rows, MailFact, mail, by=MailFact.bug_id, where=where)
    group, review_mail = GitHubActivityRow.group, select_row(_ReviewMail)
    yield from context.map_table_groups(row, _build_github_rows, ACTIVITIES, by=group)
    yield from map_groups(row, _build_review_rows, ReviewFact, review_mail, by=ReviewFact.number)


INTERACTIONS = define_batch_table(
    "interactions", InteractionRow, _build_batches, InteractionRow.date
)
