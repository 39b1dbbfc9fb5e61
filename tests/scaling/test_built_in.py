from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from polscale_core import (
    Correction,
    PolScaleError,
    ReadOptions,
    ScaleSettings,
    issue_profile,
    read,
    scale_texts,
    telling_passages,
)
from polscale_core.analysis.scale.built_in import standardised
from polscale_core.analysis.scale_results import as_results
from polscale_core.cli import main
from polscale_core.corpus import Corpus, Text
from polscale_core.places import ASSETS
from polscale_core.report.exhibit import Shown
from polscale_core.report.scale_exhibits import positions
from polscale_core.settings.look import Look

SIDES = pd.read_csv(Path(__file__).parents[1] / "sides.csv")
SCORES = ["score", "score_low", "score_high"]
ICELANDIC = (
    "Við ætlum að hækka skatta á þá ríkustu og styrkja heilbrigðiskerfið. Allir eiga rétt á öruggu húsnæði og "
    "mannsæmandi launum. Auðlindir þjóðarinnar eiga að vera í eigu almennings."
)
ISSUES = {
    "immigration": (
        "Wer vor Krieg flieht, soll hier bleiben und seine Kinder nachholen dürfen.",
        "Die Grenze wird geschlossen, und abgelehnte Asylanten müssen das Land verlassen.",
    ),
    "environment": (
        "Hay que dejar de quemar carbón ya y proteger cada bosque que nos queda.",
        "Las leyes del clima arruinan a nuestra industria y deben derogarse cuanto antes.",
    ),
    "redistribution": (
        "The wealthiest must give up far more, so that poor households can get more.",
        "Handouts have grown too generous, and taxes on high incomes punish hard work.",
    ),
    "law-and-order": (
        "La police surveille trop les citoyens, et la prison ne règle rien.",
        "Les délinquants doivent aller en prison plus souvent et plus longtemps.",
    ),
    "religion": (
        "Priests have no business in our laws, and a woman decides about her own pregnancy.",
        "God gave us life, so the law must shield every child in the womb.",
    ),
}


def table_of(texts, **settings):
    return scale_texts(read(texts), ScaleSettings(**settings)).table.set_index("label")


def test_a_score_is_the_same_alone_as_among_others(manifestos, planted):
    together = scale_texts(Corpus(manifestos.texts + planted.texts)).table.set_index("label")
    for text in (manifestos.texts[0], planted.texts[3]):
        alone = scale_texts(Corpus((text,))).table.iloc[0]
        assert list(alone[SCORES]) == pytest.approx(list(together.loc[text.label, SCORES]), abs=1e-4)
        assert alone["position"] == 0


def test_scores_of_the_examples_are_near_those_that_they_were_written_for(manifestos):
    table = scale_texts(manifestos).table.set_index("label")
    intended = pd.read_csv(ASSETS / "examples" / "intended-positions.csv", index_col="label").iloc[:, 0]
    assert table["score"].corr(intended) > 0.9
    assert intended[table.index].between(table["score_low"], table["score_high"]).mean() >= 0.9


@pytest.mark.parametrize(("dimension", "span"), [("left-right", (0, 10)), ("eu", (1, 7))])
def test_scores_stay_on_the_surveys_scale_and_a_flip_mirrors_them(manifestos, dimension, span):
    plain, flipped = (
        scale_texts(manifestos, ScaleSettings(dimension=dimension, flip=flip)).placed.set_index("label")
        for flip in (False, True)
    )
    assert (plain["score_margin"] <= plain["score_high"] - plain["score_low"]).all()
    np.testing.assert_allclose(plain["score_margin"], flipped["score_margin"][plain.index])
    assert span[0] <= plain["score_low"].min() and plain["score_high"].max() <= span[1]
    np.testing.assert_allclose(plain["score_low"] + flipped["score_high"], sum(span))


