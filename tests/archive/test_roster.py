"""Reading, fetching and keeping the roster. Its projects and people are invented."""

import json
import os

import pytest
from click.testing import CliRunner

import asfmail
from asfmail import AsfMailError, AsfMailWarning
from asfmail.cli import main
from tests.cli.test_report import orchard  # noqa: F401
from tests.downloading.conftest import foal, waits  # noqa: F401
from tests.reporting import daily
from tests.rosters import committee, served, write_roster

FILES = ("committees.json", "people.json", "podlings.json", "podlings-history.json")


@pytest.fixture
def roster(tmp_path):
    return write_roster(tmp_path / "roster")


@pytest.fixture
def cache(tmp_path, monkeypatch, waits):  # noqa: F811
    monkeypatch.setattr("asfmail.archive.roster.cache_folder", lambda _: tmp_path / "cache")
    return tmp_path / "cache"


def mail(address="dev@otter.apache.org", last="2024-05-20"):
    return daily("2023-08-01", last, list_address=address)


def test_it_gives_the_project_and_its_period(roster):
    report = asfmail.load(mail(), roster=roster).report()
    assert (report.project, report.period.name) == ("Apache OtterDB", "February to April 2024")
    assert report.about.description == "The mission of Apache OtterDB is to build dams"
    assert (report.about.founded, report.about.committers, report.about.pmc_members) == (
        *("2021-06", 3, 2),
    )
    assert report.about.schedule.endswith("due in May 2024.")
    assert asfmail.load(mail()).report().period.name == "January to March 2024"


def test_a_committee_is_found_by_the_domain_of_its_site(roster):
    report = asfmail.load(mail("dev@dam.apache.org"), roster=roster).report()
    assert (report.project, report.period.name) == ("Apache Beavers", "April 2024")


def test_mail_that_covers_no_period_of_the_schedule_gives_its_whole_quarter(roster):
    records = daily("01-01", "03-31", list_address="dev@otter.apache.org")
    report = asfmail.load(records, roster=roster).report()
    assert (report.period.name, report.about.schedule[:30]) == (
        "January to March 2024",
        "The mail does not wholly cover",
    )


def test_a_project_that_it_lacks_is_reported_as_without_it(roster):
    records = mail("dev@stoat.apache.org")
    assert asfmail.load(records, roster=roster).report() == asfmail.load(records).report()


def test_an_export_keeps_only_what_it_uses_also_after_an_append(roster, tmp_path):
    folder = asfmail.export(mail(last="2024-02-10"), to=tmp_path / "e", roster=roster)
    asfmail.export(
        daily("02-11", "05-20", list_address="dev@otter.apache.org"), to=folder, append=True
    )
    manifest = (folder / "asfmail-export.json").read_text()
    assert (list(json.loads(manifest)["settings"]["roster"]), "Diaz" in manifest) == (
        ["otter"],
        False,
    )
    assert asfmail.load(folder).report().about == asfmail.load(mail(), roster=roster).report().about


def test_joined_exports_keep_both_rosters(roster, tmp_path):
    first = asfmail.export(mail(), to=tmp_path / "a", roster=roster)
    second = asfmail.export(mail("dev@dam.apache.org"), to=tmp_path / "b", roster=roster)
    for order in ((first, second), (second, first)):
        assert sorted(asfmail.load(*order).appointments["name"]) == [
            "Ann Lee",
            "Bo Chan",
            "Cy Diaz",
        ]


def test_a_roster_can_be_given_to_an_export_that_has_none(roster, tmp_path):
    folder = asfmail.export(mail(), to=tmp_path / "e")
    assert len(asfmail.load(folder).appointments) == 0
    assert len(asfmail.load(folder, roster=roster).appointments) == 2


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("content", [None, b"", b'{"a": ', b"[1]", b'{"a": {}}', b"\xff\xfe\xfd"])
def test_a_missing_or_damaged_file_is_named(roster, name, content):
    (roster / name).unlink()
    if content is not None:
        (roster / name).write_bytes(content)
    with pytest.raises(AsfMailError, match=f"{name}: (cannot be read|is damaged)"):
        asfmail.load([], roster=roster)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_may_be_saved_in_another_unicode_encoding(roster, encoding):
    path = roster / "committees.json"
    path.write_text(path.read_text("utf-8"), encoding)
    assert asfmail.load(mail(), roster=roster).report().project == "Apache OtterDB"


