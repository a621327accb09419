"""The table `reviews`."""

from datetime import datetime
from typing import NamedTuple

from asfmail.engine.definitions import define_computed_column, define_fact_table
from asfmail.facts.code_hosts import HunkComment, ReviewFact, ScoreFact
from asfmail.facts.mail import MailFact
from asfmail.storage.redaction import IfAsf, IfStandard, Kept, LeftOut, Replaced
from asfmail.tables.project_keys import get_key_selector


class ReviewRow(NamedTuple):
    """An action on a change in Gerrit or on a request in Review Board."""

    id: Replaced[str]
    date: Kept[datetime | None]
    key: Kept[str | None]
    person: Replaced[str | None]
    person_id: Replaced[str | None]
    actor: Replaced[str | None]
    system: Kept[str]
    """`gerrit` or `review_board`."""
    action: Kept[str]
    """`opened`, `updated`, `commented`, `merged`, `closed` or, only in Gerrit, `reopened`."""
    repository: IfAsf[str | None]
    number: Kept[int | None]
    """That of the change or the request."""
    patch_set: Kept[int | None]
    """The revision of the change."""
    title: LeftOut[str | None]
    url: LeftOut[str | None]
    body: LeftOut[str | None]
    """The description or the comment."""
    scores: IfStandard[tuple[ScoreFact, ...]]
    """Each with `label` and `value`. Review Board's "Ship it!" is `Ship-It`, 1."""
    review_comments: LeftOut[tuple[HunkComment, ...]]
    """The comments on files, each with `path` and `body`."""
    truncated: Kept[bool]


REVIEWS = define_fact_table(
    "reviews",
    ReviewRow,
    ReviewFact,
    define_computed_column(ReviewRow.key, get_key_selector, MailFact.key, ReviewFact.mentions),
)
