"""Files in the layouts that archives, parliaments and APIs export. The texts are model-written."""

import bz2
import gzip
import io
import json
import lzma
import zipfile

import pytest
from fpdf import FPDF

from polscale_core import limits
from polscale_core.errors import PolScaleError
from polscale_core.readers import ReadOptions, Upload, read, read_table

ONE = "The minister said that the harbour would be dredged before the winter storms arrive on the coast."
TWO = "Her opponents answered that the money should go to the island schools, whose roofs still leak."
THREE = "A vote is expected on Thursday, when the smaller parties will have to show their hands at last."


def file(name, content):
    return Upload(name, (content if isinstance(content, str) else json.dumps(content)).encode())


def contents(corpus):
    return {text.label: text.content for text in corpus.texts}


def said(corpus):
    return "\n".join(map(str, corpus.notices))


def uni(title, body):
    return (
        f"{title}\nNorvale Courier\nDienstag 16. Mai 2023\nEdition 1, National Edition\n\n"
        "Copyright 2023 Norvale Ltd All Rights Reserved\nSection: NEWS; Pg. 4\nLength: 48 words\n"
        f"Highlight: Since May 2019\nBody\n\n{body}\n\nGraphic\n\nThe harbour.\n\nClassification\n\n"
        "Language: ENGLISH\nSubject: PORTS (90%)\nLoad-Date: May 17, 2023\n\nEnd of Document\n"
    )


def classic(title, body):
    return (
        "\n     1 of 2 DOCUMENTS\n\n\n     Norvale Courier\n\n     May 16, 2023 Tuesday\n     Edition 1;\n\n"
        f"{title}\n\nBYLINE: Petra Ashgrove\n\nLENGTH: 355 words\n\nDATELINE: Skarholm\n\n{body}\n\n"
        "LOAD-DATE: May 17, 2023\n\nLANGUAGE: ENGLISH\n\n     Copyright 2023 Norvale Ltd\n"
    )


def coded(title, body):
    return (
        f"SE\tNews\nHD\t{title}\nBY\tPetra Ashgrove\nWC\t48 words\nPD\t16 May 2023\nSN\tNorvale Courier\n"
        f"LA\tEnglish\nCY\t© 2023 Norvale Ltd\nLP\t{body}\nNS\tgpol : Politics\nPUB\tNorvale Ltd\n"
        "AN\tDocument NORVC00020230516ej5g00001\n"
    )


def german_factiva(title, body):
    return (
        f"{title}\nPetra Ash\n1,048 Wörter\n16 Mai 2023\n14:05\nNorvale Courier\nNORVC\n4\nDeutsch\n"
        f"(c) 2023 Norvale\n\n{body}\n\nNorvale & Company, Inc.\n\nDokument NORVC00020230516ej5g00001\n"
    )


def as_pdf(text):
    pdf = FPDF()
    pdf.set_font("Helvetica", size=11)
    for article in text.split("End of Document\n")[:-1]:
        pdf.add_page()
        pdf.multi_cell(120, 6, f"{article}End of Document", align="L")
    return Upload("a.pdf", bytes(pdf.output()))


def exported(layout):
    return layout("Harbour plan of May 2020 revived", f"{ONE}\n\n{TWO}") + layout(
        "Vote due on Thursday", THREE
    )


EXPORTS = {
    "uni": file("a.txt", exported(uni).replace("\n", "\r\n")),
    "uni pdf": as_pdf(exported(uni)),
    "classic": file("a.TXT", "Download Request: 1-2\n" + exported(classic).replace("would be", "would\nbe")),
    "classic html": file("a.html", "".join(f"<div>{p}</div>" for p in exported(classic).split("\n\n"))),
    "coded": file("a.txt", exported(coded) + "\nSearch Summary\nText\tharbour\n"),
    "coded html": file(
        "a.html", "<table><tr><td>" + exported(coded).replace("\t", "<td>").replace("\n", "<tr><td>")
    ),
    "german": file("a.txt", exported(german_factiva)),
}


