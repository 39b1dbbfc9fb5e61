import gzip
import io
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from gensim.models import FastText
from gensim.models.fasttext import save_facebook_model

from polscale_core import OwnVectors, PolScaleError, ScaleSettings, open_study, scale_texts
from polscale_core.analysis.descriptions import scale_methods
from polscale_core.cli import main
from polscale_core.corpus import Corpus, Text
from polscale_core.jobs.saving import save_study
from polscale_core.methods.glavas import translation_matrix
from polscale_core.models import vector_files as files
from polscale_core.models.own_vectors import translation_quality
from polscale_core.readers import Upload
from polscale_core.study.collection import Collection
from polscale_core.study.model import Parties, Study
from polscale_core.study.scale_choices import ScaleChoices

PAIRS = """
water=wasser house=haus dog=hund tax=steuern school=schule war=krieg king=könig bread=brot night=nacht
money=geld child=kind road=straße doctor=arzt law=gesetz sun=sonne book=buch tree=baum army=armee
fish=fisch door=tür milk=milch horse=pferd church=kirche winter=winter island=insel
"""
ENGLISH, GERMAN = zip(*(pair.split("=") for pair in PAIRS.split()), strict=True)
VECTORS = np.random.default_rng(0).normal(size=(len(ENGLISH), 4)).astype(np.float32)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    built_once = files.built_once
    monkeypatch.setattr(
        files, "built_once", lambda kind, *rest, **more: built_once(str(tmp_path / kind), *rest, **more)
    )


def as_text(words, vectors, header=True):
    lines = [f"{word} {' '.join(map(str, vector))}\n" for word, vector in zip(words, vectors, strict=True)]
    return (f"{len(words)} {vectors.shape[1]}\n" * header + "".join(lines)).encode()


