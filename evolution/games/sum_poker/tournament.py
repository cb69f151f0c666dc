"""A round robin of Sum Poker players, and hands to read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from evolution.analysis.cross_play import CrossPlay, trios
from evolution.api.evaluating import Sample
from evolution.core.arena import Batch, Score
from evolution.core.arrays import Array
from evolution.core.errors import InputError, validated
from evolution.core.findings import Finding, Heatmap, Picture, Section, TextTable
from evolution.core.intervals import Z95, Estimate, from_sums
from evolution.core.players import Player
from evolution.core.seeds import Seed
from evolution.files.config_file import ConfigSource
from evolution.games.sum_poker.arena import SumArena, engine_player
from evolution.play.runner import GameRunner
from evolution.play.scoring import GAMES_WITH_A_CLASS
from evolution.players.loading import load_players, lone_player
from evolution.reporting.round_robin import ranked, winners
from poker.sum_poker.engine import MatchInPlay
from poker.sum_poker.players import Character
from poker.sum_poker.rules import Rules

GAMES, MAX_PLAYERS, MAX_TRACED = 2000, 64, 10_000


@dataclass(frozen=True)
class CrossTable:
    """The results of every pairing. Each array is (players, players), the row against the column."""

    names: list[str]
    wins: Array  # (players, players, 3): the share of games, and its interval
    dollars: Array  # in all
    games: Array
    stalls: int
    remarks: list[str]

    @property
    def rates(self) -> Array:
        return self.wins[..., 0]

    @property
    def lows(self) -> Array:
        return self.wins[..., 1]

    @property
    def highs(self) -> Array:
        return self.wins[..., 2]

    def rate(self, row: str, column: str) -> Estimate:
        return Estimate(*self.wins[self.names.index(row), self.names.index(column)])

    @property
    def cross_play(self) -> CrossPlay:
        # Each pair was measured once, so its two cells are one sample.
        errors = np.sqrt(2) * (self.highs - self.lows) / (2 * Z95)
        is_own = np.eye(len(errors), dtype=bool)
        return CrossPlay(np.where(is_own, 0.5, self.rates), np.where(is_own, 0, errors))

    def trios(self) -> list[list[str]]:
        return [[self.names[index] for index in trio] for trio in trios(self.cross_play.beats)]

    def in_order(self, order: Sequence[int]) -> "CrossTable":
        cells, names = np.ix_(order, order), [self.names[player] for player in order]
        return replace(self, names=names, wins=self.wins[cells], dollars=self.dollars[cells], games=self.games[cells])

    def heatmap(self, title: str = "") -> Heatmap:
        values = np.where(np.eye(len(self.names)), np.nan, self.rates)
        return Heatmap(
            title=title,
            values=values,
            rows=self.names,
            columns=self.names,
            centre=0.5,
            limits=(0, 1),
            cell_format=".0%",
            scale_label="the row's wins",
        )


def round_robin(
    rules: Rules, players: Sequence[Player], *, games: int, seed: Seed, jobs: int | None, may_refuse: bool = False
) -> CrossTable:
    arena, size = SumArena(rules), len(players)
    arena.may_refuse = may_refuse
    pairs = np.transpose(np.triu_indices(size, 1))
    batch = Batch(
        entrants=[player.strategy for player in players], tables=pairs, seeds=seed.tables(len(pairs)), games=games
    )
    outcome = GameRunner(arena, jobs).play(batch)
    wins, dollars, played = np.full((size, size, 3), 0.5), np.zeros((size, size), int), np.zeros((size, size), int)
    for table, (row, column) in enumerate(pairs):
        counts = {name: values[table].flat[0] for name, values in outcome.counts.items()}
        effect = arena.variance_effects(counts)
        mean, low, high = from_sums(counts["wins"], counts["wins"], counts["games"], is_share=True, effects=effect)
        wins[row, column], wins[column, row] = (mean, low, high), (1 - mean, 1 - high, 1 - low)
        dollars[row, column], played[row, column] = counts["dollars"], counts["games"]
    bodies = [getattr(player.strategy, "body", None) for player in players]
    names = [
        body.short if isinstance(body, Character) else player.name for body, player in zip(bodies, players, strict=True)
    ]
    stalls = int(outcome.counts["stalls"].sum())
    counts = {"stalls": stalls, "committing_matches": int(outcome.counts["committing_matches"].max())}
    remarks = arena.remarks(Score(payoff=Estimate.exact(arena.par), games=games, counts=counts))
    return CrossTable(names, wins, dollars - dollars.T, played + played.T, stalls, remarks)


def tournament(
    texts: Sequence[str], *, games: int | None, seed: int, may_refuse: bool, config: ConfigSource, jobs: int | None
) -> Finding:
    loaded = load_players(texts or ["twelve"], game="sum", config=config, allow_code=True)
    players = [player for side in loaded.oppositions for player in side.players]
    if not 2 <= len(players) <= MAX_PLAYERS:
        raise InputError(
            f"A tournament takes 2 to {MAX_PLAYERS} players, not {len(players)}. `twelve` adds the paper's."
        )
    games = (GAMES_WITH_A_CLASS if loaded.has_code else GAMES) if games is None else games
    validated(Sample, {"games": games, "seed": seed}, "The flags")
    jobs = 1 if loaded.has_code else jobs
    table = round_robin(
        loaded.arena.settings, players, games=games, seed=Seed(seed) / "tournament", jobs=jobs, may_refuse=may_refuse
    )
    trios, others = table.trios(), ~np.eye(len(players), dtype=bool)
    means = table.rates[others].reshape(len(players), -1).mean(axis=1)
    margins = np.linalg.norm(table.highs - table.lows, axis=1) / 2 / (len(players) - 1)
    order = ranked(means)
    by_rank = table.in_order(order)
    cells = np.where(others, np.char.mod("%.1f", 100 * by_rank.rates), "").tolist()
    rows = [
        [table.names[player], *row, f"{means[player]:.1%} ± {margins[player]:.1%}", f"{table.dollars[player].sum():+,}"]
        for player, row in zip(order, cells, strict=True)
    ]
    widest = (table.highs - table.lows).max() / 2
    how_many = f"up to {games:,}" if may_refuse else f"{games:,}"
    text = [
        winners(table.names, table.cross_play, means, "share of games", lambda share: f"{share:.1%}"),
        loaded.description,
        f"The row's wins in 100 games, from {how_many} a pairing. No 95% interval is wider than ± {100 * widest:.1f}.",
        "Intransitive trios, significant at 5% over all the pairs: "
        + ("; ".join(" > ".join([*trio, trio[0]]) for trio in trios) or "none")
        + ".",
        *table.remarks,
    ]
    figures = {
        "players": table.names,
        "wins": table.rates.tolist(),
        "low": table.lows.tolist(),
        "high": table.highs.tolist(),
    }
    extras = {"dollars": table.dollars.tolist(), "games": table.games.tolist(), "trios": trios, "stalls": table.stalls}
    picture = Picture(name="wins", caption="The row's share of games against the column.", panels=[by_rank.heatmap()])
    cross_table = TextTable(columns=["", *by_rank.names, "Mean", "Dollars"], rows=rows, is_cross=True)
    section = Section(text=text, answers=1, tables=[cross_table], pictures=[picture])
    return Finding.of(figures | extras, "A Sum Poker tournament", section)


def trace(first: str, second: str, *, start: int, hands: int, seed: int, config: ConfigSource) -> list[str]:
    """Hands of one match in words, counted from its beginning."""
    if not (1 <= start <= 10**7 and 1 <= hands <= MAX_TRACED):
        raise InputError(
            f"A trace starts at hand 1 to 10,000,000 and shows 1 to {MAX_TRACED:,} hands. Change --start or --hands."
        )
    loaded = load_players([first, second], game="sum", config=config)
    one, other = map(lone_player, loaded.oppositions)
    rules, match_seed = loaded.arena.settings, int((Seed(seed) / "trace").tables(1)[0])
    match = MatchInPlay(
        rules, engine_player(one.strategy), engine_player(other.strategy), seed=match_seed, games=rules.match
    )
    shown = islice(match.hands(), start - 1, start - 1 + hands)
    return [loaded.description, *(hand.story(one.name, other.name) for hand in shown)]
