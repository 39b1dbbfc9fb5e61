from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from polscale_core.analysis.camps import (
    Camp,
    NameEdit,
    NameSettings,
    edits_adding,
    edits_from_list,
    edits_from_table,
    name_table,
    split_names,
    with_list,
)
from polscale_core.errors import PolScaleError


class Analyst:
    """Changes one cell at a time, as the page does."""

    def __init__(self, corpus, settings=None):
        self.corpus, self.settings = corpus, settings or NameSettings()

    @property
    def table(self):
        return name_table(self.corpus, self.settings).set_index("name", drop=False).astype(object)

    @property
    def counts(self):
        table = self.table
        return table["mentions"][table["include"].astype(bool)].to_dict()

    def submit(self, table):
        self.settings = replace(self.settings, edits=edits_from_table(table, self.corpus, self.settings))
        assert edits_from_table(self.table, self.corpus, self.settings) == self.settings.edits
        return self

    def type(self, name, column, value):
        table = self.table
        table.loc[name, column] = value
        return self.submit(table)

    def add(self, name):
        return self.type("new row", "name", name)

    def delete(self, name):
        return self.submit(self.table.drop(name))

    def spellings(self, name):
        return self.table.loc[name, "spellings"]


@pytest.fixture
def analyst(news):
    return Analyst(news)


@pytest.fixture(scope="module")
def before(news):
    return Analyst(news).counts


def without(counts, *names):
    return {name: count for name, count in counts.items() if name not in names}


@pytest.mark.parametrize("new", ["The Mayor", "Harbour", "Martin Thorsby"])
def test_a_new_name_changes_no_count(analyst, before, new):
    analyst.type("Martin Ashgrove", "name", new)
    assert analyst.counts == without(before, "Martin Ashgrove") | {new: before["Martin Ashgrove"]}
    assert analyst.table.loc[new, "id"] == "Martin Ashgrove"


def test_a_renamed_row_that_is_deleted_stays_out(analyst, before):
    analyst.type("Ruth Ashgrove", "name", "The Whip").delete("The Whip")
    assert analyst.counts == without(before, "Ruth Ashgrove")
    assert analyst.type("The Whip", "include", True).counts["The Whip"] == before["Ruth Ashgrove"]


def test_a_removed_surname_goes_to_no_namesake(analyst, news, before):
    analyst.type("Martin Ashgrove", "spellings", "Martin Ashgrove")
    in_full = sum(text.content.count("Martin Ashgrove") for text in news.texts)
    assert in_full < before["Martin Ashgrove"]
    assert analyst.counts == before | {"Martin Ashgrove": in_full}


@pytest.mark.parametrize("by_spelling", [False, True])
def test_namesakes_who_are_merged_and_split_get_their_own_back(analyst, before, by_spelling):
    if by_spelling:
        analyst.type("Ruth Ashgrove", "spellings", "Ashgrove; Martin Ashgrove")
    else:
        analyst.type("Martin Ashgrove", "name", "Ruth Ashgrove")
    both = before["Ruth Ashgrove"] + before["Martin Ashgrove"]
    assert analyst.counts == without(before, "Martin Ashgrove") | {"Ruth Ashgrove": both}
    assert analyst.type("Ruth Ashgrove", "name", "The Ashgroves").counts["The Ashgroves"] == both
    analyst.add("Martin Ashgrove").type("The Ashgroves", "name", "Ruth Ashgrove")
    assert analyst.counts == before


def test_people_whom_the_finder_merged_are_split(corpus_of):
    analyst = Analyst(corpus_of("David Davis said no. " * 3, "David Davies said yes. Davies left."))
    assert analyst.counts == {"David Davis": 5}
    assert analyst.add("David Davies").counts == {"David Davis": 3, "David Davies": 2}


