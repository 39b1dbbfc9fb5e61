"""Rebuild the weights in assets/dimensions, and print their accuracy: python -m training.dimensions DATA WORK

DATA holds the corpora that docs/model-card.md lists. WORK keeps each finished network, so that a run can be stopped
and resumed; empty it after a change to the labels or the networks.
"""

import argparse
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from safetensors.numpy import save_file
from scipy.optimize import least_squares

from polscale_core.analysis.scale.built_in import built_in_dimension, calibrated, uncalibrated
from polscale_core.analysis.validation.chapel_hill import USUAL_COLUMNS
from polscale_core.choices import BUILT_IN_NAMES, score_range
from polscale_core.models.heads import SHIPPED, TUNING_FILE, WEIGHTS_FILE, Heads
from training.accuracy import checked_quotes, print_accuracy
from training.denials import fit_denier
from training.examples import examples
from training.gold import Run, runs
from training.networks import Encoded, fit_networks

# Countries are left out a group at a time, since tuning is slow. Those that share a language are in different groups.
FOLDS = (("DE", "FR", "HU", "US"), ("AT", "DK", "ES", "GB"), ("EP", "NL", "PT"))
NOT_PARTIES = ("speakers", "us-senate-press-2005-2007")


def save(folder: Path, arrays: dict[str, np.ndarray]) -> None:
    halves: dict[str, Any] = {name: array.astype(np.float16) for name, array in arrays.items()}
    np.savez_compressed(folder / WEIGHTS_FILE, **halves)


def fitted_without(countries: Sequence[str], work: Path, encoded: Callable[[], Encoded]) -> Path:
    """The folder of networks that never saw `countries`."""
    folder = work / "-".join(("without", *countries))
    if not (folder / WEIGHTS_FILE).exists():
        arrays, tuning = fit_networks(encoded().without(countries), work)
        folder.mkdir(exist_ok=True)
        save_file(tuning, folder / TUNING_FILE)
        save(folder, arrays | fit_denier(encoded().without(countries).table, folder / TUNING_FILE, arrays))
    return folder


def _with_known(run: Run, name: str, columns: dict[str, np.ndarray]) -> pd.DataFrame:
    known = run.known.reindex(columns=[USUAL_COLUMNS[name]]).to_numpy()[:, 0]
    texts = {"label": run.known["label"].to_numpy(), "language": run.index.text_language, "known": known}
    return pd.DataFrame(texts | columns).assign(
        dimension=name, set=run.name, kind=run.kind, country=run.country
    )


def sides(run: Run, heads: Heads) -> Iterator[pd.DataFrame]:
    for name in BUILT_IN_NAMES:
        side, evidence = uncalibrated(run.index, name, heads)
        yield _with_known(run, name, {"side": side, "evidence": evidence})


def results(run: Run, heads: Heads) -> Iterator[pd.DataFrame]:
    for name in BUILT_IN_NAMES:
        fit = built_in_dimension(run.index, name, heads)
        columns = fit.columns | {"position": fit.position} | checked_quotes(run.index, name, fit.passage_pull)
        yield _with_known(run, name, columns)


def calibration(raw: pd.DataFrame) -> np.ndarray:
    """From the mean sides of parties, under heads that never saw their country."""
    parties = raw.dropna(subset=["known", "side"]).groupby("dimension")
    return np.array([_line(parties.get_group(name), score_range(name)) for name in BUILT_IN_NAMES]).T


def _line(table: pd.DataFrame, span: tuple[int, int]) -> tuple[float, float, float]:
    design, known = table[["side", "evidence"]].to_numpy(), table["known"].to_numpy()
    line = least_squares(lambda line: calibrated(design @ line, span) - known, [1.0, 0.0])
    return line.x[0], line.x[1], float(np.sqrt(np.mean(line.fun**2)))


def main(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    encoded = cache(lambda: Encoded.of(examples(data), work))
    whole, *folds = (fitted_without(countries, work, encoded) for countries in ((), *FOLDS))
    encoded.cache_clear()
    without = {
        country: heads for fold, heads in zip(FOLDS, map(Heads.load, folds), strict=True) for country in fold
    }
    tests = list(runs(data))
    parties = [run for run in tests if run.kind not in NOT_PARTIES]
    raw = pd.concat(table for run in parties for table in sides(run, without[run.country]))
    save(SHIPPED, dict(np.load(whole / WEIGHTS_FILE)) | {"calibration": calibration(raw)})
    shutil.copy(whole / TUNING_FILE, SHIPPED)
    tables: list[pd.DataFrame] = []
    for run in tests:
        line = calibration(raw[raw["country"] != run.country])
        tables += results(run, replace(without[run.country], calibration=line))
    left_out = pd.concat(tables)
    left_out.to_csv(work / "left-out.csv", index=False)
    print_accuracy(left_out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    main(**vars(parser.parse_args()))
