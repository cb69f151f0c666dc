from itertools import islice, permutations

import numpy as np
import pyspiel
import pytest
from hypothesis import given
from hypothesis import strategies as st
from open_spiel.python import policy
from open_spiel.python.algorithms import exploitability as open_spiel

from poker.errors import RulesError
from poker.kuhn import knockout, matches
from poker.kuhn.equilibrium import fictitious_play, solve
from poker.kuhn.game import ANN, BETH, Game, distances
from poker.kuhn.leaks import leaks
from poker.kuhn.normal_form import from_mixed, normal_form, to_mixed, without_dominated
from poker.kuhn.responses import best_response, exploitability
from poker.kuhn.robots import field

GAME, KUHN = Game(), Game(copies=1, ante=1, stake=2)
ROBOTS = field(GAME)
AMADEUS, MAX, RUPERT = ROBOTS["Amadeus"], ROBOTS["Max"], ROBOTS["Rupert the robot"]
GAMES = st.builds(
    Game,
    ranks=st.integers(2, 5),
    copies=st.integers(1, 4),
    stake=st.integers(3, 7),
    variant=st.sampled_from(["kuhn", "vnm", "simultaneous"]),
)


def random_dnas(game, count, seed=0):
    return np.random.default_rng(seed).random((count, 2 * game.seat_size))


def test_exploitability_is_half_of_openspiels_nash_conv():
    game = pyspiel.load_game("kuhn_poker")
    for dna in random_dnas(KUHN, 25):
        table = policy.TabularPolicy(game)
        for history, block in zip(("", "pb", "b", "p"), dna.reshape(4, 3), strict=True):
            for card, chance in enumerate(block):
                table.policy_for_key(f"{card}{history}")[:] = 1 - chance, chance
        assert exploitability(KUHN, dna) == pytest.approx(open_spiel.nash_conv(game, table) / 2, abs=1e-9)


@pytest.mark.parametrize(
    ("game", "value"),
    [
        (GAME, -2 / 99),
        (KUHN, -1 / 18),
        (Game(copies=1), -1 / 30),
        (Game(copies=1, ante=1, stake=2, variant="vnm"), 1 / 18),
        (Game(ranks=2, variant="vnm"), 2 / 21),
        (Game(variant="vnm"), 6 / 55),
    ],
)
def test_known_values(game, value):
    assert solve(game).value == pytest.approx(value, abs=1e-12)


@given(GAMES | st.just(Game(ranks=13)))
def test_the_solution_cannot_be_exploited(game):
    assert exploitability(game, solve(game).dna) < 1e-9


@given(GAMES, st.integers(0, 99))
def test_a_best_response_wins_the_exploitability_and_nobody_wins_more(game, seed):
    dnas = random_dnas(game, 30, seed)
    gains = game.cross_table(np.vstack([dnas, best_response(game, dnas[0])]), 2)[:, 0] / 2
    assert gains[-1] == pytest.approx(exploitability(game, dnas[0])) == gains.max()


@given(GAMES, st.integers(0, 99))
def test_a_merged_dna_plays_as_its_mixture(game, seed):
    dnas, weights = random_dnas(game, 5, seed), np.array([0.2, 0.5, 0.3])
    table = game.cross_table(np.vstack([dnas, game.merge(dnas[:3], weights)]), 3)
    assert table[5, 3:5] == pytest.approx(weights @ table[:3, 3:5])


@given(st.integers(0, 99), st.sampled_from([ANN, BETH]))
def test_dna_to_mixed_strategy_and_back(seed, seat):
    genes = random_dnas(GAME, 1, seed)[0, :6]
    mixed = to_mixed(GAME, seat, genes)
    assert sum(mixed.values()) == pytest.approx(1)
    assert from_mixed(GAME, seat, mixed) == pytest.approx(genes)


def test_fictitious_play_converges():
    assert exploitability(KUHN, next(islice(fictitious_play(KUHN), 3000, None))) < 0.003


