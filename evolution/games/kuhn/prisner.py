"""Erich Prisner, "Kuhn Poker II" (Franklin College, 2007-2011). Everything here is exact."""

from functools import partial
from itertools import combinations, count, islice, product

import numpy as np
from scipy.stats import binom, spearmanr

from evolution.core.arrays import Array
from evolution.core.findings import Finding, LinePlot, Picture, Section, Series
from evolution.core.matrix_games import solve_matrix
from evolution.games.kuhn.class_tournament import ClassField, class_tournament
from evolution.games.kuhn.robots import match_odds
from evolution.reporting.claims import Claims, PaperData, Printed, StudyOptions, Verdict, matches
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
PAPER = PaperData.beside(__file__)
COLUMNS, MATRIX = PAPER.tables["columns"], PAPER.tables["matrix"]


def study(options: StudyOptions) -> Finding:
    claims, whole = Claims(PAPER), ClassField.of(GAME, ROBOTS, HANDS)
    for part in (_normal_form, _mixed_strategies, _equilibrium, _odds, _coin, _knockout, _distances, _other_games):
        part(claims)
    _expectations(claims, whole)
    winners, ranking, *_ = class_tournament(whole, title="Prisner's field", seed=0).page.sections
    duel = match_odds(GAME, ("Amadeus", "Max"), AMADEUS, MAX, 2).page.sections
    sections = [
        winners.model_copy(update={"title": "Prisner's field", "answers": 0}),
        ranking,
        *(section.model_copy(update={"title": "Amadeus against Max"}) for section in duel),
        _odds_against_expectation(whole),
        _distance_against_results(whole),
        _average_robot(),
    ]
    introduction = ["Ann moves first, and Beth second. A figure agrees if it matches to its printed digits."]
    return claims.finding("Prisner: Kuhn Poker II", introduction, sections)


def _normal_form(claims: Claims) -> None:
    ours = normal_form(GAME, list(MATRIX), COLUMNS).payoffs
    cells = [cell for row in MATRIX.values() for cell in row.split()]
    right = sum(matches(cell, value) for cell, value in zip(cells, ours.flat, strict=True))
    claims.bounded("The entries of the 12 x 12 payoff matrix", right, f"{right} match")
    full = normal_form(GAME)
    claims.numbers("The size of the full payoff matrix", full.payoffs.shape)
    claims.numbers(
        "The size of the payoff matrix without weakly dominated strategies", without_dominated(full).payoffs.shape
    )
    claims.numbers("The 12 x 12 payoff matrix keeps the game's value to Ann", solve_matrix(ours)[0])
    simultaneous = normal_form(Game(ranks=2, ante=1, variant="simultaneous"))
    rows = (" ".join(f"{14 * cell:z.0f}" for cell in row) for row in simultaneous.payoffs)
    claims.not_comparable("The payoff matrix of the simultaneous game, times 14", "; ".join(rows))


def _mixed_strategies(claims: Claims) -> None:
    ann, beth = to_mixed(GAME, ANN, RUPERT[:6]), to_mixed(GAME, BETH, RUPERT[6:])
    title = "The weights of Ann's pure strategies CCRFF• and CRRF•• in the robot Rupert's mix"
    claims.numbers(title, [ann["CCRFF•"], ann["CRRF••"]])
    claims.numbers("The weight of Beth's pure strategy FCCCCR in the robot Rupert's mix", beth["FCCCCR"])
    claims.numbers("The weight of Beth's pure strategy FFCRRR in the robot Rupert's mix", beth["FFCRRR"])
    claims.words("The pure strategies that the robot Rupert mixes as Ann", " ".join(ann))
    claims.words("The pure strategies that the robot Rupert mixes as Beth", " ".join(beth))


def _best_replies(seat: int, names: list[str]) -> list[str]:
    worth = gains(GAME, seat, GAME.both_plans(AMADEUS)[1 - seat])
    values = np.array([GAME.plans(np.nan_to_num(pure_genes(GAME, seat, name)), seat) @ worth for name in names])
    return [name for name, value in zip(names, values, strict=True) if value > values.max() - 1e-9]


