"""Every kind of page, in a real browser, on a phone, on two projectors and on A4."""

import numpy as np
import pytest
from tiny import tiny

from evolution import compare, evolve, report
from evolution.core.findings import Grid, Heatmap, LinePlot, Page, Picture, Section, Series, TextTable
from evolution.reporting.pages import write_page

PHONE, A4 = 360, 688  # pixels. A4 is between its margins
MEDIA = (("screen", PHONE), ("screen", 1280), ("screen", 1920), ("print", A4))
REDRAWN = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(done))))"
CUT_OFF = """width => [...document.querySelectorAll('h1, h2, p, a, th, td, caption, img, figcaption, .scroll')]
    .filter(part => part.checkVisibility())
    .filter(part => !getComputedStyle(part.parentElement, '::before').content.includes('picture scrolls'))
    .filter(part => part.getBoundingClientRect().right > width + 1 || part.scrollWidth > part.clientWidth + 1)
    .map(part => part.outerHTML.slice(0, 100))"""
CELLS = """() => Object.fromEntries([...document.querySelectorAll('.cross tbody tr')].flatMap(row => [...row.cells]
    .slice(1).map(cell => [`${row.cells[0].innerText}|${row.closest('table').rows[0].cells[cell.cellIndex].innerText}`, cell.innerText])))"""


def each_medium(page):
    for medium, width in MEDIA:
        page.emulate_media(media=medium)
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate(REDRAWN)
        yield width


def assert_fits(page, path):
    page.goto(path.as_uri())
    assert page.eval_on_selector_all("img", "images => images.every(image => image.naturalWidth)")
    for width in each_medium(page):
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(CUT_OFF, width) == [], width


def cross_page(folder, names):
    rows = [[name, *(f"{row}.{column}" for column in range(len(names)))] for row, name in enumerate(names)]
    tables = [
        TextTable(columns=["Robot", *names], rows=rows, is_cross=True),
        TextTable(columns=["Winner", "Loser", "By"], rows=[["W" * 45, "long name " * 4, "12 chips"]]),
        TextTable(columns=["Claim", "Note"], rows=[["word " * 40, "w" * 200]]),
    ]
    return write_page(Page(title="Tables", sections=[Section(tables=tables)]), folder / "tables.html")


def test_a_wide_table_is_dealt_into_pieces_that_fit_and_keep_every_cell_under_its_names(page, tmp_path):
    names = [f"Robot {number}" for number in range(23)] + ["<b>" + "a very long name " * 5 + "</b>"]
    page.goto(cross_page(tmp_path, names).as_uri())
    cells = {f"{one}|{other}": f"{row}.{column}" for row, one in enumerate(names) for column, other in enumerate(names)}
    for width in each_medium(page):
        assert page.evaluate(CUT_OFF, width) == []
        assert page.evaluate(CELLS) == cells
        assert page.locator("tr:has-text('WWW'):has-text('long name'):has-text('12 chips')").count() == 1


@pytest.mark.slow
def test_a_huge_table_says_that_it_scrolls_on_a_screen_and_is_whole_when_printed_from_it(page, tmp_path):
    page.set_viewport_size({"width": PHONE, "height": 800})
    page.goto(cross_page(tmp_path, [f"Robot {number}" for number in range(90)]).as_uri())
    page.eval_on_selector(".sideways", "box => box.scrollLeft = 9999")
    assert page.eval_on_selector(".sideways td", "cell => cell.getBoundingClientRect().left") >= 0
    page.set_viewport_size({"width": 1920, "height": 800})
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.eval_on_selector_all("table", "tables => Math.max(...tables.map(table => table.offsetWidth))") <= A4
    assert len(page.evaluate(CELLS)) == 90 * 90


def test_a_report_fits_and_keeps_its_name_as_text(page, tmp_path, monkeypatch):
    monkeypatch.setattr("evolution.play.runner.GameRunner.games", lambda self, wanted: min(wanted, 20))
    run = evolve(config=tiny({"seats": 4}, population=8), out=tmp_path / "<b>run", plots=None)
    report(run, budget=3000)
    assert_fits(page, run.path / "report.html")
    assert page.inner_text("h1") == "Run <b>run"
    assert page.locator("#part1 .answer").count() == 2
    assert page.locator("img").count() > 3 and page.locator("#grid button").count() == 169