@pytest.mark.parametrize("given", [3, "", "ftp://127.0.0.1/", "no such folder"])
def test_what_is_no_roster_is_refused(given):
    with pytest.raises(
        AsfMailError, match=r"a directory path or a URL|no base URL|not a directory"
    ):
        asfmail.load([], roster=given)


@pytest.mark.slow
def test_a_url_is_fetched_once_a_day_at_the_client_s_pace(roster, cache, waits):  # noqa: F811
    with served(roster) as (url, asked):
        for _ in range(2):
            assert asfmail.load(mail(), roster=url).report().project == "Apache OtterDB"
        assert (asked, waits) == (["/robots.txt", *(f"/{each}" for each in FILES)], [1.0] * 5)
        for path in cache.glob("rosters/*/*"):
            os.utime(path, (0, 0))
        (roster / "people.json").write_text("<html>")
        with pytest.warns(AsfMailWarning, match=r"people\.json: is damaged.*using the roster"):
            assert asfmail.load(mail(), roster=url).report().about.committers == 3


@pytest.mark.slow
def test_a_url_that_lacks_a_file_is_an_error_and_nothing_is_cached(roster, cache):
    (roster / "podlings.json").unlink()
    with served(roster) as (url, _), pytest.raises(AsfMailError, match=r"podlings\.json: .*404"):
        asfmail.load([], roster=url)
    assert not cache.exists()


@pytest.mark.slow
def test_the_command_says_which_period_the_roster_chose(roster, tmp_path):
    folder = asfmail.export(mail(), to=tmp_path / "e")
    result = CliRunner().invoke(main, ["report", str(folder), "--roster", str(roster)])
    assert result.stderr.startswith("The period is February to April 2024. By the roster's")


@pytest.mark.slow
def test_project_fetches_it_only_beside_the_asf_s_own_server(orchard, roster, monkeypatch):  # noqa: F811
    server, report = orchard
    server.months["2024-04"] = 28
    with served(roster) as (url, asked):
        monkeypatch.setattr("asfmail.archive.project_cache.ROSTER_URL", url)
        assert (json.loads(report().stdout)["about"]["founded"], asked) == (None, [])
        monkeypatch.setattr("asfmail.archive.project_cache.DEFAULT_BASE_URL", server.url)
        (roster / "people.json").rename(roster / "aside")
        result = report()
        assert (result.exit_code, "continuing without" in result.stderr) == (0, True)
        (roster / "aside").rename(roster / "people.json")
        values = json.loads(report().stdout)
    assert (values["about"]["founded"], values["period"]["name"]) == (
        *("2021-06", "February to April 2024"),
    )


def test_a_join_keeps_the_newer_entry(roster, tmp_path):
    members = {"alee": ("Ann Lee", "2021-06-16"), "zwu": ("Zed Wu", "2024-02-01")}
    newer = write_roster(
        tmp_path / "new", committees=[committee("otter", "Apache Otter", **members)]
    )
    folders = [asfmail.export(mail(), to=each / "e", roster=each) for each in (roster, newer)]
    for order in (folders, folders[::-1]):
        assert asfmail.load(*order).appointments["name"].tolist() == ["Ann Lee", "Zed Wu"]


@pytest.mark.parametrize("change", [{"founded": "x"}, {"reporting": "2"}, {"name": 3}])
def test_a_damaged_entry_in_the_manifest_is_named(roster, tmp_path, change):
    path = asfmail.export(mail(), to=tmp_path / "e", roster=roster) / "asfmail-export.json"
    manifest = json.loads(path.read_text())
    manifest["settings"]["roster"]["otter"] |= change
    path.write_text(json.dumps(manifest))
    with pytest.raises(AsfMailError, match="roster in the export's manifest is damaged"):
        asfmail.load(path.parent).report()
