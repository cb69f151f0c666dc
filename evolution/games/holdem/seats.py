"""Which decision of a hand a player means: by the actions before it, or by the names of seats."""

import re
from collections.abc import Sequence

from evolution.core.errors import InputError, shorten
from poker.holdem.text.names import FOLD, NOT_ASKED, PUSH, seat_name

_ACTIONS = {
    "-": NOT_ASKED,
    **dict.fromkeys(("fold", "f"), FOLD),
    **dict.fromkeys(("push", "p", "shove", "jam", "all-in", "allin", "call"), PUSH),
}
_WORD = re.compile(r"all in\b|first in\b|[^,;:=\s]+")
_SEAT = re.compile(r"UTG(\+?\d)?|LJ|HJ|CO|BTN|BU|BUTTON|SB|BB")
_FACING = ("facing", "vs", "vs.", "v")


def turns_by_name(players: int) -> dict[str, int]:
    """Each seat's turn, under the name that answers give it and under the others that players use."""
    turns = {seat_name(players, turn): turn for turn in range(players)}
    turns |= dict.fromkeys(("BTN", "BU", "BUTTON"), max(players - 3, 0))  # heads-up, the small blind has the button
    for turn in range(players - 3):
        turns |= dict.fromkeys((f"UTG+{turn}", f"UTG{turn}") if turn else ["UTG"], turn)
    return turns | ({"LJ": players - 6} if players >= 6 else {})


def read_actions(
    given: str | Sequence[str], players: int, flag: str = "--after", line: Sequence[str] | None = None
) -> list[str]:
    """The actions before a decision, from "fold,push", "CO push, BTN fold", "BB facing CO" or "SB first in".

    An earlier seat that is not named folds. Given a `line` of actions, a seat's name alone means its decision on that line.
    """
    words = _WORD.findall((given if isinstance(given, str) else ",".join(map(str, given))).lower())
    if words and _SEAT.fullmatch(words[0].upper()):
        turn, rest = _turn(words[0], players, flag), words[1:]
        if rest == ["first in"]:
            return [FOLD] * turn
        if rest[1:] and rest[0] in _FACING:
            return _facing(turn, [_turn(word, players, flag) for word in rest[1:] if word != "and"], players, flag)
        if not rest and line is not None:
            return [*line, *[FOLD] * turn][:turn]
    actions: list[str] = []
    for word, next_word in zip(words, [*words[1:], ""], strict=False):
        if not _SEAT.fullmatch(word.upper()):
            actions.append(_action(word, actions, flag))
            continue
        turn, seat = _turn(word, players, flag), word.upper()
        if not next_word or _SEAT.fullmatch(next_word.upper()):
            raise InputError(
                f'{flag} names the {seat} with no action. Write "{seat} push" or "{seat} fold" for what that player did, or '
                f'"{seat} first in" or "{seat} facing SEAT" for that player\'s decision.'
            )
        if turn < len(actions):
            raise InputError(
                f"{flag} has the {seat} out of turn. Give each seat once, in this order: {_order(players)}."
            )
        actions += [FOLD] * (turn - len(actions))
    return actions


def _facing(turn: int, pushers: list[int], players: int, flag: str) -> list[str]:
    if max(pushers, default=turn) >= turn:
        raise InputError(
            f"{flag}: the {seat_name(players, turn)} can face only seats that act earlier. The order is {_order(players)}."
        )
    return [PUSH if earlier in pushers else FOLD for earlier in range(turn)]


def _turn(word: str, players: int, flag: str) -> int:
    if (turn := turns_by_name(players).get(word.upper())) is None:
        raise InputError(
            f"{flag} has {shorten(word.upper())!r}, but the seats of {players} players are {_order(players)}."
        )
    return turn


def _order(players: int) -> str:
    return ", ".join(seat_name(players, turn) for turn in range(min(players, 10)))


def _action(typed: str, earlier: list[str], flag: str) -> str:
    word = re.sub(r"(?<=\w{3})s$", "", typed.replace(" ", "-").replace("pushes", "push"))
    if word == "limp" or (word == "call" and PUSH not in earlier):
        raise InputError(
            f"{flag} has {typed!r} for player {len(earlier) + 1}, which is a limp, and a limp is not modelled: everyone "
            "goes all-in or folds. Write push if that player is all-in."
        )
    if word not in _ACTIONS:
        raise InputError(
            f'{flag} has {shorten(typed)!r}. Give fold or push for each earlier turn, as fold,push, or name the seats, as "BB '
            'facing CO".'
        )
    return _ACTIONS[word]
