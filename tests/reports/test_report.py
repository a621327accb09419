"""The report's three forms. Mail text must stay text in each."""

import json
import pickle
import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from attrs import evolve
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

import asfmail
from asfmail import AsfMailError
from asfmail.rendering.escaping import escape_markdown
from asfmail.reports import phrases as words
from asfmail.reports.svg import build_layout
from tests.making import jira, other
from tests.reporting import HOSTILE, at, daily, hostile, pull, report, written

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture(scope="module")
def shown():
    return report(hostile(), name=HOSTILE[0])


@pytest.fixture(scope="module")
def example():
    return asfmail.load(*Path(__file__).parents[2].glob("examples/*.mbox")).report()


@pytest.fixture(scope="module")
def gappy():
    """A report with a month missing in each period, and a question on each side of the last."""
    months = ("2023-10-01", "2023-10-31"), ("2023-12-01", "01-31"), ("03-01", "03-31")
    return report(
        *(daily(*each, subject="Re: Plans") for each in months),
        written("01-30", "Ann Lee", "How do I build it?"),
        written("03-05", "Bo Chan", "Where are the docs?"),
    )


def parsed(found):
    return BeautifulSoup(found.to_html(), "html.parser").main


def text_of(element):
    return " ".join(element.text.split())


def links(element):
    return [each["href"] for each in element.select("a")]


def test_no_form_holds_an_address_or_a_control_character(shown):
    for text in (shown.to_html(), shown.to_markdown(), shown.to_json(), shown._repr_html_()):
        assert "eve@" in text
        plain = unquote(re.sub(r"https://lists\.apache\.org/thread/%3C\d+%40", "", text))
        assert not re.search(r"\w@\w+\.\w|\(at\)|[\x00\x1b\u202e]|\\u001b", plain)


def test_markdown_has_the_board_s_headings_and_no_markup_of_the_mail(shown):
    tokens = MARKDOWN.parse(shown.to_markdown())
    headings = [tokens[at + 1].content for at, each in enumerate(tokens) if each.markup == "##"]
    assert [each for each in headings if each] == [
        *("Description:", "Project Status:", "Membership Data:", "Project Activity:"),
        "Community Health:",
    ]
    assert {each.tag for each in tokens} == {"", "h1", "h2", "h3", "hr", "p", "ul", "li"}
    inline = [child for each in tokens for child in each.children or ()]
    assert {each.type for each in inline} == {"text", "link_open", "link_close"}
    assert {each.attrs["href"].split("/")[2] for each in inline if each.attrs} == {
        *("issues.apache.org", "lists.apache.org", "x.example")
    }
    assert any(HOSTILE[0] in each.content for each in inline)


@pytest.mark.parametrize(
    "text", [*HOSTILE[:2], "# a", "12. a", "1) a", "- a", "+ a", "> a", "a_b __c__ d_", "---"]
)
def test_escaped_text_reads_back_as_it_was(text):
    (inline,) = (each for each in MARKDOWN.parse(f"- {escape_markdown(text)}") if each.children)
    assert [(each.type, each.content) for each in inline.children] == [("text", text)]


def test_a_name_with_a_masked_address_is_cut():
    name = "ann at example.org"
    found = report(
        daily("2023-10-01", "03-31"),
        daily("2023-10-01", "03-31", lambda day: jira(day, "commented")),
        other(at("02-01"), name),
        jira(at("01-02"), "created", key="OTTER-9", actor=name, assignee=name, assigned=True),
        pull("01-05", "opened", user=name),
    )
    for text in (found.to_html(), found.to_markdown(), found.to_json()):
        assert "ann@…" in text or "ann@\\u2026" in text
        assert name not in text


def test_a_large_page_stays_under_1_mb_and_names_the_command_for_a_cut_list():
    found = report([other(at("02-01"), f"Person {n}", subject=f"{n:x<140}") for n in range(2100)])
    assert len(found.to_html().encode()) < 1_000_000
    page = parsed(found)
    mails = page.select_one("header details")
    assert 500 < len(mails.select("li")) < 2000
    assert f"room for {len(mails.select('li')):,} of these" in text_of(mails)
    assert mails.code.text == "asfmail metrics SOURCES --explain mails --period 2024-Q1"
    assert "--explain threads " in page.select_one("#asfmail-threads code").text


def test_a_list_that_the_values_cut_names_its_command(example):
    cut = [evolve(each, total=each.total + 1) for each in example._evidence]
    commands = {each.text for each in parsed(evolve(example, _evidence=tuple(cut))).select("code")}
    assert words.format_command(example, "issues_open", "jira") in commands
    assert not parsed(example).select("code")


def test_each_figure_opens_onto_as_many_linked_items_as_it_counts(example):
    page, shown = parsed(example), words.format_headline(example)
    shown += [each for flow in example.flows for each in words.format_flow_figures(example, flow)]
    for tile, figure in zip(page.select(".tiles > *, .figures > *"), shown, strict=True):
        assert text_of(tile.select_one(".number")) == figure.value
        assert links(tile) == [line.url for line in figure.evidence.lines]
    for count in page.select(".fold > summary > b"):
        assert len(links(count.find_parent("details"))) == int(count.text)
    assert len(links(page.header)) == example.mails


