from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from polscale_core import (
    Dimension,
    PolScaleError,
    ScaleSettings,
    explained_by,
    marking_words,
    read,
    scale_texts,
    telling_passages,
)
from polscale_core.analysis.scale import run
from polscale_core.analysis.scale.evidence import adjusted_r_squared
from polscale_core.corpus import Corpus, Text
from polscale_core.models.word_space import word_space
from polscale_core.settings.dimensions import dimension_from_table

MODES = [
    ScaleSettings(),
    ScaleSettings(dimension="auto"),
    ScaleSettings(dimension="auto", measure="alignment"),
    ScaleSettings(dimension="auto", measure="passage"),
    ScaleSettings(method="wordfish"),
]
RECIPES = (
    "Heat the oven and grease a deep tin. Beat the butter and sugar until pale and fluffy. Chop the onions "
    "and fry them slowly in olive oil. This family recipe has been handed down for generations. Serve with "
    "a green salad and crusty bread. Let the sauce simmer gently for twenty minutes. Season with salt, pepper "
    "and a squeeze of lemon. Leave the dough to rise in a warm place."
)


def positions(corpus, settings=None):
    return scale_texts(corpus, settings).table.set_index("label")["position"]


def plus(corpus, *texts):
    return Corpus(corpus.texts + texts)


@pytest.mark.parametrize("settings", MODES, ids=lambda settings: settings.title)
def test_planted_texts_come_out_in_order_with_intervals(planted, settings):
    table = scale_texts(planted, settings).table
    order = [text.label for text in planted.texts]
    assert list(table["label"]) in (order, order[::-1])
    assert (table["low"] < table["position"]).all()
    assert (table["position"] < table["high"]).all()


@pytest.mark.parametrize("settings", MODES, ids=lambda settings: settings.title)
def test_neither_order_nor_names_change_a_number(manifestos, settings):
    renamed = [replace(text, label=f"{99 - n}") for n, text in enumerate(manifestos.texts)]
    first, second = (scale_texts(c, settings).table for c in (manifestos, Corpus(tuple(renamed[::-1]))))
    pd.testing.assert_frame_equal(first.drop(columns="label"), second.drop(columns="label"))


@pytest.mark.parametrize(
    ("dimension", "low", "high"),
    [
        ("left-right", "Gauche Populaire 2024", "Patria y Familia 2024"),
        ("economic", "Unidad Social 2024", "Freie Mitte 2024"),
        ("social", "Grüne Zukunft 2024", "Heimatbund 2024"),
        ("eu", "Heritage Party 2024", "Parti du Progrès 2024"),
    ],
)
def test_named_dimensions_point_the_right_way_and_are_standardised(manifestos, dimension, low, high):
    found = positions(manifestos, ScaleSettings(dimension=dimension))
    assert found[low] < -0.5 < 0.5 < found[high]
    assert (found.mean(), found.std(ddof=0)) == pytest.approx((0, 1), abs=1e-6)


def test_an_own_dimension_works_from_another_language(manifestos):
    poles = Dimension(("Flüchtlinge sind willkommen.",), ("Wir schieben illegale Einwanderer ab.",))
    found = positions(manifestos, ScaleSettings(dimension=poles))
    assert found["Patria y Familia 2024"] > found["Centre Forward 2024"]


def test_as_published_aggregation_is_the_papers_formula(planted):
    scale = scale_texts(planted, ScaleSettings(as_published=True))
    vectors = word_space(scale.index).vectors(slice(None))
    texts = []
    for row in scale.rows:
        tokens = np.repeat(vectors, scale.index.counts[[row]].toarray()[0].astype(int), axis=0)
        texts.append(np.mean([token / np.linalg.norm(token) for token in tokens], axis=0))
    expected = [[a @ b / np.linalg.norm(a) / np.linalg.norm(b) for b in texts] for a in texts]
    np.testing.assert_allclose(scale.similarity(), expected, atol=1e-5)


def test_language_explains_the_published_axis_but_not_the_default(manifestos):
    def share(settings):
        return explained_by(scale_texts(manifestos, settings)).set_index("factor")["adjusted_r2"]["language"]

    assert share(ScaleSettings(as_published=True)) > 0.5
    assert share(ScaleSettings(dimension="auto")) < 0.15


