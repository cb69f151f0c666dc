"""The bounties of a player's hand."""

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, plain
from evolution.games.holdem.advice.amounts import Amounts, in_order
from evolution.games.holdem.advice.money import Money
from evolution.games.holdem.advice.other_tables import OtherTables
from evolution.games.holdem.text.amount_lists import listed
from evolution.games.holdem.text.amounts import naming, read_amount
from evolution.games.holdem.text.prize_lists import Payouts
from poker.errors import RulesError
from poker.holdem.solving.bounties import WithBounties


def with_bounties(
    money: Money,
    payouts: Payouts | None,
    players: int,
    others: OtherTables | None,
    *,
    bounties: Amounts | None,
    progressive: bool,
    other_bounty: float | str | None,
) -> Money:
    """`money` with the bounties added to what stacks are worth, or as it is if there are none."""
    if bounties is None:
        if progressive or other_bounty is not None:
            flag = "--progressive" if progressive else "--other-bounty"
            raise InputError(f"{flag} needs --bounties: the amount on each head at this table, in order of action.")
        return money
    if payouts is None:
        raise InputError("--bounties needs --payouts in the same unit, since the two are weighed against each other.")
    with naming("--bounties", InputError):
        heads = np.array([_read_bounty(bounty, payouts) for bounty in listed(in_order(bounties))])
        if len(heads) == 1:
            heads = heads.repeat(players)
        if len(heads) != players:
            raise RulesError(
                f"there are {len(heads)} for {players} stacks. Give one for each player at this table, in order of "
                "action, with 0 for none, or one amount for everyone"
            )
    pool, elsewhere = sum(money.prizes), np.zeros(0) if others is None else others.stacks
    average, assumption = _bounty_elsewhere(other_bounty, payouts, heads, len(elsewhere))
    on_other_heads = average * len(elsewhere)
    worth = WithBounties(money.worth, heads / pool, bool(progressive), on_other_heads / pool, elsewhere.sum())
    paid = "half of one, and the other half goes on the winner's head" if progressive else "all of one"
    text = (
        f"Bounties {'/'.join(f'{head:.10g}' for head in heads)}: a knock-out pays {paid}. Each stack is also worth its "
        f"share by chips of the bounty money still on heads, now {heads.sum() + on_other_heads:,.10g}. That is the usual "
        "convention, and vendors dispute it."
    )
    figures = {"bounties": heads.tolist(), "progressive": bool(progressive), "other_bounties": on_other_heads}
    return money._replace(worth=worth, notes=[*money.notes, text, *assumption], figures=money.figures | figures)


def _bounty_elsewhere(given: object, payouts: Payouts, heads: Array, others: int) -> tuple[float, list[str]]:
    """The average on a head at the other tables, and a sentence if that is taken from this table's equal `heads`."""
    if given is None:
        if not others:
            return 0, []
        if np.ptp(heads):
            raise InputError(
                f"The bounties at this table run from {heads.min():,.10g} to {heads.max():,.10g}, so they do not show what "
                f"is on the {others:,} heads at the other tables. Give the average there as --other-bounty."
            )
        text = (
            f"Assumed: every bounty at the other tables is {heads[0]:,.10g} too. --other-bounty gives another average."
        )
        return float(heads[0]), [text]
    if not others:
        raise InputError("--other-bounty is for other tables, and there are none. Give --others or --players-left.")
    with naming("--other-bounty", InputError):
        return _read_bounty(plain(given), payouts), []


def _read_bounty(given: object, payouts: Payouts) -> float:
    bounty = read_amount(given, "100 or $12.50")
    unit = bounty.unit or bounty.currency
    are_alike = unit == payouts.unit or ({unit, payouts.unit}.isdisjoint({"%", "bb"}) and "" in (unit, payouts.unit))
    if bounty.number and not are_alike:
        raise RulesError(
            f"{bounty} is not in the unit of the prizes ({payouts.unit or 'plain numbers'}). Give both as money of one "
            "kind, or both with % signs"
        )
    return float(bounty.number)
