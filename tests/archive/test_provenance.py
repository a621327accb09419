"""The manifest's list of source files. All mail is invented."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

import asfmail
from asfmail.sources.exports import MANIFEST
from tests.making import other
from tests.plain_mail import mbox, message


def written(path, *years):
    mails = (message(Date=f"4 Mar {year} 10:00 +0000", Subject=year) for year in years)
    path.write_bytes(mbox(*mails))
    return path


def sources(folder):
    return json.loads((folder / MANIFEST).read_bytes())["sources"]


def entry(path, mails, *filters):
    sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
    return {"name": path.name, "sha256": sha256, "mails": mails, "filters": list(filters)}


def test_each_file_is_named_with_the_filters_that_its_mail_passed(tmp_path):
    first, second = (
        written(tmp_path / "a.mbox", 2020, 2021),
        written(tmp_path / "b.mbox", 2019, 2022),
    )
    since, kinds = {"since": "2020-01-01T00:00:00+00:00"}, {"kinds": ["jira", "other"]}
    folder = asfmail.export(first, to=tmp_path / "e")
    assert sources(folder) == [entry(first, 2)]
    asfmail.export(second, to=folder, append=True, since="2020")
    assert sources(folder) == [entry(first, 2), entry(second, 1, since)]
    filtered = asfmail.export(folder, to=tmp_path / "f", kinds=["other", "jira"], format="csv")
    assert sources(filtered) == [entry(first, 2, kinds), entry(second, 1, since, kinds)]
    assert tmp_path.name not in (filtered / MANIFEST).read_text()


def test_a_mail_counts_once_in_its_file(tmp_path):
    mail = written(tmp_path / "a.mbox", 2020, 2021, 2021)
    folder = asfmail.export(mail, mail, to=tmp_path / "e")
    assert sources(folder) == [entry(mail, 2)]
    asfmail.export(mail, to=folder, append=True, since="2021")
    assert sources(folder) == [entry(mail, 2)]
    assert sources(asfmail.export(folder, folder, to=tmp_path / "f")) == [entry(mail, 2)]


def test_no_export_is_written_inside_another(tmp_path):
    asfmail.export([other(0)], to=tmp_path)
    with pytest.raises(asfmail.AsfMailError, match="is inside the export"):
        asfmail.export(tmp_path, to=tmp_path / "public")


def test_a_file_that_has_grown_replaces_its_entry(tmp_path):
    folder = asfmail.export(written(tmp_path / "a.mbox", 2020), to=tmp_path / "e")
    asfmail.export(grown := written(tmp_path / "a.mbox", 2020, 2021), to=folder, append=True)
    assert sources(folder) == [entry(grown, 2)]


def test_pseudonymous_export_lists_sources_without_names(tmp_path):
    mail = written(tmp_path / "a.mbox", 2020, 2021)
    folder = asfmail.export(mail, to=tmp_path / "e", pseudonym_key="an invented key for the tests")
    assert sources(folder) == [entry(mail, 2) | {"name": None}]


def test_records_have_no_file(tmp_path):
    expected = {"name": None, "sha256": None, "mails": 2, "filters": []}
    assert sources(asfmail.export([other(0), other(1)], to=tmp_path)) == [expected]


@pytest.mark.filterwarnings("ignore:.*exported by an earlier release")
def test_an_earlier_release_kept_neither_checksums_nor_filters(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "storage" / "export-v2", tmp_path / "e")
    asfmail.export(new := written(tmp_path / "a.mbox", 2020), to=folder, append=True)
    added, *earlier = sources(folder)
    assert added == entry(new, 1)
    assert {(each["sha256"], each["filters"]) for each in earlier} == {(None, None)}
