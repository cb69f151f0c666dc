"""Flop Hold'em's hands, written as records of the Poker Hand History format (phh.readthedocs.io).

The format has no such variant, so a hand is a record of fixed-limit Hold'em that stops where Flop Hold'em ends.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import numpy as np
import tomli_w

from evolution.api.arguments import public
from evolution.core.errors import InputError
from evolution.core.findings import Finding, Section
from evolution.core.progress import note_work
from evolution.core.seeds import Seed
from evolution.files.outputs import check_output, opened_output
from evolution.games.flop.arena import FlopArena
from evolution.players.loading import load_players
from evolution.players.sources import PlayerSource
from poker.flop.betting import FOLD, LETTERS, RAISE, STATES, State
from poker.flop.flops import full_deck
from poker.flop.play import play_hands
from poker.holdem.cards.deck import CARD_NAMES

MOST_HANDS = 1_000_000
_BIG_BLIND = 100
_STACK = 20 * _BIG_BLIND  # more than a hand can cost, so that nobody is all-in


@public
def write_history(
    player: PlayerSource, against: PlayerSource, *, hands: int, seed: int, out: Path, force: bool = False
) -> Finding:
    if not 1 <= hands <= MOST_HANDS:
        raise InputError(f"A history holds 1 to {MOST_HANDS:,} hands, not {hands:,}. Change --hands.")
    loaded = load_players([player, against], game=FlopArena.name)
    check_output(out, force=force)
    strategies = [cast(FlopArena, loaded.arena).strategy_of(each.strategy) for each in loaded.players]
    played = play_hands(full_deck(), strategies, np.array([[0, 1]]), (Seed(seed) / "history").tables(1), hands)
    names = [f"{each.name} ({seat or 'hero'})" for seat, each in enumerate(loaded.players)]
    with opened_output(out) as file:
        for number, (cards, small_blind, ending, payoff) in enumerate(zip(*played, strict=True), 1):
            record = _record(cards.tolist(), int(small_blind), STATES[ending], payoff, names) | {"hand": number}
            file.write(tomli_w.dumps({str(number): record}).encode() + b"\n")
            note_work("hands", number, hands)
    won = float(played.payoffs.sum())
    text = [f"Wrote {hands:,} hands to {out}. In all, {loaded.hero.name} came out at {won:+,g} big blinds."]
    return Finding.of({"hands": hands, "big_blinds": won, "notes": text}, "History", Section(text=text))


def _record(cards: list[int], small_blind: int, ending: State, payoff: float, names: list[str]) -> dict[str, Any]:
    """Heads-up, the format lists the big blind first."""
    listed, card_names = (1 - small_blind, small_blind), [CARD_NAMES[card] for card in cards]
    deals = [f"d dh p{place} {''.join(card_names[2 * who : 2 * who + 2])}" for place, who in enumerate(listed, 1)]
    return {
        "variant": "FT",
        "antes": [0, 0],
        "blinds_or_straddles": [_BIG_BLIND // 2, _BIG_BLIND],
        "small_bet": _BIG_BLIND,
        "big_bet": _BIG_BLIND,
        "starting_stacks": [_STACK, _STACK],
        "actions": [*deals, *_actions(ending.betting, "".join(card_names[4:]))],
        "event": "Flop Hold'em",
        "players": [names[who] for who in listed],
        "finishing_stacks": [_STACK + round(_BIG_BLIND * (-payoff if who else payoff)) for who in listed],
    }


def _actions(betting: str, board: str) -> Iterator[str]:
    state = State()
    for action in map(LETTERS.index, betting.replace("/", "")):
        verb = "f" if action == FOLD else f"cbr {_BIG_BLIND * (state.bets + 1)}" if action == RAISE else "cc"
        yield f"p{2 - state.seat} {verb}"
        state = state.after(action)
        if state.betting.endswith("/"):
            yield f"d db {board}"
