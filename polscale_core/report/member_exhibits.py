"""Speakers within parties."""

from functools import partial

from polscale_core.report.exhibit import Exhibit, Shown
from polscale_core.report.figures import strips
from polscale_core.report.scale_exhibits import unit_note
from polscale_core.results import measure_of

FURTHEST = 15


def members(shown: Shown) -> Exhibit | None:
    if "members" not in shown.results:
        return None
    table, summary = shown.results["members"], shown.results.summary
    reading = (
        "One speaker's place is far less sure than a party's, and also reflects the subjects that they speak on. "
        "Where any stand clearly apart from a party, the furthest is named."
    )
    note = unit_note(shown.results) + (
        "Points: speakers, larger for more words, and hollow if flagged. Bars: the parties' means."
    )
    points = table.rename(
        columns={measure_of(shown.results): "position", "party": "group", "party_mean": "mean"}
    )
    draw = partial(strips.member_plot, points, ends=summary.ends)
    return Exhibit("members", f"{summary.title}: speakers within parties", reading, table, draw, note)


def party_means(shown: Shown) -> Exhibit | None:
    if "members" not in shown.results:
        return None
    table = shown.results["members"]
    means = table.groupby("party")[measure_of(shown.results)].agg(speakers="size", mean="mean", spread="std")
    reading = "Each speaker counts once. Spread is the standard deviation among the party's speakers."
    return Exhibit("party-means", "The parties", reading, means.sort_values("mean").reset_index())


def furthest(shown: Shown) -> Exhibit | None:
    if "members" not in shown.results:
        return None
    table = shown.results["members"].dropna(subset="distance").head(FURTHEST)
    reading = (
        "Distance is from the mean of the party's other speakers. Least distance allows for the speaker's "
        "interval: where it is 0, they cannot be told from their party. Among many speakers, a few pass by chance."
    )
    columns = ["label", "party", measure_of(shown.results), "distance", "least_distance", "words", "flag"]
    return Exhibit("furthest-members", "Furthest from their party", reading, table[columns])