def zipped(content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("vectors.vec", content)
    return stream.getvalue()


def saved(folder, name, content):
    (folder / name).write_bytes(content)
    return str(folder / name)


def speeches(words, language):
    lines = (" ".join(words[:3] * (5 - n) + words[3:6] * n) + "." for n in range(5))
    return tuple(Text.of(f"{language}{n}", line, language) for n, line in enumerate(lines))


TEXT = as_text(GERMAN, VECTORS)
BINARY = b"25 4\n" + b"".join(w.encode() + b" " + v.tobytes() for w, v in zip(GERMAN, VECTORS, strict=True))
FORMS = {
    "word2vec.txt": TEXT,
    "windows.txt": b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n"),
    "old-mac.txt": TEXT.replace(b"\n", b"\r"),
    "glove.txt": as_text([word.title() for word in GERMAN], VECTORS, header=False),
    "blank-last-line.txt": as_text(GERMAN, VECTORS, header=False) + b"\n",
    "word2vec.bin": BINARY,
    "word2vec.bin.gz": gzip.compress(BINARY, mtime=0),
    "fasttext.vec.zip": zipped(TEXT),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_format_gives_the_same_vectors_and_is_parsed_once(name, tmp_path, monkeypatch):
    path = saved(tmp_path, name, FORMS[name])
    files.load_vectors(path)
    monkeypatch.setattr(files, "_read", None)
    file = files.load_vectors(path)
    np.testing.assert_array_equal(file.vectors[file.rows(list(GERMAN))], VECTORS)


# As the publishers write them: fastText ends each line with a space, and the large GloVe has tokens with spaces.
ODD_TOKENS = [
    "</s>",
    ",",
    ". . .",
    "at name@example.org",
    "\u00a0",
    "new\u00a0york",
    "\u0085",
    "1 000",
    "2017",
]


def published(layout, words, vectors):
    digits, ending = (4, " \n") if layout == "fasttext" else (6, "\n")
    lines = (
        f"{w} {' '.join(f'{x:.{digits}g}' for x in v)}{ending}" for w, v in zip(words, vectors, strict=True)
    )
    return (f"{len(words)} {vectors.shape[1]}\n" * (layout == "fasttext") + "".join(lines)).encode()


@pytest.mark.parametrize("first", [0, 2, 7])
@pytest.mark.parametrize(
    ("layout", "name", "pack"),
    [
        ("fasttext", "cc.en.300.vec.gz", gzip.compress),
        ("glove", "glove.840B.300d.zip", zipped),
        ("glove", "glove.txt", bytes),
    ],
)
def test_files_in_the_publishers_layouts_run_from_the_command_line(layout, name, pack, first, tmp_path):
    words = [*ODD_TOKENS[first:], *ENGLISH, *ODD_TOKENS[:first]]
    vectors = np.random.default_rng(1).normal(size=(len(words), 300)) / 100
    path = saved(tmp_path, name, pack(published(layout, words, vectors)))
    file = files.load_vectors(path)
    np.testing.assert_allclose(file.vectors[file.rows(words)], vectors, rtol=1e-3)
    texts = [saved(tmp_path, f"{text.label}.txt", text.content.encode()) for text in speeches(ENGLISH, "en")]
    assert (
        main(["scale", *texts, "--language", "en", "--vectors", path, "--out", str(tmp_path / "s.csv")]) == 0
    )
    table = pd.read_csv(tmp_path / "s.csv")
    assert (table["coverage"] == 1).all()
    assert {table["label"].iloc[0], table["label"].iloc[-1]} == {"en0", "en4"}


@pytest.mark.parametrize("choice", [{"dimension": "left-right"}, {"method": "wordfish"}])
def test_vectors_for_one_language_move_no_position_that_they_do_not_set(choice, manifestos, tmp_path):
    own = OwnVectors((("de", saved(tmp_path, "de.vec", TEXT)),))
    plain, with_own = (
        scale_texts(manifestos, ScaleSettings(**choice, intervals=False, vectors=v)) for v in (None, own)
    )
    pd.testing.assert_frame_equal(with_own.table, plain.table)
    assert with_own.similarity().notna().all(axis=None)
    assert "the graph uses the built-in ones" in str(with_own.notices)
    assert "analyst's own" not in scale_methods(with_own)


@pytest.mark.parametrize("bad", ["de", "en"])
def test_of_several_files_the_bad_one_is_named(bad, tmp_path):
    good = {"de": TEXT, "en": as_text(ENGLISH, VECTORS)}
    own = OwnVectors(
        tuple((code, saved(tmp_path, f"{code}.vec", (good | {bad: TEXT[:200]})[code])) for code in good)
    )
    with pytest.raises(PolScaleError, match=rf"^{bad}\.vec is damaged"):
        scale_texts(Corpus(speeches(ENGLISH, "en") + speeches(GERMAN, "de")), ScaleSettings(vectors=own))


def test_a_damaged_copy_of_the_vectors_is_made_again(tmp_path):
    path = saved(tmp_path, "de.vec", TEXT)
    files.load_vectors(path)
    next(tmp_path.rglob("vectors.npy")).write_bytes(b"")
    np.testing.assert_array_equal(files.load_vectors(path).vectors, VECTORS)


def test_fasttext_binary(tmp_path):
    model = FastText([ENGLISH], vector_size=4, min_count=1, bucket=50, epochs=1)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    file = files.load_vectors(str(tmp_path / "model.bin"))
    np.testing.assert_allclose(file.vectors[file.rows(["tax"])[0]], model.wv["tax"], atol=1e-6)


@pytest.mark.parametrize(
    "content",
    [b"", b"Dear reader,\nthis is prose.", pickle.dumps([1]), TEXT[:200], b"9999999999 300\n", b"a nan 1\n"],
)
def test_other_files_are_refused_by_name(content, tmp_path):
    with pytest.raises(PolScaleError, match=r"odd\.vec"):
        files.load_vectors(saved(tmp_path, "odd.vec", content))


def test_the_translation_matrix_is_the_papers_pseudoinverse():
    source, target = (
        np.random.default_rng(0).normal(size=(30, 5)),
        np.random.default_rng(1).normal(size=(30, 3)),
    )
    expected = np.linalg.inv(source.T @ source) @ source.T @ target
    np.testing.assert_allclose(translation_matrix(source, target), expected, atol=1e-6)


@pytest.mark.parametrize("with_dictionary", [True, False])
def test_spaces_of_different_dimension_are_joined(tmp_path, with_dictionary):
    german = VECTORS @ np.random.default_rng(1).normal(size=(4, 6))
    paths = saved(tmp_path, "de", as_text(GERMAN, german)), saved(tmp_path, "en", as_text(ENGLISH, VECTORS))
    own = OwnVectors(tuple(zip(("de", "en"), paths, strict=True)))
    if with_dictionary:
        own = own.with_dictionary(pd.DataFrame({"German": GERMAN, "EN": ENGLISH}))
        assert translation_quality(own).loc[0, "p_at_1"] == 1
    corpus = Corpus(speeches(ENGLISH, "en") + speeches(GERMAN, "de"))
    similarity = scale_texts(corpus, ScaleSettings(vectors=own, as_published=True)).similarity()
    assert similarity.loc["en1", "de1"] == pytest.approx(1, abs=1e-4 if with_dictionary else 0.05)


def test_prefixed_vectors_report_coverage_and_travel_with_a_study(tmp_path):
    words = [f"en__{word}" for word in ENGLISH] + [f"de__{word}" for word in GERMAN]
    path = saved(tmp_path, "semscale.vec", as_text(words, np.vstack([VECTORS, VECTORS])))
    extra = Text.of("half", "tax unheard", "en"), Text.of("french", "la maison", "fr")
    corpus, settings = (
        Corpus(speeches(ENGLISH, "en") + extra),
        ScaleSettings(vectors=OwnVectors((("", path),))),
    )
    scale = scale_texts(corpus, settings)
    assert scale.table.set_index("label")["coverage"][["en0", "half"]].tolist() == [1, 0.5]
    assert "french: the word vectors know only 0%" in str(scale.notices[0])

    stream = io.BytesIO()
    save_study(
        Study(Parties(Collection(earlier=corpus, found=corpus), ScaleChoices().choosing(settings, corpus))),
        stream,
    )
    (tmp_path / "semscale.vec").unlink()
    assert str(tmp_path).encode() not in zipfile.ZipFile(stream).read("study.json")
    study = open_study(Upload("study", stream.getvalue()))
    pd.testing.assert_frame_equal(scale_texts(study.parties.corpus, study.scale_settings).table, scale.table)


@pytest.mark.parametrize("token", ["tax cut", "tax_cut"])
def test_the_vector_of_a_phrase_travels_with_a_study(token, tmp_path):
    words = [token, *ENGLISH[1:]]
    own = OwnVectors((("", saved(tmp_path, "v", as_text(words, VECTORS))),))
    corpus = Corpus(speeches(["tax cut", *ENGLISH[1:]], "en"))
    settings, stream = ScaleSettings(vectors=own, phrases=("tax cut",)), io.BytesIO()
    texts = Collection(earlier=corpus, found=corpus)
    save_study(Study(Parties(texts, ScaleChoices().choosing(settings, corpus))), stream)
    study = open_study(Upload("study", stream.getvalue()))
    table = scale_texts(study.parties.corpus, study.scale_settings).table
    assert (table["coverage"] == 1).all()
    pd.testing.assert_frame_equal(table, study.stored_tables["scale"])


def test_a_rewritten_vector_file_is_read_again(tmp_path):
    corpus, settings = (
        Corpus(speeches(ENGLISH, "en")),
        ScaleSettings(vectors=OwnVectors((("", str(tmp_path / "v")),))),
    )
    coverage = []
    for size in (len(ENGLISH), 4):
        saved(tmp_path, "v", as_text(ENGLISH[:size], VECTORS[:size]))
        coverage.append(scale_texts(corpus, settings).table["coverage"].min())
    assert coverage[0] == 1 > coverage[1]
