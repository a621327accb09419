"""What both review tools' parsers share: the text being read, and the record made of it."""

import regex
from attrs import define, field

from asfmail.decoding.decoded import DecodedMail
from asfmail.parsers.common.accounts import person_behind
from asfmail.parsers.common.truncation import has_open_end, is_truncated
from asfmail.records import ParseWarning, Review, ReviewNotification
from asfmail.utils.patterns import pattern
from asfmail.utils.trailers import strip_any_trailer

_NO_PERSON = pattern(
    r"""(?ix)
      \b (?: review \ ? bot | tidy \ bot ) \b               # Mesos Reviewbot Windows
    | \b (?: internal | public | private ) \ jenkins \Z
    | (?: \A | \ ) (?: code \ review | review \ board ) \Z  # the server itself
    | \A (?: anonymous \ coward | anon\.\ e\.\ moose | name \ of \ user \ not \ set ) \b
    """
)


@define
class Reading:
    """One mail on its way to a record."""

    decoded: DecodedMail
    text: str
    """The body. It ends in a line break unless it is known to be cut, so a pattern that asks for
    white space after a value never takes a cut one."""
    truncated: bool
    warnings: list[ParseWarning] = field(factory=list)

    @classmethod
    def of(cls, decoded: DecodedMail) -> Reading:
        truncated = is_truncated(decoded)
        text = strip_any_trailer(decoded.mail.body).lstrip()
        return cls(decoded, text if truncated else text + "\n", truncated)

    @property
    def has_lines(self) -> bool:
        """Whether the text has kept its paragraphs, which some archive pages do not."""
        return not self.decoded.rendering.flattened or "\n\n" in self.text

    def header(self, name: str) -> str | None:
        return self.decoded.head.fields.get(name, "").strip() or None

    def ambiguous(self, message: str) -> None:
        self.warnings.append(ParseWarning("ambiguous", message))

    def not_understood(self, message: str) -> None:
        if not self.truncated:
            self.warnings.append(ParseWarning("not_understood", message))

    def missing(self, what: str) -> None:
        """Note a part that the tool always writes. In a text that may be cut, that shows a cut."""
        self.truncated |= has_open_end(self.decoded)
        self.not_understood(f"{what} could not be read")

    def record(self, actor: str | None, review: Review) -> ReviewNotification:
        return ReviewNotification(
            mail=self.decoded.mail,
            actor=actor,
            person=None if actor and _NO_PERSON.search(actor) else person_behind(actor),
            truncated=self.truncated,
            warnings=(*self.decoded.warnings, *self.warnings),
            review=review,
        )


def last_match(wanted: regex.Pattern[str], text: str) -> regex.Match[str] | None:
    """The match nearest the end. A tool's closing parts follow any that a person pasted."""
    return max(wanted.finditer(text), key=lambda found: found.start(), default=None)


def group(found: regex.Match[str] | None, name: str | int) -> str | None:
    return found[name] if found else None


def one_line(text: str | None) -> str | None:
    return " ".join((text or "").split()) or None


def first_number(*candidates: str | None) -> int | None:
    """The first that is a number of a size that these tools give."""
    numbers = (each for each in candidates if each and each.isdecimal() and len(each) < 10)
    return next(map(int, numbers), None)
