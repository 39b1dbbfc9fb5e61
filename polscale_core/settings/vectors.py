"""Which word vectors of their own the analyst uses."""

from dataclasses import dataclass

import pandas as pd

from polscale_core.errors import PolScaleError
from polscale_core.text.language import language_code


@dataclass(frozen=True)
class OwnVectors:
    """`files` holds (language, path), or one ("", path) for a space that all languages already share.

    Separate spaces are mapped to the English one, or else the first. `dictionary` holds (language, word, word
    in that target language); for a language that it leaves out, the encoder finds the pairs.
    """

    files: tuple[tuple[str, str], ...]
    dictionary: tuple[tuple[str, str, str], ...] = ()

    def __post_init__(self) -> None:
        languages = [language for language, _ in self.files]
        if not languages or len(set(languages)) < len(languages) or ("" in languages and len(languages) > 1):
            raise PolScaleError("Give one vector file for each language, or a single file for all of them.")

    @property
    def target(self) -> str:
        return "en" if "en" in dict(self.files) else self.files[0][0]

    def with_dictionary(self, table: pd.DataFrame) -> "OwnVectors":
        """Add the pairs of a table whose columns are named after languages."""
        table = table.rename(columns=lambda name: language_code(name) or name)
        table = table.map(lambda word: word.strip().lower())
        sources = [language for language, _ in self.files if language != self.target and language in table]
        if self.target not in table or not sources:
            wanted = ", ".join(language for language, _ in self.files) or "de, en"
            raise PolScaleError(f"The dictionary's header must name the vector files' languages: {wanted}.")
        pairs = ((s, *pair) for s in sources for pair in zip(table[s], table[self.target], strict=True))
        return OwnVectors(self.files, self.dictionary + tuple(pairs))
