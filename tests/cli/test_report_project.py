"""Which mail `asfmail report --project` fetches, and what it says about the rest."""

import json
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from email.utils import format_datetime
from itertools import product
from pathlib import Path

import pytest

import asfmail
from asfmail.storage import export_directory as folders
from tests.cli.test_report import discussion, orchard, run  # noqa: F401
from tests.downloading import foal as server
from tests.downloading.conftest import foal, waits  # noqa: F401
from tests.making import flip_a_byte
from tests.plain_mail import mbox, message

pytestmark = pytest.mark.slow

COMMITS = "commits@orchard.apache.org"


def months(first, last):
    every = (f"{year}-{month:02}" for year in range(2010, 2025) for month in range(1, 13))
    return [month for month in every if first <= month <= last]


@pytest.fixture
def project(orchard, monkeypatch):  # noqa: F811
    """A project with mail since 2019. `special` maps a mail to its sender and its subject."""
    served, report = orchard
    served.months, served.special = dict.fromkeys(months("2019-01", "2024-05"), 28), {}

    def mail(month, number):
        name, subject = served.special.get((month, number), ("Mira", f"{month} number {number}"))
        return (
            "From MAILER-DAEMON Thu Jan  1 00:00:00 1970\n"
            f"From: {name} <{name.lower()}@example.org>\n"
            f"List-Post: <mailto:{server.LIST}>\n"
            f"Message-ID: <{month}.{number}@example.org>\n"
            f"Date: {format_datetime(served.time((month, number)))}\n"
            f"Subject: {subject}\n\nHello.\n\n".encode()
        )

    monkeypatch.setattr(server, "mail", mail)
    return served, report


