"""A user's own game of turns, against OpenSpiel's and against a plain, slow engine."""

import numpy as np
import pyspiel
import pytest
from connect_four import ConnectFour
from numba import njit
from turn_games import Kuhn, Pig, in_python

from evolution import Batch, InputError, Mixture, Player, Seed, TurnGameContract, evaluate, exploit, policy, register


class TestConnectFour(TurnGameContract):
    arena, games = ConnectFour().with_genome("shared-network-8"), 4


class TestKuhn(TurnGameContract):
    arena = Kuhn()


class TestPig(TurnGameContract):
    arena, games = Pig().with_genome("network-4-3"), 4


def test_connect_four_is_openspiels_move_by_move():
    rules, generator = ConnectFour().rules_in_python(), np.random.default_rng(0)
    observer, results = rules.new_observer(), set()
    for _ in range(150):
        ours, theirs = rules.new_state(0), pyspiel.load_game("connect_four").new_initial_state()
        while not theirs.is_terminal():
            seat = theirs.current_player()
            observer.set_from(ours, seat)
            planes = np.reshape(theirs.observation_tensor(seat), (3, 6, 7))[[seat, 1 - seat]].transpose(0, 2, 1)
            assert (ours.current_player(), ours.legal_actions()) == (seat, theirs.legal_actions())
            assert observer.tensor.tolist() == planes.ravel().tolist()
            action = int(generator.choice(theirs.legal_actions()))
            ours.apply_action(action), theirs.apply_action(action)
        assert ours.current_player() == ConnectFour.OVER and ours.returns() == theirs.returns()
        results.add(theirs.returns()[0])
    assert results >= {1, -1}


def random_batch(arena, games, seed=0):
    generator = np.random.default_rng(seed)
    spaces = [arena.roles[role].space for _ in range(3) for role in arena.seats]
    entrants = [Mixture.even(generator.normal(0, 0.5, (2, space.size))) for space in spaces]
    tables = np.arange(len(entrants)).reshape(3, -1)
    return Batch(entrants=entrants, tables=tables, seeds=Seed(seed).tables(3), games=games, counted_seats=2)


@pytest.mark.parametrize("genome", ["network-5", "shared-network-17-3-4"])
@pytest.mark.parametrize("is_training", [False, True])
def test_the_compiled_loop_plays_the_very_games_that_python_does(genome, is_training):
    compiled, stepped = (game().with_genome(genome) for game in (ConnectFour, in_python(ConnectFour)))
    assert compiled.rules.compiled and not stepped.rules.compiled
    first, second = (
        (arena.in_training() if is_training else arena).play(random_batch(arena, 10)) for arena in (compiled, stepped)
    )
    assert np.array_equal(first.payoffs, second.payoffs) and first.payoffs.any()
    assert all(np.array_equal(first.counts[name], second.counts[name]) for name in first.counts)


def plain_payoff(game, policies, games):
    """Seat 0's, with nothing of the engines."""
    generator, total = np.random.default_rng(0), 0
    for _ in range(games):
        state = game.start()
        while (turn := game.turn(state)) != game.OVER:
            if turn == game.CHANCE:
                game.chances(state, chances := np.zeros(game.outcomes))
            else:
                game.observe(state, turn, seen := np.zeros(game.observation_size))
                game.legal(state, legal := np.zeros(game.actions, bool))
                chances = policies[turn].probabilities(seen, legal, turn)
            game.step(state, int(np.searchsorted(chances.cumsum(), generator.random())))
        game.payoffs(state, payoffs := np.zeros(game.players))
        total += payoffs[0]
    return total / games


def compiled_pig():
    over, chance = Pig.OVER, Pig.CHANCE
    rules = {name: njit(getattr(Pig, name)) for name in ("chances", "observe", "legal", "step", "payoffs")}
    chances, observe, legal, step, payoffs = rules.values()
    functions = {
        "turn": lambda state: over if state[:3].max() >= 12 else chance if state[5] else state[4],
        "chances": lambda state, odds: chances(None, state, odds),
        "observe": lambda state, seat, seen: observe(None, state, seat, seen),
        "legal": lambda state, allowed: legal(None, state, allowed),
        "step": lambda state, action: step(None, state, action),
        "payoffs": lambda state, paid: payoffs(None, state, paid),
    }
    return type("Pig", (Pig,), {name: staticmethod(njit(function)) for name, function in functions.items()})


@pytest.mark.parametrize(
    ("game", "games"),
    [(lambda: Pig, 400), pytest.param(compiled_pig, 6000, marks=pytest.mark.slow)],
    ids=["plain", "compiled"],
)
def test_three_seats_and_chance_pay_what_a_plain_loop_does(game, games):
    arena, generator = register(game())().with_genome("network-6"), np.random.default_rng(1)
    players = [Player.of_genes("player", generator.normal(0, 1.5, arena.size), arena.genome_kind) for _ in range(3)]
    entrants = [arena.entrant(player, seat) for seat, player in enumerate(players)]
    batch = Batch(entrants=entrants, tables=np.array([[0, 1, 2]]), seeds=Seed(0).tables(1), games=2 * games)
    plain = plain_payoff(arena, list(map(policy, players)), games)
    assert arena.play(batch).payoffs[0, 0] / batch.games == pytest.approx(plain, abs=2 / games**0.5)


def test_a_small_game_is_listed_and_judged_as_openspiel_judges_it():
    assert register(Kuhn)().genome == "genes"
    game = pyspiel.load_game("kuhn_poker")
    theirs = pyspiel.exploitability(game, pyspiel.UniformRandomPolicy(game))
    assert exploit("random", game="my-kuhn").figures["exploitability"] == pytest.approx(theirs)


FAULTS = {
    "was not over after 50 moves": {"longest": 50, "turn": lambda *_: 0, "step": lambda *_: None},
    "observe failed.*observation_size": {"observation_size": 3},
    "NaN": {"observe": lambda self, state, seat, seen: seen.fill(np.nan)},
    "observe returned": {"observe": lambda *_: np.ones(4)},
    "no legal action": {"legal": lambda *_: None},
    "went to no seat": {"turn": lambda *_: 3},
    "do not add up to 1": {"chances": lambda self, state, chances: chances.fill(0.5)},
    "add up to 0": {"total": 0.0},
    "step returned a new state": {"step": lambda self, state, action: state + 1},
    "actions = None": {"actions": None},
}


@pytest.mark.parametrize("words", FAULTS)
def test_a_fault_in_the_rules_is_named(words):
    register(type("Faulty", (Pig,), FAULTS[words]))
    with pytest.raises(InputError, match=words):
        evaluate("random", against="random", game="pig", tournaments=10, jobs=1)


def test_rules_that_are_only_partly_compiled_are_refused():
    register(type("Partly", (ConnectFour,), {"turn": staticmethod(ConnectFour.turn.py_func)}))
    with pytest.raises(InputError, match="turn is not compiled"):
        evaluate("random", against="random", game="connect-four")
