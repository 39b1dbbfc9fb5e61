import numpy as np
import pytest

from polscale_core.methods import sides, teaching
from polscale_core.methods.arrays import unit


def cloud(count, seed=0):
    return unit(np.random.default_rng(seed).normal(size=(count, 3)))


def test_one_label_moves_a_passage_by_its_likeness():
    vectors = np.array([[1.0, 0], [0.6, 0.8], [-1, 0]])
    moved = teaching.expected_errors(vectors, vectors[:1], np.array([2.0]))
    likeness = teaching.likeness(vectors, vectors[:1])[:, 0]
    assert moved == pytest.approx(2 * likeness / (likeness[0] + teaching.NOISE))
    assert moved[0] > 1.5 > moved[1] > 0.1 > moved[2] >= 0


def test_no_label_moves_nothing():
    assert not teaching.expected_errors(cloud(4), cloud(0), np.empty(0)).any()


@pytest.mark.parametrize("seed", range(5))
def test_leaving_one_out_equals_fitting_again_without_it(seed):
    vectors, errors = cloud(12, seed), np.random.default_rng(seed).uniform(-2, 2, 12)
    slow = [
        teaching.expected_errors(vectors[[row]], np.delete(vectors, row, axis=0), np.delete(errors, row))[0]
        for row in range(12)
    ]
    assert teaching.left_out_errors(vectors, errors) == pytest.approx(slow)


def test_questions_go_to_each_doubtful_group_and_not_where_a_label_is():
    vectors = np.repeat(np.eye(4), [6, 4, 8, 8], axis=0)
    group = vectors.argmax(axis=1)
    doubt = np.where(group == 3, 0.01, 0.5)
    chosen = teaching.most_helpful(vectors, doubt, np.eye(4)[[2]], 2)
    assert list(group[chosen]) == [0, 1]


def test_a_mean_side_is_weighted_and_drawn_toward_neither():
    texts, weights, values = np.array([0, 0, 2]), np.array([1, 0.5, 1]), np.array([1, -1, 1.0])
    mean, error = sides.mean_sides(texts, weights, values, 3)
    prior = sides.PRIOR_WEIGHT
    assert mean == pytest.approx([0.5 / (1.5 + prior), np.nan, 1 / (1 + prior)], nan_ok=True)
    assert list(np.isnan(error)) == [False, True, False]


def test_intervals_hold_the_true_mean_and_narrow_with_more_passages():
    random, errors = np.random.default_rng(0), []
    for passages in (1, 5, 40):
        truth, texts = random.uniform(-0.6, 0.6, 2000), np.repeat(np.arange(2000), passages)
        values = (truth[texts] + random.normal(0, 0.5, len(texts))).clip(-1, 1)
        mean, error = sides.mean_sides(texts, np.ones(len(texts)), values, 2000)
        assert (np.abs(mean - truth) < 1.96 * error).mean() > 0.92
        errors.append(error.mean())
    assert errors[0] > 1.5 * errors[1] > 3 * errors[2]
