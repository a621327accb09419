"""Records as JSON. All mail here is invented."""

import json
from pathlib import Path

import attrs
import pytest

from asfmail import AsfMailError, JiraNotification, OtherMail, from_dict, load, parse, read, to_dict
from tests import jira_mail as jira
from tests.plain_mail import codes, message
from tests.reading.test_filters import EXAMPLE

STORED = Path(__file__).parents[1] / "format-1.jsonl"


def test_json_has_every_key_and_plain_values():
    data = to_dict(parse(jira.logged("x")))
    assert data.keys() == {"format", "id", *attrs.fields_dict(JiraNotification)}
    assert (data["format"], data["commit"]) == (1, None)
    assert (data["worklog"]["started"], data["worklog"]["time_spent"]) == (
        "2024-03-03T13:47:00+00:00",
        600,
    )


def holds(stored, current):
    """Later releases may add keys."""
    if isinstance(stored, dict):
        return all(key in current and holds(value, current[key]) for key, value in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(current) and all(map(holds, stored, current, strict=False))
    return stored == current


def test_stored_format_1_opens_whole():
    stored = [json.loads(line) for line in STORED.read_text().splitlines()]
    assert holds(stored, [to_dict(n) for n in read(STORED)])


def test_missing_keys_default_and_unknown_ones_are_ignored():
    assert from_dict({"kind": "jira", "key": "A-1", "later": 1}) == JiraNotification(key="A-1")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"format": 2, "kind": "jira"}, "newer"),
        ({"kind": "Pod", "spec": {}}, "Pod"),
        ({"mail": {}}, "kind is None"),
        ({"kind": "fax", "mail": 7}, "mail"),
        ({"kind": "jira", "event": 7}, "event"),
        ({"kind": "jira", "event": "starred", "key": 7}, "key"),
        ({"kind": "jira", "truncated": "false"}, "truncated"),
        ({"kind": "jira", "labels": "abc"}, "labels"),
        ({"kind": "jira", "mail": {"body": None}}, "body"),
        ({"kind": "jira", "mail": {"date": "2024-01-01T00:00:00"}}, "date"),
        ([], "JSON object"),
    ],
)
def test_a_bad_dict(data, cause):
    with pytest.raises(AsfMailError, match=cause):
        from_dict(data)


def test_the_id_is_that_of_the_tables():
    assert {to_dict(n)["id"] for n in read(EXAMPLE)} == set(load(EXAMPLE).messages["id"])


def test_a_record_without_text_keeps_its_released_id():
    assert to_dict(JiraNotification(key="A-1", event="created"))["id"] == "7e42d61b8b97507f7a9f8c4f"


def test_a_stored_id_is_ignored():
    data = to_dict(parse(message()))
    assert to_dict(from_dict(data | {"id": 7})) == data


LATER = [
    ("event", {"kind": "jira", "event": "later"}),
    ("github.action", {"kind": "github", "github": {"action": "later"}}),
    ("build.result", {"kind": "jira", "build": {"system": "jenkins", "result": "later"}}),
    ("warnings.code", {"kind": "other", "warnings": [{"code": "later"}, {"code": "later"}]}),
    (
        "commits.files.action",
        {
            "kind": "commit",
            "commits": [{"vcs": "git", "files": [{"path": "a", "action": "later"}]}],
        },
    ),
]


@pytest.mark.parametrize(("place", "data"), LATER)
def test_a_value_of_a_later_release_is_kept(place, data):
    n = from_dict(data)
    (warning,) = (each for each in n.warnings if each.code == "not_understood")
    assert warning.message.startswith(f"{place} 'later' is unknown")
    assert holds(data, to_dict(n) | {"warnings": to_dict(n)["warnings"][:-1]})
    assert from_dict(to_dict(n)) == n


def test_a_kind_of_a_later_release_is_other_mail():
    known = parse(message())
    stored = to_dict(known)
    n = from_dict(stored | {"kind": "wiki", "tags": 7})
    assert (type(n), n.kind, n.mail, n.person) == (OtherMail, "other", known.mail, "Ann Lee")
    assert (codes(n), to_dict(n)["id"]) == (["not_understood"], stored["id"])
    assert "kind 'wiki'" in n.warnings[0].message


def test_records_of_a_later_release_are_read_and_loaded(tmp_path):
    later = [data for _, data in LATER] + [{"kind": "wiki"}]
    lines = (json.dumps(data | {"mail": {"body": str(i)}}) for i, data in enumerate(later))
    (tmp_path / "a").write_text("\n".join(lines))
    assert [codes(n)[-1] for n in read(tmp_path)] == ["not_understood"] * len(later)
    archive = load(tmp_path)
    assert (len(archive.messages), list(archive.github["action"])) == (len(later), ["later"])
