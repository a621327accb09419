"""The garbage collector's threshold is global, so it must be restored."""

import gc

import pytest

from asfmail.storage.conversion import defer_garbage_collection


@pytest.fixture(autouse=True)
def _restore_thresholds():
    thresholds = gc.get_threshold()
    yield
    gc.set_threshold(*thresholds)


def test_threshold_is_restored_after_exception():
    gc.set_threshold(700, 11, 12)
    expected = gc.get_threshold()
    with pytest.raises(ZeroDivisionError), defer_garbage_collection():
        1 / 0  # noqa: B018
    assert gc.get_threshold() == expected


def test_overlapping_calls_restore_threshold():
    gc.set_threshold(700)
    first, second = defer_garbage_collection(), defer_garbage_collection()
    first.__enter__()
    second.__enter__()
    assert gc.get_threshold()[0] > 700
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert gc.get_threshold()[0] == 700


@pytest.mark.parametrize("threshold", [0, 10**7])
def test_disabled_or_higher_threshold_is_unchanged(threshold):
    gc.set_threshold(threshold)
    with defer_garbage_collection():
        assert gc.get_threshold()[0] == threshold
