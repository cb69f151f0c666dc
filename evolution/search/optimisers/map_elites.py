"""MAP-Elites (Mouret and Clune, 2015): the best genome in each cell of a grid over behaviour.

The paper trusts one evaluation. Here part of each generation plays known genomes again, and `elite_pool.py` weighs it all.
"""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import BeforeValidator, Field, field_validator

from evolution.core.arena import Arena
from evolution.core.arrays import Array
from evolution.core.errors import InputError, choose
from evolution.core.players import distinct
from evolution.core.seeds import Seed
from evolution.core.settings import Count, Defaults, Games, Rate, Settings
from evolution.core.style_maps import NO_CELL, Axis, cells_of
from evolution.search.matchmaking.fixed import Fixed
from evolution.search.optimisers.elite_pool import Pool, Ranking
from evolution.search.parts import Optimiser, Scored

MAX_BEHAVIOURS, MAX_CELLS = 4, 2500
MAX_GENES = 5_000_000  # in a full map, whose elites are one JSON file
_LARGEST_END, _NARROWEST_RANGE = 1e12, 1e-6  # so that every cell's name differs
_LONG_GENOME = 5000  # genes, from which a checkpoint of the usual map is slow to write
_LINE_STEP = 0.4  # of the way to the other parent, as a standard deviation
_SHORT_GENOME, _SMALLEST_SCALE = 16, 0.01

_one_or_more = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])


class MapSettings(Settings):
    behaviours: Annotated[tuple[str, ...], _one_or_more] = ()  # by default, the game's first two
    cells: Annotated[tuple[Count, ...], _one_or_more] = (10,)  # along every behaviour, or along each
    ranges: dict[str, tuple[float, float]] = {}  # noqa: RUF012 - by behaviour, in place of the game's
    replay_rate: float = Field(
        default=0.5, strict=True, ge=0.1, le=0.9
    )  # the most of a generation that is played again
    map_tournaments: Games | None = None  # behind each cell of the final map
    gene_rate: Rate = 0.2
    step_size: Rate = 0.2

    @field_validator("ranges", mode="before")
    @classmethod
    def _is_by_name(cls, ranges: object) -> object:
        if not isinstance(ranges, Mapping):
            raise ValueError("Name each behaviour, as in ranges = { NAME = [0, 0.5] }")
        return ranges


class Archive(NamedTuple):
    pool: Pool
    extremes: Array  # (2, behaviours): the lowest and the highest rate yet, or NaN
    population: Array  # (genomes, genes): the next to be played


