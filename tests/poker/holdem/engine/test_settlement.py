from itertools import islice

import numba
import numpy as np
import pytest
from referee import referee, varied_hands

from poker.holdem.cards.deck import CARD_NAMES
from poker.holdem.engine.betting import betting_after
from poker.holdem.engine.dealing import DEAL_BYTES, LANES
from poker.holdem.engine.settlement import settle
from poker.holdem.engine.structure import Blinds
from poker.holdem.engine.table import Action, Table
from poker.jit import OPTIONS

RARE_KINDS = [
    "ante",
    "equal blinds",
    "short ante",
    "big-blind ante",
    "short, ante first",
    "short, blind first",
    "short blind",
    "multiway side pot",
    "tie",
    "odd chips",
]
KINDS = [*RARE_KINDS, *(f"{players} players" for players in range(2, 11))]


@numba.njit(**OPTIONS)
def play_given(table, wishes):
    betting = betting_after(table, wishes)
    settle(table, Action(betting.pushed, betting.staying))
    return betting


THREE, UNDERDOGS = "AsAh KsKh QsQh", "KsKh QsQh AsAh"


@pytest.mark.parametrize(
    ("stacks", "cards", "blinds", "choices", "after"),
    [
        ((300, 700, 1000), THREE, (50, 100, 0), "ppp", (900, 800, 300)),
        ((301, 700, 1000), "AsKh AhKs QsTh", (50, 100, 0), "ppp", (451, 1250, 300)),
        ((1000, 1000, 1000), "AsKh QsQh AhKs", (15, 30, 0), "pfp", (1007, 985, 1008)),
        ((1000, 1000, 30), UNDERDOGS, (50, 100, 0), "f--", (1000, 970, 60)),
        ((1000, 1000, 30), UNDERDOGS, (50, 100, 0), "pf-", (990, 950, 90)),
        ((1000, 1000, 60), UNDERDOGS, (50, 100, 10), "f--", (990, 940, 130)),
        ((1000, 1000, 4), UNDERDOGS, (50, 100, 10), "pf-", (1052, 940, 12)),
        ((1000, 6, 4), UNDERDOGS, (50, 100, 10), "---", (998, 0, 12)),
        ((1000, 1000, 1000), UNDERDOGS, (100, 100, 0), "f--", (1000, 900, 1100)),
        ((1000, 40), "KsKh AsAh", (50, 100, 0), "--", (960, 80)),
        ((1000, 80), "KsKh AsAh", (50, 100, 0), "f-", (950, 130)),
    ],
)
def test_worked_hands_settle_as_in_pokerkit(stacks, cards, blinds, choices, after):
    names = "2c7d9hJs3c" + cards.replace(" ", "")
    deal = np.zeros(DEAL_BYTES, np.uint8)
    deal[: len(names) // 2 * LANES : LANES] = [CARD_NAMES.index(names[i : i + 2]) for i in range(0, len(names), 2)]
    players = len(stacks)
    seats, staked = np.zeros(players, np.uint8), np.zeros(players, np.int64)
    table = Table(players, Blinds(0, *blinds, 0), np.array(stacks), seats, staked, deal, np.uint64(0))
    # Those who must not be asked wish to push, so that asking them would show.
    betting = play_given(table, np.array([choice != "f" for choice in choices], np.uint8))
    assert tuple(table.stacks) == after
    assert betting.pushed == sum(1 << turn for turn, choice in enumerate(choices) if choice == "p")
    assert betting.staying == sum(1 << turn for turn, choice in enumerate(choices) if choice != "f")


def test_pokerkit_agrees_on_every_kind_of_hand():
    counts = referee(islice(varied_hands(1), 600))
    assert [kind for kind in KINDS if not counts[kind]] == []


@pytest.mark.slow
def test_pokerkit_agrees_on_30_000_hands():
    counts = referee(islice(varied_hands(2), 30_000))
    print(sorted(counts.items()))
    assert min(counts[kind] for kind in KINDS) >= 50
