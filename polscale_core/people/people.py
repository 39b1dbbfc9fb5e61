"""One person for all the forms of a name."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from polscale_core.people.articles import Articles, stretch_of
from polscale_core.people.candidates import Candidates
from polscale_core.people.lexicon import CAPITALISED_NOUNS, Lexicon, is_han, key, lexicon
from polscale_core.people.recognition import cues_of, recognise, spread

_SHORTEST_MISSPELLED = 9
_TWO_SURNAMES = frozenset({"es", "pt", "ca", "gl", "eu"})


@dataclass(frozen=True)
class Person:
    """`spellings` always mean this person. `short_forms`, such as a surname, depend on the article."""

    name: str
    spellings: tuple[str, ...]
    short_forms: tuple[str, ...] = ()


def find_people(articles: Articles, pipeline: str | None) -> tuple[Person, ...]:
    names, candidates = recognise(articles, pipeline)
    seen_in = {name: set(stretch_of(articles.starts, places).tolist()) for name, places in names.items()}
    given_names = Counter(name.split()[0].lower() for name in names if " " in name)
    plain = {
        name: places for name, places in names.items() if not _is_padded(articles, name, names, given_names)
    }
    whole = [name for name in plain if not _is_part(name, plain, seen_in, given_names, articles)]
    groups: list[list[str]] = []
    bearers_in: dict[str, set[int]] = defaultdict(set)
    for name in sorted(whole, key=lambda name: (_is_peer(name, articles.lexicon), -len(names[name]), name)):
        for form in short_forms(name):
            bearers_in[form] |= seen_in[name]
        for group in groups:
            rare = 3 * len(names[name]) <= len(names[group[0]])
            if _belongs(name, group, articles, given_names, seen_in, rare=rare):
                group.append(name)
                break
        else:
            groups.append([name])

    people = []
    for group in groups:
        group.sort(key=lambda name: -len(names[name]))
        spellings = tuple(_written(articles, name, names[name]) for name in group)
        short = _used_forms(articles, group, spellings[0], names, candidates, bearers_in)
        people.append(Person(spellings[0], spellings, tuple(short)))
    return tuple(people)


def _used_forms(
    articles: Articles,
    group: list[str],
    spelling: str,
    names: Candidates,
    candidates: Candidates,
    bearers_in: dict[str, set[int]],
) -> Iterator[str]:
    """The short forms by which the articles may mean the person whose names are in `group`."""
    uses = sum(len(names[name]) for name in group)
    for form in dict.fromkeys(form for name in group for form in short_forms(name) if form not in group):
        places = candidates.get(form, [])
        if is_han(form[0]):
            if (place := articles.folded.find(form)) >= 0:
                yield _written(articles, form, [place])
            continue
        if form[0].islower():  # "van Oort" is no candidate, because its particle has no capital.
            bare = form.rpartition(" ")[2]
            starts = (place + len(bare) - len(form) for place in candidates.get(bare, ()))
            places = [start for start in starts if articles.folded.startswith(form, start)]
        if not places:
            if group[0].endswith(f" {form}") and " " not in form:
                yield spelling[-len(form) :]
        elif form in names or (
            len(places) <= 30 * uses
            and _means_bearers(
                articles, form, places, bearers_in[form], given=group[0].startswith(f"{form} ")
            )
        ):
            yield _written(articles, form, places)
        else:
            named_in = {
                article for name in group for article in stretch_of(articles.starts, names[name]).tolist()
            }
            yield from (
                f"{title} {_written(articles, form, places)}" for title in _titles(articles, places, named_in)
            )


def _written(articles: Articles, form: str, places: list[int]) -> str:
    """How the articles usually spell a folded form."""
    uses = Counter(articles.passage(place, place + len(form)) for place in spread(places, 25))
    return max(uses, key=lambda spelling: (uses[spelling], not spelling.isascii()))


def _means_bearers(
    articles: Articles, form: str, places: list[int], named_in: set[int], *, given: bool
) -> bool:
    """Whether a word stands for its bearers. "May" is mostly a month, and counts only with a title."""
    owners = stretch_of(articles.starts, places).tolist()
    share = max(
        sum(owner in named_in for owner in owners) / len(owners),
        len(named_in.intersection(owners)) / len(set(owners)),
    )
    cues = cues_of(articles, form, places)
    doubtful = (
        articles.is_common(form)
        or cues["determiner"] + cues["placing"] + cues["label"] + 3 * cues["led"] > 0.25
    )
    if (
        not doubtful
        and not given
        and (cues["title"] + cues["speech"] > 0.1 or len(places) <= 3 * len(named_in))
    ):
        return True
    return share >= (0.6 if doubtful and not given else 0.25)


def _titles(articles: Articles, places: list[int], named_in: set[int]) -> list[str]:
    owners = stretch_of(articles.starts, places).tolist()
    before = {
        articles.word_before(place) for place, owner in zip(places, owners, strict=True) if owner in named_in
    }
    return sorted(word for word in before if word.lower().rstrip(".") in articles.lexicon.titles)


def _is_padded(articles: Articles, name: str, names: Candidates, given_names: Counter[str]) -> bool:
    """Whether a rare string is a more usual name with other words stuck to it."""
    words, count = name.split(), len(names[name])
    if len(words) > 1 and articles.language_at(names[name][0]) in CAPITALISED_NOUNS:
        # "Merkels Rede", "Olaf Scholz Steuern": a noun follows a name.
        stems = {words[0], words[0].removesuffix("s")}
        usual_names = (other for other in names if " " in other and len(names[other]) >= count)
        if any(
            name.startswith(f"{other} ")
            or (count <= 2 and given_names[words[0].lower()] <= 1 and other.split()[-1] in stems)
            for other in usual_names
        ):
            return True
    for place, word in enumerate(words[2:-1], 2):
        # "Pere Aragonès de Esquerra" is a name and a party, unlike "Soraya Sáenz de Santamaría".
        if (
            word in articles.lexicon.owning
            and len(names.get(" ".join(words[:place]), ())) >= count
            and " ".join(words[place + 1 :]) not in names
        ):
            return True
    if len(words) == 2 and count <= 2 and given_names[words[0].lower()] <= 1 and articles.is_common(words[0]):
        return (
            sum(len(places) for other, places in names.items() if other.endswith(f" {words[1]}")) > 4 * count
        )
    for part in short_forms(name):
        usual = len(names.get(part, ()))
        if " " in part and not part[0].islower() and part[1] != "." and usual:
            if not name.startswith(part):
                label_first = count <= 2 and given_names[words[0].lower()] <= 1 and usual > count
                if label_first or (usual >= 5 * count and not given_names[words[0].lower()] > 1):
                    return True
            elif usual >= 5 * count and len(words) > len(part.split()) + 1:
                return True
    return False


def short_forms(name: str) -> list[str]:
    """Any run of a name's words, an initial and a surname, or a Chinese surname and a title."""
    if is_han(name[0]):
        return [name[0] + title for title in sorted(lexicon("zh").titles.listed) if len(name) <= 3]
    words, lists = name.split(), lexicon()
    if words[-1].lower().rstrip(".") in lists.generations:
        return []
    runs = [words[start:end] for start in range(len(words)) for end in range(start + 1, len(words) + 1)]
    forms = [
        " ".join(run)
        for run in runs
        if len(run) < len(words)
        and len(run[-1]) > 1
        and not run[-1].endswith(".")
        and not (run[-1].lower() in lists.particles or run[-1].lower() in lists.peerages)
    ]
    forms += [form[0].upper() + form[1:] for form in forms if form[0].islower() and " " in form]
    if len(words) > 1:
        forms += [f"{name[0]}. {words[-1]}", *(words[-1].split("-") if "-" in words[-1] else ())]
    return [form for form in dict.fromkeys(forms) if len(form) > 1]


