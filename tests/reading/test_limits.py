"""The limits on messages, pages and JSON, and the memory that large input takes."""

import io
import json
import subprocess
import sys
from compression import zstd
from pathlib import Path

import pytest

from asfmail import AsfMailError, parse, parse_text, read, to_dict
from asfmail.archive.roster import read_roster
from asfmail.decoding.html import MAX_HTML
from asfmail.parsers.limits import MAX_LINES
from asfmail.records.serialization import write_json_line
from asfmail.sources.limits import MAX_HEADER_BYTES, MAX_PARTS
from asfmail.sources.mbox import split_mbox
from asfmail.tables.people.settings import read_text_file
from tests import jira_mail
from tests.parsers.reviews import gerrit_mail
from tests.plain_mail import ENVELOPE, codes, message, multipart
from tests.sources.reading import until_error

MIB = 2**20
EXAMPLES = Path(__file__).parents[2] / "examples"
SVN_BODY = (
    b"Author: alee\nDate: Sat Jun  4 08:03:46 2016\nNew Revision: 12\n\nLog:\nFix\n\n"
    b"Modified:\n    larch/trunk/a\n\nModified: larch/trunk/a\n" + b"=" * 78 + b"\n"
    b"--- larch/trunk/a (original)\n+++ larch/trunk/a Sat\n@@ -0,0 +1,%d @@\n"
)
PAGE_ENTRY = (
    "[jira] [Updated] (ORCHARD-7) Pruning\n"
    "[ https://issues.apache.org/jira/browse/ORCHARD-7?page=all ] Ann updated ORCHARD-7: -- x\n"
)
SCRIPT = """
import json, os, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (8 * 2**30, 8 * 2**30))
import asfmail
from asfmail.records.serialization import write_json_line

function, path = sys.argv[1:]
results = []
try:
    if function == "export":
        asfmail.export(path, to=path + ".export", bodies=True, workers=1)
    else:
        for record in asfmail.read(path) if function == "read" else [
            asfmail.parse(open(path, "rb").read())
        ]:
            write_json_line(record, open(os.devnull, "w"))
            is_over_limit = any(each.code == "over_limit" for each in record.warnings)
            results.append([record.kind, record.truncated, is_over_limit])
except asfmail.AsfMailError as error:
    results = str(error)
peak = next(int(line.split()[1]) for line in open("/proc/self/status") if "VmHWM" in line)
print(json.dumps([results, peak * 1024]))
"""


def run_with_memory_cap(directory, data, function="read", message_size=None):
    """Return the results for `data` from a subprocess, after checking its peak memory."""
    if sys.platform != "linux":
        pytest.skip("peak memory is read from /proc")
    path = directory / "input"
    path.write_bytes(data if function == "parse" else zstd.compress(data, 1))
    command = [sys.executable, "-c", SCRIPT, function, path]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=120).stdout
    results, peak = json.loads(output)
    assert peak < 5 * (message_size or len(data)) + (300 if function == "export" else 150) * MIB
    return results


def make_mime_message(body, subtype="mixed"):
    return message(body + b"\n--b--\n", Content_Type=f"multipart/{subtype}; boundary=b")


def make_attachment_message(encoding, content):
    head = b"Content-Type: application/pdf\nContent-Transfer-Encoding: %b\n\n" % encoding
    return make_mime_message(b"--b\n\nText\n--b\n" + head + content)


def make_svn_message(line_count):
    body = SVN_BODY % line_count + (b"+" + b"x" * 48 + b"\n") * line_count
    return message(body, Subject="svn commit: r12 - /larch/trunk/a")


