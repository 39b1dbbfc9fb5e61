"""The analyst's edits and choices stay with what they were made for."""

import io
import zipfile
from dataclasses import replace

import pandas as pd
import pytest

from polscale_core import Camp, Dimension, NameSettings, PolScaleError, ScaleSettings
from polscale_core.jobs.reporting import build_report
from polscale_core.jobs.results import known_positions, unused_choices
from polscale_core.readers import Upload
from polscale_core.study.collection import Collection
from polscale_core.study.inventory import inventory, with_cell
from polscale_core.study.model import News, Parties, Study, example_file
from polscale_core.study.scale_choices import Check, ScaleChoices

SPEECHES = Upload(
    "speeches.csv",
    b"speaker,party,year,text\nAda,Red,2019,Ada one\nAda,Red,2020,Ada two\nBo,Red,2019,Bo one\nCy,Blue,2019,Cy one\n",
)


def id_of(texts, label):
    return next(text.id for text in texts.read().listed if text.label == label)


def contents(texts):
    return {text.label: text.content for text in texts.read().corpus.texts}


@pytest.mark.parametrize("other", ["spd.txt", "spd.md", "2021/spd.txt"])
def test_an_edit_stays_with_its_file_when_a_namesake_is_uploaded(other):
    texts = Collection().adding([Upload("spd.txt", b"The older text")]).read()
    first, later = id_of(texts, "spd"), [Upload(other, b"A new one")]
    renamed = contents(texts.renaming(first, "SPD 2017").adding(later))
    assert renamed.pop("SPD 2017") == "The older text" and list(renamed.values()) == ["A new one"]
    assert list(contents(texts.removing(first).adding(later)).values()) == ["A new one"]
    assert list(contents(texts.removing(first).adding(texts.uploads)).values()) == ["The older text"]


@pytest.mark.parametrize("content", [b"A", b"B words", b"C, with more words"])
def test_a_text_keeps_its_label_when_a_namesake_is_uploaded(content):
    texts = Collection().adding([Upload("spd.txt", b"The first")]).read().adding([Upload("spd.txt", content)])
    assert contents(texts) == {"spd": "The first", "spd (2)": content.decode()}


def test_an_upload_never_takes_a_label_that_the_analyst_gave():
    texts = Collection().adding([Upload("z.txt", b"Mine")])
    texts = texts.renaming(id_of(texts, "z"), "a").adding([Upload("a.txt", b"New")])
    assert contents(texts) == {"a": "Mine", "a (2)": "New"}


@pytest.mark.parametrize(("column", "value"), [("remove", True), ("use", False)])
def test_a_speaker_stays_out_under_any_pooling_or_filter(column, value):
    texts = Collection().adding([SPEECHES]).reading(group_by=("speaker",), filters=(("year", ("2019",)),))
    texts = with_cell(texts, id_of(texts, "Ada"), column, value)
    assert contents(texts.reading(group_by=("party",), filters=())) == {"Red": "Bo one", "Blue": "Cy one"}


def test_a_language_stays_with_its_rows():
    texts = Collection().adding([SPEECHES]).reading(group_by=("speaker",), language="en")
    texts = with_cell(texts, id_of(texts, "Cy"), "language", "Dutch").reading(group_by=("party",)).read()
    assert inventory(texts).set_index("label")["language"].to_dict() == {"Blue": "Dutch", "Red": "English"}


def test_pivots_scores_and_matches_follow_a_renamed_text():
    texts = Parties().example().texts.read()
    low, high = id_of(texts, "Freie Mitte 2024"), id_of(texts, "Heimatbund 2024")
    choices = ScaleChoices(axis="auto", pivots=(low, high), references={low: 1, high: 2})
    parties = Parties(texts.renaming(low, "FM"), choices, example_file("intended-positions.csv"))
    assert Study(parties).scale_settings.pivots == ("FM", "Heimatbund 2024")
    assert dict(choices.settings(parties.corpus, "wordscores").reference_scores) == {
        "FM": 1,
        "Heimatbund 2024": 2,
    }
    assert (
        known_positions(parties).matches["FM"]
        == known_positions(replace(parties, texts=texts)).matches["Freie Mitte 2024"]
    )

    assert not unused_choices(parties)
    left_out = replace(parties, texts=parties.texts.using(low, False))
    assert Study(left_out).scale_settings.pivots is None
    assert unused_choices(left_out)[0].subject == "Pivots"


