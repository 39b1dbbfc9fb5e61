import numpy as np
import pytest

from polscale_core.methods import affinity


def test_with_two_camps_beliefs_are_tanh_and_seeds_a_shrunken_difference():
    leans = np.linspace(-3, 3, 7)
    assert affinity.beliefs(np.column_stack([leans, -leans]))[:, 0] == pytest.approx(np.tanh(leans))
    seeds = affinity.camp_seeds(np.array([[[6.0, 1], [1, 6], [0, 0]]]))[0]
    assert seeds == pytest.approx(np.array([[0.75, -0.75], [-0.75, 0.75], [0, 0]]))


@pytest.mark.parametrize("camps", [2, 3, 5])
def test_spread_seeds_solve_the_mean_field_equation(camps):
    random = np.random.default_rng(camps)
    influence, seeds = random.normal(0, 0.05, (8, 8)), random.normal(size=(8, camps))
    scores = affinity.spread_seeds(influence, seeds)
    chances = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    assert scores == pytest.approx(seeds + influence @ (2 * (chances - 1 / camps)), abs=1e-5)


@pytest.mark.parametrize("sizes", [(3, 9), (4, 4, 4), (3, 5, 8, 4)])
def test_clean_blocks_are_recovered_from_their_eigenvectors(sizes):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    together = truth[:, None] == truth
    centring = np.eye(len(truth)) - 1 / len(truth)
    axes = np.linalg.eigh(centring @ together @ centring)[1][:, 1 - len(sizes) :]
    found = affinity.camps_along(axes).argmax(axis=1)
    assert np.array_equal(found[:, None] == found, together)


def test_leading_axes_of_the_whole_are_its_eigenvectors():
    values = np.random.default_rng(0).normal(size=(30, 30))
    basis = np.linalg.eigh(values + values.T)[1][:, ::-1]
    axes = affinity.leading_axes((values + values.T)[None], basis)[0]
    assert np.abs(np.sum(axes[:, :5] * basis[:, :5], axis=0)) == pytest.approx(1)


def test_pooling_moves_a_member_towards_their_party_and_leaves_the_unlabelled_alone():
    sides = np.array([1.0, 1, 1, -1, -1, -1])
    evidence = np.outer(sides, sides) - np.eye(6)
    evidence[2], evidence[:, 2] = 0, 0
    labels, say = np.zeros((1, 6, 6)), np.ones(6)
    assert affinity.pooled(evidence[None], labels, say, 1)[0] == pytest.approx(evidence)
    labels[0, :3, :3] = 1
    assert np.sign(affinity.pooled(evidence[None], labels, say, 1)[0, 2]).tolist() == [1, 1, 0, -1, -1, -1]
