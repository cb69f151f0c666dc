"""Erich Prisner, "Kuhn Poker II" (Franklin College, 2007-2011). Everything here is exact."""

import math
from itertools import combinations, count, islice, product

import numpy as np
from scipy.stats import binom, spearmanr

from evolution.core.arrays import Array
from evolution.core.findings import Figure, Finding, LinePlot, Section, Series
from evolution.core.matrix_games import solve_matrix
from evolution.games.kuhn.class_tournament import ClassField, class_tournament
from evolution.games.kuhn.robots import match_odds
from evolution.reporting.claims import Claims, Effort, matches
from poker.kuhn import knockout
from poker.kuhn import matches as odds_of
from poker.kuhn.equilibrium import fictitious_play, solve
from poker.kuhn.game import ANN, BETH, Game, distances
from poker.kuhn.normal_form import from_mixed, normal_form, pure_genes, pure_strategies, to_mixed, without_dominated
from poker.kuhn.responses import exploitability, gains
from poker.kuhn.robots import SUBMITTED, field

GAME, HANDS = Game(), 200
ROBOTS = field(GAME)
AMADEUS, MAX, RUPERT = ROBOTS["Amadeus"], ROBOTS["Max"], ROBOTS["Rupert the robot"]
COLUMNS = [calls + raises for calls in ("FFC", "FCC", "CCC") for raises in ("CCR", "CRR", "RCR", "RRR")]
MATRIX = {
    "CCCFFC": "0.00 -0.06 -0.55 -0.61 0.00 -0.06 -0.55 -0.61 0.00 -0.06 -0.55 -0.61",
    "CCCFCC": "-0.12 0.00 -0.06 0.06 -0.12 0.00 -0.06 0.06 -0.12 0.00 -0.06 0.06",
    "CCRFF•": "0.00 -0.18 -0.67 -0.85 0.12 -0.06 -0.55 -0.73 0.24 0.06 -0.42 -0.61",
    "CCRFC•": "-0.12 -0.12 -0.18 -0.18 0.00 0.00 -0.06 -0.06 0.12 0.12 0.06 0.06",
    "CRCF•C": "0.06 0.18 0.00 0.12 -0.12 0.00 -0.18 -0.06 0.00 0.12 -0.06 0.06",
    "CRRF••": "0.06 0.06 -0.12 -0.12 0.00 0.00 -0.18 -0.18 0.24 0.24 0.06 0.06",
    "RCC•FC": "0.55 0.48 0.18 0.12 -0.06 -0.12 -0.42 -0.48 -0.24 -0.30 -0.61 -0.67",
    "RCC•CC": "0.42 0.55 0.67 0.79 -0.18 -0.06 0.06 0.18 -0.36 -0.24 -0.12 0.00",
    "RCR•F•": "0.55 0.36 0.06 -0.12 0.06 -0.12 -0.42 -0.61 0.00 -0.18 -0.48 -0.67",
    "RCR•C•": "0.42 0.42 0.55 0.55 -0.06 -0.06 0.06 0.06 -0.12 -0.12 0.00 0.00",
    "RRC••C": "0.61 0.73 0.73 0.85 -0.18 -0.06 -0.06 0.06 -0.24 -0.12 -0.12 0.00",
    "RRR•••": "0.61 0.61 0.61 0.61 -0.06 -0.06 -0.06 -0.06 0.00 0.00 0.00 0.00",
}


def study(effort: Effort) -> Finding:
    claims, whole = Claims(), ClassField.of(GAME, ROBOTS, HANDS)
    for part in (_normal_form, _mixed_strategies, _equilibrium, _odds, _coin, _knockout, _distances, _other_games):
        part(claims)
    _expectations(claims, whole)
    sections = [
        *class_tournament(whole, title="Prisner's field", seed=0).page.sections[:2],
        *(
            section.model_copy(update={"title": "Amadeus against Max"})
            for section in match_odds(GAME, ("Amadeus", "Max"), AMADEUS, MAX, 2).page.sections
        ),
        _odds_against_expectation(whole),
        _distance_against_results(whole),
        _average_robot(),
    ]
    introduction = [f"The game is {GAME} unless named. A figure agrees if it matches to its printed digits."]
    return claims.finding("Prisner: Kuhn Poker II", introduction, sections)


