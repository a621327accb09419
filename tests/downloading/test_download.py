"""Which months a download asks for, and what it makes of the answers."""

import subprocess
import sys
from datetime import date, datetime, timedelta, timezone

import pytest
from click.testing import CliRunner

import asfmail
from asfmail import AsfMailError, AsfMailWarning
from asfmail.cli import main
from tests.downloading.foal import LIST, answer, chunked, gzipped, mbox

JANUARY = mbox("2024-01", 3)


def test_only_months_with_mail_are_fetched(foal, download, tmp_path):
    paths = download()
    assert foal.log == ["robots.txt", "stats.lua", "2023-11", "2024-01", "2024-03"]
    assert paths == [tmp_path / LIST / f"{month}.mbox" for month in foal.months]
    assert paths[1].read_bytes() == JANUARY
    assert len(list(asfmail.read(paths))) == 9


@pytest.mark.parametrize(
    ("period", "months"),
    [
        ({"since": "2024"}, ["2024-01", "2024-03"]),
        ({"until": "2023"}, ["2023-11"]),
        ({"since": "2024-01-31", "until": date(2024, 3, 1)}, ["2024-01", "2024-03"]),
        (
            {
                "since": datetime(2024, 2, 1, tzinfo=timezone(timedelta(hours=9))),
                "until": "2024-02",
            },
            ["2024-01"],
        ),
    ],
)
def test_a_period_takes_the_utc_months_that_it_touches(foal, download, period, months):
    assert [path.stem for path in download(**period)] == foal.fetched == months


def test_a_period_without_mail_says_when_there_is_some(download):
    with pytest.warns(AsfMailWarning, match="from 2023-11 to 2024-03") as caught:
        assert download(since="2024-04") == []
    assert caught[0].filename.endswith("conftest.py")


@pytest.mark.parametrize("body", [b"{}", b'{"hits": 0}', b'{"hits": 0, "active_months": {}}'])
def test_an_unknown_list_is_an_error(foal, download, tmp_path, body):
    foal.faults["stats.lua"] = [answer(body=body)]
    with pytest.raises(AsfMailError, match=r"dve@orchard\.apache\.org: .* no such list"):
        download("dve@orchard.apache.org")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "argument",
    [
        {"list_address": "../dev@orchard.apache.org"},
        {"list_address": "dev@orchard.apache.org/../.."},
        {"list_address": "dev@.."},
        {"list_address": "*@orchard.apache.org"},
        {"list_address": "dev&d=x@orchard.apache.org"},
        {"list_address": "dev@orchard.apache.org\n"},
        {"list_address": "../orchard"},
        {"list_address": ".."},
        {"list_address": "*"},
        {"list_address": ""},
        {"list_address": "private@orchard.apache.org"},
        {"list_address": "orchard", "lists": ["dev", "Private"]},
        {"list_address": "orchard", "lists": ["../dev"]},
        {"list_address": "orchard", "lists": ["*"]},
        {"list_address": "orchard", "lists": [7]},
        {"list_address": "orchard", "lists": 7},
        {"list_address": "orchard", "lists": []},
        {"lists": ["dev"]},
        {"list_address": None},
        {"since": "2024-13"},
        {"since": "2024", "until": "2023"},
        {"into": 7},
        {"base_url": "127.0.0.1"},
        {"base_url": "http://127.0.0.1:99999"},
    ],
)
def test_a_bad_argument_is_refused_before_any_request(foal, download, argument):
    with pytest.raises(ValueError, match=r"write it|later than|must be") as caught:
        download(**argument)
    assert isinstance(caught.value, AsfMailError)
    assert foal.log == []


@pytest.mark.parametrize("path", ["/", "/api", "/api/"])
def test_the_base_url_may_name_the_site_or_the_api(foal, download, path):
    assert len(download(LIST.upper(), base_url=foal.url + path)) == 3


@pytest.mark.parametrize(
    "body",
    [
        b'{"hits": 9}',
        b"[]",
        b"<html>\x1b[2JSign in",
        b'{"active_months": {"../../2024-01": 3}}',
        b'{"active_months": {"2024-01": "3"}}',
    ],
)
def test_unusable_counts_are_an_error(foal, download, body):
    foal.faults["stats.lua"] = [answer(body=body)]
    with pytest.raises(AsfMailError, match="no monthly counts") as caught:
        download()
    assert str(caught.value).isprintable()


@pytest.mark.parametrize(
    "fault",
    [
        chunked(b""),
        chunked(mbox("2024-01", 2)),
        chunked(JANUARY[:-9]),
        chunked(JANUARY[:3]),
        chunked(JANUARY * 999, then="drop"),
        gzipped(JANUARY, keep=-20),
    ],
    ids=["empty", "a mail short", "cut in the last mail", "cut at once", "dropped", "cut gzip"],
)
def test_a_cut_answer_is_fetched_again(foal, download, fault):
    foal.faults["2024-01"] = [fault, gzipped(JANUARY)]
    assert download()[1].read_bytes() == JANUARY
    assert foal.fetched.count("2024-01") == 2


def test_a_month_that_stays_short_keeps_its_best_answer_and_is_not_final(foal, download):
    foal.faults["2024-01"] = [chunked(JANUARY[:-9]), chunked(mbox("2024-01", 1)), chunked(b"")]
    with pytest.warns(AsfMailWarning, match="2024-01: has 2 mails where the archive lists 3"):
        assert download()[1].read_bytes() == mbox("2024-01", 2)
    foal.log.clear()
    assert download(retry_failed=True)[1].read_bytes() == JANUARY
    assert foal.fetched == ["2024-01"]


def test_a_month_that_stays_empty_gets_no_file(foal, download):
    foal.faults["2024-01"] = [chunked(b"")] * 3
    with pytest.warns(AsfMailWarning, match="has 0 mails"):
        assert [path.stem for path in download()] == ["2023-11", "2024-03"]
    assert len(download(retry_failed=True)) == 3


def test_more_mail_than_listed_is_kept_with_a_warning(foal, download):
    foal.faults["2024-01"] = [chunked(mbox("2024-01", 4))]
    with pytest.warns(AsfMailWarning, match="has 4 mails where the archive lists 3$"):
        assert download()[1].read_bytes() == mbox("2024-01", 4)


def test_the_counts_are_asked_for_with_an_empty_period(foal, download):
    download()
    assert foal.queries[1]["d"] == "1970-01"


@pytest.mark.parametrize("progress", [True, False])
def test_the_bar_counts_mails(download, capsys, progress):
    download(progress=progress)
    out, err = capsys.readouterr()
    assert (out, "9/9" in err) == ("", progress)
    assert err.startswith(f"{LIST}: 3 months with 9 mails to fetch\n") == progress


def test_the_command_prints_paths_and_single_line_problems(foal, tmp_path):
    def run(*arguments):
        options = ["--base-url", foal.url, "--into", str(tmp_path)]
        return CliRunner().invoke(main, ["download", *arguments, *options])

    result = run(LIST, "--since", "2024", "--until", "2024-02")
    assert (result.exit_code, result.output) == (0, f"{tmp_path / LIST / '2024-01.mbox'}\n")
    result = run("dve@orchard.apache.org")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert run(LIST, "--since", "March").exit_code == 2


def test_importing_loads_nothing_for_downloads():
    code = "import sys; from asfmail import download; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "asfmail.downloading.fetch" in loaded
    assert not loaded & {"urllib3", "platformdirs", "tqdm", "urllib.robotparser"}
