"""How well a search finds a mail, how fast it answers, and what its index costs."""

import os
import random
import re
from collections.abc import Iterator
from functools import partial, reduce
from operator import and_
from pathlib import Path
from unittest.mock import patch

import pandas as pd

import asfmail
from benchmarks.bench import Bench, require
from benchmarks.meters import make_cache_environment, race, run_command
from benchmarks.table import Row, Target

_LONGER_WORD = re.compile(r"\b[a-z]{6,}\b")
_SOUGHT_MAILS = 1000
_TIMED_QUERIES = 10


def search(bench: Bench) -> Iterator[Row]:
    with patch.dict(os.environ, make_cache_environment(bench.scratch / "cache")):
        archive = asfmail.load(bench.mixed_mbox.path, bodies=True, progress=False)
        sought = _sought(archive)
        require(bool(sought), "no mail has four longer words")
        found = sum(id in set(archive.search(" ".join(words), 5)["id"]) for id, words in sought)
        name = "Mails that four of their longer words find among the first five hits"
        detail = f"{found:,} of {len(sought):,}, among {len(archive.messages):,} mails as they are"
        yield Row(name, 100 * found / len(sought), Target("at least", 95), detail, "%")
        del archive
        queries, to = [words for _, words in sought[:_TIMED_QUERIES]], bench.scratch / "search"
        yield from _building(bench, to, queries[0][0])
        yield _showing(to)
        yield from _querying(bench, to, queries)


def _sought(archive: asfmail.Archive) -> list[tuple[str, list[str]]]:
    """Return random mails by their `id`, each with four random words of six letters or more."""
    chance, mails = random.Random(0), archive.messages.dropna(subset="text")
    words = (sorted(set(_LONGER_WORD.findall(text.lower()))) for text in mails["text"])
    pairs = zip(mails["id"], words, strict=True)
    sought = [(id, chance.sample(each, 4)) for id, each in pairs if len(each) >= 4]
    return chance.sample(sought, min(len(sought), _SOUGHT_MAILS))


def _building(bench: Bench, to: Path, query: str) -> Iterator[Row]:
    """Run the commands as users do, once each. The first search builds the index."""
    files = bench.distinct(bench.most_mails, files=10)
    export = run_command("export", *map(str, files), "--bodies", "--to", str(to))
    first, second = (run_command("search", query, str(to)) for _ in range(2))
    name = "The first `asfmail search`, which builds the index, against `asfmail export --bodies`"
    detail = f"{first.seconds:.1f} against {export.seconds:.1f} s; {bench.most_mails:,} mails"
    yield Row(name, first.seconds / export.seconds, Target("at most", 0.33), detail)
    yield Row("Its peak memory", first.peak.total, Target("under", 1500), str(first.peak), "MB")
    name = "The second `asfmail search`, against the first"
    yield Row(name, second.seconds / first.seconds, None, f"{second.seconds:.1f} s")


def _showing(to: Path) -> Row:
    """Show the issue of the export's middle mail."""
    keys = asfmail.load(to, progress=False).to_arrow("snapshots")["key"].drop_null()
    require(len(keys) > 0, "the mail has no JIRA issue")
    shown = run_command("show", keys[len(keys) // 2].as_py(), str(to))
    summary = run_command("summary", str(to))
    detail = f"{shown.seconds:.1f} against {summary.seconds:.1f} s; {shown.peak}"
    name = "`asfmail show` for an issue, against `asfmail summary`"
    return Row(name, shown.seconds / summary.seconds, None, detail)


def _querying(bench: Bench, to: Path, sought: list[list[str]]) -> Iterator[Row]:
    """Race with the index open and the text in memory. One word is the scan's easiest case."""
    archive = asfmail.load(to, bodies=True, progress=False)
    text = archive.messages["text"]
    archive.search(sought[0][0])
    for words, queries in ("four words", sought), ("one word", [each[:1] for each in sought]):
        searched, scanned = race(
            bench.repeat, partial(_search, archive, queries), partial(_scan, text, queries)
        )
        require(searched.result >= scanned.result > 0, "the search misses what the scan finds")
        own, other = (1000 * each.seconds / len(queries) for each in (searched, scanned))
        detail = f"{own:.1f} against {other:,.0f} ms; {len(text):,} mails"
        name = f"Speed of `archive.search` for {words}, against `str.contains` for each word"
        yield Row(name, other / own, Target("at least", 100), detail)


def _search(archive: asfmail.Archive, queries: list[list[str]]) -> int:
    return sum(not archive.search(" ".join(words)).empty for words in queries)


def _scan(text: pd.Series[str], queries: list[list[str]]) -> int:
    masks = ([text.str.contains(w, case=False, regex=False) for w in words] for words in queries)
    return sum(bool(reduce(and_, each).any()) for each in masks)
