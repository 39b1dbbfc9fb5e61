import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polscale_core.methods.sampling import chances, clustered_means


def test_chances_by_hand():
    np.testing.assert_allclose(chances(np.array([1.0, 100, 3, 4]), 2), [1 / 8, 1, 3 / 8, 4 / 8])


@given(st.lists(st.floats(1e-6, 1), min_size=1, max_size=40), st.floats(0.5, 50))
def test_chances_sum_to_the_quota_and_follow_the_sizes(sizes, expected):
    found = chances(np.array(sizes), expected)
    assert found.sum() == pytest.approx(min(expected, len(sizes)))
    assert (np.diff(found[np.argsort(sizes)]) >= 0).all()


def test_a_mean_is_weighted_and_drawn_toward_zero():
    texts = np.array([0, 0, 2])
    mean, _ = clustered_means(np.array([1.0, -1, 1]), np.array([3.0, 1, 1]), texts, texts * 0, np.ones(3))
    np.testing.assert_allclose(mean, [2 / 5, 0, 1 / 2])


@pytest.mark.parametrize("shared", [0, 0.3])
def test_the_error_is_the_scatter_of_the_means_even_if_neighbours_agree(shared):
    random, shape = np.random.default_rng(0), (2000, 16, 10)
    values = random.normal(0, 0.4, shape) + random.normal(0, shared, (*shape[:2], 1))
    texts, stretches, _ = (each.ravel() for each in np.indices(shape))
    mean, error = clustered_means(
        values.ravel(), random.uniform(0.2, 2, values.size), texts, stretches, np.ones(2000)
    )
    assert mean.std() / error.mean() == pytest.approx(1, abs=0.1)


def test_the_error_of_a_few_stretches_is_the_jackknifes():
    sides, weights, stretches = np.repeat([0.9, 0.1, -0.6], 40), np.ones(120), np.repeat([0, 1, 2], 40)
    (mean,), (error,) = clustered_means(sides, weights, stretches * 0, stretches, np.array([1e-9]))
    moves = [sides[stretches != left_out].mean() - mean for left_out in range(3)]
    assert error == pytest.approx(np.linalg.norm(moves), rel=1e-3)
