"""What each figure of a generated history must be. It shares no code with the library."""

from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from fractions import Fraction

from tests.metrics.histories import DAY, KIND_OF, STOP

TICK = timedelta(microseconds=1)
MERGES = ("merged", "merged by push")
CLOSES = ("closed", "closed by push")
OPEN = ("opened", "reopened")


def span(period):
    """Return the first moment of a named period, and the first moment after it."""
    year, _, part = period.partition("-")
    if part.startswith("W"):
        start = datetime.fromisocalendar(int(year), int(part[1:]), 1).replace(tzinfo=UTC)
        return start, start + 7 * DAY
    if part.startswith("Q"):
        first, months = 3 * int(part[1]) - 3, 3
    else:
        first, months = (int(part) - 1, 1) if part else (0, 12)
    return _month(int(year), first), _month(int(year), first + months)


def _month(year, index):
    return datetime(year + index // 12, index % 12 + 1, 1, tzinfo=UTC)


def median(cases):
    """Return the Kaplan-Meier median, in seconds, of pairs of a duration and whether it waits."""
    share, times = Fraction(1), []
    for time in sorted({time for time, waiting in cases if not waiting}):
        watched = sum(each >= time for each, _ in cases)
        if 10 * watched < len(cases):
            break
        share *= 1 - Fraction(cases.count((time, False)), watched)
        if share <= Fraction(1, 2):
            times.append(time.total_seconds())
        if share < Fraction(1, 2):
            break
    return round(sum(times) / len(times)) if times else None


def _by(name, events):
    found = defaultdict(list)
    for each in events:
        found[getattr(each, name)].append(each)
    return found


def _half(people):
    """Return the fewest people who account for half of a list of names."""
    counts, found = Counter(people), []
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        if 2 * sum(counts[each] for each in found) < len(people):
            found.append(name)
    return found


def expected(events, period):
    """Return what each metric and tracker counts in a period. It sees no later event.

    A median has pairs of a duration and whether it waits. Other metrics have the items' names,
    with a Message-ID for a mail.
    """
    start, stop = span(period)
    before = span(f"{start - DAY:%Y}")[0] if "-" not in period else start - 7 * DAY
    if "-" in period and "W" not in period:
        before = _month(start.year, start.month - 1 - (3 if "Q" in period else 1))
    end = min(stop, STOP) - TICK
    past = [each for each in events if each.time <= end]
    sources = _by("source", past)
    found = {
        (name, tracker): items
        for tracker in KIND_OF
        for name, items in _work(tracker, _by("item", sources[tracker]), start, end).items()
    }
    others = _mail(past, start, before) | _project(sources, start, end)
    return found | {(name, None): items for name, items in others.items()}


def _work(tracker, lives, start, end):
    found = defaultdict(list)
    issues = tracker not in ("pull_requests", "reviews")
    for item, life in lives.items():
        first, moves = life[0], [each for each in life if each.action != "commented"]
        if [each.action for each in moves[-2:]] == ["resolved", "deleted"]:
            moves.pop()  # the work was done all the same
        last, others = moves[-1], [each for each in life if each.person not in (None, first.person)]
        is_open, is_new = last.action in OPEN, first.time >= start
        way = last.action if last.time >= start else None
        answer = next((each for each in others if each.action != "deleted"), None)
        is_idle = first.assignee and end - life[-1].time > 30 * DAY
        rules = {
            "issues_opened": is_new,
            "issues_resolved": way == "resolved",
            "issues_deleted": way == "deleted",
            "issues_open": is_open,
            "reopened_issues": way == "reopened",
        }
        if tracker == "jira":
            rules |= {"stale_issues": is_open and is_idle, "active_issues": life[-1].time >= start}
            rules |= {"sprints": False}
        if not issues:
            is_overdue = not answer and end - first.time >= 7 * DAY
            rules = {
                "pull_requests_opened": is_new,
                "pull_requests_merged": way in MERGES,
                "pull_requests_closed": way in CLOSES,
                "pull_requests_ended": way in MERGES + CLOSES,
                "pull_requests_open": is_open,
                "unanswered_pull_requests": is_open and is_overdue,
            }
            said = {e.person for e in others if e.action == "commented" and e.time >= start}
            found["reviews"] += [item] * len(said)
            found["reviewers"] += said
        for name, applies in rules.items():
            found[name] += [item] * bool(applies)
        done = [(last.time - first.time, False)] * (way in ("resolved", *MERGES))
        found["median_time_to_resolve" if issues else "median_time_to_merge"] += done
        if issues:
            found["median_time_with_open"] += (
                done or [(end - first.time, True)] * is_open
            ) * is_new
        until = answer.time if answer else moves[1].time if moves[1:] else end
        found["median_first_response"] += [(until - first.time, not answer)] * is_new
    if not issues:
        found["core_reviewers"] = _half(found["reviewers"])
        found["reviewers"] = set(found["reviewers"])
    return found


def _mail(past, start, before):
    now = [each for each in past if each.time >= start]
    commits = [each for each in now if each.action == "main"]
    authors = [each.person for each in commits]
    senders = [each.person for each in now if each.person]
    people, earlier = set(senders), {each.person for each in past if each.time < start} - {None}
    previous = {each.person for each in past if before <= each.time < start} - {None}
    mails = {
        "mails": now,
        "mails_by_people": [each for each in now if each.person],
        "caused_by_people": [each for each in now if each.person and each.kind != "discussion"],
        "machine_mails": [each for each in now if not each.person],
        "other_mails": [each for each in now if each.kind in ("discussion", "notice")],
        "unread_mails": [each for each in now if each.kind == "notice"],
    }
    for kind in (*KIND_OF.values(), "commit", "build", "discussion", "notice"):
        mails[f"{kind}_mails"] = [each for each in now if each.kind == kind]
    return {
        **{name: [each.record.mail.message_id for each in own] for name, own in mails.items()},
        "commits": [each.item for each in commits],
        "commits_by_people": [each.item for each in commits],
        "commit_authors": set(authors),
        "core_authors": _half(authors),
        "threads": {each.item for each in mails["discussion_mails"]},
        "people": people,
        "senders": people,
        "core_senders": _half(senders),
        "new_people": people - earlier,
        "returning_people": (people & earlier) - previous,
        "departed_people": previous - people,
    }


def _project(sources, start, end):
    runs = (each for each in sources["build"] if each.time >= start and each.action != "aborted")
    votes = _by("item", sources["vote"])
    return {
        "red_builds": [
            job for job, own in _by("item", runs).items() if own[-1].action != "success"
        ],
        "releases": [
            each.record.mail.subject.partition("Apache ")[2]
            for each in sources["vote"]
            if each.action == "passed" and each.time >= start
        ],
        "votes": [
            id
            for id, own in votes.items()
            if own[-1].time >= start or own[-1].action in ("called", "replied")
        ],
        "unanswered_threads": [
            id
            for id, own in (_by("item", sources["thread"]) | votes).items()
            if start <= own[0].time <= end - 7 * DAY and len({each.person for each in own}) == 1
        ],
    }
