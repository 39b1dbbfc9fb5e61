"""Files that hold one text: plain text, Markdown, word processors' files and books."""

import html
import io
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urljoin

from striprtf.striprtf import rtf_to_text

from polscale_core import limits
from polscale_core.errors import PolScaleError
from polscale_core.readers.archives import package
from polscale_core.readers.contents import Document
from polscale_core.readers.decoding import decode
from polscale_core.readers.failures import parsing
from polscale_core.readers.markup import paragraphs_in, parsed_xml
from polscale_core.text.language import LANGUAGE_NAMES, likeliest_languages

_CODES = {spelling: code for code, name in LANGUAGE_NAMES.items() for spelling in (code, name.lower())}


def read_plain(data: bytes) -> Document:
    text = decode(data)
    if len(text) > limits.MAX_TEXT_CHARACTERS:
        raise PolScaleError(f"It has over {limits.MAX_TEXT_CHARACTERS:,} characters. Split it.")
    # In SemScale's input files, the first line is the language.
    line = re.match(r"\s*([a-z]{2}|[A-Z]{2}|[A-Za-z]{3,13})[ \t]*\n", text)
    if not line or not (code := _CODES.get(line[1].lower())):
        return Document(text)
    # "PS" may be a party and "Welsh" a heading, so all but a small code need the text to bear them out.
    rest, doubt = text[line.end() :], 1 if len(line[1]) == 2 else 3
    return (
        Document(rest, code)
        if line[1] == code or code in likeliest_languages(rest)[:doubt]
        else Document(text)
    )


def read_markdown(data: bytes) -> Document:
    from markdown_it import MarkdownIt

    plain = read_plain(data)
    source = re.sub(r"(?s)\A---\s*\n\w+:.*?\n---\s*\n|\x00", "", plain.text).replace("\xa0", " ")
    # Indented lines are prose here, not code.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["code", "html_block"])
    page = re.sub(r"</?(?:p|div|li|t[dh]|h\d|pre)\b[^<>]*>", "\n\n", parser.render(source))
    return Document(
        html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"<br ?/?>\n?", "\n", page))), plain.language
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


def read_odt(data: bytes) -> Document:
    with parsing("an OpenDocument text"):
        body = parsed_xml(package(data).read("content.xml")).find("body/text")
        without = "note", "annotation", "tracked-changes", "table-of-content", "desc", "title", "binary-data"
        return Document("\n\n".join(paragraphs_in(body, without)))


def read_epub(data: bytes) -> Document:
    with parsing("an EPUB book"):
        book = package(data)
        index = parsed_xml(book.read("META-INF/container.xml")).find(".//rootfile").get("full-path")
        contents, paragraphs = parsed_xml(book.read(index)), []
        for key in dict.fromkeys(contents.xpath("spine/itemref[not(@linear='no')]/@idref")):
            path = unquote(urljoin(index, contents.xpath("string(manifest/item[@id=$key]/@href)", key=key)))
            chapter = parsed_xml(book.read(path))
            for note in chapter.xpath(
                "//*[@*[local-name()='type'][contains(., 'note') or . = 'toc' or . = 'pagebreak']]"
            ):
                note.tag = "nav"
            paragraphs += paragraphs_in(chapter, ("nav", "svg"))
    return Document("\n\n".join(paragraphs))


def read_rtf(data: bytes) -> Document:
    # striprtf would print each link's address, join a table's cells and crawl through pictures.
    source = re.sub(r"HYPERLINK|[0-9a-fA-F\r\n]{200,}", "", data.decode(errors="stray"))
    with parsing("Rich Text"):
        text = rtf_to_text(re.sub(r"\\(?:nest)?cell\b", r"\\par", source), errors="replace")
    return Document(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\n", "\n\n"))
