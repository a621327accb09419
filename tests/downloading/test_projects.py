"""Downloading all lists of a project, or some of them."""

import json

import pytest
from click.testing import CliRunner

import asfmail
from asfmail import AsfMailError, AsfMailWarning
from asfmail.cli import main
from asfmail.downloading import MissingMonthsError, cache_folder
from asfmail.downloading.names import Project
from tests.downloading.foal import LIST, answer

COMMITS = "commits@orchard.apache.org"
PODLING = "dev@orchard.incubator.apache.org"
EARLY = "orchard-user@incubator.apache.org"


@pytest.fixture(autouse=True)
def lists(foal):
    foal.others = {
        COMMITS: {"2024-01": 2},
        PODLING: {"2020-05": 1},
        EARLY: {"2010-02": 1},
        "orchardkeepersguild-dev@incubator.apache.org": {"2010-02": 1},
        "general@incubator.apache.org": {"2024-01": 1},
        "dev@orchid.apache.org": {"2024-01": 1},
        "dev@quince.incubator.apache.org": {"2024-01": 1},
        "dev@lists.example.org": {"2024-01": 1},
    }


def lists_of(paths):
    return {path.parent.name for path in paths}


@pytest.mark.parametrize(
    "name", ["orchard", "Orchard", "orchard.apache.org", "orchard.incubator.apache.org"]
)
def test_a_project_is_all_its_lists_oldest_first(foal, download, waits, tmp_path, name):
    assert [(path.stem, path.parent.name) for path in download(name)] == [
        ("2010-02", EARLY),
        ("2020-05", PODLING),
        ("2023-11", LIST),
        ("2024-01", COMMITS),
        ("2024-01", LIST),
        ("2024-03", LIST),
    ]
    assert (foal.connections, foal.log.count("robots.txt"), waits) == (1, 1, [1] * len(foal.log))
    assert len(list(asfmail.read(tmp_path))) == 13


@pytest.mark.parametrize(
    ("name", "address"),
    [("quince", "dev@quince.incubator.apache.org"), ("lists.example.org", "dev@lists.example.org")],
)
def test_a_podling_and_a_domain_elsewhere(download, name, address):
    assert lists_of(download(name)) == {address}


def test_the_incubator_is_its_own_lists_and_not_those_of_podlings(download):
    assert lists_of(download("incubator")) == {"general@incubator.apache.org"}
    assert lists_of(download("incubator", lists="orchard-user")) == {EARLY}


def test_podlings_that_an_earlier_release_kept_for_the_incubator_are_left_out(download, tmp_path):
    download(EARLY)
    paths = download("incubator")
    note = {"format": 1, "before": "2030-01", "lists": ["general@incubator.apache.org", EARLY]}
    (tmp_path / ".incubator.apache.org.json").write_text(json.dumps(note))
    assert download("incubator", until="2024") == paths


@pytest.mark.parametrize(
    ("name", "domain"),
    [
        ("HttpComponents", "hc.apache.org"),
        ("httpcomponents.apache.org", "hc.apache.org"),
        ("comdev", "community.apache.org"),
        ("webservices", "ws.apache.org"),
        ("whimsy", "whimsical.apache.org"),
    ],
)
def test_a_committee_is_found_at_its_mail_domain(foal, download, name, domain):
    foal.others[f"dev@{domain}"] = {"2024-01": 1}
    assert lists_of(download(name)) == lists_of(download(name, lists="dev")) == {f"dev@{domain}"}


@pytest.mark.parametrize(
    "address", ["commits@orchard.incubator.apache.org", "orchard-commits@incubator.apache.org"]
)
def test_a_podling_s_address_finds_the_list_where_the_archive_files_it(download, address):
    assert lists_of(download(address)) == {COMMITS}


def test_a_finished_period_of_a_podling_s_address_needs_no_request(foal, download):
    paths = download("commits@orchard.incubator.apache.org", until="2024-01")
    foal.log.clear()
    assert download("commits@orchard.incubator.apache.org", until="2024-01") == paths
    assert (lists_of(paths), foal.log) == ({COMMITS}, [])


def test_an_early_list_may_have_a_hyphen_in_its_name(foal, download):
    german = "orchard-users-de@incubator.apache.org"
    assert Project("orchard.apache.org").list_name("orchard-net-dev@incubator.apache.org") is None
    foal.others[german] = {"2010-02": 1}
    assert lists_of(download("orchard")) == {LIST, COMMITS, PODLING, EARLY, german}
    assert lists_of(download("orchard", lists="users-de")) == {german}
    assert german not in lists_of(download("incubator"))


def test_the_incubator_domain_is_tried_where_the_server_does_not_name_it(foal, download):
    foal.unnamed = {PODLING}
    assert PODLING in lists_of(download("orchard"))


def test_a_project_that_the_server_does_not_name_gets_its_dev_list(foal, download):
    foal.unnamed = {"dev@orchid.apache.org"}
    with pytest.warns(AsfMailWarning, match="only dev@orchid.apache.org .* --lists"):
        assert len(download("orchid")) == 1


