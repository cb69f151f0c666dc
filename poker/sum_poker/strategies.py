"""What each player does, after the appendix of Larkey et al. (1997). A strategy sees a `View` and its own mind."""

from poker.arrays import Floats
from poker.chance import Word, uniform
from poker.jit import inline, signed
from poker.sum_poker import players
from poker.sum_poker.minds import Record, gap
from poker.sum_poker.players import BLUFFS, LARGEST_LEAD, LEADS, THRESHOLDS, TRUST_BETS, TRUST_CHECKS
from poker.sum_poker.rules import INFERRING, PRINTED
from poker.sum_poker.view import CALL, FOLD, RAISE, View, cards_up_to, tying_card

Odds = tuple[float, float]  # to win, and to tie


@inline
def choose(traits: Record, mind: Record, view: View, reading: int, bits: Word) -> int:
    """A player's choice: fold, call or raise. `bits` are this player's random bits for the round."""
    style = mind.style
    if style == players.SIMPLE or mind.is_simple:
        return RAISE if mind.coin else FOLD
    if style == players.GENOME:
        return evolved(traits.genes, mind, view, uniform(bits))
    if style == players.AVG_HAND:
        return avg_hand(view)
    if style == players.BLUFFS_LOTS:
        return bluffs_lots(view)
    if style == players.CALC_MUCH:
        if uniform(bits) < traits.error_rate:
            return by_probability(uniform(bits) / traits.error_rate)
        return by_odds(odds_between(view, 1, 10), reading)
    if style == players.PLAYER_CALC:
        return by_odds(learned_odds(mind, view, reading == INFERRING), reading)
    if style == players.EXP_VAL:
        return exp_val(mind, view, reading)
    return assuming(view, 1 if style == players.LOOSE else 5 if style == players.MIDDLE else 10)


@inline
def is_iced_out(mind: Record, view: View) -> bool:
    """Whether the opponent's up cards alone beat one of players 4 to 10, who then gives up even when playing as Simple."""
    return bool(players.MIDDLE <= mind.style <= players.PLAYER_CALC and tying_card(view) < 0)


@inline
def avg_hand(view: View) -> int:
    total, average = view.down + view.up, 19.62 if view.round else 13.08
    return RAISE if total > 1.2 * average else CALL if total >= average else FOLD


@inline
def assuming(view: View, down: int) -> int:
    """The choice of Loose, Middle or Tight, each of which assumes that the opponent's down card is `down`."""
    return RAISE if tying_card(view) > down else CALL if tying_card(view) == down else FOLD


@inline
def bluffs_lots(view: View) -> int:
    live, pips = cards_up_to(view.live, 10), 0
    for value in range(10):
        pips += live - cards_up_to(view.live, value)
    return RAISE if view.up >= view.opponent_up or (tying_card(view) - 1) * live > pips else FOLD


@inline
def by_probability(chance: float) -> int:
    return RAISE if chance > 0.75 else CALL if chance >= 0.5 else FOLD


@inline
def by_odds(odds: Odds, reading: int) -> int:
    """The choice of CalcMuch and PlayerCalc. Rounding keeps a sum that is exactly on a threshold from slipping off it."""
    chance = odds[0] if reading == PRINTED else odds[0] + odds[1]
    return by_probability(signed(chance * 1e6 + 0.5) / 1e6)


@inline
def odds_between(view: View, lowest: int, highest: int) -> Odds:
    """The odds against a live down card from `lowest` to `highest` or, if there is none, against any live card."""
    below, through = cards_up_to(view.live, lowest - 1), cards_up_to(view.live, highest)
    if through <= below:
        below, through = 0, cards_up_to(view.live, 10)
    beaten = min(max(cards_up_to(view.live, tying_card(view) - 1), below), through)
    not_ahead = min(max(cards_up_to(view.live, tying_card(view)), below), through)
    return (beaten - below) / (through - below), (not_ahead - beaten) / (through - below)


@inline
def learned_odds(mind: Record, view: View, reads_checks: bool) -> Odds:
    lowest_bet = signed(mind.lowest_bet[gap(view.up, view.opponent_up)])
    is_weak = reads_checks and view.opponent_checked and not view.opponent_bet
    return odds_between(view, lowest_bet if view.opponent_bet else 1, lowest_bet - 1 if is_weak else 10)


@inline
def exp_val(mind: Record, view: View, reading: int) -> int:
    win, tie = learned_odds(mind, view, reading == INFERRING)
    place = Word(view.round), gap(view.up, view.opponent_up)
    to_come, in_pot = mind.spent[place] / max(mind.times[place], 1), view.in_pot
    if win * (2 * to_come + in_pot) + tie * (to_come + in_pot) <= (1 - win - tie) * max(to_come - in_pot, 0):
        return FOLD
    average_up = 13 if view.round else 6.5
    return RAISE if view.up > average_up else CALL if view.up == average_up or reading != PRINTED else FOLD


@inline
def evolved(genes: Floats, mind: Record, view: View, draw: float) -> int:
    """A genome's choice, by thresholds on its chance of being ahead. That chance mixes a plain count with what it learned."""
    plain, learned = odds_between(view, 1, 10), learned_odds(mind, view, True)
    trust = genes[TRUST_BETS] if view.opponent_bet else genes[TRUST_CHECKS]
    chance = (1 - trust) * (plain[0] + plain[1] / 2) + trust * (learned[0] + learned[1] / 2)
    thresholds = Word(THRESHOLDS + 6 * view.round + 2 * min(view.bets, 2))
    bluffs = view.bets < 2 and draw < genes[Word(BLUFFS + 2 * view.round + view.bets)]
    looks_strong = view.bets == 0 and view.up - view.opponent_up >= LARGEST_LEAD * genes[Word(LEADS + view.round)]
    if chance > genes[thresholds] or bluffs or looks_strong:
        return RAISE
    return CALL if chance >= genes[thresholds + Word(1)] else FOLD
