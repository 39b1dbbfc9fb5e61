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


def test_wording_settles_doubtful_sides_but_neither_clear_ones_nor_by_language():
    random = np.random.default_rng(0)
    texts = np.repeat(np.arange(20), 15)
    truth, language = np.where(texts % 2, 1, -1), texts // 10
    vectors = unit(
        random.normal(0, 0.3, (300, 12))
        + np.outer(truth, np.eye(12)[0]) / 2
        + np.outer(language, np.eye(12)[1])
    )
    judged = (0.2 * truth + 0.1 * language + random.normal(0, 0.4, 300)).clip(-1, 1)
    wording = sides.wording_of_sides(vectors, texts, language, np.ones(300), judged)
    settled = wording.settled(vectors, judged)
    assert (np.sign(judged) == truth).mean() < 0.75 < 0.85 < (np.sign(settled) == truth).mean()
    assert list(wording.settled(vectors[[0, 15]], np.array([1.0, -1.0]))) == [1, -1]
    gap = np.diff([(vectors[language == each] @ wording.direction).mean() for each in (0, 1)])
    assert abs(gap[0]) < 0.01


def test_a_passage_counts_for_less_in_a_text_with_no_clear_one():
    relevance = sides.in_context(np.array([0, 0, 1, 1]), np.array([1, 0.6, 0.6, 0.6]))
    assert list(relevance[:2]) == [1, 0.6]
    assert (relevance[2:] < 0.3).all()
