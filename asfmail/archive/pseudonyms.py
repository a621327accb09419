"""Pseudonymization of an archive's tables, roster and sources with a secret key."""

import hmac
import json
from collections.abc import Callable, Sequence
from typing import Any, get_args

lazy import pyarrow as pa

from asfmail.engine.scans import map_strings
from asfmail.engine.table import Table
from asfmail.errors import BadArgumentError
from asfmail.parsers.common.subjects import read_prefixes, without_prefixes
from asfmail.parsers.jira.fields import LABELS
from asfmail.records.code import FileAction
from asfmail.records.mail import WarningCode
from asfmail.storage.conversion import cast_to_schema, replace_list_items, to_arrow
from asfmail.storage.redaction import Redaction, get_redaction_rules
from asfmail.storage.row_sources import MemoryRows, RowSource, RowView
from asfmail.storage.schemas import RowClass, get_field_name
from asfmail.tables.appointments import APPOINTMENTS, AppointmentRow
from asfmail.tables.catalog import TABLES
from asfmail.tables.people.table import PEOPLE, PeopleRow
from asfmail.tables.roster import ROSTER, PmcMember, get_roster_projects
from asfmail.tables.table_set import TableSet
from asfmail.utils.list_addresses import find_apache_list
from asfmail.utils.patterns import pattern

_MIN_KEY_BYTES = 16
_DIGEST_BYTES = 12
"""A pseudonym is as long as a mail's id."""
_TRACKER_TERMS = """
    open, new, unconfirmed, assigned, needinfo, in progress, in review, patch available, reopened,
    resolved, verified, closed, deleted, to do, done, triage needed, review in progress,
    ready to commit, fixed, implemented, delivered, won't fix, won't do, wontfix, duplicate,
    invalid, incomplete, cannot reproduce, worksforme, later, remind, not a problem, not a bug,
    abandoned, auto closed, workaround, information provided, works for me, pending closed,
    unresolved, blocker, critical, major, normal, minor, trivial, enhancement, regression, urgent,
    highest, high, medium, low, lowest, p0, p1, p2, p3, p4, p5, bug, improvement, new feature,
    task, sub-task, wish, test, epic, story, documentation, question, umbrella,
    dependency upgrade, severity, product, platform, hardware, os/version, target milestone, cc,
    keywords, parent, target version/s, story points, release note, flags, hadoop flags,
    epic link, vote, result, results, cancel, canceled, cancelled, discuss, discussion, proposal,
    announce, announcement, notice, fyi, report, patch, rfc, lazy, code-review, ship-it
"""
"""The statuses, resolutions, priorities, types and fields that trackers predefine, and the usual
tags of subjects and labels of reviews."""
_STANDARD_TERMS = frozenset(map(str.strip, _TRACKER_TERMS.split(","))).union(
    LABELS.values(), get_args(FileAction), get_args(WarningCode)
)
# TIDE-12  |  1.4  |  2.0 Beta 1  |  0.8.0-incubating; not a telephone number or an IP address
_KEY_OR_VERSION = pattern(
    r"""(?x) [A-Z] [A-Z0-9_]{1,29} - [0-9]{1,7}
    | (?i: v? (?: [0-9]{1,3} (?: \. (?: [0-9]{1,3} | x ) ){0,2} | [0-9] (?: \.[0-9]{1,3} ){3} )
      (?: [-.\ ]? (?: alpha | beta | rc | m | incubating | preview | final )
        (?: [-.\ ]? [0-9]{1,2} )? ){0,2} )"""
)
# The end of TIDE-12, Bug 20481 or apache/tide#41
_ITEM_NUMBER = pattern(r"[-# ][0-9]++\Z")
_SORT_KEYS: dict[Table[Any], tuple[object, ...]] = {
    PEOPLE: (PeopleRow.person_id,),
    APPOINTMENTS: (AppointmentRow.date, AppointmentRow.name),
}
"""New sort keys for the tables whose order by real name could identify people."""
_ROSTER_PREFIX = "roster\0"


class Pseudonymizer:
    """Computes the pseudonyms of one key. Neither its `repr` nor its errors show the key."""

    def __init__(self, key: str | bytes) -> None:
        if not isinstance(key, str | bytes):
            raise BadArgumentError(
                f"pseudonym_key must be the secret itself (str or bytes), got {type(key).__name__}"
            )
        self._key = key if isinstance(key, bytes) else _encode_text(key.strip())
        if len(self._key) < _MIN_KEY_BYTES:
            raise BadArgumentError(
                f"the pseudonym key is too short, so it could be guessed; give at least "
                f'{_MIN_KEY_BYTES} random bytes, as from python -c "import secrets; '
                'print(secrets.token_hex())"'
            )

    def hash_text(self, text: str) -> str:
        return hmac.digest(self._key, _encode_text(text), "sha256")[:_DIGEST_BYTES].hex()

    def get_redactor(self, redaction: Redaction) -> Callable[[str], str | None]:
        """Return the function that applies `redaction`, which is neither `KEPT` nor `LEFT_OUT`."""
        return {
            Redaction.REPLACED: self.hash_text,
            Redaction.IF_STANDARD: self._redact_unless_standard,
            Redaction.IF_ASF: self._redact_repository,
            Redaction.LIST: self._redact_list_address,
            Redaction.ITEM: self._redact_item,
            Redaction.SUBJECT: self._redact_subject,
        }[redaction]

    def _redact_unless_standard(self, text: str) -> str:
        is_standard = text.lower() in _STANDARD_TERMS or _KEY_OR_VERSION.fullmatch(text)
        return text if is_standard else self.hash_text(text)

    def _redact_repository(self, text: str) -> str:
        repository, mark, number = text.partition("#")
        is_asf = repository.rpartition("/")[0].lower() in ("", "apache")
        return text if is_asf else f"{self.hash_text(repository)}{mark}{number}"

    def _redact_list_address(self, address: str) -> str:
        return address if find_apache_list([address]) else self.hash_text(address)

    def _redact_item(self, text: str) -> str:
        return self._redact_repository(text) if _ITEM_NUMBER.search(text) else self.hash_text(text)

    def _redact_subject(self, subject: str) -> str | None:
        """Return a pseudonym that preserves the reply prefix and equality, which metrics use."""
        words = " ".join(without_prefixes(subject).casefold().split())
        reply = "Re: " if "reply" in dict(read_prefixes(subject)) else ""
        return reply + (words and self.hash_text(words)) or None


