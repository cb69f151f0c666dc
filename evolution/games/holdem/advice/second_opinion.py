"""What the solver makes of a spot that a chart or a network is asked about."""

import os
from pathlib import Path
from typing import NamedTuple

from evolution.core.arrays import Array
from evolution.core.errors import InputError, report_ignored
from evolution.core.players import Player
from evolution.games.holdem.advice.field_ranges import field_ranges
from evolution.games.holdem.arena import HoldemArena
from evolution.games.holdem.values.of_run import ValuedRun
from evolution.players.sources import Form, PlayerSource, classify
from poker.holdem.cards.deck import PRIOR
from poker.holdem.solving.equilibrium import solve_hand
from poker.holdem.solving.gains import regrets
from poker.holdem.solving.hand_tree import Actions, HandTree, OneHand
from poker.holdem.solving.worth import Icm

MOST_LOSS = 0.002  # of the prizes: if the player loses more, the solver's answer leads


class SecondOpinion(NamedTuple):
    """Each array is (169,). Gains and losses are shares of the prizes."""

    chances: Array  # the solver's
    gains: Array  # of going all-in, over folding
    losses: Array  # of the player's choices, against the better one
    field: list[str]  # whom the other seats play as. With nobody, they play the equilibrium

    @property
    def loss(self) -> float:
        return float(self.losses @ PRIOR)

    @property
    def basis(self) -> str:
        others = f"the others playing as {', '.join(self.field)}" if self.field else "everyone else playing well"
        return f"With {others}, and stacks valued by ICM"


def second_opinion(
    source: PlayerSource, arena: HoldemArena, player: Player, hand: OneHand, after: Actions, chances: Array
) -> SecondOpinion:
    """Solve the spot, and set the solution beside `chances`, which are the player's at the decision after these actions."""
    tree, run = HandTree(hand), _run_behind(source)
    number, locked, field = tree.numbers[after], {}, []
    if run and run.field:
        try:
            contest, field = run.contest_in(arena, player), run.field
        except InputError as error:  # such as a function that this program has not registered
            report_ignored(f"Not used, since it cannot be loaded: the field of {run.run.path}. {error}")
        else:
            locked = field_ranges(contest, tree, hand.blinds.level + 1, hero=len(after))
    solution = solve_hand(tree, Icm(arena.settings.prize_shares), locked, asked=number)
    gains = solution.gains[number]
    return SecondOpinion(solution.ranges[number], gains, regrets(gains, chances), field)


def _run_behind(player: PlayerSource) -> ValuedRun | None:
    """The run that a player names, or whose folder holds this champion.json. Only a run records its field."""
    if not isinstance(player, str | os.PathLike):
        return None
    source, path = classify(player), Path(player)
    if source.form is Form.RUN:
        return ValuedRun(path)
    return ValuedRun(path.parent) if path.name == "champion.json" and path.with_name("run.json").is_file() else None
