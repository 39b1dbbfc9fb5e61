"""The issue profile: where each text stands on each issue, and how much of it is about that."""

from functools import partial

import numpy as np

from polscale_core.choices import DIMENSIONS, score_range
from polscale_core.report.exhibit import Exhibit, Shown
from polscale_core.report.figures import strips
from polscale_core.report.scale_exhibits import in_order

NOTE = (
    "Number and shade: the score, from 0 to 10 (1 to 7 for the EU). High is for the market, traditional, for the EU, "
    "restrictive on immigration, for growth before the environment, against redistribution, tough on crime, or "
    "religious. Area: how much of the text is about the issue. Dash: it says nothing on it."
)


def profile(shown: Shown) -> Exhibit | None:
    if "issues" not in shown.results:
        return None
    table, order = shown.results["issues"], list(in_order(shown.results)["label"])
    cells = table[table["dimension"] != "left-right"]
    lowest, highest = np.array([score_range(name) for name in cells["dimension"]]).T
    cells = cells.assign(
        column=cells["dimension"].map(DIMENSIONS),
        value=cells["score"],
        shade=(cells["score"] - lowest) / (highest - lowest),
        size=cells["salience"],
    )
    reading = (
        "Texts are in the order of the scale. These scores take no account of your flips and labels. "
        "The CSV has their intervals."
    )
    draw = partial(strips.bubble_grid, cells, order)
    return Exhibit("issues", "Stand and attention, by issue", reading, table, draw, NOTE)
