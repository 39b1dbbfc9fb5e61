import io
import zipfile

import pandas as pd
import pytest

from polscale_core.corpus import Text
from polscale_core.errors import PolScaleError
from polscale_core.readers import ReadOptions, Upload, is_clutter, read, read_records, uploads_from

TABLE = Upload(
    "t.csv",
    b"party,speaker,date,agenda,term,text\n"
    b"Red,Ann,2020-01-05,Budget,1,We will build homes.\n"
    b"Blue,Bob,2020-01-05,Budget,1,We will cut taxes.\n"
    b"Red,Cy,2021-02-06,,2,We will hire nurses.\n"
    b"Red,Ann,2020-01-05,Budget,3,We will raise pensions.\n",
)
MORE = Upload("more.csv", b"party,speaker,text\nred,Di,We will open schools.\n")
FILE = Upload("spd.txt", b"We stand for fair wages.")


def ids(corpus):
    return {text.label: text.id for text in corpus.texts}


def test_parts_carry_their_origin_and_share_equal_facts():
    first, second, third = read(TABLE).texts[1].parts
    assert (first.id, first.source, first.origin.file_id) == (f"{TABLE.id}/#2", "t.csv, row 2", TABLE.id)
    assert second.facts == {"speaker": "Cy", "party": "Red", "date": "2021-02-06", "year": "2021"}
    assert first.facts["debate"] == "Budget"
    assert first.facts is third.facts
    assert first.origin is second.origin


def test_ids_do_not_depend_on_other_files_filters_or_spelling():
    alone = ids(read([TABLE, FILE]))
    crowded = ids(read([Upload("spd.txt", b"Other words."), MORE, TABLE, FILE]))
    assert set(alone.values()) < set(crowded.values())
    assert len(set(crowded.values())) == 4
    assert ids(read(MORE, ReadOptions(group_by=("Party",)))) == {"red": alone["Red"]}
    assert ids(read([TABLE, FILE], ReadOptions(filters=(("term", ("1",)),)))) == alone
    assert ids(read([FILE, FILE])) == {"spd": f"{FILE.id}/#0"}


def test_ids_are_unique_without_files():
    for inputs in ({"a": "Words", "a ": "Words"}, pd.DataFrame({"text": ["Words", "Words"]})):
        assert len(set(ids(read(inputs)).values())) == 2
    assert Text.of("a", "Words", "en").id != Text.of("b", "Words", "en").id


def test_paths_and_their_uploads_read_alike(tmp_path):
    for name in ("2017/spd.txt", "2021/spd.txt", "2021/.git/x.txt", "2021/known.txt", ".named.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"Words of {name}")
    with zipfile.ZipFile(tmp_path / "2017/all.zip", "w") as archive:
        archive.writestr("in/t.csv", TABLE.data)
    paths, ignore = (
        [tmp_path / name for name in ("2017", "2021", ".named.txt")],
        [tmp_path / "2021/known.txt"],
    )
    uploads = uploads_from(paths, ignore)
    assert [upload.name for upload in uploads] == ["2017/spd.txt", "2021/spd.txt", "all.zip", "named.txt"]
    assert read(uploads) == read(paths, ignore=ignore)
    assert read(uploads).texts[0].parts[0].origin.id.startswith(f"{uploads[2].id}/in/t.csv")


def test_hidden_uploads_are_ignored():
    assert is_clutter("dir/.secret/x.txt")
    assert not is_clutter("./dir/x.txt")
    corpus = read([FILE, Upload("dir/.secret/x.txt", b"Private"), Upload("dir/Thumbs.db", b"x")])
    assert (list(ids(corpus)), [notice.subject for notice in corpus.notices]) == (["spd"], ["spd"])


def test_two_members_of_one_name_have_their_own_ids():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("a.txt", "One")
        archive.writestr("./a.txt", "Two")
    assert len(set(ids(read(Upload("all.zip", out.getvalue()))).values())) == 2


CHOICES = [
    ReadOptions(language="de"),
    ReadOptions(),
    ReadOptions(group_by=()),
    ReadOptions(group_by=("speaker", "year")),
    ReadOptions(group_by=("term",)),
    ReadOptions(filters=(("term", ("2", "3")),), group_by=("party",)),
]


def test_records_are_pooled_many_times():
    records = read_records([TABLE, FILE])
    assert [records.corpus(options) for options in CHOICES] == [read([TABLE, FILE], o) for o in CHOICES]


@pytest.mark.parametrize("options", CHOICES)
def test_earlier_texts_come_back_the_same(options):
    corpus = read([TABLE, MORE, FILE], options)
    for inputs in ([], [MORE], [TABLE, FILE]):
        assert read_records(inputs, earlier=corpus.texts).corpus(options) == corpus


def test_earlier_texts_are_pooled_anew_with_new_files():
    options = ReadOptions(group_by=("speaker",))
    again, whole = read_records(MORE, earlier=read(TABLE).texts).corpus(options), read([TABLE, MORE], options)
    assert [(text.id, text.parts) for text in again.texts] == [(text.id, text.parts) for text in whole.texts]


@pytest.mark.parametrize(
    ("options", "metadata", "cause"),
    [
        (ReadOptions(text_column="gone"), None, 'no column "gone"'),
        (ReadOptions(group_by=("gone",)), None, 'no column "gone"'),
        (ReadOptions(), Upload("m.csv", b""), "empty"),
        (ReadOptions(), Upload("m.csv", b"x,y\nq,r\n"), "No column"),
    ],
)
def test_a_bad_choice_still_gives_a_preview(options, metadata, cause):
    records = read_records(TABLE, options, metadata=metadata)
    assert records.preview(options).values["party"] == ("Blue", "Red")
    with pytest.raises(PolScaleError, match=cause):
        records.corpus(options)
