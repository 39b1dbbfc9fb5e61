"""Other files of the kinds in hard-inputs: each is read whole, or a notice says what is missing."""

import csv
import io
import json
import zipfile

import docx
import openpyxl
import pytest

from polscale_core.errors import PolScaleError
from polscale_core.readers import ReadOptions, Upload, read
from tests.readers.test_exports import ONE, THREE, TWO, contents, exported, file, said, text_edition, uni

LOSS = "of the file's text was read"
POLICIES = [f"Pledge {number}: {text}" for number, text in enumerate([ONE, TWO, THREE] * 4)]


def table(rows, name="t.csv", **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return file(name, out.getvalue())


def package(name, members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for member, text in members.items():
            archive.writestr(member, text)
    return Upload(name, out.getvalue())


def book(chapter, more=""):
    index = (
        '<package><manifest><item id="a" href="a.xhtml"/><item id="b" href="b.xhtml"/></manifest>'
        '<spine><itemref idref="a"/><itemref idref="b" linear="no"/></spine></package>'
    )
    container = '<container><rootfiles><rootfile full-path="index.opf"/></rootfiles></container>'
    pages = {"a.xhtml": chapter, "b.xhtml": more}
    pages = {name: f"<html><body>{page}</body></html>" for name, page in pages.items()}
    return package("a.epub", {"META-INF/container.xml": container, "index.opf": index, **pages})


def marked(paragraphs):
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)


SECTIONS = {
    "modal shift": '<section id="modal-shift"><h2>Transport</h2>{}</section>',
    "cookie law": '<div id="cookie-law"><h2>Privacy</h2>{}</div>',
    "beside a sidebar": '<div class="content has-sidebar"><h2>Housing</h2>{}</div>',
    "folded": "<details><summary>Pensions</summary>{}</details>",
    "hidden tab": '<div role="tabpanel" hidden style="display:none"><h2>Care</h2>{}</div>',
    "no heading": '<div class="social-policy">{}</div>',
    "bold heading": '<div class="social-policy"><p><b>Care</b></p>{}</div>',
    "minor heading": '<div class="social-policy"><h5>Care</h5>{}</div>',
    "second article": '<article class="social"><h2>Care</h2>{}</article>',
    "after the main part": "</main><main><h2>Care</h2>{}",
}


@pytest.mark.parametrize("section", SECTIONS.values(), ids=SECTIONS)
def test_a_page_loses_no_section(section):
    page = (
        f"<body><main><article><h1>Plan</h1>{marked(POLICIES[:11])}</article>"
        f"{section.format(marked(POLICIES[11:]))}<div class='social-share'><a href='x'>Share this</a></div></main>"
        f"<div class='cookie-banner'><p>{TWO.upper()}</p></div></body>"
    )
    (text,) = read(file("a.html", page)).texts
    assert [paragraph for paragraph in text.content.split("\n\n") if len(paragraph) > 20] == POLICIES
    assert "Share this" not in text.content


def test_a_news_page_gives_only_its_article():
    page = (
        f"<body><main><article><h1>Plan</h1>{marked(POLICIES)}<div class='author-bio'>{marked([ONE.upper()])}</div>"
        f"</article><h2>More</h2><article><h3><a href='/b'>Schools</a></h3>{marked([TWO.upper()])}</article>"
        f"<div class='newsletter'><h3>Sign up</h3>{marked([THREE.upper()])}<input></div></main></body>"
    )
    (text,) = read(file("a.html", page)).texts
    assert [paragraph for paragraph in text.content.split("\n\n") if len(paragraph) > 20] == POLICIES


def test_every_kind_of_file_says_when_most_of_its_text_was_left_out():
    document, out = docx.Document(), io.BytesIO()
    document.add_paragraph(ONE)
    for policy in POLICIES:
        document.sections[0].footer.add_paragraph(policy)
    document.save(out)
    notes = f"<d><body><text><p>{ONE}<note>{marked(POLICIES)}</note></p></text></body></d>"
    sitting = f'<publicwhip><speech speakername="Ann"><p>{ONE}</p></speech><ques>{marked(POLICIES)}</ques></publicwhip>'
    for upload in (
        Upload("a.docx", out.getvalue()),
        package("a.odt", {"content.xml": notes}),
        book(marked([ONE]), marked(POLICIES)),
        file("a.rtf", f"{{\\rtf1 {ONE}{{\\footnote " + "\\par ".join(POLICIES) + "}}"),
        file("a.xml", sitting),
        file("a.txt", uni("Harbour", f"{ONE}\nGraphic\n" + "\n".join(POLICIES))),
        file("a.vtt", f"WEBVTT\n\n00:01.000 --> 00:02.000\n{ONE}\n\n" + "\n".join(POLICIES)),
    ):
        corpus = read(upload)
        assert corpus.texts[0].content == ONE
        assert LOSS in said(corpus), upload.name


def test_whole_files_raise_no_alarm():
    whole = [book(marked(POLICIES)), file("b.txt", exported(uni)), file("c.md", "\n\n".join(POLICIES))]
    assert LOSS not in said(read(whole))


def test_a_book_with_named_characters():
    assert contents(read(book("<p>Caf&eacute;s&nbsp;first,<br/>R&amp;D next</p>"))) == {
        "a": "Cafés first,\n\nR&D next"
    }


def test_a_hidden_sheet_is_named():
    workbook, out = openpyxl.Workbook(), io.BytesIO()
    for sheet in (workbook.active, workbook.create_sheet("2019")):
        sheet.append(["party", "text"])
        sheet.append(["A", ONE])
    workbook["2019"].sheet_state = "hidden"
    workbook.save(out)
    assert "Skipped a.xlsx, 2019: The sheet is hidden" in said(read(Upload("a.xlsx", out.getvalue())))


@pytest.mark.parametrize(
    "value",
    [
        {"speeches": [{"party": "A", "text": ONE}], "questions": [{"party": "B", "question": TWO}]},
        {"speeches": [{"party": "A", "text": ONE}], "questions": [{"fraktion": "B", "text": TWO}]},
        {"A": [ONE], "B": [TWO]},
        {"A": {"speeches": [{"text": ONE}]}, "B": {"speeches": [{"text": TWO}]}},
        [{"party": "A", "speeches": [{"text": ONE}]}, {"party": "B", "speeches": [{"text": TWO}]}],
    ],
)
def test_lists_that_name_their_fields_differently(value):
    assert contents(read(file("a.json", value))) == {"A": ONE, "B": TWO}


@pytest.mark.parametrize(
    "tweet",
    [
        {
            "text": f"{ONE[:60]}... https://t.example/1",
            "truncated": True,
            "extended_tweet": {"full_text": ONE},
        },
        {"text": f"RT @a: {ONE[:60]}…", "retweet_text": ONE},
        {"full_text": ONE[:70], "note_tweet": {"note_tweet_results": {"result": {"text": ONE}}}},
        {"full_text": f"RT @a: {ONE[:60]}…", "retweeted_status": {"full_text": ONE}},
        {"content": f"{ONE[:60]}… https://t.example/1", "rawContent": ONE},
    ],
)
def test_the_whole_tweet_is_read(tweet):
    assert [text.content for text in read(file("a.json", [tweet, tweet])).texts] == [ONE, ONE]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("header", ["party text", "text party", "party text year", "id party year text"])
@pytest.mark.parametrize("closing", [1, 3])
def test_a_quotation_that_closes_in_a_later_row(separator, header, closing):
    texts = [f"Speech number {number} is about the harbour" for number in range(5)]
    texts[0], texts[closing] = f'"{texts[0]}', f'{texts[closing]}"'
    rows = [{"id": n, "party": "ABCDE"[n], "year": 2020, "text": text} for n, text in enumerate(texts)]
    lines = [header.split(), *([str(row[name]) for name in header.split()] for row in rows)]
    corpus = read(file("t.csv", "\n".join(map(separator.join, lines))), ReadOptions(group_by=("party",)))
    assert [text.content for text in corpus.texts] == texts


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_cut_cell_with_line_breaks(line_end):
    cut = (f"{ONE}{line_end}" * 400)[:32_767]
    assert "Excel's limit" in said(read(table([["party", "text"], ["A", cut], ["B", TWO]])))
    assert "Excel's limit" not in said(read(table([["party", "text"], ["A", cut[:30_000]], ["B", TWO]])))


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ("Café society: ".encode() + b"it\x92s over.", "Café society: it’s over."),
        ("Höhere Löhne für ".encode() + "größere Häuser".encode("cp1252"), "Höhere Löhne für größere Häuser"),
        ("Мы повысим пенсии".encode() + b"\xa0" + "всем.".encode(), "Мы повысим пенсии всем."),
        ("We’ll act. ".encode() + b"\xa3" + b"5 for each \x96 now.", "We’ll act. £5 for each – now."),
    ],
)
def test_bytes_from_windows_in_a_utf8_file(data, text):
    assert contents(read(Upload("a.txt", data))) == {"a": text}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Мы повысим пенсии и построим новые школы в каждом районе её страны.", "cp1251"),
        ("Zvýšíme důchody a postavíme nové školy v každém kraji, až přijde čas.", "cp1250"),
        ("我们将提高养老金，并在每个地区建设新的学校和医院。政府为人民服务。" * 3, "gbk"),
        ("私たちは年金を引き上げ、すべての地域に新しい学校を建設します。" * 3, "euc-jp"),
        ("우리는 연금을 인상하고 모든 지역에 새로운 학교를 지을 것입니다." * 3, "cp949"),
    ],
)
def test_older_encodings_are_not_taken_for_damaged_utf8(text, encoding):
    assert contents(read(Upload("a.txt", text.encode(encoding)))) == {"a": text}


