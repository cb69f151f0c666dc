"""The report's viewer, in a browser, against the engine."""

import json
import shlex

import numpy as np
import pytest

from evolution.core.findings import Page, Section
from evolution.core.players import Mixture, Player
from evolution.games.holdem.arena import HoldemArena
from evolution.reporting.pages import write_page
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies.spot import Spot, push_chances_at

ANTES = {"levels": [[10, 20, 0], [25, 50, 5], [100, 200, 25], [300, 600, 50]], "seats": 6}
BIG_BLIND_ANTE = {"levels": [[50, 100, 100], [200, 400, 400]], "ante": "big-blind", "seats": 9}
GRID = "[...document.querySelectorAll('#grid button')].map(cell => +cell.dataset.push)"
ASK = f"""query => {{
    history.replaceState(null, "", query);
    dispatchEvent(new Event("popstate"));
    return document.getElementById("range").hidden ? null : {GRID};
}}"""


def query_of(spot):
    after = ",".join("push" if pushed else "fold" for pushed in spot.after)
    return f"?level={spot.level}&stacks={','.join(map(str, spot.stacks))}&after={after}"


def opened(page, folder, genome, table, visits=None, lines_above=0):
    """The viewer of a random player, whose every gene therefore matters."""
    arena = HoldemArena(Structure(**table)).with_genome(genome)
    genes = arena.roles[0].space.sample(1, np.random.default_rng(1))
    if genome.startswith("network"):
        genes /= 10  # with the largest weights, it would play every hand or none
    player = Player("random", Mixture.even(genes), genes[0], visits)
    sections = [Section(text=["A long report."] * lines_above), *arena.explorer(player)]
    page.goto(write_page(Page(title="Viewer", sections=sections), folder / "viewer.html").as_uri())
    return arena.engine_player(player.strategy), arena.settings


@pytest.mark.parametrize(
    ("genome", "table"),
    [
        ("genes", {}),
        ("banded-chart", ANTES | {"payouts": [2, 1]}),
        pytest.param("valued-chart", BIG_BLIND_ANTE, marks=pytest.mark.slow),
        ("valued-chart", BIG_BLIND_ANTE | {"payouts": [5, 3, 2]}),
        ("network-5-3", BIG_BLIND_ANTE),
        pytest.param("network", ANTES, marks=pytest.mark.slow),
        pytest.param("genes", BIG_BLIND_ANTE, marks=pytest.mark.slow),
        pytest.param("banded-chart", BIG_BLIND_ANTE, marks=pytest.mark.slow),
        pytest.param("valued-chart", ANTES, marks=pytest.mark.slow),
        pytest.param("wide-chart", ANTES | {"payouts": [1, 1]}, marks=pytest.mark.slow),
    ],
)
def test_it_answers_as_the_engine_does_on_random_spots(page, tmp_path, genome, table):
    player, structure = opened(page, tmp_path, genome, table)
    chance, spots = np.random.default_rng(2), []
    for _ in range(120):
        players, step = chance.integers(2, structure.seats + 1), chance.choice([1, 100])  # round stacks tie
        stacks = np.ceil(np.exp(chance.uniform(3, 9, players)) / step).astype(int) * step
        after = chance.random(chance.integers(players)) < 0.35
        spots.append(Spot(int(chance.integers(len(structure.levels))) + 1, stacks.tolist(), after.tolist()))
    chances, asked = push_chances_at(player, structure, spots)
    assert 60 < asked.sum() < len(spots)
    # In one call, so that the browser paints none of them.
    grids = json.loads(page.evaluate(f"queries => JSON.stringify(queries.map({ASK}))", list(map(query_of, spots))))
    for spot, shown, expected, has_choice in zip(spots, grids, chances, asked, strict=True):
        covers_blind = max(spot.stacks) >= structure.blinds_at(spot.level).big
        assert shown == (expected.tolist() if has_choice and covers_blind else None), spot


def test_typed_chips_give_the_engines_range_and_back_restores_the_spot(page, tmp_path):
    player, structure = opened(page, tmp_path, "valued-chart", ANTES)
    page.select_option("#level", index=2)
    page.select_option("#players", "3")
    for turn, chips in enumerate(["2,400", "8bb", "1.5k"]):
        page.fill(f"#chips{turn}", chips)
        page.press(f"#chips{turn}", "Tab")
    page.select_option("#seat", "SB")
    page.select_option("#action0", "all-in")
    spots = [Spot(3, [2400, 1600, 1500], [pushed]) for pushed in (True, False)]
    calls, pushes = push_chances_at(player, structure, spots)[0].tolist()
    assert page.evaluate(GRID) == calls != pushes
    assert page.inner_text("#answer").startswith("SB facing BTN: call with")

    page.go_back()
    assert (page.input_value("#action0"), page.inner_text("#verb"), page.evaluate(GRID)) == ("folds", "push", pushes)
    page.click("#handAA")
    page.reload()
    assert page.inner_text("#advice") == ("AA: push." if pushes[0] else "AA: fold.")


