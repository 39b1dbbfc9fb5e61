import pytest
import spacy

from polscale_core.analysis.camps import NameSettings, name_table
from polscale_core.errors import PolScaleError


def counts(corpus, settings=None):
    table = name_table(corpus, settings or NameSettings())
    return dict(zip(table["name"], table["mentions"], strict=True))


def test_titles_possessives_initials_and_misspellings_are_one_person(corpus_of):
    corpus = corpus_of(
        "Prime Minister Tony Blair spoke in Leeds. Mr Blair said no. Blair’s aides told the BBC so.",
        "By Jane Writer\n\nLabour chose Tony Blair, and Tony\nBlair agreed. T. Blair signed it.",
        "Voters met Tony Blaire today. Ruud van Nistelrooy said hello. Van Nistelrooy left.",
    )
    assert counts(corpus) == {"Tony Blair": 7, "Ruud van Nistelrooy": 2}


def test_a_shared_surname_is_resolved_in_its_article(corpus_of):
    corpus = corpus_of(
        "Bill Clinton spoke in Ohio. Clinton said he was glad. Mr Clinton left.",
        "Hillary Clinton spoke to the New York Times. Mrs. Clinton left. The Clinton Foundation grew.",
        "Hillary Clinton and Bill Clinton arrived. Mrs. Clinton said hello, and Mrs. Clinton waved.",
    )
    assert counts(corpus) == {"Hillary Clinton": 5, "Bill Clinton": 4}


def test_a_team_is_not_its_namesake(corpus_of):
    corpus = corpus_of(
        "Magic Johnson praised Kobe Bryant. Magic said Kobe was too good for the Magic.",
        "The Orlando Magic lost. The Magic had Dwight Howard.",
    )
    assert counts(corpus) == {"Magic Johnson": 2, "Kobe Bryant": 2, "Dwight Howard": 1}


def test_similar_names_stay_apart(corpus_of):
    text = (
        "Daniel Harris said yes. " * 4 + "Danielle Harris said no. Donald Trump met Donald Trump Jr. there."
    )
    assert set(counts(corpus_of(text))) == {
        "Daniel Harris",
        "Danielle Harris",
        "Donald Trump",
        "Donald Trump Jr",
    }


def test_spanish_surnames(corpus_of):
    corpus = corpus_of(
        "El presidente, Mariano Rajoy, se reunió en Madrid con Soraya Sáenz de Santamaría. Rajoy dijo que el "
        "PP ganará. Sáenz de Santamaría aseguró lo mismo.",
        "Por Ana Gómez\n\nAlfredo Pérez Rubalcaba criticó a Mariano Rajoy Brey. Según Rubalcaba, España "
        "necesita un cambio. Pérez Rubalcaba habló en Sevilla.",
        language="es",
    )
    assert counts(corpus) == {
        "Mariano Rajoy": 3,
        "Soraya Sáenz de Santamaría": 2,
        "Alfredo Pérez Rubalcaba": 3,
    }


def test_a_surname_that_is_an_ordinary_word(corpus_of):
    text = "El presidente de la región, Andrés Bueno, llegó el día {}. Fue un día bueno, muy bueno."
    assert counts(corpus_of(*map(text.format, range(25)), language="es")) == {"Andrés Bueno": 25}


def test_german_nouns_genitives_and_particles(corpus_of):
    corpus = corpus_of(
        "Bundeskanzler Olaf Scholz traf am Montag Ursula von der Leyen in Berlin. Von der Leyen lobte ihn.",
        "CDU-Chef Friedrich Merz kritisierte Kanzler Scholz und Robert Habeck. Habecks Plan sei falsch.",
        "Kommissionspräsidentin von der Leyen sagte, dass Friedrich Merz Steuern senken will.",
        language="de",
    )
    assert counts(corpus) == {
        "Olaf Scholz": 2,
        "Ursula von der Leyen": 3,
        "Friedrich Merz": 2,
        "Robert Habeck": 2,
    }