OVERSIZED_MESSAGES = {
    "headers": lambda: message()[:-6] + b"a:\n" * 10 * MIB,
    "lines": lambda: message(b"ab\n" * 40 * MIB),
    "words": lambda: message(b"ab " * 5 * MIB),
    "wide characters": lambda: message("😀".encode() + b"\x01" * 20 * MIB),
    "flowed": lambda: message(b"ab \n" * 5 * MIB, Content_Type="text/plain; format=flowed"),
    "html": lambda: message(b"<b>ab cd ef gh\n" * MIB, Content_Type="text/html"),
    "parts": lambda: make_mime_message(b"--b\n\na\n" * 3 * MIB),
    "part headers": lambda: make_mime_message(b"--b\n" + b"a:\n" * 10 * MIB),
    "text parts": lambda: make_mime_message((b"--b\n\n" + b"ab\n" * 10_000) * 1000),
    "digest": lambda: make_mime_message((b"--b\n\n" + message()) * 200_000, "digest"),
    "uuencode": lambda: make_attachment_message(b"x-uuencode", b"begin 644 a\n" + b"!80\n" * MIB),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", OVERSIZED_MESSAGES)
def test_read_truncates_oversized_message(tmp_path, name):
    assert run_with_memory_cap(tmp_path, OVERSIZED_MESSAGES[name]()) == [["other", True, True]]


@pytest.mark.slow
def test_parse_truncates_oversized_message(tmp_path):
    data = ENVELOPE + message(b">From a\n" * 500_000)
    assert run_with_memory_cap(tmp_path, data, "parse") == [["other", True, True]]


@pytest.mark.slow
def test_read_limits_every_kind(tmp_path):
    samples = {"jira": jira_mail.commented("Hi").encode(), "review": gerrit_mail.commented()}
    for path in sorted(EXAMPLES.glob("*.mbox")):
        for data, _ in split_mbox([path.read_bytes()]):
            if b"multipart/" not in data:
                samples.setdefault(parse(data).kind, data.partition(b"\n")[2])
    messages = [each.encode() if isinstance(each, str) else each for each in samples.values()]
    data = b"".join(ENVELOPE + each + b"a b\n" * 2 * MIB for each in messages)
    results = run_with_memory_cap(tmp_path, data, message_size=8 * MIB)
    assert results == [[kind, True, True] for kind in samples]
    assert len(samples) == 7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make_message", "kind"),
    [
        (lambda: make_svn_message(600_000), "commit"),
        (lambda: make_attachment_message(b"base64", (b"QUJD" * 19 + b"\n") * MIB), "other"),
        (lambda: make_attachment_message(b"quoted-printable", b"a=3Db\n" * 6 * MIB), "other"),
    ],
)
def test_read_accepts_large_diffs_and_attachments(tmp_path, make_message, kind):
    assert run_with_memory_cap(tmp_path, make_message()) == [[kind, False, False]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make_data", "expected"),
    [
        (lambda: b"ab\n" * 10 * MIB, "exceeds 16,777,216 bytes"),
        (lambda: b"ab\n" * MIB, "exceeds 500,000 lines"),
        (lambda: PAGE_ENTRY.encode() * 30_000, "first 20,000 messages"),
        (lambda: b'{"kind": [' + b"{}," * 10 * MIB + b"{}]}", "500,000 elements"),
        (lambda: b'{"kind": "other", "warnings": [' + b"1," * 400_000 + b"1]}", "bad record"),
    ],
)
def test_read_rejects_oversized_page_or_json(tmp_path, make_data, expected):
    assert expected in run_with_memory_cap(tmp_path, make_data())


@pytest.mark.slow
def test_export_bounds_memory_of_stored_record(tmp_path):
    data = json.dumps({"kind": "other", "mail": {"body": "ab\n" * 8 * MIB}}).encode()
    assert run_with_memory_cap(tmp_path, data, "export") == []


def test_read_keeps_stored_record_past_message_limits():
    data = to_dict(parse(message()))
    data["mail"]["body"] = data["text"] = '\\", [{\n' * 2 * MIB
    [record] = read(io.BytesIO(json.dumps(data).encode()))
    assert (record.mail.body, record.text) == (data["text"], data["text"])


def test_read_continues_after_json_value_over_limit():
    line = json.dumps(to_dict(parse(message()))).encode() + b"\n"
    data = line + b'{"kind": [' + b"1," * MIB + b"1]}\n" + line
    assert len(until_error(data, "line 2: a value exceeds the limit")) == 2


def test_parse_keeps_body_past_parser_limit():
    body = "ab\n" * MAX_LINES
    assert codes(parse(message(body.encode()))) == []
    record = parse(message(body.encode() + b"last\n"))
    assert (record.mail.body, record.text) == (body + "last\n", body.rstrip())
    assert (record.truncated, codes(record)) == (True, ["over_limit"])


def test_parse_counts_lines_of_large_diff():
    assert parse(make_svn_message(2 * MAX_LINES)).commits[0].lines_added == 2 * MAX_LINES


def test_parse_keeps_long_body_without_blank_line():
    body = "no header " * (MAX_HEADER_BYTES // 8)
    record = parse(message()[:-6] + body.encode())
    assert (record.mail.body, codes(record)) == (body, [])


def test_parse_limits_part_count():
    assert codes(parse(multipart(*["\na"] * MAX_PARTS))) == []
    record = parse(multipart(*["\na"] * (MAX_PARTS + 1)))
    assert (record.mail.subject, record.mail.body, codes(record)) == ("Hello", "", ["over_limit"])


@pytest.mark.parametrize("prefix", [b"", b"a", b"aa"])
def test_parse_decodes_quoted_printable_across_blocks(prefix):
    record = parse(make_attachment_message(b"quoted-printable", prefix + b"=3D" * 400_000))
    assert record.mail.attachments[0].size == len(prefix) + 400_000


def test_parse_text_raises_past_html_limit():
    with pytest.raises(AsfMailError, match="only the first 500,000 characters"):
        parse_text("<html>" + " " * MAX_HTML + PAGE_ENTRY)


def test_write_json_line_matches_dumps_for_large_record():
    record, output = parse(message('é😀"\x01\n'.encode() * 60_000)), io.StringIO()
    write_json_line(record, output)
    assert output.getvalue() == json.dumps(to_dict(record)) + "\n"


def test_settings_and_roster_files_have_size_limits(tmp_path):
    path = tmp_path / "committees.json"
    path.write_bytes(b" " * (16 * MIB + 1))
    with pytest.raises(AsfMailError, match="limit of 4,194,304 bytes"):
        read_text_file(path)
    with pytest.raises(AsfMailError, match="limit of 16,777,216 bytes"):
        read_roster(tmp_path)
