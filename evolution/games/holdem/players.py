"""Hold'em's built-in players, rule files, and opponents written as functions."""

from pathlib import Path
from typing import Any

from evolution.core.errors import validated
from evolution.core.players import GenomeKind, Player, Script
from evolution.core.registry import find_part, part_names
from evolution.games.holdem.genomes.by_situation import PaperGenes
from evolution.games.shipped import shipped
from poker.holdem.strategies.forms import RandomGenes
from poker.holdem.strategies.function import FunctionPlayer
from poker.holdem.strategies.genes import SETTLED
from poker.holdem.strategies.rules import SCRIPTS, RuleBook, script

PLAYERS = Path(__file__).parent / "players"
_ABOUT = {
    "mixed": "Three scripted players from poker books (sklansky-basic, sklansky-improved, kill-phil), seated in rotation.",
    "random": "A uniformly drawn chromosome, new for each seat in each tournament.",
    "settled": "A reference player of 16 genes, on which a long run of self-play settled.",
    "script-beater": "The best all-rounder of a pareto run against the three scripts.",
    "chart": "A chart for the paper's structure, from self-play alone.",
    "generalist": "A network for the paper's structure, evolved against many kinds of table.",
}


def player_descriptions() -> dict[str, str]:
    functions = dict.fromkeys(part_names("opponent"), "A registered function.")
    return {name: script(name).about for name in SCRIPTS} | _ABOUT | functions


def named_players(name: str) -> list[Player]:
    """The built-in players of this name. Any genes that they have were made for the paper's structure."""
    if name in part_names("opponent"):
        return [function_player(name)]
    if name == "settled":
        return [Player.of_genes(name, SETTLED, GenomeKind("holdem", PaperGenes.name, {}))]
    if name in ("script-beater", "chart", "generalist"):
        return [shipped(PLAYERS, name)]
    if name == "random":
        return [Player(name, Script(RandomGenes()))]
    return [Player(each, Script(script(each))) for each in (SCRIPTS if name == "mixed" else [name])]


def function_player(name: str) -> Player:
    body = FunctionPlayer(name, find_part("opponent", name))
    return Player(name, Script(body, {"opponent": name}, is_python=not body.is_compiled))


def scripted_player(document: dict[str, Any], place: str) -> Player:
    if isinstance(name := document.get("opponent"), str):
        return function_player(name)
    book = validated(RuleBook, document, place)
    return Player(book.name, Script(book, book.model_dump(mode="json", exclude_defaults=True)))
