"""Guess what each column of a table holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from polscale_core.memory import remembered
from polscale_core.readers.contents import Cells, Table
from polscale_core.readers.options import ReadOptions
from polscale_core.readers.values import MISSING
from polscale_core.text.language import language_code
from polscale_core.text.normal import name_key, tidy

# The likeliest name comes first.
_NAMES = {
    "text": """text fulltext speech speechtext speechcontent body bodytext articletext articlebody maintext
        content contents transcript texte texto testo tekst rede redetext inhalt discours discurso
        intervencion manifesto article statement utterance sentence paragraph tweet message
        正文 內容 内容 文本""",
    "party": """party partyname partyabbrev partyabbr partyshort speakerparty speakerpartyname politicalparty
        partei parti partido partito partij partia puolue strana fraktion fractie faction politicalgroup
        parliamentarygroup partygroup epgroup grupoparlamentario 政黨 政党 partyid partycode group""",
    "speaker": """speaker speakername membername member mp mpname mep mepname politician legislator senator
        deputy candidate redner rednerin sprecher orateur orador oratore spreker diputado taler talare
        發言人 发言人 author speakerid memberid screenname userscreenname username authorusername""",
    "date": """date datum fecha dato speechdate published publishedat publisheddate datepublished publishdate
        publicationdate pubdate edate electiondate createdat datetime timestamp 日期 data day time""",
    "year": "year jahr annee ano anno jaar ar rok electionyear 年份",
    "language": "language lang languagecode langcode sprache langue idioma lingua taal sprog sprak 語言 语言",
    "title": "title headline titel titre titulo titular titolo schlagzeile uberschrift 標題 标题",
    "label": "label docname docid documentid document doc filename file name id textid articleid speechid",
    "country": "country countryname land pays pais paese iso3country",
    "debate": "debate debatetitle debatetopic agenda agendaitem debatte tagesordnungspunkt debat debateid",
    "outlet": "outlet newsoutlet newspaper publication sourcename source publisher medium zeitung quelle",
}
NAMES = {role: names.split() for role, names in _NAMES.items()}
KNOWN_NAMES = frozenset(name for names in NAMES.values() for name in names)
_PROSE_BYTES = 40
_WORDY = re.compile(r"[^\x00-\x1f!-\x7f]")  # A space, or a character beyond ASCII.
_LIKE_A_DATE = re.compile(r"\d{4}|\d[-/. ]\w+[-/. ]\d")
# How the chair's rows show, by the column's name or role.
_CHAIR = {
    "chair ischair": r"(?i)true|t|1(?:[.,]0)?|yes|wahr|vrai",
    "role speakerrole positionshort": r"(?i)chair(?:person)?|presidium of parliament",
    "party": r"(?i)(?:deputy )?speaker|chair",
    "speaker": r"(?i)(?:(?:The|Mrs?\.?|Madam) (?:\w+ ){0,2}(?:Speaker|Chair(?:man)?|Presiding Officer)"
    r"|The (?:Acting )?(?:Speaker|President) pro tempore|(?:Vize)?präsident(?:in)? .+"
    r"|(?:Le|La) (?:vice-)?présidente?(?: \w+ante?)?|An (?:Leas-Che|Ce)ann Comhairle)(?: \(.*\))?",
}

column_key = remembered(4096)(name_key)


def find_column(name: str, columns: Sequence[str]) -> str | None:
    if name in columns:
        return name
    return next((column for column in columns if column_key(column) == column_key(name)), None)


@dataclass(frozen=True, eq=False)
class TablePreview:
    name: str
    columns: tuple[str, ...]
    roles: dict[str, str]
    """The column of each role that has one, such as text, party or date."""
    sample: list[Cells] = field(repr=False)

    @classmethod
    def of(cls, name: str, table: Table, options: ReadOptions) -> "TablePreview":
        shown = [{name: tidy(cell[:300]) for name, cell in cells.items()} for cells in table.sample[:20]]
        return cls(name, tuple(table.columns), guess_roles(table, options), shown)

    @property
    def rows(self) -> pd.DataFrame:
        """The first rows, with long cells cut."""
        return pd.DataFrame(self.sample, columns=self.columns).fillna("")


def guess_roles(table: Table, options: ReadOptions) -> dict[str, str]:
    """The column for each role that has one, from the user's choices, the names and the first rows."""
    columns, rows = table.columns, table.sample
    cells = {column: _filled(rows, column) for column in columns}
    chosen = {role: name and find_column(name, columns) for role, name in options.chosen().items()}
    roles = {role: column for role, column in chosen.items() if column is not None}
    for role, names in ((role, names) for role, names in NAMES.items() if role not in roles):
        free = [column for column in columns if column not in roles.values()]
        named = sorted((c for c in free if column_key(c) in names), key=lambda c: names.index(column_key(c)))
        if role == "text":
            named = _text_columns(named, free, cells)
        elif role in ("party", "speaker", "date"):  # Also "Sitting date" and "member.party".
            named += [column for column in free if re.search(rf"(?i)^(?!.*birth).*[\W_]{role}\W*$", column)]
        elif role == "label":
            named.sort(key=lambda column: _repeats(cells[column]))
        if role == "speaker":
            named += [column for column in free if column_key(column) == "name" and _repeats(cells[column])]
        if role != "text":  # An empty column comes last, and is not ruled out: later rows may fill it.
            named.sort(key=lambda column: not cells[column])
        if found := [column for column in named if column_key(column) == role or _suits(role, cells[column])]:
            roles[role] = found[0]
    return {role: column for role, column in roles.items() if column}


def signs_of_chair(columns: Sequence[str], roles: dict[str, str]) -> list[tuple[str, re.Pattern[str]]]:
    """Columns, each with the values that mark a speech from the chair."""
    known = {column_key(column): column for column in columns} | roles
    signs = {name: sign for names, sign in _CHAIR.items() for name in names.split()}
    return [(known[name], re.compile(sign)) for name, sign in signs.items() if name in known]


def _filled(rows: list[Cells], column: str) -> list[str]:
    cells = (row.get(column, "").strip() for row in rows)
    return [cell for cell in cells if cell[:5].lower() not in MISSING]


def _repeats(cells: list[str]) -> bool:
    return len(set(cells)) < len(cells)


def _text_columns(named: list[str], free: list[str], cells: dict[str, list[str]]) -> list[str]:
    """A column named as text wins, unless it holds only names or numbers, or titles beside a real text."""
    sizes = {column: sum(len(cell.encode(errors="replace")) for cell in cells[column]) for column in free}
    prose = [
        column
        for column in sorted(free, key=lambda column: -sizes[column])
        if sizes[column] > _PROSE_BYTES * len(cells[column])
        and sum(cell.count(" ") > 3 or not cell.isascii() for cell in cells[column]) > len(cells[column]) / 2
        and column_key(column) not in ("note", "notes", "source", "url", "comment", "comments")
    ]
    rivals = [column for column in prose if column_key(column) not in NAMES["title"]]
    enough = sizes[rivals[0]] / 5 if rivals else 0
    plain = [name for name in named if column_key(name) == "text" and any(map(_WORDY.search, cells[name]))]
    named = [column for column in named if sizes[column] >= enough or column in plain]
    return sorted(named, key=lambda column: not cells[column]) + prose


def _suits(role: str, cells: list[str]) -> bool:
    if role == "language":
        return any(map(language_code, cells))
    if role in ("date", "year"):
        return not cells or any(len(cell) < 60 and _LIKE_A_DATE.search(cell) for cell in cells)
    return role != "outlet" or not any("://" in cell for cell in cells)
