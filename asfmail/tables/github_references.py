"""Resolution of GitHub references: renamed repositories, and `#123` in commit messages."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from asfmail.engine.context import BuildContext
from asfmail.engine.table import match_any
from asfmail.facts.commits import CLOSING_REFERENCE
from asfmail.facts.texts import iter_complete_matches
from asfmail.tables.github import GITHUB, GitHubRow
from asfmail.utils.patterns import pattern


class NumberedItem(Protocol):
    """The fields of a mail that identify its pull request or issue."""

    @property
    def number(self) -> int | None: ...
    @property
    def repository(self) -> str | None: ...
    @property
    def thread(self) -> str | None: ...
    @property
    def title(self) -> str | None: ...


def format_item_name(location: str | None, number: int | None) -> str:
    """Return `apache/otter#7` for a repository, or `gerrit#7` for a review system."""
    return f"{location or ''}#{number}"


def get_short_name(repository: str | None) -> str:
    """Return `otter` for `apache/incubator-otter` and for `otter`."""
    return (repository or "").lower().rpartition("/")[2].removeprefix("incubator-")


def resolve_renames(
    mails: Iterable[tuple[int | None, str | None, str | None, str | None]],
) -> dict[tuple[int | None, str | None], str]:
    """Return the last name of the repository for each number and name that the mails print.

    `mails` has the number, repository, thread and title of each mail, in time order. A repository
    counts as renamed if the other three stay the same. A mail that names no repository belongs to
    the only one with its number, if there is just one.
    """
    names: list[str] = []
    items: dict[int | None, dict[str, int]] = defaultdict(dict)
    """For each number and short name, an index into `names`."""
    name_indices: dict[tuple[int | None, str | None], int] = {}
    threads: dict[int, int] = {}  # by a hash, which takes far less memory than the texts
    for number, repository, thread, title in mails:
        if not repository:
            continue
        thread_hash = hash((number, thread or repository, title))
        thread_index = threads.get(thread_hash, len(names))
        index = items[number].setdefault(get_short_name(repository), thread_index)
        names[index : index + 1] = [repository]
        threads[thread_hash] = name_indices[number, repository] = index
    for number, indices in items.items():
        if len(set(indices.values())) == 1:
            name_indices[number, None] = min(indices.values())
    return {key: names[index] for key, index in name_indices.items()}


def group_by_repository[Value](
    values: Sequence[Value], get_row: Callable[[Value], NumberedItem]
) -> dict[str | None, list[Value]]:
    """Split the values of one number, which are in time order, by their repository's last name."""
    rows = list(map(get_row, values))
    names = resolve_renames((row.number, row.repository, row.thread, row.title) for row in rows)
    groups: dict[str | None, list[Value]] = defaultdict(list)
    for value, row in zip(values, rows, strict=True):
        groups[names.get((row.number, row.repository))].append(value)
    return groups


# #12, but not tide#12, which may be of another repository, nor the build or bug #12
_NUMBER = pattern(
    r"""(?ix) \# (?<! (?: [\w&/] | \b (?: build | bug | bz | run | step | comment ) :? \s ) \# )
    (?P<number> [1-9] [0-9]{0,8}+ ) \b"""
)
# The forms that GitHub and the ASF's merge scripts write. A plain "Closes #12" may close an issue.
# Fix the dam (#12)   |   Merge pull request #12   |   This closes #12   |   Closes #12 from ann/dam
_PULL_REFERENCE = pattern(
    r"""(?ix) \# (?: (?<= \b (?: merge \s pull \s request | this \s closes ) :? \s \# )
      | (?<= \A [^\n]{0,300} \( \# ) (?= \d++ \) (?: \ \(\#\d++\) )*+ \ *+ (?: \r?\n | \Z ) )
      | (?<= \b closes \s \# ) (?= \d++ \s from \s [\w-]++ / ) )"""
)
# The title that GitHub gives a merge. In "Fix it (#12) (#15)", 12 is the original of a backport.
_MERGE_TITLE = pattern(
    r"""(?x) Merge\ pull\ request\ \# (?P<number> [0-9]{1,9}+ ) \ from\b
    | [^\n]{0,300} \(\# (?P<number> [0-9]{1,9}+ ) \) \ *+ (?: \r?\n | \Z )"""
)


class PullRequestResolver:
    """Distinguishes pull request numbers from issue numbers. Get it with `context.get_cached`."""

    def __init__(self, context: BuildContext) -> None:
        row, targets = GitHubRow, match_any(GitHubRow.target, "pull_request", "issue")
        items = set(context.select(GITHUB, row.repository, row.number, row.target, where=targets))
        pulls = [(name, number) for name, number, target in items if target == "pull_request"]
        self._pulls = {(get_short_name(name), number) for name, number in pulls}
        self._issues = {(get_short_name(name), number) for name, number, _ in items} - self._pulls
        names = sorted({name for name, _ in pulls if name})
        self._full_names = {name.lower().removeprefix("apache/"): name for name in names}

    def find_pull_numbers(
        self, message: str | None, repository: str | None, is_truncated: bool
    ) -> list[int]:
        """Return the numbers in `message` that GitHub mail or their syntax shows to be pulls."""
        if not message or "#" not in message:
            return []
        name, numbers = get_short_name(repository), []
        for match in iter_complete_matches(_NUMBER, message, is_truncated):
            key = name, int(match["number"])
            is_pull = key in self._pulls or _PULL_REFERENCE.match(message, match.start())
            if is_pull and key not in self._issues:
                numbers.append(key[1])
        return list(dict.fromkeys(numbers))

    def find_own_pull(
        self, message: str, repository: str | None, merges: Sequence[int]
    ) -> int | None:
        """Return the pull request that a commit came from, or `None` if `message` is ambiguous.

        `merges` is `CommitFact.merges`, which excludes discarded pull requests.
        """
        if title := _MERGE_TITLE.match(message):
            number = int(title["number"])
        else:
            closings = [m for m in CLOSING_REFERENCE.finditer(message) if not m["is_merge"]]
            closings = [match for match in closings if match["origin"]] or closings
            numbers = {int(match["number"]) for match in closings}
            is_explicit = any(match["is_own"] or match["origin"] for match in closings)
            if len(numbers) != 1 or not is_explicit or any(match["more"] for match in closings):
                return None
            if (number := numbers.pop()) not in merges:
                return None
        return number if number in self.find_pull_numbers(message, repository, False) else None

    def get_full_name(self, repository: str) -> str | None:
        """Return `apache/otter` for a commit's `otter`, if GitHub mail shows that repository."""
        return self._full_names.get(repository.lower())
