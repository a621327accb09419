import pytest

from asfmail import Address, load
from tests.making import comment, day, mail, other, rows

BO = {"person": "Bo Chan", "sender": Address("Bo Chan", "bo@example.org")}


def test_a_thread_and_its_parents():
    archive = load(
        [
            other(0, subject="Dam?", message_id="<1@x>"),
            other(1, message_id="<2@x>", in_reply_to="<1@x>"),
            other(2, references=("<1@x>", "<2@x>"), list_address="dev@otter.apache.org", **BO),
            other(3, in_reply_to="<lost@x>", references=("<1@x>",)),
        ]
    )
    ids = rows(archive, "messages", "id")
    assert rows(archive, "messages", "parent") == [None, ids[0], ids[1], None]
    columns = "thread", "subject", "mails", "people", "first_reply", "last", "complete"
    assert rows(archive, "threads", *columns) == [(ids[0], "Dam?", 4, 2, day(2), day(3), True)]
    assert rows(archive, "threads", "lists") == [
        ["dev@otter.apache.org", "issues@otter.apache.org"]
    ]


def test_only_people_start_threads():
    archive = load(
        [
            comment(0, mail=mail(0, message_id="<jira@x>")),
            other(1, in_reply_to="<jira@x>"),
            other(2, person=None),
        ]
    )
    assert rows(archive, "threads", "thread") == []


def test_a_thread_without_its_start_is_not_complete():
    archive = load([other(0, in_reply_to="<lost@x>"), other(1, subject="[dev] Re: Dam?")])
    assert rows(archive, "threads", "complete") == [False, False]


def test_a_long_chain_is_one_thread():
    chain = (other(-n, message_id=f"<{n}@x>", in_reply_to=f"<{n + 1}@x>") for n in range(300))
    assert rows(load(chain), "threads", "mails") == [300]


def test_outlook_s_index_stands_in_for_missing_reply_headers():
    root, step = "ab" * 22, "01" * 5
    indexes = [root, root + step, root + step * 3, "cd" * 22]
    archive = load(other(n, thread_index=index) for n, index in enumerate(indexes))
    ids = rows(archive, "messages", "id")
    assert rows(archive, "messages", "thread") == [ids[0], ids[0], ids[0], ids[3]]
    assert rows(archive, "messages", "parent") == [None, ids[0], None, None]


@pytest.mark.parametrize(
    "headers", [{"in_reply_to": "<1@x>"}, {"in_reply_to": "<lost@x>", "references": ("<1@x>",)}]
)
def test_a_reply_that_is_dated_too_early_does_not_start_its_thread(headers):
    archive = load([other(1, subject="Dam?", message_id="<1@x>"), other(0, **headers, **BO)])
    _, question = rows(archive, "messages", "id")
    assert rows(archive, "messages", "thread") == [question, question]
    columns = "id", "person", "date", "mails", "first_reply", "complete"
    assert rows(archive, "threads", *columns) == [(question, "Ann Lee", day(1), 2, day(0), True)]


def test_the_earliest_of_mails_that_answer_each_other_starts_their_thread():
    circle = (other(n, message_id=f"<{n}@x>", in_reply_to=f"<{1 - n}@x>") for n in range(2))
    assert rows(load(circle), "threads", "date", "mails") == [(day(0), 2)]
