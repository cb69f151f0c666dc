"""Tests that every arena must pass. With pytest: `class TestMine(ArenaContract): arena = MyArena()`."""

import pickle
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from evolution.core.arena import Arena, Batch
from evolution.core.players import Mixture
from evolution.core.seeds import Seed
from evolution.turns.rules import CHANCE, OVER
from evolution.turns.turn_game import TurnGame

_TABLES = 6


class ArenaContract:
    """Tests that every game must pass. pytest finds them in a subclass, and each fails with an `AssertionError`.

    Attributes:
        arena: An instance of the game.
        games: A batch may be cut after any multiple of this many games.

    Example:
        >>> class Draw(SimpleArena):
        ...     name, seats, roles = "draw", (0, 0), (Role("player", Space(size=1)),)
        ...
        ...     def play_game(self, genomes, generator):
        ...         return 0, 0
        >>> class TestDraw(ArenaContract):
        ...     arena = Draw()
        >>> TestDraw().test_a_zero_sum_table_pays_par_a_seat()
    """

    arena: ClassVar[Arena]
    games: ClassVar[int] = 20

    def batch(self) -> Batch:
        """Random genomes in every seat, with a mixture at the first table."""
        arena, generator = self.arena, Seed(0).generator()
        spaces = [arena.roles[role].space for _ in range(_TABLES) for role in arena.seats]
        entrants = [Mixture.even(space.sample(1 if place else 3, generator)) for place, space in enumerate(spaces)]
        tables = np.arange(len(entrants)).reshape(_TABLES, -1)
        return Batch(entrants=entrants, tables=tables, seeds=Seed(1).tables(_TABLES), games=2 * self.games)

    def test_every_role_has_a_seat_and_a_label_for_each_gene(self) -> None:
        assert len(self.arena.seats) >= 2
        assert set(self.arena.seats) == set(range(len(self.arena.roles)))
        assert len(self.arena.labels) == self.arena.size

    def test_every_seat_gets_a_sum_of_payoffs_and_of_their_squares(self) -> None:
        batch = self.batch()
        outcome = self.arena.play(batch)
        assert outcome.payoffs.shape == outcome.squares.shape == batch.tables.shape
        assert np.isfinite(outcome.payoffs).all()
        assert (outcome.squares >= outcome.payoffs**2 / batch.games - 1e-9).all()

    def test_a_zero_sum_table_pays_par_a_seat(self) -> None:
        batch = self.batch()
        means = self.arena.play(batch).payoffs.mean(axis=1) / batch.games
        assert np.allclose(means, self.arena.par) or not self.arena.is_zero_sum, "set `par`, or `is_zero_sum = False`"

    def test_a_table_depends_on_its_own_players_and_seed_alone(self) -> None:
        batch = self.batch()
        backwards = replace(batch, tables=batch.tables[:0:-1], seeds=batch.seeds[:0:-1])
        assert np.allclose(self.arena.play(backwards).payoffs, self.arena.play(batch).payoffs[:0:-1])

    def test_a_batch_can_be_cut_between_games(self) -> None:
        batch = self.batch()
        halves = [replace(batch, seeds=batch.seeds + np.uint64(first), games=self.games) for first in (0, self.games)]
        assert np.allclose(sum(self.arena.play(half).payoffs for half in halves), self.arena.play(batch).payoffs)

    def test_a_member_of_no_weight_never_plays(self) -> None:
        batch = self.batch()
        mixture, *others = batch.entrants
        assert isinstance(mixture, Mixture)
        firsts = Mixture(mixture.genomes, np.array([0.0, 1.0, 0.0])), Mixture.even(mixture.genomes[1:2])
        mixed, alone = (self.arena.play(replace(batch, entrants=[first, *others])).payoffs for first in firsts)
        assert np.allclose(mixed, alone)

    def test_play_changes_nothing_that_it_is_given(self) -> None:
        batch = self.batch()
        before = pickle.dumps(batch)
        self.arena.play(batch)
        assert pickle.dumps(batch) == before

    def test_a_worker_gets_the_same_game(self) -> None:
        batch = self.batch()
        arena, sent = pickle.loads(pickle.dumps((self.arena, batch)))
        assert np.array_equal(arena.play(sent).payoffs, self.arena.play(batch).payoffs)

    def test_its_settings_can_be_stored(self) -> None:
        settings = self.arena.settings
        assert self.arena.settings_model.model_validate_json(settings.model_dump_json()) == settings


class TurnGameContract(ArenaContract):
    """`ArenaContract`'s tests, and those that the rules of a `TurnGame` must pass. They run the rules in Python.

    Attributes:
        arena: An instance of the game.

    Example:
        >>> issubclass(TurnGameContract, ArenaContract)
        True
    """

    arena: ClassVar[TurnGame]

    def random_states(self) -> Iterator[Any]:
        """Every state of some random games, each just before its move is made."""
        rules, generator = self.arena.rules_in_python(), Seed(0).generator()
        for _ in range(self.games):
            state = rules.new_state(0)
            for _ in range(rules.longest + 1):
                yield state
                if (turn := state.current_player()) == OVER:
                    break
                moves = [move for move, _ in state.chance_outcomes()] if turn == CHANCE else state.legal_actions()
                assert moves, "a seat must act, and has no legal action"
                state.apply_action(int(generator.choice(moves)))
            else:
                raise AssertionError(f"a game was not over after {rules.longest:,} moves")

    def test_every_game_begins_alike(self) -> None:
        first = pickle.dumps(self.arena.start())
        assert any(state.current_player() == OVER for state in list(self.random_states()))
        assert pickle.dumps(self.arena.start()) == first, "draw nothing in `start`, and return a new state each time"

    def test_only_step_changes_a_state(self) -> None:
        observer = self.arena.rules_in_python().new_observer()
        for state in self.random_states():
            before, turn = pickle.dumps(state.state), state.current_player()
            if turn >= 0:
                observer.set_from(state, turn)
                assert np.isfinite(observer.tensor).all() and state.legal_actions()
            else:
                assert state.returns() if turn == OVER else state.chance_outcomes()
            assert pickle.dumps(state.state) == before

    def test_a_step_has_no_luck_of_its_own(self) -> None:
        for state in (state for state in self.random_states() if state.current_player() >= 0):
            action = state.legal_actions()[-1]
            first, second = (pickle.dumps(state.child(action).state) for _ in range(2))
            assert first == second, "make luck a chance move, with `turn` returning CHANCE"
