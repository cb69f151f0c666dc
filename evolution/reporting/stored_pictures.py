"""A page's pictures as data, kept beside it, so that `plot` can draw them in another form with no game played again."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from evolution.core.errors import InputError, validated
from evolution.core.findings import Picture
from evolution.files.disk import check_format, read_json

FORMAT = 1
_ENDING = ".pictures.json"


class _Stored(BaseModel):
    format: int = FORMAT
    pictures: list[Picture]


def pictures_file(page: Path) -> Path:
    return page.with_suffix(_ENDING)


def pictures_json(pictures: Sequence[Picture]) -> str:
    return _Stored(pictures=list(pictures)).model_dump_json() + "\n"


def pages_in(folder: Path) -> list[Path]:
    """The pages in a folder whose pictures were kept."""
    return [page for page in sorted(folder.glob("*.html")) if pictures_file(page).is_file()]


def read_pictures(page: Path) -> list[Picture]:
    path = pictures_file(page)
    if not (page.is_file() and path.is_file()):  # `resume` removes a report, whose pictures are then out of date
        raise InputError(f"There is no {page} with its pictures in {path.name}. Repeat the command that writes it.")
    document = read_json(path)
    check_format(document, FORMAT, str(path))
    return validated(_Stored, document, str(path)).pictures
