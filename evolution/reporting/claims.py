"""The frame of every study: a paper's claims, each beside what we compute, with a verdict."""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BeforeValidator, Field

from evolution.core.findings import Finding, Section, TextTable
from evolution.core.intervals import Estimate
from evolution.core.progress import OnProgress
from evolution.core.seeds import Seed
from evolution.core.settings import Settings

Verdict = Literal["agrees", "differs", "inconclusive", "misprint", "not comparable"]
_TABLES = {
    "Where we disagree": ("differs", "misprint"),
    "Where we cannot tell": ("inconclusive", "not comparable"),
    "Where we agree": ("agrees",),
}


class Printed(Settings):
    """What a paper says, as its study's data file has it."""

    says: str
    above: float | None = None  # for a claim in words: the bounds that our figure must lie between
    below: float | None = None
    meant: str | None = None  # what a misprint should have been. It counts as one only if our figure is that
    misprint: str = ""  # how the text itself shows the slip
    note: str = ""


Judge = Callable[[Printed], Verdict]


def _as_table(claim: object) -> object:
    return {"says": claim} if isinstance(claim, str) else claim


class Passage(Settings):
    """The claims that one place in a paper makes of one game."""

    place: str
    game: str
    claims: dict[str, Annotated[Printed, BeforeValidator(_as_table)]]  # by a title that makes sense alone


class PaperData(Settings):
    passages: list[Passage]
    tables: dict[str, Any] = Field(default_factory=dict)

    def passage_of(self, title: str) -> Passage:
        (passage,) = (passage for passage in self.passages if title in passage.claims)
        return passage

    @property
    def claims(self) -> dict[str, Printed]:
        return {title: printed for passage in self.passages for title, printed in passage.claims.items()}

    @classmethod
    def beside(cls, study: str) -> "PaperData":
        """Read the TOML file that has the same name as a study's module."""
        return cls.model_validate(tomllib.loads(Path(study).with_suffix(".toml").read_text(encoding="utf-8")))


@dataclass(frozen=True, kw_only=True)
class StudyOptions:
    """What a study is given. A study is a function from this to a `Finding`."""

    seed: Seed
    quick: bool
    jobs: int | None
    progress: OnProgress


def _read(printed: str) -> tuple[list[float], list[float]]:
    """Each number in the text, and how far its rounding may have moved it."""
    values, slack = [], []
    for number, percent in re.findall(r"(-?\d+(?:[./]\d+)?)(%?)", printed):
        scale = 100 if percent else 1
        values.append(float(Fraction(number)) / scale)
        is_exact = "/" in number or ("." not in number and abs(values[-1]) in (0, 1))
        slack.append(1e-9 + (0 if is_exact else 0.5 * 10 ** -len(number.partition(".")[2]) / scale))
    return values, slack


def matches(printed: str, ours: ArrayLike, within: ArrayLike = 0) -> bool:
    values, slack = _read(printed)
    return bool((np.abs(np.ravel(ours) - np.reshape(values, np.size(ours))) <= np.add(slack, within)).all())


def between(figure: Estimate, above: float | None, below: float | None) -> Verdict:
    """Whether a figure lies between two bounds. The verdict is inconclusive if its interval crosses a bound."""
    above, below = -math.inf if above is None else above, math.inf if below is None else below
    if above < figure.low and figure.high < below:
        return "agrees"
    return "differs" if figure.high <= above or figure.low >= below else "inconclusive"


def _by_text(is_right: Callable[[str], bool]) -> Judge:
    """A judge that agrees if the printed text is right, and finds a misprint if only what was meant is."""

    def judge(printed: Printed) -> Verdict:
        if is_right(printed.says):
            return "agrees"
        return "misprint" if printed.meant is not None and is_right(printed.meant) else "differs"

    return judge


class Claim(NamedTuple):
    title: str
    passage: Passage
    printed: Printed
    ours: str
    judge: Judge

    def as_json(self) -> dict[str, str]:
        verdict = self.judge(self.printed)
        note = self.printed.misprint if verdict == "misprint" else self.printed.note
        return {
            "claim": self.title,
            "game": self.passage.game,
            "place": self.passage.place,
            "printed": self.printed.says,
            "ours": self.ours,
            "verdict": verdict,
            "note": note,
        }


def _table_row(claim: str, game: str, place: str, printed: str, ours: str, verdict: str, note: str) -> list[str]:
    return [verdict, f"{claim}\n{game}. {place}.", printed, ours, note]


@dataclass
class Claims:
    """A study gives each claim's title and our figure. What the paper printed comes from its data."""

    paper: PaperData
    judged: list[Claim] = field(default_factory=list)

    def add(self, title: str, ours: str, judge: Judge) -> None:
        passage = self.paper.passage_of(title)
        self.judged.append(Claim(title, passage, passage.claims[title], ours, judge))

    def not_comparable(self, title: str, ours: str) -> None:
        self.add(title, ours, lambda _: "not comparable")

    def numbers(self, title: str, ours: ArrayLike, *, within: ArrayLike = 0) -> None:
        """Add a claim that agrees if our numbers match to the printed digits, with `within` more for loose figures."""
        says = self.paper.claims[title].says
        digits = 5 if re.search(r"[1-9](\.?\d){3}", says) else 4
        shown = (
            f"{100 * value:z.4g}%" if "%" in says else f"{value:z.{digits}g}" for value in np.ravel(ours).round(12)
        )
        self.add(title, ", ".join(shown), _by_text(lambda text: matches(text, ours, within)))

    def words(self, title: str, ours: str) -> None:
        """Add a claim that agrees if our words are the printed words, in any order."""
        self.add(title, ours, _by_text(lambda text: set(text.split()) == set(ours.split())))

    def bounded(self, title: str, figure: float | Estimate, ours: str) -> None:
        found = figure if isinstance(figure, Estimate) else Estimate.exact(float(figure))
        self.add(title, ours, lambda printed: between(found, printed.above, printed.below))

    def near(self, title: str, figure: Estimate, ours: str, *, share: float) -> None:
        """Add a claim that agrees if our figure is within `share` of the first number printed."""

        def judge(printed: Printed) -> Verdict:
            (value, *_), _ = _read(printed.says)
            return between(figure, value - share * abs(value), value + share * abs(value))

        self.add(title, ours, judge)

    def finding(self, title: str, introduction: list[str], sections: list[Section], **figures: Any) -> Finding:
        rows = [claim.as_json() for claim in self.judged]
        counts = Counter(row["verdict"] for row in rows)
        tally = ", ".join(f"{verdict}: {counts[verdict]}" for verdict in get_args(Verdict) if counts[verdict])
        tables = []
        for heading, verdicts in _TABLES.items():
            chosen = [_table_row(**row) for verdict in verdicts for row in rows if row["verdict"] == verdict]
            if chosen:
                tables.append(
                    TextTable(title=heading, columns=["Verdict", "Claim", "Printed", "Ours", "Note"], rows=chosen)
                )
        head = Section(title="Claims", text=[f"{len(rows)} claims; {tally}.", *introduction], answers=1, tables=tables)
        return Finding.of({"claims": rows, **figures}, title, head, *sections, summary=[head])
