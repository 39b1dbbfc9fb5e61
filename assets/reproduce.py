"""Compute these tables again from their study, and say whether they agree.

With PolScale installed, and the study file from "Save and export":

    python reproduce.py study.polscale
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from polscale_core import PolScaleError, open_study, study_tables

TOLERANCE = 0.01  # Processors round differently.


def verdict(file: Path, table: pd.DataFrame | None) -> str:
    if table is None:
        return "NOT IN THIS STUDY"
    published = pd.read_csv(file)
    if published.shape != table.shape:
        return "DIFFERENT"
    numbers = table.select_dtypes("number").astype(float)
    printed = published.set_axis(table.columns, axis=1)[numbers.columns].astype(float)
    return "the same" if np.allclose(printed, numbers, atol=TOLERANCE, equal_nan=True) else "DIFFERENT"


if len(sys.argv) != 2:
    sys.exit(__doc__)
try:
    tables = study_tables(open_study(sys.argv[1]), recompute=True)
except PolScaleError as error:
    sys.exit(str(error))
verdicts = {
    file.name: verdict(file, tables.get(file.stem)) for file in sorted(Path(__file__).parent.glob("*.csv"))
}
for name, found in verdicts.items():
    print(f"{name}: {found}")
sys.exit(0 if set(verdicts.values()) == {"the same"} else 1)