@pytest.mark.parametrize("export", EXPORTS.values(), ids=EXPORTS)
def test_news_archives(export):
    corpus = read(export, articles=True)
    assert [text.content for text in corpus.texts] == [
        f"Harbour plan of May 2020 revived\n\n{ONE}\n\n{TWO}",
        f"Vote due on Thursday\n\n{THREE}",
    ]
    assert {(t.metadata["date"], t.metadata["outlet"]) for t in corpus.texts} == {
        ("2023-05-16", "Norvale Courier")
    }


def test_an_export_that_was_cut_off_names_its_last_article():
    assert "article 3: It lacks" in said(read(file("a.txt", exported(uni) + "Headline\nCourier\n")))


def test_wire_copies_are_dropped_but_articles_that_share_a_quotation_are_not():
    rows = [
        {"id": "wire", "title": "Harbour", "outlet": "A", "text": f"SKARHOLM (Wire) - {ONE} {TWO} {THREE}"},
        {
            "id": "trimmed",
            "title": "Row over the dredging of the harbour",
            "outlet": "B",
            "text": f"{ONE}\n\n{TWO}",
        },
        {
            "id": "own",
            "title": "Harbour",
            "outlet": "B",
            "text": f"{ONE} Fishermen on the quay doubted that it would ever happen.",
        },
    ]
    corpus = read(file("a.json", rows), articles=True)
    assert list(contents(corpus)) == ["own", "wire"]
    assert "1 of 3 articles repeats another, which is counted once." in said(corpus)
    assert len(read(file("a.json", rows), ReadOptions(filters=(("outlet", ("B",)),)), articles=True)) == 2
    assert len(read(file("a.json", rows))) == 3


CUT = f"{ONE[:60]}… https://t.example/1"
PAGE = {
    "data": [
        {
            "id": "1",
            "author_id": "9",
            "text": f"RT @a: {ONE[:60]}…",
            "referenced_tweets": [{"type": "retweeted", "id": "5"}],
        }
    ],
    "includes": {"users": [{"id": "9", "username": "b"}], "tweets": [{"id": "5", "text": ONE}]},
}
SECOND_PAGE = {"data": [{"id": "2", "text": TWO}], "meta": {"result_count": 1}}
TWEETS = {
    "retweet": file(
        "a.json",
        [
            {
                "text": f"RT @a: {ONE[:60]}…",
                "retweeted_status": {"text": CUT, "extended_tweet": {"full_text": ONE}},
            },
            {"full_text": TWO},
        ],
    ),
    "quotation": file(
        "a.json",
        [
            {"text": CUT, "extended_tweet": {"full_text": ONE}, "quoted_status": {"text": THREE * 2}},
            {"text": TWO},
        ],
    ),
    "pages": file("a.jsonl", f"{json.dumps(PAGE)}\n{json.dumps(SECOND_PAGE)}\n"),
    "list of pages": file("a.json", [PAGE, SECOND_PAGE]),
    "archive": file(
        "tweets.js",
        "window.YTD.tweets.part0 = " + json.dumps([{"tweet": {"full_text": t}} for t in (ONE, TWO)]),
    ),
}


@pytest.mark.parametrize("tweets", TWEETS.values(), ids=TWEETS)
def test_tweets(tweets):
    assert [text.content for text in read(tweets, articles=True).texts] == [ONE, TWO]


def test_a_cut_text_without_its_rest_is_named():
    corpus = read(
        file("a.json", [{"text": CUT}, {"text": "We wait…"}, {"text": f"{TWO[:50]}… [+2100 chars]"}])
    )
    assert "items 1, 3: It is cut" in said(corpus)


def test_private_parts_of_a_twitter_archive_are_not_read():
    messages = "window.YTD.direct_messages.part0 = " + json.dumps([{"text": ONE}])
    assert not read(file("direct-messages.js", messages)).texts


A, B = {"party": "A", "text": ONE}, {"party": "B", "text": TWO}


