"""A class tournament of Kuhn robots: the ranking, the cross table, title odds and one played bracket."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.core.findings import Finding, Heatmap, LinePlot, Picture, Section, Series, TextTable
from evolution.core.intervals import Estimate, proportion, student
from evolution.core.players import Script
from evolution.core.progress import announce, note_work
from evolution.core.seeds import Seed
from evolution.core.text import listed
from evolution.files.disk import spreadsheet_text
from evolution.files.sheets import csv_text
from evolution.games.kuhn.arena import ADAPTIVE, KuhnArena
from evolution.games.kuhn.class_sheet import FaultyRow, read_class
from evolution.players.loading import load_player
from poker.kuhn import knockout, matches
from poker.kuhn.equilibrium import solve
from poker.kuhn.game import Game
from poker.kuhn.responses import exploitability

BRACKETS = 100_000
_ADAPTIVE_HANDS = 600_000  # in all, shared among its opponents
_TOTALS_A_SECOND, _BYTES_A_PAIR = 4e7, 60  # for saying how long a large class takes, and how much it writes
_GUEST = " (guest)"
_RANKING_COLUMNS = ["Robot", "Place", "Mean", "Beats", "Exploitability", "Title"]
_MOST_TABLED, _MOST_PLOTTED = 200, 24


class Adapting(NamedTuple):
    """The adaptive player's sampled figures."""

    totals: Array  # (other robots, matches): its chips
    mean: Estimate
    loss: float  # chips a hand, to an opponent that always best-responds


