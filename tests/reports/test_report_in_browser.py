"""The report's page in Chromium."""

import os
import shutil
from itertools import combinations
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

import asfmail
from tests.reporting import HOSTILE, daily, hostile, report

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2].glob("examples/*.mbox")
OPEN_FOLDS = "document.querySelectorAll('details').forEach(each => each.open = true)"
# Axe takes minutes for a thousand lines that are all alike.
SHORTEN_LISTS = "document.querySelectorAll('.items > :nth-child(n+4)').forEach(e => e.remove())"
OVERFLOWING = """[...document.querySelectorAll('main, main :not(svg, svg *)')].filter(each =>
    each.checkVisibility() && (each.getBoundingClientRect().right > innerWidth
        || each.clientWidth && each.scrollWidth > each.clientWidth + 1)
).map(each => each.outerHTML.slice(0, 80))"""
LABELS = """svg => [...svg.querySelectorAll('text')].map(each => ({
    size: parseFloat(getComputedStyle(each).fontSize), ...each.getBoundingClientRect().toJSON()
})).filter(each => each.width)"""
A4_TEXT_WIDTH = 688


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        stop = pytest.fail if os.environ.get("ASFMAIL_NEEDS_BROWSER") else pytest.skip
        stop("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def reports():
    return {
        "example": asfmail.load(*EXAMPLES).report(),
        "hostile": report(hostile(), name=HOSTILE[-1]),
        "partial": report(daily("01-10", "02-29")),
        "days": report(daily("05-01", "05-31"), period="2024-05"),
        "years": report(daily("2022-01-01", "12-31"), period="2022..2024"),
        "empty": report([], period=None),
    }


@pytest.fixture
def visit(browser, tmp_path):
    """Opens some HTML as a file, which must then have asked for nothing and reported no error."""
    path, events = tmp_path / "report.html", []

    def open_page(html, **options):
        path.write_text(html, "utf-8")
        page = browser.new_page(**options)
        page.on("request", lambda request: events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
        page.goto(path.as_uri())
        assert set(events) == {path.as_uri()}
        return page

    yield open_page
    for context in browser.contexts:
        context.close()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 360)])
@pytest.mark.parametrize("name", ["example", "hostile", "partial", "empty"])
def test_the_page_is_accessible_and_fits(visit, reports, name, scheme, width):
    viewport = {"width": width, "height": 800}
    page = visit(reports[name].to_html(), color_scheme=scheme, viewport=viewport)
    page.evaluate(OPEN_FOLDS)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(OVERFLOWING) == []
    page.evaluate(SHORTEN_LISTS)
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


def test_mail_text_stays_text(visit, reports):
    page = visit(reports["hostile"].to_html())
    assert HOSTILE[0] in page.inner_text("main")
    assert page.locator("script, img, private, b:has-text('(a)')").count() == 0
    targets = page.evaluate("[...document.links].map(each => each.getAttribute('href'))")
    assert all(each.startswith(("https://", "#asfmail-")) for each in targets)


@pytest.mark.parametrize(("width", "height", "tiles"), [(1280, 800, 7), (390, 844, 4)])
def test_the_first_screen_says_what_happened_and_what_needs_attention(
    visit, reports, width, height, tiles
):
    page = visit(reports["example"].to_html(), viewport={"width": width, "height": height})
    happened, attention = page.locator(".glance").all()
    assert "Orchard 1.4.0" in happened.inner_text()
    assert "No result yet: " in happened.inner_text()
    assert attention.locator("b").all_inner_texts() == ["2", "2", "2", "1", "1"]
    for each in (happened, attention, *page.locator(".tiles > *").all()[:tiles]):
        expect(each).to_be_in_viewport(ratio=1)
    attention.get_by_text("Builds still red").click()
    expect(page.locator("#asfmail-red_builds")).to_be_in_viewport()


@pytest.mark.parametrize("row", [".tiles", ".figures"])
def test_an_opened_figure_takes_the_full_width(visit, reports, row):
    figures = visit(reports["example"].to_html()).locator(row).first
    second = figures.locator("details").nth(1)
    second.locator("summary").click()
    assert second.bounding_box()["width"] == figures.bounding_box()["width"]
    expect(second.locator("a").first).to_be_visible()


@pytest.mark.parametrize("name", ["example", "partial", "days", "years"])
def test_chart_labels_are_legible_and_apart(visit, reports, name):
    page = visit(reports[name].to_html())
    for width in (360, 500, 720, 1040):
        page.set_viewport_size({"width": width, "height": 800})
        for chart in page.locator("svg").all():
            labels = chart.evaluate(LABELS)
            assert min(each["size"] for each in labels) >= 12
            assert all(0 <= each["left"] < each["right"] <= width for each in labels)
            for one, other in combinations(labels, 2):
                if abs(one["top"] - other["top"]) < 12:
                    assert one["right"] < other["left"] or other["right"] < one["left"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_legend_shows_how_earlier_bars_look(visit, reports, scheme):
    chart = visit(reports["example"].to_html(), color_scheme=scheme).locator("figure").first
    assert "faded: before the period" in chart.inner_text()
    opacity = "each => getComputedStyle(each).opacity"
    swatch, bar = (chart.locator(each).first for each in ("i.earlier", "rect.earlier"))
    assert swatch.evaluate(opacity) == bar.evaluate(opacity) != "1"


@pytest.mark.parametrize("name", ["example", "hostile"])
def test_it_prints_at_full_size_with_nothing_cut_off(visit, reports, name):
    page = visit(reports[name].to_html(), viewport={"width": A4_TEXT_WIDTH, "height": 1000})
    height = page.locator(".eyebrow").bounding_box()["height"]
    page.emulate_media(media="print")
    assert page.locator(".eyebrow").bounding_box()["height"] == height
    expect(page.locator(".tiles .number").first).to_be_visible()
    expect(page.locator("figure").first).to_have_css("break-inside", "avoid")
    page.evaluate(OPEN_FOLDS)
    assert page.evaluate(OVERFLOWING) == []


def test_each_chart_has_a_title_and_its_numbers(visit, reports):
    shown = reports["example"]
    charts = [shown.activity, *(chart for flow in shown.flows for chart in flow.charts)]
    figures = visit(shown.to_html()).locator("figure").all()
    for figure, chart in zip(figures, charts, strict=True):
        title = figure.locator("svg > title").text_content()
        assert title.startswith(f"{chart.title}, in {chart.unit} ")
        first_column = figure.locator("tbody td:nth-child(2)").all_text_contents()
        assert first_column == [str(value) for value in chart.series[0].values]


def test_dark_mode_is_for_screens_only(visit, reports):
    page = visit(reports["partial"].to_html(), color_scheme="dark")
    ground = "getComputedStyle(document.querySelector('.card')).backgroundColor"
    assert page.evaluate(ground) != "rgb(255, 255, 255)"
    page.emulate_media(media="print")
    assert page.evaluate(ground) == "rgb(255, 255, 255)"


def test_in_a_notebook_it_styles_nothing_else(visit, reports):
    own = "<div id=own><h1>a</h1><p class='card soft'><a href=#>b</a><table><tr><td>c</table></div>"
    styles = """[...document.querySelectorAll('html, body, #own *')].map(each =>
        ['color', 'background', 'font', 'margin', 'padding', 'border', 'box-sizing'].map(
            name => getComputedStyle(each).getPropertyValue(name)))"""
    alone = visit(own).evaluate(styles)
    assert visit(own + reports["hostile"]._repr_html_()).evaluate(styles) == alone