@pytest.mark.parametrize(
    "value",
    [
        {"speeches": [A], "written": {"questions": [B]}, "members": [{"name": "x"}] * 5},
        {"speeches": [A], "questions": [{"party": "B", "body": TWO}]},
        {"debates": [{"title": "x", "speeches": [A]}, {"title": "y", "speeches": [B]}]},
        [{"date": "2020-01-01", "speeches": [A, B]}],
        {"message": "OK", "data": [A, B]},
        "\n".join(json.dumps({"party": row["party"], "story": row["text"]}) for row in (A, B)),
        {"party": "A", "speeches": [{"text": ONE}], "replies": [B]},
    ],
)
def test_records_anywhere_in_a_json_file(value):
    assert contents(read(file("a.json", value))) == {"A": ONE, "B": TWO}


def test_a_reader_that_keeps_little_says_so():
    value = {"speeches": [A, B], "annex": [[THREE] * 9]}
    assert "Only 18% of the file's text was read" in said(read(file("a.json", value)))
    rows = [{"text": "A short summary", "extended": ONE * 5}] * 2
    assert '"extended" holds much more text' in said(read(file("a.json", rows)))
    footer = "".join(f"<p>{number}. {TWO}</p>" for number in range(9))
    page = f"<article><h1>Plan</h1><p>{ONE} {TWO} {THREE}</p></article><footer>{footer}</footer>"
    assert "of the file's text was read" in said(read(file("a.html", page)))


@pytest.mark.parametrize(
    "names",
    [
        'id="share-ownership"',
        'class="media-policy"',
        'class="panel" aria-hidden="true"',
        'id="related-rights"',
        'class="social"',
    ],
)
def test_a_section_is_kept_whatever_it_is_called(names):
    page = (
        f"<body><nav><a href='/'>Home</a></nav><main><h1>Plan</h1>"
        f"<div><p>{ONE}</p><p>{ONE[:-1]} again.</p><p>{TWO}</p></div>"
        f"<section {names}><h2>Votes</h2><p>{THREE}</p>"
        "<ul><li>Free ferries for all who live on an island</li></ul></section>"
        f"<div id='comments'><p>{TWO.upper()}</p></div></main></body>"
    )
    (text,) = read(file("a.html", page)).texts
    assert THREE in text.content
    assert "Free ferries" in text.content
    assert TWO.upper() not in text.content


def test_a_response_of_the_manifesto_project():
    items = [
        {
            "key": "41320_200909",
            "kind": "annotations",
            "items": [{"text": "We will cut taxes", "cmp_code": "402"}, {"text": "and build."}],
        },
        {"key": "41320_201309", "kind": "text", "items": [{"content": ONE}]},
    ]
    corpus = read(file("a.json", {"items": items, "missing_items": []}))
    assert contents(corpus) == {"41320_200909": "We will cut taxes and build.", "41320_201309": ONE}
    assert corpus.texts[0].metadata == {"party": "41320", "year": "2009"}
    assert list(contents(read(file("a.json", {"items": items[:1]})))) == ["41320_200909"]


HANSARDS = {
    "theyworkforyou": f"""<!DOCTYPE publicwhip [<!ENTITY pound "&#163;">]><publicwhip>
    <speech id="x/2023-05-16a.1" speakername="Madam Deputy Speaker"><p>Order.</p></speech>
    <speech id="x/2023-05-16a.2" speakername="Ann Lee"><p>Spend &pound;5.</p><p>{ONE}</p></speech>
    <speech id="x/2023-05-16a.3" speakername="Bob Roe"><p>{TWO}</p><p class="italic">Agreed to.</p></speech></publicwhip>""",
    "westminster": f"""<House xmlns="urn:example"><hs_TimeCode time="2023-05-16T11:30:00"/>
    <hs_Para><Member ContinuationText="Mr Speaker">Mr Speaker:</Member> Order.</hs_Para>
    <hs_Para><Member ContinuationText="Ann Lee"><B>Ann Lee</B> (Leeds) (Lab):</Member> Spend £5.</hs_Para>
    <hs_Para>{ONE}</hs_Para><hs_Para><Member>Bob Roe (Bath) (Con):</Member> {TWO}</hs_Para></House>""",
    "ottawa": f"""<Hansard><ExtractedItem Name="Date">Tuesday, May 16, 2023</ExtractedItem>
    <Intervention><PersonSpeaking>The Speaker:</PersonSpeaking><ParaText>Order.</ParaText></Intervention>
    <Intervention><PersonSpeaking>Ann Lee (Leeds, Lab):</PersonSpeaking><ParaText>Spend £5.</ParaText></Intervention>
    <Intervention><PersonSpeaking>Bob Roe (Bath, Con):</PersonSpeaking><ParaText>{TWO}</ParaText></Intervention>
    <Intervention><PersonSpeaking>Ann Lee:</PersonSpeaking><ParaText>{ONE}</ParaText></Intervention></Hansard>""",
    "akoma ntoso": f"""<akomaNtoso xmlns="urn:example"><FRBRWork><FRBRdate date="2023-05-16"/></FRBRWork>
    <debateSection><heading>Levy</heading><speech by="#c"><from>An Ceann Comhairle</from><p>Order.</p></speech>
    <speech by="#a"><from>Ann Lee<recordedTime time="x"/></from><p>Spend £5.</p><p>{ONE}</p></speech>
    <speech by="#b"><from>Bob Roe</from><p>{TWO}</p></speech></debateSection></akomaNtoso>""",
}


