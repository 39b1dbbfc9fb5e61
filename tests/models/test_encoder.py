import os
import subprocess
import sys

import huggingface_hub.constants
import numpy as np
import pytest

from polscale_core.errors import PolScaleError
from polscale_core.methods.arrays import unit
from polscale_core.models import conversion, encoder, vector_cache
from polscale_core.store import built_once


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    encoder.piece_splitter(), encoder._network(conversion.SMALL)
    monkeypatch.setenv("POLSCALE_CACHE", str(tmp_path))
    return tmp_path


def test_translations_are_close_and_other_topics_are_not():
    english, german, chinese, other = unit(
        encoder.encode(
            ["We will cut taxes.", "Wir werden die Steuern senken.", "我们要减税。", "The cat is asleep."]
        )
    )
    assert min(english @ german, english @ chinese) > 0.85
    assert english @ other < 0.3


def test_a_vector_is_the_same_alone_in_company_and_cached(empty_cache, monkeypatch):
    alone = encoder.encode(["one two three"])
    vector_cache.forget()
    np.testing.assert_array_equal(encoder.encode(["one two three", "four five six", "seven"])[:1], alone)
    monkeypatch.setattr(encoder, "_states", None)
    np.testing.assert_array_equal(encoder.encode(["one two three"]), alone)


def test_the_cache_drops_its_oldest_vectors(empty_cache, monkeypatch):
    monkeypatch.setattr(vector_cache, "MAX_VECTORS", 2)
    vector_cache.keep({b"a": b"1", b"b": b"2", b"c": b"3"})
    assert vector_cache.fetch([b"a", b"b", b"c"]) == {b"b": b"2", b"c": b"3"}


def test_the_cache_survives_two_writers_and_a_kill(empty_cache):
    script = """
import itertools, sys
from polscale_core.models.vector_cache import keep
for n in itertools.islice(itertools.count(), int(sys.argv[2])):
    keep({f"{sys.argv[1]}{n}-{i}".encode(): bytes(700) for i in range(50)})
    print(flush=True)
"""
    command = [sys.executable, "-c", script]
    with subprocess.Popen([*command, "killed", "2000"], stdout=subprocess.PIPE) as killed:
        killed.stdout.readline()
        with subprocess.Popen([*command, "whole", "30"], stdout=subprocess.PIPE) as whole:
            killed.stdout.readline()
            killed.kill()
            whole.communicate()
    assert len(vector_cache.fetch([b"killed0-0", *(f"whole{n}-49".encode() for n in range(30))])) == 31


def test_a_killed_download_leaves_nothing_broken(empty_cache):
    script = (
        "import os; from polscale_core.store import built_once\n"
        "built_once('models', 'm', lambda folder: ((folder / 'half').touch(), os._exit(1)))"
    )
    assert subprocess.run([sys.executable, "-c", script], env=os.environ, check=False).returncode == 1
    folder = built_once("models", "m", lambda folder: (folder / "whole").touch())
    assert (folder / "whole").exists() and not (folder / "half").exists()


def test_without_network_or_cache_the_message_names_the_model(empty_cache, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(PolScaleError, match=r"language model .4.. MB.*offline.*Connect to the internet"):
        conversion.build_encoder(conversion.SMALL, empty_cache)
