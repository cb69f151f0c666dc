"""A round robin in words, tables and a heat map."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from evolution.analysis.cross_play import CrossPlay, trios
from evolution.core.arena import Arena
from evolution.core.arrays import Array
from evolution.core.findings import Finding, Heatmap, Picture, Section, Shown, TextTable
from evolution.core.intervals import Z95, Estimate
from evolution.core.matrix_games import solve_matrix
from evolution.core.players import Player
from evolution.core.text import listed_or_counted
from evolution.players.loading import LoadedPlayers
from evolution.search.meta_solvers.alpha_rank import rank_one_population

_MOST_TRIOS_SHOWN = 10
_DIGITS = 9  # means that agree to so many are tied
_MOST_COLUMNS = 12  # of players, in a terminal
_PLAIN_GAP = 6  # standard errors, which luck alone does not reach in any cell of the largest table
_ROUNDING = 1e-6


class _Standings(NamedTuple):
    """What a round robin says of its players, by the comparison that suits the game."""

    answer: str
    ranking: TextTable
    order: list[int]  # the players, the best first
    beats: Array  # (players, players)
    meaning: str  # of "beats"
    no_cycle: str


def standings_of(
    loaded: LoadedPlayers,
    players: Sequence[Player],
    cells: Array,
    games: int,
    *,
    at_par: Sequence[bool],
    favoured: Array | None,
) -> Finding:
    """The finding of a round robin. `cells` is (rows, columns, 3): each mean, and the ends of its interval.

    `at_par` says who is sure to get par among its copies. With over two seats, `favoured` has the `takeovers`.
    """
    arena, names = loaded.arena, _distinct_names(players)
    payoffs, low, high = np.moveaxis(cells, 2, 0)
    errors = (high - low) / (2 * Z95)
    is_duel = len(arena.seats) == 2 and _is_zero_sum(arena, payoffs, errors)
    is_par = np.diag(np.logical_or(at_par, is_duel))
    table = CrossPlay(np.where(is_par, arena.par, payoffs), np.where(is_par, 0, errors), negligible=0)
    found = _by_means(arena, names, table) if is_duel else _by_invasions(arena, names, table)
    circles = [[names[index] for index in trio] for trio in trios(found.beats)]
    nash = solve_matrix(table.edges)[1] if is_duel else None
    alpha_rank = rank_one_population(table.beats if favoured is None else favoured)
    basis = f"{games:,} {arena.game_name}s a cell, with 95% intervals" if errors.any() else "exact"
    text = [
        f"{loaded.description} A cell is the row's {arena.payoff_name} at a table of the column's player: {basis}. "
        + found.meaning
        + (", significantly at 5% over all the pairs." if errors.any() else "."),
        *(f"{a} beats {b}, which beats {c}, which beats {a}." for a, b, c in circles[:_MOST_TRIOS_SHOWN]),
        f"There are {len(circles)} such trios." if circles else found.no_cycle,
        _equilibrium(names, nash),
        _alpha_ranking(names, alpha_rank),
    ]
    ranked_names, ranked_cells = [names[player] for player in found.order], cells[np.ix_(found.order, found.order)]
    texts = [[_cell(arena, Estimate(*cell)) for cell in row] for row in ranked_cells]
    rows = [[name, *row] for name, row in zip(ranked_names, texts, strict=True)]
    cross_table = TextTable(columns=["Player", *ranked_names], rows=rows, is_cross=True)
    has_par = is_par.diagonal().all()
    heatmap = Heatmap(
        x_label="at a table of",
        scale_label=arena.payoff_name if has_par else f"gain in {arena.payoff_name}",
        values=ranked_cells[..., 0] if has_par else table.gains[np.ix_(found.order, found.order)],
        rows=ranked_names,
        columns=ranked_names,
        centre=arena.par if has_par else 0,
        cell_format="z.1%" if arena.is_share else "z.3f",
    )
    baseline = "par" if has_par else "what the column's player gets among its own copies"
    caption = f"Blue is above {baseline}, and red is below."
    picture = Picture(name="round-robin", caption=caption, panels=[heatmap])
    head = Section(text=[found.answer], answers=1, tables=[found.ranking])
    every_pair = Section(title="Every pair", text=text, tables=[cross_table], pictures=[picture])
    about = described(arena, names)
    figures = {"players": names, "payoffs": payoffs.tolist(), "low": low.tolist(), "high": high.tolist()}
    more = {"par": arena.par, "trios": circles, "smallest_cycle": table.smallest_cycle}
    more |= {"invades": table.invades.tolist()}
    more |= {"ranking": ranked_names, "beats_all": next((names[player] for player in _beating_all(found.beats)), None)}
    more |= {"alpha_rank": alpha_rank.tolist(), "alpha_ranking": [names[player] for player in ranked(alpha_rank)]}
    more |= {"nash": None if nash is None else nash.tolist()}
    sections = [head, every_pair, *([Section(title="The players", text=about)] if about else [])]
    summary: list[Shown] = [head, *text, *([cross_table] if len(names) <= _MOST_COLUMNS else []), *about]
    return Finding.of(figures | more, "Round robin", *sections, summary=summary)


def _by_means(arena: Arena, names: Sequence[str], table: CrossPlay) -> _Standings:
    """Rank the players by their mean payoffs, as suits a zero-sum game of two seats."""
    means = (table.payoffs.sum(axis=1) - table.payoffs.diagonal()) / (len(names) - 1)
    order, beaten = ranked(means), table.beats.sum(axis=1)
    places = 1 + (means.round(_DIGITS)[:, None] < means.round(_DIGITS)).sum(axis=1)
    scores = [[arena.show(mean), f"{count} of {len(names) - 1}"] for mean, count in zip(means, beaten, strict=True)]
    rows = [[names[player], str(places[player]), *scores[player]] for player in order]
    return _Standings(
        answer=f"{winners(names, table, means, arena.payoff_name, arena.show)} Par is {arena.show(arena.par)}.",
        ranking=TextTable(columns=["Player", "Place", "Mean", "Beats"], rows=rows),
        order=order,
        beats=table.beats,
        meaning="One player beats another if it does better at the other's table than the other does at its table",
        no_cycle=no_cycle(arena, table),
    )


def _by_invasions(arena: Arena, names: Sequence[str], table: CrossPlay) -> _Standings:
    """Rank the players by invasions, as suits more seats or a general sum, where each host's table is another game."""
    invades, others = table.invades, ~np.eye(len(names), dtype=bool)
    best_gains = np.where(others, table.gains, -np.inf).max(axis=0)
    merits = list(zip(invades.sum(axis=0), -invades.sum(axis=1), best_gains.round(_DIGITS), strict=True))
    order = sorted(range(len(names)), key=merits.__getitem__)
    rows = []
    for player in order:
        place, among_copies = 1 + sum(merit < merits[player] for merit in merits), table.payoffs[player, player]
        invaders, invaded = _some(names, invades[:, player]), _some(names, invades[player])
        rows.append([names[player], str(place), invaders, invaded, arena.show(among_copies)])
    no_circle = "No three players are shown to beat" if table.errors.any() else "No three players beat"
    return _Standings(
        answer=_who_invades(names, table, order),
        ranking=TextTable(columns=["Player", "Place", "Invaded by", "Invades", "Among its copies"], rows=rows),
        order=order,
        beats=invades & ~invades.T,
        meaning="One player beats another if it invades the other, and is not invaded in turn. It invades if it gets more "
        "at the other's table than the other gets there itself",
        no_cycle=f"{no_circle} one another in a circle.",
    )


