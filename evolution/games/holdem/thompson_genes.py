"""Thompson's tables of genes (V to IX), and the poker books' advice, against the genes that we evolve."""

from collections.abc import Sequence

import numpy as np

from evolution.core.arrays import Array
from evolution.core.findings import Section, TextTable
from evolution.games.holdem.arena import HoldemArena
from evolution.reporting.claims import Claims
from evolution.runs.folder import Run
from poker.holdem.cards.groups import GROUPS
from poker.holdem.engine.gene_lookup import GENES, LARGE_STACK, LATE_POSITION, LATE_STAGE, PRIOR_BET

GENE_LABELS = HoldemArena().labels
TABLE_V_SCRIPT_TRAINED = (13, 13, 13, 13, 6, 8, 13, 8, 13, 6, 13, 12, 4, 1, 7, 2)
TABLE_VI_SEEDED = (12, 5, 12, 13, 4, 3, 8, 11, 12, 3, 11, 9, 0, 2, 5, 2)
TABLE_VI_UNSEEDED = (12, 4, 13, 7, 2, 6, 7, 11, 7, 4, 13, 7, 6, 4, 8, 4)
# Tables VII and VIII: between two of the paper's 230 generations, each gene's old and new mean.
CHANGES = {
    ("VII", 20, 120): {8: (4.88, 11.95), 9: (5.08, 10.9), 12: (2.355, 12.74)},
    ("VIII", 120, 160): {2: (7.47, 12.29), 4: (8.44, 2.35), 7: (7.39, 11.5), 11: (11.72, 1.58)},
}
TABLE_IX_LEARNED = {1: "loose", 3: "loose", 6: "tight", 8: "tight", 9: "tight", 10: "tight", 11: "loose", 14: "tight"}
FACTORS = {"late position": LATE_POSITION, "prior bet": PRIOR_BET, "late stage": LATE_STAGE, "large stack": LARGE_STACK}
ADVICE = {"late position": "looser", "prior bet": "tighter", "late stage": "looser", "large stack": "tighter"}


