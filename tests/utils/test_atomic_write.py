"""Writing a file whole or not at all."""

import os

import pytest

from asfmail.utils.atomic_write import open_temporary_file, write_atomically


@pytest.mark.parametrize("name", ["a.md", ".a.json", "a" * 250 + ".md", "a" + "é" * 120 + ".md"])
def test_a_file_is_replaced_and_no_draft_is_left(tmp_path, name):
    for data in (b"old", b"new"):
        write_atomically(tmp_path / name, data)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"new"]


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_a_replaced_file_keeps_its_mode(tmp_path):
    path = tmp_path / "a.md"
    path.touch(0o600)
    write_atomically(path, b"new")
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_draft_that_is_not_published_changes_nothing(tmp_path):
    path = tmp_path / "a.md"
    path.write_bytes(b"old")
    with open_temporary_file(path) as draft:
        draft.write(b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
