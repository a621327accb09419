"""What a git-multimail mail says about the ref that was pushed. The headers have whole hashes;
an archive page has only the short ones of the subject and the body.

A summary's rows (`new`, `add`, `omit`, `discard`) are not commits, because they have only a short
hash and a subject.
"""

from collections.abc import Mapping

import regex

from asfmail.records import RefUpdate
from asfmail.records.code import RefAction
from asfmail.utils.patterns import pattern

_OLD = r"(?P<old>[\da-f]{4,64}+)"
_NEW = r"(?P<new>[\da-f]{4,64}+)"
_TAG_WARNING = r"\*\*\*\s++WARNING:\s++tag\s++\S++\s++was\s++"

_SUBJECT_ENDS: dict[RefAction, str] = {
    "created": rf"created \(now {_NEW}\)",
    "updated": rf"updated \({_OLD} -> {_NEW}\)",
    "deleted": rf"deleted \(was {_OLD}\)",
}
# Only the first row of a summary is read for the action: what follows holds commit subjects.
_FIRST_ROWS: dict[RefAction, str] = {
    #       at 1a2b3c4  Fix it
    "created": rf"at\s++{_NEW}\s",
    #     from 1a2b3c4  Fix it   |    discard 1a2b3c4  Fix it
    # *** WARNING: tag v1 was modified! ***     from 1a2b3c4  (commit)     to 5d6e7f8  (commit)
    "updated": (
        rf"(?P<forward>from)\s++{_OLD}\s|(?P<undone>discard|omit)s?\s|{_TAG_WARNING}modified!"
        rf"(?:\s\*\*\*\s++from\s++{_OLD}\s*+\(\w++\)\s++to\s++{_NEW}\s*+\()?"
    ),
    #      was 1a2b3c4  Fix it   |   *** WARNING: tag v1 was deleted! ***     tag was  1a2b3c4
    "deleted": rf"(?:{_TAG_WARNING}deleted!\s\*\*\*\s++(?:tag\s)?)?was\s++{_OLD}\s",
}
_IN_SUBJECT = {action: pattern(source) for action, source in _SUBJECT_ENDS.items()}
_IN_BODY = {action: pattern(rf"\s*+(?:{source})") for action, source in _FIRST_ROWS.items()}

# The last row before the closing sentence is the new tip.
#      add 1a2b3c4  Fix it
#
# No new revisions were added by this update.
_TIP = pattern(
    rf"""(?mx) ^\ {{0,9}}+ (?: new | adds? ) \ ++ {_NEW} \b .*+ \s++
    (?: No\ new\ revisions | The\ \d++\ revisions\ listed
      | [\da-f]{{4,64}}\ is\ described\ below\Z )
    """
)
_DESCRIBED = pattern(rf"(?<!\S){_NEW}\sis\sdescribed\sbelow")
_NEW_ROW = pattern(r"(?<!\S)new\s++[\da-f]{7}")
# The pictures under a forced update:   O -- O -- O   (1a2b3c4)      N   refs/heads/main (5d6e7f8)
_PICTURED_OLD = pattern(rf"O -- O -- O\s++\({_OLD}\)")
_PICTURED_NEW = pattern(rf"-- N\s++refs/\S++\s\({_NEW}\)")
# A moved tag's rows come after its own lines, and after the message of an annotated one.
_TAG_MESSAGE_END = "\n" + "-" * 71 + "\n"
_TAG_ROW = pattern(r"(?m)^ {0,9}+(?:(?P<undone>discard|omit)s?|from) ++[\da-f]{4,64}+ ++(?!\()")
_UNDOING = pattern(r"(?m)^This update (?:added new revisions after undoing|removed) existing rev")
_HASH = pattern(r"[\da-f]{40,64}")


def ref_update(
    name: str | None, headers: Mapping[str, str], subject_end: str, summary: str
) -> RefUpdate | None:
    """For a mail about a ref alone. `subject_end` is, say, `created (now 1a2b3c4)`."""
    if name is None:
        return None
    action: RefAction | None = None
    said: dict[str, str] = {}
    for forms, text in ((_IN_BODY, summary), (_IN_SUBJECT, subject_end)):
        for each, form in forms.items():
            if found := form.match(text):
                action = each
                said |= {key: value for key, value in found.groupdict().items() if value}
    old, new = _header_hashes(headers)
    if old or new:
        action = "updated" if old and new else "created" if new else "deleted"
    else:
        old, new = said.get("old"), said.get("new")
    if "undone" in said:
        old = old or _first(summary, "old", _PICTURED_OLD)
        new = new or _first(summary, "new", _PICTURED_NEW)
    elif "forward" in said:
        new = new or _first(summary, "new", _TIP)
    forced = _forced(said, summary) if action == "updated" else False if action else None
    return RefUpdate(name=name, old=old, new=new, action=action, forced=forced)


def combined_update(name: str | None, headers: Mapping[str, str], rows: str) -> RefUpdate | None:
    """For a mail that also holds the commit, which is only ever sent for a fast-forward. The tip
    is that commit, or else its merge in a second row; the header names the commit either way."""
    if name is None:
        return None
    old, new = _header_hashes(headers)
    tip = _first(rows, "new", _TIP)
    if not tip and len(_NEW_ROW.findall(rows)) == 1:
        tip = _first(rows, "new", _DESCRIBED)
    new = new if new and tip and new.startswith(tip) else tip
    return RefUpdate(name=name, old=old, new=new, action="updated", forced=False)


def _header_hashes(headers: Mapping[str, str]) -> tuple[str | None, str | None]:
    """Zeros stand for a ref that does not exist."""
    old, new = (headers.get(name, "").strip() for name in ("x-git-oldrev", "x-git-newrev"))
    if not (_HASH.fullmatch(old) and _HASH.fullmatch(new)):
        return None, None
    return old if old.strip("0") else None, new if new.strip("0") else None


def _forced(said: Mapping[str, str], summary: str) -> bool | None:
    summary = summary.rpartition(_TAG_MESSAGE_END)[2]
    if "undone" in said or _UNDOING.search(summary):
        return True
    if "forward" in said:
        return False
    row = _TAG_ROW.search(summary)
    return bool(row["undone"]) if row else None


def _first(text: str, group: str, form: regex.Pattern[str]) -> str | None:
    found = form.search(text)
    return found[group] if found else None
