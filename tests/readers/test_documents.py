import io
import textwrap
import unicodedata

import docx
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from polscale_core.readers import SUFFIXES, Upload, read
from polscale_core.readers.cleaning import clean

GERMAN = "Gemeinsam STÄRKER: Wir wollen höhere Löhne für alle, die „hart“ arbeiten, und größere Wohnungen."


def only(name, data, **kwargs):
    (text,) = read(Upload(name, data.encode() if isinstance(data, str) else data), **kwargs).texts
    return text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(encoding):
    text = only("a.txt", f"{GERMAN}\r\n".encode(encoding))
    assert (text.label, text.content, text.language) == ("a", GERMAN, "de")


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_a_language_on_the_first_line(name):
    text = only(name, f"nl\n{GERMAN}")
    assert (text.language, text.content) == ("nl", GERMAN)
    assert only("a.txt", f"No\n\n{GERMAN}").content.startswith("No\n")


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        (
            "One line.\nAnother line.\nHeading\nLast line.",
            "One line.\n\nAnother line.\n\nHeading\n\nLast line.",
        ),
        (
            "A sentence that was\nwrapped by Tony\nBlair in two places.",
            "A sentence that was wrapped by Tony Blair in two places.",
        ),
        ("One. \r\n \r\n\r\n\tTwo.", "One.\n\nTwo."),
        ("We will:\n• cut taxes\n• build homes", "We will:\n\n• cut taxes\n\n• build homes"),
        (
            "die Verant-\nwortung der Kinder-\nund EU-\nStaaten",
            "die Verantwortung der Kinder- und EU-Staaten",
        ),
        ("a long-term and long-\nterm plan", "a long-term and long-term plan"),
        ("beneﬁt\xa0of Ar\xad\nbeit\u200b " + unicodedata.normalize("NFD", "für"), "benefit of Arbeit für"),
        ("我們支持\n公投。", "我們支持公投。"),
        ('<p>R&amp;D, <a href="x">AT&T</a></p><p>a < b</p>', "R&D, AT&T\n\na < b"),
    ],
)
def test_cleaning(raw, cleaned):
    assert clean(raw).decode() == cleaned


SENTENCES = st.lists(st.sampled_from(["tax", "Blair", "schools", "we"]), min_size=8, max_size=20).map(
    lambda words: f"The {' '.join(words)}."
)


@seed(1)
@settings(deadline=None, database=None)
@given(st.lists(SENTENCES, min_size=1, max_size=6), st.integers(30, 80))
def test_wrapping_loses_no_word_and_no_paragraph(paragraphs, width):
    cleaned = clean("\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)).decode()
    assert cleaned.split() == " ".join(paragraphs).split()
    assert cleaned.count(".\n\nThe") == len(paragraphs) - 1


def test_markdown_loses_its_marks():
    source = "---\ntitle: x\n---\n# Plan\n\nWe **will** [act](x.html).![photo](p.png)\n\n- one\n- two\n"
    assert only("a.md", source).content == "Plan\n\nWe will act.\n\none\n\ntwo"


def test_word_tables_are_read_and_page_headers_are_not():
    document, out = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "Running header"
    document.add_paragraph("Before")
    table = document.add_table(1, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Inside"
    document.add_paragraph("After")
    document.save(out)
    assert only("a.docx", out.getvalue()).content == "Before\n\nInside\n\nAfter"


def test_a_saved_page_gives_its_article():
    paragraphs = [
        f"On day {n} the minister told parliament that taxes would not rise this year." for n in range(6)
    ]
    page = (
        "<html><head><title>Tax row</title>"
        '<meta property="article:published_time" content="2021-03-15"></head>'
        f'<body><nav><a href="/">Home</a></nav><article><h1>Tax row</h1><p>{"</p><p>".join(paragraphs)}</p>'
        "</article><footer>Cookies</footer></body></html>"
    )
    text = only("a.html", page, articles=True)
    assert text.content == "\n\n".join(["Tax row", *paragraphs])
    assert text.metadata == {"title": "Tax row", "date": "2021-03-15", "year": "2021"}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b"... 12 !", "no words"),
        ("a.txt", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text file"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "save it as .docx"),
        ("a.pdf", b"\r\n", "not a PDF"),
        ("a.docx", b"PK\x03\x04", "damaged"),
        ("a.xlsx", b"words", "not a workbook"),
        ("a.zip", b"words", "not a ZIP"),
        ("a.json", b'[{"text": ', "not valid JSON"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.xml", b"<rss/>", "not a ParlaMint file"),
        ("a.csv", b"party,score\nA,1\n", "Choose the text column"),
        ("a.pkl", b"\x80\x04", "does not read .pkl"),
    ],
)
def test_a_bad_file_is_named_and_costs_no_other(name, data, cause):
    corpus = read([Upload(name, data), Upload("good.txt", GERMAN.encode())])
    assert [text.label for text in corpus.texts] == ["good"]
    (notice,) = [notice for notice in corpus.notices if notice.skipped]
    assert notice.subject == name
    assert cause in notice.message


def test_duplicate_short_and_garbled_texts_are_flagged_and_kept():
    long = f"{GERMAN} " * 20
    texts = {
        "a": long,
        "copy": f"{long}\n",
        "short": GERMAN,
        "mojibake": long.encode().decode("cp1252", "replace"),
        "spaced": " ".join(long.replace(" ", "")),
        "chinese": "我們支持這次公民投票" * 50,
    }
    corpus = read(texts)
    assert len(corpus) == len(texts)
    assert {notice.subject: notice.message[:11] for notice in corpus.notices} == {
        "copy": "A duplicate",
        "short": "Very short:",
        "mojibake": "Part of the",
        "spaced": "Part of the",
    }


FRAGMENTS = [
    *'",;\t\n\r{}[]:- <>é\0\xad',
    "text",
    "party",
    "date",
    "2020",
    "1/2/20",
    "word",
    '"text"',
    "null",
]


@seed(1)
@settings(max_examples=400, deadline=None, database=None)
@given(
    st.sampled_from([suffix for suffix in SUFFIXES if "htm" not in suffix]),
    st.binary()
    | st.lists(st.sampled_from(FRAGMENTS), max_size=40).map(lambda parts: "".join(parts).encode()),
    st.booleans(),
)
def test_any_file_gives_texts_or_says_why_not(suffix, data, articles):
    corpus = read(Upload(f"a.{suffix}", data), articles=articles)
    assert corpus.texts or any(notice.skipped for notice in corpus.notices)
    assert len({text.label for text in corpus.texts}) == len(corpus)
    assert all(text.label and "\r" not in text.content for text in corpus.texts)
