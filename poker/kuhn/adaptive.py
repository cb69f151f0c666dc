"""A player who starts at equilibrium and leaves it as far as its evidence warrants.

It sees only actions and the cards shown down. Each hand it may expose `risk` chips to a best response, plus part
of the gifts that it has provably banked (after Ganzfried and Sandholm, "Safe Opponent Exploitation").
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats
from poker.chance import Word, skip, stream, uniform, word
from poker.errors import RulesError
from poker.jit import inline, kernel
from poker.kuhn.beliefs import (
    OPTIMAL,
    PRIOR,
    Belief,
    Guesses,
    Observation,
    blank_belief,
    expected_plan,
    guesses,
    reset,
    update,
)
from poker.kuhn.equilibrium import solve
from poker.kuhn.game import ANN, BETH, Game
from poker.kuhn.safe_response import Program, program, safe_plan

MAX_HANDS = 5_000_000
_SPENDING = 0.2  # of the bank each hand: gains flatten as exposure grows, so it pays to spread it
_CONVINCED = 0.5  # the whole risk is open once belief in an optimal opponent has fallen by this share


class Matches(NamedTuple):
    """The record of some matches. Each array is (matches, hands), from the adaptive player's side."""

    chips: Floats
    expected: Floats  # exactly, given both plans in that hand
    exposure: Floats  # what a best response would have won, beyond the seat's value
    bank: Floats
    believed: Floats  # (hands, its seat, plan), for the first match


class _Rules(NamedTuple):
    matrices: Floats  # (our seat, our plan, its plan): our payoff
    values: Floats  # by our seat
    deals: Floats  # (our card, its card): the chance of its card, given ours
    ante: int
    stake: int


class _Hand(NamedTuple):
    our_plan: Floats
    its_plan: Floats
    gains: Floats
    cards: Floats
    likelihood: Floats


@lru_cache(maxsize=8)
def _programs(game: Game) -> tuple[Program, Program]:
    return program(game, ANN), program(game, BETH)


def play_matches(
    game: Game, opponent: Floats, *, risk: float, hands: int, matches: int, seed: int, bait: int | None = None
) -> Matches:
    """Play matches in which the seats alternate, as does who starts. After `bait` hands, the opponent best-responds."""
    if game.variant != "kuhn":
        raise RulesError(f"The adaptive player knows only Kuhn poker, not {game}.")
    if not 0 <= risk <= game.stake:
        raise RulesError(f"A risk of {risk:g} is not from 0 to the stake. Give chips a hand, such as 0.05.")
    if not 1 <= hands * matches <= MAX_HANDS:
        raise RulesError(f"The adaptive player plays 1 to {MAX_HANDS:,} hands against a robot at once. Ask for fewer.")
    known, entries, value = guesses(game), 1 + game.seat_size, solve(game).value
    rules = _Rules(
        np.array([game.matrix, -game.matrix.T]),
        np.array([value, -value]),
        game.deals * game.ranks,
        game.ante,
        game.stake,
    )
    hand = _Hand(*(np.zeros(size) for size in (entries, entries, entries, game.ranks, known.plans.shape[2])))
    record = Matches(*(np.zeros((matches, hands)) for _ in range(4)), np.zeros((hands, 2, entries)))  # type: ignore[call-arg]
    ann, beth = (
        shared._replace(tableau=shared.start.copy(), labels=shared.labels.copy()) for shared in _programs(game)
    )
    plans, turns_at = np.array(game.both_plans(opponent)), hands if bait is None else bait
    _play(rules, known, blank_belief(known), (ann, beth), hand, plans, turns_at, float(risk), Word(seed), record)
    return record


@kernel
def _play(
    rules: _Rules,
    known: Guesses,
    belief: Belief,
    programs: tuple[Program, Program],
    hand: _Hand,
    opponent: Floats,
    turns_at: int,
    risk: float,
    seed: Word,
    record: Matches,
) -> None:
    for match in range(len(record.chips)):
        source, bank = stream(seed + Word(match), 0), 0.0
        reset(belief, known)
        for number in range(record.chips.shape[1]):
            seat = (match + number) & 1
            matrix, its_seat = rules.matrices[seat], 1 - seat
            doubt = min(max(1 - belief.kinds[OPTIMAL] / PRIOR[OPTIMAL], 0.0) / _CONVINCED, 1.0)
            expected_plan(belief, its_seat, hand.its_plan)
            _multiply(matrix, hand.its_plan, hand.gains)
            safe_plan(programs[seat], hand.gains, risk * doubt + _SPENDING * bank, hand.our_plan)

            _multiply(rules.matrices[its_seat], hand.our_plan, hand.gains)  # from here on, the opponent's gains
            _best_reply(hand.gains, its_seat, hand.its_plan)
            exposure = _dot(hand.gains, hand.its_plan) + rules.values[seat]
            for entry in range(len(hand.its_plan) if number < turns_at else 0):
                hand.its_plan[entry] = opponent[its_seat, entry]
            chips, seen = _deal_and_bet(rules, hand, seat, skip(source, 8 * number))

            bank = max(bank + _proven_gift(rules, hand, its_seat, seen) - max(exposure - risk, 0.0), 0.0)
            update(belief, known, its_seat, seen, hand.cards, hand.likelihood)
            record.chips[match, number], record.expected[match, number] = chips, -_dot(hand.gains, hand.its_plan)
            record.exposure[match, number], record.bank[match, number] = exposure, bank
            for either in range(2 if match == 0 else 0):
                expected_plan(belief, either, record.believed[number, either])