class MapElites(Optimiser[Archive]):
    name = "map-elites"
    settings_model = MapSettings
    uses_behaviour = needs_unchanged_genomes = True
    settings: MapSettings

    @classmethod
    def run_defaults(cls, arena: Arena) -> Defaults:
        """Many genomes with few games each, since those that matter play again."""
        if arena.size < _LONG_GENOME:
            sizes = {"population": 100, "tournaments": 50, "generations": max(arena.games_to_score // 250, 40)}
        else:
            sizes = {"population": 30, "tournaments": 300, "generations": 40, "cells": 5}
        result = {"answer": "champion", "parent_rate": 0.1, "playoff": arena.games_to_score}
        tests = {"every": sizes["generations"] // 10}  # each plays the whole map
        return Defaults(evolution=sizes | result | {"improve_rate": 0.0}, awareness=tests)

    def check(self) -> None:
        rule = self.matchmaking
        if not isinstance(rule, Fixed):
            raise InputError(
                f"map-elites compares a genome's scores from different generations, and under {rule.name} they do not "
                "measure the same thing. Use the method fixed, with --against PLAYER or --table PLAYER. A run of self-play will do as that player."
            )
        if rule.settings.objective != "mean":
            raise InputError(
                "map-elites averages a genome's scores over generations, and the worst of several tables cannot be "
                'averaged so. Set objective to "mean".'
            )
        cells = math.prod(axis.cells for axis in self.axes)
        if cells > (most := min(MAX_CELLS, MAX_GENES // self.arena.size // len(self.arena.roles))):
            raise InputError(
                f"The map would have {cells:,} cells, and one of {self.arena.size:,} genes may have {most:,}. Lower cells."
            )

    def idle_settings(self) -> list[str]:
        return ["replay_rate", "map_tournaments"] if self.arena.is_exact else []

    @cached_property
    def axes(self) -> list[Axis]:
        settings, known = self.settings, self.arena.behaviours
        names = [choose("behaviour", name, known) for name in settings.behaviours] or list(known)[:2]
        if len(set(names)) < len(names) or len(names) > MAX_BEHAVIOURS:
            raise InputError(f"behaviours is {names}. List up to {MAX_BEHAVIOURS}, each once.")
        if len(settings.cells) not in (1, len(names)):
            raise InputError(f"cells is {list(settings.cells)}. Give one number, or one for each of {names}.")
        for name in settings.ranges:
            if choose("behaviour", name, known) not in names:
                raise InputError(f"ranges has {name}, and the map is of {names}. Add it to behaviours, or remove it.")
        cells = settings.cells if len(settings.cells) > 1 else settings.cells * len(names)
        return [self._axis(name, count) for name, count in zip(names, cells, strict=True)]

    def _axis(self, name: str, cells: int) -> Axis:
        behaviour = self.arena.behaviours[name]
        ends = self.settings.ranges.get(name, behaviour.range)
        if ends is None:
            raise InputError(
                f"map-elites needs a range for the behaviour {name}. Set ranges = {{ {name} = [LOW, HIGH] }} under "
                "[evolution], or give the game's Behaviour a range."
            )
        low, high = ends
        largest = max(abs(low), abs(high), 1)
        if not (largest <= _LARGEST_END and high - low >= largest * _NARROWEST_RANGE):
            raise InputError(
                f"The range of {name} is {list(ends)}. Give the lower end and then a clearly higher one, both within "
                f"{_LARGEST_END:g} of 0."
            )
        if behaviour.is_share and (low < 0 or high > 1):
            raise InputError(f"The range of {name} is {list(ends)}. It is a share, so write 60% as 0.6.")
        return Axis(behaviour=name, low=low, high=high, cells=cells, is_share=behaviour.is_share)

    def start(self, genomes: Array) -> Archive:
        behaviours = len(self.axes)
        return Archive(Pool.empty(self.space.size, behaviours), np.full((2, behaviours), np.nan), distinct(genomes))

    def ask(self, state: Archive, seed: Seed) -> Array:
        return state.population

    def tell(self, state: Archive, scored: Scored, seed: Seed) -> Archive:
        rates = np.column_stack([scored.behaviour[axis.behaviour] for axis in self.axes])
        chances = np.column_stack([scored.chances[axis.behaviour] for axis in self.axes])
        seen = np.vstack([state.extremes, rates])
        extremes = np.array([np.fmin.reduce(seen), np.fmax.reduce(seen)])
        results, weights = np.column_stack([scored.fitness, rates]), np.insert(chances, 0, 1, axis=1)
        pool = state.pool.updated(scored.genomes, results, weights)

        is_shown = ~np.isnan(extremes[0])
        pool = pool.only(cells_of(self._shown_axes(extremes), pool.rates[:, is_shown]) != NO_CELL)
        pool = pool.only(self._ranking(pool, extremes).kept)
        ranking = self._ranking(pool, extremes)
        replayed = pool.genomes[ranking.replays(max(int(self.settings.replay_rate * self.sizes.population), 1))]
        parents = pool.genomes[ranking.elites] if len(pool.genomes) else self._nearest_to_grid(scored.genomes, rates)
        children = self._children(parents, self.sizes.population - len(replayed), seed.generator())
        return Archive(pool, extremes, distinct(np.vstack([replayed, children])))

    def elites(self, state: Archive) -> Array:
        """(elites, genes), the best first."""
        return np.asarray(state.pool.genomes[self._ranking(state.pool, state.extremes).elites])

    def kept_parents(self, state: Archive) -> Array | None:
        elites = self.elites(state)
        return elites[: self.sizes.parents] if len(elites) else None

    def shown_axes(self, state: Archive) -> list[Axis]:
        return self._shown_axes(state.extremes)

    def _shown_axes(self, extremes: Array) -> list[Axis]:
        """A role that never has the chance to show a behaviour is mapped by the others."""
        return [axis for axis, lowest in zip(self.axes, extremes[0], strict=True) if not np.isnan(lowest)]

    def _ranking(self, pool: Pool, extremes: Array) -> Ranking:
        is_shown = ~np.isnan(extremes[0])
        return Ranking(pool.showing(is_shown), self._shown_axes(extremes), extremes[:, is_shown], self.arena.is_exact)

    def _nearest_to_grid(self, genomes: Array, rates: Array) -> Array:
        """The parents, while no genome lies within the ranges."""
        lows, highs = np.transpose([(axis.low, axis.high) for axis in self.axes])
        gaps = np.abs(rates - np.clip(rates, lows, highs)) / (highs - lows)
        is_known = ~np.isnan(gaps)
        order = np.lexsort((np.sum(gaps, axis=1, where=is_known), -is_known.sum(axis=1)))
        return np.asarray(genomes[order[: self.sizes.parents]])

    def _children(self, parents: Array, count: int, generator: np.random.Generator) -> Array:
        """Each moves along the line to another parent (Vassiliades and Mouret, 2018), and then mutates in two ways."""
        size, genes = self.space.size, np.arange(self.space.size)
        first, second = parents[generator.integers(len(parents), size=(2, count))]
        children = first + generator.normal(0, _LINE_STEP, (count, 1)) * (second - first)

        # Many genes moved at once may need far smaller steps, so a long genome's children each draw a scale.
        scales = np.clip(_SHORT_GENOME / size, _SMALLEST_SCALE, 1) ** generator.random((count, 1))
        steps = self.settings.step_size * self.space.span * scales
        is_moved = generator.random((count, size)) < self.settings.gene_rate
        children += is_moved * generator.normal(0, steps, (count, size))

        # Separate steps mostly cancel out in behaviour. A stretch of genes that move together changes the style.
        starts, ends = np.sort(generator.integers(size + 1, size=(2, count, 1)), axis=0)
        children += ((starts <= genes) & (genes < ends)) * generator.normal(0, steps / 2)
        return self.space.nearest(children)
