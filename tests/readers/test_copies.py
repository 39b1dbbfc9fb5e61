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
    ("old", "new", "count"),
    [
        ("percent", "per cent", 1),
        ("said on Tuesday", "claimed Tuesday", 1),
        ("wants the work to start", "hopes to begin", 1),
        ("Ann Lee", "Bob Roe", 2),
        ("40 percent", "60 percent", 2),
        (
            "has called a meeting for the same evening",
            "threatens to strike unless it gets what it was promised",
            2,
        ),
    ],
)
def test_a_lightly_edited_copy_counts_once_unless_a_name_or_number_differs(old, new, count):
    assert len(articles(REPORT, REPORT.replace(old, new))) == count
