"""Hosts and parasites: each role's own search, bounds for each gene, and credit for several roles."""

import tomllib

import numpy as np
import pytest

from evolution import (
    Arena,
    Defaults,
    InputError,
    Outcome,
    Role,
    Run,
    Space,
    compare,
    evaluate,
    evolve,
    exploit,
    register,
    resume,
)
from evolution.core.arena import Wanted
from evolution.core.genomes import Genome
from evolution.core.seeds import Seed
from evolution.search.breeding import Breeder, Breeding

HOST = Space(low=[0, -1000, 5, 0], high=[0.001, 1000, 5, 1])
PARASITE = Space(low=[10, 0], high=[20, 500])
BEST = [np.array([0.0003, 400, 5, 0.8]), np.array([12.0, 350])]


class Aiming(Arena):
    """Each role loses its mean squared distance from its best genes, measured in spans."""

    name, seats, is_exact, is_zero_sum = "aiming", (0, 1), True, False
    roles = (Role("host", HOST), Role("parasite", PARASITE))
    best = BEST

    def misses(self, batch, seat):
        span = self.roles[seat].space.span
        genes = np.array([batch.entrants[index].centre for index in batch.tables[:, seat]])
        return (genes - self.best[seat]) / np.where(span, span, 1)

    def play(self, batch):
        payoffs = np.column_stack([-(self.misses(batch, seat) ** 2).mean(axis=1) for seat in self.seats])
        return Outcome(payoffs=batch.games * payoffs, squares=batch.games * payoffs**2)

    def defaults(self):
        steps = {"mutation_operator": "step", "mutation": 1.0, "gene_rate": 0.5, "step_size": 0.05}
        return Defaults(method="fixed", evolution=steps | {"population": 20, "against": ["0,0,5,0,10,0"]})


def evolved(game=Aiming, **keys):
    register(game)
    return evolve(game.name, config={"evolution": {"generations": 25} | keys}, plots=None, jobs=1)


def misses(run):
    spans = np.concatenate([HOST.span, PARASITE.span])
    return np.abs(run.result.player["genes"] - np.concatenate(BEST)) / np.where(spans, spans, 1)


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("optimiser", ["ga", "es", "cma-es"])
def test_every_optimiser_tunes_genes_of_very_different_spans(optimiser):
    run = evolved(optimiser=optimiser)
    assert misses(run).max() < 0.1
    assert run.manifest.display.gene_highs == [0.001, 1000, 5, 1, 20, 500]
    assert 0 < run.diversity()[0] < 1.3