@pytest.mark.parametrize("settings", MODES[:4], ids=lambda settings: settings.title)
def test_a_language_with_one_text_is_not_flattened(manifestos, planted, settings):
    lone = [text for text in manifestos.texts if text.label in ("Heimatbund 2024", "Unidad Social 2024")]
    found = positions(plus(planted, *lone), settings)
    reach = found["t6"] - found["t0"]
    assert (found["Heimatbund 2024"] - found["Unidad Social 2024"]) / reach > 0.25


def test_a_language_with_texts_from_one_side_keeps_its_place(manifestos):
    wanted = ("Workers", "Centre Forward 2020", "Freie", "Élan", "Patria", "Heimat")
    found = positions(Corpus(tuple(text for text in manifestos.texts if text.label.startswith(wanted))))
    assert found.filter(regex="Workers|Centre").max() < -0.7


def test_chinese_is_scaled_beside_other_languages(manifestos):
    chinese = read(
        {
            "左": "我们要向富人和大企业加税。我们要提高最低工资，加强工会的权利。铁路和电力必须收归公有。"
            "我们反对贫富差距，主张财富再分配。医疗和教育应当对所有人免费。",
            "右": "我们要大幅减税，让企业自由发展。政府必须削减开支，平衡预算。我们要遣返非法移民，守住边境。"
            "传统家庭是社会的基础。罪犯必须受到更严厉的惩罚。",
        }
    )
    scale = scale_texts(plus(manifestos, *chinese.texts))
    table = scale.table.set_index("label")
    assert table.loc["左", "position"] < -0.5 < 0.5 < table.loc["右", "position"]
    assert "传统家庭是社会的基础。" in "".join(telling_passages(scale, "右")["passage"])


def test_recipes_get_no_position_and_move_nobody(manifestos):
    table = scale_texts(plus(manifestos, Text.of("recipes", RECIPES, "en"))).table.set_index("label")
    assert table.loc["recipes", "flag"] == "says nothing on this"
    assert table.loc["recipes", ["position", "low", "high", "score"]].isna().all()
    before = positions(manifestos)
    np.testing.assert_allclose(table["position"][before.index], before, atol=1e-4)


def test_flip_mirrors_positions_intervals_ends_and_evidence(manifestos):
    plain, flipped = (scale_texts(manifestos, ScaleSettings(flip=flip)) for flip in (False, True))
    np.testing.assert_allclose(plain.table["low"], -flipped.table["high"][::-1])
    assert flipped.ends == ("more right", "more left")
    quoted = [
        set(telling_passages(s)[["toward", "passage"]].itertuples(index=False)) for s in (plain, flipped)
    ]
    assert quoted[0] == quoted[1]


def test_chosen_pivots_are_the_ends(manifestos):
    pivots = "Gauche Populaire 2024", "Freie Mitte 2024"
    assert list(positions(manifestos, ScaleSettings(pivots=pivots))[list(pivots)]) == [-1, 1]


def test_evidence_quotes_the_text_with_its_source(manifestos):
    found = telling_passages(scale_texts(manifestos), "Heimatbund 2024")
    content = " ".join(next(t for t in manifestos.texts if t.label == "Heimatbund 2024").content.split())
    assert found["toward"].mode()[0] == "more right"
    assert all(passage in content for passage in found["passage"])
    assert set(found["source"]) == {"manifestos.csv, row 10"}


def test_marking_words_belong_to_their_end(planted):
    words = marking_words(scale_texts(planted, ScaleSettings(pivots=("t0", "t6"))), count=40)
    assert "rights" in set(words[words["lean"] < 0]["word"])
    assert "private" in set(words[words["lean"] > 0]["word"])


def test_a_duplicate_shares_its_position_and_a_wordless_text_is_skipped(manifestos):
    copy = replace(manifestos.texts[0], label="copy")
    scale = scale_texts(
        plus(manifestos, copy, Text.of("dots", "... !!! 42", "en"), Text.of("void", "", "en"))
    )
    table = scale.table.set_index("label")
    assert table.loc["copy", "flag"] == f"duplicate of {manifestos.texts[0].label}"
    assert table.loc["copy", "position"] == positions(manifestos)[manifestos.texts[0].label]
    assert [notice.subject for notice in scale.notices if notice.skipped] == ["dots", "void"]


