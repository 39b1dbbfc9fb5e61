"""Make the derived files in assets/names: python -m training.people. It needs Faker, Babel and scikit-learn.

tagger.npz learns from the model-written sentences of name_sentences.toml, filled with Faker's names and places
(MIT), the Unicode CLDR's countries and the encoder's own vocabulary. word-kinds.npz learns from
word_examples.toml and the same lists. Neither learns from real news.
given-names.txt is Faker's given names, with their gender.
"""

import pkgutil
import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from babel import Locale
from faker.providers import address, person
from sklearn.neural_network import MLPClassifier

from polscale_core.methods.arrays import unit
from polscale_core.models.encoder import encode, piece_splitter
from polscale_core.people.lexicon import FAMILY_NAME_FIRST, key, simplified, written
from polscale_core.people.networks import (
    ATTACK,
    COUNTRY,
    FOLDER,
    OBSERVER,
    OFFICE,
    OTHER,
    PARTY,
    TITLE,
    piece_features,
)

TABLES = tomllib.loads(Path(__file__).with_name("name_sentences.toml").read_text(encoding="utf-8"))
FAMOUS = TABLES.pop("famous")
FILLINGS = 90
EAST_ASIAN = ("zh", "ja", "ko")
ALPHABETS = {"ru": "а-я", "uk": "а-я", "bg": "а-я", "el": "α-ω", "zh": "一-鿿", "ja": "ァ-鿿", "ko": "가-힣"}
ALPHABETS |= {"ar": "ء-ي", "he": "א-ת", "hi": "ऀ-ॿ"}
LATIN = [language for language in TABLES if language not in ALPHABETS]
draw = random.Random(0)


def providers(package: Any) -> Iterator[tuple[str, Any]]:
    for module in pkgutil.iter_modules(package.__path__):
        yield module.name.partition("_")[0], import_module(f"{package.__name__}.{module.name}").Provider


@cache
def listed(package: Any, language: str, *names: str) -> list[str]:
    """The entries of some of Faker's lists, over all of a language's countries."""
    lists = [
        getattr(each, name, ()) for code, each in providers(package) if code == language for name in names
    ]
    words = {word for each in lists if isinstance(each, list | tuple | dict) for word in each}
    return sorted(word for word in words if isinstance(word, str) and word.strip())


@cache
def vocabulary(language: str) -> list[str]:
    """The encoder's whole words in a language's alphabet. Those with a capital are often names, and left out."""
    splitter, letters = piece_splitter(), ALPHABETS.get(language, "a-z")
    word = re.compile(f"[{letters}]{{2,}}" if language in ("zh", "ja") else f"▁[{letters}]{{3,}}")
    pieces = map(splitter.id_to_piece, range(splitter.get_piece_size()))
    return [piece.lstrip("▁") for piece in pieces if word.fullmatch(piece)]


def one_of(entries: str) -> str:
    return " ".join(draw.choice(entries.split(",")).split())


def full_name(language: str) -> str:
    famous = FAMOUS.get(language if language in ALPHABETS else "latin")
    if famous and draw.random() < 0.2:
        return one_of(famous)
    if language in LATIN and draw.random() < 0.3:
        language = draw.choice(LATIN)
    givens = listed(person, language, "first_names", "first_names_male", "first_names_female")
    families = listed(person, language, "last_names", "last_names_male", "last_names_female")
    given, family = draw.choice(givens), draw.choice(families)
    if language == "zh":  # Faker has few given names, and real ones combine their characters freely.
        given = "".join(draw.choice(draw.choice(givens)) for _ in range(draw.choice([1, 2, 2, 2])))
        weights = import_module("faker.providers.person.zh_CN").Provider.last_names
        family = draw.choices(list(weights), list(weights.values()))[0]
    if language in EAST_ASIAN:
        return family + given
    if draw.random() < 0.15:
        given += " " + draw.choice([draw.choice(givens), draw.choice(families), f"{given[0]}."])
    return f"{family} {given}" if language in FAMILY_NAME_FIRST else f"{given} {family}"


def surname(language: str) -> str:
    if language == "ja" and draw.random() < 0.7:
        return draw.choice(listed(person, language, "last_names"))
    return full_name(language).split()[0 if language in FAMILY_NAME_FIRST else -1]


def thing(language: str) -> str:
    words = [draw.choice(vocabulary(language)).title() for _ in range(draw.choice([1, 2]))]
    options = [one_of(TABLES[language]["things"])] * 3 + [("" if language in EAST_ASIAN else " ").join(words)]
    if language in LATIN:
        options += [one_of(TABLES[draw.choice(LATIN)]["things"]), words[0][:3].upper()]
    return draw.choice(options)


def towns(language: str) -> list[str]:
    return listed(address, language, "cities", "city_names", "states", "provinces", "regions", "prefectures")


def place(language: str) -> str:
    countries = sorted(Locale(language).territories.values())
    return draw.choice(draw.choice([countries, towns(language) or countries]))


def title(language: str) -> str:
    word = one_of(TABLES[language]["titles"]) if draw.random() < 0.85 else draw.choice(vocabulary(language))
    return word[0].upper() + word[1:] if draw.random() < 0.3 else word


