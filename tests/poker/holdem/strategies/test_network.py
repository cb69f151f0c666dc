"""The network's kernel, against a plain network in NumPy and against the path that asks everyone in turn."""

import numpy as np
import pytest

from poker.holdem.cards.deck import PRIOR
from poker.holdem.cards.order_tables import dominates
from poker.holdem.cards.orders import NEVER_BEHIND, PLACES
from poker.holdem.engine.structure import Structure
from poker.holdem.solving.hand_tree import OneHand
from poker.holdem.strategies import play as playing
from poker.holdem.strategies.forms import Chromosomes, RandomGenes
from poker.holdem.strategies.network import Networks, NetworkShape
from poker.holdem.strategies.paths import Anyone, AskedAmongTables, OnlyNetworks, fastest_path
from poker.holdem.strategies.rules import script
from poker.holdem.strategies.spot import Spot, push_chances_at
from poker.holdem.text.names import FOLD, NOT_ASKED, PUSH

ANTES = Structure(levels=[[10, 20, 0], [50, 100, 10], [400, 400, 50], [1000, 2000, 200]])


def random_networks(hidden, members=1, spread=0.3, seed=0):
    shape = NetworkShape(hidden)
    genomes = np.random.default_rng(seed).normal(0, spread, (members, shape.genes))
    return Networks(shape, genomes, np.full(members, 1 / members))


def random_spots(count, largest=10):
    chance = np.random.default_rng(3)
    for _ in range(count):
        players = chance.integers(2, 11)
        stacks = np.ceil(np.exp(chance.uniform(0, largest, players))).astype(int).tolist()
        yield Spot(int(chance.integers(4)) + 1, stacks, (chance.random(chance.integers(players)) < 0.3).tolist())


def plain_inputs(spot):
    blinds, stacks, turn, actions = ANTES.blinds_at(spot.level), spot.stacks, len(spot.after), ()
    for pushes in spot.after:
        actions += ((PUSH if pushes else FOLD) if OneHand(tuple(stacks), blinds).is_asked(actions) else NOT_ASKED,)
    players, stack, behind = len(stacks), stacks[turn], stacks[turn + 1 :]
    pushers = [earlier for earlier in range(turn) if actions[earlier] == PUSH]
    largest = max(behind + [stacks[earlier] for earlier in range(turn) if actions[earlier] != FOLD])
    orbit = blinds.small + blinds.big + players * blinds.ante
    posted = min(stack, blinds.ante + {0: blinds.big, 1: blinds.small}.get(len(behind), 0))
    rival = max(stacks[pusher] for pusher in pushers) if pushers else stacks[-1]
    not_rival = behind if pushers else behind[:-1]
    amounts = [
        (stack, 6 * orbit),
        (min(stack, largest), 6 * orbit),
        (rival, 6 * orbit),
        (not_rival[-1] if not_rival else 0, 6 * orbit),
        (min(stacks[:turn] + behind), 3 * orbit),
        (sum(stacks), 30 * orbit),
        (stack, np.mean(stacks)),
        (stack, largest),
        (
            max(min(stack, rival) - posted, 0) if pushers else min(stack, largest),
            orbit + sum(min(stack, stacks[pusher]) for pusher in pushers),
        ),
        (len(behind), 2),
        (players, 4),
        (players - 1 - [*pushers, turn][0], 3),
        (turn, 2),
        (len(pushers), 1),
        (sum(other <= 5 * orbit for other in behind), 1),
        (sum(other > stack for other in behind), 2),
    ]
    return bool(pushers), [4 * (amount / (amount + against) - 0.5) for amount, against in amounts]


