import pytest
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from polscale_core.text import language
from polscale_core.text.language import LANGUAGE_NAMES, detect_languages, language_code

SENTENCES = {
    "en": "We will build new homes and cut taxes for working families.",
    "de": "Wir wollen neue Wohnungen bauen und die Steuern senken.",
    "es": "Vamos a construir viviendas y a bajar los impuestos de las familias.",
    "pt": "Vamos construir habitação e baixar os impostos das famílias.",
    "da": "Vi vil bygge nye boliger og sænke skatten for dem, der arbejder.",
    "el": "Θα χτίσουμε νέα σπίτια και θα μειώσουμε τους φόρους.",
    "zh": "我們將興建新的住宅，並為家庭減稅。",
}


def detect_language(text):
    return detect_languages([text.encode()])[0]


@pytest.mark.parametrize(("code", "sentence"), SENTENCES.items())
def test_detection(code, sentence):
    assert detect_language(sentence) == code


def test_scores_in_bulk_are_those_of_py3langid_for_each_text():
    texts = [*SENTENCES.values(), "Vi vil byggje nye bustader.", "Градићемо нове станове.", "ha" * 200]
    odds = language._log_odds([b"", *(text.encode() for text in texts), b""], 3000) - language._PRIORS
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    for text, row in zip(texts, odds[1:-1], strict=True):
        scores = dict(identifier.rank(text))
        scores["no"] = max(scores["no"], scores["nn"])
        assert row == pytest.approx([scores[code] for code in LANGUAGE_NAMES], rel=1e-5)


def test_capitals_and_no_words():
    assert detect_language(SENTENCES["de"].upper()) == "de"
    assert detect_language("") == "en"


def test_a_foreign_preface_does_not_decide():
    assert detect_language(SENTENCES["en"] * 60 + SENTENCES["de"] * 600) == "de"


@pytest.mark.parametrize("one_author", [False, True])
def test_short_rows_follow_their_neighbours_and_foreign_ones_do_not(one_author):
    rows = [SENTENCES["es"], "Gracias.", "No.", SENTENCES["de"], SENTENCES["es"]] * 500
    found = detect_languages([row.encode() for row in rows], one_author=one_author)
    assert found == ["es", "es", "es", "de", "es"] * 500


@pytest.mark.parametrize(
    ("spelling", "code"),
    [
        ("EN", "en"),
        ("en-GB", "en"),
        ("eng", "en"),
        (" German", "de"),
        ("zh_TW", "zh"),
        ("nb", "no"),
        ("?", None),
    ],
)
def test_spellings(spelling, code):
    assert language_code(spelling) == code
