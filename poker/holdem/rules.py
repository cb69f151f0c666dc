"""Scripted players: a list of rules, of which the first that fits gives the range. With none, fold."""

import math
import tomllib
from fractions import Fraction
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from poker.arrays import Floats, Ints
from poker.holdem.notation import parse_range
from poker.holdem.structure import MAX_SEATS, Structure

SCRIPTS = ("sklansky-basic", "sklansky-improved", "kill-phil")
_ANY_STACK = 1 << 62

Amount = Annotated[float, Field(strict=True, ge=0, le=1e6)] | None
Count = Annotated[int, Field(strict=True, ge=0, le=100)] | None


class Rule(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    push: str
    prior_bet: Annotated[bool, Field(strict=True)] | None = None
    all_ins_at_least: Count = None
    all_ins_at_most: Count = None
    to_act_at_least: Count = None
    to_act_at_most: Count = None
    players_at_least: Count = None
    players_at_most: Count = None
    level_at_least: Count = None
    level_at_most: Count = None
    m_at_least: Amount = None
    m_over: Amount = None
    m_at_most: Amount = None
    m_under: Amount = None
    key_at_least: Amount = None
    key_over: Amount = None
    key_at_most: Amount = None
    key_under: Amount = None
    big_blinds_at_least: Amount = None
    big_blinds_over: Amount = None
    big_blinds_at_most: Amount = None
    big_blinds_under: Amount = None

    @field_validator("push")
    @classmethod
    def _is_a_range(cls, text: str) -> str:
        parse_range(text)
        return text

    @model_validator(mode="after")
    def _can_fit(self) -> Self:
        limits = self.model_dump(exclude_none=True)
        for lower, low in limits.items():
            measure = lower.removesuffix("_at_least").removesuffix("_over")
            for upper in (f"{measure}_at_most", f"{measure}_under"):
                is_open = lower.endswith("_over") or upper.endswith("_under")
                if upper in limits and (low > limits[upper] or (is_open and low == limits[upper])):
                    raise ValueError(f"nothing has {lower} = {low:g} and {upper} = {limits[upper]:g}. Swap them")
        can_be = {"players": range(2, MAX_SEATS + 1), "to_act": range(MAX_SEATS), "level": range(1, 101)}
        can_be["all_ins"] = range(1 if self.prior_bet else 0, 1 if self.prior_bet is False else MAX_SEATS)
        for measure, counts in can_be.items():
            if not any(self.allows(measure, count) for count in counts):
                raise ValueError(
                    f"it never fits, because {measure} can only be {counts[0]} to {counts[-1]} here. Mend the limit"
                )
        return self

    def allows(self, measure: str, count: int) -> bool:
        least, most = getattr(self, f"{measure}_at_least"), getattr(self, f"{measure}_at_most")
        return (least is None or count >= least) and (most is None or count <= most)

    def stacks_allowed(self, measure: str, chips: int, times: int = 1) -> tuple[int, int]:
        """The whole stacks, both ends included, whose `stack * times / chips` is within the limits."""
        low, high = 0, _ANY_STACK
        for relation in ("at_least", "over", "at_most", "under"):
            limit = getattr(self, f"{measure}_{relation}")
            if limit is None:
                continue
            edge = Fraction(str(limit)) * chips  # as typed: 0.1 is a tenth
            first_over = min(math.floor(edge / times) + 1, _ANY_STACK) if times else _ANY_STACK
            first_at = min(math.ceil(edge / times), _ANY_STACK) if times else _ANY_STACK * (edge > 0)
            first = first_at if relation in ("at_least", "under") else first_over
            if relation in ("at_least", "over"):
                low = max(low, first)
            else:
                high = min(high, first - 1)
        return low, high


class RuleBook(BaseModel):
    """A rule file."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str = Field(default="rules", min_length=1, max_length=200)
    about: str = ""
    rule: tuple[Rule, ...] = Field(min_length=1, max_length=200)


class Ladders(NamedTuple):
    """A rule book under one structure: for each spot, stack intervals to try in order."""

    starts: Ints  # (levels, players, turn, all-ins faced): the first step
    steps: Ints  # (steps, 3): lowest stack, highest stack, row of `chances`
    chances: Floats  # (rows, 169)


@cache
def script(name: str) -> RuleBook:
    text = (Path(__file__).parent / "scripts" / f"{name}.toml").read_text(encoding="utf-8")
    return RuleBook.model_validate(tomllib.loads(text))


@lru_cache(maxsize=64)
def compile_rules(book: RuleBook, structure: Structure) -> Ladders:
    starts = np.zeros((len(structure.levels), MAX_SEATS + 1, MAX_SEATS, MAX_SEATS), np.int32)
    steps: list[tuple[int, int, int]] = []
    start_of: dict[tuple[tuple[int, int, int], ...], int] = {}
    fold = (0, _ANY_STACK, len(book.rule))
    facing = [
        [rule.allows("all_ins", faced) and rule.prior_bet in (None, faced > 0) for rule in book.rule]
        for faced in range(MAX_SEATS)
    ]
    for level, (small, big, ante) in enumerate(structure.levels):
        fitting_steps = cache(partial(_fitting_steps, book, level + 1, big))  # without antes, tables of all sizes agree
        for players in range(2, MAX_SEATS + 1):
            seated = [rule.allows("players", players) for rule in book.rule]
            for turn in range(players):
                steps_here = fitting_steps(small + big + ante * players, players - 1 - turn)
                fitting = [step for step in steps_here if seated[step[2]]]
                for faced in range(turn + 1):
                    ladder = (*(step for step in fitting if facing[faced][step[2]]), fold)
                    if ladder not in start_of:
                        start_of[ladder] = len(steps)
                        steps += ladder
                    starts[level, players, turn, faced] = start_of[ladder]
    chances = np.array([*(parse_range(rule.push) for rule in book.rule), parse_range("")])
    return Ladders(starts, np.array(steps, np.int64), chances)


def _fitting_steps(book: RuleBook, level: int, big: int, orbit: int, to_act: int) -> list[tuple[int, int, int]]:
    steps = []
    for row, rule in enumerate(book.rule):
        if rule.allows("level", level) and rule.allows("to_act", to_act):
            lows, highs = zip(
                rule.stacks_allowed("m", orbit),
                rule.stacks_allowed("key", orbit, to_act),
                rule.stacks_allowed("big_blinds", big),
                strict=True,
            )
            steps.append((max(lows), min(highs), row))
    return steps
