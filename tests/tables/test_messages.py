"""The tables' shape, and which mails count as one."""

import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta, timezone

import pytest
from attrs import evolve

import asfmail
from asfmail import (
    AsfMailError,
    Build,
    Change,
    JiraNotification,
    ParseWarning,
    Review,
    ReviewNotification,
    Source,
    load,
)
from tests.making import (
    TABLES,
    activity,
    build_mail,
    comment,
    commit,
    commit_bot,
    day,
    github,
    github_bot,
    issue,
    jira,
    mail,
    other,
    push,
    rows,
)
from tools import table_reference

RULE = "\n" + "-" * 69 + "\n"
UNSUBSCRIBE = "To unsubscribe, e-mail: users-unsubscribe@otter.apache.org\n"
HELP = "For additional commands, e-mail: users-help@otter.apache.org\n"


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("records", [[], [asfmail.OtherMail()]], ids=["none", "no headers"])
def test_columns_and_types_do_not_depend_on_the_mail(orchard, name, records):
    bare = load(records)
    assert bare.to_arrow(name).schema == orchard.to_arrow(name).schema
    assert getattr(bare, name).dtypes.equals(getattr(orchard, name).dtypes)


def test_dtypes_are_nullable_and_times_utc():
    local = day(0).astimezone(timezone(timedelta(hours=-8)))
    frame = load([other(local), other(None, list_address=None)]).messages
    dtypes = frame.dtypes[["subject", "bug_id", "truncated", "date"]].astype(str).tolist()
    assert dtypes == ["string", "Int64", "boolean", "datetime64[us, UTC]"]
    assert frame["date"][0].hour == 0
    assert frame["date"].isna().tolist() == [False, True]
    assert frame["lists"].tolist() == [["issues@otter.apache.org"], []]


def test_an_untold_list_differs_from_an_empty_one():
    records = [comment(0), jira(1, "updated", labels=()), jira(2, "updated", labels=("a", "b"))]
    assert load(records).snapshots["labels"].tolist() == [None, [], ["a", "b"]]


def test_bodies_only_on_request():
    records = [other(0, body="Hello")]
    assert "body" not in load(records).messages
    assert load(records, bodies=True).messages["body"].tolist() == ["Hello"]


def test_a_mail_s_url_is_its_page_on_the_first_of_its_asf_lists():
    posted = other(0, message_id="<a+b@example.org>", list_address="chat@example.org")
    copy = evolve(posted, mail=evolve(posted.mail, list_address="dev@otter.apache.org"))
    records = [posted, copy, other(1, message_id=None), other(2, list_address="chat@example.org")]
    page = "https://lists.apache.org/thread/%3Ca%2Bb%40example.org%3E?%3Cdev.otter.apache.org%3E"
    assert rows(load(records), "messages", "url") == [page, None, None]


def test_repository_and_number_say_what_a_mail_is_about():
    run = "https://github.com/apache/otter-site/actions/runs/99"
    review = Review(system="gerrit", action="opened", repository="dam", number=31)
    about = [
        (other(0), (None, None)),
        (push(1, commit(), commit(id="1" * 40)), ("otter", None)),
        (github(2, activity()), ("apache/otter", 7)),
        (push(3), (None, None)),
        (commit_bot(4, commit(repository="weir")), ("weir", None)),
        (github_bot(5, activity(number=8)), ("apache/otter", 8)),
        (ReviewNotification(mail=mail(6), review=review), ("dam", 31)),
        (build_mail(7, Build(system="github_actions", url=run)), ("apache/otter-site", None)),
        (build_mail(8, Build(system="jenkins", job="Otter", number=7)), (None, None)),
    ]
    archive = load([record for record, _ in reversed(about)], [about[2][0]])
    assert rows(archive, "messages", "repository", "number") == [each for _, each in about]


def test_issue_keys_is_an_attribute_of_the_frame():
    archive = load([comment(0, "Like OTTER-2"), other(1)])
    assert archive.messages.issue_keys.tolist() == [["OTTER-1", "OTTER-2"], []]


def test_tables_do_not_depend_on_the_order_of_the_mail(example, orchard):
    records = list(asfmail.read(example))
    random.Random(1).shuffle(records)
    shuffled = load(records)
    for name in TABLES:
        assert shuffled.to_arrow(name).equals(orchard.to_arrow(name)), name


