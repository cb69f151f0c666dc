"""The settings that suit a game of turns, by its genome and by what its games cost."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evolution.core.presets import UNIFORM_FLIPS, UNIFORM_STEPS, WHOLE_HALL
from evolution.core.settings import Defaults
from evolution.turns.genomes import TABLE, TurnGenome
from evolution.turns.rules import Rules

_SOLVED_EXACTLY = 100  # genes: beyond this, the linear programme would take most of the time
_GENERATIONS = 40
_SECONDS_OF_PRACTICE = 330  # in a game that is not listed: about the most that a default run takes on one core


def usual_hidden(rules: Rules, *, is_listed: bool) -> tuple[int, ...]:
    """Width pays in a large game, until the genes become too many to step and to store."""
    return (64,) if is_listed else (256,) if rules.observation_size + rules.actions <= 512 else (128,)


def turn_defaults(genome: TurnGenome, *, is_exact: bool, games_a_second: float, judges: Sequence[str]) -> Defaults:
    """Credit is the default, except for a table with exact payoffs."""
    is_table, is_listed = genome.name == TABLE, genome.host.tree is not None
    tests = {"every": 10, "against": list(judges)}
    if not is_listed:
        tests |= {"every": 5, "tournaments": int(min(max(games_a_second / 200, 4), 100 if len(judges) > 1 else 1000))}
    plain = _bred_table(genome, is_exact=is_exact) if is_table else _evolved_network(genome, games_a_second)
    with_credit = replace(credit_defaults(_practice(genome, games_a_second)), awareness=tests)
    return replace(plain, awareness=tests, with_credit=with_credit, prefers_credit=not (is_table and is_exact))


def credit_defaults(practice: dict[str, Any]) -> Defaults:
    """For each method that can learn from credit, given the keys of the optimiser `credit` that suit self-play."""
    steps, scoring = practice["steps"], max(practice["steps"] * practice["step_games"] // 400, 2)
    against_archive = {"steps": max(steps // 2, 1), "mean_power": 10}
    return Defaults(
        method="league",
        evolution={"optimiser": "credit", "generations": _GENERATIONS, "tournaments": scoring, **practice},
        by_method={
            "league": {"answer": "champion"},
            "fixed": {"pull": 0.0, "mean_power": 10, "steps": max(steps // 4, 1)},
            "hall-of-fame": {"answer": "champion", "hall_rate": 0.25},
            "pfsp": against_archive,
            "nash-memory": against_archive | {"archive_tournaments": max(scoring // 2, 2)},
        },
    )


def _practice(genome: TurnGenome, games_a_second: float) -> dict[str, Any]:
    tree = genome.host.tree
    if tree is None:
        step_games = int(min(max(games_a_second / 25, 4), 512)) // 2 * 2
        most_steps = 60 if genome.host.rules.compiled else 140  # a compiled game is for quick trials
        games = _SECONDS_OF_PRACTICE / (1 / games_a_second + _seconds_to_learn_a_game(genome))
        steps = min(max(int(games / step_games / _GENERATIONS), 1), most_steps)
        rates = {"improve_rate": 0.02, "step_decay": 0.9, "weight_decay": 0.025, "pull": 0.03, "mean_power": 10}
        return rates | {"step_games": step_games, "steps": steps}
    edges = tree.first_edges[-1]
    step_games, games = max(4 * edges, 20_000), min(max(300_000 * edges, 20_000_000), 800_000_000)
    if genome.name == TABLE:
        rates = {"improve_rate": 0.5, "step_decay": 0.5, "pull": 0.1, "anchor_rate": 0.005, "mean_power": 1}
    else:
        rates, games = {"improve_rate": 0.02, "step_decay": 0.9, "pull": 0.3, "mean_power": 4}, games // 2
    return rates | {"step_games": step_games, "steps": games // step_games // _GENERATIONS}


def _seconds_to_learn_a_game(genome: TurnGenome) -> float:
    """Roughly, beside playing it. It goes by sizes and not by a clock, so that every machine has the same defaults."""
    microseconds_a_decision = genome.roles[0].space.size / 10_000 + genome.host.rules.actions / 40
    return genome.host.random_play.decisions * microseconds_a_decision / 1e6


def _bred_table(genome: TurnGenome, *, is_exact: bool) -> Defaults:
    genes, seats = max(role.space.size for role in genome.roles), len(genome.seats)
    nash_memory: dict[str, Any] = {
        "generations": 54,
        "population": 96,
        "parent_rate": 0.35,
        "first_responses": "pure",
        "patience": 3,
        "searches": 10,
        "response_generations": min(5 + genes // 40, 40),
        "responses": 1,
        "memory": min(50 + genes // 2, 400),
        "solver_steps": 200 if genes > _SOLVED_EXACTLY else None,
    }
    if seats > 2 or genome.host.rules.total is None:  # each solution is a search, which takes most of the time
        nash_memory |= {"generations": 30, "searches": 5, "solver_steps": 300}
    if not is_exact:  # for the same games, many short searches get further than a few long ones
        nash_memory |= {"generations": 80 if seats == 2 else 30, "population": 24, "searches": 1, "tournaments": 500}
        nash_memory["response_generations"] = min(3 + genes // 100, 20)
    return Defaults(
        method="nash-memory" if is_exact or seats <= 3 else "hall-of-fame",
        evolution=UNIFORM_FLIPS | {"population": 48, "gene_rate": min(6 / genes, 0.2)},
        by_method={"nash-memory": nash_memory, "hall-of-fame": WHOLE_HALL, "league": {"answer": "mixture"}},
    )


def _evolved_network(genome: TurnGenome, games_a_second: float) -> Defaults:
    population = 2 * min(max(2_000_000 // genome.roles[0].space.size, 4), 50)
    tournaments = int(min(max(games_a_second / 5 / population, 2), 2000))
    bred = {"optimiser": "ga"}  # these rules compare whole genomes
    return Defaults(
        method="league",
        evolution={"optimiser": "es", "population": population, "tournaments": tournaments, "generations": 150},
        by_method={
            "nash-memory": {"generations": 15, "response_generations": 10, "archive_tournaments": 5 * tournaments},
            **dict.fromkeys(("pareto", "pdcoea", "ipca", "sampling"), bred | {"population": min(population, 24)}),
        },
        by_optimiser={
            "es": {"noise": 0.2, "learning_rate": 0.1},
            "ga": UNIFORM_STEPS | {"gene_rate": 1.0, "step_size": 0.005},
            "cma-es": {"sigma": 0.01},
        },
    )