def _is_peer(name: str, words: Lexicon) -> bool:
    return name.split()[0].lower() in words.peerages


def _is_part(
    name: str, names: Candidates, seen_in: dict[str, set[int]], given_names: Counter[str], articles: Articles
) -> bool:
    """Whether a name is only a short form of others, like "Blair" or "Duncan Smith"."""
    words = articles.lexicon
    if is_han(name[0]):
        longer = (other for other in names if name in other and other != name)
        return name[1:] in lexicon("zh").titles or any(
            2 * len(names[other]) > len(names[name]) for other in longer
        )
    stems = [name, *(name.removesuffix(ending) for ending in words.endings.listed if name.endswith(ending))]
    last = min(stems, key=len).rpartition(" ")[2]
    longer_names = [other for other in names if last in other and set(stems) & set(short_forms(other))]
    if " " not in name or name[1] == ".":
        return bool(longer_names) or any(stem in names for stem in stems[1:])
    longer_names = [other for other in longer_names if other.lower().endswith(name.lower())]
    first = name.split()[0].lower()
    is_given = given_names[first] > 1 and first not in words.particles
    likely = (
        len(names[name]) <= 2
        or first in words.particles
        or articles.language_at(names[name][0]) in _TWO_SURNAMES
    )
    if likely and not is_given and any(3 * len(names[other]) >= len(names[name]) for other in longer_names):
        return True
    with_longer = set().union(*(seen_in[other] for other in longer_names))
    return 3 * len(seen_in[name] & with_longer) >= len(seen_in[name])


