"""One module a paper: its printed figures beside ours. Each has `study(effort) -> Finding`."""

from dataclasses import dataclass
from importlib import import_module

from evolution.content import Finding
from evolution.errors import choose
from evolution.seeds import Seed
from evolution.steps import Steps, silent

PAPERS = ("thompson", "prisner", "larkey", "newman", "lazaric")


@dataclass(frozen=True, kw_only=True)
class Effort:
    seed: Seed
    quick: bool
    jobs: int | None
    progress: Steps


def reproduce(
    paper: str,
    *,
    quick: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    progress: Steps = silent,
) -> Finding:
    """Compute a paper's figures. `figures["claims"]` sets each beside the printed one, with a verdict."""
    module = import_module(f"{__name__}.{choose('paper', paper, PAPERS)}")
    finding: Finding = module.study(Effort(seed=Seed(seed) / paper, quick=quick, jobs=jobs, progress=progress))
    return finding
