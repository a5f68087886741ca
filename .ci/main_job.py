"""Use each core library once, in one process. check-package runs this beside the database `db` that it has made."""

import sys
from pathlib import Path

import corpusdb
from corpusdb.web import app, html

db = corpusdb.connect("db")
assert len(db.geometry()) == 6
assert max(db.disambiguate()["accuracy"]) > min(db.disambiguate()["majority"])
assert len(db.discriminate()) == 14
db.check()
app.Workbench(db)  # its styles and scripts are in the wheel, and so are the templates
assert "corpusdb" in html.render(db, "shell.html")

FILES = {
    "page.html": "<html><body><p>Owls were hunting.</p></body></html>",
    "film.srt": "1\n00:00:01,000 --> 00:00:02,000\nOwls were calling.\n",
    "talk.vtt": "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\nOwls were flying.\n",
    "diary.csv": "text,date\nOwls were sleeping.,25 Mar 2020\n",
}
for name, content in FILES.items():
    Path(name).write_text(content, encoding="utf-8")
texts = corpusdb.connect("texts")
texts.ingest(Path(sys.argv[1]) / "texts", *FILES, language="English")
texts.annotate()
assert len(texts.kwic('"owls" [lemma="be"]')) == len(FILES)
assert "money" in texts.collocates("bank", stop_words="english", below_chance=True)["word"]
assert texts.frequencies(stop_words="de", limit=1)["word"] == ["the"]
assert len(texts.senses("bank")) == 2
assert texts.sql("SELECT count(*) AS n FROM instances")["n"] == [96]
texts.undo()
texts.compact()
