"""Apache Software Foundation notification mail as typed records."""

from typing import TYPE_CHECKING

from asfmail.downloading import download
from asfmail.errors import AsfMailError, AsfMailWarning
from asfmail.records import (
    Address,
    Attachment,
    BugzillaNotification,
    Build,
    BuildNotification,
    Change,
    Comment,
    Commit,
    CommitNotification,
    FileChange,
    GitHubActivity,
    GitHubNotification,
    IssueFields,
    JiraNotification,
    Kind,
    Mail,
    Notification,
    OtherMail,
    ParseWarning,
    RefUpdate,
    Review,
    ReviewComment,
    ReviewNotification,
    Score,
    Source,
    Worklog,
)
from asfmail.serialization import from_dict, to_dict
from asfmail.version import VERSION

__version__ = VERSION

if TYPE_CHECKING:
    from asfmail.analysis import (
        Archive,
        Busy,
        Event,
        FieldChange,
        Figures,
        Gap,
        IssueHistory,
        IssueState,
        Link,
        MailHole,
        Report,
        Span,
        SprintFigures,
        SprintSummary,
        Summary,
        Thread,
        export,
        load,
    )
    from asfmail.reading import parse, parse_text, read
else:

    def __getattr__(name):
        """Import the reading or the analysis layer when one of its names is first looked up.

        That keeps `import asfmail` quick, and still loads every parser before any mail is read.
        """
        if name not in __all__:
            raise AttributeError(f"module 'asfmail' has no attribute {name!r}")
        if name in ("parse", "parse_text", "read"):
            from asfmail import reading as layer
        else:
            from asfmail import analysis as layer
        globals()[name] = getattr(layer, name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = [
    "Address",
    "Archive",
    "AsfMailError",
    "AsfMailWarning",
    "Attachment",
    "BugzillaNotification",
    "Build",
    "BuildNotification",
    "Busy",
    "Change",
    "Comment",
    "Commit",
    "CommitNotification",
    "Event",
    "FieldChange",
    "Figures",
    "FileChange",
    "Gap",
    "GitHubActivity",
    "GitHubNotification",
    "IssueFields",
    "IssueHistory",
    "IssueState",
    "JiraNotification",
    "Kind",
    "Link",
    "Mail",
    "MailHole",
    "Notification",
    "OtherMail",
    "ParseWarning",
    "RefUpdate",
    "Report",
    "Review",
    "ReviewComment",
    "ReviewNotification",
    "Score",
    "Source",
    "Span",
    "SprintFigures",
    "SprintSummary",
    "Summary",
    "Thread",
    "Worklog",
    "download",
    "export",
    "from_dict",
    "load",
    "parse",
    "parse_text",
    "read",
    "to_dict",
]
