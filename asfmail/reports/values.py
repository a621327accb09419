"""The data classes of a report. Their text is sanitized, and their URLs are http or https."""

from datetime import date, datetime, timedelta
from typing import Any

from attrs import evolve, field, frozen

from asfmail.records.base import Record
from asfmail.storage.access import InputPermissions
from asfmail.storage.conversion import to_json_value


@frozen(repr=False, kw_only=True)
class Figure(Record):
    """A count for the period and the previous one. Each is `None` if it is unknown."""

    value: int | None = None
    before: int | None = None
    at_least: int | None = None
    """A lower bound, if the figure is not exact."""
    reason: str | None = None
    """Why there is no `value`, or why it is not exact."""
    before_reason: str | None = None


@frozen(repr=False, kw_only=True)
class MedianFigure(Record):
    """A median duration for the period and the previous one, with its sample size."""

    value: timedelta | None = None
    before: timedelta | None = None
    sample: int = 0
    reason: str | None = None


@frozen(repr=False, kw_only=True)
class Listing[Entry](Record):
    """The first entries out of `total`, which is `None` if it is unknown."""

    total: int | None = None
    entries: tuple[Entry, ...] = ()
    since: date | None = None
    """The first day of the searched range, if it differs from the period's."""
    reason: str | None = None


@frozen(repr=False, kw_only=True)
class Series(Record):
    name: str
    values: tuple[int | None, ...]
    """One for each label of the chart. `None` where the mail is missing."""


@frozen(repr=False, kw_only=True)
class Chart(Record):
    title: str
    unit: str
    style: str
    """`stacked`, `grouped` or `line`."""
    step: str
    """`day`, `week`, `month`, `quarter` or `year`."""
    starts: tuple[date, ...]
    """The first day of each step."""
    series: tuple[Series, ...]
    incomplete: tuple[int, ...]
    """The indexes of the steps whose mail is missing, wholly or in part."""


@frozen(repr=False, kw_only=True)
class Flow(Record):
    """The figures of one tracker or review tool."""

    source: str
    """`jira`, `bugzilla`, `github_issue`, `pull_request` or `review`."""
    tracker: str
    """Its name in `metrics` and `transitions`."""
    opened: Figure
    finished: Figure
    """Resolved, or merged."""
    closed: Figure | None
    """Merged or not. `None` for issues and bugs."""
    backlog: Figure
    """Those still open at the period's end, of those opened since `backlog_since`."""
    backlog_since: date | None
    first_response: MedianFigure
    """Of those opened in the period, counting those that still wait at its end."""
    time_to_finish: MedianFigure
    """Of those finished in the period."""
    charts: tuple[Chart, ...]


@frozen(repr=False, kw_only=True)
class SprintEntry(Record):
    """A sprint's issue counts. The last four are `None` if it continued after the period."""

    name: str
    start: date | None
    planned: int | None
    added: int | None
    removed: int | None
    resolved: int | None
    carried_over: int | None


@frozen(repr=False, kw_only=True)
class ReleaseEntry(Record):
    name: str
    date: date
    announced: bool
    """False if it is inferred from its vote."""
    url: str | None


@frozen(repr=False, kw_only=True)
class VoteEntry(Record):
    """A vote as of the period's end."""

    subject: str
    date: date
    url: str | None
    outcome: str | None
    """`passed`, `failed` or `cancelled` as announced. Without a result it is `open` or `replaced`,
    and it is `None` if a result names no outcome."""
    plus_one: int | None
    """This and the next two are `None` for a closed vote whose ballots are not in the mail."""
    minus_one: int | None
    binding_plus_one: int | None
    """The +1s that the voter, the result or the roster shows to be binding."""
    announced_plus_one: int | None
    short: bool | None
    """A release vote has too few binding +1. `None` if that depends on who is binding."""
    announced_binding_plus_one: int | None = None
    replaced: bool = False
    """A later vote on the same subject had started."""
    unreleased: bool = False
    """A release vote passed, or has had three +1 for two weeks, and the mail shows no release."""


@frozen(repr=False, kw_only=True)
class Concern(Record):
    """A pull request, thread, issue or build job that needs attention."""

    name: str | None
    title: str | None
    url: str | None
    person: str | None
    """Its author or assignee."""
    since: date
    days: int
    """From `since` to the period's end, or to the end of its mail."""


@frozen(repr=False, kw_only=True)
class Attention(Record):
    unanswered_pull_requests: Listing[Concern]
    unanswered_threads: Listing[Concern]
    stale_issues: Listing[Concern]
    reopened_issues: Listing[Concern]
    red_builds: Listing[Concern]


@frozen(repr=False, kw_only=True)
class NamedCount(Record):
    name: str
    count: int


@frozen(repr=False, kw_only=True)
class Concentration(Record):
    """The number of people who account for half of the mails, commits or reviews."""

    half: int | None = None
    people: int | None = None
    total: int | None = None
    leaders: tuple[NamedCount, ...] = ()
    reason: str | None = None


