"""Writers of GitBox's texts. The people, the project and every comment are invented."""

import asfmail

PULL = "https://github.com/apache/tide/pull/12"
ISSUE = "https://github.com/apache/tide/issues/12"
DISCUSSION = "https://github.com/apache/tide/discussions/12"
HUNK = "@@ -1,2 +1,2 @@\n int level;\n-pump(1);\n+pump(2);"

_SERVICE = (
    "This is an automated message from the Apache Git Service.\n"
    "(Two lines of advice stand here.)\n\n"
    "To unsubscribe, e-mail: dev-unsubscribe@tide.apache.org\n\n"
    "Questions go to Infrastructure at:\nusers@infra.apache.org\n"
)
FOOTER = f"\n\n-- \n{_SERVICE}"
OLD_FOOTER = f"\n\n{'-' * 64}\n{_SERVICE}\n\nWith regards,\nApache Git Services\n"
TRAILER = (
    f"\n{'-' * 69}\nTo unsubscribe, e-mail: dev-unsubscribe@tide.apache.org\n"
    "For additional commands, e-mail: dev-help@tide.apache.org\n"
)


def indent(text, width=3):
    return "\n".join(" " * width + line for line in text.split("\n"))


def gitbox(headline, text="", url=PULL, footer=FOOTER):
    return f"annlee {headline}\nURL: {url}\n\n{indent(text)}{footer}"


def review(*comments, footer=FOOTER):
    blocks = "\n\n".join(
        f"\n##########\n{path}:\n##########\n{hunk}\n\nReview Comment:\n{indent(text)}\n"
        for path, hunk, text in comments
    )
    return f"annlee commented on code in PR #12:\nURL: {PULL}#discussion_r7\n\n{blocks}{footer}"


def review_2021(text, hunk=HUNK):
    return (
        f"\nannlee commented on a change in pull request #12:\nURL: {PULL}#discussion_r7\n\n\n\n"
        f"##########\nFile path: src/Pump.java\n##########\n{hunk}\n\n"
        f"Review comment:\n    {indent(text)}{FOOTER}"
    )


def review_2018(text, hunk=HUNK, verb="commented on a change in"):
    return (
        f"annlee {verb} pull request #12: Fix the pump\nURL: {PULL}#discussion_r7\n \n \n\n"
        f" ##########\n File path: src/Pump.java\n ##########\n {hunk}\n \n"
        f" Review comment:\n{indent(text)}{OLD_FOOTER}"
    )


def mirror(phrase, text="", url=PULL):
    return f"Github user annlee {phrase}:\n\n    {url}\n  \n{indent(text, 4)}\n\n\n---\n"


def mirror_review(text, hunk=HUNK):
    content = f"--- Diff: src/Pump.java ---\n{hunk}\n--- End diff --\n\n{text}"
    return mirror("commented on a diff in the pull request", content, f"{PULL}#discussion_r7")


def mirror_opening(text, title="Fix the pump"):
    return (
        f"GitHub user annlee opened a pull request:\n\n    {PULL}\n\n    {title}\n\n"
        f"{indent(text, 4)}\n\nYou can merge this pull request into a Git repository by running:\n"
        "\n    $ git pull https://github.com/annlee/tide x\n\n----\ncommit 1a\n\n----\n\n\n---\n"
    )


def discussion(phrase, text, url=DISCUSSION):
    return (
        f"GitHub user annlee {phrase}: Which pump?\n\n{text}\n\nGitHub link: {url}\n\n----\n"
        "This is an automatically sent email for dev@tide.apache.org.\n"
        "To unsubscribe, please send an email to: dev-unsubscribe@tide.apache.org\n"
    )


def parse(body, subject="Re: [PR] Fix the pump [tide]", sender="GitBox <git@apache.org>", more=""):
    head = f"From: {sender}\nSubject: {subject}\nDate: Mon, 4 Mar 2024 10:00:00 +0000\n{more}"
    return asfmail.parse(f"{head}\n{body}".encode())