def values_of(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def cache(served, tmp_path, since, until, name="orchard"):
    asfmail.download(name, since=since, until=until, base_url=served.url, into=tmp_path)
    served.log.clear()


@pytest.mark.parametrize(
    ("arguments", "period", "first", "last"),
    [
        ([], "January to March 2024", "2023-01", "2024-03"),
        (["--period", "2021-Q2"], "April to June 2021", "2020-04", "2021-06"),
        (["--period", "2022..2023"], "January 2022 to December 2023", "2020-01", "2023-12"),
        (["--until", "2022-09-15"], "April to June 2022", "2021-04", "2022-06"),
        (["--since", "2022-06"], "January to March 2024", "2022-06", "2024-03"),
        (["--since", "2023-10"], "January to March 2024", "2023-10", "2024-03"),
    ],
)
def test_it_fetches_the_period_and_the_year_before(project, arguments, period, first, last):
    served, report = project
    values = values_of(report(*arguments))
    assert (values["period"]["name"], served.fetched) == (period, months(first, last))
    assert values["caution"] is None
    assert len(set(values["headline"]["discussion_mails"].values())) == 1
    assert served.log.count("preferences.lua") == 1


def test_it_says_what_it_fetches(project):
    _, report = project
    assert report().stderr == (
        "orchard: the report on January to March 2024 fetches the mail from January 2023 to the "
        "period's end. The archive goes back to January 2019; --since fetches more of it.\n"
    )


def test_a_named_period_that_is_in_the_cache_needs_no_request(project):
    served, report = project
    first = values_of(report("--period", "2023-Q3"))
    served.log.clear()
    assert (values_of(report("--period", "2023-Q3")), served.log) == (first, [])


def test_a_project_that_went_quiet_gets_a_report_on_its_last_quarter(project):
    served, report = project
    served.months = dict.fromkeys([*months("2012-01", "2015-07"), "2018-02"], 28)
    assert values_of(report())["period"]["name"] == "April to June 2015"
    assert served.fetched == months("2014-04", "2015-06")


def test_after_a_silent_year_it_fetches_the_last_year_with_mail(project):
    served, report = project
    served.months = dict.fromkeys(months("2012-01", "2015-07"), 28)
    values = values_of(report("--period", "2024-Q1"))
    assert (
        values["caution"]
        == "The mail lacks January to March 2024. The mail has 2014-Q3 to 2015-Q3."
    )
    assert served.fetched == months("2014-08", "2015-07")


def test_without_a_whole_quarter_it_reports_on_all_of_the_mail(project):
    served, report = project
    served.months = {"2015-02": 3, "2019-07": 4}
    result = report()
    assert discussion(result) == 7
    assert result.stderr == "orchard: the mail covers no whole quarter, so all of it is fetched.\n"


def test_the_start_of_the_fetched_mail_is_not_the_start_of_the_project(project):
    served, report = project
    served.special = {
        ("2019-03", 5): ("Ola", "[ANNOUNCE] Apache Orchard 1.0 released"),
        ("2024-02", 5): ("Ola", "Back again"),
    }
    values = values_of(report())
    new = values["community"]["new"]
    assert (new["entries"], new["since"]) == (["Ola"], "2023-01-01")
    assert (values["last_release"], values["releases"]["since"]) == (None, "2023-01-01")
    assert values["lacks"] == [
        "The mail that this report uses runs from 1 Jan 2023 to 28 Mar 2024.",
        "This report does not use the project's mail of January 2019 to December 2022.",
    ]
    assert "may have been active in earlier mail" in new["reason"]
    values = values_of(report("--since", "2019"))
    people = values["community"]
    assert (people["new"]["total"], people["new"]["since"]) == (0, None)
    assert (people["returning"]["entries"], values["last_release"]["date"]) == (
        ["Ola"],
        "2019-03-06",
    )
    assert not any("does not use" in note for note in values["lacks"])


@pytest.mark.parametrize("suffix", ["md", "html"])
def test_the_page_says_how_far_back_it_looked(project, tmp_path, suffix):
    served, _ = project
    page = tmp_path / f"report.{suffix}"
    run("--project", "orchard", "--base-url", served.url, "--into", tmp_path, "--to", page)
    text = page.read_text("utf-8")
    assert "before the period, which this report uses in full only from 1 Jan 2023 on" in text
    assert " from 1 Jan 2023 " in text.partition("The mail shows no")[2][:120]


def test_older_mail_in_the_cache_is_used_and_the_gap_after_it_is_named(project, tmp_path):
    served, report = project
    served.special = {
        ("2019-03", 5): ("Ola", "[ANNOUNCE] Apache Orchard 1.0 released"),
        ("2021-03", 5): ("Mira", "[ANNOUNCE] Apache Orchard 2.0 released"),
        ("2024-02", 5): ("Ola", "Back again"),
    }
    cache(served, tmp_path, "2019", "2019")
    values = values_of(report())
    assert served.fetched == months("2023-01", "2024-03")
    assert values["community"]["returning"]["entries"] == ["Ola"]
    assert values["last_release"] is None
    assert len(values["lacks"]) == 2
    assert "project's mail of January 2020 to December 2022" in values["lacks"][1]


def test_a_cached_list_that_the_server_does_not_name_is_used(project, tmp_path):
    served, report = project
    served.others, served.unnamed = {COMMITS: {"2018-03": 1}}, {COMMITS}
    served.special = {("2018-03", 0): ("Ola", "Hello"), ("2024-02", 5): ("Ola", "Back again")}
    cache(served, tmp_path, None, None, COMMITS)
    assert values_of(report())["community"]["returning"]["entries"] == ["Ola"]


def test_a_quiet_start_or_end_of_the_fetched_mail_is_not_a_cut(project):
    served, report = project
    served.months |= {"2022-01": 2, "2023-12": 2}
    served.times = {("2022-01", number): datetime(2022, 1, 29 + number) for number in range(2)}
    values = values_of(report("--period", "2023"))
    assert (values["as_of"], values["caution"]) == ("2023-12-31", None)
    assert values["headline_limits"]["discussion_mails"]["before_reason"] is None
    reason = "This report does not use the mail from before the previous period."
    assert values["community"]["returning"]["reason"] == reason


def test_mail_that_since_leaves_out_is_not_said_not_to_exist_or_not_to_be_fetched(project):
    _, report = project
    report()
    values = values_of(report("--since", "2024"))
    assert values["community"]["new"]["reason"] == "This report does not use the earlier mail."
    reason = values["headline_limits"]["discussion_mails"]["before_reason"]
    assert reason == "This report does not use the mail before 1 Jan 2024."
    assert "fetched" not in json.dumps(values)


def test_a_period_of_unused_and_empty_months_is_not_said_to_have_no_mail(project):
    served, report = project
    del served.months["2023-11"]
    limits = values_of(report("--since", "2024"))["headline_limits"]["discussion_mails"]
    reason = "This report does not use the mail before 1 Jan 2024."
    assert limits["before_reason"] == reason


@pytest.mark.parametrize(
    ("since", "day"),
    [
        ("2023-06-28", "2023-06-28"),
        ("2023-06-02T12:00", "2023-06-03"),
        ("2023-04-25", "2023-04-25"),
        ("2019-01-02", "2019-01-02"),
        ("2018-12-15", None),
    ],
)
def test_the_mail_is_not_complete_from_a_day_before_since(project, since, day):
    served, report = project
    del served.months["2023-03"], served.months["2023-04"]
    values = values_of(report("--since", since))
    assert (values["community"]["new"]["since"], values["releases"]["since"]) == (day, day)


@pytest.mark.parametrize(("mails", "since"), [(28, None), (27, None), (14, "2023-01-01")])
def test_a_month_that_sources_supply_is_used(project, tmp_path, mails, since):
    served, report = project
    served.months = dict.fromkeys(months("2022-12", "2024-05"), 28)
    (history := tmp_path / "history.mbox").write_bytes(server.mbox("2022-12", mails))
    values = values_of(report(str(history)))
    assert values["community"]["new"]["since"] == since
    assert any("does not use" in note for note in values["lacks"]) == bool(since)


def test_a_month_that_only_the_cached_export_still_holds_is_used(project, tmp_path):
    _, report = project
    wanted = values_of(report("--since", "2019"))
    (tmp_path / server.LIST / "2020-06.mbox").unlink()
    assert values_of(report()) == wanted


def test_a_stray_mail_in_the_server_s_counts_is_not_the_project_s_history(project):
    served, report = project
    served.months["1970-01"] = 1
    result = report("--period", "2019-Q1")
    assert result.stderr == (
        "orchard: the report on January to March 2019 fetches the mail from January 2019 to the "
        "period's end.\n"
    )
    assert values_of(result)["community"]["new"]["reason"] == "There is no earlier mail."
    assert served.fetched == months("2019-01", "2019-03")
    assert "1970" not in report("--period", "2019-Q3").output


def test_the_archive_s_last_month_is_not_cut_if_it_was_fetched_whole(project):
    served, report = project
    served.months = dict.fromkeys(months("2023-01", "2024-02"), 28) | {"2024-03": 12}
    values = values_of(report())
    assert (values["as_of"], values["caution"]) == ("2024-03-31", None)
    assert values["headline"]["discussion_mails"] == {"value": 68, "before": 84}
    values = values_of(report("--period", "2024-Q1", "--until", "2024-03-20"))
    assert values["caution"].startswith("The mail ends on 20 Mar 2024.")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--period", "2019-Q3", "--until", "2019-08-10"], "from January 2019 to 10 Aug 2019.\n"),
        (["--period", "2018-Q3"], "2018 finds no mail to fetch up to the period's end.\n"),
        (["--until", "2019-02"], "the mail up to 28 Feb 2019 covers no whole quarter"),
    ],
)
def test_the_notice_names_only_what_is_fetched(project, arguments, words):
    _, report = project
    assert words in report(*arguments).stderr


