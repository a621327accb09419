"""Timelines and threads. All mail is invented."""

import pickle
import random

import pytest
from bs4 import BeautifulSoup

import asfmail
from asfmail import (
    Address,
    AsfMailError,
    AsfMailWarning,
    Build,
    BuildNotification,
    Change,
    CommitNotification,
    OtherMail,
)
from asfmail.storage import row_sources as stored
from tests.making import (
    HASH,
    activity,
    comment,
    commit,
    commit_bot,
    github,
    github_bot,
    jira,
    mail,
    push,
)

DEV = "dev@otter.apache.org"
COLUMNS = ["id", "date", "kind", "person", "subject", "text", "url", "why"]


def wrote(when, name, subject="Dams", text="Some words", answers=None, person="Ann Lee"):
    fields = {
        "subject": subject,
        "body": text,
        "message_id": f"<{name}@example.org>",
        "in_reply_to": answers and f"<{answers}@example.org>",
        "list_address": DEV,
        "sender": Address(person, f"{person.split()[0].lower()}@example.org"),
    }
    tags = tuple(each[1:-1] for each in subject.split() if each.startswith("["))
    return OtherMail(mail=mail(when, **fields), actor=person, person=person, text=text, tags=tags)


def built(when, job, subject="Build failed", body="", **fields):
    build = Build(system="jenkins", job=job, number=3, **fields)
    return BuildNotification(mail=mail(when, subject=subject, body=body), build=build)


def load(*records):
    return asfmail.load(records, bodies=True)


def whys(archive, ref):
    return archive.timeline(ref).why.tolist()


def tree(archive, ref):
    mails = archive.thread(ref).mails
    return list(zip(mails.text, mails.depth, strict=True))


def test_an_issue_has_its_mail_pull_requests_commits_builds_and_discussions():
    title = "OTTER-1: Patch the dam"
    archive = load(
        jira(0, "created"),
        jira(0.5, "created", key="OTTER-2"),
        github(1, activity("opened", title=title)),
        github(2, activity(title="Patch the dam", body="Looks dry")),
        github(2.5, activity(number=8, title="Another")),
        built(3, "Otter » otter » PR-7", branch="PR-7"),
        built(3.5, "Otter » otter-site » PR-7", branch="PR-7"),
        push(4, commit(title)),
        push(4.5, commit("Unrelated", id="9" * 40)),
        wrote(5, "a", text="Is OTTER-1 a blocker?"),
        wrote(6, "b", "Re: Dams", "No", answers="a"),
        comment(7, "The same as OTTER-1", key="OTTER-2"),
    )
    assert list(archive.timeline("OTTER-1").columns) == COLUMNS
    assert whys(archive, "OTTER-1") == [
        "JIRA mail of OTTER-1",
        "pull request apache/otter#7, whose title names OTTER-1",
        "pull request apache/otter#7, whose title names OTTER-1",
        "a build of apache/otter#7",
        f"commit {HASH[:10]}, whose message names OTTER-1",
        "names OTTER-1",
        "in a thread whose first mail names OTTER-1",
        "mail of another issue that names OTTER-1",
    ]


@pytest.mark.parametrize(
    ("subject", "first"),
    [
        ("Dams", "Hello"),
        ("Dams", "Left are OTTER-1, OTTER-2, OTTER-3 and OTTER-4"),
        ("[VOTE] Release Otter 1.0", "This fixes OTTER-1"),
    ],
)
def test_a_thread_that_names_an_issue_in_passing_gives_only_those_mails(subject, first):
    archive = load(
        jira(0, "created"),
        wrote(1, "a", subject, first),
        wrote(2, "b", f"Re: {subject}", "What of OTTER-1?", answers="a"),
        wrote(3, "c", f"Re: {subject}", "Lunch?", answers="a"),
    )
    texts = archive.timeline("OTTER-1").text.dropna().tolist()
    assert texts == [first] * ("OTTER-1" in first) + ["What of OTTER-1?"]


def test_a_build_belongs_by_its_commits_and_not_by_its_log():
    body = (
        "See <https://ci.example.org/job/otter/3/changes>\n\nChanges:\n\n[ann] OTTER-1. Patch\n\n"
        f"{'-' * 42}\nSkipped because of OTTER-2\n"
    )
    archive = load(
        jira(0, "created"), jira(0, "created", key="OTTER-2"), built(1, "otter", body=body)
    )
    assert whys(archive, "OTTER-1") == ["JIRA mail of OTTER-1", "a build that names OTTER-1"]
    assert whys(archive, "OTTER-2") == ["JIRA mail of OTTER-2"]


