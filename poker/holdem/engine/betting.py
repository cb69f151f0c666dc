"""Who is asked, and all that the engine wants of the players: `play_betting` and `ask_player`.

Those two are written in `strategies`. The engine only hands them its `path` and `lineup`, and the type of the path
picks their bodies at compile time.
"""

from typing import Any

from poker.arrays import Floats, Ints
from poker.chance import Word
from poker.holdem.engine.table import Action, Betting, Table, live_stack, posted
from poker.jit import inline, lowest_bit


def play_betting(path: Any, lineup: Any, table: Table) -> Action:
    """Ask every player of one hand for its choice, and return what was done."""
    raise TypeError("only kernels can call play_betting")


def ask_player(path: Any, lineup: Any, table: Table, betting: Betting, turn: int, hands: Ints, chances: Floats) -> None:
    """Fill in the probability that the player would go all-in with each of `hands`."""
    raise TypeError("only kernels can call ask_player")


@inline
def open_betting(table: Table) -> Betting:
    highest = max(posted(table, table.players - 1), posted(table, table.players - 2), table.blinds.ante)
    return Betting(0, 0, 0, highest)


@inline
def is_asked(table: Table, betting: Betting, turn: int) -> bool:
    """A player is asked if it has chips behind and owes some. The last one left never owes."""
    return bool(posted(table, turn) < min(live_stack(table, turn), betting.highest))


@inline
def act(table: Table, betting: Betting, turn: int, wants_to_push: bool) -> Betting:
    asked = is_asked(table, betting, turn)
    pushes = int(asked & wants_to_push)
    return Betting(
        betting.pushed | pushes << turn,
        betting.staying | (pushes | int(not asked)) << turn,
        betting.all_ins + pushes,
        max(betting.highest, live_stack(table, turn) * pushes),
    )


@inline
def betting_before(table: Table, action: Action, turn: int) -> Betting:
    """The betting as it stood when `turn` came, in a hand that was played as `action`."""
    earlier, highest, all_ins = (1 << turn) - 1, open_betting(table).highest, 0
    pushers = action.pushed & earlier
    while pushers:
        highest, all_ins = max(highest, table.stacks[Word(lowest_bit(pushers))]), all_ins + 1
        pushers &= pushers - 1
    return Betting(action.pushed & earlier, action.staying & earlier, all_ins, highest)


@inline
def betting_after(table: Table, actions: Ints) -> Betting:
    betting = open_betting(table)
    for turn in range(len(actions)):
        betting = act(table, betting, turn, actions[turn] == 1)
    return betting
