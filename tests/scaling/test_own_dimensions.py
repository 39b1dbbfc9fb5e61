import io
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from polscale_core import (
    Correction,
    Dimension,
    PolScaleError,
    ScaleSettings,
    agreement,
    counted_passages,
    open_study,
    passages_to_label,
    read,
    scale_texts,
    telling_passages,
)
from polscale_core.analysis.descriptions import scale_methods
from polscale_core.analysis.scale.poles import ally_of, covering_issue, pole_warnings
from polscale_core.cli import main
from polscale_core.corpus import Corpus, Text
from polscale_core.files import csv_bytes
from polscale_core.jobs.saving import save_study
from polscale_core.jobs.teaching import correction_of, preview
from polscale_core.readers import Upload, read_table
from polscale_core.settings.corrections import corrections_from_table, corrections_table
from polscale_core.settings.dimensions import dimension_from_table
from polscale_core.study.collection import Collection
from polscale_core.study.model import Parties, Study
from polscale_core.study.scale_choices import ScaleChoices

REBUTTAL = Path(__file__).parents[1] / "fixtures" / "hard-inputs" / "rebuttal"
NUCLEAR = Dimension(("Nuclear power must be phased out.",), ("We should use more nuclear power.",), "Nuclear")
TAXES = Dimension(("The rich should pay more tax.",), ("Taxes should be cut.",))
OTHER_THINGS = (
    "Every child should have a place at a nursery near home. Our libraries will open on Saturdays again. "
    "The police will get a thousand more officers on the streets. We will plant trees along the old canal."
)
REACTORS = "We will build four new reactors on the coast within fifteen years."
REAKTOREN = "Wir werden in fünfzehn Jahren vier neue Reaktoren an der Küste bauen."
MANY_MORE = "Atomic energy is clean and reliable, and we want much more of it."
CLOSING = "The last atomic power station will be shut down for good by 2030."
TEXTS = {
    "builders": ("en", f"{REACTORS} {MANY_MORE} Nuclear plants should be allowed to run for longer."),
    "erbauer": ("de", f"{REAKTOREN} Die Kernenergie ist sicher, und wir wollen sie ausbauen."),
    "closers": ("en", f"{CLOSING} Nuclear energy is dangerous, and we want none of it."),
    "deniers": ("en", "They say that the country needs more nuclear power, and we reject that idea."),
    "silent": ("en", "The minimum wage will rise each year, in step with prices."),
}


@pytest.fixture(scope="module")
def corpus():
    padding = {"en": OTHER_THINGS, "de": "Jedes Kind soll einen Platz im Kindergarten bekommen. " * 3}
    return Corpus(
        tuple(
            Text.of(label, f"{said} {padding[language]}", language)
            for label, (language, said) in TEXTS.items()
        )
    )


