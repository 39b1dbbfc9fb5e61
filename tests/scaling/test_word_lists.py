import zipfile

import pandas as pd
import pytest

from polscale_core import PolScaleError, ScaleSettings, open_study
from polscale_core.cli import main
from polscale_core.corpus import Corpus, Text
from polscale_core.models.encoder import pieces_of
from polscale_core.places import ASSETS
from polscale_core.readers import Upload, read_word_list
from polscale_core.text.index import index_corpus


def counted(content, language, **lists):
    lists = ScaleSettings(method="wordfish", **lists).word_lists
    index = index_corpus(Corpus((Text.of("text", content, language),)), pieces_of, lists)
    return dict(zip(index.words, index.counts.toarray()[0], strict=True))


def test_phrases_are_whole_words_of_any_case_and_the_longest_wins():
    content = (
        "Mr Speaker, Health care reform isn’t health care. Article 50, not article 500, nor unhealth care!"
    )
    phrases = ["health care", "health care reform", "Article 50"]
    assert counted(content, "en", phrases=phrases, stop_words="mr speaker, isn't, NOT, nor") == dict.fromkeys(
        ["health care reform", "health care", "article 50", "article", "unhealth", "care"], 1
    )


def test_a_phrase_that_is_absent_changes_no_count(manifestos):
    for text in (*manifestos.texts[:4], Text.of("zh", "我们反对 nuclear power 重启核四，支持公投。", "zh")):
        assert counted(text.content, text.language, phrases=["qq zz"]) == counted(text.content, text.language)


def test_a_user_dictionary_overrides_the_chinese_segmenter():
    content = "他们反对莱猪进口，也支持92共识和藻礁公投。"
    assert not {"莱猪进口", "藻礁公投", "92共识"} & counted(content, "zh").keys()
    found = counted(
        content, "zh", phrases="莱猪进口 100 n\n藻礁公投\n92共识", stop_words=["也", "和", "他们"]
    )
    assert found == dict.fromkeys(["反对", "莱猪进口", "支持", "92共识", "藻礁公投"], 1)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.txt", "# Mine\r\nHealth care\r\n\r\nfür\r\nNA\r\n".encode("utf-16")),
        ("list.txt", "health care, für, na".encode()),
        ("list.csv", "health care\nfür\nNA\n".encode("utf-8-sig")),
        ("list.csv", "word;count\nhealth care;3\nfür;2\nNA;1\n".encode()),
    ],
)
def test_lists_as_people_save_them(name, content):
    assert read_word_list(Upload(name, content)) == ("health care", "für", "na")


def test_an_empty_list_is_named():
    with pytest.raises(PolScaleError, match=r"stop\.txt has no words"):
        read_word_list(Upload("stop.txt", b"\n"))


def test_the_lists_reach_the_exported_word_plot_and_the_study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stop.txt").write_text("the\nand\n")
    (tmp_path / "keep.txt").write_text("We will\n")
    options = "--method wordfish --stop-words stop.txt --phrases keep.txt --tables t.zip --save s.polscale"
    assert main(["scale", str(ASSETS / "examples" / "manifestos.csv"), *options.split()]) == 0
    with zipfile.ZipFile("t.zip") as archive:
        words = set(pd.read_csv(archive.open("word-weights.csv"))["word"])
        assert any(name.endswith("word-weights.html") for name in archive.namelist())
    assert "we will" in words
    assert not {"the", "and"} & words
    assert open_study("s.polscale").scale_settings.phrases == ("we will",)
