"""Detection of the first response to an issue, and of bulk edits, which are no responses."""

from collections import Counter, OrderedDict
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from asfmail.engine.context import BuildContext
from asfmail.engine.table import match_any
from asfmail.facts.mail import MailFact
from asfmail.facts.tracker import SnapshotFact
from asfmail.tables.snapshots import SnapshotRow

_MIN_BULK_ISSUE_COUNT = 5
_MAX_BULK_INTERVAL = timedelta(minutes=1)
"""The interval at which JIRA flushes its mail queue."""


def find_bulk_edits(context: BuildContext) -> set[str]:
    """Return the ids of the mails in which one person posted one text on many issues at once."""
    bulk_ids: set[str] = set()
    runs: OrderedDict[object, tuple[datetime, set[str], list[str]]] = OrderedDict()
    fields = MailFact.id, MailFact.date, MailFact.key, MailFact.person, SnapshotFact.response
    counts = Counter(context.iter_unordered(SnapshotFact, SnapshotFact.response))
    frequent = (value for (value,), count in counts.items() if count >= _MIN_BULK_ISSUE_COUNT)
    repeated = match_any(SnapshotFact.response, *(value for value in frequent if value is not None))
    snapshots = context.iter_facts(SnapshotFact, *fields, where=repeated)
    for id, date, key, person, response in snapshots:
        if date is None or key is None:
            continue
        while runs and date - next(iter(runs.values()))[0] > _MAX_BULK_INTERVAL:
            runs.popitem(last=False)
        _, keys, ids = runs.pop((person, response), (date, set(), []))
        runs[person, response] = date, keys, ids
        keys.add(key)
        ids.append(id)
        if len(keys) >= _MIN_BULK_ISSUE_COUNT:
            bulk_ids.update(ids)
            ids.clear()
    return bulk_ids


def find_first_response(mails: list[SnapshotRow], responses: Collection[str]) -> datetime | None:
    """Return the date of the first response by neither reporter nor creator. `mails` is sorted."""
    if not responses:
        return None
    authors = _normalize_names(mail.reporter for mail in mails)
    authors |= _normalize_names(mail.person for mail in mails if mail.event == "created")
    for mail in mails:
        if mail.id in responses and authors.isdisjoint(_normalize_names([mail.person])):
            return mail.date
    return None


def _normalize_names(names: Iterable[str | None]) -> set[str]:
    """Collapse the whitespace in `names`, as a sender's is and the issue block's may not be."""
    return {" ".join(name.split()) for name in set(names) if name}
