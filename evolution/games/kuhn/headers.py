"""What a column's header says of a gene, in whatever words a teacher chose."""

import re
from collections.abc import Collection
from itertools import takewhile
from typing import NamedTuple

_SEATS = {"ann": "ann", "anne": "ann", "beth": "beth", "first": "ann", "second": "beth", "p1": "ann", "p2": "beth"}
_CHOICES = dict.fromkeys(["raise", "raises", "raising", "bet", "bets"], "raise")
_CHOICES |= dict.fromkeys(["call", "calls", "calling"], "call") | {"high": "high"}
_OPPOSITES = ("fold", "folds", "folding", "check", "checks", "checking", "low")
_CARDS = {card: card for card in "123456789tjqk"} | {"ten": "t", "10": "t"}
_CARDS |= {word: word[0] for word in ("jack", "jacks", "queen", "queens", "king", "kings")}


class Meaning(NamedTuple):
    """The seat, choice and card that a header names. Each is empty if the header does not say."""

    seat: str
    choice: str
    card: str

    def allows(self, gene: "Meaning") -> bool:
        return all(said in ("", meant) for said, meant in zip(self, gene, strict=True))

    def under(self, group: "Meaning") -> "Meaning":
        """This meaning, with its gaps filled from the title of its group of columns."""
        return Meaning(*(said or above for said, above in zip(self, group, strict=True)))


def meaning_of(header: str, cards: Collection[str]) -> Meaning:
    """Read a header. Its first seat and choice are its subject, as in "Ann calls Beth's raise with a jack"."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).casefold())
    seats = [_SEATS[word] for word in words if word in _SEATS]
    choices = [_CHOICES.get(word, word) for word in words if word in _CHOICES or word in _OPPOSITES]
    named = {_CARDS[word] for word in words if _CARDS.get(word) in cards and (seats or choices or not word.isdigit())}
    # In "if Beth raises, Ann calls" the subject comes last, so such a header says only its card.
    before_choice = takewhile(lambda word: word not in _CHOICES and word not in _OPPOSITES, words)
    is_plain = not {"if", "when", "after", "facing"} & set(before_choice)
    seat, choice = (found[0] if found and is_plain else "" for found in (seats, choices))
    return Meaning(seat, choice, named.pop() if len(named) == 1 else "")
