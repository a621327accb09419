"""An export through years of use, against a plain model of its mail. All the mail is invented.

Each month has four mails. A file holds the start of one month, up to some byte.
"""

import gzip
import os
import shutil
import tempfile
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import asfmail
from asfmail import AsfMailError
from asfmail.storage.export_directory import ExportTarget
from tests.making import rows
from tests.plain_mail import mbox, message

MONTHS = st.sampled_from([1, 2, 3])
NAMES = st.sampled_from(["new.mbox", "a.mbox", "b.mbox"])
SINCE = st.sampled_from([1, 1, 2, 3])
BODY = "The dam leaks.\n" * 4


def letter(month, number):
    date = f"1{number} {['Jan', 'Feb', 'Mar'][month - 1]} 2024 10:00:00 +0000"
    name = f"{month}.{number}"
    return message(BODY.encode(), Subject=name, Date=date, Message_ID=f"<{name}@example.org>")


class Content(NamedTuple):
    month: int
    mails: int
    is_cut: bool
    """The last mail lacks its last 20 bytes."""

    def data(self):
        data = mbox(*(letter(self.month, number) for number in range(self.mails)))
        return data[:-20] if self.is_cut else data

    def subjects(self):
        """Whether each mail is whole, by its subject."""
        whole = self.mails - self.is_cut
        return {f"{self.month}.{number}": number < whole for number in range(self.mails)}


class Killed(BaseException):
    pass


class ExportLife(RuleBasedStateMachine):
    """The model: the export has each mail that it was given, whole if it was ever given whole.

    Only a call with `overwrite` may take mail or bodies out.
    """

    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp())
        self.out = self.home / "out"
        self.files = {}
        self.model = {}

    def teardown(self):
        shutil.rmtree(self.home)

    @initialize(bodies=st.booleans())
    def start(self, bodies):
        self.save("a.mbox", 1, 2, False)
        self.export_with_overwrite(bodies)

    @rule(name=NAMES, month=MONTHS, mails=st.integers(1, 4), is_cut=st.booleans())
    def save(self, name, month, mails, is_cut):
        self.files[name] = Content(month, mails, is_cut)
        (self.home / name).write_bytes(self.files[name].data())

    @rule(data=st.data(), to=NAMES, compresses=st.booleans())
    def rename_or_compress(self, data, to, compresses):
        name = data.draw(st.sampled_from(sorted(self.files)))
        (self.home / name).unlink()
        content, to = self.files.pop(name), f"{to}.gz" if compresses else to
        self.files[to] = content
        (self.home / to).write_bytes((gzip.compress if compresses else bytes)(content.data()))

    @precondition(lambda self: len(self.model) > 6 or not self.model)
    @rule(bodies=st.booleans())
    def export_with_overwrite(self, bodies):
        paths = [self.home / name for name in self.files]
        asfmail.export(paths, to=self.out, bodies=bodies, overwrite=True)
        self.bodies, self.model = bodies, self.with_files({}, self.files, 1)

    @rule(data=st.data(), since=SINCE, bodies=st.booleans())
    def export_without_flags(self, data, since, bodies):
        names = data.draw(st.lists(st.sampled_from(sorted(self.files)), min_size=1, unique=True))
        expected = self.with_files({}, names, since)
        is_lossy = bodies < self.bodies or any(
            expected.get(subject, -1) < is_whole for subject, is_whole in self.model.items()
        )
        paths = [self.home / name for name in names]
        with pytest.raises(AsfMailError, match="would lose") if is_lossy else nullcontext():
            asfmail.export(paths, to=self.out, bodies=bodies, since=f"2024-0{since}")
            self.bodies, self.model = bodies, expected

    @rule(
        data=st.data(),
        since=SINCE,
        way=st.sampled_from(["flag", "path", "glob", "iterator"]),
        killed_at=st.sampled_from([None, None, None, 0, 1]),
    )
    def append(self, data, since, way, killed_at):
        names = data.draw(st.lists(st.sampled_from(sorted(self.files)), min_size=1, unique=True))
        paths = [self.home / name for name in names]
        own = {"flag": [], "path": self.out, "glob": f"{self.out}*", "iterator": iter([self.out])}
        options = {"append": way == "flag", "since": f"2024-0{since}" if since > 1 else None}
        if self.survives(
            killed_at, lambda: asfmail.export(paths, own[way], to=self.out, **options)
        ):
            self.model = self.with_files(self.model, names, since)

    @rule(since=SINCE)
    def filter(self, since):
        wanted = {subject for subject in self.model if int(subject[0]) >= since}
        archive = asfmail.load(self.out, since=f"2024-0{since}")
        assert sorted(rows(archive, "messages", "subject")) == sorted(wanted)

    @invariant()
    def holds_the_mail_of_the_model(self):
        assert self.found() == self.model

    def survives(self, killed_at, call):
        """Run a call that dies before one of its two renames, and cleans nothing up."""
        renames, rename = iter(range(2)), Path.rename

        def dying(path, to):
            is_swap = self.out in (path, to) and path.name != ".out.previous"
            if is_swap and next(renames) == killed_at:
                mock.patch.object(ExportTarget, "recover_export").start()
                raise Killed
            return rename(path, to)

        try:
            with mock.patch.object(Path, "rename", dying):
                call()
        except Killed:
            os.makedirs(self.out, exist_ok=True)
            return False
        finally:
            mock.patch.stopall()
        return True

    def with_files(self, model, names, since):
        model = dict(model)
        for content in (self.files[name] for name in names):
            for subject, is_whole in content.subjects().items() if content.month >= since else ():
                model[subject] = model.get(subject, False) or is_whole
        return model

    def found(self):
        """Whether each mail of the export is whole, by its subject."""
        archive = asfmail.load(self.out, bodies=self.bodies)
        mails = rows(archive, "messages", "subject", "id")
        assert len(dict(mails)) == len(mails)
        if self.bodies:
            assert all(rows(archive, "messages", "body"))
        return {subject: id in WHOLE_IDS for subject, id in mails}


WHOLE_IDS = {
    asfmail.to_dict(asfmail.parse(letter(month, number)))["id"]
    for month in (1, 2, 3)
    for number in range(4)
}

TestExportLife = pytest.mark.slow(ExportLife.TestCase)
TestExportLife.settings = settings(
    max_examples=int(os.environ.get("EXPORT_LIVES", "20")), stateful_step_count=25
)
