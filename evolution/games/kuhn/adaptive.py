"""The adaptive Kuhn player at work: one match in pictures, and its gain against its risk."""

from collections.abc import Sequence

import numpy as np

from evolution.core.arrays import Array
from evolution.core.findings import Finding, LinePlot, Picture, Section, Series, TextTable
from evolution.core.intervals import Estimate, student
from evolution.core.progress import OnProgress
from evolution.core.seeds import Seed
from evolution.play.workers import on_threads
from poker.kuhn import robots
from poker.kuhn.adaptive import play_matches
from poker.kuhn.equilibrium import nearest_optimum, solve
from poker.kuhn.game import Game
from poker.kuhn.responses import exploitability

RISKS = (0, 0.01, 0.02, 0.05, 0.1)
_MATCHES = 200


def one_opponent(game: Game, name: str, dna: Array, *, risk: float, hands: int, seed: int) -> Finding:
    played = play_matches(
        game, dna, risk=risk, hands=hands, matches=_MATCHES, seed=int((Seed(seed) / "adapt").tables(1)[0])
    )
    mean = student(played.expected.mean(axis=1))
    safe, best = _safe_gains(game, dna[None])[0], float(exploitability(game, dna))
    numbers, believed = np.arange(1, hands + 1), np.array([game.dna(*plans) for plans in played.believed])
    beliefs = []
    for block, choice in enumerate(choice for seat in game.choices for choice in seat):
        series = []
        for card, gene in enumerate(range(block * game.ranks, (block + 1) * game.ranks)):
            series.append(Series(label=game.cards[card], x=numbers, y=believed[:, gene], colour=card))
            series.append(Series(x=[1, hands], y=[dna[gene]] * 2, style="dashed", colour=card))
        title = f"How often it thinks {name} will, {choice.words}"
        beliefs.append(LinePlot(title=title, x_label="hand", percent="y", series=series))
    earned = [
        Series(label="chips won in this match", x=numbers, y=played.chips[0].cumsum()),
        Series(label="expected from its plans", x=numbers, y=played.expected[0].cumsum()),
        Series(label="equilibrium", x=numbers, y=safe * numbers, style="dashed", colour=6),
        Series(label="a best response", x=numbers, y=best * numbers, style="dashed", colour=2),
    ]
    risked = [
        Series(label="exposed this hand", x=numbers, y=played.exposure[0]),
        Series(label="gifts in the bank", x=numbers, y=played.bank[0]),
    ]
    panels = [
        *beliefs,
        LinePlot(title="What it earns", x_label="hand", y_label="chips", series=earned),
        LinePlot(title="What it risks", x_label="hand", y_label="chips", series=risked, levels={"risk": risk}),
    ]
    text = (
        f"Risking {risk:g}, adaptive wins {mean.mean:+z.4f} chips a hand from {name} ({mean.low:+z.4f} to {mean.high:+z.4f}; "
        f"{_MATCHES} sampled matches of {hands} hands). Equilibrium wins {safe:+z.4f}, and a best response {best:+z.4f}."
    )
    caption = "One match. Dashed lines in the beliefs are the true DNA."
    picture = Picture(name="adapting", caption=caption, panels=list(panels), columns=2)
    figures = mean.as_json() | {"equilibrium": safe, "best_response": best}
    return Finding.of(figures, f"adaptive against {name}", Section(text=[text], pictures=[picture]))


def _safe_gains(game: Game, dnas: Array) -> list[float]:
    """What Amadeus, or in another game an optimal robot, wins a hand from each of the `dnas`."""
    is_prisners_game = game.model_dump().items() >= Game().model_dump().items()
    safe = np.array(robots.SUBMITTED["Amadeus"]) if is_prisners_game else solve(game).dna
    return list(map(float, game.cross_table(np.vstack([safe, dnas]), 2)[0, 1:] / 2))


