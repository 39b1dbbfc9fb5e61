import re
from pathlib import Path

import pytest

from polscale_core.readers import read

HARD = Path(__file__).parents[1] / "fixtures" / "hard-inputs"


def sizes(corpus):
    return {text.label: len(text.parts) for text in corpus.texts}


def said(corpus):
    return "\n".join(map(str, corpus.notices))


def test_a_page_keeps_its_sections_on_social_policy():
    (text,) = read(HARD / "html-social-sections").texts
    headings = [paragraph for paragraph in text.content.split("\n\n") if len(paragraph) < 60]
    assert headings[1:] == ["Economy", "Work", "Social security", "Housing", "Social care", "Education"]
    assert "The basic pension will rise" in text.content
    assert "Personal care at home" in text.content


def test_both_lists_of_a_json_file():
    corpus = read(HARD / "json-two-lists")
    assert sizes(corpus) == {"Granite": 3, "Lantern": 3, "Meadow": 3}
    assert "night ferry to Skarholm" in corpus.texts[1].content


def test_a_party_on_the_first_line_is_no_language():
    assert {
        text.label: (text.language, text.content[:2]) for text in read(HARD / "first-line-party").texts
    } == {
        "declared-english": ("en", "We"),
        "enterprise-union": ("en", "EU"),
        "parti-solidaire": ("fr", "PS"),
        "union-of-keelmen": ("en", "UK"),
    }


@pytest.mark.parametrize(
    "name", ["nexis-uni.txt", "nexis-uni.RTF", "nexis-uni.DOCX", "factiva.txt", "factiva.html"]
)
def test_news_archives(name):
    texts = sorted(read(HARD / "nexis" / name, articles=True).texts, key=lambda text: text.metadata["date"])
    assert [(text.metadata["date"], text.metadata["outlet"], text.metadata["title"]) for text in texts] == [
        ("2023-05-16", "The Norvale Courier", "Venwick promises vote on harbour levy"),
        ("2023-05-17", "Skarholm Evening Post", "Harrowmere calls levy a tax on fish"),
        ("2023-05-19", "The Norvale Courier", "Meadow Party holds the balance"),
        ("2023-06-08", "Norvale Wire", "Levy passes by two votes"),
    ]
    for text, opening, ending in zip(
        texts,
        ["Prime", "Opposition", "Imke", "The assembly"],
        ["” he said.", "office.", "Monday.", "examine it."],
        strict=True,
    ):
        headline, first, second = text.content.split("\n\n")
        assert headline == text.metadata["title"]
        assert first.startswith(opening)
        assert second.endswith(ending)


def test_the_same_articles_from_five_exports_count_once():
    corpus = read(HARD / "nexis", articles=True)
    assert len(corpus) == 4
    assert "16 of 20 articles repeat another" in said(corpus)


@pytest.mark.parametrize(
    ("name", "count"), [("stream-v1.jsonl", 9), ("flattened.csv", 9), ("search-v2.json", 6)]
)
def test_tweets_are_whole(name, count):
    corpus = read(HARD / "tweets" / name, articles=True)
    assert len(corpus) == count
    assert not any("…" in text.content for text in corpus.texts)
    assert len(read(HARD / "tweets" / name)) == 3


@pytest.mark.parametrize("name", ["reversed.pdf", "ligatures.pdf"])
def test_arabic_is_in_reading_order(name):
    (text,) = read(HARD / "rtl-pdf" / name).texts
    assert text.content.split() == (HARD / "rtl-pdf/right-text.txt").read_text("utf-8").split()


def test_arabic_that_a_browser_printed():
    """It has words in both directions, and a last paragraph with numbers and Latin words."""
    (text,) = read(HARD / "rtl-pdf/printed.pdf").texts
    assert text.content.split()[:118] == (HARD / "rtl-pdf/right-text.txt").read_text("utf-8").split()
    assert "عام 2030 مع دعم من European Union لكل" in text.content


