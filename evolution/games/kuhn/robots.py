"""One or two Kuhn robots, exactly: the solution, a robot's leaks, and the odds of a match."""

from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from evolution.core.arrays import Array
from evolution.core.findings import Finding, LinePlot, Picture, Section, Series, TextTable
from evolution.core.text import capitalised
from poker.kuhn import matches
from poker.kuhn.equilibrium import fictitious_play, solve
from poker.kuhn.game import ANN, BETH, Game
from poker.kuhn.leaks import leaks
from poker.kuhn.normal_form import normal_form, without_dominated
from poker.kuhn.responses import best_response, exploitability

_BROWN_ROUNDS = 5000


def as_fraction(value: float) -> str:
    fraction = Fraction(value).limit_denominator(10_000)
    return str(fraction) if abs(fraction - value) < 1e-10 else f"{value:.6f}"


def _dna_table(game: Game, title: str, dna: Array) -> TextTable:
    choices = [choice for seat in game.choices for choice in seat]
    blocks = zip(choices, dna.reshape(-1, game.ranks), strict=True)
    rows = [[choice.words, *map(as_fraction, genes)] for choice, genes in blocks]
    return TextTable(title=title, columns=["Probability to", *game.cards], rows=rows)


def solution(game: Game, *, with_matrix: bool = False) -> Finding:
    value, dna = solve(game)
    brown = next(islice(fictitious_play(game), _BROWN_ROUNDS - 1, None))
    gap = float(exploitability(game, brown))
    figures: dict[str, Any] = {"game": str(game), "value": value, "dna": dna.tolist()}
    figures["fictitious_play"] = {"rounds": _BROWN_ROUNDS, "dna": brown.tolist(), "exploitability": gap}
    text = [
        f"{game} is worth {as_fraction(value)} ({value:+z.6f}) chips a hand to Ann.",
        f"An optimal DNA, by linear programming (there may be others): {','.join(map(as_fraction, dna))}",
        f"Brown's fictitious play comes within {gap:.2g} chips a hand of optimal in {_BROWN_ROUNDS:,} rounds.",
    ]
    tables = [_dna_table(game, "", dna)]
    if with_matrix:
        form = without_dominated(normal_form(game))
        figures["matrix"] = {"rows": form.rows, "columns": form.columns, "payoffs": form.payoffs.tolist()}
        rows = [[name, *(f"{cell:z.2f}" for cell in row)] for name, row in zip(form.rows, form.payoffs, strict=True)]
        tables.append(TextTable(title="Without weakly dominated strategies", columns=["Ann", *form.columns], rows=rows))
    return Finding.of(figures, str(game), Section(text=text, tables=tables))


def robot_leaks(game: Game, name: str, dna: Array) -> Finding:
    lost, found, counter = float(exploitability(game, dna)), leaks(game, dna), best_response(game, dna)
    figures = {
        "name": name,
        "exploitability": lost,
        "leaks": [leak._asdict() | {"gene": game.gene_names[leak.gene]} for leak in found],
        "best_response": counter.tolist(),
    }
    if lost < 1e-9:
        verdict = f"{name} has no leaks in {game}: nobody can expect to beat it."
        return Finding.of(figures, name, Section(text=[verdict]))
    text = [f"In {game}, an opponent who knows {name} wins {lost:.4f} chips a hand: {100 * lost:.1f} in 100 hands."]
    for gene, now, better, cost in found:
        change = f"{capitalised(game.gene_words[gene])} {'more' if better > now else 'less'} often"
        why = f"This costs {100 * cost:.2f} chips in 100 hands." if cost > 0 else "Mend this last: it hides others."
        text.append(f"- {change}: {better:.0%} of the time, not {now:.0%}. {why}")
    text.append("With all of these changes, nobody can expect to beat it.")
    text += [f"To beat {name}:", *_in_words(game, counter)]
    return Finding.of(figures, name, Section(text=text))


def _in_words(game: Game, pure: Array) -> list[str]:
    lines, blocks = [], pure.reshape(-1, game.ranks) > 0.5
    if game.moves_twice(ANN):
        blocks[1] &= ~blocks[0]  # a hand that raised never faces the call
    for choice, block in zip((*game.choices[ANN], *game.choices[BETH]), blocks, strict=True):
        cards = ", ".join(np.array(list(game.cards))[block])
        when = ": always" if block.all() else f" with {cards} only" if cards else ": never"
        lines.append(f"- {capitalised(choice.words)}{when}.")
    return lines


def odds_by_length(game: Game, first: Array, second: Array, longest: int, title: str) -> LinePlot:
    lengths = np.unique(np.geomspace(1, longest // 2, 50).round().astype(int)) * 2
    odds = np.array([matches.odds(game, first, second, hands) for hands in lengths])
    series = [Series(label=label, x=lengths, y=y) for label, y in zip(("win", "draw", "loss"), odds.T, strict=True)]
    return LinePlot(
        title=title, x_label="hands in the match", y_label="probability", series=series, percent="y", log="x"
    )


def match_odds(game: Game, names: tuple[str, str], first: Array, second: Array, hands: int) -> Finding:
    win, draw, loss = matches.odds(game, first, second, hands).tolist()
    mean = float(game.cross_table(np.array([first, second]), hands)[0, 1])
    chances, totals = matches.distribution(game, first, second, hands), matches.match_totals(game, hands)
    visible = slice(*np.flatnonzero(chances > chances.max() / 1e4)[[0, -1]] + [0, 1])
    spread = LinePlot(
        title=f"Chips won in {hands:,} hands",
        x_label="chips",
        y_label="probability",
        series=[Series(x=totals[visible], y=chances[visible], style="bars" if len(totals[visible]) < 60 else "line")],
        percent="y",
    )
    lengths = odds_by_length(game, first, second, max(hands, 2000), f"{names[0]} against {names[1]}")
    text = (
        f"{names[0]} against {names[1]} over {hands:,} hands of {game}, exactly: win {win:.2%}, draw {draw:.2%}, "
        f"loss {loss:.2%}. It expects {mean:+z.2f} chips."
    )
    picture = Picture(name="odds", caption=text, panels=[lengths, spread], columns=2)
    figures = {"win": win, "draw": draw, "loss": loss, "mean": mean, "hands": hands}
    return Finding.of(figures, " against ".join(names), Section(text=[text], pictures=[picture]))