@pytest.mark.parametrize(
    ("named", "found"),
    [
        ("commits", {COMMITS}),
        (["Dev", "dev"], {LIST, PODLING}),
        ([LIST], {LIST}),
        ("user", {EARLY}),
        (iter(["commits", EARLY]), {COMMITS, EARLY}),
    ],
)
def test_named_lists_need_not_be_known_to_the_server(foal, download, named, found):
    foal.unnamed = set(foal.lists)
    assert lists_of(download("orchard", lists=named)) == found


@pytest.mark.parametrize(
    "address",
    [
        "private@orchard.apache.org",
        "security@orchard.apache.org",
        "private@orchard.incubator.apache.org",
        "orchard-private@incubator.apache.org",
    ],
)
def test_a_private_list_is_not_asked_for_though_the_server_names_it(foal, download, address):
    foal.others[address] = {"2024-01": 1}
    download("orchard")
    asked = {query["list"] for query in foal.queries if query}
    assert asked == {"dev", "commits", "user", "orchard-user"}


@pytest.mark.parametrize(
    "name", ["../../up", "/tmp/x", ".hidden", "*", "a\\b", "\x1b[2J", "x" * 300]
)
def test_a_name_from_the_server_that_is_no_address_is_passed_over(foal, download, name):
    foal.others[f"{name}@orchard.apache.org"] = {"2024-01": 1}
    with pytest.warns(AsfMailWarning, match="passing over") as caught:
        assert lists_of(download("orchard")) == {LIST, COMMITS, PODLING, EARLY}
    assert str(caught[0].message).isprintable()


@pytest.mark.parametrize("body", [b"<html>", b"[]", b"{}", b'{"lists": {"x.apache.org": 3}}'])
def test_unusable_names_are_an_error(foal, download, body):
    foal.faults["preferences.lua"] = [answer(body=body)]
    with pytest.raises(AsfMailError, match="no names of lists"):
        download("orchard")


@pytest.mark.parametrize(
    ("name", "named", "ending"),
    [
        ("orchrad", None, "are: orchard, orchid$"),
        ("quinse", None, "are: quince$"),
        ("dev@httpcomponents.apache.org", None, "lists are at hc.apache.org$"),
        ("zzz", None, "no public list of this project$"),
        ("orchard", ["dev", "comits"], f"are: {COMMITS}"),
        ("dve@orchard.apache.org", None, f"are: {LIST}"),
    ],
)
def test_an_unknown_name_gets_the_nearest(download, tmp_path, name, named, ending):
    with pytest.raises(AsfMailError, match=ending):
        download(name, lists=named)
    assert not list(tmp_path.iterdir())


def test_an_unknown_list_is_the_error_even_without_nearest_names(foal, download):
    foal.faults["preferences.lua"] = [answer(404)]
    with pytest.raises(AsfMailError, match=r"no such list, or none of it is public$"):
        download("dve@orchard.apache.org")


def test_only_a_period_that_all_lists_lack_is_warned_of(download):
    assert lists_of(download("orchard", since="2024-02")) == {LIST}
    with pytest.warns(AsfMailWarning, match="orchard: .* from 2010-02 to 2024-03"):
        assert download("orchard", since="2025") == []


def test_a_finished_period_needs_no_request(foal, download):
    paths = download("orchard", since="2024")
    foal.log.clear()
    assert download("orchard", since="2024", until="2024") == paths
    assert download("orchard", lists="commits", until="2024") == paths[:1]
    assert foal.log == []
    assert len(download("orchard", until="2024")) == 6


def test_some_lists_in_the_cache_do_not_pass_for_the_project(download):
    download("orchard", lists="commits")
    assert len(download("orchard", until="2024")) == 6


@pytest.mark.parametrize("stored", [["../up@x.org"], [7], "dev", None])
def test_damaged_names_in_the_cache_are_asked_for_again(download, tmp_path, stored):
    paths = download("orchard")
    note = {"format": 1, "before": "2030-01", "lists": stored}
    (tmp_path / ".orchard.apache.org.json").write_text(json.dumps(note))
    assert download("orchard", until="2024") == paths


def test_a_month_that_fails_does_not_stop_the_other_lists(foal, download):
    foal.poisoned = {("2020-05", 0)}
    with pytest.warns(AsfMailWarning), pytest.raises(MissingMonthsError) as caught:
        download("orchard")
    assert caught.value.missing == [(PODLING, "2020-05")]
    assert lists_of(caught.value.paths) == {LIST, COMMITS, EARLY}


def test_the_command_says_first_what_is_to_come(foal, tmp_path):
    def run(*arguments):
        options = ["--base-url", foal.url, "--into", str(tmp_path)]
        result = CliRunner().invoke(main, ["download", "orchard", *arguments, *options])
        return result.exit_code, result.stdout.count("\n"), result.stderr

    assert run("--lists", f"commits, {EARLY}", "--no-progress") == (0, 2, "")
    plan = f"4 months with 10 mails to fetch from 2 lists ({LIST}, {PODLING})"
    assert run() == (0, 6, f"orchard: {plan}; 2 months already in the cache\n")


def test_the_cache_folder_is_where_the_files_go(download, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert download(into="~/mail")[0].parent.parent == cache_folder("~/mail") == tmp_path / "mail"