def _normal_form(claims: Claims) -> None:
    ours = normal_form(GAME, list(MATRIX), COLUMNS).payoffs
    right = sum(
        matches(cell, value)
        for row, own in zip(MATRIX.values(), ours, strict=True)
        for cell, value in zip(row.split(), own, strict=True)
    )
    claims.statement("The entries of the 12 x 12 matrix", "144 entries", f"{right} match", right == 144)
    full = normal_form(GAME)
    claims.numbers("The full matrix's size", "27 x 64", full.payoffs.shape)
    left = without_dominated(full)
    note = "Which strategies survive depends on the order of elimination; the value must not."
    claims.numbers("The size without dominated strategies", "12 x 12", left.payoffs.shape, note=note)
    claims.numbers("The printed matrix keeps the game's value", "-0.02", solve_matrix(ours)[0])
    simultaneous = normal_form(Game(ranks=2, ante=1, variant="simultaneous"))
    ours_text = "; ".join(" ".join(f"{14 * cell:z.0f}" for cell in row) for row in simultaneous.payoffs)
    claims.add("Simultaneous VNMPOKER(2,4,1,3), times 14", "missing from our copy", ours_text, "not comparable")


def _same_names(claims: Claims, claim: str, printed: str, ours: list[str], misprint: str = "") -> None:
    claims.statement(claim, printed, " ".join(ours), set(printed.split()) == set(ours), misprint=misprint)


def _mixed_strategies(claims: Claims) -> None:
    ann, beth = to_mixed(GAME, ANN, RUPERT[:6]), to_mixed(GAME, BETH, RUPERT[6:])
    claims.numbers("Rupert's weights on CCRFF• and CRRF••", "0.035, 0.56", [ann["CCRFF•"], ann["CRRF••"]])
    claims.numbers("Rupert's weight on FCCCCR", "0.075", beth["FCCCCR"])
    slip = "The text's own factors, 0.25 x 0.5 x 0.8, give 0.1." if matches("0.1", beth["FFCRRR"]) else ""
    claims.numbers("Rupert's weight on FFCRRR", "0.01", beth["FFCRRR"], misprint=slip)
    _same_names(claims, "Rupert's pure strategies as Ann", "CCRFF• CCRFC• CRRF•• RCR•F• RCR•C• RRR•••", list(ann))
    _same_names(claims, "Rupert's pure strategies as Beth", " ".join(COLUMNS[:8]), list(beth))


def _best_replies(seat: int, names: list[str]) -> list[str]:
    worth = gains(GAME, seat, GAME.both_plans(AMADEUS)[1 - seat])
    values = np.array([GAME.plans(np.nan_to_num(pure_genes(GAME, seat, name)), seat) @ worth for name in names])
    return [name for name, value in zip(names, values, strict=True) if value > values.max() - 1e-9]