@pytest.mark.parametrize(
    "metric",
    [
        *("releases", "votes", "sprints", "threads", "new_people", "returning_people"),
        *("departed_people", "unanswered_pull_requests", "unanswered_threads", "stale_issues"),
        *("reopened_issues", "red_builds"),
    ],
)
def test_each_list_links_to_all_of_its_items_once(example, metric):
    card = parsed(example).select_one(f"#asfmail-{metric}")
    urls = [line.url for each in words.get_evidence(example, metric) for line in each.lines]
    assert sorted(links(card)) == sorted(urls)
    assert card.select_one(".head b").text == str(len(urls))


def test_the_work_of_people_and_the_unread_mail_open_too(example):
    page = parsed(example)
    half, everyone, commits = page.select("#asfmail-commit_authors details")
    assert (len(links(half)), len(links(everyone)), len(links(commits))) == (3, 8, 31)
    assert everyone.select_one("small b").text == "10 commits"
    assert links(page.select_one("#asfmail-lacks")) == [
        line.url for line in words.get_evidence(example, "unread_mails")[0].lines
    ]


def test_the_rest_of_a_long_list_is_folded_into_the_page():
    pulls = [pull("01-05", "opened", number) for number in range(101, 161)]
    found = report(daily("01-01", "03-31", lambda day: pull(str(day.date()), "commented")), pulls)
    card = parsed(found).select_one("#asfmail-unanswered_pull_requests")
    assert (card.summary.text, len(links(card.details))) == ("And 50 more", 50)
    assert len(set(links(card))) == 60
    assert [each.text for each in card.select("small b")] == ["86 days"] * 60


def test_a_median_shows_each_duration_and_marks_the_waits_without_an_end():
    opened = [pull("03-01", "opened", number) for number in (1, 2, 3)]
    answers = [pull("03-04", "commented", number, "alee") for number in (1, 2)]
    page = parsed(report(daily("01-01", "03-31"), opened, answers, pull("03-31", "closed", 1)))
    median = page.select_one("details:has(> summary:-soup-contains('First response'))")
    assert [each.text for each in median.select("small b")] == ["3 days"] * 2
    assert median.mark.text.startswith("no response after 30 days")


def test_uncertain_items_are_marked_and_their_sentence_comes_once(gappy):
    page, (found,) = parsed(gappy), words.get_evidence(gappy, "unanswered_threads")
    card = page.select_one("#asfmail-unanswered_threads")
    assert [each.text for each in card.select("mark")] == ["uncertain"]
    assert found.uncertainty in text_of(card)
    assert text_of(page).count(found.uncertainty) == 1


def test_a_minimum_says_at_least_in_tiles_and_in_lists(gappy):
    page = parsed(gappy)
    for count in page.select(".tiles .number, #asfmail-threads .head b"):
        assert text_of(count).startswith("at least ")
    assert "All people at least " in text_of(page.select_one("#asfmail-senders"))


def test_a_line_does_not_cross_a_month_whose_figure_is_unknown(example):
    chart = example.flows[0].charts[1]
    gapped = evolve(chart, series=(evolve(chart.series[0], values=(1, 2, None, 3, 4, 5, 6)),))
    assert [len(build_layout(each, chart.starts[0]).lines) for each in (chart, gapped)] == [6, 4]


def test_each_gap_is_named_once(gappy):
    text = text_of(parsed(gappy))
    assert text.count("lacks February 2024") == text.count("lacks November 2023") == 1


def test_an_unknown_figure_points_to_the_last_section_and_is_not_called_none(gappy):
    page = parsed(gappy)
    for metric in ("releases", "votes"):
        assert links(page.select_one(f"#asfmail-{metric}")) == ["#asfmail-lacks"]
    assert not re.search(r"\bnone\b|No (unanswered|stale|reopened|builds)", text_of(page))
    assert page.select("section")[-1]["id"] == "asfmail-lacks"


def test_every_link_within_the_page_has_a_target(example, gappy):
    for page in map(parsed, (example, gappy)):
        assert all(page.select_one(each) for each in links(page) if each.startswith("#"))


def test_the_period_before_is_named_only_beside_a_comparison(example, gappy):
    assert "beside October to December 2023" in text_of(parsed(example).header)
    assert gappy.headline["discussion_mails"].before
    assert "beside" not in text_of(parsed(gappy).header)


def test_a_report_pickles(shown):
    assert pickle.loads(pickle.dumps(shown)) == shown
    assert isinstance(shown, asfmail.Report)


def test_the_suffix_picks_the_form(shown, tmp_path):
    page, draft, values = (shown.save(tmp_path / name) for name in ("a.HTML", "a.md", "a.json"))
    assert page.read_text("utf-8") == shown.to_html()
    assert draft.read_text("utf-8") == f"{shown}\n"
    assert json.loads(values.read_bytes()) == shown.to_dict()
    assert len(list(tmp_path.iterdir())) == 3


def test_a_failed_write_leaves_the_old_file(shown, tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.md"
    path.write_text("old")
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(AsfMailError, match=r"a\.md: cannot be written: No space"):
        shown.save(path, overwrite=True)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
