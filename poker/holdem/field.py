"""Every kind of player, compiled to the arrays that the kernels read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.errors import RulesError
from poker.holdem.cards import HANDS
from poker.holdem.chart import TOP, Layout
from poker.holdem.genes import GENES, GROUPS
from poker.holdem.rules import Ladders, RuleBook, compile_rules
from poker.holdem.structure import MAX_SEATS, Structure

CHROMOSOME, RANDOM, RULES, CHART = range(4)


@dataclass(frozen=True)
class RandomGenes:
    """A uniformly drawn chromosome, new for each seat in each tournament."""


class Genomes(NamedTuple):
    """One of these is drawn for each seat in each tournament."""

    genomes: Floats  # (members, genes): 16 genes, or a chart's
    weights: Floats  # (members,), summing to 1


Player = Genomes | RuleBook | RandomGenes


class Field(NamedTuple):
    """Players as runs of members, each of one kind."""

    first_member: Ints  # (players + 1,)
    cumulative: Floats  # (members,): the weights so far within the player
    kinds: Ints  # (members,)
    slots: Ints  # (members,): the row among those of its kind; for a chart, its first cell
    genes: Ints  # (chromosomes, 16)
    cells: Ints  # every situation of every chart
    covers: int
    starts: Ints  # `Ladders` of all the rule books, end to end
    steps: Ints
    chances: Floats


def chromosome(genes: Sequence[int]) -> Genomes:
    return Genomes(np.array([genes], float), np.ones(1))


def compile_field(players: Sequence[Player], structure: Structure) -> Field:
    kinds: list[int] = []
    slots: list[int] = []
    cumulative: list[float] = []
    first_member = [0]
    chromosomes: list[Floats] = []
    charts: list[Floats] = []
    books: list[Ladders] = []
    layout = Layout.of(structure)
    for player in players:
        if isinstance(player, Genomes):
            kind, rows = (CHROMOSOME, chromosomes) if player.genomes.shape[1] == GENES else (CHART, charts)
            kinds += [kind] * len(player.genomes)
            step = 1 if kind == CHROMOSOME else layout.situations
            slots += range(step * len(rows), step * (len(rows) + len(player.genomes)), step)
            rows += list(player.genomes)
            cumulative += player.weights.cumsum().tolist()
        else:
            kinds.append(RULES if isinstance(player, RuleBook) else RANDOM)
            slots.append(len(books))
            cumulative.append(1.0)
            if isinstance(player, RuleBook):
                books.append(compile_rules(player, structure))
        first_member.append(len(kinds))
    return Field(
        np.array(first_member),
        np.array(cumulative),
        np.array(kinds, np.uint8),
        np.array(slots, np.uint32),
        _gene_table(chromosomes),
        _cell_table(charts, layout),
        layout.covers,
        *_join(books, structure),
    )


def _gene_table(chromosomes: list[Floats]) -> Ints:
    genes = np.array(chromosomes).reshape(len(chromosomes), GENES)
    if not np.isin(genes, range(GROUPS + 1)).all():
        raise RulesError(f"A gene must be a whole number from 0 to {GROUPS}.")
    return genes.astype(np.uint8)


def _cell_table(charts: list[Floats], layout: Layout) -> Ints:
    cells = np.zeros((len(charts), layout.situations), np.uint16)
    for row, chart in enumerate(charts):
        if not 0 <= chart.min() <= chart.max() <= TOP:
            raise RulesError(f"A chart's genes must be from 0 to {TOP:,}.")
        cells[row] = layout.cells(layout.taken_from(Layout.of_size(len(chart)), chart))
    return cells.ravel()


def _join(books: list[Ladders], structure: Structure) -> Ladders:
    starts = np.zeros((len(books), len(structure.levels), MAX_SEATS + 1, MAX_SEATS, MAX_SEATS), np.uint32)
    steps, chances = np.zeros((0, 3), np.int64), np.zeros((0, HANDS))
    for slot, book in enumerate(books):
        starts[slot] = book.starts + len(steps)
        steps = np.concatenate([steps, book.steps + np.array([0, 0, len(chances)])])
        chances = np.concatenate([chances, book.chances])
    return Ladders(starts, steps, chances)