def _equilibrium(claims: Claims) -> None:
    claims.numbers("The value to Ann", "-0.02", solve(GAME).value)
    ann = from_mixed(GAME, ANN, {"CCRFC•": 2 / 3, "RCR•C•": 1 / 3})
    beth = from_mixed(GAME, BETH, {"FCCCCR": 2 / 3, "FCCRCR": 1 / 3})
    claims.numbers("Ann's Nash mix as DNA", "1/3,0,1,0,1", ann[:5])
    claims.numbers("Beth's Nash mix as DNA", "0,1,1,1/3,0,1", beth)
    claims.numbers(
        "The Nash mix is an equilibrium: its exploitability", "0", exploitability(GAME, np.append(ann, beth))
    )
    brown = next(islice(fictitious_play(GAME), 20_000, None))
    claims.numbers("Brown's play bluffs with a jack, as Ann and as Beth", "1/3, 1/3", brown[[0, 9]], within=0.01)
    _same_names(
        claims,
        "Beth's best replies to Ann's mix",
        "FCCCCR FCCRCR FCCCRR FCCRRR",
        _best_replies(BETH, pure_strategies(GAME, BETH)),
    )
    replies = _best_replies(ANN, pure_strategies(GAME, ANN))
    _same_names(claims, "Ann's best replies to Beth's mix", "FCCCCR FCCRCR", replies, "Those are Beth's names.")

    grid = list(product((0, 0.25, 0.5, 1), repeat=2))
    dnas = np.array([[x, 0, 1, y, 1, 0.5, 0, 1, 1, 0.4, 0.7, 1] for x, y in grid] + [AMADEUS])
    ties = (np.abs(GAME.cross_table(dnas, 2)[:-1, -1]) < 1e-12).tolist()
    mended = ties == [y == 0 or x == 1 for x, y in grid]
    claims.statement(
        "Which DNAs x,0,1|y,1,z|0,1,1|u,v,1 tie Amadeus",
        "y <= x",
        "y = 0 or x = 1" if mended else f"{sum(ties)} of {len(grid)} tried",
        ties == [y <= x for x, y in grid],
        misprint="Calling with a jack costs whenever Ann checks one." if mended else "",
    )


def _expectations(claims: Claims, whole: ClassField) -> None:
    place = whole.names.index
    pairs = [("Hierophant", "Bill Nye", "16.22"), ("Rupert the robot", "Random", "167"), ("Amadeus", "Max", "10.3")]
    for first, second, printed in pairs:
        ours = whole.chips[place(first), place(second)]
        slip = "The printed figure is for 400 hands." if matches(printed, 2 * ours) else ""
        claims.numbers(f"{first} against {second}, in 200 hands", printed, ours, misprint=slip)
    worst = np.delete(whole.chips[place("Amadeus")], place("Amadeus")).min()
    claims.statement("Amadeus expects to beat every other robot", "all 15", f"by {worst:.2f} chips or more", worst > 0)
    beaten = [whole.names[rank] for rank in np.argsort(-whole.means)[:3] if whole.chips[place("Jocker"), rank] > 0]
    claims.statement("Jocker beats the first three", "3 of 3", f"{len(beaten)} of 3", len(beaten) == 3)
    link = spearmanr(whole.means, (whole.chips > 1e-9).sum(axis=1)).statistic
    claims.statement(
        "Mean and wins go together, but only partly", "partly", f"rank correlation {link:.2f}", 0 < link < 1
    )
    chances, totals = odds_of.distribution(GAME, AMADEUS, MAX, HANDS), odds_of.match_totals(GAME, HANDS)
    inside = chances[np.abs(totals - chances @ totals) <= 50].sum()
    claims.statement(
        "A match typically deviates by under 50", "typically", f"{inside:.0%} of Amadeus-Max", inside > 0.7
    )


def _odds(claims: Claims) -> None:
    ann, beth = np.nan_to_num(pure_genes(GAME, ANN, "CCRFC•")), pure_genes(GAME, BETH, "FFCCCR")
    claims.numbers("CCRFC• against FFCCCR, deal by deal", "0 -2 -2; 2 0 -3; 2 2 0", _deal_by_deal(ann, beth))
    chances = odds_of.hand_chances(GAME, *[np.array([AMADEUS, MAX])] * 2)[..., ::-1]
    claims.numbers("Amadeus as Ann wins 3, 2, 0, -2, -3", "0.097, 0.305, 0.242, 0.162, 0.194", chances[0, 1])
    claims.numbers("Max as Ann wins 3, 2, 0, -2, -3", "0.130, 0.230, 0.242, 0.287, 0.110", chances[1, 0])
    claims.numbers("Amadeus wins, draws, loses one hand", "0.402, 0.242, 0.356", odds_of.odds(GAME, AMADEUS, MAX, 1))
    two = "0.011, 0.062, 0.088, 0.050, 0.144, 0.040, 0.209, 0.095, 0.095, 0.078, 0.037, 0.066, 0.025"
    claims.numbers("Amadeus wins 6, 5, ... -6 in two hands", two, odds_of.distribution(GAME, AMADEUS, MAX, 2)[::-1])
    claims.numbers("Win, draw, loss in two hands", "39.4%, 20.9%, 39.7%", odds_of.odds(GAME, AMADEUS, MAX, 2))
    claims.numbers("Win, draw, loss in 200 hands", "56.3%, 1.3%, 42.3%", odds_of.odds(GAME, AMADEUS, MAX, HANDS))
    first = next((hands for hands in range(2, 10_000, 2) if odds_of.odds(GAME, AMADEUS, MAX, hands)[0] >= 0.7), None)
    claims.statement("Amadeus's odds reach 70% in a long match", "some day", f"first at {first} hands", first)


