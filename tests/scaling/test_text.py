import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polscale_core.corpus import Corpus, Origin, Part, Text
from polscale_core.models.encoder import pieces_of
from polscale_core.text import index as indexing
from polscale_core.text.passages import MAX_WORDS, split_passages
from polscale_core.text.words import words_in


def passages(text, language="en"):
    split = split_passages([text], language, pieces_of)
    return split.quoted(np.arange(len(split.parts))).to_pylist()


def test_short_sentences_run_on_and_wrapping_does_not_matter():
    text = "Vote now. We will cut taxes for every family. The U.S. economy, e.g. its banks, grew by 2.5 per cent."
    expected = ["Vote now. We will cut taxes for every family.", text.partition("family. ")[2]]
    assert passages(text) == passages(textwrap.fill(text, 20)) == expected


@given(st.lists(st.sampled_from(["Tax", "cut.", "a", "\n\n", "•", "é!", "\n", "\t"]), max_size=300))
def test_passages_keep_every_word_in_order_and_stay_short(tokens):
    text = " ".join(tokens)
    found = passages(text)
    assert " ".join(found).split() == text.split()
    assert all(0 < len(passage.split()) <= MAX_WORDS for passage in found)


@pytest.mark.parametrize(
    ("chunk", "language", "words"),
    [
        ("(Don’t,", "en", ["do", "n't"]),
        ("l'État", "fr", ["l", "état"]),
        ("2,000%", "de", []),
        ("सरकार", "hi", ["सरकार"]),
    ],
)
def test_words(chunk, language, words):
    assert words_in([chunk, "e-mail"], language)[0] == tuple(words)


def test_a_text_in_two_languages_keeps_them_apart():
    parts = Part(b"die die now", "en", Origin("a/", "a")), Part(b"die Partei", "de", Origin("b/", "b"))
    index = indexing.index_corpus(Corpus((Text("both", parts),)), pieces_of)
    counted = zip(index.word_language, index.words, index.counts.toarray()[0], strict=True)
    found = {(index.languages[language], word): count for language, word, count in counted}
    assert found == {("en", "die"): 2, ("en", "now"): 1, ("de", "die"): 1, ("de", "partei"): 1}


def test_a_huge_corpus_keeps_fewer_passages_but_counts_every_word(planted, monkeypatch):
    whole = indexing.index_corpus(planted, pieces_of)
    monkeypatch.setattr(indexing, "QUOTABLE_BYTES", 20_000)
    thinned = indexing.index_corpus.__wrapped__(planted, pieces_of)
    assert len(thinned.passages) < len(whole.passages) / 5
    assert (thinned.counts != whole.counts).nnz == 0
