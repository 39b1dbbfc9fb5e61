"""Why a text lies where it does, and what else the axis might be measuring."""

import numpy as np
import pandas as pd

from polscale_core.analysis.scale.fit import Fit
from polscale_core.analysis.scale.result import Scale
from polscale_core.errors import PolScaleError
from polscale_core.methods.arrays import group_means, spans
from polscale_core.text.index import Index

MIN_USES = 5
NEAR_UNIQUE = 0.6  # A column with more distinct values than this share of the texts explains anything.


def telling_passages(scale: Scale, label: str | None = None, *, count: int = 5) -> pd.DataFrame:
    """For one text or for each, the passages that pull it hardest toward each end, with their source."""
    if label not in (None, *scale.table["label"]):
        raise PolScaleError(f"No text on the scale is called '{label}'. Choose from the texts' labels.")
    index = scale.index
    pull = scale.sign * _passage_pull(index, scale.fit)
    of_text = spans(index.passage_text[pull.index], index.text_count)
    found = []
    for name, row in zip(scale.table["label"], scale.rows, strict=True):
        if label in (None, name):
            values, passages = pull.to_numpy()[of_text[row]], pull.index.to_numpy()[of_text[row]]
            for end, sign in zip(scale.ends, (-1, 1), strict=True):
                best = np.argsort(-sign * values, kind="stable")[:count]
                found += [(name, end, values[i], passages[i]) for i in best if sign * values[i] > 0]
    table = pd.DataFrame(found, columns=["label", "toward", "pull", "passage"])
    rows = table["passage"].to_numpy(int)
    parts = [index.passage_parts[row] for row in rows]
    return table.assign(
        passage=index.quoted(rows),
        language=[part.language for part in parts],
        source=[part.source for part in parts],
    ).drop_duplicates(["label", "passage"], ignore_index=True)


def marking_words(scale: Scale, *, count: int = 12) -> pd.DataFrame:
    """For each language, the words whose use rises most toward each end."""
    index = scale.index
    lean = scale.sign * _word_lean(index, scale.fit)
    found = []
    for code, language in enumerate(index.languages):
        words = np.flatnonzero(index.word_language == code)
        for end, sign in zip(scale.ends, (-1, 1), strict=True):
            best = words[np.argsort(-sign * lean[words], kind="stable")[:count]]
            found += [(end, language, index.words[i], lean[i]) for i in best if sign * lean[i] > 0]
    return pd.DataFrame(found, columns=["toward", "language", "word", "lean"])


def _word_lean(index: Index, fit: Fit) -> np.ndarray:
    """The covariance of a word's root frequency with position, among the texts of its language.

    Roots keep one text's pet word from winning, and the floor on the spread keeps rare words out.
    """
    placed = np.flatnonzero(np.isfinite(fit.position))
    position = fit.position[placed]
    offset = position - group_means(position, index.text_language[placed])
    if not offset.any():  # Every language has one text.
        offset = position - position.mean()
    roots = (index.counts[placed] / index.lengths[placed, None]).tocsr().sqrt()
    size = np.sqrt(roots.power(2).sum(axis=0))
    lean = roots.T @ offset / np.sqrt(size + 1e-12)
    return np.where(index.counts.sum(axis=0) >= min(MIN_USES, index.lengths.mean() / 150), lean, 0)


def _passage_pull(index: Index, fit: Fit) -> pd.Series:
    if fit.passage_pull is not None:
        return fit.passage_pull
    distinct = index.passage_counts.sign()
    return pd.Series(distinct @ _word_lean(index, fit) / np.sqrt(distinct.sum(axis=1) + 10))


def explained_by(scale: Scale) -> pd.DataFrame:
    """The adjusted R² of the shown positions or scores on language, length and each metadata column, one at a time."""
    table, size = scale.placed, len(scale.placed)
    position = table[scale.shown_column].to_numpy()
    designs = {"length": np.log(table[["words"]].to_numpy(float))}
    for column in scale.metadata_columns:
        numbers = pd.to_numeric(table[column], errors="coerce")
        levels = table[column].nunique()
        is_identifier = levels > NEAR_UNIQUE * size and (numbers % 1 == 0).all() and column != "year"
        if levels > 2 and np.isfinite(numbers).all() and not is_identifier:
            designs[column] = numbers.to_numpy(float)[:, None]
        elif 1 < levels <= NEAR_UNIQUE * size:
            designs[column] = pd.get_dummies(table[column]).to_numpy(float)
    shares = {name: adjusted_r_squared(position, design) for name, design in designs.items()}
    ranked = pd.Series(shares, name="adjusted_r2").clip(lower=0).sort_values(ascending=False)
    return ranked.rename_axis("factor").reset_index()


def adjusted_r_squared(values: np.ndarray, design: np.ndarray) -> float:
    design, values = design - design.mean(axis=0), values - values.mean()
    coefficients, _, rank, _ = np.linalg.lstsq(design, values, rcond=1e-9)
    freedom = len(values) - 1 - rank
    if freedom < 1 or not values.any():
        return 0.0
    residuals = values - design @ coefficients
    return float(1 - (residuals @ residuals / freedom) / values.var(ddof=1))
