"""Users' text, made safe to show."""

import re
import shlex
import sys
from collections.abc import Sequence

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """The text without the control characters that would steer a terminal or break an SVG."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)


def listed(words: Sequence[str]) -> str:
    """Words joined as in a sentence: "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(word: str) -> str:
    """Quote a word for a command that can be pasted. Windows's `cmd` would keep single quotes as part of the word."""
    if sys.platform == "win32":
        return word if re.fullmatch(r"[\w.:/\\-]+", word) else '"' + word.replace('"', '""') + '"'
    return shlex.quote(word)


def listed_or_counted(words: Sequence[str], noun: str) -> str:
    """Up to three words as "a, b and c", and more as a count and a noun: "7 players"."""
    return listed(words) if len(words) <= 3 else f"{len(words)} {noun}"


def capitalised(text: str) -> str:
    """The text with a capital first letter. `str.capitalize` would also lower the rest."""
    return text[0].upper() + text[1:]
