"""Twenty drawn games with known answers. What each command says of them must be true."""

import re

import numpy as np
import pytest
from known_games import Cournot, Nearest, Whirl, alone, known_game, mixture_in

from evolution import Player, Run, compare, evolve, exploit, report, round_robin
from evolution.reporting.run_summary import result_section

pytestmark = pytest.mark.slow

GENES = [1, 2, 4, 10, 16, 18, 40, 100, 300, 1000]
WIDER = 1.7  # of a 95% interval's margin, so that all the intervals of the twenty games hold together
ROUNDING = 1e-9


def drawn_game(number):
    generator = np.random.default_rng(number)
    rules, luck = [Nearest, Cournot, Whirl][number % 3], ["shared", "none", "own", "none"][number % 4]
    genes = GENES[number % 10] + (rules is Whirl and number % 10 == 0)
    more = (
        {"best": generator.random(genes), "stakes": 10 ** generator.uniform(-1, 1, genes)} if rules is Nearest else {}
    )
    noise = 10 ** generator.uniform(-2, 0)
    game = known_game(rules, genes=genes, seats=2 + (number + number // 5) % 5, luck=luck, noise=noise, **more)
    equilibrium = {Nearest: game.best if more else 0, Cournot: 1 / (len(game.seats) + 1), Whirl: 0.5}[rules]
    return game, alone(np.broadcast_to(equilibrium, genes))


def covers(mean, low, high, truth):
    slack = ROUNDING * (1 + abs(truth))
    return mean - WIDER * (mean - low) - slack <= truth <= mean + WIDER * (high - mean) + slack


def check_evolve(game, run):
    text, mixture = " ".join(result_section(run).text), mixture_in(run.result.player)
    generations, games = (
        int(count.replace(",", "")) for count in re.search(r"(\d+) generations? and (\S+)", text).groups()
    )
    assert generations == len(run.history()["generation"]) and 0.7 * game.calls <= games <= game.calls
    assert (game.calls > 20_000) == ("over its budget" in text)
    assert (f"a mixture of {len(mixture.weights)} genomes" in text) == (len(mixture.weights) > 1)
    assert run.result.player["genes"] in mixture.genomes.tolist()


def check_exploit(game, target, text, figures, invader):
    truth = game.gain(target)
    assert ("Par is" in text) <= game.is_zero_sum and ("[exact]" in text) <= game.is_exact
    assert covers(*(figures["target_payoff" + end] for end in ("", "_low", "_high")), game.payoff(target, target))
    if invader:
        assert covers(
            figures["gain"], figures["gain_low"], figures["gain_high"], game.invasion(mixture_in(invader), target)
        )
    if "It is a lower bound" in text:
        assert truth > 0 and figures["gain"] - WIDER * (figures["gain"] - figures["gain_low"]) <= truth * (1 + ROUNDING)
    else:
        assert "It found no leak" in text and ("No bound is known" in text) == (figures["missable"] is None)
        assert figures["missable"] is None or truth <= figures["missable"]


def check_round_robin(game, players):
    found = round_robin(
        [Player(name, mixture) for name, mixture in players.items()], game="known", tournaments=1000, jobs=1
    )
    text, figures, names = str(found), found.figures, list(players)
    gains = np.array([[game.invasion(row, column) for column in players.values()] for row in players.values()])
    assert (gains[np.array(figures["invades"])] > 0).all() and ("Par is" in text) <= game.is_zero_sum
    if safe := re.match(r"(.*) cannot be invaded", text):
        assert all(
            gains[:, names.index(name)].max() < ROUNDING for name in re.split(", | and ", safe[1]) if name in names
        )
    if "Every player can be invaded" in text:
        assert (gains.max(axis=0) > 0).all()
    if figures["beats_all"]:
        assert (np.delete(gains[names.index(figures["beats_all"])], names.index(figures["beats_all"])) > 0).all()
    for trio in figures["trios"]:
        assert all(
            gains[names.index(one), names.index(other)] > 0 for one, other in zip(trio, np.roll(trio, -1), strict=True)
        )
    assert (figures["nash"] is not None) == (game.is_zero_sum and len(game.seats) == 2)


def check_compare(game, folder):
    arms = {
        "bred": {"optimiser": "ga"},
        "climbed": {"optimiser": "es"},
        "frozen": {"optimiser": "es", "learning_rate": 1e-6},
    }
    config = {"evolution": {"method": "league", "population": 20, "tournaments": 6}}
    found = compare(arms=arms, game="known", config=config, seeds=4, budget=4000, jobs=1, out=folder).figures
    truth = {
        arm: np.mean([game.gain(mixture_in(Run(folder / f"{arm}-{seed}").result.player)) for seed in range(4)])
        for arm in arms
    }
    for pair in (pair for pair in found["pairs"] if pair["established"]):
        assert (truth[pair["first"]] < truth[pair["second"]]) == (pair["mean"] < 0)
    assert ("and that is established" in found["summary"]) <= (found["best"] == min(truth, key=truth.get))
    return sum(pair["established"] for pair in found["pairs"])


def check_report(game, run):
    found, result = report(run, jobs=1), mixture_in(run.result.player)
    verdict, beatability = found.page.sections[0].text[:2]
    check_exploit(game, result, str(found), found.figures["exploit"], None)
    assert ("can be beaten" in beatability) <= (game.gain(result) > 0)

    def edge(later, earlier):
        return (game.invasion(later, earlier) - game.invasion(earlier, later)) / 2

    gained = edge(result, run.parents(1))
    assert ("The run improved" in verdict) <= (gained > 0) and ("got worse" in verdict) <= (gained < 0)
    assert ("did not improve" in verdict) <= (abs(gained) < ROUNDING)
    if found.figures["verdict"]:
        generations = np.unique(np.linspace(1, run.generations, 12).round().astype(int))
        judged = [run.parents(generation) for generation in generations[len(generations) // 4 :]]
        trend = np.mean([edge(later, earlier) for place, later in enumerate(judged) for earlier in judged[:place]])
        assert covers(**found.figures["trend"], truth=trend)
        assert {"progresses": trend > 0, "regresses": trend < 0}.get(found.figures["verdict"], True)
        for trio in found.figures["trios"]:
            assert all(
                edge(run.parents(one), run.parents(other)) > 0
                for one, other in zip(trio, np.roll(trio, -1), strict=True)
            )


@pytest.mark.parametrize("number", range(20))
def test_every_verdict_is_true(tmp_path, number):
    game, equilibrium = drawn_game(number)
    run = evolve("known", budget=20_000, seed=number, out=tmp_path / "run", plots=None, jobs=1)
    check_evolve(game, run)
    result = mixture_in(run.result.player)
    nearby = alone(np.clip(equilibrium.centre + np.random.default_rng(number).normal(0, 0.02, game.size), 0, 1))
    for target in (result, equilibrium, nearby):
        found = exploit(target, game="known", budget=10_000, seed=number, jobs=1)
        check_exploit(game, target, str(found), found.figures, found.figures["invader"])
        print("exploit", game.gain(target), found.figures["gain"], found.figures["missable"])
    check_round_robin(game, {"result": result, "equilibrium": equilibrium, "nearby": nearby, "first": run.parents(1)})
    print("established leads", check_compare(game, tmp_path / "comparison"))
    check_report(game, run)
