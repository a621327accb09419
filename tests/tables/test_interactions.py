"""The table `interactions`. All mail is invented, except in the test on the corpus."""

import mailbox
import re
from contextlib import closing
from email.utils import parseaddr
from pathlib import Path

import pytest
from attrs import evolve

import asfmail
from asfmail import Address, Change, Comment, ReviewComment
from tests.making import activity, comment, commit, commit_bot, github_bot, jira, mail, other, rows
from tests.reporting import review
from tests.tables.test_transitions import MINUTE, bug, on_github

ANN, BO, CY = "Ann Lee", "Bo Chan", "Cy Diaz"
FORMAT_2 = Path(__file__).parents[1] / "storage" / "export-v2"


def answers(*records):
    """Return a text such as `Bo comment Ann` for each row."""
    archive = asfmail.load(records)
    names = {id: name.split()[0] for id, name in rows(archive, "people", "person_id", "name")}
    found = rows(archive, "interactions", "person_id", "kind", "to_person_id")
    return [f"{names[person]} {kind} {names[answered]}" for person, kind, answered in found]


def items(*records):
    return rows(asfmail.load(records), "interactions", "item")


def reply(when, person, parent=None):
    sender = Address(person, f"{person.split()[0]}@example.org")
    return other(when, person, sender=sender, in_reply_to=parent and parent.mail.message_id)


def test_a_reply_goes_to_the_writer_of_its_parent():
    start = reply(0, ANN)
    first = reply(1, BO, start)
    records = start, first, reply(2, CY, start), reply(3, BO, first), reply(4, ANN, first)
    assert answers(*records) == ["Bo reply Ann", "Cy reply Ann", "Ann reply Bo"]
    assert set(items(*records)) == {start.id}


def test_a_reply_to_a_missing_mail_goes_to_nobody():
    start, lost = reply(0, ANN), reply(1, CY)
    late = reply(2, BO, lost)
    references = start.mail.message_id, lost.mail.message_id
    assert answers(start, evolve(late, mail=evolve(late.mail, references=references))) == []


def test_a_reply_to_a_notification_goes_to_the_person_who_caused_it():
    created, robot = jira(0, "created"), comment(1, actor="Hadoop QA", person=None)
    assert answers(created, robot, reply(2, BO, created), reply(3, CY, robot)) == ["Bo reply Ann"]


def test_a_comment_goes_to_the_last_other_person_who_wrote():
    created = jira(0, "created")
    said = [
        comment(when, actor=person, mail=mail(when, in_reply_to=created.mail.message_id))
        for when, person in enumerate([ANN, BO, BO, CY, ANN], 1)
    ]
    silent = jira(3.5, "assigned", actor="Di Eng"), comment(3.6, actor="Hadoop QA", person=None)
    assert answers(created, *said, *silent) == [
        "Bo comment Ann",
        "Bo comment Ann",
        "Cy comment Bo",
        "Ann comment Cy",
    ]


def test_without_the_opening_only_the_writers_in_the_mail_are_answered():
    assert answers(comment(1, actor=BO), comment(2, actor=CY)) == ["Cy comment Bo"]
    assert answers(on_github(1, "commented", "bo"), on_github(2, "review_commented", "cy")) == []


def test_edits_repeats_and_notices_of_commits_are_no_comments():
    def on(name, **fields):
        return comment(1, actor=BO, mail=mail(1, list_address=f"{name}@otter.apache.org"), **fields)

    records = [
        jira(0, "created"),
        on("dev"),
        on("issues"),
        jira(2, "comment_edited", actor=CY, comment=Comment(id=5, body="Its first mail is lost")),
        commit_bot(3, commit(author=CY)),
        comment(4, "Thanks", id=6),
        comment(5, "Thanks", id=6),
    ]
    assert answers(*records) == ["Bo comment Ann", "Ann comment Bo"]


def test_a_moved_issue_and_a_renamed_repository_have_their_last_names():
    moved = jira(2, "moved", Change(field="key", old="OTTER-1", new="DAM-9"), key="DAM-9")
    assert items(jira(0, "created"), comment(1, actor=BO), moved) == ["DAM-9"]
    records = [
        on_github(0, "opened", "ann", repository="apache/incubator-otter"),
        on_github(1, "commented", "bo", repository="apache/incubator-otter"),
        on_github(2, "commented", "cy", repository="apache/beaver"),
        on_github(3, "commented", "ann"),
    ]
    assert answers(*records) == ["bo comment ann", "ann comment bo"]
    assert items(*records) == ["apache/otter#7"] * 2


def test_the_description_of_a_bug_is_no_answer():
    records = (
        bug(0, event="created", says="Leak"),
        bug(1, actor=BO, says="Where?"),
        bug(2, actor=CY),
    )
    assert answers(*records) == ["Bo comment Ann"]
    assert items(*records) == ["Bug 123"]


