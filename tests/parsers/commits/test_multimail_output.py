"""git-multimail's own output for a scratch repository, against git's account of the same pushes.
The people and the project are invented."""

import importlib.util
import os
import shutil
import subprocess
import sys
from datetime import datetime

import pytest
from attrs import evolve

import asfmail
from asfmail.records import FileChange, RefUpdate
from tests.parsers.archive_views import VIEWS, flattened, off_page

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (shutil.which("git") and importlib.util.find_spec("git_multimail")),
        reason="needs git and git-multimail",
    ),
]

# ASF's opening lines in place of the stock ones. The mails are printed, not sent.
HOOK = r"""
import sys, git_multimail as m
for name in ("REFCHANGE", "REVISION", "COMBINED"):
    intro = getattr(m, name + "_INTRO_TEMPLATE")
    intro = intro.replace("git hooks/post-receive script", "ASF dual-hosted git repository")
    url = "https://gitbox.apache.org/repos/asf/larch.git" + "." * (name == "REFCHANGE")
    setattr(m, name + "_INTRO_TEMPLATE", intro.replace("%(repo_shortname)s.", url))
m.main(["--stdout"])
"""
SETTINGS = {
    "user.name": "Søren Ek",
    "user.email": "soren@example.org",
    "multimailhook.mailingList": "commits@larch.example.org",
    "multimailhook.from": "alee@apache.org",
    "multimailhook.repoName": "larch",
    "multimailhook.emailPrefix": "(larch) ",
    "multimailhook.emailMaxLines": "150",
}
DEEP = "modules/storage/src/main/java/org/example/larch/storage/internal/compaction"
ACTIONS = {"A": "added", "M": "modified", "T": "modified", "D": "deleted"}
ACTIONS |= {"R": "renamed", "C": "copied"}
TRICKY = (
    "Fix it\n\nAuthor: Nobody <no@example.org>\n---\n a | 1 +\n 1 file changed, 9 insertions(+)\n\n"
    "diff --git a/a b/a"
)
ZEROS = "0" * 40


class Repository:
    def __init__(self, folder):
        self.folder, self.refs, self.mails = folder, {}, {}
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "USER": "alee"}
        self.env |= {"GIT_AUTHOR_DATE": "2024-03-05T10:11:12-0330", "PYTHONUTF8": "1"}
        self.git("init", "-b", "main")
        for name, value in SETTINGS.items():
            self.git("config", name, value)

    def run(self, *command, stdin=""):
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, input=stdin.encode(), capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    def git(self, *arguments):
        return self.run("git", *arguments).strip()

    def commit(self, message, files=()):
        for path, text in dict(files).items():
            file = self.folder / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.unlink() if text is None else file.write_text(text, encoding="utf-8")
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", message)

    def push(self, name, ref, *, forced=False):
        old = self.refs.get(ref)
        new = self.refs[ref] = self.git("for-each-ref", "--format=%(objectname)", ref) or None
        output = self.run(
            sys.executable, "-c", HOOK, stdin=f"{old or ZEROS} {new or ZEROS} {ref}\n"
        )
        output = output.replace("\nDate:   ", "\nAuthorDate: ")
        mails = [asfmail.parse(raw) for raw in output.split("=" * 75 + "\n")[1::2]]
        action = "updated" if old and new else "created" if new else "deleted"
        update = RefUpdate(name=ref, old=old, new=new, action=action, forced=forced)
        self.mails[name] = update, mails

    def files(self, commit):
        words = iter(
            self.git("show", "-C", "-z", "--name-status", "--format=", commit).split("\0")[:-1]
        )
        for status in words:
            paths = [next(words) for _ in range(2 if status[0] in "RC" else 1)]
            yield FileChange(paths[-1], ACTIONS[status[0]])


def lines(word, count=12):
    return "".join(f"{word} {number}\n" for number in range(count))


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    repo, main = Repository(tmp_path_factory.mktemp("larch")), "refs/heads/main"
    repo.commit("Start", {name: lines(name) for name in ("a b.txt", "c", "d", "link", "e/f/g")})
    repo.commit("Go deep", {f"{DEEP}/{name}/Main.java": lines(name) for name in ("one", "two")})
    repo.push("create", main)

    patch = "diff --git a/z b/z\nnew file mode 100644\n... 3 lines suppressed ...\n-- \n"
    repo.commit(TRICKY, {"x.patch": patch, 'café "1".txt': "1\n", "d": None, "p | q => r": "\0"})
    repo.push("single", main)

    repo.git("mv", "a b.txt", "e/ñ b.txt")
    repo.git("mv", "e/f/g", "e/g")
    repo.git("mv", f"{DEEP}/one", f"{DEEP}/uno")
    repo.commit("Move and copy", {"c2": lines("c"), "c": lines("c", 13)})
    (repo.folder / "c2").chmod(0o755)
    (repo.folder / "link").unlink()
    (repo.folder / "link").symlink_to("c")
    repo.commit("Change a mode and a type")
    repo.commit("Change nothing")
    repo.push("series", main)

    repo.git("checkout", "-b", "topic/x")
    repo.commit("Branch off", {"topic": "1\n"})
    repo.git("checkout", "main")
    repo.git("merge", "--no-ff", "topic/x", "-m", "Merge the topic")
    repo.git("branch", "-D", "topic/x")
    repo.push("commit and merge", main)

    repo.git("checkout", "-b", "topic/y")
    repo.commit("One", {"one": "1\n", f"{DEEP}/two/Main.java": lines("two", 14)})
    repo.push("branch", "refs/heads/topic/y")
    repo.git("checkout", "main")
    repo.git("merge", "--no-ff", "topic/y", "-m", "Merge the other topic")
    repo.push("merge", main)
    repo.git("branch", "-D", "topic/y")
    repo.push("delete", "refs/heads/topic/y")

    repo.git("tag", "light")
    repo.push("light tag", "refs/tags/light")
    repo.git("tag", "-a", "rel/1", "-m", "Release\n\n discard 1234567 words", "HEAD^")
    repo.push("annotated tag", "refs/tags/rel/1")
    repo.git("tag", "-fa", "rel/1", "-m", "Release\n\n discard 1234567 words")
    repo.push("tag moved on", "refs/tags/rel/1")
    repo.git("tag", "-f", "light", "HEAD^")
    repo.push("tag moved back", "refs/tags/light", forced=True)
    repo.git("tag", "-d", "light", "rel/1")
    repo.push("light tag deleted", "refs/tags/light")
    repo.push("annotated tag deleted", "refs/tags/rel/1")

    repo.commit("Write much " + "words " * 90, {"big": lines("big", 200), "later": "1\n"})
    repo.push("long", main)
    repo.git("reset", "--hard", "HEAD^")
    repo.commit("Write less", {"small": "1\n"})
    repo.push("force", main, forced=True)
    repo.git("reset", "--hard", "HEAD^")
    repo.push("rewind", main, forced=True)
    return repo