@pytest.mark.parametrize("name", HANSARDS)
def test_hansards(name):
    corpus = read(file("a.xml", HANSARDS[name]))
    assert {text.metadata["speaker"]: text.content for text in corpus.texts} == {
        "Ann Lee": f"Spend £5.\n\n{ONE}",
        "Bob Roe": TWO,
    }
    assert {text.metadata["date"] for text in corpus.texts} == {"2023-05-16"}
    assert name in ("theyworkforyou", "akoma ntoso") or list(contents(corpus)) == ["Con", "Lab"]


def text_edition(country, words, chair="PräsidentIn", ending="meta"):
    name = f"ParlaMint-{country}_2020-01-07"
    rows = [("u1", chair, "PS"), ("u2", "Regular", "PS"), ("u3", "Regular", f"{country}P")]
    table = "".join(f"{name}.{key}\t2020-01-07\t{role}\t{party}\t{key}\n" for key, role, party in rows)
    return [
        file(f"{name}.txt", f"{name}.u1\tOrder.\n{name}.u2\t{words}\n{name}.u3\t{THREE}\n"),
        file(f"{name}-{ending}.tsv", f"ID\tDate\tSpeaker_role\tSpeaker_party\tSpeaker_name\n{table}"),
    ]


def test_parties_of_two_parliaments_stay_apart():
    corpus = read([*text_edition("FR", ONE), *text_edition("PT", TWO)])
    assert contents(corpus) == {"FRP FR": THREE, "PS FR": ONE, "PS PT": TWO, "PTP PT": THREE}
    one_chamber = [{**A, "country": "FR", "speaker": "x"}, {**A, "country": "PT", "speaker": "y"}, B]
    assert list(contents(read(file("a.json", one_chamber)))) == ["A", "B"]


def test_the_english_table_of_speakers_names_the_chair():
    local = text_edition("FR", ONE, "Unknown word")
    assert "No chair was recognised" in said(read(local))
    assert contents(read([*local, text_edition("FR", ONE, "Chairperson", "meta-en")[1]]))["PS"] == ONE
    assert "Add ParlaMint-FR_2020-01-07-meta-en.tsv" in said(read(local[0]))


def test_rolling_captions_and_named_voices():
    rolling = (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n \nwe<00:00:01.500><c> will</c>\n\n00:02.000 --> 00:03.000\nwe will\n \n\n"
        "cue-3\n00:03.000 --> 00:04.000\nwe will\nbuild [Applause]\n"
    )
    assert contents(read(file("a.vtt", rolling))) == {"a": "we will build"}
    voices = f"WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>{ONE}\n\n00:02.000 --> 00:03.000\n<v Bob>{TWO}"
    assert contents(read(file("a.vtt", voices))) == {"Ann": ONE, "Bob": TWO}


def test_notes_of_an_open_document_are_left_out():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(
            "content.xml",
            '<d xmlns="urn:x"><body><text><p>We<s/>act<note><p>Source</p></note>now.</p></text></body></d>',
        )
    assert contents(read(Upload("a.odt", out.getvalue()))) == {"a": "We act now."}