@pytest.mark.parametrize("option", ["--since 2024", "--until 2023-09"])
def test_a_filter_that_leaves_nothing_of_the_period_is_an_error(project, option):
    served, report = project
    result = report("--period", "2023-Q4", *option.split())
    assert f"{option} excludes the entire period, October to December 2023" in result.stderr
    assert (result.exit_code, served.log) == (2, [])


def test_a_month_that_waits_is_still_incomplete_until_it_is_tried_again(project):
    served, report = project
    served.poisoned = {("2024-02", 27)}
    note = "The list orchard dev did not download in full for February 2024."
    assert note in values_of(report())["lacks"]
    served.poisoned.clear()
    served.log.clear()
    assert (note in values_of(report())["lacks"], served.fetched) == (True, [])
    result = report("--retry-failed")
    assert (note in values_of(result)["lacks"], discussion(result)) == (False, 84)


def test_the_mail_is_complete_only_after_an_earlier_month_that_failed(project):
    served, report = project
    served.poisoned = {("2023-05", 27)}
    assert values_of(report())["community"]["new"]["since"] == "2023-06-01"


def test_a_month_that_came_short_without_a_failure_is_incomplete(project):
    served, report = project
    served.faults["2024-02"] = [server.chunked(server.mail("2024-02", n)) for n in range(3)]
    for _ in range(2):
        reason = values_of(report())["headline_limits"]["discussion_mails"]["reason"]
        assert "did not download in full for February 2024" in reason


def test_a_list_is_fetched_under_all_its_addresses(project):
    served, report = project
    served.others = {"dev@orchard.incubator.apache.org": {"2024-01": served.months.pop("2024-01")}}
    assert discussion(report("--lists", server.LIST)) == 84


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        *product(["facts/part-0.parquet", "messages/part-0.parquet"], [Path.unlink, flip_a_byte]),
        *product(["asfmail-export.json"], [Path.unlink, lambda path: path.write_bytes(b"{")]),
    ],
)
def test_a_damaged_export_is_built_again_from_the_cached_mail(project, tmp_path, name, damage):
    served, report = project
    wanted = values_of(report("--period", "2020-Q1"))
    damage(tmp_path / "exports" / "orchard.apache.org" / name)
    served.log.clear()
    assert (values_of(report("--period", "2020-Q1")), served.log) == (wanted, [])


def test_a_run_waits_for_another_before_it_downloads(project, tmp_path, monkeypatch):
    served, report = project
    monkeypatch.setattr(folders, "_LOCK_TIMEOUT", 0)
    monkeypatch.setattr(folders, "warn", lambda message: waiting.set_result(message))
    waiting = Future()
    with ThreadPoolExecutor(1) as pool:
        with folders.lock_export_directory(tmp_path / "exports" / "orchard.apache.org"):
            result = pool.submit(report)
            assert "waiting for the lock" in waiting.result(60)
            assert served.log == []
        assert discussion(result.result()) == 84


def test_mail_of_another_project_does_not_stay_in_the_export(project, tmp_path):
    _, report = project
    (other := tmp_path / "dev@tide.apache.org").mkdir()
    (other / "2024-03.mbox").write_bytes(mbox(message()))
    asfmail.export(other, to=tmp_path / "exports" / "orchard.apache.org")
    assert discussion(report()) == 84