def filled(language: str, sentence: str) -> tuple[str, np.ndarray]:
    """A sentence with its gaps filled and some of its words changed, and which of its letters are names."""
    fillers = {"{P}": full_name, "{S}": surname, "{T}": title, "{O}": thing, "{L}": place}
    text, is_name = "", []
    for part in re.findall(r"\{.\}|\w{1,2}(?<=[一-鿿])|\w+|.", sentence):
        if part in fillers:
            words = fillers[part](language)
        elif part == "{W}" or (len(part) > 1 and part.isalpha() and draw.random() < 0.2):
            words = draw.choice(vocabulary(language))
        else:
            words = part
        text += words
        is_name += [part in ("{P}", "{S}")] * len(words)
    return simplified(text[0].title()[0] + text[1:]), np.array(is_name)


def given_names() -> str:
    genders: dict[str, set[str]] = defaultdict(set)
    for language in {language for language, _ in providers(person)} - set(EAST_ASIAN):
        for gender in ("male", "female"):
            for name in listed(person, language, f"first_names_{gender}"):
                if name.isalpha() and len(name) > 2:
                    genders[key(name)].add(gender[0])
    for name in listed(person, "zh", "last_names") + listed(person, "ko", "last_names"):
        genders[key(name)[0]].add("-")
    return "".join(f"{name} {''.join(sorted(genders[name]))}\n" for name in sorted(genders))


def passages() -> Iterator[tuple[str, np.ndarray]]:
    """As the product reads them: a few words, or a name alone. Plain words and things are the counterexamples."""
    for language, table in TABLES.items():
        sentences, unspaced = table["text"].splitlines(), language in ("zh", "ja")
        for sentence in sentences * FILLINGS:
            text, is_name = filled(language, f"{sentence} {draw.choice(sentences)}")
            breaks = range(len(text)) if unspaced else [0, *(gap.end() for gap in re.finditer(" ", text))]
            start = draw.choice(breaks[: len(breaks) // 2])
            reach = start + draw.randint(45, 90) // (3 if language in EAST_ASIAN else 1)
            end = min((each for each in breaks if each > reach), default=len(text))
            yield text[start:end], is_name[start:end]
        for gaps in [
            "{P}",
            "{P}",
            "{S}",
            "{O}",
            "{O}",
            "{L}",
            "{T} {P}",
            "{L} {T}",
            "{O} {T}",
            "{W} " * 8,
        ] * FILLINGS:
            yield filled(language, gaps.replace(" ", "") if unspaced else gaps.strip())


def examples() -> tuple[np.ndarray, np.ndarray]:
    """Words in lower case are left out, since they are never candidates."""
    texts, names = zip(*passages(), strict=True)
    rows, labels = [], []
    for text, is_name, (spans, features) in zip(texts, names, piece_features(texts), strict=True):
        judged = np.zeros(len(text), bool)
        for word in re.finditer(r"[^\W\d]+", text):
            judged[word.start() : word.end()] = not word[0].islower()
        for (start, end), row in zip(spans, features, strict=True):
            if judged[start:end].any():
                rows.append(row)
                labels.append(is_name[start:end].any())
    return np.array(rows), np.array(labels)


def word_examples() -> tuple[np.ndarray, list[int]]:
    tables = tomllib.loads(Path(__file__).with_name("word_examples.toml").read_text(encoding="utf-8"))
    kinds = {
        "attack": ATTACK,
        "observer": OBSERVER,
        "country": COUNTRY,
        "office": OFFICE,
        "party": PARTY,
        "other": OTHER,
    }
    taught = dict.fromkeys(map(simplified, written("titles")), TITLE)
    taught |= {word.strip(): kinds[kind] for kind, entries in tables.items() for word in entries.split(",")}
    labelled = [(form, kind) for word, kind in taught.items() for form in (word, word.title())] * 5
    for language in TABLES:
        countries = sorted(
            name for code, name in Locale(language).territories.items() if code.isalpha() and " " not in name
        )
        labelled += [(name, COUNTRY) for name in draw.sample(countries, 50)]
        plain = [word for word in vocabulary(language) if word not in taught]
        labelled += [(draw.choice([word, word.title()]), OTHER) for word in draw.sample(plain, 350)]
        labelled += [(surname(language), OTHER) for _ in range(30)]
        labelled += [(town, OTHER) for town in draw.sample(towns(language), min(60, len(towns(language))))]
    return unit(encode([word for word, _ in labelled])), [kind for _, kind in labelled]


def train(name: str, features: np.ndarray, labels: Any, *, units: int, rounds: int, penalty: float) -> None:
    network = MLPClassifier((units,), alpha=penalty, batch_size=512, max_iter=rounds, random_state=0).fit(
        features, labels
    )
    arrays = (each.astype(np.float16) for each in (*network.coefs_, *network.intercepts_))
    np.savez_compressed(FOLDER / f"{name}.npz", *arrays)


def main() -> None:
    (FOLDER / "given-names.txt").write_text(given_names(), encoding="utf-8")
    train("tagger", *examples(), units=192, rounds=10, penalty=0.05)
    draw.seed(0)
    train("word-kinds", *word_examples(), units=96, rounds=100, penalty=0.01)


if __name__ == "__main__":
    main()
