"""Cutting range text into entries and their weights, in the ways that other tools write them."""

import re
from collections.abc import Iterator

from poker.errors import RulesError

MAX_LENGTH = 30_000
SUIT_SIGNS = str.maketrans("♣♦♥♠", "cdhs", "\ufe0f")
_NUMBER = r"(?:[0-9]{1,9}\.?[0-9]{0,20}|\.[0-9]{1,20})"
_PERCENT = re.compile(rf"{_NUMBER}%")
_CARD = r"(?:[2-9TJQKA]|10)[CDHS]"
# [50]AKs, AQs[/50] and 80%(KTs+) give one weight to all that they hold.
_GROUP = re.compile(rf"\[({_NUMBER})\]([^\[\]]*)\[/({_NUMBER})?\]|(?<![^,; ])({_NUMBER}%?)\(([^()]*)\)")
_DECIMAL_COMMA = re.compile(r"([^,; ]{1,12})[:@]([0-9]{1,2}),([0-9]+)(?![^,; ])")
_DASH_AND_SPACE = re.compile(r"(\w{2,5})- (?=([^,; ]{1,20}))")
_WHOLE_WEIGHT = re.compile(r"([^,; :]{1,12}):(\d{1,3})(?![\d.%])")


def entries(text: str) -> Iterator[tuple[str, str, float]]:
    """Yield each entry of a range as (the text as written, its hands in capitals, its weight)."""
    text = _tidied(text)
    if label := re.match(rf"{_NUMBER}% ?[,;:]? ?(?=[^,;: (])", text):
        text = text[label.end() :]  # charts begin with the range's size
    place = 0
    for group in _GROUP.finditer(text):
        yield from _plain_entries(text[place : group.start()], 1.0, text)
        if group[3] and float(group[3]) != float(group[1]):
            raise RulesError(f"{group[0][:60]!r} opens with one weight and closes with another. Make them the same.")
        weight = _weight(group[0], f"{group[1]}%" if group[1] else group[4])
        yield from _plain_entries(group[2] if group[1] else group[5], weight, text)
        place = group.end()
    yield from _plain_entries(text[place:], 1.0, text)


def _tidied(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise RulesError(f"A range may have {MAX_LENGTH:,} characters, not {len(text):,}. Shorten it.")
    text = re.sub(r"[\u2010-\u2015\u2212]", "-", " ".join(text.translate(SUIT_SIGNS).split()))
    text = text[1:-1].strip() if text[:1] + text[-1:] == "{}" else text
    text = _DASH_AND_SPACE.sub(_run_or_two_entries, text)
    text = re.sub(r" ?([-:@]) ?| (?=[+%])", lambda match: match[1] or "", text)
    text = re.sub(r"\bany ?(two|2)( cards)?\b", "random", text, flags=re.IGNORECASE)
    text = re.sub(rf"(?<![^,; (\]])({_CARD}) ({_CARD})\b", r"\1\2", text, flags=re.IGNORECASE)
    for hand, whole, decimals in _DECIMAL_COMMA.findall(text):
        is_hand = re.fullmatch(r"[2-9]{2}|10[2-9]|1010", decimals)
        if not is_hand or whole == "0":
            other = f", or a weight of {whole} and then {decimals}" if is_hand else ""
            raise RulesError(
                f"'{hand}:{whole},{decimals}' could have a decimal comma, and mean {hand}:{whole}.{decimals}{other}. "
                "Write a weight with a point, and put a space after a comma between hands."
            )
    _check_pairs_as_weights(text)
    return text


def _run_or_two_entries(match: re.Match[str]) -> str:
    """Read a dash before a space: "88- 55" is one run, but in "55- A5o-" and "QQ- AK" the dash means "and lower"."""
    first, second = (re.split("[:@]", hand.upper().replace("10", "T"))[0] for hand in match.groups())
    are_alike = first[2:] == second[2:] and (first[0] == first[1:2]) == (second[:1] == second[1:2])
    return match[0] if are_alike else f"{match[1]}-,"


def _check_pairs_as_weights(text: str) -> None:
    """Refuse text such as AK:55, which could be a weight or two hands, unless another weight shows that it is a weight."""
    doubtful = [(hand, digits) for hand, digits in _WHOLE_WEIGHT.findall(text) if re.fullmatch(r"([2-9])\1", digits)]
    if doubtful and len(doubtful) == text.count(":"):
        hand, digits = doubtful[0]
        raise RulesError(
            f"'{hand}:{digits}' could be {hand} with a weight of {digits}%, or {hand} and the pair {digits}. "
            f"Write {hand}:{digits}% or {hand}, {digits}."
        )


def _plain_entries(part: str, weight: float, whole_text: str) -> Iterator[tuple[str, str, float]]:
    for entry in re.findall(r"[^,; ]+", part):
        body, *entry_weight = re.split("[:@]", entry, maxsplit=1)
        if _PERCENT.fullmatch(body):
            if whole_text.strip(",; ") != entry:
                raise RulesError(
                    f"{entry!r} could be a weight for the hands beside it, or the best {body} of all hands. "
                    f"Write a weight like AKs:{body}, and give a share of all hands alone."
                )
            if float(body[:-1]) > 100:
                raise RulesError(f"{entry!r} is more than all hands. Give 0% to 100%.")
        else:
            body = body.upper().replace("10", "T")
        yield entry, body, weight * (_weight(entry, entry_weight[0]) if entry_weight else 1)


def _weight(entry: str, text: str) -> float:
    """Read an entry's weight. A number over 1 is a percentage."""
    if re.fullmatch(rf"{_NUMBER}%?", text) and (number := float(text.removesuffix("%"))) <= 100:
        return number / 100 if text.endswith("%") or number > 1 else number
    raise RulesError(f"The weight in {entry[:60]!r} must be from 0 to 1, or a percentage: AKs:0.5 or AKs:50.")
