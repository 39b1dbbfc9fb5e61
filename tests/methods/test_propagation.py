from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from polscale_core.errors import PolScaleError
from polscale_core.methods.glavas import (
    aggregation_similarity,
    graph_weights,
    harmonic_function,
    propagate,
    stretch,
)
from polscale_core.methods.language_removal import LanguageRemoval


def test_as_published_agrees_with_semscale():
    reference = pd.read_csv(Path(__file__).parents[1] / "fixtures" / "propagation-semscale.csv", index_col=0)
    expected = reference.pop("semscale_position").to_numpy()
    found = stretch(propagate(reference.to_numpy(), published=True)[0])
    np.testing.assert_allclose(found * np.sign(found @ expected), expected, atol=1e-6)


def test_a_chain_is_spaced_evenly():
    chain = np.eye(5, k=1) + np.eye(5, k=-1)
    np.testing.assert_allclose(harmonic_function(chain, (0, 4)), [-1, -0.5, 0, 0.5, 1], atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_the_solve_equals_repeated_averaging(seed):
    weights = graph_weights(aggregation_similarity(np.random.default_rng(seed).normal(size=(8, 5))))
    positions = np.zeros(8)
    for _ in range(3000):
        positions[[2, 5]] = -1, 1
        positions = weights @ positions / weights.sum(axis=1)
    positions[[2, 5]] = -1, 1
    np.testing.assert_allclose(harmonic_function(weights, (2, 5)), positions, atol=1e-8)


@pytest.mark.parametrize("seed", range(40))
def test_the_default_recovers_a_planted_line_with_its_ends(seed):
    random = np.random.default_rng(seed)
    line = np.sort(random.uniform(-1, 1, random.integers(4, 40)))
    similarity = aggregation_similarity(np.column_stack([np.full(len(line), 4), line]))
    found = propagate(LanguageRemoval(np.ones((len(line), 1)))(similarity))[0]
    assert (np.diff(found) * np.sign(found[-1]) > 0).all()


@pytest.mark.parametrize("published", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_chosen_pivots_stay_at_the_ends(seed, published):
    similarity = aggregation_similarity(np.random.default_rng(seed).normal(size=(9, 4)))
    found = stretch(propagate(similarity, pivots=(6, 1), published=published)[0])
    assert (found[6], found[1]) == (-1, 1)
    assert np.abs(np.delete(found, [6, 1])).max() < 1


def test_equally_similar_texts_are_refused():
    with pytest.raises(PolScaleError, match="equally similar"):
        propagate(np.eye(4))


def test_a_language_offset_of_any_size_leaves_no_trace():
    random = np.random.default_rng(0)
    views, shares = random.normal(size=(9, 6)), np.repeat(np.eye(3), 3, axis=0)
    spoken = views + shares @ random.normal(scale=20, size=(3, 6))
    expected = LanguageRemoval(shares)(views @ views.T)
    np.testing.assert_allclose(LanguageRemoval(shares)(spoken @ spoken.T), expected, atol=1e-8)
