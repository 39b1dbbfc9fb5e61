from dataclasses import replace
from itertools import combinations, permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from polscale_core import (
    PolScaleError,
    ReadOptions,
    ScaleSettings,
    compare,
    evaluate,
    read,
    read_known,
    scale_texts,
)
from polscale_core.analysis.validation.evaluation import compare_with_rivals
from polscale_core.corpus import Corpus, Text
from polscale_core.methods import metrics
from tests.scaling.parliament import sittings

LINE = pd.Series({f"t{step}": float(step) for step in range(7)})


@pytest.mark.parametrize("seed", range(5))
def test_metrics_equal_their_definitions_with_ties(seed, monkeypatch):
    found, known = np.random.default_rng(seed).integers(5, size=(2, 15)).astype(float)
    credit = [
        0.5 if found[i] == found[j] else (found[i] < found[j]) == (known[i] < known[j])
        for i, j in combinations(range(15), 2)
        if known[i] != known[j]
    ]
    assert metrics.pairwise_accuracy(found, known) == pytest.approx(np.mean(credit))
    assert metrics.pearson(found, known) == pytest.approx(stats.pearsonr(found, known).statistic)
    assert metrics.spearman(found, known) == pytest.approx(stats.spearmanr(found, known).statistic)
    monkeypatch.setattr(metrics, "CELLS_PER_BLOCK", 0)
    assert metrics.pairwise_accuracy(found[None], known) == pytest.approx([np.mean(credit)])


def test_the_shuffling_test_approaches_the_exact_one():
    random = np.random.default_rng(3)
    known = random.normal(size=9)
    first, second = (stats.zscore(known + random.normal(scale=noise, size=9)) for noise in (0.5, 1.5))

    def gap(swap):
        a, b = np.where(swap, second, first), np.where(swap, first, second)
        return abs(np.corrcoef(a, known)[0, 1] - np.corrcoef(b, known)[0, 1])

    exact = np.mean([gap(swap) >= gap([0] * 9) - 1e-12 for swap in product((0, 1), repeat=9)])
    assert metrics.shuffling_test(metrics.pearson, 10 * first, second, known) == pytest.approx(
        exact, abs=0.04
    )


def test_only_an_axis_without_a_direction_is_flipped(planted):
    named = evaluate(scale_texts(planted), -LINE)
    assert not named.flipped
    assert named.scores["value"][0] == 0
    up, down = (
        evaluate(scale_texts(planted, ScaleSettings(dimension="auto")), gold) for gold in (LINE, -LINE)
    )
    assert up.flipped != down.flipped
    assert up.scores["value"][0] == down.scores["value"][0] == 1
    assert up.scores["random"][0] > 0.6 > named.scores["random"][0]


def test_wordshoal_has_no_direction_of_its_own():
    scale = scale_texts(read(sittings(1), ReadOptions(group_by="speaker")), ScaleSettings(method="wordshoal"))
    backwards = evaluate(scale, -scale.table.set_index("label")["position"])
    assert backwards.flipped
    assert backwards.scores["value"].tolist() == pytest.approx([1, 1, 1])


def test_a_method_does_not_beat_itself(planted):
    table = compare([scale_texts(planted)] * 2, LINE)
    assert (table.filter(like="p_") == 1).all(axis=None)


def test_too_few_matches_are_explained(planted):
    with pytest.raises(PolScaleError, match="3 were matched"):
        evaluate(scale_texts(planted), LINE[:3])


def test_known_positions_that_cannot_be_used_are_named(planted):
    with pytest.raises(PolScaleError, match="'t0' has two"):
        evaluate(scale_texts(planted), pd.concat([LINE, LINE[:1]]))
    with pytest.raises(PolScaleError, match="Could not open nowhere"):
        read_known("nowhere.csv", planted)


WORDFISH = ScaleSettings(method="wordfish", intervals=False)
ENDS = (("t0", -1.0), ("t6", 1.0))


def with_positions(scale, positions):
    return replace(scale, table=scale.table.assign(position=scale.table["label"].map(positions)))


@pytest.mark.parametrize(
    "settings",
    [
        ScaleSettings(),
        ScaleSettings(pivots=("t0", "t6")),
        ScaleSettings(dimension="auto"),
        ScaleSettings(method="wordscores", reference_scores=ENDS),
        WORDFISH,
    ],
)
def test_the_analysts_flip_changes_no_verdict(planted, settings):
    plain, flipped = (
        scale_texts(planted, replace(settings, flip=flip, intervals=False)) for flip in (False, True)
    )
    pd.testing.assert_frame_equal(evaluate(flipped, LINE).scores, evaluate(plain, LINE).scores)
    assert compare([plain, flipped], LINE)["pearson"].min() > 0.9


