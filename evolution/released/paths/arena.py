"""`evolution.arena`: types that released hooks take or return."""

from evolution.core.abilities import Improvable, Mergeable, Solvable
from evolution.core.arena import Batch, Outcome, Score
from evolution.released.arena import Arena

__all__ = ["Arena", "Batch", "Improvable", "Mergeable", "Outcome", "Score", "Solvable"]
