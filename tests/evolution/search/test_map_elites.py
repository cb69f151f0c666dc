"""MAP-Elites, in games whose true fitness and behaviour are known."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from own_results import Darts
from tiny import StopError, stop_at, stored

from evolution import (
    Arena,
    Behaviour,
    InputError,
    Outcome,
    Role,
    Space,
    evaluate,
    evolve,
    export,
    plot,
    register,
    report,
    resume,
    score,
)
from evolution.core.style_maps import NO_CELL, Axis, cells_of
from evolution.reporting.style_maps import map_pictures
from evolution.search.optimisers.elite_pool import Pool, Ranking

ANYONE = [0.5] * 4


def uniform(seeds, stream):
    """From each seed alone, by SplitMix64's mixing."""
    bits = (seeds + np.uint64(stream << 40)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    return bits / 2.0**64


def true_fitness(genes):
    return genes[..., 2] + genes[..., 0] - genes[..., 3] / 2


class Casino(Arena):
    """Genes 0 and 1 are the chances to raise and to call. Gene 3 is a stake on a lottery, which loses half on average.

    Raising pays, so every cell's best genome lies on its border, where luck most easily carries it across.
    """

    name, seats, draws_seats, is_zero_sum = "casino", (0, 0), True, False
    roles = (Role("gambler", Space(size=4)),)
    behaviours = {  # noqa: RUF012
        "raising": Behaviour("raises", is_share=True),
        "calling": Behaviour("calls", is_share=True),
        "skill": Behaviour("skill", range=(0, 4)),
        "stake": Behaviour("stake"),
    }

    def play(self, batch):
        genes = np.array([entrant.centre for entrant in batch.entrants])[batch.tables][:, :, None]
        seeds = batch.seeds[:, None, None] + np.arange(batch.games, dtype=np.uint64)
        # Each genome has luck of its own, even on shared deals.
        raising, calling, lottery = ((uniform(seeds, n) + 977 * genes.sum(axis=-1)) % 1 for n in range(3))
        if self.is_exact:
            payoffs, raises, calls = true_fitness(genes), genes[..., 0], genes[..., 1]
        else:
            payoffs = true_fitness(genes) + genes[..., 3] * (8 * (lottery < 0.25) - 2)
            raises, calls = raising < genes[..., 0], calling < genes[..., 1]
        counts = {"raises": raises.sum(axis=2), "calls": calls.sum(axis=2)}
        counts |= {"skill": 4 * batch.games * genes[..., 0, 2], "stake": batch.games * genes[..., 0, 3]}
        return Outcome(payoffs=payoffs.sum(axis=2), squares=(payoffs**2).sum(axis=2), counts=counts)


class ExactCasino(Casino):
    name, is_exact = "exact-casino", True


class Mirror(ExactCasino):
    """Its fitness and its calling both depend on the opponent."""

    name = "mirror"

    def play(self, batch):
        genes = np.array([entrant.centre for entrant in batch.entrants])[batch.tables]
        raising, calling, rivals_calling = genes[..., 0], genes[..., 1], genes[:, ::-1, 1]
        counts = super().play(batch).counts | {"calls": (calling + rivals_calling) / 2}
        return Outcome(payoffs=raising - rivals_calling, squares=(raising - rivals_calling) ** 2, counts=counts)


class Duel(Casino):
    """Only the first seat ever has a chance to raise, and only the second to call."""

    name, seats = "duel", (0, 1)
    roles = (Role("Ann", Space(size=4)), Role("Beth", Space(size=4)))
    behaviours = {  # noqa: RUF012
        "raising": Behaviour("raises", per="first", is_share=True),
        "calling": Behaviour("calls", per="second", is_share=True),
    }

    def play(self, batch):
        outcome = super().play(batch)
        first = np.tile([batch.games, 0], (len(batch.tables), 1))
        outcome.counts.update(first=first, second=first[:, ::-1])
        outcome.counts["raises"][:, 1] = outcome.counts["calls"][:, 0] = 0
        return outcome


@pytest.fixture(autouse=True)
def games(empty_registry, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for game in (Casino, ExactCasino, Duel, Darts):
        register(game)


def mapped(game="casino", *, against=ANYONE, out="map", progress=None, jobs=1, **settings):
    usual = {"optimiser": "map-elites", "cells": 4, "population": 30, "generations": 5, "tournaments": 20}
    usual |= {"playoff": 200, "map_tournaments": 400}
    config = {"evolution": usual | settings, "awareness": {"tournaments": 50, "final": 50}}
    return evolve(game, config=config, against=against, out=out, plots=None, progress=progress, jobs=jobs)


def genes_of(run, cells):
    return np.array([document["genes"] for document in run.cell_exports([cell.name for cell in cells])])


def true_sum(elites, axes):
    """Each counts in the cell where it truly lies."""
    cells, fitness = cells_of(axes, elites[:, :2]), true_fitness(elites)
    return sum(fitness[cells == cell].max() for cell in set(cells))


def trusting_elites(axes, generations):
    """The paper's algorithm, which believes each genome's one result."""
    generator, archive = np.random.default_rng(0), {}
    genomes = generator.random((60, 4))
    for generation in range(generations):
        scores = score(genomes, against=ANYONE, game="casino", tournaments=20, seed=generation, jobs=1)
        rates = np.column_stack([scores.behaviour["raising"], scores.behaviour["calling"]])
        for cell, fitness, genes in zip(cells_of(axes, rates), scores.fitness, genomes, strict=True):
            if cell not in archive or fitness > archive[cell][0]:
                archive[cell] = fitness, genes
        elites = np.array([genes for _, genes in archive.values()])
        genomes = np.clip(generator.choice(elites, 60) + generator.normal(0, 0.15, (60, 4)), 0, 1)
    return elites


def test_luck_holds_no_cell_where_it_holds_most_under_the_papers_rule():
    run = mapped(population=60, generations=40, map_tournaments=2000)
    (found,) = run.result.maps
    elites, trusted = genes_of(run, found.cells), trusting_elites(found.axes, 40)
    best_possible = 4 * sum(1 + border for border in (0.25, 0.5, 0.75, 1))
    assert elites[:, 3].mean() < 0.3 < 0.6 < trusted[:, 3].mean()  # the stake, which only luck favours
    assert true_sum(elites, found.axes) > 0.75 * best_possible > 0.6 * best_possible > true_sum(trusted, found.axes)
    true_index = np.minimum(elites[:, :2] * 4 // 1, 3)
    assert (true_index == [cell.index for cell in found.cells]).all(axis=1).sum() >= 15


@pytest.mark.parametrize("seeds", [1, pytest.param(40, marks=pytest.mark.slow)])
def test_the_maps_intervals_cover_the_truth_and_its_scores_have_no_bias(seeds):
    covers, errors, sum_covers = [], [], []
    for seed in range(seeds):
        run = mapped(cells=12, population=200, generations=3, seed=seed, out=str(seed))
        (found,) = run.result.maps
        elites = genes_of(run, found.cells)
        for cell, genes in zip(found.cells, elites, strict=True):
            figures, truths = [cell.fitness, *cell.behaviour.values()], [true_fitness(genes), *genes[:2]]
            covers.append(
                [
                    each.low <= truth + 1e-9 and truth - 1e-9 <= each.high
                    for each, truth in zip(figures, truths, strict=True)
                ]
            )
            errors.append(cell.fitness.mean - truths[0])
        sum_covers.append(found.summed_fitness.low < true_fitness(elites).sum() < found.summed_fitness.high)
    assert (np.mean(covers, axis=0) > 0.95 - 3 * (0.05 / len(covers)) ** 0.5).all()
    assert abs(np.mean(errors)) < 3 * np.std(errors) / len(errors) ** 0.5
    assert np.mean(sum_covers) > 0.85


HALVES = [Axis(behaviour="rate", low=0, high=1, cells=2, is_share=True)]


def ranking_after(*plays):
    """Each play is a genome's one gene, its fitness and its rate."""
    pool = Pool.empty(1, 1)
    for gene, *results in plays:
        pool = pool.updated(np.array([[gene]], float), np.array([results], float), np.ones((1, 2)))
    return Ranking(pool, HALVES, np.array([[0], [1]]), is_exact=False)


def test_one_lucky_score_takes_no_cell_but_is_played_again_first():
    steady = [(0, 1.1, 0.2), (0, 0.9, 0.2), (0, 1, 0.2)]
    lucky = ranking_after(*steady, (1, 50, 0.2))
    assert lucky.elites.tolist() == [0] and lucky.replays(1).tolist() == [1]
    assert ranking_after(*steady * 4, (1, 50, 0.2), (1, 0, 0.2), (1, 0, 0.2)).elites.tolist() == [0]
    assert ranking_after(*steady, (1, 2, 0.2), (1, 2.1, 0.2), (1, 1.9, 0.2)).elites.tolist() == [1]


def test_lucky_newcomers_leave_room_for_an_elite_to_play_again():
    crowded = ranking_after((0, 1.1, 0.2), (0, 0.9, 0.2), (0, 1, 0.2), (1, 50, 0.2), (2, 60, 0.2), (3, 40, 0.2))
    assert crowded.replays(2).tolist() == [0, 2]


def test_an_elite_that_a_lucky_behaviour_placed_moves_out_and_the_runner_up_takes_over():
    plays = [(0, 1, 0.2), (1, 5, 0.4)]
    assert ranking_after(*plays).elites.tolist() == [1]
    later = ranking_after(*plays, (1, 5, 0.8))
    assert later.cells.tolist() == [0, 1] and sorted(later.elites) == [0, 1]


@given(st.lists(st.tuples(st.integers(0, 2), st.floats(-1e3, 1e3), st.integers(0, 50), st.integers(0, 50)), min_size=1))
def test_a_pools_running_sums_are_those_of_all_its_plays(plays):
    pool = Pool.empty(1, 1)
    for gene, fitness, taken, passed in plays:
        rate = taken / (taken + passed) if taken + passed else np.nan
        pool = pool.updated(np.array([[gene]], float), np.array([[fitness, rate]]), np.array([[1, taken + passed]]))
    for member, (gene,) in enumerate(pool.genomes):
        _, fitness, taken, passed = np.array([play for play in plays if play[0] == gene]).T
        chances = (taken + passed).sum()
        assert pool.fitness[member] == pytest.approx(fitness.mean(), abs=1e-9)
        assert pool.squares[member, 0] == pytest.approx(fitness.var() * len(fitness), abs=1e-6)
        assert pool.rates[member, 0] == pytest.approx(taken.sum() / chances if chances else np.nan, nan_ok=True)


@given(st.floats(-1e4, 1e4), st.floats(1e-3, 1e4), st.integers(1, 300))
def test_every_cell_has_its_lower_border_and_its_printed_centre(low, width, cells):
    axis = Axis(behaviour="any", low=low, high=low + width, cells=cells, is_share=False)
    assert axis.index_of(np.array([float(axis.centre(index)) for index in range(cells)])).tolist() == [*range(cells)]
    ends = np.array([axis.low, axis.high, low - width / 100, low + 1.01 * width, np.nan])
    assert axis.index_of(ends).tolist() == [0, cells - 1, NO_CELL, NO_CELL, NO_CELL]
    tenths = Axis(behaviour="any", low=0, high=1, cells=10, is_share=True)
    assert tenths.index_of(np.arange(10) / 10).tolist() == [*range(10)]


def test_an_exact_game_is_mapped_exactly_and_plays_nothing_twice():
    run = mapped("exact-casino", generations=30)
    (found,) = run.result.maps
    elites = genes_of(run, found.cells)
    assert [cell.fitness.mean for cell in found.cells] == pytest.approx(true_fitness(elites))
    assert found.coverage == 1 and found.summed_fitness.margin == 0
    played = np.vstack([run.population(generation) for generation in range(1, 31)])
    assert found.summed_fitness.mean == pytest.approx(true_sum(played, found.axes))
    assert len(np.unique(played, axis=0)) > 0.95 * len(played)
    history = run.history()
    assert (history["coverage"][-1], history["summed_fitness"][-1]) == pytest.approx((1, found.summed_fitness.mean))
    assert run.result.player["genes"] == elites[0].tolist()


def test_replays_count_towards_the_budget():
    run = mapped(generations=None, budget=3000)
    played = [run.population(generation) for generation in range(1, run.generations + 1)]
    assert run.history()["games"][-1] == 20 * sum(map(len, played)) < run.result.games <= 3000
    assert len(np.unique(np.vstack(played), axis=0)) < 0.7 * sum(map(len, played))


def test_a_stopped_run_resumes_to_the_same_bytes_on_any_workers(monkeypatch):
    monkeypatch.setattr(Casino, "games_per_task", 300)
    unbroken = mapped(out="unbroken", map_tournaments=100)
    with pytest.raises(StopError):
        mapped(out="stopped", map_tournaments=100, progress=stop_at(3), jobs=2)
    resume("stopped", jobs=3, plots=None)
    assert stored("stopped") == stored(unbroken)
    assert Path("stopped/cells.json").read_bytes() == Path("unbroken/cells.json").read_bytes()


def test_a_narrow_range_is_reached_from_outside_and_holds_only_what_lies_in_it():
    run = mapped("exact-casino", population=8, generations=30, behaviours="stake", ranges={"stake": [0.5, 0.52]})
    (found,) = run.result.maps
    assert run.history()["coverage"][0] == 0 and found.coverage > 0
    assert all(0.5 <= stake <= 0.52 for stake in genes_of(run, found.cells)[:, 3])


def test_a_map_that_nobody_reaches_says_so(evopoker):
    run = mapped(behaviours="stake", ranges={"stake": [5, 6]})
    assert "The map is empty" in evopoker("resume map").out and not map_pictures(run)
    assert evopoker("export map@5.5").refuses("no map with an elite")


def test_a_genome_with_no_chance_to_show_a_behaviour_has_no_cell():
    settings = {"ranges": {"throws": [0, 1]}, "population": 10, "tournaments": 4, "map_tournaments": 10, "from": "0,1"}
    run = mapped("darts", against=[1, 1], **settings)
    assert (run.population(1)[:, 0] == 0).any()
    assert (genes_of(run, run.result.maps[0].cells)[:, 0] > 0).all()


def test_each_role_has_a_map_of_what_it_shows(evopoker):
    run = mapped("duel", against=ANYONE * 2)
    ann, beth = run.result.maps
    assert [[axis.behaviour for axis in each.axes] for each in (ann, beth)] == [["raising"], ["calling"]]
    assert {"coverage_Ann", "summed_fitness_Beth"} < run.history().keys()
    assert [picture.name for picture in map_pictures(run)] == ["map-1", "map-2"]
    genes = evopoker("export map@Beth:60%").json["genes"]
    assert 0.45 < genes[5] < 0.8 and genes[:4] == run.result.player["genes"][:4]
    rivals = evolve(table=run, population=2, generations=1, config={"evolution": {"tournaments": 2}}, plots=None)
    seated = np.array([player["genes"] for player in rivals.manifest.players["map"]])
    assert [len(set(seated[:, gene])) for gene in (0, 5)] == [len(ann.cells), len(beth.cells)]
    assert evopoker("export map@60%").refuses("a map for each role", "map@Ann:")
    assert evopoker("export map@Bet:60%").refuses("'Beth'")


def test_a_cell_is_a_player_however_its_behaviour_is_typed(evopoker):
    run = mapped("exact-casino", generations=10)
    cell = next(cell for cell in run.result.maps[0].cells if cell.index == [1, 3])
    for typed in (cell.name, "25%,100%", "0.3, .8", "49.9 %,7.5e-1"):
        assert json.loads(export(f"map@{typed}"))["genes"] == genes_of(run, [cell])[0].tolist()
    assert evaluate("map@30%,80%", against=ANYONE).figures["mean"] == pytest.approx(cell.fitness.mean)
    for typed, word in {"30,80": "25% or 0.25", "0,3,0,8": "raising and then calling", "": "as in map@"}.items():
        assert evopoker(f"export map@{typed}").refuses(word)

    Path("elsewhere").mkdir()
    Path("elsewhere/next.toml").write_text('[evolution]\nagainst = "../map@30%,80%"\ngenerations = 1\npopulation = 4')
    (opponent,) = evolve(config="elsewhere/next.toml", plots=None).manifest.players["../map@30%,80%"]
    assert opponent["genes"] == genes_of(run, [cell])[0].tolist()

    assert evopoker("export map --force --out map/cells.json").refuses("part of a run")
    whole = Path("map/cells.json").read_bytes()
    Path("map/cells.json").unlink()
    assert evopoker("export map@30%,80%").refuses("cells.json", "delete result.json")
    Path("map/result.json").unlink()
    resume("map", plots=None)
    assert Path("map/cells.json").read_bytes() == whole


def test_a_whole_map_is_a_table_of_each_of_its_elites():
    register(Mirror)
    run = mapped("mirror", against=[0] * 4)
    elites = genes_of(run, run.result.maps[0].cells)
    assert evaluate(ANYONE, table=run).figures["mean"] == pytest.approx(0.5 - elites[:, 1].mean())
    assert evaluate(ANYONE, against=run).figures["mean"] == pytest.approx(0.5 - run.result.player["genes"][1])

    following = mapped("mirror", against=(), table=["map=3", "1,1,1,1"], out="following")
    assert len(following.manifest.players["map"]) == len(elites)
    (found,) = following.result.maps
    genes, rivals = genes_of(following, found.cells), 0.75 * elites[:, 1].mean() + 0.25
    assert [cell.fitness.mean for cell in found.cells] == pytest.approx(genes[:, 0] - rivals)
    assert [cell.behaviour["calling"].mean for cell in found.cells] == pytest.approx((genes[:, 1] + rivals) / 2)
    played = np.vstack([following.population(generation) for generation in range(1, 6)])
    reached = cells_of(found.axes, np.column_stack([played[:, 0], (played[:, 1] + rivals) / 2]))
    assert found.summed_fitness.mean == pytest.approx(sum(played[reached == n, 0].max() - rivals for n in set(reached)))


@pytest.mark.parametrize("in_a_file", [False, True])
def test_a_run_can_start_from_a_maps_champion_and_play_its_whole_map(in_a_file):
    run = mapped("exact-casino")
    keys, flags = {"from": "map", "table": ["map"]}, {"start_from": "map", "table": "map"}
    config = {"evolution": {"population": 4} | (keys if in_a_file else {})}
    following = evolve(config=config, generations=1, plots=None, **({} if in_a_file else flags))
    assert run.result.player["genes"] in following.population(1).tolist()
    assert len(following.manifest.players["map"]) == len(run.result.maps[0].cells) > 1
    assert resume(following, generations=2, plots=None).result.generations == 2


def test_an_empty_cell_is_refused_with_its_nearest_neighbour(evopoker):
    mapped("exact-casino", behaviours=["stake"], ranges={"stake": [0, 4]}, cells=2)
    assert evopoker("export map@3").refuses("is empty", "map@1.")


def test_the_heat_map_has_each_score_in_its_place_and_needs_only_the_folder(monkeypatch):
    run = mapped(behaviours=["raising", "calling", "skill"], cells=[3, 2, 4])
    monkeypatch.setattr("evolution.core.registry._registered", {})
    figure = plot("map", panel="map", return_figures=True)["map"]
    panel = map_pictures(run)[0].panels[1]
    assert (panel.x_label, panel.y_label, panel.rows[0], panel.columns[0]) == (
        "raising",
        "skill",
        "3 to 4",
        "0 to 33.3%",
    )
    best = run.result.maps[0].cells[0]
    drawn = [image for axes in figure.axes for image in axes.images][1].get_array()
    assert drawn[3 - best.index[2], best.index[0]] == best.fitness.mean


def test_the_report_has_the_map_and_every_cells_interval():
    run = mapped(cells=2, generations=2, population=10)
    page = report(run, budget=400, jobs=1).page
    (table,) = next(section for section in page.sections if section.title == "Its cells").tables
    assert "map" in [picture.name for picture in page.pictures]
    assert len(table.rows) == len(run.result.maps[0].cells) and all(" to " in row[1] for row in table.rows)


@pytest.mark.parametrize(
    ("game", "settings", "words"),
    [
        ("kuhn", {"against": "Max"}, "counts none.*give the game `behaviours`"),
        ("casino", {"against": ()}, "under nash-memory.*--against"),
        ("casino", {"against": (), "method": "hall-of-fame"}, "under hall-of-fame.*--against"),
        ("casino", {"against": [ANYONE, [0] * 4], "method": "pareto"}, "under pareto.*fixed"),
        ("casino", {"objective": "worst"}, 'objective to "mean"'),
        ("casino", {"behaviours": ["raisin"]}, "'raising'"),
        ("casino", {"behaviours": ["raising"] * 2}, "each once"),
        ("casino", {"behaviours": ["stake"]}, r"ranges = \{ stake = "),
        ("casino", {"ranges": {"stake": [0, 1]}}, "Add it to behaviours"),
        ("casino", {"ranges": {"raising": [0, 60]}}, "60% as 0.6"),
        ("casino", {"ranges": {"raising": [0.5, 0.5]}}, "higher one"),
        ("casino", {"ranges": {"raising": [0, 1e-300]}}, "higher one"),
        ("casino", {"ranges": [[0, 1], [0, 1]]}, "Name each behaviour"),
        ("casino", {"cells": [2, 3, 4]}, "one for each"),
        ("casino", {"cells": 10**12}, "may have 2,500"),
        ("casino", {"replay_rate": 0}, "replay_rate"),
        ("holdem", {"against": "mixed", "genome": "chart", "cells": 10}, "Lower cells"),
        ("holdem", {"against": "mixed", "genome": "chart", "improve_rate": 1.0}, "improve_rate to 0"),
    ],
)
def test_what_cannot_be_mapped_is_refused_with_the_cure(game, settings, words):
    with pytest.raises(InputError, match=words):
        mapped(game, **settings)
    assert not Path("map").exists()
