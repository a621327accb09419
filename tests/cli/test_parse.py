"""`asfmail parse`. All mail here is invented."""

import json
import os
import select
import subprocess
import sys

import pytest
from click.testing import CliRunner

from asfmail import parse, read, to_dict
from asfmail.cli import main
from tests.plain_mail import mbox, message, numbered
from tests.reading.test_filters import EXAMPLE

pytestmark = pytest.mark.slow


def run(*args, data=None):
    return CliRunner().invoke(main, ["parse", *map(str, args)], input=data)


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_json_lines():
    result = run(EXAMPLE)
    assert (result.exit_code, result.stderr) == (0, "")
    assert lines(result) == [to_dict(n) for n in read(EXAMPLE)]


def test_filters():
    result = run(EXAMPLE, "--kinds", "jira,build", "--kinds", "commit", "--until", "2024-03-10")
    want = read(EXAMPLE, kinds=["jira", "build", "commit"], until="2024-03-10")
    assert lines(result) == [to_dict(n) for n in want] != []


def test_standard_input_and_a_count_of_losses():
    result = run("-", data=message(b"\x1b[2J\xc2\x9b\xff"))
    assert lines(result)[0]["mail"]["body"] == "\x1b[2J\x9b\ufffd"
    assert result.stdout.rstrip("\n").isprintable()
    assert (
        result.stderr
        == 'asfmail: warning: bad_encoding in 1 of the records; see their "warnings"\n'
    )


def test_a_bad_source_does_not_stop_the_good_ones():
    result = run("nowhere\x1b.mbox", EXAMPLE)
    assert (result.exit_code, len(lines(result))) == (1, len(list(read(EXAMPLE))))
    assert result.stderr == "asfmail: error: nowhere.mbox: no such file or folder\n"


def test_a_bad_option():
    result = run(EXAMPLE, "--since", "March")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    path = tmp_path / "a.mbox"
    path.write_bytes(numbered(2000))
    command = [sys.executable, "-m", "asfmail", "parse", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(os.name == "nt", reason="a pipe cannot be polled there")
@pytest.mark.parametrize("options", [[], ["--workers", "1"], ["--workers", "2"]])
@pytest.mark.parametrize("form", ["mbox", "JSON"])
def test_an_open_pipe_gives_each_record_once_the_next_starts(options, form):
    mails = [message(Subject=number) for number in range(3)]
    pieces = [json.dumps(to_dict(parse(mail))).encode() + b"\n" for mail in mails[:2]]
    if form == "mbox":
        pieces = [mbox(*mails[:2]), mbox(mails[2])]
    command = [sys.executable, "-m", "asfmail", "parse", "-", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for number, piece in enumerate(pieces):
            process.stdin.write(piece)
            process.stdin.flush()
            assert select.select([process.stdout], [], [], 120)[0], "it stalls"
            assert json.loads(process.stdout.readline())["mail"]["subject"] == str(number)
        process.stdin.close()
        assert (len(process.stdout.readlines()), process.wait()) == (form == "mbox", 0)
