import pytest

from polscale_core.readers import ReadOptions, read
from tests.readers.test_exports import ONE, THREE, TWO, file, said

BODY = f"{ONE} {TWO}\n\n{THREE}"


def articles(*texts, outlets="ABBC", **options):
    rows = [{"outlet": outlet, "text": text} for outlet, text in zip(outlets, texts, strict=False)]
    return read(file("a.json", rows), ReadOptions(**options), articles=True)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ann Lee won.", "Bob Roe won."),
        ("Lee, 52, Roe, 48.", "Lee, 48, Roe, 52."),
        ("It will pass.", "It will not pass."),
        ("Growth was 3.1%.", "Growth was -3.1%."),
        ("蔡英文贊成。", "朱立倫贊成。"),
    ],
)
@pytest.mark.parametrize("layout", ["{0} {1}", "{1} {0}", "{1}\n\n{0}\n\n{1}"])
def test_articles_that_differ_in_one_sentence_are_both_kept(one, other, layout):
    assert len(articles(layout.format(one, BODY), layout.format(other, BODY))) == 2


@pytest.mark.parametrize(
    "copy",
    [
        f"NORVALE — {BODY}",
        f"{BODY} (Editing by Bob Roe)",
        f"{TWO}\n\n{THREE}",
        BODY.replace(",", "").replace("minister", "Minister"),
    ],
)
def test_a_copy_may_have_its_own_credits_and_house_style(copy):
    (kept,) = articles(f"SKARHOLM, May 16 (Wire) - {BODY}\n\n(Reporting by Ann Lee)", copy).texts
    assert kept.metadata["outlet"] == "A"


def test_a_digest_of_two_articles_is_a_copy_of_neither():
    assert len(articles(f"{ONE} {TWO} So it goes.", f"{THREE} {TWO} We shall see.", f"{ONE} {THREE}")) == 3


def test_outlets_that_lose_a_copy_are_named_and_can_keep_it():
    assert "missing from the outlets B (2), C (1)" in said(articles(*[BODY] * 4))
    assert "missing from" not in said(articles(BODY, BODY, outlets="AA"))
    assert len(articles(*[BODY] * 4, keep_copies=True)) == 4


def test_a_first_paragraph_is_not_taken_for_a_headline():
    files = [file(f"{name}.txt", f"{name} won.\n\n{BODY}") for name in ("Lee", "Roe")]
    titles = file("m.csv", "file,title\nLee,Result\nRoe,Result\n")
    assert len(read(files, metadata=titles, articles=True)) == 2


REPORT = (
    f"{BODY} Ann Lee, who leads the largest party, said on Tuesday that 40 percent of the boats could no longer "
    "reach the quay at low tide. She wants the work to start in March. The teachers' union has called a meeting "
    "for the same evening, and expects a full hall. Both sides agree that the budget cannot pay for everything. "
    "Nobody at the treasury would comment on the figures."
)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("could no longer", "could"),
        ("wants the work", "never wants the work"),
        ("cannot pay", "can pay"),
        ("sides agree", "sides deny"),
        ("Ann Lee", "Bob Roe"),
        ("40 percent", "60 percent"),
    ],
)
def test_one_word_makes_a_long_report_another_article(old, new):
    assert len(articles(REPORT, REPORT.replace(old, new))) == 2


@pytest.mark.parametrize("column", ["party", "speaker"])
@pytest.mark.parametrize("as_news", [False, True])
def test_no_speech_or_manifesto_is_a_copy(column, as_news):
    rows = [{column: name, "text": text} for name, text in zip("ABC", [REPORT, REPORT, BODY], strict=True)]
    assert len(read(file("a.json", rows), articles=as_news)) == 3


def test_two_editions_of_a_manifesto_are_both_kept():
    assert len(read([file("draft.txt", BODY), file("final.txt", REPORT)])) == 2


def test_a_byline_does_not_hide_a_copy_and_every_copy_is_named():
    rows = [{"party": "Lantern", "text": BODY}]
    rows += [{"outlet": "Courier", "author": name, "text": BODY} for name in "ABCDEFGH"]
    corpus = read(file("a.json", rows), articles=True)
    assert [text.parts[0].number for text in corpus.texts] == [1, 2]
    named = [notice.subject for notice in corpus.notices if notice.message == "A copy of a.json, item 2."]
    assert named == [f"a.json, item {number}" for number in range(3, 10)]