@inline
def _dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for entry in range(len(left)):
        total += left[entry] * right[entry]
    return total


@inline
def _multiply(matrix: Floats, plan: Floats, gains: Floats) -> None:
    for entry in range(len(gains)):
        gains[entry] = _dot(matrix[entry], plan)


@inline
def _best_reply(gains: Floats, seat: int, plan: Floats) -> None:
    ranks = len(plan) // 2
    for card in range(1, 1 + ranks):
        first = gains[card] > (max(gains[ranks + card], 0.0) if seat == ANN else 0.0)
        plan[card], plan[ranks + card] = first, gains[ranks + card] > 0 and not (first and seat == ANN)


@inline
def _draw(chances: Floats, draw: float) -> int:
    card = 0
    while card + 1 < len(chances) and draw >= chances[card]:
        draw, card = draw - chances[card], card + 1
    return card


@inline
def _deal_and_bet(rules: _Rules, hand: _Hand, seat: int, source: Word) -> tuple[float, Observation]:
    """Play a hand. Return our chips and what the opponent was seen to do; put what is known of its card in `hand.cards`."""
    ranks = len(hand.cards)
    our_card = int(uniform(word(source, 0)) * ranks)
    its_card = _draw(rules.deals[our_card], uniform(word(source, 1)))
    ann, beth = (hand.our_plan, hand.its_plan) if seat == ANN else (hand.its_plan, hand.our_plan)
    ann_card, beth_card = (our_card, its_card) if seat == ANN else (its_card, our_card)
    ann_draw, beth_draw, lead = uniform(word(source, 2)), uniform(word(source, 3)), np.sign(ann_card - beth_card)
    if ann_draw < ann[1 + ann_card]:
        is_shown = beth_draw < beth[1 + beth_card]
        to_ann = lead * rules.stake if is_shown else rules.ante
        of_ann, of_beth = Observation(0, 1, 0), Observation(0, 1, 0) if is_shown else Observation(1, -1, 0)
    elif beth_draw < beth[1 + ranks + beth_card]:
        is_shown = ann_draw < ann[1 + ann_card] + ann[1 + ranks + ann_card]
        to_ann = lead * rules.stake if is_shown else -rules.ante
        of_ann, of_beth = Observation(0, 0, 1) if is_shown else Observation(1, -1, -1), Observation(0, 0, 1)
    else:
        is_shown, to_ann, of_ann, of_beth = True, lead * rules.ante, Observation(1, -1, 0), Observation(1, 0, -1)
    for card in range(ranks):
        hand.cards[card] = (1.0 if card == its_card else 0.0) if is_shown else rules.deals[our_card, card]
    return (float(to_ann), of_beth) if seat == ANN else (float(-to_ann), of_ann)


@inline
def _proven_gift(rules: _Rules, hand: _Hand, its_seat: int, seen: Observation) -> float:
    """The least that the opponent's choices can have cost it, beside a best response, whichever card it held.

    Each choice is charged as it stood when faced. So the charges average to at most what it really gives up.
    """
    gift, ranks = np.inf, len(hand.cards)
    for card in range(ranks):
        first, second, raised = hand.gains[1 + card], hand.gains[1 + ranks + card], 0.0
        for our_card in range(ranks):  # how often we raise against this card; the deal is symmetric
            raised += rules.deals[card, our_card] * hand.our_plan[1 + our_card + ranks * (its_seat == ANN)]
        if its_seat == BETH:
            lost = max(-seen.first * first - seen.second * second, 0.0) / max(
                raised if seen.first else 1 - raised, 1e-9
            )
        elif seen.first > 0:
            lost = max(second - first, -first, 0.0)
        else:  # Ann checked, and perhaps answered a raise
            lost = max(first - max(second, 0.0), 0.0) + max(-seen.second * second, 0.0) / max(raised, 1e-9)
        if hand.cards[card]:
            gift = min(gift, lost * ranks)
    return gift