@pytest.fixture
def folder(corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    for text in corpus.texts:
        Path("texts", f"{text.label}.txt").write_text(text.content, encoding="utf-8")
    Path("poles.csv").write_text(f"low,high\n{NUCLEAR.low[0]},{NUCLEAR.high[0]}\n")


def scaled(corpus, corrections=(), **changes):
    return scale_texts(corpus, ScaleSettings(dimension=replace(NUCLEAR, **changes), corrections=corrections))


def column(scale, name):
    return scale.table.set_index("label")[name]


def test_only_passages_on_the_issue_count_and_a_silent_text_has_no_position(corpus):
    scale = scaled(corpus)
    score = column(scale, "score")
    assert max(score["closers"], score["deniers"]) < 0 < min(score["builders"], score["erbauer"])
    assert column(scale, "passages").to_dict() == {
        "builders": 3,
        "erbauer": 2,
        "closers": 2,
        "deniers": 1,
        "silent": 0,
    }
    silent = scale.table.iloc[-1]
    assert (silent["label"], silent["flag"]) == ("silent", "says nothing on this")
    assert silent[["position", "low", "high", "score"]].isna().all()
    assert not any(passage in OTHER_THINGS for passage in telling_passages(scale)["passage"])
    width = column(scale, "high") - column(scale, "low")
    assert width["deniers"] > 1.2 * width["builders"]


def test_an_issue_that_no_text_discusses_gives_no_scale(manifestos):
    whaling = Dimension(("Whaling must be banned.",), ("We defend the hunting of whales.",))
    with pytest.raises(PolScaleError, match="No text discusses this issue"):
        scale_texts(manifestos, ScaleSettings(dimension=whaling))


@pytest.mark.parametrize("name", ["left-right", "economic"])
def test_a_rebuttal_is_on_the_other_side_of_a_built_in_dimension(name):
    score = column(scale_texts(read(REBUTTAL), ScaleSettings(dimension=name)), "score")
    assert score["lantern"] < score["meadow"] < score["rejecting"]


def test_a_rebuttal_is_on_the_other_side():
    score = column(scale_texts(read(REBUTTAL), ScaleSettings(dimension=TAXES)), "score")
    assert score["lantern"] < 0 < min(score["rejecting"], score["granite"])


def test_swapping_the_poles_mirrors_the_scale(corpus):
    swapped = column(scaled(corpus, low=NUCLEAR.high, high=NUCLEAR.low), "score").sort_index()
    assert list(swapped) == pytest.approx(list(-column(scaled(corpus), "score").sort_index()), nan_ok=True)


@pytest.mark.parametrize(
    ("changes", "counts"),
    [
        ({"never_words": "REACTOR"}, {"builders": 2, "erbauer": 2}),
        ({"never_words": "actor, (.*"}, {"builders": 3, "erbauer": 2}),
        ({"only_words": "atomic, kernenergie"}, {"builders": 1, "erbauer": 1, "deniers": 0}),
        ({"also_words": "minimum wage"}, {"builders": 3, "silent": 1}),
        ({"also_words": "reactor*", "relevance": 1}, {"builders": 1, "closers": 0}),
    ],
)
def test_keywords_narrow_and_widen(corpus, changes, counts):
    scale = scaled(corpus, **changes)
    assert column(scale, "passages")[list(counts)].to_dict() == counts
    assert "The analyst's rule was" in scale_methods(scale)


def test_a_higher_relevance_never_adds_a_passage(manifestos):
    counted = [
        set(
            counted_passages(
                scale_texts(manifestos, ScaleSettings(dimension=replace(TAXES, relevance=level)))
            )["passage"]
        )
        for level in (0.05, 0.5, 0.9)
    ]
    assert counted[0] > counted[1] > counted[2]


def test_a_correction_holds_and_its_translation_follows(corpus):
    before, after = (
        counted_passages(scaled(corpus, given)).set_index("passage")
        for given in ([], [Correction(REACTORS, "low")])
    )
    assert after.loc[REACTORS, "side"] == -1
    assert before.loc[REAKTOREN, "side"] > 0 > after.loc[REAKTOREN, "side"]
    assert after.loc[MANY_MORE, "side"] > 0
    off = scaled(corpus, [Correction(REACTORS, "off topic")])
    assert column(off, "passages")[["builders", "erbauer", "closers"]].to_list() == [2, 1, 2]
    assert "The analyst labelled 1 passage, correcting the model on 1." in scale_methods(off)


def test_a_label_from_another_corpus_teaches_too(corpus):
    elsewhere = Correction(
        "Within fifteen years, we are going to build four new coastal reactors.", "off topic"
    )
    assert REACTORS not in set(counted_passages(scaled(corpus, [elsewhere]))["passage"])


def test_teaching_offers_new_passages_and_reports_agreement_from_twenty(manifestos):
    settings = ScaleSettings(dimension=TAXES)
    for _ in range(20):
        scale = scale_texts(manifestos, settings)
        assert agreement(scale) is None
        offered = passages_to_label(scale).iloc[0]
        settings = replace(
            settings, corrections=(*settings.corrections, Correction(offered["passage"], "low"))
        )
    scale = scale_texts(manifestos, settings)
    found = agreement(scale)
    assert found.labels == 20
    assert found.low < found.share <= found.high
    assert found.untaught < found.share
    assert str(found) in scale_methods(scale)


def test_agreement_is_not_measured_on_what_was_taught(manifestos):
    """Labels that alternate cannot be foreseen, though the model obeys each."""
    passages = counted_passages(
        scale_texts(manifestos, ScaleSettings(dimension=replace(TAXES, relevance=0.01)))
    )
    labels = [Correction(each, ("low", "high")[n % 2]) for n, each in enumerate(passages["passage"][:30])]
    assert agreement(scale_texts(manifestos, ScaleSettings(dimension=TAXES, corrections=labels))).share < 0.65


def test_corrections_come_back_from_their_csv():
    given = (
        Correction("- We will = cut “taxes”, all of them.", "high"),
        Correction("'Tis 新的税", "Off-Topic"),
    )
    table = read_table(Upload("labels.csv", csv_bytes(corrections_table(given))))
    assert corrections_from_table(table, "labels.csv") == given


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"passage": ["One.", "Two."], "verdict": ["low", "hihg"]}, "row 3: 'hihg' is no verdict"),
        ({"passage": ["One.", "One."], "verdict": ["low", "high"]}, "row 3: An earlier row"),
        ({"passage": [""], "verdict": ["low"]}, "row 2: A correction has no passage"),
        ({"text": ["One."]}, "needs the columns 'passage' and 'verdict'"),
    ],
)
def test_a_bad_table_of_corrections_names_its_fault(columns, message):
    with pytest.raises(PolScaleError, match=message):
        corrections_from_table(pd.DataFrame(columns), "labels.csv")


