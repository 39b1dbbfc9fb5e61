import pandas as pd
import pytest

from polscale_core.analysis.camps import NameEdit, NameSettings, edits_from_list, edits_from_table, name_table
from polscale_core.errors import PolScaleError


def edited(corpus, change, settings=None):
    """Mentions by name after `change` has altered the table, and the new settings."""
    settings = settings or NameSettings()
    table = name_table(corpus, settings).set_index("name", drop=False)
    table = table.astype(object)
    if (changed := change(table)) is not None:
        table = changed
    settings = NameSettings(edits=edits_from_table(table.reset_index(drop=True), corpus, settings))
    after = name_table(corpus, settings)
    assert set(edits_from_table(after, corpus, settings)) == set(settings.edits)
    return after[after["include"]].set_index("name")["mentions"], settings


def setting(name, column, value):
    def change(table):
        table.loc[name, column] = value

    return change


@pytest.fixture(scope="module")
def before(news):
    counts, settings = edited(news, lambda table: None)
    assert settings.edits == ()
    return counts


def test_rename_keeps_a_shared_surname_shared(news, before):
    after, _ = edited(news, setting("Martin Ashgrove", "name", "The Mayor"))
    assert after.to_dict() == before.rename({"Martin Ashgrove": "The Mayor"}).to_dict()


@pytest.mark.parametrize(
    "change",
    [
        setting("Lena Quist", "name", "Judith Okrand"),
        setting("Judith Okrand", "spellings", "Okrand; Lena Quist"),
    ],
)
def test_merge(news, before, change):
    after, _ = edited(news, change)
    assert "Lena Quist" not in after
    assert after["Judith Okrand"] == before["Judith Okrand"] + before["Lena Quist"]


@pytest.mark.parametrize(
    "change",
    [setting("Ruth Ashgrove", "include", False), lambda table: table.drop("Ruth Ashgrove")],
)
def test_an_excluded_persons_mentions_go_to_nobody(news, before, change):
    after, settings = edited(news, change)
    assert after.to_dict() == before.drop("Ruth Ashgrove").to_dict()
    assert edited(news, setting("Ruth Ashgrove", "include", True), settings)[0].to_dict() == before.to_dict()


def test_add_and_remove_spellings(news):
    after, settings = edited(news, setting("new", "name", "Averil Rovers"))
    assert after["Averil Rovers"] == 3
    after, _ = edited(news, setting("Marco Bellandi", "spellings", "Marco Bellandi"), settings)
    assert (after["Averil Rovers"], after["Marco Bellandi"]) == (3, 2)


def test_split(corpus_of):
    corpus = corpus_of("David Davis said no. " * 3, "David Davies said yes. Davies left.")
    assert name_table(corpus)["name"].tolist() == ["David Davis"]
    after, _ = edited(corpus, setting("new", "name", "David Davies"))
    assert after.to_dict() == {"David Davis": 3, "David Davies": 2}


def test_uploaded_lists():
    headed = pd.DataFrame({"Name": ["A B", "C D", None], "Aliases": ["AB|Bee", None, "x"]})
    assert edits_from_list(headed) == (NameEdit("A B", ("AB", "Bee")), NameEdit("C D"))
    assert edits_from_list(pd.DataFrame({"column 1": ["A B"]})) == (NameEdit("A B"),)
    with pytest.raises(PolScaleError, match="no names"):
        edits_from_list(pd.DataFrame({"name": [" "]}))