def _belongs(
    name: str,
    group: list[str],
    articles: Articles,
    given_names: Counter[str],
    seen_in: dict[str, set[int]],
    *,
    rare: bool,
) -> bool:
    """Whether `name` is another way to write the person whose names are in `group`."""
    usual, words = group[0], articles.lexicon
    if is_han(name[0]) or " " not in name:
        return False
    if rare and len(name) >= _SHORTEST_MISSPELLED and OSA.distance(name, usual, score_cutoff=1) <= 1:
        # "Mario" and "Maria", or "Paul" and "Paula", are two people; so are two middle initials.
        one, other = name.split()[0], usual.split()[0]
        gendered = one != other and one.rstrip("aoe") == other.rstrip("aoe")
        return not gendered and "." not in name
    if _is_peer(name, words):
        return name.split()[1:] == usual.split()[1:] and bool(seen_in[name] & seen_in[usual])
    if name.split()[1] not in usual and usual.rpartition(" ")[2] not in name:
        return False
    return all(
        _compatible(name, other, articles, given_names) or OSA.distance(other, usual) == 1 for other in group
    )


def _compatible(one: str, other: str, articles: Articles, given_names: Counter[str]) -> bool:
    """Whether one name is the other with a nickname, a middle name, a second surname or a case ending."""
    words = articles.lexicon
    short, long = sorted((key(one).replace(".", " ").split(), key(other).replace(".", " ").split()), key=len)
    if len(short) < 2 or (short[-1] in words.generations) != (long[-1] in words.generations):
        return False
    first = {short[0], long[0]}
    if len(first) > 1 and not any(first <= set(group.split("/")) for group in words.nicknames.listed):
        return False
    if any(
        short[-1] + ending == long[-1] or long[-1] + ending == short[-1] for ending in words.endings.listed
    ):
        short[-1] = long[-1]
    if short[-1] != long[-1]:
        # "Pedro Sánchez" is "Pedro Sánchez Castejón", but "Juan Carlos" is not "Juan Carlos Monedero".
        uses = [articles.word_counts[name[-1].title()] for name in (short, long)]
        return short[1:] == long[1 : len(short)] and not given_names[short[-1]] and uses[0] > uses[1]
    middle = iter(long[1:-1])
    if len(short) > 2 and len(short) != len(long) and all(len(word) == 1 for word in long[1:-1]):
        return False
    return all(any(word in (full, full[0]) or full == word[0] for full in middle) for word in short[1:-1])
