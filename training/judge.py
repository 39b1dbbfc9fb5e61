"""Rebuild assets/judge.safetensors, and print its accuracy: python -m training.judge DATA WORK

It needs PyTorch. DATA holds the corpora that docs/model-card.md lists. WORK keeps the published model and the
progress, so that a run can be stopped and resumed; empty it after a change. judge_codebook.md explains the examples.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from safetensors.numpy import save_file
from scipy.stats import mannwhitneyu

from polscale_core.models import judge
from training.examples import HERE, digest, real_passages
from training.judge_fit import Fitting

SECONDS_BETWEEN_SAVES = 120


def examples(data: Path) -> pd.DataFrame:
    written = pd.concat(pd.read_csv(HERE / name)[["text"]] for name in ("written.csv", "judge_written.csv"))
    texts = pd.concat([real_passages(data), written.assign(digest=written["text"].map(digest))])
    table = pd.read_csv(HERE / "judge_examples.csv")
    passages = table["digest"].map(texts.drop_duplicates("digest").set_index("digest")["text"])
    if lost := passages.isna().sum():
        print(f"{lost:,} of {len(table):,} examples are not in these corpora, and are left out.")
    return table.assign(passage=passages).dropna(subset="passage").reset_index(drop=True)


def print_accuracy(table: pd.DataFrame) -> None:
    on_issue, support = judge.judge(list(zip(table["passage"], table["statement"], strict=True)))
    is_on, has_side = table["support"].notna(), table["support"].abs() > 0
    area = mannwhitneyu(on_issue[is_on], on_issue[~is_on]).statistic / is_on.sum() / (~is_on).sum()
    right = (np.sign(support) == np.sign(table["support"]))[has_side].mean()
    print(f"On {len(table):,} left-out pairs: relevance AUC {area:.2f}, side right {right:.0%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    if not (arguments.work / judge.WEIGHTS).exists():
        judge.download(arguments.work)
    labelled = examples(arguments.data)
    fitting = Fitting(labelled, arguments.work)
    while not fitting.run(np.flatnonzero(labelled["use"] == "train"), SECONDS_BETWEEN_SAVES):
        pass
    save_file(fitting.upper.tuning(), judge.TUNING)
    print_accuracy(labelled[labelled["use"] == "test"])
