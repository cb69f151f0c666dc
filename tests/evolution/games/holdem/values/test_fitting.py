"""The fit, against the exact values of a small three-seat game and against what the engine pays."""

import numpy as np
import pytest

from evolution import evaluate
from evolution.core.blas import one_blas_thread
from evolution.core.networks import first_layers
from evolution.core.seeds import Seed
from evolution.games.holdem.arena import load_holdem
from evolution.games.holdem.values.accuracy import measure_accuracy
from evolution.games.holdem.values.contest import Contest, first_hands, scattered_hands
from evolution.games.holdem.values.fitting import fit_values
from evolution.games.holdem.values.model import StackValues
from evolution.games.holdem.values.playing import play_out
from evolution.games.holdem.values.worth import FittedWorth
from poker.holdem.solving.icm import icm_values
from poker.holdem.solving.three_seats import all_states, exact_values, strategy_of
from poker.holdem.values.features import FEATURES, NO_HERO

RISING = {"levels": [[50, 100, 10], [100, 200, 25], [300, 600, 60]], "hands_per_level": 3}


@pytest.fixture(autouse=True)
def one_thread():
    with one_blas_thread():
        yield


def contest_of(game, *players):
    """The first plays copies of the second, or its own."""
    arena, loaded = load_holdem(players or ["chart"], {"game": game})
    seated = [arena.engine_player(player.strategy) for player in loaded.players]
    lineup = [0] + [len(seated) - 1] * (arena.settings.seats - 1)
    return Contest(arena.settings, seated, np.array([lineup]), np.ones(1))


def fit(contest, effort, jobs=1):
    return fit_values(contest, Seed(0), lambda done: None, effort=effort, jobs=jobs)


def wild_values(structure):
    generator = np.random.default_rng(0)
    *hidden, last = first_layers(FEATURES, generator)
    return StackValues(structure, [*hidden, generator.normal(size=last.shape).astype(np.float32)], 0.02)


@pytest.mark.parametrize("payouts", [[1], [5, 3, 2], [1, 1, 1], [9, 7, 5, 4, 3, 2]])
def test_any_networks_values_are_the_prizes_that_are_left_and_lie_between_them(payouts):
    contest = contest_of(RISING | {"seats": 6, "payouts": payouts})
    tables, prizes = scattered_hands(contest, 500, np.random.default_rng(1)).tables, contest.structure.prize_shares
    values, icm = wild_values(contest.structure).of(tables, NO_HERO)
    players = np.count_nonzero(tables.stacks, axis=1)
    assert (tables.stacks.sum(axis=1) == 6000).all() and set(players) == {2, 3, 4, 5, 6}
    assert values.sum(axis=1) == pytest.approx(prizes.cumsum()[players - 1]) and np.abs(values - icm).max() > 0.01
    assert (values >= prizes[players - 1, None] * (tables.stacks > 0) - 1e-12).all() and values.max() <= prizes[
        0
    ] + 1e-12


def test_the_solvers_endings_move_the_blinds_and_the_clock_as_the_engine_does():
    structure = contest_of(RISING | {"seats": 4, "payouts": [5, 3, 2]}).structure
    fitted, before = wild_values(structure), np.array([500, 1500, 1200, 800])
    now, later = (FittedWorth(fitted, structure.prize_shares, played) for played in (2, 3))
    assert now.of_stacks(before, before) == pytest.approx(np.roll(later.of_stacks(np.roll(before, -1)), 1))
    first_is_out = now.of_stacks(np.array([0, 2000, 1200, 800]), before)
    assert first_is_out == pytest.approx([0, *np.roll(later.of_stacks(np.array([1200, 800, 2000])), 1)])
    assert now.of_stacks(np.array([0, 4000, 0, 0]), before) == pytest.approx([0, 0.5, 0.3, 0.2])


def test_the_number_of_workers_changes_nothing(monkeypatch):
    monkeypatch.setattr("evolution.games.holdem.values.fitting._PASSES", 3)
    contest = contest_of(RISING | {"seats": 3, "payouts": [2, 1]})
    alone, shared = (fit(contest, 0.001, jobs) for jobs in (1, 3))
    assert all(map(np.array_equal, alone.layers, shared.layers)) and alone.layers[-1].any()


@pytest.mark.slow
def test_it_finds_the_exact_values_of_a_three_seat_game_and_states_its_error():
    """With two equal prizes the first bust ends the game, so the engine plays exactly the game that is solved."""
    contest = contest_of({"seats": 3, "chips": 1800, "levels": [[300, 600]], "payouts": [1, 1]})
    structure, fitted = contest.structure, fit(contest, 0.1)
    states, exact = np.array(all_states(structure)), exact_values(strategy_of(contest.players[0], structure), structure)
    values = FittedWorth(fitted, structure.prize_shares).of_stacks(states)
    error, icm_error = (np.sqrt(np.mean((guess - exact) ** 2)) for guess in (values, icm_values(states, [0.5, 0.5])))
    stated = measure_accuracy(contest, fitted, Seed(1), effort=0.1, jobs=1)
    print(error, icm_error, stated)
    assert error < icm_error / 8 and stated.improvement.low > 0
    assert error / 3 < stated.error.high < 3 * error and icm_error / 2 < stated.icm_error.mean < 2 * icm_error


@pytest.mark.slow
def test_heads_up_for_one_prize_a_stack_is_worth_its_chips_less_what_the_next_blind_costs():
    contest = contest_of({"seats": 2, "chips": 1000, "levels": [[50, 100]]})
    worth = FittedWorth(fit(contest, 0.03), contest.structure.prize_shares)
    small_blinds = np.arange(50, 2000, 50)
    values = worth.of_stacks(np.c_[small_blinds, 2000 - small_blinds])[:, 0]
    assert values == pytest.approx(small_blinds / 2000, abs=0.006) and (np.diff(values) > 0).all()
    assert values[19] < 0.5  # with ten big blinds each, the equilibrium costs the small blind 0.045 of one


@pytest.mark.slow
def test_against_a_field_the_values_and_their_drifts_come_to_what_the_engine_pays():
    game, reckless = RISING | {"stacks": [2000, 400, 900, 700], "seat": 2, "payouts": [2, 1]}, [12] * 16
    contest, generator = contest_of(game, "chart", reckless), np.random.default_rng(0)
    paid = evaluate("chart", against=[reckless], config={"game": game}, tournaments=200_000, raw=True).figures
    fitted, starts = fit(contest, 0.1), first_hands(contest, 256, generator)
    values, icm = (worths[:, 0].mean() for worths in fitted.of(starts.tables, 0))
    drift = sum(hand.drifts[:, 0].sum() for hand in play_out(contest, fitted, starts, 1024, generator)) / 256
    print(paid["prize_share"], values, values + drift, icm)
    assert values + drift == pytest.approx(paid["prize_share"], abs=0.003)
    assert abs(values - paid["prize_share"]) < abs(icm - paid["prize_share"]) / 4
