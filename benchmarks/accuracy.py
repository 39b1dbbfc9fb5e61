"""Print the accuracy tables: python -m benchmarks.accuracy DATA [scale] [doubt] [peers] [names]

DATA holds `scaling/SET/texts/*.txt` with `scaling/SET/gold.csv`, and `names/TOPIC/`.
"""

import argparse
from pathlib import Path

from benchmarks import (
    names_accuracy,
    own_dimensions,
    own_teaching,
    scale_accuracy,
    scale_doubt,
    scale_honesty,
)

PARTS = {
    "scale": scale_accuracy.report,
    "doubt": scale_doubt.report,
    "honesty": scale_honesty.report,
    "peers": scale_accuracy.report_peers,
    "own-issues": own_dimensions.report_issues,
    "own-theses": own_dimensions.report_theses,
    "own-coal": own_dimensions.report_coal,
    "own-silence": own_dimensions.report_silence,
    "own-teaching": own_teaching.report,
    "names": names_accuracy.report,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    arguments = parser.parse_args()
    for part in arguments.parts or PARTS:
        PARTS[part](arguments.data)
