"""Genomes that give a range for each of some situations: a user's, and the paper's 16 genes."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import Any, ClassVar

import numpy as np

from evolution.core.arena import Wanted
from evolution.core.arrays import Array
from evolution.core.errors import InputError, validated
from evolution.core.findings import Grid, Picture, Section, TextTable
from evolution.core.players import Mixture, Player
from evolution.core.spaces import Role, Space
from evolution.games.holdem.genomes.genome import Recorder, TournamentGenome
from poker.holdem.cards.deck import HAND_NAMES, HANDS, share_of_holdings
from poker.holdem.cards.groups import GROUP_OF_HAND, GROUPS
from poker.holdem.cards.notation import format_range, parse_range
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies import forms
from poker.holdem.strategies.forms import Chromosomes, RuleIndex
from poker.holdem.strategies.gene_lookup import FIRST_LATE_LEVEL, GENES, LARGE_M
from poker.holdem.strategies.gene_uses import GeneUses
from poker.holdem.strategies.rules import MAX_RULES, Conditions, index_rules, rule_ranges

_TITLE_WIDTH = 34
_MOST_GRIDS = 48


class HoldemGenome(TournamentGenome):
    """A genome that gives a range for each of some situations, and plays in the compiled engine.

    A subclass needs a `name` and `factors`. Conditions or ranges that make no sense are an `InputError`.

    Attributes:
        name: What `genome=` calls it.
        factors: Each maps labels to the conditions of a rule file. The situations are all their combinations, the
            last factor changing fastest, up to 200. The first that fits decides, and with none the player folds.
        space: The genes. By default each situation has one, from 0 to 13: how many groups of hands go all-in.

    Example:
        >>> class Short(HoldemGenome):
        ...     name = "short-or-deep"
        ...     factors = [{"short": {"big_blinds_under": 10}, "deep": {}}]
        >>> _ = register(Short)
        >>> run = evolve(genome="short-or-deep", method="league", population=10, generations=2, plots=None)
        >>> run.manifest.display.gene_labels
        ['short', 'deep']
    """

    factors: ClassVar[Sequence[Mapping[str, Mapping[str, Any]]]]
    space: Space

    def __init__(self, structure: Structure) -> None:
        super().__init__(structure)
        self.situations = _situations(self.name, getattr(self, "factors", None))
        if not hasattr(self, "space"):
            self.space = Space(size=len(self.situations), high=GROUPS, whole=True, labels=tuple(self.situations))
        has_a_gene_each = (self.space.size, self.space.highs.min() > 1) == (len(self.situations), True)
        if type(self).ranges is HoldemGenome.ranges and not has_a_gene_each:
            raise InputError(
                f"The genome {self.name} has a space of its own, so add a method ranges(self, genes) that says what its genes mean."
            )

    @property
    def definition(self) -> dict[str, Any] | None:
        return {label: rule.model_dump(exclude_none=True) for label, rule in self.situations.items()}

    def ranges(self, genes: Array) -> Array | Sequence[str]:
        """(situations, 169): each hand's chance of going all-in, in the order of `HANDS`. Or a range text for each."""
        return np.asarray(genes[:, None] >= GROUP_OF_HAND)

    @property
    def role(self) -> Role:
        return Role("player", self.space)

    def _chances(self, genes: Array) -> Array:
        given = self.ranges(genes)
        try:
            chances = np.array(given if isinstance(given, np.ndarray) else [_range(hands) for hands in given], float)
        except ValueError as error:
            raise InputError(f"The ranges of the genome {self.name} cannot be read: {error}") from None
        if chances.shape != (len(self.situations), HANDS) or not 0 <= chances.min() <= chances.max() <= 1:
            raise InputError(
                f"The genome {self.name} gave ranges of shape {chances.shape}, from {chances.min(initial=np.inf):g} to {chances.max(initial=-np.inf):g}. "
                f"Its ranges must be {len(self.situations)} rows of {HANDS} chances from 0 to 1, or as many range texts."
            )
        return chances

    def player(self, mixture: Mixture) -> forms.Compilable:
        return rule_ranges(self._index, np.array([self._chances(genes) for genes in mixture.genomes]), mixture.weights)

    @cached_property
    def _index(self) -> RuleIndex:
        return index_rules(tuple(self.situations.values()), self.structure)

    def __getstate__(self) -> dict[str, Any]:
        """A worker finds the index in its own cache, which keeps one copy for all its tasks."""
        return {name: value for name, value in vars(self).items() if name != "_index"}

    def portrait(self, player: Player) -> Section:
        assert player.genes is not None
        has_a_gene_each = type(self).ranges is HoldemGenome.ranges
        rows, grids = [], []
        for number, (label, chances) in enumerate(zip(self.situations, self._chances(player.genes), strict=True), 1):
            share = f"{share_of_holdings(chances):.0%}"
            value = [f"{player.genes[number - 1]:g}"] if has_a_gene_each else []
            rows.append([str(number), label, *value, share, format_range(chances) or "never"])
            title = textwrap.fill(f"{number}. {label}: {share}", _TITLE_WIDTH)
            grids.append(Grid(title=title, names=list(HAND_NAMES), values=chances))
        columns = ["Gene", "Situation", "Value"] if has_a_gene_each else ["", "Situation"]
        caption = "The hands that go all-in in each situation. Suited hands are above the diagonal."
        picture = Picture(name="ranges", caption=caption, panels=list(grids[:_MOST_GRIDS]), columns=min(len(grids), 4))
        return Section(tables=[TextTable(columns=[*columns, "Holdings", "All-in with"], rows=rows)], pictures=[picture])

    def ranges_text(self, player: Player) -> str:
        lines = []
        for label, chances in zip(self.situations, self._mean_chances(player), strict=True):
            lines += [f"# {label}: {share_of_holdings(chances):.1%} of holdings", format_range(chances)]
        return "\n".join(lines) + "\n"

    def viewer_data(self, player: Player) -> dict[str, Any]:
        return {
            "kind": "rules",
            "rules": [rule.model_dump(exclude_none=True) for rule in self.situations.values()],
            "ranges": self._mean_chances(player).tolist(),
        }

    def _mean_chances(self, player: Player) -> Array:
        assert isinstance(player.strategy, Mixture)
        by_member = np.array([self._chances(genes) for genes in player.strategy.genomes])
        return np.tensordot(player.strategy.weights, by_member, 1)


