"""The frame of every study: a paper's claims, each beside what we compute, with a verdict."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from evolution.core.findings import Finding, Section, TextTable
from evolution.core.progress import OnProgress
from evolution.core.seeds import Seed

Verdict = Literal["agrees", "differs", "misprint", "not comparable"]


@dataclass(frozen=True, kw_only=True)
class Effort:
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


@dataclass
class Claims:
    rows: list[dict[str, Any]] = field(default_factory=list)

    def add(self, claim: str, printed: str, ours: str, verdict: Verdict, note: str = "") -> None:
        self.rows.append({"claim": claim, "printed": printed, "ours": ours, "verdict": verdict, "note": note})

    def statement(
        self, claim: str, printed: str, ours: str, holds: object, *, misprint: str = "", note: str = ""
    ) -> None:
        """`misprint` is the explanation to give if the claim fails, where the text itself shows the slip."""
        verdict: Verdict = "agrees" if holds else "misprint" if misprint else "differs"
        self.add(claim, printed, ours, verdict, misprint if verdict == "misprint" else note)

    def numbers(
        self, claim: str, printed: str, ours: ArrayLike, *, within: ArrayLike = 0, misprint: str = "", note: str = ""
    ) -> None:
        """They agree if they match to the printed digits, or `within` more for sampled or loosely stated figures."""
        digits = 5 if re.search(r"[1-9](\.?\d){3}", printed) else 4
        shown = (f"{100 * value:z.4g}%" if "%" in printed else f"{value:z.{digits}g}" for value in np.ravel(ours))
        self.statement(claim, printed, ", ".join(shown), matches(printed, ours, within), misprint=misprint, note=note)

    def finding(self, title: str, introduction: list[str], sections: list[Section], **figures: Any) -> Finding:
        verdicts = [row["verdict"] for row in self.rows]
        tally = ", ".join(f"{verdict}: {verdicts.count(verdict)}" for verdict in dict.fromkeys(verdicts))
        table = TextTable(
            columns=["Claim", "Printed", "Ours", "Verdict", "Note"], rows=[list(row.values()) for row in self.rows]
        )
        head = Section(title="Claims", text=[*introduction, f"{len(verdicts)} claims; {tally}."], tables=[table])
        return Finding.of({"claims": self.rows, **figures}, title, head, *sections, summary=[head])
