import numpy as np
import pytest

from polscale_core.methods.placing import Pull, by_regression, folds

TEXTS, RUNS, WIDTH = 12, 32, 40
VIEWS = np.linspace(-1, 1, TEXTS)


def place(seed, signal, language_gap=0.0):
    """Each view is written twice, in noisy runs. Only the first twelve texts have a position."""
    random = np.random.default_rng(seed)
    common, lean, foreign = random.normal(size=(3, WIDTH))
    text, language = np.repeat(np.arange(2 * TEXTS), RUNS), np.arange(2 * TEXTS) % 2
    runs = (
        5 * common + signal * np.outer(np.tile(VIEWS, 2)[text], lean) + random.normal(size=(len(text), WIDTH))
    )
    runs += language_gap * np.outer(language[text], foreign)
    return by_regression(runs, text, np.eye(2)[language], np.r_[VIEWS, np.full(TEXTS, np.nan)])


@pytest.mark.parametrize("language_gap", [0, 2])
def test_new_texts_land_at_their_views_with_honest_errors(language_gap):
    landed, error = np.stack([place(seed, 0.2, language_gap)[:2] for seed in range(30)], axis=1)[..., TEXTS:]
    assert np.polyfit(VIEWS, landed.mean(axis=0), 1)[0] == pytest.approx(1, abs=0.07)
    assert 0.9 < (np.abs(landed - VIEWS) < 1.96 * error).mean() < 0.99


def test_a_scale_of_noise_is_not_general():
    assert sum(place(seed, 0)[2] for seed in range(20)) <= 3


def test_the_pull_is_a_line_that_can_be_undone():
    landed = np.r_[0.5 * VIEWS[:-1] + 0.1, np.nan]
    np.testing.assert_allclose(Pull.of(VIEWS, landed).undone(landed)[:-1], VIEWS[:-1])
    assert not Pull.of(VIEWS, np.full(TEXTS, np.nan)).general


def test_folds_are_consecutive_stretches_of_each_text():
    assert list(folds(np.repeat([0, 1], [2, 16]))) == [0, 4, *np.repeat(range(8), 2)]