def test_it_warns_beside_the_grid_and_refuses_unclear_chips(page, tmp_path):
    opened(page, tmp_path, "valued-chart", {"seats": 2}, visits=np.repeat([10**6, 0], 8))
    for query, warnings in {"level=5": [], "level=3": ["deep"], "level=5&after=push": ["rare"]}.items():
        page.evaluate(ASK, f"?{query}")
        assert [name for name in ("deep", "rare") if page.is_visible(f"#{name}")] == warnings
    assert page.evaluate(ASK, "?stacks=4.500,900") is None
    assert "SB's chips cannot be read" in page.inner_text("#answer")


@pytest.mark.parametrize("typed", ["900", "9k"])  # the second brings up a warning, which moves the grid
def test_the_first_click_after_typing_a_stack_counts(page, tmp_path, typed):
    opened(page, tmp_path, "genes", {"seats": 2})
    page.evaluate(ASK, "?level=5&stacks=1000,9000&hand=AA")
    page.fill("#chips0", typed)
    page.click("#hand72o")
    assert page.inner_text("#advice").startswith("72o: ") and f"stacks={typed},9000" in page.url


def test_typing_keeps_the_actions_and_is_one_step_back(page, tmp_path):
    opened(page, tmp_path, "genes", ANTES)
    page.evaluate(ASK, "?level=3&stacks=1000,1000,1000&after=push")
    page.select_option("#level", index=3)
    page.locator("#chips0").select_text()
    page.keyboard.type("2,400")  # on the way, 2 chips are all-in from the ante
    assert page.input_value("#chips0") == "2,400" and "stacks=2400,1000,1000&after=push" in page.url
    page.go_back()
    assert (page.input_value("#chips0"), page.input_value("#action0")) == ("1000", "all-in")


def test_choosing_the_big_blind_asks_who_went_all_in(page, tmp_path):
    player, structure = opened(page, tmp_path, "genes", ANTES)
    page.evaluate(ASK, "?level=3&stacks=2000,1500,1000")
    page.select_option("#seat", "BB")
    assert page.inner_text("#answer") == "If everyone folds, BB wins the pot. Who went all-in?"
    assert page.locator("#pushers button").all_inner_texts() == ["BTN", "SB"]
    page.click("#pushers button")
    assert page.inner_text("#answer").startswith("BB facing BTN: call with") and not page.is_visible("#pushers")
    assert (
        page.evaluate(GRID) == push_chances_at(player, structure, [Spot(3, [2000, 1500, 1000], [1, 0])])[0][0].tolist()
    )
    for query, answer in {
        "stacks=2000,1500,200&after=push,fold": "BB is all-in from posting, and has no choice.",
        "stacks=150,1500,1000&after=push,fold": "BB has already posted enough to see the showdown. Who went all-in?",
    }.items():
        assert page.evaluate(ASK, f"?level=3&{query}") is None and page.inner_text("#answer") == answer


@pytest.mark.parametrize(
    ("table", "stacks", "after", "why"),
    [
        (BIG_BLIND_ANTE | {"payouts": [5, 3, 2], "ante_first": True}, [3000, 2000, 500], [], "BB has a tiny stack"),
        (ANTES, [900, 2000, 3000], [True, True], "A call would make a side pot"),
    ],
)
def test_a_tiny_stack_or_a_side_pot_gets_the_command_that_solves_it(
    page, evopoker, tmp_path, table, stacks, after, why
):
    structure = opened(page, tmp_path, "genes", table)[1]
    page.evaluate(ASK, query_of(Spot(2, stacks, after)) + "&hand=K8o")
    assert (
        page.inner_text("#answer").startswith(why) and not page.is_visible("#grid") and not page.is_visible("#advice")
    )
    solved = evopoker("solve --json", *shlex.split(page.inner_text("#command"))[2:]).json
    assert (solved["stacks"], solved["payouts"]) == (stacks, list(structure.payouts))
    assert str(structure.blinds_at(2)) in solved["notes"][0] and "K8o" in solved["answer"]
    page.click("#range summary")
    page.click("#handAA")
    assert page.inner_text("#advice").startswith("With AA, this player would")
    page.evaluate(ASK, "?level=2&stacks=3000,3000,3000&after=push")
    assert page.is_visible("#grid") and not page.is_visible("#command") and not page.is_visible("#range summary")


def test_a_stack_of_8_is_said_to_be_chips(page, tmp_path):
    opened(page, tmp_path, "genes", ANTES)
    page.evaluate(ASK, "?level=3&stacks=2000,8,1500")
    assert page.inner_text("#unit") == "SB's 8 is read as chips. For 8 big blinds, write 8bb."
    assert page.evaluate(ASK, "?level=3&stacks=12,8,10") is None and "Nobody can cover" in page.inner_text("#answer")
    assert page.evaluate(ASK, "?level=3&stacks=12bb,8bb,10bb") and not page.inner_text("#unit")


def test_a_saved_spot_opens_at_the_viewer(page, tmp_path):
    opened(page, tmp_path, "genes", ANTES, lines_above=150)
    top = "document.getElementById('answer').getBoundingClientRect().top"
    assert page.evaluate(top) > 3000
    page.goto(page.url + "?level=3&stacks=2000,1500,1000")
    page.wait_for_function(f"0 < {top} && {top} < innerHeight")
