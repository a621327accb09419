"""The row class of `transitions`, and the rules that derive transitions from actions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from asfmail.storage.redaction import IfAsf, Kept, LeftOut, Replaced
from asfmail.tables.pull_requests import is_after_mail_delay

END_TRANSITIONS = ("resolved", "merged", "closed", "deleted")
_STATE_TRANSITIONS = ("opened", "reopened", *END_TRANSITIONS)


class TransitionRow(NamedTuple):
    """A step in the life of an issue, a bug, a pull request or a change under review."""

    id: Replaced[str]
    date: Kept[datetime | None]
    person: Replaced[str | None]
    """Who took the step. Null for a machine, and where the mail of the step is missing."""
    person_id: Replaced[str | None]
    tracker: Kept[str]
    """`jira`, `bugzilla`, `github_issues`, `pull_requests` or `reviews`."""
    item: IfAsf[str]
    """Such as `TIDE-12`, `Bug 20481`, `apache/tide#41` or `gerrit#7`, under its last name."""
    transition: Kept[str]
    """`opened`, `answered`, `resolved`, `merged`, `closed`, `reopened` or `deleted`. `answered`
    is the first response by another person. `closed` is an end that is no known resolution or
    merge."""
    inferred: Kept[bool]
    """No mail states the step. An inferred `opened` is dated by JIRA's thread root, and an
    inferred `merged` rests on a commit message. An inferred `closed` may have been a resolution
    or a merge. For an issue, it and an inferred `reopened` are dated by the mail that shows
    that they had happened."""
    title: LeftOut[str | None]
    """The item's last title."""
    url: LeftOut[str | None]
    """The item's page."""


class ItemAction(NamedTuple):
    """An action on an item, as one mail reports it."""

    id: str
    date: datetime | None
    person: str | None
    person_id: str | None
    item: str
    action: str
    """A transition, `commented`, or any other value for an action that changes no state."""
    inferred: bool = False
    title: str | None = None
    url: str | None = None

    @property
    def identity(self) -> str | None:
        """`person_id`, or `person` if that field is missing."""
        return self.person_id or self.person

    @property
    def is_inferred_merge(self) -> bool:
        """Whether this is a merge that is inferred from a commit."""
        return self.action == "merged" and self.inferred


def derive_transitions(tracker: str, actions: Iterable[ItemAction]) -> Iterator[TransitionRow]:
    """Yield the transitions of `tracker`'s items. Each item's `actions` must be sorted by date."""
    by_item: dict[str, list[ItemAction]] = defaultdict(list)
    titles: dict[str, str] = {}
    urls: dict[str, str] = {}
    for action in actions:
        earlier = by_item[action.item]
        is_transition = action.action in _STATE_TRANSITIONS
        if not earlier or is_transition or _may_be_first_response(action, earlier):
            earlier.append(action._replace(title=None, url=None))
        if action.title:
            titles[action.item] = action.title
        if action.url:
            urls.setdefault(action.item, action.url)
    for item in sorted(by_item):
        for action in _derive_item_transitions(by_item.pop(item)):
            step = tracker, item, action.action, action.inferred
            yield TransitionRow(*action[:4], *step, titles.get(item), urls.get(item))


def _may_be_first_response(action: ItemAction, earlier: list[ItemAction]) -> bool:
    """Return whether `action` is the first comment by one of the first two commenters.

    At most one of them is the author.
    """
    people = {other.identity for other in earlier if other.action == "commented" and other.identity}
    is_new_person = action.identity not in {None, *people}
    return action.action == "commented" and len(people) < 2 and is_new_person


def _derive_item_transitions(actions: list[ItemAction]) -> Iterator[ItemAction]:
    last: ItemAction | None = None
    opening = None
    for event in actions:
        state, is_end = last.action if last else None, event.action in END_TRANSITIONS
        if event.action not in _STATE_TRANSITIONS or state == "merged":
            continue
        if last and is_end == (state in END_TRANSITIONS):
            if is_end and not event.is_inferred_merge and is_after_mail_delay(event, last):
                # The mail of a reopening is missing.
                yield event._replace(person=None, person_id=None, action="reopened", inferred=True)
            elif event.action != "merged":
                continue
        if event.action == "opened" and (last or is_after_mail_delay(event, actions[0])):
            event = event._replace(action="reopened")  # GitHub's mail calls a reopening "opened"
        last, opening = event, event if event.action == "opened" else opening
        yield event
    if opening and (response := _find_first_response(actions, opening)):
        yield response


def _find_first_response(actions: list[ItemAction], opening: ItemAction) -> ItemAction | None:
    """Return the first comment or decision by a person other than the author."""
    for event in actions:
        is_response = (
            event.action in ("commented", *END_TRANSITIONS) and not event.is_inferred_merge
        )
        if is_response and event.identity not in (None, opening.identity):
            date = max(event.date, opening.date) if event.date and opening.date else event.date
            return event._replace(date=date, action="answered", inferred=False)
    return None
