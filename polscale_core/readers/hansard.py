"""Hansard XML, from TheyWorkForYou and from the parliaments of the UK and Canada, as tables of speeches."""

import re
from collections.abc import Iterator
from typing import Any

from polscale_core.errors import PolScaleError
from polscale_core.readers.contents import CHAIR, Cells, Table
from polscale_core.readers.markup import paragraphs_in
from polscale_core.text.normal import tidy

_CHAIR = re.compile(
    r"(?:The|Mrs?\.?|Madam|Le|La) (?:\w+ ){0,2}(?:Speaker|Chair(?:man)?|Presiding Officer|(?:vice-)?président(?:e)?)\b"
)
_NOT_SPOKEN = "PersonSpeaking", "Member", "Number", "Uin", "ProceduralText", "FloorLanguage"
_DATES = "//speech/@id | //ExtractedItem[@Name='Date']/text() | //hs_TimeCode/@time"


def read_hansard(name: str, root: Any) -> Table:
    if root.get("latest") == "no":
        raise PolScaleError("A later version of this day's report replaces it. Add that one instead.")
    date = next(iter(root.xpath(_DATES)), "")
    date = day[0] if (day := re.search(r"\d{4}-\d\d-\d\d", date)) else str(date)
    speeches = list(_they_work_for_you(root)) or _official(root)
    if not speeches:
        raise PolScaleError("It is not a ParlaMint file or a Hansard. Save its texts as a CSV table.")
    rows = (CHAIR if _CHAIR.match(cells["speaker"]) else cells | {"date": date} for cells in speeches)
    return Table.of(name, enumerate(rows, 1), "speech")


def _they_work_for_you(root: Any) -> Iterator[Cells]:
    debate = ""
    for element in root.xpath("major-heading | minor-heading | speech[@speakername]"):
        for remark in element.xpath("p[contains(@class, 'italic')]"):
            element.remove(remark)
        text = "\n\n".join(paragraphs_in(element))
        if element.tag == "speech":
            person = element.get("person_id") or element.get("speakerid", "")
            yield {"speaker": element.get("speakername"), "person_id": person, "debate": debate, "text": text}
        else:
            debate = text


def _official(root: Any) -> list[Cells]:
    """A speech runs from one member's name to the next. Only the first has the party: "Ann Lee (Leeds) (Lab):"."""
    speeches, first_headings = [], dict[str, str]()
    for element in root.xpath("//Intervention | //hs_Para"):
        if (label := next(element.iter("PersonSpeaking", "Member"), None)) is not None:
            heading = tidy("".join(label.itertext())).rstrip(": ")
            speaker = tidy(label.get("ContinuationText") or heading.partition("(")[0])
            party = re.search(r"(?:\) \(|, )([^(),]{1,12})\)$", first_headings.setdefault(speaker, heading))
            speeches.append({"speaker": speaker, "party": party[1] if party else "", "text": ""})
        for paragraph in paragraphs_in(element, _NOT_SPOKEN) if speeches else ():
            speeches[-1]["text"] += f"\n\n{paragraph.lstrip('.: ')}"
    return speeches
