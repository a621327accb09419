"""Turning one item into the records that the caller wants. It runs in the workers."""

from collections.abc import Iterable, Iterator

from attrs import evolve, field, frozen

from asfmail.decoding.decoded import DecodedMail, Head
from asfmail.decoding.html import MAX_HTML, html_to_text
from asfmail.decoding.pages import split_page
from asfmail.decoding.rfc822 import split_message
from asfmail.errors import AsfMailError, AsfMailWarning, BadArgumentError
from asfmail.parsers import PAGE_FORMS, parse_decoded, possible_kinds
from asfmail.parsers.limits import parse_within_limits
from asfmail.parsers.other import parse_other
from asfmail.reading.filters import Filters, Names, left_out_undated, make_filters
from asfmail.reading.hooks import OwnParser, checked_parsers, with_own_parsers
from asfmail.records import LOSSY_CODES, Notification, ParseWarning, Source
from asfmail.sources.bounded import DEFAULT_MAX_BYTES
from asfmail.sources.content import File
from asfmail.sources.items import Archived, Item, OnlyPages, Outcome, PageText, RawMessage, no_mail
from asfmail.sources.joined import further_messages
from asfmail.sources.limits import MAX_PAGE_MESSAGES, make_page_problem
from asfmail.sources.periods import When

DEFAULT_MAX_NESTING = 50
_UNREAD = ("not_understood", "over_limit")
"""The warnings of a mail that may be `other` only because it could not be read."""


@frozen(kw_only=True)
class Job:
    """What the caller asked for."""

    filters: Filters = field(factory=Filters)
    parsers: tuple[OwnParser, ...] = ()
    strict: bool = False
    max_bytes: int = DEFAULT_MAX_BYTES
    max_nesting: int = DEFAULT_MAX_NESTING

    @property
    def takes_all(self) -> bool:
        """Whether no record is left out or refused."""
        return self.filters.keeps_all and not self.strict

    def run(self, item: Item) -> Iterator[Outcome]:
        return (each for each in self._steps(item) if each is not None)

    def run_batch(self, items: Iterable[Item]) -> list[list[Outcome]]:
        """The outcomes of each item.

        All items take one step before any takes the next. That keeps a step's code in the
        processor's caches, and saves about a tenth of the time.
        """
        waiting = all_items = [(self._steps(item), list[Outcome]()) for item in items]
        while waiting:
            waiting = [each for each in waiting if _pauses(*each)]
        return [outcomes for _, outcomes in all_items]

    def _steps(self, item: Item) -> Iterator[Outcome | None]:
        """An item's outcomes, with `None` between the steps that lead to them."""
        if isinstance(item, RawMessage):
            yield from self._message(item)
        elif isinstance(item, PageText):
            yield from self._html(item) if item.is_html else self._page(item)
        elif isinstance(item, OnlyPages):
            unfiltered = evolve(self, filters=Filters(), parsers=(), strict=False)
            outcomes = (outcome for page in item.pages for outcome in unfiltered.run(page))
            if all(isinstance(outcome, Exception) for outcome in outcomes):
                yield item.problem
        elif isinstance(item, Exception):
            yield item
        else:
            yield from self._wanted(item)

    def _message(self, raw: RawMessage) -> Iterator[Outcome | None]:
        message = split_message(raw.data)
        if further := further_messages(message.head.fields, message.body):
            yield AsfMailWarning(f"{raw.path}, message {raw.position}: {further}")
        if self._ruled_out(message.head):
            return
        yield None
        if raw.oversized:
            decoded = message.without_body(f"the message is larger than {self.max_bytes:,} bytes")
        else:
            decoded = message.open(is_text=raw.is_text, max_nesting=self.max_nesting)
        del message  # frees the encoded body before parsing
        if further:
            warnings = (*decoded.warnings, ParseWarning("ambiguous", further))
            decoded = evolve(decoded, warnings=warnings)
        if raw.archived:
            decoded = _completed(decoded, raw.archived)
        yield None
        yield from self._wanted(_record(decoded, raw.path, raw.position))

    def _html(self, page: PageText) -> Iterator[Outcome]:
        """A saved page is read as its text would be, had it been copied from the browser."""
        for item in File(page.path, self.max_bytes, page.named).pasted(html_to_text(page.text)):
            if isinstance(item, PageText):  # even if what it shows is HTML again
                yield from self._page(item)
            elif item is not None:
                yield from self.run(item)
        if len(page.text) > MAX_HTML:
            cause = (
                f"only the first {MAX_HTML:,} characters of HTML are read; save the page as text"
            )
            yield make_page_problem(page.path, cause, named=page.named)

    def _page(self, page: PageText) -> Iterator[Outcome]:
        mails = split_page(page.text, PAGE_FORMS)
        if not mails:
            cause = "it is no mailbox, message or archive page"
            yield no_mail(page.path, cause, named=page.named)
        for position, decoded in enumerate(mails[:MAX_PAGE_MESSAGES]):
            yield from self._wanted(_record(decoded, page.path, position))
        if len(mails) > MAX_PAGE_MESSAGES:
            cause = f"only the first {MAX_PAGE_MESSAGES:,} messages of a page are read; split it"
            yield make_page_problem(page.path, cause, named=page.named)

    def _ruled_out(self, head: Head) -> bool:
        """Whether the headers alone show that a mail is not wanted."""
        kinds = self.filters.kinds
        if not self.filters.allows_date(head.date):
            return True
        try:
            return kinds is not None and not self.parsers and kinds.isdisjoint(possible_kinds(head))
        except Exception:  # a parser's fault; it comes again with the body, and is reported then
            return False

    def _wanted(self, record: Notification) -> Iterator[Outcome]:
        filters, mail = self.filters, record.mail
        if not (filters.allows_date(mail.date) and filters.allows_list(mail.list_address)):
            return
        if self.parsers:
            record = with_own_parsers(record, self.parsers)
        if not filters.allows_content(record.kind, record.key if record.kind == "jira" else None):
            unread = [each for each in record.warnings if each.code in _UNREAD]
            if unread and (record.kind == "other" or self.parsers):
                problem = AsfMailError if self.strict else AsfMailWarning
                yield problem(f"{_place(record)}left out, its kind unknown: {unread[0].message}")
        elif not mail.date and filters.has_period:
            yield left_out_undated((record.source and record.source.path) or "the records")
        elif self.strict and (losses := [w for w in record.warnings if w.code in LOSSY_CODES]):
            yield AsfMailError(f"{_place(record)}{losses[0].code}: {losses[0].message}")
        else:
            yield record


