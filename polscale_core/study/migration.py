"""Open a study of format 1, which had no ids and no results, and keyed the analyst's work by labels."""

from collections import defaultdict
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from polscale_core.corpus import Corpus, Origin, Part, Text, short_id
from polscale_core.readers import ReadOptions
from polscale_core.settings.dimensions import Dimension
from polscale_core.settings.look import USUAL_WIDTH, Look, chart_id
from polscale_core.settings.names import NameSettings
from polscale_core.settings.scale import ScaleSettings
from polscale_core.study.archive import Entry, Reader, notices_of
from polscale_core.study.collection import NO_TEXTS, Collection, Edits
from polscale_core.study.model import News, Parties, Study, example_file
from polscale_core.study.scale_choices import Check, ScaleChoices

SAVED_BY = "0.1.0"
NEWS_CHARTS = ("names", "correlation", "affinity", "mentions-over-time", "sliders-")


@dataclass(frozen=True)
class _Line:
    """A part is its content, language and source."""

    label: str
    source: str
    metadata: dict[str, str]
    parts: list[tuple[str, str, str]]


@dataclass(frozen=True)
class _Edit:
    label: str
    language: str
    excluded: bool
    removed: bool


@dataclass(frozen=True)
class _Check:
    column: str
    rows: dict[str, int]
    rivals: tuple[str, ...]


@dataclass(frozen=True)
class _Look(Look):
    plane: tuple[str, str] | None = None


@dataclass(frozen=True)
class _Settings:
    scale: ScaleSettings
    own_dimension: Dimension | None
    names: NameSettings
    look: _Look
    check: _Check


def from_version_1(manifest: Entry, reader: Reader) -> Study:
    settings = TypeAdapter(_Settings).validate_python(manifest["settings"])
    texts = _collection(manifest["parties"], reader, articles=False)
    scale, check = _scale_choices(settings, texts), settings.check
    ids = {text.label: text.id for text in texts.listed}
    rows = {ids[label]: row for label, row in check.rows.items() if label in ids}
    parties = Parties(
        texts,
        scale,
        reader.upload(manifest["known_positions"]),
        _look(settings.look, scale),
        check=Check({scale.axis: check.column} if check.column else {}, rows, check.rivals),
    )
    articles = _collection(manifest["news"], reader, articles=True)
    news = News(articles, settings.names, reader.upload(manifest["known_camps"]), _look(settings.look, None))
    return Study().with_works(
        {
            job: replace(work, is_example=work.texts.uploads == (example_file(work.EXAMPLE),)).with_saved(
                SAVED_BY, {}
            )
            for job, work in Study(parties, news).works.items()
        }
    )


def _scale_choices(settings: _Settings, texts: Collection) -> ScaleChoices:
    choices, listed = ScaleChoices(plane=settings.look.plane), Corpus(texts.listed)
    if settings.own_dimension:
        choices = choices.writing(settings.own_dimension)
    scored = ScaleSettings(method="wordscores", reference_scores=settings.scale.reference_scores)
    return choices.choosing(scored, listed).choosing(settings.scale, listed)


def _look(old: _Look, scale: ScaleChoices | None) -> Look:
    """The look of the party scale, or with no `scale` of the news. A title stays with what it was shown for."""
    charts = {
        key: replace(edit, width=None) if edit.width == USUAL_WIDTH else edit
        for key, edit in old.charts.items()
        if key.startswith(NEWS_CHARTS) == (scale is None)
    }
    if scale is None:
        return Look(colours=old.colours, charts={chart_id(key, ""): edit for key, edit in charts.items()})
    subjects = defaultdict(lambda: scale.axis, {"two-dimensions": scale.plane_subject})
    charts = {chart_id(key, subjects[key]): edit for key, edit in charts.items()}
    return Look(old.colour_by, old.group_rows, old.colours, old.links, old.series, charts)


def _collection(entry: Entry, reader: Reader, *, articles: bool) -> Collection:
    """The texts stay as they were stored. The files are read again only to learn the ids of their records."""
    uploads = tuple(filter(None, map(reader.upload, entry["uploads"])))
    options = TypeAdapter(ReadOptions).validate_python(entry["options"])
    options = replace(options, keep_copies=articles)  # Its articles were all counted, and must stay so.
    collection = Collection(articles, uploads, NO_TEXTS, reader.upload(entry["metadata"]), options).read()
    found = collection.found
    if entry["texts"]:
        texts = _identified(reader.lines(entry["texts"], _Line), found or NO_TEXTS)
        found = Corpus(texts, notices_of(entry))
    by_label = TypeAdapter(dict[str, _Edit]).validate_python(entry["edits"])
    edited = [(text, by_label[text.label]) for text in (found or NO_TEXTS).texts if text.label in by_label]
    records = [(part.id, edit) for text, edit in edited for part in text.parts]
    today = {text.id: text.label for text in (collection.found or NO_TEXTS).texts}
    as_shown = {t.id: t.label for t in (found or NO_TEXTS).texts if today.get(t.id, t.label) != t.label}
    edits = Edits(
        as_shown | {text.id: edit.label for text, edit in edited if edit.label},
        {record: edit.language for record, edit in records if edit.language},
        frozenset(record for record, edit in records if edit.excluded),
        frozenset(record for record, edit in records if edit.removed),
    )
    return replace(collection, found=found, edits=edits)


def _identified(lines: list[_Line], today: Corpus) -> tuple[Text, ...]:
    """Each stored part takes the id of today's record from the same place, and each text that of its text."""
    unclaimed: dict[str, list[tuple[Part, str]]] = defaultdict(list)
    for text in today.texts:
        for part in text.parts:
            unclaimed[part.source].append((part, text.id))
    texts: dict[str, Text] = {}
    for line in lines:
        parts, text_ids = [], []
        for content, language, source in line.parts:
            utf8 = content.encode()
            # Two files of one name have one source, and only their contents tell them apart.
            twins = unclaimed[source]
            twins.sort(key=lambda twin: twin[0].utf8 != utf8)
            lost = Part(utf8, language, Origin(f"{short_id(source, content)}/", source)), ""
            part, text_id = twins.pop(0) if twins else lost
            parts.append(replace(part, utf8=utf8, language=language))
            text_ids.append(text_id)
        text_id = next((each for each in text_ids if each and each not in texts), short_id(line.label))
        texts[text_id] = Text(line.label, tuple(parts), line.source, line.metadata, text_id)
    return tuple(texts.values())
