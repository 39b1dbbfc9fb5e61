"""Files that hold one text: plain text, Markdown, Word and saved web pages."""

import io
import re
from collections.abc import Iterator
from typing import Any

from polscale_core import limits
from polscale_core.errors import PolScaleError
from polscale_core.readers.archives import package
from polscale_core.readers.contents import Document
from polscale_core.readers.decoding import decode
from polscale_core.readers.failures import parsing
from polscale_core.text.language import LANGUAGE_NAMES


def read_plain(data: bytes) -> Document:
    text = decode(data)
    if len(text) > limits.MAX_TEXT_CHARACTERS:
        raise PolScaleError(f"It has over {limits.MAX_TEXT_CHARACTERS:,} characters. Split it.")
    # In SemScale's input files, the first line is the language.
    if (line := re.match(r"\s*([A-Za-z]{2,13})[ \t]*[\r\n]", text)) and (code := _declared(line[1])):
        return Document(text[line.end() :], code)
    return Document(text)


def _declared(word: str) -> str:
    """Only a code or an English name counts: a heading such as "May" or "It" is no language."""
    if word in LANGUAGE_NAMES or (word.isupper() and word.lower() in LANGUAGE_NAMES):
        return word.lower()
    return next((code for code, name in LANGUAGE_NAMES.items() if name.lower() == word.lower()), "")


def read_markdown(data: bytes) -> Document:
    from markdown_it import MarkdownIt

    plain = read_plain(data)
    text = (
        re.sub(r"\A---\s*\n\w+:.*?\n---\s*\n", "", plain.text, flags=re.S)
        .replace("\xa0", " ")
        .replace("\0", "")
    )
    paragraphs = []
    # Indented lines are prose here, not code.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["code", "html_block"])
    for block in parser.parse(text):
        if block.type == "fence":
            paragraphs.append(block.content)
        elif block.children:
            paragraphs.append("".join(map(_inline_text, block.children)))
    return Document("\n\n".join(paragraphs), plain.language)


def _inline_text(token: Any) -> str:
    if token.type in ("text", "code_inline"):
        return token.content
    return (
        "\n" if token.type.endswith("break") or re.match(r"</?(br|p|div|li|td|h\d)\b", token.content) else ""
    )


def read_docx(data: bytes) -> Document:
    import docx

    with parsing("a Word document"):
        package(data)
        return Document("\n\n".join(_word_paragraphs(docx.Document(io.BytesIO(data)).element.body)))


def _word_paragraphs(body: Any) -> Iterator[str]:
    """Includes tables, text boxes and tracked insertions, which python-docx's own list leaves out."""
    from docx.oxml.ns import qn

    # Word stores each text box twice, and moved text at both its places.
    for copy in body.xpath(".//*[local-name()='Fallback'] | .//w:moveFrom | .//w:del"):
        copy.getparent().remove(copy)
    for paragraph in body.iter(qn("w:p")):
        if not re.match(r"(?i)toc\d|verzeichnis\d|tm\d|tdc\d", paragraph.style or ""):
            runs = paragraph.iter(qn("w:r"))
            yield "".join(run.text for run in runs if next(run.iterancestors(qn("w:p"))) is paragraph)


def read_html(data: bytes) -> Document:
    import trafilatura

    with parsing("a web page"):
        page: Any = trafilatura.bare_extraction(
            decode(data),
            include_comments=False,
            with_metadata=True,
            date_extraction_params={"extensive_search": False, "original_date": True},
        )
    if page is None or not page.text:
        raise PolScaleError("No article was found in the page. Copy its text and paste it.")
    metadata = {"title": page.title, "date": page.date}
    return Document(page.text.replace("\n", "\n\n"), "", {k: v for k, v in metadata.items() if v})
