"""Histories of real mail, checked against themselves."""

from collections import Counter
from datetime import UTC, datetime
from itertools import pairwise

import pytest

from asfmail import load

MISSING = [datetime(2006, month, 15, tzinfo=UTC) for month in (5, 9)]


@pytest.fixture(scope="module")
def hadoop(corpus):
    return load(sorted(corpus.glob("hadoop-dev-2006-*.mbox")))


def test_old_values_match_the_state_except_across_a_missing_month(hadoop):
    printed, gaps = Counter(), Counter()
    for key in hadoop.issues["key"]:
        events = hadoop.issue(key).events
        for index, (_, event) in enumerate(pairwise(events), 1):
            for field in {change.field for change in event.changes if not change.inferred}:
                told = [each for each in events[:index] if field in (c.field for c in each.changes)]
                since = (told[-1] if told and field == "status" else events[index - 1]).date
                if not any(since < month < event.date for month in MISSING):
                    printed[field] += 1
                    gaps[field] += any(gap.field == field for gap in event.gaps)
    for field in ("status", "priority", "fix_versions", "resolution", "assignee"):
        print(f"{field}: {printed[field] - gaps[field]} of {printed[field]} agree")
        assert gaps[field] <= printed[field] / 100 > 0, field


def test_the_missing_months_are_found(hadoop):
    assert hadoop.summary().missing_months == ("2006-05", "2006-09")


def test_a_cross_post_counts_once(corpus):
    archive = load(corpus / "odd/httpd-dev-28428.mbox", corpus / "odd/httpd-users-4950.mbox")
    assert archive.messages["lists"].tolist() == [
        ["dev@httpd.apache.org", "users@httpd.apache.org"]
    ]


def test_a_dev_list_with_only_milestones(corpus):
    archive = load(corpus / "hadoop-common-dev-2012-02.mbox")
    assert len(archive.issues) > 50
    assert not archive.issues["complete"].any()
    assert archive.issues["first_response"].isna().all()
    assert any("only Created, Resolved and Reopened" in note for note in archive.summary().notes)


@pytest.fixture(scope="module")
def months(corpus):
    paths = [*corpus.glob("hadoop-*.mbox"), *corpus.glob("jackrabbit-*.mbox")]
    return [load(path) for path in sorted(paths)]


def test_thread_roots_agree_with_the_created_mail_of_other_months(months):
    issues = [row for archive in months for row in archive.to_arrow("issues").to_pylist()]
    older = [row for row in issues if not row["created"] or "created" in row["inferred"]]
    dated = [row for row in older if row["created"]]
    mailed = {
        row["key"]: row["created"]
        for row in issues
        if row["created"] and "created" not in row["inferred"]
    }
    agree = [row["created"] == mailed[row["key"]] for row in dated if row["key"] in mailed]
    print(f"dated: {len(dated)} of {len(older)}; equal: {sum(agree)} of {len(agree)}")
    assert len(dated) > 0.9 * len(older)
    assert set(agree) == {True}


def test_only_october_has_a_hole(months, hadoop):
    holes = [hole for archive in months for hole in archive.summary().holes]
    print("holes:", holes)
    assert [(hole.first_key, hole.last_key) for hole in holes] == [("HADOOP-619", "HADOOP-627")]
    assert list(hadoop.summary().holes) == holes


def test_bugs_have_no_gaps(corpus):
    archive = load(corpus / "httpclient-dev-2003-06.mbox")
    histories = [archive.issue(bug) for bug in archive.messages["bug_id"].dropna().unique()]
    gaps = sum(bool(history.gaps) for history in histories)
    print(f"bugs with a gap: {gaps} of {len(histories)}")
    assert gaps == 0 < len(histories)
