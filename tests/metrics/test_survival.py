"""The Kaplan-Meier median."""

import random
import statistics
from datetime import timedelta

import pytest

from asfmail.metrics.core import estimate_median_duration


def median(ended, still_open=()):
    cases = [(timedelta(days), True) for days in ended]
    found = estimate_median_duration(cases + [(timedelta(days), False) for days in still_open])
    return None if found is None else found / timedelta(1)


@pytest.mark.parametrize("count", range(1, 30))
def test_without_open_cases_it_is_the_plain_median(count):
    days = random.Random(count).choices(range(12), k=count)
    assert median(days) == statistics.median(days)


def test_open_cases_count_for_as_long_as_they_were_watched():
    # The curve is 5/6 after day 1, 5/8 after day 3 and 5/12 after day 8.
    assert median([1, 3, 8], still_open=[2, 9, 9]) == 8


def test_a_case_that_is_open_at_another_ones_end_was_still_watched():
    assert median([1], still_open=[1, 1]) is None


def test_a_curve_that_stays_above_a_half_has_no_median():
    assert median([1, 2], still_open=[5, 5, 5]) is None
    assert median([]) is None


def test_the_last_of_many_cases_does_not_decide():
    assert median([30], still_open=range(20)) is None