@pytest.mark.parametrize("issue", ISSUES)
def test_an_issue_is_read_only_from_passages_on_it(issue):
    low, high = ISSUES[issue]
    table = table_of(
        {"low": low, "high": high, "silent": "Broadband will reach every village by spring."}, dimension=issue
    )
    assert list(table.index) == ["low", "high", "silent"]
    assert table.loc["high", "score"] - table.loc["low", "score"] > 1
    assert table.loc["silent", ["position", *SCORES]].isna().all()
    assert table.loc["silent", ["flag", "salience"]].tolist() == ["says nothing on this", 0]


def test_economic_and_social_stay_apart_though_both_draw_on_left_right():
    economy = {
        "state": "Energy firms belong in public hands. Wages must be lifted by law, and unions made stronger.",
        "market": "Firms need far less red tape. The state should sell its companies and lower business taxes.",
    }
    values = {
        "open": "Gay couples must be free to adopt. Refugees make our towns richer, and we welcome them.",
        "closed": "Children need a married mother and father. Foreigners must take on our customs or leave.",
    }
    texts = {f"{one} {other}": f"{economy[one]} {values[other]}" for one in economy for other in values}
    economic, social = (table_of(texts, dimension=name)["score"] for name in ("economic", "social"))
    assert economic["market open"] > economic["state closed"] + 1
    assert social["state closed"] > social["market open"] + 1


def test_salience_is_the_share_of_the_text_on_the_issue():
    on, off = (
        "We will deport illegal immigrants and tighten the asylum rules.",
        "Every village will get a fast internet link.",
    )
    profile = issue_profile(
        scale_texts(read({"little": " ".join([on] + 9 * [off]), "much": " ".join(3 * [on, off])}))
    )
    salience = profile[profile["dimension"] == "immigration"].set_index("label")["salience"]
    assert salience.to_dict() == pytest.approx({"little": 0.1, "much": 0.5})


def test_texts_that_all_say_nothing_give_a_message():
    with pytest.raises(PolScaleError, match=r"say nothing on this \(Religion and morality\)"):
        table_of({"roads": "We will mend the potholes in every street."}, dimension="religion")


def test_the_chart_shows_scores_and_lists_the_silent(manifestos):
    scale = scale_texts(manifestos, ScaleSettings(dimension="immigration"))
    shown = Shown(as_results(scale), Look())
    figure = shown.figure(positions(shown))
    assert sorted(figure.data[-1].x) == pytest.approx(sorted(scale.placed["score"]))
    labels = list(figure.layout.yaxis.ticktext)
    assert "Workers' Alliance 2024" in labels[labels.index("<b>Says nothing on this</b>") :]


def test_a_text_that_only_rejects_a_side_is_on_the_other():
    table = table_of(
        {
            "no to the left": "We are opposed to capping rents. Taxing millionaires more is something we reject. "
            "We will not nationalise the buses. We say no to bigger handouts.",
            "no to the right": "We are opposed to selling off the post office. We reject tax breaks for bankers. "
            "We will not cut pensions. We say no to deporting refugees.",
        }
    )
    assert table.loc["no to the right", "score"] < 4.5 < 5.5 < table.loc["no to the left", "score"]


def test_swapping_the_names_leaves_a_score_alone():
    """None of these names was swapped in training. Every third sentence has one."""

    def text(party, person):
        sentences = list(SIDES.to_numpy().ravel())
        for place in range(0, len(sentences), 3):
            opening = f"{party} says that" if place % 2 else f"As {person} put it,"
            sentences[place] = f"{opening} {sentences[place][0].lower()}{sentences[place][1:]}"
        return " ".join(sentences)

    scores = table_of(
        {"left": text("Syriza's ally Podemos", "Hugo Chávez"), "right": text("Likud", "Jair Bolsonaro")}
    )["score"]
    assert abs(scores["left"] - scores["right"]) < 0.35


def test_quoted_passages_are_on_the_side_claimed():
    found = telling_passages(scale_texts(read({"both": " ".join(SIDES.to_numpy().ravel())})), count=8)
    for end, column in (("more left", "left"), ("more right", "right")):
        quoted = set(found[found["toward"] == end]["passage"])
        assert len(quoted) >= 3 and quoted <= set(SIDES[column])


