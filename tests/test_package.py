"""What `import asfmail` offers, and what it loads."""

import subprocess
import sys

from click.testing import CliRunner

import asfmail
from asfmail.cli import main


def test_the_version():
    assert CliRunner().invoke(main, ["--version"]).output.split()[-1] == asfmail.__version__


def test_every_public_name_exists():
    assert [name for name in asfmail.__all__ if not hasattr(asfmail, name)] == []


def test_importing_it_loads_no_command_download_or_extra():
    code = "import sys; from asfmail import download, read; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    heavy = {"click", "urllib3", "pandas", "pyarrow", "numpy", "duckdb", "jinja2", "inscriptis"}
    assert loaded & heavy == set()


def test_the_parsers_load_when_read_is_looked_up_and_not_before():
    loaded = "print('asfmail.parsers.jira' in sys.modules, 'mailparser' in sys.modules)"
    code = f"import sys, asfmail; {loaded}; asfmail.read; {loaded}"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.splitlines() == ["False False", "True False"]  # mail-parser loads on first use
