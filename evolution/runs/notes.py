"""Sentences for the user about a run's settings: what it evolves, and what it ignores."""

from typing import Any

from evolution.core.registry import is_users_part
from evolution.runs.config import Config
from evolution.search.optimisers.genetic import GeneticAlgorithm
from evolution.search.schedulers.scheduler import Scheduler


def ignored_settings(config: Config, scheduler: Scheduler) -> list[str]:
    """The user's keys that no part of the run has, or that were changed from their default to no effect."""
    used = config.tables()["evolution"]
    idle = scheduler.idle_settings()

    def is_ignored(key: str, value: Any) -> bool:
        if key == "answer":  # it goes with the method, which --against can replace
            return bool(used[key] != value)
        if key == "improve_rate" and not value:  # it asks for plain evolution, which is what a run without it is
            return False
        return (key not in used and value is not None) or (key in idle and value != config.defaults.get(key))

    return [key for key, value in config.stated.evolution.items() if is_ignored(key, value)]


def introduction(config: Config, scheduler: Scheduler) -> tuple[str, ...]:
    arena, plan = config.arena, config.plan
    by = plan.method + ("" if plan.optimiser == GeneticAlgorithm.name else f" with {plan.optimiser}")
    what = f"Evolving {arena.genome} for {arena.name} ({arena}) by {by}, seed {plan.seed}."
    return (what, *warnings(config, scheduler))


def warnings(config: Config, scheduler: Scheduler) -> list[str]:
    ignored = ignored_settings(config, scheduler)
    found = [f"Not used by {config.plan.method}: {', '.join(ignored)}."] if ignored else []
    return found + answer_warnings(config, scheduler)


def answer_note(scheduler: Scheduler) -> str:
    """A sentence, if the result passes over what the matchmaking keeps."""
    rule, answer = scheduler.matchmaking, scheduler.answer
    if not (rule.may_keep_genomes() and answer.reads_only_parents):
        return ""
    return (
        f"The result is the answer {answer.name!r}, which comes from the latest parents, and not what the "
        f"matchmaking {rule.name} remembers."
    )


def answer_warnings(config: Config, scheduler: Scheduler) -> list[str]:
    """The `answer_note` with its cure, for a user's rule whose answer nobody chose."""
    rule, note = scheduler.matchmaking, answer_note(scheduler)
    if not note or config.chose_answer or not is_users_part("matchmaking", rule.name):
        return []
    cure = 'set answer = "archive"' if rule.has_archive() else "give the rule a method archive(state)"
    return [f'{note} To hand that in, {cure}. If this is what you want, set answer = "{config.plan.answer}".']
