"""The issue profile: each text's score and salience on every built-in dimension."""

import pandas as pd

from polscale_core.analysis.scale.built_in import built_in_dimension
from polscale_core.analysis.scale.result import Scale
from polscale_core.choices import BUILT_IN_NAMES
from polscale_core.models.heads import shipped_heads


def issue_profile(scale: Scale) -> pd.DataFrame:
    """A row for each text and dimension, on the survey's scales and before any flip or correction."""
    tables = []
    for name in BUILT_IN_NAMES:
        columns = built_in_dimension(scale.index, name, shipped_heads()).columns
        numbers = {column: values[scale.rows] for column, values in columns.items()}
        tables.append(pd.DataFrame({"label": scale.table["label"], "dimension": name, **numbers}))
    return pd.concat(tables, ignore_index=True)
