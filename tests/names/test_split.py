import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter

from polscale_core.analysis.camps import Camp, NameEdit, NameSettings, split_names
from polscale_core.corpus import Corpus
from polscale_core.errors import PolScaleError
from polscale_core.people import finding

HARBOUR = {"Varrow", "Renwick", "Brandmere", "Martin Ashgrove", "Delacourt", "Westlund", "Korrin"}
UPLAND = {"Thorsby", "Ruth Ashgrove", "Oort", "Castellane", "Pellam", "Merrow", "Halloway"}


def clear_members(split, camp):
    names = split.table.query("camp == @camp and not unclear")["name"]
    return {name if "Ashgrove" in name else name.split()[-1] for name in names}


def test_the_example_splits_into_its_parties(split):
    assert split.camps == ("Helena Varrow camp", "Daniel Thorsby camp")
    assert [clear_members(split, camp) for camp in split.camps] == [HARBOUR, UPLAND]
    assert split.two_camps
    assert split.table["blocks_kept"].min() > 0
    assert set(split.table.query("camp == ''")["name"]) >= {"Anna Pirelle"}


@pytest.mark.parametrize("words", [("Upland", "Harbour"), ("upland", "harbour"), ("Pellam", "Nadia Korrin")])
@pytest.mark.parametrize("as_published", [False, True])
def test_camp_words_name_and_orient_the_sides(news, words, as_published):
    camps = (Camp("Hills", (words[0], "unheard")), Camp("Coast", (words[1],)))
    split = split_names(news, NameSettings(camps=camps, as_published=as_published))
    side = split.table.set_index("name")
    assert side.loc["Daniel Thorsby", "camp"] == "Hills" and side.loc["Daniel Thorsby", "loading"] > 0
    assert side.loc["Tomas Renwick", "camp"] == "Coast"
    assert any("unheard" in notice.message for notice in split.notices)


def test_a_known_member_stays_in_their_camp(news):
    camps = (Camp("Hills", ("Upland", "Helena Varrow")), Camp("Coast", ("Harbour",)))
    assert (
        split_names(news, NameSettings(camps=camps)).table.set_index("name")["camp"]["Helena Varrow"]
        == "Hills"
    )


@pytest.mark.parametrize("axis", [1, 2])
@pytest.mark.parametrize("beta", [0, 0.4])
def test_as_published_is_the_papers_method(invented, axis, beta):
    corpus, settings = invented(0, 0.9)
    split = split_names(corpus, replace(settings, as_published=True, block="article", axis=axis, beta=beta))
    counts = np.array([[text.content.count(name) for name in split.table["name"]] for text in corpus.texts])
    centroid = counts.mean(axis=0)
    counts = counts[counts @ centroid / np.linalg.norm(counts, axis=1) / np.linalg.norm(centroid) >= beta]
    d = counts - counts.mean(axis=0)
    w = np.where((counts[:, :, None] > 0) & (counts[:, None, :] > 0), 0.2, 0.8)
    variance = np.einsum("kij,ki->ij", w, d**2)
    expected = np.einsum("kij,ki,kj->ij", w, d, d) / np.sqrt(variance * variance.T)
    assert split.blocks_kept == len(counts)
    assert split.correlation.to_numpy() == pytest.approx(expected)
    assert abs(np.linalg.eigh(expected)[1][:, -axis] @ split.table["loading"]) == pytest.approx(1)


def test_as_published_someone_without_blocks_has_no_camp(news):
    table = split_names(news, NameSettings(as_published=True)).table
    silenced = table[table["blocks_kept"] == 0]
    assert len(silenced) and (silenced["camp"] == "").all() and (silenced["loading"] == 0).all()


@pytest.mark.parametrize("sizes", [(6, 6), (12, 12), (2, 2)])
@pytest.mark.parametrize("seed", range(3))
def test_planted_camps_are_found(invented, seed, sizes):
    split = split_names(*invented(seed, 0.92, sizes))
    assert split.two_camps
    assert split.table.groupby(split.table["name"].str[4])["camp"].nunique().tolist() == [1, 1]
    assert split.table["camp"].nunique() == 2