def _deal_by_deal(ann: Array, beth: Array) -> Array:
    """Ann's payoff for each pair of cards, for pure strategies."""
    lead = np.sign(np.subtract.outer(range(3), range(3)))
    after_raise = np.where(beth[:3], lead * GAME.stake, GAME.ante)
    after_check = np.where(beth[3:], np.where(ann[3:, None], lead * GAME.stake, -GAME.ante), lead * GAME.ante)
    return np.where(ann[:3, None], after_raise, after_check)


def _coin(claims: Claims) -> None:
    for throws, printed in ((100, "5"), (400, "10"), (1600, "20")):
        chips, chances = 2 * np.arange(throws + 1) - throws, binom.pmf(np.arange(throws + 1), throws, 0.51)
        band = next(reach for reach in count() if chances[np.abs(chips - 0.02 * throws) <= reach + 1e-9].sum() >= 0.7)
        slip = "The band is for heads; dollars swing twice as far." if abs(band / 2 - int(printed)) <= 1 else ""
        claims.numbers(f"A 51% coin's 70% band in {throws} throws", printed, band, misprint=slip)
    means = [(2 * binom.mean(throws, 0.51) - throws) for throws in (100, 400, 1600)]
    claims.numbers("Its expected winnings", "2, 8, 32", means)


def _knockout(claims: Claims) -> None:
    beats = odds_of.advancing(odds_of.odds_table(GAME, np.array([AMADEUS, MAX, MAX, RUPERT]), HANDS))
    note = "The text rounds as it goes, so we allow a tenth of a point."
    claim = "Amadeus-Max, Amadeus-Rupert and Rupert-Max, draws replayed"
    claims.numbers(claim, "57%, 57.3%, 66.6%", beats[[0, 0, 3], [1, 3, 1]], within=0.001, note=note)
    titles = knockout.exact_titles(beats)
    claims.numbers("Titles of Amadeus, Max, Max, Rupert", "32.6%, 17.2%, 17.2%, 33%", titles, within=0.001, note=note)
    claims.numbers("Brackets of eight", "315", math.factorial(8) / 2**7)


def _distances(claims: Claims) -> None:
    names, table = list(ROBOTS), distances(np.array(list(ROBOTS.values())))
    pairs = [("MP Hamster", "Bear", "0.642"), ("MP Hamster", "Jocker", "3.745"), ("Jocker", "Amadeus", "1.22")]
    for first, second, printed in [*pairs, ("Jocker", "robo-boogie", "6.625")]:
        claims.numbers(f"Distance from {first} to {second}", printed, table[names.index(first), names.index(second)])
    for name, place, printed in (("Jocker", 1, "Amadeus"), ("Jocker", -1, "robo-boogie"), ("robo-boogie", 1, "Random")):
        ours = names[np.argsort(table[names.index(name)], kind="stable")[place]]
        claims.statement(f"{'Nearest to' if place == 1 else 'Farthest from'} {name}", printed, ours, ours == printed)


def _other_games(claims: Claims) -> None:
    claims.numbers("The value of Kuhn's own game, (3,1,1,2)", "-1/18", solve(Game(copies=1, ante=1, stake=2)).value)
    game, printed = Game(copies=1), np.array([0.2, 0, 1, 0, 0.8, 1, 0, 0.6, 1, 0.2, 0, 1])
    claims.numbers("The value of the unnamed game, taken as (3,1,2,3)", "-1/30", solve(game).value)
    claims.numbers("The exploitability of the DNA printed for it", "0", exploitability(game, printed))
    queen = np.linspace(0, 1, 101)
    optimal = queen[exploitability(game, printed + np.outer(queen, np.eye(12)[10])) < 1e-12]
    ours = f"her queen raise may be {optimal.min():g} to {optimal.max():g}"
    claims.statement("Beth has just one optimal strategy there", "one", ours, len(optimal) == 1)


