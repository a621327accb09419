"""Telling what a file holds from how it starts, and reading it as that."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import IO, Any

from attrs import Factory, evolve, field, frozen

from asfmail.errors import AsfMailError, AsfMailWarning
from asfmail.sources import archives, saved_pages, streams
from asfmail.sources.apple import emlx_message, is_emlx
from asfmail.sources.archives import Allowance
from asfmail.sources.bounded import DEFAULT_MAX_BYTES, Collector, collect
from asfmail.sources.digests import enclosed_mails
from asfmail.sources.envelopes import follows_blank_line, later_envelopes, mbox_start
from asfmail.sources.heads import MAX_HEAD, is_message
from asfmail.sources.items import Item, OnlyPages, PageText, RawMessage, no_mail
from asfmail.sources.json_mail import is_json_mail, json_items
from asfmail.sources.limits import MAX_PAGE_BYTES, MAX_PAGE_LINES, make_page_problem
from asfmail.sources.line_ends import damaged_line_end, with_line_feeds
from asfmail.sources.mbox import Piece, is_mbox, mbox_pieces, mmdf_mark, mmdf_pieces
from asfmail.sources.not_mail import unread_format

type Items = Iterator[Item | None]
"""`None` is a pause: a pipe has no more for now."""
_MAX_HELD = 2**24
"""Characters of an archive's pages that are kept, to tell at its end whether any was mail."""


