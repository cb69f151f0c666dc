"""`compare` over several games."""

import csv
import json
import warnings
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from evolution import InputError, compare, plot, register
from evolution.games.matrix.arena import MatrixArena
from evolution.reporting.overall import detectable_share, p_of_meetings
from evolution.reporting.standings import paired_tests

SMALL = {"evolution": {"population": 6, "searches": 1, "response_generations": 1}, "awareness": {"against": []}}
LEAGUE = """
[compare]
seeds = 2

[evolution]
population = 6
budget = 40
tournaments = 2

[awareness]
against = []

[arms.pairs]
method = "pdcoea"

[arms.league]
method = "league"

[games.kuhn]

[games.mine]
game = "matrix"
file = "table.csv"
evolution.budget = 36
arms.league.population = 4

[games.three]
game = "openspiel"
name = "kuhn_poker(players=3)"
payoffs = "sampled"
"""


def small(game, **more):
    more = {"seeds": 2, "budget": 30, "config": SMALL} | more
    return compare(["hall-of-fame", "nash-memory"], game=game, jobs=1, **more)


def test_a_file_of_games_makes_a_league_table(evopoker):
    Path("mine").mkdir()
    Path("mine/league.toml").write_text(LEAGUE)
    Path("mine/table.csv").write_text(",a,b\na,1,-1\nb,-1,2\n")
    found = evopoker("compare --config mine/league.toml --out out --jobs 1 --json").json
    games = {game["game"]: game for game in found["games"]}
    assert [(name, game["payoffs"], game["budget"]) for name, game in games.items()] == [
        ("kuhn", "exact", 40),
        ("mine", "exact", 36),
        ("three", "sampled", 40),
    ]
    assert [arm["settings"]["population"] for arm in games["mine"]["methods"]] == [6, 4]
    (skipped,) = found["skipped"]
    assert (skipped["game"], skipped["method"]) == ("three", "pairs") and "3 seats" in skipped["reason"]
    assert found["payoffs"]["sampled"]["best"] is None and not found["established"] and found["detectable"] is None

    with Path("out/compare.csv").open() as file:
        judged = {(row["game"], row["arm"], row["seed"]): float(row["judged"]) for row in csv.DictReader(file)}
    wins = [judged[game, "league", seed] < judged[game, "pairs", seed] for game in ("kuhn", "mine") for seed in "01"]
    scores = {arm["method"]: arm["score"] for arm in found["methods"]}
    assert len(judged) == 10 and scores == {"league": np.mean(wins), "pairs": 1 - np.mean(wins)}
    for name in ("kuhn", "mine"):  # three games, all of them, and each kind of payoffs
        p = stats.ttest_rel(*(arm["by_seed"] for arm in games[name]["methods"])).pvalue
        assert games[name]["pairs"][0]["p_adjusted"] == pytest.approx(min(6 * p, 1))
    assert json.loads(Path("out/compare.json").read_text()) == found
    assert evopoker("evolve kuhn --config mine/league.toml").refuses("evopoker compare")