def test_a_correction_moves_the_score():
    texts = {"mixed": " ".join([*SIDES["left"][:3], *SIDES["right"][:3]])}
    taught = table_of(texts, corrections=(Correction(SIDES["left"][0], "high"),))
    assert taught.loc["mixed", "score"] > table_of(texts).loc["mixed", "score"] + 0.3


def test_a_small_budget_reads_a_part_of_the_same_passages_and_says_so(planted):
    full, part = scale_texts(planted), scale_texts(planted, budget=300)
    assert set(part.fit.reading.rows) < set(full.fit.reading.rows)
    assert "of the usual passages were read" in str(part.notices[0]) and not full.notices


@pytest.mark.parametrize("dimension", ["left-right", "auto"])
def test_a_language_that_the_model_cannot_read_gets_no_position(manifestos, dimension):
    corpus = Corpus((*manifestos.texts, *read({"Ísland": ICELANDIC}).texts))
    scale = scale_texts(corpus, ScaleSettings(dimension=dimension))
    assert "Ísland" not in set(scale.table["label"])
    (notice,) = [notice for notice in as_results(scale).summary.notices if notice.skipped]
    assert (
        notice.subject == "Ísland"
        and "cannot read Icelandic" in notice.message
        and "Wordfish" in notice.message
    )


def test_unreadable_parts_of_a_text_are_not_read(manifestos):
    text = manifestos.texts[0]
    mixed = replace(text, parts=text.parts + Text.of("is", ICELANDIC[:70], "is").parts)
    scores = [scale_texts(Corpus((each,))).table["score"][0] for each in (text, mixed)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-4)


def test_a_debates_subject_moves_scores_but_hardly_positions():
    """Everyone speaks one way in each debate. Two speakers alike attend only one each."""
    rows = [
        {"speaker": speaker, "debate": debate, "text": " ".join(np.roll(SIDES[debate], shift)[:12])}
        for debate in ("left", "right")
        for shift, speaker in enumerate(["a", "b", "c", f"only {debate}"])
    ]
    rows += [{"speaker": f"far {side}", "debate": "", "text": " ".join(SIDES[side])} for side in SIDES]
    table = scale_texts(read(pd.DataFrame(rows), ReadOptions(group_by=("speaker",)))).table.set_index("label")
    gaps = [
        table.loc[f"{kind} right", ["score", "position"]] - table.loc[f"{kind} left", ["score", "position"]]
        for kind in ("only", "far")
    ]
    assert gaps[0]["score"] > 0.8 * gaps[1]["score"]
    assert gaps[0]["position"] < 0.5 * gaps[1]["position"]


def test_standardising_halves_a_small_gap_between_languages():
    scores, languages = np.array([3.0, 4, 5, 4, 5, 6]), np.repeat(["de", "en"], 3)
    position, spread = standardised(scores, languages, np.ones(6, bool))
    np.testing.assert_allclose(position * spread, [-1.25, -0.25, 0.75, -0.75, 0.25, 1.25])


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_few_files_give_scores_issues_and_a_report(manifesto_folder, tmp_path, count):
    files = [str(file) for file in sorted(manifesto_folder.iterdir())[:count]]
    out, issues, report = (tmp_path / name for name in ("scale.csv", "issues.csv", "report.html"))
    assert main(["scale", *files, "--out", str(out), "--issues", str(issues), "--report", str(report)]) == 0
    assert pd.read_csv(out)["score"].between(0, 10).tolist() == [True] * count
    assert len(pd.read_csv(issues)) == 9 * count
    assert "Chapel Hill" in report.read_text(encoding="utf-8")


def test_speakers_in_debates_are_charted_by_position(speeches):
    for rows, measure in ((speeches, "score"), (speeches.assign(debate=speeches["date"]), "position")):
        scale = scale_texts(read(rows, ReadOptions(group_by=("speaker", "party"))))
        shown = Shown(as_results(scale), Look())
        drawn = sorted(shown.figure(positions(shown)).data[-1].x)
        assert drawn == pytest.approx(sorted(scale.placed[measure]))
        assert measure in shown.results["members"]