def test_wordscores_is_compared_on_the_texts_that_it_was_not_given(planted):
    wordscores = ScaleSettings(method="wordscores", reference_scores=ENDS)
    first = compare_with_rivals(planted, wordscores, ["wordfish"], LINE)
    second = compare_with_rivals(planted, WORDFISH, ["wordscores"], LINE, ENDS)
    assert first["texts"].tolist() == second["texts"].tolist() == [5, 5]
    positions = scale_texts(planted, WORDFISH).table.set_index("label")["position"].drop(["t0", "t6"])
    assert first["pearson"][1] == second["pearson"][0] == pytest.approx(abs(positions.corr(LINE)))


def test_a_copy_of_a_reference_is_not_judged(planted):
    corpus = Corpus((*planted.texts, Text.of("copy", planted.texts[0].content, "en")))
    scale = scale_texts(corpus, ScaleSettings(method="wordscores", reference_scores=ENDS))
    assert len(evaluate(scale, pd.concat([LINE, pd.Series({"copy": 0.0})])).points) == 5


def test_leftover_reference_scores_change_no_other_method(planted):
    clean, leftover = (
        scale_texts(planted, replace(WORDFISH, reference_scores=given)) for given in ((), ENDS)
    )
    pd.testing.assert_frame_equal(evaluate(leftover, LINE).scores, evaluate(clean, LINE).scores)
    assert compare([leftover, clean], LINE)["texts"].tolist() == [7, 7]


def test_chance_is_turned_for_each_language_as_wordfish_is(planted):
    texts = [
        replace(t, label=f"{code}{t.label}", parts=(replace(t.parts[0], language=code),))
        for code in ("en", "de")
        for t in planted.texts[:4]
    ]
    scale = scale_texts(Corpus(tuple(texts)), WORDFISH)
    known = pd.Series([0, 1, 2, 4, 5, 3, 1, 0.0], [text.label for text in texts])
    found = scale.table.set_index("label")["position"][known.index].to_numpy()

    def every_order(part):
        orders = map(np.array, permutations(found[part]))
        return [order * (-1 if np.corrcoef(order, known[part])[0, 1] < 0 else 1) for order in orders]

    halves = product(every_order(slice(4)), every_order(slice(4, 8)))
    exact = np.mean([np.corrcoef(np.concatenate(pair), known)[0, 1] for pair in halves])
    pearson = evaluate(scale, known).scores.set_index("metric").loc["pearson"]
    assert pearson["random"] == pytest.approx(exact, abs=0.02)
    assert pearson["value"] > 0.85
    assert pearson["texts"] == 8


@pytest.mark.parametrize("names", [("For", "Against"), ("Against", "For"), (0, 1), (1, 0), (True, False)])
def test_auc_is_mann_whitneys_whichever_group_is_first(planted, names):
    positions = pd.Series([0, 1, 3, 2, 3, 5, 6.0], LINE.index)
    scale = with_positions(scale_texts(planted, WORDFISH), positions)
    row = evaluate(scale, pd.Series([names[0]] * 3 + [names[1]] * 4, LINE.index)).scores.iloc[-1]
    assert (row["metric"], row["texts"], row["groups"]) == (
        "auc",
        7,
        f"{names[0]} (3) against {names[1]} (4)",
    )
    assert row["value"] == pytest.approx(stats.mannwhitneyu(positions[3:], positions[:3]).statistic / 12)
    assert row["random"] > 0.6


def test_each_pair_of_groups_has_an_auc_and_two_groups_compare_methods(planted):
    scale, groups = scale_texts(planted, WORDFISH), pd.Series(list("aabcbcd"), LINE.index)
    evaluation = evaluate(with_positions(scale, LINE), groups)
    scores = evaluation.scores
    assert len(evaluation.points) == 6
    expected = {"a (2) against b (2)": 1, "a (2) against c (2)": 1, "b (2) against c (2)": 0.75}
    assert dict(zip(scores["groups"], scores["value"], strict=True)) == expected
    assert compare([scale, scale], pd.Series(list("aaabbbb"), LINE.index))["auc"].tolist() == [1, 1]
    with pytest.raises(PolScaleError, match="two groups only"):
        compare([scale, scale], groups)
