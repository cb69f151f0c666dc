"""What a player goes all-in with in one spot."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from evolution.api.arguments import public
from evolution.core.arrays import Array
from evolution.core.findings import Finding, Section
from evolution.core.players import Mixture, Player
from evolution.files.config_file import ConfigSource, read_config
from evolution.games.holdem.advice.amounts import Amounts, stacks_or_first
from evolution.games.holdem.advice.second_opinion import MOST_LOSS, SecondOpinion, second_opinion
from evolution.games.holdem.arena import HoldemArena, load_holdem
from evolution.games.holdem.genomes.chart_scope import check_gives_advice
from evolution.games.holdem.genomes.genome import TournamentGenome
from evolution.games.holdem.one_holding import hand_advice, read_hand
from evolution.games.holdem.seats import read_actions
from evolution.games.holdem.spots import (
    by_name,
    decision_name,
    depth_text,
    described_table,
    range_section,
)
from evolution.players.sources import PlayerSource
from evolution.runs.opened_files import digest_of_path
from poker.holdem.cards.deck import share_of_holdings
from poker.holdem.cards.notation import format_range
from poker.holdem.solving.hand_tree import Actions, OneHand
from poker.holdem.strategies import forms
from poker.holdem.strategies.spot import Spot, push_chances
from poker.holdem.text.names import FOLD, NOT_ASKED, PUSH, seat_name


@public
def ranges(
    player: PlayerSource,
    stacks: Amounts | None = None,
    level: int = 1,
    after: str | Sequence[str] = (),
    config: ConfigSource = None,
    *,
    hand: str | None = None,
) -> Finding:
    """What a Hold'em player goes all-in with in one spot.

    For a chart or a network the spot is solved too, under ICM, and against the field of a run that has one. Where the
    player loses over 0.2% of the prizes, the solver's answer leads.

    Args:
        player: As for `evaluate`.
        stacks: Before posting, in order of action, the big blind last. Each is chips, "96k" or "7.5bb".
            By default, the structure's starting stacks.
        level: Of the player's structure, from 1.
        after: The actions so far: "fold", "push", or "-" for a player who was not asked. Seats may be named, as
            "CO push" or "BB facing CO".
        config: A file or mapping whose `[game]` table replaces the player's own structure.
        hand: Say what to do with this hand: "AKs", "AhKd", or "AK" for both kinds.

    Returns:
        A finding with each of the `hands`' probability, their `share` of all holdings, and the range as `text`.
        Those are the player's. `solver_loss` is the share of the prizes that they lose, and `solver_hands` is the
        solver's range where that leads. Each is None where it does not apply.
        With `hand`, also the leading `answer` as a sentence and its `advice`: each hand's `action` and `chance`.
        `player_advice` has the player's own.

    Raises:
        ValueError: The player is unknown, the spot is impossible, or the next player has no choice in it.
            Or the player is a chart that was trained for other prizes or another kind of ante.

    Example:
        >>> ranges("sklansky-basic", stacks=[900, 900, 900], after=["push"]).figures["text"]
        'KK+, AKs'
    """
    held = None if hand is None else read_hand(hand)
    loaded = _loaded(player, config)
    structure, hero = loaded.arena.settings, loaded.hero
    check_gives_advice(hero, structure)
    blinds = structure.blinds_at(level)
    chips = stacks_or_first(stacks, structure, blinds.big)
    spot = Spot(level, chips, [action == PUSH for action in read_actions(after, len(chips))])
    chances = push_chances(loaded.form, structure, spot)
    table = OneHand(tuple(chips), blinds)
    played = _as_played(table, spot.after)
    effective_stack = table.at_stake(played)
    figures, text = described_table(spot.stacks, blinds, effective_stack)
    figures |= {"share": share_of_holdings(chances), "hands": by_name(chances), "text": format_range(chances)}
    notes = []
    if isinstance(hero.strategy, Mixture) and (training := loaded.genome.training_at(hero, spot)):
        situation = f"{training.situation}, {depth_text(effective_stack / blinds.big)} BB"
        figures |= {"situation": situation, "visits": training.visits}
        notes.append(f"The chart's situation: {situation}.")
        if warning := training.warning:
            figures["warning"] = warning
            notes.append(f"Warning: {warning}")
    head = Section(text=[loaded.description, *text])
    opinion = None
    if isinstance(hero.strategy, Mixture) and loaded.genome.gives_advice:
        opinion = second_opinion(player, loaded.arena, hero, table, played, chances)
    solver_leads = opinion is not None and opinion.loss > MOST_LOSS
    figures["solver_loss"] = opinion.loss if opinion else None
    figures["solver_hands"] = by_name(opinion.chances) if opinion and solver_leads else None
    asked = _Asked(hero.name, len(spot.stacks), played, chances, notes)
    if held is None:
        body = _whole_range(asked, opinion)
    else:
        advice, body = _one_holding(asked, opinion, held)
        figures |= advice
    return Finding.of(figures | {"notes": head.text}, hero.name, head, body)


class _Asked(NamedTuple):
    name: str  # the player's
    players: int
    after: Actions
    chances: Array  # the player's
    notes: list[str]


def _whole_range(asked: _Asked, opinion: SecondOpinion | None) -> Section:
    title = f"{asked.name} in the {seat_name(asked.players, len(asked.after))} goes all-in with"
    if opinion is None:
        return range_section(title, asked.chances, *asked.notes)
    loss = f"{opinion.basis}, its range loses {opinion.loss:.2%} of the prizes here"
    if opinion.loss <= MOST_LOSS:
        costly = format_range((opinion.losses > MOST_LOSS).astype(float)) if opinion.losses.max() > MOST_LOSS else ""
        worst = f" The solver does the opposite with {costly}, and gains up to {opinion.losses.max():.2%} by that."
        return range_section(title, asked.chances, *asked.notes, f"{loss}.{worst if costly else ''}")
    return range_section(
        f"{decision_name(asked.players, asked.after)}: the solver goes all-in with",
        opinion.chances,
        f"{title}: {share_of_holdings(asked.chances):.1%} of holdings",
        format_range(asked.chances) or "No hands.",
        f"{loss}, so the solver's comes first.",
        *asked.notes,
    )


def _one_holding(asked: _Asked, opinion: SecondOpinion | None, held: list[int]) -> tuple[dict[str, Any], Section]:
    """The figures and the text. The solver's answer leads if the player's range, or its choice with this hand, is costly."""
    decision, is_call = decision_name(asked.players, asked.after), PUSH in asked.after
    own = hand_advice(held, decision, asked.chances, is_call=is_call)
    if opinion is None or max(opinion.loss, *opinion.losses[held]) <= MOST_LOSS:
        return own | {"player_advice": own["advice"]}, Section(text=[*asked.notes, own["answer"]])
    solved = hand_advice(held, decision, opinion.chances, is_call=is_call, gains=opinion.gains)
    choice = own["answer"].removeprefix(f"{decision}: ").removesuffix(".")
    why = (
        f"That is the solver's answer. {asked.name} would {choice}. {opinion.basis}, that loses "
        f"{opinion.losses[held].max():.2%} of the prizes, and its whole range here loses {opinion.loss:.2%}."
    )
    return solved | {"player_advice": own["advice"]}, Section(text=[solved["answer"], why, *asked.notes])


def _as_played(hand: OneHand, wants_to_push: Sequence[bool]) -> tuple[str, ...]:
    """The actions so far. A player with no choice neither pushed nor folded, whatever was typed."""
    played: tuple[str, ...] = ()
    for pushes in wants_to_push:
        played += ((PUSH if pushes else FOLD) if hand.is_asked(played) else NOT_ASKED,)
    return played


class _Loaded(NamedTuple):
    arena: HoldemArena
    hero: Player
    genome: TournamentGenome
    form: forms.Compilable
    description: str


@dataclass(frozen=True)
class _StoredPlayer:
    """Two are equal if nothing behind them differs."""

    name: str
    digest: str  # of its file
    settings: str
    config: ConfigSource = field(compare=False)


def _loaded(player: PlayerSource, config: ConfigSource) -> _Loaded:
    """Load a player, and keep the last stored one: a loop over spots asks it again and again, and a chart loads slowly."""
    if isinstance(player, str | os.PathLike) and ((digest := _file_digest(player)) or player == "chart"):
        loaded = _load_stored(_StoredPlayer(os.fspath(player), digest, repr(read_config(config)), config))
        if isinstance(loaded.hero.strategy, Mixture):  # a script may call a function that has since been replaced
            return loaded
    return _load(player, config)


@lru_cache(maxsize=1)
def _load_stored(player: _StoredPlayer) -> _Loaded:
    return _load(player.name, player.config)


def _load(player: PlayerSource, config: ConfigSource) -> _Loaded:
    arena, players = load_holdem([player], config)
    strategy = players.hero.strategy
    genome = arena.genome_of(strategy) if isinstance(strategy, Mixture) else arena.evolved
    form = arena.engine_player(strategy).compiled(arena.settings)
    return _Loaded(arena, players.hero, genome, form, players.description)


def _file_digest(player: str | os.PathLike[str]) -> str:
    """The digest of a run's result or of an export. It is empty for any other player."""
    return next(map(digest_of_path, filter(os.path.isfile, (Path(player, "result.json"), Path(player)))), "")