def _who_invades(names: Sequence[str], table: CrossPlay, order: Sequence[int]) -> str:
    first, is_invaded = order[0], np.asarray(table.invades.any(axis=0))
    is_safe = np.asarray((table.is_repelled | np.eye(len(names), dtype=bool)).all(axis=0))
    if is_invaded.all():
        return "Every player can be invaded by another."
    sentences = []
    if is_safe.any():
        sentences.append(f"{_some(names, is_safe)} cannot be invaded by any of the others.")
    if (is_unclear := ~is_safe & ~is_invaded).any():
        sentences.append(f"These games do not show whether {_some(names, is_unclear)} can be invaded.")
    if table.invades[first].any():
        sentences.append(f"{names[first]} invades {_some(names, table.invades[first])}.")
    if table.invades[:, last := order[-1]].any():
        sentences.append(f"{names[last]} is invaded by {_some(names, table.invades[:, last])}.")
    return " ".join(sentences)


def _some(names: Sequence[str], is_chosen: Array) -> str:
    return listed_or_counted(list(compress(names, is_chosen)), "players") or "none"


def ranked(means: Array) -> list[int]:
    return list(np.argsort(-means.round(_DIGITS), kind="stable").tolist())


def _cell(arena: Arena, payoff: Estimate) -> str:
    if payoff.low == payoff.high:
        return arena.show(payoff.mean)
    return f"{arena.show(payoff.mean)}\n{arena.show(payoff.low)} to {arena.show(payoff.high)}"


