"""Layout is not language: note numbers, drop capitals, hidden text, loose accents, spacing and markup."""

import re

import pytest
from readers.archives import ALTO, PAGE as PAGE_XML
from readers.packing import W, docx, epub, odt, pdf, zipped

from corpusdb.readers import ReadOptions, read_frame


def run(text, looks=""):
    return f'<w:r><w:rPr>{looks}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def tei(body, before=""):
    return f"<TEI>{before}<text><body>{body}</body></text></TEI>"


# One text, with a drop capital, a note, a raised number, a tracked change, hidden text and a broken word.
STORY = "Winter came to the old mill and the weir. The white heron waited patiently in the 19th year."
PAGE = (
    '<style>.gone, p.other {display: none} @media print {.old {display: none}}</style><div class="dropcap">W</div>'
    '<p>inter came to the <i class="old">old</i> mill<a href="#n"><sup>a</sup></a> and the weir.<sup>2</sup> The '
    '<del>grey</del> <ins>white</ins> <b class="gone">secret</b>heron waited pa-<br>tiently in the 19<sup>th</sup> year.'
    '</p><div class="footnotes"><p id="n">A note.</p></div>'
)
UP = '<w:vertAlign w:val="superscript"/>'
STORIES = {
    "html": PAGE,
    "epub": zipped(epub(PAGE)),
    "xml": tei(
        '<p><hi rend="initial">W</hi>inter came to the old mill<note>A note.</note> and the weir.<hi rend="sup">2</hi> The '
        '<subst><del>grey</del> <add>whi</add> <add>te</add></subst> heron waited pa-<pb/>tiently in the 19<hi rend="sup">th</hi> year.</p>'
    ),
    "docx": zipped(
        docx(
            f'<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("W")}</w:p><w:p>{run("inter came to the old mill")}'
            f"<w:r><w:footnoteReference/></w:r>{run(' and the weir.')}{run('1', UP)}{run('2', UP)}{run(' The ')}<w:del>{run('grey ')}</w:del>"
            + run("secret ", '<w:vanish w:val="true"/>')
            + run("styled ", '<w:rStyle w:val="child"/>')
            + run("white ", '<w:rStyle w:val="child"/><w:vanish w:val="0"/>')
            + f"{run('heron waited pa-')}<w:r><w:br/></w:r>{run('tiently in the 19')}{run('th', UP)}{run(' year.')}</w:p>"
        )
        | {
            "word/styles.xml": f'<w:styles {W}><w:style w:styleId="gone"><w:rPr><w:vanish w:val="1"/></w:rPr></w:style>'
            '<w:style w:styleId="child"><w:basedOn w:val="gone"/></w:style></w:styles>'
        }
    ),
    "odt": zipped(
        odt(
            "<text:tracked-changes><text:p>grey</text:p></text:tracked-changes><text:p>Winter came to the old mill<text:note>"
            '<text:p>A note.</text:p></text:note> and the weir.<text:span text:style-name="up">2</text:span> The white '
            '<text:span text:style-name="gone">secret </text:span>heron waited pa-<text:line-break/>tiently in the '
            '19<text:span text:style-name="up">th</text:span> year.</text:p><text:section text:display="none"><text:p>No</text:p></text:section>'
        )
        | {
            "styles.xml": '<styles><style name="up"><text-properties text-position="super 58%"/></style>'
            '<style name="gone"><text-properties display="none"/></style></styles>'
        }
    ),
    "rtf": r"{\rtf1\ansi\pard\dropcapli3\dropcapt1 W\par\pard inter came to the old mill{\super\chftn}{\footnote {\super 1} A note.}"
    r" and the weir.\super 2\nosupersub  The {\deleted gr\'e9y }{\revised white }\v secret \v0 heron{\pict\bin3 }}{}"
    r" waited pa-\line tiently in the 19{\super th} year.\par}",
    "pdf": pdf(
        "/F 36 Tf 50 686 Td (W) Tj /F 12 Tf 36 14 Td (inter came to the old mill) Tj /F 7 Tf 5 Ts (1) Tj /F 12 Tf 0 Ts "
        "( and the weir.) Tj /F 7 Tf 5 Ts (2) Tj /F 12 Tf 0 Ts 0 -14 Td (The white heron waited pa-) Tj -36 -14 Td "
        "(tiently in the 19) Tj /F 7 Tf 5 Ts (th) Tj /F 12 Tf 0 Ts ( year.) Tj /F 9 Tf 0 -600 Td (1 A note.) Tj 0 -11 Td (2 More.) Tj"
    ),
    "md": "Winter came to the old mill[^1] and the weir.^2^ The ~~grey~~ {++white++} <!-- no -->heron waited pa-\ntiently in the 19<sup>th</sup> year.\n\n[^1]: A note.",
    "alto": ALTO,
    "page.xml": PAGE_XML,
    "txt": "Winter came to the old mill¹ and the weir.²³ The white h e r o n waited pa-\ntiently in the 19th year.",
    "csv": 'text\n"<p>Winter came to the old mill<sup>[1]</sup> and the weir. The <del>grey</del> [b]white[/b] **heron** waited pa-<br />tiently in the 19<sup>th</sup>&nbsp;year.</p>"',
}


