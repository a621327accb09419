"""Suggestions of existing references that are similar to an unknown one."""

from collections import defaultdict
from collections.abc import Collection
from difflib import get_close_matches
from heapq import nsmallest

from asfmail.engine.table import TableReader, match_any, match_prefix
from asfmail.errors import NotFoundError
from asfmail.metrics.wording import join_words
from asfmail.rendering.escaping import strip_unprintable
from asfmail.rendering.sanitization import sanitize_title
from asfmail.tables.github import GITHUB, GitHubRow
from asfmail.tables.github_references import get_short_name
from asfmail.tables.messages import MESSAGES, MessageRow
from asfmail.tables.reviews import REVIEWS, ReviewRow
from asfmail.tables.threads import THREADS, ThreadRow
from asfmail.utils.patterns import pattern

BUG_PREFIX = "Bug"
"""The prefix of a Bugzilla bug number."""
_MAX_SUGGESTIONS = 5
_MAX_WORDS = 12
_SUBJECT_WIDTH = 70
_ID_PREFIX_LENGTH = 8
"""The prefix length by which a truncated or mistyped id or Message-ID is matched."""
# A version is one token, so that 1.0 does not match 1.0.1.
_WORD = pattern(r"\w++(?:\.[0-9]\w*+)*+")


def make_not_found_error(reference: str, suggestions: list[str]) -> NotFoundError:
    names = strip_unprintable(join_words(suggestions))
    hint = f"the nearest {'are' if suggestions[1:] else 'is'} {names}"
    advice = hint if suggestions else "give a mail's id, an issue's key or words of a subject"
    return NotFoundError(f"no mail in the archive is about {reference[:200]!r}; {advice}")


def tokenize_subject(text: str | None) -> set[str]:
    return set(_WORD.findall((text or "").casefold()))


def suggest_issues(tables: TableReader, key: str) -> list[str]:
    """Return the keys with the closest numbers, in the project with the closest name."""
    project, _, number = key.rpartition("-")
    keys = tables.get_distinct_values(MESSAGES, MessageRow.issue_keys)
    parts = (other.rpartition("-") for other in keys)
    known = [(name, int(suffix)) for name, _, suffix in parts]
    return [f"{name}-{suffix}" for name, suffix in _find_closest(project, int(number), known)]


def suggest_numbered_items(tables: TableReader, scope: str, number: int) -> list[str]:
    """Return the closest pull requests, GitHub issues, reviews and bugs."""
    known = {
        *tables.select(GITHUB, GitHubRow.repository, GitHubRow.number),
        *tables.select(REVIEWS, ReviewRow.system, ReviewRow.number),
        *((BUG_PREFIX, bug) for bug in tables.get_distinct_values(MESSAGES, MessageRow.bug_id)),
    }
    closest = _find_closest(
        scope, number, [(name, value) for name, value in known if name and value]
    )
    return [
        f"{name} {value}" if name == BUG_PREFIX else f"{name}#{value}" for name, value in closest
    ]


def suggest_mails(tables: TableReader, text: str) -> list[str]:
    """Return the mails whose id or Message-ID has the same prefix as `text`."""
    start, row = text.lstrip("<")[:_ID_PREFIX_LENGTH], MessageRow
    if len(start) < _ID_PREFIX_LENGTH or " " in text:
        return []
    field = row.message_id if "@" in text else row.id
    where = match_prefix(field, start, f"<{start}")
    labels = {
        name or "": _format_suggestion(id, subject)
        for name, id, subject in tables.select(MESSAGES, field, row.id, row.subject, where=where)
    }
    return [labels[name] for name in get_close_matches(text, labels, _MAX_SUGGESTIONS, cutoff=0)]


def suggest_threads(tables: TableReader, text: str) -> list[str]:
    """Return the threads whose subjects match the most words of `text`, allowing for typos."""
    rows = list(tables.select(THREADS, ThreadRow.id, ThreadRow.subject, ThreadRow.mails))
    postings = defaultdict(list)
    for index, (_, subject, _) in enumerate(rows):
        for word in tokenize_subject(subject):
            postings[word].append(index)
    scores: dict[int, float] = defaultdict(float)
    for word in sorted(tokenize_subject(text))[:_MAX_WORDS]:
        similar = [word] if word in postings else get_close_matches(word, postings, cutoff=0.8)
        matches = {index for term in similar for index in postings[term]}
        for index in matches:
            scores[index] += 1 + 1 / len(matches)  # a rarer word has a higher weight
    best = nsmallest(
        _MAX_SUGGESTIONS, scores, key=lambda index: (-scores[index], -rows[index][2], index)
    )
    return [_format_suggestion(*rows[index][:2]) for index in best]


def format_longest_threads(tables: TableReader, ids: Collection[str]) -> str:
    row = ThreadRow
    rows = tables.select(THREADS, row.id, row.subject, row.mails, where=match_any(row.id, *ids))
    longest = nsmallest(_MAX_SUGGESTIONS, rows, lambda thread: -thread[2])
    return join_words(_format_suggestion(id, subject) for id, subject, _ in longest)


def _find_closest(name: str, number: int, known: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """Return the closest numbers under the most similar name, or under any if none is similar."""
    short_names = {get_short_name(other) for other, _ in known}
    similar = get_close_matches(get_short_name(name), short_names, 1)
    candidates = (pair for pair in known if not similar or get_short_name(pair[0]) in similar)
    return nsmallest(_MAX_SUGGESTIONS, candidates, lambda pair: (abs(pair[1] - number), pair))


def _format_suggestion(id: str, subject: str | None) -> str:
    return f"{id} ({sanitize_title(subject, _SUBJECT_WIDTH)})"
