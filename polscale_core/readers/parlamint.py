"""ParlaMint sittings (TEI XML) as tables of speeches, with their lists of speakers and parties."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.readers.sources import Source, parsing, skipping
from polscale_core.readers.tables import Table

_TEI, _XML = "{http://www.tei-c.org/ns/1.0}", "{http://www.w3.org/XML/1998/namespace}"
_COLUMNS = ["id", "text", "speaker", "party", "date", "role"]
_REMARKS = [f"{_TEI}{tag}" for tag in ("note", "kinesic", "vocal", "incident", "gap", "linkGrp")]
_ROOT = re.compile(rb"<(?:\w+:)?(TEI|teiCorpus|listPerson|listOrg|taxonomy)\b")
_PARTY_KINDS = ("parliamentaryGroup", "politicalParty")
_PARTY_ID = re.compile(r"(party|politicalParty|parliamentaryGroup|group)\.(.+)")


@dataclass(frozen=True)
class _Membership:
    organisation: str
    start: str
    end: str


class Parliament:
    """The people and parties in all the XML files of a job, and the sittings among those files."""

    def __init__(self, sources: list[Source], notices: list[Notice]) -> None:
        self.sittings: set[Source] = set()
        self._names: dict[str, str] = {}
        self._memberships: dict[str, list[_Membership]] = {}
        self._parties: dict[str, tuple[str, str]] = {}
        self._notices = notices
        lists = []
        for source in sources:
            with skipping(source.name, notices):
                with source.open() as stream:
                    start = stream.read(4096).replace(b"\0", b"")
                root = _ROOT.search(start)
                if root and root[1] != b"TEI":
                    self._learn(_parsed(source))
                    lists.append(source)
                elif root:
                    self.sittings.add(source)
                else:
                    raise PolScaleError("It is not a ParlaMint file. Save its texts as a CSV table.")
        for source in () if self.sittings else lists:
            notices.append(
                Notice(source.name, "It has no speeches. Add the ParlaMint sittings.", skipped=True)
            )

    def speeches(self, source: Source) -> Table:
        root = _parsed(source)
        self._learn(root)
        day = root.find(f".//{_TEI}setting/{_TEI}date")
        date = "" if day is None else (day.get("when") or day.get("from") or "")[:10]
        speeches = list(root.iter(f"{_TEI}u"))
        if not speeches:
            raise PolScaleError("It has no speeches. Check that it is a ParlaMint sitting.")
        rows, chaired, unknown = [], [], set()
        for number, speech in enumerate(speeches, 1):
            role = speech.get("ana", "").partition(" ")[0].lstrip("#")
            who = speech.get("who", "").lstrip("#")
            if role == "chair":
                chaired.append(number)
                continue
            if who and who not in self._names:
                unknown.add(who)
            text = "\n\n".join(_segments(speech))
            name, party = self._names.get(who, who), self._party(who, date)
            rows.append((number, [speech.get(f"{_XML}id", ""), text, name, party, date, role]))
        if unknown:
            message = f"{len(unknown)} speakers have no known party. Add the corpus's listPerson.xml file."
            self._notices.append(Notice(source.name, message))
        if not rows:
            raise PolScaleError("Only the chair speaks in it. Add other sittings.")
        left_out = {"The chair's remarks are procedure, not a party's position.": chaired}
        return Table(source.name, list(_COLUMNS), iter(rows), "speech", left_out)

    def _learn(self, root: Any) -> None:
        for person in root.iter(f"{_TEI}person"):
            who = person.get(f"{_XML}id", "")
            self._names[who] = _name(person) or who
            self._memberships[who] = [
                _Membership(
                    link.get("ref", "").lstrip("#"), link.get("from", "")[:10], link.get("to", "9")[:10]
                )
                for link in person.iter(f"{_TEI}affiliation")
                if link.get("role") in ("member", "representative")
            ]
        for party in root.iter(f"{_TEI}org"):
            if party.get("role") in _PARTY_KINDS:
                name = party.findtext(f"{_TEI}orgName[@full='abb']") or party.findtext(f"{_TEI}orgName")
                key = party.get(f"{_XML}id", "")
                self._parties[key] = party.get("role"), name or key

    def _party(self, who: str, date: str) -> str:
        """The speaker's party on that day: a parliamentary group before a party, then the latest joined."""
        found = []
        for link in self._memberships.get(who, []):
            if date and not (link.start <= date and date[: len(link.end)] <= link.end):
                continue
            if party := self._parties.get(link.organisation):
                found.append((party[0] == "parliamentaryGroup", link.start, party[1]))
            elif match := _PARTY_ID.fullmatch(link.organisation):
                found.append((match[1].lower().endswith("group"), link.start, match[2]))
        return max(found)[2] if found else ""


def _name(person: Any) -> str:
    if (name := person.find(f"{_TEI}persName")) is None:
        return ""
    pieces = [*name.iter(f"{_TEI}forename"), *name.iter(f"{_TEI}nameLink", f"{_TEI}surname")] or [name]
    return " ".join(" ".join(piece.text or "" for piece in pieces).split())


def _parsed(source: Source) -> Any:
    from lxml import etree

    # Entities and includes could name other files or addresses, so none is followed.
    parser = etree.XMLParser(
        resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True
    )
    with parsing("XML"):
        root = etree.fromstring(source.read().lstrip(), parser)
    etree.strip_elements(root, etree.Entity, with_tail=False)
    for remark in root.iter(*_REMARKS):
        remark.tail = f" {remark.tail or ''}"
    etree.strip_elements(root, *_REMARKS, with_tail=False)
    return root


def _segments(speech: Any) -> Iterator[str]:
    for segment in speech.findall(f"{_TEI}seg") or [speech]:
        # The annotated edition has an element for each token, and parts of contractions inside them.
        tokens = [
            token for token in segment.iter(f"{_TEI}w", f"{_TEI}pc") if token.getparent().tag != f"{_TEI}w"
        ]
        pieces = [
            "".join(token.itertext()).strip() + " " * (token.get("join") != "right") for token in tokens
        ]
        yield " ".join("".join(pieces or segment.itertext()).split())