@pytest.mark.parametrize(
    ("columns", "chair", "member"),
    [
        (["party", "is_chair"], ["NA", "1"], "0"),
        (["party", "Speaker_role"], ["A", "Chairperson"], "Regular"),
        (["party", "position_short"], ["A", "Presidium of Parliament"], "Member of Parliament"),
        (["party", "speaker"], ["Speaker", "Ann"], "Bob"),
        (["party", "speaker"], ["A", "Madam Deputy Speaker (Ann Lee)"], "Bob"),
        (["party", "role"], ["A", "chair"], "President of the party"),
    ],
)
def test_the_chair_in_any_table(columns, chair, member):
    rows = [[*columns, "text"], [*chair, "Order."], ["A", member, ONE], ["B", member, TWO]]
    corpus = read(table(rows))
    assert contents(corpus) == {"A": ONE, "B": TWO}
    assert "row 2: The chair's remarks" in said(corpus)


SPEECHES = table(
    [
        ["id", "speaker", "member_id", "text"],
        *([n, *who] for n, who in enumerate([("Bob", 2, TWO), ("Ann", 1, ONE)] * 3, 1)),
    ]
)


def test_a_table_of_speakers_with_only_their_numbers():
    corpus = read(SPEECHES, metadata=file("m.csv", "id,party\n1,A\n2,B\n"))
    assert {text.label: text.metadata["speaker"] for text in corpus.texts} == {"A": "Ann", "B": "Bob"}
    assert '"id" was joined to the member_id: 6 of 6' in said(corpus)


