"""Hansard XML as tables of speeches: TheyWorkForYou's, Westminster's, Ottawa's and Akoma Ntoso."""

import re
from typing import Any

from polscale_core.errors import PolScaleError
from polscale_core.readers.contents import Cells, Table
from polscale_core.readers.markup import paragraphs_in
from polscale_core.text.normal import tidy

_DATES = """//ExtractedItem[@Name='Date']/text() | //hs_TimeCode/@time | //FRBRWork/FRBRdate/@date
    | //speech[@speakername]/@id"""
_HEADINGS = """//major-heading | //minor-heading | //debateSection/heading | //SubjectOfBusinessTitle
    | //hs_8Question | //*[starts-with(name(), 'hs_2')]"""
_SPEECHES = "//speech[@speakername or from] | //Intervention | //hs_Para"
_NAMES = "PersonSpeaking", "Member", "from"
_NOT_SPOKEN = *_NAMES, "Number", "Uin", "ProceduralText", "FloorLanguage"


def read_hansard(root: Any) -> Table:
    """A speech runs from one member's name to the next. Only the first has the party: "Ann Lee (Leeds) (Lab):"."""
    if root.get("latest") == "no":
        raise PolScaleError("A later version of this day's report replaces it. Add that one instead.")
    date = root.xpath(f"string({_DATES})")
    sitting = {"date": day[0] if (day := re.search(r"\d{4}-\d\d-\d\d", date)) else str(date), "debate": ""}
    for remark in root.xpath("//speech/p[contains(@class, 'italic')]"):
        remark.clear()
    speeches, first_labels, headings = list[Cells](), dict[str, str](), set(root.xpath(_HEADINGS))
    for element in root.xpath(f"{_HEADINGS} | {_SPEECHES}"):
        if element in headings:
            sitting["debate"] = " ".join(paragraphs_in(element))
            continue
        named = next(element.iter(*_NAMES), None)
        label = element.get("speakername") if named is None else tidy("".join(named.itertext())).rstrip(": ")
        if label:
            speaker = tidy(element.xpath("string(.//@ContinuationText)") or label.partition("(")[0])
            party = re.search(r"(?:\) \(|, )([^(),]{1,12})\)$", first_labels.setdefault(speaker, label))
            speeches.append({"speaker": speaker, "party": party[1] if party else "", "text": "", **sitting})
            if person := element.get("person_id") or element.get("speakerid"):
                speeches[-1]["person_id"] = person
        for paragraph in paragraphs_in(element, _NOT_SPOKEN) if speeches else ():
            speeches[-1]["text"] += f"\n\n{paragraph.lstrip('.: ')}"
    if not speeches:
        raise PolScaleError("It is not a ParlaMint file or a Hansard that PolScale knows. Save it as CSV.")
    return Table(list(enumerate(speeches, 1)), "speech")
