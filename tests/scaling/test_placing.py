import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from polscale_core import (
    Dimension,
    PolScaleError,
    ReadOptions,
    ScaleSettings,
    open_study,
    place_texts,
    read,
    scale_texts,
)
from polscale_core.cli import main
from polscale_core.corpus import Corpus, Text
from polscale_core.jobs.placing import refitted, with_placed
from polscale_core.jobs.results import results_of
from polscale_core.places import ASSETS
from polscale_core.results import Results
from tests.scaling.parliament import WORDS, sittings

MANIFESTOS, NUMBERS = ASSETS / "examples" / "manifestos.csv", ["position", "low", "high"]
ENDS = "Workers' Alliance 2020", "Heritage Party 2020"
METHODS = {
    "left-right": ScaleSettings(),
    "own": ScaleSettings(dimension=Dimension(low=("Tax the rich.",), high=("Cut taxes.",))),
    "auto": ScaleSettings(dimension="auto"),
    "published": ScaleSettings(as_published=True),
    "pivots": ScaleSettings(pivots=ENDS, measure="passage", flip=True),
    "alignment": ScaleSettings(dimension="auto", measure="alignment"),
    "wordfish": ScaleSettings(method="wordfish"),
    "wordscores": ScaleSettings(method="wordscores", reference_scores=dict(zip(ENDS, (-1, 1), strict=True))),
}


def numbers(table):
    return table.set_index("label")[NUMBERS].dropna()


def split(manifestos):
    is_new = [text.label.endswith("2024") and text.language == "en" for text in manifestos.texts]
    return (
        [text for text, new in zip(manifestos.texts, is_new, strict=True) if new == side] for side in (0, 1)
    )


@pytest.mark.parametrize("settings", METHODS.values(), ids=METHODS)
def test_later_texts_move_neither_the_old_ones_nor_each_other(manifestos, settings):
    old, new = split(manifestos)
    fitted = scale_texts(Corpus(tuple(old)), settings)
    placed = place_texts(Corpus(tuple(new)), fitted)
    before, after = numbers(fitted.table), numbers(placed.table)
    pd.testing.assert_frame_equal(after.loc[before.index], before, check_exact=True)
    assert len(placed.table) == len(fitted.table) + len(new)
    assert len(after) > len(before)
    assert (after["high"] > after["low"]).all()

    # The method itself holds still: the anchors only guard against other versions.
    alone = scale_texts(Corpus((*old, replace(new[-1], batch=1))), settings)
    positions = numbers(alone.table)["position"]
    np.testing.assert_allclose(positions, after["position"][positions.index], atol=1e-4)


@pytest.mark.parametrize("settings", METHODS.values(), ids=METHODS)
@pytest.mark.parametrize(("added", "tolerance"), [(" ", 1e-4), (" Ok.", 0.25)])
def test_a_copy_lands_on_its_original(manifestos, settings, added, tolerance):
    copies = [Text.of(f"{t.label} again", t.content + added, t.language) for t in manifestos.texts]
    fitted = scale_texts(manifestos, settings)
    before, after = (
        numbers(s.table)["position"] for s in (fitted, place_texts(Corpus(tuple(copies)), fitted))
    )
    np.testing.assert_allclose(after[before.index + " again"], before, atol=tolerance * before.std())


def test_wordshoal_puts_a_copy_of_the_speeches_on_their_parties():
    speeches = sittings(1, debates=8)
    fitted = scale_texts(read(speeches), ScaleSettings(method="wordshoal"))
    placed = place_texts(read(speeches.assign(text=speeches["text"] + " Ok.")), fitted).table
    before, after = placed.pivot(index="party", columns="placement", values="position").to_numpy().T
    np.testing.assert_allclose(after, before, atol=0.1 * before.std())


