"""Files that hold one text: plain text, Markdown, word processors' files, books and subtitles."""

import html
import io
import re
from itertools import groupby
from operator import itemgetter
from urllib.parse import unquote, urljoin

from lxml import etree
from striprtf.striprtf import rtf_to_text

from polscale_core import limits
from polscale_core.errors import PolScaleError
from polscale_core.readers.archives import package
from polscale_core.readers.contents import Document, Table, parsing
from polscale_core.readers.decoding import decode
from polscale_core.readers.markup import paragraphs_in, parsed_xml
from polscale_core.text.language import LANGUAGE_NAMES, likeliest_languages

_CODES = {spelling: code for code, name in LANGUAGE_NAMES.items() for spelling in (code, name.lower())}
_BOOK_NOTES = "//*[@*[local-name()='type'][contains(., 'note') or . = 'toc' or . = 'pagebreak']]"
# A cue's lines end at a blank line, or at the next cue's number.
_CUE = re.compile(r"-->.*\n((?:(?!\d+ *\n.*-->|.*-->).+\n)*)")
_VOICE = re.compile(r"<v[.\w]* ([^>]+)>")
_NOT_SPEECH = re.compile(r"<[^>]*>|\{\\[^}]*\}|\[[^\]]*\]|\([A-Z ]+\)|[♪♫]|^(?:- ?|>>+|(?:&gt;){2,})")


def read_plain(data: bytes) -> Document:
    text = decode(data)
    if len(text) > limits.MAX_TEXT_CHARACTERS:
        raise PolScaleError(f"It has over {limits.MAX_TEXT_CHARACTERS:,} characters. Split it.")
    # In SemScale's input files, the first line is the language.
    line = re.match(r"\s*([a-z]{2}|[A-Z]{2}|[A-Za-z]{3,13})[ \t]*\n", text)
    if line and (code := _CODES.get(line[1].lower())):
        # "PS" may be a party and "Welsh" a heading, so all but a small code need the text to bear them out.
        rest, doubt = text[line.end() :], 1 if len(line[1]) == 2 else 3
        if line[1] == code or code in likeliest_languages(rest)[:doubt]:
            return Document(rest, code)
    return Document(text)


def read_markdown(data: bytes) -> Document:
    from markdown_it import MarkdownIt

    plain = read_plain(data)
    source = re.sub(r"(?s)\A---\s*\n\w+:.*?\n---\s*\n|\x00", "", plain.text).replace("\xa0", " ")
    # Indented lines are prose here, not code.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["code", "html_block"])
    page = re.sub(r"</?(?:p|div|li|t[dh]|h\d|pre)\b[^<>]*>", "\n\n", parser.render(source))
    text = re.sub(r"<[^<>]*>", "", re.sub(r"<br ?/?>\n?", "\n", page))
    return Document(html.unescape(text), plain.language)


@parsing("a Word document")
def read_docx(data: bytes) -> Document:
    """Includes tables, text boxes and tracked insertions, which python-docx's own list leaves out."""
    import docx

    package(data)
    body, paragraphs = docx.Document(io.BytesIO(data)).element.body, []
    # Word stores each text box twice, and moved text at both its places.
    etree.strip_elements(body, "{*}Fallback", "{*}moveFrom", "{*}del")
    for paragraph in body.xpath(".//w:p"):
        if not re.match(r"(?i)toc\d|verzeichnis\d|tm\d|tdc\d", paragraph.style or ""):
            runs = (run for run in paragraph.xpath(".//w:r") if next(run.iterancestors("{*}p")) is paragraph)
            paragraphs.append("".join(run.text for run in runs))
    return Document("\n\n".join(paragraphs))


@parsing("an OpenDocument text")
def read_odt(data: bytes) -> Document:
    body = parsed_xml(package(data).read("content.xml")).find("body/text")
    without = "note", "annotation", "tracked-changes", "table-of-content", "desc", "title", "binary-data"
    return Document("\n\n".join(paragraphs_in(body, without)))


@parsing("an EPUB book")
def read_epub(data: bytes) -> Document:
    book = package(data)
    index = parsed_xml(book.read("META-INF/container.xml")).find(".//rootfile").get("full-path")
    contents, paragraphs = parsed_xml(book.read(index)), []
    for key in dict.fromkeys(contents.xpath("spine/itemref[not(@linear='no')]/@idref")):
        path = unquote(urljoin(index, contents.xpath("string(manifest/item[@id=$key]/@href)", key=key)))
        chapter = parsed_xml(book.read(path))
        for note in chapter.xpath(_BOOK_NOTES):
            note.tag = "nav"
        paragraphs += paragraphs_in(chapter, ("nav", "svg"))
    return Document("\n\n".join(paragraphs))


def read_rtf(data: bytes) -> Document:
    # striprtf would print each link's address, join a table's cells and crawl through pictures.
    source = re.sub(r"HYPERLINK|[0-9a-fA-F\r\n]{200,}", "", data.decode(errors="stray"))
    with parsing("Rich Text"):
        text = rtf_to_text(re.sub(r"\\(?:nest)?cell\b", r"\\par", source), errors="replace")
    return Document(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\n", "\n\n"))


def read_subtitles(data: bytes) -> Document | Table:
    """SRT or WebVTT: one text, or a table of turns if several voices are named."""
    lines, voice = [("", "")], ""
    for line in "".join(_CUE.findall(f"{decode(data)}\n")).splitlines():
        voice = found[1] if (found := _VOICE.search(line)) else voice
        # Rolling captions show each line two or three times.
        if (words := _NOT_SPEECH.sub("", line).strip()) and (voice, words) != lines[-1]:
            lines.append((voice, words))
    turns = [
        {"speaker": voice, "text": " ".join(words for _, words in turn)}
        for voice, turn in groupby(lines[1:], itemgetter(0))
    ]
    if len({turn["speaker"] for turn in turns} - {""}) > 1:
        return Table(list(enumerate(turns, 1)), "turn")
    return Document(" ".join(turn["text"] for turn in turns))
