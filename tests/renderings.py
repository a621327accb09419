"""What web archives do to a body."""

import re
import textwrap


def flattened(body):
    return " ".join(body.split())


def listed(body):
    """A listing page also deletes every run of four dashes or four spaces."""
    return flattened(body.replace("----", "").replace("    ", ""))


def wrapped(body, width=80):
    """A trailing space at each break, and no indent on the continuation."""
    options = {"break_long_words": False, "break_on_hyphens": False, "expand_tabs": False}
    return "\n".join(" \n".join(textwrap.wrap(line, width, **options)) for line in body.split("\n"))


def stripped(body):
    return "\n".join(line.strip() for line in wrapped(body).split("\n") if line.strip())


def broken_at_90(body):
    return re.sub(r"(.{90,}?)[ \t]", "\\1\n", body)


RENDERINGS = [flattened, listed, wrapped, stripped, broken_at_90]
