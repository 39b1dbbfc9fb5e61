import numpy as np
import pytest
from scipy import sparse

from polscale_core.methods.chen_wu import bipolarise, cosine_to_centroid, pair_sums, weighted_correlation


def literal(counts, alpha):
    people = counts.shape[1]
    result = np.zeros((people, people))
    for i in range(people):
        for j in range(people):
            w = np.where((counts[:, i] > 0) & (counts[:, j] > 0), 1 - alpha, alpha)
            di, dj = counts[:, i] - counts[:, i].mean(), counts[:, j] - counts[:, j].mean()
            below = np.sqrt((w * di**2).sum() * (w * dj**2).sum())
            result[i, j] = (w * di * dj).sum() / below if below > 1e-12 else 0
    return result


def fast(counts, alpha, kept=None, weights=(1, 1, 1)):
    kept = np.ones(len(counts), bool) if kept is None else kept
    sums = pair_sums(sparse.csr_array(counts[kept]), (np.arange(len(counts)) % 3)[kept], 3)
    return weighted_correlation(sums.weighted(np.array([weights], float)), alpha)[0]


def random_counts(seed):
    counts = np.random.default_rng(seed).poisson(0.6, (40, 7)).astype(float)
    counts[:, 5], counts[:, 6] = 0, 2  # Someone never named, and someone without variance.
    return counts


@pytest.mark.parametrize("alpha", [0, 0.3, 0.8, 1])
@pytest.mark.parametrize("seed", range(4))
def test_equals_the_formula_over_the_kept_blocks(alpha, seed):
    counts = random_counts(seed)
    kept = np.arange(40) % 5 > 0
    assert fast(counts, alpha, kept) == pytest.approx(literal(counts[kept], alpha), abs=1e-9)


def test_a_half_is_pearson():
    counts = random_counts(0)[:, :5]
    assert fast(counts, 0.5) == pytest.approx(np.corrcoef(counts.T))


def test_a_sample_equals_repeating_its_blocks():
    counts = random_counts(1)
    repeated = np.vstack([counts[0::3], counts[0::3], counts[2::3]])
    assert fast(counts, 0.8, weights=(2, 0, 1)) == pytest.approx(literal(repeated, 0.8), abs=1e-9)


def test_the_whole_method_splits_two_pairs_and_leaves_out_someone_off_topic():
    blocks = [[1, 1, 0, 0, 0]] * 5 + [[0, 0, 1, 1, 0]] * 5 + [[0, 0, 0, 0, 1]]
    loadings = bipolarise(sparse.csr_array(np.array(blocks, float)), alpha=0.8, beta=0.3)
    assert loadings * np.sign(loadings[0]) == pytest.approx([0.5, 0.5, -0.5, -0.5, 0])


def test_cosine_to_centroid():
    counts = sparse.csr_array(np.array([[3.0, 0], [0, 4], [0, 0]]))
    assert cosine_to_centroid(counts) == pytest.approx([0.6, 0.8, 0])
