"""Any game of turns, as evolution sees it. A subclass says where the rules come from."""

import copy
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from evolution.core.abilities import HasPlans, Mergeable, RatesQuickly, ReadsPolicies, Solvable, SolvableByRole
from evolution.core.arena import Arena, Batch, Outcome
from evolution.core.arrays import Array
from evolution.core.behaviour import Behaviour
from evolution.core.errors import InputError, shorten
from evolution.core.findings import Section
from evolution.core.genomes import Genome, hidden_sizes
from evolution.core.players import Entrant, Mixture, Player, Script
from evolution.core.registry import find_part, part_names
from evolution.core.seeds import Seed
from evolution.core.settings import Defaults
from evolution.core.spaces import Role
from evolution.core.text import listed
from evolution.turns import listed_play, table_files
from evolution.turns.defaults import turn_defaults, usual_hidden
from evolution.turns.genomes import SHARED, TABLE, NetworkGenome, TableGenome, TurnGenome
from evolution.turns.host import RandomPlay
from evolution.turns.listing import Tree, Unlisted
from evolution.turns.networks import MOST_LAYERS, MOST_UNITS
from evolution.turns.players import AskedPlayer, FunctionPlayer
from evolution.turns.rules import Rules
from evolution.turns.settings import TRAINING_KEYS, TurnSettings

RANDOM = "random"
_CELLS_A_TASK = 2**22  # of exact payoffs
_DECISIONS_TO_SAMPLE = 2000
_CHOICES = ("choices", "first_actions", "last_actions")


class _Foreign(NamedTuple):
    """A player of another genome than the arena evolves."""

    genome: str
    mixture: Mixture  # of joined genomes


