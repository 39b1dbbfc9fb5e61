import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from polscale_core import PolScaleError, ReadOptions, ScaleSettings, difference, read, scale_texts
from polscale_core.analysis.scale.difference import difference_in
from polscale_core.analysis.scale_results import as_results
from polscale_core.cli import main
from polscale_core.jobs.reporting import build_report
from polscale_core.methods.contrast import contrast_margin
from polscale_core.places import ASSETS
from polscale_core.report.document import tables
from polscale_core.settings.look import Look
from polscale_core.study.collection import Collection
from polscale_core.study.model import Parties, Study
from polscale_core.study.scale_choices import ScaleChoices
from tests.scaling.parliament import sittings
from tests.scaling.test_placing import ENDS, METHODS

FIRST = np.array([True, False])


def test_independent_margins_add_in_squares_and_shared_errors_cancel():
    positions, margins = np.array([1.0, 0.0]), np.array([3.0, 4.0])
    together = np.outer([1, 2], [1, -1, 0.5])
    assert contrast_margin(positions, margins, FIRST) == pytest.approx(5)
    assert contrast_margin(positions, margins, FIRST, together) == pytest.approx(1)
    assert contrast_margin(positions, margins, FIRST, together * [[1], [-1]]) == pytest.approx(7)


def test_groups_of_precise_texts_get_welchs_interval():
    positions, in_first = np.random.default_rng(0).normal(size=11), np.arange(11) < 4
    low, high = stats.ttest_ind(positions[:4], positions[4:], equal_var=False).confidence_interval()
    assert contrast_margin(positions, np.full(11, 0.01), in_first) == pytest.approx((high - low) / 2)


@pytest.mark.parametrize("settings", METHODS.values(), ids=METHODS)
def test_every_method_gives_the_gap_and_each_sides_own_passages(manifestos, settings):
    scale = scale_texts(manifestos, settings)
    found, table = difference(scale, *ENDS), scale.table.set_index("label")
    values = table["score" if "score" in table else "position"]
    assert found.difference == pytest.approx(values[ENDS[0]] - values[ENDS[1]])
    assert found.low < found.difference < found.high
    assert difference(scale, *ENDS[::-1]).low == pytest.approx(-found.high)
    assert found.passages.groupby("side")["toward"].first().nunique() == found.passages["side"].nunique() > 0
    contents = {text.label: " ".join(text.content.split()) for text in manifestos.texts}
    assert all(row.passage in contents[row.side] for row in found.passages.itertuples())


def test_parties_differ_and_halves_of_one_party_do_not():
    corpus = read(sittings(1), ReadOptions(group_by="speaker"))
    scale = scale_texts(corpus, ScaleSettings(method="wordshoal"))
    parties = difference(scale, "party=Amber", "blue")
    assert parties.is_real
    assert "Amber (party) and blue lie" in parties.verdict
    halves = difference(scale, ["Blue 0", "Blue 3", "Blue 4"], ["Blue 1", "Blue 2", "Blue 5"])
    assert not halves.is_real
    assert "cannot tell" in str(halves)


@pytest.mark.parametrize(
    ("settings", "sides", "message"),
    [
        (METHODS["wordfish"], (ENDS[0], "Heimatbund 2024"), "each language apart"),
        (METHODS["wordscores"], (ENDS[0], "Workers' Alliance 2024"), "is a reference text"),
        (METHODS["auto"], (ENDS[0], "year=2020"), "on both sides"),
        (METHODS["auto"], (ENDS[0], "Nobody"), "No text or group"),
        (METHODS["auto"], (ENDS[0], []), "no text with a position"),
        (ScaleSettings(dimension="auto", intervals=False), ENDS, "needs intervals"),
    ],
)
def test_a_comparison_that_means_nothing_is_refused(manifestos, settings, sides, message):
    with pytest.raises(PolScaleError, match=message):
        difference(scale_texts(manifestos, settings), *sides)


def test_the_command_gives_the_same_from_files_and_from_saved_numbers(manifestos, tmp_path, capsys):
    study, expected = (
        str(tmp_path / "s.polscale"),
        difference(scale_texts(manifestos, METHODS["auto"]), *ENDS),
    )
    for inputs in (
        [str(ASSETS / "examples" / "manifestos.csv"), "--dimension", "auto", "--save", study],
        [study],
    ):
        assert main(["difference", *inputs, "--between", *ENDS]) == 0
        out, err = capsys.readouterr()
        assert pd.read_csv(io.StringIO(out))["low"][0] == pytest.approx(expected.low)
        assert expected.verdict in err


def test_the_report_has_the_chosen_difference_or_says_why_not(manifestos):
    def report(second):
        ids = {text.label: text.id for text in manifestos.texts}
        look = Look(compared=((ids[ENDS[0]],), (ids.get(second, second),)))
        texts = Collection(earlier=manifestos, found=manifestos)
        return build_report(Study(Parties(texts, ScaleChoices(axis="auto"), look=look)))

    expected = difference(scale_texts(manifestos, METHODS["auto"]), *ENDS)
    found = tables(report(ENDS[1]))
    pd.testing.assert_frame_equal(found["difference"], expected.table)
    pd.testing.assert_frame_equal(found["difference-passages"], expected.passages)
    refused = report("year=2020")
    assert "difference" not in tables(refused)
    assert sum("on both sides" in notice.message for notice in refused.chapters[0].notices) == 1


def test_a_built_in_difference_is_judged_by_chance_and_not_by_the_methods_error(manifestos):
    results = as_results(scale_texts(manifestos))
    table = results["scale"].assign(score=np.where(results["scale"]["label"] == ENDS[0], 4.0, 5.0))
    table = table.assign(score_low=table["score"] - 2, score_high=table["score"] + 2, score_margin=0.3)
    found = difference_in(results.including({"scale": lambda: table}), *ENDS)
    assert (found.low, found.high) == pytest.approx((-1 - 0.3 * 2**0.5, -1 + 0.3 * 2**0.5))
    assert found.is_real
    assert "experts might not see it" in found.verdict


def test_the_command_puts_its_difference_in_the_tables(tmp_path):
    sides, archive = ["year=2024", ENDS[0].lower()], tmp_path / "tables.zip"
    options = ["--dimension", "auto", "--tables", str(archive), "--out", str(tmp_path / "out.csv")]
    assert (
        main(["difference", str(ASSETS / "examples" / "manifestos.csv"), "--between", *sides, *options]) == 0
    )
    stored, written = (
        pd.read_csv(io.BytesIO(zipfile.ZipFile(archive).read("difference.csv"))),
        pd.read_csv(tmp_path / "out.csv"),
    )
    pd.testing.assert_frame_equal(stored.drop(columns="second"), written.drop(columns="second"))
