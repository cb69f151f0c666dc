"""A known table, written in random ways, reads back the same or is refused. It is never different."""

import csv
import io
import random

import numpy as np
import pytest
from class_sheets import GENES
from openpyxl import Workbook

from evolution import InputError
from evolution.games.holdem.advice.lobby_sheets import read_chip_counts, read_prize_sheet
from evolution.games.kuhn.class_sheet import read_class
from evolution.games.matrix.reading import read_table

NAMES = ["Ann", "Bo, Jr.", "Cy", "O'Neil", "Di; the 2nd", "Ed", "Zoë", "#3 mix", "Total Recall", "All in", "Mean Jo"]


class Writer:
    """One person's way of saving a table. `is_tidy` stays true while nothing in it has a second reading."""

    def __init__(self, seed):
        self.draw = draw = random.Random(seed)
        self.suffix, self.separator = draw.choice(
            [(".csv", ",")] * 4 + [(".csv", ";"), (".tsv", "\t")] * 2 + [(".xlsx", "")]
        )
        self.thousands, self.point = draw.choice([("", "."), ("", "."), (",", "."), (".", ","), (" ", ","), ("'", ".")])
        self.quotes = self.separator != "," or self.point == "," or draw.random() < 0.7
        self.is_tidy = self.suffix == ".xlsx" or (self.thousands == "" and self.quotes)

    def rarely(self):
        """Whether to do something that may be refused."""
        does = self.draw.random() < 0.15
        self.is_tidy &= not does
        return does

    def names(self, count):
        names = self.draw.sample(NAMES, count)
        if self.rarely():
            names[self.draw.randrange(count)] = self.draw.choice(["Average", "Sum", "All"])
        return names

    def number(self, value, form="{}"):
        value = round(float(value), 2)
        if self.suffix == ".xlsx":
            return value
        digits = f"{abs(value):,.{0 if value.is_integer() else 2}f}"
        text = form.format(digits.translate({ord(","): self.thousands, ord("."): self.point}))
        return "-" + text if value < 0 else text

    def summary(self):
        """A label, and the function that it stands for."""
        if self.rarely():
            return self.draw.choice([("Gesamt", np.sum), ("", np.sum), ("Schnitt", np.mean)])
        return self.draw.choice([("Total", np.sum), ("Grand total:", np.sum), ("All", np.sum), ("Mean", np.mean)])

    def save(self, folder, rows):
        draw = self.draw
        if self.rarely():
            rows.insert(draw.randrange(1, len(rows)), [])
        rows = draw.choice([[], [["Friday, table 2"]], [["Results"], []]]) + rows + draw.choice([[], [[], ["By Jo"]]])
        path = folder / f"{draw.getrandbits(64)}{self.suffix}"
        if self.suffix == ".xlsx":
            book = Workbook()
            for row in rows:
                book.active.append(row)
            book.save(path)
            return path
        if draw.random() < 0.5:  # as a spreadsheet saves it
            rows = [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator).writerows(rows)
        lines = text.getvalue()
        if not self.quotes:  # so its commas cut amounts in two
            lines = "\n".join(",".join(f'"{cell}"' if ", " in cell else cell for cell in row) for row in rows)
        path.write_text(lines, draw.choice(["utf-8", "utf-8-sig"]), newline="")
        return path


def chips(writer, folder):
    draw, names = writer.draw, writer.names(writer.draw.randint(2, 8))
    stacks = [draw.randrange(100, 10 ** draw.randint(3, 7)) for _ in names]
    rows = [["Player", "Chips"], *([name, writer.number(stack)] for name, stack in zip(names, stacks, strict=True))]
    if draw.random() < 0.5:
        rows = [[*row, draw.choice(["SE", "US", ""]) if index else "Country"] for index, row in enumerate(rows)]
    if draw.random() < 0.4:
        label, summarise = writer.summary()
        if label != "Schnitt" or "Average" not in names:
            rows.append([label, writer.number(summarise(stacks))])
    if writer.rarely():
        rows += [[], ["Blinds up in", writer.number(12)], ["Tables", writer.number(3)]]
    found = read_chip_counts(writer.save(folder, rows))
    return (found.names, [stack.number for stack in found.stacks]), (names, stacks)