def _encode_text(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def pseudonymize_tables(tables: TableSet, pseudonyms: Pseudonymizer) -> TableSet:
    """Return all tables with each column's redaction rule applied, and without facts or bodies."""
    stored = {name: tables.get_row_source(table) for name, table in TABLES.items()}
    stored[APPOINTMENTS.name] = _mask_roster_links(tables)
    redacted: dict[str, RowSource] = {
        name: _RedactedRows(stored[name], table, pseudonyms) for name, table in TABLES.items()
    }
    for table, fields in _SORT_KEYS.items():
        order = [(get_field_name(table.row, field), "ascending") for field in fields]
        redacted[table.name] = MemoryRows(redacted[table.name].read().sort_by(order))
    sources = (_redact_source(source, pseudonyms) for source in tables.get_sources())
    return TableSet(
        stored_facts=None,
        bodies=False,
        settings=_redact_settings(tables),
        resources=tables.resources,
        location=tables.location,
        release=tables.release,
        tables=redacted,
        missing_fields=tables.missing_fields,
        is_pseudonymous=True,
        stored_sources=sorted(sources, key=json.dumps),
        inputs=tables.inputs,
        omitted_private_mails=tables.omitted_private_mails,
    )


def _mask_roster_links(tables: TableSet) -> RowSource:
    """Return `appointments` with no link from a roster's date of joining to other tables.

    The public roster maps such a date to a name. So all rows of that person lose `person_id`, and
    their `name` gets a prefix, which gives it a pseudonym that no other table has.
    """
    rows = list(tables.iter_rows(APPOINTMENTS))
    dated = {value for row in rows if row.joined for value in (row.person_id, row.name) if value}
    for index, row in enumerate(rows):
        if row.person_id in dated or row.name in dated:
            rows[index] = row._replace(person_id=None, name=_ROSTER_PREFIX + row.name)
    return MemoryRows(to_arrow(rows, AppointmentRow))


def _redact_settings(tables: TableSet) -> dict[str, Any]:
    """Return the roster with only the number of its members. Aliases and pairs are omitted."""
    roster = {
        domain: project._replace(
            description=None,
            podling_description=None,
            members=(PmcMember("", "", None),) * len(project.members),
        ).to_json()
        for domain, project in get_roster_projects(tables.settings).items()
    }
    return {ROSTER: roster} if roster else {}


def _redact_source(source: dict[str, Any], pseudonyms: Pseudonymizer) -> dict[str, Any]:
    """Return a source without its name, since files are often named after a person or a subject."""
    convert = pseudonyms.get_redactor(Redaction.LIST)
    filters = source["filters"] and [
        entry | {"lists": [convert(name) if "@" in name else name for name in entry["lists"]]}
        if "lists" in entry
        else entry
        for entry in source["filters"]
    ]
    return {**source, "name": None, "filters": filters}


class _RedactedRows(RowView):
    """A table's rows, redacted one part at a time. A `LEFT_OUT` column is never read."""

    def __init__(self, rows: RowSource, table: Table[Any], pseudonyms: Pseudonymizer) -> None:
        self.source, self._pseudonyms = rows, pseudonyms
        self._schema = table.get_schema(bodies=False)
        row: RowClass = table.row
        self._rules = {
            name: redaction
            for name, redaction in get_redaction_rules(row).items()
            if redaction is not Redaction.LEFT_OUT
        }

    @property
    def schema(self) -> pa.Schema:
        return self._schema

    def read_part(self, number: int, names: Sequence[str]) -> pa.Table:
        part = self.source.read_part(number, [name for name in names if name in self._rules])
        for index, name in enumerate(part.column_names):
            if self._rules[name] is not Redaction.KEPT:
                rule = self._pseudonyms.get_redactor(self._rules[name])
                values = _redact_array(part[name].combine_chunks(), rule)
                part = part.set_column(index, name, values)
        return cast_to_schema(part, pa.schema([self._schema.field(name) for name in names]))


def _redact_array(values: pa.Array, rule: Callable[[str], str | None]) -> pa.Array:
    """Apply `rule` to every string in `values`, including those in lists and structs."""
    data_type = values.type
    if pa.types.is_list(data_type):
        return replace_list_items(values, _redact_array(values.flatten(), rule), data_type)
    if pa.types.is_struct(data_type):
        fields = [_redact_array(field, rule) for field in values.flatten()]
        return pa.StructArray.from_arrays(fields, fields=list(data_type))
    return map_strings(values, rule) if pa.types.is_large_string(data_type) else values
