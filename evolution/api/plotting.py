"""Drawing a run, several in one picture, or the pictures of a page."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evolution.core.errors import InputError, choose
from evolution.core.findings import Finding, Picture
from evolution.files.outputs import start_record, write_outputs
from evolution.files.run_folder import Run
from evolution.reporting.curves import one_panel, overlay
from evolution.reporting.run_pictures import run_pictures
from evolution.reporting.stored_pictures import pages_in, read_pictures
from evolution.reporting.style_maps import map_pictures
from evolution.runs.finding_runs import group_runs

if TYPE_CHECKING:
    from matplotlib.axes import Axes

IMAGE_FORMATS = ("png", "svg", "pdf", "jpg")
_OTHER_PICTURES = ("avif", "bmp", "emf", "eps", "gif", "heic", "pgf", "ps", "svgz", "tif", "tiff", "webp", "wmf")
RunSource = str | Path | Run


def plot(
    run: RunSource | Sequence[RunSource] | Mapping[str, RunSource | Sequence[RunSource]] | Finding,
    *more: RunSource,
    image_format: str | None = None,
    by: str = "generation",
    panel: str | None = None,
    bare: bool = False,
    out: str | Path | None = None,
    ax: "Axes | None" = None,
    return_figures: bool = False,
    force: bool = False,
) -> Any:
    """Draw a run's pictures, finished or not, or overlay the curves of several, or draw a page's pictures again.

    Runs that differ only in their seed make one line, with a band.

    Args:
        run: A run, a comparison's folder, a list of runs, or a mapping from a legend's names to runs.
            Or a page that a command wrote, its folder, or a `Finding`.
        more: Further runs.
        image_format: "png" (the default), "svg", "pdf" or "jpg".
        by: "generation" or "games", along the x axis of the curves.
        panel: Draw one panel alone: "exploitability", "local", "diversity", a measure, or a global test's opponent.
            For one role's, add its name, as in "local_Ann".
            A run of `map-elites` has "map". A comparison also has "comparison", and "sweep" if it has one. Of a page, name a picture.
        bare: Leave out titles and captions, as for a paper. Several panels are lettered instead.
        out: A folder, or one picture's file. By default, `plots` in the run's or comparison's folder, or `runs/plots`.
        ax: A matplotlib `Axes` to draw one panel into. No file is written.
        return_figures: Return matplotlib figures by name, and write no file.
        force: Replace a file even if it was edited, or evopoker did not write it.

    Returns:
        The pictures' paths. With `ax`, that `Axes`. With `return_figures`, the figures.

    Raises:
        InputError: A folder is no run, no run has a generation yet, or the runs are of different games.

    Example:
        >>> runs = [evolve("kuhn", generations=2, seed=seed, plots=None) for seed in (1, 2)]
        >>> [path.name for path in plot(runs, image_format="pdf")]
        ['exploitability.pdf', 'fitness.pdf', 'diversity.pdf']
    """
    from evolution.reporting import drawing, fonts  # matplotlib is slow to import

    check_image_format(image_format)
    choose("axis", by, ("generation", "games"))
    file_format = None if out is None else _format_of(Path(out))
    pictures, folder = _pictures_of(run, more, by, panel, wants_one=ax is not None)
    if bare:
        pictures = list(map(drawing.without_words, pictures))
    fonts.warn_of_missing_fonts(pictures[:1] if file_format else pictures)
    if ax is not None:
        drawing.draw_into(pictures[0], ax)
        return ax
    if return_figures:
        return {picture.name: drawing.canvas_of(picture) for picture in pictures}
    if out is not None and file_format:
        paths = [Path(out)]
        if image_format not in (None, file_format):
            raise InputError(
                f"{out} cannot hold a picture as {image_format}. Change its ending, or leave out --format."
            )
    else:
        paths = [Path(out or folder / "plots", f"{picture.name}.{image_format or 'png'}") for picture in pictures]
    if out is None and _holds_runs(folder):
        start_record(folder)
    drawn, ending = zip(paths, pictures, strict=False), file_format or image_format or "png"
    write_outputs({path: drawing.render(picture, ending) for path, picture in drawn}, force=force)
    return paths


def _pictures_of(
    source: Any, more: Sequence[RunSource], by: str, panel: str | None, *, wants_one: bool
) -> tuple[list[Picture], Path]:
    """The pictures asked for, and the folder that they belong in."""
    if isinstance(source, Finding) and not more:
        return _chosen(source.page.pictures, panel, source.page.title), Path("runs")
    path = None if more else _lone_path(source)
    if path and path.suffix == ".html" and not path.is_dir():
        return _chosen(read_pictures(path), panel, str(path)), path.parent
    if path and not _holds_runs(path) and (pages := pages_in(path)):
        return _chosen([picture for page in pages for picture in read_pictures(page)], panel, str(path)), path
    if path and (path / "terms.json").exists() and panel and _is_of_results(panel):
        return _chosen(read_pictures(path / "compare.html"), panel, str(path)), path

    groups, folder = group_runs(source, more)
    runs = [member for group in groups.values() for member in group]
    if len(runs) == 1 and panel and (maps := [each for each in map_pictures(runs[0]) if each.name == panel]):
        return maps, folder
    if panel is not None or wants_one:
        return [one_panel(groups, by, panel)], folder
    if len(runs) == 1 and by == "generation":
        return run_pictures(runs[0]), folder
    pictures = overlay(groups, by)
    if path and (page := path / "compare.html") in pages_in(path):
        pictures += [picture for picture in read_pictures(page) if _is_of_results(picture.name)]
    return pictures, folder


def _lone_path(source: Any) -> Path | None:
    if isinstance(source, list | tuple) and len(source) == 1:
        (source,) = source
    return Path(source) if isinstance(source, str | Path) else None


def _holds_runs(folder: Path) -> bool:
    return (folder / "run.json").exists() or (folder / "terms.json").exists()


def _is_of_results(name: str) -> bool:
    """Whether a comparison's picture of this name shows what the judge found, which no history holds."""
    return re.fullmatch(r"comparison|sweep(-\d+)?", name) is not None


def _chosen(pictures: list[Picture], name: str | None, place: str) -> list[Picture]:
    if not pictures:
        raise InputError(f"{place} has no pictures. Name a run, a comparison or a page that has some.")
    by_name = {picture.name: picture for picture in pictures}
    return pictures if name is None else [by_name[choose("picture", name, by_name)]]


def _format_of(out: Path) -> str | None:
    """The image format that a path's ending names, or None for a folder."""
    ending = out.suffix[1:].lower().replace("jpeg", "jpg")
    if ending in _OTHER_PICTURES and not out.is_dir():
        raise InputError(
            f"{out} cannot be written as {ending}. Give it one of these endings: {', '.join(IMAGE_FORMATS)}."
        )
    return ending if ending in IMAGE_FORMATS else None


def check_image_format(image_format: str | None) -> None:
    if image_format is not None:
        choose("image format", image_format, IMAGE_FORMATS)
