"""Outsiders, more than two camps, periods and outlets, on planted news."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from polscale_core.analysis import camps as names
from polscale_core.analysis.camps import Camp, NameSettings, split_names
from polscale_core.corpus import Corpus, Text
from polscale_core.errors import PolScaleError

PARTIES = {
    "Heath": ["Ada Arden", "Ben Abbot", "Cora Ames", "Dan Asher"],
    "River": ["Eve Boyd", "Finn Brook", "Gina Bates", "Hal Byrne"],
    "Stone": ["Ida Cole", "Jon Crane", "Kay Cobb", "Leo Cross"],
}
OUTSIDERS = {"Mia Dorn": "Judge", "Ned Esser": "Norwegian President", "Ola Frey": "Political scientist"}
EVERYONE = [*(name for members in PARTIES.values() for name in members), *OUTSIDERS]


def planted(seed, parties=2, *, outsiders=False, defector=None):
    """Each article is about one party. The Post prefers the first, and a defector moves halfway through."""
    random, texts = np.random.default_rng(seed), []
    for day in range(200):
        camps = {party: list(members) for party, members in list(PARTIES.items())[:parties]}
        if defector and day >= 100:
            camps["Heath"].remove(defector)
            camps["River"].append(defector)
        own, other = random.permutation(list(camps))[:2]
        one, two, three = random.permutation(camps[own])[:3]
        lines = [f"{own} member {one} and {two} spoke.", f"{three} accused {random.choice(camps[other])}."]
        if outsiders and day % 2:
            guest = random.choice(list(OUTSIDERS))
            lines.append(
                f"{OUTSIDERS[guest]} {guest} met {random.choice(camps[random.choice([own, other])])}."
            )
        outlet = "Post" if random.random() < (0.8 if own == "Heath" else 0.2) else "Mail"
        facts = {"date": f"{pd.Timestamp('2020-01-01') + pd.Timedelta(days=day):%Y-%m-%d}", "Source": outlet}
        content = "\n\n".join(f"On day {day} it rained. {line}" for line in lines)
        texts.append(replace(Text.of(f"a{day}", content, "en"), metadata=facts))
    return Corpus(tuple(texts))


def members(split):
    return {camp: set(rows["name"]) for camp, rows in split.table.groupby("camp")}


@pytest.mark.parametrize("seed", range(3))
def test_outsiders_get_no_camp_and_a_reason(listing, seed):
    corpus, camps = planted(seed, outsiders=True), (Camp.parse("Heath"), Camp.parse("River"))
    split = split_names(corpus, listing(*EVERYONE, camps=camps))
    assert members(split) == {
        "Heath": set(PARTIES["Heath"]),
        "River": set(PARTIES["River"]),
        "": set(OUTSIDERS),
    }
    reasons = split.table.set_index("name")["reason"]
    assert reasons["Mia Dorn"] == "Described as an observer (Judge)"
    assert reasons["Ned Esser"] == "Described by another country or region (Norwegian)"
    assert set(reasons[PARTIES["Heath"]]) == {""}

    assert members(split_names(corpus, listing(*EVERYONE)))[""] == set(OUTSIDERS)
    assert "" not in members(split_names(corpus, listing(*EVERYONE, as_published=True, beta=0)))
    claimed = (Camp.parse("Heath=Heath,Mia Dorn"), camps[1])
    assert "Mia Dorn" in members(split_names(corpus, listing(*EVERYONE, camps=claimed)))["Heath"]


@pytest.mark.parametrize("seed", range(3))
def test_three_camps_are_noticed_found_and_named(listing, seed):
    corpus, truth = planted(seed, 3), {party: set(people) for party, people in PARTIES.items()}
    two = split_names(corpus, listing(*EVERYONE))
    assert two.groups == 3 and "more than 2 groups" in two.notices[0].message
    places = two.map.set_index("name")[["x", "y"]]
    centres = np.array([places.loc[people].mean() for people in PARTIES.values()])
    nearest = np.linalg.norm(places.loc[EVERYONE[:12]].to_numpy()[:, None] - centres, axis=2).argmin(axis=1)
    assert nearest.tolist() == [0] * 4 + [1] * 4 + [2] * 4

    three = split_names(corpus, listing(*EVERYONE, camp_count=3))
    assert sorted(map(sorted, members(three).values())) == sorted(map(sorted, truth.values()))
    assert not three.table["unclear"].any() and all("groups" not in each.message for each in three.notices)
    known = pd.DataFrame(
        [(name, party) for party in PARTIES for name in PARTIES[party]], columns=["name", "camp"]
    )
    assert names.accuracy_against(three, known).ignoring_neutrals == 1

    named = split_names(corpus, listing(*EVERYONE, camps=tuple(map(Camp.parse, PARTIES))))
    assert members(named) == truth
    assert names.typical_words(named).groupby("camp")["word"].first().to_dict() == {
        each: each for each in PARTIES
    }


@pytest.mark.parametrize("seed", range(3))
def test_two_camps_are_not_taken_for_more(listing, invented, seed):
    assert split_names(planted(seed), listing(*EVERYONE)).groups == 2
    assert split_names(*invented(seed, 0.92)).groups == 2


def test_impossible_numbers_of_camps_are_refused(listing):
    with pytest.raises(PolScaleError, match="published method makes two"):
        NameSettings(camp_count=3, as_published=True)
    with pytest.raises(PolScaleError, match="3 people cannot form 4 camps"):
        split_names(planted(0), listing(*EVERYONE, top=3, camp_count=4))


def test_a_member_whose_label_and_company_disagree_is_unclear(listing):
    texts = planted(0).texts
    relabelled = (each.content.replace("Heath member Dan Asher", "River member Dan Asher") for each in texts)
    corpus = Corpus(tuple(Text.of(f"a{number}", each, "en") for number, each in enumerate(relabelled)))
    table = split_names(corpus, listing(*EVERYONE, camps=(Camp.parse("Heath"), Camp.parse("River")))).table
    assert table["name"][table["unclear"]].tolist() == ["Dan Asher"]


@pytest.mark.parametrize("camps", [(), (Camp.parse("Heath"), Camp.parse("River"))])
@pytest.mark.parametrize("seed", range(2))
def test_only_the_defector_changes_sides(listing, seed, camps):
    split = split_names(planted(seed, defector="Dan Asher"), listing(*EVERYONE, camps=camps))
    table, camp_of = names.sides_over_time(split), split.table.set_index("name")["camp"]
    assert set(table["name"][table["changed"]]) == {"Dan Asher"}
    assert table["period"].unique()[[0, -1]].tolist() == [
        "2020-01-01 to 2020-02-19",
        "2020-05-30 to 2020-07-18",
    ]
    assert (
        table["camp"][table["name"] == "Dan Asher"].tolist()
        == [camp_of["Ada Arden"]] * 2 + [camp_of["Eve Boyd"]] * 2
    )
    assert (
        table.groupby("name")["mentions"].sum().to_dict()
        == split.table.set_index("name")["mentions"].to_dict()
    )


def test_coverage_by_outlet_is_counted_from_the_articles(listing, invented):
    corpus = planted(0)
    split = split_names(corpus, listing(*EVERYONE, camps=(Camp.parse("Heath"), Camp.parse("River"))))
    post = " ".join(text.content for text in corpus.texts if text.metadata["Source"] == "Post")
    heath, river = (sum(map(post.count, PARTIES[party])) for party in ("Heath", "River"))
    row = names.mentions_by_outlet(split).set_index(["outlet", "camp"]).loc["Post", "Heath"]
    assert (row["mentions"], row["share"]) == (heath, heath / (heath + river))
    sides = names.sides_by_outlet(split)
    assert set(sides["outlet"]) == {"Post", "Mail"} and not sides["changed"].any()

    bare = split_names(*invented(0, 0.9))
    assert all(
        view(bare).empty for view in (names.mentions_by_outlet, names.sides_by_outlet, names.sides_over_time)
    )


@pytest.mark.parametrize(
    ("language", "sentence", "opposed"),
    [
        ("zh", "王大明批评李小华的方案", 4),
        ("zh", "王大明批准李小华的方案", 0),
        ("pl", "Ada Arden ostro skrytykowała Eve Boyd", 4),
        ("fr", "Ada Arden a remercié Eve Boyd", 0),
        ("tr", "Ada Arden dün akşam Eve Boyd’u sert biçimde eleştirdi", 4),
    ],
)
def test_attacks_are_read_in_any_language(corpus_of, listing, language, sentence, opposed):
    corpus = corpus_of(*(f"{sentence} {number}" for number in range(4)), language=language)
    wording = split_names(corpus, listing("王大明", "李小华", *EVERYONE)).cast.wording
    assert np.sum(wording.links[1] < 0) == opposed


def test_a_camp_word_is_found_with_another_ending(corpus_of, listing):
    lines = ["Лидер Единой России Иван Петров выступил", "Депутат Родины Анна Серова ответила"] * 3
    corpus = corpus_of(*(f"{line} {day} мая." for day, line in enumerate(lines)), language="ru")
    camps = (Camp.parse("Единая Россия"), Camp.parse("Родина"))
    split = split_names(corpus, listing("Иван Петров", "Анна Серова", camps=camps))
    assert members(split) == {"Единая Россия": {"Иван Петров"}, "Родина": {"Анна Серова"}}
    assert all(notice.subject != "Camp words" for notice in split.notices)


@pytest.mark.parametrize("seed", range(3))
def test_parties_that_govern_together_share_a_camp(corpus_of, listing, seed):
    """Only the two leaders are named together. Their colleagues follow them by their party's name."""
    random, texts = np.random.default_rng(seed), []
    for day in range(150):
        party = random.choice(list(PARTIES))
        one, two = random.permutation(PARTIES[party])[:2]
        texts.append(f"On day {day} {party} member {one} spoke.\n\nLater {party} member {two} did.")
        leader = random.choice(["Ada Arden", "Eve Boyd"])
        texts += [f"Ada Arden and Eve Boyd met on day {day}.", f"Ida Cole accused {leader} on day {day}."]
    split = split_names(corpus_of(*texts), listing(*EVERYONE[:12]))
    assert {*PARTIES["Heath"], *PARTIES["River"]} in members(split).values()
    assert set(PARTIES["Stone"]) in members(split).values()
