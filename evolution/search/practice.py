"""Learning by practice: many small steps along credit, with an anchor to damp the cycles and a mean over time as the result.

The anchor is a slow copy of the player, to which each action is pulled. That damps self-play's cycles as mutation does in
the replicator-mutator dynamics (Abe and others, 2022; Perolat and others, 2021; Sokota and others, 2023).
"""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from evolution.core.arena import Arena
from evolution.core.arrays import Array
from evolution.core.networks import Soap, split_layers
from evolution.core.practice import PractisingGenome
from evolution.core.seeds import Seed
from evolution.core.settings import Count, Games, Rate, Settings
from evolution.play.python_games import on_this_machine

_WARMING_STEPS = 20  # SOAP knows too little of the gradients at first to take a whole step


class PracticeSettings(Settings):
    improve_rate: Rate = 0.01  # the size of a step
    step_decay: Rate = 0.0  # the share of that which is gone by the end, in a straight line
    pull: float = Field(default=0.05, ge=0, le=100)  # to the anchor
    anchor_rate: Rate = 0.005  # how far the anchor moves towards the player at each step
    weight_decay: float = Field(default=0, ge=0, le=1)  # a network's weights shrink by this times the step's size
    mean_power: float = Field(default=2, ge=0, le=1000)  # a step weighs in the result as its number to this power
    steps: Count = Field(default=100, le=10**6)  # in a generation
    step_games: Games = 1000  # behind each step, replays included
    step_parts: Count = Field(default=2, le=1024)  # so many parts of a step's games can be played side by side
    learners: Count = Field(default=1, le=1000)
    selects: bool = Field(default=True, strict=True)  # the worst learners give way to mutated copies of the best

    @property
    def games_a_part(self) -> int:
        return max(self.step_games // self.step_parts, 1)

    @property
    def games_a_generation(self) -> int:
        """For one learner."""
        return self.steps * self.step_parts * self.games_a_part


class Learner(NamedTuple):
    """All that one learner carries from one generation to the next."""

    weights: Array
    anchor: Array
    mean: Array  # in the genome's `mean_form`
    memory: Array  # SOAP's, layer after layer
    steps: int  # so far
    step_size: float
    pull: float


@dataclass(frozen=True, kw_only=True)
class Practice:
    """One generation's practice. It can be sent to a worker."""

    arena: Arena
    settings: PracticeSettings
    rivals: Any = None  # as the genome has prepared them. With none, a learner plays itself
    rivals_share: float = 1.0  # of the games. It plays itself in the others
    role: int | None = None  # the only one that learns
    keeps_mean: bool = False  # its mean goes on from the earlier generations
    is_response: bool = False  # this is all its practice, and against fixed rivals there is no cycle to damp
    done: float = 0.0
    workers: int = 1  # for the parts of a step

    @property
    def genome(self) -> PractisingGenome:
        assert isinstance(self.arena.evolved, PractisingGenome)
        return self.arena.evolved

    def new_learner(self, genes: Array) -> Learner:
        weights = self.genome.weights_of(genes)
        memory = np.zeros(sum(map(Soap.memory_size, self.genome.layer_shapes)), np.float32)
        mean, settings = self.genome.mean_form(weights).astype(float), self.settings
        return Learner(weights, weights, mean, memory, 0, settings.improve_rate, settings.pull)

    def __call__(self, learner_and_seed: tuple[Learner, Seed]) -> Learner:
        (learner, seed), genome, settings = learner_and_seed, self.genome, self.settings
        weights, anchor, mean, memory = (array.copy() for array in learner[:4])
        sizes = np.cumsum([0, *map(Soap.memory_size, genome.layer_shapes)])
        soaps = [Soap(shape, memory[start:]) for shape, start in zip(genome.layer_shapes, sizes, strict=False)]
        largest = genome.roles[0].space.high
        pull = 0.0 if self.is_response else learner.pull
        for number, step in enumerate(range(learner.steps, learner.steps + settings.steps)):
            done = number / settings.steps if self.is_response else self.done
            step_size = learner.step_size * (1 - settings.step_decay * done)
            seeds = [seed / step / part for part in range(settings.step_parts)]
            gradient_of = partial(_gradient, self, weights, anchor, pull, done)
            first, *others = on_this_machine(
                self.arena, gradient_of, seeds, count=len(seeds), games=settings.step_games, workers=self.workers
            )
            gradient = sum(others, first) / len(seeds)
            if soaps:
                layers = zip(soaps, split_layers(gradient.astype(np.float32), genome.layer_shapes), strict=True)
                step_size *= min((step + 1) / _WARMING_STEPS, 1)
                weights *= 1 - min(step_size, 1) * settings.weight_decay
                weights += step_size * np.concatenate([soap.direction(layer, step).ravel() for soap, layer in layers])
                np.clip(weights, -largest, largest, out=weights)
            else:
                weights += step_size * gradient
            anchor += settings.anchor_rate * (weights - anchor)
            averaged, power = step if self.keeps_mean else number, settings.mean_power
            mean += (power + 1) / (averaged + power + 1) * (genome.mean_form(weights) - mean)
        return Learner(weights, anchor, mean, memory, learner.steps + settings.steps, learner.step_size, learner.pull)


def _gradient(practice: Practice, weights: Array, anchor: Array, pull: float, done: float, seed: Seed) -> Array:
    meets_rivals = (seed / "rivals").value % 1000 < 1000 * practice.rivals_share
    return practice.genome.gradient(
        weights,
        anchor,
        pull=pull,
        done=done,
        games=practice.settings.games_a_part,
        seed=seed,
        rivals=practice.rivals if meets_rivals else None,
        role=practice.role,
    )
