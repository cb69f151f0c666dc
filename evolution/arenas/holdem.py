"""Hold'em tournaments, with the paper's 16 genes."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from evolution.arena import Arena, Batch, Outcome, Score
from evolution.arenas.shipped import shipped
from evolution.arrays import Array
from evolution.content import Figure, Grid, Section, Table
from evolution.errors import InputError, validated
from evolution.intervals import proportion
from evolution.players import Entrant, Mixture, Player, Script
from evolution.spaces import Role, Space
from poker import holdem
from poker.holdem import engine, field
from poker.holdem.cards import HAND_NAMES, share_of_holdings
from poker.holdem.chart import Layout
from poker.holdem.gene_uses import GeneUses
from poker.holdem.genes import GENE_LABELS, GENES, GROUP_OF_HAND, GROUPS, SETTLED
from poker.holdem.notation import format_range
from poker.holdem.rules import SCRIPTS, RuleBook, script
from poker.holdem.structure import HANDS_BEFORE_STALL, Structure

_STALLS_WORTH_A_WORD = 0.01

_SMALL_STEPS = {"crossover": 1.0, "crossover_operator": "uniform", "mutation": 1.0, "mutation_operator": "step"}

PAPER = {
    "evolution": {
        "method": "sampling",
        "population": 200,
        "generations": 230,
        "sampling_rate": 0.2,
        "parent_rate": 0.2,
        "tournaments": 100,
        "crossover": 0.7,
        "crossover_operator": "one-point",
        "mutation": 0.2,
        "mutation_operator": "redraw",
    },
    "awareness": {"every": 20, "tournaments": 1000, "against": ["mixed"]},
}


def engine_player(entrant: Entrant) -> field.Player:
    if isinstance(entrant, Script):
        body: field.Player = entrant.body
        return body
    return field.Genomes(entrant.genomes, entrant.weights)


class HoldemArena(Arena):
    name = "holdem"
    rules_version = holdem.RULES_VERSION
    settings_model = Structure
    presets: ClassVar[Mapping[str, Any]] = {"paper": PAPER}
    game_name = "tournament"
    is_share = True
    games_per_task = 5000
    games_to_score = 100_000
    games_to_compare = 5_000_000
    games_to_exploit = 24_000_000
    games_to_score_invader = 1_000_000
    settings: Structure

    def __init__(self, settings: Structure | None = None) -> None:
        super().__init__(settings)
        self.roles = (Role("player", Space(size=GENES, high=GROUPS, whole=True, labels=GENE_LABELS)),)
        self.seats = (0,) * self.settings.seats
        self.par = 1 / self.settings.seats
        self.payoff_name = "win rate" if self.settings.paid_places == 1 else "share of the prizes"

    def play(self, batch: Batch) -> Outcome:
        players = [engine_player(entrant) for entrant in batch.entrants]
        notes = self.notes(batch.wanted)
        tally = engine.play(self.settings, players, batch.tables, batch.seeds, tournaments=batch.games, notes=notes)
        counts = {"wins": tally.wins, "hands": tally.hands, "stalls": tally.stalls}
        return Outcome(payoffs=tally.prizes, squares=tally.squares, counts=counts, totals=self.totals(notes))

    def genome_kinds(self) -> Mapping[str, type[Arena]]:
        from evolution.arenas.holdem_chart import ChartArena  # which builds on this class

        return {"genes": HoldemArena, "chart": ChartArena}

    def receive(self, player: Player, home: Arena) -> Player:
        """A chart keeps the situations that this structure has."""
        if player.genes is None or len(player.genes) == GENES or isinstance(player.strategy, Script):
            return player
        here, there = Layout.of(self.settings), Layout.of_size(len(player.genes))
        strategy = Mixture(here.taken_from(there, player.strategy.genomes), player.strategy.weights)
        visits = (
            None if player.visits is None else here.taken_from(there, player.visits) * (here.covers == there.covers)
        )
        return Player(player.name, strategy, here.taken_from(there, player.genes), visits)

    def explorer(self, player: Player) -> list[Section]:
        from evolution.arenas.holdem_viewer import viewer_section

        return [viewer_section(self.settings, player)]

    def notes(self, wanted: str) -> tuple[Any, ...] | None:
        """What the engine is to write down."""
        return GeneUses(np.zeros(GENES, np.int64)) if wanted == "uses" else None

    def totals(self, notes: tuple[Any, ...] | None) -> dict[str, Array]:
        return {"uses": notes.counts} if isinstance(notes, GeneUses) else {}

    def defaults(self, method: str | None) -> dict[str, Any]:
        if method is None:
            return {"method": "sampling", "awareness": {"against": ["mixed", "settled"]}}
        own: dict[str, dict[str, Any]] = {
            "sampling": {"generations": 80},
            "fixed": {"generations": 60, "tournaments": 1000},
            "hall-of-fame": {"generations": 100, "population": 100, "tournaments": 2000, **_SMALL_STEPS},
            "league": {"budget": 20_000_000, "population": 100, "tournaments": 4000, **_SMALL_STEPS},
            "pareto": {"generations": 60, "population": 60, "tournaments": 1500, **_SMALL_STEPS},
        }
        return {"playoff": 1_000_000, **own.get(method, {})}

    def built_in(self) -> Mapping[str, str]:
        return {
            **{name: script(name).about for name in SCRIPTS},
            "mixed": "The three scripts, filling the seats in rotation.",
            "random": "A uniformly drawn chromosome, new for each seat in each tournament.",
            "settled": "A reference chromosome from a long run of self-play.",
            "script-beater": "The best all-rounder of a pareto run against the three scripts.",
            "chart": "A chart for the paper's structure, from self-play alone.",
        }

    def built_in_players(self, name: str) -> Sequence[Player]:
        if name == "settled":
            return [Player.of_genes(name, SETTLED)]
        if name in ("script-beater", "chart"):
            return [self.receive(shipped(name), self)]
        if name == "random":
            return [Player(name, Script(field.RandomGenes()))]
        return [Player(each, Script(script(each))) for each in (SCRIPTS if name == "mixed" else [name])]

    def read_script(self, document: dict[str, Any], place: str) -> Player:
        book = validated(RuleBook, document, place)
        return Player(book.name, Script(book, book.model_dump(mode="json", exclude_defaults=True)))

    def figures(self, score: Score) -> dict[str, float]:
        wins, prizes = proportion(score.counts["wins"], score.games), score.payoff
        return {
            **dict(zip(("win_rate", "low", "high"), wins, strict=True)),
            **dict(zip(("prize_share", "prize_low", "prize_high"), prizes, strict=True)),
            "tournaments": score.games,
            "hands": score.counts["hands"],
            "stalls": score.counts["stalls"],
        }

    def remarks(self, score: Score) -> list[str]:
        remarks = []
        if self.settings.paid_places > 1:
            remarks.append(f"First place: {self.show_estimate(proportion(score.counts['wins'], score.games))}.")
        if (stalled := score.counts["stalls"] / score.games) >= _STALLS_WORTH_A_WORD:
            remarks.append(
                f"{stalled:.1%} of the tournaments stalled: {HANDS_BEFORE_STALL} hands into the last level the "
                "players were still trading blinds, so the last places were drawn in proportion to chips."
            )
        return remarks

    def portrait(self, player: Player) -> Section:
        rows, grids = [], []
        for number, (label, gene) in enumerate(self._genes(player), 1):
            chances = (gene >= GROUP_OF_HAND).astype(float)
            share = f"{share_of_holdings(chances):.0%}"
            rows.append([str(number), label, str(gene), share, format_range(chances) or "never"])
            title = f"{number}. {label.replace(' bet, ', ' bet' + chr(10))}: {share}"
            grids.append(Grid(title=title, names=list(HAND_NAMES), values=chances))
        caption = "The hands that go all-in in each situation. Suited hands are above the diagonal."
        return Section(
            tables=[Table(columns=["Gene", "Situation", "Value", "Holdings", "All-in with"], rows=rows)],
            figures=[Figure(name="ranges", caption=caption, panels=list(grids), columns=4)],
        )

    def export_ranges(self, player: Player) -> str:
        if isinstance(player.strategy, Script):
            raise InputError(f"{player.name} is no genome. See its range in one spot with `evopoker ranges`.")
        genomes, weights = player.strategy.genomes, player.strategy.weights
        lines = []
        for gene, label in enumerate(GENE_LABELS):
            chances = weights @ (genomes[:, gene, None] >= GROUP_OF_HAND)
            lines += [f"# {label}: {share_of_holdings(chances):.1%} of holdings", format_range(chances)]
        return "\n".join(lines) + "\n"

    def _genes(self, player: Player) -> list[tuple[str, int]]:
        assert player.genes is not None
        return list(zip(GENE_LABELS, map(int, player.genes), strict=True))

    def __str__(self) -> str:
        return str(self.settings)
