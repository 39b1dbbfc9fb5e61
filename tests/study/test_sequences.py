"""Random sequences of what an analyst does, against a plain model of what they meant."""

import io
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from polscale_core import PolScaleError, ReadOptions, open_study
from polscale_core.jobs import saving
from polscale_core.readers import Upload
from polscale_core.study.workspace import Workspace


@dataclass(frozen=True)
class Record:
    file: str
    content: str
    speaker: str = ""
    party: str = ""
    year: str = ""


def table(name, *rows):
    records = [
        Record(name, f"Speech {number} in table {name}", *row.split()) for number, row in enumerate(rows)
    ]
    lines = [f"{r.speaker},{r.party},{r.year},{r.content}\n" for r in records]
    return Upload("speeches.csv", "".join(["speaker,party,year,text\n", *lines]).encode()), records


def plain(name):
    return Upload(f"spd.{name[1:]}", f"The file {name}".encode()), [Record(name, f"The file {name}")]


FILES = {
    "a": table("a", "Ada Red 2019", "Ada Red 2020", "Bo Red 2019", "Cy Blue 2019", "Cy Blue 2020"),
    "b": table("b", "Ada Red 2019", "Di Blue 2019", "Di Blue 2020"),
    **{name: plain(name) for name in ("1txt", "2txt", "3md")},
}


@dataclass(frozen=True)
class Meant:
    records: frozenset = frozenset()
    removed: frozenset = frozenset()
    pooled_by: tuple = ("party",)
    year: str = ""
    labels: dict = field(default_factory=dict)

    def text_of(self, record):
        return getattr(record, self.pooled_by[0]) if self.pooled_by and record.party else record

    def texts(self):
        found = defaultdict(set)
        for record in self.records - self.removed:
            if not self.year or record.year in ("", self.year):
                found[self.text_of(record)].add(record)
        return found


class Analyst(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.workspace, self.meant, self.past = Workspace(Path(self.folder.name)), Meant(), []

    def teardown(self):
        self.folder.cleanup()

    def do(self, change, **meant):
        self.workspace.change(
            lambda study: replace(study, parties=replace(study.parties, texts=change(study.parties.texts)))
        )
        self.past.append(self.meant)
        self.meant = replace(self.meant, **meant)

    def shown(self):
        texts = self.workspace.study.parties.texts.read().corpus.texts
        return {frozenset(part.content for part in text.parts): text for text in texts}

    def pick(self, number):
        key, records = sorted(self.meant.texts().items(), key=lambda item: str(item[0]))[
            number % len(self.meant.texts())
        ]
        return key, self.shown()[frozenset(record.content for record in records)]

    @initialize()
    def start(self):
        options = ReadOptions(group_by=("party",), language="en")
        self.do(
            lambda texts: replace(texts, options=options).adding([FILES["a"][0]]),
            records=frozenset(FILES["a"][1]),
        )
        self.past.clear()

    @rule(name=st.sampled_from(sorted(FILES)))
    def upload(self, name):
        upload, records = FILES[name]
        self.do(
            lambda texts: texts.adding([upload]),
            records=self.meant.records | {*records},
            removed=self.meant.removed - {*records},
        )

    @rule(name=st.sampled_from(sorted(FILES.keys() - {"a"})))
    def remove_file(self, name):
        upload, records = FILES[name]
        labels = {key: label for key, label in self.meant.labels.items() if key not in records}
        self.do(
            lambda texts: texts.without_files([upload.id]),
            records=self.meant.records - {*records},
            labels=labels,
        )

    @precondition(lambda self: self.meant.texts())
    @rule(
        number=st.integers(0, 9), label=st.sampled_from(["spd", "Red", "Mine", "Other"]), fresh=st.booleans()
    )
    def rename(self, number, label, fresh):
        key, text = self.pick(number)
        label = f"Name {len(self.past)} {len(self.meant.labels)}" if fresh else label
        is_taken = any(other.label == label for other in self.shown().values() if other.id != text.id)
        try:
            self.do(lambda texts: texts.renaming(text.id, label), labels=self.meant.labels | {key: label})
            assert not is_taken
        except PolScaleError:
            assert is_taken

    @precondition(lambda self: len(self.meant.texts()) > 1)
    @rule(number=st.integers(0, 9))
    def remove(self, number):
        key, text = self.pick(number)
        gone = {record for record in self.meant.records if self.meant.text_of(record) == key}
        self.do(lambda texts: texts.removing(text.id), removed=self.meant.removed | gone)

    def has_rows(self, year):
        return any(record.year == year for record in self.meant.records)

    @precondition(lambda self: self.has_rows("2019") or self.has_rows("2020"))
    @rule(columns=st.sampled_from([("party",), ("speaker",), ()]))
    def pool(self, columns):
        self.do(lambda texts: texts.reading(group_by=columns), pooled_by=columns)

    @precondition(lambda self: {*FILES["a"][1]} <= self.meant.records)
    @rule(year=st.sampled_from(["", "2019", "2020"]))
    def filter(self, year):
        self.do(lambda texts: texts.reading(filters=(("year", (year,)),) if year else ()), year=year)

    @precondition(lambda self: self.past)
    @rule()
    def undo(self):
        self.workspace.undo()
        self.meant = self.past.pop()

    @rule()
    def restart(self):
        self.workspace, self.past = Workspace(self.workspace.folder), []

    @precondition(lambda self: self.meant.texts())
    @rule(everything=st.booleans())
    def save_and_open(self, everything):
        stream, meant = io.BytesIO(), self.meant
        saving.save_study(self.workspace.study, stream, everything=everything)
        opened = open_study(Upload("study", stream.getvalue())).parties.texts
        if not everything:
            used = meant.texts()
            labels = {key: label for key, label in meant.labels.items() if key in used}
            meant = Meant(frozenset().union(*used.values()), pooled_by=meant.pooled_by, labels=labels)
        self.do(lambda _: opened, **vars(meant))

    @invariant()
    def the_texts_are_what_was_meant(self):
        shown, meant = self.shown(), self.meant.texts()
        contents = {key: frozenset(record.content for record in records) for key, records in meant.items()}
        assert set(shown) == set(contents.values())
        assert len({text.label for text in shown.values()}) == len(shown)
        for key, label in self.meant.labels.items():
            if key in meant:
                assert shown[contents[key]].label.partition(" (")[0] == label
        for key in meant.keys() - self.meant.labels.keys():
            assert not shown[contents[key]].label.startswith(("Name", "Mine", "Other"))


def test_edits_mean_the_same_in_any_order(monkeypatch):
    monkeypatch.setattr(saving, "analyses", lambda work: [])  # Only the texts matter here.
    Analyst.TestCase.settings = settings(max_examples=30, stateful_step_count=20)
    Analyst.TestCase().runTest()
