"""Scoring one or two players from each of a game's starting positions in turn."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from evolution.core.abilities import HasStarts
from evolution.core.arena import Arena, Score
from evolution.core.behaviour import rate_of
from evolution.core.errors import InputError
from evolution.core.intervals import Estimate, mean_of
from evolution.core.players import Opposition, Player
from evolution.core.seeds import Seed
from evolution.play.behaviour import estimate_rate
from evolution.play.precision import Measured, score_both
from evolution.play.runner import GameRunner
from evolution.play.scoring import challenge_in_every_role, counting_for, is_scored_whole, score

_BEHAVIOUR_BLOCKS = 50


class Evaluator:
    def __init__(self, arena: Arena, *, seat: int | None = None, raw: bool = False, jobs: int | None = None) -> None:
        if seat is not None and not isinstance(arena, HasStarts):
            raise InputError(f"--seat chooses a starting position, and {arena.name} has none to choose. Leave it out.")
        self.starts: Sequence[Arena] = arena.starts(seat) if isinstance(arena, HasStarts) else [arena]
        self.runners = [GameRunner(start, jobs, raw=raw) for start in self.starts]

    def measure(self, players: Sequence[Player], opposition: Opposition, games: int, seed: Seed) -> list[Measured]:
        """Score the players from each start, giving each start an equal share of the games."""
        each, found = math.ceil(games / len(self.runners)), []
        for number, runner in enumerate(self.runners):
            if len(players) == 1:
                found.append(Measured([score(runner, players[0], opposition, games=each, seed=seed / number)]))
            else:
                found.append(score_both(runner, players, opposition, games=each, seed=seed / number))
        return found

    def measure_tables(
        self, players: Sequence[Player], opposition: Opposition, games: int, seed: Seed
    ) -> list[list[Measured]]:
        """For each of the opposition's parts, with its share of the games, and each start."""
        if not opposition.tables:
            return [self.measure(players, opposition, games, seed)]
        return [
            self.measure(players, table, max(round(share * games), 1), seed / "table" / number)
            for number, (table, share) in enumerate(opposition.tables)
        ]

    def payoff(self, player: Player, opposition: Opposition, games: int, seed: Seed) -> Estimate:
        """The player's mean payoff over all starts and tables."""
        by_table = map(joined, self.measure_tables([player], opposition, games, seed))
        return joined(list(by_table), [share for _, share in opposition.parts]).scores[0].payoff

    def behaviour(self, player: Player, opposition: Opposition, games: int, seed: Seed) -> dict[str, Estimate | None]:
        """Each of the game's behaviours, over all starts and tables. None for one that the player had no chance to show."""
        arena = self.starts[0]
        if not arena.behaviours or is_scored_whole(arena, [player], opposition):
            return {}
        each, blocks = math.ceil(games / len(self.runners)), 1 if arena.is_exact else _BEHAVIOUR_BLOCKS
        results = []
        for number, (runner, (table, share)) in enumerate(product(self.runners, opposition.parts)):
            counter, wanted = replace(runner, counts_behaviour=True), math.ceil(share * each)
            result = challenge_in_every_role(counter, [player], table, games=wanted, seed=seed / number, blocks=blocks)
            # Whole blocks give a table more games than its share, so it counts for less.
            results.append((result, share * each / (result.games * result.payoffs.size) if opposition.tables else 1))
        found: dict[str, Estimate | None] = {}
        for name, kind in arena.behaviours.items():
            fractions = np.concatenate(
                [weight * kind.fraction(result.counts, result.games)[0] for result, weight in results]
            )
            by_block = fractions.reshape(-1, blocks, 2).sum(axis=0)
            if not by_block[:, 1].any():
                found[name] = None
            elif arena.is_exact:
                found[name] = Estimate.exact(rate_of(by_block).item())
            else:
                found[name] = estimate_rate(by_block, is_share=kind.is_share)
        return found

    def warm_up(self, players: Sequence[Player], opposition: Opposition, games: int) -> None:
        """Load the kernel that so many games will use, so that it is left out of their time."""
        runner = self.runners[0]
        if runner.arena.corrects_luck:
            with counting_for(runner, math.ceil(games / len(self.runners))):
                challenge_in_every_role(runner, players, opposition, games=1, seed=Seed(0))
        else:
            self.measure_tables(players, opposition, 1, Seed(0))


def joined(parts: Sequence[Measured], shares: Sequence[float] | None = None) -> Measured:
    """One result from those of several starts or tables, weighted equally or by `shares`."""
    scores = [_joined_scores(by_player, shares) for by_player in zip(*(part.scores for part in parts), strict=True)]
    gaps = [part.difference for part in parts if part.difference]
    by_role = [mean_of(of_role, shares) for of_role in zip(*(part.role_differences for part in parts), strict=False)]
    return Measured(scores, mean_of(gaps, shares) if gaps else None, by_role)


def _joined_scores(parts: Sequence[Score], shares: Sequence[float] | None) -> Score:
    counted = [name for name in parts[0].counts if all(name in part.counts for part in parts)]
    return replace(
        parts[0],
        payoff=mean_of([part.payoff for part in parts], shares),
        games=sum(part.games for part in parts),
        counts={name: sum(part.counts[name] for part in parts) for name in counted},
        seconds=sum(part.seconds for part in parts),
        is_corrected=any(part.is_corrected for part in parts),
        roles=[_joined_scores(of_role, shares) for of_role in zip(*(part.roles for part in parts), strict=False)],
    )
