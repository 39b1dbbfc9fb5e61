"""The passages and words behind a name split."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from polscale_core.analysis.camps.cues import cues_of
from polscale_core.analysis.camps.split import NameSplit
from polscale_core.errors import PolScaleError
from polscale_core.people.articles import Articles, stretch_of
from polscale_core.people.lexicon import is_han, key
from polscale_core.people.recognition import spread
from polscale_core.people.wording import words_of

_LONGEST_PASSAGE = 600
_SENTENCES_COUNTED = 3000
_MOST_PERIODS = 90


def passages_about(split: NameSplit, name: str, limit: int = 50) -> pd.DataFrame:
    """article, date, passage, spelling and kept, for sentences that mention a person, spread over time."""
    mentions, wording = split.cast.mentions, split.cast.wording
    articles = mentions.articles
    theirs = np.flatnonzero(mentions.person == _number(split, name))
    theirs = theirs[np.unique(wording.sentence[theirs], return_index=True)[1]]
    dated = sorted(
        theirs.tolist(), key=lambda mention: articles.texts[wording.article[mention]].metadata.get("date", "")
    )
    chosen = np.array(spread(dated, limit), int)
    start, end = mentions.start[chosen], mentions.end[chosen]
    opening = np.maximum(articles.sentences[wording.sentence[chosen]], start - _LONGEST_PASSAGE // 2)
    return _quoted(articles, opening, articles.sentences[wording.sentence[chosen] + 1]).assign(
        spelling=[articles.passage(*span) for span in zip(start, end, strict=True)],
        kept=split.placement.blocks.kept[stretch_of(split.placement.blocks.starts, start)],
    )


def allies_and_opponents(split: NameSplit, name: str, count: int = 5) -> pd.DataFrame:
    """name, relation ("ally" or "opponent"), camp, affinity, correlation, shared_blocks, joined and opposed.

    Allies are the closest people in the same camp, and opponents the most distant in the other. `joined` and
    `opposed` count sentences like "X and Y" and "X accused Y".
    """
    person, placement, cast = _number(split, name), split.placement, split.cast
    present = placement.blocks.counts.sign()
    joined, opposed, _ = (links[:, person].sum(axis=0).astype(int) for links in cues_of(cast).links)
    agreement = np.sign(placement.loadings) * np.sign(placement.loadings[person])
    others = pd.DataFrame(
        {
            "name": [other.name for other in cast.mentions.people[: cast.people]],
            "relation": np.select([agreement > 0, agreement < 0], ["ally", "opponent"], ""),
            "camp": np.where(placement.loadings > 0, *split.camps),
            "affinity": placement.affinity[person],
            "correlation": placement.correlation[person],
            "shared_blocks": (present.T @ present[:, [person]]).toarray()[:, 0].astype(int),
            "joined": joined,
            "opposed": opposed,
        }
    ).drop(index=person)
    allies = others[others["relation"] == "ally"].nlargest(count, "affinity")
    return pd.concat(
        [allies, others[others["relation"] == "opponent"].nsmallest(count, "affinity")], ignore_index=True
    )


def dropped_blocks(split: NameSplit, limit: int = 10) -> pd.DataFrame:
    """article, date, passage, similarity and people, from the nearest misses to the most off-topic blocks."""
    blocks, people = split.placement.blocks, split.cast.mentions.people
    dropped = np.flatnonzero(~split.placement.blocks.kept)
    naming = dropped[blocks.cosine[dropped] > 0]
    dropped = naming if len(naming) else dropped
    chosen = np.array(
        spread(dropped[np.argsort(-blocks.cosine[dropped], kind="stable")].tolist(), limit), int
    )
    return _quoted(split.cast.mentions.articles, blocks.starts[chosen], blocks.starts[chosen + 1]).assign(
        similarity=blocks.cosine[chosen],
        people=[
            ", ".join(people[person].name for person in blocks.counts[[block]].indices) for block in chosen
        ],
    )


def typical_passages(split: NameSplit, count: int = 5) -> pd.DataFrame:
    """camp, article, date, passage and score: sentences that name most of one camp and least of the other."""
    cast, loadings = split.cast, split.placement.loadings
    articles, chosen = cast.mentions.articles, cast.mentions.person < cast.people
    sentence, person = np.unique([cast.wording.sentence[chosen], cast.mentions.person[chosen]], axis=1)
    # Dividing by the root of the number of people keeps bare lists of names from winning.
    scores = np.bincount(sentence, loadings[person]) / np.sqrt(np.maximum(np.bincount(sentence), 1))
    frames = []
    for camp, sign in zip(split.camps, (1, -1), strict=True):
        best = np.argsort(-sign * scores, kind="stable")[: min(20 * count, (sign * scores > 0).sum())]
        frame = _quoted(articles, articles.sentences[best], articles.sentences[best + 1])
        frame.insert(0, "camp", camp)
        frames.append(
            frame.assign(score=scores[best]).drop_duplicates("passage").drop_duplicates("article").head(count)
        )
    return pd.concat(frames, ignore_index=True)


def typical_words(split: NameSplit, count: int = 8) -> pd.DataFrame:
    """camp, word, sentences and score: the words that most mark the sentences about one camp alone.

    The score is a z-score of the log odds ratio. Names and ordinary short words are left out.
    """
    cast = split.cast
    articles, side = cast.mentions.articles, _sides(split)
    names = {
        word for person in cast.mentions.people for form in person.spellings for word in key(form).split()
    }
    firsts, seconds = cast.wording.sentence[side > 0], cast.wording.sentence[side < 0]
    counts: list[Counter[str]] = []
    examples: dict[str, tuple[int, int]] = {}
    for sentences in (np.setdiff1d(firsts, seconds), np.setdiff1d(seconds, firsts)):
        counts.append(Counter())
        for sentence in spread(sentences.tolist(), _SENTENCES_COUNTED):
            start, end = articles.sentences[sentence : sentence + 2].tolist()
            passage = articles.folded[start:end]
            spelled = {word.lower(): word for word in words_of(passage)}
            counts[-1].update(spelled.keys())
            for lower in [word for word in spelled if word not in examples]:
                examples[lower] = start + passage.find(spelled[lower]), len(spelled[lower])
    lists = articles.lexicon
    dull = names | cast.wording.function_words | lists.male.listed | lists.female.listed | lists.plain.listed
    words = sorted(
        word
        for word in examples
        if word not in dull and not (is_han(word[0]) and any(word in name for name in names))
    )
    seen = np.array([[each[word] for word in words] for each in counts], float).reshape(2, -1)
    rates = (seen + 1) / (seen + 1).sum(axis=1, keepdims=True)
    scores = np.log(rates[0] / rates[1]) / np.sqrt((1 / (seen + 1)).sum(axis=0))
    rows = [
        (
            camp,
            articles.passage(examples[words[best]][0], sum(examples[words[best]])),
            int(seen[side, best]),
            sign * scores[best],
        )
        for side, (camp, sign) in enumerate(zip(split.camps, (1, -1), strict=True))
        for best in np.argsort(-sign * scores, kind="stable")[:count]
        if sign * scores[best] > 0 and seen[side, best] > 1
    ]
    return pd.DataFrame(rows, columns=["camp", "word", "sentences", "score"])


def suggested_camp_words(split: NameSplit, count: int = 12) -> pd.DataFrame:
    """word, mentions, people and camp: the organisations and other proper nouns most often beside names.

    `camp` is the side on which the word now mostly stands.
    """
    cast = split.cast
    articles, mentions, side = cast.mentions.articles, cast.mentions, _sides(split)
    mention, label, words = cast.wording.labels
    uses: dict[int, list[int]] = defaultdict(list)
    for each, number in zip(mention.tolist(), label.tolist(), strict=True):
        if mentions.person[each] < cast.people and not articles.lexicon.is_office(words[number]):
            uses[number].append(each)
    rows = []
    for number, beside in uses.items():
        start, end = cast.wording.label_spans[:, beside[0]]
        place = start + articles.folded[start:end].lower().find(words[number])
        bearers = np.bincount(mentions.person[beside])
        # A party stands beside several people again and again; a constituency beside one.
        reach = np.sqrt(bearers).sum() - np.sqrt(bearers.max())
        lean = side[beside].sum()
        camp = split.camps[int(lean < 0)] if lean else ""
        rows.append(
            (
                articles.passage(place, place + len(words[number])),
                len(beside),
                np.count_nonzero(bearers),
                camp,
                reach,
            )
        )
    table = pd.DataFrame(
        sorted(rows, key=lambda row: -row[-1])[:count],
        columns=["word", "mentions", "people", "camp", "reach"],
    )
    return table[table["people"] > 1].drop(columns="reach")


def mentions_over_time(split: NameSplit) -> pd.DataFrame:
    """date, camp and mentions, by day, week, month or year as the span requires. Empty without dates."""
    cast, side = split.cast, _sides(split)
    written = [text.metadata.get("date", "")[:10] for text in cast.mentions.articles.texts]
    dates = pd.to_datetime(written, format="ISO8601", errors="coerce")[cast.wording.article]
    usable = dates.notna() & (side != 0)
    if not usable.any():
        return pd.DataFrame(
            {"date": pd.to_datetime([]), "camp": pd.array([], str), "mentions": np.zeros(0, int)}
        )
    dates, days = dates[usable], (dates[usable].max() - dates[usable].min()).days
    unit = next(
        (unit for unit, length in (("D", 1), ("W", 7), ("M", 30)) if days <= _MOST_PERIODS * length), "Y"
    )
    periods = dates.to_period(unit)
    span = pd.period_range(periods.min(), periods.max())
    return pd.concat(
        [
            pd.DataFrame(
                {
                    "date": span.start_time,
                    "camp": camp,
                    "mentions": periods[side[usable] == sign]
                    .value_counts()
                    .reindex(span, fill_value=0)
                    .to_numpy(),
                }
            )
            for camp, sign in zip(split.camps, (1, -1), strict=True)
        ],
        ignore_index=True,
    )


def _number(split: NameSplit, name: str) -> int:
    number = split.cast.mentions.number_of(name)
    if number is None or number >= split.cast.people:
        raise PolScaleError(f"{name} is not among the people in this split. Choose a name from its table.")
    return number


def _sides(split: NameSplit) -> np.ndarray:
    """1, -1 or 0 for each mention."""
    mentions = split.cast.mentions
    return np.pad(np.sign(split.placement.loadings), (0, len(mentions.people) - split.cast.people))[
        mentions.person
    ]


def _quoted(articles: Articles, starts: np.ndarray, ends: np.ndarray) -> pd.DataFrame:
    rows = []
    for start, end, article in zip(starts, ends, stretch_of(articles.starts, starts), strict=True):
        text, cut = articles.texts[article], end - start > _LONGEST_PASSAGE
        passage = articles.passage(start, min(end, start + _LONGEST_PASSAGE)) + ("…" if cut else "")
        rows.append((text.metadata.get("title") or text.label, text.metadata.get("date", ""), passage))
    return pd.DataFrame(rows, columns=["article", "date", "passage"], dtype=str)