class TurnArena(Arena):
    """The game is loaded on first use, so that listing the games needs neither their libraries nor the time.

    A game that is small enough is *listed*: its tree is walked once. It then has a table as its genome, and an exact judge.
    """

    settings_model: ClassVar[type[TurnSettings]] = TurnSettings
    default_network: ClassVar[str] = "network"
    behaviours = {  # noqa: RUF012
        "first_action_rate": Behaviour("first_actions", per="choices", is_share=True),
        "last_action_rate": Behaviour("last_actions", per="choices", is_share=True),
    }
    _genome_name: str | None = None
    _is_training = False

    @abstractmethod
    def load(self) -> tuple[Rules, Tree | Unlisted]:
        """The game's rules and tree. It is called for each copy of the arena, so it should keep what is slow to make."""

    @cached_property
    def _loaded(self) -> tuple[Rules, Tree | Unlisted]:
        return self.load()

    @cached_property
    def _made(self) -> dict[object, Any]:
        """Genomes by their names, and the tables of functions."""
        return {}

    def __getstate__(self) -> dict[str, Any]:
        """A copy, or a worker, loads the game for itself."""
        return {name: value for name, value in vars(self).items() if name not in ("_loaded", "_made")}

    @property
    def rules(self) -> Rules:
        return self._loaded[0]

    @property
    def tree(self) -> Tree | None:
        return tree if isinstance(tree := self._loaded[1], Tree) else None

    # What every arena has

    @property
    def evolved(self) -> TurnGenome:  # type: ignore[override]
        return self.make_genome(self._genome_name or (TABLE if self.tree else self.default_network))

    @property
    def genome(self) -> str:  # type: ignore[override]
        return self.evolved.name

    @property
    def roles(self) -> Sequence[Role]:  # type: ignore[override]
        return self.evolved.roles

    @property
    def seats(self) -> Sequence[int]:  # type: ignore[override]
        return self.evolved.seats

    @property
    def is_exact(self) -> bool:  # type: ignore[override]
        return self.tree is not None and getattr(self.settings, "payoffs", "exact") == "exact"

    @property
    def game_name(self) -> str:  # type: ignore[override]
        return "pairing" if self.is_exact and self.genome == TABLE else "game"

    @property
    def is_zero_sum(self) -> bool:  # type: ignore[override]
        return self.rules.total is not None

    @property
    def par(self) -> float:  # type: ignore[override]
        return (self.rules.total or 0.0) / self.rules.players

    @property
    def python_code(self) -> object:  # type: ignore[override]
        return None if self.tree or self.rules.compiled else type(self)

    @property
    def lacked_abilities(self) -> Sequence[type]:  # type: ignore[override]
        of_tables = Mergeable, RatesQuickly, HasPlans, ReadsPolicies
        return () if self.genome == TABLE else of_tables if self.tree else (Solvable, SolvableByRole, *of_tables)

    @property
    def games_per_task(self) -> int:  # type: ignore[override]
        return max(_CELLS_A_TASK // self.size, 1) if self.is_exact else self._games_in(seconds=0.05)

    @property
    def games_to_score(self) -> int:  # type: ignore[override]
        return min(max(self._games_in(seconds=2), 20), 20_000)

    games_to_score_invader = games_to_score

    @property
    def games_to_compare(self) -> int:  # type: ignore[override]
        return 200_000 if self.game_name == "pairing" else 2_000_000 if self.tree else self._games_in(seconds=10)

    games_to_exploit = games_to_compare

    def _games_in(self, *, seconds: float) -> int:
        """Roughly, on one core. It goes by the game's size and not by a clock, so that every machine cuts work alike."""
        if self.tree:
            return int(seconds * 10_000_000)
        a_decision = self.rules.microseconds + (self.rules.observation_size + self.rules.actions) / 400
        return max(round(float(f"{seconds * 1e6 / a_decision / self.random_play.decisions:.1g}")), 1)

    def defaults(self) -> Defaults:
        return turn_defaults(
            self.evolved, is_exact=self.is_exact, games_a_second=self._games_in(seconds=100) / 100, judges=self.judges()
        )

    def judges(self) -> list[str]:
        """The opponents of the global test."""
        return ["uniform" if self.tree else RANDOM]

    @cached_property
    def random_play(self) -> RandomPlay:
        from evolution.turns.engines import play_games  # exact games never need numba, which is slow to import
        from evolution.turns.seating import Seating

        nobody, games = Seating([[None]] * self.rules.players), 4
        while True:
            occupants = np.zeros((games, self.rules.players), np.int64)
            payoffs, record = play_games(
                self.rules, nobody, occupants, Seed(0).tables(games), expected_decisions=100 * games
            )
            if not np.isfinite(record.observations).all():
                raise self.rules.not_finite()
            if max(len(record.games), games) >= _DECISIONS_TO_SAMPLE // 4:
                break
            games *= 4
        spread = float(np.sqrt(np.mean((payoffs - payoffs.mean()) ** 2)))
        squared_inputs = float(np.sum(record.observations.astype(float) ** 2)) / max(len(record.games), 1)
        return RandomPlay(spread or 1.0, max(len(record.games) / games, 1), squared_inputs)

    def in_training(self) -> Self:
        arena = copy.copy(self)
        arena._is_training = True
        return arena

    @property
    def most_openings(self) -> int:
        """Self-play would narrow to a few lines of a large game. In a listed one, openings would only bias the result."""
        if not self._is_training or self.tree:
            return 0
        stated: int | None = getattr(self.settings, "openings", None)
        return int(self.random_play.decisions / 2) if stated is None else stated

    # Genomes

    def genomes(self) -> Mapping[str, Callable[[], Genome]]:
        return {name: partial(self.make_genome, name) for name in ("table", "network", f"{SHARED}network")}

    def make_genome(self, name: str) -> TurnGenome:
        if name not in self._made:
            self._made[name] = self._new_genome(name)
        genome: TurnGenome = self._made[name]
        return genome

    def _new_genome(self, name: str) -> TurnGenome:
        if name in (TABLE, "table"):
            if isinstance(unlisted := self._loaded[1], Unlisted):
                raise InputError(
                    f"{self.rules.name} cannot have a table, since {unlisted.reason}. Choose --genome network."
                )
            return TableGenome(self)
        network = name.removeprefix(SHARED)
        hidden = hidden_sizes(network, most_layers=MOST_LAYERS, most_units=MOST_UNITS)
        if network != "network" and not hidden:
            raise InputError(
                f"There is no {self.name} genome {shorten(name)!r}. Choose table, network or {SHARED}network. A network's "
                "hidden sizes may follow its name, as in network-64-32."
            )
        if not self.rules.observation_size:
            raise InputError(
                f"{self.rules.name} gives no observation tensor for a network to read. Choose --genome table."
            )
        return NetworkGenome(
            self, hidden or usual_hidden(self.rules, is_listed=bool(self.tree)), is_shared=name != network
        )

    def set_genome(self, genome: Genome) -> None:
        self._genome_name = genome.name

    # Players

    def built_in(self) -> Mapping[str, str]:
        functions = dict.fromkeys(part_names("opponent"), "A registered function.")
        return {"uniform": "Takes each legal action equally often.", RANDOM: "The same as uniform.", **functions}

    def built_in_players(self, name: str) -> Sequence[Player]:
        if name in part_names("opponent"):
            function = FunctionPlayer(name, find_part("opponent", name))
            return [Player(name, Script(function, {"opponent": name}, is_python=self.tree is None))]
        if self.tree is None:
            return [Player(name, Script(None))]
        table = TableGenome(self)
        return [Player.of_genes(name, table.blank_genes(), replace(self.genome_kind, genome=TABLE))]

    def read_script(self, document: dict[str, Any], place: str) -> Player:
        if not isinstance(name := document.get("opponent"), str):
            return super().read_script(document, place)
        find_part("opponent", name)
        return self.built_in_players(name)[0]

    def entrant(self, player: Player, role: int) -> Entrant:
        if isinstance(player.strategy, Mixture) and player.kind and player.kind.genome != self.genome:
            return Script(_Foreign(player.kind.genome, player.strategy))
        return super().entrant(player, role)

    def receive(self, player: Player, home: Arena) -> Player:
        assert isinstance(home, TurnArena)
        if isinstance(player.strategy, Script):
            return player
        kind = replace(self.genome_kind, genome=home.genome)
        if home.genome == TABLE and self.tree and home.tree:
            return player.reordered(table_files.gene_places(self.tree, home.tree, player.name, home, self), kind)
        if home.settings.model_dump(exclude=TRAINING_KEYS) != self.settings.model_dump(exclude=TRAINING_KEYS):
            raise InputError(f"{player.name} was made for {home}, and does not fit {self}. Use its own settings.")
        return replace(player, strategy=replace(player.strategy, kind=kind))

    def adopt(self, player: Player) -> Array | None:
        if self.genome == TABLE:
            return np.concatenate([self._merged(player, seat) for seat in self.seats])
        is_alike = isinstance(player.strategy, Mixture) and (player.kind or self.genome_kind).genome == self.genome
        return player.genes if is_alike else None

    def _genes_in_seat(self, entrant: Entrant, seat: int) -> tuple[TurnGenome, Mixture] | AskedPlayer | None:
        """One role's genomes with their genome, or else a script's body."""
        if isinstance(entrant, Mixture):
            return self.evolved, entrant
        if not isinstance(entrant.body, _Foreign):
            return entrant.body  # type: ignore[no-any-return]
        genome, mixture = self.make_genome(entrant.body.genome), entrant.body.mixture
        return genome, Mixture(genome.of_seat(mixture.genomes, seat), mixture.weights)

    def _table(self, entrant: Entrant, seat: int) -> Mixture:
        """In a listed game, table genes that play as the entrant does in a seat."""
        assert self.tree is not None
        if isinstance(seated := self._genes_in_seat(entrant, seat), tuple):
            genome, mixture = seated
            return (
                mixture if genome.name == TABLE else Mixture(genome.table_genes(mixture.genomes, seat), mixture.weights)
            )
        assert isinstance(seated, FunctionPlayer)
        if (seated, seat) not in self._made:
            self._made[seated, seat] = Mixture.even(seated.table_genes(self.tree, seat, self.rules.actions)[None])
        table: Mixture = self._made[seated, seat]
        return table

    def _occupant(self, entrant: Entrant, seat: int) -> Any:
        from evolution.turns.seating import SeatedNetworks

        if not isinstance(seated := self._genes_in_seat(entrant, seat), tuple):
            return seated
        assert isinstance(seated[0], NetworkGenome)
        return SeatedNetworks(seated[0].shape, seated[1])

    def table_of(self, player: Player, seat: int) -> Mixture:
        return self._table(self.entrant(player, self.seats[seat]), seat)

    def occupant_of(self, player: Player, seat: int) -> Any:
        return self._occupant(self.entrant(player, self.seats[seat]), seat)

    def _merged(self, player: Player, seat: int) -> Array:
        assert self.tree is not None
        return listed_play.merged(self.tree, seat, self.table_of(player, seat))

    # Play

    def play(self, batch: Batch) -> Outcome:
        seated, places = zip(*(np.unique(column, return_inverse=True) for column in batch.tables.T), strict=True)
        occupants, in_seat = np.column_stack(places), self._table if self.tree else self._occupant
        by_seat = [[in_seat(batch.entrants[index], seat) for index in indices] for seat, indices in enumerate(seated)]
        if self.tree is None:
            return self._play_unlisted(batch, by_seat, occupants)
        if self.is_exact:
            outcome = listed_play.play_exactly(self.tree, by_seat, occupants, batch.games)
        else:
            outcome = listed_play.play_sampled(self.tree, by_seat, occupants, batch)
        if not batch.counted_seats:
            return outcome
        counts = batch.games * listed_play.expected_choices(self.tree, by_seat, occupants)
        return replace(outcome, counts=dict(zip(_CHOICES, counts, strict=True)))

    def _play_unlisted(self, batch: Batch, by_seat: Sequence[Sequence[Any]], occupants: Array) -> Outcome:
        from evolution.turns.engines import count_choices, play_games
        from evolution.turns.seating import Seating

        seeds = (batch.seeds[:, None] + np.arange(batch.games, dtype=np.uint64)).ravel()
        room = int(2 * len(seeds) * self.random_play.decisions) if batch.counted_seats else 0
        played = play_games(
            self.rules,
            Seating(by_seat),
            occupants.repeat(batch.games, axis=0),
            seeds,
            most_openings=self.most_openings,
            expected_decisions=room,
        )
        by_table = (len(occupants), batch.games, self.rules.players)
        counts = (
            {
                name: each.reshape(by_table).sum(axis=1)
                for name, each in zip(_CHOICES, count_choices(played), strict=True)
            }
            if room
            else {}
        )
        payoffs = played.payoffs.reshape(by_table)
        return Outcome(payoffs=payoffs.sum(axis=1), squares=(payoffs**2).sum(axis=1), counts=counts)

    # What only a listed game can do

    def exploitability(self, player: Player) -> float:
        return max(float(np.mean(self._seat_gains(player))), 0)

    def role_gains(self, player: Player) -> list[float]:
        return list((np.bincount(self.seats, self._seat_gains(player)) / np.bincount(self.seats)).tolist())

    def _seat_gains(self, player: Player) -> list[float]:
        form = self.evolved.tree.form
        return form.gains([choices.mean_plan(self.table_of(player, seat)) for seat, choices in enumerate(form.choices)])

    @property
    def payoff_spread(self) -> float:
        return float(np.ptp(self.evolved.tree.form.endings.returns))

    def plans(self, role: int, genomes: Array) -> Array:
        return self.evolved.tree.form.choices[role].plans(genomes).T

    def plan_earnings(self, role: int, plans: Sequence[Array]) -> Array:
        return self.evolved.tree.form.earnings(role, plans)

    def rater(self, role: int, opponent: Mixture) -> Callable[[Array], Array]:
        form = self.evolved.tree.form
        plan, choices = form.choices[1 - role].mean_plan(opponent), form.choices[role]
        earnings = form.earnings(role, [plan, plan])  # the role's own place is not read
        return lambda genomes: np.einsum("b,bg->g", earnings, choices.plans(genomes))

    def merge(self, mixture: Mixture) -> Array:
        parts = zip(self.evolved.tree.form.choices, self.split(mixture.genomes), strict=True)
        return np.concatenate([choices.merged(Mixture(genomes, mixture.weights)) for choices, genomes in parts])

    def read_policy(self, policy: Mapping[str, Any], place: str) -> Array:
        return table_files.read_policy(self.evolved.tree, policy, place, self)

    # Reports and exports

    def __str__(self) -> str:
        """The settings in words, without those for training that are left as they were."""
        return ", ".join(f"{name} {value}" for name, value in self.settings.model_dump().items()) or "no settings"

    def export_extras(self, player: Player) -> dict[str, Any]:
        extras: dict[str, Any] = {}
        if self.tree:
            extras["policy"] = table_files.written_policy(
                self.tree, [self._merged(player, seat) for seat in range(len(self.seats))]
            )
        if isinstance(genome := self.evolved, NetworkGenome):
            assert player.genes is not None
            by_seat = [
                genome.shape.for_seat(genome.of_seat(player.genes, seat), seat) for seat in range(len(self.seats))
            ]
            extras["layers"] = [
                [{"weights": layer[:-1].tolist(), "biases": layer[-1].tolist()} for layer in layers]
                for layers in by_seat
            ]
        return extras

    def check_export(self, document: Mapping[str, Any], place: str) -> None:
        """Only the genes play, so an edit to the policy or the layers would be lost in silence."""
        try:
            champion = Player.of_genes("", document["genes"])
            members = document.get("mixture") or [{"genes": document["genes"], "weight": 1.0}]
            genomes, weights = (np.array([member[key] for member in members], float) for key in ("genes", "weight"))
        except (KeyError, TypeError, ValueError):
            return  # the reader of genes says what is wrong with them
        if (
            genomes.shape[1:] != (self.size,)
            or len(document["genes"]) != self.size
            or not document.keys() & {"policy", "layers"}
        ):
            return
        player = champion if self.genome == TABLE else Player("", Mixture(genomes, weights), champion.genes)
        written = self.export_extras(player)
        if "layers" in written and document.get("layers", written["layers"]) != written["layers"]:
            raise InputError(
                f"{place} was edited: its layers and its genes disagree, and only the genes play. Delete the layers."
            )
        if "policy" in written and isinstance(document.get("policy"), dict):
            played, stated = (self.read_policy(each["policy"], place) for each in (written, document))
            if not np.allclose(played, stated, atol=1e-3 if "layers" in written else 1e-4):
                cure = "delete genes and mixture" if self.genome == TABLE else "give it in a file of its own"
                raise InputError(f"{place} was edited: its policy and its genes disagree. To play the policy, {cure}.")

    def portrait(self, player: Player) -> Section:
        if isinstance(genome := self.evolved, NetworkGenome):
            shape, whose = genome.shape, "for each seat" if len(self.roles) > 1 else "for all the seats"
            sizes = f"{shape.inputs:,} inputs, hidden layers of {listed(list(map(str, shape.hidden)))} units, and {shape.actions:,} actions"
            return Section(text=[f"One network {whose}, with {sizes}. Its export has the layers."])
        states = listed([f"{len(choices.states):,}" for choices in genome.tree.form.choices])
        return Section(text=[f"A behaviour strategy for {states} information states. Its export has the policy."])
