"""The CPU time of each interface on a small and a large input, in a new process with one worker."""

import compileall
import re
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from attrs import frozen

import asfmail
from asfmail.storage.export_directory import INDEX_DIRECTORY
from benchmarks.bench import Bench, require
from benchmarks.contenders import count_exported_mails
from benchmarks.meters import COMMAND_CODE, make_cache_environment, measure_process
from benchmarks.table import Row, Target

type _Measurement = Callable[[], float]
"""Runs a process and returns its CPU seconds."""

_SMALL_SCALE, _APPEND_SCALE = 1 / 40, 5
"""Input sizes, as multiples of `Bench.mails`."""
_MONTH_COUNT = 100
_NO_REGRESSION = Target("at most", 1.05)
_WORD = re.compile(r"\b[a-z]{6,}\b")
_PARSE_CODE = "import asfmail; asfmail.parse(open(sys.argv[1], 'rb').read())"
_READ_CODE = "import asfmail\nfor _ in asfmail.read(sys.argv[1], workers=1): pass"
_LOAD_CODE = (
    "import asfmail; archive = asfmail.load(sys.argv[1], workers=1, progress=False)\n"
    "archive.messages, archive.issues, archive.comments"
)
_MAIL_PARSER_CODE = "import mailparser; mailparser.parse_from_bytes(open(sys.argv[1], 'rb').read())"
_PERCEVAL_CODE = (
    "import logging; from perceval.backends.core.mbox import MBox; logging.disable()\n"
    "for _ in MBox('benchmark', sys.argv[1]).fetch(): pass"
)


@frozen
class _Checkout:
    """A copy of the package, with its own exports and search cache."""

    root: Path
    output_directory: Path

    @property
    def export_directory(self) -> Path:
        return self.output_directory / "export"

    @property
    def cache_directory(self) -> Path:
        return self.output_directory / "cache"

    def measure_code(self, code: str, *arguments: str | Path) -> float:
        return measure_process(
            f"sys.path.insert(0, {str(self.root)!r})\n{code}",
            *arguments,
            environment=make_cache_environment(self.cache_directory),
        )

    def measure_command(self, *arguments: str | Path) -> float:
        return self.measure_code(COMMAND_CODE, *arguments, "--workers", "1")

    def measure_export(self, output_directory: Path, *arguments: str | Path) -> float:
        shutil.rmtree(output_directory, ignore_errors=True)
        return self.measure_command("export", *arguments, "--to", output_directory)

    def measure_append(self, paths: list[Path], output_directory: Path) -> float:
        """Append `paths` to a new copy of `export_directory`."""
        shutil.rmtree(output_directory, ignore_errors=True)
        shutil.copytree(self.export_directory, output_directory)
        return self.measure_command("export", *paths, "--to", output_directory, "--append")

    def measure_indexing(self, query: str) -> float:
        """Search without an index. The other checkout may store its index in the cache."""
        for directory in self.export_directory / INDEX_DIRECTORY, self.cache_directory:
            shutil.rmtree(directory, ignore_errors=True)
        return self.measure_command("search", query, self.export_directory)


def measure_cold_start(bench: Bench) -> Iterator[Row]:
    """Compare the parsing of one mail with the other checkout, or else with mail-parser."""
    path, checkouts = bench.scratch / "one.eml", _prepare_checkouts(bench)
    path.write_bytes(bench.sample[0])
    measurements = [
        {
            "`parse`": partial(checkout.measure_code, _PARSE_CODE, path),
            "`asfmail parse`": partial(checkout.measure_command, "parse", path),
        }
        for checkout in checkouts
    ]
    reference = partial(measure_process, _MAIL_PARSER_CODE, path)
    yield from _compare(bench, "one mail", measurements, "mail-parser", reference)


def measure_interfaces(bench: Bench) -> Iterator[Row]:
    """Compare each interface with the other checkout, or else with Perceval on the same mail."""
    checkouts = _prepare_checkouts(bench)
    for mail_count in max(round(_SMALL_SCALE * bench.mails), 1), bench.mails:
        (path,) = bench.distinct(mail_count)
        for checkout in checkouts:
            checkout.measure_export(checkout.export_directory, path, "--bodies")
        query, item = _choose_query_and_item(checkouts[0].export_directory)
        measurements = [_list_interfaces(checkout, path, query, item) for checkout in checkouts]
        reference = partial(measure_process, _PERCEVAL_CODE, path)
        size = f"{mail_count:,} mails"
        yield from _compare(bench, size, measurements, "Perceval's `MBox.fetch()`", reference)


