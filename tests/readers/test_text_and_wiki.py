import lzma
import re

import pytest

from corpusdb.errors import InputError
from corpusdb.readers import ReadOptions, read

TEXT = "\n  One\u2028still one\x85and on.\nTwo.\n \n\nThree.\n"


@pytest.mark.parametrize("batch_bytes", [1, 9, 10**6])
@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ("file", {"a": TEXT.strip()}),
        ("paragraph", {"a:2": "One\u2028still one\x85and on.\nTwo.", "a:6": "Three."}),
        ("line", {"a:2": "One\u2028still one\x85and on.", "a:3": "Two.", "a:6": "Three."}),
    ],
)
def test_document_units(reader, unit, expected, batch_bytes):
    corpus = reader("a.txt", TEXT, document_per=unit, batch_bytes=batch_bytes)
    assert dict(zip(corpus.column("name", "documents"), corpus.texts, strict=True)) == expected


def test_a_corpus_on_one_line(reader):
    assert reader("text8", " owl" * 2_000_000).texts == [(" owl" * 2_000_000).strip()]


@pytest.mark.parametrize(
    "text",
    [
        "{Applause} Thank you.",
        "<Alice> hello there",
        "Hello, text\nand more",
        "1\tone",
        "BZh1 is a code",
        "PAR1 x",
        "snake_case other_name",
        "1/2 3/4",
        "1\tIn the beginning\n2\tAnd so\n3\tThe end",
        "ACT I\nSCENE II\nACT II\nSCENE I\nTHE END",
        "a stray\0 zero",
    ],
)
def test_text_that_resembles_another_format(reader, text):
    assert reader("a.txt", text).texts == [text]


def test_a_document_past_the_limit_is_refused_unread(reader):
    path = reader.write("huge.txt", "owl " * 20_000)
    with path.open("ab") as file:
        file.truncate(2**30 + 1)
    with pytest.raises(InputError, match=r"128 MiB.*--document-per"):
        reader.paths(path)


def test_streams_are_held_to_the_limit_too(reader):
    small = {"batch_bytes": 8, "max_document": 50}
    assert reader.refuses("a.txt", "a\n\n" + "owl\n" * 50, "document is longer", document_per="paragraph", **small) == 3
    assert reader.refuses("a.txt", "a\n" + "owl " * 50, "line is longer", document_per="line", **small) == 2


@pytest.mark.parametrize("batch_bytes", [5, 10**6])
def test_wikiextractor_output_is_not_xml(reader, batch_bytes):
    content = '<doc id="1" url="u" title="The "Owl"">\np < q & r\nends with </doc>\n</doc>\n'
    content += '<doc id="2" url="v" title="a > b">\n</doc>'
    corpus = reader("wiki_00", content, batch_bytes=batch_bytes)
    assert corpus.texts == ["p < q & r\nends with </doc>", ""]
    assert [(row["id"], row["url"], row["title"]) for row in corpus.documents] == [
        (1, "u", 'The "Owl"'),
        (2, "v", "a > b"),
    ]


def test_stub_articles_are_not_vertical_text(reader):
    assert reader("wiki_00", '<doc id="1" url="u" title="Owl">\nOwl\n\n</doc>\n').texts == ["Owl"]


def test_broken_articles(reader):
    whole, broken = '<doc id="1" url="u" title="A">\nA b\n</doc>\n', '<doc id="2" url="u" title="B">\nB c\n'
    assert reader.refuses("wiki_00", whole + broken, "no </doc>") == 4
    assert reader.refuses("wiki_00", broken + whole, "no </doc>") == 1
    assert reader.refuses("wiki_00", whole + "\nstray words\n", "expected a <doc") == 5


def test_real_articles(reader, public_data):
    with lzma.open(public_data("wikipedia/wiki_00.xz"), "rt", encoding="utf-8") as file:
        content = file.read(1_000_000).rpartition("<doc ")[0]
    corpus = reader("wiki_00", content, batch_bytes=200_000)
    assert corpus.texts == [text.strip() for text in re.findall(r"<doc .*\n((?s:.*?))</doc>", content)]
    assert corpus.documents[0]["title"] == "Anarchism"


def test_entities_in_a_wiki_title_are_read(tmp_path):
    (tmp_path / "wiki_00").write_text('<doc id="1" url="u" title="&quot;Owl&quot; &amp; co">\np\n</doc>\n')
    [batch] = read([tmp_path / "wiki_00"], ReadOptions())
    assert batch.documents["title"].to_pylist() == ['"Owl" & co']


@pytest.mark.parametrize(
    "content",
    [
        '<doc id="1" url="https://de.wikipedia.org/wiki?curid=1" title="a">\np &lt; q &amp; r\n</doc>\n',
        '{"id": "1", "url": "https://de.wikipedia.org/wiki?curid=1", "text": "p &lt; q &amp; r"}',
    ],
)
def test_an_article_is_unescaped_and_states_its_language(reader, content):
    corpus = reader("wiki_00", content)
    assert (corpus.texts, corpus.languages) == (["p < q & r"], ["de"])


@pytest.mark.parametrize(
    "start", ["*** START OF THE PROJECT GUTENBERG EBOOK OWLS ***", "***START OF THIS PROJECT GUTENBERG EBOOK\nOWLS***"]
)
def test_project_gutenberg(reader, caplog, start):
    caplog.set_level("INFO")
    book = f"Title: Owls\nLanguage: French\n\n{start}\n\nUn.\n\nDeux.\n*** END OF THE PROJECT GUTENBERG EBOOK ***\nDonate.\n"
    corpus = reader("a.txt", book)
    assert (corpus.texts, corpus.documents[0]["title"], corpus.languages) == (["Un.\n\nDeux."], "Owls", ["French"])
    assert "START and END" in caplog.text
    assert reader("a.txt", book * 2, document_per="paragraph").texts == ["Un.", "Deux."] * 2
    assert reader("a.txt", book, input_format="text").texts == [book.strip()]


def test_a_line_just_past_the_limit(reader):
    assert reader("a.txt", "a" * 48 + "\n", document_per="line", batch_bytes=8, max_document=48).texts == ["a" * 48]
    reader.refuses("a.txt", "a" * 45 + "😀\n", "line is longer", document_per="line", batch_bytes=20, max_document=48)
