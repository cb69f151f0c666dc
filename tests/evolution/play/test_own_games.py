"""Faults that only a user's game can have."""

import json
import math

import numpy as np
import pytest

from evolution import (
    Arena,
    InputError,
    Outcome,
    Role,
    Settings,
    SimpleArena,
    Space,
    evaluate,
    evolve,
    exploit,
    export,
    register,
    resume,
)
from evolution.reporting.run_pictures import fitness_picture


class SeatedLuck(SimpleArena):
    """The first seat is worth 0.3, and a gene a hundredth of that."""

    name, seats = "seated", (0, 0)
    roles = (Role("gene", Space(size=1)),)
    noise = 0.1

    def play_game(self, genomes, generator):
        worth = 0.003 * np.ravel(genomes) + generator.normal(0, self.noise, len(genomes))
        worth[0] += 0.3
        return worth - worth.mean()


def variant(base=SeatedLuck, **changes):
    return register(type("Variant", (base,), changes))


@pytest.mark.parametrize("seats", [2, 3])
def test_a_player_does_not_beat_its_own_copy_and_the_seats_add_no_width(seats):
    variant(seats=(0,) * seats)
    found = [evaluate([0.5], against=[0.5], game="seated", tournaments=3000, seed=seed, jobs=1) for seed in range(20)]
    assert sum(each.figures["low"] < 0 < each.figures["high"] for each in found) >= 17
    figures = found[0].figures
    assert figures["high"] - figures["low"] == pytest.approx(3.92 * 0.1 * math.sqrt((1 - 1 / seats) / 3000), rel=0.06)


def test_an_exact_game_seats_a_player_both_ways():
    variant(is_exact=True, noise=0)
    assert evaluate([1.0], against=[0.0], game="seated").figures["mean"] == pytest.approx(0.0015)


def test_the_exploiter_reports_no_leak_for_a_seat():
    variant()
    assert exploit([1.0], game="seated", budget=2000).figures["low"] < 0


@pytest.mark.parametrize("method", ["sampling", "league", "hall-of-fame", "nash-memory"])
def test_no_method_selects_on_seats(tmp_path, method):
    variant(seats=(0, 0, 0), noise=0)
    config = {"evolution": {"tournaments": 6, "playoff": 60, "population": 20}}
    history = evolve("seated", method=method, config=config, generations=2, out=tmp_path, plots=None).history()
    assert np.abs(history["local_best"]).max() < 0.003


@pytest.mark.parametrize("bad", [(math.nan, 0), (math.inf, 0), (1e200, -1e200), 1.0, (1.0,), (1, 2, 3), None, "win"])
@pytest.mark.filterwarnings("ignore:overflow")
def test_a_payoff_that_is_no_number_stops_the_run_and_names_the_game_and_genomes(tmp_path, bad):
    variant(play_game=lambda self, genomes, generator: bad if genomes[0][0] > 0.9 else (0, 0))
    with pytest.raises(InputError, match=r"game seated gave the payoffs .* to the genomes .*\[(0\.9\d+|1)\]"):
        evolve("seated", out=tmp_path, plots=None)
    assert not (tmp_path / "result.json").exists()


@pytest.mark.parametrize(
    ("outcome", "words"),
    [
        (lambda shape: Outcome(payoffs=np.zeros(shape[0]), squares=np.zeros(shape)), "payoffs of shape"),
        (
            lambda shape: Outcome(payoffs=np.zeros(shape), squares=np.zeros(shape), counts={"hands": 3}),
            "hands as a int",
        ),
        (lambda shape: Outcome(payoffs=np.full(shape, np.nan), squares=np.zeros(shape)), r"genomes \[0.5\]"),
        (lambda shape: np.zeros(shape), "Return an Outcome"),
    ],
)
def test_a_batchs_outcome_is_checked(outcome, words):
    variant(
        Arena,
        name="batched",
        seats=(0, 0),
        roles=SeatedLuck.roles,
        play=lambda self, batch: outcome(batch.tables.shape),
    )
    with pytest.raises(InputError, match=f"game batched .*{words}"):
        evaluate([0.5], against=[0.5], game="batched")


def test_an_exploitability_that_is_no_number_is_refused():
    variant(exploitability=lambda self, player: math.nan)
    with pytest.raises(InputError, match="exploitability nan"):
        exploit([0.5], game="seated")


class Signs(Settings):
    order: tuple[str, ...] = ("rock", "paper", "scissors")
    is_labelled: bool = True


class Roshambo(Arena):
    """A gene for each sign, in the order that the settings give."""

    name, seats, is_exact, settings_model = "roshambo", (0, 0), True, Signs

    def __init__(self, settings=None):
        super().__init__(settings)
        self.roles = (Role("hand", Space(size=3, labels=self.settings.order if self.settings.is_labelled else ())),)

    def play(self, batch):
        signs = [self.settings.order.index(sign) for sign in Signs().order]
        first, second = np.array([entrant.centre[signs] for entrant in batch.entrants])[batch.tables.T]
        return Outcome.of_exact_duels(
            (first * (np.roll(second, 1, 1) - np.roll(second, -1, 1))).sum(axis=1), batch.games
        )


def test_a_player_under_other_settings_keeps_the_meaning_of_its_genes_or_is_refused():
    register(Roshambo)

    def paper_against_rock(**settings):
        paper = export([0, 1, 0], game="roshambo", config={"game": {"is_labelled": settings.get("is_labelled", True)}})
        return evaluate(paper, against=[0, 0, 1], config={"game": {"order": ["paper", "scissors", "rock"]} | settings})

    assert paper_against_rock().figures["mean"] == 1
    with pytest.raises(InputError, match="no labels"):
        paper_against_rock(is_labelled=False)
    with pytest.raises(InputError, match="different labels"):
        paper_against_rock(order=["paper", "well", "rock"])


def test_rectified_nash_gives_the_true_reason_for_refusing_a_general_sum_game(tmp_path):
    variant(is_zero_sum=False)
    with pytest.raises(InputError, match="needs a zero-sum game"):
        evolve("seated", method="nash-memory", config={"evolution": {"meta_solver": "rectified-nash"}}, out=tmp_path)


def test_an_export_keeps_the_meaning_of_its_genes_when_its_game_is_edited():
    def edit(*order):
        variant(Roshambo, __init__=lambda self, _=None: Roshambo.__init__(self, Signs(order=order)))

    register(Roshambo)
    paper = json.loads(export([0, 1, 0], game="roshambo"))
    edit("paper", "scissors", "rock")
    assert evaluate(paper, against=[0, 0, 1]).figures["mean"] == 1
    edit("paper", "well", "rock")
    with pytest.raises(InputError, match="now has paper, well, rock"):
        evaluate(paper, against=[0, 0, 1])


def test_each_role_has_its_own_local_fitness_in_the_history_and_the_picture(tmp_path):
    roles = (Role("host", Space(size=1)), Role("parasite, young", Space(size=1)))
    variant(seats=(0, 1), roles=roles, par=0.5, play_game=lambda *_: (1, 0))
    run = evolve("seated", config={"evolution": {"population": 4}}, generations=1, out=tmp_path, plots=None)
    history = resume(run, generations=2, plots=None).history()
    assert history["local_best_host"].tolist() == [1, 1] and history["local_best_parasite_young"].tolist() == [0, 0]
    curves = fitness_picture(history, run.manifest.display).panels[0].series
    assert {curve.label: curve.y[0] for curve in curves[::2]} == {"host: best": 1, "parasite_young: best": 0}
