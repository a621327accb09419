"""A new table, made as the architecture's page says."""

from typing import NamedTuple

import pytest

from asfmail import load
from asfmail.engine.definitions import define_fact_table, define_row_table
from asfmail.engine.projection import MailIndex, PersonFields
from asfmail.engine.table import match_any
from asfmail.facts.mail import MailFact
from asfmail.facts.tracker import CommentFact
from tests.making import comment, other, rows


class Remark(NamedTuple):
    person: str | None
    body: str | None


def built(table, records):
    return list(load(records)._tables.iter_rows(table))


def test_a_table_takes_its_columns_from_the_fact_and_its_mail():
    table = define_fact_table("remarks", Remark, CommentFact)
    assert built(table, [comment(1, "Dry"), comment(0, "Wet"), other(2)]) == [
        ("Ann Lee", "Wet"),
        ("Ann Lee", "Dry"),
    ]


@pytest.mark.parametrize(
    "where",
    [
        match_any(MailIndex.copies, 2),
        match_any(MailFact.actor, "Bo"),
        match_any(CommentFact.body, "Wet"),
    ],
)
def test_a_pass_keeps_only_the_rows_that_are_asked_for(where):
    def remarks(context):
        return context.iter_facts(CommentFact, MailFact.person, CommentFact.body, where=where)

    twice = comment(0, "Wet", actor="Bo")
    table = define_row_table("remarks", Remark, remarks)
    assert built(table, [twice, comment(1, "Dry"), twice]) == [("Bo", "Wet")]


@pytest.mark.parametrize("fact", [MailFact, CommentFact])
@pytest.mark.parametrize("method", ["iter_facts", "iter_unordered"])
@pytest.mark.parametrize("person", ["Bo", None])
def test_a_pass_keeps_only_the_rows_of_a_person(fact, method, person):
    records = [comment(0, "Wet", actor="Bo"), comment(1, "Dry"), comment(2, "Red", person=None)]
    wanted = dict(rows(load(records), "comments", "person", "person_id"))[person]

    def remarks(context):
        where = match_any(PersonFields.person_id, wanted)
        return getattr(context, method)(fact, MailFact.person, PersonFields.person_id, where=where)

    assert built(define_row_table("remarks", Remark, remarks), records) == [(person, wanted)]


def test_a_pass_refuses_to_test_a_field_of_another_fact():
    def remarks(context):
        where = match_any(CommentFact.body, "Wet")
        return context.iter_facts(MailFact, MailFact.person, MailFact.subject, where=where)

    with pytest.raises(LookupError):
        built(define_row_table("remarks", Remark, remarks), [comment(0)])


@pytest.mark.parametrize(
    ("field", "error"), [(("bdoy", str), LookupError), (("body", int), TypeError)]
)
def test_a_wrong_name_or_type_fails_where_the_table_is_defined(field, error):
    with pytest.raises(error):
        define_fact_table("remarks", NamedTuple("Row", [field]), CommentFact)
