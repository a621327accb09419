"""Months that did not come whole wait before they are asked for again."""

import json
from datetime import date, timedelta

import pytest
from click.testing import CliRunner

from asfmail import AsfMailWarning
from asfmail.cli import main
from asfmail.downloading import MissingMonthsError
from tests.downloading.foal import LIST, answer, chunked, mail, mbox

NOTE = ".2024-01.failed.json"


@pytest.fixture
def is_asked(foal, download, set_today):
    """January never comes whole. This downloads on a day, and tells whether it was asked for."""
    foal.faults["2024-01"] = [answer(400)] * 99
    for day in range(1, 6):
        foal.faults[f"dfr=2024-01-0{day}|dto=2024-01-0{day}"] = [answer(400)] * 99

    def call(day, **options):
        set_today(str(day))
        foal.log.clear()
        with pytest.warns(AsfMailWarning), pytest.raises(MissingMonthsError) as caught:
            download(progress=False, **options)
        assert caught.value.missing == [(LIST, "2024-01")]
        assert [path.stem for path in caught.value.paths] == ["2023-11", "2024-03"]
        return any("2024-01" in name for name in foal.log)

    return call


def test_the_wait_doubles_up_to_64_days(is_asked):
    day = date(2024, 5, 1)
    assert is_asked(day)
    for wait in (1, 2, 4, 8, 16, 32, 64, 64):
        day += timedelta(wait)
        assert [is_asked(day - timedelta(1)), is_asked(day)] == [False, True]


def test_trying_again_now_does_not_lengthen_the_wait(is_asked):
    assert [is_asked("2024-05-01", retry_failed=True) for _ in range(3)] == [True] * 3
    assert is_asked("2024-05-02")


def test_the_note_is_beside_those_of_format_1_and_goes_with_success(
    foal, download, is_asked, tmp_path
):
    is_asked("2024-05-01")
    note = {"format": 1, "days": 1, "last": "2024-05-01", "short": False}
    assert json.loads((tmp_path / LIST / NOTE).read_bytes()) == note
    assert not (tmp_path / LIST / ".2024-01.json").exists()
    foal.faults.clear()
    assert download(retry_failed=True)[1].read_bytes() == mbox("2024-01", 3)
    assert not (tmp_path / LIST / NOTE).exists()


@pytest.mark.parametrize(
    "damage", [{"days": "1"}, {"days": 0}, {"last": 7}, {"last": "May"}, {"last": "9999-12-31"}]
)
def test_a_damaged_or_future_note_delays_nothing(is_asked, tmp_path, damage):
    is_asked("2024-05-01")
    note = tmp_path / LIST / NOTE
    note.write_text(json.dumps(json.loads(note.read_bytes()) | damage))
    assert [is_asked("2024-05-01"), is_asked("2024-05-01")] == [True, False]


def test_a_short_month_waits_too_and_stays_a_warning(foal, download, set_today):
    set_today("2024-05-01")
    foal.faults["2024-01"] = [chunked(mail("2024-01", number)) for number in (0, 1)] + [
        chunked(b"")
    ]
    with pytest.warns(AsfMailWarning, match="has 2 mails"):
        paths = download()
    with pytest.warns(AsfMailWarning, match="2024-01: did not come whole .* before 2024-05-02"):
        assert download() == paths
    assert foal.fetched.count("2024-01") == 3


def test_months_that_wait_do_not_keep_later_ones_from_being_fetched(foal, download, set_today):
    set_today("2024-05-01")
    foal.months = {f"2023-0{number}": 1 for number in range(1, 6)}
    foal.poisoned = {(f"2023-0{number}", 0) for number in range(1, 4)}
    for missing in ("12345", "123"):
        with pytest.warns(AsfMailWarning), pytest.raises(MissingMonthsError) as caught:
            download()
        assert [each.month[-1] for each in caught.value.missing] == list(missing)


def test_the_command_names_the_flag_and_obeys_it(foal, is_asked, tmp_path):
    is_asked("2024-05-01")
    foal.faults.clear()
    arguments = ["download", LIST, "--base-url", foal.url, "--into", str(tmp_path)]
    waiting = CliRunner().invoke(main, arguments)
    assert (waiting.exit_code, waiting.stdout.count("\n")) == (1, 2)
    assert "--retry-failed" in waiting.stderr
    retried = CliRunner().invoke(main, [*arguments, "--retry-failed"])
    assert (retried.exit_code, retried.stdout.count("\n")) == (0, 3)
