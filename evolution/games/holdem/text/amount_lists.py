"""Cutting a line of stacks or prizes into amounts, where a comma or a space may also lie inside one."""

import re
from itertools import pairwise

from evolution.files.numbers import CURRENCY, tidied
from evolution.games.holdem.text.amounts import UNIT, amounts_in, read_amount
from poker.errors import RulesError

MAX_LENGTH = 250_000  # characters, which hold 10,000 amounts however they are written
_GLUE = "\0"  # stands for a space that cannot separate two amounts
_HARD_SPACE = re.compile(r"(?<=\d)[\u00a0\u2007\u2009\u202f](?=\d{3}(?!\d))")
# No comma or space in one of these could separate two amounts: $1,200 or 250,000.
_LONE_AMOUNT = re.compile(rf"(?:{CURRENCY} ?\d\d?[, ]\d{{3}}|\D*\d{{1,3}}[, ]0\d\d)(?:[, ]0\d\d)*(?:\.\d+)?\D*")
_SEMICOLON = re.compile(r"[;|\uff1b]")
_BRACKETS = ("[]", "()", "''", '""')


def listed(given: object) -> list[object]:
    """The amounts in a list, or in a line of text."""
    if isinstance(given, str):
        return list(split_amounts(given))
    if not isinstance(given, list | tuple):
        raise RulesError(f"{repr(given)[:40]} is not a list of amounts. Give them like [4500, 3200] or '4500; 3200'")
    return list(given)


def split_amounts(text: str) -> list[str]:
    """Split a line into the text of each amount. A line with two likely readings is refused with both."""
    if len(text) > MAX_LENGTH:
        raise RulesError(f"a list may have {MAX_LENGTH:,} characters, not {len(text):,}. Shorten it")
    text = text.strip()
    if text[:1] + text[-1:] in _BRACKETS:  # cmd on Windows keeps single quotes
        text = text[1:-1]
    # Beside plain spaces, a thin or unbreakable one can only mark thousands.
    if " " in text and not re.search(r"\d,\d", text):
        text = _HARD_SPACE.sub("'", text)
    if _SEMICOLON.search(text):
        return _cut(tidied(text), _SEMICOLON.pattern)
    for separator in (r"[\t\n\r]", "/"):  # neither is ever inside an amount, but a line may hold several
        words = [tidied(word) for word in _cut(text, separator) if word.strip()]
        if len(words) > 1 and all(map(amounts_in, words)):
            return words
    line = tidied(text).strip(", ")
    return _by_signs(line) or _by_commas_or_spaces(line)


def _by_signs(line: str) -> list[str]:
    """Split a line where a currency or a unit on every amount shows each one's edge. Otherwise return nothing."""
    for edge in (rf"(?<![a-z])(?={CURRENCY})", r"(?<=[$€£¥₹₽₩])"):
        words = _cut(line, edge)
        if len(words) > 1 and all(amounts_in(word) and amounts_in(word)[0].currency for word in words):
            return words
    words = line.split(", ")
    if len(words) > 1 and all(amounts_in(word) and re.search(rf"{UNIT}$", word) for word in words):
        return words
    return []


def _by_commas_or_spaces(line: str) -> list[str]:
    line = re.sub(rf"(?<=\d) (?={UNIT}(?![a-z]))|(?<=big) (?=blind)", _GLUE, line)
    line = re.sub(rf"^({CURRENCY}) | (?={CURRENCY}$)", rf"\1{_GLUE}", line)
    finest, by_spaces, by_commas = (_cut(line, separator) for separator in ("[, ]", " ", ","))
    is_finest_readable = all(map(amounts_in, finest))
    coarser = [words for words in (by_spaces, by_commas) if words != finest and all(map(amounts_in, words))]
    several = sorted((words for words in coarser if len(words) > 1), key=len)
    if len(several) == 2 and not is_finest_readable:
        raise _two_readings(*several)
    if several:
        if is_finest_readable and not _shows_its_marks(several[0]):
            raise _two_readings(finest, several[0])
        if joined := _with_mark_before_unit(several[0], line):
            raise _two_readings(several[0], joined)
        return several[0]
    if coarser and _LONE_AMOUNT.fullmatch(coarser[0][0]):
        return coarser[0]
    if not is_finest_readable:
        word = next(word for word in finest if not amounts_in(word))
        if re.match(r"0\d", word):
            raise RulesError(
                f"{word!r} is not an amount, and seems cut off at a thousands mark. Leave out thousands marks, "
                "or put a semicolon between amounts: 12,000; 8,500"
            )
        read_amount(word, "4500, 96k, 7.5bb, 40% or $1,200")  # which says what else is wrong with it
    if joined := _with_mark_before_unit(finest, line) or _with_thousands_marks(finest):
        raise _two_readings(finest, joined)
    return finest


def _cut(line: str, separator: str) -> list[str]:
    return [word for part in re.split(separator, line) if (word := part.strip(", ").replace(_GLUE, " "))]


def _shows_its_marks(words: list[str]) -> bool:
    """Whether a word such as 4,500 or 1,5k shows that the mark is inside the amounts. 900,600 and 50,30 do not."""
    with_comma = rf"\d\d?(?:,\d{{3}})+(?:\.\d+)?|\d\d?,\d+ ?{UNIT}|0,\d+|{CURRENCY} ?\d+,\d+"
    if any(re.fullmatch(with_comma, word) for word in words):
        return True
    spaced = [word for word in words if re.search(r"\d \d", word)]  # one alone could be a forgotten comma
    return len(spaced) > 1 and any(re.match(r"\d\d? ", word) for word in spaced)


def _with_mark_before_unit(words: list[str], line: str) -> list[str]:
    """The other reading of a line such as 1,5k,2k or 1 250k 2k, where a few chips would stand before an amount in k."""
    for place, (head, tail) in enumerate(pairwise(words)):
        if re.fullmatch(r"\d\d?", head) and re.search(rf"{UNIT}$", tail):
            for joined in (f"{head},{tail}", f"{head} {tail}"):
                if amounts_in(joined) and joined in line.replace(_GLUE, " "):
                    return [*words[:place], joined, *words[place + 2 :]]
    return []


def _with_thousands_marks(words: list[str]) -> list[str]:
    """The other reading of a line such as 4,500,3,200, if it is likely. One short stack among others is not enough."""
    if not words or not all(re.fullmatch(rf"(?:{CURRENCY} ?)?\d{{1,3}}(?:\.\d\d)?", word) for word in words):
        return []  # a longer number shows that this line has no thousands marks
    joined: list[str] = []
    for word in words:
        is_after_head = joined and re.fullmatch(rf"\d\d?|{CURRENCY} ?\d{{1,3}}", joined[-1])
        if is_after_head and re.fullmatch(r"\d{3}(\.\d\d)?", word):
            joined[-1] += word
        else:
            joined.append(word)
    marks = len(words) - len(joined)
    if not marks or any(len(word) < 3 for word in joined):
        return []
    has_lone_digit, has_currency = any(len(word) == 1 for word in words), not words[0][0].isdecimal()
    return joined if has_lone_digit or has_currency or (len(words[0]) < 3 and marks > 1) else []


def _two_readings(one: list[str], other: list[str]) -> RulesError:
    def counted(words: list[str]) -> str:
        amounts = (str(found[0]) if len(found := amounts_in(word)) == 1 else word for word in words[:10])
        return " and ".join(amounts) + (" ..." if len(words) > 10 else "")

    return RulesError(
        f"this could be {len(one)} amounts ({counted(one)}) or {len(other)} ({counted(other)}). "
        "Leave out thousands marks, and put a semicolon between amounts"
    )
