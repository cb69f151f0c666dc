"""The loop of a run: generations, global tests, checkpoints and the result."""

import math
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from evolution.analysis.awareness import global_fitness
from evolution.analysis.diversity import gene_spreads
from evolution.analysis.measures import Measures
from evolution.core.abilities import Mergeable, Solvable
from evolution.core.arrays import Array
from evolution.core.errors import InputError, resume_command
from evolution.core.players import Mixture, Opposition, Player, heaviest_first
from evolution.core.registry import is_users_part
from evolution.core.seeds import Seed
from evolution.core.text import quoted
from evolution.files.history import check_measure_names, role_columns, role_suffixes
from evolution.files.run_folder import POPULATION_BYTES, Checkpoint, Result, Run, RunWriter
from evolution.play.checks import exact_exploitability
from evolution.play.forecast import announce_games
from evolution.play.runner import GameRunner, OverBudgetError
from evolution.players.exports import to_document
from evolution.players.loading import lone_player
from evolution.runs.config import MAX_GENERATIONS, Config, Plan
from evolution.runs.digests import users_parts
from evolution.runs.final_scores import final_scores, fresh_scores
from evolution.runs.mapping import Mapper
from evolution.search.checkpoints import as_restored, fits, pack, unpack
from evolution.search.method import Recipe
from evolution.search.optimisers.genetic import GeneticAlgorithm
from evolution.search.schedulers import make_scheduler
from evolution.search.schedulers.scheduler import Generation, SearchState

_PLAYOFF_SHARE = 0.04  # the most that a play-off takes of a budget


@dataclass(frozen=True, kw_only=True)
class Progress:
    """Where a run stands. `evolve` and `resume` pass one to `progress` before the first generation and after each.

    What the callback returns is ignored. If it raises, the run stops with no result, and can be resumed.

    Attributes:
        run: The run. Its `history()` and `parents(n)` can be read at any time.
        generation: How many have been played.
        games: How many have fed selection.
        done: From 0 to 1, if the run knows when it will end.
        notes: Sentences about the run, in the first call.
        fitness: (genomes,): what selection saw in this generation, one role after another. Empty in the first call.
        global_fitness: The parents' mean payoff in the latest global test, by opponent.
        measures: This generation's, by their columns in the history.

    Example:
        >>> def enough(progress):
        ...     if progress.generation == 3:
        ...         print(progress.fitness.shape)
        ...         progress.stop()
        >>> evolve("kuhn", method="league", progress=enough, plots=None).result.generations
        (80,)
        3
    """

    run: Run
    generation: int
    games: int
    done: float | None
    notes: tuple[str, ...] = ()
    fitness: Array = field(default_factory=lambda: np.zeros(0), compare=False)
    global_fitness: Mapping[str, float] = field(default_factory=dict, compare=False)
    measures: Mapping[str, float] = field(default_factory=dict, compare=False)
    _stopping: threading.Event = field(default_factory=threading.Event, compare=False, repr=False)

    def stop(self) -> None:
        """End the run after this generation, or after its first, with a result. `resume` can take it further."""
        self._stopping.set()


Listener = Callable[[Progress], object]


def is_over(plan: Plan, reached: Checkpoint) -> bool:
    return _done(plan, reached) == 1 or reached.idle >= (plan.patience or MAX_GENERATIONS)


def _done(plan: Plan, reached: Checkpoint) -> float:
    """From 0 to 1. A budget is spent once it has no room for another generation of the mean size."""
    if plan.budget and reached.generation and reached.games + reached.games // reached.generation > plan.budget:
        return 1
    by_games = reached.games / plan.budget if plan.budget else 0
    return min(max(reached.generation / (plan.generations or MAX_GENERATIONS), by_games), 1)


def _with_playoff_in_budget(recipe: Recipe, budget: int | None) -> Recipe:
    playoff = min(recipe.sizes.playoff, max(int(_PLAYOFF_SHARE * budget), 1)) if budget else recipe.sizes.playoff
    return replace(recipe, sizes=recipe.sizes.model_copy(update={"playoff": playoff}))


