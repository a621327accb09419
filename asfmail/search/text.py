"""Tokenization of mails and queries, and the snippets that show the matches.

tantivy's own snippets ignore phrases. For SPARK-3333 they mark each "Spark", and may miss the key.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise, product
from typing import NamedTuple
from unicodedata import normalize

lazy import tantivy

from asfmail.rendering.escaping import strip_unprintable
from asfmail.utils.patterns import pattern

type Phrase = tuple[str, ...]
"""Consecutive stems. A single word is also a phrase."""

# These scripts have no word separators, so each character is indexed, and a query's run of
# them is a phrase. Their punctuation is indexed too, so that no such run spans two clauses.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\u30fc"
_CJK_PUNCTUATION = r"\u3001\u3002\uff01\uff0c\uff1a\uff1b\uff1f"
_WORD = rf"[\p{{L}}\p{{N}}\p{{M}}--{_UNSPACED}]"
# C++ | C# | 太 | 1.0.1 | impellers   (in the syntax of Rust's regex)
_TOKEN = rf"[CcGg]\+\+|[CcFf]#|[{_UNSPACED}{_CJK_PUNCTUATION}]|[0-9]+(?:\.[0-9]+)+|{_WORD}+"
# "a b" | “a b” | „a b“ | «a b» | 「太小」
_QUOTE = pattern(r'["\u201c-\u201f\xab\xbb\u300c-\u300f\uff02]')
# 太小 | SPARK-3333
_TERM = pattern(rf"[{_UNSPACED}]++|[^\s,;{_UNSPACED}{_CJK_PUNCTUATION}]++")
# Spark's
_POSSESSIVE = pattern(r"(?i)(?<=\w)['\u2019]s\b")
HIGHLIGHT_MARK = "**"
_LETTER = pattern(r"[A-Za-z0-9]")
_SNIPPET_LENGTH = 200
_LEADING_CONTEXT = 50
"""The number of characters shown before the first match."""
_MAX_WORD_LENGTH = 20
"""A snippet is widened by at most this many characters to avoid splitting a word."""
_MAX_MATCHES = 50
"""The maximum number of matches considered per phrase."""


@cache
def get_analyzer() -> tantivy.TextAnalyzer:
    """Return the analyzer that converts text to lowercase, unaccented stems."""
    filters = tantivy.Filter
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.regex(_TOKEN))
    for token_filter in (filters.lowercase(), filters.ascii_fold(), filters.stemmer("english")):
        builder = builder.filter(token_filter)
    return builder.build()


def normalize_nfc(text: str | None) -> str:
    """Return `text` in NFC, as the analyzer requires."""
    return normalize("NFC", text or "")


def parse_phrases(query: str) -> list[Phrase]:
    """Return the phrases that a mail must contain. Double quotes are the only syntax."""
    stems = (tuple(get_analyzer().analyze(term)) for term in _split_terms(normalize_nfc(query)))
    return list(dict.fromkeys(filter(None, stems)))


def _split_terms(query: str) -> Iterator[str]:
    pieces = _QUOTE.split("".join(strip_unprintable(character) or " " for character in query))
    for index, piece in enumerate(pieces):
        if index % 2 and index < len(pieces) - 1:  # an unclosed quote is not a phrase
            yield piece
        else:
            yield from _TERM.findall(_POSSESSIVE.sub("", piece))


class _PhraseMatch(NamedTuple):
    start: int
    end: int
    phrase: Phrase


def build_snippet(subject: str | None, text: str | None, phrases: Sequence[Phrase]) -> str:
    """Return the best passage of `text`, with `phrases` highlighted.

    If only `subject` matches, return it highlighted, with the start of `text` on a second line.
    """
    if passage := _build_excerpt(text, phrases):
        return passage
    opening = " ".join(strip_unprintable(text or "").split())
    opening = opening if len(opening) <= _SNIPPET_LENGTH else opening[:_SNIPPET_LENGTH] + "..."
    return "\n".join(filter(None, (_build_excerpt(subject, phrases), opening)))


def _build_excerpt(text: str | None, phrases: Sequence[Phrase]) -> str | None:
    """Return one line of `text` with `phrases` highlighted, or `None` if none matches."""
    text = " ".join(normalize_nfc(text).split())
    matches = sorted(_iter_matches(text, phrases))
    if not matches:
        return None
    passages = _iter_passages(matches)
    best = max(passages, key=lambda passage: len({match.phrase for match in passage}))
    start = max(min(best[0].start - _LEADING_CONTEXT, len(text) - _SNIPPET_LENGTH), 0)
    end = max(start + _SNIPPET_LENGTH, *(match.end for match in best))
    start = text.rfind(" ", max(start - _MAX_WORD_LENGTH, 0), start) + 1 or start
    start = start if start > _MAX_WORD_LENGTH else 0
    end = max(text.find(" ", end, end + _MAX_WORD_LENGTH), end)
    end = end if end < len(text) - _MAX_WORD_LENGTH else len(text)
    marked = strip_unprintable(_highlight_matches(text, start, end, matches))
    return ("..." if start else "") + marked + ("..." if end < len(text) else "")


def _iter_matches(text: str, phrases: Sequence[Phrase]) -> Iterator[_PhraseMatch]:
    counts = dict.fromkeys(phrases, 0)
    for start, end in _iter_candidate_spans(text, _compile_prefilter(tuple(phrases))):
        tokens = get_analyzer().pre_tokenize(text[start:end]).tokens
        stems = tuple(token.text for token in tokens)
        for (index, first), phrase in product(enumerate(tokens), phrases):
            if counts[phrase] < _MAX_MATCHES and stems[index : index + len(phrase)] == phrase:
                counts[phrase] += 1
                last = tokens[index + len(phrase) - 1]
                yield _PhraseMatch(
                    start + first.char_offset_from, start + last.char_offset_to, phrase
                )


@lru_cache(maxsize=1)
def _compile_prefilter(phrases: tuple[Phrase, ...]) -> re.Pattern[str]:
    """Return a pattern that matches in each word that could have one of the phrases' stems.

    Stemming all of the text would take most of a search's time. A stem is the start of its word,
    except for up to two last letters (dying, die) and for letters that are not ASCII.
    """
    starts = {re.escape(stem[:-2] or stem[0]) for phrase in phrases for stem in phrase}
    return re.compile(rf"(?ai)(?<![a-z0-9])(?:{'|'.join(starts)})|[^\0-\x7f]")


def _iter_candidate_spans(text: str, prefilter: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each run of space-separated words that match `prefilter`."""
    start = end = 0
    while match := prefilter.search(text, end):
        first = text.rfind(" ", 0, match.start()) + 1
        if _LETTER.search(text, end, first):
            if end:
                yield start, end
            start = first
        end = text.find(" ", match.end()) + 1 or len(text)
    if end:
        yield start, end


def _iter_passages(matches: list[_PhraseMatch]) -> Iterator[list[_PhraseMatch]]:
    """Yield each match with the later ones that fit into the same snippet."""
    stop = 0
    for index, first in enumerate(matches):
        limit = first.start + _SNIPPET_LENGTH - _LEADING_CONTEXT
        while stop < len(matches) and matches[stop].start < limit:
            stop += 1
        yield matches[index:stop]


def _highlight_matches(text: str, start: int, end: int, matches: list[_PhraseMatch]) -> str:
    """Return `text[start:end]` highlighted. Adjacent or overlapping matches are merged."""
    spans: list[list[int]] = []
    for match in (item for item in matches if start <= item.start and item.end <= end):
        if spans and match.start <= spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], match.end)
        else:
            spans.append([match.start, match.end])
    cuts = [start, *(cut for span in spans for cut in span), end]
    return HIGHLIGHT_MARK.join(text[first:last] for first, last in pairwise(cuts))
