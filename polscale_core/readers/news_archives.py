"""Exports from Nexis and Factiva as tables of articles. Every file type has the same lines of text."""

import re
from collections.abc import Callable
from itertools import filterfalse

from polscale_core.readers.contents import Cells, Document, Row, Table
from polscale_core.text.sentences import ends_sentence

_DATE = re.compile(
    r"\d\d?(?:\.|er)? (?:de )?\w+\.?,? (?:de )?\d{4}|\w+\.? (?:\d\d?,? )?\d{4}\b|\d{4} ?年.{3,9}日"
)
_PAGE = re.compile(r"(?:Page|Seite) \d+ (?:of|von) \d+(?: ©.*)?$")
_LENGTH = re.compile(r"(?im)^(?:length|länge|longueur|lengte) ?:\s+\d.*")
_HEAD_FIELD = re.compile(
    r"(?:BYLINE|SECTION|DATELINE|HIGHLIGHT|SOURCE|AUTOR|RUBRIK|AUTEUR|RUBRIQUE|ORIGINE-DEPECHE) ?:"
)
_TRAILER = re.compile(
    r"(?m)^(?:(?:Graphic|Classification)$|Load-Date:|(?:LOAD-DATE|LANGUAGE|GRAPHIC|URL|SUBJECT|PUBLICATION-TYPE"
    r"|UPDATE(?=: \d)|SPRACHE|GRAFIK|LANGUE|GRAPHIQUE|DATE-CHARGEMENT|TAAL) ?:)"
)
_WORD_COUNT = re.compile(
    r"(?m)^[\d,. ]+ (?:words|Wörter|mots|palabras|parole|palavras|woorden|слов\w*|字|語)$"
)
_COPYRIGHT = re.compile(r"(?i)copyright|©|\(c\)|rights reserved|rechte vorbehalten|droits réservés")
_CODE = re.compile(
    r"(?m)^(SE|CLM|HD|BY|CR|WC|PD|ET|SN|SC|ED|PG|VOL|LA|CY|LP|TD|CT|RF|ART|CO|IN|NS|RE|IP[CD]|PUB|AN)(?:\t| {2,}|$)"
)


def _lines(text: str) -> list[str]:
    return list(filter(None, text.split("\n")))


def _nexis_uni(text: str) -> Cells:
    """Headline, outlet and date; then the copyright and labelled fields, "Body" and the article."""
    head, body = re.split(r"(?m)^Body$", text, maxsplit=1)
    lines = _lines(_LENGTH.split(head)[0])
    is_date = [bool(_DATE.search(line)) and not re.match(r"Copyright|©|[\w -]+: ", line) for line in lines]
    place = max(place for place in range(2, len(lines)) if is_date[place])
    # The first article follows a cover page. In the others, a PDF may wrap the headline.
    title = " ".join(dict.fromkeys(lines[: place - 1])) if place < 5 else lines[place - 2]
    return {"title": title, "outlet": lines[place - 1], "date": lines[place], "text": _TRAILER.split(body)[0]}


def _nexis_classic(text: str) -> Cells:
    """Outlet, date and headline; then labelled fields, the article and more fields."""
    head, body = _LENGTH.split(text, maxsplit=1)
    lines = [line for line in _lines(head) if not _COPYRIGHT.match(line)]
    place = next(place for place in range(1, len(lines)) if _DATE.search(lines[place]))
    title = [paragraph for paragraph in _HEAD_FIELD.split(head)[0].split("\n\n") if paragraph.strip()][-1]
    body = "\n".join(line for line in _TRAILER.split(body)[0].split("\n") if not _HEAD_FIELD.match(line))
    title = "" if lines[place] in title else title.removeprefix("HEADLINE:")
    return {"title": " ".join(title.split()), "outlet": lines[place - 1], "date": lines[place], "text": body}


def _factiva(text: str) -> Cells:
    """Section, headline, byline, word count, date, time, outlet, copyright, article and publisher."""
    pieces = _CODE.split(text)
    fields = dict(zip(pieces[1::2], map(str.strip, pieces[2::2]), strict=True))
    if {"HD", "PD", "SN"} <= set(fields):
        body = f"{fields.get('LP', '')}\n\n{fields.get('TD', '')}"
        return {"title": fields["HD"], "outlet": fields["SN"], "date": fields["PD"], "text": body}
    head, rest = map(_lines, _WORD_COUNT.split(text, maxsplit=1))
    headings = [line for line in head[-3:] if not re.match(r"(?:By|Von|Par|Por|Di|Door) [A-ZÀ-Þ]", line)]
    title = head[1] if len(head) == len(headings) == 3 else max(headings or head, key=len)
    date, outlet, *rest = (line for line in rest if not re.fullmatch(r"\d\d?:\d\d.{0,8}", line))
    start = next((place + 1 for place, line in enumerate(rest[:8]) if _COPYRIGHT.search(line)), 2)
    last = rest[-1]  # The publisher, whose name may end in "Inc."
    if len(last.split()) < 9 and (not ends_sentence(last) or re.search(r"\b[A-Z]\w{0,3}\.$", last)):
        rest.pop()
    return {"title": title, "outlet": outlet, "date": date, "text": "\n".join(rest[start:])}


# The line that divides articles, another that every article has, and the reader of one article.
_ARCHIVES: list[tuple[str, str, Callable[[str], Cells]]] = [
    (r"End of Document", r"\n\s*Body\s*\n", _nexis_uni),
    (
        r"(?:Do[ck]ument \d+ (?:von|de|van) \d+|\d+ (?:of|de|von|van) \d+ DO[CK]UMENT\w*)",
        r"\n\s*(?:LENGTH|LÄNGE|LONGUEUR|LENGTE) ?:",
        _nexis_classic,
    ),
    (r"(?:AN\s+)?(?:Do[ck]umento?|Документ|文件|文書) (?=\w*\d{8})\w{20,30}", r"\d \w+\s*\n", _factiva),
]


def archive_of(text: str) -> tuple[str, Callable[[str], Cells]] | None:
    """The divider and the reader of the articles, if `text` is an export."""
    for divider, sign, reader in _ARCHIVES:
        pattern = rf"\n[^\S\n]*{divider}[^\S\n]*(?=\n)"
        if re.search(pattern, start := f"\n{text[:1_000_000]}\n") and re.search(sign, start):
            return pattern, reader
    return None


def articles_in(document: Document) -> Document | Table:
    """Any document but an export stays as it is."""
    if not (archive := archive_of(document.text)):
        return document
    divider, reader = archive
    lines = (line.replace("\xa0", " ").strip() for line in document.text.splitlines())
    pieces = re.split(divider, "\n".join(["", *filterfalse(_PAGE.match, lines), ""]))
    # A cover page comes before a classic export's first divider, and a search summary after Factiva's last.
    if reader is _nexis_classic:
        del pieces[0]
    elif reader is _factiva and not _WORD_COUNT.search(pieces[-1]):
        del pieces[-1]
    rows: list[Row] = []
    for number, piece in enumerate(filter(str.strip, pieces), 1):
        try:
            cells = reader(piece)
            if cells["title"]:  # A PDF repeats the headline above each page.
                cells["text"] = cells["text"].replace(f"\n{cells['title']}\n", "\n")
            cells["date"] = date[0] if (date := _DATE.search(cells["date"])) else cells["date"]
            rows.append((number, cells))
        except (ValueError, IndexError, StopIteration):
            rows.append((number, "It lacks the headline, date or body that the archive's articles have."))
    return Table(rows, "article")
