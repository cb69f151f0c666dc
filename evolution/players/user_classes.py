"""Loading a user's own class from `FILE.py:Class`. This runs the file, so only some commands allow it."""

import re
import runpy
import sys
from pathlib import Path

from evolution.core.errors import InputError, suggestion
from evolution.files.inputs import note_input

CLASS_IN_FILE = re.compile(r"(.+\.py)(?::(\w*))?")


def load_class(text: str) -> type:
    match = CLASS_IN_FILE.fullmatch(text)
    assert match
    if not Path(match[1]).is_file():
        raise InputError(f"There is no file {match[1]}. Check the path.")
    note_input(match[1])
    sys.path.append(str(Path(match[1]).resolve().parent))  # as under python, it may import what lies beside it
    try:
        names = runpy.run_path(match[1], run_name="evopoker_guest")
    except (Exception, SystemExit) as error:
        raise InputError(f"{match[1]} could not be loaded: {error!r}. Run it with python to see where.") from error
    classes = {name: value for name, value in names.items() if isinstance(value, type)}
    if match[2] not in classes:
        raise InputError(
            f"{text} names no class in that file. {suggestion(match[2] or '', classes)} Write FILE.py:Class."
        )
    return classes[match[2]]
