import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from evolution.games.holdem.text.amount_lists import split_amounts
from evolution.games.holdem.text.amounts import read_amount, read_prizes
from evolution.games.holdem.text.structure_sheet import read_level
from poker.errors import RulesError

MARKS = ["", ",", ".", " ", "'", "_", "\N{RIGHT SINGLE QUOTATION MARK}", "\N{NO-BREAK SPACE}", "\N{THIN SPACE}"]
SIGNS = ["{}", "{}", "${}", "$ {}", "{} €", "{}€", "£{}", "USD {}", "{} chips"]


def number(given):
    return read_amount(given, "400").number


def numbers(line):
    return [number(word) for word in split_amounts(line)]


def drawn_amount(draw, least_digits=1):
    digits = draw.randint(least_digits, 9)
    return round(draw.randrange(10 ** (digits - 1), 10**digits), -draw.randrange(digits))


def drawn_style(draw):
    """One person's way of writing an amount."""
    mark, sign, suffix = draw.choice(MARKS), draw.choice(SIGNS), draw.choice(["", "", "", "k", "K", " k", "M"])
    if suffix and mark == ".":  # before k or M, a point is always decimal
        mark = ""
    point = "," if mark == "." else "." if mark == "," else draw.choice(".,")
    if suffix and "chips" in sign:
        sign = "{}"

    def write(amount):
        scaled = Decimal(amount) / {"": 1, "k": 1000, "m": 10**6}[suffix.strip().lower()]
        return sign.format(f"{scaled:,f}".translate({ord(","): mark, ord("."): point}) + suffix)

    return write


def test_an_amount_is_read_rightly_however_it_is_written_or_else_refused():
    draw, refused = random.Random(0), 0
    for _ in range(3000):
        amount = drawn_amount(draw)
        text = drawn_style(draw)(amount)
        try:
            assert number(text) == amount, text
        except RulesError:
            refused += 1
    assert refused < 300


def test_a_line_of_amounts_is_read_rightly_or_refused():
    draw, refused = random.Random(1), 0
    for _ in range(1500):
        amounts, write = [drawn_amount(draw, 3) for _ in range(draw.randint(2, 6))], drawn_style(draw)
        line = draw.choice([";", "; ", ", ", "\n", "\t", " / "]).join(map(write, amounts))
        try:
            assert numbers(line) == amounts, line
        except RulesError:
            refused += 1
    assert refused < 300


def test_plain_numbers_between_semicolons_are_never_refused():
    draw = random.Random(2)
    for _ in range(300):
        amounts = [drawn_amount(draw) for _ in range(draw.randint(1, 10))]
        assert numbers(";".join(map(str, amounts))) == amounts


def test_a_level_is_read_rightly_however_it_is_written_or_else_refused():
    draw, refused = random.Random(3), 0
    for _ in range(1000):
        small, write = drawn_amount(draw), drawn_style(draw)
        level = (small, 2 * small, draw.randint(0, 2) * small)
        form = draw.choice(["{}/{}/{}", "{} / {} / {}", "{}-{} ({})", "{}/{} ante {}", "Level 2: {}/{}/{}, 20 min"])
        text = form.format(*map(write, level))
        try:
            assert read_level(text)[:3] == level, text
        except RulesError:
            refused += 1
    assert refused < 150


@pytest.mark.parametrize(
    ("line", "amounts"),
    [
        ("1 250 400, 315 600", [1_250_400, 315_600]),
        ("1,5k;2k;3k", [1500, 2000, 3000]),
        ("1,5k 2k 3k", [1500, 2000, 3000]),
        ("900,900,900", [900, 900, 900]),
        ("40,400,900", [40, 400, 900]),
        ("800,12k,5k", [800, 12_000, 5000]),
        ("1500, 900, 600,", [1500, 900, 600]),
        ("4,500 3,200 2,300", [4500, 3200, 2300]),
        ("4,500, 3,200, 900", [4500, 3200, 900]),
        ("120,000; 80,000", [120_000, 80_000]),
        ("12\N{NO-BREAK SPACE}500 8\N{NO-BREAK SPACE}300", [12_500, 8300]),
        ("$1,200 $800 $500", [1200, 800, 500]),
        ("$1,200,$800,$500", [1200, 800, 500]),
        ("$900,500 $450,250", [900_500, 450_250]),
        ("1 200 € 800,50 € 500 €", [1200, 800.5, 500]),
        ("$1,200", [1200]),
        ("₹1,25,000; ₹75,000", [125_000, 75_000]),
        ("50/30/20", [50, 30, 20]),
        ("'50%, 30 %, 20%'", [50, 30, 20]),
        ("[1500, 900]", [1500, 900]),
    ],
)
def test_lines_with_one_reading(line, amounts):
    assert numbers(line) == amounts


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("4,500,3,200", r"4 amounts .* or 2 \(4500 and 3200\)"),
        ("4 500 3 200", "4 amounts .* or 2"),
        ("900,600 300,200", "4 amounts .* or 2"),
        ("1,500,900,600", r"4 amounts .* or 3 \(1500 and"),
        ("1,5k,2k,3k", r"4 amounts .* or 3 \(1500 and"),
        ("1500,90 600", "3 amounts .* or 2"),
        ("$900,500", "2 amounts .* or 1"),
        ("10,000,500", "thousands mark"),
        ("1.500; 900", "1500 or 1.5"),
        ("1,250k; 900k", "1250000 or 1250"),
        ("9" * 300_000, "characters"),
    ],
    ids=lambda given: given[:20],
)
def test_lines_with_two_readings_are_refused_with_both(line, words):
    with pytest.raises(RulesError, match=words):
        numbers(line)


@pytest.mark.parametrize("given", [1.125, np.float32(1.125), Decimal("1.125"), Fraction(9, 8), "1.125bb"])
def test_a_number_has_no_thousands_marks(given):
    assert number(given) == Fraction(9, 8)


@pytest.mark.parametrize(
    "given",
    [
        True,
        None,
        -5,
        "-5",
        float("nan"),
        float("inf"),
        "nan",
        "inf",
        10**5000,
        "1e99",
        "",
        "k",
        "$5%",
        "1,2,3",
        "2²",
        [5],
    ],
    ids=lambda given: type(given).__name__,
)
def test_what_is_no_amount_is_refused(given):
    with pytest.raises(RulesError, match=r"not an amount|too large"):
        number(given)


@pytest.mark.parametrize("prizes", [["50%", 0.3, 0.2], ["50%", 30, 20], ["$50", "€30"], ["5bb", "3bb"]])
def test_prizes_in_different_units_are_refused(prizes):
    with pytest.raises(RulesError, match="different units"):
        read_prizes(prizes)


def test_prizes_keep_every_digit():
    assert read_prizes([200 / 3, "$33.25", 0]) == [200 / 3, 33.25, 0]
