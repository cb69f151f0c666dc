"""Working out a generation's row of history.csv."""

from dataclasses import replace

import numpy as np

from evolution.analysis.awareness import global_fitness
from evolution.analysis.diversity import gene_spreads
from evolution.analysis.measures import Measures
from evolution.core.abilities import Mergeable, Solvable
from evolution.core.players import Mixture, Player
from evolution.core.seeds import Seed
from evolution.files.history import check_measure_names, role_columns, role_suffixes
from evolution.files.run_records import Checkpoint
from evolution.play.checks import exact_exploitability
from evolution.play.runner import GameRunner
from evolution.runs.config import Config
from evolution.runs.mapping import Mapper
from evolution.search.schedulers.scheduler import Generation, Scheduler, SearchState


class HistoryRows:
    """Works out the columns of history.csv. `runner` plays the global tests, which never count towards the budget."""

    def __init__(self, config: Config, scheduler: Scheduler, runner: GameRunner) -> None:
        self.config, self.arena, self.scheduler, self.runner = config, config.arena, scheduler, runner
        self.role_suffixes = role_suffixes(self.arena.roles)
        self.measures = Measures(self.arena, config.awareness.measures)
        self.mapper = Mapper(scheduler, runner)
        self.measure_names = [*self.mapper.measure_names, *self.measures.functions]
        check_measure_names(len(config.awareness.against), self.role_suffixes, self.measure_names)
        for name in self.measures.taking("behaviour"):
            scheduler.count_behaviour(f"The measure {name}")

    def current_answer(self, state: SearchState, generation: Generation) -> Player | None:
        """What the run would hand in now, if an exact judge or a measure needs that."""
        if not (isinstance(self.arena, Solvable) or self.measures.taking("player")):
            return None
        player = self.scheduler.current_answer(state, generation)
        assert isinstance(player.strategy, Mixture)
        return replace(player, strategy=replace(player.strategy, kind=self.arena.genome_kind))

    def measure_columns(self, generation: Generation, answer: Player | None) -> dict[str, float]:
        if answer and self.measures.taking("player") and isinstance(self.arena, Mergeable):
            assert isinstance(answer.strategy, Mixture)
            answer = replace(answer, champion=self.arena.merge(answer.strategy))  # it plays as the mixture does
        return {
            role_columns(name, self.role_suffixes)[role]: value
            for role, scored in enumerate(generation.scored)
            for name, value in self.measures.of(scored, role, answer).items()
        }

    def local_columns(self, reached: Checkpoint, generation: Generation, answer: Player | None) -> dict[str, float]:
        spreads = [gene_spreads(scored.genomes, self.arena, role) for role, scored in enumerate(generation.scored)]
        by_role = [(float(payoffs.max()), float(payoffs.mean())) for payoffs in generation.payoffs]
        local_best, local_mean = np.mean(by_role, axis=0).tolist()
        row = {
            "generation": reached.generation,
            "games": reached.games,
            "local_best": local_best,
            "local_mean": local_mean,
            "diversity": float(np.concatenate(spreads).mean()),
        }
        for role, (best, mean), spread in zip(self.role_suffixes, by_role, spreads, strict=False):
            row |= {f"local_best_{role}": best, f"local_mean_{role}": mean, f"diversity_{role}": spread.mean()}
        if answer and isinstance(self.arena, Solvable):
            row["exploitability"] = exact_exploitability(self.arena, answer) or 0.0
        return row

    def global_columns(
        self, number: int, state: SearchState, parents: Mixture, latest: dict[str, float]
    ) -> dict[str, float]:
        """The history's columns for a global test. Each opponent's mean also goes into `latest`."""
        awareness, seed = self.config.awareness, Seed(self.config.plan.seed) / "awareness" / number
        row = self.mapper.columns(state, awareness.tournaments, seed / "map")
        for place, name in enumerate(awareness.against, 1):
            table = self.config.players[name]
            tests = global_fitness(self.runner, parents.genomes, table, games=awareness.tournaments, seed=seed / place)
            latest[name] = tests["mean"].mean
            for which, payoff in tests.items():
                row |= payoff.named(f"global{place}_{which}")
        return row
