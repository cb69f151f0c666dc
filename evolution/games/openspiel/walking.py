"""Walking an OpenSpiel game's tree once, into sequence form."""

import re
import subprocess
from collections import defaultdict
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from evolution.core.errors import InputError, choose, shorten
from evolution.games.openspiel.child_process import call_in_child
from evolution.games.openspiel.sequence_form import Choices, Endings, InformationState, SequenceForm
from evolution.games.openspiel.tree_size import estimated_histories, roughly

MAX_HISTORIES, MAX_GENES = 1_000_000, 20_000  # the latter for each player
_MOVES_TO_GLANCE, _MOVES_TO_MEASURE = 1000, 50_000
_SURELY_TOO_MANY = 10 * MAX_HISTORIES
_MOST_SECONDS = 120  # many times what the largest tree takes
_OTHER_GAME = "Choose a small game, such as kuhn_poker or leduc_poker."
_SPIEL_FAULTS = (RuntimeError, LookupError, ValueError, OverflowError, MemoryError)  # as C++'s exceptions arrive


class _UnsuitableError(Exception):
    """Why a game cannot be evolved."""

    def __init__(self, reason: str, *, cure: str = _OTHER_GAME) -> None:
        self.reason, self.cure = reason, cure


@lru_cache(maxsize=4)
def sequence_form(text: str) -> SequenceForm:
    """Some bad parameters make OpenSpiel kill the process, so a game with parameters is walked in another."""
    try:
        import pyspiel
    except ImportError:
        raise InputError('This game needs OpenSpiel. In the checkout, run: pip install ".[openspiel]"') from None
    choose("OpenSpiel game", text.partition("(")[0].strip(), pyspiel.registered_names())
    if "(" not in text:
        return _walk_or_refuse(text)
    names = set(re.findall(r"\w+", text)) & set(pyspiel.registered_names())
    try:
        return call_in_child(_walk_if_known, text, names, seconds=_MOST_SECONDS) or _walk_or_refuse(text)
    except subprocess.CalledProcessError:
        raise _bad_parameters(text, "they make it crash") from None
    except subprocess.TimeoutExpired:
        raise _refusal(text, _too_large(f"takes over {_MOST_SECONDS} seconds to walk")) from None


def _walk_if_known(text: str, names: set[str]) -> SequenceForm | None:
    """A game that was registered from Python is known only to the process that registered it."""
    import pyspiel

    return _walk_or_refuse(text) if names <= set(pyspiel.registered_names()) else None


def _walk_or_refuse(text: str) -> SequenceForm:
    import pyspiel

    try:
        return _walk(pyspiel.load_game(text.strip()))
    except _UnsuitableError as fault:
        raise _refusal(text, fault) from None
    except _SPIEL_FAULTS as error:
        raise _bad_parameters(text, shorten(str(error), 300).rstrip(".") or type(error).__name__) from None


def _refusal(text: str, fault: _UnsuitableError) -> InputError:
    return InputError(f"evopoker cannot evolve {shorten(text)}: {fault.reason}. {fault.cure}")


def _bad_parameters(text: str, reason: str) -> InputError:
    cure = "Check its parameters, under [game] name."
    if "filename=" in text:
        cure = "Check that the file is whole, and in that game's format. A fault may lie a line before the one named."
    return InputError(f"OpenSpiel cannot load or play {shorten(text)!r}: {reason}. {cure}")


def _too_large(size: str) -> _UnsuitableError:
    limits = f"{MAX_HISTORIES:,} histories, and {MAX_GENES:,} genes a player"
    return _UnsuitableError(
        f"its tree {size}. That is past the limits of {limits}", cure="Choose a smaller game, or smaller parameters."
    )


def _turn_based(game: Any) -> Any:
    """Simultaneous moves are made in turn, each unseen by the others."""
    import pyspiel

    kind, kinds = game.get_type(), pyspiel.GameType
    if game.num_players() < 2 or kind.dynamics == kinds.Dynamics.MEAN_FIELD:
        raise _UnsuitableError("it is not a game of two players or more")
    if kind.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC:
        raise _UnsuitableError("it does not list its chance outcomes")
    if not kind.provides_information_state_string:
        raise _UnsuitableError("it has no information state strings")
    return pyspiel.convert_to_turn_based(game) if kind.dynamics == kinds.Dynamics.SIMULTANEOUS else game


