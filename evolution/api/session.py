"""The loop of a run: generations, global tests, checkpoints and the result."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evolution.analysis.awareness import global_fitness
from evolution.arena import Mergeable, Solvable
from evolution.challenge import score
from evolution.dealer import Dealer
from evolution.errors import InputError
from evolution.method import Method, Record
from evolution.methods import method_class
from evolution.players import Mixture, Opposition, Player
from evolution.seeds import Seed
from evolution.storage.config import MAX_GENERATIONS, Config, Plan
from evolution.storage.exports import to_document
from evolution.storage.roster import lone_player
from evolution.storage.run_folder import Checkpoint, Result, Run, RunWriter, Verdict


@dataclass(frozen=True, kw_only=True)
class Progress:
    """Where a run stands: sent before its first generation and after each."""

    run: Run
    generation: int
    games: int
    done: float | None  # from 0 to 1, if the run knows when it will end
    notes: tuple[str, ...] = ()


Listener = Callable[[Progress], None]


def is_over(plan: Plan, reached: Checkpoint) -> bool:
    return _done(plan, reached) == 1 or reached.idle >= (plan.patience or MAX_GENERATIONS)


def _done(plan: Plan, reached: Checkpoint) -> float:
    by_games = reached.games / plan.budget if plan.budget else 0
    return min(max(reached.generation / (plan.generations or MAX_GENERATIONS), by_games), 1)


@dataclass(frozen=True)
class Session:
    config: Config
    sides: Mapping[str, Opposition]
    method: Method[Any]
    judge: Dealer  # a dealer of its own, so that tests never count towards the budget

    @classmethod
    def prepare(cls, config: Config, sides: Mapping[str, Opposition], jobs: int | None) -> "Session":
        """Refuses whatever cannot work, before anything is written."""
        arena, plan, origin = config.arena, config.plan, None
        if plan.origin is not None:
            origin = arena.adopt(lone_player(sides[plan.origin]))
            if origin is None:
                raise InputError(
                    f"A run of {arena.genome} cannot start from {plan.origin}, which has no such genome. "
                    "Start from a run, an export or typed genes."
                )
        for side in sides.values():
            for player in side.players:
                arena.entrant(player, 0)  # raises for a player who cannot be seated
        method = method_class(plan.method)(
            dealer=Dealer(arena, jobs),
            settings=config.method_settings,
            seed=Seed(plan.seed) / "evolution",
            opponents=[sides[text] for text in plan.against],
            origin=origin,
        )
        return cls(config, sides, method, Dealer(arena, jobs))

    def fits(self, checkpoint: Checkpoint) -> bool:
        """Whether the state is of this method, game and population."""
        fresh, state = self.method.start(), checkpoint.state
        return fresh.keys() <= state.keys() and all(
            state[key].shape[-1:] == fresh[key].shape[-1:] and ("archive" in key or len(state[key]) == len(fresh[key]))
            for key in fresh
            if key.startswith(("population", "archive"))
        )

    def carry_out(self, writer: RunWriter, reached: Checkpoint | None, listener: Listener | None) -> None:
        try:
            self._carry_out(writer, reached, listener)
        except BaseException as error:
            error.add_note(f"Finished generations are saved. Go on with: evopoker resume {writer.run.path}")
            raise

    def _carry_out(self, writer: RunWriter, reached: Checkpoint | None, listener: Listener | None) -> None:
        plan, dealer = self.config.plan, self.method.dealer
        reached = reached or Checkpoint(0, 0, 0, self.method.start())
        if is_over(plan, reached) and writer.run.has_result_for(reached.generation):
            return
        writer.rewind(reached.generation)
        dealer.games_played = reached.games

        def report(now: Checkpoint, notes: tuple[str, ...] = ()) -> None:
            if listener:
                done = None if plan.patience else _done(plan, now)
                listener(Progress(run=writer.run, generation=now.generation, games=now.games, done=done, notes=notes))

        report(reached, self._notes())
        while not is_over(plan, reached):
            state, record = self.method.step(reached.state, reached.generation + 1)
            reached = Checkpoint(reached.generation + 1, dealer.games_played, record.idle, state)
            parents = (
                Mixture.even(record.parents) if record.weights is None else Mixture(record.parents, record.weights)
            )
            writer.add_generation(reached, parents, self._history_row(reached, record))
            report(reached)
        writer.finish(self._result(reached))

    def _notes(self) -> tuple[str, ...]:
        arena, plan, unused = self.config.arena, self.config.plan, self.config.unused
        notes = [f"Evolving {arena.genome} for {arena.name} ({arena}) by {plan.method}, seed {plan.seed}."]
        return (*notes, *([f"Not used by {plan.method}: {', '.join(unused)}."] if unused else []))

    def _history_row(self, reached: Checkpoint, record: Record) -> dict[str, float]:
        arena, awareness, generation = self.config.arena, self.config.awareness, reached.generation
        row = {
            "generation": generation,
            "games": reached.games,
            "local_best": record.best,
            "local_mean": record.mean,
        }
        if isinstance(arena, Solvable):
            row["exploitability"] = arena.exploitability(record.answer or Player.of_genes("best", record.parents[0]))
        if generation == 1 or generation % awareness.every == 0 or is_over(self.config.plan, reached):
            for number, text in enumerate(awareness.against, 1):
                seed = Seed(self.config.plan.seed) / "awareness" / generation / number
                tests = global_fitness(
                    self.judge, record.parents, self.sides[text], games=awareness.tournaments, seed=seed
                )
                for which, (mean, low, high) in tests.items():
                    column = f"global{number}_{which}"
                    row |= {column: mean, f"{column}_low": low, f"{column}_high": high}
        return row

    def _result(self, reached: Checkpoint) -> Result:
        arena, plan = self.config.arena, self.config.plan
        player = self.method.conclude(reached.state)
        if isinstance(arena, Mergeable) and isinstance(player.strategy, Mixture):
            player = replace(player, champion=arena.merge(player.strategy))
        portrait = arena.portrait(player)
        texts = dict.fromkeys([*plan.against, *self.config.awareness.against])
        return Result(
            generations=reached.generation,
            games=reached.games,
            player=to_document(arena, player),
            exploitability=arena.exploitability(player) if isinstance(arena, Solvable) else None,
            scores=[self._verdict(player, text, number) for number, text in enumerate(texts)],
            portrait=portrait.model_copy(update={"figures": portrait.figures + self.method.figures(reached.state)}),
        )

    def _verdict(self, player: Player, text: str, number: int) -> Verdict:
        arena, plan, side = self.config.arena, self.config.plan, self.sides[text]
        games, seed = (
            self.config.awareness.final or arena.games_to_score,
            Seed(plan.seed) / "verdict" / number,
        )
        result = score(self.judge, player, side, games=games, seed=seed)
        met = [to_document(arena, each) for name in plan.against for each in self.sides[name].players]
        return Verdict(
            against=Path(text).name if re.search(r"[^\W\de]", text) else text,  # a result holds no path
            met_in_selection=any(to_document(arena, each) in met for each in side.players),
            figures=arena.figures(result),
            summary=arena.show_estimate(result.payoff),
            remarks=arena.remarks(result),
        )
