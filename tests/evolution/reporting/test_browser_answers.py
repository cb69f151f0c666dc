"""A league table's links and a map's answer, followed in a real browser as a reader would."""

import json
import shlex
from pathlib import Path

from evolution import compare, evolve, report

SMALL = {"evolution": {"population": 4, "generations": 1}}


def test_a_league_table_leads_to_each_games_page_and_back(page, tmp_path, monkeypatch):
    monkeypatch.setattr("evolution.reporting.pages.render", lambda *_: b"")  # no picture is looked at
    games = {"kuhn": {}, "R&P <S> #1?": {"game": "matrix"}}
    arms = {"a": {"method": "league"}, "b": {"method": "hall-of-fame"}}
    compare(arms=arms, games=games, config=SMALL, seeds=2, jobs=1, out=tmp_path / "first place")
    moved = (tmp_path / "first place").rename(tmp_path / "moved")
    page.set_viewport_size({"width": 360, "height": 800})
    page.goto((moved / "compare.html").as_uri())
    caption = page.inner_text("figcaption")
    assert (
        "exploitability, where lower is better" in caption and "score over the games above it, where higher" in caption
    )
    for game in games:
        page.get_by_role("link", name=game, exact=True).click()
        assert page.title().startswith(f"{game}: ") and page.inner_text("h1") == page.title()
        page.get_by_role("link", name="Back to the league table").click()
        assert page.url == (moved / "compare.html").as_uri()


def test_a_maps_report_opens_with_its_best_style_and_a_command_that_exports_it(page, evopoker, monkeypatch):
    monkeypatch.setattr("evolution.reporting.pages.render", lambda *_: b"")
    monkeypatch.setattr("evolution.play.runner.GameRunner.games", lambda self, wanted: min(wanted, 20))
    config = {"game": {"seats": 4}, "evolution": {"population": 20, "cells": 4}, "awareness": {"against": []}}
    run = evolve(optimiser="map-elites", against="mixed", config=config, generations=2, out="my map", plots=None)
    report(run, budget=3000)
    page.goto((run.path / "report.html").absolute().as_uri())
    (style_map,) = run.result.maps
    best, answer = max(style_map.cells, key=lambda cell: cell.fitness.mean), page.locator(".answer").first
    opening, calling = (f"{25 * index} to {25 * index + 25}%" for index in best.index)
    assert answer.inner_text().startswith(f"The best style on the map has open_rate {opening} and call_rate {calling}")
    assert f"is {best.fitness.mean:.1%} (" in answer.inner_text() and len(style_map.cells) > 1
    assert evopoker("", *shlex.split(answer.locator("code").inner_text())[1:]).code == 0
    assert json.loads(Path("best-style.json").read_text())["genes"] == run.cell_exports([best.name])[0]["genes"]
    axes = page.inner_text("section:has(h2:text('The map of styles')) p")
    assert "The axis open_rate is " in axes and "The axis call_rate is " in axes