def _range(hands: str | Array) -> Array:
    return _parsed(hands) if isinstance(hands, str) else np.asarray(hands)


_parsed = lru_cache(maxsize=4096)(parse_range)


def _situations(name: str, factors: Any) -> dict[str, Conditions]:
    is_well_formed = isinstance(factors, Sequence) and all(
        isinstance(factor, Mapping) and all(isinstance(rule, Mapping) for rule in factor.values()) for factor in factors
    )
    if not is_well_formed or not factors or not 1 <= math.prod(map(len, factors)) <= MAX_RULES:
        raise InputError(
            f"The genome {name} needs factors that combine into 1 to {MAX_RULES} situations, "
            'such as factors = [{"short": {"m_at_most": 5}, "deep": {}}].'
        )
    situations: dict[str, Conditions] = {}
    stated: dict[str, dict[str, Any]] = {}
    for choices in product(*(factor.items() for factor in factors)):
        label = ", ".join(label for label, _ in choices)
        conditions = {key: value for _, chosen in choices for key, value in chosen.items()}
        if len(conditions) < sum(len(chosen) for _, chosen in choices):
            raise InputError(
                f"The genome {name}: two factors of {label!r} set the same condition. Join them into one factor."
            )
        if earlier := next((other for other, rule in stated.items() if rule.items() <= conditions.items()), None):
            raise InputError(
                f"The genome {name}: {label!r} never decides, because {earlier!r} fits first. Put the narrower one first."
            )
        situations[label] = validated(Conditions, conditions, f"The genome {name}, situation {label!r}")
        stated[label] = situations[label].model_dump(exclude_none=True)
    return situations


class PaperGenes(HoldemGenome):
    """The 16 genes of Thompson, Levine and Wotherspoon, for which the engine has a faster path of its own."""

    name = "genes"
    factors = (
        {"early seat": {"late_seat": False}, "late seat": {"late_seat": True}},
        {"no bet": {"prior_bet": False}, "prior bet": {"prior_bet": True}},
        {"early stage": {"level_at_most": FIRST_LATE_LEVEL - 1}, "late stage": {"level_at_least": FIRST_LATE_LEVEL}},
        {"small stack": {"m_at_most": LARGE_M}, "large stack": {"m_over": LARGE_M}},
    )

    definition = None

    def player(self, mixture: Mixture) -> forms.Compilable:
        return Chromosomes(mixture.genomes, mixture.weights)

    def recorder(self, wanted: Wanted, tournaments: int) -> Recorder:
        if wanted != Wanted.USES:
            return Recorder()
        uses = GeneUses(np.zeros(GENES, np.int64))
        return Recorder(uses, {"uses": uses.counts})
