from polscale_core.readers import Upload, read

TEI = 'xmlns="http://www.tei-c.org/ns/1.0"'
PEOPLE = Upload(
    "z-listPerson.xml",
    f"""<listPerson {TEI}>
    <person xml:id="a"><persName><surname>Núñez</surname><forename>Ana</forename></persName>
      <affiliation role="member" ref="#CD"/>
      <affiliation role="member" ref="#party.Old" to="2019"/>
      <affiliation role="member" ref="#party.New" from="2020-01-01"/></person>
    <person xml:id="b"><persName><forename>Ben</forename></persName>
      <affiliation role="member" ref="#party.Other"/></person>
    </listPerson>""".encode(),
)


def sitting(date="2020-01-07", doctype="", words="We agree."):
    xml = f"""{doctype}<TEI {TEI}><teiHeader><date when="2023-08-10"/>
    <setting><date when="{date}"/></setting></teiHeader><text>
    <u who="#b" ana="#chair"><seg>Order.</seg></u>
    <u who="#a" ana="#regular"><seg>Thank<kinesic><desc>Applause</desc></kinesic>you.</seg>
      <seg>{words}</seg></u>
    <u who="#b" ana="#regular"><seg><s><w>We</w><w join="right">object</w><pc>.</pc></s></seg></u>
    </text></TEI>"""
    return Upload(f"{date}.xml", xml.encode())


def test_speeches_get_the_party_of_their_day():
    corpus = read([sitting(), sitting("2019-12-31"), PEOPLE])
    assert {text.label: text.content for text in corpus.texts} == {
        "New": "Thank you.\n\nWe agree.",
        "Old": "Thank you.\n\nWe agree.",
        "Other": "We object.\n\nWe object.",
    }
    new = corpus.texts[0]
    assert (new.metadata["speaker"], new.metadata["date"]) == ("Ana Núñez", "2020-01-07")
    assert new.parts[0].source == "2020-01-07.xml, speech 2"
    assert sum("chair" in notice.message for notice in corpus.notices) == 2


def test_a_list_of_organisations_names_the_parties():
    parties = f"""<listOrg {TEI}><org xml:id="party.New" role="politicalParty">
    <orgName full="yes">New Party</orgName><orgName full="abb">N-P</orgName></org></listOrg>"""
    corpus = read([sitting(), PEOPLE, Upload("orgs.xml", parties.encode())])
    assert [text.label for text in corpus.texts] == ["N-P", "Other"]


def test_each_file_alone_asks_for_the_other():
    corpus = read(sitting())
    assert [text.label for text in corpus.texts] == ["a", "b"]
    assert any("listPerson" in notice.message for notice in corpus.notices)
    assert "Add the ParlaMint sittings" in read(PEOPLE).notices[0].message


def test_entities_are_not_followed(tmp_path):
    (tmp_path / "other.txt").write_text("Elsewhere")
    doctype = f'<!DOCTYPE TEI [<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    corpus = read([sitting(doctype=doctype, words="We &other;agree."), PEOPLE])
    assert corpus.texts[0].content == "Thank you.\n\nWe agree."
