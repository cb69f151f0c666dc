"""Thompson's tables of genes (V to IX), and the poker books' advice, against the genes that we evolve."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from evolution.core.arrays import Array
from evolution.core.findings import Section, TextTable
from evolution.core.intervals import Estimate, difference, student
from evolution.files.run_folder import Run
from evolution.games.holdem.arena import HoldemArena
from evolution.reporting.claims import Claims, PaperData
from poker.holdem.cards.groups import GROUPS
from poker.holdem.strategies.gene_lookup import GENES, LARGE_STACK, LATE_POSITION, LATE_STAGE, PRIOR_BET

GENE_LABELS = HoldemArena().labels
PAPER = PaperData.beside(str(Path(__file__).with_name("thompson.py")))
TABLE_V_SCRIPT_TRAINED = PAPER.tables["table_v_script_trained"]
TABLE_VI_SEEDED, TABLE_VI_UNSEEDED = PAPER.tables["table_vi_seeded"], PAPER.tables["table_vi_unseeded"]
TABLE_IX_LEARNED = {int(gene): style for gene, style in PAPER.tables["table_ix_learned"].items()}
FACTORS = {"late position": LATE_POSITION, "prior bet": PRIOR_BET, "late stage": LATE_STAGE, "large stack": LARGE_STACK}


def _late_means(run: Run) -> Array:
    """(generations, genes): the parents' means over the run's second half."""
    last = run.result.generations
    return np.array([run.parents(generation).centre for generation in range(last // 2 + 1, last + 1)])


def _factor_gaps(run: Run, factor: str) -> Array:
    """The groups of hands that a factor adds, in each of the eight pairs of genes that differ in it alone."""
    means, holds = _late_means(run).mean(axis=0), np.arange(GENES) & FACTORS[factor] > 0
    return np.asarray(means[holds] - means[~holds])


def factor_effects(run: Run) -> dict[str, float]:
    return {factor: float(_factor_gaps(run, factor).mean()) for factor in FACTORS}


def _claim_gap(claims: Claims, title: str, gap: Estimate) -> None:
    claims.bounded(title, gap, f"{gap.mean:+z.1f} groups ({gap.low:+z.1f} to {gap.high:+z.1f})")


def tables_v_and_vi(
    claims: Claims, trained: Sequence[float], seeded: Sequence[float], unseeded: Sequence[float]
) -> TextTable:
    gap = student(np.subtract(seeded, trained))
    _claim_gap(
        claims, "The player evolved against random ones is tighter than the one trained against the scripts", gap
    )
    printed_gap = np.mean(TABLE_VI_UNSEEDED) - np.mean(TABLE_VI_SEEDED)
    claims.numbers("The mean difference between the genes of the printed seeded and unseeded chromosomes", printed_gap)
    columns = (TABLE_V_SCRIPT_TRAINED, trained, TABLE_VI_SEEDED, seeded, TABLE_VI_UNSEEDED, unseeded)
    rows = [
        [f"{gene + 1}. {label}", *(f"{column[gene]:g}" for column in columns)] for gene, label in enumerate(GENE_LABELS)
    ]
    heads = [f"{name}: {who}" for name in ("Script-trained", "Seeded", "Unseeded") for who in ("paper", "ours")]
    return TextTable(title="Tables V and VI", columns=["Gene", *heads], rows=rows)


def gene_studies(claims: Claims, trained: Run, second: Run, coevolved: list[Run]) -> list[Section]:
    tables = [*_changes(claims, second), _table_ix(claims, second)]
    for factor in FACTORS:
        one, other = (_factor_gaps(run, factor) for run in coevolved)
        mean, noise = float((one + other).mean() / 2), student((one - other) / 2)
        margin = (noise.high - noise.low) / 2 + abs(noise.mean)
        gap = Estimate(mean, mean - margin, mean + margin)
        _claim_gap(claims, f"Co-evolved players follow the books' advice on a {factor}", gap)
    gap = student(_factor_gaps(trained, "late position"))
    _claim_gap(
        claims, "Players trained against the scripts play tighter in a late position, against the books' advice", gap
    )
    return [Section(title="The genes of the second co-evolution", tables=tables)]


def _changes(claims: Claims, run: Run) -> list[TextTable]:
    tables = []
    for name, table in PAPER.tables["changes"].items():
        marks, printed = table["generations"], {int(gene): means for gene, means in table["genes"].items()}
        start, end = (max(round(mark * run.result.generations / 230), 1) for mark in marks)
        old, new = run.parents(start).centre, run.parents(end).centre
        largest = np.argsort(-np.abs(new - old))[: len(printed)]
        ours = "; ".join(f"gene {gene + 1}: {old[gene]:.1f} to {new[gene]:.1f}" for gene in largest)
        when = f"in generations {marks[0]} to {marks[1]} of the second co-evolution"
        claims.not_comparable(f"The genes that change most {when}", ours)
        smallest = np.abs(new - old)[largest].min()
        moved = f"{len(printed)} move by {smallest:.1f} groups or more"
        claims.bounded(f"Several genes swing widely {when}", smallest, moved)
        rows = []
        for gene in sorted({*printed, *(largest + 1).tolist()}):
            in_paper = "{:g} to {:g}".format(*printed[gene]) if gene in printed else ""
            rows.append([f"{gene}. {GENE_LABELS[gene - 1]}", in_paper, f"{old[gene - 1]:.1f} to {new[gene - 1]:.1f}"])
        tables.append(
            TextTable(title=f"Table {name}: generations {start} to {end}", columns=["Gene", "Paper", "Ours"], rows=rows)
        )
    return tables


def _table_ix(claims: Claims, run: Run) -> TextTable:
    means = _late_means(run)
    styles, spread = np.where(means.mean(axis=0) > GROUPS / 2, "loose", "tight"), means.std(axis=0)
    same = sum(styles[gene - 1] == style for gene, style in TABLE_IX_LEARNED.items())
    claims.bounded(
        "The eight genes that settle in the second co-evolution are tight or loose as printed", same, f"{same} of 8"
    )
    settled = np.isin(np.arange(1, GENES + 1), list(TABLE_IX_LEARNED))
    ours = f"{spread[~settled].mean():.2f} against {spread[settled].mean():.2f} groups of standard deviation"
    gap = difference(student(spread[~settled]), student(spread[settled]))
    title = "In the second co-evolution, the genes on which the books' advice varies fluctuate more than the rest"
    claims.bounded(title, gap, ours)
    rows = []
    for gene, label in enumerate(GENE_LABELS):
        in_paper, evolved = TABLE_IX_LEARNED.get(gene + 1, "varied"), f"{styles[gene]} ({means[:, gene].mean():.1f})"
        rows.append([f"{gene + 1}. {label}", in_paper, evolved, f"{spread[gene]:.2f}"])
    return TextTable(
        title="Table IX, over the run's second half", columns=["Gene", "Paper", "Ours", "Fluctuation"], rows=rows
    )
