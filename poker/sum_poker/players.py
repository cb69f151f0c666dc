"""Who the players are. `strategies.py` has what they do. Section numbers are those of Larkey et al. (1997)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from poker.arrays import Floats

SIMPLE, AVG_HAND, LOOSE, MIDDLE, TIGHT, BLUFFS_LOTS, CALC_MUCH, PLAYER_CALC, EXP_VAL, TMB, PMC, GENOME, GUEST = range(
    13
)
SIMPLE_SHARE = 0.06

_ROUNDS, _FACING = ("round 1", "round 2"), ("no bet", "a bet", "a raise")
THRESHOLD_SPOTS = tuple(f"{stage}, {faced}" for stage in _ROUNDS for faced in _FACING)
GENE_LABELS = (
    *(f"{spot}: {verb} from" for spot in THRESHOLD_SPOTS for verb in ("raise", "call")),
    *(f"{stage}: bluff rate, {faced}" for stage in _ROUNDS for faced in ("no bet", "facing a bet")),
    *(f"{stage}: open on a lead in up cards from" for stage in _ROUNDS),
    "trust in what its bets have meant",
    "trust in what its checks have meant",
)
THRESHOLDS, BLUFFS, LEADS, TRUST_BETS, TRUST_CHECKS = 0, 12, 16, 18, 19  # where each kind of gene starts
LARGEST_LEAD = 20  # what a lead gene of 1 stands for; 0 stands for an even board

TRAITS = np.dtype(
    [
        ("style", np.int64),
        ("simple_rate", float),
        ("error_rate", float),
        ("forget_rate", float),
        ("hustles", bool),
        ("genes", float, len(GENE_LABELS)),
    ],
    align=True,
)


@dataclass(frozen=True)
class Character:
    name: str
    short: str
    about: str
    style: int
    simple_rate: float = 0  # the share of hands played as Simple
    error_rate: float = 0  # the share of rounds in which its probability is a random number
    forget_rate: float = 0  # the chance, each hand, of losing what it has learned of down cards
    hustles: bool = False

    def traits(self) -> np.ndarray:
        return np.array([(self.style, self.simple_rate, self.error_rate, self.forget_rate, self.hustles, 0)], TRAITS)


def genome_traits(genomes: Floats | Sequence[Sequence[float]]) -> np.ndarray:
    traits = np.zeros(len(genomes), TRAITS)
    traits["style"], traits["genes"] = GENOME, genomes
    return traits


def _bluffing(base: Character, name: str, short: str, number: int) -> Character:
    about = f"{base.name}, but Simple in 6% of hands (appendix, player {number})."
    return replace(base, name=name, short=short, about=about, simple_rate=SIMPLE_SHARE)


_CALC_MUCH = Character("CalcMuch", "CM", "Counts the live cards that it beats (appendix, player 7).", CALC_MUCH)
_PLAYER_CALC = Character(
    "PlayerCalc", "PC", "CalcMuch that learns the lowest card its opponent bets on (appendix, player 8).", PLAYER_CALC
)
_EXP_VAL = Character("ExpVal", "EV", "Weighs PlayerCalc's odds by the pot it expects (appendix, player 11).", EXP_VAL)

TWELVE = (  # in the order of Table 2
    _bluffing(_PLAYER_CALC, "PlayerCalcB", "PCB", 10),
    _PLAYER_CALC,
    _bluffing(_CALC_MUCH, "MixedCalc", "MC", 9),
    _CALC_MUCH,
    _EXP_VAL,
    Character("Middle", "M", "Assumes a 5 in the hole (appendix, player 4).", MIDDLE),
    _bluffing(_EXP_VAL, "ExpValB", "EVB", 12),
    Character("AvgHand", "AH", "Compares its total with an average hand (appendix, player 2).", AVG_HAND),
    Character("Tight", "T", "Assumes a 10 in the hole (appendix, player 5).", TIGHT),
    Character("BluffsLots", "BL", "Raises whenever its up cards are not behind (appendix, player 6).", BLUFFS_LOTS),
    Character("Loose", "L", "Assumes a 1 in the hole (appendix, player 3).", LOOSE),
    Character("Simple", "S", "Tosses a coin each hand, to raise or to fold (appendix, player 1).", SIMPLE),
)
OTHERS = (
    Character("TMB", "TMB", "Learns whether Tight, Middle or BluffsLots pays (section 3.6; mechanism ours).", TMB),
    Character(
        "PMC", "PMC", "Learns whether PlayerCalc, MixedCalc or CalcMuch pays (section 3.6; mechanism ours).", PMC
    ),
    Character(
        "ErrorCalc",
        "EC",
        "CalcMuch that miscalculates in 1% of rounds (section 3.7; mechanism ours).",
        CALC_MUCH,
        error_rate=0.01,
    ),
    Character(
        "Forgetful",
        "F",
        "PlayerCalc that forgets once in 500 hands (imagined in section 3.6).",
        PLAYER_CALC,
        forget_rate=0.002,
    ),
    Character(
        "Hustler",
        "H",
        "PlayerCalc that throws a game rather than be refused (imagined in section 3.8).",
        PLAYER_CALC,
        hustles=True,
    ),
)
CHARACTERS = {character.short: character for character in (*TWELVE, *OTHERS)}
