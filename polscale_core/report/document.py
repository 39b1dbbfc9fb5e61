"""A whole study as one HTML page, a ZIP of tables, or a page for each chart."""

import io
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import pandas as pd

from polscale_core.analysis import descriptions as methods
from polscale_core.analysis.camps import split_names
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.analysis.validation.evaluation import compare_with_rivals, evaluate
from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.files import chart_html, csv_bytes
from polscale_core.models.own_vectors import translation_quality
from polscale_core.places import ASSETS
from polscale_core.report import name_exhibits, scale_exhibits, validation_exhibits
from polscale_core.report.exhibit import Exhibit, heading
from polscale_core.study.known import known_camps, known_for
from polscale_core.study.model import Look, Study

MAX_ROWS, MAX_COLUMNS = 600, 30


@dataclass(frozen=True)
class Chapter:
    title: str
    methods: str
    notices: tuple[Notice, ...]
    exhibits: list[Exhibit]


@dataclass(frozen=True)
class Report:
    """`problems` say why a chapter is missing."""

    chapters: list[Chapter]
    problems: list[Notice]
    look: Look

    @property
    def exhibits(self) -> list[Exhibit]:
        return [exhibit for chapter in self.chapters for exhibit in chapter.exhibits]


def build_report(study: Study) -> Report:
    """Raises PolScaleError only if no chapter can be made."""
    makers: dict[str, tuple[bool, Callable[[Study, str], Chapter]]] = {
        "Party scale": (study.parties.found is not None, _scale),
        "Validation": (study.parties.found is not None and study.known_positions is not None, _validation),
        "Name camps": (study.news.found is not None, _names),
    }
    chapters, problems = [], []
    for title, (wanted, make) in makers.items():
        try:
            chapters += [make(study, title)] if wanted else []
        except PolScaleError as error:
            problems.append(Notice(title, str(error), skipped=True))
    if not chapters:
        raise PolScaleError(problems[0].message if problems else "The study has no texts. Add some first.")
    return Report(chapters, problems, study.settings.look)


def _scale(study: Study, title: str) -> Chapter:
    corpus, settings, look = study.parties.corpus, study.scale_settings, study.settings.look
    scale = scale_texts(corpus, settings)
    exhibits = [
        scale_exhibits.positions(scale, look),
        scale_exhibits.confounds(scale),
        scale_exhibits.over_time(scale, look),
        scale_exhibits.two_dimensions(corpus, settings, look) if look.plane else None,
        scale_exhibits.similarity_graph(scale, look),
        scale_exhibits.similarity_map(scale),
        scale_exhibits.passages(scale),
        scale_exhibits.words(scale),
        scale_exhibits.word_weights(scale),
    ]
    if settings.vectors and len(settings.vectors.files) > 1:
        exhibits.append(scale_exhibits.translations(translation_quality(settings.vectors)))
    if poles := settings.poles:
        table = pd.DataFrame({"low": pd.Series(poles.low), "high": pd.Series(poles.high)}).fillna("")
        exhibits.append(Exhibit("statements", "Statements", "What each pole would say.", table))
    return Chapter(title, methods.scale_methods(scale), scale.notices, list(filter(None, exhibits)))


def _validation(study: Study, title: str) -> Chapter:
    corpus, known = study.parties.corpus, known_for(study)
    scale = scale_texts(corpus, study.scale_settings)
    evaluation = evaluate(scale, known.positions)
    scatter = validation_exhibits.against_known(scale, evaluation, str(known.column), study.settings.look)
    exhibits = [validation_exhibits.agreement(evaluation), scatter]
    said = (
        f"{len(evaluation.points)} texts were compared with the known positions in the column {known.column}."
    )
    if rivals := study.settings.check.rivals:
        exhibits.append(
            validation_exhibits.comparison(
                compare_with_rivals(corpus, scale.settings, rivals, known.positions)
            )
        )
        said += methods.COMPARISON
    return Chapter(title, said, (), exhibits)


def _names(study: Study, title: str) -> Chapter:
    split, known = split_names(study.news.corpus, study.settings.names), known_camps(study)
    exhibits = [
        name_exhibits.camps(split),
        name_exhibits.camp_words(split),
        name_exhibits.camp_passages(split),
        name_exhibits.affinities(split),
        name_exhibits.correlations(split),
        name_exhibits.over_time(split),
        None if known is None else name_exhibits.accuracy(split, known),
        *name_exhibits.slider_maps(split, known),
        name_exhibits.dropped(split),
    ]
    notices = split.notices + study.news.corpus.notices
    return Chapter(title, methods.names_methods(split), notices, list(filter(None, exhibits)))


def report_html(report: Report) -> str:
    from jinja2 import Template
    from plotly.offline import get_plotlyjs

    def table(exhibit: Exhibit) -> str:
        shown = exhibit.table.iloc[:MAX_ROWS, :MAX_COLUMNS]
        rest = f"<p>The rest is in {exhibit.key}.csv, in the ZIP of tables.</p>" * (
            shown.shape != exhibit.table.shape
        )
        return (
            shown.rename(columns=heading).to_html(
                index=False, border=0, na_rep="", float_format="{:.3f}".format
            )
            + rest
        )

    cited = " ".join(chapter.methods for chapter in report.chapters)
    return Template((ASSETS / "report.html").read_text(encoding="utf-8"), autoescape=True).render(
        report=report,
        plotly=get_plotlyjs(),
        chart=lambda exhibit: chart_html(exhibit.figure(report.look), whole_page=False),
        table=table,
        references=[reference for key, reference in methods.REFERENCES.items() if key in cited],
    )


def tables_zip(report: Report) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for exhibit in report.exhibits:
            archive.writestr(f"{exhibit.key}.csv", csv_bytes(exhibit.table))
    return stream.getvalue()


def chart_pages(report: Report) -> Iterator[tuple[str, str]]:
    for exhibit in report.exhibits:
        if (figure := exhibit.figure(report.look)) is not None:
            yield f"{exhibit.key}.html", chart_html(figure)
