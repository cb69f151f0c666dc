import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from poker.errors import RulesError
from poker.holdem.cards.deck import HAND_NAMES
from poker.holdem.cards.notation import format_range, parse_holdings, parse_range


def named(chances):
    return {name: chance for name, chance in zip(HAND_NAMES, chances, strict=True) if chance}


@pytest.mark.parametrize(
    ("text", "hands"),
    [
        ("AK", "AKs AKo"),
        ("QQ+", "QQ KK AA"),
        ("AJs+", "AJs AQs AKs"),
        ("K8o-KTo", "KTo K9o K8o"),
        ("88-66", "88 77 66"),
        ("T9s-87s", "T9s 98s 87s"),
        ("T9s+", "T9s"),
        ("a10S;  1010\tka", "ATs TT AKs AKo"),
        ("66 \N{EN DASH} 77, KK +", "66 77 KK AA"),
        ("AA:1,22", "AA 22"),
    ],
)
def test_range_notation(text, hands):
    assert named(parse_range(text)) == dict.fromkeys(hands.split(), 1)


def test_weights_and_exact_cards():
    assert named(parse_range("KK+, AA:0.5 QQ:25%")) == {"AA": 0.5, "KK": 1, "QQ": 0.25}
    assert parse_holdings("AhKd, QQ:0.5").sum() == 4


@pytest.mark.parametrize(
    "text", ["AX", "AAs", "AKs-QJo", "AKs-T2s", "AK:2", "AK:", "AK:0,5", "AK:0,25", "AhKd", "A", "+"]
)
def test_bad_ranges_name_the_entry(text):
    with pytest.raises(RulesError, match=text.replace("+", r"\+")):
        parse_range(f"22, {text}")


@given(st.lists(st.sampled_from([0, 0, 1, 1, 1, 0.25]), min_size=169, max_size=169))
def test_written_ranges_read_back(chances):
    assert parse_range(format_range(np.array(chances))).tolist() == chances
