"""spaCy pipelines that find names, fetched once from conda-forge. PyPI does not carry them."""

from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from polscale_core.errors import PolScaleError
from polscale_core.models.download import from_conda_forge
from polscale_core.store import built_once

VERSION = "3.8.0"
# All MIT-licensed. The pipelines for several other languages are GPL or non-commercial.
_BY_LANGUAGE = {"en": "en_core_web_sm", "de": "de_core_news_sm", "zh": "zh_core_web_sm"}
_MULTILINGUAL = "xx_ent_wiki_sm"
# Each package's size in MB, and its SHA-256.
_DEFAULTS = {
    "en_core_web_sm": (13, "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"),
    "de_core_news_sm": (14, "5b21a34874c4b6c77b34f3df43e5c95c6215551d92961ddaaf208f4887ab9dfc"),
    "zh_core_web_sm": (46, "d206b612314bb9d67e0e8a9ce616086f8a34a093979c7ac534b3fa55a8d1d282"),
    "xx_ent_wiki_sm": (10, "f81ff07a6519e196ff787ecf994ddc613ede0d728347d2ee70035b595a507693"),
}
_UNUSED = ["tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer"]


def default_pipeline(language: str) -> str:
    return _BY_LANGUAGE.get(language, _MULTILINGUAL)


@lru_cache(maxsize=6)
def load_pipeline(name: str) -> Any:
    """One of the default pipelines, or any other that is installed as a package or saved in a folder."""
    import spacy

    if name in _DEFAULTS:
        folder = built_once("models", f"{name}-{VERSION}", partial(_fetch, name), family=f"{name}-*")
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
    megabytes, sha256 = _DEFAULTS[name]
    package = f"spacy-model-{name}-{VERSION}-pyhd8ed1ab_0.conda"
    from_conda_forge(f"the name finder {name}", megabytes, package, sha256, folder)
