"""Months with hidden mail, and months that the server cannot export."""

import pickle
from datetime import datetime

import pytest
from click.testing import CliRunner

from asfmail import AsfMailError, AsfMailWarning
from asfmail.cli import main
from asfmail.downloading import MissingMonthsError
from tests.downloading.foal import LIST, answer, chunked, mail, mbox

JANUARY = mbox("2024-01", 3)
FAILURE = answer(500, b"API error occurred")


def january(*numbers):
    return b"".join(mail("2024-01", number) for number in numbers)


def days_asked(foal):
    return [name for name in foal.log if name.startswith("dfr=")]


def missing_after(download):
    with pytest.warns(AsfMailWarning), pytest.raises(MissingMonthsError) as caught:
        download(retry_failed=True)
    return caught.value


def test_month_is_finished_when_server_confirms_hidden_mail(foal, download):
    foal.hidden = {("2024-01", 1)}
    with pytest.warns(AsfMailWarning, match="has 2 mails where the archive lists 3; .* hidden"):
        paths = download()
    assert paths[1].read_bytes() == january(0, 2)
    assert download() == paths
    assert foal.fetched.count("2024-01") == 1
    foal.log.clear()
    assert (download(until="2024"), foal.log) == (paths, [])


@pytest.mark.parametrize(
    ("hidden", "sourceless"), [((0, 1, 2), ()), ((0, 1), (2,)), ((), (0, 1, 2))]
)
def test_a_month_whose_mail_is_all_hidden_is_finished(foal, download, hidden, sourceless):
    foal.hidden = {("2024-01", number) for number in hidden}
    foal.sourceless = {("2024-01", number) for number in sourceless}
    with pytest.warns(AsfMailWarning, match="has 0 mails where the archive lists 3; .* hidden"):
        paths = download()
    assert [path.stem for path in paths] == ["2023-11", "2024-03"]
    assert download(retry_failed=True) == paths
    assert foal.fetched.count("2024-01") == 1
    foal.log.clear()
    assert (download(since="2024-01", until="2024-01"), foal.log) == ([], [])
    foal.months["2024-01"] = 4
    with pytest.warns(AsfMailWarning, match="has 1 mails"):
        assert download()[1].read_bytes().strip() == january(3).strip()


def test_empty_days_finish_a_month_whose_mail_is_all_hidden(foal, download):
    foal.faults["2024-01"] = [answer(400)]
    foal.hidden = {("2024-01", number) for number in range(3)}
    with pytest.warns(AsfMailWarning) as caught:
        paths = download()
    assert "hidden" in str(caught[-1].message)
    assert (download(retry_failed=True), foal.fetched.count("2024-01")) == (paths, 1)


@pytest.mark.parametrize("count", [answer(404), answer(body=b"{}"), answer(body=b'{"hits": null}')])
def test_empty_answers_finish_nothing_unless_the_archive_confirms_them(foal, download, count):
    counts = foal.usual("/api/stats.lua", {"list": "dev", "domain": "orchard.apache.org"})
    foal.faults.update({"stats.lua": [counts, count, count], "2024-01": [chunked(b"")] * 3})
    with pytest.warns(AsfMailWarning, match="has 0 mails .* tries this month again"):
        download()
    assert download(retry_failed=True)[1].read_bytes() == JANUARY


def test_late_mail_opens_a_settled_month_again(foal, download):
    foal.hidden = {("2024-01", 1)}
    for count, numbers in [(3, (0, 2)), (4, (0, 2, 3))]:
        foal.months["2024-01"] = count
        with pytest.warns(AsfMailWarning, match="hidden"):
            assert download()[1].read_bytes() == january(*numbers)


def test_month_with_hidden_mail_is_finished_only_after_its_end(foal, download, set_today):
    foal.hidden = {("2024-03", 1)}
    for today, requests in [("2024-03-30", 1), ("2024-04-10", 2)]:
        set_today(today)
        with pytest.warns(AsfMailWarning, match="hidden"):
            download()
        assert foal.fetched.count("2024-03") == requests
    download()
    assert foal.fetched.count("2024-03") == 2


def test_equal_counts_of_different_mail_settle_nothing(foal, download):
    foal.months["2024-01"] = 4
    foal.faults["2024-01"] = [chunked(january(number)) for number in range(3)]
    with pytest.warns(AsfMailWarning, match="has 3 mails .* tries this month again"):
        assert download()[1].read_bytes() == JANUARY
    assert download(retry_failed=True)[1].read_bytes() == mbox("2024-01", 4)


def test_mails_with_the_same_headers_are_all_kept(foal, download):
    foal.hidden = {("2024-01", 2)}
    foal.faults["2024-01"] = [chunked(january(0, 0))]
    with pytest.warns(AsfMailWarning, match="has 2 mails"):
        assert download()[1].read_bytes() == january(0, 0)


