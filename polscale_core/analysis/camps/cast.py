"""The people who are placed, and the halves of the articles on which a split is repeated."""

from dataclasses import dataclass

import numpy as np

from polscale_core.memory import remembered
from polscale_core.people.finding import Mentions, Person
from polscale_core.people.wording import Wording, wording_of

GROUPS = 24
HALVINGS = 12


@dataclass(frozen=True, eq=False)
class Cast:
    """Evidence is counted for each group of articles, so that a sample is a weighted sum of groups."""

    people: tuple[Person, ...]
    wording: Wording
    person: np.ndarray
    """For each mention, a number in `people`, or -1 for someone else."""
    group: np.ndarray
    """A seeded random group for each article, or -1 for one that is left out."""
    whole: np.ndarray
    """The weight of each group in the whole corpus, as a single sample."""
    halves: np.ndarray
    """The same in random halves, each followed by the other half. They vary as much as bootstrap samples do."""

    @property
    def mentions(self) -> Mentions:
        return self.wording.mentions

    @property
    def size(self) -> int:
        return len(self.people)

    @property
    def names(self) -> np.ndarray:
        return np.array([person.name for person in self.people], object)

    def number_of(self, name: str) -> int | None:
        number = self.mentions.number_of(name)
        person = None if number is None else self.mentions.people[number]
        return self.people.index(person) if person in self.people else None

    def tally(
        self, mention: np.ndarray, column: np.ndarray, columns: int, values: np.ndarray | float = 1
    ) -> np.ndarray:
        """The sums of some mentions' values, by group of articles, person and column."""
        group, person = self.group[self.wording.article[mention]], self.person[mention]
        counted = (group >= 0) & (person >= 0) & (column >= 0)
        sums = np.zeros((self.whole.shape[1], self.size, columns), np.float32)
        np.add.at(
            sums,
            (group[counted], person[counted], column[counted]),
            np.broadcast_to(values, len(mention))[counted],
        )
        return sums

    def pairs(self, one: np.ndarray, other: np.ndarray, values: np.ndarray | float = 1) -> np.ndarray:
        """As `tally`, for the two people of each pair of mentions."""
        sums = self.tally(one, self.person[other], self.size, values)
        return sums + sums.mT

    def articles_with(self, chosen: np.ndarray) -> np.ndarray:
        """For each person, the number of articles that have one of their `chosen` mentions."""
        pairs = np.unique(self.wording.article[chosen] * self.size + self.person[chosen])
        return np.bincount(pairs % self.size, minlength=self.size)

    def within(self, articles: np.ndarray) -> "Cast":
        """The same people in only those articles for which `articles` is true."""
        return Cast(self.people, self.wording, self.person, **_sampling(articles))


@remembered(6)
def cast_of(mentions: Mentions, numbers: tuple[int, ...]) -> Cast:
    place = np.full(len(mentions.people), -1)
    place[list(numbers)] = range(len(numbers))
    people = tuple(mentions.people[number] for number in numbers)
    return Cast(
        people,
        wording_of(mentions),
        place[mentions.person],
        **_sampling(np.ones(len(mentions.articles.texts), bool)),
    )


def _sampling(articles: np.ndarray) -> dict[str, np.ndarray]:
    random, groups = np.random.default_rng(0), min(int(articles.sum()), GROUPS)
    group = np.full(len(articles), -1)
    group[articles] = random.permutation(articles.sum()) % GROUPS
    chosen = np.array([random.permutation(groups) % 2 for _ in range(HALVINGS)])
    # Single precision is enough for the samples, and twice as fast.
    halves = 2 * np.stack([chosen, 1 - chosen], axis=1).reshape(-1, groups).astype(np.float32)
    return {"group": group, "whole": np.ones((1, groups)), "halves": halves}
