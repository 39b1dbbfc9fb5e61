import numpy as np
import pytest
from scipy import sparse

from polscale_core.methods import glavas as alignment
from polscale_core.methods.arrays import unit


def literal(first, second, vectors):
    """The paper's procedure, token by token."""
    left, right = (list(np.repeat(np.arange(len(counts)), counts)) for counts in (first, second))
    cosines = []
    while left and right:
        table = vectors[left] @ vectors[right].T
        i, j = np.unravel_index(table.argmax(), table.shape)
        cosines.append(table[i, j])
        del left[i], right[j]
    return np.mean(cosines)


@pytest.mark.parametrize("seed", range(12))
def test_equals_the_papers_procedure_whatever_the_block_size(seed, monkeypatch):
    random = np.random.default_rng(seed)
    monkeypatch.setattr(alignment, "CELLS_PER_BLOCK", int(random.choice([50, 10**6])))
    monkeypatch.setattr(alignment, "PAIRS_PER_WORD", random.choice([0.1, 6]))
    vectors = unit(random.normal(size=(120, 6)))
    counts = random.poisson([[0.3], [1], [2]], size=(3, 120))
    found = alignment.alignment_similarity(sparse.csr_array(counts), vectors)
    expected = [[literal(first, second, vectors) for second in counts] for first in counts]
    np.testing.assert_allclose(found, expected, atol=1e-9)


def test_divides_by_the_shorter_text():
    vectors = np.array([[1, 0], [0.6, 0.8], [0, 1]])
    found = alignment.alignment_similarity(sparse.csr_array([[2, 0, 0], [1, 1, 5]]), vectors)
    assert found[0, 1] == pytest.approx((1 + 0.6) / 2)
