"""The passages and words behind a name split."""

import numpy as np
import pandas as pd
from scipy import sparse

from polscale_core.analysis.camps.split import NameSplit
from polscale_core.errors import PolScaleError
from polscale_core.memory import remembered
from polscale_core.people.articles import Articles, spread, stretch_of
from polscale_core.people.lexicon import key, words
from polscale_core.people.wording import JOINED, OPPOSED, Wording, word_spans
from polscale_core.text.script import UNSPACED

_LONGEST_PASSAGE = 600


def passages_about(split: NameSplit, name: str, limit: int = 50) -> pd.DataFrame:
    """article, date, passage, spelling and kept, for sentences that mention a person, spread over time."""
    mentions, wording = split.cast.mentions, split.cast.wording
    articles = mentions.articles
    theirs = np.flatnonzero(split.cast.person == _number(split, name))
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

    Allies are the closest people in the same camp, and opponents the most distant in the others. `joined` and
    `opposed` count sentences like "X and Y" and "X accused Y".
    """
    person, placement, cast = _number(split, name), split.placement, split.cast
    present, sides, (linked, kinds) = placement.blocks.counts.sign(), placement.sides, cast.wording.links
    pairs = np.array([cast.person[linked], cast.person[linked + 1]])
    theirs, partner = (pairs == person).any(axis=0) & (pairs >= 0).all(axis=0), pairs.sum(axis=0) - person
    others = pd.DataFrame(
        {
            "name": cast.names,
            "relation": np.where(sides == sides[person], "ally", "opponent"),
            "camp": np.array(split.camps)[sides],
            "affinity": placement.affinity[person],
            "correlation": split.correlation.loc[cast.names[person], cast.names].to_numpy(),
            "shared_blocks": (present.T @ present[:, [person]]).toarray()[:, 0].astype(int),
            "joined": np.bincount(partner[theirs & (kinds == JOINED)], minlength=cast.size),
            "opposed": np.bincount(partner[theirs & (kinds == OPPOSED)], minlength=cast.size),
        }
    )[(sides >= 0) & (sides[person] >= 0) & (np.arange(cast.size) != person)]
    allies = others[others["relation"] == "ally"].nlargest(count, "affinity")
    opponents = others[others["relation"] == "opponent"].nsmallest(count, "affinity")
    return pd.concat([allies, opponents], ignore_index=True)


def dropped_blocks(split: NameSplit, limit: int = 10) -> pd.DataFrame:
    """article, date, passage, similarity and people, from the nearest misses to the most off-topic blocks."""
    blocks, people = split.placement.blocks, split.cast.people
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
    """camp, article, date, passage and score: sentences that name most of one camp and least of the others."""
    cast, articles, chosen = split.cast, split.cast.mentions.articles, split.side_of_mentions >= 0
    sentence, person = np.unique([cast.wording.sentence[chosen], cast.person[chosen]], axis=1)
    frames = []
    for camp, ties in zip(split.camps, split.placement.scores.T, strict=True):
        # Dividing by the root of the number of people keeps bare lists of names from winning.
        scores = np.bincount(sentence, ties[person]) / np.sqrt(np.maximum(np.bincount(sentence), 1))
        best = np.argsort(-scores, kind="stable")[: min(20 * count, (scores > 0).sum())]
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
    wording, sides = split.cast.wording, split.side_of_mentions
    uses, spellings = _words_by_sentence(wording)
    names_camp = np.zeros((len(split.camps), uses.shape[0]))
    names_camp[sides[sides >= 0], wording.sentence[sides >= 0]] = 1
    seen = (names_camp * (names_camp.sum(axis=0) == 1)) @ uses
    seen, spellings = seen[:, seen.any(axis=0)], spellings[seen.any(axis=0)]
    rows = []
    for camp, own in zip(split.camps, seen, strict=True):
        smoothed = np.array([own, seen.sum(axis=0) - own]) + 1
        rates = smoothed / smoothed.sum(axis=1, keepdims=True)
        scores = np.log(rates[0] / rates[1]) / np.sqrt((1 / smoothed).sum(axis=0))
        best = (
            each for each in np.argsort(-scores, kind="stable")[:count] if scores[each] > 0 and own[each] > 1
        )
        rows += [(camp, spellings[each], int(own[each]), scores[each]) for each in best]
    return pd.DataFrame(rows, columns=["camp", "word", "sentences", "score"])


@remembered(4)
def _words_by_sentence(wording: Wording) -> tuple[sparse.csr_array, np.ndarray]:
    """Which words each sentence with a name has, and how they are spelled. No slider changes it."""
    articles, people = wording.articles, wording.mentions.people
    parts = {part for person in people for form in person.forms for part in key(form).split()}
    pieces = {piece for part in parts if UNSPACED.match(part) for piece in (part[1:], part[:-1])}
    dull = wording.function_words.union(parts, pieces, *map(words, ("speech", "male", "female")))
    numbers: dict[str, int] = {}
    spellings, rows, columns = {}, [], []
    for sentence in np.unique(wording.sentence).tolist():
        for start, end in word_spans(articles.text, *articles.sentences[sentence : sentence + 2].tolist()):
            if end - start > 1 and (word := articles.keys[start:end]) not in dull:
                spellings[word] = articles.text[start:end]
                rows.append(sentence)
                columns.append(numbers.setdefault(word, len(numbers)))
    uses = sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(articles.sentences), len(numbers)))
    return uses.sign(), np.array(list(spellings.values()), object)


def suggested_camp_words(split: NameSplit, count: int = 12) -> pd.DataFrame:
    """word, mentions, people and camp: the organisations and other proper nouns most often beside names.

    `camp` is the side on which the word now mostly stands.
    """
    cast, labels = split.cast, split.cast.wording.labels
    mention, label = labels.uses
    usable = (cast.person[mention] >= 0) & labels.is_affiliation[label]
    mention, label, sides_of, rows = mention[usable], label[usable], split.placement.sides, []
    for number in np.flatnonzero(np.bincount(label) > 1):
        beside = mention[label == number]
        bearers, sides = np.bincount(cast.person[beside]), sides_of[cast.person[beside]]
        # A party stands beside several people again and again; a constituency beside one.
        reach = np.sqrt(bearers).sum() - np.sqrt(bearers.max())
        camp = split.camps[np.bincount(sides[sides >= 0]).argmax()] if sides.max() >= 0 else ""
        rows += (
            [(reach, labels.spellings[number], len(beside), np.count_nonzero(bearers), camp)] if reach else []
        )
    best = [row[1:] for row in sorted(rows, reverse=True)[:count]]
    return pd.DataFrame(best, columns=["word", "mentions", "people", "camp"])


def _number(split: NameSplit, name: str) -> int:
    number = split.cast.number_of(name)
    if number is None:
        raise PolScaleError(f"{name} is not among the people in this split. Choose a name from its table.")
    return number


def _quoted(articles: Articles, starts: np.ndarray, ends: np.ndarray) -> pd.DataFrame:
    rows = []
    for start, end, article in zip(starts, ends, stretch_of(articles.starts, starts), strict=True):
        text, cut = articles.texts[article], end - start > _LONGEST_PASSAGE
        passage = articles.passage(start, min(end, start + _LONGEST_PASSAGE)) + ("…" if cut else "")
        rows.append((text.metadata.get("title") or text.label, text.metadata.get("date", ""), passage))
    return pd.DataFrame(rows, columns=["article", "date", "passage"], dtype=str)
