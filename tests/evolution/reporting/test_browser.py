import shutil

import pytest
from playwright.sync_api import sync_playwright
from tiny import tiny

from evolution import evolve, report

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


def test_a_report_and_its_viewer_in_a_real_browser(tmp_path, evopoker):
    config = tiny({"seats": 3, "payouts": [2, 1]}, genome="chart", population=4, generations=5, tournaments=2000)
    run = evolve(config=config, out=tmp_path / "<b>run", plots=None)
    report(run, budget=3000)
    expected = evopoker("ranges --level 4 --stacks 2000,300,700 --after push,fold --json", run.path).json["hands"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page()
        faults, fetched = [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: fetched.append(request.url))
        page.goto((run.path / "report.html").as_uri())
        choices = {"players": "3 players", "seat": "BB", "action": "all-in from BTN", "stack": "6.5 to 7.5"}
        for name, choice in (choices | {"variant": "covered, but not the shortest"}).items():
            page.select_option(f"#{name}", choice)
        shown = page.eval_on_selector_all(
            "#grid div", "cells => cells.map(cell => [cell.textContent, +cell.dataset.push])"
        )
        assert dict(shown) == expected
        assert page.inner_text("h1") == "Run <b>run"
        assert page.eval_on_selector_all(
            "img", "images => images.length > 3 && images.every(image => image.naturalWidth)"
        )
        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert (faults, [url for url in fetched if not url.startswith(("data:", "file:"))]) == ([], [])
