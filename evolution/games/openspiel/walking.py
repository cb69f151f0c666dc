"""Walking an OpenSpiel game's tree once, into sequence form."""

import random
from collections import defaultdict
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from evolution.core.errors import InputError, choose, shorten
from evolution.games.openspiel.sequence_form import Choices, InformationState, SequenceForm

MAX_HISTORIES, MAX_GENES = 1_000_000, 20_000  # the latter for each player
_PROBES = 30


def _load(text: str) -> Any:
    try:
        import pyspiel
    except ImportError:
        raise InputError('This game needs OpenSpiel. In the checkout, run: pip install ".[openspiel]"') from None
    choose("OpenSpiel game", text.partition("(")[0].strip(), pyspiel.registered_names())
    try:
        game = pyspiel.load_game(text.strip())
    except (pyspiel.SpielError, IndexError, ValueError) as error:
        raise InputError(f"OpenSpiel cannot load {shorten(text)!r}: {shorten(str(error), 300)}") from None
    kind, kinds = game.get_type(), pyspiel.GameType
    faults = {
        f"it has {game.num_players()} players, and not two": game.num_players() != 2,
        "it is not zero-sum": kind.utility != kinds.Utility.ZERO_SUM,
        f"it is not turn-based. Try turn_based_simultaneous_game(game={text}{'()' * ('(' not in text)})": kind.dynamics
        != kinds.Dynamics.SEQUENTIAL,
        "it does not list its chance outcomes": kind.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC,
        "it has no information state strings": not kind.provides_information_state_string,
    }
    if fault := next((fault for fault, holds in faults.items() if holds), None):
        raise _refusal(text, fault)
    return game


def _refusal(text: str, reason: str) -> InputError:
    return InputError(f"evopoker cannot evolve {shorten(text)}: {reason}.")


def _too_large(text: str) -> InputError:
    limits = f"{MAX_HISTORIES:,} histories, and {MAX_GENES:,} genes a player"
    return _refusal(text, f"its tree is past the limits of {limits}. Choose a smaller game, or smaller parameters")


def _seems_huge(game: Any) -> bool:
    """By Knuth's estimate from random paths, so that a game like chess is refused at once."""
    generator, total = random.Random(0), 0
    for _ in range(_PROBES):
        state, width = game.new_initial_state(), 1
        while not state.is_terminal():
            actions = state.legal_actions()
            width *= len(actions)
            total += width
            if total > 100 * _PROBES * MAX_HISTORIES:
                return True
            state.apply_action(generator.choice(actions))
    return False


class _Forks:
    """One player's choices, as they are found."""

    def __init__(self, text: str) -> None:
        self.text, self.states = text, dict[str, InformationState]()
        self.branches: dict[str, tuple[int, list[int]]] = {}  # the branch before each state, and after each action
        self.forked: list[int] = []
        self.depths = [0]  # by branch

    def after(self, name: str, actions: list[int], branch: int) -> list[int]:
        if name not in self.states:
            self.states[name], rest, following = InformationState(len(self.forked), tuple(actions)), branch, []
            for _ in actions[1:]:
                self.forked.append(rest)
                self.depths += [self.depths[rest] + 1] * 2
                following.append(len(self.depths) - 2)
                rest = len(self.depths) - 1
            self.branches[name] = branch, [*following, rest]
        if len(self.forked) > MAX_GENES:
            raise _too_large(self.text)
        if self.branches[name][0] != branch or self.states[name].actions != tuple(actions):
            raise _refusal(self.text, f"it lacks perfect recall, since a player forgets its way to {shorten(name)!r}")
        return self.branches[name][1]

    def choices(self) -> Choices:
        if not self.forked:
            raise _refusal(self.text, "one of its players never has a choice")
        depths = np.array(self.depths)[self.forked]
        return Choices(self.states, np.array(self.forked), [np.flatnonzero(depths == own) for own in np.unique(depths)])


@lru_cache(maxsize=4)
def sequence_form(text: str) -> SequenceForm:
    game = _load(text)
    if _seems_huge(game):
        raise _too_large(text)
    players, cells = (_Forks(text), _Forks(text)), defaultdict[tuple[int, ...], float](float)
    waiting: list[tuple[Any, float, tuple[int, ...]]] = [(game.new_initial_state(), 1.0, (0, 0))]
    for _ in range(MAX_HISTORIES):
        state, chance, branches = waiting.pop()
        if state.is_terminal():
            cells[branches] += chance * state.returns()[0]
        elif state.is_chance_node():
            waiting += [(state.child(action), chance * own, branches) for action, own in state.chance_outcomes()]
        else:
            turn, actions = state.current_player(), state.legal_actions()
            following = players[turn].after(state.information_state_string(turn), actions, branches[turn])
            for action, own in zip(actions, following, strict=True):
                waiting.append((state.child(action), chance, (branches[0], own) if turn else (own, branches[1])))
        if not waiting:
            shape = len(players[0].depths), len(players[1].depths)
            rows, columns = np.transpose(list(cells))
            payoffs = csr_array((np.array(list(cells.values())), (rows, columns)), shape=shape)
            return SequenceForm((players[0].choices(), players[1].choices()), (payoffs, csr_array(-payoffs.T)))
    raise _too_large(text)
