"""Speakers within their parties."""

import pandas as pd

from polscale_core.results import MEASURES, apart_by_country, chance_margin


def are_members(table: pd.DataFrame) -> bool:
    """Whether the texts are speakers, with two of one party among them."""
    return {"speaker", "party"} <= set(table) and bool(_members(table)["party"].duplicated().any())


def members(table: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Each speaker's `distance` from the mean of the others in their party, on `measure`: position or score.

    `least_distance` is what remains of it beyond the speaker's margin for chance. The table starts with the
    largest, since a speaker who said little is often far from the party by chance.
    """
    low, high, _ = MEASURES[measure]
    found = _members(table)
    values = found[measure]
    party = values.groupby(found["party"])
    count = party.transform("size")
    others = (party.transform("sum") - values) / (count - 1).where(count > 1)
    return (
        found.filter(["label", "party", measure, low, high, "flag", "words"])
        .assign(party_mean=party.transform("mean"), distance=values - others)
        .assign(least_distance=((values - others).abs() - chance_margin(found, measure)).clip(lower=0))
        .sort_values(["least_distance", "distance"], key=abs, ascending=False, ignore_index=True)
    )


def _members(table: pd.DataFrame) -> pd.DataFrame:
    """A speaker with several texts, such as one for each period, counts once, by the longest."""
    found = table[(table["speaker"] != "") & (table["party"] != "") & table["position"].notna()]
    found = found.assign(party=apart_by_country(found["party"], found))
    return found.sort_values("words", kind="stable").drop_duplicates(["speaker", "party"], keep="last")
