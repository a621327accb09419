"""The registry of the metrics that `metrics`, `explain` and the command line offer."""

from functools import partial

from asfmail.metrics import jira, mail, project, trackers
from asfmail.metrics.core import Metric
from asfmail.metrics.mail import group_by_person, make_mail_selector, select_core_people
from asfmail.metrics.streams import DISCUSSION, KIND_LABELS, NOTICE
from asfmail.reading.filters import KINDS
from asfmail.tables.appointments import APPOINTMENTS
from asfmail.tables.builds import BUILDS
from asfmail.tables.commits import COMMITS
from asfmail.tables.releases.table import RELEASES
from asfmail.tables.sprints import SPRINTS
from asfmail.tables.threads import THREADS
from asfmail.tables.votes.table import VOTES

_MAY_BE_ANSWERED = "may have been answered in a gap in the mail"
_LINE_COUNTS = ("commits.lines_added", "commits.lines_removed")
_VOTE_DETAILS = ("binding_plus_one", "binding_voters", "non_binding_voters", "stage")
_issue_metric = partial(Metric, applies_to=lambda tracker: tracker.read_review_actions is None)
_pull_metric = partial(Metric, applies_to=lambda tracker: tracker.read_review_actions is not None)
_jira_metric = partial(Metric, applies_to=lambda tracker: tracker.name == "jira")
_commit_metric = partial(Metric, mail="commit", tables=(COMMITS,), unneeded_facts=_LINE_COUNTS)
_discussion_metric = partial(Metric, mail=DISCUSSION)
_vote_metric = partial(
    _discussion_metric, unneeded_facts=tuple(f"votes.{name}" for name in _VOTE_DETAILS)
)
_role_metric = partial(_discussion_metric, tables=(APPOINTMENTS,))

# fmt: off
_ALL = (
    _issue_metric("issues_opened", "Issues opened", trackers.select_opened),
    _issue_metric("issues_resolved", "Issues resolved",
            lambda q: trackers.select_ended(q, "resolved")),
    _issue_metric("issues_deleted", "Issues deleted unresolved",
            lambda q: trackers.select_ended(q, "deleted")),
    _issue_metric("issues_open", "Issues still open", trackers.select_backlog, is_state=True),
    _issue_metric("reopened_issues", "Reopened issues", trackers.select_reopened, is_state=True),
    _jira_metric("stale_issues", "Stale assigned issues", jira.select_stale_issues, is_state=True,
          uncertain="may have had mail in a gap"),
    _jira_metric("active_issues", "Issues with mail", jira.select_active_issues),
    _jira_metric("sprints", "Sprints", jira.select_sprints, tables=(SPRINTS,)),
    _issue_metric("median_time_to_resolve", "Time to resolve",
            lambda q: trackers.measure_lifetimes(q, trackers.select_ended(q, "resolved")),
            is_median=True),
    _issue_metric("median_time_with_open", "Time to resolve, with open issues",
            trackers.measure_resolution_times, is_median=True),

    _pull_metric("pull_requests_opened", "Pull requests opened", trackers.select_opened),
    _pull_metric("pull_requests_merged", "Pull requests merged", trackers.select_merged),
    _pull_metric("pull_requests_closed", "Pull requests closed unmerged", trackers.select_unmerged,
           uncertain="may have been merges"),
    _pull_metric("pull_requests_ended", "Pull requests merged or closed",
           lambda q: trackers.select_ended(q, "merged", "closed")),
    _pull_metric("pull_requests_open", "Pull requests still open", trackers.select_backlog,
           is_state=True),
    _pull_metric("unanswered_pull_requests", "Unanswered pull requests", trackers.select_unanswered,
           is_state=True, uncertain=_MAY_BE_ANSWERED),
    _pull_metric("median_time_to_merge", "Time to merge",
           lambda q: trackers.measure_lifetimes(q, trackers.select_merged(q)), is_median=True),
    Metric("median_first_response", "First response", trackers.measure_response_times,
           applies_to=lambda _: True, is_median=True),
    _pull_metric("reviews", "Reviews", mail.select_reviews),
    _pull_metric("reviewers", "Reviewers", lambda q: group_by_person(mail.select_reviews(q))),
    _pull_metric("core_reviewers", "People who give half of the reviews",
           lambda q: select_core_people(mail.select_reviews(q)), is_minimum=False),

    _commit_metric("commits", "Commits", mail.select_commits),
    _commit_metric("commits_by_people", "Commits by people",
             lambda q: [item for item in mail.select_commits(q) if item.person]),
    _commit_metric("commit_authors", "Commit authors",
             lambda q: group_by_person(mail.select_commits(q))),
    _commit_metric("core_authors", "People who write half of the commits",
             lambda q: select_core_people(mail.select_commits(q)), is_minimum=False),
    Metric("red_builds", "Builds still red", project.select_failing_builds, "build",
           tables=(BUILDS,), is_state=True, uncertain="may have passed in a gap in the mail"),

    _vote_metric("releases", "Releases", project.select_releases, tables=(RELEASES,)),
    _vote_metric("votes", "Votes", project.select_votes, tables=(VOTES,)),
    _role_metric("new_committers", "New committers", project.make_role_selector("committer")),
    _role_metric("new_pmc_members", "New PMC members", project.make_role_selector("pmc")),
    _role_metric("new_chairs", "New chairs", project.make_role_selector("chair")),
    _discussion_metric("discussion_mails", "Discussion mails", make_mail_selector(DISCUSSION)),
    _discussion_metric("threads", "Threads", mail.select_threads),
    _discussion_metric("unanswered_threads", "Unanswered threads",
          project.select_unanswered_threads,
          tables=(THREADS,), is_state=True, uncertain=_MAY_BE_ANSWERED),

    Metric("people", "Active people", mail.select_active_people),
    Metric("new_people", "New people", mail.select_new_people,
           uncertain="may have been active in earlier mail that is missing or not used"),
    Metric("returning_people", "Returning people", mail.select_returning_people),
    Metric("departed_people", "Departed people", mail.select_departed_people),
    Metric("senders", "People with mail",
           lambda q: group_by_person(make_mail_selector("person")(q))),
    Metric("core_senders", "People behind half of the mail",
           lambda q: select_core_people(make_mail_selector("person")(q)), is_minimum=False),

    Metric("mails", "Mails", make_mail_selector("all")),
    Metric("mails_by_people", "Mails that people wrote or caused", make_mail_selector("person")),
    Metric("caused_by_people", "Notifications that people caused", make_mail_selector("caused")),
    Metric("machine_mails", "Mails from machines alone", make_mail_selector("machine")),
    *(Metric(f"{kind}_mails", f"Mails of {KIND_LABELS[kind]}", make_mail_selector(kind), kind)
      for kind in KINDS if kind != "other"),
    Metric("other_mails", "Mails that are no notification", make_mail_selector("other")),
    Metric("notice_mails", "Other mails that are no discussion", make_mail_selector(NOTICE)),
    Metric("unread_mails", "Machine mails that are not read", make_mail_selector("unread")),
)
# fmt: on

METRICS = {metric.name: metric for metric in _ALL}
