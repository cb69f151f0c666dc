"""What ranges are worth all-in."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from evolution.api.arguments import public
from evolution.core.errors import shorten
from evolution.core.findings import Finding, Section, TextTable
from evolution.core.intervals import Z95
from evolution.core.progress import note_work
from poker.holdem.cards.deck import CARD_NAMES
from poker.holdem.cards.notation import parse_cards, parse_holdings
from poker.holdem.cards.showdowns import pot_shares


@public
def equity(*ranges: str | Sequence[str], board: str = "", dead: str = "") -> Finding:
    """Each range's share of an all-in pot, with ties shared.

    It is exact for two ranges, for three single hands such as AKo, and wherever else that is quick. Else it is sampled.

    Args:
        ranges: Two to ten range texts, or one list of them.
        board: Three to five cards, such as "6s Jc 5h".
        dead: Cards that are out of play.

    Returns:
        A finding with the first range's `equity`, all the `equities`, whether they are `exact`, and `low` and `high`.

    Raises:
        ValueError: A range or a card cannot be read, a card is there twice, or the ranges cannot all be dealt.

    Example:
        >>> round(equity("AdKd", "AcAs", board="6s Jc 5h").figures["equity"], 4)
        0.0192
    """
    texts = [text for given in ranges for text in ([given] if isinstance(given, str) else given)]
    cards = parse_cards("".join(board)), parse_cards("".join(dead))
    found = pot_shares(list(map(parse_holdings, texts)), *cards, partial(note_work, "boards"))
    shares, low, high = (np.clip(found.shares + side * Z95 * found.errors, 0, 1) for side in (0, -1, 1))
    groups = {"the board": cards[0], "dead cards": cards[1]}
    known = [f"{name} {' '.join(CARD_NAMES[card] for card in group)}" for name, group in groups.items() if group]
    basis = f"sampled from {found.samples:,} deals" if found.samples else "exactly"
    with_cards = f" with {' and '.join(known)}" if known else ""
    text = (
        f"{shorten(texts[0])} has {shares[0]:.4%} of the pot against {shorten(' and '.join(texts[1:]))}"
        f"{with_cards}, {basis}, with ties shared."
    )
    rows = [
        [shorten(range_text), f"{share:.2%} ({least:.2%} to {most:.2%})" if found.samples else f"{share:.4%}"]
        for range_text, share, least, most in zip(texts, shares, low, high, strict=True)
    ]
    table = TextTable(columns=["Range", "Equity (95% interval)" if found.samples else "Equity"], rows=rows)
    figures = {"equity": float(shares[0]), "equities": shares.tolist(), "exact": not found.samples}
    more = {"low": low.tolist(), "high": high.tolist(), "samples": found.samples}
    return Finding.of(figures | more, "Equity", Section(text=[text], tables=[table] if len(texts) > 2 else []))
