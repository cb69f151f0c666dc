"""A Flop Hold'em player in pictures: its ranges before the flop, and its betting by strength after it."""

import numpy as np

from evolution.core.arrays import Array
from evolution.core.findings import Grid, LinePlot, Picture, Section, Series, TextTable
from poker.flop.betting import CALL, FOLD, NUMBERS, OWN_MOVES, RAISE, STATES
from poker.flop.strategy import Strategy
from poker.holdem.cards.deck import HAND_NAMES, share_of_holdings

_OPENINGS = {"": "Small blind", "c": "Big blind, after a call", "r": "Big blind, after a raise"}
_FLOP_SPOTS = {
    "rc/": "Big blind, first to act",
    "rc/c": "Small blind, after a check",
    "rc/r": "Small blind, facing a bet",
    "rc/cr": "Big blind, checked and facing a bet",
}
_VIEWS, _BINS = 40_000, 20
_WEAK = 0.4  # a bet with less equity than this is called a bluff
_LEAST_REACH = 5  # views, below which a point would be mostly chance


def portrait(strategy: Strategy) -> Section:
    flops, generator = strategy.flops, np.random.default_rng(0)
    drawn_flops = generator.choice(len(flops.chances), _VIEWS, p=flops.chances)
    views = drawn_flops * flops.width + generator.integers(flops.width, size=_VIEWS)
    plans, equities = strategy.plans(views), flops.equities[views]
    betting = Picture(
        name="flop-betting",
        caption="Play on the flop after a raise and a call, by the hand's equity against any two cards. "
        "Bets with the weakest hands are bluffs. A line has a gap where the player seldom gets there with such a hand.",
        panels=[_by_strength(NUMBERS[betting], title, plans, equities) for betting, title in _FLOP_SPOTS.items()],
        columns=2,
    )
    table = TextTable(
        title=f"On the flop, after a raise and a call ({_VIEWS:,} sampled hands)",
        columns=["Spot", "Folds", "Checks or calls", "Bets or raises", f"Of those, with equity under {_WEAK:.0%}"],
        rows=[[title, *_shares(NUMBERS[betting], plans, equities)] for betting, title in _FLOP_SPOTS.items()],
    )
    return Section(tables=[table], pictures=[_opening_ranges(strategy), betting])


def _opening_ranges(strategy: Strategy) -> Picture:
    chances, grids = strategy.chances(strategy.flops.example_views), []
    for verb, actions in (("raises", [RAISE]), ("stays in", [CALL, RAISE])):
        for betting, title in _OPENINGS.items():
            played = chances[:, NUMBERS[betting], actions].sum(axis=1)
            title += f":\n{verb} with {share_of_holdings(played):.0%}"
            grids.append(Grid(title=title, names=list(HAND_NAMES), values=played))
    caption = "The first decisions before the flop. Suited hands are above the diagonal."
    return Picture(name="ranges", caption=caption, panels=list(grids), columns=len(_OPENINGS))


def _by_strength(decision: int, title: str, plans: Array, equities: Array) -> LinePlot:
    bins, state = np.minimum(equities * _BINS, _BINS - 1).astype(int), STATES[decision]
    reach = np.bincount(bins, plans[:, OWN_MOVES[decision]], _BINS)
    reach[reach < _LEAST_REACH] = np.nan
    series = [
        Series(
            label=name,
            x=(np.arange(_BINS) + 0.5) / _BINS,
            y=np.bincount(bins, plans[:, 3 * decision + action], _BINS) / reach,
            style="marked",
            colour=action,
        )
        for action, name in state.action_names.items()
    ]
    return LinePlot(title=title, x_label="equity against any two cards", y_label="chance", series=series, percent="xy")


def _shares(decision: int, plans: Array, equities: Array) -> list[str]:
    moves = plans[:, 3 * decision : 3 * decision + 3].astype(float)
    totals, bluffs = moves.sum(axis=0), moves[equities < _WEAK, RAISE].sum()
    shares = [*((totals[action], totals.sum()) for action in (FOLD, CALL, RAISE)), (bluffs, totals[RAISE])]
    return [f"{part / whole:.0%}" if whole >= _LEAST_REACH else "-" for part, whole in shares]
