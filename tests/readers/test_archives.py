import gzip
import zipfile
from pathlib import Path

import pytest
from readers.packing import docx, pdf, tarred, zipped

from corpusdb.readers import ReadOptions, find_files, read
from corpusdb.readers.notes import Notes

FILES = {
    "texts/b.txt.gz": gzip.compress(b"Two"),
    "texts/a.txt": "One".encode("utf-16"),
    "texts/c.docx": zipped(docx("<w:p><w:r><w:t>Three</w:t></w:r></w:p>")),
    "texts/d.zip": zipped({"e.csv": "text\nFour\n"}),
    "texts/photo.jpg": b"\xff\xd8\xff",
    "__MACOSX/texts/._a.txt": b"\0\5\x16\7",
}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("all.zip", zipped(FILES)),
        ("all.tar", tarred(FILES)),
        ("all.tgz", tarred(FILES, "w:gz")),
        ("all", zipped(FILES)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_reads_like_its_folder(reader, caplog, name, content):
    corpus = reader(name, content)
    assert corpus.texts == ["One", "Two", "Three", "Four"]
    assert Path(corpus.documents[0]["source"]).parts[-3:] == (name, "texts", "a.txt")
    assert "1 file was not read" in caplog.text and "photo.jpg" in caplog.text


def test_options_speak_of_the_files_inside(reader):
    content = zipped({"../a.dat": "café\tN\n".encode("cp1252")})
    assert reader("a.zip", content, input_format="vrt", encoding="cp1252").column("form") == ["café"]
    assert [path.name for path in reader.folder.iterdir()] == ["a.zip"]


def test_limits(reader, monkeypatch):
    nested = zipped({"a.txt": "owl"})
    for _ in range(3):
        nested = zipped({"a.zip": nested})
    assert reader("a.zip", nested).texts == ["owl"]
    reader.refuses("a.zip", zipped({"a.zip": nested}), "nested more than 4")
    monkeypatch.setattr("corpusdb.readers.source.FREE_EXPANSION_BYTES", 0)
    large = {"a.txt": "a" * 10**6}
    reader.refuses("a.zip", zipped(large, zipfile.ZIP_DEFLATED), "200 times")
    reader.refuses("a.docx", zipped(docx("a" * 10**6), zipfile.ZIP_DEFLATED), "200 times")
    reader.refuses("a.tgz", tarred(large, "w:gz"), "200 times")
    reader.refuses("a.gz", zipped({"a.gz": gzip.compress(b"a" * 10**6)}), "200 times")


def test_damage_is_never_passed_over(reader):
    files = {"a.txt": "One", "b.txt": "Two" * 400}
    reader.refuses("a.zip", zipped(files)[:-30], "cut short")
    reader.refuses("b.txt", zipped(files).replace(b"TwoTwo", b"TwoOwl"), "damaged")
    for size in (1024, 1200, 2000):
        reader.refuses("a.tar", tarred(files)[:size], "cut short")


def test_unread_files_are_named_and_counted(reader, caplog):
    unread = {
        "a.png": b"\x89PNG",
        "b.pdf": pdf(None),
        "c.tex": "\\section{Owls}",
        "sheet.csv": "file,year\nd.txt,2020\n",
    }
    for name, content in (unread | {"d.txt": "Owls"}).items():
        reader.write(name, content)
    notes = Notes()
    corpus = reader.collect(read(find_files([reader.folder]), ReadOptions(), notes=notes))
    assert (corpus.texts, [Path(error.source).name for error in notes.unread]) == (["Owls"], list(unread))
    assert all(name in caplog.text for name in ["4 files were not read", *unread])
    assert reader.paths(reader.folder / "c.tex", input_format="text").texts == ["\\section{Owls}"]
