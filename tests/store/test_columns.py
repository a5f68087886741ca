"""Users' columns never change our answers, each other's types, or values that are stored."""

import datetime

import corpusdb

LONG = 1234567890123456789


def test_an_append_changes_no_stored_value(tmp_path, caplog):
    db = corpusdb.connect(tmp_path / "db")
    rows = {"a.csv": f"owl,{LONG},1.50,1.50,1.50,2,2020-01-31", "b.csv": f"lark,0.5,n/a,free,{LONG},0.5,"}
    for name, row in rows.items():
        (tmp_path / name).write_text(f"text,code,gap,price,mass,size,day\n{row}\n")
        db.ingest(tmp_path / name, text_column="text")
    stored = db.sql("SELECT * EXCLUDE (corpus, document, source, name, start, tokens) FROM documents ORDER BY document")
    assert stored.to_arrow().to_pydict() == {
        "code": [str(LONG), "0.5"],
        "gap": [1.5, None],
        "price": [1.5, None],
        "price_text": [None, "free"],
        "mass": [1.5, None],
        "mass_text": [None, str(LONG)],
        "size": [2, 0.5],
        "day": [datetime.date(2020, 1, 31), None],
    }
    assert sorted(message.split("'")[1] for message in caplog.messages) == ["code", "mass", "price"]


def test_a_corpus_has_its_own_column_types(make_db):
    db = make_db([{"text": "owl", "year": 999}, {"text": "an owl", "year": 2001}], corpus="dated")
    make_db([{"text": "owl", "year": "long ago"}], db, corpus="undated")
    assert db.kwic("owl", corpus="dated", where="year >= 2000", show="year")["year"] == [2001]
    assert db.kwic("owl", corpus="dated", where="year >= 2000 AND tokens = 2")["left"] == ["an"]


def test_columns_named_like_our_own_change_no_answer(make_db, caplog):
    names = dict.fromkeys(["sentence", "hits", "size", "left", "folder"], 7)
    db = make_db([{"text": text, "year": year, **names} for year, text in enumerate(["a bank", "owl", "bank"])])
    assert "sentence_" in caplog.text
    assert db.kwic("bank", by="year")["hits"] == [1, 0, 1]
    assert db.kwic("bank", by="hits")["hits"] == [2]
    assert db.kwic("bank", show="left")["left"] == ["a", ""]
    assert db.sql("FROM collocates('bank')")["word"] == ["a"]


def test_a_column_that_a_release_stored_under_one_of_our_names_is_renamed(make_db):
    db = make_db([{"text": text, "x": 7, "year": year} for year, text in enumerate(["bank", "owl", "bank"])])
    with db._store.write() as transaction:
        rows = transaction.query("SELECT * EXCLUDE (corpus, x), x AS Sentence, x AS folder FROM documents")
        transaction.put("saved_rows", rows)
        transaction.execute(f"COPY saved_rows TO '{(path := transaction.new_path('documents'))}'")
        file = transaction.register_file(path, dict.fromkeys(["year", "Sentence", "folder"], "BIGINT"))
        transaction.manifest.replace_files("main", {"documents": [file]})
    assert db.kwic("bank", by="year")["hits"] == [1, 0, 1]
    assert db.sql("SELECT sentence, sentence_ AS sentence_, folder_ FROM regions ORDER BY 1").to_list()[2] == {
        "sentence": 2,
        "sentence_": 7,
        "folder_": 7,
    }
    assert "'sentence' is shown as Sentence_" in " ".join(db.info().notes)
