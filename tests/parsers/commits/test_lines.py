"""The lines that Subversion and CVS commits added and removed. All mail is invented."""

import pytest

import asfmail
from tests.parsers.commits import test_cvs, test_svn
from tests.parsers.gitbox import TRAILER

RULE = "=" * 78
HUNKS = "@@ -1,3 +1,3 @@\n a\n--- b\n+++ b\n\n@@ -9 +9,3 @@\n+c\n+@@ -1 +1 @@\n \n"
PROPERTY = (
    f"Propchange: t/\n{'-' * 78}\n--- svn:ignore (original)\n+++ svn:ignore\n@@ -0,0 +1 @@\n+x\n\n"
)


def diff(path="t/a.c", hunks=HUNKS, label="Modified"):
    return f"{label}: {path}\nURL: http://example.org/\n{RULE}\n--- a (original)\n+++ a\n{hunks}\n"


def svn(lists, diffs, subject="svn commit: r1234 - /t"):
    return test_svn.mail(f"{test_svn.HEADER}Log:\nFix it\n\n{lists}\n{diffs}", subject)


def lines(raw):
    (commit,) = asfmail.parse(raw).commits
    return None if commit.lines_added is None else (commit.lines_added, commit.lines_removed)


ONE = "Modified:\n    t/a.c\n"
COPY = "Added:\n    t/b.c\n      - copied{} from r9, t/a.c\n"


@pytest.mark.parametrize(
    ("lists", "diffs", "counts"),
    [
        (ONE, diff(), (3, 1)),
        (ONE, diff() + TRAILER, (3, 1)),
        (ONE, diff(hunks="@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n"), (1, 1)),
        (ONE + "    t/   (props changed)\n", PROPERTY + diff() + PROPERTY, (3, 1)),
        (ONE, f"Modified: t/a.c\n{RULE}\nBinary files - no diff available.\n\n", (0, 0)),
        ("Added:\n    t/\n", "", (0, 0)),
        (COPY.format(" unchanged"), "", (0, 0)),
        (COPY.format(", changed"), diff("t/b.c (from r9, t/a.c)", label="Copied"), (3, 1)),
        (COPY.format(", changed"), "", None),
        ("Added:\n    b/\n      - copied from r9, t/\n", "", None),
        ("Removed:\n    t/d/\n" + ONE, diff(), None),
        ("Removed:\n    t/b.c\n" + ONE, diff(), None),
        ("Replaced:\n    t/a.c\n", diff(), None),
        (ONE, "Modified: t/a.c\nURL: http://example.org/\n\n", None),
        (ONE, diff() + "[... 12 lines stripped ...]\n", None),
        (ONE, diff(hunks="@@ -1,5 +1,5 @@\n-a\n+b\n c\n"), None),
        (ONE, diff(hunks="@@ -0,0 +1,5 @@\n+a\n"), None),
        (ONE, diff(hunks=""), None),
    ],
)
def test_subversion_counts_only_a_whole_diff(lists, diffs, counts):
    assert lines(svn(lists, diffs)) == counts


def test_a_split_revision_has_no_counts():
    assert lines(svn(ONE, diff(), "svn commit: r1234 [1/2] - /t")) is None


def row(name, changes="+2 -1", revision="1.8", rest="  Index: a\n   1.9       +70 -70    larch/a"):
    return f"  {revision:9} {changes:10} larch/{name}\n  \n{rest}\n  \n"


HEADING = "  Revision  Changes    Path\n"
BOTH = "  Modified:    .        a b\n"
ADDED = "  Added:       .        a\n"


@pytest.mark.parametrize(
    ("lists", "rows", "counts"),
    [
        (BOTH, row("a") + row("b", "+10 -0"), (12, 1)),
        (BOTH, row("a") + row("b", rest="  \t<<Binary file>>"), (2, 1)),
        (BOTH, row("a"), None),
        (BOTH, row("a") + row("c"), None),
        (ADDED, row("a", "", "1.1"), None),
        (ADDED, row("a", "", "1.1", rest=HEADING + row("a")), None),
        (ADDED, row("a", "+9 -0", "1.1.2.1"), (9, 0)),
        ("  Removed:     .        a\n", row("a", "+0 -0"), None),
    ],
)
def test_cvs_counts_only_if_every_file_has_its_numbers(lists, rows, counts):
    pasted = HEADING + row("a", "+50 -50") + row("b", "+50 -50")
    assert lines(test_cvs.mail(f"{lists}  Log:\n  Undo this:\n{pasted}{HEADING}{rows}")) == counts
