"""The fictional, model-written corpora that show what the product does."""

from polscale_core.places import ASSETS
from polscale_core.readers import Upload
from polscale_core.study.model import Collection


def example_file(name: str) -> Upload:
    return Upload(name, (ASSETS / "examples" / name).read_bytes())


def example_parties() -> Collection:
    return Collection((example_file("manifestos.csv"),))


def example_news() -> Collection:
    return Collection((example_file("election-news.jsonl"),))
