from collections import Counter
from itertools import islice, pairwise, product

import numpy as np
import pytest
from referee import varied_hands
from scipy.stats import chisquare

from poker.errors import RulesError
from poker.holdem.cards.deck import CARD_NAMES, HAND_OF_CARDS
from poker.holdem.cards.groups import GROUP_OF_HAND
from poker.holdem.engine.structure import Structure
from poker.holdem.engine.trace import HandLog, read_hands
from poker.holdem.strategies.banded_chart import BandedCharts, Layout
from poker.holdem.strategies.forms import Chromosomes, RandomGenes
from poker.holdem.strategies.genes import SETTLED, chromosome
from poker.holdem.strategies.paths import Anyone, AskedAmongTables, fastest_path
from poker.holdem.strategies.play import Position, play, trace_tournament
from poker.holdem.strategies.rules import SCRIPTS, RuleBook, script
from poker.holdem.strategies.valued_chart import BRED, WEIGHT_SCALE, ValuedCharts, View
from poker.holdem.strategies.valued_fitting import first_guess
from poker.holdem.text.names import NOT_ASKED, PUSH

PAPER = Structure()
SHORT = Structure(seats=7, chips=233, hands_per_level=3, levels=[[5, 11, 0], [15, 31, 7], [60, 121, 45]])
BIG_ANTE = SHORT.model_copy(update={"ante": "big-blind"})
NEVER, ALWAYS, TABLE_V = (
    chromosome(genes) for genes in ([0] * 16, [13] * 16, [13, 13, 13, 13, 6, 8, 13, 8, 13, 6, 13, 12, 4, 1, 7, 2])
)


def one_table(players, tournaments, structure=PAPER, seed=0, **options):
    return play(structure, players, np.arange(len(players))[None], [seed], tournaments=tournaments, **options)


def cards_of(text):
    return [CARD_NAMES.index(text[i : i + 2]) for i in range(0, len(text), 2)]


def test_chips_are_conserved_and_no_card_is_dealt_twice():
    for hand in islice(varied_hands(4), 5000):
        assert sum(hand.stacks) == sum(hand.stacks_after)
        assert min(hand.stacks_after) >= 0
        assert len(set(cards_of("".join(hand.holdings) + hand.board))) == 2 * len(hand.stacks) + 5


