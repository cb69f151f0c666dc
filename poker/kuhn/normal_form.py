"""Pure strategies by name, the matrix between them, and DNA to mixed strategy and back."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats
from poker.errors import RulesError
from poker.kuhn.game import ANN, BETH, Game

UNREACHED = "•"
MOST_STRATEGIES = 1024
_TIE = 1e-12


class NormalForm(NamedTuple):
    rows: list[str]  # Ann's pure strategies
    columns: list[str]
    payoffs: Floats  # to Ann


def pure_genes(game: Game, seat: int, name: str) -> Floats:
    """A pure strategy's genes: 1 for yes, 0 for no, and NaN for a choice that is never reached."""
    choices = [choice for choice in game.choices[seat] for _ in game.cards]
    readings = [{choice.yes: 1.0, choice.no: 0.0, UNREACHED: np.nan} for choice in choices]
    if len(name) != len(choices) or any(letter not in reading for letter, reading in zip(name, readings, strict=True)):
        raise RulesError(f"{name!r} is no pure strategy of this seat in {game}.")
    return np.array([reading[letter] for letter, reading in zip(name, readings, strict=True)])


def pure_strategies(game: Game, seat: int) -> list[str]:
    by_card = ["".join(letters) for letters in product(*(choice.no + choice.yes for choice in game.choices[seat]))]
    by_card = ["CF", "CC", "R" + UNREACHED] if game.moves_twice(seat) else by_card
    if (strategies := len(by_card) ** game.ranks) > MOST_STRATEGIES:
        raise RulesError(
            f"{game} has {strategies:,} pure strategies for one seat, and at most {MOST_STRATEGIES:,} can be listed. "
            "Use fewer ranks, or solve the game without listing them."
        )
    names = ["".join(map("".join, zip(*cards, strict=True))) for cards in product(by_card, repeat=game.ranks)]
    return sorted(names, key=lambda name: np.nan_to_num(pure_genes(game, seat, name)).tolist())


def pure_plans(game: Game, seat: int, names: list[str]) -> Floats:
    return game.plans(np.nan_to_num([pure_genes(game, seat, name) for name in names]), seat)


def to_mixed(game: Game, seat: int, genes: Floats) -> dict[str, float]:
    """Each pure strategy's weight: the product of its choices' probabilities."""
    weights = {
        name: float(np.nanprod(1 - np.abs(pure_genes(game, seat, name) - genes)))
        for name in pure_strategies(game, seat)
    }
    return {name: weight for name, weight in weights.items() if weight > _TIE}


def from_mixed(game: Game, seat: int, weights: Mapping[str, float]) -> Floats:
    return game.genes(np.array(list(weights.values())) @ pure_plans(game, seat, list(weights)), seat)


def normal_form(game: Game, rows: list[str] | None = None, columns: list[str] | None = None) -> NormalForm:
    rows, columns = rows or pure_strategies(game, ANN), columns or pure_strategies(game, BETH)
    return NormalForm(rows, columns, pure_plans(game, ANN, rows) @ game.matrix @ pure_plans(game, BETH, columns).T)


def without_dominated(form: NormalForm) -> NormalForm:
    """Remove both seats' weakly dominated strategies, again and again until none is left."""
    while True:
        rows, columns = _undominated(form.payoffs), _undominated(-form.payoffs.T)
        if (len(rows), len(columns)) == form.payoffs.shape:
            return form
        payoffs = form.payoffs[np.ix_(rows, columns)]
        form = NormalForm([form.rows[row] for row in rows], [form.columns[column] for column in columns], payoffs)


def _undominated(payoffs: Floats) -> list[int]:
    return [
        row
        for row, row_payoffs in enumerate(payoffs)
        if not ((payoffs >= row_payoffs - _TIE).all(axis=1) & (payoffs > row_payoffs + _TIE).any(axis=1)).any()
    ]