@dataclass(frozen=True)
class ClassField:
    """Each robot's expected chips and odds against each other robot."""

    game: Game
    hands: int
    names: list[str]
    dnas: Array
    chips: Array  # (robots, robots): the row's expectation in a match
    odds: Array  # (robots, robots, 3)
    adapting: Adapting | None = None  # if so, it is the last robot, and its row of `dnas` is where it starts
    guests: frozenset[str] = frozenset()  # those who are not the students' robots
    left_out: Sequence[FaultyRow] = ()  # the sheet's rows that do not play

    @classmethod
    def of(cls, game: Game, robots: Mapping[str, Array], hands: int) -> "ClassField":
        dnas = np.array(list(robots.values()))
        odds, chips = matches.odds_table(game, dnas, hands, partial(note_work, "pairs")), game.cross_table(dnas, hands)
        return cls(game, hands, list(robots), dnas, (chips - chips.T) / 2, odds)  # a coin picks who starts

    def with_adaptive(self, name: str, risk: float, seed: Seed) -> "ClassField":
        from poker.kuhn.adaptive import play_matches

        count = max(min(_ADAPTIVE_HANDS // self.hands // len(self.names), 1000) // 2, 2) * 2
        play = partial(play_matches, self.game, risk=risk, hands=self.hands, matches=count)
        seeds = seed.tables(len(self.names) + 1).tolist()
        loss = -float(play(self.dnas[0], seed=seeds.pop(), bait=0).expected.mean())
        played = (play(dna, seed=robot_seed) for dna, robot_seed in zip(self.dnas, seeds, strict=True))
        totals, expected = np.swapaxes(
            [(series.chips.sum(axis=1), series.expected.sum(axis=1)) for series in played], 0, 1
        )
        chips, odds = np.pad(self.chips, (0, 1)), np.pad(self.odds, ((0, 1), (0, 1), (0, 0)))
        chips[-1, :-1], chips[:-1, -1] = expected.mean(axis=1), -expected.mean(axis=1)
        odds[-1, :-1] = (np.sign(totals)[..., None] == [1, 0, -1]).mean(axis=1)
        odds[:-1, -1] = odds[-1, :-1, ::-1]
        dnas = np.vstack([self.dnas, solve(self.game).dna])
        adapting = Adapting(totals, student(expected.mean(axis=0)), max(loss, 0))
        return ClassField(self.game, self.hands, [*self.names, name], dnas, chips, odds, adapting)

    @property
    def means(self) -> Array:
        return np.asarray(self.chips.sum(axis=1) / (len(self.names) - 1))

    def label(self, name: str, length: int | None = None) -> str:
        """A robot's name as tables and pictures show it."""
        if name in self.guests:
            return shorten(name.removesuffix(_GUEST), length or len(name)) + _GUEST
        return shorten(name, length or len(name))

    @property
    def marked(self) -> list[str]:
        """The students' robots, which tables mark if guests also play."""
        return [self.label(name) for name in self.names if self.guests and name not in self.guests]

    def titles(self, seed: Seed) -> list[Estimate]:
        beats = matches.advancing(self.odds)
        if len(beats) <= knockout.MOST_EXACT:
            return [Estimate.exact(chance) for chance in knockout.exact_titles(beats).tolist()]
        return [proportion(won, BRACKETS) for won in knockout.sampled_titles(beats, BRACKETS, seed.generator())]

    def play_match(self, first: int, second: int, generator: np.random.Generator) -> float:
        """The first robot's chips from the first match that is not drawn, or 0 if every match must be."""
        if self.odds[first, second, 1] > 1 - 1e-9:
            return 0.0
        if self.adapting and len(self.names) - 1 in (first, second):
            totals = self.adapting.totals[min(first, second)] * (1 if first > second else -1)
            return float(generator.choice(totals[totals != 0]))
        pair = self.dnas[first], self.dnas[second]
        either = matches.distribution(self.game, *pair, self.hands)
        either = np.maximum(either + matches.distribution(self.game, *pair[::-1], self.hands)[::-1], 0)
        either[len(either) // 2] = 0
        return float(generator.choice(matches.match_totals(self.game, self.hands), p=either / either.sum()))


def enrol(
    arena: KuhnArena,
    sheet: Path,
    guests: Sequence[str],
    hands: int,
    seed: int,
    tab: str | None = None,
    *,
    skip_faulty: bool = False,
) -> ClassField:
    rows, left_out = read_class(
        sheet, arena.settings.gene_names, by_name_alone=ADAPTIVE, tab=tab, skip_faulty=skip_faulty
    )
    robots, adaptive = {name: dna for name, dna in rows.items() if dna is not None}, []
    on_sheet = {name.casefold() for name in robots}
    for guest in [*(name for name, dna in rows.items() if dna is None), *guests]:
        for player in load_player(arena, guest).players:
            name = player.name + _GUEST if player.name.casefold() in on_sheet else player.name
            if isinstance(player.strategy, Script):
                adaptive.append((name, player.strategy.body))
            else:
                robots[name] = arena.dna(player)
    if len(adaptive) > 1 or not robots:
        raise InputError("A tournament takes at most one adaptive player, and needs a robot for it to meet.")
    pairs = len(robots) ** 2 / 2
    seconds = pairs * len(matches.match_totals(arena.settings, hands)) / _TOTALS_A_SECOND
    announce("This tournament", seconds=seconds, size=pairs * _BYTES_A_PAIR)
    field = ClassField.of(arena.settings, robots, hands)
    if adaptive:
        field = field.with_adaptive(*adaptive[0], Seed(seed) / "adaptive")
    invited = frozenset(name for name in field.names if name.casefold() not in on_sheet)
    return replace(field, guests=invited, left_out=left_out)


def class_tournament(field: ClassField, *, title: str, seed: int) -> Finding:
    if len(field.names) < 2:
        raise InputError(f"{title} has only one robot. Add another, or a built-in one with --with Amadeus.")
    order = np.argsort(-field.means.round(9), kind="stable")
    titles, leaks = field.titles(Seed(seed) / "titles"), exploitability(field.game, field.dnas)
    robots: list[dict[str, Any]] = [
        {"name": field.names[index], "mean": float(field.means[index]), "exploitability": float(leaks[index])}
        | dict(zip(("title", "title_low", "title_high"), titles[index], strict=True))
        | {"beats": int((field.chips[index] > 1e-9).sum())}
        for index in order
    ]
    for robot in robots:
        robot["place"] = 1 + int((field.means.round(9) > round(robot["mean"], 9)).sum())
        robot["guest"] = robot["name"] in field.guests
        robot["sampled"] = field.adapting is not None and robot["name"] == field.names[-1]
        if field.adapting and robot["sampled"]:
            _, low, high = field.adapting.mean
            robot |= {"exploitability": field.adapting.loss, "low": low, "high": high}
    names, chips = [field.names[index] for index in order], field.chips[np.ix_(order, order)]
    bracket = _play_bracket(field, Seed(seed) / "bracket")
    figures = {"game": str(field.game), "hands": field.hands, "robots": robots, "cross_table": chips.tolist()}
    figures |= {"title_is_exact": len(names) <= knockout.MOST_EXACT and not field.adapting, "bracket": bracket}
    figures["left_out"] = [row._asdict() for row in field.left_out]
    sections = (
        _winners(robots, bracket, field.left_out),
        _ranking(field, robots),
        _bracket_section(field, bracket, seed),
        _cross_table(field, names, chips),
    )
    return Finding.of(figures, title, *sections)


def _winners(robots: list[dict[str, Any]], bracket: list[dict[str, Any]], left_out: Sequence[FaultyRow]) -> Section:
    first = [robot["name"] for robot in robots if robot["place"] == 1]
    who = f"{first[0]} comes first" if len(first) == 1 else f"{shorten(' and '.join(first), 300)} share first place"
    favourite = max(robots, key=lambda robot: robot["title"])
    text = (
        f"{who}, with {robots[0]['mean']:+z.2f} chips a match, where par is 0. {bracket[-1]['winner']} won the "
        f"knock-out that was played, in which the favourite was {favourite['name']}, at {favourite['title']:.1%}."
    )
    students = [robot for robot in robots if not robot["guest"]]
    if len(students) < len(robots):
        best = [robot["name"] for robot in students if robot["place"] == students[0]["place"]]
        text += (
            f" The best of the class {'is' if len(best) == 1 else 'are'} {shorten(listed(best), 300)}, in place "
            f"{students[0]['place']} of {len(robots)}."
        )
    absent = [f"Left out: {shorten(row.name) or 'a robot with no name'}, in {row.faults[0]}" for row in left_out]
    return Section(text=[text, *absent], answers=1)


def _ranking(field: ClassField, robots: list[dict[str, Any]]) -> Section:
    def chance(robot: dict[str, Any]) -> str:
        sampled = robot["title_low"] != robot["title_high"]
        return f"{robot['title']:.2%}" + (f"\n{robot['title_low']:.2%} to {robot['title_high']:.2%}" if sampled else "")

    sharing = Counter(robot["place"] for robot in robots)
    rows = []
    for robot in robots:
        place = f"{robot['place']}=" if sharing[robot["place"]] > 1 else str(robot["place"])
        mean = f"{robot['mean']:+z.2f}" + ("\n(sampled)" if robot["sampled"] else "")
        leak = f"{robot['exploitability']:.4f}"
        rows.append([field.label(robot["name"]), place, mean, str(robot["beats"]), leak, chance(robot)])
    basis = "exact" if len(robots) <= knockout.MOST_EXACT else f"from {BRACKETS:,} brackets, with 95% intervals"
    text = (
        f"{len(robots)} robots play {field.game} in matches of {field.hands:,} hands. The mean is the chips that a "
        "robot expects from a match against one of the others. Exploitability is what it loses a hand to the "
        f"opponent that suits it worst. The chance of the knock-out title is {basis}."
    )
    if field.adapting:
        text += (
            f" {field.names[-1]} is sampled, over {field.adapting.totals.shape[1]} matches against each robot: its mean lies "
            f"between {field.adapting.mean.low:+z.2f} and {field.adapting.mean.high:+z.2f}. Every mean and title rests in part on that sample."
        )
    favourites = sorted(robots, key=lambda robot: -robot["title"])[:_MOST_PLOTTED]
    y, low, high = ([robot[key] for robot in favourites] for key in ("title", "title_low", "title_high"))
    bars = Series(x=range(len(y)), y=y, low=low, high=high, style="bars")
    labels = [field.label(robot["name"], 24) for robot in favourites]
    chart = LinePlot(y_label="chance of the title", series=[bars], x_names=labels, percent="y")
    table = TextTable(columns=_RANKING_COLUMNS, rows=rows, marked=field.marked)
    picture = Picture(name="titles", caption="The favourites for the knock-out title.", panels=[chart])
    return Section(title="Ranking", text=[text], tables=[table], pictures=[picture])


def _cross_table(field: ClassField, names: list[str], chips: Array) -> Section:
    text = ["The chips that the row's robot expects from a match against the column's, in the order of the ranking."]
    if len(names) > _MOST_TABLED:
        text.append(f"These are the first {_MOST_TABLED} of {len(names):,}. cross-table.csv has them all.")
        names, chips = names[:_MOST_TABLED], chips[:_MOST_TABLED, :_MOST_TABLED]
    chips = np.where(np.eye(len(names), dtype=bool), np.nan, chips)
    labels, short_labels = [field.label(name) for name in names], [field.label(name, 24) for name in names]
    rows = [
        [label, *("" if np.isnan(cell) else f"{cell:z.1f}" for cell in row)]
        for label, row in zip(labels, chips, strict=True)
    ]
    heatmap = Heatmap(
        values=chips, rows=short_labels, columns=short_labels, centre=0, cell_format="z.0f", scale_label="chips a match"
    )
    table = TextTable(columns=["Robot", *labels], rows=rows, is_cross=True, marked=field.marked)
    picture = Picture(name="cross-table", caption="Blue rows win, and red rows lose.", panels=[heatmap])
    return Section(title="Cross table", text=text, tables=[table], pictures=[picture])


def _play_bracket(field: ClassField, seed: Seed) -> list[dict[str, Any]]:
    generator, bye = seed.generator(), len(field.names)
    slots, played, number = knockout.draw_brackets(bye, 1, generator)[0].tolist(), [], 0
    while len(slots) > 1:
        pairs, slots, number = zip(slots[::2], slots[1::2], strict=True), [], number + 1
        for first, second in pairs:
            chips = 0.0 if second == bye else field.play_match(first, second, generator)
            if chips < 0 or (chips == 0 and second != bye and generator.random() < 0.5):
                first, second = second, first
            slots.append(first)
            loser = None if second == bye else field.names[second]
            played.append({"round": number, "winner": field.names[first], "loser": loser, "chips": abs(chips)})
    return played


def _bracket_section(field: ClassField, bracket: list[dict[str, Any]], seed: int) -> Section:
    """The rounds of the knock-out that was played. A bye is no match, so it has no row."""
    text = [f"With seed {seed}, {bracket[-1]['winner']} takes the title. Drawn matches are replayed."]
    if byes := [field.label(match["winner"]) for match in bracket if match["loser"] is None]:
        text.append(f"{listed(byes)} had a bye, and did not play in round 1.")
    rounds: dict[int, list[list[str]]] = {}
    for match in bracket:
        if match["loser"] is not None:
            margin = {0: "a coin", 1: "1 chip"}.get(match["chips"], f"{match['chips']:g} chips")
            row = [field.label(match["winner"]), field.label(match["loser"]), margin]
            rounds.setdefault(match["round"], []).append(row)
    titles = [f"Round {number}" for number in range(1, len(rounds))] + ["The final"]
    tables = [
        TextTable(title=title, columns=["Winner", "Loser", "By"], rows=rows, marked=field.marked)
        for title, rows in zip(titles, rounds.values(), strict=True)
    ]
    return Section(title="One knock-out", text=text, tables=tables)


def cross_table_sheet(finding: Finding) -> str:
    names = [spreadsheet_text(robot["name"]) for robot in finding.figures["robots"]]
    cells = ([f"{cell:z.4f}" for cell in row] for row in finding.figures["cross_table"])
    rows = [["robot", *names], *([name, *row] for name, row in zip(names, cells, strict=True))]
    return "\ufeff" + csv_text(rows, line_end="\r\n")  # the mark makes Excel read UTF-8
