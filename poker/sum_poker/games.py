"""Games to ruin, in matches through which the players remember."""

from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word, skip, stream, uniform, word
from poker.jit import inline, kernel, signed
from poker.sum_poker.hand import NOBODY, TABLE, WORDS_PER_HAND, Match, bet, deal, reckon, shuffle
from poker.sum_poker.minds import MIND, start_match
from poker.sum_poker.players import TRAITS
from poker.sum_poker.rules import Rules
from poker.sum_poker.view import View

GAMES_BEFORE_REFUSAL, REFUSED_UNDER = 10, 10  # a player leaves who has won under one game in ten
ASKING, HAND_OVER, MATCH_OVER = range(3)
_HANDS, _STALL, _MEMBERS = range(3)

SCORE = np.dtype(
    [
        ("games", np.int64),
        ("wins", np.int64, 2),
        ("dollars", np.int64),  # seat 0's
        ("hands", np.int64),
        ("stalls", np.int64),  # games whose winner was drawn
        ("hand", np.int64),  # hands finished in the game under way
        ("is_dealt", bool),
    ],
    align=True,
)


class Entry(NamedTuple):
    """A player as the kernel takes it: members, of which one is drawn for each game."""

    traits: np.ndarray  # (members,) of TRAITS
    cumulative: Floats


class MatchPlan(NamedTuple):
    seed: Word  # game `i` takes its randomness from `seed + i`
    games: int
    may_refuse: bool
    by_hand: bool  # pause after every hand


def new_match(rules: Rules) -> tuple[Match, np.ndarray]:
    return Match(rules.stakes(), np.zeros(1, TABLE), np.zeros(2, TRAITS), np.zeros(2, MIND)), np.zeros(1, SCORE)


@kernel
def advance(
    match: Match, entries: tuple[Entry, Entry], plan: MatchPlan, scores: np.ndarray, answers: Ints
) -> tuple[int, int, View]:
    """Play on until the match ends or must pause. Return the reason and, if a guest must answer, its seat and its view."""
    score, table, view = scores[0], match.tables[0], View(0, 0, 0, 0, 0, 0, 0, 0, False, False)
    while score.games < plan.games and not (
        plan.may_refuse and _is_refused(score.games, min(score.wins[0], score.wins[1]))
    ):
        seed = plan.seed + Word(score.games)
        if score.hand == 0 and not score.is_dealt:
            _start_game(match, entries, scores, stream(seed, _MEMBERS))
        hands = stream(seed, _HANDS)
        while score.hand < match.stakes.max_hands and min(table.money[0], table.money[1]) >= match.stakes.ante:
            source = skip(hands, score.hand * WORDS_PER_HAND)
            if not score.is_dealt:
                deal(match, source)
            seat, view = bet(match, source, answers)
            score.is_dealt = seat != NOBODY
            if score.is_dealt:
                return ASKING, seat, view
            reckon(match)
            score.hand += 1
            if plan.by_hand:
                return HAND_OVER, NOBODY, view
        _finish_game(match, scores, uniform(word(stream(seed, _STALL), 0)))
    return MATCH_OVER, NOBODY, view


@inline
def _is_refused(games: int, wins: int) -> bool:
    return games >= GAMES_BEFORE_REFUSAL and wins * REFUSED_UNDER < games


@inline
def _start_game(match: Match, entries: tuple[Entry, Entry], scores: np.ndarray, source: Word) -> None:
    score, table = scores[0], match.tables[0]
    shuffle(table)
    for seat in range(2):
        entry, member = entries[seat], 0
        while member + 1 < len(entry.cumulative) and entry.cumulative[member] <= uniform(word(source, seat)):
            member += 1
        match.traits[seat] = entry.traits[member]
        if score.games == 0:
            start_match(match.minds[seat])
        table.money[seat] = match.stakes.bankroll
        table.throwing[seat] = match.traits[seat].hustles and _is_refused(score.games + 1, score.wins[1 - seat])


@inline
def _finish_game(match: Match, scores: np.ndarray, draw: float) -> None:
    score, money = scores[0], match.tables[0].money
    stalled = min(money[0], money[1]) >= match.stakes.ante
    first_wins = draw * (money[0] + money[1]) < money[0] if stalled else money[0] > money[1]
    score.wins[1 - signed(first_wins)] += 1
    score.dollars += money[0] - match.stakes.bankroll
    score.stalls += stalled
    score.hands += score.hand
    score.games += 1
    score.hand = 0
