"""Takes the README's picture of the report on the example mail. It needs `chromium`."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

import asfmail

_ROOT = Path(__file__).parents[1]
_WIDTH, _MARGIN = 1040, 20


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on the PATH")
    report = asfmail.load(*sorted(_ROOT.glob("examples/*.mbox"))).report()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": _WIDTH, "height": 600})
        page.set_content(report.to_html())
        bottom = page.locator("section").first.evaluate("e => e.getBoundingClientRect().bottom")
        page.set_viewport_size({"width": _WIDTH, "height": round(bottom) + _MARGIN})
        page.screenshot(path=_ROOT / "docs" / "images" / "report.png")


if __name__ == "__main__":
    main()