def test_corrections_belong_to_their_axis_and_wait_for_their_text(corpus):
    correction = correction_of(corpus, "builders", "builders", REACTORS, "low")
    choices = ScaleChoices().writing(NUCLEAR)
    choices = choices.correcting(choices.axis, [replace(correction, verdict="high"), correction])
    assert choices.settings(corpus).corrections == (correction,)
    assert choices.settings(corpus, "left-right").corrections == ()
    assert choices.settings(Corpus(corpus.texts[1:])).corrections == ()
    assert choices.withdrawing(choices.axis, [REACTORS]) == ScaleChoices().writing(NUCLEAR)


def test_the_command_line_teaches_and_the_study_keeps_it(folder, capsys):
    def run(*arguments):
        assert main(["scale", *arguments]) == 0
        return pd.read_csv(io.StringIO(capsys.readouterr().out), index_col="label")

    Path("labels.csv").write_text(f"passage,verdict\n{REACTORS},low\n")
    plain = run("texts", "--dimension", "poles.csv")
    assert pd.isna(plain["position"]["silent"])
    options = ["--corrections", "labels.csv", "--never-words", "dangerous", "--save", "kept.polscale"]
    taught = run("texts", "--dimension", "poles.csv", *options)
    assert taught["score"]["builders"] < plain["score"]["builders"] - 0.3
    assert taught["passages"]["closers"] == 1
    pd.testing.assert_frame_equal(run("kept.polscale", "--recompute"), taught)
    run("kept.polscale", "--dimension", "economic", "--save", "other.polscale")
    assert open_study("other.polscale").read().scale_settings.corrections == ()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--relevance", "0.3"], "need your own dimension"),
        (["--dimension", "poles.csv", "--relevance", "50"], "above 0 and up to 1"),
        (["--method", "wordfish", "--corrections", "poles.csv"], "needs a built-in dimension or your own"),
    ],
)
def test_options_that_cannot_apply_are_refused(folder, capsys, options, message):
    assert main(["scale", "texts", *options]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("poles", "message"),
    [
        (["low", "high", "hihg", "high"], "row 4: the pole of 'c' is 'hihg'"),
        (["low", "low", "hihg", "low"], "row 4: the pole of 'c' is 'hihg'"),
        (["lwo", "lwo", "low", "high"], "row 2: the pole of 'a' is 'lwo'"),
        (["open", "closed", "open", "clsoed"], "row 5: the pole of 'd' is 'clsoed'"),
        (["left", "", "right", "right"], "row 3: the pole of 'b' is empty"),
    ],
)
def test_a_slip_in_the_pole_column_names_its_row(poles, message):
    with pytest.raises(PolScaleError, match=message):
        dimension_from_table(pd.DataFrame({"pole": poles, "statement": list("abcd")}), "poles.csv")