def make_job(
    *,
    kinds: Names = None,
    since: When | None = None,
    until: When | None = None,
    lists: Names = None,
    projects: Names = None,
    parsers: OwnParser | Iterable[OwnParser] | None = None,
    strict: bool = False,
    max_bytes: int = DEFAULT_MAX_BYTES,
    max_nesting: int = DEFAULT_MAX_NESTING,
) -> Job:
    """The job for `read`'s arguments, which it checks."""
    return Job(
        filters=make_filters(kinds, since, until, lists, projects),
        parsers=checked_parsers(parsers),
        strict=strict,
        max_bytes=_positive("max_bytes", max_bytes),
        max_nesting=_positive("max_nesting", max_nesting),
    )


def _pauses(steps: Iterator[Outcome | None], outcomes: list[Outcome]) -> bool:
    """Collect the outcomes of an item's next step, and return whether another step follows."""
    for each in steps:
        if each is None:
            return True
        outcomes.append(each)
    return False


def _positive(name: str, value: int) -> int:
    if not isinstance(value, int) or value < 1:
        raise BadArgumentError(f"{name} must be a whole number from 1, not {value!r}")
    return value


def _place(record: Notification) -> str:
    source = record.source
    return f"{source.path}, message {source.index}: " if source and source.path else ""


def _completed(decoded: DecodedMail, archived: Archived) -> DecodedMail:
    return evolve(
        decoded,
        mail=evolve(decoded.mail, attachments=archived.attachments),
        rendering=decoded.rendering.but(truncated=archived.truncated or None),
    )


def _record(decoded: DecodedMail, path: str | None, position: int) -> Notification:
    try:
        record = parse_within_limits(parse_decoded, decoded)
    except Exception as error:  # a fault in one parser must not cost the rest of an archive
        fault = ParseWarning("not_understood", f"a parser failed: {error!r:.200}")
        decoded = evolve(decoded, warnings=(*decoded.warnings, fault))
        record = parse_within_limits(parse_other, decoded)
    if path is not None:
        # No one else has seen the record yet, and evolve() would copy all its fields.
        object.__setattr__(record, "source", Source(path, position))
    return record