def _refuse_if_huge(game: Any) -> None:
    """So that a game like chess is refused at once. An estimate may be too high, so a doubtful game is walked."""
    if estimated_histories(game, moves=_MOVES_TO_GLANCE) <= MAX_HISTORIES:
        return
    if (histories := estimated_histories(game, moves=_MOVES_TO_MEASURE)) > _SURELY_TOO_MANY:
        raise _too_large(f"has {_about(histories)}")


def _about(histories: int) -> str:
    return f"about {roughly(histories)} histories, by a sample of its paths"


class _Forks:
    """One player's choices, as they are found."""

    def __init__(self) -> None:
        self.states: dict[str, InformationState] = {}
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
        if self.branches[name][0] != branch or self.states[name].actions != tuple(actions):
            raise _UnsuitableError(f"it lacks perfect recall, since a player forgets its way to {shorten(name)!r}")
        return self.branches[name][1]

    def choices(self) -> Choices:
        if not self.forked:
            raise _UnsuitableError("one of its players never has a choice")
        depths = np.array(self.depths)[self.forked]
        return Choices(
            self.states, np.array(self.forked), [np.flatnonzero(depths == depth) for depth in np.unique(depths)]
        )


def _walk(game: Any) -> SequenceForm:
    total, game = _constant_total(game), _turn_based(game)
    _refuse_if_huge(game)
    players = [_Forks() for _ in range(game.num_players())]
    ending_chances = defaultdict[tuple[tuple[int, ...], tuple[float, ...]], float](float)
    waiting: list[tuple[Any, float, tuple[int, ...]]] = [(game.new_initial_state(), 1.0, (0,) * len(players))]
    for _ in range(MAX_HISTORIES):
        state, chance, branches = waiting.pop()
        if state.is_terminal():
            ending_chances[branches, tuple(state.returns())] += chance
        elif state.is_chance_node():
            waiting += [(state.child(action), chance * odds, branches) for action, odds in state.chance_outcomes()]
        else:
            turn, actions = state.current_player(), state.legal_actions()
            following = players[turn].after(state.information_state_string(turn), actions, branches[turn])
            if len(players[turn].forked) > MAX_GENES:
                histories = estimated_histories(game, moves=_MOVES_TO_MEASURE)
                raise _too_large(f"has {_about(histories)}, and needs over {MAX_GENES:,} genes for one player")
            for action, branch in zip(actions, following, strict=True):
                waiting.append((state.child(action), chance, (*branches[:turn], branch, *branches[turn + 1 :])))
        if not waiting:
            break
    else:
        histories = estimated_histories(game, moves=_MOVES_TO_MEASURE)
        raise _too_large(
            f"has {_about(histories)}" if histories > MAX_HISTORIES else f"has over {MAX_HISTORIES:,} histories"
        )
    last_branches, payoffs = (np.array(column).T.copy() for column in zip(*ending_chances, strict=True))
    endings = Endings(last_branches, np.array(list(ending_chances.values())), payoffs)
    duel = _duel(endings, players) if len(players) == 2 and total == 0 else ()
    return SequenceForm(tuple(player.choices() for player in players), endings, total, duel)


def _constant_total(game: Any) -> float | None:
    import pyspiel

    kinds, utility = pyspiel.GameType.Utility, game.get_type().utility
    if utility == kinds.CONSTANT_SUM:
        return float(game.utility_sum())
    return 0.0 if utility == kinds.ZERO_SUM else None


def _duel(endings: Endings, players: list[_Forks]) -> tuple[csr_array, ...]:
    """Each player's payoffs by its branches and the other's. Endings with the same two branches add up."""
    shape = len(players[0].depths), len(players[1].depths)
    payoffs = csr_array((endings.chances * endings.returns[0], tuple(endings.branches)), shape=shape)
    return payoffs, csr_array(-payoffs.T)
