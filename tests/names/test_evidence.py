import pandas as pd
import pytest

from polscale_core.analysis import camps as names
from polscale_core.errors import PolScaleError

KNOWN = pd.DataFrame(
    [
        ("Helena Varrow", "Harbour"),
        ("Renwick", "Harbour"),
        ("Jonas Pellam", "Harbour"),
        ("Daniel Thorsby", "Upland"),
        ("Sofia Merrow", "Upland"),
        ("Lena Quist", "neutral"),
        ("Nobody Else", "Upland"),
    ],
    columns=["name", "camp"],
)


def test_passages_mention_the_person(split):
    passages = names.passages_about(split, "Martin Ashgrove")
    assert all(row.spelling in row.passage for row in passages.itertuples())
    assert set(passages["spelling"]) == {"Martin Ashgrove", "Ashgrove"}
    assert passages["date"].is_monotonic_increasing
    assert passages["article"][0] == "Mayor throws open the new ferry terminal"
    with pytest.raises(PolScaleError, match="not among"):
        names.passages_about(split, "Nobody")


def test_allies_and_opponents(split):
    others = names.allies_and_opponents(split, "Tomas Renwick", count=7).set_index("name")
    assert others.loc["Helena Varrow", "relation"] == "ally"
    assert others.loc["Ruth Ashgrove", ["relation", "opposed"]].tolist() == ["opponent", 4]
    assert names.allies_and_opponents(split, "Anna Pirelle").empty


def test_dropped_blocks_are_below_the_threshold(split):
    dropped = names.dropped_blocks(split)
    assert len(dropped) == 10 and (dropped["similarity"] < split.settings.beta).all()


def test_words_and_passages_describe_their_camp(split):
    assert names.typical_words(split).groupby("camp", sort=False)["word"].first().tolist() == [
        "Harbour",
        "Upland",
    ]
    suggested = names.suggested_camp_words(split).head(2)
    assert dict(zip(suggested["camp"], suggested["word"], strict=True)) == dict(
        zip(split.camps, ["Harbour", "Upland"], strict=True)
    )
    first, second = names.typical_passages(split).groupby("camp", sort=False)["passage"].first()
    assert "Varrow" in first and "Thorsby" in second


def test_mentions_over_time_add_up(split, invented):
    totals = names.mentions_over_time(split).groupby("camp")["mentions"].sum()
    assert totals.to_dict() == split.table.query("camp != ''").groupby("camp")["mentions"].sum().to_dict()
    assert names.mentions_over_time(names.split_names(*invented(0, 0.9))).empty


def test_accuracy_and_its_baselines(split):
    scored = names.accuracy_against(split, KNOWN)
    people = len(split.table)
    assert (scored.ignoring_neutrals, scored.baseline_ignoring_neutrals) == (4 / 5, 3 / 5)
    assert (scored.strict, scored.baseline_strict) == (4 / people, 3 / people)
    assert scored.missing == ("Nobody Else",)
    with pytest.raises(PolScaleError, match="two camps"):
        names.accuracy_against(split, KNOWN.head(2))


def test_named_camps_are_not_flipped_to_fit(news):
    swapped = (names.Camp("Harbour", ("Upland",)), names.Camp("Upland", ("Harbour",)))
    split = names.split_names(news, names.NameSettings(camps=swapped))
    assert names.accuracy_against(split, KNOWN).ignoring_neutrals == 1 / 5


def test_the_map_agrees_with_the_split_at_its_own_settings(split):
    here = names.slider_map(split, KNOWN).set_index(["alpha", "beta"]).loc[0.8, 0.3]
    assert (here["agreement"], here["ignoring_neutrals"], here["blocks_kept"]) == (
        1,
        4 / 5,
        split.blocks_kept,
    )


def test_evidence_copes_with_people_who_never_meet(corpus_of, listing):
    corpus = corpus_of("Ann Lee ran.", "Bob Roy sat.", "Ann Lee won.", "Bob Roy lost.")
    split = names.split_names(corpus, listing("Ann Lee", "Bob Roy"))
    assert (split.table["camp"] == "").all() and len(set(split.camps)) == 2
    views = (names.typical_words, names.suggested_camp_words, names.typical_passages, names.dropped_blocks)
    assert all(view(split).empty for view in views)