def plain_range(hidden, genes, spot):
    is_call, inputs = plain_inputs(spot)
    weights, values = iter(np.split(genes, 2)[0 if is_call else 1]), [inputs]

    def through(sources, units):
        return np.append(sources, 1) @ np.fromiter(weights, float, (len(sources) + 1) * units).reshape(-1, units)

    for units in hidden:
        values.append(np.maximum(through(values[-1], units), 0))
    logit, order = through(np.concatenate(values), 2)
    orders = PLACES[:10] if is_call else PLACES[10:]
    shares = np.array([PRIOR[np.argsort(places)].cumsum()[places] for places in orders]) - PRIOR / 2
    return [np.interp(4.5 + 3 * order, range(10), np.log(share / (1 - share))) < logit for share in shares.T]


@pytest.mark.parametrize("hidden", [(16,), (1,), (20, 3), (33, 16, 17)])
def test_the_kernel_answers_as_a_plain_network_does(hidden):
    networks, spots = random_networks(hidden), list(random_spots(25))
    chances, asked = push_chances_at(networks, ANTES, spots)
    assert len(np.unique(chances[asked], axis=0)) > 8
    for number in np.flatnonzero(asked):
        assert chances[number].tolist() == plain_range(hidden, networks.genomes[0], spots[number]), spots[number]


@pytest.mark.parametrize("spread", [0.1, 1, 8])
def test_no_weights_and_no_stacks_give_a_range_with_a_hole(spread):
    chances, _ = push_chances_at(random_networks((8,), spread=spread), ANTES, list(random_spots(150, largest=23)))
    better, worse = np.nonzero(NEVER_BEHIND | dominates())
    assert (chances[:, better] >= chances[:, worse]).all() and 0 < chances.mean() < 1


def every_kind_of_player():
    genes = Chromosomes(np.random.default_rng(0).integers(0, 14, (3, 16)), np.full(3, 1 / 3))
    return [random_networks((16,), 3), script("kill-phil"), RandomGenes(), random_networks((4, 20), seed=1), genes]


def test_a_tournament_is_as_long_as_its_trace_in_which_everyone_is_asked():
    players, tables = every_kind_of_player(), np.random.default_rng(1).integers(5, size=(20, 10))
    tally = playing.play(ANTES, players, tables, np.arange(20), tournaments=1)
    seated = [[players[index] for index in table] for table in tables]
    assert [len(playing.trace_tournament(ANTES, seats, seed)) for seed, seats in enumerate(seated)] == list(tally.hands)


def assert_plays_as_asking_everyone(path, structure, players, tables, corrected, monkeypatch):
    assert isinstance(fastest_path([player.compiled(structure) for player in players], structure), path)

    def tally():
        seeds = np.arange(len(tables)) * 1000
        return playing.play(structure, players, tables, seeds, tournaments=40, corrected=corrected)

    fast = tally()
    monkeypatch.setattr(playing, "fastest_path", lambda *_: Anyone())
    plain = tally()
    assert fast.hands.tolist() == plain.hands.tolist() and fast.prizes.tolist() == plain.prizes.tolist()


@pytest.mark.slow
@pytest.mark.parametrize("corrected", [0, 1])
def test_networks_among_others_play_as_when_everyone_is_asked(corrected, monkeypatch):
    tables = np.vstack([np.random.default_rng(1).integers(5, size=(30, 10)), np.zeros(10, int)])
    assert_plays_as_asking_everyone(AskedAmongTables, ANTES, every_kind_of_player(), tables, corrected, monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize("corrected", [0, 1])
@pytest.mark.parametrize(
    "structure",
    [
        ANTES,
        Structure(),
        Structure(seats=2),
        Structure(seats=3, chips=6, levels=[[1, 2]]),  # stacks are often equal
        Structure(seats=6, chips=10**8, levels=[[10**6, 3 * 10**6, 10**6]], ante="big-blind"),
    ],
)
def test_a_table_of_networks_plays_as_when_everyone_is_asked(structure, corrected, monkeypatch):
    players = [random_networks((16,), 3), random_networks((4, 20), seed=1), random_networks((16,), spread=1, seed=2)]
    tables = np.random.default_rng(1).integers(3, size=(30, structure.seats))
    assert_plays_as_asking_everyone(OnlyNetworks, structure, players, tables, corrected, monkeypatch)
