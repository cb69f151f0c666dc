"""A tournament's seats, chips, blinds and prizes."""

from itertools import pairwise
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    field_validator,
    model_serializer,
    model_validator,
)

from poker.arrays import Floats, Ints
from poker.errors import RulesError

MAX_SEATS = 10
MAX_STACK = 10**10  # in a spot
HANDS_BEFORE_STALL = 400  # at the last level; then the remaining places are drawn

Chips = Annotated[int, Field(strict=True, ge=0, le=10**9)]
Prize = Annotated[float, Field(strict=True, ge=0, le=1e12)]

_PAPER_SMALL_BLINDS = (10, 15, 25, 50, 100, 150, 200, 250, 300, 400, 500)


class Blinds(NamedTuple):
    level: int  # from 0
    small: int
    big: int
    ante: int  # from each player
    big_ante: int  # from the big blind, for the whole table
    ante_first: int = 0  # 1 if the big-blind ante follows the convention of `Structure.ante_first`

    @property
    def amounts(self) -> tuple[int, int, int, int]:
        return self.small, self.big, self.ante, self.big_ante

    def big_ante_from(self, stack: int) -> int:
        """What a big blind with this stack pays of a big-blind ante."""
        return min(stack if self.ante_first else max(stack - self.big, 0), self.big_ante)

    def antes(self, players: int) -> int:
        return self.ante * players + self.big_ante

    def orbit(self, players: int) -> int:
        """What one round of the table costs a player who folds."""
        return self.small + self.big + self.antes(players)

    def in_words(self, scale: int = 1) -> str:
        """The blinds and the ante in words, with `scale` chips shown as one."""
        small, big, each, for_all = (f"{chips / scale:,.14g}" for chips in self.amounts)
        ante = f"a big-blind ante of {for_all}" if self.big_ante else f"an ante of {each}" if self.ante else "no ante"
        return f"{small}/{big} with {ante}" + (", posted first" if self.ante_first else "")

    def __str__(self) -> str:
        return self.in_words()


class Schedule(NamedTuple):
    """A structure as the kernels read it."""

    seats: int
    chips: int  # in all
    stacks: Ints  # (seats,), clockwise
    pinned_stack: int  # the stack that a table's first player takes, or -1 for any
    levels: Ints  # (levels, 3): small blind, big blind, hands
    antes: Ints | None  # (levels, 3): `Blinds.ante`, `big_ante` and `ante_first`. None compiles a kernel without antes
    prizes: Floats  # (seats,): the share of the prize pool for each place


