"""Which words name an issue."""

import pytest

from asfmail import OtherMail, load
from tests.making import comment, commit, mail, other, push, rows


@pytest.mark.parametrize(
    ("message", "keys"),
    [
        ("otter-123 Patch the dam", ["OTTER-123"]),
        ("OTTER 123: patch the dam", ["OTTER-123"]),
        ("Otter 123 patch the dam", ["OTTER-123"]),
        ("Patch the dam (Otter-12)", ["OTTER-12"]),
        ("Fixes otter-7 and OTTER-8", ["OTTER-7", "OTTER-8"]),
        ("Use utf-8 and log4j 2", []),
        ("vole-123 Patch the dam", []),
        ("Move to Otter 11", []),
        ("Build against otter-2 and otter-12.1", []),
        ("Drop sea-otter-123 and OTTER 123.4", []),
    ],
)
def test_a_loose_key_links_where_the_project_is_known(message, keys):
    assert sorted(rows(load([comment(0), push(1, commit(message))]), "links", "key")) == keys
    if "OTTER-" not in message:
        assert rows(load([push(1, commit(message))]), "links", "key") == []


@pytest.mark.parametrize("stored_text", ["See OTTER-3, not UTF-8.", None])
def test_a_mail_s_keys_are_in_its_subject_and_own_words(stored_text):
    body = "See OTTER-3, not UTF-8.\n\n> What of OTTER-4?\n"
    reply = OtherMail(mail=mail(1, subject="On OTTER-2", body=body), text=stored_text, person="Bo")
    archive = load([comment(0, "Like OTTER-5"), reply], bodies=True)
    assert rows(archive, "messages", "issue_keys", "text", "tags") == [
        (["OTTER-1", "OTTER-5"], "Like OTTER-5", []),
        (["OTTER-2", "OTTER-3"], "See OTTER-3, not UTF-8.", []),
    ]


def keys_of(*records):
    return rows(load(records), "messages", "issue_keys")


@pytest.mark.parametrize(
    ("address", "body", "keys"),
    [
        ("dev@otter.apache.org", "OTTER-12, VOLE-123, OTTER-3 or otter-45", ["OTTER-12"]),
        ("dev@otter.apache.org", "UTF-8, SHA-256, CVE-2014-1 and JIRA-969", []),
        ("dev@otter.incubator.apache.org", "OTTER-12", ["OTTER-12"]),
        ("otter-dev@incubator.apache.org", "OTTER-12", ["OTTER-12"]),
        ("dam-dev@otter.apache.org", "DAM-12, DAM-123 or OTTER-12", ["DAM-123", "OTTER-12"]),
        ("user-zh@otter.apache.org", "USER-123", []),
        ("java-dev@otter.apache.org", "JAVA-170", []),
        ("users@tomcat.apache.org", "TOMCAT-10", []),
        ("dev@otter.example.org", "OTTER-12", []),
        (None, "OTTER-12", []),
    ],
)
def test_a_list_s_project_has_keys_without_jira_mail(address, body, keys):
    assert keys_of(other(0, body=body, list_address=address)) == [keys]


def test_each_list_of_a_cross_post_is_evidence():
    same = {"body": "OTTER-12 and VOLE-34", "message_id": "<a@example.org>"}
    copies = (other(0, list_address=f"dev@{name}.apache.org", **same) for name in ("otter", "vole"))
    assert keys_of(*copies) == [["OTTER-12", "VOLE-34"]]


@pytest.mark.parametrize(
    ("link", "keys"),
    [
        ("https://issues.apache.org/jira/browse/VOLE-5432", ["VOLE-123"]),
        ("https://issues.apache.org/jira/browse/VOLE-54", ["VOLE-13", "VOLE-123"]),
        ("https://issues.apache.org/jira/projects/VOLE/issues/VOLE-5432", ["VOLE-123"]),
        ("https://vole.atlassian.net/browse/VOLE-5432", ["VOLE-123"]),
        ("http://jira.example.org/browse/VOLE-5432", ["VOLE-123"]),
        ("https://git.example.org/repos/dam/browse/VOLE-5432", []),
        ("https://bugs.example.org/browse/JDK-12", []),
    ],
)
def test_a_link_to_jira_makes_keys_in_other_mail(link, keys):
    named = other(1, body="VOLE-2, VOLE-13, VOLE-123 and JDK-17")
    assert keys_of(other(0, body=f"See {link}."), named)[1] == keys


def test_a_link_makes_no_loose_key_and_is_not_what_a_mail_is_about():
    link = other(0, body="See https://issues.apache.org/jira/browse/VOLE-54")
    archive = load([link, push(1, commit("Build with vole-13 and otter-123"))])
    assert rows(archive, "messages", "key", "issue_keys") == [(None, ["VOLE-54"]), (None, [])]


def test_a_link_in_the_middle_of_a_number_does_not_end_it():
    page = "https://issues.apache.org/jira/browse/OTTER-"
    body = f"{page}5<{page}544>44 and OTTER-61<{page}61>"
    assert keys_of(other(0, body=body)) == [["OTTER-544", "OTTER-61"]]
