"""Using an ability where a game has it, and the plain way where it does not."""

from collections.abc import Mapping, Sequence
from typing import Any

from evolution.core.abilities import (
    ConvertsPlayers,
    DescribesScores,
    HasGenomes,
    HasPlayers,
    HasPortraits,
    ReadsScripts,
    WidensIntervals,
)
from evolution.core.arena import BaseArena, Score
from evolution.core.arrays import Array
from evolution.core.errors import InputError, choose, shorten
from evolution.core.findings import Section, TextTable
from evolution.core.intervals import FEW_GAMES, Estimate
from evolution.core.players import Mixture, Player


def with_genome(arena: BaseArena, genome: str) -> BaseArena:
    if genome == arena.genome:
        return arena
    if isinstance(arena, HasGenomes):
        return arena.with_genome(genome)
    raise InputError(f"There is no {arena.name} genome {shorten(genome)!r}. It has only {arena.genome!r}.")


def with_asked_genome(arena: BaseArena, genome: str) -> BaseArena:
    return with_genome(arena, arena.genome_aliases.get(genome, genome))


def built_in(arena: BaseArena) -> Mapping[str, str]:
    return arena.built_in() if isinstance(arena, HasPlayers) else {}


def built_in_players(arena: BaseArena, name: str) -> Sequence[Player]:
    choose("built-in player", name, built_in(arena))
    assert isinstance(arena, HasPlayers)
    return arena.built_in_players(name)


def read_script(arena: BaseArena, document: dict[str, Any], place: str) -> Player:
    if not isinstance(arena, ReadsScripts):
        raise no_rule_files(arena, place)
    return arena.read_script(document, place)


def no_rule_files(arena: BaseArena, place: str) -> InputError:
    return InputError(f"{place}: {arena.name} has no rule files. Name a built-in player, a run or an export.")


def no_classes(arena: BaseArena, name: str) -> InputError:
    return InputError(f"{name} is code, and {arena.name} has no players of that kind.")


def no_ranges(arena: BaseArena) -> InputError:
    return InputError(f"A {arena.name} player has no ranges. Export it as json or csv.")


def receive(arena: BaseArena, player: Player, home: BaseArena) -> Player:
    return arena.receive(player, home) if isinstance(arena, ConvertsPlayers) else receive_unchanged(arena, player, home)


def receive_unchanged(arena: BaseArena, player: Player, home: BaseArena) -> Player:
    if isinstance(player.strategy, Mixture) and home.roles != arena.roles:
        raise InputError(f"{player.name} was made for {home}, and does not fit {arena}. Use its own settings.")
    return player


def adopt(arena: BaseArena, player: Player) -> Array | None:
    return arena.adopt(player) if isinstance(arena, ConvertsPlayers) else player.genes


def widened(arena: BaseArena, payoff: Estimate, counts: Mapping[str, int]) -> Estimate:
    return arena.widened(payoff, counts) if isinstance(arena, WidensIntervals) else payoff


def score_figures(arena: BaseArena, score: Score) -> dict[str, float]:
    return arena.figures(score) if isinstance(arena, DescribesScores) else plain_figures(score)


def plain_figures(score: Score) -> dict[str, float]:
    return {**score.payoff.as_json(), "games": score.games}


def score_remarks(arena: BaseArena, score: Score) -> list[str]:
    remarks = list(arena.remarks(score)) if isinstance(arena, DescribesScores) else []
    if score.games < FEW_GAMES and not arena.is_exact:
        remarks.append(
            f"With only {score.games} {arena.game_name}{'s' * (score.games > 1)}, the interval is wide and rough. Play more."
        )
    return remarks


def portrait(arena: BaseArena, player: Player) -> Section:
    return arena.portrait(player) if isinstance(arena, HasPortraits) else Section(tables=[gene_table(arena, player)])


def gene_table(arena: BaseArena, player: Player) -> TextTable:
    assert player.genes is not None
    rows = [[label, f"{gene:.4g}"] for label, gene in zip(arena.labels, player.genes, strict=True)]
    return TextTable(columns=["Gene", "Value"], rows=rows)
