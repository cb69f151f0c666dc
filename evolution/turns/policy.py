"""A player of a game of turns, for use in a user's own code."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.players import Mixture, Player, Script
from evolution.turns import listed_play
from evolution.turns.arena import TurnArena
from evolution.turns.genomes import NetworkGenome
from evolution.turns.networks import legal_softmax
from evolution.turns.players import FunctionPlayer
from evolution.turns.rules import Turn


class Policy:
    """What `policy` returns. A mixture in a game that is not listed plays one member a game, which `new_game` draws."""

    def __init__(self, arena: TurnArena, player: Player) -> None:
        self._arena, self._player, self._rules, strategy = arena, player, arena.rules, player.strategy
        if isinstance(strategy, Script) and not isinstance(strategy.body, FunctionPlayer | None):
            raise InputError(f"{player.name} searches, so it has no probabilities to give. Name another player.")
        self._genes = strategy.genomes[0] if isinstance(strategy, Mixture) and len(strategy.weights) == 1 else None
        self._is_table = arena.tree is not None and not (
            self._genes is not None and isinstance(arena.evolved, NetworkGenome)
        )

    def new_game(self, generator: np.random.Generator | int | None = None) -> None:
        """Draw the member of a mixture that plays the next game. Any other player needs no such call."""
        if isinstance(mixture := self._player.strategy, Mixture):
            self._genes = np.random.default_rng(generator).choice(mixture.genomes, p=mixture.weights)

    def probabilities(self, observation: ArrayLike, legal: ArrayLike, seat: int = 0) -> Array:
        """(actions,), from what the seat sees and whether each action is legal. Rows of both give rows of probabilities."""
        rules, is_legal, seen = self._rules, np.asarray(legal), np.asarray(observation, float)
        if (
            is_legal.shape[-1:] != (rules.actions,)
            or not np.isin(is_legal, (0, 1)).all()
            or not is_legal.any(axis=-1).all()
        ):
            raise InputError(
                f"`legal` must say true or false for each of the {rules.actions} actions, and allow at least one."
            )
        rows = is_legal.reshape(-1, rules.actions).astype(bool)
        if seen.size != len(rows) * rules.observation_size or not np.isfinite(seen).all():
            raise InputError(
                f"An observation of {rules.name} is {rules.observation_size} finite numbers. This has the shape {seen.shape}, or a NaN."
            )
        if not (isinstance(seat, int | np.integer) and 0 <= seat < rules.players):
            raise InputError(f"There is no seat {seat!r}. Give 0 to {rules.players - 1}.")
        return self._chances(seen.reshape(len(rows), -1), rows, int(seat)).reshape(is_legal.shape)

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        """{action: probability} at one of OpenSpiel's states, as its own policies give them."""
        seat = state.current_player() if player_id is None else player_id
        if seat < 0:
            raise InputError(
                "No one seat acts in this state. Load a simultaneous game with pyspiel.load_game_as_turn_based."
            )
        if self._is_table and hasattr(state, "information_state_string"):
            return dict(self._tables[seat][state.information_state_string(seat)])
        actions, observer = state.legal_actions(seat), self._observer
        observer.set_from(state, seat)
        chances = self.probabilities(observer.tensor, np.isin(np.arange(self._rules.actions), actions), seat)
        return {action: float(chances[action]) for action in actions}

    @cached_property
    def _observer(self) -> Any:
        return self._rules.new_observer()

    @cached_property
    def _tables(self) -> list[dict[str, dict[int, float]]]:
        """For each seat of a listed game, its probabilities by information state. A mixture merges exactly."""
        tree = self._arena.evolved.tree
        return [
            choices.policy(listed_play.merged(tree, seat, self._arena.table_of(self._player, seat)))
            for seat, choices in enumerate(tree.form.choices)
        ]

    @cached_property
    def _tables_by_observation(self) -> list[dict[bytes, dict[int, float]]]:
        by_seat = []
        for table, edges in zip(self._tables, self._arena.evolved.tree.edges, strict=True):
            by_seat.append(
                {
                    (seen + 0).tobytes(): chances
                    for seen, chances in zip(edges.observations, table.values(), strict=True)
                }
            )
            if len(by_seat[-1]) < len(table):
                raise InputError(
                    f"Observations of {self._rules.name} do not tell a table's states apart. Call action_probabilities(state)."
                )
        return by_seat

    def _chances(self, observations: Array, legal: Array, seat: int) -> Array:
        strategy, genome = self._player.strategy, self._arena.evolved
        if isinstance(strategy, Script):
            if strategy.body is None:
                return np.asarray(legal / legal.sum(axis=1, keepdims=True))
            return np.array([strategy.body.chances(Turn(*row, seat)) for row in zip(observations, legal, strict=True)])
        if self._is_table:
            return np.array([self._looked_up(*row, seat) for row in zip(observations, legal, strict=True)])
        if self._genes is None:
            raise InputError(
                f"{self._player.name} is a mixture, of which one member plays each game. Call new_game() before each."
            )
        assert isinstance(genome, NetworkGenome)
        return legal_softmax(
            genome.shape.activations(genome.of_seat(self._genes, seat), observations, seat)[-1][:, :-1], legal
        )

    def _looked_up(self, observation: Array, legal: Array, seat: int) -> Array:
        found = self._tables_by_observation[seat].get((observation.astype(np.float32) + 0).tobytes())
        if found is None or sorted(found) != np.flatnonzero(legal).tolist():
            raise InputError(
                f"Seat {seat} of {self._rules.name} never has that observation with those legal actions. Check all three."
            )
        return np.array([found.get(action, 0.0) for action in range(len(legal))])
