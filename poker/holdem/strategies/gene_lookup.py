"""Which of the paper's 16 genes decides."""

from poker.chance import Word
from poker.holdem.engine.table import Table, orbit_cost
from poker.jit import inline

GENES = 16
LATE_POSITION, PRIOR_BET, LATE_STAGE, LARGE_STACK = 8, 4, 2, 1  # what each factor adds to a gene's index
FIRST_LATE_LEVEL = 7
LARGE_M = 5


@inline
def opening_gene(table: Table, turn: int) -> int:
    """The gene that decides while nobody has pushed. Add `PRIOR_BET` for the gene that decides a call."""
    return int(
        LATE_POSITION * (2 * turn >= table.players)
        + LATE_STAGE * (table.blinds.level + 1 >= FIRST_LATE_LEVEL)
        + LARGE_STACK * (table.stacks[Word(turn)] > LARGE_M * orbit_cost(table))
    )