def _equilibrium(claims: Claims) -> None:
    claims.numbers("The game's value to Ann, who moves first", solve(GAME).value)
    ann = from_mixed(GAME, ANN, {"CCRFC•": 2 / 3, "RCR•C•": 1 / 3})
    beth = from_mixed(GAME, BETH, {"FCCCCR": 2 / 3, "FCCRCR": 1 / 3})
    claims.numbers("Ann's Nash mix as DNA", ann[:5])
    claims.numbers("Beth's Nash mix as DNA", beth)
    claims.numbers(
        "The printed Nash mix is an equilibrium: its exploitability", exploitability(GAME, np.append(ann, beth))
    )
    brown = next(islice(fictitious_play(GAME), 20_000, None))
    claims.numbers(
        "How often Brown's fictitious play bluffs with a jack, as Ann and as Beth", brown[[0, 9]], within=0.01
    )
    claims.words(
        "Beth's best pure replies to Ann's Nash mix", " ".join(_best_replies(BETH, pure_strategies(GAME, BETH)))
    )
    replies = _best_replies(ANN, pure_strategies(GAME, ANN))

    def judge_replies(printed: Printed) -> Verdict:
        named = set(printed.says.split())
        if named == set(replies):
            return "agrees"
        return "misprint" if named <= set(pure_strategies(GAME, BETH)) - set(pure_strategies(GAME, ANN)) else "differs"

    claims.add("Ann's best pure replies to Beth's Nash mix", " ".join(replies), judge_replies)

    grid = list(product((0, 0.25, 0.5, 1), repeat=2))
    dnas = np.array([[x, 0, 1, y, 1, 0.5, 0, 1, 1, 0.4, 0.7, 1] for x, y in grid] + [AMADEUS])
    ties = (np.abs(GAME.cross_table(dnas, 2)[:-1, -1]) < 1e-12).tolist()
    rules = {"y <= x": [y <= x for x, y in grid], "y = 0 or x = 1": [y == 0 or x == 1 for x, y in grid]}
    fitting = next(
        (rule for rule, predicted in rules.items() if predicted == ties), f"{sum(ties)} of {len(grid)} tried"
    )
    claims.words("Which DNAs x,0,1|y,1,z|0,1,1|u,v,1 tie with the Nash robot Amadeus", fitting)


def _expectations(claims: Claims, whole: ClassField) -> None:
    place = whole.names.index
    for first, second in (("Hierophant", "Bill Nye"), ("Rupert the robot", "Random"), ("Amadeus", "Max")):
        claims.numbers(
            f"The chips that {first} expects from {second} in 200 hands", whole.chips[place(first), place(second)]
        )
    worst = np.delete(whole.chips[place("Amadeus")], place("Amadeus")).min()
    claims.bounded(
        "The Nash robot Amadeus expects to beat every other robot of the 16", worst, f"by {worst:.2f} chips or more"
    )
    beaten = sum(whole.chips[place("Jocker"), rank] > 0 for rank in np.argsort(-whole.means)[:3])
    claims.numbers("How many of the three robots with the highest means Jocker expects to beat", beaten)
    link = spearmanr(whole.means, (whole.chips > 1e-9).sum(axis=1)).statistic
    title = "A robot's mean chips and the number of robots that it beats go together, but only partly"
    claims.bounded(title, link, f"rank correlation {link:.2f}")
    chances, totals = odds_of.distribution(GAME, AMADEUS, MAX, HANDS), odds_of.match_totals(GAME, HANDS)
    inside = chances[np.abs(totals - chances @ totals) <= 50].sum()
    claims.bounded(
        "A match of 200 hands typically ends within 50 chips of its expectation", inside, f"{inside:.0%} of Amadeus-Max"
    )


def _odds(claims: Claims) -> None:
    ann, beth = np.nan_to_num(pure_genes(GAME, ANN, "CCRFC•")), pure_genes(GAME, BETH, "FFCCCR")
    claims.numbers("What Ann's CCRFC• wins from Beth's FFCCCR, for each pair of cards", _deal_by_deal(ann, beth))
    chances = odds_of.hand_chances(GAME, *[np.array([AMADEUS, MAX])] * 2)[..., ::-1]
    claims.numbers("The chances that Amadeus, as Ann, wins 3, 2, 0, -2 and -3 chips from Max in a hand", chances[0, 1])
    claims.numbers("The chances that Max, as Ann, wins 3, 2, 0, -2 and -3 chips from Amadeus in a hand", chances[1, 0])
    odds = partial(odds_of.odds, GAME, AMADEUS, MAX)
    claims.numbers("The chances that Amadeus, as Ann, wins, draws and loses one hand against Max", odds(1))
    two_hands = odds_of.distribution(GAME, AMADEUS, MAX, 2)[::-1]
    claims.numbers("The chances that Amadeus wins 6, 5, ... -6 chips from Max in two hands", two_hands)
    claims.numbers("The chances that Amadeus wins, draws and loses a match of two hands against Max", odds(2))
    claims.numbers("The chances that Amadeus wins, draws and loses a match of 200 hands against Max", odds(HANDS))
    long_match = odds(2000)[0]
    claims.bounded(
        "Amadeus's chance to beat Max reaches 70% in a long match", long_match, f"{long_match:.1%} in 2,000 hands"
    )


def _deal_by_deal(ann: Array, beth: Array) -> Array:
    """Ann's payoff for each pair of cards, for pure strategies."""
    lead = np.sign(np.subtract.outer(range(3), range(3)))
    after_raise = np.where(beth[:3], lead * GAME.stake, GAME.ante)
    after_check = np.where(beth[3:], np.where(ann[3:, None], lead * GAME.stake, -GAME.ante), lead * GAME.ante)
    return np.where(ann[:3, None], after_raise, after_check)