@pytest.mark.parametrize("seed", range(3))
def test_unequal_camps_misplace_at_most_one_minor_member(invented, seed):
    table = split_names(*invented(seed, 0.92, (9, 3))).table
    wrong = table[(table["name"].str[4] == "R") != (table["camp"] == "Ann Rason camp")]
    assert len(wrong) <= 1 and (wrong["mentions"] < table["mentions"].median()).all()


@pytest.mark.parametrize("seed", range(10))
def test_names_at_random_have_no_structure(invented, seed):
    split = split_names(*invented(seed, 0.5))
    assert not split.two_camps and split.table["unclear"].all()
    assert "no two-camp structure" in split.notices[0].message


@pytest.mark.parametrize("as_published", [False, True])
@pytest.mark.parametrize("alpha", [0, 1])
@pytest.mark.parametrize("beta", [0, 0.55])
@pytest.mark.parametrize("top", [2, 3, 200])
def test_extreme_settings_give_numbers(news, as_published, alpha, beta, top):
    split = split_names(news, NameSettings(as_published=as_published, alpha=alpha, beta=beta, top=top))
    assert not split.table.isna().any(axis=None) and np.isfinite(split.correlation).all(axis=None)


def test_sliders_keep_their_meaning(news, split):
    kept = [split_names(news, NameSettings(beta=beta)).blocks_kept for beta in (0, 0.3, 0.5)]
    assert kept[0] > kept[1] > kept[2]
    assert not np.allclose(
        split_names(news, NameSettings(alpha=0.2)).table["loading"], split.table["loading"]
    )


def test_article_order_changes_nothing(news, split):
    pd.testing.assert_frame_equal(split_names(Corpus(news.texts[::-1])).table, split.table)


def test_sliders_and_edits_share_one_reading(news, monkeypatch):
    calls, find = [], finding.recognise
    monkeypatch.setattr(finding, "recognise", lambda *arguments: calls.append(1) or find(*arguments))
    corpus = Corpus(news.texts[1:])
    choices = [
        NameSettings(),
        NameSettings(top=9),
        NameSettings(edits=(NameEdit("Lena Quist", include=False),)),
    ]
    splits = [split_names(corpus, settings) for settings in choices]
    with ThreadPoolExecutor(3) as threads:
        splits += threads.map(lambda settings: split_names(corpus, settings), choices)
    assert len(calls) == 1
    assert all(one.table.equals(other.table) for one, other in zip(splits[:3], splits[3:], strict=True))


def test_bad_input_names_its_cause(news, corpus_of):
    with pytest.raises(PolScaleError, match="at least 4 distinct"):
        split_names(corpus_of(*["Tony Blair met Gordon Brown."] * 5))
    with pytest.raises(PolScaleError, match="No names"):
        split_names(corpus_of(*(f"It rained for {days} days." for days in range(5))))
    with pytest.raises(PolScaleError, match="drops every block"):
        split_names(news, NameSettings(beta=0.99))
    with pytest.raises(PolScaleError, match="No camp word"):
        split_names(news, NameSettings(camps=(Camp("A", ("xyzzy",)), Camp("B", ("(",)))))


@pytest.mark.parametrize(
    "wrong",
    [
        {"alpha": 1.5},
        {"beta": float("nan")},
        {"top": 2.5},
        {"top": "9"},
        {"axis": 0},
        {"block": "page"},
        {"camps": (Camp("A", ()),)},
        {"camps": (Camp("A", ("x",)), Camp("B", ("X",)))},
        {"listed_only": True},
    ],
)
def test_invalid_settings_are_refused(wrong):
    with pytest.raises(PolScaleError):
        NameSettings(**wrong)


def test_settings_survive_json():
    settings = NameSettings(camps=(Camp.parse("A=x, y"), Camp.parse("B")), edits=(NameEdit("C D", ("E",)),))
    assert settings.camps == (Camp("A", ("x", "y")), Camp("B", ("B",)))
    assert {TypeAdapter(NameSettings).validate_json(json.dumps(asdict(settings)))} == {settings}
