import io
from dataclasses import replace

import networkx
import numpy as np
import pandas as pd
import pytest

from polscale_core import PolScaleError, ScaleSettings, scale_texts
from polscale_core.analysis.scale_results import scale_results
from polscale_core.corpus import Corpus, numbered
from polscale_core.files import csv_bytes, graphml_bytes, write_file
from polscale_core.report.exhibit import Shown
from polscale_core.report.figures.network import nearest_edges
from polscale_core.report.time_exhibits import over_time, timeline
from polscale_core.settings.look import Look


def test_formulas_stay_text_and_negative_numbers_stay_numbers():
    table = pd.DataFrame({"=head": ["=1+1", " @x", "-a", "-0.5", "Grüne"], "position": [-0.5, 1, 2, 3, 4]})
    content = csv_bytes(table)
    assert content.startswith(b"\xef\xbb\xbf'=head,position\r\n'=1+1,-0.5\r\n")
    assert list(pd.read_csv(io.BytesIO(content)).iloc[:, 0]) == ["'=1+1", "' @x", "'-a", "-0.5", "Grüne"]


def test_an_empty_table_keeps_its_header():
    assert csv_bytes(pd.DataFrame(columns=["a", "b"])).decode("utf-8-sig") == "a,b\r\n"


def test_a_failed_export_leaves_the_earlier_file(tmp_path):
    def half(stream):
        stream.write(b"half")
        raise OSError(28, "No space left on device")

    write_file(tmp_path / "scale.csv", b"earlier")
    with pytest.raises(PolScaleError, match="No space left"):
        write_file(tmp_path / "scale.csv", half)
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("scale.csv", b"earlier")]


def test_edges_are_each_texts_nearest_and_survive_graphml():
    labels, line = ["<a>", "b&", "c", "d"], np.array([0, 1, 3, 7])
    edges = nearest_edges(pd.DataFrame(-abs(line - line[:, None]) / 10, labels, labels), 1)
    assert edges.to_numpy().tolist() == [["<a>", "b&", -0.1], ["b&", "c", -0.2], ["c", "d", -0.4]]
    network = networkx.read_graphml(
        io.BytesIO(graphml_bytes(pd.DataFrame({"label": labels, "position": line}), edges))
    )
    assert (network.nodes["d"]["position"], network.edges["<a>", "b&"]["similarity"]) == (7, -0.1)


def test_a_control_character_in_metadata_does_not_stop_graphml():
    nodes = pd.DataFrame({"label": ["a"], "title": ["Homes\x0bfor all"], "words": [7]})
    network = networkx.read_graphml(io.BytesIO(graphml_bytes(nodes, pd.DataFrame())))
    assert network.nodes["a"] == {"label": "a", "title": "Homes for all", "words": 7}


def test_series_over_time_come_from_metadata_or_labels(manifestos):
    bare = Corpus(tuple(replace(text, metadata={}) for text in manifestos.texts))
    for corpus in (manifestos, bare):
        dated = timeline(scale_texts(corpus).table)
        assert set(dated["series"]) == {"Centre Forward", "Heritage Party", "Workers' Alliance"}
        assert sorted(dated["year"]) == [2020] * 3 + [2024] * 3


def test_namesakes_in_two_countries_are_not_one_series(planted):
    facts = [{"party": "PS", "country": f"C{n}", "year": str(2000 + n)} for n in range(len(planted))]
    corpus = Corpus(
        tuple(replace(text, metadata=fact) for text, fact in zip(planted.texts, facts, strict=True))
    )
    assert over_time(Shown(scale_results(corpus, ScaleSettings()), Look())) is None


def test_namesakes_are_numbered_and_never_meet_a_name_that_is_taken():
    names = {"a": "Tax", "b": "Taxes", "c": "Tax (2)", "d": "Tax"}
    assert numbered(names) == names | {"d": "Tax (3)"}
