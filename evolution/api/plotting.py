"""Drawing a run."""

from pathlib import Path

from evolution.core.errors import choose
from evolution.reporting.run_pictures import run_pictures
from evolution.runs.folder import Run

IMAGE_FORMATS = ("png", "svg")


def plot(run: str | Path | Run, *, image_format: str = "png") -> list[Path]:
    """Draw a run's pictures into its `plots` folder, finished or not.

    Args:
        run: A run, or its folder.
        image_format: "png" or "svg".

    Returns:
        The pictures' paths.

    Raises:
        InputError: The folder is no run, or the run has no generation yet.

    Example:
        >>> [path.name for path in plot(evolve("kuhn", generations=2, plots=None), image_format="svg")]
        ['fitness.svg', 'exploitability.svg', 'genes.svg', 'dna.svg']
    """
    from evolution.reporting.drawing import save  # matplotlib is slow to import

    check_image_format(image_format)
    run = Run(run)
    return save(run_pictures(run), run.path / "plots", image_format)


def check_image_format(image_format: str | None) -> None:
    if image_format is not None:
        choose("image format", image_format, IMAGE_FORMATS)