def test_a_comment_links_a_commit_by_the_start_of_its_hash():
    link = f"Fixed by https://github.com/apache/otter/commit/{HASH[:8]} today"
    archive = load(push(0, commit()), push(1, commit(id="9" * 40)), comment(2, link))
    assert whys(archive, "OTTER-1") == [
        f"commit {HASH[:10]}, which a comment links from OTTER-1",
        "JIRA mail of OTTER-1",
    ]


def test_a_moved_issue_has_one_timeline_under_each_key():
    move = Change(field="key", old="OTTER-1", new="MINK-9")
    archive = load(jira(0, "created"), jira(1, "moved", move, key="MINK-9"))
    assert whys(archive, "otter-1") == ["JIRA mail of OTTER-1", "JIRA mail of MINK-9"]
    assert whys(archive, "MINK-9") == whys(archive, "otter-1")


@pytest.mark.parametrize("bot_delay", [-0.001, 0.001])
def test_an_event_appears_once(bot_delay):
    said, change = activity(title="OTTER-1: Patch", body="Looks dry"), commit("OTTER-1: Patch")
    archive = load(
        jira(0, "created"),
        jira(0, "created", mail=mail(0.001, list_address=DEV)),
        github(1, said),
        github(1.002, said, list_address=DEV),
        github_bot(1 + bot_delay, said),
        push(2, change),
        commit_bot(2 + bot_delay, change),
    )
    assert [date.day for date in archive.timeline("OTTER-1").date.dt.round("D")] == [10, 11, 12]


@pytest.mark.parametrize("has_own_mail", [True, False])
def test_what_a_bot_relays_to_two_issues_is_one_event(has_own_mail):
    said = activity(title="OTTER-1, OTTER-2: Patch", body="Looks dry")
    relays = github_bot(1.001, said), github_bot(1.002, said, key="OTTER-2")
    archive = load(*[github(1, said)] * has_own_mail, *relays)
    assert len(archive.github) == 1
    for key in "OTTER-1", "OTTER-2":
        assert archive.timeline(key).text.tolist() == ["Looks dry"]


def test_a_reply_to_a_notification_belongs_if_it_keeps_the_subject():
    told = mail(1, subject="svn commit: r12 - /otter/trunk", message_id="<c@example.org>")
    archive = load(
        jira(0, "created"),
        CommitNotification(mail=told, commits=(commit("OTTER-1: Patch"),)),
        wrote(2, "a", "Re: svn commit: r12 -  /otter/trunk", "Please revert", answers="c"),
        wrote(3, "b", "Lunch", answers="c"),
    )
    assert whys(archive, "OTTER-1")[2:] == [
        f"a reply on the list to commit {HASH[:10]}, whose message names OTTER-1"
    ]


@pytest.mark.parametrize("ref", ["KIP-500", "2024", "Re: [DISCUSS] KIP-500: Dams in 2024"])
def test_words_of_a_subject_may_look_like_another_reference(ref):
    archive = load(jira(0, "created"), wrote(1, "a", "[DISCUSS] KIP-500: Dams in 2024"))
    assert archive.timeline(ref).kind.tolist() == ["other"]


@pytest.mark.parametrize(
    ("message", "numbers"),
    [
        ("Patch the dam (#12)\n\nAs in (#13)", [12]),
        ("Patch the dam (#12) (#14)", [12, 14]),
        ("Merge pull request #12 from bo/dam", [12]),
        ("Patch\n\nThis closes #12", [12]),
        ("Patch\n\nCloses #12 from bo/dam.", [12]),
        ("Patch\n\nCloses #12", []),
        ("Follow up on #7 and #8, and on #7 again", [7]),
        ("See upstream pull request #12 of mink", []),
        ("See mink#7, build #7 and &#7;", []),
    ],
)
def test_the_pull_requests_that_a_commit_names(message, numbers):
    an_issue = activity(number=8, target="issue")
    archive = load(github(0, activity()), github(0, an_issue), push(1, commit(message)))
    assert archive.to_arrow("commits")["pull_requests"].to_pylist() == [numbers]


