"""Exclusion of private mail from an archive, for a report or a pseudonymous export."""

lazy import numpy as np
lazy import pyarrow.compute as pc

from asfmail.errors import AsfMailError
from asfmail.facts.columns import Mask, encode_values, match_rows, read_column
from asfmail.facts.mail import MailFact
from asfmail.storage.row_sources import ChainedRows, RowSource
from asfmail.tables.messages import MESSAGES, MessageRow
from asfmail.tables.table_set import TableSet
from asfmail.utils.list_addresses import is_apache_address, is_private_list


def exclude_private_mail(tables: TableSet, *, keeps_foreign_lists: bool) -> TableSet:
    """Return the tables of the public copies of the mail, or `tables` if all are public.

    A list outside the ASF may be an employer's. Beside ASF lists, it counts as private unless
    `keeps_foreign_lists` is set.
    """
    if (facts := tables.stored_facts) is None:
        if not tables.is_pseudonymous:
            _check_all_public(tables)
        return tables
    is_public = _find_public_copies(facts, keeps_foreign_lists)
    if is_public.all():
        return tables
    ids = encode_values(read_column(facts, MailFact.id))
    public = tables.with_facts(ChainedRows([facts], is_public), bodies=tables.bodies)
    public.omitted_private_mails = len(np.unique(ids[~match_rows(ids, is_public)]))
    return public


def _find_public_copies(facts: RowSource, keeps_foreign_lists: bool) -> Mask:
    """Return whether each copy came from a public list, or else was addressed to one.

    pipermail files and page text have neither list headers nor recipients. Such mail counts as
    public unless other mail in the archive shows that the mailbox keeps one of these.
    """
    lists = read_column(facts, MailFact.list_address).dictionary_encode()
    addresses = lists.dictionary.to_pylist()
    is_public_list = np.array([not is_private_list(address) for address in addresses], bool)
    if not keeps_foreign_lists and any(map(is_apache_address, addresses)):
        is_public_list &= list(map(is_apache_address, addresses))
    has_list = np.asarray(lists.is_valid())
    is_addressed = read_column(facts, MailFact.is_sent_to_public_list)
    is_public: Mask = np.array(pc.fill_null(is_addressed, not has_list.any()), bool)
    is_public[has_list] = is_public_list[np.asarray(lists.indices.drop_null())]
    return is_public


def _check_all_public(tables: TableSet) -> None:
    """Raise if an export of format 1, which cannot be filtered, has private mail."""
    all_lists = {lists for (lists,) in tables.select(MESSAGES, MessageRow.lists)}
    if any(all(map(is_private_list, lists)) for lists in all_lists) and any(all_lists):
        raise AsfMailError(
            f"{tables.location}: has private mail, which an export of format 1 cannot exclude; "
            "export the mail again, or keep it with --include-private (include_private=True)"
        )
