"""`evaluate`, `exploit` and the report give each role's figures, which the mean can hide."""

import numpy as np
import pytest

from evolution import Role, SimpleArena, Space, evaluate, evolve, exploit, register, report
from evolution.core.registry import make_arena


class Duopoly(SimpleArena):
    """Cournot's firms. The second has a cost of 0.2, so the best replies are (1 - q2) / 2 and (0.8 - q1) / 2."""

    name, seats, is_exact, is_zero_sum, games_to_exploit = "duopoly", (0, 1), True, False, 25_000
    roles = (Role("cheap", Space(size=1)), Role("dear", Space(size=1)))

    def play_game(self, genomes, generator):
        (first,), (second,) = genomes
        return first * (1 - first - second), second * (0.8 - first - second)


class SolvedDuopoly(Duopoly):
    def exploitability(self, player):
        first, second = player.genes
        return (((1 - second) / 2 - first) ** 2 + ((0.8 - first) / 2 - second) ** 2) / 2


class NoisyDuopoly(Duopoly):
    is_exact, games_to_score_invader = False, 600

    def play_game(self, genomes, generator):
        return np.add(super().play_game(genomes, generator), generator.normal(0, 0.05, 2))


ONE_FIRM_ERRS = [0.3, 0.4]  # the first replies best, and the second could gain 0.15 ** 2


@pytest.mark.parametrize("game", [Duopoly, SolvedDuopoly, NoisyDuopoly])
def test_exploit_shows_the_one_role_that_can_be_beaten(game):
    register(game)
    found = exploit(ONE_FIRM_ERRS, game="duopoly", jobs=1, **({} if game is SolvedDuopoly else {"budget": 2000}))
    roles = found.figures["roles"]
    assert [roles[name]["gain"] for name in ("cheap", "dear")] == pytest.approx([0, 0.0225], abs=1e-3)
    assert [roles[name]["target_payoff"] for name in ("cheap", "dear")] == pytest.approx([0.09, 0.04], abs=0.01)
    assert "The largest gain in one role is as dear: at least +0.02" in str(found)


def test_evaluate_gives_each_roles_payoff_and_difference():
    register(Duopoly)
    found = evaluate([0.3, 0.25], versus=ONE_FIRM_ERRS, against=ONE_FIRM_ERRS, game="duopoly", jobs=1)
    roles = found.figures["roles"]
    assert {name: own["mean"] for name, own in roles.items()} == pytest.approx({"cheap": 0.09, "dear": 0.0625})
    assert [own["difference"]["mean"] for own in roles.values()] == pytest.approx([0, 0.0225])
    assert found.page.sections[0].tables[0].rows[1] == ["dear", "+0.0625", "+0.0400", "+0.0225"]


def test_each_roles_interval_covers_its_own_payoff():
    register(NoisyDuopoly)
    terms = {"against": ONE_FIRM_ERRS, "game": "duopoly", "tournaments": 60, "jobs": 1}
    found = [evaluate(ONE_FIRM_ERRS, seed=seed, **terms).figures["roles"]["dear"] for seed in range(40)]
    assert sum(own["low"] < 0.04 < own["high"] < 0.09 for own in found) >= 35


def test_kuhns_roles_gain_nothing_at_equilibrium_and_earn_its_value():
    rules = {"game": {"copies": 1, "ante": 1, "stake": 2}}
    roles = exploit("equilibrium", game="kuhn", config=rules).figures["roles"]
    assert [(own["gain"], own["target_payoff"]) for own in roles.values()] == [
        pytest.approx((0, value), abs=1e-9) for value in (-1 / 18, 1 / 18)
    ]


@pytest.mark.parametrize("game", ["kuhn", "newman", "bilinear", "numbers"])
def test_the_roles_exact_gains_average_to_the_exploitability(game):
    arena, generator = make_arena(game), np.random.default_rng(0)
    genes = np.concatenate([role.space.sample(1, generator)[0] for role in arena.roles])
    figures = exploit(genes.tolist(), game=game).figures
    gains = [own["exploitability"] for own in figures["roles"].values()]
    assert len(gains) == 2 and np.mean(gains) == pytest.approx(figures["exploitability"])


def test_the_report_gives_each_roles_payoff_and_gain(tmp_path):
    run = evolve("kuhn", method="league", generations=2, out=tmp_path / "run", plots=None)
    assert list(report(run).figures["exploit"]["roles"]) == ["Ann", "Beth"]
    page = (run.path / "report.html").read_text("utf-8")
    assert all(words in page for words in ("As Beth", "Gain against it", "The largest gain in one role is as"))
