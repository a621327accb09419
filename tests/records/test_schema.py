"""The published JSON Schema. The example's mail is invented."""

import json
from importlib.resources import files

import pytest
from jsonschema import Draft202012Validator

from asfmail import parse, read, to_dict
from asfmail.records.schema import record_schema
from tests import jira_mail as jira
from tests.reading.test_filters import EXAMPLE

PUBLISHED = json.loads(files("asfmail").joinpath("record.schema.json").read_text())


def faults(records):
    """Checks each against its own class, and here a key that the schema lacks is a fault too."""
    classes = {
        name: each | {"additionalProperties": False} for name, each in PUBLISHED["$defs"].items()
    }
    checks = {
        name: Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": classes})
        for name in classes
    }
    return [
        (n.source, error.json_path)
        for n in records
        for error in checks[type(n).__name__].iter_errors(to_dict(n))
    ]


def test_the_file_is_current():
    how = "python -m asfmail.records.schema > asfmail/record.schema.json"
    assert record_schema() == PUBLISHED, f"run: {how}"


def test_the_example_is_valid():
    Draft202012Validator.check_schema(PUBLISHED)
    records = list(read(EXAMPLE))
    assert all(Draft202012Validator(PUBLISHED).is_valid(to_dict(n)) for n in records)
    assert (faults(records), len(records) > 50) == ([], True)


def test_real_mail_is_valid(corpus):
    records = list(read(corpus / "**" / "*.mbox"))
    assert (faults(records), len(records) > 0) == ([], True)


@pytest.mark.parametrize(
    "change",
    [
        {"kind": "github"},
        {"id": "7"},
        {"format": 2},
        {"event": "starred"},
        {"labels": [1]},
        {"truncated": None},
        {"worklog": {"id": 1}},
    ],
)
def test_a_wrong_record_is_invalid(change):
    data, validator = to_dict(parse(jira.logged("x"))), Draft202012Validator(PUBLISHED)
    assert (validator.is_valid(data), validator.is_valid(data | change)) == (True, False)
