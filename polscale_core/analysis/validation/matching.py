"""Match texts to the rows of a table, by name, country and nearest year. What stays in doubt is left unmatched."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from polscale_core.analysis.validation import chapel_hill
from polscale_core.analysis.validation.countries import country_codes, country_name
from polscale_core.analysis.validation.party_names import (
    is_spelt_out,
    is_variant,
    name_key,
    without_ending,
)
from polscale_core.corpus import Text
from polscale_core.errors import PolScaleError
from polscale_core.plurals import counted

NEAR_YEARS, MAX_YEARS_APART = 4, 7
_YEAR = re.compile(r"(?<!\d)(?:1[89]|20)\d\d(?!\d)")
_PARTY_COLUMNS = ("party", "partyabbrev", "partyname")
_ID_COLUMNS = ("partyid", "chesid", "cmpid")


@dataclass(frozen=True)
class Match:
    """`how` says how the row was found, or why none was."""

    row: int | None
    how: str
    in_doubt: bool = False


SAME, SIMILAR = "same name", "similar name"
NO_NAME = Match(None, "no row has its name")
OTHER_COUNTRY = Match(None, "its name is only in another country")
NO_COUNTRY = Match(None, "its country is not known")
NO_YEAR = Match(None, "its year is not known")
SEVERAL = Match(None, "several rows fit")


class Matcher:
    """`country` and `year` are for the texts that give none of their own."""

    def __init__(
        self, table: pd.DataFrame, texts: Sequence[Text], country: str = "", year: int | None = None
    ):
        table = table.rename(columns=name_key).reset_index(drop=True)
        self._table, self._texts = table.loc[:, ~table.columns.duplicated()], texts
        self._party = next((column for column in _PARTY_COLUMNS if column in table), "")
        self._is_survey = bool(self._party) and any(
            name_key(c) in table for c in chapel_hill.USUAL_COLUMNS.values()
        )
        self._survey_codes = chapel_hill.COUNTRY_CODES if self._is_survey else {}
        cells = self._cells("countryname", "country", "cname")
        self._written = set(cells) - {""}
        self._codes = country_codes(frozenset(text.language for text in texts)) if self._written else {}
        self._countries = [self._country(cell) for cell in cells]
        self._listed = set(self._countries) - {""}
        self._years = [_year(cell) for cell in self._cells("year")]
        if self._is_survey and "year" not in table:  # A single wave follows its latest election.
            self._years = [max(filter(None, map(_year, self._cells("electionyear"))), default=None)] * len(
                table
            )
        self._given_country, self._year = self._country(country), year
        if country and self._listed and self._given_country not in self._listed:
            names = ", ".join(self.country_names)
            raise PolScaleError(f"The known positions have no country '{country}'. Choose from: {names}.")
        self._names = self._cells(self._party)
        numbers = self._cells("partyid", "chesid") if self._is_survey else self._cells()
        self._parties = [
            (place, number or (name_key(name) if self._is_survey else ""))
            for place, number, name in zip(self._countries, numbers, self._names, strict=True)
        ]
        self._waves = defaultdict(list)
        for row, party in enumerate(self._parties):
            self._waves[party].append(row)

    @property
    def country_names(self) -> list[str]:
        return sorted(map(country_name, self._listed))

    def matches(self) -> tuple[list[Match], list[str]]:
        """Each text's match in the column that matches most texts, and a name for each row."""
        columns = [
            column
            for column in self._table
            if not self._is_survey
            or column in _ID_COLUMNS
            or self._table[column].str.contains("[^\\d.,e-]").any()
        ]
        found = {column: self._matches_in(column) for column in columns or self._table}
        best = max(found, key=lambda c: (sum(m.row is not None for m in found[c]), c == self._party))
        if self._party in found and best in (self._party, *_ID_COLUMNS):
            # A party's number is surer than its name, but not every text has one.
            ways = zip(*(found[c] for c in (*_ID_COLUMNS, self._party) if c in found), strict=True)
            return [next((m for m in way if m.row is not None), way[-1]) for way in ways], self._row_names(
                self._party
            )
        return found[best], self._row_names(best)

    def _row_names(self, column: str) -> list[str]:
        names = {code: country_name(code) for code in self._listed}
        rows = zip(self._cells(column), map(names.get, self._countries), self._years, strict=True)
        return [
            f"{number}: {' · '.join(map(str, filter(None, row)))[:80]}" for number, row in enumerate(rows, 1)
        ]

    def _cells(self, *columns: str) -> list[str]:
        present = (self._table[column].tolist() for column in columns if column in self._table)
        return next(present, [""] * len(self._table))

    def _country(self, cell: str) -> str:
        """A survey's own short form counts before ISO's, except in capitals: "ge" is Germany, and "GE" Georgia."""
        key = name_key(cell.removesuffix(".0"))
        codes = (self._survey_codes, self._codes)
        first, second = codes if cell in self._written or not cell.isupper() else codes[::-1]
        return first.get(key) or second.get(key, key)

    def _matches_in(self, column: str) -> list[Match]:
        rows_of = defaultdict(list)
        for row, cell in enumerate(self._cells(column)):
            if key := name_key(cell.removesuffix(".0")):
                rows_of[key].append(row)
        return [self._match(text, column, rows_of) for text in self._texts]

    def _match(self, text: Text, column: str, rows_of: dict[str, list[int]]) -> Match:
        facts = {name_key(field): value for field, value in text.metadata.items()}
        names = [text.label, facts.get("speaker", ""), facts.get("party", "")]
        if column in _ID_COLUMNS:
            names.append(facts.get("cmpid" if column == "cmpid" else "chesid", ""))
        rows = next((rows_of[key] for key in map(name_key, names) if key in rows_of), [])
        year = _year(facts.get("year", "")) or _year(facts.get("date", "")) or _year(text.label) or self._year
        country = self._country(facts.get("country", ""))
        if column != self._party:
            return self._nearest(rows, country or self._given_country, year, facts)
        tried = []
        for name, place in self._readings(text.label, country):
            if self._is_survey and not place and len(self._listed) > 1:
                return NO_COUNTRY  # Dozens of countries share few abbreviations, so even a unique one may be another's.
            name = facts.get("party") or name
            same = self._nearest(rows or rows_of.get(name_key(name), []), place, year, facts)
            is_absent = same in (NO_NAME, OTHER_COUNTRY) and self._is_survey
            similar = self._similar(name, place, text) if is_absent else []
            tried.append(self._nearest(similar, place, year, facts, SIMILAR) if similar else same)
        found = {match for match in tried if match.row is not None}
        return SEVERAL if len(found) > 1 else next(iter(found), tried[0])

    def _readings(self, label: str, country: str) -> list[tuple[str, str]]:
        """A label's party and country. One such as "pt_2019_be" may have its country at either end."""
        rest = re.sub(rf"[-.]?{_YEAR.pattern}[-.]?", " ", without_ending(label))
        gaps = [gap.span() for gap in re.finditer(r"[\s_()-]+", rest)]
        halves = [(rest[:start], rest[end:]) for start, end in gaps]
        named = [
            (name.strip(" _()-"), code)
            for pair in halves
            for name, place in (pair, pair[::-1])
            if (code := self._codes.get(name_key(place), "")) in self._listed
            and country in ("", code)
            and name_key(name)
        ]
        return named or [(rest.strip(" _()-"), country or self._given_country)]

    def _similar(self, name: str, country: str, text: Text) -> list[int]:
        listed = {
            row: self._names[row] for row, place in enumerate(self._countries) if _agree(place, country)
        }
        distinct = set(listed.values())
        fitting = {each for each in distinct if is_variant(name, each)} or {
            each for each in distinct if is_spelt_out(name, each, text.content)
        }
        return [row for row, each in listed.items() if each in fitting]

    def _nearest(
        self, named: list[int], country: str, year: int | None, facts: dict[str, str], how: str = SAME
    ) -> Match:
        rows = [row for row in named if _agree(self._countries[row], country)]
        if not rows:
            return OTHER_COUNTRY if named else NO_NAME
        if self._is_survey:  # A party keeps its number when it changes its name.
            rows = sorted({wave for row in rows for wave in self._waves[self._parties[row]]})
        # Of two years that are equally near, the later is taken: by then, the text was known.
        apart = {row: abs(year + 0.1 - then) if year and (then := self._years[row]) else 0 for row in rows}
        rows = [row for row in rows if round(apart[row]) <= MAX_YEARS_APART]
        if not rows:
            return Match(None, f"its nearest row is {min(apart.values()):.0f} years away")
        for field, value in facts.items():
            if len(rows) > 1 and field in self._table and not self._is_survey:
                rows = [
                    row for row in rows if name_key(self._table.at[row, field]) == name_key(value)
                ] or rows
        if len({self._parties[row] for row in rows}) > 1:
            return SEVERAL
        nearest = [row for row in rows if apart[row] == min(map(apart.__getitem__, rows))]
        if len(nearest) > 1:
            return NO_YEAR if len({self._years[row] for row in nearest}) > 1 else SEVERAL
        years = round(apart[nearest[0]])
        if years > NEAR_YEARS:
            return Match(nearest[0], f"{how}, {counted(years, 'year')} apart", in_doubt=True)
        return Match(nearest[0], how, in_doubt=how != SAME)


def _agree(country: str, other: str) -> bool:
    return country == other or not country or not other


def _year(cell: str) -> int | None:
    years = _YEAR.findall(cell)
    return int(years[-1]) if years else None