@pytest.mark.parametrize("suffix", STORIES)
def test_one_text_gives_the_same_words_in_every_format(reader, suffix):
    (text,) = reader(f"story.{suffix}", STORIES[suffix]).texts
    assert re.sub("-\n", "", text).split() == STORY.split()  # the tokeniser joins a word that is broken so


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("note-numbers.html", "The mill was older than the other mill in the 19th century."),
        ("loose-accents.pdf", "Le café est près du pont."),
        ("wrapped-zh.txt", "我们今天去银行。银行已经关门了。"),
        ("spaced-zh.pdf", "我们今天去银行。 银行已经关门了。"),
        ("drop-cap.docx", "Winter came early."),
        ("gap-in-word.xml", "A wothy miller ground thy corn."),
        ("tags-in-cells.csv", "A slow film. The heron was very good."),
        ("revisions.rtf", "The white heron waits."),
        ("picture.rtf", "A heron waits."),
    ],
)
def test_samples(reader, name, words):
    assert reader.sample(name).words == words


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("die Mühle² im Jahr 1850³, 银行¹。le pont\u202f⁴.", "die Mühle im Jahr 1850, 银行。le pont."),
        ("¹In the miller's² \x1b[32mhouse", "In the miller's house"),
        ("Le caf´e est pr`es du na¨ıf gar¸con", "Le café est près du naïf garçon"),
        ("Das ist g e s p e r r t  g e s e t z t, это р а з р я д к а", "Das ist gesperrt  gesetzt, это разрядка"),
        ("the ﬁ rst ri\u200bver, das Waſ⸗\nſer", "the ﬁrst river, das Waſ-\nſer"),
        ("今日は銀\n行に行く。\n\n目 次\n\nธนา\nคาร 银⾏", "今日は銀行に行く。\n\n目次\n\nธนาคาร 银行"),
    ],
)
def test_layout_in_the_characters(reader, text, mended):
    assert reader("a.txt", text).texts == [mended]
    assert reader("a.txt", text, input_format="text").texts == [text]


@pytest.mark.parametrize(
    "text",
    [
        "5 km², x² + 10⁶ and ¹⁴C, s⁻¹",
        "it´s `a` test",
        "l´eau est gelée",
        "from a b c d e to b a d c, or x y z a and A B C D",
        "我们 今天 去\n银行 了",
    ],
)
def test_what_only_looks_like_layout_stays(reader, text):
    assert reader("a.txt", text).texts == [text]


def test_lines_and_spaces_of_tokenised_text_stay(make_db):
    db = make_db(["我 去\n你 来"], make_db(["他 来\n她 去"], tokenised=True))
    assert db.sql("SELECT tokens FROM sentences")["tokens"] == [2, 2, 2, 2]


def test_line_breaks_in_markup_cut_no_chinese_word(reader):
    assert (
        reader("a.html", "<p>去银\n   行</p>").words == reader("a.xml", tei("<p>去银<lb/>\n行</p>")).words == "去银行"
    )


def test_other_signs_of_notes(reader):
    assert (
        reader("a.html", "<p>mill<sup>a</sup> كتاب<sup>١</sup> weir<sup>*</sup> M<sup>me</sup> 1<sup>a</sup>").words
        == "mill كتاب weir Mme 1a"
    )


def test_letter_spacing_in_a_pdf(reader):
    page = "/F 12 Tf 50 700 Td (The ) Tj 4 Tc (grey heron) Tj 0 Tc ( waits.) Tj"
    assert reader("a.pdf", pdf(page)).words == "The grey heron waits."


def test_markup_in_json_and_data_frames(reader):
    pandas = pytest.importorskip("pandas")
    cell, text = "a < b &amp; <unk><br>caf&eacute; [here](https://example.org/x)", "a < b & <unk>\ncafé here"
    assert reader("a.jsonl", f'{{"text": "{cell}"}}').texts == [text]
    assert reader.collect(read_frame(pandas.DataFrame({"text": [cell]}), ReadOptions())).texts == [text]


def test_tei_reads_its_text_and_not_the_transcript_of_its_pages(reader):
    pages = "<sourceDoc><surface><line>Ye heron</line></surface></sourceDoc>"
    assert reader("a.xml", tei("<p>The heron</p>", pages)).words == "The heron"
    assert reader("a.xml", tei("<p/>", pages)).words == "Ye heron"


def test_divisions_by_subtype(reader):
    assert reader.sample("textpart.xml").column("book", "passages") == [1, 2]


def test_two_voices_on_one_line(reader):
    corpus = reader("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n<v A>Look.</v> <v B>A heron.</v>\n")
    assert (corpus.words, corpus.column("speaker", "passages")) == ("Look. A heron.", ["A", "B"])
