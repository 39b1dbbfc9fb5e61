"""The tagger and a spaCy pipeline read short stretches of the articles, and mark the letters of names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from polscale_core.models.encoder import piece_splitter
from polscale_core.models.pipelines import default_pipeline, load_pipeline
from polscale_core.people.articles import Articles, Span
from polscale_core.people.lexicon import CASELESS, simplified
from polscale_core.people.networks import name_chances
from polscale_core.progress import Step

_PERSON_LABELS = {"PERSON", "PER", "PRS", "PS", "PERSNAME", "P"}


def marks_in(articles: Articles, stretches: Sequence[Span], pipeline: str | None) -> list[np.ndarray]:
    """For each stretch, a row from each judge with a value from 0 to 1 for each letter.

    The analyst's own pipeline is both judges. So is the tagger, where no default pipeline reads the script.
    """
    texts = [simplified(articles.text[start:end].replace("\n", " ")) for start, end in stretches]
    by_pipeline: dict[str, list[int]] = defaultdict(list)
    for number, (start, _) in enumerate(stretches):
        language = articles.language_at(start)
        if pipeline or language == "zh" or not CASELESS.search(texts[number]):
            by_pipeline[pipeline or default_pipeline(language)].append(number)
    # Any download shows its progress, and can be cancelled, only in this thread.
    for name in sorted(by_pipeline):
        load_pipeline(name)
    if texts and not pipeline:
        piece_splitter()
    second: dict[int, np.ndarray] = {}
    with ThreadPoolExecutor(1) as beside:
        tagging = beside.submit(name_chances, [] if pipeline else texts)
        for name, numbers in sorted(by_pipeline.items()):
            second.update(zip(numbers, _entities(name, [texts[number] for number in numbers]), strict=True))
    first = [second[number] for number in range(len(texts))] if pipeline else tagging.result()
    return [np.stack([marks, second.get(number, marks)]) for number, marks in enumerate(first)]


def _entities(pipeline: str, texts: list[str]) -> Iterator[np.ndarray]:
    documents = load_pipeline(pipeline).pipe(texts, batch_size=128)
    step = Step("Finding people", len(texts))
    for document in documents:
        marks = np.zeros(len(document.text))
        for entity in document.ents:
            marks[entity.start_char : entity.end_char] = entity.label_.upper() in _PERSON_LABELS
        step.advance()
        yield marks
