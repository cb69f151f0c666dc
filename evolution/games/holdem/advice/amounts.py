"""The stacks, blinds and ante of one spot, from flags or arguments and from a structure."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from evolution.core.errors import InputError, plain, report_ignored, validated
from evolution.files.config_file import ConfigSource, read_config
from evolution.files.numbers import shown
from evolution.games.holdem.advice.lobby_sheets import ChipCounts, read_chip_counts, sheet_path
from evolution.games.holdem.text.amount_lists import listed
from evolution.games.holdem.text.amounts import Amount, check_depth, naming, read_stack, whole_stack
from evolution.games.holdem.text.structure_sheet import TypedStructure, read_ante, read_level
from poker.errors import RulesError
from poker.holdem.engine.structure import MAX_STACK, Blinds, Structure

Amounts = str | Path | Sequence[float | str]
Prizes = Amounts | Mapping[int | str, float | str]
_SHORT_STACK = 100  # chips, where no blind says what is short
_FINE_ENOUGH = 1000  # chips: an amount of so many loses under 0.05% to rounding


class TypedTable(NamedTuple):
    """A table in whole chips, of which `scale` make one typed chip. The scale is 1 unless an amount has a fraction."""

    stacks: list[int]
    blinds: Blinds
    scale: int
    has_chips: bool  # if not, no blinds were given, and a big blind is the player's unit
    note: str = ""  # what was read, if the stacks come from a sheet

    @property
    def big_blind(self) -> Fraction:
        """The big blind, in the chips that the player typed."""
        return Fraction(self.blinds.big, self.scale)


class _Posts(NamedTuple):
    """Blinds and antes in the player's own chips."""

    small: Fraction
    big: Fraction
    ante: Fraction = Fraction(0)
    big_ante: Fraction = Fraction(0)

    @classmethod
    def of(cls, blinds: Blinds) -> "_Posts":
        return cls(*map(Fraction, blinds.amounts))


def structure_of(config: ConfigSource) -> Structure | None:
    """The settings' structure without its prizes, which may be for more than one table. `given_payouts` reads those."""
    file = read_config(config)
    if file.tables.game is None:
        return None
    table = {key: value for key, value in file.tables.game.items() if key != "payouts"}
    return validated(TypedStructure, table, file.place("game"), is_typed=True)


def read_chips(given: Amounts, flag: str) -> ChipCounts:
    """Read chip counts that were typed, or that are in the sheet which was named."""
    if path := sheet_path(given):
        return read_chip_counts(path)
    with naming(flag, InputError):
        return ChipCounts([read_stack(stack) for stack in listed(in_order(given))], [])


def _read_stacks(given: Amounts | None, structure: Structure | None) -> ChipCounts:
    """The chip counts that were given, or else the structure's starting stacks."""
    if given is not None:
        return read_chips(given, "--stacks")
    if structure is None:
        raise InputError("There are no stacks. Give --stacks 4500,3200,2300, or a --config that has them.")
    return ChipCounts([Amount(Fraction(stack)) for stack in structure.first_stacks], [])


def stacks_or_first(given: Amounts | None, structure: Structure, big_blind: int) -> list[int]:
    """The given stacks, or else the starting ones, in the structure's own chips at a level with this big blind."""
    stacks = _read_stacks(given, structure).stacks
    _check_units(given, stacks, Fraction(big_blind))
    with naming("--stacks", InputError):
        return [whole_stack(stack, big_blind) for stack in stacks]


def stacks_in_one_unit(given: Amounts | None, structure: Structure | None) -> ChipCounts:
    """Read stacks where blinds do not matter. A mix of chips and big blinds is joined by the first level's big blind."""
    counts = _read_stacks(given, structure)
    check_lone_unit(given, counts.stacks, _SHORT_STACK)
    if len({stack.unit for stack in counts.stacks}) < 2:
        return counts
    if structure is None:
        raise InputError("--stacks has both chips and big blinds. Give all in one unit, or a --config that has levels.")
    return counts._replace(stacks=[Amount(stack.chips(structure.blinds(0).big)) for stack in counts.stacks])