def test_a_commit_mail_without_a_commit_is_no_repeat():
    deleted = CommitNotification(mail=mail(1.001, subject="[otter] branch OTTER-1 deleted"))
    archive = load(jira(0, "created"), push(1, commit("OTTER-1: Patch")), deleted)
    assert archive.timeline("OTTER-1").kind.tolist() == ["jira", "commit", "commit"]


@pytest.mark.parametrize(
    "ref",
    ["apache/otter#7", "Otter#7", "#7", 7, "https://github.com/apache/otter/pull/7/files"],
)
def test_a_pull_request_has_its_mail_and_the_commit_that_merges_it(ref):
    archive = load(
        github(0, activity("opened")),
        github(0, activity("opened", number=8)),
        push(1, commit("Patch the dam\n\nThis closes #7")),
    )
    assert whys(archive, ref) == [
        "GitHub mail of apache/otter#7",
        "the commit that merges apache/otter#7",
    ]


def test_a_number_in_two_repositories_needs_its_repository():
    other = activity("opened", repository="apache/mink", url=None)
    archive = load(github(0, activity("opened")), github(1, other))
    assert whys(archive, "mink#7") == ["GitHub mail of apache/mink#7"]
    with pytest.raises(AsfMailError, match="specify one of apache/otter#7, apache/mink#7"):
        archive.timeline("#7")
    with pytest.raises(KeyError, match="no mail in the archive is about 'ann/otter#7'"):
        archive.timeline("ann/otter#7")


def test_a_trackers_mail_stands_for_its_item(example):
    archive = asfmail.load(example.parent.glob("*.mbox"), bodies=True)
    mails = archive.messages.drop_duplicates("kind").set_index("kind")
    refs = {
        "jira": mails.key["jira"],
        "bugzilla": f"Bug {mails.bug_id['bugzilla']}",
        "github": f"{mails.repository['github']}#{mails.number['github']}",
        "review": f"#{mails.number['review']}",
    }
    for kind, ref in refs.items():
        ids = archive.timeline(ref).id.tolist()
        assert mails.id[kind] in ids
        assert archive.timeline(mails.id[kind]).id.tolist() == ids


@pytest.fixture(scope="module")
def proposal():
    return load(
        wrote(0, "d", "[DISCUSS] Move the otters to the north dam"),
        wrote(1, "x", "[DISCUSS] Paint the lodge"),
        wrote(2, "v", "[VOTE] Move the otters to the north dam"),
        wrote(3, "w", "Re: [VOTE] Move the otters to the north dam", "+1", "v", "Bo Chan"),
        wrote(6, "r", "[RESULT] [VOTE] Move the otters to the north dam", "The vote passes."),
    )


def test_a_thread_stands_for_its_topic(proposal):
    roles = ["discussion", "vote", "vote", "result"]
    reply = proposal.messages.iloc[3]
    for ref in (
        reply.id,
        reply.id.upper(),
        "<w@example.org>",
        " w@example.org\n",
        reply.url,
        "NORTH dam",
    ):
        assert whys(proposal, ref) == [f"in the thread of the {role}" for role in roles]


def test_a_vote_that_is_called_in_a_reply_has_its_result():
    archive = load(
        wrote(0, "a", "Lunch"),
        wrote(1, "v", "[VOTE] Paint the lodge green", "Please vote.", answers="a"),
        wrote(5, "r", "[RESULT] [VOTE] Paint the lodge green", "The vote passes."),
    )
    assert archive.timeline(archive.votes.id[0]).text.tolist()[-1] == "The vote passes."


def test_a_thread_shows_its_topic_its_vote_and_each_ballot(proposal):
    text = str(proposal.thread("w@example.org"))
    assert "passed; ballots found: 1 x +1" in text
    assert "[DISCUSS] Move the otters" in text
    assert "Paint" not in text
    assert "    ballot: +1\n    | +1\n" in text