def earnings(
    game: Game, dnas: Array, *, risk: float, hands: int, matches: int, seed: Seed, bait: int | None = None
) -> Array:
    """(robots, matches): the adaptive player's expected chips a hand."""

    def against(dna: Array, robot_seed: int) -> Array:
        played = play_matches(game, dna, risk=risk, hands=hands, matches=matches, seed=robot_seed, bait=bait)
        return np.asarray(played.expected.mean(axis=1))

    return np.array(on_threads(against, dnas, seed.tables(len(dnas)).tolist()))


def share(game: Game, dnas: Array, *, risk: float, hands: int, matches: int, seed: Seed) -> Estimate:
    """The adaptive player's mean gain over Amadeus, as a share of what each robot's own best response gains."""
    safe, best = np.mean(_safe_gains(game, dnas)), exploitability(game, dnas).mean()
    return student(
        (earnings(game, dnas, risk=risk, hands=hands, matches=matches, seed=seed).mean(axis=0) - safe) / (best - safe)
    )


def worst_losses(game: Game, *, risk: float, hands: int, matches: int, seed: Seed) -> tuple[Estimate, Estimate]:
    """The most lost a hand to an equilibrium, and to an opponent that best-responds after any of several baits."""
    baits = (seed / "baits").generator().random((6, 2 * game.seat_size)).round()
    optimal = np.array([solve(game).dna, *(nearest_optimum(game, dna) for dna in baits)])

    def worst(cases: Sequence[tuple[Array, int | None]]) -> Estimate:
        def losses(dna: Array, bait: int | None, *, purpose: str) -> Array:
            won = earnings(game, dna[None], risk=risk, hands=hands, matches=matches, seed=seed / purpose, bait=bait)
            return -won.ravel()

        found = max(cases, key=lambda case: float(losses(*case, purpose="search").mean()))
        return student(losses(*found, purpose="fresh"))

    to_equilibrium = worst([(dna, None) for dna in optimal])
    to_best_response = worst([(dna, bait) for dna in baits for bait in (0, hands // 20, hands // 4)])
    return to_equilibrium, to_best_response


def gain_against_risk(game: Game, *, hands: int, seed: int, progress: OnProgress) -> Finding:
    sets = {"Prisner's field": (np.array(list(robots.field(game).values())), 60)}
    sets |= {"the sensible pure robots": (robots.sensible(), 8)} if game.ranks == 3 else {}
    results: dict[str, list[Estimate]] = {
        name: [] for name in (*sets, "lost to an equilibrium", "lost to a best response")
    }
    for number, risk in enumerate(RISKS):
        progress(f"Risking {risk:g}", number / len(RISKS))
        found = [
            share(game, dnas, risk=risk, hands=hands, matches=matches, seed=Seed(seed) / name)
            for name, (dnas, matches) in sets.items()
        ]
        found += worst_losses(game, risk=risk, hands=hands, matches=40, seed=Seed(seed))
        for by_risk, estimate in zip(results.values(), found, strict=True):
            by_risk.append(estimate)
    rows, series = [], []
    for name, by_risk in results.items():
        style, (mean, low, high) = "z.1%" if name in sets else "z.4f", np.transpose(by_risk)
        cells = [f"{value:{style}} ± {margin:{style}}" for value, margin in zip(mean, high - mean, strict=True)]
        rows.append([f"Share against {name}" if name in sets else f"Most {name}", *cells])
        series.append(Series(label=name, x=RISKS, y=mean, low=low, high=high, style="marked"))
    x_label, gain_label = "risk, in chips a hand", "share of a best response's gain"
    gains = LinePlot(title="Gain", x_label=x_label, y_label=gain_label, series=series[:-2], percent="y")
    losses = LinePlot(title="Loss", x_label=x_label, y_label="chips a hand", series=series[-2:])
    text = f"Matches of {hands} hands in {game}, sampled, with 95% intervals. Losses are in chips a hand."
    picture = Picture(name="gain-and-risk", caption=text, panels=[gains, losses], columns=2)
    section = Section(
        text=[text], tables=[TextTable(columns=["Risk", *map(str, RISKS)], rows=rows)], pictures=[picture]
    )
    figures = {"risks": RISKS} | {
        name: [estimate.as_json() for estimate in by_risk] for name, by_risk in results.items()
    }
    return Finding.of(figures, "The adaptive player's gain against its risk", section)
