"""Writing a command's page, with a progress line."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from evolution.cli.output import note
from evolution.cli.progress import metered

if TYPE_CHECKING:
    from evolution.core.findings import Finding


def publish(
    finding: "Finding",
    folder: Path,
    name: str,
    *,
    more: Mapping[str, str] = {},
    force: bool,
) -> None:
    """Write a finding's page, data and pictures, and say where."""
    from evolution.reporting import pages

    with metered(what="Writing the page"):
        page = pages.publish(finding, folder, name, more=more, force=force)
    note(f"Wrote {page}, with its data and pictures beside it.")
