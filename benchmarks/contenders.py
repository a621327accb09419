"""Ways through the same mail. Each gives the number of messages that it read."""

import logging
import mailbox
import re
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import mailparser
lazy from perceval.backends.core.mbox import MBox

import asfmail
from asfmail.storage.manifest import read_manifest
from benchmarks.mail import split_head

_USUAL_HEADER = re.compile(
    rb"""(?imx)
    ^(?: From | To | Subject | Date | Message-ID | In-Reply-To | References
       | List-Id | List-Post | Mailing-List
       | MIME-Version | Content-(?: Type | Transfer-Encoding | Disposition ) ):
    .*\n (?: [ \t].*\n )*
    """
)


def asfmail_read(path: Path, **options: Any) -> int:
    return sum(1 for _ in asfmail.read(path, **options))


def asfmail_export(
    paths: list[Path], output_directory: Path, *, workers: int = 1, key: str | None = None
) -> int:
    asfmail.export(
        paths,
        to=output_directory,
        workers=workers,
        pseudonym_key=key,
        overwrite=True,
        progress=False,
    )
    return count_exported_mails(output_directory)


def count_exported_mails(export_directory: Path) -> int:
    return read_manifest(export_directory).get_row_count("messages") or 0


def perceval_fetch(path: Path) -> int:
    logging.getLogger("perceval").setLevel(logging.ERROR)
    return sum(1 for _ in MBox("benchmark", str(path)).fetch())


def plain_loop(path: Path) -> int:
    with closing(mailbox.mbox(path, create=False)) as box:
        return mail_parser(map(box.get_bytes, box.iterkeys()))


def mail_parser(messages: Iterable[bytes]) -> int:
    parsed = 0
    for message in messages:
        with suppress(Exception):  # on broken MIME it raises anything
            mailparser.parse_from_bytes(message)
            parsed += 1
    return parsed


def trimmed(message: bytes) -> bytes:
    """With only the headers that any reader of list mail needs."""
    head, body = split_head(message)
    return b"".join([*_USUAL_HEADER.findall(head), b"\n", body])
