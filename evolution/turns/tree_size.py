"""The size of a tree that is too large to walk, by Knuth's estimate from random paths (1975)."""

import math
import random

from evolution.turns.rules import CHANCE, OVER, Rules

_VAST = 10**12
_MOST = 10**1000  # or a game of very many moves would spend its time on multiplying


def estimated_histories(rules: Rules, *, moves: int) -> int:
    """From random paths of about so many moves in all. Each stands for a tree that branches everywhere as it does."""
    generator, total, paths = random.Random(0), 0, 0
    while moves > 0 and total < _VAST * (paths + moves):  # past that, no further path could make it small
        state, width, length = rules.new_state(0), 1, 1
        while (turn := state.current_player()) != OVER and length <= rules.longest:
            actions = [outcome for outcome, _ in state.chance_outcomes()] if turn == CHANCE else state.legal_actions()
            if not actions:
                raise rules.no_action()
            width = min(width * len(actions), _MOST)
            total, length = total + width, length + 1
            state.apply_action(generator.choice(actions))
        if length > rules.longest:
            raise rules.endless()
        paths, moves = paths + 1, moves - length
    return 1 + total // paths


def roughly(count: int) -> str:
    """To two digits or, past a trillion, where the estimate is far less sure, as a power of ten."""
    digits = math.floor(math.log10(count)) + 1
    return f"{round(count, 2 - digits):,}" if digits <= 12 else f"10^{digits - 1}"
