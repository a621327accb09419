"""Generated notifications, cuts and renderings. All mail here is invented."""

import json
import pickle

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asfmail import Change, from_dict, parse, parse_text, to_dict
from tests import jira_mail as jira
from tests.jira_mail import FIELDS, KEY
from tests.parsers.jira.test_relays import BOT, GIT, GITHUB
from tests.renderings import RENDERINGS, listed

pytestmark = pytest.mark.slow

MARKERS = [
    "    Status: Done  (was: Open)",
    "  was:",
    "(was: x)",
    "was (Author: alee):",
    "-- ",
    "> quoted",
    "",
    "From here on",
    "Issue Time Tracking",
    f"Ann Lee updated {KEY}:",
    jira.FOOTER.strip(),
    jira.TRAILER.strip(),
    jira.block({"Reporter": "Cy Dunn"}),
]
word = st.text("abcéß漢Z09._", min_size=1, max_size=8)
phrase = st.lists(word, min_size=1, max_size=3).map(" ".join)
phrases = st.lists(phrase, max_size=3, unique=True).map(tuple)
prose = st.builds(
    lambda first, lines, last: "\n".join([first, *lines, last]),
    phrase,
    st.lists(phrase | st.sampled_from(MARKERS), max_size=5),
    phrase,
)


@given(
    summary=phrase,
    status=st.tuples(phrase, phrase),
    sprints=st.tuples(phrases, phrases),
    versions=st.tuples(phrases, phrases),
    assignee=st.none() | phrase,
    labels=st.lists(word, max_size=3).map(tuple),
    comment=prose,
    description=prose,
)
def test_values_come_back(
    summary, status, sprints, versions, assignee, labels, comment, description
):
    listed_rows = [*(f"    (was: {each})" for each in versions[0]), *versions[1]]
    rows = [
        ("Status", f"{status[1]}  (was: {status[0]})"),
        *(("" if index else "Fix Version/s", row) for index, row in enumerate(listed_rows)),
        ("Sprint", f"{', '.join(sprints[1])}  (was: {', '.join(sprints[0])})"),
    ]
    fields = FIELDS | {"Assignee": assignee, "Labels": ", ".join(labels) or None}
    n = parse(
        jira.updated(
            *rows, comment=comment, fields=fields, summary=summary, description=description
        )
    )
    assert (n.summary, n.status, n.sprints, n.assignee, n.labels) == (
        summary,
        status[1],
        sprints[1],
        assignee,
        labels,
    )
    assert n.changes[0] == Change("status", *status)
    assert n.changes[1:-1] == (
        (Change("fix_versions", None, None, *versions[::-1]),) if listed_rows else ()
    )
    assert n.comment.body == comment
    assert n.issue.description == "\n".join(filter(None, description.split("\n")))
    assert (n.warnings, n.truncated) == ((), False)
    assert from_dict(json.loads(json.dumps(to_dict(n)))) == n == pickle.loads(pickle.dumps(n))


@given(prose)
def test_free_text_comes_back(text):
    assert parse(jira.commented(text)).comment.body == text
    assert parse(jira.logged(text)).worklog.description == text
    assert parse(jira.message("Created", jira.created(description=text))).issue.description == text


MAILS = [
    jira.updated(
        ("Fix Version/s", "    (was: 1.3.0)"),
        ("", "1.4.0"),
        ("Sprint", "Sprint 1, Sprint 2  (was: Sprint 1)"),
        ("Labels", "pull-request-available newbie  (was: newbie)"),
        ("Assignee", "Bo Chan"),
        ("Status", "In Review  (was: In Progress)"),
        comment="Ready now.",
    ),
    jira.updated(("Component/s", "Tree Walker"), ("", "Core"), comment="Both of them."),
    jira.updated(("Sprint", "  (was: Sprint 1)"), ("Pruning Depth", "3  (was: 2)")),
    jira.updated(
        ("Description", "\nOne\ntwo\n\n  was:Old\n"), ("Priority", "Major"), description="One\ntwo"
    ),
    jira.message(
        "Resolved", jira.body(f"Ann Lee resolved {KEY}.", "    Resolution: Won't Fix\n\nSorry.")
    ),
    jira.message("Work started", jira.body(f"Work on {KEY} started by Ann Lee.", "")),
    jira.message("Created", jira.created()),
    jira.commented(GIT, BOT),
    jira.logged(GITHUB[1], "ASF GitHub Bot"),
]
FREE_TEXT = {"body", "previous_body", "description", "environment", "message"}
NOT_VALUES = {"mail", "warnings", "source", "truncated"}


def claims(record, at=""):
    """Each thing that a record states, as (where, value)."""
    for name, value in attrs.asdict(record, recurse=False).items():
        if name in NOT_VALUES or value is None:
            continue
        if name == "changes":
            for change in value:
                place = f"{at}.{change.field}"
                for side in ("old", "new"):
                    if getattr(change, side) and change.field not in FREE_TEXT:
                        yield f"{place}.{side}", getattr(change, side)
                yield from ((f"{place}.added", each) for each in change.added)
                yield from ((f"{place}.removed", each) for each in change.removed)
        elif attrs.has(type(value)):
            yield from claims(value, f"{at}.{name}")
        elif name not in FREE_TEXT:
            yield f"{at}.{name}", value


@pytest.mark.parametrize("mail", MAILS, ids=range(len(MAILS)))
def test_a_cut_mail_states_nothing_false(mail):
    whole = set(claims(parse(mail)))
    for end in range(len(mail) - len("Jira\n(v8.20.10#820010)\n") - 1):
        n = parse(mail[:end])
        if n.kind == "jira" and end > mail.index("Subject:"):
            assert n.truncated, mail[:end]
            assert set(claims(n)) <= whole, mail[:end]


@pytest.mark.parametrize("mail", MAILS, ids=range(len(MAILS)))
def test_a_preview_states_nothing_false(mail):
    raw = parse(mail)
    whole, text = set(claims(raw)), listed(raw.mail.body)
    for end in range(text.index(KEY) + 30, text.rindex("Atlassian")):
        for n in parse_text(f"{raw.mail.subject}\n\n{text[:end]}"):
            assert n.truncated, text[:end]
            guessed = any(warning.code == "ambiguous" for warning in n.warnings)
            assert guessed or set(claims(n)) <= whole, text[:end]


@pytest.mark.parametrize("render", RENDERINGS)
@pytest.mark.parametrize("mail", MAILS, ids=range(len(MAILS)))
def test_a_page_gives_what_raw_mail_gives(mail, render):
    raw = parse(mail + jira.TRAILER)
    (n,) = parse_text(f"{raw.mail.subject}\n{render(raw.mail.body)}")
    assert set(claims(n)) == set(claims(raw))
    assert (n.truncated, n.comment is None) == (False, raw.comment is None)
    assert n.issue.description.split() == raw.issue.description.split()
