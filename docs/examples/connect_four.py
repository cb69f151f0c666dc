"""Connect Four. The state holds each seat's discs as bits, seven to a column, and the number of moves made."""

import numpy as np
from numba import njit

from evolution import TurnGame

OVER = TurnGame.OVER


@njit
def has_four(discs):
    for shift in (1, 6, 7, 8):  # up, across and along both diagonals
        pairs = discs & (discs >> shift)
        if pairs & (pairs >> 2 * shift):
            return True
    return False


class ConnectFour(TurnGame):
    name = "connect-four"
    players, actions, observation_size = 2, 7, 84
    default_network = "shared-network"  # a seat sees its own discs first, so one network can serve both

    def start(self):
        return np.zeros(3, np.int64)

    @staticmethod
    @njit
    def turn(state):
        return OVER if state[2] == 42 or has_four(state[1 - state[2] % 2]) else state[2] % 2

    @staticmethod
    @njit
    def observe(state, seat, observation):
        for column in range(7):
            for row in range(6):
                observation[6 * column + row] = state[seat] >> 7 * column + row & 1
                observation[42 + 6 * column + row] = state[1 - seat] >> 7 * column + row & 1

    @staticmethod
    @njit
    def legal(state, legal):
        for column in range(7):
            legal[column] = not (state[0] | state[1]) >> 7 * column + 5 & 1

    @staticmethod
    @njit
    def step(state, column):
        state[state[2] % 2] |= (state[0] | state[1]) + (1 << 7 * column) & 63 << 7 * column
        state[2] += 1

    @staticmethod
    @njit
    def payoffs(state, payoffs):
        payoffs[0] = int(has_four(state[0])) - int(has_four(state[1]))
        payoffs[1] = -payoffs[0]
