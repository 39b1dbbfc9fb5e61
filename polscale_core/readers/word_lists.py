"""A list of words or phrases, from a text file or a table."""

from polscale_core.errors import PolScaleError
from polscale_core.readers.decoding import decode
from polscale_core.readers.failures import explained
from polscale_core.readers.formats import read_table
from polscale_core.readers.sources import File, Source
from polscale_core.text.word_lists import entries

HEADINGS = ("word", "words", "phrase", "phrases", "term", "terms", "stopword", "stopwords", "stop words")
TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json")


def read_word_list(file: File) -> tuple[str, ...]:
    source = Source.of(file)
    if source.suffix in TABLES:
        table = read_table(file, expected=HEADINGS)
        named = [column for column in table if column.lower() in HEADINGS]
        found = entries(table[named or list(table)].to_numpy().ravel())
    else:
        try:
            with explained():
                found = entries(decode(source.read()))
        except PolScaleError as error:
            raise PolScaleError(f"{source.name}: {error}") from error
    if not found:
        raise PolScaleError(f"{source.name} has no words. Put one on each line.")
    return found