def read_table(
    stacks: Amounts | None,
    blinds: Amounts | None,
    *,
    ante: float | str | None = None,
    big_blind_ante: float | str | None = None,
    ante_first: bool | None = None,
    level: int | None = None,
    config: ConfigSource = None,
) -> TypedTable:
    """The structure in `config` gives whatever is left out. With no blinds at all, a big blind is the unit."""
    structure, has_ante = structure_of(config), ante is not None or big_blind_ante is not None
    given = stacks if stacks is not None or blinds is None else _stacks_in_blinds(config)
    amounts, _, note = _read_stacks(given, structure)
    has_chips = blinds is not None or structure is not None
    if blinds is not None:
        posts = _typed_posts(blinds, structure, level, has_ante)
    elif structure is not None:
        posts = _Posts.of(structure.blinds_at(1 if level is None else level))
    elif all(stack.unit for stack in amounts):
        posts = _Posts(Fraction(1, 2), Fraction(1))
    else:
        raise InputError(
            "There are no blinds. Give --blinds 200/400, a --config that has levels, or every stack in big blinds: 10bb."
        )
    if has_ante:
        amount, says_each = without_each(ante)
        each = _typed_ante("--ante", amount, posts.big, has_chips)
        for_all = _typed_ante("--big-blind-ante", big_blind_ante, posts.big, has_chips)
        if each and for_all:
            raise InputError("A hand has one kind of ante. Give --ante or --big-blind-ante, not both.")
        if each >= posts.big and not says_each and not (structure and _has_large_antes_from_each(structure)):
            raise InputError(
                f"--ante is {amount}, as large as the big blind, so it could be each player's or the big blind's alone. "
                f'Give --big-blind-ante {amount} if the big blind posts it for the table, or --ante "{amount} each".'
            )
        posts = posts._replace(ante=each, big_ante=for_all)
    if ante_first is None:
        ante_first = structure is not None and structure.ante_first
    elif not posts.big_ante:
        report_ignored("Not used, since there is no big-blind ante: ante_first.")
    _check_units(stacks, amounts, posts.big)
    chips, scale = _in_whole_chips([*posts, *(stack.chips(posts.big) for stack in amounts)])
    whole = Blinds(0, *chips[: len(posts)])._replace(ante_first=int(bool(ante_first and posts.big_ante)))
    return TypedTable(chips[len(posts) :], whole, scale, has_chips, note)


def without_each(ante: float | str | None) -> tuple[float | str | None, bool]:
    """An ante's amount, and whether it was written as "500 each", which says that every player posts it."""
    if isinstance(ante, str) and (text := ante.strip().lower()).endswith("each"):
        return text.removesuffix("each").strip(), True
    return ante, False


def in_order(given: object) -> object:
    """An array, a Series or any other collection that has an order, as a list. Anything else stays as it is."""
    if isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping | set | frozenset):
        return plain(list(given))
    return plain(given)


def _stacks_in_blinds(config: ConfigSource) -> Amounts | None:
    """The stacks of a settings file that has no levels, whose "10bb" is meant at the blinds that are typed."""
    table = read_config(config).tables.game or {}
    if "levels" in table:
        return None
    if "chips" in table:
        return [table["chips"]] * table.get("seats", Structure().seats)
    return table.get("stacks")


