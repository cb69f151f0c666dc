"""How runs and findings show themselves in a notebook."""

import sys
from collections.abc import Sequence

from evolution.core.errors import InputError
from evolution.core.findings import Finding, Section
from evolution.files.run_folder import Run
from evolution.reporting.pages import rendered
from evolution.reporting.run_pictures import fitness_picture
from evolution.reporting.run_summary import game_in_words, result_section


def teach_notebook() -> None:
    """Tell a running IPython how to show a `Run` and a `Finding`, which know nothing of pages."""
    if shell := sys.modules["IPython"].get_ipython():
        html = shell.display_formatter.formatters["text/html"]
        html.for_type(Run, run_html)
        html.for_type(Finding, finding_html)


def finding_html(finding: Finding) -> str:
    return sections_html(finding.page.sections)


def sections_html(sections: Sequence[Section]) -> str:
    """Sections as HTML, without the interactive parts, whose scripts a notebook would not run."""
    still = [section.model_copy(update={"viewer": None}) for section in sections]
    return rendered("sections.html", sections=still, is_page=False)


def run_html(run: Run) -> str:
    try:
        head = Section(text=[f"{run.path}: {run.generations:,} generations so far. {game_in_words(run.manifest)}"])
        curves = Section(pictures=[fitness_picture(run.history(), run.manifest.display)] if run.generations else [])
        return sections_html([result_section(run) if run.is_finished else head, curves])
    except InputError as error:
        return sections_html([Section(text=[str(error)])])
