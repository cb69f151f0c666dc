"""What a Flop Hold'em player does: with every holding on a board, or with one hand after some betting."""

from typing import cast

import numpy as np

from evolution.api.arguments import public
from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.core.findings import Finding, Section
from evolution.games.flop.arena import FlopArena
from evolution.players.loading import load_players
from evolution.players.sources import PlayerSource
from poker.errors import RulesError
from poker.flop.betting import DECISIONS, NUMBERS, OWN_MOVES, SEAT_NAMES, STATES, read_betting
from poker.flop.flops import HOLDING_OF_CARDS
from poker.flop.strategy import Strategy
from poker.holdem.cards.deck import CARD_NAMES, HAND_NAMES, HAND_OF_HOLDING, HOLDINGS
from poker.holdem.cards.notation import parse_cards

_RARELY = 0.01  # a player that gets to a decision less often than this has had little practice at it


@public
def strategy(player: PlayerSource, board: str = "") -> dict[str, Array]:
    """A Flop Hold'em player's whole strategy for one round of betting.

    Args:
        player: As for `evaluate`. A mixture gives the one strategy that plays as it does.
        board: Three cards, such as "2c7dKh", for the 70 decisions on that flop. With "", the 8 before the flop.

    Returns:
        For each betting, such as "rc/cr", the (1326, 3) chances to fold, call and raise. The holdings are the
        `combinations` of 2c 2d 2h 2s 3c ... As. One that shares a card with the board has three zeros.

    Raises:
        InputError: The player is unknown, or the board is not three different cards.

    Example:
        >>> from evolution.flop import strategy
        >>> strategy("flop-raiser", "2c7dKh")["rc/cr"][-1].tolist()
        [0.0, 0.0, 1.0]
    """
    cards = _read_board(board)
    playing = _loaded(player)[1]
    holdings = np.flatnonzero(~np.isin(HOLDINGS, cards).any(axis=1))
    chances = np.zeros((DECISIONS, len(HOLDINGS), 3))
    chances[:, holdings] = playing.chances(_views(playing, cards, holdings)).transpose(1, 0, 2)
    return {state.betting: own for state, own in zip(STATES, chances, strict=False) if state.is_on_flop == bool(cards)}


@public
def ask(player: PlayerSource, hand: str, *, board: str = "", betting: str = "") -> Finding:
    """What a Flop Hold'em player does with one hand.

    Args:
        player: As for `evaluate`.
        hand: Two cards, such as "AhKd". Before the flop, also one of the 169 hands, such as "AKo" or "77".
        board: The flop's three cards, once the betting has reached it.
        betting: So far: c checks or calls, r bets or raises, and a slash is the flop, as in "rc/cr".

    Returns:
        A finding with the chances to `fold`, `call` and `raise`, the `seat` that acts, the `pot` and what it costs
        `to_call` in big blinds, and the `reach`: the chance that the player's own earlier choices bring this hand here.
        On the flop it also has the hand's `equity` against any two cards.

    Raises:
        InputError: A card is unknown or used twice, the betting is illegal or over, or the board does not fit it.

    Example:
        >>> from evolution.flop import ask
        >>> ask("flop-tight", "7h2c").figures["fold"]
        1.0
    """
    try:
        state = read_betting(str(betting))
    except RulesError as error:
        raise InputError(str(error)) from None
    cards = _read_board(board)
    if state.is_on_flop and not cards:
        raise InputError(f"The betting {state.betting!r} has reached the flop. Give the board too, such as 2c7dKh.")
    if cards and not state.is_on_flop:
        raise InputError(
            f"A board is given, but the betting {state.betting!r} has not reached the flop. "
            "Give the whole betting, such as rc/ or cc/r, or leave out the board."
        )
    holding, hand_name = _read_holding(str(hand), cards)
    name, playing = _loaded(player)
    views, decision = _views(playing, cards, np.array([holding])), NUMBERS[state.betting]
    chances, reach = playing.chances(views)[0, decision], float(playing.plans(views)[0, OWN_MOVES[decision]])
    pot, to_call = float(sum(state.stakes)), float(max(state.stakes) - state.stakes[state.seat])
    figures = dict(zip(("fold", "call", "raise"), chances.tolist(), strict=True))
    figures |= {"seat": SEAT_NAMES[state.seat], "pot": pot, "to_call": to_call, "reach": reach}
    where = f" on {_names(cards)}" * bool(cards) + (f", after {state.betting}" if state.betting else ", first to act")
    choices = ", ".join(f"{verb} {chances[action]:.1%}" for action, verb in state.action_names.items())
    text = [
        f"{name} in the {SEAT_NAMES[state.seat]}, with {hand_name}{where}: {choices}.",
        f"The pot is {pot:g} big blinds, and it costs {to_call:g} to stay.",
    ]
    if cards:
        figures["equity"] = equity = float(playing.flops.equities[views[0]])
        text.append(f"The hand's equity against any two cards is {equity:.1%}.")
    if reach < _RARELY:
        text.append(
            f"Its own earlier choices bring this hand here under {_RARELY:.0%} of the time, so this means little."
        )
    return Finding.of(figures, name, Section(text=text))


def _loaded(player: PlayerSource) -> tuple[str, Strategy]:
    loaded = load_players([player], game=FlopArena.name)
    return loaded.hero.name, cast(FlopArena, loaded.arena).strategy_of(loaded.hero.strategy)


def _views(playing: Strategy, board: list[int], holdings: Array) -> Array:
    return playing.flops.views_of(board, holdings) if board else playing.flops.example_views[HAND_OF_HOLDING[holdings]]


def _names(cards: list[int]) -> str:
    return "".join(CARD_NAMES[card] for card in cards)


def _read_cards(text: str, what: str, count: int, example: str, seen: list[int]) -> list[int]:
    try:
        cards = parse_cards(text)
    except RulesError as error:
        raise InputError(f"The {what}: {error}") from None
    if len(cards) != count:
        raise InputError(f"The {what} {shorten(text)!r} is not {count} cards. Give {count}, such as {example}.")
    for card in cards:
        if (cards + seen).count(card) > 1:
            place = "both the hand and the board" if card in seen else f"the {what} twice"
            raise InputError(f"{CARD_NAMES[card]} is in {place}. Give each card once.")
    return cards


def _read_board(text: str) -> list[int]:
    if not isinstance(text, str):
        raise InputError(f"The board is {shorten(repr(text))}. Give text such as '2c7dKh', or '' before the flop.")
    return _read_cards(text, "board", 3, "2c7dKh", []) if text.strip() else []


def _read_holding(text: str, board: list[int]) -> tuple[int, str]:
    """One holding that the text means, and its name."""
    typed = text.strip().replace("10", "T")
    for name in (typed[:2].upper() + typed[2:].lower(), typed[1::-1].upper() + typed[2:].lower()):
        if name + "s" in HAND_NAMES or (name in HAND_NAMES and board):
            cure = (
                "On a flop the suits matter, so give both cards, such as AhKd" if board else f"Write {name}s or {name}o"
            )
            raise InputError(f"The hand {text!r} could be several holdings that play differently. {cure}.")
        if name in HAND_NAMES:
            return int(np.argmax(HAND_NAMES.index(name) == HAND_OF_HOLDING)), name
    cards = _read_cards(text, "hand", 2, "AhKd", board)
    return int(HOLDING_OF_CARDS[*cards]), _names(cards)
