"""Named groups of `[evolution]` keys, from which games build their `Defaults`."""

from typing import Any

# Every child takes each gene from either parent, and then mutates.
UNIFORM_REDRAWS: dict[str, Any] = {"crossover": 1.0, "crossover_operator": "uniform", "mutation": 1.0}
UNIFORM_STEPS = UNIFORM_REDRAWS | {"mutation_operator": "step"}
UNIFORM_FLIPS = UNIFORM_REDRAWS | {"mutation_operator": "flip"}  # for games whose best responses are pure
GENTLE_STEPS = UNIFORM_STEPS | {"crossover": 0.7}  # some children have only one parent
# For `hall-of-fame`: every opponent comes from the hall, and the run hands in the hall.
WHOLE_HALL: dict[str, Any] = {"answer": "hall", "hall_rate": 1.0}
# For `hall-of-fame`: a search must reach the ends of a gene's span, and also settle between them.
BLENDING = UNIFORM_STEPS | {"crossover_operator": "blend", "mutation": 0.2, "gene_rate": 0.5, "step_size": 0.5}
