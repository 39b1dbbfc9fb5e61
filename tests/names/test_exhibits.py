from polscale_core.analysis.camp_results import camp_results
from polscale_core.analysis.camps import Camp, NameEdit, NameSettings
from polscale_core.report import name_exhibits
from polscale_core.report.exhibit import Shown
from polscale_core.settings.look import Look
from tests.names.test_camps import EVERYONE, OUTSIDERS, planted


def shown_for(corpus, settings):
    return Shown(camp_results(corpus, settings, None), Look())


def test_the_heat_map_names_35_people_though_one_name_is_long(corpus_of):
    people = [f"Ann {first}{second}son" for first in "BCDFGHJ" for second in "aeiou"]
    corpus = corpus_of(*(f"{one} met {other}." for one in people for other in people[:3] if one != other))
    edits = (
        NameEdit("Marie-Antoinette von Hohenzollern-Sigmaringen", id=people[0]),
        *map(NameEdit, people[1:]),
    )
    shown = shown_for(corpus, NameSettings(top=35, edits=edits, listed_only=True))
    axis = shown.figure(name_exhibits.correlations(shown)).layout.yaxis
    assert axis.showticklabels and set(people[1:]) < set(axis.ticktext)


def test_outsiders_stand_apart_and_a_camp_keeps_its_colour(listing):
    camps = tuple(map(Camp.parse, ("Heath", "River", "Stone")))
    shown = shown_for(planted(0, 3, outsiders=True), listing(*EVERYONE, camps=camps))
    bars, places = (shown.figure(make(shown)) for make in (name_exhibits.camps, name_exhibits.camp_map))
    assert bars.layout.yaxis.ticktext[-1] == "<b>No camp</b>"
    rows = dict(zip(bars.layout.yaxis.ticktext, bars.layout.yaxis.tickvals, strict=True))
    assert {name for name, row in rows.items() if row > rows["<b>No camp</b>"]} == set(OUTSIDERS)
    on_bars, on_map = ({trace.name: trace.marker.color for trace in chart.data} for chart in (bars, places))
    assert all(on_bars[camp.name] == on_map[camp.name] for camp in camps)
    periods = shown.results["sides-over-time"]
    assert set(periods["camp"][periods["name"].isin(OUTSIDERS)]) == {""}


def test_as_published_no_message_speaks_of_the_extension(news):
    shown = shown_for(news, NameSettings(as_published=True))
    summary = shown.results.summary
    said = [
        summary.methods,
        name_exhibits.camps(shown).reading,
        *(notice.message for notice in summary.notices),
    ]
    text = " ".join([*said, *shown.results["names"]["reason"]]).lower()
    assert "exactly as published" in text and "drops every block that names" in text
    assert not any(word in text for word in ("camp words", "evidence", "wording", "described"))