@pytest.mark.slow
def test_a_comparison_opens_with_its_answer(page, tmp_path):
    compare(["sampling", "hall-of-fame"], game="kuhn", seeds=2, budget=3000, out=tmp_path, jobs=1)
    assert_fits(page, tmp_path / "compare.html")
    assert "established" in page.inner_text("p")


@pytest.mark.slow
def test_a_class_page_opens_with_its_winner(page, evopoker, samples, tmp_path):
    found = evopoker("kuhn tournament --with field --out class --json", samples / "class-clean.csv").json
    assert_fits(page, tmp_path / "class/tournament.html")
    assert found["robots"][0]["name"] in page.inner_text("p")


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "round-robin Amadeus Max Venus Jocker Voltron Bartleby Hierophant Bear --config sampled.toml --games 300",
        "compare sampling hall-of-fame --game kuhn --config sweep.toml --seeds 2 --budget 100 --jobs 1",
        "kuhn odds Max Amadeus",
        "sum tournament --games 20 --jobs 1",
    ],
)
def test_nothing_is_cut_off(page, evopoker, tmp_path, command):
    (tmp_path / "sampled.toml").write_text('[game]\npayoffs = "sampled"\n')
    (tmp_path / "sweep.toml").write_text("[evolution]\npopulation = 4\n[sweep]\nmutation = [0.1, 0.9]\n")
    assert evopoker(command, "--out", "out").code == 0
    assert_fits(page, next(tmp_path.glob("out/*.html")))


@pytest.mark.slow
def test_a_studys_reasons_are_not_cut_off(page, evopoker, tmp_path):
    evopoker("reproduce prisner --out", tmp_path)
    assert_fits(page, next(tmp_path.glob("*.html")))
    assert page.locator(".wordy td.misprint").count() >= 9


@pytest.mark.parametrize("width", [PHONE, 1280])
def test_a_cross_tables_headings_stay_in_sight_down_to_its_last_row(page, tmp_path, width):
    page.set_viewport_size({"width": width, "height": 500})
    page.goto(cross_page(tmp_path, [f"Robot {number}" for number in range(30)]).as_uri())
    page.eval_on_selector(".cross tbody tr:last-child", "row => row.scrollIntoView({block: 'end'})")
    is_on_top = """heading => {
        const box = heading.getBoundingClientRect();
        return box.top >= -1 && heading.contains(document.elementFromPoint(box.left + box.width / 2, box.bottom - 5));
    }"""
    assert page.evaluate("scrollY") > 200 and page.eval_on_selector(".cross th:last-child", is_on_top)


def test_a_phone_shows_wide_pictures_large_enough_to_read(page, tmp_path):
    line, grid = LinePlot(series=[Series(x=[0, 1], y=[0, 1])]), Grid(names=list("abcd"), values=[0, 1, 0, 1])
    names = [f"Robot {number}" for number in range(30)]
    panels = {2: [line, line], 4: [grid] * 4, 1: [Heatmap(values=np.eye(30), rows=names, columns=names)]}
    pictures = [Picture(name="wide", caption="", panels=row, columns=count) for count, row in panels.items()]
    page.set_viewport_size({"width": PHONE, "height": 800})
    page.goto(write_page(Page(title="", sections=[Section(pictures=pictures)]), tmp_path / "wide.html").as_uri())
    scales = """images => Promise.all(images.map(async image => {
        const whole = Object.assign(new Image(), {src: image.currentSrc});
        await whole.decode();
        return image.width / whole.naturalWidth;
    }))"""
    assert min(page.eval_on_selector_all("img", scales)) > 0.65
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE and page.evaluate(CUT_OFF, PHONE) == []


def test_a_command_in_backticks_is_code_and_a_name_with_backticks_is_text(page, tmp_path):
    text = ["Ask `evopoker ranges <b>`, or (`solve`).", "O`neil beats d`arcy."]
    table = TextTable(columns=["Reason"], rows=[["word " * 10 + "give the game `behaviours`."]])
    page.goto(write_page(Page(title="", sections=[Section(text=text, tables=[table])]), tmp_path / "a.html").as_uri())
    assert page.locator("code").all_inner_texts() == ["evopoker ranges <b>", "solve", "behaviours"]
    assert page.locator("p").all_inner_texts() == ["Ask evopoker ranges <b>, or (solve).", text[1]]
