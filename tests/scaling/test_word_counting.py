import numpy as np
import pytest
from scipy import sparse
from scipy.special import log_softmax

from polscale_core import PolScaleError, ScaleSettings, scale_texts
from polscale_core.corpus import Corpus, Text
from polscale_core.methods.exponentials import exponential_sums
from polscale_core.methods.wordfish import place, wordfish
from polscale_core.methods.wordscores import text_scores, word_scores
from tests.scaling.parliament import WORDS


def simulated(random, lengths, words=400):
    theta = np.linspace(-1.5, 1.5, len(lengths))
    rates = np.exp(random.normal(size=words) + np.outer(theta, random.normal(scale=0.5, size=words)))
    counts = random.poisson(rates / rates.sum(axis=1, keepdims=True) * np.array(lengths)[:, None])
    counts[:, 0] += 1
    return theta, sparse.csr_array(counts[:, counts.any(axis=0)])


def test_wordfish_recovers_the_positions_that_made_the_counts():
    theta, counts = simulated(np.random.default_rng(0), [5000] * 12)
    assert abs(np.corrcoef(wordfish(counts).theta, theta)[0, 1]) > 0.998


def test_wordfish_standard_errors_invert_each_texts_hessian():
    _, counts = simulated(np.random.default_rng(1), [3000] * 6)
    model = wordfish(counts)
    for theta, length, error in zip(model.theta, counts.sum(axis=1), model.standard_error, strict=True):
        rates = np.exp(model.psi + model.beta * theta)
        rates *= length / rates.sum()
        hessian = [[rates.sum(), rates @ model.beta], [rates @ model.beta, rates @ model.beta**2 + 1]]
        assert error == pytest.approx(np.sqrt(np.linalg.inv(hessian)[1, 1]))


@pytest.mark.parametrize("seed", range(15))
def test_wordfish_settles_on_sparse_and_unequal_texts(seed):
    random = np.random.default_rng(seed)
    _, counts = simulated(random, 10 ** random.uniform(0.5, 5.5, 8), words=3000)
    first, second = wordfish(counts), wordfish(counts)
    assert first.converged
    assert np.isfinite(np.r_[first.theta, first.standard_error, first.beta, first.psi]).all()
    np.testing.assert_array_equal(first.theta, second.theta)


def test_wordfish_settles_on_texts_with_no_word_in_common():
    model = wordfish(sparse.csr_array(np.kron(np.eye(2), [[9, 1, 4], [2, 8, 4]])))
    assert model.converged
    assert list(np.sign(model.theta) * np.sign(model.theta[0])) == [1, 1, -1, -1]


def test_wordscores_by_hand():
    counts = sparse.csr_array([[3, 1, 0, 0], [0, 4, 4, 0], [1, 2, 1, 7], [0, 0, 0, 2]])
    scored = word_scores(counts[:2], np.array([-1.0, 1.0]))
    np.testing.assert_allclose(scored, [-1, 1 / 3, 1, np.nan])
    np.testing.assert_allclose(text_scores(counts, scored), [-2 / 3, 2 / 3, 1 / 6, np.nan])


def test_wordfish_scales_each_language_apart_and_says_so(manifestos):
    scale = scale_texts(manifestos, ScaleSettings(method="wordfish"))
    np.testing.assert_allclose(scale.table.groupby("language")["position"].mean(), 0, atol=1e-9)
    assert any("apart" in notice.message for notice in scale.notices)


def test_wordscores_names_the_texts_that_it_cannot_score(manifestos):
    references = {"Workers' Alliance 2020": -1, "Heritage Party 2024": 1}
    scale = scale_texts(manifestos, ScaleSettings(method="wordscores", reference_scores=references))
    assert set(scale.table["language"]) == {"en"}
    assert list(scale.table["label"].iloc[[0, -1]]) == list(references)
    assert (scale.table["high"] > scale.table["low"]).all()
    assert sum(notice.skipped for notice in scale.notices) == 9


def test_wordscores_needs_references(manifestos):
    with pytest.raises(PolScaleError, match="two reference texts"):
        scale_texts(manifestos, ScaleSettings(method="wordscores"))


@pytest.mark.parametrize("sizes", [(40, 9000), (9000, 40), (30, 30)])
def test_exponential_sums_equal_the_plain_ones(sizes):
    random = np.random.default_rng(0)
    x, y = (random.standard_t(4, size) for size in sizes)
    weights = random.random((3, len(y)))
    np.testing.assert_allclose(exponential_sums(x, y, weights), weights @ np.exp(np.outer(y, x)), rtol=1e-9)


def test_a_placed_text_has_the_likeliest_position_and_a_fitted_one_its_own():
    _, counts = simulated(np.random.default_rng(2), [40, *[4000] * 7])
    model = wordfish(counts[1:][:, np.arange(40)])
    theta, _ = place(counts[:, np.arange(40)], model.beta, model.psi)
    np.testing.assert_allclose(theta[1:], model.theta, atol=0.03)
    grid = np.linspace(-6, 6, 12001)
    shares = log_softmax(model.psi + np.outer(grid, model.beta), axis=1)
    assert theta[0] == pytest.approx(
        grid[np.argmax(shares @ counts.toarray()[0, :40] - grid**2 / 2)], abs=1e-3
    )


def test_many_texts_with_no_structure_settle_and_are_called_noise():
    random = np.random.default_rng(0)
    texts = (Text.of(str(number), " ".join(random.choice(WORDS, 40)), "en") for number in range(1210))
    scale = scale_texts(Corpus(tuple(texts)), ScaleSettings(method="wordfish", intervals=False))
    assert scale.method_notices[0].message.startswith("The texts have no clear main axis")