def _late_means(run: Run) -> Array:
    """(generations, genes): the parents' means over the run's second half."""
    last = run.result.generations
    return np.array([run.parents(generation).centre for generation in range(last // 2 + 1, last + 1)])


def factor_effects(run: Run) -> dict[str, float]:
    """The groups of hands that each factor adds, averaged over the eight pairs of genes that differ in it."""
    means = _late_means(run).mean(axis=0)
    holds = {name: np.arange(GENES) & bit > 0 for name, bit in FACTORS.items()}
    return {name: float(means[own].mean() - means[~own].mean()) for name, own in holds.items()}


def tables_v_and_vi(
    claims: Claims, trained: Sequence[float], seeded: Sequence[float], unseeded: Sequence[float]
) -> TextTable:
    printed, ours = np.mean(TABLE_VI_SEEDED) - np.mean(TABLE_V_SCRIPT_TRAINED), np.mean(seeded) - np.mean(trained)
    claim = "Table V: the player evolved against random ones is tighter than the script-trained one"
    claims.statement(claim, f"{printed:+z.2f} groups", f"{ours:+z.2f} groups", ours < 0)
    own = np.mean(TABLE_VI_UNSEEDED) - np.mean(TABLE_VI_SEEDED)
    claims.numbers(
        "Table VI: the mean difference of its own columns",
        "0.1688",
        own,
        misprint=f"Its columns give {16 * own:.0f}/16.",
    )
    columns = (TABLE_V_SCRIPT_TRAINED, trained, TABLE_VI_SEEDED, seeded, TABLE_VI_UNSEEDED, unseeded)
    rows = [
        [f"{gene + 1}. {label}", *(f"{column[gene]:g}" for column in columns)] for gene, label in enumerate(GENE_LABELS)
    ]
    heads = [f"{name}: {who}" for name in ("Script-trained", "Seeded", "Unseeded") for who in ("paper", "ours")]
    return TextTable(title="Tables V and VI", columns=["Gene", *heads], rows=rows)


def gene_studies(claims: Claims, trained: Run, second: Run, coevolved: list[Run]) -> list[Section]:
    tables = [*_changes(claims, second), _table_ix(claims, second)]
    for name, advice in ADVICE.items():
        effects = [factor_effects(run)[name] for run in coevolved]
        ours = " and ".join(f"{effect:+z.1f}" for effect in effects) + " groups, in the two runs"
        holds = all((effect > 0) == (advice == "looser") for effect in effects)
        claims.statement(f"Co-evolved players follow the books' advice on a {name}", advice, ours, holds)
    effect = factor_effects(trained)["late position"]
    claims.statement(
        "Script-trained players go against the advice on position", "tighter late", f"{effect:+z.1f} groups", effect < 0
    )
    return [Section(title="The genes of the second co-evolution", tables=tables)]


def _changes(claims: Claims, run: Run) -> list[TextTable]:
    tables = []
    for (name, *marks), printed in CHANGES.items():
        start, end = (max(round(mark * run.result.generations / 230), 1) for mark in marks)
        old, new = run.parents(start).centre, run.parents(end).centre
        largest = np.argsort(-np.abs(new - old))[: len(printed)]
        ours = "; ".join(f"gene {gene + 1}: {old[gene]:.1f} to {new[gene]:.1f}" for gene in largest)
        theirs = "; ".join(f"gene {gene}: {before:g} to {after:g}" for gene, (before, after) in printed.items())
        claims.add(
            f"Table {name}: the genes that change most",
            theirs,
            ours,
            "not comparable",
            "Which genes wander is one run's chance.",
        )
        least, size = min(abs(after - before) for before, after in printed.values()), np.abs(new - old).max()
        claims.statement(
            f"Table {name}: some genes swing by several groups",
            f"{least:.1f} or more",
            f"up to {size:.1f}",
            size >= least,
        )
        rows = [
            [
                f"{gene}. {GENE_LABELS[gene - 1]}",
                "{:g} to {:g}".format(*printed[gene]) if gene in printed else "",
                f"{old[gene - 1]:.1f} to {new[gene - 1]:.1f}",
            ]
            for gene in sorted({*printed, *(largest + 1).tolist()})
        ]
        tables.append(
            TextTable(title=f"Table {name}: generations {start} to {end}", columns=["Gene", "Paper", "Ours"], rows=rows)
        )
    return tables


def _table_ix(claims: Claims, run: Run) -> TextTable:
    means = _late_means(run)
    styles, spread = np.where(means.mean(axis=0) > GROUPS / 2, "loose", "tight"), means.std(axis=0)
    same = sum(styles[gene - 1] == style for gene, style in TABLE_IX_LEARNED.items())
    claims.statement(
        "Table IX: the eight settled genes are tight or loose as printed",
        "8 of 8",
        f"{same} of 8",
        same == 8,
        note="Loose means over half the groups.",
    )
    settled = np.isin(np.arange(1, GENES + 1), list(TABLE_IX_LEARNED))
    ours = f"{spread[~settled].mean():.2f} against {spread[settled].mean():.2f} groups of standard deviation"
    claims.statement(
        "Table IX: the 'varied' genes fluctuate more than the rest",
        "more",
        ours,
        spread[~settled].mean() > spread[settled].mean(),
    )
    rows = [
        [
            f"{gene + 1}. {label}",
            TABLE_IX_LEARNED.get(gene + 1, "varied"),
            f"{styles[gene]} ({means[:, gene].mean():.1f})",
            f"{spread[gene]:.2f}",
        ]
        for gene, label in enumerate(GENE_LABELS)
    ]
    return TextTable(
        title="Table IX, over the run's second half", columns=["Gene", "Paper", "Ours", "Fluctuation"], rows=rows
    )