def prizes(writer, folder):
    draw, form = writer.draw, writer.draw.choice(["{}", "${}", "{} €"])
    sizes = [1, *(draw.choice([1, 1, 2, 5]) for _ in range(draw.randint(1, 5)))]
    amounts = sorted((draw.randrange(100, 10 ** draw.randint(3, 7)) / draw.choice([1, 4]) for _ in sizes), reverse=True)
    heading = draw.choice([["Place"], ["From", "To"], ["Place from", "Place to"]])
    if writer.rarely():
        heading = draw.choice([["Start", "End"], ["Place", ""], ["Place", "Until"]])
    rows, expected = [[*heading, "Prize", "Winner"]], np.repeat(amounts, sizes).tolist()
    for last, size, amount in zip(np.cumsum(sizes).tolist(), sizes, amounts, strict=True):
        places = [str(last - size + 1), str(last)]
        places = places if len(heading) == 2 else [" to ".join(dict.fromkeys(places))]
        rows.append([*places, writer.number(amount, form), draw.choice(["Ann", ""])])
    if draw.random() < 0.4:
        rows.append(["Total", *[""] * (len(heading) - 1), writer.number(sum(expected), form)])
    return read_prize_sheet(writer.save(folder, rows)).prizes, expected


def payoffs(writer, folder):
    draw = writer.draw
    names, others = (writer.names(draw.randint(3, 6)) for _ in range(2))
    scale = draw.choice([1, 1, 0.25])
    table = known = scale * np.array([[draw.randint(-9000, 9000) for _ in others] for _ in names])
    if draw.random() < 0.2:
        rows = [["agent", "opponent", "score"]]
        rows += [[a, b, writer.number(known[i, j])] for i, a in enumerate(names) for j, b in enumerate(others)]
    else:
        side, top = names, others
        label, summarise = writer.summary()
        if draw.random() < 0.4 and label not in names + others:
            table, side = np.vstack([table, summarise(table, axis=0)]), [*names, label]
            if draw.random() < 0.5:
                table, top = np.column_stack([table, summarise(table, axis=1)]), [*others, label]
        rows = [["", *top], *([name, *map(writer.number, row)] for name, row in zip(side, table, strict=True))]
    found = read_table(writer.save(folder, rows), None)
    return (found.rows, found.columns, found.payoffs.tolist()), (tuple(names), tuple(others), [known.tolist()])


def robots(writer, folder):
    draw, names = writer.draw, writer.names(writer.draw.randint(3, 8))
    genes = np.array([[draw.randint(0, 20) / 20 for _ in GENES] for _ in names]).round(2)
    rows = [["name", *GENES], *([name, *map(writer.number, row)] for name, row in zip(names, genes, strict=True))]
    if draw.random() < 0.4:
        label, summarise = writer.summary()
        rows.append([label, *map(writer.number, summarise(genes, axis=0))])
    found = read_class(writer.save(folder, rows), GENES).robots
    return {name: row.tolist() for name, row in found.items()}, dict(zip(names, genes.tolist(), strict=True))


