"""Small games of turns in plain Python."""

from typing import ClassVar

import numpy as np

from evolution import TurnGame


class Kuhn(TurnGame):
    """Kuhn poker as OpenSpiel has it. The state is the cards that were dealt, and then the bets."""

    name, actions, outcomes, observation_size = "my-kuhn", 2, 3, 9
    _ENDS: ClassVar = {(0, 0): 1, (1, 0): None, (1, 1): 2, (0, 1, 0): None, (0, 1, 1): 2}  # the stake of a showdown

    def start(self):
        return []

    def turn(self, state):
        return self.CHANCE if len(state) < 2 else self.OVER if tuple(state[2:]) in self._ENDS else len(state) % 2

    def chances(self, state, chances):
        chances[[card for card in range(3) if card not in state]] = 1 / (3 - len(state))

    def observe(self, state, seat, observation):
        observation[state[seat]] = 1
        for number, bet in enumerate(state[2:]):
            observation[3 + 2 * number + bet] = 1

    def legal(self, state, legal):
        legal[:] = True

    def step(self, state, action):
        state.append(action)

    def payoffs(self, state, payoffs):
        stake = self._ENDS[tuple(state[2:])]
        winner = len(state) % 2 if stake is None else int(state[1] > state[0])
        payoffs[:] = -(stake or 1)
        payoffs[winner] *= -1


class Pig(TurnGame):
    """A race to 12 with a die, for three. A seat sees only the scores, so the game cannot be listed."""

    name, players, actions, outcomes, observation_size, total = "pig", 3, 2, 6, 4, 1.0

    def start(self):
        return np.zeros(6, int)  # three scores, this turn's points, whose turn it is, and whether the die is in the air

    def turn(self, state):
        return self.OVER if state[:3].max() >= 12 else self.CHANCE if state[5] else state[4]

    def chances(self, state, chances):
        chances[:] = 1 / 6

    def observe(self, state, seat, observation):
        for place in range(3):
            observation[place] = state[(seat + place) % 3] / 12
        observation[3] = state[3] / 12

    def legal(self, state, legal):
        legal[0], legal[1] = state[3] > 0, state[3] < 12

    def step(self, state, action):
        if not state[5] and action == 1:
            state[5] = 1
        elif state[5] and action:
            state[3], state[5] = state[3] + action + 1, 0
        else:
            state[state[4]] += 0 if state[5] else state[3]
            state[3], state[4], state[5] = 0, (state[4] + 1) % 3, 0

    def payoffs(self, state, payoffs):
        payoffs[state[:3].argmax()] = 1


def in_python(game):
    """A compiled game with its rules as plain functions."""
    rules = {name: getattr(game, name) for name in ("turn", "observe", "legal", "step", "payoffs")}
    return type(game.__name__, (game,), {name: staticmethod(rule.py_func) for name, rule in rules.items()})