@frozen
class File:
    """One file, stream or member of an archive."""

    path: str
    max_bytes: int
    named: bool = True
    is_text: bool = False
    opens_digests: bool = True
    is_pipe: bool = False
    depth: int = 0
    """How many archives it lies in."""
    allowance: Allowance = field(
        default=Factory(lambda self: Allowance(self.path), takes_self=True)
    )

    def read(self, stream: IO[Any], *, pauses: bool = False) -> Items:
        """The items in a stream, which may be compressed."""
        seekable = streams.is_seekable(stream)
        chunks = streams.chunks_of(stream, self.path, pauses=pauses and not seekable)
        magic, chunks = streams.magic_of(self.allowance.earning(chunks))
        if archives.is_zip(magic) and seekable and not self.is_text:
            self.allowance.earn(stream.seek(0, io.SEEK_END))
            return self._archive(archives.zip_members(stream, self.path, self.allowance))
        if streams.is_compressed(magic):
            return self.items(streams.decompressed(chunks, self.path))
        return evolve(self, is_pipe=not seekable).items(chunks)

    def items(self, chunks: Iterator[bytes]) -> Items:
        """The items in content that is not compressed."""
        first, rest = streams.peek(chunks, self._shows_its_kind)
        start, chunks = first[:MAX_HEAD], chain([first], rest)
        if archives.is_tar(start):
            yield from self._archive(archives.tar_members(chunks, self.path, self.allowance))
        elif archives.is_zip(start):
            yield from self._zip_in_memory(chunks)
        elif cause := unread_format(start):
            yield no_mail(self.path, cause, named=self.named)
        elif is_json_mail(start):
            yield from json_items(chunks, self.path, self.max_bytes, named=self.named)
        elif line_end := damaged_line_end(start):
            first, rest = streams.peek(with_line_feeds(chunks, line_end), self._shows_its_kind)
            yield from self._mail(first, rest)
        else:
            yield from self._mail(first, rest)

    def pasted(self, text: str) -> Items:
        """The items in text that is already decoded. A page's raw view is an ordinary message."""
        data, _ = streams.text_as_bytes(text if "\n" in text else text.replace("\r", "\n"))
        start = data[:MAX_HEAD]
        if is_json_mail(start) or (is_mail(start) and not saved_pages.is_web_archive(start)):
            yield from evolve(self, is_text=True).items(streams.split_into_chunks(data))
        elif problem := self._check_page_limits(data):
            yield problem
        else:
            is_html = saved_pages.is_html(start)
            yield PageText(data.decode(errors="replace"), self.path, self.named, is_html)

    def _check_page_limits(self, data: bytes) -> AsfMailError | AsfMailWarning | None:
        """Return the problem to report if `data` is too large for a page, or else `None`."""
        if len(data) > MAX_PAGE_BYTES:
            limit = f"{MAX_PAGE_BYTES:,} bytes"
        elif max(data.count(b"\n"), data.count(b"\r")) > MAX_PAGE_LINES:
            limit = f"{MAX_PAGE_LINES:,} lines"
        else:
            return None
        cause = f"is not read: it is no mailbox, and as page text it exceeds {limit}"
        return make_page_problem(self.path, cause, named=self.named)

    def _shows_its_kind(self, start: bytes) -> bool:
        """Whether this is enough to go by. A pipe may stay open for days and bring no more."""
        if len(start) >= MAX_HEAD:
            return True
        if not self.is_pipe or b"\0" in start:
            return False
        return is_mbox(start) or is_json_mail(start) or self._joins_a_mailbox(start) is not None

    def _joins_a_mailbox(self, start: bytes) -> int | None:
        """Where the first envelope stands in content that starts inside a mailbox."""
        at = next(later_envelopes(start), None)
        if at is None or b"\0" in start[:at] or saved_pages.is_html(start) or is_emlx(start):
            return None
        if is_message(start):  # with a pasted mail, unless it is what `tail` left of one
            is_tail = self.is_pipe and follows_blank_line(start, at) and b"\n--" not in start[:at]
            return at if is_tail else None
        return at

    def _mail(self, first: bytes, rest: Iterator[bytes]) -> Items:
        start, chunks = first[:MAX_HEAD], chain([first], rest)
        if (at := mbox_start(start)) is not None:
            yield from self._messages(mbox_pieces(first[at:], rest, self._collector()))
        elif mark := mmdf_mark(start):
            yield from self._messages(mmdf_pieces(chunks, mark, self._collector()))
        elif is_emlx(start):
            data, oversized = self._all(chunks)
            message, is_cut = emlx_message(data)
            yield from self._messages([(message, oversized)])
            if is_cut and not oversized:
                yield AsfMailError(f"{self.path}: is cut off before the end of its message")
        elif (at := self._joins_a_mailbox(start)) is not None:
            yield from self._inside_a_mailbox(first, at, rest)
        elif is_message(start) and not saved_pages.is_web_archive(start):
            yield from self._messages([self._all(chunks)])
        elif b"\0\0\0\0\0\0" in start:
            yield no_mail(self.path, "it is not text", named=self.named)
        else:
            yield from self._saved_text(*self._all(chunks))

    def _inside_a_mailbox(self, first: bytes, at: int, rest: Iterator[bytes]) -> Items:
        if is_message(first):
            yield AsfMailWarning(f"{self.path}: its first message has no envelope, and may be cut")
            at = 0
        else:
            yield AsfMailWarning(f"{self.path}: {at:,} bytes before the first message skipped")
        yield from self._messages(mbox_pieces(first[at:], rest, self._collector()))

    def _collector(self) -> Collector:
        return Collector(self.max_bytes, on_disk=not self.depth)

    def _all(self, chunks: Iterator[bytes]) -> Piece:
        return collect(chunks, self.max_bytes, on_disk=not self.depth)

    def _messages(self, pieces: Iterable[Piece | None]) -> Items:
        path, is_text, positions = self.path, self.is_text, count()
        for piece in pieces:
            if piece is None:
                yield None
                continue
            data, oversized = piece
            for each in (self.opens_digests and not oversized and enclosed_mails(data)) or [data]:
                yield RawMessage(each, path, next(positions), is_text, oversized)

    def _saved_text(self, data: bytes, oversized: bool) -> Items:
        if oversized:
            cause = f"it is no mailbox, and as page text it is past {self.max_bytes:,} bytes"
            yield no_mail(self.path, cause, named=self.named)
            return
        problem = self._check_page_limits(data)
        if not problem and saved_pages.is_web_archive(data):
            data = saved_pages.page_in(data)
        found = [] if saved_pages.is_html(data[:MAX_HEAD]) else [*islice(later_envelopes(data), 2)]
        if len(found) == 2 and b"\0" not in data[: found[0]]:  # it was cut in a large attachment
            yield from self._inside_a_mailbox(data, found[0], iter([]))
            return
        if problem:
            yield problem
            return
        text = saved_pages.saved_text(data)
        if text is None:
            yield no_mail(self.path, "it is not text", named=self.named)
        elif not text.strip():
            yield AsfMailWarning(f"{self.path}: is empty")
        else:
            yield from self.pasted(text)

    def _zip_in_memory(self, chunks: Iterator[bytes]) -> Items:
        """A zip's index is at its end, so one in a pipe or in another archive must be held."""
        limit = max(self.max_bytes, DEFAULT_MAX_BYTES)
        data, oversized = collect(chunks, limit, on_disk=False)
        if oversized:
            cause = f"a zip archive of over {limit:,} bytes is read only as a file of its own"
            raise AsfMailError(f"{self.path}: {cause}")
        return self._archive(archives.zip_members(io.BytesIO(data), self.path, self.allowance))

    def _archive(self, members: archives.Members) -> Items:
        """The items of all members, and only then the errors, since `read` stops at the first."""
        if self.depth == archives.MAX_DEPTH:
            raise AsfMailError(f"{self.path}: lies in {self.depth} archives, which is the limit")
        faults: list[AsfMailError] = []
        pages: list[PageText] = []
        found, held = False, 0
        for member in members:
            for item in self._member(member) if isinstance(member, tuple) else [member]:
                if isinstance(item, AsfMailError):
                    faults.append(item)
                    continue
                if not found and isinstance(item, PageText):
                    pages.append(item)
                    held += len(item.text)
                    found = held > _MAX_HELD
                elif not isinstance(item, AsfMailWarning | OnlyPages):
                    found = True
                yield item
            if self.allowance.is_spent:
                break
        yield from faults
        if not found and not faults:
            problem = no_mail(self.path, "no file in this archive is mail", named=self.named)
            yield OnlyPages(tuple(pages), problem) if pages else problem

    def _member(self, member: archives.Member) -> Items:
        file = evolve(self, path=member.path, named=False, is_pipe=False, depth=self.depth + 1)
        try:
            self.allowance.spend()
            if member.is_hidden:
                start, remaining = streams.peek(member.chunks, lambda data: len(data) >= MAX_HEAD)
                for _ in remaining:  # raises if the archive is truncated within this member
                    pass
                if is_mail(start):
                    yield AsfMailWarning(f"{member.path}: skipped; unpack it to read its mail")
                return
            magic, chunks = streams.magic_of(member.chunks)
            if streams.is_compressed(magic):
                chunks = self.allowance.spending(streams.decompressed(chunks, member.path))
            yield from file.items(chunks)
        except AsfMailError as error:
            yield error


def is_mail(start: bytes) -> bool:
    """Return whether `start` is the start of a mailbox or a message."""
    return is_mbox(start) or is_message(start) or is_emlx(start) or mmdf_mark(start) is not None
