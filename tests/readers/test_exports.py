"""Markdown, newspaper archives, chat logs, nested JSON and the tables of other programs."""

import json
from datetime import date, datetime

import pyarrow as pa
import pytest
from readers.packing import docx, zipped

from corpusdb.readers import ReadOptions, read_frame


def described(corpus, *names):
    return [
        (" ".join(text.split()), *map(row.get, names)) for text, row in zip(corpus.texts, corpus.documents, strict=True)
    ]


def test_markdown(reader):
    assert described(reader.sample("post.md"), "title", "date") == [
        ("The grey heron waits here.", "Birds", date(2020, 1, 5))
    ]
    post = (
        '+++\ntitle = "Reiher"\ntags = ["a", "b"]\n+++\n# Der _Reiher_\n\n![Bild](a.png)\n\n```\ncode\n```\n\n- steht\n'
    )
    assert described(reader("a.md", post), "tags") == [("Der Reiher steht", "a; b")]


def test_nexis(reader):
    assert described(reader.sample("nexis.txt"), "newspaper", "date", "author") == [
        ("Heron returns A heron is at the weir.", "Harbour Gazette", date(2011, 3, 7), "Staff Writer"),
        ("Mill for sale The old mill wants a buyer.", "Harbour Gazette", date(2011, 3, 14), "Staff Writer"),
    ]


UNI = "Job Number: 1|Reiher|Hafenblatt|Montag 7. März 2011|Copyright 2011 Hafenblatt|Length: 2 words|Byline: A|Body|Er steht.|Load-Date: March 8, 2011|End of Document"
FACTIVA = "News|Reiher|By A|2 words|7 March 2011|09:15|Hafenblatt|HAFBL|German|(c) 2011 Hafenblatt|Er steht.|Document HAFBL00020110307e73700001"
CODED = "HD|Reiher|BY|A|WC|2 words|PD|7 March 2011|SN|Hafenblatt|CY|(c) 2011|LP|Er|TD|steht.|NS|gcat : News|AN|Document HAFBL00020110307e73700001"


@pytest.mark.parametrize("export", [UNI, FACTIVA, CODED], ids=["uni", "factiva", "coded"])
def test_newspaper_exports_in_any_container(reader, export):
    lines = export.split("|") * 2
    files = {
        "a.txt": "\r\n".join(lines),
        "a.docx": zipped(docx("".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in lines))),
        "a.html": "".join(f"<p>{line}</p>" for line in lines),
    }
    for name, content in files.items():
        found = described(reader(name, content), "newspaper", "date", "author")
        assert found == [("Reiher Er steht.", "Hafenblatt", date(2011, 3, 7), "A")] * 2


def test_a_line_that_begins_like_a_code_of_factiva_stays_text(reader):
    export = "HD REIHER\nPD 7 March 2011\nSN BBC\nSC B\nLP\nEr\nTD\nIN Rom\nBY far\nNS gcat : News\nAN Document BBC0000020110307e73700001"
    assert described(reader("a.txt", export), "newspaper") == [("REIHER Er IN Rom BY far", "BBC")]


def test_whatsapp(reader):
    assert described(reader.sample("whatsapp.txt"), "speaker", "date") == [
        ("the heron is back", "Alpha", datetime(2021, 3, 13, 10, 15)),
        ("at the weir", "Alpha", datetime(2021, 3, 13, 10, 17)),
    ]
    for stamp in ("[13.03.21, 22:15:00] ", "3/13/21, 10:15\u202fPM - ", "2021-03-13 22:15 - "):
        log = f"{stamp}Bo joined\n{stamp}Bo: Reiher: da\nam Wehr\n{stamp}Bo: \u200eBild weggelassen\n"
        assert described(reader("a.txt", log), "speaker", "date") == [
            ("Reiher: da am Wehr", "Bo", datetime(2021, 3, 13, 22, 15))
        ]


def test_a_log_with_only_times_is_one_document_and_verses_are_none(reader):
    corpus = reader("a.log", "10:15 <@ann> a heron\n10:16 -!- bo has joined\n10:17 <bo> where\n")
    assert (corpus.words, corpus.column("speaker", "passages")) == ("a heron where", ["ann", "bo"])
    verses = "1:11 And he said: Come.\n1:12 She said: No."
    assert reader("a.txt", verses).texts == [verses]