def measure_append(bench: Bench) -> Iterator[Row]:
    """Compare an append of one file with the other checkout, or else with one export of all."""
    checkouts = _prepare_checkouts(bench)
    full_directory, appended_directory = bench.scratch / "full", bench.scratch / "appended"
    large_target = Target("at most", 0.5 if bench.against else 0.25)
    small_target = _NO_REGRESSION if bench.against else None
    for scale, target in (_SMALL_SCALE, small_target), (_APPEND_SCALE, large_target):
        paths = bench.distinct(round(scale * bench.mails), files=_MONTH_COUNT + 1)
        for checkout in checkouts:
            checkout.measure_export(checkout.export_directory, *paths[:-1])
        mail_count = count_exported_mails(checkouts[0].export_directory)
        name = f"`asfmail export --append` of one file to {_MONTH_COUNT}"
        measurements = [
            {name: partial(checkout.measure_append, paths, appended_directory)}
            for checkout in checkouts
        ]
        reference = partial(checkouts[0].measure_export, full_directory, *paths)
        size = f"{mail_count:,} mails"
        rows = list(_compare(bench, size, measurements, "exporting all", reference))
        require(count_exported_mails(appended_directory) > mail_count, "the append added no mail")
        yield from (row._replace(target=target) for row in rows)


def _prepare_checkouts(bench: Bench) -> list[_Checkout]:
    """Return this checkout and any other one, compiled to bytecode as an installed package is."""
    roots = [Path(asfmail.__file__).parents[1], *filter(None, [bench.against])]
    checkouts = []
    for index, root in enumerate(roots):
        compileall.compile_dir(root / "asfmail", quiet=2)
        checkouts.append(_Checkout(root.resolve(), bench.scratch / f"checkout-{index}"))
    return checkouts


def _list_interfaces(
    checkout: _Checkout, path: Path, query: str, item: str
) -> dict[str, _Measurement]:
    export, command = checkout.export_directory, checkout.measure_command
    return {
        "`read`": partial(checkout.measure_code, _READ_CODE, path),
        "`asfmail parse` to JSON": partial(command, "parse", path),
        "`load` with three tables": partial(checkout.measure_code, _LOAD_CODE, path),
        "`asfmail export`": partial(checkout.measure_export, export.with_name("new"), path),
        "`asfmail metrics` on an export": partial(command, "metrics", export),
        "`asfmail report` on an export": partial(command, "report", export),
        "the first `asfmail search` on an export": partial(checkout.measure_indexing, query),
        "a later `asfmail search` on an export": partial(command, "search", query, export),
        "`asfmail show` on an export": partial(command, "show", item, export),
    }


def _choose_query_and_item(export_directory: Path) -> tuple[str, str]:
    """Return a word of a subject, and an issue key or else a mail id."""
    messages = asfmail.load(export_directory, progress=False).to_arrow("messages")
    words = _WORD.findall(" ".join(messages["subject"].drop_null().to_pylist()).lower())
    require(bool(words), "no subject has a word of six letters")
    items = messages["key"].drop_null().to_pylist() or messages["id"].to_pylist()
    return words[len(words) // 2], items[len(items) // 2]


def _compare(
    bench: Bench,
    size: str,
    measurements: Sequence[Mapping[str, _Measurement]],
    reference_name: str,
    reference: _Measurement,
) -> Iterator[Row]:
    """Yield a row for each interface. `measurements` has a dictionary for each checkout.

    `reference` is the baseline of all interfaces unless there is a second checkout.
    """
    own, *others = measurements
    baselines = others[0] if others else dict.fromkeys(own, reference)
    times: dict[_Measurement, list[float]] = {
        measurement: [] for name in own for measurement in (own[name], baselines[name])
    }
    for _ in range(bench.repeat):
        for measurement, samples in times.items():
            samples.append(measurement())
    baseline_name = "the other checkout" if others else reference_name
    for name in own:
        seconds, baseline_seconds = min(times[own[name]]), min(times[baselines[name]])
        yield Row(
            f"CPU time of {name}, {size}, against {baseline_name}",
            seconds / baseline_seconds,
            _NO_REGRESSION if others else None,
            f"{seconds:.2f} against {baseline_seconds:.2f} s",
        )
