"""The equilibrium of one hand, for a player's question."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from evolution.api.arguments import public
from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.core.findings import Finding, Section, TextTable
from evolution.core.progress import OnProgress, silent
from evolution.files.config_file import ConfigSource
from evolution.games.holdem.advice.amounts import Amounts, Prizes, read_table
from evolution.games.holdem.advice.beside_icm import BesideIcm
from evolution.games.holdem.advice.bounties import with_bounties
from evolution.games.holdem.advice.deciding import Question
from evolution.games.holdem.advice.moments import Moment, check_no_moment
from evolution.games.holdem.advice.money import WINNER_TAKES_ALL, Money, at_one_table, given_payouts, prizes_in_words
from evolution.games.holdem.advice.other_tables import among_tables, read_other_tables
from evolution.games.holdem.advice.run_values import RunSpots, check_one_plain_table
from evolution.games.holdem.arena import load_holdem
from evolution.games.holdem.one_holding import PrizePool, gains_in_money, hand_advice, read_hand
from evolution.games.holdem.seats import read_actions
from evolution.games.holdem.spots import (
    by_name,
    decision_name,
    described_table,
    range_section,
)
from evolution.games.holdem.text.amounts import naming
from evolution.players.sources import PlayerSource
from poker.errors import RulesError
from poker.holdem.cards.deck import PRIOR, share_of_holdings
from poker.holdem.cards.notation import format_range, parse_range
from poker.holdem.solving.equilibrium import Solution, solve_hand
from poker.holdem.solving.gains import regrets
from poker.holdem.solving.hand_tree import Actions, HandTree, OneHand, ranges_in
from poker.holdem.text.names import PUSH, seat_name

Locks = Mapping[str, str] | Sequence[str]
_RARE = 0.0005  # of hands: below this, a call of three or more all-ins is left out of the list


@public
def solve(
    stacks: Amounts | None = None,
    blinds: Amounts | None = None,
    *,
    ante: float | str | None = None,
    big_blind_ante: float | str | None = None,
    ante_first: bool | None = None,
    payouts: Prizes | None = None,
    others: Amounts | None = None,
    includes_table: bool | None = None,
    players_left: int | None = None,
    average_stack: float | str | None = None,
    bounties: Amounts | None = None,
    progressive: bool = False,
    other_bounty: float | str | None = None,
    values: str | os.PathLike[str] | None = None,
    hands_left: int | None = None,
    seat: int | str | None = None,
    after: str | Sequence[str] | None = None,
    hand: str | None = None,
    lock: Locks = (),
    player: PlayerSource | None = None,
    level: int | None = None,
    config: ConfigSource = None,
    progress: OnProgress = silent,
) -> Finding:
    """The equilibrium of one all-in-or-fold hand, under the independent chip model or a run's own values.

    Args:
        stacks: Two to ten, before posting, in order of action, the big blind last. Each is chips, "96k" or "7.5bb".
        blinds: "200/400", "0.5/1", or the two numbers. Not needed if every stack is in big blinds.
        ante: Each player's: chips, "0.125bb" or "12.5%". By default, the structure's at these blinds. One as large
            as the big blind must say so, as "500 each".
        big_blind_ante: Posted by the big blind for the table.
        ante_first: A short big blind posts that ante before its blind, and players who bust together are placed by
            their stacks before it. By default, as in the structure, or else not.
        payouts: The prizes that are left, from first place down. Also by ranges of places, as "1: 500; 2-3: 200", or
            the path of a sheet. By default the winner takes all.
        others: The stacks at the other tables, or the path of a sheet that has them.
        includes_table: Whether `others` has this table's players too, perhaps as they were a few hands ago. A sheet
            needs this, unless `players_left` shows it.
        players_left: At all the tables, this one included. Stacks that are not given are assumed, from `average_stack`.
        average_stack: Of all the players who are left.
        bounties: On each head at this table, in order of action, in the payouts' unit. One amount is everyone's.
        progressive: A knock-out pays half of a bounty, and the other half goes on the winner's head.
        other_bounty: The average on a head at the other tables. It is needed if the bounties at this table differ.
        values: A run, which gives the structure. Endings are worth what its play makes of them. The first call fits
            that, in a minute or two, and keeps it in the run's folder. If the run was trained against a field, the
            other seats play as that field does, in this hand too.
        hands_left: With `values`: the hands left at this level, this one included. By default, half of them.
        seat: With the `values` of a run trained against a field: who has its edge, as "BTN" or a stack's number from 1.
            By default, the player whose decision is shown, or else the first to act.
        after: Show the decision after these actions, with each hand's gain: "fold,push", "CO push" or "BB facing CO".
        hand: Say what to do there with this hand: "AKs", "AhKd", or "AK" for both kinds. With no `after`, the first to act holds it.
        lock: Ranges to fix, by the actions before each: {"fold": "22+, A2+"}, or as text, ["fold=22+, A2+"].
            A decision may be named as for `after`. A seat alone, as "SB", is its decision in the hand that is shown.
        player: Also find what this player's ranges lose against the solution.
        level: The level whose blinds are taken from `config` or `values`, and at which `player` is asked.
        config: A structure, which gives whichever of the stacks, blinds and payouts are left out.
        progress: Called with a description and the share done, while values are fitted.

    Returns:
        A finding with `decisions` (each with `after`, `share`, `hands` and `gains`), each seat's `values`, and the
        `gap`: the most that one player could gain by another range. All but `share` and `hands` are shares of the
        payouts listed, even with bounties. `gain_amounts` has the gains in the payouts' own unit. The `notes` say what was assumed.
        With `hand`, also the `answer` as a sentence, and `advice`: each hand's `action`, `chance`, `gain` and
        `gain_amount`.
        With `values`, also the `fit` (its `error` and `icm_error`), a gain's `gain_error`, `values_before` and `icm_before`, and for each
        decision its `icm_share`, with the hands that are `added` to ICM's range and `dropped` from it.

    Raises:
        ValueError: An amount cannot be read, the prizes rise or outnumber the players at all the tables, there is not
            one bounty for each stack, a decision that is named does not exist, or the spot is not of the structure of
            `values`. Or that run plays too poorly, or its values are too rough to decide the hand.

    Example:
        >>> first = solve([4500, 4500, 4500], "300/600").figures["decisions"][0]
        >>> first["hands"]["A9o"], first["hands"]["72o"]
        (1.0, 0.0)
    """
    spots, moment = None if values is None else RunSpots(values, config), Moment(level, hands_left, seat)
    config = spots.config if spots else config
    typed = read_table(
        stacks, blinds, ante=ante, big_blind_ante=big_blind_ante, ante_first=ante_first, level=level, config=config
    )
    table = OneHand(tuple(typed.stacks), typed.blinds)
    tree = HandTree(table)
    shown = None if after is None else tree.find(read_actions(after, tree.players))
    held = None if hand is None else read_hand(hand)
    if held and shown is None:
        shown = _first_decision(tree)
    actions = None if shown is None else tree.decisions[shown].after
    locked = _read_locks(tree, lock, () if actions is None else (*actions, PUSH))
    lock_notes = [f"Locked: {decision_name(tree.players, tree.decisions[number].after)}." for number in locked]
    if spots:
        check_one_plain_table(
            others=others,
            includes_table=includes_table,
            players_left=players_left,
            average_stack=average_stack,
            bounties=bounties,
            progressive=progressive or None,
            other_bounty=other_bounty,
        )
        money, question, solution = spots.solve(Question(tree, locked, shown, held), typed, payouts, moment, progress)
        locked, paid = question.locked, given_payouts(payouts, config, is_one_table=True)
    else:
        check_no_moment(moment)
        elsewhere = read_other_tables(typed, others, players_left, average_stack, includes_table)
        paid = given_payouts(payouts, config, is_one_table=elsewhere is None)
        prizes = (paid or WINNER_TAKES_ALL).prizes
        money = at_one_table(prizes, tree.players) if elsewhere is None else among_tables(prizes, typed, elsewhere)
        money = with_bounties(
            money, paid, tree.players, elsewhere, bounties=bounties, progressive=progressive, other_bounty=other_bounty
        )
        money.notes.extend(filter(None, [typed.note, paid and paid.note]))
        solution = solve_hand(tree, money.worth, locked, asked=shown)
    pool = PrizePool(sum(money.prizes), paid.unit if paid else "")
    figures, text = described_table(table.stacks, table.blinds, table.at_stake(actions), typed.scale)
    decisions = [_decision_figures(solution, number, number in locked, pool) for number in range(len(tree.decisions))]
    figures |= {"payouts": money.prizes, **money.figures, "decisions": decisions}
    figures |= {"values": solution.values.tolist(), "gap": solution.gap}
    text += [_basis_in_words(solution, money, bool(locked)), *lock_notes, *money.notes]
    loss_text = []
    if player is not None:
        name, chances = _players_ranges(player, tree, money.prizes, level, config)
        losses = regrets(solution.gains, chances)
        by_seat = np.bincount(tree.turns, (losses * solution.reach).sum(axis=1), tree.players)
        for decision, pushes, loss in zip(decisions, chances, losses, strict=True):
            decision |= {"player_share": share_of_holdings(pushes), "player_loss": float(loss @ PRIOR)}
        figures["player_losses"] = by_seat.tolist()
        loss_text = [_loss_in_words(solution, name, by_seat, None if shown is None else decisions[shown])]
    if shown is None or actions is None:
        body = _every_decision(solution, decisions, loss_text)
    elif held:
        named = decision_name(tree.players, actions) + (" (locked)" if shown in locked else "")
        chances, gains, decimals = solution.ranges[shown], solution.gains[shown], 3 + _more_decimals(solution)
        figures |= hand_advice(held, named, chances, is_call=PUSH in actions, gains=gains, decimals=decimals, pool=pool)
        body = Section(text=[*loss_text, figures["answer"], *gains_in_money(figures["advice"], PUSH in actions, pool)])
    else:
        body = _one_decision(solution, shown, loss_text, pool)
    sections = [Section(text=text), body]
    if spots:
        beside = BesideIcm(solution, money.prizes, locked, shown)
        figures |= beside.figures
        for decision, differences in zip(decisions, beside.by_decision, strict=True):
            decision |= differences
        sections.append(beside.section(held))
    return Finding.of(figures | {"notes": text}, "One hand, solved", *sections)


def _first_decision(tree: HandTree) -> int:
    if not tree.decisions:
        raise InputError("Nobody has a choice in this spot: the blinds and antes put them all-in. Check the stacks.")
    return 0


def _read_locks(tree: HandTree, locks: Locks, line: Actions) -> Mapping[int, Array]:
    """The locked ranges, by their decisions' numbers. A seat's name alone means its decision on this `line` of actions."""
    texts = [f"{after}={hands}" for after, hands in locks.items()] if isinstance(locks, Mapping) else locks
    locked = {}
    for text in [texts] if isinstance(texts, str) else texts:
        actions, equals, hands = text.partition("=")
        if not equals:
            raise InputError(
                f'--lock is {shorten(text)!r}. Give a seat or the actions before it, = and a range: "SB=22+,A2+" or "=random".'
            )
        with naming(f"--lock {shorten(text, 40)!r}", InputError):
            number = tree.find(read_actions(actions, tree.players, "--lock", line))
            if number in locked:
                raise RulesError("that decision is locked twice. Keep one")
            locked[number] = parse_range(hands)
    return locked


def _players_ranges(
    player: PlayerSource, tree: HandTree, prizes: list[float], level: int | None, config: ConfigSource
) -> tuple[str, Array]:
    """The player's name and ranges. Its structure keeps its seats and levels, and takes this hand's blinds and prizes."""
    home, hand = load_holdem([player], config)[0].settings, tree.hand
    if level is None:
        level = home.level_as_deep(tree.players, float(np.mean(hand.stacks)) / hand.blinds.big)
    arena, loaded = load_holdem([player], {"game": home.model_dump() | {"payouts": prizes[: home.seats]}})
    asked = arena.settings.at_blinds(hand.blinds, level)
    return loaded.hero.name, ranges_in(tree, arena.engine_player(loaded.hero.strategy), asked, level)


def _decision_figures(solution: Solution, number: int, is_locked: bool, pool: PrizePool) -> dict[str, Any]:
    after, chances = solution.tree.decisions[number].after, solution.ranges[number]
    return {
        "after": list(after),
        "seat": seat_name(solution.tree.players, len(after)),
        "share": share_of_holdings(chances),
        "reach": float(solution.reach[number].sum()),
        "locked": is_locked,
        "text": format_range(chances),
        "hands": by_name(chances),
        "gains": by_name(solution.gains[number]),
        "gain_amounts": by_name(solution.gains[number] * pool.total),
    }


def _more_decimals(solution: Solution) -> int:
    """The extra decimals that one table of many needs, since it holds only a small share of the prizes."""
    return max(int(np.log10(2 / solution.values_before.sum()) - 0.01), 0)


def _share(solution: Solution, share: float, decimals: int) -> str:
    return f"{share:.{decimals + _more_decimals(solution)}%}"


def _basis_in_words(solution: Solution, money: Money, has_locks: bool) -> str:
    player = "a player who is not locked" if has_locks else "a player"
    gap = max(solution.gap, 1e-6 / 10 ** _more_decimals(solution))
    return (
        f"{prizes_in_words(money.prizes)}, valued by {money.basis}. "
        f"The most that {player} can gain by another range is about {_share(solution, gap, 4)} of them."
    )


def _one_decision(solution: Solution, number: int, text: list[str], pool: PrizePool) -> Section:
    more = _more_decimals(solution)
    unit = f"units of {0.01 / 10**more:.{more}%}" if more else "percent"
    note = f"Under each hand is what pushing gains over folding, in {unit} of the prizes."
    if pool.is_money:
        note += f" In their own unit, 1.00 there is {pool.amount(0.01 / 10**more)}."
    title = f"{decision_name(solution.tree.players, solution.tree.decisions[number].after)}, all-in with"
    return range_section(title, solution.ranges[number], note, *text, gains=solution.gains[number] * 10**more)


def _every_decision(solution: Solution, decisions: list[dict[str, Any]], text: list[str]) -> Section:
    rows = []
    for decision, chances in zip(decisions, solution.ranges, strict=True):
        if decision["after"].count(PUSH) < 3 or decision["reach"] >= _RARE or decision["locked"]:
            name = decision_name(solution.tree.players, decision["after"])
            row = [f"{name} (locked)" if decision["locked"] else name, f"{decision['reach']:.1%}"]
            row.append(f"{decision['share']:.1%}")
            if "player_loss" in decision:
                row += [f"{decision['player_share']:.1%}", _share(solution, decision["player_loss"], 3)]
            rows.append([*row, format_range(chances.round(2)) or "no hand"])
    if unlisted := len(decisions) - len(rows):
        text = [*text, f"Rare calls of three or more all-ins are not listed ({unlisted}). Ask for one with --after."]
    players = ["The player's", "It loses"] if decisions and "player_loss" in decisions[0] else []
    table = TextTable(columns=["Decision", "Reached", "All-in", *players, "With"], rows=rows)
    return Section(text=text, tables=[table, _value_table(solution)])


def _value_table(solution: Solution) -> TextTable:
    stacks = solution.tree.hand.stacks
    rows = [
        [seat_name(len(stacks), turn), _share(solution, solution.values_before[turn], 2), _share(solution, value, 2)]
        for turn, value in enumerate(solution.values)
    ]
    return TextTable(columns=["Seat", "Share of the prizes before the hand", "Expected after it"], rows=rows)


def _loss_in_words(solution: Solution, name: str, by_seat: Array, decision: dict[str, Any] | None) -> str:
    if decision:
        loss = _share(solution, decision["player_loss"], 3)
        return f"{name} goes all-in with {decision['player_share']:.1%} here, and loses {loss} of the prizes by it."
    average, worst = (_share(solution, loss, 3) for loss in (by_seat.mean(), by_seat.max()))
    return f"Against this solution {name} loses {average} of the prizes in the average seat, and {worst} in its worst."
