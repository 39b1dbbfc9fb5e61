"""The issue profile: where each text stands on each issue, and how much of it is about that."""

from functools import partial

import numpy as np

from polscale_core.choices import DIMENSIONS, score_range
from polscale_core.report.exhibit import Exhibit, Shown
from polscale_core.report.figures import strips


def profile(shown: Shown) -> Exhibit | None:
    if "issues" not in shown.results:
        return None
    table, order = shown.results["issues"], list(shown.results["scale"]["label"])
    cells = table[table["dimension"] != "left-right"]
    lowest, highest = np.array([score_range(name) for name in cells["dimension"]]).T
    cells = cells.assign(
        column=cells["dimension"].map(DIMENSIONS),
        value=cells["score"],
        shade=(cells["score"] - lowest) / (highest - lowest),
        size=cells["salience"],
    )
    reading = (
        "The number is the score, from 0 to 10 (1 to 7 for the EU). High is for the market, traditional, for the EU, "
        "restrictive on immigration, for growth before the environment, against redistribution, tough on crime, or "
        "religious. A larger circle means that more of the text is about that issue. A dash means that it says "
        "nothing on it. The table has the intervals."
    )
    draw = partial(strips.bubble_grid, cells, order, meaning="salience")
    return Exhibit("issues", "Position and salience, by issue", reading, table, draw)
