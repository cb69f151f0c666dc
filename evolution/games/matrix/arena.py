"""A game in normal form. A genome has a weight for each strategy, and plays each in proportion to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evolution.core.arena import Arena, Batch, Outcome
from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.findings import Section, TextTable
from evolution.core.players import Mixture, Player, mean_forms
from evolution.core.presets import UNIFORM_FLIPS, WHOLE_HALL
from evolution.core.settings import MAX_POPULATION, Defaults
from evolution.core.spaces import Role, Space
from evolution.games.matrix.settings import MatrixSettings
from evolution.games.matrix.table import Table, is_constant
from evolution.players.exports import from_document
from evolution.search.matchmaking.nash_memory import MOST_MEMBERS

_CELLS_AT_ONCE = 2**21
_NEARLY_ALL = 16  # if one pair of entrants in so many meets, it is quicker to work out every pair
_MOST_SHOWN = 30  # strategies of a role, in a portrait
_SOLVED_EXACTLY = 100  # strategies: beyond this, the linear programme would take most of the time
_EVEN = "even"


def probabilities(genomes: Array) -> Array:
    """(genomes, strategies). A genome with no weight at all plays every strategy alike."""
    weights = np.where(genomes.any(axis=1, keepdims=True), genomes, 1.0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _mean_probabilities(genomes: Array, weights: Array) -> Array:
    return np.asarray(np.einsum("m,ms->s", weights, probabilities(genomes)))


def _expected(payoffs: Array, rows: Array, columns: Array, row_at: Array, column_at: Array) -> Array:
    """(tables,), from each side's (entrants, strategies) of probabilities, and its entrant at each table."""
    if len(rows) < len(columns):  # the product with the payoffs is the costly step
        rows = rows @ payoffs
    else:
        columns = columns @ payoffs.T
    if len(rows) * len(columns) <= _NEARLY_ALL * len(row_at):
        return np.asarray((rows @ columns.T)[row_at, column_at])
    parts = np.array_split(np.arange(len(row_at)), 1 + len(row_at) * rows.shape[1] // _CELLS_AT_ONCE)
    return np.concatenate([np.einsum("ts,ts->t", rows[row_at[part]], columns[column_at[part]]) for part in parts])


def _with_both_payoffs(table: Table, symmetric: bool | None) -> Table:
    """The table with the column player's payoffs too: as they are given, or else as the row player's imply."""
    if len(table.payoffs) == 2:
        return table
    (first,) = table.payoffs
    is_win_table = symmetric is None and table.rows == table.columns and table.is_mirrored()
    return replace(table, payoffs=np.array([first, first.T if symmetric or is_win_table else -first]))


class MatrixArena(Arena):
    name = "matrix"
    settings_model = MatrixSettings
    game_name = "pairing"
    is_exact = True
    draws_seats = True  # seats share a role only if they are alike
    games_per_task = 2**17
    settings: MatrixSettings

    def __init__(self, settings: MatrixSettings | None = None) -> None:
        super().__init__(settings)
        symmetric = self.settings.symmetric
        table = _with_both_payoffs(self.settings.table, symmetric)
        first, second = self.payoffs = tuple(table.payoffs)
        self.names = table.rows, table.columns
        is_mirrored = table.rows == table.columns and table.is_mirrored()
        if symmetric and not is_mirrored:
            raise InputError(
                f"{table.place} is not symmetric: a strategy's payoffs depend on its seat. Leave out symmetric = true."
            )
        if is_mirrored and symmetric is not False:
            self.seats = (0, 0)
            self.roles = (Role("player", Space(size=len(table.rows), labels=table.rows)),)
        else:
            self.seats = (0, 1)
            self.roles = tuple(
                Role(role, Space(size=len(names), labels=tuple(f"{role} {name}" for name in names)))
                for role, names in zip(("row", "column"), self.names, strict=True)
            )
        self.is_zero_sum = is_constant(first + second, first)
        self.par = float(first[0, 0] + second[0, 0]) / 2 if self.is_zero_sum else 0.0
        self.payoff_scale = float(np.abs(table.payoffs).max())

    def play(self, batch: Batch) -> Outcome:
        seated = [np.unique(entrants, return_inverse=True) for entrants in batch.tables.T]
        rows, columns = (mean_forms(batch.entrants, entrants, probabilities) for entrants, _ in seated)
        row_at, column_at = (places for _, places in seated)
        first = _expected(self.payoffs[0], rows, columns, row_at, column_at)
        if self.is_zero_sum:
            second = 2 * self.par - first
        else:
            second = _expected(self.payoffs[1], rows, columns, row_at, column_at)
        means = np.column_stack([first, second])
        return Outcome(payoffs=batch.games * means, squares=batch.games * means**2)

    def rater(self, role: int, opponent: Mixture) -> Callable[[Array], Array]:
        payoffs = self.payoffs[1].T if role else self.payoffs[0]
        earnings = np.einsum("so,o->s", payoffs, _mean_probabilities(opponent.genomes, opponent.weights))
        return lambda genomes: np.einsum("gs,s->g", probabilities(genomes), earnings)

    def merge(self, mixture: Mixture) -> Array:
        by_role = [_mean_probabilities(part, mixture.weights) for part in self.split(mixture.genomes)]
        return np.asarray(np.minimum(np.concatenate(by_role), 1))

    def _by_role(self, player: Player) -> list[Array]:
        """Each role's probabilities."""
        assert isinstance(player.strategy, Mixture)
        return self.split(self.merge(player.strategy))

    def exploitability(self, player: Player) -> float:
        return float(np.mean(self.role_gains(player)))

    def role_gains(self, player: Player) -> tuple[float, float]:
        """Each seat's gain, which is a role's unless the game is symmetric."""
        by_role = self._by_role(player)
        row, column = (by_role[role] for role in self.seats)
        row_earns = np.einsum("rc,c->r", self.payoffs[0], column)
        column_earns = np.einsum("r,rc->c", row, self.payoffs[1])
        return (row * (row_earns.max() - row_earns)).sum(), (column * (column_earns.max() - column_earns)).sum()

    def built_in(self) -> Mapping[str, str]:
        """Where both seats have one role, each strategy is a player too."""
        pure = self.names[0] if len(self.roles) == 1 else ()
        return {_EVEN: "Plays every strategy equally often."} | dict.fromkeys(pure, "Always plays that strategy.")

    def built_in_players(self, name: str) -> Sequence[Player]:
        genes = np.ones(self.size)
        if len(self.roles) == 1 and name in self.names[0]:
            genes = np.eye(1, self.size, self.names[0].index(name))[0]
        return [Player.of_genes(name, genes, self.genome_kind)]

    def export_extras(self, player: Player) -> dict[str, Any]:
        by_role = zip(self.roles, self.names, self._by_role(player), strict=False)
        probabilities = {role.name: dict(zip(names, chances.tolist(), strict=True)) for role, names, chances in by_role}
        return {"probabilities": probabilities}

    def check_export(self, document: Mapping[str, Any], place: str) -> None:
        """Refuse an export whose probabilities were edited. Only the genes play, so the edit would be lost."""
        if "probabilities" not in document:
            return
        _, player = from_document(
            {key: document[key] for key in document if key != "probabilities"}, name="", place=place
        )
        stated, played = document["probabilities"], self.export_extras(player)["probabilities"]
        try:
            agrees = all(
                abs(stated[role][name] - played[role][name]) < 1e-4 for role in played for name in played[role]
            )
        except (KeyError, TypeError):
            agrees = False
        if not agrees:
            raise InputError(
                f"{place} was edited: its probabilities and its genes disagree, and only the genes would play. "
                "Make the change in the genes, and delete 'probabilities' and 'mixture'."
            )

    def portrait(self, player: Player) -> Section:
        rows, text = [], []
        for role, chances in self.export_extras(player)["probabilities"].items():
            played = sorted((name for name in chances if chances[name] >= 5e-5), key=chances.get, reverse=True)
            rows += [[role, name, f"{chances[name]:.2%}"] for name in played[:_MOST_SHOWN]]
            if len(played) > _MOST_SHOWN:
                text.append(
                    f"These are the likeliest of the {len(played):,} that the {role} plays. Its export has all."
                )
        return Section(text=text, tables=[TextTable(columns=["Role", "Strategy", "Probability"], rows=rows)])

    def defaults(self) -> Defaults:
        strategies = max(map(len, self.names))
        nash_memory = {
            "generations": 40,
            "patience": 5,
            "first_responses": "pure",
            "searches": 2 + strategies // 30,
            "response_generations": 6,
            "responses": 2,
            "memory": min(max(strategies * 3 // 2, 50), MOST_MEMBERS),
        }
        if strategies > _SOLVED_EXACTLY:  # solving the archive takes most of the time, so each search adds much
            nash_memory |= {"generations": 20, "searches": 2, "response_generations": 1, "solver_steps": 200}
            nash_memory |= {"population": min(4 * strategies, MAX_POPULATION), "responses": strategies // 20}
        return Defaults(
            method="nash-memory",
            evolution=UNIFORM_FLIPS | {"population": 48, "gene_rate": min(1 / strategies, 0.2)},
            by_method={
                "nash-memory": nash_memory,
                "hall-of-fame": {"generations": 500, **WHOLE_HALL},
                "league": {"answer": "mixture"},
            },
            awareness={"every": 10, "against": [_EVEN]},
        )

    def __str__(self) -> str:
        kind = "general-sum"
        if self.is_zero_sum:
            kind = "constant-sum" if self.par else "zero-sum"
        if len(self.roles) == 1:
            kind = f"symmetric and {kind}"
        return f"{self.settings.table.place} ({len(self.names[0]):,} by {len(self.names[1]):,}, {kind})"
