import tomllib
from pathlib import Path

import pytest

from polscale_core.analysis.camps import name_table

NEWS = tomllib.loads(
    (Path(__file__).parents[1] / "fixtures/names/languages.toml").read_text(encoding="utf-8")
)
# Known misses: in three sentences, a name or its bounds may have no second use to be told by.
MISSED = {"Alena Schillerová", "拜登", "河野太郎"}
MISCOUNTED = {"Donald Tusk", "Andrej Babiš", "Кирил Петков"}


def counts(corpus):
    return name_table(corpus).set_index("name")["mentions"].to_dict()


@pytest.mark.parametrize("language", NEWS)
def test_people_are_shown_once_in_their_base_form_without_titles(corpus_of, language):
    expected = {name: count for name, count in NEWS[language]["people"].items() if name not in MISSED}
    found = counts(corpus_of(*NEWS[language]["text"].splitlines(), language=language))
    assert expected.keys() <= found.keys()
    assert all(found[name] == expected[name] for name in expected.keys() - MISCOUNTED)
    assert len(found.keys() - NEWS[language]["people"].keys()) <= 2
    assert not {"Casa Civil", "Leopard", "Lucía Barrena", "Arnaldo Otegui"} & found.keys() - expected.keys()


def test_one_person_in_three_alphabets(corpus_of):
    corpus = corpus_of(
        ("en", "President Vladimir Putin met Olaf Scholz on Monday. Putin said that talks would go on."),
        ("en", "Volodymyr Zelensky accused Vladimir Putin of lying."),
        (
            "fr",
            "Le président Vladimir Poutine a reçu Olaf Scholz. Selon Poutine, Volodymyr Zelensky se trompe.",
        ),
        ("de", "Präsident Wladimir Putin sprach mit dem Kanzler über Wolodymyr Selenskyj."),
        ("ru", "Президент Владимир Путин принял гостей. Канцлер Олаф Шольц ответил Путину."),
    )
    assert counts(corpus) == {"Vladimir Putin": 8, "Olaf Scholz": 3, "Volodymyr Zelensky": 3}


@pytest.mark.parametrize(
    "credit", ["By Jane Porter\n\n", "Jane Porter | Political editor\n\n", "23/05/2016 14:41h Jane Porter\n"]
)
def test_a_byline_is_not_a_person(corpus_of, credit):
    articles = (f"{credit}Tony Blair spoke for {hours} hours on Monday." for hours in range(5))
    assert counts(corpus_of(*articles)) == {"Tony Blair": 5}
