"""The exact best whole-tournament response at a table of three, with fixed blinds (Ganzfried and Sandholm, 2008).

A state is the three stacks in order of action. The last two players share their prizes in proportion to their chips.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.holdem.cards.deck import HANDS
from poker.holdem.cards.equity import DUEL_FINISHES
from poker.holdem.cards.trio_tables import RANK, trio_deals
from poker.holdem.cards.trios import FINISHES, trios
from poker.holdem.engine.structure import Structure
from poker.holdem.solving.hand_tree import LISTED_FINISHES, Actions, HandTree, OneHand, contenders, ranges_in
from poker.holdem.solving.icm import icm_values
from poker.holdem.strategies.forms import Compilable
from poker.holdem.text.names import NOT_ASKED, PUSH

MOST_STATES = 1100
_SETTLED, _MOST_ITERATIONS = 2e-7, 2000
_OUTCOMES, _CHOICES = 40, 7  # the most in one hand; for a player, folding and pushing after 3 lines, or not being asked
_DUELS = DUEL_FINISHES.astype(np.float32)
State = tuple[int, ...]
Strategy = Callable[[HandTree], Floats]
"""The (decisions, 169) chances of going all-in, in any hand."""


class ExactGain(NamedTuple):
    start: float  # the mean over the seats, at the starting stacks
    worst: float
    worst_stacks: State
    worst_turn: int
    states: int


def why_not_exact(structure: Structure) -> str:
    """The reason why a structure cannot be solved exactly, or "" if it can."""
    small, big, ante = structure.levels[0]
    states = math.comb(structure.all_chips // small - 1, 2)
    reasons = {
        "it needs three seats": structure.seats != 3,
        "it needs one level of blinds": len(structure.levels) > 1,
        "it needs a game with no ante": ante > 0,
        "the stacks and the big blind must be whole small blinds": any(
            amount % small for amount in (big, *structure.first_stacks)
        ),
        f"this game has {states:,} states of the stacks, and the limit is {MOST_STATES:,}": states > MOST_STATES,
    }
    return next((reason for reason, holds in reasons.items() if holds), "")


class _Hands(NamedTuple):
    """Each state's hand, as each player sees it."""

    chances: Floats  # (states, 3, outcomes, 169): with each hand, if the player chooses what leads to that outcome
    choices: Floats  # (states, 3, choices, outcomes): 1 for the choice that an outcome follows
    pushes: Floats  # (states, 3, 3, 169): its own strategy after each line
    prizes: Floats  # (states, outcomes, 3): where the outcome ends the game
    following: Ints  # (states, outcomes, 2): else two states that stand for it, or -1


def strategy_of(player: Compilable, structure: Structure) -> Strategy:
    return partial(ranges_in, player=player.compiled(structure), structure=structure, level=1)


def all_states(structure: Structure) -> list[State]:
    unit, chips = structure.levels[0][0], structure.all_chips
    return [(a, b, chips - a - b) for a in range(unit, chips, unit) for b in range(unit, chips - a, unit)]


def exact_values(strategy: Strategy, structure: Structure) -> Floats:
    """(states, 3): what each stack of `all_states` goes on to win, if everyone plays the strategy."""
    return _as_played(strategy, structure, lambda *_: None)[1]


def _as_played(strategy: Strategy, structure: Structure, progress: Callable[[int, int], None]) -> tuple[_Hands, Floats]:
    states = all_states(structure)
    hands = _hands_of(states, strategy, structure, progress)
    return hands, _values(hands, icm_values(np.array(states), structure.prize_shares), responds=False)


def exact_gain(player: Compilable, structure: Structure, progress: Callable[[int, int], None]) -> ExactGain:
    return gain_against(strategy_of(player, structure), structure, progress)


def gain_against(strategy: Strategy, structure: Structure, progress: Callable[[int, int], None]) -> ExactGain:
    """What a best response wins from two who play a strategy, beyond what a third copy would, as shares of the prizes."""
    states, (hands, as_played) = all_states(structure), _as_played(strategy, structure, progress)
    gains = _values(hands, as_played, responds=True) - as_played
    first = structure.first_stacks
    start = np.mean([gains[states.index(first[turn:] + first[:turn])] for turn in range(3)])
    state, turn = np.unravel_index(gains.argmax(), gains.shape)
    return ExactGain(float(start), float(gains.max()), states[state], int(turn), len(states))


def _values(hands: _Hands, values: Floats, *, responds: bool) -> Floats:
    """(states, 3): each stack's value, by value iteration. If it `responds`, each seat does so alone against the other two."""
    for _ in range(_MOST_ITERATIONS):
        later = np.roll(np.vstack([values, np.zeros(3)]), 1, axis=1)  # the blinds move on, so each acts a turn earlier
        worths = (hands.prizes + later[hands.following].mean(axis=2)).transpose(0, 2, 1).astype(np.float32)
        by_choice = (hands.choices * worths[:, :, None]) @ hands.chances
        folding, pushing = by_choice[:, :, 0:-1:2], by_choice[:, :, 1::2]
        chosen = np.maximum(folding, pushing) if responds else folding + hands.pushes * (pushing - folding)
        before, values = values, chosen.sum(axis=(2, 3), dtype=float) + by_choice[:, :, -1].sum(axis=2, dtype=float)
        if np.abs(values - before).max() < _SETTLED:
            break
    return values