def test_both_chinese_scripts_in_a_mixed_corpus(corpus_of):
    corpus = corpus_of(
        ("zh", "國民黨主席朱立倫今天表示，公投一定會過。朱主席批評行政院長蘇貞昌。"),
        ("zh", "国民党主席朱立伦说，苏贞昌应该下台。"),
        ("zh", "記者王小明／台北報導\n\n蘇貞昌指出，他和朱立倫立場不同。"),
        ("en", "Tony Blair met Angela Merkel in Berlin."),
        ("de", "Angela Merkel sagte, Blair sei ein Freund."),
    )
    assert counts(corpus) == {"朱立倫": 4, "蘇貞昌": 3, "Tony Blair": 2, "Angela Merkel": 2}


def test_a_list_works_in_any_language_without_a_pipeline(corpus_of, listing, monkeypatch):
    monkeypatch.setattr("polscale_core.people.finding.recognise", None)
    corpus = corpus_of(
        ("ja", "岸田文雄は泉健太と会った。"),
        ("ru", "Иван Петров выступил. Все слушали Петрова, но не Петровского."),
        ("ar", "قال أحمد منصور إن منصور سيفوز"),
        ("zh", "朱立倫表示"),
    )
    settings = listing("岸田文雄", "泉健太", "Иван Петров", "أحمد منصور", "朱立伦")
    assert counts(corpus, settings) == {
        "岸田文雄": 1,
        "泉健太": 1,
        "Иван Петров": 2,
        "أحمد منصور": 2,
        "朱立伦": 1,
    }


def test_a_pipeline_of_ones_own(corpus_of, tmp_path):
    own = spacy.blank("en")
    patterns = [{"label": "PER", "pattern": name} for name in ("Blue Kettle", "zork", "Grue")]
    own.add_pipe("entity_ruler").add_patterns(patterns)
    own.to_disk(tmp_path)
    corpus = corpus_of("Then Blue Kettle met zork, and zork left with Grue.")
    assert counts(corpus, NameSettings(pipeline=str(tmp_path))) == {"zork": 2, "Blue Kettle": 1, "Grue": 1}


def test_an_unknown_pipeline_is_named(corpus_of):
    with pytest.raises(PolScaleError, match="'no_such_pipeline' could not be loaded"):
        counts(corpus_of("Tony Blair spoke."), NameSettings(pipeline="no_such_pipeline"))


def test_a_noun_before_a_name_makes_a_thing_but_a_surname_may_be_a_stop_word(corpus_of):
    spanish = corpus_of(
        "Pablo Iglesias dijo que no. Habrá un nuevo Gobierno de Iglesias, dijo Ana Pastor.", language="es"
    )
    assert set(counts(spanish)) == {"Pablo Iglesias", "Ana Pastor"}
    assert "George F. Will" in counts(
        corpus_of("The columnist George F. Will said no. George F. Will wrote it.")
    )


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "de",
            "Meine Damen und Herren! Olaf Scholz hat {} Fehler gemacht. Liebe Kolleginnen und Kollegen! Das ist, "
            "meine Damen und Herren, zu viel. Kollegin Anna Moser sagt, liebe Kolleginnen, dasselbe.",
            {"Olaf Scholz", "Anna Moser"},
        ),
        (
            "en",
            "If Gore wins {} states, Al Gore will be glad, if tired. If Gore loses, he will not.",
            {"Al Gore"},
        ),
        (
            "fr",
            "Le ministre Bruno Le Maire a vu {} maires. Selon Bruno Le Maire, tout va bien.",
            {"Bruno Le Maire"},
        ),
    ],
)
def test_neither_a_sentences_capital_nor_a_title_sets_the_bounds_of_a_name(
    corpus_of, language, text, expected
):
    assert set(counts(corpus_of(*map(text.format, range(8)), language=language))) == expected
