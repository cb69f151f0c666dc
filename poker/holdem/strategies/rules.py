"""Scripted players: a list of rules, of which the first that fits gives the range. With none, fold."""

import tomllib
from fractions import Fraction
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from poker.arrays import Floats
from poker.holdem.cards.deck import HANDS
from poker.holdem.cards.notation import parse_range
from poker.holdem.engine.structure import MAX_SEATS, Structure
from poker.holdem.strategies.forms import ANY_STACK, RuleIndex, RuleRanges

MAX_RULES = 200
SCRIPTS = ("sklansky-basic", "sklansky-improved", "kill-phil")

Amount = Annotated[float, Field(strict=True, ge=0, le=1e6)] | None
Count = Annotated[int, Field(strict=True, ge=0, le=100)] | None
_LIMITS = {
    measure: [(relation, f"{measure}_{relation}") for relation in ("at_least", "over", "at_most", "under")]
    for measure in ("m", "key", "big_blinds")
}


@cache
def _as_typed(limit: float) -> tuple[int, int]:
    """A limit as the exact ratio that was typed, so that 0.1 is a tenth."""
    return Fraction(str(limit)).as_integer_ratio()


class Conditions(BaseModel):
    """The conditions under which a rule fits. A condition that is left out always holds."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    late_seat: Annotated[bool, Field(strict=True)] | None = None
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
        least, most = vars(self)[measure + "_at_least"], vars(self)[measure + "_at_most"]
        return (least is None or count >= least) and (most is None or count <= most)

    def stacks_allowed(self, measure: str, chips: int, times: int = 1) -> tuple[int, int]:
        """The whole stacks, both ends included, whose `stack * times / chips` is within the limits."""
        low, high = 0, ANY_STACK
        for relation, key in _LIMITS[measure]:
            limit = vars(self)[key]
            if limit is None:
                continue
            above, below = _as_typed(limit)
            first_over = min(above * chips // (below * times) + 1, ANY_STACK) if times else ANY_STACK
            first_at = min(-(-above * chips // (below * times)), ANY_STACK) if times else ANY_STACK * (above > 0)
            first = first_at if relation in ("at_least", "under") else first_over
            if relation in ("at_least", "over"):
                low = max(low, first)
            else:
                high = min(high, first - 1)
        return low, high


class Rule(Conditions):
    push: str

    @field_validator("push")
    @classmethod
    def _is_a_range(cls, text: str) -> str:
        parse_range(text)
        return text


class RuleBook(BaseModel):
    """A file of rules, which plays as one scripted player."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str = Field(default="rules", min_length=1, max_length=200)
    about: str = ""
    rule: tuple[Rule, ...] = Field(min_length=1, max_length=MAX_RULES)

    def compiled(self, structure: Structure) -> RuleRanges:
        return _compile_book(self, structure)


@cache
def script(name: str) -> RuleBook:
    text = (Path(__file__).parent / "scripts" / f"{name}.toml").read_text(encoding="utf-8")
    return RuleBook.model_validate(tomllib.loads(text))


@lru_cache(maxsize=64)
def _compile_book(book: RuleBook, structure: Structure) -> RuleRanges:
    ranges = np.array([[parse_range(rule.push) for rule in book.rule]])
    return rule_ranges(index_rules(book.rule, structure), ranges, np.ones(1))


def rule_ranges(index: RuleIndex, ranges: Floats, weights: Floats) -> RuleRanges:
    """The form of players with these (members, rules, 169) ranges. Where no rule fits, a player folds."""
    folding = np.zeros((len(ranges), 1, HANDS))
    return RuleRanges(index, np.concatenate([ranges, folding], axis=1), weights)


@lru_cache(maxsize=64)
def index_rules(rules: tuple[Conditions, ...], structure: Structure) -> RuleIndex:
    starts = np.zeros((len(structure.levels), MAX_SEATS + 1, MAX_SEATS, MAX_SEATS), np.int32)
    intervals: list[Interval] = []
    start_of: dict[tuple[Interval, ...], int] = {}
    fold = Interval(0, ANY_STACK, len(rules))
    facing = [
        [rule.allows("all_ins", faced) and rule.prior_bet in (None, faced > 0) for rule in rules]
        for faced in range(MAX_SEATS)
    ]

    @cache
    def starts_of(fitting: tuple[Interval, ...]) -> list[int]:
        """The first interval to try, for each number of all-ins faced."""
        found = []
        for fits in facing:
            to_try = (*(interval for interval in fitting if fits[interval.rule]), fold)
            if to_try not in start_of:
                start_of[to_try] = len(intervals)
                intervals.extend(to_try)
            found.append(start_of[to_try])
        return found

    by_stack = cache(partial(_intervals, rules))  # without antes, tables of all sizes agree
    levels = structure.all_blinds
    for players in range(2, MAX_SEATS + 1):
        for turn in range(players):
            seated = [
                rule.allows("players", players) and rule.late_seat in (None, 2 * turn >= players) for rule in rules
            ]
            for level, blinds in enumerate(levels):
                fitting = by_stack(level + 1, blinds.big, blinds.orbit(players), players - 1 - turn)
                starts[level, players, turn] = starts_of(
                    tuple(interval for interval in fitting if seated[interval.rule])
                )
    return RuleIndex(starts, np.array(intervals, np.int64))


class Interval(NamedTuple):
    lowest: int
    highest: int
    rule: int


def _intervals(rules: tuple[Conditions, ...], level: int, big: int, orbit: int, to_act: int) -> list[Interval]:
    intervals = []
    for number, rule in enumerate(rules):
        if rule.allows("level", level) and rule.allows("to_act", to_act):
            lows, highs = zip(
                rule.stacks_allowed("m", orbit),
                rule.stacks_allowed("key", orbit, to_act),
                rule.stacks_allowed("big_blinds", big),
                strict=True,
            )
            intervals.append(Interval(max(lows), min(highs), number))
    return intervals
