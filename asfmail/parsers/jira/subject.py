"""The subject and the sender."""

import functools
from typing import NamedTuple

from asfmail.parsers.common.spaces import plain_subject
from asfmail.parsers.jira.text import fold
from asfmail.records import Address, JiraEvent
from asfmail.utils.patterns import pattern

KEY = r"[A-Z][A-Z0-9_]{0,40}+-[0-9]{1,9}+"
PAGE_SUBJECT = rf"\[jira\]\s(?:\[?[A-Z][A-Za-z ]{{1,40}}+[\]:]\s)?\({KEY}\)"

EVENTS: dict[str, JiraEvent] = {
    "created": "created",
    "updated": "updated",
    "commented": "commented",
    "comment edited": "comment_edited",
    "issue comment edited": "comment_edited",
    "comment deleted": "comment_deleted",
    "issue comment deleted": "comment_deleted",
    "assigned": "assigned",
    "resolved": "resolved",
    "closed": "closed",
    "reopened": "reopened",
    "moved": "moved",
    "deleted": "deleted",
    "work started": "work_started",
    "work stopped": "work_stopped",
    "work logged": "work_logged",
}

# [jira] Created: (ORCHARD-1) Title  |  [jira] [Created] (ORCHARD-1) Title
# Some have no word. A list may put its own tag in front. The spaces in the key are left by a fold.
_SUBJECT = pattern(
    r"""(?sx) (?: \[ [\w@.-]{1,60}+ \] \s*+ )?? \[ (?i:jira) \] \s*+
    (?: \[ (?P<word> [^\[\]]{1,60}+ ) \] | (?P<word> [^\[\]():]{1,60}+ ) : )? \s*+
    \( \s?+ (?P<key> [A-Z][A-Z0-9_\ ]{0,40}+ - [0-9\ ]{1,10}+ ) \) (?P<summary> .*+ )"""
)
# [jira] Updates for ORCHARD-1: Title
_BATCH_SUBJECT = pattern(
    rf"""(?sx) (?: \[ [\w@.-]{{1,60}}+ \] \s*+ )?? \[ (?i:jira) \] \s*+
    Updates \s for \s (?P<key> {KEY} ) (?: : (?P<summary> .*+ ) | \s*+ \Z )"""
)
# Ann Lee (JIRA)  |  Ann Lee (Created) (JIRA)  |  Ann Lee (Jira) via dev
_RELAY_NAME = pattern(r"(?r)\((?i:jira)\)(?: via \S++)?$")
# jira@, and how archives mask it
_RELAY_ADDRESSES = ("jira@", "ji...@apache.org", "j...@apache.org")


class Subject(NamedTuple):
    word: str | None
    key: str
    summary: str | None

    @property
    def event(self) -> JiraEvent | None:
        return EVENTS.get(self.word.lower(), "unknown") if self.word else None


@functools.lru_cache(maxsize=1)  # asked once to claim a mail, and again to parse it
def read_subject(text: str | None) -> Subject | None:
    text = plain_subject(text or "")
    found = _SUBJECT.match(text)
    if not found:
        batch = _BATCH_SUBJECT.match(text)
        return (
            Subject(None, batch["key"], (batch["summary"] or "").strip() or None) if batch else None
        )
    word = fold(found["word"] or "")
    return Subject(word or None, found["key"].replace(" ", ""), found["summary"].strip() or None)


def is_relay(sender: Address) -> bool:
    """Whether the sender is JIRA. A masked address may be Jim's, so it must come without a name."""
    address = (sender.address or "").lower()
    if address.startswith(_RELAY_ADDRESSES[0]) or _RELAY_NAME.match(sender.name or ""):
        return True
    return not sender.name and address in _RELAY_ADDRESSES


def actor_name(sender: Address | None, word: str | None, in_body: str | None) -> str | None:
    """Who acted: the user in the sender's name, else the one whom the body names."""
    name = _relayed_name(sender.name or "" if sender else "", word) or in_body
    return None if name == "Anonymous" else name


@functools.lru_cache(maxsize=256)
def _relayed_name(name: str, word: str | None) -> str | None:
    """The user in a relay's name. Names hold parentheses too, so only known suffixes go."""
    suffix = _RELAY_NAME.match(name)
    if not suffix:
        return None
    name = name[: suffix.start()].rstrip()
    rest, _, last = name.rpartition(" (")
    if rest and last.endswith(")") and (last[:-1] == word or last[:-1].lower() in EVENTS):
        return rest
    return name or None