@pytest.mark.parametrize(
    ("fault", "cause", "requests"),
    [
        (FAILURE, "5 attempts; .* status 500", 5),
        (answer(504), "5 attempts; .* status 504", 5),
        (chunked(JANUARY[:-9], then="drop"), "5 attempts; the connection failed", 5),
        (chunked(JANUARY[:-9]), "ends inside a mail", 3),
        (answer(400), "status 400", 1),
        (answer(body=b"<html>Sign in</html>\n\n"), "sent no mbox", 1),
    ],
)
def test_a_month_that_fails_is_fetched_day_by_day(foal, download, fault, cause, requests):
    foal.faults["2024-01"] = [fault] * 9
    with pytest.warns(AsfMailWarning, match=f"2024-01: .*{cause}.*day by day") as caught:
        paths = download()
    assert caught[0].filename.endswith("conftest.py")
    assert [path.read_bytes() for path in paths] == [mbox(*each) for each in foal.months.items()]
    assert download() == paths
    assert (foal.fetched.count("2024-01"), len(days_asked(foal))) == (requests, 31)


@pytest.mark.parametrize("time", ["2024-01-02 00:00:00", "2024-01-30 23:59:59"])
def test_mail_at_midnight_is_not_lost_between_two_days(foal, download, time):
    foal.faults["2024-01"] = [answer(400)]
    foal.times["2024-01", 2] = datetime.fromisoformat(time)
    with pytest.warns(AsfMailWarning, match="day by day"):
        assert download()[1].read_bytes() == JANUARY


def test_a_mail_that_breaks_the_export_costs_no_other_day_or_month(foal, download):
    foal.poisoned = {("2024-01", 1)}
    error = missing_after(download)
    assert f"{LIST}: 2024-01." in str(error)
    assert error.missing == [(LIST, "2024-01")]
    expected = [mbox("2023-11", 2), january(0, 2), mbox("2024-03", 4)]
    assert [path.read_bytes() for path in error.paths] == expected
    assert vars(pickle.loads(pickle.dumps(error))) == vars(error)
    assert missing_after(download).paths[1].read_bytes() == january(0, 2)
    foal.poisoned.clear()
    assert download(retry_failed=True)[1].read_bytes() == JANUARY


def test_what_came_before_the_break_is_kept_when_the_days_fail_too(foal, download):
    foal.faults.default_factory = lambda: [FAILURE] * 9
    foal.faults.update({"robots.txt": [], "stats.lua": [], "2023-11": [], "2024-03": []})
    foal.faults["2024-01"] = [chunked(JANUARY[:-9], then="drop")] * 5
    error = missing_after(download)
    assert error.paths[1].read_bytes() == january(0, 1)
    assert len(days_asked(foal)) == 10


def test_daily_requests_finish_month_with_hidden_mail(foal, download):
    foal.faults["2024-01"] = [answer(400)] * 9
    foal.hidden = {("2024-01", 1)}
    with pytest.warns(AsfMailWarning) as caught:
        assert download(retry_failed=True)[1].read_bytes() == january(0, 2)
    assert "hidden" in str(caught[-1].message)
    download()
    assert foal.fetched.count("2024-01") == 1


def test_a_server_that_sends_nothing_is_left_alone_after_three_months(foal, download, tmp_path):
    foal.months = {f"2023-0{number}": 1 for number in range(1, 8)}
    download(since="2023-06", until="2023-06")
    foal.log.clear()
    foal.faults.default_factory = lambda: [FAILURE] * 9
    error = missing_after(download)
    assert sorted(set(foal.fetched)) == ["2023-01", "2023-02", "2023-03"]
    assert [each.month[-1] for each in error.missing] == list("123457")
    assert error.paths == [tmp_path / LIST / "2023-06.mbox"]


def test_a_refusal_during_the_days_ends_the_download(foal, download):
    foal.faults["2024-01"] = [answer(400)]
    foal.faults["dfr=2024-01-02|dto=2024-01-02"] = [answer(403)]
    with pytest.warns(AsfMailWarning), pytest.raises(AsfMailError, match="status 403"):
        download()
    assert foal.log[-1].endswith("2024-01-02")


def test_the_command_prints_what_came_and_fails(foal, tmp_path):
    foal.poisoned = {("2024-01", 1)}
    arguments = ["download", LIST, "--base-url", foal.url, "--into", str(tmp_path)]
    result = CliRunner().invoke(main, arguments)
    assert (result.exit_code, result.stdout.count(".mbox\n")) == (1, 3)
    assert result.stderr.splitlines()[-1].startswith("asfmail: error: these months are missing")
