"""Flop Hold'em's betting, listed once as the 78 decisions and the ways in which a hand can end.

A betting is text such as "rc/cr": f folds, c checks or calls, r bets or raises, and the slash is the flop.
Seat 0 is the small blind, and amounts are in big blinds.

A *move* is an action at a decision, numbered `3 * decision + action`. Each seat also has an empty move, which stands
for not having acted yet. A player's *plan* gives, for each move, its chance of making that move and all of its own
moves that lead there. Payoffs are linear in each player's plan: this is the sequence form.
"""

from typing import NamedTuple

import numpy as np

from poker.errors import RulesError

FOLD, CALL, RAISE = range(3)
LETTERS = "fcr"
SEAT_NAMES = "small blind", "big blind"
MOST_BETS = 4  # in a round. Before the flop, the big blind is the first


class State(NamedTuple):
    """A hand after some betting."""

    betting: str = ""
    seat: int = 0  # who acts next, or who folded
    stakes: tuple[float, float] = (0.5, 1.0)

    @property
    def is_on_flop(self) -> bool:
        return "/" in self.betting

    @property
    def round(self) -> str:
        """The letters of the present round."""
        return self.betting.rpartition("/")[2]

    @property
    def bets(self) -> int:
        """In the present round."""
        return self.round.count("r") + (not self.is_on_flop)

    @property
    def is_folded(self) -> bool:
        return self.betting.endswith("f")

    @property
    def is_over(self) -> bool:
        return self.is_folded or (len(self.round) > 1 and self.round.endswith("c"))

    @property
    def legal(self) -> tuple[bool, bool, bool]:
        """Whether the player to act may fold, call and raise."""
        return self.stakes[0] != self.stakes[1], True, self.bets < MOST_BETS

    @property
    def action_names(self) -> dict[int, str]:
        """What poker players call each legal action here."""
        names = "fold", "call" if self.legal[FOLD] else "check", "raise" if self.bets else "bet"
        return {action: name for action, name in enumerate(names) if self.legal[action]}

    def after(self, action: int) -> "State":
        betting = self.betting + LETTERS[action]
        if action == FOLD:
            return self._replace(betting=betting)
        own, other = max(self.stakes) + (action == RAISE), self.stakes[1 - self.seat]
        stakes = (other, own) if self.seat else (own, other)
        if action == CALL and self.round and not self.is_on_flop:
            return State(betting + "/", 1, stakes)
        return State(betting, 1 - self.seat, stakes)


def _states_from(state: State) -> list[State]:
    actions = () if state.is_over else np.flatnonzero(state.legal).tolist()
    return [state, *(later for action in actions for later in _states_from(state.after(action)))]


# The decisions before the flop, those after it, and then the endings. Each state comes after its parent.
STATES = tuple(sorted(_states_from(State()), key=lambda state: (state.is_over, state.is_on_flop)))
NUMBERS = {state.betting: number for number, state in enumerate(STATES)}
DECISIONS = sum(not state.is_over for state in STATES)
OPENINGS = sum(not (state.is_over or state.is_on_flop) for state in STATES)  # the decisions before the flop
EMPTY_MOVES = 3 * DECISIONS, 3 * DECISIONS + 1
MOVES = 240  # with the empty ones, and padded to a whole number of vectors

LEGAL = np.array([state.legal for state in STATES[:DECISIONS]])
SEATS = np.array([state.seat for state in STATES], np.uint8)
NEXT = np.zeros((DECISIONS, 3), np.uint8)  # the state that each legal move leads to
_LAST_MOVES = np.tile(np.array(EMPTY_MOVES, np.uint8), (len(STATES), 1))  # each seat's, in each state
for _decision, _action in np.argwhere(LEGAL).tolist():
    NEXT[_decision, _action] = _next = NUMBERS[STATES[_decision].after(_action).betting]
    _LAST_MOVES[_next] = _LAST_MOVES[_decision]
    _LAST_MOVES[_next, SEATS[_decision]] = 3 * _decision + _action
OWN_MOVES = _LAST_MOVES[np.arange(len(STATES)), SEATS]  # the last move of the seat that acts, or that folded
OTHER_MOVES = _LAST_MOVES[np.arange(len(STATES)), 1 - SEATS]
STAKES = np.array([state.stakes[state.seat] for state in STATES], np.float32)  # at an ending, what the loser pays
IS_FOLDED = np.array([state.is_folded for state in STATES])


def read_betting(text: str) -> State:
    """The state after a typed betting in which a player is still to act. The slash may be left out."""
    state, typed = State(), "".join(text.lower().split())
    for place, letter in enumerate(typed):
        if letter == "/" and state.betting.endswith("/") and typed[place - 1] != "/":
            continue
        if fault := _fault(state, letter):
            raise RulesError(f"The betting {text[:40]!r} is illegal at letter {place + 1}: {fault}.")
        state = state.after(LETTERS.index(letter))
    if state.is_over:
        raise RulesError(f"After the betting {text[:40]!r} the hand is over. Leave out the last letter.")
    return state


def _fault(state: State, letter: str) -> str | None:
    if state.is_over:
        return f"the hand is over after {state.betting!r}. Stop before that"
    if letter == "/":
        return "the flop comes once, when a call or a second check has ended the first round. Write it as in rc/cr"
    if letter not in LETTERS:
        return f"{letter!r} is no action. Write c to check or call and r to bet or raise, as in rc/cr"
    if state.legal[LETTERS.index(letter)]:
        return None
    if letter == "f":
        return "nobody may fold when it costs nothing to stay. Write c to check"
    return f"a round allows {MOST_BETS} bets, and the big blind counts as one. Write c to call"
