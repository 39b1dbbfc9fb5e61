"""Compute the likely next scales while the analyst reads the first, so that their switches answer at once."""

import threading
from contextlib import suppress
from functools import lru_cache

from polscale_core.analysis.scale.measures import thin_texts
from polscale_core.analysis.scale.result import Scale
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.corpus import Corpus
from polscale_core.errors import PolScaleError
from polscale_core.settings.scale import ScaleSettings

MAX_TEXTS, MAX_WORDS = 200, 5_000_000
LIKELY = ScaleSettings(dimension="auto"), ScaleSettings(as_published=True)


def anticipate(corpus: Corpus, scale: Scale) -> None:
    """Only where that takes moments, and nothing has to be encoded."""
    index, settings = scale.index, scale.settings
    small = index.text_count <= MAX_TEXTS and index.lengths.sum() <= MAX_WORDS
    if small and settings.method == "semantic" and not settings.vectors and not thin_texts(index).any():
        _start(corpus)


@lru_cache(maxsize=4)
def _start(corpus: Corpus) -> None:
    def work() -> None:
        for settings in LIKELY:
            with suppress(PolScaleError):
                scale_texts(corpus, settings)

    threading.Thread(target=work, daemon=True).start()