def _populations(number: int, generation: Generation) -> dict[str, Array]:
    """Every fitness, and the genomes too while they fit. Once half the room is used, only generations 64, 128, 256..."""
    arrays = {f"fitness{role}": scored.fitness for role, scored in enumerate(generation.scored)}
    genomes = {f"population{role}": _compact(scored.genomes) for role, scored in enumerate(generation.scored)}
    size, doublings = sum(stored.nbytes for stored in genomes.values()), MAX_GENERATIONS.bit_length()
    is_early, is_landmark = number * size <= POPULATION_BYTES / 2, number.bit_count() == 1
    has_room = is_early or (is_landmark and doublings * size <= POPULATION_BYTES / 2)
    return arrays | genomes if has_room else arrays


def _compact(genomes: Array) -> Array:
    is_whole = not any((genes % 1).any() for genes in (genomes[0], genomes))  # one genome usually settles it
    return genomes.astype(np.int16) if is_whole and np.abs(genomes).max() < 2**15 else genomes


class RunLoop:
    def __init__(self, config: Config, jobs: int | None) -> None:
        """Whatever cannot work is refused here, before anything is written."""
        self.config, self.arena, self.plan, self.players = config, config.arena, config.plan, config.players
        for opposition in self.players.values():
            for player in opposition.players:
                self.arena.entrant(player, 0)  # raises for a player who cannot be seated
        self.opponents = config.opponents
        self.test_runner = GameRunner(self.arena, jobs)  # tests never count towards the budget
        self.scheduler = make_scheduler(
            _with_playoff_in_budget(config.recipe, self.plan.budget),
            GameRunner(self.arena, jobs),
            seed=Seed(self.plan.seed) / "evolution",
            opponents=self.opponents,
            origin=self._origin(),
        )
        if budget := self.plan.budget:  # the generations get what the play-off leaves
            self.plan = self.plan.model_copy(update={"budget": max(budget - self.scheduler.playoff_games, 1)})
        self.role_suffixes = role_suffixes(self.arena.roles)
        self.measures = Measures(self.arena, config.awareness.measures)
        self.mapper = Mapper(self.scheduler, self.test_runner)
        self.measure_names = [*self.mapper.measure_names, *self.measures.functions]
        check_measure_names(len(config.awareness.against), self.role_suffixes, self.measure_names)
        for name in self.measures.taking("behaviour"):
            self.scheduler.count_behaviour(f"The measure {name}")
        self.first_state = self.scheduler.start()
        pack(self.scheduler, self.first_state)  # raises for a state that cannot be saved

    def _origin(self) -> Array | None:
        """(genomes, joined genes) to start from: the player's champion, and then its members, the heaviest first."""
        if self.plan.origin is None:
            return None
        player = lone_player(self.players[self.plan.origin])
        origin = self.arena.adopt(player)
        if origin is None:
            cure = "Start from a run, an export or typed genes."
            if player.kind:
                cure = f"Add --genome {quoted(player.kind.genome)}."
            raise InputError(
                f"A run of {self.arena.genome} cannot start from {self.plan.origin}, which has no such genome. {cure}"
            )
        mixture = player.strategy
        if not isinstance(mixture, Mixture) or len(mixture.weights) == 1:
            return origin[None]
        members = [Player.of_genes("member", genes, mixture.kind) for genes in heaviest_first(mixture)]
        return np.array([origin, *map(self.arena.adopt, members)])

    def ignored_settings(self) -> list[str]:
        """Those given that no part has, and those changed from their default to no effect."""
        config, used = self.config, self.config.tables()["evolution"]
        idle = self.scheduler.idle_settings()

        def is_ignored(key: str, value: Any) -> bool:
            if key == "answer":  # it goes with the method, which --against can replace
                return bool(used[key] != value)
            return (key not in used and value is not None) or (key in idle and value != config.defaults.get(key))

        return [key for key, value in config.stated.evolution.items() if is_ignored(key, value)]

    def introduction(self) -> tuple[str, ...]:
        arena, plan = self.arena, self.plan
        by = plan.method + ("" if plan.optimiser == GeneticAlgorithm.name else f" with {plan.optimiser}")
        what = f"Evolving {arena.genome} for {arena.name} ({arena}) by {by}, seed {plan.seed}."
        return (what, *self.warnings())

    def warnings(self) -> list[str]:
        ignored = self.ignored_settings()
        found = [f"Not used by {self.plan.method}: {', '.join(ignored)}."] if ignored else []
        return found + self.answer_warnings()

    def answer_note(self) -> str:
        """A sentence, if the result passes over what the matchmaking keeps."""
        rule, answer = self.scheduler.matchmaking, self.scheduler.answer
        if not (rule.may_keep_genomes() and answer.reads_only_parents):
            return ""
        return (
            f"The result is the answer {answer.name!r}, which comes from the latest parents, and not what the "
            f"matchmaking {rule.name} remembers."
        )

    def answer_warnings(self) -> list[str]:
        """The note with its cure, for a user's rule whose answer nobody chose."""
        rule, note = self.scheduler.matchmaking, self.answer_note()
        if not note or self.config.chose_answer or not is_users_part("matchmaking", rule.name):
            return []
        cure = 'set answer = "archive"' if rule.has_archive() else "give the rule a method archive(state)"
        return [f'{note} To hand that in, {cure}. If this is what you want, set answer = "{self.plan.answer}".']

    def announce(self, reached: Checkpoint | None = None) -> None:
        """Say so, if the rest of the run is long. One that stops when it runs out of ideas cannot be foretold."""
        if self.plan.patience is None:
            games = self.planned_games - (reached.games if reached else 0)
            table = Opposition.joined(self.opponents) if self.opponents else None
            announce_games("This run", self.scheduler.runner, table, games)

    @property
    def planned_games(self) -> int:
        """About how many games the whole run plays."""
        scheduler, plan = self.scheduler, self.plan
        games = scheduler.games_for(plan.generations or MAX_GENERATIONS)
        return min(games, max(plan.budget or games, scheduler.games_for(1))) + scheduler.playoff_games

    def fits(self, checkpoint: Checkpoint) -> bool:
        return fits(self.scheduler, checkpoint.state, self.first_state)

    def state_at(self, checkpoint: Checkpoint) -> SearchState:
        return unpack(self.scheduler, checkpoint.state, self.first_state)

    def carry_out(self, writer: RunWriter, reached: Checkpoint | None, listener: Listener | None) -> None:
        how = resume_command(writer.run.path)
        if users_parts(writer.run.manifest):
            how += f"\nIf a script registers your parts, call resume({str(writer.run.path)!r}) there, with allow_changes=True after an edit."
        try:
            self._carry_out(writer, reached or Checkpoint(0, 0, 0, pack(self.scheduler, self.first_state)), listener)
        except BaseException as error:
            error.add_note(f"Finished generations are saved. Go on with: {how}")
            raise

    def _carry_out(self, writer: RunWriter, reached: Checkpoint, listener: Listener | None) -> None:
        plan, runner, state = self.plan, self.scheduler.runner, self.state_at(reached)
        if is_over(plan, reached) and writer.run.has_result_for(reached.generation):
            writer.restore_champion()
            return
        writer.rewind(reached.generation)
        runner.games_played, stopping, latest = reached.games, threading.Event(), dict[str, float]()

        def report(**more: Any) -> None:
            if listener:
                done = None if plan.patience else _done(plan, reached)
                where = {"run": writer.run, "generation": reached.generation, "games": reached.games, "done": done}
                listener(Progress(**where, **more, global_fitness=dict(latest), _stopping=stopping))  # type: ignore[arg-type]

        report(notes=self.introduction())
        untested_row = None
        while not (is_over(plan, reached) or (stopping.is_set() and reached.generation)):
            number, games_before = reached.generation + 1, reached.games
            runner.most_games = plan.budget if plan.budget and number > 1 else math.inf
            try:
                following, generation = self.scheduler.step(state, number, _done(plan, reached))
            except OverBudgetError:  # it is larger than the generations before it, and is left unfinished
                runner.games_played = reached.games
                break
            finally:
                runner.most_games = math.inf
            arrays, state = as_restored(self.scheduler, following, self.first_state)
            reached = Checkpoint(number, runner.games_played, generation.idle, arrays)
            answer = self._current_answer(state, generation)
            measured = self._measure_columns(generation, answer)
            row = untested_row = self._local_columns(reached, generation, answer) | measured
            if is_over(plan, reached) or self.config.awareness.is_due(number, games_before, reached.games):
                row, untested_row = row | self._global_columns(number, state, generation.parents, latest), None
            writer.add_generation(reached, generation.parents, _populations(number, generation), row)
            report(fitness=np.concatenate([scored.fitness for scored in generation.scored]), measures=measured)
        if untested_row:  # it turned out to be the last generation, which is always tested
            parents = writer.run.parents(reached.generation)
            writer.replace_last_row(untested_row | self._global_columns(reached.generation, state, parents, latest))
        self._finish(writer, reached, state)

    def _current_answer(self, state: SearchState, generation: Generation) -> Player | None:
        """If anything wants it. It knows its game, so that a measure can score it."""
        if not (isinstance(self.arena, Solvable) or self.measures.taking("player")):
            return None
        player = self.scheduler.current_answer(state, generation)
        assert isinstance(player.strategy, Mixture)
        return replace(player, strategy=replace(player.strategy, kind=self.arena.genome_kind))

    def _measure_columns(self, generation: Generation, answer: Player | None) -> dict[str, float]:
        if answer and self.measures.taking("player"):
            answer = self._merged(answer)
        return {
            role_columns(name, self.role_suffixes)[role]: value
            for role, scored in enumerate(generation.scored)
            for name, value in self.measures.of(scored, role, answer).items()
        }

    def _merged(self, player: Player) -> Player:
        """With a champion that plays as its mixture does, if the game can make one."""
        if isinstance(self.arena, Mergeable) and isinstance(player.strategy, Mixture):
            return replace(player, champion=self.arena.merge(player.strategy))
        return player

    def _local_columns(self, reached: Checkpoint, generation: Generation, answer: Player | None) -> dict[str, float]:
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

    def _global_columns(
        self, number: int, state: SearchState, parents: Mixture, latest: dict[str, float]
    ) -> dict[str, float]:
        """The history's columns for a global test. Each opponent's mean also goes into `latest`."""
        awareness = self.config.awareness
        row = self.mapper.columns(state, awareness.tournaments, Seed(self.plan.seed) / "awareness" / number / "map")
        for place, name in enumerate(awareness.against, 1):
            seed, table = Seed(self.plan.seed) / "awareness" / number / place, self.players[name]
            tests = global_fitness(self.test_runner, parents.genomes, table, games=awareness.tournaments, seed=seed)
            latest[name] = tests["mean"].mean
            for which, (mean, low, high) in tests.items():
                column = f"global{place}_{which}"
                row |= {column: mean, f"{column}_low": low, f"{column}_high": high}
        return row

    def _finish(self, writer: RunWriter, reached: Checkpoint, state: SearchState) -> None:
        arena, player = self.arena, self.scheduler.final_answer(state)
        games = self.scheduler.runner.games_played
        pictures = self.scheduler.answer.pictures(state.remembered, player, self.scheduler.seed)
        section = arena.portrait(player)
        scores, over_tables = final_scores(self.config, fresh_scores(self.config, self.test_runner, player))
        maps, cell_exports = self.mapper.conclude(state, player, Seed(self.plan.seed) / "map")
        result = Result(
            generations=reached.generation,
            games=games,
            player=to_document(arena, player),
            exploitability=exact_exploitability(arena, player),
            scores=scores,
            over_tables=over_tables,
            portrait=section.model_copy(update={"pictures": section.pictures + pictures}),
            maps=maps,
        )
        writer.finish(result, cell_exports)
