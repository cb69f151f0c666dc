"""What a run's run.json, result.json and checkpoint hold."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import tomli_w
from pydantic import BaseModel, Field, model_validator

from evolution.core.arrays import Array
from evolution.core.findings import Section
from evolution.core.style_maps import StyleMap
from evolution.files.disk import (
    CONFIG_HEAD,
)
from evolution.files.history import history_columns, role_columns

FORMAT = 3
POPULATION_BYTES = 10**8  # the most that a run keeps of its populations' genomes
BUDGET_SLACK = 0.05  # a gap in games, as a share, that is too small to mention
_CONFIG_HEAD = CONFIG_HEAD + ", for `evopoker evolve {} --config`. `resume` reads run.json instead.\n"


class Display(BaseModel):
    """What the plots need to know of the game."""

    payoff_name: str
    game_name: str
    is_share: bool
    par: float
    has_par: bool = True  # equals get `par`, as they need not where a table's total varies
    gene_labels: list[str]  # empty where the genes are too many to plot
    gene_lows: list[float]
    gene_highs: list[float]
    awareness: list[str]
    roles: list[str] = Field(default_factory=list)  # the roles that have columns of their own in the history
    measures: list[str] = Field(default_factory=list)
    answer_note: str = ""  # a sentence, if the result passes over what the matchmaking keeps
    settings: str = ""  # the game's, in words
    about: dict[str, str] = Field(default_factory=dict)  # the built-in players that the run names

    @property
    def columns(self) -> list[str]:
        """The columns of history.csv."""
        return history_columns(len(self.awareness), self.roles, self.measures)

    @property
    def measure_names(self) -> list[str]:
        """Each measure's name and, with several roles, the names of its columns for each role."""
        return list(dict.fromkeys(each for name in self.measures for each in (name, *role_columns(name, self.roles))))

    def curve(self, history: Mapping[str, Array], name: str) -> Array | None:
        """A column of the history or, for a measure that has one for each role, their mean."""
        if name in self.measures:
            return np.asarray(np.mean([history[column] for column in role_columns(name, self.roles)], axis=0))
        return history.get(name)

    @model_validator(mode="after")
    def _has_every_bound(self) -> "Display":
        if not len(self.gene_labels) == len(self.gene_lows) == len(self.gene_highs):
            raise ValueError("its genes' labels, lows and highs differ in number. Restore it from a copy of the run")
        return self


class Manifest(BaseModel):
    """The keys of run.json."""

    format: int = FORMAT
    game: str
    rules_version: int
    versions: dict[str, str]
    config: dict[str, Any]
    players: dict[str, list[dict[str, Any]]]  # everyone whom the configuration names, so that no file is needed again
    groups: list[str] = Field(default_factory=list)  # the names in `players` whose players each fill a table
    display: Display
    digests: dict[str, str] | None = None  # of a user's parts and files, if they were recorded
    opened: dict[str, str] | None = None  # digests by path, of what a user's parts were seen to open
    changes: list[str] = Field(default_factory=list)  # changes to a user's parts, despite which the run was resumed
    sources: dict[str, str] = Field(default_factory=dict)  # the layer that gave each setting, as in "evolution.seed"

    @property
    def evolution_tables(self) -> list[dict[str, Any]]:
        """[evolution], and each [evolution.roles.NAME]."""
        roles = self.config["evolution"].get("roles")
        by_role = roles.values() if isinstance(roles, dict) else ()
        return [self.config["evolution"], *(table for table in by_role if isinstance(table, dict))]

    def config_text(self) -> str:
        """config.toml: every setting, with a comment that names the layer that gave it."""
        lines, table = [], ""
        for line in tomli_w.dumps(self.config).split("\n"):
            table = line.strip("[]") if line.startswith("[") else table
            source = self.sources.get(f"{table}.{line.partition(' = ')[0]}".replace('"', ""))
            lines.append(f"{line}  # {' '.join(source.split())}" if source else line)
        return _CONFIG_HEAD.format(self.game) + "\n".join(lines)


class FinalScore(BaseModel):
    """The result against one opposition, on fresh deals."""

    against: str
    met_in_selection: bool
    figures: dict[str, int | float]
    summary: str
    remarks: list[str]
    mean: float | None
    share: float | None = None  # of the games in selection, for a table that was drawn
    roles: dict[str, str] = Field(default_factory=dict)  # each role's `summary`, if there are several

    @property
    def is_exact(self) -> bool:
        return self.figures.get("low") == self.figures.get("high")


class Result(BaseModel):
    """The keys of result.json."""

    format: int = FORMAT
    generations: int
    games: int
    player: dict[str, Any]
    exploitability: float | None = None
    scores: list[FinalScore]
    over_tables: FinalScore | None = None  # the weighted mean, if several were drawn from
    portrait: Section
    maps: list[StyleMap] = Field(default_factory=list)  # of `map-elites`: one for each role


@dataclass(frozen=True)
class Checkpoint:
    generation: int
    games: int
    idle: int
    state: dict[str, Array]