def _hands_of(
    states: list[State], strategy: Strategy, structure: Structure, progress: Callable[[int, int], None]
) -> _Hands:
    count, deals, unit = len(states), trio_deals(), structure.levels[0][0]
    hands = _Hands(
        np.zeros((count, 3, _OUTCOMES, HANDS), np.float32),
        np.zeros((count, 3, _CHOICES, _OUTCOMES), np.float32),
        np.zeros((count, 3, 3, HANDS), np.float32),
        np.zeros((count, _OUTCOMES, 3)),
        np.full((count, _OUTCOMES, 2), -1),
    )
    numbers = {state: number for number, state in enumerate(states)}
    for number, state in enumerate(states):
        progress(number + 1, count)
        tree = HandTree(OneHand(state, structure.blinds(0)))
        _add_chances(hands, number, tree, strategy(tree).astype(np.float32), deals)
        after = np.vstack(
            [tree.stacks_after(*tree.listed_finishes(ending)) for ending in np.arange(len(tree.endings))[:, None]]
        )
        is_over = (after == 0).any(axis=1)
        hands.prizes[number, : len(after)] = (
            icm_values(after, structure.prize_shares, np.array(state)) * is_over[:, None]
        )
        for outcome in np.flatnonzero(~is_over):
            hands.following[number, outcome] = [
                numbers[(*near[1:], near[0])] for near in _neighbours(after[outcome], unit)
            ]
    return hands


def _neighbours(stacks: Floats, unit: int) -> list[State]:
    """The two whole-unit states beside a split pot that leaves two players half a unit each. No stack rounds to nothing."""
    whole, halves = np.divmod(stacks.round(6), unit)
    both = [whole + (np.arange(3) == turn) for turn in np.flatnonzero(halves)] or [whole, whole]
    both = [units for units in both if units.all()] or [np.maximum(whole, 1) - (np.arange(3) == whole.argmax())]
    return [tuple((units * unit).astype(int).tolist()) for units in (both * 2)[:2]]


def _add_chances(hands: _Hands, state: int, tree: HandTree, ranges: Floats, deals: Floats) -> None:
    lines = [[after for after in tree.numbers if len(after) == turn] for turn in range(3)]
    for turn, turns_lines in enumerate(lines):
        for line, after in enumerate(turns_lines):
            hands.pushes[state, turn, line] = ranges[tree.numbers[after]]
    acts = [[_chance_of(tree, ranges, ending, turn) for turn in range(3)] for ending in tree.endings]
    # One pass over the table of deals gives, for each action, the chance of each two other hands.
    given = (np.reshape(acts, (-1, HANDS)) @ deals.reshape(HANDS, -1)).reshape(len(acts), 3, HANDS, HANDS)
    first = 0
    for ending, its_acts, its_given in zip(tree.endings, acts, given, strict=True):
        outcomes = slice(first, first := first + len(LISTED_FINISHES[len(contenders(ending))]))
        for hero in range(3):
            choice = -1 if ending[hero] == NOT_ASKED else 2 * lines[hero].index(ending[:hero]) + (ending[hero] == PUSH)
            hands.choices[state, hero, choice, outcomes] = 1
            hands.chances[state, hero, outcomes] = _finishes(contenders(ending), hero, its_acts, its_given, deals)


def _chance_of(tree: HandTree, ranges: Floats, ending: Actions, turn: int) -> Floats:
    if ending[turn] == NOT_ASKED:
        return np.ones(HANDS, np.float32)
    pushes = ranges[tree.numbers[ending[:turn]]]
    return np.asarray(pushes if ending[turn] == PUSH else 1 - pushes)


def _finishes(staying: list[int], hero: int, acts: list[Floats], given: Floats, deals: Floats) -> Floats:
    """(finishes, 169): the chance that the hero has each hand, the others act so, and the showdown ends so."""
    one, other = (turn for turn in range(3) if turn != hero)
    reached = given[other] @ acts[one]
    if len(staying) == 1:
        return np.asarray(reached[None])
    if len(staying) == 3:
        table = trios(RANK)
        weights = np.maximum(
            table.finishes(np.array(acts), np.array([one]), np.array([other]))[0] @ table.basis.T, 1e-30
        )
        seen = [FINISHES.index((places[hero], places[one], places[other])) for places in FINISHES]
        return np.asarray(weights[seen] / weights.sum(axis=0) * reached)
    if hero not in staying:
        return np.asarray((_DUELS * np.outer(acts[one], acts[other])).reshape(3, -1) @ deals.reshape(-1, HANDS))
    rival, folder = (one, other) if one in staying else (other, one)
    return np.asarray(((_DUELS * given[folder]) @ acts[rival])[:: 1 if hero < rival else -1])