def test_too_few_or_too_many_texts_stop_the_job(manifestos, monkeypatch):
    with pytest.raises(PolScaleError, match="4 distinct usable texts; there are 3"):
        scale_texts(Corpus((*manifestos.texts[:3], replace(manifestos.texts[0], label="copy"))), MODES[1])
    monkeypatch.setattr(run, "MAX_SCALED_TEXTS", 5)
    with pytest.raises(PolScaleError, match="limit is 5"):
        scale_texts(Corpus(manifestos.texts[:6]))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("settings", [*MODES, ScaleSettings(as_published=True)], ids=lambda s: s.title)
def test_scraps_give_numbers_or_a_message(seed, settings):
    random, words = np.random.default_rng(seed), ["tax", "Steuer", "税", "a", "no.", "E.U.", "x-y", "🙂", "7"]
    languages = ["en", "de", "zh", "ja", "xx"][: 1 + seed % 5]
    scraps = (" ".join(random.choice(words, random.integers(1, 9))) for _ in range(6))
    corpus = Corpus(tuple(Text.of(str(n), s, str(random.choice(languages))) for n, s in enumerate(scraps)))
    try:
        scale = scale_texts(corpus, settings)
    except PolScaleError as error:
        assert "texts" in str(error)
    else:
        assert np.isfinite(scale.placed[["position", "low", "high"]]).all(axis=None)
        assert scale.placed["flag"].str.contains("too short").all()
        assert np.isfinite(scale.similarity()).all(axis=None)
        assert np.isfinite(explained_by(scale)["adjusted_r2"]).all()
        assert np.isfinite(telling_passages(scale)["pull"].to_numpy(float)).all()


@pytest.mark.parametrize(
    "choices",
    [
        {"measure": "cosine"},
        {"dimension": "eu", "as_published": True},
        {"dimension": "eu", "method": "wordfish"},
        {"pivots": ("a", "a")},
        {"method": "wordscores", "reference_scores": {"a": float("nan")}},
    ],
)
def test_settings_that_make_no_sense_are_refused(choices):
    with pytest.raises(PolScaleError):
        ScaleSettings(**choices)


@pytest.mark.parametrize(
    "columns",
    [
        {" HIGH": ["b", ""], "Low": ["a", "c"]},
        {"pole": ["high", "Low", "low"], "statement": ["b", "a", "c"]},
        {"right": ["b", ""], "left": ["a", "c"]},
    ],
)
def test_statement_tables(columns):
    dimension = dimension_from_table(pd.DataFrame(columns), "coal.csv")
    assert (dimension.low, dimension.high, dimension.title) == (("a", "c"), ("b",), "coal")


def test_adjusted_r_squared_by_hand():
    values, groups = np.array([1.0, 3, 5, 7]), np.repeat(np.eye(2), 2, axis=0)
    assert adjusted_r_squared(values, groups) == pytest.approx(1 - (4 / 2) / (20 / 3))


def test_statements_without_a_header_are_refused():
    with pytest.raises(PolScaleError, match="'low' and 'high'"):
        dimension_from_table(pd.DataFrame({"Tax the rich.": ["a"], "Cut taxes.": ["b"]}), "poles.csv")


def test_what_explains_a_built_in_scale_is_measured_on_its_scores(manifestos):
    scale = scale_texts(manifestos)
    table = scale.placed
    within = table.groupby("language")["score"].transform(lambda scores: scores - scores.mean())
    unexplained = (within**2).sum() / (len(table) - table["language"].nunique()) / table["score"].var()
    shifted = replace(scale, table=table.assign(position=table["language"].factorize()[0]))
    found = explained_by(shifted).set_index("factor")["adjusted_r2"]["language"]
    assert found == pytest.approx(max(1 - unexplained, 0))


def test_passages_of_a_misspelt_label_are_an_error(manifestos):
    with pytest.raises(PolScaleError, match="No text on the scale is called 'Heimatbund'"):
        telling_passages(scale_texts(manifestos, ScaleSettings(method="wordfish")), "Heimatbund")
