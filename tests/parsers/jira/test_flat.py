"""Where a value ends once a page has taken the lines away. All mail here is invented."""

import quopri

import pytest

from asfmail import parse, parse_text
from tests import jira_mail as jira
from tests.jira_mail import FIELDS, KEY
from tests.renderings import RENDERINGS, flattened, listed

TRIAGED = ("Status", "Open  (was: Triage Needed)")
CATEGORY = "Parent values: Correctness(12982)Level 1 values: Recoverable Corruption / Loss(12986)"
UNASSIGNED = {"Project": "Orchard", "Reporter": "Ann Lee"}


def off_page(mail, render=listed, upto=None):
    raw = parse(mail).mail
    text = render(raw.body)
    (n,) = parse_text(f"{raw.subject}\n{text[: text.index(upto) + len(upto)] if upto else text}")
    return n


def doubted(n):
    return any(warning.code == "ambiguous" for warning in n.warnings)


@pytest.mark.parametrize("render", RENDERINGS)
@pytest.mark.parametrize(
    "mail",
    [
        jira.updated(("Labels", "newbie"), comment="please look"),
        jira.updated(("Assignee", "Bo Chan"), comment="Yours now (was: mine)"),
        jira.updated(TRIAGED, comment="Status: This is ready."),
        jira.updated(("Fix Version/s", "1.4.0"), ("Skill Level", "Novice"), TRIAGED),
        jira.updated(("Bug Category", CATEGORY), ("Complexity", "Normal"), TRIAGED),
        jira.updated(TRIAGED, description="Attachments: see below\nand more"),
        jira.message("Closed", jira.body(f"Ann Lee closed {KEY}.", "Resolution: see the list")),
        jira.message("Reopened", jira.body(f"Ann Lee reopened {KEY}:", "Status: failing on CI")),
        jira.commented("Moved since.", key="SEED-3"),
        jira.message("Created", jira.created(UNASSIGNED | {"Priority": "Not a Priority"})),
        jira.message("Created", jira.created(UNASSIGNED | {"Fix For": "1.4, Tree 2.0"})),
        jira.message("Created", jira.created(UNASSIGNED | {"Attachments": "My Shot 1.png, a.zip"})),
    ],
    ids=range(12),
)
def test_same_as_raw(mail, render):
    raw, n = parse(mail), off_page(mail, render)
    assert (n.changes, n.comment, n.status, n.labels) == (
        raw.changes,
        raw.comment,
        raw.status,
        raw.labels,
    )
    for name in ("assignee", "priority", "fix_versions", "attachments"):
        assert getattr(n.issue, name) == getattr(raw.issue, name)
    assert not doubted(n)


@pytest.mark.parametrize(
    ("mail", "upto"),
    [
        (jira.updated(("Assignee", "Cy Dunn"), comment="Thanks"), "> Pruning"),
        (jira.updated(("Sprint", "Sprint 4"), comment="Moving"), None),
        (jira.updated(("Component/s", "    (was: A)"), ("", "B"), ("", "C")), "> Pruning"),
        (jira.updated(("Description", "\nA\nb\n\n  was:\nStatus: Green (was: Red)\n")), None),
        (jira.message("Created", jira.created(FIELDS | {"Fix For": "Product Backlog"})), None),
    ],
    ids=range(5),
)
def test_a_guess_is_named(mail, upto):
    assert doubted(off_page(mail, upto=upto))


def test_a_cut_label_or_name_is_no_comment():
    mail = jira.updated(("Resolution", "Fixed"), ("Fix Version/s", "1.4.0"))
    assert off_page(mail, upto="Fix Ver").comment is None
    mail = jira.message("Work started", jira.body(f"Work on {KEY} started by Ann Lee.", ""))
    n = off_page(mail, upto="by Ann L")
    assert (n.comment, n.actor) == (None, None)


def test_a_notification_pasted_into_a_comment():
    pasted = parse(jira.updated(TRIAGED)).mail
    mail = jira.commented(f"I got:\n\n{pasted.subject}\n{pasted.body}\nWhy?")
    assert off_page(mail, str).event == "commented"


def test_a_title_with_a_headers_name():
    mail = jira.commented("x", summary="Send X-Frame-Options: DENY")
    (n,) = parse_text(flattened(mail.replace("Content-Type", "MIME-Version: 1.0\nContent-Type")))
    assert n.summary == "Send X-Frame-Options: DENY"


@pytest.mark.parametrize("encode", [quopri.encodestring, bytes])
def test_a_raw_view_in_quoted_printable(encode):
    head, _, body = jira.commented("Grüße").partition("\n\n")
    encoded = encode(body.encode()).decode()
    (n,) = parse_text(flattened(f"{head}\nContent-Transfer-Encoding: quoted-printable\n{encoded}"))
    assert (n.comment.id, n.comment.body) == (1701, "Grüße")


def test_a_raw_view_with_no_break_spaces():
    (n,) = parse_text(jira.updated(TRIAGED).replace("  ", "\xa0\xa0"))
    assert (n.status, n.assignee, n.comment) == ("Open", "Bo Chan", None)
