"""Lazaric, Quaresimale and Restelli, "On the Usefulness of Opponent Modeling" (AAMAS, 2008)."""

import numpy as np

from evolution.core.arrays import Array
from evolution.core.findings import Finding, LinePlot, Picture, Section, Series
from evolution.core.intervals import Estimate, proportion, t95
from evolution.play.workers import on_threads
from evolution.reporting.claims import Claims, PaperData, StudyOptions
from poker.kuhn import modelling
from poker.kuhn.learners import LEARNERS, MODEL, NO_MODEL, RELIABLE, learning_curves
from poker.kuhn.modelling import OPPONENTS

SHOWN_OPPONENT = np.array([8, 7, 3]) / 9
EARLY, LATE = 20, 2000  # hands
_TIE = 1e-9


def study(options: StudyOptions) -> Finding:
    claims, bits = Claims(PaperData.beside(__file__)), modelling.mutual_information(OPPONENTS)
    blind, informed = modelling.value_without_model(OPPONENTS), modelling.value_with_model(OPPONENTS)
    options.progress("Searching for the worst models", None)
    worst = modelling.worst_value(OPPONENTS, 0.1)
    _figures_1_to_3(claims, bits, blind, informed)
    _figure_4(claims, blind, informed, worst)
    losing = worst < blind - _TIE

    def chart(title: str, *series: Series) -> LinePlot:
        return LinePlot(
            title=title, x_label="value of the best reply", y_label="mutual information, in bits", series=list(series)
        )

    def arrows(label: str, tips: Array, chosen: Array, colour: int) -> Series:
        return Series(label=label, x=blind[chosen], y=bits[chosen], weights=tips[chosen], style="arrows", colour=colour)

    panels = [
        chart("Figure 1: with no model", Series(x=blind, y=bits, style="dots")),
        chart("Figure 2: with a perfect model", Series(x=informed, y=bits, style="dots")),
        chart("Figure 3: what a perfect model adds", arrows("", informed, informed > blind + _TIE, 0)),
        chart(
            "Figure 4: the worst model within 0.1",
            arrows("gain", worst, worst > blind + _TIE, 0),
            arrows("loss", worst, losing, 1),
            Series(x=worst[losing], y=bits[losing], style="dots", colour=1),
        ),
    ]
    picture = Picture(
        name="figures-1-to-4", caption="Each mark is one of the 1,000 opponents.", panels=list(panels), columns=2
    )
    sections = [Section(title="Figures 1 to 4", pictures=[picture]), _figure_5(claims, options)]
    introduction = [
        "The paper prints no numbers, so each claim is tested as its text words it, on our choices: the agent acts "
        f"second in (3,1,1,2). Over the 1,000 opponents, the mean value is {blind.mean():.4f} with no model and "
        f"{informed.mean():.4f} with one, and the mean information is {bits.mean():.3f} bits."
    ]
    return claims.finding("Lazaric, Quaresimale and Restelli: opponent modelling", introduction, sections)


def _figures_1_to_3(claims: Claims, bits: Array, blind: Array, informed: Array) -> None:
    gain, silent, (low, high) = informed - blind, bits < _TIE, np.quantile(bits, [0.25, 0.75])
    chances = OPPONENTS[OPPONENTS.any(axis=1)]
    total = float((chances / chances.mean(axis=1, keepdims=True)).sum(axis=1).mean())
    claims.numbers("The posterior of the opponent's card, given its action, sums to one", total)
    safest, median = bits[blind <= blind.min() + _TIE].min(), np.median(bits)
    revealed = f"{safest:.2f} bits; the median is {median:.2f}"
    claims.bounded("The least exploited opponent reveals much of its card by its actions", safest - median, revealed)
    ours = f"those who reveal nothing lose at least {blind[silent].min():.3f}; the best loses {blind.min():.3f}"
    claims.bounded("No opponent both hides its card and is hard to exploit", blind[silent].min() - blind.min(), ours)
    moved = int(np.sum(gain > _TIE))
    title = "A perfect model of the opponent wins more from several opponents than no model does"
    claims.bounded(title, moved, f"{moved} of 1,000")
    title = "A model is useless against an opponent whose actions say nothing of its card"
    claims.bounded(title, gain[silent].max(), f"it gains up to {gain[silent].max():.3f}")
    least_gain, most_gain = gain[bits <= low].mean(), gain[bits >= high].mean()
    ours = f"{least_gain:.3f} in the lowest quarter, {most_gain:.3f} in the highest"
    claims.bounded(
        "A model gains little against opponents whose actions say little of their card", least_gain / most_gain, ours
    )
    revealing = bits >= high
    weakest = blind >= np.quantile(blind[revealing], 0.9)
    theirs, others = gain[revealing & weakest].mean(), gain[revealing & ~weakest].mean()
    ours = f"of the most revealing quarter, the weakest tenth give {theirs:.3f} and the rest {others:.3f}"
    claims.bounded("A model gains less against weak opponents, however much they reveal", theirs - others, ours)