@pytest.mark.parametrize(
    ("label", "message"), [("Blue", "Another text is called 'Blue'"), (None, "needs a label")]
)
def test_a_label_that_cannot_be_is_refused(label, message):
    texts = Collection().adding([SPEECHES])
    with pytest.raises(PolScaleError, match=message):
        with_cell(texts, id_of(texts, "Red"), "label", label)


def test_without_its_metadata_table_a_pooled_study_still_has_a_report(manifestos):
    files = [Upload(f"{number}.txt", text.content.encode()) for number, text in enumerate(manifestos.texts)]
    table = "file,bloc\n" + "".join(f"{number},b{number % 5}\n" for number in range(len(files)))
    texts = (
        Collection()
        .adding(files)
        .with_metadata(Upload("facts.csv", table.encode()))
        .reading(group_by=("bloc",))
    )
    assert len(texts.read().corpus) == 5
    report = build_report(Study(Parties(texts.with_metadata(None))))
    assert len(report.chapters[0].exhibits[0].table) == 15
    assert "bloc" in report.chapters[0].notices[0].message


def test_a_filter_that_no_longer_fits_lets_nothing_through():
    corpus = Collection().adding([SPEECHES]).reading(filters=(("party", ("Green",)),)).read().corpus
    assert not corpus.texts and "Nothing is left by the filter" in corpus.notices[0].message


@pytest.mark.parametrize("job", ["parties", "news"])
def test_nothing_of_the_examples_remains_after_a_real_upload(job):
    parties = replace(
        Parties().example(), known=example_file("intended-positions.csv"), check=Check(rivals=("wordfish",))
    )
    news = replace(News().example(), settings=NameSettings(camps=(Camp.parse("Ins"), Camp.parse("Outs"))))
    assert Study(parties, news).adding(job, [SPEECHES]) == Study().adding(job, [SPEECHES])


def test_an_example_opened_beside_real_texts_stays_out_of_their_report():
    study = Study().adding("parties", [example_file("manifestos.csv")])
    assert [each.title for each in build_report(replace(study, news=News().example())).chapters] == [
        "Party scale"
    ]


def test_hidden_files_of_a_folder_are_not_taken():
    files = [
        Upload(name, b"Words")
        for name in ("texts/a.txt", "texts/.env", "texts/.git/b.txt", "texts/Thumbs.db")
    ]
    assert list(Collection().adding(files).files.values()) == ["texts/a.txt"]


def test_stored_texts_are_listed_under_the_file_that_was_given():
    archive, book = io.BytesIO(), io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for sheet in ("Red", "Blue"):
            pd.DataFrame({"text": [f"{sheet} words"]}).to_excel(writer, sheet_name=sheet, index=False)
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("texts/a.txt", "Words")
        members.writestr("texts/b.xlsx", book.getvalue())
    given = Collection().adding([Upload("all.zip", archive.getvalue()), Upload("c.xlsx", book.getvalue())])
    assert Collection(earlier=given.read().corpus).files == given.files


def test_the_inventory_shows_every_flag_of_a_text():
    twins = Collection().adding([Upload(name, b"Words") for name in ("a.txt", "b.txt")]).read()
    flag = inventory(twins).set_index("label")["flag"]["b"]
    assert "duplicate" in flag
    assert "Very short" in flag


def test_a_new_dimension_replaces_no_other():
    taxes, edited = Dimension(("More tax.",), ("Less tax.",), "Taxes"), Dimension(("A.",), ("B.",), "Taxes")
    choices = ScaleChoices().writing(taxes)
    assert list(choices.writing(edited, "economic").own.values()) == [taxes, edited]
    assert choices.writing(edited, choices.axis).own == {choices.axis: edited}


@pytest.mark.parametrize("change", [{"method": "wordfish"}, {"as_published": True}, {"pivots": ("a", "b")}])
def test_settings_can_be_replaced(change):
    assert replace(ScaleSettings(), **change) == ScaleSettings(**change)