def test_running_numbers_are_no_key_when_the_names_match_nothing():
    speeches = table([["id", "speaker", "text"], *([n, ["Ann", "Bob"][n % 2], ONE] for n in range(1, 7))])
    with pytest.raises(PolScaleError, match="No column names the files or the speakers"):
        read(speeches, metadata=file("m.csv", "id,name,party\n1,Lee A.,A\n2,Roe B.,B\n"))


def test_line_ends_of_an_old_mac_and_utf8_in_rich_text():
    assert len(read(file("a.txt", exported(uni).replace("\n", "\r")), articles=True)) == 2
    sitting, speakers = text_edition("FR", ONE)
    files = [Upload(sitting.name, sitting.data.replace(b"\n", b"\r")), speakers]
    assert contents(read(files)) == {"PS": ONE, "FRP": THREE}
    assert contents(read(file("a.rtf", "{\\rtf1 Renée’s caf\\'e9}"))) == {"a": "Renée’s café"}


def test_pooling_two_parliaments_by_party_on_request_is_flagged():
    corpus = read([*text_edition("FR", ONE), *text_edition("PT", TWO)], ReadOptions(group_by=("party",)))
    assert "more than one country" in said(corpus)


@pytest.mark.parametrize("column", ["outlet", "Source", "source.name", "Publication", "newspaper"])
def test_the_outlet_is_a_fact(column):
    rows = [
        [column, "debate", "date", "speaker", "party", "text"],
        ["Courier", "Levy", "2023-05-16", "Ann", "A", ONE],
    ]
    assert read(table(rows), articles=True).texts[0].parts[0].facts == {
        "outlet": "Courier",
        "debate": "Levy",
        "date": "2023-05-16",
        "year": "2023",
        "speaker": "Ann",
        "party": "A",
    }


def test_a_nexis_download_with_a_file_for_each_article():
    files = {f"{title}.txt": uni(title, body) for title, body in (("Harbour", ONE), ("Vote", TWO))}
    files["Files (2)_doclist.txt"] = "User Name: Ann\nJob Number: 1234\nDocuments (2)\n1. Harbour\n2. Vote\n"
    corpus = read(package("Files (2).ZIP", files), articles=True)
    assert contents(corpus) == {"Harbour": f"Harbour\n\n{ONE}", "Vote": f"Vote\n\n{TWO}"}


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("Sept. 5, 2020", "2020-09-05"),
        ("1st March 2021", "2021-03-01"),
        ("2021. március 4.", "2021-03-04"),
        ("4 de marzo de 2021", "2021-03-04"),
        ("1er mars 2021", "2021-03-01"),
        ("4 марта 2021 г.", "2021-03-04"),
        ("4. března 2021", "2021-03-04"),
        ("4. maaliskuuta 2021", "2021-03-04"),
        ("2021年3月4日 10:00", "2021-03-04"),
        ("2021년 3월 4일", "2021-03-04"),
        ("04.03.21 10:00 Uhr", "2021-03-04"),
        ("Do., 04.03.2021", "2021-03-04"),
        ("2021-03-04T00:30:00.000+0100", "2021-03-04"),
        ("2021-03-04 23:30:00 UTC+2", "2021-03-04"),
        ("March 4, 2021 at 11:30 p.m. EST", "2021-03-04"),
        ("4 mars 2021 à 10h30", "2021-03-04"),
        ("31.12.68", "1968-12-31"),
    ],
)
def test_dates(written, date):
    assert read(file("a.json", {"date": written, "text": ONE})).texts[0].metadata.get("date") == date


def test_a_manifesto_from_the_api_keeps_its_party_and_date():
    response = {"items": [{"key": "41320_200909", "items": [{"text": ONE, "cmp_code": "NA"}]}]}
    (text,) = read(Upload("a.json", json.dumps(response).encode("utf-8-sig"))).texts
    assert (text.label, text.parts[0].facts) == ("41320_200909", {"party": "41320", "year": "2009"})
