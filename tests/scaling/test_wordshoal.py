import numpy as np
import pandas as pd
import pytest

from polscale_core import PolScaleError, ReadOptions, ScaleSettings, place_texts, read, scale_texts
from polscale_core.analysis.validation.evaluation import compare_with_rivals
from polscale_core.methods.wordshoal import Speakers, Speeches, debate_lines, wordshoal
from tests.scaling.parliament import MEMBERS, PARTIES, WORDS, sittings

WORDSHOAL, BY_SPEAKER = ScaleSettings(method="wordshoal"), ReadOptions(group_by="speaker")


@pytest.fixture(scope="module")
def january():
    return sittings(1)


def agreement(scale, truth):
    return abs(scale.table.set_index("label")["position"].corr(pd.Series(truth)))


def test_it_finds_the_divide_that_topics_hide_from_wordfish(january):
    corpus = read(january, BY_SPEAKER)
    scale = scale_texts(corpus, WORDSHOAL)
    assert agreement(scale, MEMBERS) > 0.97
    assert "20 of 20 debates" in " ".join(scale.fit.said)
    assert agreement(scale_texts(corpus, ScaleSettings(method="wordfish", intervals=False)), MEMBERS) < 0.9


def test_parties_come_out_in_order_whatever_the_order_of_the_rows(january):
    scale = scale_texts(read(january), WORDSHOAL)
    assert agreement(scale, PARTIES) > 0.99
    shuffled = scale_texts(read(january.sample(frac=1, random_state=0)), WORDSHOAL)
    np.testing.assert_allclose(shuffled.table["position"], scale.table["position"], atol=1e-3)


def test_intervals_cover_the_positions_that_the_model_made():
    random, covered = np.random.default_rng(0), []
    for _ in range(5):
        theta, (alpha, beta) = random.normal(size=80), random.normal(scale=0.5, size=(2, 120))
        speaker, debate = np.nonzero(random.random((80, 120)) < 0.25)
        position = alpha[debate] + beta[debate] * theta[speaker] + random.normal(size=len(speaker))
        fit = wordshoal(Speeches(speaker, debate, position), 80, 120)
        covered += list(abs(np.sign(fit.theta @ theta) * fit.theta - theta) < 1.96 * np.sqrt(fit.variance))
    assert 0.9 < np.mean(covered) < 0.99


def test_a_debates_line_is_the_bayesian_regression():
    theta, tau, position = np.random.default_rng(0).uniform(0.1, 2, (3, 7))
    line = debate_lines(
        Speeches(np.arange(7), np.zeros(7, int), position), Speakers(theta, np.zeros(7), tau), 1
    )
    design = np.column_stack([np.ones(7), theta])
    covariance = np.linalg.inv(design.T @ np.diag(tau) @ design + 4 * np.eye(2))
    np.testing.assert_allclose(np.r_[line.alpha, line.beta], covariance @ design.T @ (tau * position))
    np.testing.assert_allclose(np.r_[line.alpha_variance, line.covariance], covariance[0])


def test_speakers_with_no_link_to_the_rest_are_named_and_not_placed(january):
    strangers = sittings(2, debates=2).assign(speaker=lambda rows: "Senator " + rows["speaker"])
    scale = scale_texts(read(pd.concat([january, strangers]), BY_SPEAKER), WORDSHOAL)
    assert set(scale.table["label"]) == set(MEMBERS)
    assert {notice.subject for notice in scale.notices if notice.skipped} == set(strangers["speaker"])


def test_debates_with_nothing_in_common_give_no_scale(january):
    mixed = january.assign(
        text=january.groupby("date")["text"].transform(np.random.default_rng(0).permutation)
    )
    with pytest.raises(PolScaleError, match="no divide"):
        scale_texts(read(mixed.head(48), BY_SPEAKER), WORDSHOAL)


def test_a_new_month_shows_which_party_moved(january):
    fitted = scale_texts(read(january), WORDSHOAL)
    placed = place_texts(sittings(2, shifts={"Blue": 1.0}), fitted).table.set_index("label")["position"]
    unit = (placed["Denim"] - placed["Amber"]) / 3
    moves = {party: (placed[f"{party} (2024-02)"] - placed[party]) / unit for party in PARTIES}
    assert moves.pop("Blue") > 0.6
    assert max(map(abs, moves.values())) < 0.45


def test_a_new_speaker_is_placed_within_the_old_debates(january):
    is_new = january["speaker"] == "Denim 3"
    fitted = scale_texts(read(january[~is_new], BY_SPEAKER), WORDSHOAL)
    placed = place_texts(read(january[is_new], BY_SPEAKER), fitted).table.set_index("label")["position"]
    assert placed["Denim 3"] / placed["Coral 5"] > 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows.drop(columns="debate"), "a column called debate"),
        (lambda rows: rows.assign(debate=rows.index.astype(str)), "2 debates that share a speaker"),
    ],
)
def test_a_table_without_usable_debates_is_told_so(january, change, message):
    with pytest.raises(PolScaleError, match=message):
        scale_texts(read(change(january)), WORDSHOAL)


def test_wordshoal_is_a_rival_and_rivals_use_the_same_word_lists():
    corpus, known = read(sittings(1, debates=6), ReadOptions(group_by="speaker")), pd.Series(MEMBERS)
    chosen = ScaleSettings(method="wordshoal", stop_words=list(WORDS[::2]), intervals=False)
    same, rival = compare_with_rivals(corpus, chosen, ["wordshoal"], known)["pearson"]
    assert rival == same > 0.8
    assert "Intervals" not in " ".join(scale_texts(corpus, chosen).fit.said)