def test_normal_forms():
    simultaneous = normal_form(Game(ranks=2, ante=1, variant="simultaneous"))
    assert simultaneous.rows == ["LL", "LH", "HL", "HH"]
    expected = [[0, -3, -11, -14], [3, 0, 8, 5], [11, -8, 0, -19], [14, -5, 19, 0]]
    assert 14 * simultaneous.payoffs == pytest.approx(np.array(expected))
    columns = "FFCCCR FFCCRR FFCRCR FFCRRR FCCCCR FCCCRR FCCRCR FCCRRR CCCCCR CCCCRR CCCRCR CCCRRR"
    assert " ".join(without_dominated(normal_form(GAME)).columns) == columns
    with pytest.raises(RulesError, match="can be listed"):
        normal_form(Game(ranks=13))


def test_known_figures_of_prisners_robots():
    named = np.array([ROBOTS[name] for name in ("Amadeus", "MP Hamster", "Max", "Random", "Bear")])
    assert exploitability(GAME, named[:4]) == pytest.approx([0, 0.0765, 0.1391, 0.7652], abs=5e-5)
    assert distances(named)[1, 4] == pytest.approx(0.6415)
    chances = matches.hand_chances(GAME, AMADEUS[None], MAX[None])[0, 0, ::-1]
    assert chances == pytest.approx([16 / 165, 151 / 495, 8 / 33, 16 / 99, 32 / 165])
    assert matches.odds(GAME, AMADEUS, MAX, 2) == pytest.approx([0.3938, 0.2094, 0.3967], abs=5e-5)
    assert matches.odds(GAME, AMADEUS, MAX, 200) == pytest.approx([0.5634, 0.0133, 0.4233], abs=5e-5)
    assert matches.odds(GAME, AMADEUS, MAX, 1826)[0] < 0.7 <= matches.odds(GAME, AMADEUS, MAX, 1828)[0]


@given(GAMES, st.integers(1, 60))
def test_a_matchs_distribution_has_its_expectation(game, hands):
    dnas = random_dnas(game, 2, hands)
    chances = matches.distribution(game, *dnas, hands)
    assert chances.sum() == pytest.approx(1)
    assert chances @ matches.match_totals(game, hands) == pytest.approx(game.cross_table(dnas, hands)[0, 1])


def titles(*dnas):
    return knockout.exact_titles(matches.advancing(matches.odds_table(GAME, np.array(dnas), 200)))


def test_known_title_odds():
    assert titles(AMADEUS, MAX, MAX, RUPERT) == pytest.approx([0.3271, 0.1718, 0.1718, 0.3293], abs=5e-5)
    whole = dict(zip(ROBOTS, titles(*ROBOTS.values()), strict=True))
    favourites = [whole[name] for name in ("MP Hamster", "Bear", "Amadeus", "Rupert the robot")]
    assert favourites == pytest.approx([0.1750, 0.1621, 0.1575, 0.1534], abs=5e-5)


def test_a_match_that_can_only_be_drawn_goes_to_a_coin():
    bully = np.repeat([1.0, 0, 0, 0], 3)  # always raises as Ann, always folds as Beth
    assert titles(bully, bully).tolist() == [0.5, 0.5]


def test_byes_are_uniform_and_never_meet():
    upper = np.triu(np.random.default_rng(0).random((5, 5)), 1)
    beats, expected = upper + np.tril(1 - upper.T, -1), np.zeros(5)

    def meet(one, other):
        return one * (beats @ other) + other * (beats @ one)

    for a, b, c, d, e in permutations(np.eye(5)):
        expected += meet(meet(meet(a, b), c), meet(d, e)) / 120
    assert knockout.exact_titles(beats) == pytest.approx(expected)
    assert knockout.sampled_titles(beats, 100_000, np.random.default_rng(1)) / 1e5 == pytest.approx(expected, abs=0.005)


def test_leaks_add_up_and_name_a_planted_one():
    assert sum(leak.cost for leak in leaks(GAME, MAX)) == pytest.approx(exploitability(GAME, MAX))
    assert leaks(GAME, AMADEUS) == []
    (leak,) = leaks(GAME, AMADEUS - 0.4 * np.eye(12)[8])
    assert (GAME.gene_names[leak.gene], leak.better) == ("beth_call_K", 1)
