"""Finding installed fonts for names in any script, and saying which font is missing."""

import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import evolution.reporting.matplotlib_import  # noqa: F401 - before any of matplotlib

# isort: split
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from evolution.core.errors import shorten
from evolution.core.findings import Grid, Heatmap, LinePlot, Picture
from evolution.core.text import printable

_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH")
_REGULAR_WEIGHT = 400


class MissingFontWarning(UserWarning):
    """No installed font has some of a picture's characters."""


class _Font(NamedTuple):
    path: str
    family: str
    characters: frozenset[str]  # those wanted that it has


class _Choice(NamedTuple):
    families: list[str]
    missing: frozenset[str]


def fallback_families(pictures: Iterable[Picture]) -> list[str]:
    """The installed fonts that have the characters which matplotlib's default font lacks."""
    return _choose(_characters(pictures)).families


def warn_of_missing_fonts(pictures: Iterable[Picture]) -> None:
    by_font: dict[str, str] = {}
    for character in sorted(_choose(_characters(pictures)).missing):
        font = _font_for(character)
        by_font[font] = by_font.get(font, "") + character
    if by_font:
        cures = ", and ".join(f"{font} for {shorten(characters, 12)}" for font, characters in by_font.items())
        warnings.warn(
            f"A font is missing, so the pictures show boxes for some characters. Install {cures}, and draw them again.",
            MissingFontWarning,
            stacklevel=2,
        )


def _font_for(character: str) -> str:
    """The Noto font to install for a character. A letter's Unicode name begins with its script, as Noto's names do."""
    script = unicodedata.name(character, "").replace("-", " ").partition(" ")[0]
    if script in _EAST_ASIAN:
        return "Noto Sans CJK"
    if script and unicodedata.category(character)[0] in "LMN":
        return f"Noto Sans {script.title()}"
    return "Noto Emoji or Symbola"


def _characters(pictures: Iterable[Picture]) -> frozenset[str]:
    texts = [text for picture in pictures for text in (picture.caption, *_texts(picture))]
    return frozenset(
        character
        for character in set(printable("".join(texts)))
        if not character.isascii() and unicodedata.category(character) != "Cf"  # joiners and the like have no shape
    )


def _texts(picture: Picture) -> Iterator[str]:
    for panel in picture.panels:
        yield panel.title
        match panel:
            case LinePlot():
                yield from (panel.x_label, panel.y_label, *panel.x_names, *panel.levels)
                yield from (series.label for series in panel.series)
            case Heatmap():
                yield from (panel.x_label, panel.y_label, panel.scale_label, *panel.rows, *panel.columns)
            case Grid():
                yield from (*panel.names, *panel.labels)


@lru_cache(maxsize=32)
def _choose(characters: frozenset[str]) -> _Choice:
    """Choose few fonts, so that a name looks even: each time, take the one that has most of what is still missing."""
    default = font_manager.get_font(font_manager.findfont("DejaVu Sans"))
    missing = frozenset(character for character in characters if not default.get_char_index(ord(character)))
    fonts, families = _installed_fonts(missing) if missing else [], []
    while useful := [font for font in fonts if font.characters & missing]:
        best = max(useful, key=lambda font: len(font.characters & missing))
        font_manager.fontManager.addfont(best.path)
        families.append(best.family)
        missing -= best.characters
    return _Choice(families, missing)


def _installed_fonts(wanted: frozenset[str]) -> list[_Font]:
    """The installed fonts, the plainest first. They are read from disk, as matplotlib's list misses newer ones."""
    ranked = []
    for path in font_manager.findSystemFonts():
        with suppress(OSError, RuntimeError):  # a damaged font, or one of bitmaps, which matplotlib cannot draw
            face = FT2Font(path)
            entry = font_manager.ttfFontProperty(face)
            if "lastresort" not in entry.name.replace(" ", "").lower():  # which has a box for every character
                found = frozenset(character for character in wanted if face.get_char_index(ord(character)))
                oddness = (entry.style != "normal", entry.weight != _REGULAR_WEIGHT, "Sans" not in entry.name, path)
                ranked.append((oddness, _Font(path, entry.name, found)))
    return [font for _, font in sorted(ranked)]
