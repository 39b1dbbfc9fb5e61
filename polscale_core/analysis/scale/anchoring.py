"""Keep the numbers of a scale as they were, while later texts are placed on it.

Each method fits on the first batch alone, so the old positions come out again. But another version or processor
may compute them a little differently, and a bootstrap draws anew. So the old numbers are restored exactly, and
the new ones are put in their units.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from polscale_core.corpus import Notice, Text
from polscale_core.errors import PolScaleError
from polscale_core.settings.anchors import Anchors
from polscale_core.settings.scale import ScaleSettings

ON_THE_AXIS = ("position", "low", "high")
ANCHORED = (*ON_THE_AXIS, "se")
SAME, TOO_DIFFERENT = 0.01, 0.35  # The scatter between old and recomputed positions, in standard deviations.


def anchors_of(table: pd.DataFrame, texts: Sequence[Text], flipped: bool) -> Anchors:
    digests = {text.label: text.digest for text in texts}
    numbers = table.set_index("label").filter(ANCHORED)
    rows = {digests[label]: tuple(values) for label, *values in numbers.itertuples()}
    return Anchors(tuple(numbers), tuple(rows.items()), flipped)


def anchored(
    table: pd.DataFrame, texts: Sequence[Text], settings: ScaleSettings
) -> tuple[pd.DataFrame, list[Notice]]:
    """`table`, which has a row for each of `texts`, with its anchors and a column that tells the batches apart."""
    batches = np.array([text.batch for text in texts])
    if not batches.any():
        return table, []
    table = table.assign(placement=np.where(batches, "placed later", "fitted"))
    if (anchors := settings.anchors) is None:
        return table, []
    old = pd.DataFrame.from_dict(dict(anchors.rows), orient="index", columns=list(anchors.columns))
    old = old.reindex([text.digest for text in texts]).reset_index(drop=True)
    if anchors.flipped != settings.flip:
        old = _stretched(old, -1, 0)
    both = old["position"].notna() & table["position"].notna()
    then, now = old["position"][both], table["position"][both]
    notices = []
    if np.abs(then - now).max() > SAME * then.std():
        slope, intercept = np.polyfit(now, then, 1)
        table = _stretched(table, slope, intercept)
        notices.append(_link_notice((then - slope * now - intercept).std() / then.std()))
    table.update(old)
    return table, notices


def _stretched(table: pd.DataFrame, slope: float, intercept: float) -> pd.DataFrame:
    moved = table.filter(ON_THE_AXIS) * slope + intercept
    if slope < 0:
        moved = moved.rename(columns={"low": "high", "high": "low"})
    return table.assign(**moved, **table.filter(["se"]) * abs(slope))


def _link_notice(scatter: float) -> Notice:
    cause = (
        f"Computed again, the old positions differ by {scatter:.2f} standard deviations, as can happen when "
        "another version of PolScale made them"
    )
    if not scatter <= TOO_DIFFERENT:
        raise PolScaleError(f"{cause}. That is too much to place texts on the old scale. Recompute it.")
    return Notice(
        "Placed texts",
        f"{cause}. They were kept. The new ones are in their units, with that much more doubt.",
    )
