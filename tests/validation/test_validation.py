from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from polscale_core import PolScaleError, ScaleSettings, compare, evaluate, scale_texts
from polscale_core.analysis.validation.matching import (
    known_positions,
    match_rows,
    position_columns,
    usual_column,
)
from polscale_core.corpus import Text
from polscale_core.methods import metrics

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


def test_a_method_does_not_beat_itself(planted):
    table = compare([scale_texts(planted)] * 2, LINE)
    assert (table.filter(like="p_") == 1).all(axis=None)


def test_too_few_matches_are_explained(planted):
    with pytest.raises(PolScaleError, match="3 were matched"):
        evaluate(scale_texts(planted), LINE[:3])


def test_rows_match_loosely_and_waves_are_told_apart_but_never_guessed():
    table = pd.DataFrame(
        {
            "Party": ["GRÜNE ", "SPD", "SPD", "NA"],
            "Year": ["2019", "2014", "2019", "2019"],
            "lrgen": ["3,2", "3,8", "3,6", ""],
        }
    )
    texts = [Text.of(label, "x", "de") for label in ("grune", "spd", "NA", "cdu")]
    texts.append(Text.of("manifesto-7", "x", "de", party="spd", year="2019"))
    matches = match_rows(texts, table)
    assert matches == {"grune": 0, "NA": 3, "manifesto-7": 2}
    assert known_positions(table, "LRGEN", matches).to_dict() == {"grune": 3.2, "manifesto-7": 3.6}


@pytest.mark.parametrize("cell", ["#DIV/0!", "about 3", "inf"])
def test_one_bad_cell_is_named_and_never_swaps_the_column(cell):
    table = pd.DataFrame({"party": ["a", "b", "c"], "lrgen": ["1", "2.5", cell], "galtan": ["1", "2", "3"]})
    assert usual_column(position_columns(table), "left-right") == "lrgen"
    with pytest.raises(PolScaleError, match=cell):
        known_positions(table, "lrgen", {"a": 0})
