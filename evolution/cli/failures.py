"""How a command ends when it cannot finish: a message and an exit code, with no traceback."""

import os
import sys
import warnings
from collections.abc import Callable

from evolution.cli.output import note
from evolution.core.memory import explaining_lack_of_memory
from evolution.core.text import printable
from evolution.files.inputs import guarding_inputs

FAULT, BAD_INPUT, INTERRUPTED = 1, 2, 130


def run_guarded(command: Callable[[], object]) -> None:
    try:
        with warnings.catch_warnings(), guarding_inputs(), explaining_lack_of_memory():
            warnings.filterwarnings("always", "Not used|.* will (take|write) about")
            warnings.showwarning = _show_warning
            command()
    except BrokenPipeError:  # the reader has seen enough, as `head` has
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError) as error:
        if getattr(error, "is_bad_input", False):
            _stop(str(error), BAD_INPUT, error)
        if not isinstance(error, OSError):
            raise
        is_bad_path = isinstance(error, PermissionError | NotADirectoryError | FileExistsError | FileNotFoundError)
        place = f"{error.filename}: " if error.filename else ""
        cure = "Choose a place that can be written." if is_bad_path else "Mend that, then try again."
        _stop(f"{place}{error.strerror or error}. {cure}", BAD_INPUT if is_bad_path else FAULT, error)


def _show_warning(message: Warning | str, *where: object, **more: object) -> None:
    note(f"Warning: {message}")


def _stop(message: str, code: int, error: BaseException) -> None:
    print(printable("\n".join([f"Error: {message}", *getattr(error, "__notes__", [])])), file=sys.stderr)
    raise SystemExit(code)
