"""Results as one HTML page, a ZIP of tables and charts, or a page for each chart."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.files import csv_bytes
from polscale_core.places import ASSETS
from polscale_core.report import (
    issue_exhibits,
    member_exhibits,
    name_exhibits,
    scale_exhibits,
    time_exhibits,
    validation_exhibits,
)
from polscale_core.report.exhibit import SHARES, Exhibit, Maker, Shown, heading
from polscale_core.report.figures.style import chart_html
from polscale_core.report.references import REFERENCES

PLOTLY_FILE = "plotly.min.js"
MAX_ROWS, MAX_COLUMNS = 600, 30
OF_A_SCALE = (
    scale_exhibits.positions,
    scale_exhibits.confounds,
    member_exhibits.members,
    member_exhibits.party_means,
    member_exhibits.furthest,
    time_exhibits.over_time,
    issue_exhibits.profile,
    scale_exhibits.similarity_graph,
    scale_exhibits.similarity_map,
    scale_exhibits.passages,
    scale_exhibits.counted_passages,
    scale_exhibits.words,
    scale_exhibits.word_weights,
    scale_exhibits.translations,
    scale_exhibits.statements,
    scale_exhibits.corrections,
    scale_exhibits.difference,
    scale_exhibits.separating_passages,
)
CHAPTERS: dict[str, tuple[str, Sequence[Maker]]] = {
    "scale": ("Party scale", OF_A_SCALE),
    "plane": ("Two dimensions", [scale_exhibits.two_dimensions]),
    "validation": ("Validation", validation_exhibits.IN_REPORT),
    "camps": ("Name camps", name_exhibits.IN_REPORT),
}


@dataclass(frozen=True)
class Chapter:
    title: str
    shown: Shown
    notices: tuple[Notice, ...]
    exhibits: list[Exhibit]


@dataclass(frozen=True)
class Report:
    """`problems` say why a chapter is missing."""

    chapters: list[Chapter]
    problems: list[Notice]


def chapter(name: str, shown: Shown, notices: tuple[Notice, ...]) -> Chapter:
    """An exhibit that cannot be made becomes a notice, and costs no other."""
    (title, makers), exhibits, failures = CHAPTERS[name], [], []
    for make in makers:
        try:
            exhibits.append(make(shown))
        except PolScaleError as error:
            failures.append(Notice("a chart or table", str(error), skipped=True))
    notices = tuple(dict.fromkeys((*notices, *shown.results.summary.notices, *failures)))
    return Chapter(title, shown, notices, list(filter(None, exhibits)))


def report_html(report: Report) -> str:
    from jinja2 import Template
    from plotly.offline import get_plotlyjs

    cited = " ".join(chapter.shown.results.summary.methods for chapter in report.chapters)
    return Template((ASSETS / "report.html").read_text(encoding="utf-8"), autoescape=True).render(
        report=report,
        plotly=get_plotlyjs(),
        chart=lambda figure, key: chart_html(figure, f"chart-{key}", plotly=False),
        table=_table_html,
        references=[reference for key, reference in REFERENCES.items() if key in cited],
    )


def _table_html(exhibit: Exhibit) -> str:
    start = exhibit.table.iloc[:MAX_ROWS, :MAX_COLUMNS].rename(columns=heading)
    shares = {
        heading(name): "{:.0%}".format for name in exhibit.table.select_dtypes("float") if name in SHARES
    }
    html = str(
        start.to_html(index=False, border=0, na_rep="", float_format="{:.3f}".format, formatters=shares)
    )
    if start.shape != exhibit.table.shape:
        html += f"<p>The rest is in {exhibit.key}.csv, in the ZIP of tables.</p>"
    return html


def tables(report: Report) -> dict[str, pd.DataFrame]:
    return {exhibit.key: exhibit.table for chapter in report.chapters for exhibit in chapter.exhibits}


def tables_zip(report: Report) -> bytes:
    """Each table, each chart, and a script that checks the tables against the study."""
    from plotly.offline import get_plotlyjs

    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, table in tables(report).items():
            archive.writestr(f"{name}.csv", csv_bytes(table))
        for name, page in chart_pages(report, plotly=PLOTLY_FILE):
            archive.writestr(f"charts/{name}", page)
        archive.writestr(f"charts/{PLOTLY_FILE}", get_plotlyjs(), compresslevel=1)
        archive.writestr("reproduce.py", (ASSETS / "reproduce.py").read_bytes())
    return stream.getvalue()


def chart_pages(report: Report, *, plotly: bool | str = True) -> Iterator[tuple[str, str]]:
    for chapter in report.chapters:
        for exhibit in chapter.exhibits:
            if (figure := chapter.shown.figure(exhibit)) is not None:
                yield f"{exhibit.key}.html", chart_html(figure, plotly=plotly)
