import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolution.core.seeds import Seed
from evolution.core.spaces import Space
from evolution.search.breeding import Breeder, Breeding
from evolution.search.operators import first_front

GENES = Space(size=16, high=13, whole=True)


OPPOSITES = np.array([[0.0] * 16, [13.0] * 16])


def breed(parents, space, settings, *, count, seed):
    return Breeder(space, settings).offspring(parents, count, seed)


def test_one_point_crossover_changes_both_children_at_its_rate():
    children = breed(OPPOSITES, GENES, Breeding(mutation=0), count=4000, seed=Seed(0))
    cuts = (np.diff(children) != 0).sum(axis=1)
    assert cuts.max() == 1
    assert (cuts[::2] == cuts[1::2]).all()
    assert cuts.mean() == pytest.approx(0.7 / 2, abs=0.03)  # half of the pairs are one parent twice


def test_the_papers_mutation_redraws_one_gene_over_the_whole_span():
    children = breed(OPPOSITES[:1], GENES, Breeding(), count=5000, seed=Seed(0))
    assert (children != 0).sum(axis=1).max() == 1
    assert children.any(axis=1).mean() == pytest.approx(0.2 * 13 / 14, abs=0.02)
    assert set(children.flat) == set(range(14))


@given(
    st.sampled_from(["one-point", "two-point", "uniform", "blend"]),
    st.sampled_from(["redraw", "step"]),
    st.sampled_from([GENES, Space(size=1, low=-2, high=3), Space(size=2)]),
    st.integers(1, 9),
)
def test_children_stay_in_their_space(crossover, mutation, space, count):
    settings = Breeding(crossover_operator=crossover, mutation_operator=mutation, mutation=1, step_size=1)
    children = breed(space.sample(3, Seed(count).generator()), space, settings, count=count, seed=Seed(count))
    assert children.shape == (count, space.size)
    assert space.low <= children.min() <= children.max() <= space.high


def test_selection_copes_with_negative_scores():
    breeder = Breeder(GENES, Breeding(selection="tournament"))
    assert breeder.select(np.zeros((100, 16)), -np.arange(100.0), 200, Seed(0)).mean() == pytest.approx(24.5, abs=4)
    assert first_front(np.array([[1, 0], [0, 1], [0.4, 0.4], [0.3, 0.3], [-1, 1]])).tolist() == [0, 1, 2]
