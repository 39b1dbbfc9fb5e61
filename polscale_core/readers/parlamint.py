"""ParlaMint sittings (TEI XML) as tables of speeches, with their lists of speakers and parties."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.readers.contents import Row, Table
from polscale_core.readers.failures import attempted, only, parsing
from polscale_core.readers.sources import Source

_TEI, _XML = "{http://www.tei-c.org/ns/1.0}", "{http://www.w3.org/XML/1998/namespace}"
_REMARKS = [f"{_TEI}{tag}" for tag in ("note", "kinesic", "vocal", "incident", "gap", "linkGrp")]
_ROOT = re.compile(rb"<(?:\w+:)?(TEI|teiCorpus|listPerson|listOrg|taxonomy)\b")
_PARTY_KINDS = ("parliamentaryGroup", "politicalParty")
_PARTY_ID = re.compile(r"(party|politicalParty|parliamentaryGroup|group)\.(.+)")


@dataclass(frozen=True)
class Parliament:
    """The elements that describe people and parties, by their ids."""

    entries: dict[str, Any] = field(default_factory=dict)


def with_lists(sources: list[Source]) -> tuple[Parliament, list[Source], list[Notice]]:
    """What the lists of people and parties say, the files that are not such lists, and notices."""
    entries: dict[str, Any] = {}
    others, lists, notices = [], [], []
    for source in sources:
        found = list(attempted(source.name, _list_in(source)))
        notices += only(Notice, found)
        for each in only(dict, found):
            entries |= each
            lists.append(source)
        if not found:
            others.append(source)
    if not any(source.suffix == ".xml" for source in others):
        notices += [
            Notice(each.name, "It has no speeches. Add the ParlaMint sittings.", True) for each in lists
        ]
    return Parliament(entries), others, notices


def _list_in(source: Source) -> Iterator[dict[str, Any]]:
    if (
        source.suffix == ".xml"
        and (root := _ROOT.search(source.start().replace(b"\0", b"")))
        and root[1] != b"TEI"
    ):
        yield _entries(_parsed(source))


def _entries(root: Any) -> dict[str, Any]:
    return {entry.get(f"{_XML}id", ""): entry for entry in root.iter(f"{_TEI}person", f"{_TEI}org")}


def read_sitting(source: Source, parliament: Parliament) -> Iterator[Table | Notice]:
    if not _ROOT.search(source.start().replace(b"\0", b"")):
        raise PolScaleError("It is not a ParlaMint file. Save its texts as a CSV table.")
    root = _parsed(source)
    entries = parliament.entries | _entries(root)
    day = root.find(f".//{_TEI}setting/{_TEI}date")
    date = "" if day is None else (day.get("when") or day.get("from") or "")[:10]
    rows: list[Row] = []
    unknown = set()
    for number, speech in enumerate(root.iter(f"{_TEI}u"), 1):
        role = speech.get("ana", "").partition(" ")[0].lstrip("#")
        who = speech.get("who", "").lstrip("#")
        if role == "chair":
            rows.append((number, "The chair's remarks are procedure, not a party's position."))
            continue
        cells = {
            "id": speech.get(f"{_XML}id", ""),
            "text": "\n\n".join(_segments(speech)),
            "speaker": who,
            "party": "",
        }
        if who in entries:
            cells |= {"speaker": _name(entries[who]) or who, "party": _party(entries[who], date, entries)}
        elif who:
            unknown.add(who)
        rows.append((number, cells | {"date": date, "role": role}))
    table = Table.of(source.name, rows, "speech")
    if not table.sample:
        raise PolScaleError("It has no speeches, or only the chair's. Add other ParlaMint sittings.")
    if unknown:
        yield Notice(
            source.name, f"{len(unknown)} speakers have no known party. Add the corpus's listPerson.xml file."
        )
    yield table


def _party(person: Any, date: str, entries: dict[str, Any]) -> str:
    """The speaker's party on that day: a parliamentary group before a party, then the latest joined."""
    found = []
    for link in person.iter(f"{_TEI}affiliation"):
        key, start, end = link.get("ref", "").lstrip("#"), link.get("from", "")[:10], link.get("to", "9")[:10]
        if link.get("role") not in ("member", "representative") or (
            date and (date < start or date[: len(end)] > end)
        ):
            continue
        if key in entries and (party := entries[key]).get("role") in _PARTY_KINDS:
            name = party.findtext(f"{_TEI}orgName[@full='abb']") or party.findtext(f"{_TEI}orgName")
            found.append((party.get("role") == "parliamentaryGroup", start, name or key))
        elif match := _PARTY_ID.fullmatch(key):
            found.append((match[1].lower().endswith("group"), start, match[2]))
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
            "".join(token.itertext()).strip() + ("" if token.get("join") == "right" else " ")
            for token in tokens
        ]
        yield " ".join("".join(pieces or segment.itertext()).split())