def all_mails(repository, *, but=()):
    return [
        mail for name, (_, mails) in repository.mails.items() if name not in but for mail in mails
    ]


def test_the_first_mail_of_each_push_has_its_ref(repository):
    for name, (update, (first, *later)) in repository.mails.items():
        if name == "commit and merge":  # only a summary row names the merge
            update = evolve(update, new=update.new[:7])
        assert (first.refs, first.part) == ((update,), None)
        assert [(mail.refs, mail.part, mail.parts) for mail in later] == [
            ((), part + 1, len(later)) for part in range(len(later))
        ]
    for mail in all_mails(repository):
        assert (mail.repository, mail.actor, mail.person) == ("larch", "alee", "alee")


def test_commits_agree_with_git_log(repository):
    commits = [commit for mail in all_mails(repository, but=["long"]) for commit in mail.commits]
    assert len(commits) == 10
    for commit in commits:
        log = repository.git("log", "-1", "--format=%an%n%ae%n%aI%n%p%n%B", commit.id)
        author, address, time, parents, message = log.split("\n", 4)
        assert (commit.author, commit.author_address, commit.message) == (author, address, message)
        assert commit.authored_at.isoformat() == datetime.fromisoformat(time).isoformat()
        assert commit.ref == f"refs/heads/{commit.branch}"
        stat = repository.git("show", "-C", "--numstat", "--format=", commit.id).splitlines()
        counts = [row.split()[:2] for row in stat if not row.startswith("-")]
        assert commit.lines_added == sum(int(added) for added, _ in counts)
        assert commit.lines_removed == sum(int(removed) for _, removed in counts)
        if " " in parents:
            assert commit.parents == tuple(parents.split())
        else:
            assert (commit.parents, commit.files) == (None, tuple(repository.files(commit.id)))


def test_only_the_merge_warns_for_it_has_no_diff_to_spell_out_a_long_path(repository):
    (merge,) = [mail for mail in all_mails(repository) if mail.warnings]
    short, whole = merge.commits[0].files
    assert (short.path[:4], whole) == (".../", FileChange("one", None))
    assert repository.git("ls-tree", "-r", "--name-only", merge.commits[0].id).count(short.path[3:])
    assert [warning.code for warning in merge.warnings] == ["ambiguous"]


def test_a_cut_off_diff_leaves_later_actions_unknown(repository):
    (mail,) = [mail for mail in all_mails(repository) if mail.truncated]
    assert mail.commits[0].files == (FileChange("big", "added"), FileChange("later", None))
    assert mail.commits[0].message.endswith(" [...]")
    assert (mail.commits[0].lines_added, mail.commits[0].lines_removed) == (201, 0)


@pytest.mark.parametrize("view", VIEWS)
def test_a_page_does_not_count_the_lines_of_a_diffstat_in_the_message(repository, view):
    (mail,) = repository.mails["single"][1]
    assert off_page(mail.mail, view).commits[0].lines_added in (None, mail.commits[0].lines_added)


@pytest.mark.parametrize("subject", [True, False])
@pytest.mark.parametrize("view", VIEWS)
def test_pages_give_the_same_commits_and_shorter_hashes(repository, view, subject):
    for mail in all_mails(repository, but=["single"]):
        page = off_page(mail.mail, view, subject=subject)
        assert (page.repository, page.actor) == ("larch", "alee")
        for got, want in zip(page.commits, mail.commits, strict=True):
            assert flattened(got.message) == flattened(want.message)
            for name in ("id", "ref", "author", "authored_at", "parents"):
                assert getattr(got, name) == getattr(want, name)
            lines = got.lines_added, got.lines_removed
            assert lines == (want.lines_added, want.lines_removed) or got.parents or not got.files
            assert got.files == (want.files or None)  # an empty commit looks like a cut one
        for got, want in zip(page.refs, mail.refs, strict=True):
            assert (got.name, got.action) == (want.name, want.action)
            assert got.forced == want.forced or (got.forced is None and "/tags/" in got.name)
            for short, whole in ((got.old, want.old), (got.new, want.new)):
                assert short is None or whole.startswith(short)
                assert short or not (whole and subject and not mail.commits)
