"""Review Board's mail, laid out as its templates do. All of it is invented."""

URL = "https://reviews.example.org/r/3120/"
TITLE = "LARCH-12: Prune the index"
DESCRIPTION = "Old rows go.\n\nTesting\n-------\n\nSee below.\n\nRepository: none"
UPDATED = "(Updated March 5, 2024, 9:12 a.m.)\n\n\n"
BUGS = "Bugs: LARCH-12 and LARCH-13\n    https://example.org/LARCH-12\n    https://example.org/LARCH-13"
ON = "On March 4, 2024, 10:02 a.m.,"

COMMENTS = f"""\
Nearly.


src/index.c
Lines 40-41 (original), 40-42 (patched)
<{URL}#comment71>

    Is this safe?
{"    "}
        prune();



doc/old rows.md (lines 3 - 4)
<{URL}#comment72>

    - Say why.



File Attachment: Timings - timings.png
<{URL}#fcomment9>

    Nice.


Thanks for this.
"""
ANSWERS = f"""\
> {ON} Cy Diaz wrote:
> > Nearly.

Thank you.


> {ON} Cy Diaz wrote:
> > src/index.c
> > Lines 40-41 (patched)
> > <{URL}diff/2/?file=90#file90line40>
> >
> >     Is this safe?
>{" "}
> Bo Chan wrote:
>     I think so.

> think

It is.


> {ON} Cy Diaz wrote:
> > doc/old rows.md, lines 3-4
> > <{URL}diff/2/?file=91#file91line3>
> >
> >     Say why.

Done.
"""


def banner(url=URL):
    rule = "-" * 59
    return f"{rule}\nThis is an automatically generated e-mail. To reply, visit:\n{url}\n{rule}\n"


def request(state="", changes=""):
    changes = changes and f"Changes\n-------\n\n{changes}\n\n\n"
    return (
        f"\n{banner()}\n{state}Review request for larch and Cy Diaz.\n\n\n{changes}{BUGS}\n\n\n"
        f"Repository: larch-git\n\n\nDescription\n-------\n\n{DESCRIPTION}\n\n\n"
        f"Diffs (updated)\n-----\n\n  src/index.c 0a1b2c3 \n\n\nDiff: {URL}diff/2/\n\n\n"
        "Testing\n-------\n\nmake check\n\n\nThanks,\n\nAnn Lee\n\n"
    )


def quoted():
    lines = "".join(f"> {line}\n" for line in request(UPDATED).splitlines())
    return f"\n\n{ON} Bo Chan wrote:\n{lines}>\n"


def review(said=COMMENTS, verdict="\n\nFix it, then Ship it!\n\n\n\n"):
    return f"\n{banner(URL + '#review55')}{verdict}\n{said}\n- Ann Lee\n{quoted()}"


def reply(said=ANSWERS):
    return f"\n\n{said}\n\n- Ann\n\n\n{banner(URL + '#review55')}{quoted()}"


def mail(body, *, sender="Ann Lee", subject=f"Re: Review Request 3120: {TITLE}", signed=True):
    header = f"X-ReviewRequest-URL: {URL}\n" if signed else ""
    return (
        f"From: {sender} <ann@example.org>\nSubject: {subject}\n{header}"
        f"Date: Mon, 4 Mar 2024 10:00:00 +0000\n\n{body}"
    )


def sections_of_version_6(state=UPDATED, closing="Repository: larch-git\n  Branch: main\n"):
    return (
        f"\n{state}Review request for larch and Cy Diaz.\n\n\n"
        f"Description\n-------\n\n{DESCRIPTION}\n\n\n"
        f"Diffs\n-----\n\n  src/index.c 0a1b2c3 \n\n\nDiff: {URL}diff/2/\n\n\n"
        f"Testing\n-------\n\nmake check\n\n\n{BUGS}\n\n\n{closing}"
    )


def request_of_version_6(state=""):
    return f"\n{banner()}\n{sections_of_version_6(state)}\n\n\nThanks,\n\nAnn Lee\n\n"


def in_version_6(body, **parts):
    """A review or a reply, with a quotation that has neither the banner nor the thanks."""
    lines = "".join(f"> {line}\n" for line in sections_of_version_6(**parts).splitlines())
    return body.replace(quoted(), f"\n\n{ON} Bo Chan wrote:\n{lines}>\n")