def test_a_game_has_the_results_that_it_has_alone_and_may_be_added(evopoker):
    alone = small("kuhn", out="alone").figures
    first = small(["kuhn", "matrix"])
    assert [arm["by_seed"] for arm in first.figures["games"][0]["methods"]] == [
        arm["by_seed"] for arm in alone["methods"]
    ]
    folder = Path(first.figures["page"]).parent
    (folder / "game-matrix/nash-memory-1/result.json").unlink()  # as if it was stopped there
    more = small(["kuhn", "matrix", "bilinear"])
    assert f"7 of the runs were already in {folder}, and were not played again." in more.summary
    assert more.figures["games"][1]["methods"] == first.figures["games"][1]["methods"]
    with pytest.raises(InputError, match="it also has the game 'bilinear'"):
        small(["kuhn", "matrix"], out=folder)
    with pytest.raises(InputError, match="budget differs"):
        small(["kuhn", "matrix", "bilinear"], out=folder, budget=31)
    for game, out in ("kuhn", folder), (["kuhn", "matrix"], "alone"):
        with pytest.raises(InputError, match="already exists"):
            small(game, out=out)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[games.kuhn]\n[games.mine]", ["no game 'mine'", 'game = "kuhn"']),
        ("[games.kuhn]\nbudget = 5", ["no setting 'budget'", "[games.kuhn]", "evolution.budget"]),
        ("[games.kuhn]\nevolution = 5", ["[games.kuhn]", "evolution is 5"]),
        ("[games.kuhn]\ngame = 5", ["[games.kuhn]", "as text"]),
        ("[games.kuhn]\narms.hall.population = 4", ["[games.kuhn]", "no [arms.hall]"]),
        ("[games]\nkuhn = 5", ["kuhn is not a game"]),
        ('games = ["kuhn"]', ["[games.kuhn]"]),
        ('[[games]]\ngame = "kuhn"', ["[games.kuhn]"]),
        ("[games.kuhn]\n[compare]\nseed = 3", ["[compare]", "'seeds'"]),
        ('[games.kuhn]\n[arms.typo]\nmethod = "nash-memory"\nmeta_solver = "nsah"', ["no meta-solver", "'nash'"]),
        ("[games.kuhn]\n[games.matrix]\n[compare]\nseeds = 1000\n[sweep]\nmutation = [0.1, 0.2, 0.3]", ["6,000 runs"]),
        ("".join(f'[games.g{number}]\ngame = "kuhn"\n' for number in range(41)), ["41 games", "limit is 40"]),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_written(evopoker, text, words):
    Path("bad.toml").write_text(text)
    answer = evopoker("compare league --config bad.toml")
    assert answer.refuses(*words), answer.err
    assert not Path("runs").exists()


def test_a_game_that_no_arm_can_play_or_that_is_named_twice_is_refused(evopoker):
    assert evopoker("compare fixed --game kuhn --game matrix").refuses("--against", "in the game 'kuhn'")
    assert evopoker("compare league --game kuhn --game kuhn").refuses("each game once")


def test_a_game_whose_runs_all_fail_does_not_lose_the_others(evopoker):
    @register
    class Broken(MatrixArena):
        name = "broken"

        def play(self, batch):
            raise RuntimeError("no dice")

    found = small(["broken", "kuhn"]).figures
    assert [failure["game"] for failure in found["failed"]] == ["broken"] * 4
    assert [arm["games_entered"] for arm in found["methods"]] == [1, 1]


def test_a_shared_setting_is_unused_only_if_no_game_uses_it(evopoker):
    config = {"evolution": {"population": 4, "tournaments": 2, "sampling_rate": 0.5}, "awareness": {"against": []}}
    games = {"kuhn": {}, "noisy": {"game": "openspiel", "name": "kuhn_poker", "payoffs": "sampled"}}
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        compare(["hall-of-fame"], games=games, config=config, seeds=2, budget=16, jobs=1)
    assert [str(each.message) for each in said] == ["Not used by this comparison: sampling_rate."]


def test_arms_that_always_tie_are_not_said_to_have_won(tmp_path):
    twins = {name: {"method": "hall-of-fame"} for name in ("one", "other")}
    config = {"evolution": {"population": 4}, "awareness": {"against": []}}
    found = compare(arms=twins, games={"kuhn": {}}, config=config, seeds=2, budget=8, jobs=1, out=tmp_path).figures
    assert "won 50% of its meetings, if ties count as halves" in found["summary"] and not found["established"]


def test_the_picture_has_each_games_means_and_frames_its_leaders(evopoker):
    found = small(["kuhn", "matrix"], out="out")
    (axes, _) = plot("out", return_figures=True)["league-table"].axes
    columns = [label.get_text() for label in axes.get_xticklabels()]
    assert columns == [arm["method"] for arm in found.figures["methods"]]
    for row, game in enumerate(found.figures["games"]):
        means = {arm["method"]: arm["mean"] for arm in game["methods"]}
        texts = [float(text.get_text()) for text in axes.texts if text.get_position()[1] == row]
        assert texts == pytest.approx([means[arm] for arm in columns], rel=0.06)
        framed = [round(frame.get_center()[0]) for frame in axes.patches if round(frame.get_center()[1]) == row]
        assert {columns[column] for column in framed} == set(game["leaders"])


