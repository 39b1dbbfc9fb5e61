import io
import random
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
from fpdf import FPDF
from PIL import Image

from polscale_core.readers import Upload, read
from polscale_core.readers.pdf_fonts import LOST, repaired

WORDS = ["schools", "workers", "fair", "taxes", "build", "homes", "and", "protect", "public", "our", "rights"]


def paragraphs(count):
    rng = random.Random(count)
    return [f"We {' '.join(rng.choices(WORDS, k=rng.randint(20, 60)))}." for _ in range(count)]


def typeset(texts, columns=1, order="down", turn=0):
    """A contents page, then pages with a running header and a number."""
    pdf = FPDF(unit="pt", format=(600, 600))
    pdf.set_font("Helvetica", size=10)
    pdf.add_page()
    pdf.text(50, 100, "Contents")
    for row, title in enumerate(["Schools", "Work", "Homes", "Taxes", "Rights"]):
        pdf.text(50, 130 + 14 * row, title)
        pdf.text(500, 130 + 14 * row, str(row + 2))
    lines = [line for text in texts for line in [*textwrap.wrap(text, 96 // columns), ""]]
    for start in range(0, len(lines), 36 * columns):
        pdf.add_page()
        placed = [
            (i // 36, i % 36, line) for i, line in enumerate(lines[start : start + 36 * columns]) if line
        ]
        placed.sort(key={"down": lambda p: p, "across": lambda p: p[1], "backwards": lambda p: -p[0]}[order])
        with pdf.rotation(turn, 300, 300):
            pdf.text(50, 30, "The Example Party Manifesto")
            pdf.text(280, 580, f"Page {pdf.page}")
            for column, row, line in placed:
                pdf.text(40 + column * 520 / columns, 60 + row * 13, line)
    return Upload("a.pdf", bytes(pdf.output()))


@pytest.mark.parametrize(
    "layout",
    [(1,), (2, "down"), (2, "across"), (2, "backwards"), (3, "across"), (2, "down", 90), (1, "down", 270)],
    ids=str,
)
def test_a_pdf_gives_the_clean_text(layout):
    texts = paragraphs(40)
    assert read(typeset(texts, *layout)).texts[0].content == "\n\n".join(texts)


def test_line_end_hyphens_under_a_heading_across_two_columns():
    pdf = FPDF(unit="pt")
    pdf.add_page()
    pdf.set_font("Helvetica", size=18)
    pdf.text(50, 150, "A heading that runs across both of the columns")
    pdf.set_font(size=10)
    left = [
        "We have a long-term plan, and a govern-",
        "ment that will keep to that long-",
        "term plan, whatever may",
    ]
    right = ["happen in the years to come, and", "whoever may stand against it in", "the next parliament."]
    for row, pair in enumerate(zip(left, right, strict=True)):
        pdf.text(50, 180 + 13 * row, pair[0])
        pdf.text(300, 180 + 13 * row, pair[1])
    assert read(Upload("a.pdf", bytes(pdf.output()))).texts[0].content == (
        "A heading that runs across both of the columns\n\nWe have a long-term plan, and a government "
        f"that will keep to that long-term plan, whatever may {' '.join(right)}"
    )


def test_a_figure_at_the_top_of_a_page_is_no_page_number():
    pdf = FPDF(unit="pt")
    pdf.set_font("Helvetica", size=10)
    for number, verb in enumerate(["build", "repair", "sell"], 1):
        pdf.add_page()
        for left, piece in (
            (50, f"We will {verb}"),
            (140, f"{number}00"),
            (180, f"homes to {verb} a future."),
        ):
            pdf.text(left, 60, piece)
        pdf.text(300, 820, f"- {number} -")
    content = read(Upload("a.pdf", bytes(pdf.output()))).texts[0].content
    assert [word for word in content.split() if word.isdigit()] == ["100", "200", "300"]


def test_scans_and_locked_files_are_refused_with_a_remedy():
    scan, locked, picture = FPDF(), FPDF(), io.BytesIO()
    Image.new("L", (20, 20)).save(picture, "PNG")
    scan.add_page()
    scan.image(picture)
    locked.add_page()
    locked.set_encryption("owner", "user")
    corpus = read([Upload("a.pdf", bytes(scan.output())), Upload("b.pdf", bytes(locked.output()))])
    assert not corpus.texts
    assert "OCR" in corpus.notices[0].message
    assert "password" in corpus.notices[1].message


def unmapped(glyph):
    return chr(0xF0000 + glyph)


def test_glyph_numbers_are_decoded_only_if_they_spell_known_words():
    readable = "the final plan for schools"
    usual = "".join(
        unmapped(400 if letter == "ﬁ" else ord(letter) - 29) for letter in "the ﬁnal plan for homes"
    )
    lines, share = repaired([readable, usual])
    assert lines == [readable, "the final plan for homes"]
    assert share == pytest.approx(23 / 50)
    assert repaired([readable, "".join(map(unmapped, range(40, 46)))])[0][1] == LOST * 6


def test_simultaneous_uploads():
    texts = [paragraphs(count) for count in range(30, 38)]
    with ThreadPoolExecutor(4) as pool:
        corpora = list(pool.map(read, [typeset(each) for each in texts]))
    assert [corpus.texts[0].content for corpus in corpora] == ["\n\n".join(each) for each in texts]