def _coin(claims: Claims) -> None:
    means = []
    for throws in (100, 400, 1600):
        chips, chances = 2 * np.arange(throws + 1) - throws, binom.pmf(np.arange(throws + 1), throws, 0.51)
        means.append(chips @ chances)
        band = next(reach for reach in count() if chances[np.abs(chips - means[-1]) <= reach + 1e-9].sum() >= 0.7)
        claims.numbers(
            f"How near its expectation a bet on a 51% coin ends, 70% of the time, in {throws} throws", band, within=2
        )  # the band moves in steps of 2
    claims.numbers("The expected winnings from a 51% coin in 100, 400 and 1600 throws", means)


def _brackets(robots: tuple[int, ...]) -> int:
    """The number of brackets, by splitting the field into halves in every way, with the first robot in the upper half."""
    if len(robots) == 1:
        return 1
    uppers = [(robots[0], *rest) for rest in combinations(robots[1:], len(robots) // 2 - 1)]
    return sum(_brackets(upper) * _brackets(tuple(robot for robot in robots if robot not in upper)) for upper in uppers)


def _knockout(claims: Claims) -> None:
    beats = odds_of.advancing(odds_of.odds_table(GAME, np.array([AMADEUS, MAX, MAX, RUPERT]), HANDS))
    claims.numbers(
        "The chances that Amadeus beats Max, Amadeus beats Rupert and Rupert beats Max in 200 hands, with draws replayed",
        beats[[0, 0, 3], [1, 3, 1]],
        within=0.001,
    )
    title = "Each robot's chance of the title in a knock-out of Amadeus, Max, Max and Rupert"
    claims.numbers(title, knockout.exact_titles(beats), within=0.001)
    claims.numbers("The number of knock-out brackets for eight robots", _brackets(tuple(range(8))))


def _distances(claims: Claims) -> None:
    names, table = list(ROBOTS), distances(np.array(list(ROBOTS.values())))
    for first, others in {"MP Hamster": ("Bear", "Jocker"), "Jocker": ("Amadeus", "robo-boogie")}.items():
        for second in others:
            distance = table[names.index(first), names.index(second)]
            claims.numbers(f"The distance between the DNAs of {first} and {second}", distance)
    for which, name in (("nearest to", "Jocker"), ("farthest from", "Jocker"), ("nearest to", "robo-boogie")):
        _, nearest, *_, farthest = np.argsort(table[names.index(name)], kind="stable")
        found = nearest if which == "nearest to" else farthest
        claims.words(f"The robot whose DNA is {which} that of {name}", names[found])


def _other_games(claims: Claims) -> None:
    claims.numbers("The value to Ann of Kuhn's own game", solve(Game(copies=1, ante=1, stake=2)).value)
    game, printed = Game(copies=1), np.array(PAPER.tables["dna_of_the_unnamed_game"])
    claims.numbers("The value to Ann of the variant with three cards, an ante of 2 and a raise to 3", solve(game).value)
    title = (
        "The exploitability of the optimal DNA printed for the variant with three cards, an ante of 2 and a raise to 3"
    )
    claims.numbers(title, exploitability(game, printed))
    queen = np.linspace(0, 1, 101)
    optimal = queen[exploitability(game, printed + np.outer(queen, np.eye(12)[10])) < 1e-12]
    ours = f"her queen raise may be {optimal.min():g} to {optimal.max():g}"
    claims.bounded(
        "With three cards, an ante of 2 and a raise to 3, Beth has just one optimal strategy", len(optimal), ours
    )


def _scatter(title: str, x_label: str, y_label: str, x: Array, y: Array, *, percent: bool = False) -> LinePlot:
    series = [Series(x=x, y=y, style="dots")]
    return LinePlot(title=title, x_label=x_label, y_label=y_label, series=series, percent="y" if percent else "")


def _odds_against_expectation(whole: ClassField) -> Section:
    pairs, text, panels = np.triu_indices(len(whole.names), 1), [], []
    for prospects in (whole, ClassField.of(GAME, ROBOTS, 2)):
        chips, wins = prospects.chips[pairs], prospects.odds[pairs][:, 0]
        upsets = np.sum(chips * (wins - prospects.odds[pairs][:, 2]) < -1e-12)
        text.append(
            f"Over {prospects.hands} hands, the rank correlation of expectation and odds is {spearmanr(chips, wins).statistic:.4f}. "
            f"In {upsets} of {len(chips)} pairings the robot that expects to gain is the likelier to lose."
        )
        panels.append(
            _scatter(f"{prospects.hands} hands", "expected chips", "chance to win", chips, wins, percent=True)
        )
    text.append(
        "A long match is nearly normal, so its mean and spread settle the odds. In a short one, skew counts too."
    )
    picture = Picture(
        name="odds-and-expectation", caption="Every pairing of the field.", panels=list(panels), columns=2
    )
    return Section(title="Project: odds against expectation", text=text, pictures=[picture])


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
    picture = Picture(name="distance-and-results", caption="Every pair of robots.", panels=list(panels), columns=2)
    return Section(title="Project: DNA distance against results", text=[text], pictures=[picture])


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
    picture = Picture(name="average-robot", caption="The 13 submitted robots.", panels=[chart])
    return Section(title="Project: the average robot", text=text, pictures=[picture])
