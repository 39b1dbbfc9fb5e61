import pytest

from polscale_core.analysis.scale.suggestion import suggestion
from polscale_core.corpus import Corpus, Text


@pytest.mark.parametrize(
    ("count", "language", "words", "debates", "method", "says"),
    [
        (6, "de", 900, "", "", "left–right"),
        (2, "de", 900, "", "", "few texts"),
        (6, "de", 40, "", "", "pool them"),
        (6, "de", 900, "ab", "wordshoal", "For ideology"),
        (6, "de", 900, "a", "", "of your own"),
        (6, "is", 900, "", "wordfish", "cannot read"),
        (6, "is", 900, "ab", "wordshoal", "cannot read"),
    ],
)
def test_the_method_follows_the_shape_of_the_texts(count, language, words, debates, method, says):
    texts = (
        Text.of(str(number), "wort " * words, language, debate=debates and debates[number % len(debates)])
        for number in range(count)
    )
    found = suggestion(Corpus(tuple(texts)))
    assert found.method == method and says in found.reason
