"""What mypy makes of users' programs, and of a misspelt column."""

import doctest
import os
import re
import subprocess
import sys
from typing import get_args

import pytest

import asfmail
from tests.test_docs import PAGES, ROOT

pytestmark = pytest.mark.slow

pytest.importorskip("mypy")

MISSPELT = """
from asfmail.facts.commits import CommitFact
from asfmail.tables.commits import COMMITS, CommitRow
from asfmail.engine.context import BuildContext

def rows(context: BuildContext) -> None:
    context.iter_facts(CommitFact, CommitFact.auther)
    for (date,) in context.select(COMMITS, CommitRow.date):
        date.yaer
"""


def program(page):
    """The page's examples as one program. Its `python` blocks count if they import asfmail."""
    text = page.read_text(encoding="utf-8")
    examples = doctest.DocTestParser().get_examples(re.sub(r"(?m)^```.*", "", text))
    blocks = re.findall(r"(?ms)^```python\n(.*?)^```", text)
    sources = [each.source for each in examples]
    return "".join(sources + [block for block in blocks if "import asfmail" in block])


def kinds():
    lines = ["from typing import assert_type", "import asfmail"]
    for cls in get_args(asfmail.Notification):
        (kind,) = get_args(cls.__annotations__["kind"])
        lines.append(
            f"assert_type(next(asfmail.read('x', kinds='{kind}')), asfmail.{cls.__name__})"
        )
    return "\n".join(lines)


def test_the_docs_examples_pass_and_a_misspelt_column_fails(tmp_path):
    programs = {f"{page.parent.name}_{page.stem}": program(page) for page in PAGES}
    for name, text in {**programs, "kinds": kinds(), "misspelt": MISSPELT}.items():
        (tmp_path / f"{re.sub(r'[^A-Za-z]', '_', name)}.py").write_text(text, encoding="utf-8")
    options = ["--check-untyped-defs", "--ignore-missing-imports", "--follow-imports=silent"]
    result = subprocess.run(
        [sys.executable, "-m", "mypy", *options, "--allow-redefinition", "."],
        cwd=tmp_path,
        env={**os.environ, "MYPYPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    errors = [line for line in result.stdout.splitlines() if ": error: " in line]
    assert [line for line in errors if not line.startswith("misspelt.py")] == [], result.stdout
    assert {"auther", "yaer"} <= set(re.findall(r'no attribute "(\w+)"', result.stdout))