@pytest.mark.parametrize("name", ["wordfish", "auto", "published"])
def test_parties_that_stood_still_are_not_drawn_to_the_centre(name):
    random = np.random.default_rng(0)
    usual, lean = random.normal(size=len(WORDS)), random.normal(size=len(WORDS))
    lean *= 0.2 if name == "wordfish" else 0.6

    def texts(month):
        for party, view in enumerate(np.linspace(-1, 1, 6)):
            rates = np.exp(usual + lean * view)
            words = random.choice(WORDS, 10_000, p=rates / rates.sum())
            yield Text.of(f"{month} {party}", " ".join(words), "en")

    fitted = scale_texts(Corpus(tuple(texts("April"))), METHODS[name])
    placed = place_texts(Corpus(tuple(texts("May"))), fitted).table.sort_values("label")
    assert np.polyfit(*placed["position"].to_numpy().reshape(2, 6), 1)[0] == pytest.approx(1, abs=0.2)


def test_planted_texts_land_between_their_neighbours(planted):
    for settings in (METHODS["auto"], METHODS["wordfish"]):
        fitted = scale_texts(Corpus(planted.texts[::2]), settings)
        order = list(place_texts(Corpus(planted.texts[1::2]), fitted).table["label"])
        assert order in (sorted(order), sorted(order, reverse=True))


def test_a_text_in_a_new_language_is_placed_by_meaning_and_named_by_wordfish(manifestos):
    english = Corpus(tuple(text for text in manifestos.texts if text.language == "en"))
    german = Corpus(tuple(text for text in manifestos.texts if text.language == "de"))
    assert len(place_texts(german, scale_texts(english, METHODS["auto"])).table) == len(english) + len(german)
    counted = place_texts(german, scale_texts(english, METHODS["wordfish"]))
    assert {notice.subject for notice in counted.notices if notice.skipped} == {t.label for t in german.texts}