def _beating_all(beats: Array) -> list[int]:
    """The player who beats all the others, as a list of one or none."""
    return list(np.flatnonzero(beats.sum(axis=1) == len(beats) - 1).tolist())


def who_beats_all(names: Sequence[str], table: CrossPlay) -> str:
    for player in _beating_all(table.beats):
        return f"{names[player]} beats {'all the others' if len(names) > 2 else names[1 - player]}."
    unbeaten = [player for player in range(len(names)) if not table.beats[:, player].any()]
    if not unbeaten:
        return "No player beats all the others: each loses to someone."
    nearest = max(unbeaten, key=lambda player: table.beats[player].sum())
    level = [name for other, name in enumerate(names) if other != nearest and not table.beats[nearest, other]]
    rivals = listed_or_counted(level, "of them")
    if table.errors.any():
        return f"No player is shown to beat all the others: {names[nearest]} loses to none, but these games cannot tell it from {rivals}."
    return f"No player beats all the others: {names[nearest]} loses to none, but ties with {rivals}."


def winners(
    names: Sequence[str], table: CrossPlay, means: Array, payoff_name: str, show: Callable[[float], str]
) -> str:
    """Who beats all the others and who has the highest mean, which need not be one player."""
    first = [name for name, mean in zip(names, means.round(_DIGITS), strict=True) if mean == means.round(_DIGITS).max()]
    highest = f"the highest mean {payoff_name} against the others: {show(means.max())}."
    if first == [names[player] for player in _beating_all(table.beats)]:
        return f"{who_beats_all(names, table)} It also has {highest}"
    who = listed_or_counted(first, "players")
    return f"{who_beats_all(names, table)} {who} {'has' if len(first) == 1 else 'share'} {highest}"


def _is_zero_sum(arena: Arena, payoffs: Array, errors: Array) -> bool:
    """Whether the game says that it is zero-sum, and no pair's two payoffs plainly fail to average par."""
    gaps, luck = np.abs((payoffs + payoffs.T) / 2 - arena.par), _PLAIN_GAP * (errors + errors.T) / 2
    return arena.is_zero_sum and bool((gaps <= luck + _ROUNDING * np.maximum(np.abs(payoffs), 1)).all())


def _distinct_names(players: Sequence[Player]) -> list[str]:
    names = [player.name for player in players]
    return [f"{name} ({place})" if names.count(name) > 1 else name for place, name in enumerate(names, 1)]


def _equilibrium(names: list[str], nash: Array | None) -> str:
    if nash is None:
        return "The table has no equilibrium to give: that needs a zero-sum game of two seats."
    shares = ", ".join(f"{name} {weight:.1%}" for name, weight in zip(names, nash, strict=True) if weight)
    return f"An equilibrium of the table, which none of these players beats, plays {shares}."


def _alpha_ranking(names: list[str], time_spent: Array) -> str:
    shares = ", ".join(f"{names[player]} {time_spent[player]:.1%}" for player in ranked(time_spent))
    return (
        f"By alpha-rank, the share of time that each would rule a population which the others keep invading: {shares}."
    )


def no_cycle(arena: Arena, table: CrossPlay) -> str:
    if not table.errors.any() and not table.negligible:
        return "No three players beat one another in a circle."
    return (
        "No cycle was found. Three that beat one another in a circle, each by an edge of "
        f"{arena.show(table.smallest_cycle)}, would have been found four times in five."
    )


def described(arena: Arena, names: Sequence[str]) -> list[str]:
    return [f"{name}: {about}" for name, about in arena.built_in().items() if name in names]
