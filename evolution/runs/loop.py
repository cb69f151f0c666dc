"""The loop of a run: generations, global tests, checkpoints and the result."""

import math
import threading
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, resume_command
from evolution.core.players import Mixture, Opposition, Player, heaviest_first
from evolution.core.seeds import Seed
from evolution.core.text import quoted
from evolution.files.run_records import POPULATION_BYTES, Checkpoint, Result
from evolution.files.run_writer import RunWriter
from evolution.play.checks import exact_exploitability
from evolution.play.rehearsals import Rehearsal, scoring, stand_in
from evolution.play.runner import GameRunner, OverBudgetError
from evolution.players.exports import to_document
from evolution.players.loading import lone_player
from evolution.runs.config import MAX_GENERATIONS, Config, Plan
from evolution.runs.digests import users_parts
from evolution.runs.final_scores import final_scores, fresh_scores
from evolution.runs.history_rows import HistoryRows
from evolution.runs.notes import introduction
from evolution.runs.progress import Listener, Progress
from evolution.search.checkpoints import as_restored, fits, pack, unpack
from evolution.search.method import Recipe
from evolution.search.schedulers import make_scheduler
from evolution.search.schedulers.scheduler import Generation, SearchState

_PLAYOFF_SHARE = 0.04  # the most that a play-off takes of a budget


def is_over(plan: Plan, reached: Checkpoint) -> bool:
    return _done(plan, reached) == 1 or reached.idle >= (plan.patience or MAX_GENERATIONS)


def _done(plan: Plan, reached: Checkpoint) -> float:
    """The share of the run that is done. A budget is spent once it has no room for a generation of the mean size."""
    if plan.budget and reached.generation and reached.games + reached.games // reached.generation > plan.budget:
        return 1
    by_games = reached.games / plan.budget if plan.budget else 0
    return min(max(reached.generation / (plan.generations or MAX_GENERATIONS), by_games), 1)


def _with_playoff_in_budget(recipe: Recipe, budget: int | None) -> Recipe:
    playoff = min(recipe.sizes.playoff, max(int(_PLAYOFF_SHARE * budget), 1)) if budget else recipe.sizes.playoff
    return replace(recipe, sizes=recipe.sizes.model_copy(update={"playoff": playoff}))


def _populations(number: int, generation: Generation) -> dict[str, Array]:
    """The arrays to store: every fitness, and the genomes while they fit. Past half the room, only at 64, 128, 256..."""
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
            GameRunner(self.arena.in_training(), jobs),
            seed=Seed(self.plan.seed) / "evolution",
            opponents=self.opponents,
            origin=self._origin(),
        )
        if budget := self.plan.budget:  # the generations get what the play-off leaves
            self.plan = self.plan.model_copy(update={"budget": max(budget - self.scheduler.playoff_games, 1)})
        self.rows = HistoryRows(config, self.scheduler, self.test_runner)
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

    def announce(self, reached: Checkpoint | None = None) -> None:
        """Say how long the rest of the run will take, if that is long. A run with `patience` cannot be foretold."""
        if self.plan.patience is None:
            games = self.planned_games - (reached.games if reached else 0)
            table = Opposition.joined(self.opponents) if self.opponents else None
            self.scheduler.announce("This run", self.scheduler.runner, table, games)

    @property
    def planned_games(self) -> int:
        """About how many games the whole run plays."""
        scheduler, plan = self.scheduler, self.plan
        games = scheduler.games_for(plan.generations or MAX_GENERATIONS)
        return min(games, max(plan.budget or games, scheduler.games_for(1))) + scheduler.playoff_games

    def rehearsals(self) -> list[Rehearsal]:
        """What the run plays beside its generations: the tests against each opposition, and the champion's portrait."""
        player = stand_in(self.test_runner)
        tests = [scoring(self.test_runner, player, opposition) for opposition in self.players.values()]
        return [*tests, partial(self.arena.portrait, player)]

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

        report(notes=introduction(self.config, self.scheduler))
        untested_row = None
        while not (is_over(plan, reached) or (stopping.is_set() and reached.generation)):
            number, games_before, done_before = reached.generation + 1, reached.games, _done(plan, reached)
            runner.most_games = plan.budget if plan.budget and number > 1 else math.inf
            try:
                following, generation = self.scheduler.step(state, number, done_before)
            except OverBudgetError:  # it is larger than the generations before it, and is left unfinished
                runner.games_played = reached.games
                break
            finally:
                runner.most_games = math.inf
            arrays, state = as_restored(self.scheduler, following, self.first_state)
            reached = Checkpoint(number, runner.games_played, generation.idle, arrays)
            answer = self.rows.current_answer(state, generation)
            measured = self.rows.measure_columns(generation, answer)
            times = self.arena.exact_judgements
            is_judged = not times or number == 1 or int(_done(plan, reached) * times) > int(done_before * times)
            row = untested_row = self.rows.local_columns(reached, generation, answer if is_judged else None) | measured
            if is_over(plan, reached) or self.config.awareness.is_due(number, games_before, reached.games):
                row, untested_row = row | self.rows.global_columns(number, state, generation.parents, latest), None
            writer.add_generation(reached, generation.parents, _populations(number, generation), row)
            report(fitness=np.concatenate([scored.fitness for scored in generation.scored]), measures=measured)
        if untested_row:  # it turned out to be the last generation, which is always tested
            parents = writer.run.parents(reached.generation)
            writer.replace_last_row(untested_row | self.rows.global_columns(reached.generation, state, parents, latest))
        self._finish(writer, reached, state)

    def _finish(self, writer: RunWriter, reached: Checkpoint, state: SearchState) -> None:
        arena, player = self.arena, self.scheduler.final_answer(state)
        games = self.scheduler.runner.games_played
        pictures = self.scheduler.answer.pictures(state.remembered, player, self.scheduler.seed)
        section = arena.portrait(player)
        scores, over_tables = final_scores(self.config, fresh_scores(self.config, self.test_runner, player))
        maps, cell_exports = self.rows.mapper.conclude(state, player, Seed(self.plan.seed) / "map")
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
