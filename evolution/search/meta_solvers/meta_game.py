"""What a meta-solver is given, and what it may return."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.matrix_games import typical_size

MAX_CELLS = 1_000_000  # of an array of payoffs that is made on request


@dataclass(frozen=True)
class ImplicitPayoffs:
    """Payoffs that are known by what they earn against mixtures, since with many seats no array could hold them."""

    earnings: Callable[[int, Sequence[Array]], Array]  # as `MetaGame.earnings`
    sizes: Sequence[int]
    spread: float
    tells_seats_apart: bool = True  # or else the seats of one role must all have the same weights

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, seat: int) -> Array:
        return self.among(range(len(self))[seat], [np.arange(size) for size in self.sizes])

    def among(self, seat: int, members: Sequence[Array]) -> Array:
        shape = [len(chosen) for chosen in members]
        if not self.tells_seats_apart or math.prod(shape) > MAX_CELLS:
            raise InputError(
                f"The meta-solver asks for an array of payoffs with {len(shape)} axes, which is too large to make. "
                "Use game.earnings, or choose the meta_solver nash, regret-matching or replicator."
            )
        payoffs, pure = (
            np.empty(shape),
            [np.eye(size)[chosen] for size, chosen in zip(self.sizes, members, strict=True)],
        )
        for profile in np.ndindex(*shape[:seat], 1, *shape[seat + 1 :]):
            weights = [choices[member] for choices, member in zip(pure, profile, strict=True)]
            payoffs[*profile[:seat], :, *profile[seat + 1 :]] = self.earnings(seat, weights)[members[seat]]
        return payoffs


@dataclass(frozen=True)
class MetaGame:
    """The game in which each seat chooses a member of its archive. Members go from the oldest to the newest.

    Attributes:
        payoffs: For each seat, an array with an axis for every seat. With two, `payoffs[1][i, j]` is what seat 1 gets
            when seat 0 plays its member `i` and seat 1 its member `j`. With more, it may be made only on request.
        weights: For each seat, (members,): the last solution, with 0 for those who have joined since.
        roles: The role of each seat. Seats of one role share an archive. By default each has its own.

    Example:
        >>> pennies = np.array([[1.0, -1.0], [-1.0, 1.0]])
        >>> game = MetaGame((pennies, -pennies), (np.array([1.0, 0.0]), np.array([0.5, 0.5])))
        >>> game.sizes, game.earnings(1, game.weights).tolist()
        ((2, 2), [-1.0, 1.0])
    """

    payoffs: Sequence[Array] | ImplicitPayoffs
    weights: Sequence[Array]
    roles: Sequence[int] = ()

    @property
    def sizes(self) -> tuple[int, ...]:
        """How many members each seat has."""
        return tuple(map(len, self.weights))

    @property
    def spread(self) -> float:
        """The highest payoff less the lowest, or 1 if they are all alike."""
        if isinstance(self.payoffs, ImplicitPayoffs):
            return self.payoffs.spread or 1.0
        return float(max(np.ptp(payoffs) for payoffs in self.payoffs)) or 1.0

    @property
    def is_zero_sum_duel(self) -> bool:
        """Whether there are two seats, whose payoffs always have one total."""
        if len(self.sizes) != 2:
            return False
        totals, sizes = self.payoffs[0] + self.payoffs[1], np.abs(self.payoffs[0]) + np.abs(self.payoffs[1])
        return bool((np.abs(totals - totals.flat[sizes.argmin()]) <= 1e-9 * (sizes + typical_size(sizes))).all())

    @property
    def seats_by_role(self) -> list[list[int]]:
        """The seats that must play alike."""
        roles = self.roles or range(len(self.sizes))
        return [[seat for seat, held in enumerate(roles) if held == role] for role in sorted(set(roles))]

    def earnings(self, seat: int, weights: Sequence[Array]) -> Array:
        """(members,): what each of one seat's members gets, when the other seats play by these weights."""
        if isinstance(self.payoffs, ImplicitPayoffs):
            return self.payoffs.earnings(seat, weights)
        seats = list(range(len(weights)))
        others = [operand for other in seats if other != seat for operand in (weights[other], [other])]
        return np.asarray(np.einsum(self.payoffs[seat], seats, *others, [seat]))

    def gains(self, seat: int, weights: Sequence[Array]) -> Array:
        """(members,): each one's earnings, less those of the seat's own mixture."""
        earned = self.earnings(seat, weights)
        return np.asarray(earned - (earned * weights[seat]).sum())

    def payoffs_among(self, members: Sequence[Array]) -> list[Array]:
        """The part of `payoffs` that has only these members of each seat."""
        if isinstance(self.payoffs, ImplicitPayoffs):
            return [self.payoffs.among(seat, members) for seat in range(len(members))]
        return [payoffs[np.ix_(*members)] for payoffs in self.payoffs]

    def copy(self) -> "MetaGame":
        """A copy of the game, whose arrays may be changed freely."""
        payoffs = self.payoffs if isinstance(self.payoffs, ImplicitPayoffs) else [each.copy() for each in self.payoffs]
        return replace(self, payoffs=payoffs, weights=[each.copy() for each in self.weights])


@dataclass(frozen=True)
class Solution:
    """What a meta-solver returns if responses are to meet another mixture than the one that is handed in."""

    weights: Sequence[Array]  # by seat: what is handed in
    opponents: Sequence[Array] | None = None  # by seat: how it plays against the other seats' responses
