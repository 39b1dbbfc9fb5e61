"""Speakers within parties, and parties over time, from a table of speeches."""

import numpy as np
import pandas as pd
import pytest

from polscale_core import ReadOptions, ScaleSettings, read, scale_texts
from polscale_core.analysis.scale.members import members
from polscale_core.report.time_exhibits import timeline
from polscale_core.results import apart_by_country

WORDFISH = ScaleSettings(method="wordfish", intervals=False)


def test_distance_is_from_the_other_members_and_allows_for_the_interval():
    table = pd.DataFrame(
        [
            ("Ana", "Red", 0.0, 0.1),
            ("Bo", "Red", 0.2, 0.5),
            ("Cy", "Red", 1.0, 0.1),
            ("Terse", "Blue", 5.0, 9.0),
            ("Di", "Blue", 2.0, 9.0),
            ("Alone", "Green", 3.0, 0.1),
            ("Silent", "Red", np.nan, np.nan),
            ("Guest", "", 7.0, 0.1),
        ],
        columns=["label", "party", "position", "margin"],
    )
    table = table.assign(
        speaker=table["label"], low=table.eval("position - margin"), high=table.eval("position + margin")
    )
    later = table[:1].assign(label="a later month", position=-9.0, words=10)
    found = members(pd.concat([table.assign(words=100), later], ignore_index=True), "position").set_index(
        "label"
    )
    assert list(found.index[:2]) == ["Cy", "Ana"] and set(found.index) == {
        "Ana",
        "Bo",
        "Cy",
        "Terse",
        "Di",
        "Alone",
    }
    assert found.loc["Cy", ["party_mean", "distance", "least_distance"]].tolist() == pytest.approx(
        [0.4, 0.9, 0.8]
    )
    assert found.loc["Terse", ["distance", "least_distance"]].tolist() == [3, 0]
    assert np.isnan(found.loc["Alone", "distance"])


@pytest.mark.parametrize(
    ("pooled_by", "years"),
    [
        (("party", "month"), [2023 + 10 / 12, 2023 + 11 / 12, 2024 + 3 / 12]),
        (("party", "Quarter"), [2023.75, 2024.25]),
        (("party", "year"), [2023, 2024]),
    ],
)
def test_a_party_is_followed_by_period(speeches, pooled_by, years):
    dated = timeline(scale_texts(read(speeches, ReadOptions(group_by=pooled_by)), WORDFISH).table)
    assert set(dated["series"]) == set(speeches["party"])
    for _, party in dated.groupby("series"):
        assert sorted(party["year"]) == pytest.approx(years)


def test_a_tables_own_month_is_kept(speeches):
    own = speeches.assign(month=speeches["date"].str[5:7].astype(int))
    dated = timeline(scale_texts(read(own, ReadOptions(group_by=("party", "year", "month"))), WORDFISH).table)
    assert set(dated["month"]) == {"11", "12", "4"}
    assert sorted(set(dated["year"])) == pytest.approx([2023 + 10 / 12, 2023 + 11 / 12, 2024 + 3 / 12])


def test_only_a_name_that_countries_share_gets_its_country():
    table = pd.DataFrame({"party": ["PS", "PS", "PS", "SPD"], "country": ["FR", "PT", "", "DE"]})
    assert list(apart_by_country(table["party"], table)) == ["PS (FR)", "PS (PT)", "PS", "SPD"]