@pytest.mark.parametrize("size", [3, 90])
@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("mutation", ["redraw", "step", "flip"])
def test_every_mutation_moves_each_gene_within_its_own_bounds(mutation, whole, size):
    space = Space(low=[0, -5000, 70] * (size // 3), high=[4, 5000, 90] * (size // 3), whole=whole)
    settings = Breeding(mutation=1, mutation_operator=mutation, crossover_operator="uniform", gene_rate=0.5)
    middle = (space.low + space.high) / 2
    children = Breeder(space, settings).offspring(middle[None], 1500, Seed(1))
    shifts = np.abs(children - middle) / space.span
    assert (shifts.max(axis=0) > 0.15).all() and shifts.max() <= 0.5
    assert ((shifts == 0.5).mean(axis=0) < (0.6 if mutation == "flip" else 0.2)).all()  # and not by being clipped


@pytest.mark.parametrize(
    ("bounds", "words"),
    [
        ({"low": [0, 1], "high": [1, 2, 3]}, "2 genes and 3 highs"),
        ({"size": 3, "low": [0, 1]}, "3 genes and 2 lows"),
        ({"low": [0, 5], "high": [1, 2]}, "Gene 2 of a Space goes from 5 to 2"),
        ({"low": [0, "x"]}, "list of finite numbers"),
        ({"high": [1, float("nan")]}, "list of finite numbers"),
        ({"high": []}, "at least one gene"),
    ],
)
def test_bounds_that_do_not_fit_are_refused(bounds, words):
    with pytest.raises(InputError, match=words):
        Space(**bounds)


def test_a_typed_gene_is_checked_against_its_own_bounds():
    register(Aiming)
    with pytest.raises(InputError, match=r"gene 6 is 501. It must be a number from 0 to 500"):
        evaluate("0,0,5,0,10,501", against="0,0,5,0,10,0", game="aiming")


def test_the_exploiter_finds_the_whole_gain_among_many_genes_of_different_spans():
    class Wide(Aiming):
        name = "wide"
        roles = (Role("host", Space(high=[0.001, 1000] * 10)), Role("parasite", Space(high=[5000, 1] * 10)))
        best = tuple(0.7 * role.space.high for role in roles)

    register(Wide)
    assert exploit([0] * 40, game="wide", budget=3000, jobs=1).figures["gain"] > 0.99 * 0.7**2


def test_each_role_has_its_own_optimiser_and_breeding_also_after_resuming():
    roles = {
        "host": {"optimiser": "es", "population": 10, "learning_rate_decay": 0.0},
        "parasite": {"mutation": 0.0, "crossover": 0.0},
    }
    whole, half = evolved(roles=roles, generations=6), evolved(roles=roles, generations=3, seed=0)
    hosts, parasites = whole.population(1, role=0), whole.population(6, role=1)
    assert (len(hosts), len(parasites)) == (10, 20)
    assert set(map(tuple, parasites)) <= set(map(tuple, whole.population(1, role=1)))
    assert not set(map(tuple, whole.population(6, role=0))) & set(map(tuple, hosts))
    assert resume(half, generations=6, plots=None).result.player == whole.result.player
    assert evolve("aiming", config=whole.path / "config.toml", plots=None).result.player == whole.result.player


@pytest.mark.parametrize(
    ("roles", "words"),
    [
        ({"hots": {"mutation": 0.1}}, r"\[evolution.roles.hots\]: aiming has no role 'hots'.*host"),
        ({"host": {"generations": 3}}, "has no setting 'generations'"),
        ({"host": {"optimiser": "es", "mutation": 0.1}}, "optimiser es has no setting 'mutation'"),
        ({"host": {"mutation": 7}}, r"\[evolution.roles.host\].*mutation"),
        ({"host": {"optimiser": "map-elites"}}, "every role or none"),
        ({"host": {"optimiser": "es"}, "parasite": {"population": 5}}, "parasite needs an even population"),
        ({"host": 3}, "roles.host"),
    ],
)
def test_a_roles_table_is_checked(roles, words):
    with pytest.raises(InputError, match=words):
        evolved(roles=roles)


def test_a_sweep_changes_one_key_of_one_role(tmp_path):
    evolution = {"method": "league", "roles": {"Ann": {"gene_rate": 0.7}}}
    config = {"evolution": evolution, "sweep": {"roles": {"Ann": {"mutation": [0.1, 0.9]}}}}
    compare(game="kuhn", config=config, seeds=2, budget=400, jobs=1, out="sweep")
    tables = [Run(path.parent).manifest.config["evolution"]["roles"]["Ann"] for path in tmp_path.rglob("run.json")]
    assert {(table["mutation"], table["gene_rate"]) for table in tables} == {(0.1, 0.7), (0.9, 0.7)}


def test_config_toml_names_the_layer_that_gave_each_value():
    register(Aiming)
    keys = {"mutation": 0.5, "seed": 1, "roles": {"host": {"gene_rate": 0.1}}}
    run = evolve("aiming", config={"evolution": keys}, generations=1, seed=2, plots=None)
    text = (run.path / "config.toml").read_text()
    assert tomllib.loads(text) == run.manifest.config
    assert {
        "seed = 2  # the flags",
        "mutation = 0.5  # the settings file",
        "step_size = 0.05  # the game",
        'optimiser = "ga"  # the method fixed',
        "crossover = 0.7  # the general default",
        "gene_rate = 0.1  # the role's table",
        "mutation = 0.5  # as for the whole run",
    } <= set(text.splitlines())


def test_one_methods_key_with_no_method_named_is_refused():
    with pytest.raises(InputError, match=r'sampling_rate is a setting of the method sampling.*Add method = "sampling"'):
        evolve("holdem", config={"evolution": {"sampling_rate": 0.2}}, generations=1)


class Told(Genome):
    """Its credit is, for each role, the sum of the best last gene and how often that was told."""

    roles = Aiming.roles

    def learned_genes(self, role):
        return role  # the parasite's last gene is never bred

    def improve(self, genomes, credit, rate, role):
        moved = genomes.copy()
        moved[:, -1] += rate * (credit[role, 0] / credit[role, 1] - moved[:, -1])
        return moved


class Telling(Aiming):
    name, evolved = "telling", Told()
    evolved.learner = evolved

    def play(self, batch):
        credit = np.zeros((2, 2))
        for seat in {Wanted.CREDIT: self.seats, Wanted.CANDIDATE_CREDIT: [batch.candidate_seat]}.get(batch.wanted, []):
            credit[seat] = len(batch.tables) * np.array([BEST[seat][-1], 1])
        outcome = super().play(batch)
        outcome.totals.update({"credit": credit, "visits": credit[:, 1]} if batch.wanted else {})
        return outcome


@pytest.mark.parametrize("keys", [{"method": "fixed"}, {"method": "league", "against": [], "tournaments": 1}])
def test_credit_moves_every_role_and_is_counted_once(keys):
    run = evolved(Telling, generations=2, improve_rate=1.0, **keys)
    for role in (0, 1):
        assert run.population(2, role)[:, -1] == pytest.approx(BEST[role][-1])
    assert run.result.player["visits"] == [40, 40]
