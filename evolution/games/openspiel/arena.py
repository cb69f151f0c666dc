"""An OpenSpiel game, as evolution sees it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from evolution.core.arena import Arena, Batch, Outcome
from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.core.findings import Section
from evolution.core.players import Mixture, Player, mean_forms
from evolution.core.settings import Defaults
from evolution.core.spaces import Role, Space
from evolution.core.text import listed
from evolution.games.openspiel.game_files import SpielSettings
from evolution.games.openspiel.playing import play_tables
from evolution.players.exports import checked_genes
from evolution.search.default_method import matchmaking_by_seats

if TYPE_CHECKING:
    from evolution.games.openspiel.sequence_form import SequenceForm

_CELLS_A_TASK = 2**22
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_SOLVED_EXACTLY = 100  # genes: beyond this, the linear programme would take most of the time


class OpenSpielArena(Arena):
    name = "openspiel"
    settings_model = SpielSettings
    settings: SpielSettings

    def __init__(self, settings: SpielSettings | None = None) -> None:
        super().__init__(settings)
        self.is_exact = self.settings.payoffs == "exact"
        self.game_name = "pairing" if self.is_exact else "game"
        self.games_to_compare = 200_000 if self.is_exact else 2_000_000

    @property
    def form(self) -> "SequenceForm":
        """Walked on first use, so that listing the games needs neither the extra nor the time."""
        return self.settings.form

    @property
    def roles(self) -> Sequence[Role]:  # type: ignore[override]
        return [
            Role(_ORDINALS[seat] if seat < len(_ORDINALS) else f"player {seat + 1}", Space(size=choices.size))
            for seat, choices in enumerate(self.form.choices)
        ]

    @property
    def seats(self) -> Sequence[int]:  # type: ignore[override]
        return tuple(range(len(self.form.choices)))

    @property
    def is_zero_sum(self) -> bool:  # type: ignore[override]
        return self.form.total is not None

    @property
    def par(self) -> float:  # type: ignore[override]
        return (self.form.total or 0.0) / len(self.seats)

    @property
    def payoff_spread(self) -> float:
        return float(np.ptp(self.form.endings.returns))

    @property
    def games_per_task(self) -> int:  # type: ignore[override]
        return max(_CELLS_A_TASK // self.size, 1)

    def plans(self, role: int, genomes: Array) -> Array:
        return self.form.choices[role].plans(genomes).T

    def plan_earnings(self, role: int, plans: Sequence[Array]) -> Array:
        return self.form.earnings(role, plans)

    def play(self, batch: Batch) -> Outcome:
        def seated(seat: int) -> Array:
            return mean_forms(batch.entrants, batch.tables[:, seat], partial(self.plans, seat))

        form = self.form
        if not (self.is_exact and form.duel):
            return play_tables(form.endings, [seated(seat) for seat in self.seats], batch, is_exact=self.is_exact)
        earnings = mean_forms(
            batch.entrants, batch.tables[:, 1], lambda genomes: (form.duel[0] @ form.choices[1].plans(genomes)).T
        )
        return Outcome.of_exact_duels(np.einsum("ij,ij->i", seated(0), earnings), batch.games)

    def rater(self, role: int, opponent: Mixture) -> Callable[[Array], Array]:
        plan, choices = self.form.choices[1 - role].mean_plan(opponent), self.form.choices[role]
        earnings = self.form.earnings(role, [plan, plan])  # the role's own place is not read
        return lambda genomes: np.einsum("b,bg->g", earnings, choices.plans(genomes))

    def _by_role(self, mixture: Mixture) -> list[Mixture]:
        return [Mixture(genomes, mixture.weights) for genomes in self.split(mixture.genomes)]

    def merge(self, mixture: Mixture) -> Array:
        return np.concatenate(
            [choices.merged(part) for choices, part in zip(self.form.choices, self._by_role(mixture), strict=True)]
        )

    def exploitability(self, player: Player) -> float:
        assert isinstance(player.strategy, Mixture)
        parts = zip(self.form.choices, self._by_role(player.strategy), strict=True)
        return max(self.form.nash_conv([choices.mean_plan(part) for choices, part in parts]) / len(self.seats), 0)

    def receive(self, player: Player, home: Arena) -> Player:
        """A gene belongs to an information state, so a player fits only a game with the same states and actions."""
        assert isinstance(home, OpenSpielArena)
        if len(home.seats) != len(self.seats):
            raise InputError(
                f"{player.name} was made for {home}, which has {len(home.seats)} players, and {self} has "
                f"{len(self.seats)}. Use its own settings, or evolve a player for these."
            )
        places: list[int] = []
        for here, there in zip(self.form.choices, home.form.choices, strict=True):
            ours, theirs = ({(name, state.actions) for name, state in side.states.items()} for side in (here, there))
            if ours != theirs:
                raise InputError(
                    f"{player.name} was made for {home}, and does not fit {self}: they differ in the information "
                    f"state {shorten(min(ours ^ theirs)[0])!r}. Use its own settings, or evolve a player for these."
                )
            places += (len(places) + here.gene_places(there)).tolist()
        return player.reordered(places, self.genome_kind)

    def built_in(self) -> Mapping[str, str]:
        return {"uniform": "Takes each legal action equally often."}

    def built_in_players(self, name: str) -> Sequence[Player]:
        genes = [choices.genes(lambda _, actions: np.ones(len(actions))) for choices in self.form.choices]
        return [Player.of_genes(name, np.concatenate(genes), self.genome_kind)]

    def export_extras(self, player: Player) -> dict[str, Any]:
        assert isinstance(player.strategy, Mixture)
        parts = zip(self.form.choices, self.split(self.merge(player.strategy)), strict=True)
        policy = {name: chances for choices, genes in parts for name, chances in choices.policy(genes).items()}
        return {
            "policy": {
                name: {str(action): chance for action, chance in chances.items()} for name, chances in policy.items()
            }
        }

    def read_policy(self, policy: Mapping[str, Any], place: str) -> Array:
        known = {name for choices in self.form.choices for name in choices.states}
        if strays := [name for name in policy if name not in known] + [name for name in known if name not in policy]:
            raise InputError(
                f"{place} is no policy for {self}: they differ in the information state {shorten(str(strays[0]))!r}. "
                "Give every state, and name the policy's own game under [game]."
            )
        return np.concatenate([choices.genes(partial(_chances, policy, place)) for choices in self.form.choices])

    def check_export(self, document: Mapping[str, Any], place: str) -> None:
        if not (isinstance(document.get("policy"), dict) and document.get("genes")):
            return
        stored = self.export_extras(Player.of_genes("", checked_genes(self, document["genes"], place)))["policy"]
        if not np.allclose(self.read_policy(stored, place), self.read_policy(document["policy"], place), atol=1e-4):
            raise InputError(
                f"{place} was edited: its policy and its genes disagree. To play the policy, delete genes and mixture."
            )

    def portrait(self, player: Player) -> Section:
        states = listed([f"{len(choices.states):,}" for choices in self.form.choices])
        return Section(text=[f"A behaviour strategy for {states} information states. Its export has the policy."])

    def defaults(self) -> Defaults:
        genes = max(role.space.size for role in self.roles)
        breeding = {"crossover": 1.0, "crossover_operator": "uniform", "mutation": 1.0, "mutation_operator": "flip"}
        by_method: dict[str, dict[str, Any]] = {
            "nash-memory": {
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
            },
            "hall-of-fame": {"answer": "hall", "hall_rate": 1.0},
            "league": {"answer": "mixture"},
        }
        if len(self.seats) > 2 or not self.is_zero_sum:  # each solution is a search, which takes most of the time
            by_method["nash-memory"] |= {"generations": 30, "searches": 5, "solver_steps": 300}
        if not self.is_exact:  # for the same games, many short searches get further than a few long ones
            by_method["nash-memory"] |= {
                "generations": 80 if len(self.seats) == 2 else 30,
                "population": 24,
                "searches": 1,
                "response_generations": min(3 + genes // 100, 20),
                "tournaments": 500,
            }
        return Defaults(
            method=matchmaking_by_seats(self),
            evolution=breeding | {"population": 48, "gene_rate": min(6 / genes, 0.2)},
            by_method=by_method,
            awareness={"every": 10, "against": ["uniform"]},
        )

    def __str__(self) -> str:
        return self.settings.name if self.is_exact else f"{self.settings.name}, sampled payoffs"


def _chances(policy: Mapping[str, Any], place: str, name: str, actions: tuple[int, ...]) -> Array:
    """From {action: probability}, or from the pairs that OpenSpiel gives."""
    with suppress(TypeError, ValueError):
        given = {int(action): float(chance) for action, chance in dict(policy[name]).items()}
        chances = np.array([given.pop(action, 0.0) for action in actions])
        if chances.min() >= 0 and abs(chances.sum() - 1) < 1e-3 and not any(given.values()):
            return np.asarray(chances / chances.sum())
    raise InputError(
        f"{place}: at {shorten(name)!r} it has {shorten(repr(policy[name]))}. "
        f"Give probabilities that add up to 1 for the actions {', '.join(map(str, actions))}."
    )
