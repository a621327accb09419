"""What every measure works with."""

from functools import cached_property
from itertools import islice
from pathlib import Path

import click
from attrs import frozen

from benchmarks.distinct import distinct_copies
from benchmarks.mail import Mbox, Picked, copies, take, write_mbox


@frozen(slots=False)
class Bench:
    mail: Picked
    scratch: Path
    megabytes: float
    repeat: int
    most_mails: int
    against: Path | None = None
    """The root of another checkout of asfmail to compare with."""

    @cached_property
    def mixed_mbox(self) -> Mbox:
        """A file with each mail of the sources once, in their order."""
        return write_mbox(self.scratch / "sources.mbox", self.mail.in_order)

    @cached_property
    def sample(self) -> list[bytes]:
        """`megabytes` of JIRA mail."""
        require(bool(self.mail.jira), "this measure needs JIRA mail, and the sources have none")
        return take(copies(self.mail.jira), self.megabytes)

    def mbox(self, times: float = 1) -> Mbox:
        """A file with `times` as many JIRA mails as the sample."""
        path = self.scratch / f"jira-{times}.mbox"
        messages = round(len(self.sample) * times)
        if path.exists():
            return Mbox(path, messages)
        return write_mbox(path, islice(copies(self.mail.jira), messages))

    @property
    def mails(self) -> int:
        return len(self.sample)

    def distinct(self, mails: int, files: int = 1) -> list[Path]:
        """Files with so many mails of all kinds together, whose issues and people do not repeat."""
        paths = [self.scratch / f"distinct-{mails}-{each:03}-of-{files}" for each in range(files)]
        messages = distinct_copies(self.mail.in_order)
        for path in () if paths[-1].exists() else paths:
            write_mbox(path, islice(messages, max(mails // files, 1)))
        return paths


def require(holds: bool, otherwise: str) -> None:
    """A time means nothing if the work was not done."""
    if not holds:
        raise click.ClickException(otherwise)