@pytest.mark.parametrize("count", [150, pytest.param(1200, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", [chips, prizes, payoffs, robots])
def test_a_table_reads_back_the_same_or_is_refused(tmp_path, kind, count):
    loaded = 0
    for seed in range(count):
        writer = Writer(seed)
        try:
            found, expected = kind(writer, tmp_path)
        except InputError as error:
            assert not writer.is_tidy, f"seed {seed}: {error}"
            assert str(tmp_path) in str(error)
        else:
            assert found == expected, f"seed {seed}"
            loaded += 1
    assert loaded > count / 2


def saved(tmp_path, text):
    (tmp_path / "s.csv").write_text(text, "utf-8")
    return tmp_path / "s.csv"


def workbook(tmp_path, rows, style="General", merged=()):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for cell in book.active["B"][1:]:
        cell.number_format = style
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(tmp_path / "s.xlsx")
    return tmp_path / "s.xlsx"


def stacks_in(path):
    found = read_chip_counts(path)
    return dict(zip(found.names, (stack.number for stack in found.stacks), strict=True))


def payoffs_in(path):
    return read_table(path, None).payoffs.tolist()


FOUR = "Player,Chips\nAnna,41250\nBob,9600\nCarl,900\nDora,22000\n"
STACKS = {"Anna": 41250, "Bob": 9600, "Carl": 900, "Dora": 22000}


@pytest.mark.parametrize(
    ("read", "text", "words"),
    [
        (stacks_in, "Player,Chips,Country\nAnna,412,500,SE\nCarl,900,DE", "row 2, column D: 'SE' is under no heading"),
        (stacks_in, "Player,Chips,Bounty\nAnna,412,500\nBob,96,000", "412,500 could be two cells"),
        (stacks_in, FOUR + "\nBig blind,2000\nPlayers left,4", "row 7: .* more of the table, or notes"),
        (stacks_in, FOUR + "Big blind,2000", "row 6.* a player, or a note"),
        (stacks_in, FOUR + "Gesamt,73750", "'Gesamt' is the sum"),
        (stacks_in, FOUR + "Schnitt,18438", "'Schnitt' is the mean"),
        (stacks_in, FOUR + "Total,80000", "named like a total"),
        (stacks_in, FOUR + "Average stack,30000", "named like a total or a mean"),
        (stacks_in, "Player;Chips\nAnna;1.250\nBob;900", "1250 or 1.25"),
        (stacks_in, "Player;Chips\nAnna;12,5\nBob;1.5", "different decimal marks"),
        (stacks_in, "Player,Chips\n" + "a,1\n" * 20_100, "limit is 20,000 rows"),
        (read_prize_sheet, "Place,Prize,Winner\n1,$12,500,Anna\n2,$8,200,Bob", "under no heading"),
        (read_prize_sheet, "Start,End,Prize\n1,1,500\n2,2,300\n3,5,100", "column B, has numbers .* From and To"),
        (read_prize_sheet, "Place,,Prize\n1,1,500\n2,2,300\n3,5,100", "column B, has numbers"),
        (read_prize_sheet, "Place,Prize,Winners\n1,5000,1\n2,3000,1\n3,1000,3", "column C, has numbers"),
        (read_prize_sheet, "Place,Prize,Apiece\n1,5000,5000\n2-4,3000,1000", "column C, has numbers"),
        (read_prize_sheet, "Place,Prize\n1,$500\n2,1 ticket", "'1 ticket' is not an amount"),
        (payoffs_in, ";Links;Rechts\nOben;1.250;-500\nUnten;-750;2.000", "1250 or 1.25"),
        (payoffs_in, ",Links,Rechts\nOben,1.250,-500\nUnten,-750,2.000", "1250 or 1.25"),
        (payoffs_in, ",a,b\na,1.250,2.000\nb,-3.500,1.000", "1250 or 1.25"),
        (payoffs_in, ",a,b\na,1.125,0\nb,40,2.375", "1125 or 1.125"),
        (payoffs_in, ',a,b\na,"(1.250, 2.000)","(1.500, 1.500)"', "1250 or 1.25"),
        (payoffs_in, "a,b,score\nx,y,1.250\ny,x,2.000", "1250 or 1.25"),
        (payoffs_in, ',L,R\nU,"(1,250)","(2,500)"\nD,"(3,100)","(1,800)"', r"-1250 or \(1, 250\)"),
        (payoffs_in, 'x,L,\nU,"(3, 1)","(0, 5)"\nD,"(7, 0)","(1, 1)"', "row 2, column C is outside"),
        (payoffs_in, "a,b,score\nx,y,n/a\ny,x,0\nx,x,1", "row 2, column C: 'n/a' is not a payoff"),
        (payoffs_in, "a,b,score,games\nx,y,1,2\ny,x,0,2", "column D: .* which columns hold the payoffs"),
        (payoffs_in, "a,b,score\nx,y,0.7\nx,z,0.2\ny,z,0.6", "no score for 'y' against 'x'"),
        (payoffs_in, "a,b,score\nC,D,0\nD,C,5", "no score for 'C' against 'C'"),
    ],
    ids=lambda value: value[-25:] if isinstance(value, str) else "",
)
def test_a_sheet_with_two_meanings_is_refused(tmp_path, read, text, words):
    with pytest.raises(InputError, match=f"s.csv.*{words}"):
        read(saved(tmp_path, text))


@pytest.mark.parametrize(
    ("text", "more"),
    [
        (FOUR + "Mean,18438\nTotal chips in play,73750", {}),
        (FOUR + "\nTotal,73750\n\nAfter level 12", {}),
        (FOUR.replace("Chips\n", "Chips\nTotal,73750\n"), {}),
        (FOUR.replace("\n", "\n\n"), {}),
        (FOUR + "Ed,0", {}),
        (FOUR + "Average,15000", {"Average": 15000}),
        (FOUR.replace("Bob", "Average,15000\nBob") + "Total,88750", {"Average": 15000}),
    ],
)
def test_a_row_is_a_total_by_its_arithmetic(tmp_path, text, more):
    assert stacks_in(saved(tmp_path, text)) == STACKS | more


def test_equal_stacks_are_no_mean_and_a_column_settles_its_marks(tmp_path):
    assert len(stacks_in(saved(tmp_path, "Player,Chips\nA,500\nB,500\nC,500"))) == 3
    assert stacks_in(saved(tmp_path, "Player;Chips\nA;1.250\nB;1.250.400")) == {"A": 1250, "B": 1_250_400}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Place from,Place to,Prize\n1,1,500\n2,2,300\n3,5,100", [500, 300, 100, 100, 100]),
        ('Place,Prize\n1-2,$530 Ticket\n3,T$109\n4,$20\nTotal,"$1,189"', [530, 530, 109, 20]),
        ("Place,Prize,Points\n1,5000,100\n2,3000,80\n\nEntries,45", [5000, 3000]),
    ],
)
def test_prizes_as_lobbies_list_them(tmp_path, text, expected):
    assert read_prize_sheet(saved(tmp_path, text)).prizes == expected


def test_a_workbooks_number_has_its_format_and_its_merged_cells(tmp_path):
    shares = read_prize_sheet(workbook(tmp_path, [["Place", "Prize"], [1, 0.5], [2, 0.3], [3, 0.2]], "0%"))
    assert (shares.prizes, shares.unit) == ([50, 30, 20], "%")
    rows = [["Place", "Prize", "Player"], [1, 500], [2, 300], [3, 100], [4], [5]]
    assert read_prize_sheet(workbook(tmp_path, rows, merged=["B4:B6"])).prizes == [500, 300, 100, 100, 100]
    assert stacks_in(workbook(tmp_path, [["Player", "Chips"], ["A", 412.125], ["B", 9]])) == {"A": 412.125, "B": 9}
    with pytest.raises(InputError, match="A3:A5 could be one row or several"):
        read_prize_sheet(workbook(tmp_path, [["Prize"], [500], [100]], merged=["A3:A5"]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",A,B,C,All\nA,0,-1,2,1\nB,1,0,-1,0\nC,-2,1,0,-1\nAll,-1,0,1,0", [[[0, -1, 2], [1, 0, -1], [-2, 1, 0]]]),
        (",Left,Right\nUp,4,0\nDown,1,3\n#3 mix,5,5", [[[4, 0], [1, 3], [5, 5]]]),
        (",hunt,forage\nhunt,4; 4,0; 3\nforage,3; 0,2; 2", [[[4, 0], [3, 2]], [[4, 3], [0, 2]]]),
        (',a,b\na,$4,"(2,500.00)"\nb,-$3,"$1,250"', [[[4, -2500], [-3, 1250]]]),
        (",a,b\na,1.125,0.125\nb,0,2.375", [[[1.125, 0.125], [0, 2.375]]]),
        (",1,2,3\n1,1,2,3\n2,2,4,6\n3,3,6,9", [[[1, 2, 3], [2, 4, 6], [3, 6, 9]]]),
        ("a,b,score\nx,y,3\ny,x,1\nx,z,0\nz,x,3\nz,x,5\ny,z,1", [[[2, 3, 0], [1, 2, 1], [4, 3, 2]]]),
        ("p1,p2,score1,score2\nC,C,3,3\nC,D,0,5\nD,D,1,1", [[[3, 0], [5, 1]], [[3, 5], [0, 1]]]),
        ("a,b,score\n1,1,0\n1,2,-1\n2,1,1\n2,2,0", [[[0, -1], [1, 0]]]),
    ],
)
def test_payoffs_as_researchers_save_them(tmp_path, text, expected):
    assert payoffs_in(saved(tmp_path, text)) == expected


def test_a_table_may_have_2000_strategies(tmp_path):
    text = ",a,b\n" + "".join(f"s{row},{row},1\n" for row in range(2000))
    assert len(read_table(saved(tmp_path, text), None).rows) == 2000


def test_the_answer_says_what_was_read(evopoker, tmp_path):
    saved(tmp_path, FOUR + "Ed,0\nTotal,73750")
    (tmp_path / "p.csv").write_text("Place,Prize\n1,$500\n2-3,$250")
    for command in ("icm", "solve --blinds 500/1000 --after push,fold,fold"):
        notes = " ".join(evopoker(f"{command} --stacks s.csv --payouts p.csv --json").json["notes"])
        assert "4 players, with 73,750 in all. Left out as a total or a mean: row 7. Left out as busted: 1" in notes
        assert "prizes for 3 places, with $1,000 in all" in notes