def _scatter(title: str, x_label: str, y_label: str, x: Array, y: Array, *, percent: bool = False) -> LinePlot:
    series = [Series(x=x, y=y, style="dots")]
    return LinePlot(title=title, x_label=x_label, y_label=y_label, series=series, percent="y" if percent else "")


def _odds_against_expectation(whole: ClassField) -> Section:
    pairs, text, panels = np.triu_indices(len(whole.names), 1), [], []
    for own in (whole, ClassField.of(GAME, ROBOTS, 2)):
        chips, wins = own.chips[pairs], own.odds[pairs][:, 0]
        upsets = np.sum(chips * (wins - own.odds[pairs][:, 2]) < -1e-12)
        text.append(
            f"Over {own.hands} hands, the rank correlation of expectation and odds is {spearmanr(chips, wins).statistic:.4f}. "
            f"In {upsets} of {len(chips)} pairings the robot that expects to gain is the likelier to lose."
        )
        panels.append(_scatter(f"{own.hands} hands", "expected chips", "chance to win", chips, wins, percent=True))
    text.append(
        "A long match is nearly normal, so its mean and spread settle the odds. In a short one, skew counts too."
    )
    figure = Figure(name="odds-and-expectation", caption="Every pairing of the field.", panels=list(panels), columns=2)
    return Section(title="Project: odds against expectation", text=text, figures=[figure])


def _distance_against_results(whole: ClassField) -> Section:
    first, second = np.array(list(combinations(range(len(whole.names)), 2))).T
    apart, gaps = distances(whole.dnas)[first, second], np.abs(whole.chips[first] - whole.chips[second])
    voltron, overall = gaps[:, whole.names.index("Voltron")], gaps.mean(axis=1)
    text = (
        f"The rank correlation of two robots' distance with the gap between their results is "
        f"{spearmanr(apart, voltron).statistic:.2f} against Voltron, and {spearmanr(apart, overall).statistic:.2f} over "
        "the whole field. Distance weighs all genes alike, but a choice that is seldom reached hardly moves a result."
    )
    panels = [
        _scatter("Against Voltron", "DNA distance", "gap in chips a match", apart, voltron),
        _scatter("Against the whole field", "DNA distance", "mean gap in chips a match", apart, overall),
    ]
    figure = Figure(name="distance-and-results", caption="Every pair of robots.", panels=list(panels), columns=2)
    return Section(title="Project: DNA distance against results", text=[text], figures=[figure])


def _average_robot() -> Section:
    dnas = np.array(list(SUBMITTED.values()), float)
    average, mixture = dnas.mean(axis=0), GAME.merge(dnas, np.full(len(dnas), 1 / len(dnas)))
    table = GAME.cross_table(np.vstack([dnas, average, mixture]), HANDS)
    in_field, against_average, against_mixture = table[:-2, :-2].mean(axis=1), table[:-2, -2], table[:-2, -1]
    text = [
        f"The average of the 13 DNAs is {','.join(f'{gene:.2f}' for gene in average)}. It expects "
        f"{-against_average.mean():+z.2f} chips a match against them, and beats {np.sum(against_average < 0)}.",
        f"A robot's result against it predicts its mean in the field to within {np.abs(against_average - in_field).max():.2f} "
        "chips, not exactly, because averaging genes is not mixing robots: Ann's call counts only as often as she checks. "
        f"Against the true mixture the error is {np.abs(against_mixture - in_field).max():.2f}.",
    ]
    chart = _scatter("", "chips against the average robot", "mean against the 13", against_average, in_field)
    figure = Figure(name="average-robot", caption="The 13 submitted robots.", panels=[chart])
    return Section(title="Project: the average robot", text=text, figures=[figure])
