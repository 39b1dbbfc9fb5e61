"""How many manifestos find their row in the Chapel Hill trend file: python -m benchmarks.survey_matching DATA"""

import sys
from pathlib import Path

from polscale_core.analysis.validation.known import read_known
from polscale_core.readers import read, read_table


def main(data: Path) -> None:
    for folder in sorted((data / "scaling").glob("manifestos-*")):
        gold = read_table(folder / "gold.csv").set_index("label")
        known = read_known(data / "surveys" / "ches-trend.csv", read(folder / "texts"))
        rows = list(zip(known.table["party_id"], known.table["year"], strict=True))
        right = dict(zip(gold.index, zip(gold["ches_id"], gold["ches_wave"], strict=True), strict=True))
        wrong = [label for label, row in known.matches.items() if rows[row] != right[label]]
        have = sum(row in rows for row in right.values())
        print(
            f"{folder.name}: {len(gold)} texts, {have} have a row, {len(known.matches)} matched, wrongly {wrong}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
