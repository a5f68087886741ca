import pyarrow as pa
import pytest

from corpusdb.readers import ReadOptions, read_frame


@pytest.mark.parametrize(
    ("sentence", "word", "span"),
    [
        ("The embankment, banks and BANK's end", "bank", (26, 30)),
        ("Two banks went bankrupt", "bank", (4, 9)),
        ("They give  up", "give up", (5, 13)),
        ("a cafe\u0301 here", "café", (2, 7)),
        ("किताबें किताब", "किताब", (8, 13)),
        ("我去银行了", "银行", (2, 4)),
        ("in C++ too", "c++", (3, 6)),
        ("five o’clock", "o'clock", (5, 12)),
    ],
)
def test_finding_the_word(reader, sentence, word, span):
    (instance,) = reader("a.csv", f"Sentence;Word;Sense\n{sentence};{word};s1\n").instances
    assert (instance["start"], instance["end"], instance["target"], instance["senses"]) == (*span, word, ["s1"])


@pytest.mark.parametrize("separator", ["\t", ", "])
def test_a_table_saved_as_txt(reader, separator):
    corpus = reader("a.txt", "Examples\n\nsentence|word|sense\nA bank|bank|money\n".replace("|", separator))
    assert (corpus.texts, corpus.instances[0]["senses"]) == (["A bank"], ["money"])


def test_optional_columns(reader):
    content = (
        "id,sentence,word,lemma,sense,position,occurrence,year\n"
        'x,"Banks, like (banks)",banks,bank,money,2,,2020\n'
        ',"Banks, like (banks)",banks,Bank,,,1,2021\n'
    )
    corpus = reader("mine.csv", content)
    assert [(row["id"], row["target"], row["start"], row["senses"]) for row in corpus.instances] == [
        ("x", "bank", 13, ["money"]),
        ("mine.2", "bank", 0, []),
    ]
    assert corpus.column("year", "documents") == [2020, 2021]
    assert not reader("mine.csv", content, input_format="csv").instances


def test_faults_have_their_line(reader):
    header = "sentence,word,sense\nA bank,bank,a\n"
    assert reader.refuses("a.csv", header + "A bank by a bank,bank,a", r"2 times.*\(1 or 2\).*\(1 or 4") == 3
    assert reader.refuses("a.csv", header + "She went,go,a", "does not have the word 'go'") == 3
    assert reader.refuses("a.csv", header + "A bank,,a", "no word") == 3
    assert reader.refuses("a.csv", "sentence,word\na,a", "sentence, word and sense", input_format="examples") == 1


def test_examples_in_a_frame_or_json(reader):
    frame = pa.table({"sentence": ["A bank"], "word": ["bank"], "sense": [1]})
    from_json = reader("a.jsonl", '{"sentence": "A bank", "word": "bank", "sense": 1}')
    for corpus in (reader.collect(read_frame(frame, ReadOptions())), from_json):
        assert [(row["start"], row["end"], row["senses"]) for row in corpus.instances] == [(2, 6, ["1"])]
