"""Donald Newman, "A Model for 'Real' Poker" (Operations Research, 1959)."""

from functools import partial

import numpy as np

from evolution.core.findings import Finding, LinePlot, Picture, Section, Series, TextTable
from evolution.core.intervals import from_sums
from evolution.games.newman.arena import NewmanArena
from evolution.reporting.claims import Claims, PaperData, StudyOptions
from poker.newman import continuous
from poker.newman.finite import Game

MENUS = ((0, 2), (0, 1, 2, 4, 8), (0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 16, 32))
_INTEGRATION = 1e-5  # the error allowed to a numerical integral


def study(options: StudyOptions) -> Finding:
    claims, hands = Claims(PaperData.beside(__file__)), continuous.midpoints(700_000)
    bets = continuous.bet(hands)
    integrated = partial(claims.numbers, within=_INTEGRATION)
    integrated("The game's value to the bettor A, by integration", continuous.value())
    integrated("The most that any bettor A wins against Newman's strategy for the caller B", continuous.ceiling())
    integrated("The least that Newman's strategy for the bettor A wins against any caller B", continuous.floor())
    results = continuous.sample_match(10**5 if options.quick else 10**7, options.seed.generator())
    sampled = from_sums(results.sum(), float(results @ results), len(results))
    claims.numbers("The game's value to the bettor A, over sampled hands", sampled.mean, within=3 * sampled.error)

    # Found without his A: the hands for which a check is a best reply to his B.
    sizes = np.append(0, np.geomspace(0.01, 100, 200))
    earned = continuous.earnings(hands[::100, None], sizes, continuous.threshold(sizes))
    checks = hands[::100][earned[:, 0] > earned[:, 1:].max(axis=1) + 1e-12]
    claims.numbers("The lowest and highest hands that the bettor A checks", checks[[0, -1]], within=0.003)
    integrated("The share of hands that the bettor A bluffs with", np.mean((bets > 1e-9) & (hands < 0.5)))
    claims.numbers("The two hands with which A bets 200", [continuous.bluffing_hand(200), continuous.honest_hand(200)])
    bluffing, honest = (
        np.ptp(curve(np.array([199.5, 200.5]))) for curve in (continuous.bluffing_hand, continuous.honest_hand)
    )
    share = float(honest / (honest + bluffing))
    claims.bounded("A bet of 200 is more often honest than a bluff", share, f"{share:.2%} honest")

    sections = [_solution(), _refinement(claims, options)]
    return claims.finding(
        "Newman: a model for 'real' poker", ["Both ante 1, and the value is in antes a hand."], sections
    )


def _solution() -> Section:
    arena = NewmanArena(Game(hands=100, bets=MENUS[2][:10]))
    portrait = arena.portrait(arena.built_in_players("equilibrium")[0])
    return portrait.model_copy(update={"title": f"An optimal player for {arena}"})


def _refinement(claims: Claims, options: StudyOptions) -> Section:
    grids = (7, 14, 28, 56) if options.quick else (7, 14, 28, 56, 100, 200)
    values = {f"{len(menu)} bets": [Game(hands=hands, bets=menu).solve().value for hands in grids] for menu in MENUS}
    # Bets evenly spaced in Newman's k, as many as the grid can use.
    menus = [tuple((2 / np.linspace(1, 0, min(hands // 3, 32), endpoint=False) - 2).tolist()) for hands in grids]
    values["more bets with more hands"] = finest = [
        Game(hands=hands, bets=menu).solve().value for hands, menu in zip(grids, menus, strict=True)
    ]
    claims.numbers(
        "On ever finer grids, the value to the bettor A nears that of the continuous game", finest[-1], within=0.002
    )
    series = [Series(label=name, x=grids, y=by_grid, style="marked") for name, by_grid in values.items()]
    chart = LinePlot(x_label="hands", y_label="value to A", series=series, levels={"1/7": 1 / 7}, log="x")
    rows = [[name, *(f"{value:.6f}" for value in by_grid)] for name, by_grid in values.items()]
    picture = Picture(name="refinement", caption="The finite game's value, by linear programming.", panels=[chart])
    table = TextTable(columns=["Menu", *(f"{hands} hands" for hands in grids)], rows=rows)
    return Section(title="Refining the grid", pictures=[picture], tables=[table])
