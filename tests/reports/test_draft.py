"""The draft that a chair pastes. Its project, people and mail are invented."""

import re

import pytest

import asfmail
from asfmail.rendering.escaping import escape_markdown
from tests.making import other
from tests.reporting import daily, written
from tests.rosters import write_roster

DEV = "dev@otter.apache.org"


def parts(*records, period="2024-Q1", address=DEV, **options):
    """The text to paste, and the notes."""
    mail = daily("2023-01-01", "2024-06-30", other, list_address=address)
    return str(asfmail.load(mail, records, **options).report(period)).split("\n---\n")


def section(text, heading):
    return text.split(f"# {heading}\n\n")[1].split("\n\n#")[0]


def welcome(day, name, role="committer"):
    text = f"The PMC has invited {name} to become a {role}, and they have accepted."
    return written(day, "Ann Lee", f"[ANNOUNCE] New {role}: {name}", text)


def test_it_has_what_the_board_requires(tmp_path):
    draft, notes = parts(
        written("02-05", "Ann Lee", "[ANNOUNCE] Apache Otter 1.1.0 released"),
        welcome("02-07", "Di Egan"),
        welcome("04-07", "Ed Fox"),
        roster=write_roster(tmp_path),
    )
    assert section(draft, "Description:") == "The mission of Apache OtterDB is to build dams."
    assert "Dormant; At risk; or Considering moving" in section(draft, "Project Status:")
    assert section(draft, "Membership Data:").splitlines() == [
        "Apache OtterDB was founded in June 2021. "
        "The ASF's roster of May 2023 lists 3 committers and 2 PMC members.",
        "",
        "- The newest PMC member on record is Bo Chan, added on 2 May 2023.",
        "- Di Egan was added as a committer on 7 Feb 2024.",
    ]
    assert section(draft, "Project Activity:") == "- Otter 1.1.0 was released on 5 Feb 2024."
    assert "- Discussion mails: 93" in section(draft, "Community Health:")
    assert not re.search(r"http|\\|asfmail|&\w+;", draft)
    assert "- Di Egan, 7 Feb 2024 <https://lists.apache.org/thread/" in notes


def test_it_gives_the_last_ones_however_long_ago():
    release = written("2023-01-05", "Ann Lee", "[ANNOUNCE] Apache Otter 1.0.0 released")
    draft, _ = parts(release, welcome("2023-02-07", "Di Egan"))
    assert "The last release on record is Otter 1.0.0, released on 5 Jan 2023." in draft
    assert "The newest committer on record is Di Egan, added on 7 Feb 2023." in draft


def test_it_says_what_is_not_known():
    draft, _ = parts()
    assert [line.count("is not known. (for the chair)") for line in draft.splitlines()].count(
        1
    ) == 3


@pytest.mark.parametrize(
    ("address", "has_roster", "since"),
    [
        ("dev@mink.apache.org", True, "Apache Mink has been incubating since March 2023."),
        ("dev@mink.incubator.apache.org", False, "has been incubating is not known."),
        ("mink-dev@incubator.apache.org", False, "has been incubating is not known."),
    ],
)
def test_a_podling_gets_the_incubator_s_headings(tmp_path, address, has_roster, since):
    draft, _ = parts(address=address, roster=write_roster(tmp_path) if has_roster else None)
    assert (since in draft, "Membership Data" in draft, draft.count("\n### ")) == (True, False, 9)
    assert "newest PPMC member" in section(
        draft, "When were the last committers or PPMC members elected?"
    )


def test_the_incubator_itself_is_no_podling():
    assert "## Membership Data:" in parts(address="general@incubator.apache.org")[0]


@pytest.mark.parametrize(
    "subject",
    [
        "[VOTE] Release Apache Otter 1.1.0 (RC2)",
        "[RESULT][VOTE] Q&A: a_b, C# and 2 * 3 <= 7 -> ok",
        "Costs $5 | takes ~3 days in C:\\Temp",
    ],
)
def test_an_ordinary_subject_has_no_escapes(subject):
    assert escape_markdown(subject) == subject


def test_a_date_after_which_mail_is_missing_is_marked():
    mail = daily("2023-01-01", "2023-03-31"), daily("2023-06-01", "2024-03-31")
    release = written("2023-01-05", "Ann Lee", "[ANNOUNCE] Apache Otter 1.0.0 released")
    draft = str(asfmail.load(*mail, [release, welcome("2023-07-07", "Di Egan")]).report())
    assert "5 Jan 2023. (for the chair: check this, since later mail is missing)" in draft
    assert "Di Egan, added on 7 Jul 2023.\n" in draft


def test_a_release_vote_without_a_release_is_pointed_out():
    subject = "[VOTE] Release Apache Otter 1.1.0 (RC1)"
    votes = [written("02-01", "Ann Lee", subject, "Please vote.\n\n[ ] +1\n[ ] -1", id=1)]
    names = "Bo Chan", "Cy Diaz", "Di Egan"
    votes += [written("02-02", name, f"Re: {subject}", "+1", answers=1) for name in names]
    assert f"no release is on record for “{subject}”" in parts(*votes)[0]
    draft, notes = parts(*votes, written("02-09", "Ann Lee", "[ANNOUNCE] Otter 1.1.0 released"))
    assert ("no release is on record" in draft, "no result yet" in notes) == (False, False)


def test_replies_without_a_call_or_a_result_are_no_open_vote():
    assert "VOTE" not in parts(written("02-02", "Bo Chan", "Re: [VOTE] Release Otter 0.8", "+1"))[1]


def test_founders_are_no_additions(tmp_path):
    mail = daily("2021-01-01", "2021-09-30", list_address=DEV)
    archive = asfmail.load(mail, roster=write_roster(tmp_path))
    assert "- The PMC was formed on 16 Jun 2021. No later addition" in str(
        archive.report("2021-Q3")
    )
    assert "\nMink swims.\n" in str(archive.report("2021-Q1"))


def test_a_later_announcement_leaves_the_roster_s_date(tmp_path):
    mail = daily("2023-01-01", "2023-09-30", list_address=DEV)
    for later in ([], [welcome("2023-07-03", "Bo Chan", "PMC member")]):
        archive = asfmail.load(mail, later, roster=write_roster(tmp_path))
        found = [len(archive.explain("new_pmc_members", each)) for each in ("2023-Q2", "2023-Q3")]
        assert found == [1, 0]


def test_another_project_s_members_stay_out(tmp_path):
    roster, stray = write_roster(tmp_path / "r"), daily("01-01", "01-02", list_address=DEV)
    assert "Bo Chan" not in parts(*stray, address="dev@stoat.apache.org", roster=roster)[0]
    both = stray + daily("01-01", "03-31", list_address="dev@orchard.apache.org")
    folder = asfmail.export(both, to=tmp_path / "e", roster=roster)
    assert len(asfmail.load(folder, lists="dev@orchard.apache.org").appointments) == 0


def test_a_podling_s_own_vote_is_no_release_and_needs_no_binding_votes(tmp_path):
    subject = "[VOTE] Release Apache Otter 1.1.0"
    text = "The vote passes with 1 binding +1 vote. I will now start a vote on general@incubator."
    draft, notes = parts(
        written("02-01", "Ann Lee", subject, "Please vote.\n\n[ ] +1\n[ ] -1", id=1),
        written("02-05", "Ann Lee", f"[RESULT]{subject}", text, answers=1),
    )
    assert ("passed its release vote" in draft, "too few" in notes) == (False, False)
