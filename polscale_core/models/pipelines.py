"""spaCy pipelines that find names, fetched once from conda-forge. PyPI does not carry them."""

import asyncio
from concurrent.futures import ThreadPoolExecutor, wait
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from polscale_core.errors import PolScaleError
from polscale_core.models.store import built_once
from polscale_core.progress import QUIET_SECONDS, Step

VERSION = "3.8.0"
# All MIT-licensed. The pipelines for several other languages are GPL or non-commercial.
_BY_LANGUAGE = {"en": "en_core_web_sm", "de": "de_core_news_sm", "zh": "zh_core_web_sm"}
_MULTILINGUAL = "xx_ent_wiki_sm"
_DEFAULTS = {*_BY_LANGUAGE.values(), _MULTILINGUAL}
_UNUSED = ["tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer"]
_USUAL_SECONDS, _TIMEOUT_SECONDS = 20, 600


def default_pipeline(language: str) -> str:
    return _BY_LANGUAGE.get(language, _MULTILINGUAL)


@lru_cache(maxsize=6)
def load_pipeline(name: str) -> Any:
    """One of the default pipelines, or any other that is installed as a package or saved in a folder."""
    import spacy

    if name in _DEFAULTS:
        folder = built_once("models", f"{name}-{VERSION}", lambda draft: _fetch(name, draft))
        # Their entity recognisers have encoders of their own, so the shared one is not needed.
        return spacy.load(
            folder / "site-packages" / name / f"{name}-{VERSION}", exclude=[*_UNUSED, "tok2vec"]
        )
    try:
        return spacy.load(name)
    except (OSError, ValueError, ImportError, AttributeError) as error:
        raise PolScaleError(
            f"The spaCy pipeline '{name}' could not be loaded. Install it with "
            f"'python -m spacy download NAME', or give the folder that it is saved in."
        ) from error


def _fetch(name: str, folder: Path) -> None:
    # The downloader reports no progress, so the bar follows the clock.
    step = Step(f"Downloading the name finder {name} (once)", _USUAL_SECONDS)
    # A thread of its own, because a notebook already runs an event loop in this one.
    with ThreadPoolExecutor(1) as thread:
        download = thread.submit(asyncio.run, asyncio.wait_for(_download(name, folder), _TIMEOUT_SECONDS))
        left = float(_USUAL_SECONDS)
        while not wait([download], QUIET_SECONDS).done:
            share = left * QUIET_SECONDS / _USUAL_SECONDS
            step.advance(share)
            left -= share
    if error := download.exception():
        raise PolScaleError(
            f"The name finder {name} is not on this computer, and downloading it from conda-forge failed "
            f"({type(error).__name__}). Connect to the internet once, or give a list of names and use no "
            f"pipeline."
        ) from error


async def _download(name: str, folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    with TemporaryDirectory(ignore_cleanup_errors=True) as index:
        found = await Gateway(cache_dir=Path(index)).query(
            ["conda-forge"], ["noarch"], [f"spacy-model-{name} =={VERSION}"], recursive=False
        )
    record = max((record for source in found for record in source), key=lambda record: record.build_number)
    await download_and_extract(Client.default_client(), record.url, folder, record.sha256)
