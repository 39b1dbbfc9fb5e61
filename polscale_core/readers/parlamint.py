"""ParlaMint sittings as tables of speeches. Both editions keep the speakers and parties in other files."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.plurals import counted
from polscale_core.readers.columns import column_key
from polscale_core.readers.contents import Cells, Table, attempted, only
from polscale_core.readers.decoding import decode
from polscale_core.readers.delimited import read_delimited
from polscale_core.readers.markup import paragraphs_in, parsed_xml
from polscale_core.readers.sources import Source
from polscale_core.text.normal import tidy

_ID = "{http://www.w3.org/XML/1998/namespace}id"
_LIST = re.compile(rb"<(?:\w+:)?(?:teiCorpus|listPerson|listOrg|taxonomy)\b")
_SITTING = re.compile(rb"<(?:\w+:)?TEI\b")
_COUNTRY = re.compile(r"ParlaMint-([A-Z]{2}(?:-[A-Z]{2})?)(?![A-Z])")
_SPEAKER_TABLE = re.compile(r"(ParlaMint-.+?)(-ana)?-meta(-en)?")
_NO_SITTINGS = "It has no speeches. Add the ParlaMint sittings."
_FACTS = {"speaker": "speakername", "party": "speakerparty", "role": "speakerrole", "debate": "agenda"}
_REMARKS = "note", "kinesic", "vocal", "incident", "gap", "linkGrp"
_PARTY_ID = re.compile(r"(party|politicalParty|parliamentaryGroup|group)\.(.+)")
_CHAIR = re.compile(
    r"chair|pr(?:ä|æ|e|é)[sz]id|p[rř]eds|przewod|voorz|form[ae]nd|talman|elnök|puhem|forseti|предс|голов|πρόεδρ|başkan",
    re.I,
)


class Lists:
    """The files that name the speakers and parties."""

    def __init__(self) -> None:
        self.entries: defaultdict[str, dict[str, Any]] = defaultdict(dict)  # People and parties, by country.
        self.tables: dict[str, Source] = {}  # The text edition's table of speakers, by sitting.
        self.names: list[str] = []

    def taking(self, sources: list[Source]) -> list[Source | Notice]:
        """Keep the lists among `sources`, and give back the other files."""
        others = [found for source in sources for found in attempted(source.name, self._take(source))]
        if not any(each.suffix == ".xml" or each.stem in self.tables for each in only(Source, others)):
            others += [Notice(name, _NO_SITTINGS, skipped=True) for name in self.names]
        return others

    def _take(self, source: Source) -> Iterator[Source]:
        if table := _SPEAKER_TABLE.fullmatch(source.stem):
            if not table[2] and (table[3] or table[1] not in self.tables):  # The English one names the chair.
                self.tables[table[1]] = source
        elif source.suffix == ".xml" and _LIST.search(_SITTING.split(source.start().replace(b"\0", b""))[0]):
            self.entries[_country(source)] |= _entries(parsed_xml(source.read()))
        else:
            yield source
            return
        self.names.append(source.name)


def _country(source: Source) -> str:
    found = _COUNTRY.search(source.stem + source.start().decode("latin-1"))
    return found[1] if found else ""


def _entries(root: Any) -> dict[str, Any]:
    return {entry.get(_ID, ""): entry for entry in root.iter("person", "org")}


def _table(source: Source, speeches: list[Cells]) -> Table:
    country = _country(source)
    place = {"country": country, "parliament": f"ParlaMint-{country}"} if country else {}
    return Table(list(enumerate((cells | place for cells in speeches), 1)), "speech")


def is_text_edition(source: Source, lists: Lists) -> bool:
    return source.stem in lists.tables or bool(re.match(rb"\W*ParlaMint-\S+\t", source.start()))


def read_text_edition(source: Source, lists: Lists) -> Iterator[Table | Notice]:
    """Each line has a speech's id, a tab and its words."""
    if not (speakers := lists.tables.get(source.stem)):
        raise PolScaleError(f"Its speakers are in another file. Add {source.stem}-meta-en.tsv or -meta.tsv.")
    rows = read_delimited(speakers).whole_rows()
    table = [{column_key(name): cell.strip("- ") for name, cell in cells.items()} for cells in rows]
    known, speeches = {cells.get("id"): cells for cells in table}, []
    for key, words in re.findall(r"(?m)^(\S+)\t(.*)", decode(source.read())):
        cells = known.get(key, {})
        facts = {name: cells.get(column, "") for name, column in _FACTS.items()}
        facts["role"] = "chair" if _CHAIR.match(facts["role"]) else facts["role"]
        text = tidy(re.sub(r"\[\[.*?\]\]", " ", words))
        facts["date"] = cells.get("date") or cells.get("from", "")
        speeches.append({"id": key, "text": text, **facts})
    if not any(cells["id"] in known for cells in speeches):
        raise PolScaleError(f"No line starts with an id from {speakers.name} and a tab. Download both again.")
    if not any(cells["role"] == "chair" for cells in speeches) and not speakers.stem.endswith("-en"):
        yield Notice("", "No chair was recognised, so none was left out. Add its -meta-en.tsv file.")
    yield _table(source, speeches)


def read_sitting(source: Source, root: Any, lists: Lists) -> Iterator[Table | Notice]:
    entries = ChainMap(_entries(root), lists.entries.get(_country(source), {}), lists.entries.get("", {}))
    date = root.xpath("string((//setting/date/@when | //setting/date/@from)[1])")[:10]
    speeches, unknown = [], set()
    for speech in root.findall(".//u"):
        role, who = speech.get("ana", "").partition(" ")[0].lstrip("#"), speech.get("who", "").lstrip("#")
        facts = {"speaker": who, "party": "", "date": date, "role": role}
        if who in entries:
            facts |= {"speaker": _name(entries[who]) or who, "party": _party(entries[who], date, entries)}
        elif who and role != "chair":
            unknown.add(who)
        # The annotated edition has an element for each token, and parts of contractions inside them.
        for token in speech.xpath(".//*[self::w or self::pc][not(parent::w)]"):
            token.text = "".join(token.itertext()).strip()
            token.tail, token[:] = "" if token.get("join") == "right" else " ", []
        text = "\n\n".join(paragraphs_in(speech, _REMARKS))
        speeches.append({"id": speech.get(_ID, ""), "text": text, **facts})
    if unknown:
        yield Notice(
            "", f"No party is known for {counted(len(unknown), 'speaker')}. Add the corpus's listPerson.xml."
        )
    yield _table(source, speeches)


def _party(person: Any, date: str, entries: Mapping[str, Any]) -> str:
    """The speaker's party on that day: a parliamentary group before a party, then the latest joined."""
    found = []
    for link in person.xpath("affiliation[@role='member' or @role='representative']"):
        key, start, end = link.get("ref", "").lstrip("#"), link.get("from", "")[:10], link.get("to", "9")[:10]
        if date and (date < start or date[: len(end)] > end):
            continue
        if key in entries and (party := entries[key]).get("role") in ("parliamentaryGroup", "politicalParty"):
            name = party.findtext("orgName[@full='abb']") or party.findtext("orgName")
            found.append((party.get("role") == "parliamentaryGroup", start, name or key))
        elif match := _PARTY_ID.fullmatch(key):
            found.append((match[1].lower().endswith("group"), start, match[2]))
    return max(found)[2] if found else ""


def _name(person: Any) -> str:
    forenames = person.xpath("persName[1]/forename/text()")
    surnames = person.xpath("persName[1]/*[self::nameLink or self::surname]/text()")
    return tidy(" ".join(forenames + surnames) or person.findtext("persName", ""))