@pytest.mark.parametrize(("games", "seeds", "copies"), [(2, 2, 1), (3, 5, 1), (12, 10, 1), (1, 10, 12)])
def test_equal_arms_seldom_lead_even_if_the_games_are_copies(games, seeds, copies):
    draws = np.random.default_rng(0).choice([-1.0, 1.0], (1000, games, seeds))
    assert np.mean([p_of_meetings(np.repeat(results, copies, axis=0)) < 0.05 for results in draws]) < 0.05


def test_winning_some_games_and_losing_as_many_is_no_lead():
    results = np.repeat([[1.0], [-1], [0], [np.nan]], 10, axis=1)
    assert p_of_meetings(results) == 1
    assert p_of_meetings(results[[0, 2, 3]]) == pytest.approx(stats.binomtest(10, 10).pvalue)


@pytest.mark.parametrize(("games", "seeds", "level"), [(12, 10, 5e-5), (4, 10, 0.01), (2, 30, 0.02)])
def test_the_detectable_share_is_detected_about_four_times_in_five(games, seeds, level):
    generator = np.random.default_rng(0)

    def meetings(share):
        return np.where(generator.random((300, games, seeds)) < share, 1.0, -1.0)

    share = np.median([detectable_share(results, level) or 1 for results in meetings(0.5)])
    assert np.mean([p_of_meetings(results) < level for results in meetings(share)]) > 0.72
    assert np.mean([p_of_meetings(results) < level for results in meetings(0.25 + share / 2)]) < 0.4
    assert detectable_share(np.ones((2, 2)), 0.05) is None


def test_more_rankings_need_a_larger_gap():
    figures = {"a": dict(enumerate([1.0, 2, 3, 4])), "b": dict(enumerate([2.0, 3.5, 3.8, 5.6]))}
    (alone,), (among_many,) = paired_tests(figures), paired_tests(figures, rankings=15)
    assert alone.is_significant and not among_many.is_significant and among_many.detectable > 2 * alone.detectable


def test_a_game_may_have_fewer_arms_and_credit_is_ranked_apart():
    played = {"game": "openspiel", "name": "kuhn_poker", "payoffs": "sampled"}
    games = {
        "plain": played | {"evolution": {"improve_rate": 0, "population": 6, "tournaments": 10}},
        "learned": played | {"evolution": {"generations": 2}, "only_arms": ["league", "hall-of-fame"]},
    }
    terms = {"seeds": 2, "budget": 2000, "jobs": 1, "config": {"awareness": {"against": []}}}
    found = compare(["league", "hall-of-fame", "sampling"], games=games, **terms).figures
    assert [(game["payoffs"], len(game["methods"])) for game in found["games"]] == [("sampled", 3), ("credit", 2)]
    assert list(found["payoffs"]) == ["sampled", "credit"] and not found["skipped"]
    with pytest.raises(InputError, match=r"only_arms names 'leage'.*league"):
        compare(["league"], games={"kuhn": {"only_arms": ["leage"]}})


def test_a_games_own_judge_lies_between_the_files_and_the_flags(monkeypatch):
    def judges(plans, *_):
        return [tuple(planned.proposal.design.arms["league"].judge) for planned in plans.values()]

    monkeypatch.setattr("evolution.api.comparing.compare_over_games", judges)
    games = {"holdem": {"compare": {"judge_genome": "wide-chart", "judge_budget": 30}}, "sum": {}}
    terms = {"games": games, "config": {"compare": {"judge_budget": 20}}, "out": "out"}
    assert compare(["league"], **terms) == [(30, "wide-chart"), (20, None)]
    assert compare(["league"], **terms, judge_budget=40) == [(40, "wide-chart"), (40, None)]
    with pytest.raises(InputError, match="no sum genome 'chart'"):
        compare(["league"], game="sum", config={"compare": {"judge_genome": "chart"}})