def test_every_place_in_the_deal_gets_every_card_equally():
    deep = Structure(chips=10**6, levels=[(1, 2)])
    hands = [hand for seed in range(50) for hand in trace_tournament(deep, [NEVER] * 10, seed)]
    cards = np.array([cards_of("".join(hand.holdings) + hand.board) for hand in hands])
    assert min(chisquare(np.bincount(column)).pvalue for column in cards.T) > 1e-4
    for one, other in ((cards[:, 0], cards[:, 1]), (cards[:, 19], cards[:, 20]), (cards[1:, 0], cards[:-1, 0])):
        pairs = np.bincount(one // 4 * 13 + other // 4)
        assert chisquare(np.delete(pairs, range(0, 169, 14))).pvalue > 1e-4


def test_the_big_blind_moves_to_the_next_living_player():
    for seed in range(20):
        for before, after in pairwise(trace_tournament(PAPER, [chromosome(SETTLED)] * 10, seed)):
            living = [pair for pair in zip(before.seats, before.stacks_after, strict=True) if pair[1]]
            assert list(zip(after.seats, after.stacks, strict=True)) == living[1:] + living[:1]
            assert after.level == min((after.number - 1) // 10 + 1, 11)


def test_each_choice_follows_the_gene_of_its_situation():
    structure = Structure(levels=[(s, b, s // 5) for s, b, _ in PAPER.levels])
    genes = np.random.default_rng(1).integers(0, 6, (10, 16))
    used = set()
    for seed in range(60):
        for hand in trace_tournament(structure, list(map(chromosome, genes)), seed):
            small, big, ante = hand.blinds
            players = len(hand.seats)
            for turn in (turn for turn, choice in enumerate(hand.choices) if choice != NOT_ASKED):
                large = hand.stacks[turn] / (small + big + ante * players) > 5
                gene = 8 * (2 * turn >= players) + 4 * (PUSH in hand.choices[:turn]) + 2 * (hand.level >= 7) + large
                group = GROUP_OF_HAND[HAND_OF_CARDS[tuple(cards_of(hand.holdings[turn]))]]
                assert (hand.choices[turn] == PUSH) == (group <= genes[hand.seats[turn], gene])
                used.add(gene)
    assert len(used) == 16


OVERCALLER = RuleBook(
    rule=[
        {"all_ins_at_least": 2, "push": "22+, A2+"},
        {"late_seat": True, "big_blinds_under": 6, "push": "random"},
        {"prior_bet": False, "key_over": 20, "push": "K2+"},
        {"m_at_least": 2, "push": "88+, AT+, 54s"},
    ]
)


def players_of(kind, structure):
    generator = np.random.default_rng(2)
    if kind == "valued charts":
        view = View.of(structure)
        genome = view.joined(generator.normal(0, 3000, BRED), first_guess(view) * WEIGHT_SCALE)
        return [ValuedCharts(view, genome[None], np.ones(1))] * structure.seats
    scripts = {"genes": [], "overcalls": [OVERCALLER] * 4, "scripts": [script(name) for name in SCRIPTS]}[kind]
    return [*scripts, *map(chromosome, generator.integers(0, 14, (10, 16)))][: structure.seats]


@pytest.mark.parametrize("structure", [PAPER, SHORT, BIG_ANTE], ids=["paper", "short", "big-blind ante"])
@pytest.mark.parametrize(
    ("kind", "corrected"),
    [
        *product(["genes", "overcalls", "scripts"], [0]),
        *(  # these need kernels that no other test compiles
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [("genes", 1), ("overcalls", 1), ("scripts", 1), ("valued charts", 0)]
        ),
    ],
)
def test_a_fast_path_plays_as_the_general_one(monkeypatch, kind, structure, corrected):
    players = players_of(kind, structure)
    assert not isinstance(fastest_path([player.compiled(structure) for player in players], structure), AskedAmongTables)
    fast = one_table(players, 1000, structure, corrected=corrected)
    monkeypatch.setattr("poker.holdem.strategies.play.fastest_path", lambda *_: Anyone())
    np.testing.assert_equal(tuple(fast), tuple(one_table(players, 1000, structure, corrected=corrected)))


@pytest.mark.parametrize("rule", [{"push": "AA:0.5"}, {"push": "AA", "all_ins_at_least": 3}])
def test_rules_that_decision_tables_cannot_hold_take_the_general_path(rule):
    assert isinstance(fastest_path([RuleBook(rule=[rule]).compiled(PAPER)], PAPER), AskedAmongTables)


@pytest.mark.parametrize("path", ["genes", "charts", "tables", "anyone"])
@pytest.mark.parametrize(
    "structure", [PAPER, SHORT, SHORT.model_copy(update={"seats": 2})], ids=["paper", "short", "two"]
)
def test_a_trace_is_the_tournament_that_plays_fast(path, structure):
    charts = np.random.default_rng(0).integers(0, 500, (3, Layout.of(structure).genes)).astype(float)
    players = [BandedCharts(charts, np.ones(3) / 3) if path == "charts" else RandomGenes()] * structure.seats
    if path == "tables":
        players = [script("sklansky-improved"), *[chromosome(SETTLED)] * (structure.seats - 1)]
    if path == "anyone":
        players[0] = script("kill-phil")
    for seed in range(30):
        tally, hands = one_table(players, 1, structure, seed), trace_tournament(structure, players, seed)
        assert (tally.hands[0], tally.wins.argmax()) == (len(hands), hands[-1].seats[np.argmax(hands[-1].stacks_after)])


@pytest.mark.parametrize("path", ["genes", "charts"])
def test_equal_blinds_go_to_a_showdown_unasked(path):
    structure = Structure(seats=2, levels=[[50, 50]])
    situations = Layout.of(structure).situations
    always = ALWAYS if path == "genes" else BandedCharts.of([1000] * situations + [0] * situations)
    hands = trace_tournament(structure, [always] * 2, 0)
    assert {hand.choices for hand in hands} == {(NOT_ASKED, NOT_ASKED)}
    assert {abs(hand.stacks_after[0] - hand.stacks[0]) for hand in hands} == {0, 50}


def test_a_tournament_depends_on_its_own_seed_alone():
    players = [RandomGenes()] * 10
    parts = one_table(players, 30, seed=5).wins + one_table(players, 70, seed=35).wins
    assert (parts == one_table(players, 100, seed=5).wins).all()


def test_identical_players_win_equally_from_every_seat():
    tally = one_table([chromosome(SETTLED)] * 10, 100_000)
    assert chisquare(tally.wins[0]).pvalue > 0.001
    assert tally.hands[0] / 100_000 == pytest.approx(71.0, abs=0.2)
    first_to_act = Counter(trace_tournament(PAPER, [ALWAYS] * 10, seed)[0].seats[0] for seed in range(500))
    assert chisquare([first_to_act[seat] for seat in range(10)]).pvalue > 0.001


@pytest.mark.parametrize(
    ("hero", "expected"),
    [(TABLE_V, [30.3, 19.9, 16.1, 19.5, 4.1]), (chromosome(SETTLED), [52.8, 22.1, 21.5, 21.6, 10.0])],
)
@pytest.mark.parametrize("games", [15_000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_win_rates_match_an_independent_program(hero, expected, games):
    scripts = [script(name) for name in SCRIPTS]
    tables = [*([each] * 9 for each in scripts), scripts * 3, [chromosome(SETTLED)] * 9]
    for others, percent in zip(tables, expected, strict=True):
        error = np.sqrt(percent * (100 - percent) * (1 / games + 1 / 100_000))  # the other program played 100,000
        won = 100 * one_table([hero, *others], games).wins[0, 0] / games
        assert won == pytest.approx(percent, abs=3 * error + 0.05)


@pytest.mark.parametrize(
    "antes", [{}, *({"levels": [[100, 200, 200]], "ante": "big-blind", "ante_first": first} for first in (False, True))]
)
def test_places_follow_the_order_of_busting_then_the_chips_held(antes):
    structure = Structure(seats=6, payouts=[40, 25, 15, 10, 6, 4], **antes)
    prizes, shared = np.array(structure.payouts) / 100, 0
    for seed in range(100):
        players = [chromosome([6] * 16)] * 6
        standing = {}
        for hand in trace_tournament(structure, players, seed):
            for seat, before, after in zip(hand.seats, hand.stacks, hand.stacks_after, strict=True):
                if antes and not antes["ante_first"] and seat == hand.seats[-1]:
                    before = max(before - 200, min(before, 200))
                standing[seat] = (hand.number, after, before)
        order = sorted(standing.values(), reverse=True)
        expected = [prizes[[place == standing[seat] for place in order]].mean() for seat in range(6)]
        shared += len(set(order)) < 6
        assert one_table(players, 1, structure, seed).prizes[0] == pytest.approx(expected)
    assert shared


def test_a_table_where_nobody_pushes_ends_with_places_drawn_by_chips():
    thief = RuleBook(rule=[{"push": "random", "level_at_most": 1}])
    structure = Structure(seats=2, hands_per_level=10, levels=[(50, 100), (50, 100)])
    tally = one_table([thief, NEVER], 4000, structure)
    assert (tally.stalls[0], tally.hands[0]) == (4000, 4000 * 410)
    assert tally.wins[0, 0] / 4000 == pytest.approx(1750 / 2000, abs=0.02)


def test_a_mixture_is_drawn_by_its_weights():
    mixture = Chromosomes(np.array([[0.0] * 16, [13.0] * 16]), np.array([0.3, 0.7]))
    structure = Structure(seats=2, levels=[(1, 2)])
    assert one_table([mixture, NEVER], 2000, structure).wins[0, 0] / 2000 == pytest.approx(
        0.3 * 0.5 + 0.7 * 0.8, abs=0.03
    )


def test_tables_that_would_read_out_of_bounds_are_refused():
    with pytest.raises(RulesError, match="indices"):
        play(PAPER, [NEVER], np.ones((1, 10), int), [0], tournaments=1)
    with pytest.raises(RulesError, match="0 to 13"):
        one_table([chromosome([14] * 16)] * 10, 1)


@pytest.mark.parametrize(("played", "levels"), [(0, [1, 1, 1, 2]), (2, [1, 2, 2, 2]), (4, [2, 2, 3, 3]), (9, [3] * 4)])
def test_a_tournament_goes_on_from_a_given_position(played, levels):
    structure = Structure(seats=5, hands_per_level=3, levels=[(1, 2), (2, 4), (3, 6)])
    log, start = HandLog.blank(structure), Position(np.array([900, 1600, 2500]), played)
    play(structure, [NEVER], np.zeros((1, 3), int), np.zeros(1), tournaments=1, watcher=log, start=start)
    hands = read_hands(structure, log)
    assert (hands[0].stacks, hands[0].seats, hands[1].seats) == ((900, 1600, 2500), (0, 1, 2), (1, 2, 0))
    assert [hand.level for hand in hands[:4]] == levels