def test_the_text_edition_of_parlamint():
    corpus = read(HARD / "parlamint-txt")
    assert sizes(corpus) == {"GRA": 2, "LAN": 2, "MEA": 2}
    assert not any(re.search(r"ParlaMint|\[|Applause|sitting is", text.content) for text in corpus.texts)
    assert [part.facts["date"] for part in corpus.texts[0].parts] == ["2023-05-16", "2023-05-17"]


@pytest.mark.parametrize("name", ["closed-later.csv", "closed-later.tsv", "one-quote.tsv"])
def test_a_stray_quotation_mark_swallows_no_row(name):
    assert sizes(read(HARD / "stray-quote" / name)) == {"Granite": 4, "Lantern": 4, "Meadow": 4}


def test_a_stray_byte_garbles_no_accent():
    corpus = read(HARD / "stray-byte")
    assert set(sizes(corpus)) == {"programme", "Solidarité", "Égalité"}
    for words in ("dès le premier été", "qu’aucune"):
        assert sum(words in text.content for text in corpus.texts) == 2
    assert "unreadable" not in said(corpus)


def test_the_chair_is_no_party():
    corpus = read(HARD / "parlspeech")
    assert list(sizes(corpus)) == ["Granite", "Lantern", "Meadow"]
    assert re.search("rows 2, 4, .* and 1 more: The chair's remarks", said(corpus))


@pytest.mark.parametrize(
    ("name", "start", "end"),
    [
        (
            "lantern.rtf",
            "A fair share\n\nWe will",
            "Renée’s café pays more tax than the bank next door – and that will change.",
        ),
        ("granite.odt", "Room to grow\n\nWe will", "firm control of the border."),
        ("meadow.epub", "Common ground\n\nMeadow Party", "a decade of notice."),
        ("venwick.srt", "We will raise the top rate of income tax and bring", "large corporations."),
        (
            "harrowmere.vtt",
            "We will cut income tax and abolish the duty on inheritance, because families spend",
            "border.",
        ),
    ],
)
def test_documents_and_subtitles(name, start, end):
    (text,) = read(HARD / "formats-refused" / name).texts
    assert text.language == "en"
    assert text.content.startswith(start)
    assert text.content.endswith(end)
    assert not re.search(r"[<>{}\\\d]", text.content.replace("2023-04-01", ""))


def test_hansard():
    corpus = read(HARD / "formats-refused/debates2023-05-16a.xml")
    assert sizes(corpus) == {"Imke Saltonby": 2, "Orla Venwick": 2, "Tobias Harrowmere": 2}
    assert {(text.metadata["date"], text.metadata["debate"]) for text in corpus.texts} == {
        ("2023-05-16", "Harbour Levy Bill")
    }
    assert not any("Motion made" in text.content for text in corpus.texts)


@pytest.mark.parametrize("name", ["speakers.csv", "speakers-other-ids.csv"])
def test_a_table_of_speakers_is_joined_by_speaker(name):
    corpus = read(HARD / "speaker-table/speeches.csv", metadata=HARD / "speaker-table" / name)
    assert sizes(corpus) == {"Granite": 6, "Lantern": 6, "Meadow": 6}
    assert {part.facts["speaker"] for part in corpus.texts[1].parts} == {"Orla Venwick", "Casimir Dunleath"}
    assert '"speaker" was joined to the speaker: 18 of 18' in said(corpus)


@pytest.mark.parametrize("name", ["manifestos.xlsx", "saved-from-excel.csv"])
def test_a_cell_that_excel_cut(name):
    (notice,) = [str(n) for n in read(HARD / "excel-cut" / name).notices if "Excel's" in n.message]
    assert "row 2 (Lantern): Its cell has exactly 32,767 characters" in notice


@pytest.mark.parametrize(
    ("name", "dates"),
    [
        ("offset.csv", ["2021-03-04", "2021-03-05", "2021-11-30"]),
        ("croatian.csv", ["2020-10-05", "2020-11-17", "2020-07-03"]),
        ("two-digit-year.csv", ["1949-02-25", "1950-11-14", "1951-06-30"]),
    ],
)
def test_dates(name, dates):
    assert [text.metadata["date"] for text in read(HARD / "dates" / name).texts] == dates
