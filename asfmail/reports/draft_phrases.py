"""Formats the sentences of the draft that a chair sends to the board or the Incubator."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby

from asfmail.metrics.wording import format_count, format_day, format_month_label, join_words
from asfmail.reports.values import Appointment, ReleaseEntry, ReportData
from asfmail.tables.months import to_month_index

_MAX_NAMES = 10


def format_month_name(name: str) -> str:
    """Return `February 2014` for `2014-02`."""
    return format_month_label(to_month_index(date.fromisoformat(f"{name}-01")))


def ensure_period(text: str) -> str:
    return text if text.endswith((".", "!", "?", "…")) else f"{text}."


def describe_roster(report: ReportData) -> str:
    """Return a sentence with the roster's committer and PMC counts, or "" if it has none."""
    counts = (report.about.committers, "committer"), (report.about.pmc_members, "PMC member")
    known = [format_count(count, noun) for count, noun in counts if count]
    month = report.about.roster_month
    suffix = f" of {format_month_name(month)}" if month else ""
    return f"The ASF's roster{suffix} lists {join_words(known)}." if known else ""


def describe_appointments(report: ReportData) -> Iterator[str]:
    """Yield sentences on the period's appointments, or else on the latest ones."""
    membership = report.membership
    pmc = "PPMC member" if report.about.is_podling else "PMC member"
    for role, new, last in (
        (pmc, membership.new_pmc_members.entries, membership.last_pmc_members),
        ("committer", membership.new_committers.entries, membership.last_committers),
    ):
        for day, group in groupby(new or last, lambda each: each.date):
            people, when = list(group), format_day(day)
            is_announced, names = any(each.url for each in people), _format_names(people)
            if not is_announced and role == pmc and day.isoformat()[:7] == report.about.founded:
                later = "" if new else " No later addition to it is on record."
                yield f"The PMC was formed on {when}.{later}"
            elif new:
                verb = f"were added as {role}s" if people[1:] else f"was added as a {role}"
                yield f"{names[0].upper()}{names[1:]} {verb} on {when}."
            else:
                verb = f"{role}s on record are" if people[1:] else f"{role} on record is"
                remark = _format_gap_remark(report, day, is_in_roster=role == pmc)
                yield f"The newest {verb} {names}, added on {when}.{remark}"
        if not (new or last):
            yield f"The date on which the newest {role} was added is not known. (for the chair)"
    for each in membership.new_chairs.entries:
        yield f"{each.name} was announced as the chair on {format_day(each.date)}."


def _format_names(people: Sequence[Appointment]) -> str:
    if len(people) > _MAX_NAMES:
        return f"more than {_MAX_NAMES} people"
    return join_words(each.name for each in people)


def _format_gap_remark(report: ReportData, day: date, is_in_roster: bool = False) -> str:
    """Return a remark for the chair if mail after `day` is missing, else ""."""
    gap, about = report.membership.missing_until, report.about
    roster_month = about.roster_month or ""
    is_known = is_in_roster and about.founded and gap and gap.isoformat()[:7] <= roster_month
    is_missing = gap and gap > day and not is_known
    return " (for the chair: check this, since later mail is missing)" if is_missing else ""


def iter_release_remarks(report: ReportData) -> Iterator[str]:
    """Yield a remark for the chair for each indication of a missing release."""
    if report.releases.entries and report.releases.reason:
        yield "(for the chair: some mail is missing, so check that these are all)"
    for vote in report.votes.entries:
        if vote.unreleased:
            yield f"(for the chair: no release is on record for “{vote.subject}”)"


def describe_release(release: ReleaseEntry) -> str:
    verb = "was released" if release.announced else "passed its release vote"
    return f"{release.name} {verb} on {format_day(release.date)}."


def describe_last_release(report: ReportData) -> str:
    if not (last := report.last_release):
        return "The date of the last release is not known. (for the chair)"
    verb = "released" if last.announced else "whose release vote passed"
    when, remark = format_day(last.date), _format_gap_remark(report, last.date)
    return f"The last release on record is {last.name}, {verb} on {when}.{remark}"