TABLE = f'party,text\nA,"{ONE}"\nB,"{TWO}"\n'.encode()


@pytest.mark.parametrize(("ending", "codec"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_tables(ending, codec, monkeypatch):
    packed = Upload(f"t.csv.{ending}", codec.compress(TABLE))
    assert contents(read(packed)) == {"A": ONE, "B": TWO}
    assert read_table(packed)["party"].tolist() == ["A", "B"]
    for damaged in (packed.data[:-20], TABLE):
        assert "damaged" in said(read(Upload(packed.name, damaged)))
    monkeypatch.setattr(limits, "MAX_UNPACKED_MB", 1)
    with pytest.raises(PolScaleError, match="unpacks past the limit"):
        read(Upload(packed.name, codec.compress(TABLE * 6000)))


def test_too_many_rows_are_refused_before_any_is_cleaned(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 100)
    assert len(read(file("t.csv", "text\n" + '"One.\n\nTwo.\n\nThree."\n' * 100))) == 100
    monkeypatch.setattr("polscale_core.readers.records.clean", None)
    with pytest.raises(PolScaleError, match="over 100 rows"):
        read(file("t.csv", "text\n" + "Words\n" * 500))


def test_a_quoted_cell_with_commas_on_each_line_is_one_row():
    table = 'party,text,year\nA,"We act,\nyou wait, alas",2020\nB,"First, we build\nthen, we rest",2020\n'
    assert list(contents(read(file("t.csv", table)))) == ["A", "B"]
    table = 'party,text\nA,"We build, and soon\nB,We cut, at once\nC,We wait"\n'
    assert contents(read(file("t.csv", table))) == {
        "A": '"We build, and soon',
        "B": "We cut, at once",
        "C": 'We wait"',
    }


@pytest.mark.parametrize(
    ("speakers", "column"),
    [
        ('id,name,party\n1,"Roe, Bob",B\n2,"Lee, Ann",A\n', "name"),
        ("person_id,party\np2,B\np1,A\n", "person_id"),
        ("id,speaker,party\n1,Ann Lee,A\n2,Bob Roe,B\n3,Ann Lee,A\n", "id"),
    ],
)
def test_the_key_of_a_join(speakers, column):
    speeches = file(
        "s.csv", "id,speaker,person_id,text\n1,Ann Lee,p1,One\n2,Bob Roe,p2,Two\n3,Ann Lee,p1,Three\n"
    )
    corpus = read(speeches, metadata=file("m.csv", speakers))
    assert contents(corpus) == {"A": "One\n\nThree", "B": "Two"}
    assert f'"{column}" was joined' in said(corpus)


@pytest.mark.parametrize(
    ("written", "text", "date"),
    [
        (
            "5 listopada 2020",
            "Podniesiemy emerytury i otworzymy nowe przychodnie w każdej gminie.",
            "2020-11-05",
        ),
        (
            "5. listopada 2020.",
            "Povećat ćemo mirovine i otvoriti nove domove zdravlja na svakom otoku.",
            "2020-10-05",
        ),
        ("25-Feb-49", ONE, "1949-02-25"),
        ("2021-03-04 23:00:00 CET", ONE, "2021-03-04"),
        ("2021-03-04 23:00:00 -0500", ONE, "2021-03-04"),
        ("Tue May 16 10:00:00 +0000 2023", ONE, "2023-05-16"),
        ("Tue, 16 May 2023 23:00:00 GMT", ONE, "2023-05-16"),
    ],
)
def test_dates(written, text, date):
    assert read(file("a.json", {"date": written, "text": text})).texts[0].metadata["date"] == date


@pytest.mark.parametrize(
    ("line", "is_kept"), [("EN", False), ("English", False), ("Welsh", True), ("SV", True)]
)
def test_a_first_line_names_a_language_only_if_the_text_agrees(line, is_kept):
    (text,) = read(file("a.txt", f"{line}\n\n{ONE}")).texts
    assert (text.language, text.content.startswith(line)) == ("en", is_kept)
