"""Save a study for others: with its results, and by default with nothing that the analysis does not use."""

import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

import pandas as pd

from polscale_core.analysis.camps import LIST_COLUMNS
from polscale_core.analysis.validation.columns import usual_column
from polscale_core.choices import DIMENSIONS
from polscale_core.corpus import Corpus, Notice
from polscale_core.errors import PolScaleError
from polscale_core.files import csv_bytes
from polscale_core.jobs.results import analyses, known_positions, results_of
from polscale_core.models.encoder import pieces_of
from polscale_core.models.own_vectors import save_joined
from polscale_core.readers import Upload, read_table
from polscale_core.study.collection import NO_TEXTS, Collection, Edits
from polscale_core.study.model import News, Parties, Study, Work
from polscale_core.study.storage import VECTORS, write_study
from polscale_core.text.index import index_corpus
from polscale_core.text.word_lists import WordLists
from polscale_core.version import VERSION

TRIMMED = Notice("Saved study", "It holds only the texts in use, without the notes on what was left out.")


def save_study(study: Study, stream: IO[bytes], *, everything: bool = False) -> None:
    """With `everything`, the file also has the uploads as they came, and all that was filtered out or removed."""
    study = study.unmixed().read()
    kept = study if everything else Study(_used_parties(study.parties), _used_news(study.news))
    kept = kept.with_works({job: _with_results(kept.works[job], work) for job, work in study.works.items()})
    texts = (kept.parties.texts.found or NO_TEXTS).texts + kept.parties.corpus.texts
    with tempfile.TemporaryDirectory() as folder:
        vectors = None
        if texts and (own := kept.parties.settings.vectors):
            # The vectors of these texts' words travel with the study, in place of gigabytes and local paths.
            vectors = Path(folder) / VECTORS
            lists = WordLists(phrases=frozenset(kept.parties.settings.phrases))
            save_joined(index_corpus(Corpus(texts), pieces_of, lists), own, vectors)
        write_study(kept, stream, vectors=vectors)


def _with_results(kept: Work, work: Work) -> Work:
    results = {}
    for name in analyses(work):
        with suppress(PolScaleError):  # Work that has no result yet can still be saved.
            results[name] = results_of(work, name)
    return kept.with_saved(work.saved.version if work.saved and work.stored else VERSION, results)


def _used_texts(texts: Collection) -> Collection:
    corpus = texts.corpus
    ids, labels = {text.id for text in corpus.texts}, {text.label for text in corpus.texts}
    # Other notices name skipped files, or quote the labels of texts that are gone.
    quoted = {f'"{text.label}"' for text in (texts.found or NO_TEXTS).texts if text.label not in labels}
    notices = [
        notice
        for notice in corpus.notices
        if notice.subject in labels
        and not notice.skipped
        and not any(each in notice.message for each in quoted)
    ]
    used = Corpus(corpus.texts, (*notices, TRIMMED) if len(notices) < len(corpus.notices) else corpus.notices)
    options = replace(texts.options, filters=())
    edits = Edits(labels={text: label for text, label in texts.edits.labels.items() if text in ids})
    return Collection(
        texts.articles, earlier=used, options=options, found=used if used else None, edits=edits
    )


def _used_parties(parties: Parties) -> Parties:
    texts, choices, look = parties.corpus.texts, parties.settings, parties.look
    ids = {text.id for text in texts}
    names = "\n".join(f"{text.label}\n{text.language}\n{' '.join(text.metadata.values())}" for text in texts)
    first, second = (
        tuple(each for each in side if each in ids or ("=" in each and each.partition("=")[2] in names))
        for side in look.compared
    )
    return replace(
        _used_known_positions(parties),
        texts=_used_texts(parties.texts),
        settings=replace(
            choices,
            pivots=tuple(text for text in choices.pivots if text in ids),
            references={text: score for text, score in choices.references.items() if text in ids},
            corrections=choices.corrections_in(parties.corpus),
        ),
        look=replace(
            look,
            compared=(first, second),
            colours={group: colour for group, colour in look.colours.items() if group in names},
            series=tuple(series for series in look.series if series.rsplit(" (")[0] in names),
        ),
    )


def _used_known_positions(parties: Parties) -> Parties:
    """The matched rows, with the columns that are chosen or usual for a dimension."""
    if parties.known is None:
        return parties
    try:
        known = known_positions(parties)
    except PolScaleError:
        return parties.with_known(None)
    wanted = {known.column, *parties.check.columns.values()} | {
        usual_column(known.numbers, name) for name in DIMENSIONS
    }
    columns = [column for column in known.columns if column in wanted] or known.numbers or known.groups
    table = known.table.iloc[list(known.matches.values())][columns]
    table.insert(0, "label", list(known.matches), allow_duplicates=True)
    places = {label: row for row, label in enumerate(known.matches)}
    rows = {text.id: places.get(text.label, -1) for text in parties.corpus.texts}
    return replace(
        parties,
        known=_as_upload(table, "known-positions.csv"),
        check=replace(parties.check, rows=rows, country=""),
    )


def _used_news(news: News) -> News:
    known = None
    with suppress(PolScaleError):
        table = read_table(news.known, expected=LIST_COLUMNS) if news.known else pd.DataFrame()
        named = [column for column in table if column.lower() in LIST_COLUMNS]
        known = _as_upload(table[named], "known-camps.csv") if len(named) > 1 else news.known
    return replace(news, texts=_used_texts(news.texts), known=known)


def _as_upload(table: pd.DataFrame, name: str) -> Upload:
    return Upload(name, csv_bytes(table))