@frozen(repr=False, kw_only=True)
class BusyThread(Record):
    subject: str
    url: str | None
    mails: int
    people: int


@frozen(repr=False, kw_only=True)
class Community(Record):
    new: Listing[str]
    """Not seen in any earlier mail. If it has `since`, not all mail before that day is used."""
    returning: Listing[str]
    """Seen earlier, but not in the period before."""
    departed: Listing[str]
    """Seen in the period before, but not in this one."""
    mails: Concentration
    """Those that people wrote or caused."""
    commits: Concentration
    reviews: Concentration
    busiest_threads: Listing[BusyThread]


@frozen(repr=False, kw_only=True)
class ProjectInfo(Record):
    """The project in the ASF's roster. Without a roster, only `is_podling` is known."""

    description: str | None = None
    founded: str | None = None
    """The month in which its committee was established, such as `2014-02`."""
    incubating_since: str | None = None
    is_podling: bool = False
    """It was in the Incubator at the period's end."""
    committers: int | None = None
    pmc_members: int | None = None
    roster_month: str | None = None
    """The roster's last month, in which it counted the committers and the PMC members."""
    schedule: str | None = None
    """A sentence on how the period fits the months in which the project reports."""


@frozen(repr=False, kw_only=True)
class Appointment(Record):
    name: str
    date: date
    url: str | None
    """That of the announcement. `None` if only the roster shows the appointment."""


@frozen(repr=False, kw_only=True)
class Membership(Record):
    new_committers: Listing[Appointment] = Listing()
    new_pmc_members: Listing[Appointment] = Listing()
    new_chairs: Listing[Appointment] = Listing()
    last_committers: tuple[Appointment, ...] = ()
    """Those of the last day, up to the period's end, on which one is known to have been added."""
    last_pmc_members: tuple[Appointment, ...] = ()
    missing_until: date | None = None
    """The last day, up to the period's end, whose mail and announcements are missing."""


@frozen(repr=False, kw_only=True)
class Omission(Record):
    """Figures that are unknown or not exact, and why."""

    figures: str
    reason: str


@frozen(repr=False, kw_only=True)
class EvidenceItem(Record):
    """One item of a figure, as `explain` lists it."""

    name: str | None
    title: str | None
    url: str | None
    person: str | None
    date: date | None
    duration: timedelta | None
    parts: int | None
    waiting: bool
    uncertain: bool


@frozen(repr=False, kw_only=True)
class Evidence(Record):
    """The items of one figure."""

    metric: str
    tracker: str | None
    total: int
    lines: tuple[EvidenceItem, ...]
    """The first of `total`."""
    is_minimum: bool
    """Whether `total` is a lower bound because mail is missing."""
    end: date | None
    """The last day of the period that the figure's mail covers."""
    uncertainty: str | None
    """A sentence on the items that may not count."""


@frozen(repr=False, kw_only=True)
class Dates(Record):
    name: str
    since: datetime
    until: datetime


@frozen(repr=False, kw_only=True)
class ReportData(Record):
    """A report's data. `period` and `before` are `None` if no mail has a date."""

    _brief = ("project", "period")

    project: str | None
    period: Dates | None
    before: Dates | None
    as_of: date | None
    """The day whose state it shows: the period's last, or that of its last mail."""
    mails: int
    """The number of mails in the period."""
    lists: tuple[NamedCount, ...]
    """The busiest lists of the period, by name and not by address."""
    caution: str | None
    """A warning that is displayed above all figures."""
    headline: dict[str, Figure] = field(hash=False)
    headline_sources: tuple[str, ...]
    """The `source` of the headline's issue tracker and review tool: the busiest of each."""
    activity: Chart | None
    releases: Listing[ReleaseEntry]
    last_release: ReleaseEntry | None
    """The last one up to the period's end, unless the report does not use some mail after it."""
    votes: Listing[VoteEntry]
    flows: tuple[Flow, ...]
    sprints: Listing[SprintEntry]
    attention: Attention
    community: Community
    missing_months: tuple[str, ...]
    """The months without mail in the two periods."""
    lacks: tuple[str, ...]
    """Notes on the figures' limitations. `caution` repeats the gaps of the period."""
    about: ProjectInfo = ProjectInfo()
    membership: Membership = Membership()
    left_out: tuple[Omission, ...] = ()
    _evidence: tuple[Evidence, ...] = field(default=(), alias="_evidence")
    """The items that the HTML lists for each figure. They are omitted from the JSON."""
    _inputs: InputPermissions = field(factory=InputPermissions, alias="_inputs", eq=False)

    def to_dict(self) -> dict[str, Any]:
        """Return the report as JSON values. `headline_limits` explains null or partial figures."""
        values = to_json_value(evolve(self, _evidence=(), _inputs=InputPermissions()))
        del values["_evidence"], values["_inputs"]
        limits = values["headline"]
        values["headline"] = {
            name: {key: figure.pop(key) for key in ("value", "before")}
            for name, figure in limits.items()
        }
        return {"format": 1, **values, "headline_limits": limits}
