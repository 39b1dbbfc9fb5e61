"""Labels as the browser really draws them."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from polscale_core.choices import DIMENSIONS
from polscale_core.report.figures import grids, network, points, rows, strips
from polscale_core.report.figures.palette import Palette
from polscale_core.report.figures.style import Canvas, chart_html

NAMES = [
    "Partido Comunista Português – Coligação Democrática Unitária e Os Verdes",
    "Συνασπισμός Ριζοσπαστικής Αριστεράς",
    "中國國民黨中央委員會文化傳播委員會",
    "WWW MMM",
    "SPD",
]
BOXES = """() => [...document.querySelectorAll(
    '.textpoint text, .ytick text, .xtick text, .gtitle, .gtitle-subtitle, .annotation-text, .legendtext, .xtitle, .ytitle')]
    .filter(label => label.textContent).map(label => {
        const box = label.getBoundingClientRect();
        return [label.textContent, box.left, box.top, box.right, box.bottom];
    })"""


def figure(kind, size, width):
    random = np.random.default_rng(size)
    labels = [f"{NAMES[n % len(NAMES)]} {n}" for n in range(size)]
    x, y = random.normal(size=(2, size))
    table = pd.DataFrame(
        {"label": labels, "position": x, "low": x - 0.2, "high": x + 0.2, "x": x, "y": y, "flag": ""}
    )
    table["group"] = random.choice(NAMES, size)
    similarity = pd.DataFrame(-np.hypot(x - x[:, None], y - y[:, None]), labels, labels)
    canvas, ends = (
        Canvas(" and ".join(NAMES), width, None, Palette(), NAMES[0] * 3),
        ("more left", "more right"),
    )
    cells = table.merge(pd.Series(list(DIMENSIONS.values())[1:9], name="column"), how="cross")
    months = table.assign(x=table.index / 12, when="2024-12", series=table["group"])
    return {
        "dots": lambda: rows.dot_plot(table, canvas, ends=ends, grouped=True),
        "points": lambda: points.labelled_points(table, canvas, titles=ends),
        "graph": lambda: network.graph(
            table.drop(columns=["x", "y"]),
            similarity,
            network.nearest_edges(similarity, 2),
            canvas,
            ends=ends,
        ),
        "heat map": lambda: grids.heat_map(similarity, canvas, meaning="similarity"),
        "issues": lambda: strips.bubble_grid(cells.assign(value=9.9, shade=0.5, size=0.3), labels, canvas),
        "speakers": lambda: strips.member_plot(
            table.assign(words=100, mean=0, least_distance=1), canvas, ends=ends
        ),
        "months": lambda: points.lines_over_time(months, canvas, y_title=ends[0]),
    }[kind]()


@pytest.mark.parametrize(
    ("kind", "size", "width"),
    [(kind, 12, 402) for kind in ("dots", "points", "graph", "heat map", "issues", "speakers", "months")]
    + [(kind, size, 860) for kind in ("dots", "points", "graph", "heat map") for size in (5, 200)]
    + [("issues", 5, 860), ("months", 60, 860)],
)
def test_labels_neither_overlap_nor_get_cut_off(visit, tmp_path, kind, size, width):
    (tmp_path / "chart.html").write_text(chart_html(figure(kind, size, width)), encoding="utf-8")
    page = visit((tmp_path / "chart.html").as_uri())
    page.wait_for_selector(".gtitle")
    page.wait_for_timeout(300)
    frame, boxes = page.locator(".main-svg").first.bounding_box(), page.evaluate(BOXES)
    if size == 5 or kind == "dots":
        assert sum(text[-1].isdigit() and len(text) > 4 for text, *_ in boxes) >= size
    for text, left, top, right, bottom in boxes:
        assert frame["x"] <= left < right <= frame["x"] + frame["width"], text
        assert frame["y"] <= top < bottom <= frame["y"] + frame["height"], text
    for first, second in combinations(boxes, 2):
        shared = np.minimum(first[3:], second[3:]) - np.maximum(first[1:3], second[1:3])
        assert shared.min() < 1.5, (first[0], second[0])