class Structure(BaseModel):
    """A tournament in plain numbers. The defaults are the paper's."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    seats: int = Field(default=10, strict=True, ge=2, le=MAX_SEATS)
    chips: int = Field(default=1000, strict=True, ge=1, le=10**9)
    hands_per_level: int | tuple[int, ...] = 10  # of all levels, or of each
    payouts: tuple[Prize, ...] = Field(default=(100.0,), min_length=1, max_length=1000)
    levels: tuple[tuple[Chips, ...], ...] = Field(
        default=tuple((small, 2 * small, 0) for small in _PAPER_SMALL_BLINDS), min_length=1, max_length=100
    )
    ante: Literal["each", "big-blind"] = "each"  # who posts a level's ante
    # A short big blind posts its blind before a big-blind ante, and players who bust together are placed by their stacks
    # after that ante (the Tournament Directors Association's rules). With `ante_first`, it is the other way in both.
    ante_first: bool = Field(default=False, strict=True)
    stacks: tuple[Annotated[Chips, Field(ge=1)], ...] | None = Field(default=None, min_length=2, max_length=MAX_SEATS)
    seat: int | None = Field(default=None, strict=True, ge=1)  # the stack of a table's first player, from 1

    @model_validator(mode="before")
    @classmethod
    def _with_implied(cls, given: Any) -> Any:
        """Fill in what is implied: the stacks give the number of seats, and a level of two blinds has no ante."""
        if not isinstance(given, dict):
            return given
        table = dict(given)
        if table.get("stacks") is not None:
            table.setdefault("seats", min(max(len(table["stacks"]), 2), MAX_SEATS))
        if isinstance(table.get("levels"), list | tuple):
            table["levels"] = [(*level, 0)[:3] for level in table["levels"]]
        return table

    @model_serializer(mode="wrap")
    def _as_it_reads_back(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Dump the structure without unused keys, and without anything that would have two readings if it were typed."""
        unused = {"chips" if self.stacks else "stacks"}
        if self.ante == "each" and all(ante < big for _, big, ante in self.levels):
            unused.add("ante")
        # A stored big-blind ante without this key is an older release's.
        if self.ante == "each" and not self.ante_first:
            unused.add("ante_first")
        table = {key: value for key, value in dump(self).items() if key not in unused and value is not None}
        if "levels" in table and any(ante > big for _, big, ante in self.levels):
            table["levels"] = [f"{small}/{big} ante {ante}" for small, big, ante in self.levels]
        return table

    @field_validator("levels")
    @classmethod
    def _blinds_rise(cls, levels: tuple[tuple[int, ...], ...]) -> tuple[tuple[int, ...], ...]:
        for number, (before, after) in enumerate(pairwise(levels), 2):
            if after[0] < before[0] or after[1] < before[1]:
                raise ValueError(
                    f"the blinds fall from {before[0]}/{before[1]} to {after[0]}/{after[1]} at level "
                    f"{number}. List the levels in rising order"
                )
        return levels

    @model_validator(mode="after")
    def _prizes_fit(self) -> Self:
        if len(self.payouts) > self.seats:
            raise ValueError(
                f"payouts has prizes for {len(self.payouts)} places, but there are {self.seats} seats. "
                f"Keep the top {self.seats}, since the lower places are paid already, or add seats"
            )
        if self.stacks and len(self.stacks) != self.seats:
            raise ValueError(f"there are {len(self.stacks)} stacks for {self.seats} seats. Leave out seats")
        if self.seat and self.seat > self.seats:
            raise ValueError(f"there is no seat {self.seat}. Choose 1 to {self.seats}")
        return self

    @property
    def paid_places(self) -> int:
        return sum(prize > 0 for prize in self.payouts)

    @property
    def has_antes(self) -> bool:
        return any(ante for _, _, ante in self.levels)

    @property
    def first_stacks(self) -> tuple[int, ...]:
        return self.stacks or (self.chips,) * self.seats

    @property
    def all_chips(self) -> int:
        return sum(self.first_stacks)

    @property
    def hands_by_level(self) -> tuple[int, ...]:
        """The number of hands at each level. The last level goes on, whatever its figure."""
        hands = self.hands_per_level
        return (hands,) * len(self.levels) if isinstance(hands, int) else hands

    @property
    def prize_shares(self) -> Floats:
        """(seats,): each place's share of the prize pool."""
        return np.pad(np.array(self.payouts) / sum(self.payouts), (0, self.seats - len(self.payouts)))

    def blinds(self, level: int) -> Blinds:
        """The blinds of a level counted from 0."""
        small, big, ante = self.levels[level]
        if self.ante == "each":
            return Blinds(level, small, big, ante, 0)
        return Blinds(level, small, big, 0, ante, int(self.ante_first and ante > 0))

    def blinds_at(self, level: int) -> Blinds:
        """The blinds of a level as a user counts it, from 1."""
        if not isinstance(level, int | np.integer) or not 1 <= level <= len(self.levels):
            raise RulesError(f"There is no level {level!r}. Choose 1 to {len(self.levels)}.")
        return self.blinds(int(level) - 1)

    @property
    def all_blinds(self) -> list[Blinds]:
        return [self.blinds(level) for level in range(len(self.levels))]

    def level_as_deep(self, players: int, big_blinds: float) -> int:
        """The level, from 1, at which so many players have nearest this many big blinds on average."""
        depths = [self.all_chips / players / big for _, big, _ in self.levels]
        return 1 + int(np.abs(np.log(np.divide(depths, big_blinds))).argmin())

    def at_blinds(self, blinds: Blinds, level: int) -> "Structure":
        """This structure with other blinds, for asking a player about them. The chips are scaled to keep `level` as deep."""
        chips = self.all_chips / self.seats * blinds.big / self.blinds_at(level).big
        posts = (blinds.small, blinds.big, blinds.ante or blinds.big_ante)
        antes = {"ante": "big-blind" if blinds.big_ante else "each", "ante_first": bool(blinds.ante_first)}
        amounts = {"levels": (posts,) * len(self.levels), "chips": max(round(chips), 1), "stacks": None}
        return self.model_copy(update={**antes, **amounts})

    def schedule(self) -> Schedule:
        rows = zip(self.levels, self.hands_by_level, strict=True)
        levels = np.array([(small, big, hands) for (small, big, _), hands in rows], np.int64)
        antes = np.array([(blinds.ante, blinds.big_ante, blinds.ante_first) for blinds in self.all_blinds], np.int64)
        levels[-1, -1] = HANDS_BEFORE_STALL
        stacks = np.array(self.first_stacks, np.int64)
        return Schedule(self.seats, self.all_chips, stacks, (self.seat or 0) - 1, levels, antes, self.prize_shares)

    def __str__(self) -> str:
        prizes = "prizes " + "/".join(f"{prize:.10g}" for prize in self.payouts)
        first, levels = self.blinds(0), len(self.levels)
        chips = " / ".join(f"{stack:,}" for stack in self.stacks or [self.chips])
        depths = " / ".join(f"{stack / first.big:.3g}" for stack in self.stacks or [self.chips])
        fewest, most = min(self.hands_by_level), max(self.hands_by_level)
        hands = f"{fewest} to {most}" if fewest < most else most
        clock = f"{levels} levels of {hands} hands from" if levels > 1 else "blinds of"
        return (
            f"{self.seats} seats, {chips} chips ({depths} big blinds), {clock} {first}, "
            f"{prizes if self.paid_places > 1 else 'winner takes all'}"
        )