@pytest.mark.parametrize(
    ("ref", "message"),
    [
        ("OTER-11", "the nearest are OTTER-12 and OTTER-1$"),
        ("apache/otter#9", "the nearest is apache/otter#7$"),
        ("piant lodge", r"the nearest is \w{24} \(Paint the lodge\)$"),
        ("<long-name-2@example.org>", r"the nearest is \w{24} \(Paint the lodge\)$"),
        ("the", "2 threads have the words of 'the' in their subjects"),
        ("\x00\ud800", "give a mail's id"),
        ("", "the reference must be"),
        (None, "the reference must be"),
        ("x" * 10**6, "the reference must be"),
    ],
    ids=lambda each: ascii(each)[:20],
)
def test_an_unknown_reference_gets_the_nearest_ones(ref, message):
    archive = load(
        jira(0, "created"),
        jira(0, "created", key="OTTER-12"),
        jira(0, "created", key="MINK-11"),
        github(1, activity()),
        wrote(2, "long-name-1", "Paint the lodge"),
        wrote(3, "b", "Feed the pups"),
    )
    with pytest.raises(AsfMailError, match=message):
        archive.timeline(ref)


def test_a_whole_subject_wins_over_a_longer_one():
    archive = load(
        wrote(0, "a", "[DISCUSS] Feed the pups"), wrote(99, "b", "Who will feed the pups?")
    )
    assert archive.timeline("feed the pups").subject.tolist() == ["[DISCUSS] Feed the pups"]


def test_a_cut_id_gets_the_whole_one(proposal):
    id = proposal.messages.id[1]
    with pytest.raises(KeyError, match=f"the nearest is {id}"):
        proposal.thread(id[:12])


def test_replies_follow_their_parent():
    archive = load(
        wrote(0, "a", text="a"),
        wrote(1, "b", text="b", answers="a"),
        wrote(2, "c", text="c", answers="a"),
        wrote(3, "d", text="d", answers="b"),
        wrote(-1, "e", text="slow clock", answers="c"),
    )
    expected = [("a", 0), ("b", 1), ("d", 2), ("c", 1), ("slow clock", 2)]
    assert tree(archive, "d@example.org") == expected
    assert repr(archive.thread("d@example.org")) == "<Thread of 5 mails: Dams>"


def test_every_mail_is_in_the_tree_once_whatever_its_headers_say():
    chance = random.Random(17)
    for _ in range(12):
        archive = load(
            *(wrote(n, n, text=str(n), answers=str(chance.randrange(9))) for n in range(7))
        )
        for id, mails in archive.messages.groupby("thread"):
            found = archive.thread(id).mails
            assert sorted(found.id) == sorted(mails.id)
            assert (found.id[0], found.depth[0]) == (id, 0)
            assert found.depth[1:].between(1, found.depth.shift()[1:] + 1).all()


def test_a_long_chain_stays_narrow():
    archive = load(*(wrote(n / 100, n, answers=str(n - 1)) for n in range(1200)))
    thread = archive.thread("0@example.org")
    assert thread.mails.depth.tolist() == list(range(1200))
    assert max(len(line) - len(line.lstrip()) for line in str(thread).splitlines()) == 22


def test_mail_text_stays_text():
    hostile = "\x1b[2J<script>go()</script>\n\n2024-01-01 10:00  Bo Chan  [forged]\u2028+1"
    thread = load(wrote(0, "a", hostile, hostile, person="<b>Ann\x1b[31m")).thread("a@example.org")
    page = BeautifulSoup(thread._repr_html_(), "html.parser")
    assert not page.select("script, b")
    assert "<script>go()</script>" in page.text
    assert "\x1b" not in str(thread) + page.text
    assert "\n  | 2024-01-01 10:00  Bo Chan  [forged]\n  | +1\n" in str(thread)
    assert str(pickle.loads(pickle.dumps(thread))) == str(thread)


def test_without_bodies_a_warning_says_how_to_get_the_text():
    with pytest.warns(AsfMailWarning, match=r"bodies=True \(--bodies\)"):
        timeline = asfmail.load([comment(0)]).timeline("OTTER-1")
    assert list(timeline.columns) == COLUMNS
    assert timeline.text.isna().tolist() == [True]


def test_only_the_parts_with_its_mail_have_their_text_decoded(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "_PART_ROWS", 10)
    asfmail.export([comment(n, key=f"OTTER-{n}") for n in range(1, 50)], to=tmp_path, bodies=True)
    decoded, part = [], stored.ParquetRows.read_part

    def noting(self, number, names):
        decoded.extend((name, number) for name in names if name in ("text", "body"))
        return part(self, number, names)

    monkeypatch.setattr(stored.ParquetRows, "read_part", noting)
    assert asfmail.load(tmp_path, bodies=True).timeline("OTTER-25").text.tolist() == ["Seen it"]
    assert decoded == [("text", 2)]