def _typed_posts(given: Amounts, structure: Structure | None, level: int | None, has_ante: bool) -> _Posts:
    with naming("--blinds", InputError):
        typed = read_level(given if isinstance(given, str) else listed(in_order(given)))
    posts = _Posts(typed.small, typed.big)
    if typed.ante is None:
        return posts if has_ante or structure is None else _with_structures_ante(posts, structure, level)
    if has_ante:
        raise InputError(
            f"--blinds ends in an ante of {shown(typed.ante)}, and a flag gives one too. Keep it in --ante or in "
            "--big-blind-ante alone."
        )
    if typed.names_big_blind_ante or (structure and structure.ante == "big-blind" and typed.ante <= typed.big):
        return posts._replace(big_ante=typed.ante)
    if not typed.ante or (structure and structure.has_antes and typed.ante < typed.big):
        return posts._replace(ante=typed.ante)
    raise InputError(
        f"--blinds ends in {shown(typed.ante)}, which could be each player's ante, the big blind's alone, or a big blind "
        "after an ante. Give the two blinds, and the ante as --ante or as --big-blind-ante."
    )


def _has_large_antes_from_each(structure: Structure) -> bool:
    return any(blinds.ante >= blinds.big for blinds in structure.all_blinds)


def _with_structures_ante(posts: _Posts, structure: Structure, level: int | None) -> _Posts:
    """The ante of the level that has these blinds, or a big blind if that is what every level has."""
    if not structure.has_antes:
        return posts
    levels = [_Posts.of(blinds) for blinds in structure.all_blinds]
    alike = {other for other in levels if other[:2] == posts[:2]}
    if level is not None and (named := _Posts.of(structure.blinds_at(level))) in alike:
        return named
    if len(alike) == 1:
        return alike.pop()
    if all(other.big_ante == other.big for other in levels):
        return posts._replace(big_ante=posts.big)
    flag = "--big-blind-ante" if structure.ante == "big-blind" else "--ante"
    raise InputError(
        f"The structure has antes, and {'several levels' if alike else 'no level'} at {shown(posts.small)}/"
        f"{shown(posts.big)}. Give {flag} too (0 for none), or --level in place of --blinds."
    )


def _typed_ante(flag: str, given: object, big_blind: Fraction, has_chips: bool) -> Fraction:
    if given is None:
        return Fraction(0)
    with naming(flag, InputError):
        ante = read_ante(plain(given))
        if not has_chips and not ante.unit and ante.number > 1:
            raise RulesError(f"with no blinds, {ante} would be big blinds. Give --blinds, or write it like 12.5%")
        if not ante.unit and 0 < ante.number < 1 and big_blind > 10:
            raise RulesError(f"{ante} could be chips or big blinds. Write {ante}bb, or give whole chips")
    return ante.chips(big_blind)


def _check_units(given: Amounts | None, stacks: Sequence[Amount], big_blind: Fraction) -> None:
    """Refuse stacks that are far too short, since they were meant in big blinds or in thousands."""
    with naming("--stacks" if given is not None else "The structure's stacks", InputError):
        check_depth(stacks, big_blind)
    check_lone_unit(given, stacks, big_blind)


def check_lone_unit(
    given: Amounts | None, stacks: Sequence[Amount], short: Fraction | int, flag: str = "--stacks"
) -> None:
    """Refuse stacks such as "12,8,10bb", whose one unit is probably meant for all of them."""
    unit = re.search(r"(?i)(bb|k|m)\W*$", given) if isinstance(given, str) else None
    if unit and len(stacks) > 2 and all(not stack.unit and stack.number < short for stack in stacks[:-1]):
        raise InputError(
            f"{flag}: only the last stack has a unit, so the first could be {stacks[0]} chips or {stacks[0]}{unit[1]}. "
            "Give each stack its unit, or all in chips."
        )


def _in_whole_chips(amounts: Sequence[Fraction]) -> tuple[list[int], int]:
    """The amounts times the first power of ten at which each is whole, or so large that rounding does not matter."""
    scale = 1
    while max(amounts) * scale <= MAX_STACK:
        if all((amount * scale).denominator == 1 or amount * scale >= _FINE_ENOUGH for amount in amounts):
            return [round(amount * scale) for amount in amounts], scale
        scale *= 10
    raise InputError(
        f"The amounts run from {shown(min(filter(None, amounts)))} to {shown(max(amounts))}. Keep each to "
        f"{MAX_STACK:,} chips at most, counted in the smallest fraction of a chip that any of them has."
    )
