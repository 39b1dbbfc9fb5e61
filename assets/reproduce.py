"""Compute these tables again from their study, and say whether they agree.

With PolScale installed, and the study file from "Save and export":

    python reproduce.py study.polscale
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from polscale_core import open_study, study_tables

TOLERANCE = 0.01  # Processors round differently.

differing = 0
for name, table in study_tables(open_study(sys.argv[1]), recompute=True).items():
    if (file := Path(__file__).with_name(f"{name}.csv")).exists():
        numbers = table.reset_index(drop=True).select_dtypes("number").astype(float)
        published = pd.read_csv(file).set_axis(table.columns, axis=1)[numbers.columns].astype(float)
        same = published.shape == numbers.shape and np.allclose(
            published, numbers, atol=TOLERANCE, equal_nan=True
        )
        print(f"{file.name}: {'the same' if same else 'DIFFERENT'}")
        differing += not same
sys.exit(1 if differing else 0)