def test_poles_that_are_not_opposed_are_pointed_out():
    assert pole_warnings(NUCLEAR) == pole_warnings(TAXES) == []
    assert "one person could say both" in pole_warnings(Dimension("Cut taxes.", "Taxes should be lower."))[0]
    assert "different things" in pole_warnings(Dimension("Cut taxes.", "Protect the whales."))[0]


def test_the_first_matches_show_each_side(corpus):
    matches = preview(corpus, NUCLEAR).set_index("passage")
    assert matches.loc[CLOSING, "side"] < 0 < matches.loc[MANY_MORE, "side"]
    assert matches.loc[CLOSING, "label"] == "closers"


def test_a_built_in_issue_is_offered_only_where_it_covers_the_statements():
    assert (
        covering_issue(Dimension("Let more migrants settle here.", "Immigration has to be limited."))
        == "immigration"
    )
    assert covering_issue(NUCLEAR) is None


def test_a_built_in_issue_helps_only_with_its_own_divide():
    assert ally_of(TAXES) == ("redistribution", 1)
    assert ally_of(Dimension(TAXES.high, TAXES.low)) == ("redistribution", -1)
    quotas = Dimension(
        "There should be no EU quotas for asylum seekers.", "Asylum seekers should be shared out."
    )
    assert ally_of(quotas) is None


def test_a_built_in_dimension_can_be_taught_too(manifestos):
    label, settings = "Workers' Alliance 2024", ScaleSettings(dimension="economic")
    before = scale_texts(manifestos, settings)
    left = counted_passages(before).query("label == @label and verdict == 'low'")["passage"][:3]
    after = scale_texts(
        manifestos, replace(settings, corrections=[Correction(each, "high") for each in left])
    )
    assert column(after, "score")[label] > column(before, "score")[label] + 1
    assert set(counted_passages(after).set_index("passage")["side"][left]) == {1}
    assert not set(passages_to_label(after)["passage"]) & set(left)
    assert "labelled 3 passages" in scale_methods(after)


def test_many_passages_with_a_keyword_take_the_side_of_those_like_them(corpus):
    sites = [f"We will build reactor number {number} on the coast." for number in range(100)]
    longer = Corpus((*corpus.texts, Text.of("many", " ".join(sites), "en")))
    plain, widened = scaled(longer), scaled(longer, also_words="reactor")
    assert column(plain, "passages")["many"] + 25 < column(widened, "passages")["many"]
    assert (counted_passages(widened).query("label == 'many'")["side"] > 0).all()


def test_a_saved_study_does_not_quote_a_text_that_was_left_out(corpus):
    choices = ScaleChoices().correcting(
        "economic", [correction_of(corpus, "builders", "builders", REACTORS, "low")]
    )
    assert choices.corrections_in(corpus)["economic"]
    rest = Corpus(corpus.texts[1:])
    parties = Parties(Collection(False, earlier=rest, found=rest), replace(choices, axis="wordfish"))
    for everything in (False, True):
        save_study(Study(parties), stream := io.BytesIO(), everything=everything)
        with zipfile.ZipFile(stream) as archive:
            assert any(REACTORS.encode() in archive.read(name) for name in archive.namelist()) == everything