def _figure_4(claims: Claims, blind: Array, informed: Array, worst: Array) -> None:
    losing, gain = int(np.sum(worst < blind - _TIE)), informed - blind
    claims.bounded(
        "A model within 0.1 of the opponent's true policy can be worse than none", losing, f"for {losing} of 1,000"
    )
    theirs = gain[np.argsort(worst - blind)[: losing // 2]].mean()
    ours = f"their mean gain is {theirs:.3f}, against {gain.mean():.3f} overall"
    title = "A slightly wrong model loses most against opponents where a true model gains little"
    claims.bounded(title, theirs / gain.mean(), ours)


def _ordering(curves: Array) -> Array:
    """(runs, 4): the four leads that Figure 5 shows, from curves at EARLY and LATE."""
    early, late = curves[..., 0].T, curves[..., 1].T
    early_leads, late_leads = early[[NO_MODEL, RELIABLE]] - early[MODEL], late[[MODEL, RELIABLE]] - late[NO_MODEL]
    return np.column_stack([*early_leads, *late_leads])


def _margin(samples: Array) -> Array:
    return np.asarray(t95(len(samples) - 1) * samples.std(axis=0, ddof=1) / np.sqrt(len(samples)))


def _figure_5(claims: Claims, options: StudyOptions) -> Section:
    options.progress("Learning against every opponent", None)
    hands = np.unique([EARLY, *np.geomspace(1, LATE, 40).round().astype(int)])
    runs, seeds = 40 if options.quick else 200, (options.seed / "learners").tables(len(OPPONENTS) + 1).tolist()
    shown = learning_curves(SHOWN_OPPONENT, hands, runs=1000, seed=seeds.pop())
    marks = np.searchsorted(hands, [EARLY, LATE])

    def summary(opponent: Array, seed: int) -> tuple[Array, Array, Array]:
        curves = learning_curves(opponent, hands, runs=runs, seed=seed)
        leads = _ordering(curves[..., marks])
        return curves.mean(axis=0), leads.mean(axis=0), _margin(leads)

    means, leads, margins = map(np.array, zip(*on_threads(summary, OPPONENTS, seeds, jobs=options.jobs), strict=True))
    shown_leads = _ordering(shown[..., marks])
    wording = (
        "with no model leads that with a model early",
        "that waits for a reliable model leads that with a model early",
        "with a model leads that with no model late",
        "that waits for a reliable model leads that with no model late",
    )
    for words, lead, margin in zip(wording, shown_leads.mean(axis=0), _margin(shown_leads), strict=True):
        title = f"Against the opponent (8,7,3)/9, Q-learning {words}"
        claims.bounded(title, Estimate(lead, lead - margin, lead + margin), f"by {lead:.3f} ± {margin:.3f}")
    seen, sure = int((leads > 0).all(axis=1).sum()), int((leads > margins).all(axis=1).sum())
    ours = (
        f"for {seen / len(OPPONENTS):.1%} of the 1,000 ({sure / len(OPPONENTS):.1%} significantly, on {runs} runs each)"
    )
    claims.bounded(
        "Against opponents in general, a model hurts Q-learning early and helps it late, and waiting for a reliable model does well at both",
        proportion(seen, len(OPPONENTS)),
        ours,
    )

    def chart(title: str, curves: Array, margin: Array) -> LinePlot:
        series = [
            Series(label=name, x=hands, y=y, low=y - off, high=y + off)
            for name, y, off in zip(LEARNERS, curves, margin, strict=True)
        ]
        return LinePlot(title=title, x_label="hands", y_label="value of the greedy policy", series=series, log="x")

    panels = [
        chart("Against (8,7,3)/9, over 1,000 runs", shown.mean(axis=0), _margin(shown)),
        chart("The mean over all 1,000 opponents", means.mean(axis=0), _margin(means)),
    ]
    picture = Picture(
        name="figure-5", caption="The three Q-learners, with 95% intervals.", panels=list(panels), columns=2
    )
    return Section(title="Figure 5", pictures=[picture])
