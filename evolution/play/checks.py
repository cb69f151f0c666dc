"""Stopping at the first result of a game that is no number, before it can spread through a run."""

from collections.abc import Sequence

import numpy as np

from evolution.core.abilities import Solvable
from evolution.core.arena import Arena, Batch, Outcome
from evolution.core.errors import InputError, shorten
from evolution.core.players import Entrant, Player, Script

_MOST_GENES_SHOWN = 12


def checked_play(arena: Arena, batch: Batch) -> Outcome:
    outcome = arena.play(batch)
    if not isinstance(outcome, Outcome):
        raise InputError(f"The game {arena.name} returned {shorten(repr(outcome))} from play. Return an Outcome.")
    by_seat = batch.tables.shape
    for name, values in {"payoffs": outcome.payoffs, "squares": outcome.squares, **outcome.counts}.items():
        shapes = [by_seat, by_seat[:1]] if name in outcome.counts else [by_seat]
        if not isinstance(values, np.ndarray) or values.shape not in shapes:
            found = f"of shape {values.shape}" if isinstance(values, np.ndarray) else f"as a {type(values).__name__}"
            raise InputError(
                f"The game {arena.name} gave {name} {found}, for {by_seat[0]} tables of {by_seat[1]} seats. "
                f"Return an array of shape {' or '.join(map(str, shapes))}."
            )
    if batch.counted_seats:
        _check_behaviour(arena, outcome)
    if not np.isfinite(outcome.payoffs.sum() + outcome.squares.sum()):
        row = int(np.isfinite(outcome.payoffs + outcome.squares).all(axis=1).argmin())
        raise bad_payoffs(arena, outcome.payoffs[row].tolist(), [batch.entrants[index] for index in batch.tables[row]])
    return outcome


def _check_behaviour(arena: Arena, outcome: Outcome) -> None:
    for name, behaviour in arena.behaviours.items():
        for count in filter(None, (behaviour.count, behaviour.per)):
            values = outcome.counts.get(count)
            if values is None or values.ndim != 2 or not np.isfinite(values).all():
                raise InputError(
                    f"The behaviour {name} of the game {arena.name} needs the count {count!r}. Give it with the payoffs, "
                    "as a finite number for each seat."
                )


def bad_payoffs(arena: Arena, payoffs: object, seated: Sequence[Entrant]) -> InputError:
    return InputError(
        f"The game {arena.name} gave the payoffs {shorten(repr(payoffs))} to the genomes {' and '.join(map(_described, seated))}. "
        f"Each of its {len(seated)} seats needs a finite number, whose square is finite too."
    )


def _described(entrant: Entrant) -> str:
    if isinstance(entrant, Script):
        return "(a script)"
    genes = entrant.genomes[entrant.weights.argmax()]
    text = ", ".join(f"{gene:.6g}" for gene in genes[:_MOST_GENES_SHOWN])
    if len(genes) > _MOST_GENES_SHOWN:
        text += ", ..."
    return f"[{text}]" if len(entrant.weights) == 1 else f"[{text}] (one of a mixture of {len(entrant.weights)})"


def exact_exploitability(arena: Arena, player: Player) -> float | None:
    """The player's exploitability, or None if the game has no exact judge."""
    if not isinstance(arena, Solvable):
        return None
    value = arena.exploitability(player)
    if np.ndim(value) or not np.isfinite(value):
        raise InputError(
            f"The game {arena.name} gave the exploitability {shorten(repr(value))} to {_described(player.strategy)}. Return a finite number."
        )
    return float(value)
