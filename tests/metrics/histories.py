"""Generates nine months of a project's mail from a seed. All people and mail are invented.

Each kind of mail is busy enough in each month for a removed month to be noticeable.
"""

import random
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import count, pairwise, product
from typing import NamedTuple

import asfmail
from asfmail import (
    Address,
    BugzillaNotification,
    Build,
    BuildNotification,
    Change,
    Comment,
    CommitNotification,
    GitHubNotification,
    OtherMail,
    Review,
    ReviewNotification,
)
from tests.making import activity, block, commit, jira, mail

SECOND, DAY = timedelta(seconds=1), timedelta(days=1)
MONTH_STARTS = [datetime(2024 + at // 12, at % 12 + 1, 1, tzinfo=UTC) for at in range(9, 19)]
FIRST, STOP = MONTH_STARTS[0], MONTH_STARTS[-1]
"""The mail runs from 1 October 2024 to 30 June 2025."""
KIND_OF = {
    "jira": "jira",
    "bugzilla": "bugzilla",
    "github_issues": "github",
    "pull_requests": "github",
    "reviews": "review",
}
LIST_OF = {
    "jira": "issues",
    "bugzilla": "issues",
    "github": "github",
    "review": "reviews",
    "commit": "commits",
    "build": "commits",
    "discussion": "dev",
    "notice": "dev",
}
_NAMES = [
    f"{given} {family}"
    for given, family in product(
        ("Ansa", "Borin", "Celu", "Dorit", "Emric", "Fenna"),
        ("Ashgrove", "Birchall", "Coldwell", "Dunmore", "Elmsley"),
    )
]
_ENDS = {
    "jira": ["resolved"] * 5 + ["deleted"],
    "bugzilla": ["resolved"],
    "github_issues": ["resolved"],
    "pull_requests": ["merged", "merged", "closed", "closed", "merged by push", "closed by push"],
    "reviews": ["merged", "merged", "closed"],
}
_CALL = "Please vote.\n\n[ ] +1 Release it\n[ ] -1 Do not\n"


class Event(NamedTuple):
    """What happened, and the one mail that reports it."""

    time: datetime
    kind: str
    source: str
    """A tracker, or `commit`, `build`, `thread`, `vote`, `release` or `notice`."""
    item: str
    action: str
    person: str | None
    record: object
    assignee: str | None = None


@cache
def history(seed):
    """Return the events of a seed in time order."""
    return _Generator(seed).events()


@cache
def archive_of(seed):
    return loaded(history(seed))


@cache
def figures_of(seed, by):
    return figures(archive_of(seed), by)


def loaded(events):
    return asfmail.load([each.record for each in events])


def plain(frame):
    """Return a DataFrame's rows as named tuples, with `None` for every null."""
    return list(frame.astype(object).where(frame.notna(), None).itertuples(index=False))


def figures(archive, by):
    """Return the rows of `metrics` by period, metric and tracker."""
    return {row[:3]: row for row in plain(archive.metrics(by))}


class _Generator:
    def __init__(self, seed):
        self.random, self.found, self.numbers = random.Random(seed), [], count(1)
        names = self.random.sample(_NAMES, len(_NAMES))
        # Newcomers join in every month, and others take a break.
        self.present = [
            self.random.sample(names[: 10 + 2 * at], 7) for at in range(len(_NAMES) // 3)
        ]

    def events(self):
        for tracker in KIND_OF:
            for number, time in enumerate(self.starts(14), start=1):
                self.work(tracker, number + 500 * (tracker == "github_issues"), time)
        for time in self.starts(22):
            self.commit(time)
        for job in range(6):
            for time in self.starts(4):
                self.build(time, f"Otter-Job{job}")
        for time in self.starts(12):
            self.thread(time)
        for number, time in enumerate(self.starts(1)):
            self.release(time, f"Apache Otter 1.{number}.0")
        for day in range((STOP - FIRST).days):
            time = FIRST + (day + 0.5) * DAY
            sent = self.mail(time, "notice", subject="Nightly report")
            self.add("notice", "", "sent", None, OtherMail(mail=sent))
        return sorted(self.found, key=lambda each: each.time)

    def starts(self, monthly):
        """Return some times of each month, many of them at the very edge of a day or the month."""
        times = set()
        for start, stop in pairwise(MONTH_STARTS):
            for _ in range(monthly):
                time = start + self.random.randrange((stop - start) // SECOND) * SECOND
                edge = self.random.choice([start, stop - SECOND])
                times.add(self.random.choice([time] * 5 + [self.day_edge(time)] * 4 + [edge]))
        return sorted(times)

    def day_edge(self, time):
        return time.replace(hour=0, minute=0, second=0) + self.random.choice([0, 86399]) * SECOND

    def after(self, time, days=6):
        later = time + DAY / 24 + round(self.random.expovariate(1 / days) * 86400) * SECOND
        edge = self.day_edge(later)
        return edge if edge > time + DAY / 24 and self.random.random() < 0.4 else later

    def person(self, time):
        return self.random.choice(self.present[sum(time >= each for each in MONTH_STARTS[1:])])

    def mail(self, time, kind, person=None, **fields):
        address = f"{(person or 'robot').lower().replace(' ', '.')}@example.org"
        return mail(
            time,
            message_id=f"<{next(self.numbers)}@example.org>",
            sender=Address(person, address),
            list_address=f"{LIST_OF[kind]}@otter.apache.org",
            **fields,
        )

    def add(self, source, item, action, person, record, assignee=None):
        kind = KIND_OF.get(source, source if source in LIST_OF else "discussion")
        if (time := record.mail.date) < STOP:
            self.found.append(Event(time, kind, source, item, action, person, record, assignee))

    def work(self, tracker, number, time):
        """Add the life of an issue, a bug, a pull request or a change."""
        write, author, chance = getattr(self, tracker), self.person(time), self.random.random
        assignee = self.person(time) if chance() < 0.6 else None
        write(time, number, "opened", author, author, assignee)
        while True:
            for _ in range(self.random.choice([0, 1, 1, 2, 3])):
                time = self.after(time, 4)
                person = author if chance() < 0.3 else self.person(time)
                write(time, number, "commented", person, author, assignee)
            if chance() < 0.2:
                return
            time, end = self.after(time), self.random.choice(_ENDS[tracker])
            write(time, number, end, self.person(time), author, assignee)
            time = self.after(time)
            if tracker == "jira" and end == "resolved" and chance() < 0.1:
                write(time, number, "deleted", self.person(time), author, assignee)
                return
            if end not in ("resolved", "closed") or chance() < 0.6:
                return
            write(time, number, "reopened", author, author, assignee)

    def jira(self, time, number, action, person, author, assignee):
        key, event = f"OTTER-{number}", action.replace("opened", "created", action == "opened")
        record = jira(
            time,
            event,
            *[Change("resolution", None, "Fixed")] * (action == "resolved"),
            key=key,
            actor=person,
            mail=self.mail(time, "jira"),
            assignee=assignee,
            assigned=assignee is not None,
            issue=block(reporter=author),
            comment=Comment(body=f"On {key}") if action == "commented" else None,
        )
        self.add("jira", key, action, person, record, assignee)

    def bugzilla(self, time, number, action, person, *_):
        changes = {
            "opened": [("status", None, "NEW")],
            "resolved": [("status", "NEW", "RESOLVED"), ("resolution", "---", "FIXED")],
            "reopened": [("status", "RESOLVED", "NEW"), ("resolution", "FIXED", "---")],
        }.get(action, [])
        record = BugzillaNotification(
            mail=self.mail(time, "bugzilla", subject=f"[Bug {number}] Dam leaks"),
            bug_id=number,
            event="created" if action == "opened" else "updated",
            actor=person,
            person=person,
            changes=tuple(Change(field=field, old=old, new=new) for field, old, new in changes),
            comment=Comment(body="Seen it") if action == "commented" else None,
        )
        self.add("bugzilla", f"Bug {number}", action, person, record)

    def github_issues(self, time, number, action, person, *_):
        record = self.github(time, number, action.replace("resolved", "closed"), person, "issue")
        self.add("github_issues", f"apache/otter#{number}", action, person, record)

    def pull_requests(self, time, number, action, person, *_):
        said = action
        if action == "merged by push":
            self.commit(time, number)
        if action.endswith("by push"):
            said, person = "closed", None
        elif action == "reopened":
            said = self.random.choice(["opened", "reopened"])
        record = self.github(time, number, said, person, "pull_request")
        self.add("pull_requests", f"apache/otter#{number}", action, person, record)

    def github(self, time, number, action, person, target):
        user = person or "asfgit"
        told = activity(action, number=number, target=target, user=user, url=None, title="Dam")
        sent = self.mail(time, "github")
        return GitHubNotification(mail=sent, actor=user, person=person, github=told)

    def reviews(self, time, number, action, person, *_):
        told = Review(system="gerrit", action=action, number=number, title="Patch the dam")
        sent = self.mail(time, "review")
        record = ReviewNotification(mail=sent, actor=person, person=person, review=told)
        self.add("reviews", f"gerrit#{number}", action, person, record)

    def commit(self, time, closes=None):
        """Add a commit, which may reach a second branch later."""
        id, person = f"{self.random.getrandbits(160):040x}", self.person(time)
        text = f"Patch the dam\n\nCloses #{closes}" if closes else "Patch the dam"
        for branch in ["main", "branch-1.x"][: 1 + (self.random.random() < 0.3)]:
            told = commit(text, id=id, author=person, branch=branch)
            sent = self.mail(time, "commit")
            record = CommitNotification(mail=sent, actor=person, person=person, commits=(told,))
            self.add("commit", id, branch, person, record)
            time = self.after(time)

    def build(self, time, job):
        result = self.random.choice(["success", "success", "failure", "unstable", "aborted"])
        told = Build(system="jenkins", job=job, number=next(self.numbers), result=result)
        record = BuildNotification(mail=self.mail(time, "build"), build=told)
        self.add("build", job, result, None, record)

    def write(self, time, source, action, subject, text, first=None):
        person, parent = self.person(time), first and first.message_id
        fields = {"subject": subject, "body": text, "in_reply_to": parent}
        sent = self.mail(time, "discussion", person, **fields)
        record = OtherMail(mail=sent, actor=person, person=person)
        self.add(source, (first or sent).message_id, action, person, record)
        return sent

    def thread(self, time):
        subject = f"Why does dam {next(self.numbers)} leak?"
        first = self.write(time, "thread", "asked", subject, "Does anybody know why?")
        for _ in range(self.random.choice([0, 1, 2, 3])):
            time = self.after(time)
            self.write(time, "thread", "replied", f"Re: {subject}", "It is old.", first)

    def release(self, time, name):
        """Add a vote, and the announcement that may follow if it passes."""
        subject = f"[VOTE] Release {name}"
        call = self.write(time, "vote", "called", subject, _CALL)
        for _ in range(3):
            time = self.after(time, 1)
            self.write(time, "vote", "replied", f"Re: {subject}", "+1 (binding)", call)
        time = self.after(time, 2)
        if self.random.random() < 0.25:
            self.write(time, "vote", "cancelled", f"[CANCEL]{subject}", "It is cancelled.", call)
            return
        self.write(time, "vote", "passed", f"[RESULT]{subject}", "The vote passes.", call)
        if self.random.random() < 0.7:
            time = self.after(time, 4)
            self.write(time, "release", "announced", f"[ANNOUNCE] {name} released", "It is out.")