@pytest.mark.parametrize("column", [None, "messages", "messages.text"])
def test_telegram(reader, column):
    assert described(reader.sample("telegram.json", text_column=column), "speaker", "date", "parent_name") == [
        ("The heron waits", "A", datetime(2021, 1, 1, 10), "Birds"),
        ("A heron again", "B", datetime(2021, 1, 1, 10, 1), "Birds"),
    ]


@pytest.mark.parametrize(
    "export",
    [
        {
            "participants": [{"name": "Bo"}],
            "messages": [{"sender_name": "Bo", "timestamp_ms": 1609495200000, "content": "hÃ©ron"}],
        },
        {
            "guild": {"name": "x"},
            "messages": [{"timestamp": "2021-01-01T10:00:00+00:00", "content": "héron", "author": {"name": "Bo"}}],
        },
        [
            {
                "tweet": {
                    "full_text": "héron",
                    "created_at": "Fri Jan 01 10:00:00 +0000 2021",
                    "user": {"screen_name": "Bo"},
                }
            }
        ],
        {"data": {"a1": {"body": "héron", "author": "Bo", "date": "2021-01-01 10:00"}}},
    ],
)
def test_nested_messages(reader, export):
    assert described(reader("a.json", json.dumps(export)), "speaker", "date") == [
        ("héron", "Bo", datetime(2021, 1, 1, 10))
    ]


def test_the_whole_of_a_long_tweet(reader):
    assert reader.sample("long-tweet.jsonl").words == "A heron stood all day by the weir"


def test_every_field_that_is_offered_can_be_chosen(reader):
    content = '{"n": [1], "pair": {"en": "A heron", "de": "Ein Reiher"}}'
    reader.refuses("a.json", content, r"--text-column: pair\.en, pair\.de\.")
    assert reader("a.json", content, text_column="pair.de").words == "Ein Reiher"


def test_lists_of_tokens(reader):
    for column in (None, "tokens"):
        corpus = reader.sample("token-lists.jsonl", text_column=column)
        assert (corpus.spelled, corpus.column("ner_tags")) == ("The heron waits .", ["0"] * 4)
    frame = pa.table(
        {"tokens": [[["Reiher"], ["Sie", "stehen"]]], "lemmas": [[["Reiher"], ["sie", "stehen"]]], "year": [2020]}
    )
    corpus = reader.collect(read_frame(frame, ReadOptions()))
    assert (corpus.column("lemma"), corpus.column("tokens", "sentences")) == (["Reiher", "sie", "stehen"], [1, 2])


def test_further_rows_of_headers(reader):
    assert reader.sample("orange.tab").texts == ["A heron waits.", "A mill turns."]
    survey = 'id,text\nResponse,What did you see?\n"{""ImportId"":""id""}","{""ImportId"":""Q1""}"\n1,A heron.\n'
    assert reader("a.csv", survey).texts == ["A heron."]


def test_date_serials_and_other_digits(reader):
    corpus = reader(
        "a.csv", "text,date,code,year,day\na,43915,43915,２０２０,2020年3月25日\nb,2020-03-26,43916,٢٠٢١,\n"
    )
    assert described(corpus, "date", "code", "year", "day") == [
        ("a", date(2020, 3, 25), 43915, 2020, date(2020, 3, 25)),
        ("b", date(2020, 3, 26), 43916, 2021, None),
    ]


@pytest.mark.parametrize("name", ["a.vrt", "a.csv", "a.txt"])
def test_vertical_text_saved_with_commas(reader, name):
    corpus = reader(
        name, '"<text id=""t"">",,\n<s>,,\nHerons,NNS,heron\n",",",",","\nOh,UH,__UNDEF__\n</s>,,\n</text>,,\n'
    )
    assert (corpus.column("form"), corpus.column("lemma")) == (["Herons", ",", "Oh"], ["heron", ",", None])
    assert reader(name, "Herons;NNS;heron\nwait;VBP;wait\n.;SENT;.\n").column("pos") == ["NNS", "VBP", "SENT"]
