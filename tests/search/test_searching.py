"""`Archive.search`. All mail is invented."""

import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import asfmail
from asfmail.errors import AsfMailError, AsfMailWarning, BadArgumentError
from tests.search.mails import archive_of, found, mail

FILLER = "Nothing else is worth a remark today. " * 20
BO = "Bo Müllerby <bo@example.org>"


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return archive_of(
        tmp_path_factory.mktemp("search"),
        mail("pump", "The impeller is leaking badly.", Date="Sun, 31 Mar 2024 23:59:59 +0000"),
        mail("reply", "> The impeller is leaking badly.\n\nA leak of the seal, I think.", From=BO),
        mail("seal", "The seal leaks.", List_Id="<user.tide.incubator.apache.org>", Date=None),
        mail("chinese", "这个叶轮太小了。データベースが遅い"),
        mail("clauses", "声音太。小心一点"),
        mail("key", f"Tide is fine. {FILLER} See TIDE-3333 for the C++ client. {FILLER}"),
        mail("apart", "Tide has 3333 users AND a C client: see the cafe\u0301."),
        mail("forms", "The skies are dying, sensibly, at __init__ in Ærø."),
        mail("versions", "Tide 1.1.0 [ ] -1, unlike tide-2.0.1."),
    )


@pytest.mark.parametrize(
    ("query", "subjects"),
    [
        ("IMPELLERS", ["pump"]),
        ("impeller's", ["pump"]),
        ("leaked", ["pump", "reply", "seal"]),
        ("leak seal", ["reply", "seal"]),
        ("pump leak", ["pump"]),
        ('"seal leaking"', ["seal"]),
        ("“seal leaking”", ["seal"]),
        ('"seal leaking', ["reply", "seal"]),
        ('"pump the impeller"', []),
        ("太小", ["chinese"]),
        ("小太", []),
        ("太小。叶轮", ["chinese"]),
        ("ベース", ["chinese"]),
        ("TIDE-3333", ["key"]),
        ("2.0.1", ["versions"]),
        ("1.0.1", []),
        ("0.1", []),
        ("c++", ["key"]),
        ("C", ["apart"]),
        ("café", ["apart"]),
        ("AND", ["apart"]),
        ("impeller OR seal", []),
        ("-impeller*", ["pump"]),
        ("client:", ["apart", "key"]),
        ("leak\0impeller\ud800", ["pump"]),
        ('* - "" \0', []),
    ],
)
def test_queries(archive, query, subjects):
    assert found(archive, query) == subjects


@given(st.text(st.sampled_from('"“:*-+\\()^~\0\udc80 太') | st.characters()).filter(str.strip))
def test_any_text_is_a_query_and_the_types_stay(archive, query):
    assert archive.search(query).dtypes.equals(archive.search("leak").dtypes)


def test_a_hit_has_the_values_of_its_row(archive):
    hits, shared = archive.search("impeller"), ["id", "date", "person", "subject", "kind", "thread"]
    assert list(hits) == [*shared, "url", "snippet"]
    rows = archive.messages.query("subject == 'pump'").reset_index()
    assert hits[shared].equals(rows[shared])
    assert hits.url[0].endswith("/thread/%3Cpump%40example.org%3E?%3Cdev.tide.apache.org%3E")


@pytest.mark.parametrize(
    ("query", "snippet"),
    [
        ("leak impellers", "The **impeller** is **leaking** badly."),
        ('"the impeller is" impeller', "**The impeller is** leaking badly."),
        ("太小", "这个叶轮**太小**了。データベースが遅い"),
        ("pumps", "**pump**\nThe impeller is leaking badly."),
        (
            "sky die sensible init aero",
            "The **skies** are **dying**, **sensibly**, at __**init**__ in **Ærø**.",
        ),
    ],
)
def test_snippets(archive, query, snippet):
    assert archive.search(query).snippet.tolist() == [snippet]


def test_a_long_text_is_cut_around_the_phrase(archive):
    (snippet,) = archive.search("TIDE-3333").snippet
    assert (snippet[:3], snippet[-3:], snippet.count("**")) == ("...", "...", 2)
    assert "See **TIDE-3333** for" in snippet
    assert len(snippet) < 250


@pytest.mark.parametrize(
    ("filters", "subjects"),
    [
        ({"kinds": "other"}, ["pump", "reply", "seal"]),
        ({"kinds": ["jira"]}, []),
        ({"kinds": []}, []),
        ({"lists": "dev"}, ["pump", "reply"]),
        ({"lists": ["USER@tide.apache.org", "commits"]}, ["seal"]),
        ({"lists": "commits"}, []),
        ({"person": "bo mullerby"}, ["reply"]),
        ({"person": "ann@example.org", "lists": "dev"}, ["pump"]),
    ],
)
def test_filters(archive, filters, subjects):
    assert found(archive, "leak", **filters) == subjects


def test_a_period_includes_its_ends_and_warns_of_undated_mail(archive):
    assert found(archive, "impeller", since="2024-03-31T23:59:59", until="2024-Q1") == ["pump"]
    assert found(archive, "impeller", since="2024-04") == []
    with pytest.warns(AsfMailWarning, match="without a date"):
        assert found(archive, "leak", until="2024-03-30") == ["reply"]


def test_a_person_by_id_and_one_who_is_unknown(archive):
    (person_id,) = archive.messages.query("subject == 'reply'").person_id
    assert found(archive, "leak", person=person_id) == ["reply"]
    with pytest.warns(AsfMailWarning, match="no person .* 'Ann'; try 'ann lee'"):
        assert found(archive, "leak", person="Ann") == []


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"query": " \n"}, "query is empty"),
        ({"query": None}, "`query` must be a string"),
        ({"limit": 0}, "at least 1"),
        ({"limit": "5"}, "must be an integer"),
        ({"kinds": "mail"}, "no kind"),
        ({"since": "soon"}, "no year"),
        ({"person": ["Ann"]}, "`person` must be a name"),
    ],
)
def test_bad_arguments(archive, arguments, error):
    with pytest.raises(BadArgumentError, match=error):
        archive.search(**{"query": "leak"} | arguments)


def test_the_best_come_first_and_then_the_newest(tmp_path):
    mails = [
        mail(f"m{n}", "A valve.", Date=f"1 Jan {1700 + n} 10:00 +0000") for n in range(300, 700)
    ]
    mails += [mail("best", "Valve, valve."), mail("worst", f"A valve. {FILLER}")]
    random.Random(0).shuffle(mails)
    archive = archive_of(tmp_path, *mails)
    assert archive.search("valve", 3).subject.tolist() == ["best", "m699", "m698"]
    assert archive.search("valve", 10**30).subject.tolist()[400:] == ["m300", "worst"]


def test_an_archive_without_mail():
    assert asfmail.load([], bodies=True).search("leak").empty


def test_an_archive_without_bodies_says_how_to_get_them(orchard):
    with pytest.raises(AsfMailError, match="load it with bodies=True"):
        orchard.search("leak")


def test_an_archive_pickles_after_a_search(archive):
    hits = archive.search("leak")
    assert pickle.loads(pickle.dumps(archive)).search("leak").equals(hits)
