"""The records and the public names. All mail here is invented."""

import json
import pickle
import subprocess
import sys

import pytest

import asfmail
from asfmail import JiraNotification, from_dict, parse, read, to_dict
from tests import jira_mail as jira
from tests.reading.test_filters import EXAMPLE


def test_round_trips():
    for n in read(EXAMPLE):
        data = to_dict(n)
        assert json.loads(json.dumps(data)) == data
        for copy in (from_dict(data), pickle.loads(pickle.dumps(n))):
            assert (copy, hash(copy), copy.source) == (n, hash(n), n.source)


def test_repr_is_short():
    assert repr(parse(jira.commented("x" * 999))) == (
        "JiraNotification(key='ORCHARD-7', event='commented', actor='Ann Lee', "
        "summary='Pruning drops the last branch')"
    )
    assert max(len(repr(n)) for n in read(EXAMPLE)) < 400


def test_records_are_frozen_and_match():
    n = parse(jira.updated(("Status", "Done  (was: Open)")))
    with pytest.raises(AttributeError):
        n.status = "Open"
    match n:
        case JiraNotification(changes=[asfmail.Change("status", old, new)]):
            assert (old, new) == ("Open", "Done")
        case _:
            pytest.fail("no match")


def test_importing_loads_no_optional_package():
    heavy = {
        "click",
        "tqdm",
        "urllib3",
        "platformdirs",
        "loky",
        "pandas",
        "pyarrow",
        "matplotlib",
    }
    code = "import sys; from asfmail import read; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert heavy.isdisjoint(loaded.stdout.split())