@pytest.fixture
def polscale(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main(["scale", *map(str, arguments)])
        out, err = capsys.readouterr()
        return (pd.read_csv(io.StringIO(out)) if status == 0 else None), err

    return run


@pytest.fixture
def tracker(polscale):
    for month in (1, 2, 3):
        sittings(month, debates=8).to_csv(f"{month}.csv", index=False)
    return polscale("1.csv", "--method", "wordshoal", "--save", "t.polscale")[0]


def test_a_monthly_tracker_keeps_every_number_that_it_has_published(polscale, tracker):
    published = tracker
    for month in (2, 3):
        table, notes = polscale(f"{month}.csv", "--on", "t.polscale", "--save", "t.polscale")
        assert set(table["label"]) - set(published["label"]) == {
            f"{p} (2024-0{month})" for p in tracker["label"]
        }
        assert numbers(table).loc[published["label"]].equals(numbers(published))
        assert "may differ" not in notes
        published = table
    assert numbers(polscale("t.polscale")[0]).equals(numbers(published))
    assert published["placement"].value_counts().to_dict() == {"placed later": 8, "fitted": 4}

    # A table that grows, or a month given twice, adds nothing twice.
    pd.concat([pd.read_csv(f"{month}.csv") for month in (1, 2, 3)]).to_csv("all.csv", index=False)
    table, notes = polscale("all.csv", "--on", "t.polscale")
    assert numbers(table).equals(numbers(published))
    assert "on the scale already" in notes


def test_later_texts_follow_a_new_pooling_and_can_join_the_fit(tracker):
    place_texts("2.csv", "t.polscale", save="t.polscale")
    parties = open_study("t.polscale").parties
    by_speaker = parties.texts.reading(group_by=("speaker",)).read().corpus
    assert {"Amber 0", "Amber 0 (2024-02)"} <= {text.label for text in by_speaker.texts}
    (second_file,) = (file for file, name in parties.texts.files.items() if name == "2.csv")
    without = parties.without_files([second_file])
    without = replace(without, texts=without.texts.read())
    assert numbers(results_of(without, "scale")["scale"]).equals(numbers(tracker))
    joined = refitted(parties).texts.read().corpus
    assert [len(text.parts) for text in joined.texts] == [
        len(t.parts) for t in read(["1.csv", "2.csv"]).texts
    ]


def saved_otherwise(parties, change):
    """As if another version had computed the saved numbers."""
    stored = parties.stored["scale"]
    table = stored["scale"].assign(**change(numbers(stored["scale"]).reset_index(drop=True)))
    return parties.with_saved("0.1.9", {"scale": Results(stored.summary, {"scale": lambda: table})}), table


def test_numbers_saved_by_another_version_stay_and_give_new_texts_their_unit(tracker):
    parties, new = open_study("t.polscale").parties, read("2.csv")
    expected = numbers(results_of(with_placed(parties, new), "scale")["scale"])
    other, table = saved_otherwise(parties, lambda old: 3 * old + 5)
    results = results_of(with_placed(other, new), "scale")
    assert numbers(results["scale"]).loc[table["label"]].equals(numbers(table))
    np.testing.assert_allclose(numbers(results["scale"]), 3 * expected + 5)
    assert any("another version" in notice.message for notice in results.summary.notices)

    unrelated, _ = saved_otherwise(parties, lambda old: old.abs())
    with pytest.raises(PolScaleError, match="too much"):
        results_of(with_placed(unrelated, new), "scale")


def test_anchors_follow_a_flip_and_hold_for_no_other_axis(manifestos):
    old, new = split(manifestos)
    placed = place_texts(Corpus(tuple(new)), scale_texts(Corpus(tuple(old)), METHODS["auto"]))
    flipped = scale_texts(placed.corpus, replace(placed.settings, flip=True))
    assert numbers(flipped.table)["low"].sort_index().equals(-numbers(placed.table)["high"].sort_index())
    refit = scale_texts(placed.corpus, replace(placed.settings, as_published=True))
    assert "Fitted anew" in {notice.subject for notice in refit.notices}
    other = numbers(refit.table)
    alone = numbers(scale_texts(Corpus(tuple(old)), METHODS["published"]).table)
    np.testing.assert_allclose(other.loc[alone.index, "position"], alone["position"], atol=1e-5)


def test_plain_files_can_follow_a_table(polscale, tmp_path, manifestos):
    polscale(MANIFESTOS, "--group-by", "party", "--method", "wordfish", "--save", "s.polscale")
    (tmp_path / "new").mkdir()
    text = next(text for text in manifestos.texts if text.label == ENDS[0])
    (tmp_path / "new" / "leaflet.txt").write_text(text.content[:1500], encoding="utf-8")
    table, _ = polscale("new", "--on", "s.polscale")
    assert list(table["label"][table["placement"] == "placed later"]) == ["leaflet"]


def test_mistakes_are_named(polscale, tracker, tmp_path):
    (tmp_path / "empty.txt").write_text("")
    for arguments, message in (
        (["2.csv", "--method", "wordfish"], "method stays"),
        (["t.polscale"], "the new texts"),
        (["empty.txt"], "no new text"),
        (["2.csv", "--out", "t.polscale"], "one of the inputs"),
    ):
        table, notes = polscale(*arguments, "--on", "t.polscale")
        assert table is None
        assert message in notes


def test_new_texts_cannot_bring_corrections_that_would_move_the_old(polscale, tmp_path):
    polscale(MANIFESTOS, "--filter", "year=2024", "--save", "s.polscale")
    (tmp_path / "labels.csv").write_text("passage,verdict\nWe will cut taxes.,low\n")
    assert "method stays" in polscale(MANIFESTOS, "--on", "s.polscale", "--corrections", "labels.csv")[1]


def test_a_studys_flip_does_not_pass_to_another_axis(polscale):
    flipped, _ = polscale(MANIFESTOS, "--method", "wordfish", "--flip", "--save", "s.polscale")
    assert numbers(polscale("s.polscale", "--dimension", "eu")[0]).equals(
        numbers(polscale(MANIFESTOS, "--dimension", "eu")[0])
    )
    assert list(polscale("s.polscale", "--no-intervals")[0]["label"]) == list(flipped["label"])


def test_new_rows_are_pooled_like_the_scales_own():
    scale = scale_texts(read(sittings(1, debates=4), ReadOptions(group_by="speaker")), METHODS["wordfish"])
    for month in (2, 3):
        scale = place_texts(sittings(month, debates=4), scale)
        assert f"Amber 0 (2024-0{month})" in set(scale.table["label"])
