"""Loading an OpenSpiel game as a game of turns, and listing its tree if that is small."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from evolution.core.errors import InputError, choose, shorten
from evolution.games.openspiel.child_process import call_in_child
from evolution.turns.listing import Tree, Unlisted, list_tree
from evolution.turns.rules import Observer, Rules

_MOST_SECONDS = 120  # many times what the largest tree takes
_SPIEL_FAULTS = (RuntimeError, LookupError, ValueError, OverflowError, MemoryError)  # as C++'s exceptions arrive
_LONGEST = 100_000  # moves. A game's own limit leaves out chance, and some games pass it


class _Blind:
    """The observer of a game that describes its states only in words."""

    tensor = np.zeros(0, np.float32)

    def set_from(self, state: Any, seat: int) -> None:
        pass


class _ListObserver:
    """For a game that has a tensor, and no observer to write it in place."""

    def __init__(self, method: str, size: int) -> None:
        self.method, self.tensor = method, np.zeros(size, np.float32)

    def set_from(self, state: Any, seat: int) -> None:
        self.tensor[:] = getattr(state, self.method)(seat)


def load(text: str) -> tuple[Any, Rules, Tree | Unlisted]:
    """The game, its rules and its tree. Some bad parameters kill the process, so any are first tried in another."""
    try:
        import pyspiel
    except ImportError:
        raise InputError('This game needs OpenSpiel. In the checkout, run: pip install ".[openspiel]"') from None
    choose("OpenSpiel game", text.partition("(")[0].strip(), pyspiel.registered_names())
    tree = None
    if "(" in text:
        names = set(re.findall(r"\w+", text)) & set(pyspiel.registered_names())
        try:
            tree = call_in_child(_tree_if_known, text, names, seconds=_MOST_SECONDS)
        except subprocess.CalledProcessError:
            raise _bad_parameters(text, "they make it crash") from None
        except subprocess.TimeoutExpired:
            raise _bad_parameters(text, f"it takes over {_MOST_SECONDS} seconds to look at its tree") from None
    with _explaining_faults(text):
        game = _turn_based(text)
        rules = _rules(text, game)
        return game, rules, tree or _tree(game, rules)


def _tree_if_known(text: str, names: set[str]) -> Tree | Unlisted | None:
    """A game that was registered from Python is known only to the process that registered it."""
    import pyspiel

    if not names <= set(pyspiel.registered_names()):
        return None
    with _explaining_faults(text):
        game = _turn_based(text)
        return _tree(game, _rules(text, game))


@contextmanager
def _explaining_faults(text: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _SPIEL_FAULTS as error:
        raise _bad_parameters(text, shorten(str(error), 300).rstrip(".") or type(error).__name__) from None


def _bad_parameters(text: str, reason: str) -> InputError:
    cure = "Check its parameters, under [game] name."
    if "filename=" in text:
        cure = "Check that the file is whole, and in that game's format. A fault may lie a line before the one named."
    return InputError(f"OpenSpiel cannot load or play {shorten(text)!r}: {reason}. {cure}")


def _refusal(text: str, reason: str) -> InputError:
    return InputError(f"evopoker cannot evolve {shorten(text)}: {reason}. Choose another game.")


def _turn_based(text: str) -> Any:
    """Simultaneous moves are made in turn, each unseen by the others."""
    import pyspiel

    game = pyspiel.load_game(text.strip())
    kind, kinds = game.get_type(), pyspiel.GameType
    if game.num_players() < 2 or kind.dynamics == kinds.Dynamics.MEAN_FIELD:
        raise _refusal(text, "it is not a game of two players or more")
    if kind.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC:
        raise _refusal(text, "it draws its own chance outcomes, so a seed could not repeat its games")
    return pyspiel.convert_to_turn_based(game) if kind.dynamics == kinds.Dynamics.SIMULTANEOUS else game


def is_perfect_information(game: Any) -> bool:
    import pyspiel

    return bool(game.get_type().information == pyspiel.GameType.Information.PERFECT_INFORMATION)


def _observer(game: Any) -> Observer:
    """Of the information state where something is hidden and the game has that, and otherwise of the observation."""
    from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation

    kind = game.get_type()
    recalls = kind.provides_information_state_tensor and not (
        is_perfect_information(game) and kind.provides_observation_tensor
    )
    if kind.short_name == "efg_game" or not (recalls or kind.provides_observation_tensor):  # its tensors can crash
        return _Blind()
    method = "information_state_tensor" if recalls else "observation_tensor"
    size = getattr(game, f"{method}_size")()
    observer = make_observation(game, INFO_STATE_OBS_TYPE if recalls else None)
    has_tensor = observer is not None and observer.tensor is not None and observer.tensor.shape == (size,)
    return observer if has_tensor else _ListObserver(method, size)


def _rules(text: str, game: Any) -> Rules:
    import pyspiel

    kinds, utility = pyspiel.GameType.Utility, game.get_type().utility
    total = float(game.utility_sum()) if utility in (kinds.CONSTANT_SUM, kinds.ZERO_SUM) else None
    return Rules(
        name=shorten(text),
        players=game.num_players(),
        actions=game.num_distinct_actions(),
        observation_size=len(_observer(game).tensor),
        longest=_LONGEST,
        total=total,
        new_state=lambda _: game.new_initial_state(),
        new_observer=lambda: _observer(game),
    )


def _tree(game: Any, rules: Rules) -> Tree | Unlisted:
    tree: Tree | Unlisted = Unlisted("it has no information state strings")
    if game.get_type().provides_information_state_string:
        tree = list_tree(rules, lambda state, seat: state.information_state_string(seat))
    if isinstance(tree, Unlisted) and not rules.observation_size:
        raise _refusal(rules.name, f"{tree.reason}, and it gives no observation tensor for a network to read")
    return tree