def test_a_review_goes_to_the_author_once():
    hunks = tuple(ReviewComment(path=path, diff="", body="Why?") for path in ("a.py", "b.py"))
    told = activity("review_commented", user="cy", review_comments=hunks)
    records = [
        on_github(0, "opened", "ann"),
        on_github(1, "commented", "bo"),
        on_github(2, "review_commented", "cy", review_comments=hunks),
        github_bot(2 + MINUTE, told),
        on_github(3, "comment_edited", "bo"),
        on_github(4, "review_commented", "ann"),
        on_github(5, "merged", "bo"),
    ]
    assert answers(*records) == ["bo comment ann", "cy review ann", "ann comment cy"]


def test_an_opening_may_arrive_late_but_a_reopening_makes_no_author():
    first = on_github(0, "review_commented", "bo")
    assert answers(first, on_github(MINUTE, "opened", "ann")) == ["bo review ann"]
    assert answers(first, on_github(3, "opened", "ann")) == []


def test_changes_that_share_a_number_stay_apart():
    def act(day, action, person, **fields):
        record = review(f"2024-01-{day:02}", action, person=person, **fields)
        return evolve(record, mail=evolve(record.mail, sender=None))

    records = [
        act(1, "opened", ANN, repository="otter"),
        act(2, "commented", BO, repository="otter"),
        act(3, "commented", CY, repository="beaver"),
        act(4, "commented", CY, system="review_board"),
        act(5, "commented", ANN, repository="otter"),
    ]
    assert answers(*records) == ["Bo review Ann", "Ann comment Bo"]
    assert items(*records) == ["gerrit#1"] * 2


def test_a_pseudonymous_export_keeps_only_the_items_of_the_asf(tmp_path):
    start = reply(0, ANN)
    records = [start, reply(1, BO, start), jira(2, "created"), comment(3, actor=BO)]
    records += bug(4, event="created"), bug(5, actor=BO, says="Where?")
    for when, repository in (6, "apache/otter"), (8, "quillon/dam"):
        records.append(on_github(when, "opened", "ann", repository=repository))
        records.append(on_github(when + 1, "commented", "bo", repository=repository))
    shared = asfmail.load(asfmail.export(records, to=tmp_path, pseudonym_key="an invented key!"))
    thread, *kept, private = rows(shared, "interactions", "item")
    assert thread == rows(shared, "threads", "id")[0] != start.id
    assert kept == ["OTTER-1", "Bug 123", "apache/otter#7"]
    assert private == rows(shared, "transitions", "item")[-1] != "quillon/dam#7"


def test_an_export_of_the_last_release_gives_it(orchard):
    found = asfmail.load(FORMAT_2).to_arrow("interactions")
    assert len(found) > 0
    assert found == orchard.to_arrow("interactions")


def raw_replies(path):
    """Return the senders of each reply and of its parent, by the reply's Message-ID."""
    senders, parents = {}, {}
    with closing(mailbox.mbox(path, create=False)) as box:
        for each in box:
            own, answered, earlier = (
                re.findall(r"<[^<>]+>", str(each.get(name, "")))
                for name in ("Message-ID", "In-Reply-To", "References")
            )
            name, address = parseaddr(str(each["From"]))
            senders[own[0]] = Address(name, address.lower().removesuffix(".invalid"))
            parents[own[0]] = next(iter(answered or earlier[::-1]), None)
    return {id: (senders[id], senders[to]) for id, to in parents.items() if to in senders}


@pytest.mark.parametrize(
    ("name", "counted", "to_oneself"),
    [("httpd-users-2020-07", 56, 0), ("hadoop-common-dev-2012-02", 63, 2)],
)
def test_replies_agree_with_the_raw_headers(corpus, name, counted, to_oneself):
    """The only differences are people who answer their own mail from another address."""
    path = corpus / f"{name}.mbox"
    raw = {id: pair for id, pair in raw_replies(path).items() if pair[0].address != pair[1].address}
    same_name = {id for id, (sender, answered) in raw.items() if sender.name == answered.name != ""}
    assert (len(raw), len(same_name)) == (counted, to_oneself)

    archive = asfmail.load(path)
    message_ids = dict(rows(archive, "messages", "id", "message_id"))
    addresses = dict(rows(archive, "people", "person_id", "addresses"))
    found = rows(archive, "interactions", "kind", "id", "person_id", "to_person_id")
    replies = [(message_ids[id], people) for kind, id, *people in found if kind == "reply"]
    assert sorted(id for id, _ in replies) == sorted(raw.keys() - same_name)
    for id, people in replies:
        for sender, person in zip(raw[id], people, strict=True):
            assert sender.address in addresses[person]