def test_mails_of_one_second_keep_their_file_s_order_whatever_the_order_of_the_files():
    first, second, third = (
        comment(0, body, source=Source(body[0], int(body[1:]))) for body in ("a9", "a10", "b0")
    )
    for records in ([first, second, third], [third, first, second]):
        assert rows(load(records), "comments", "body") == ["a9", "a10", "b0"]


def test_mail_read_twice_counts_once(example, orchard):
    twice = load(example, example)
    assert set(twice.messages["copies"]) == {2}
    for name in TABLES[1:]:
        assert twice.to_arrow(name).equals(orchard.to_arrow(name)), name


def test_load_takes_the_options_of_read(example, orchard):
    with ThreadPoolExecutor(2) as executor:
        assert load(example, executor=executor).messages.equals(orchard.messages)
    assert set(load(example, kinds="build").messages["kind"]) == {"build"}
    with pytest.raises(TypeError, match="sinse"):
        load(example, sinse="2024")


@pytest.mark.parametrize(
    "trailer",
    [RULE + UNSUBSCRIBE + HELP, RULE + "The forum of Otter users.\n" + UNSUBSCRIBE + HELP, " \n\n"],
)
def test_a_cross_post_is_one_row_with_both_lists(trailer):
    first = other(0, body="Help\n", list_address="dev@otter.apache.org")
    copy = evolve(first.mail, body="Help\n" + trailer, list_address="users@otter.apache.org")
    archive = load([evolve(first, mail=copy), first])
    assert rows(archive, "messages", "lists") == [
        ["dev@otter.apache.org", "users@otter.apache.org"]
    ]


def test_a_cross_post_without_a_date_header_counts_once():
    guessed = (ParseWarning("date_from_received"),)
    assert (
        len(load(other(when, warnings=guessed, message_id="<a@b>") for when in (0, 0.001)).messages)
        == 1
    )


@pytest.mark.parametrize("message_id", [None, "<same@example.org>"])
def test_different_bodies_are_both_kept(message_id):
    assert len(load(other(0, body=body, message_id=message_id) for body in "ab").messages) == 2


def test_records_without_any_mail_are_told_apart():
    assert len(load(JiraNotification(key=key) for key in ("OTTER-1", "OTTER-2")).issues) == 2


def test_an_event_mailed_to_two_lists_separately_happens_once():
    copies = [mail(1), mail(1.0001, list_address="dev@otter.apache.org")]
    archive = load(jira(1, "reopened", mail=each) for each in copies)
    assert len(archive.messages) == 2
    assert rows(archive, "changes", "field") == ["status", "resolution"]
    assert issue(archive)["reopenings"] == 1


def test_an_event_repeated_on_one_list_happens_twice():
    change = Change("attachments", added=("dam.patch",))
    records = [
        other(0, list_address="dev@otter.apache.org"),
        jira(1, "updated", change),
        jira(1.0001, "updated", change),
    ]
    assert len(load(records).changes) == 2


def test_threads_follow_ids_and_not_subjects():
    archive = load(
        [
            other(3, subject="Something else", references=("<root@x>", "<lost@x>")),
            other(2, subject="Help", in_reply_to="<lost@x>"),
            other(1, subject="Help"),
            other(0, subject="Help", message_id="<root@x>"),
        ]
    )
    ids = rows(archive, "messages", "id")
    assert rows(archive, "messages", "thread") == [ids[0], ids[1], ids[0], ids[0]]


def test_people_behind_one_address_stay_apart():
    mails = (
        f'From: "{name} via dev" <dev@otter.apache.org>\nSubject: Hi\n\nHi'
        for name in ("Ann", "Bo")
    )
    assert rows(load(map(asfmail.parse, mails)), "messages", "person") == ["Ann", "Bo"]


def test_values_that_arrow_refuses_cost_no_row():
    archive = load([comment(0, "caf\udce9", id=10**30), comment(1, "fine", id=2)])
    assert rows(archive, "comments", "body", "comment_id") == [("caf\ufffd", None), ("fine", 2)]


def test_changing_a_frame_changes_no_analysis():
    archive = load([comment(0)])
    archive.messages.loc[0, "person"] = "Nobody"
    assert archive.summary().current.active_people == {"Ann Lee": 1}


def test_an_unknown_table_is_an_error_that_lists_them(orchard):
    with pytest.raises(AsfMailError, match="unknown table 'mails'; the tables are messages, "):
        orchard.to_arrow("mails")


def test_the_reference_is_current():
    assert table_reference.PAGE.read_text(encoding="utf-8") == table_reference.page()
