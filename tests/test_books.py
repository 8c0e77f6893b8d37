"""TEI, vertical files, wrapped texts, ParlaMint's other editions and Hansard's movers, on files of our own."""

import pytest

from syntaxlab import UserError
from tests.letters import p5
from tests.test_readers import survey

SOURCE = "<sourceDesc><bibl><date>1794</date></bibl></sourceDesc>"


def tei(body, header=SOURCE):
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><publicationStmt><date>2019</date></publicationStmt>
    {header}</teiHeader><text><body><div>{body}</div></body></text></TEI>"""


def conllu_of(text, comments=""):
    rows = (f"{i}\t{word}\t_\tX\t_\t_\t{i - 1}\tdep\t_\t_\n" for i, word in enumerate(text.split(), 1))
    return f"{comments}{''.join(rows)}\n"


def test_the_running_text_of_tei(read):
    cases = [
        ("We <choice><sic>teh</sic><corr>then</corr></choice> left.", "We then left."),
        ("We <choice><abbr>cd</abbr><expan>could</expan></choice> go.", "We could go."),
        ("We <choice><reg>went</reg><orig>wente</orig></choice> home.", "We wente home."),
        ("We <app><rdg>ran</rdg><lem>rode</lem></app> home.", "We rode home."),
        ("We went<lb/>home.", "We went home."),
        ('We re\n<lb break="no"/>turned.', "We returned."),
        ("We re-<lb/>\nturned.", "We returned."),
        ("We re¬<lb/>turned.", "We returned."),
        ('We re-<lb/><fw type="catch">turned</fw><lb/><pb/><fw>A Journey</fw><lb/>turned.', "We returned."),
        ("We left<note><p>See above.</p></note> early.", "We left early."),
        ("We <del>ran</del> <add>rode</add> home.", "We rode home."),
        ("We r<subst>\n<del>i</del>\n<add>o</add>\n</subst>de home.", "We rode home."),
        ("We <stage>He bows.</stage> thank <hi>y</hi>ou.", "We thank you."),
        ("Wir ſind muͤde.", "Wir sind müde."),
        ("<s><w>We</w><w>left</w><pc>.</pc></s>", "We left."),
    ]
    book = tei("<head>Chapter One.</head>" + "".join(f"<p>{body}</p>" for body, _ in cases))
    assert read({"book.xml": book}, "date", "text") == [["1794", expected] for _, expected in cases]


@pytest.mark.parametrize(
    ("header", "date"),
    [
        ('<sourceDesc><bibl><date when="1794-05-02">May</date></bibl></sourceDesc>', "1794-05-02"),
        (
            '<sourceDesc><bibl type="digitalSource"><date>1620</date></bibl><bibl type="printSource"><date>1901</date>'
            '</bibl><bibl type="firstEdition"><date>1887</date></bibl></sourceDesc>',
            "1887",
        ),
        ("<sourceDesc><bibl><author>A <date>1700</date></author><date>MDCCXL</date></bibl></sourceDesc>", "1740"),
        ('<creation><date notBefore="1640" notAfter="1650"/></creation>', "1645"),
        ('<correspAction type="sent"><date when="1801-02-03"/></correspAction>', "1801-02-03"),
        ("", "1850"),  # the file's name, and never the year of the digital edition
    ],
)
def test_the_date_of_tei_is_that_of_the_text(read, header, date):
    assert read({"book_1850.xml": tei("<p>We left.</p>", header)}, "date") == [[date]]


def test_the_author_and_genre_of_tei(read):
    header = f"""<fileDesc><titleStmt><title>A Journey</title><author><persName><surname>Doe</surname>
    <forename>Jane</forename></persName></author></titleStmt>{SOURCE}</fileDesc>
    <profileDesc><textClass><classCode scheme="x#dwds1main">Travel</classCode></textClass></profileDesc>"""
    files = {"book.xml": tei("<p>We left.</p>", header)}
    assert read(files, "title", "author", "genre") == [["A Journey", "Doe, Jane", "Travel"]]
    files["metadata.csv"] = "file,year,genre\nbook.xml,1790,Diary\n"
    assert read(files, "date", "genre") == [["1790", "Diary"]]


def test_a_tei_corpus_has_a_document_for_each_text(read):
    texts = tei("<p>We left.</p>") + tei("<p>We came.</p>").replace("1794", "1820")
    files = {"all.xml": f"<teiCorpus><teiHeader/>{texts}</teiCorpus>"}
    assert read(files, "document", "date") == [["all/1", "1794"], ["all/2", "1820"]]


def test_a_play_has_speakers_and_its_verse_can_be_kept(read, capsys):
    body = "<sp><speaker>Tom.</speaker><p>I come.</p></sp><stage>Exit Tom.</stage>"
    files = {"play.xml": tei(f"{body}<sp><speaker>Ann.</speaker><l>The night is</l><l>very long.</l></sp>")}
    assert read(files, "speaker", "text") == [["Tom", "I come."]]
    printed = capsys.readouterr().out
    assert "verse: 1 passage with 5 words" in printed and "stage directions: 1 passage with 2 words" in printed
    assert read(files, "speaker", "text", keep="verse")[1] == ["Ann", "The night is very long."]


def test_an_interview_is_no_sitting(read):
    files = {"talk.xml": tei('<u who="#Ann">We left.</u><u who="#Ben">I know.</u>')}
    assert read(files, "date", "speaker", "text") == [["1794", "Ann", "We left."], ["1794", "Ben", "I know."]]


def test_tei_without_paragraphs_is_refused_with_the_cure(read):
    with pytest.raises(UserError, match="Put the text into <p> elements"):
        read({"letter.xml": tei("We left.")})


def test_germaparl(read):
    sitting = """<TEI><teiHeader><fileDesc><titleStmt><legislativePeriod>13</legislativePeriod></titleStmt>
    <publicationStmt><publisher>Deutscher Bundestag</publisher><date>1996-02-08</date></publicationStmt>
    <sourceDesc><date>2016-04-01</date></sourceDesc></fileDesc></teiHeader><text><body><div>
    <sp who="Muster" name="Erika Muster" party="ABC" role="mp"><speaker>Erika Muster (ABC):</speaker>
    <p>Wir stimmen</p><stage type="interjection">(Beifall)</stage><p>heute zu.</p></sp></div></body></text></TEI>"""
    assert read({"BT_13_086.xml": sitting}, "date", "chamber", "speaker", "party", "text", language="de") == [
        ["1996-02-08", "Bundestag", "Erika Muster", "ABC", "Wir stimmen heute zu."]
    ]


@pytest.mark.parametrize("language", ["en", "emode"])
def test_a_book_of_the_tcp_has_whole_words_and_no_directions(read, language):
    book = p5('<p>He was dis-<lb/>pleased <stage>Aside.</stage> and a<lb break="no"/>fraid.</p>')
    assert read({"a.xml": book}, "date", "text", language=language) == [["1600", "He was displeased and afraid."]]


@pytest.mark.parametrize("name", ["book_1731.txt", "book.xml"])
def test_an_imprint_or_a_label_is_no_speaker(read, name):
    lines = ["LONDON: Printed for the author.", "Release Date: May 2004", "The harvest was poor."]
    content = p5("".join(f"<p>{line}</p>" for line in lines)) if name.endswith("xml") else "\n\n".join(lines)
    with pytest.raises(KeyError, match="speaker"):
        read({name: content}, "speaker")


CWB = """<corpus>
<text id="a" year="1780" author="Doe &amp; Roe">
<s>
We\tPP\twe
did\tVBD\tdo
n't\tRB\tnot
dine\tVB\tdine
.\tSENT\t.
</s>
<note>
Torn\tVBN\ttear
</note>
</text>
<text id="b" year="1810" author="NA">
<s>
They\tPP\tthey
left\tVBD\tleave
.\tSENT\t.
</s>
</text>
</corpus>
"""


@pytest.mark.parametrize("name", ["c.vrt", "c.vert", "c.txt", "c.xml"])
def test_vertical_files(read, name):
    assert read({name: CWB}, "document", "date", "author", "text") == [
        ["a", "1780", "Doe & Roe", "We didn't dine."],
        ["b", "1810", "", "They left."],
    ]


def test_sketch_engines_glue_and_speakers(read):
    text = '<doc date="1901-02-03">\n<u who="Ann">\nWe\nleft\n<g/>\n,\nthen\n<g/>\n.\n</u>\n</doc>\n'
    assert read({"c.vert": text}, "date", "speaker", "text") == [["1901-02-03", "Ann", "We left, then."]]


def gutenberg(text, number=77):
    return (
        f"The Project Gutenberg eBook of The Mill\n\nYou may copy it.\n\nTitle: The Mill\n\nAuthor: Jane Doe\n\n"
        f"Release Date: May 1, 2004 [eBook #{number}]\n\n*** START OF THE PROJECT GUTENBERG EBOOK THE MILL ***\n\n"
        f"Produced by A Volunteer.\n\n{text}\n\n*** END OF THE PROJECT GUTENBERG EBOOK THE MILL ***\n\nDonate to us."
    )


def test_gutenbergs_wrapper_is_left_out_and_counted(read, capsys):
    book = gutenberg("The miller came _home_.\n\n[Illustration: He comes.]\n\nShe saw[1] him.")
    assert read({"mill_1871.txt": book.replace("\n", "\r\n").replace(" ", "\xa0")}, "date", "author", "text") == [
        ["1871", "Jane Doe", "The miller came home."],
        ["1871", "Jane Doe", "She saw him."],
    ]
    assert "Left out, Project Gutenberg's header or licence: 3 passages" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["pg1764.txt", "1764-0.txt", "1764.txt", "1764-8.txt", "mill-1764.txt"])
def test_gutenbergs_number_is_no_year(read, name):
    files = {name: gutenberg("We left.", 1764)}
    with pytest.raises(UserError, match=r"give a metadata\.csv with the columns file and date"):
        read(files, "date")
    assert read(files | {"metadata.csv": f"file,date\n{name},1871\n"}, "date") == [["1871"]]


def test_clmet(read):
    text = "<id>7</id>\n<period>1710-1780</period>\n<year>1748</year>\n<genre>Fiction</genre>\n<text>\n<p>The coach\n"
    text += '<page n="2"/>\nleft.</p> <p>We slept.</p>\n</text>'
    assert read({"CLMET3_1_1_7.txt": text}, "date", "genre", "text") == [
        ["1748", "Fiction", "The coach left."],
        ["1748", "Fiction", "We slept."],
    ]


def test_coha(read, capsys):
    text = "@@1999\n\nThe road was empty . He opened @ @ @ @ @ @ @ @ @ @ seen before . <p> His dog ran ."
    assert read({"fic_1884_1999.txt": text}, "date", "text") == [
        ["1884", "The road was empty ."],
        ["1884", "His dog ran ."],
    ]
    assert "masked 1" in capsys.readouterr().out


NAME = "ParlaMint-XX_2011-05-18"
SPEECHES = f"ID\tDate\tBody\tSpeaker_name\tSpeaker_party\n{NAME}.u1\t2011-05-18\tRat\tMuster, Erika\tABC\n"


@pytest.mark.parametrize(
    ("ending", "content", "text"),
    [
        (".conllu", conllu_of("Wir gehen .", f"# newdoc id = {NAME}.u1\n"), "Wir gehen ."),
        (".txt", f"Sitzung\n{NAME}.u1\tWir [[Beifall]] gehen.\n", "Wir gehen."),
    ],
    ids=["conllu", "text"],
)
def test_parlamint_with_its_table_of_speeches(read, ending, content, text):
    files = {NAME + ending: content, f"{NAME}-meta.tsv": SPEECHES}
    assert read(files, "document", "date", "speaker", "party", "chamber", "text", language="de") == [
        [NAME, "2011-05-18", "Muster, Erika", "ABC", "Rat", text]
    ]


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        (
            "<p>*<member>THE EARL OF A</member> rose to call attention to the roads. The noble Earl said: My Lords, "
            "they are bad.</p><p>This was foreseen.</p><p>On Question, Motion agreed to.</p><p>It is a bill.</p>",
            [["THE EARL OF A", "My Lords, they are bad."], ["THE EARL OF A", "This was foreseen."]],
        ),
        (
            "<p><member>LORD B</member> rose to move—</p><p>That the roads be mended.</p>"
            "<p>The noble Lord said: It is time.</p></section><section><title>THE COST.</title><p>I think it low.</p>",
            [["LORD B", "It is time."], ["LORD B", "I think it low."]],
        ),
        (
            '<p><member>LORD C,</member> who had given notice "to ask a question," said: My Lords, why is it so?</p>',
            [["LORD C", "My Lords, why is it so?"]],
        ),
        (
            "<p><member>LORD D</member> had an Amendment on the Paper—</p><p>He thought it wise.</p>",
            [["LORD D", "He thought it wise."]],
        ),
    ],
)
def test_the_speeches_of_movers_are_read(read, paragraphs, expected):
    volume = f'<hansard><houselords><date format="1910-07-11"/><section>{paragraphs}</section></houselords></hansard>'
    assert read({"v.xml": volume}, "speaker", "text") == expected


def test_a_heading_before_hansards_first_speaker_is_the_topic(read):
    speech = "<member>[SALT BILL.]—Mr. Ashby</member><membercontribution>He spoke.</membercontribution>"
    volume = f'<hansard><housecommons><date format="1806-02-11"/><section><p>{speech}</p></section></housecommons>'
    assert read({"v.xml": volume + "</hansard>"}, "topic", "speaker") == [["SALT BILL", "Mr. Ashby"]]


def test_hansards_daily_format_is_named(read):
    with pytest.raises(UserError, match=r"Hansard's daily format.*TheyWorkForYou"):
        read({"d.xml": "<HansardDoc/>"}, source="d.xml")


def test_real_books(data):
    books = survey(data, "../books")
    about = {passage.date: passage.metadata for passage in books}
    assert {date: own["author"].split(",")[0] for date, own in about.items()} == {
        "1705": "Centlivre",
        "1790": "Blumenbach",
        "1887": "Lyall",
    }
    assert books.fates.set_index("fate").words["no date"] == 6085  # Project Gutenberg's 1952-0.txt is not of 1952


def test_a_real_movers_speech(data):
    volume = survey(data, "../parliament-more/hansard-archive")
    (passage,) = (passage for passage in volume if "foreseen in the original training instructions" in passage.text)
    assert passage.metadata["speaker"] == "THE EARL OF DARTMOUTH"