@pytest.mark.parametrize("listed_only", [False, True])
def test_an_added_person_is_placed_though_outside_the_top(news, before, listed_only):
    *leading, rarest = before
    settings = NameSettings(top=5)
    if listed_only:
        settings = with_list(settings, pd.DataFrame({"name": [*leading, rarest]}))
    assert rarest not in set(split_names(news, settings).table["name"])
    shown = split_names(news, replace(settings, edits=edits_adding(rarest, news, settings))).table["name"]
    assert set(shown) == {*leading[:5], rarest}


def test_a_new_person_is_added_and_forgotten(analyst, before):
    assert analyst.add("Port Averil").counts.keys() - before.keys() == {"Port Averil"}
    assert analyst.delete("Port Averil").settings.edits == () and analyst.counts == before


def test_a_name_or_spelling_without_letters_finds_nothing(analyst, before):
    analyst.add("-").add("...").type("Lena Quist", "spellings", "Lena Quist; Quist; ?; (")
    assert analyst.counts == before | {"-": 0, "...": 0}


def changes(analyst, one, other):
    """Edits of one or two people, each with the edit that undoes it."""
    spelled, new = analyst.spellings(one), f"Called {one[::-1]}"
    return [
        ((one, "name", new), (new, "name", one)),
        ((one, "include", False), (one, "include", True)),
        ((one, "spellings", one), (one, "spellings", spelled)),
        ((one, "spellings", f"{spelled}; Nobody{len(one)}{one[0]}"), (one, "spellings", spelled)),
        ((other, "name", one), (one, "spellings", spelled)),
        ((one, "spellings", f"{spelled}; {other}"), (one, "spellings", spelled)),
    ]


@pytest.mark.parametrize("seed", range(6))
def test_edits_touch_nobody_else_commute_and_can_be_undone(news, before, seed):
    random, analyst = np.random.default_rng(seed), Analyst(news)
    pairs = random.permutation(list(before)[:12]).reshape(-1, 2).tolist()
    steps = [changes(analyst, *pair)[kind] for pair, kind in zip(pairs, random.permutation(6), strict=True)]
    for pair, (edit, _) in zip(pairs, steps, strict=True):
        others = without(analyst.counts, *pair)
        assert without(analyst.type(*edit).counts, *pair, edit[2]) == others

    reordered = Analyst(news)
    for step in random.permutation(len(steps)):
        reordered.type(*steps[step][0])
    assert reordered.counts == analyst.counts

    for step in random.permutation(len(steps)):
        analyst.type(*steps[step][1])
    assert analyst.counts == before
    assert analyst.settings.edits == ()


def test_edits_without_an_id_still_rename_merge_and_add(news, before):
    edits = (NameEdit("The Premier", ("Helena Varrow", "Lena Quist")), NameEdit(list(before)[-1]))
    table = split_names(news, NameSettings(edits=edits, top=3)).table.set_index("name")
    assert table["mentions"]["The Premier"] >= before["Helena Varrow"] + before["Lena Quist"]
    assert len(table) == 4


def test_a_list_keeps_edits_and_camps(analyst, news, before):
    analyst.type("Helena Varrow", "name", "The Premier").type("Tomas Renwick", "include", False)
    camps = (Camp("Ins", ("Helena Varrow",)), Camp("Outs", ("Upland",)))
    listed = pd.DataFrame({"name": ["Helena Varrow", "Tomas Renwick", "Daniel Thorsby", "Sofia Merrow"]})
    table = split_names(news, with_list(replace(analyst.settings, camps=camps), listed)).table
    assert dict(zip(table["name"], table["camp"], strict=True)) == {
        "The Premier": "Ins",
        "Daniel Thorsby": "Outs",
        "Sofia Merrow": "Outs",
    }


def test_uploaded_lists():
    headed = pd.DataFrame({"Name": ["A B", "C D", None], "Aliases": ["AB|Bee", None, "x"]})
    assert edits_from_list(headed) == (NameEdit("A B", ("AB", "Bee")), NameEdit("C D"))
    assert edits_from_list(pd.DataFrame({"column 1": ["A B"]})) == (NameEdit("A B"),)
    with pytest.raises(PolScaleError, match="no names"):
        edits_from_list(pd.DataFrame({"name": [" "]}))
