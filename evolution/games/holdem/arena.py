"""Hold'em tournaments, as evolution sees them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, cast

import numpy as np

from evolution.core.abilities import Start
from evolution.core.arena import Arena, Batch, Counting, Outcome, Score
from evolution.core.arrays import Array
from evolution.core.behaviour import Behaviour
from evolution.core.errors import InputError, validated
from evolution.core.findings import Finding, Section
from evolution.core.genomes import Genome, hidden_sizes
from evolution.core.intervals import proportion
from evolution.core.players import Entrant, Mixture, Player, Script
from evolution.core.progress import OnProgress
from evolution.core.registry import find_part, part_names
from evolution.core.seeds import Seed
from evolution.files.config_file import ConfigSource
from evolution.games.holdem.genomes.by_situation import PaperGenes
from evolution.games.holdem.genomes.chart_scope import check_gives_advice, trained_elsewhere
from evolution.games.holdem.genomes.genome import TournamentGenome, engine_player, genome_of
from evolution.games.holdem.genomes.network import NetworkGenome
from evolution.games.holdem.genomes.valued_chart import WideChartGenome
from evolution.games.holdem.players import named_players, player_descriptions, scripted_player
from evolution.games.holdem.printed_chart import printed_chart
from evolution.games.holdem.spots import depth_warnings
from evolution.games.holdem.text.structure_sheet import TypedStructure
from evolution.games.holdem.viewer import viewer_sections
from evolution.players.loading import LoadedPlayers, load_players
from evolution.players.sources import PlayerSource
from poker import holdem
from poker.holdem.engine.structure import HANDS_BEFORE_STALL, Structure
from poker.holdem.solving.icm import icm_values
from poker.holdem.strategies.network_lookup import MOST_LAYERS, MOST_UNITS
from poker.holdem.strategies.play import play as play_tournaments
from poker.kernel_helpers import compiling_ahead

_STALLS_WORTH_A_WORD = 0.01
_BEHAVIOURS = {
    "open_rate": Behaviour(
        "opens",
        per="chances_to_open",
        is_share=True,
        about="how often a player goes all-in when nobody has yet in the hand",
    ),
    "call_rate": Behaviour(
        "calls", per="chances_to_call", is_share=True, about="how often a player calls when somebody has gone all-in"
    ),
}
_PAPER_SETTINGS = {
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
        "correct_luck": False,
    },
    "awareness": {"every": 20, "tournaments": 1000, "against": ["mixed"]},
}


class HoldemArena(Arena):
    name = "holdem"
    rules_version = holdem.RULES_VERSION
    settings_model = TypedStructure
    presets: ClassVar[Mapping[str, Any]] = {"paper": _PAPER_SETTINGS}
    invader_genome = WideChartGenome.name
    game_name = "tournament"
    behaviours = _BEHAVIOURS
    is_share = True
    corrects_luck = draws_seats = True
    games_to_score = 100_000
    evolved: TournamentGenome
    settings: Structure

    def __init__(
        self, settings: Structure | None = None, genome: Callable[[Structure], TournamentGenome] = PaperGenes
    ) -> None:
        super().__init__(settings)
        self.seats, self.par = (0,) * self.settings.seats, 1 / self.settings.seats
        self.payoff_name = "win rate" if self.settings.paid_places == 1 else "share of the prizes"
        self.set_genome(genome(self.settings))

    def genomes(self) -> Mapping[str, Callable[[], Genome]]:
        return {name: partial(self.make_genome, name) for name in part_names("genome")}

    def make_genome(self, name: str) -> Genome:
        if name not in self.genomes() and (
            hidden := hidden_sizes(name, most_layers=MOST_LAYERS, most_units=MOST_UNITS)
        ):
            return NetworkGenome(self.settings, hidden)
        return cast(Genome, find_part("genome", name)(self.settings))

    def set_genome(self, genome: Genome) -> None:
        super().set_genome(genome)
        self.games_per_task, self.games_to_compare = self.evolved.games_per_task, self.evolved.games_to_compare
        self.games_to_exploit = self.evolved.games_to_exploit
        self.games_to_score_invader = self.evolved.games_to_score_invader

    compiling_ahead = staticmethod(compiling_ahead)
    genome_of, engine_player = genome_of, engine_player  # functions, so that the judges need not import this module

    def entrant(self, player: Player, role: int) -> Entrant:
        """A player of another genome is made here, since a cluster's worker may not have that genome registered."""
        if player.kind and player.kind.genome != self.genome:
            assert isinstance(player.strategy, Mixture)
            return Script(self.engine_player(player.strategy).compiled(self.settings))
        return player.strategy

    def play(self, batch: Batch) -> Outcome:
        recorder = self.evolved.recorder(batch.wanted, batch.games * len(batch.tables))
        players = [self.engine_player(entrant) for entrant in batch.entrants]
        corrected = {Counting.RAW: 0, Counting.FIRST_SEAT: 1, Counting.EVERY_SEAT: self.settings.seats}[batch.counting]
        tally = play_tournaments(
            self.settings,
            players,
            batch.tables,
            batch.seeds,
            tournaments=batch.games,
            corrected=corrected,
            counted=batch.counted_seats,
            watcher=recorder.watcher,
            practice=recorder.practice,
        )
        counts = {"wins": tally.wins, "hands": tally.hands, "stalls": tally.stalls}
        if batch.counted_seats:
            counts |= _choice_counts(tally.choices, self.settings.seats)
        return Outcome(payoffs=tally.prizes, squares=tally.squares, counts=counts, totals=dict(recorder.totals))

    def starts(self, seat: int | None) -> list["HoldemArena"]:
        structure = self.settings
        if seat is None and (structure.seat or len(set(structure.first_stacks)) == 1):
            return [self]
        seats = range(1, structure.seats + 1) if seat is None else [seat]
        pinned = (validated(TypedStructure, structure.model_dump() | {"seat": number}, "--seat") for number in seats)
        return [type(self)(start, self.evolved.for_structure) for start in pinned]

    def start(self) -> Start | None:
        seat, stacks = self.settings.seat, self.settings.first_stacks
        if seat is None:
            return None
        stack, icm = stacks[seat - 1], float(icm_values(np.array(stacks), self.settings.prize_shares)[seat - 1])

        def row(worth: str) -> dict[str, str]:
            return {"Seat": str(seat), "Stack": f"{stack:,}", "Simulated worth": worth, "ICM value": self.show(icm)}

        return Start(icm, {"seat": seat, "stack": stack, "icm": icm}, row)

    def receive(self, player: Player, home: Arena) -> Player:
        if isinstance(player.strategy, Script):
            return player
        genome = self.genome_of(player.strategy)
        trained_for = trained_elsewhere(player, home.settings, self.settings) if genome.gives_advice else None
        player = genome.receive(player, home.settings)
        assert isinstance(player.strategy, Mixture)
        strategy = replace(player.strategy, kind=replace(self.genome_kind, genome=genome.name))
        return replace(player, strategy=strategy, trained_for=trained_for)

    def adopt(self, player: Player) -> Array | None:
        if isinstance(player.strategy, Mixture) and self.evolved.reads_genes_of(self.genome_of(player.strategy)):
            return player.genes
        return self.evolved.imitate(self.engine_player(player.strategy))

    def built_in(self) -> Mapping[str, str]:
        return player_descriptions()

    def built_in_players(self, name: str) -> Sequence[Player]:
        return [self.receive(player, HoldemArena()) for player in named_players(name)]

    def read_script(self, document: dict[str, Any], place: str) -> Player:
        return scripted_player(document, place)

    def figures(self, score: Score) -> dict[str, float]:
        wins, prizes = proportion(score.counts["wins"], score.games), score.payoff
        wins = prizes if self.settings.paid_places == 1 else wins
        return {
            **dict(zip(("win_rate", "low", "high"), wins, strict=True)),
            **dict(zip(("prize_share", "prize_low", "prize_high"), prizes, strict=True)),
            "tournaments": score.games,
            "hands": score.counts["hands"],
            "stalls": score.counts["stalls"],
        }

    def remarks(self, score: Score) -> list[str]:
        stacks = self.settings.stacks
        remarks = depth_warnings(sorted(stacks)[-2] / self.settings.blinds(0).big) if stacks else []
        if self.settings.paid_places > 1:
            remarks.append(f"First place: {self.show_estimate(proportion(score.counts['wins'], score.games))}.")
        if (stalled := score.counts["stalls"] / score.games) >= _STALLS_WORTH_A_WORD:
            remarks.append(
                f"{stalled:.1%} of the tournaments stalled: {HANDS_BEFORE_STALL} hands into the last level the "
                "players were still trading blinds, so the last places were drawn in proportion to chips."
            )
        return remarks + super().remarks(score)

    def portrait(self, player: Player) -> Section:
        return self.evolved.portrait(player)

    def explorer(self, player: Player) -> list[Section]:
        check_gives_advice(player, self.settings)
        return viewer_sections(self.evolved, player)

    def export_extras(self, player: Player) -> dict[str, Any]:
        return {"situations": definition} if (definition := self.evolved.definition) else {}

    def check_export(self, document: Mapping[str, Any], place: str) -> None:
        stored, today = document.get("situations"), self.evolved.definition
        if isinstance(stored, dict) and today and list(stored.values()) != list(today.values()):
            raise InputError(
                f"{place} was evolved when the genome {self.genome} had other situations, so its genes would mean something "
                "else. Restore that genome, and give the new one a new name."
            )

    def exporters(self) -> Mapping[str, Callable[[Player], str]]:
        return {"ranges": self._ranges_text, "chart": self._printed_chart}

    def _ranges_text(self, player: Player) -> str:
        if isinstance(player.strategy, Script):
            raise InputError(f"{player.name} is no genome. See its range in one spot with `evopoker ranges`.")
        check_gives_advice(player, self.settings)
        return self.evolved.ranges_text(player)

    def _printed_chart(self, player: Player) -> str:
        check_gives_advice(player, self.settings)
        is_rarely_seen = partial(self.evolved.is_rarely_seen, player)
        return printed_chart(player.name, self.engine_player(player.strategy), self.settings, is_rarely_seen)

    def judge(self, player: Player, *, budget: int, seed: Seed, progress: OnProgress) -> list[Finding]:
        from evolution.games.holdem.judges import judgements  # the solver is slow to import

        return judgements(self.engine_player(player.strategy), player.name, self.settings, budget, seed, progress)

    def run_judges(self) -> Mapping[str, Callable[[str, OnProgress], Finding]]:
        from evolution.games.holdem.judges import judge_solved

        return {"values": judge_solved}

    def __str__(self) -> str:
        return str(self.settings)


def _choice_counts(choices: Array, seats: int) -> dict[str, Array]:
    """Each (tables, seats), with zeros for the seats that were not counted."""
    padded = np.zeros((len(choices), seats, 2, 2), np.int64)
    padded[:, : choices.shape[1]] = choices
    (folds_unopened, opens), (folds_to_bet, calls) = padded.transpose(2, 3, 0, 1)
    return {
        "opens": opens,
        "chances_to_open": folds_unopened + opens,
        "calls": calls,
        "chances_to_call": folds_to_bet + calls,
    }


def load_holdem(sources: Sequence[PlayerSource], config: ConfigSource) -> tuple[HoldemArena, LoadedPlayers]:
    loaded = load_players(sources, game=HoldemArena.name, config=config)
    return cast(HoldemArena, loaded.arena), loaded
