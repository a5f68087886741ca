import bz2
import gzip
import io
import lzma
import pickle
import subprocess
import sys

import pytest

from corpusdb.errors import CorpusdbError, InputError
from corpusdb.readers import ReadOptions, find_files, read, read_lines

SAMPLES = {
    "text": "Owls hoot.\n",
    "wiki": '<doc id="1" url="u" title="Owls">\nOwls hoot.\n</doc>\n',
    "jsonl": '{"text": "Owls hoot."}\n',
    "csv": 'year,text\n2020,"Owls hoot."\n',
    "tsv": "year\ttext\n2020\tOwls hoot.\n",
    "examples": "sentence,word,sense\nOwls hoot.,hoot,call\n",
    "conllu": "# newdoc\n1\tOwls\t_\t_\t_\t_\t2\t_\t_\t_\n2\thoot.\t_\t_\t_\t_\t0\t_\t_\t_\n\n",
    "vrt": '<doc id="1">\n<s>\nOwls\tN\nhoot\tV\n<g/>\n.\t.\n</s>\n</doc>\n',
    "senseval": '<lexelt item="hoot.v">\n<instance id="1">\n'
    "<context>Owls <head>hoot</head>.</context>\n</instance></lexelt>",
}
SAVED = {
    "clean": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "blank lines around": lambda text: f"\n\n{text}\n \n".encode(),
    "gz": lambda text: gzip.compress(text.encode()),
    "bz2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode(), preset=0),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_is_told_and_read_from_standard_input(reader, monkeypatch, name, saved):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAVED[saved](SAMPLES[name]))))
    corpus = reader.paths("-")
    assert (corpus.texts or [corpus.spelled]) == ["Owls hoot."]
    assert corpus.column("source", "documents") == ["<stdin>"]
    assert len(corpus.instances) == (name in ("examples", "senseval"))


@pytest.mark.parametrize("content", ["", "\ufeff", "\r\n \n"])
@pytest.mark.parametrize("name", sorted(SAMPLES))
def test_an_empty_file_has_no_words(reader, name, content):
    corpus = reader("empty", content, input_format=name)
    assert (corpus.texts, corpus.tokens) == ([""] if name == "text" else [], [])


def test_folders_are_walked_in_order_without_clutter(reader):
    wanted = [reader.write(name, "x") for name in ["a [1]/it's *.txt", "b.txt", 'c/"d".txt']]
    for name in [".DS_Store", ".git/config", "Thumbs.db", "gold.key", "b.txt~", "~$b.docx", "c/_SUCCESS"]:
        reader.write(name, "x")
    (reader.folder / "c" / "loop").symlink_to(reader.folder)
    assert find_files([reader.folder, str(wanted[1])]) == wanted


def test_paths_that_give_nothing(tmp_path):
    with pytest.raises(InputError, match="holds no files"):
        find_files([tmp_path])
    (tmp_path / "a.txt").touch()
    with pytest.raises(InputError, match="no such file"):
        find_files([tmp_path / "*.txt"])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"\x89PNG\r\n", "image"),
        ("a.bin", b"ab\0\0cd", "binary"),
        ("a.xml", b"<book><p>Owls hoot.</p></book>", "--elements"),
        ("a.txt", b"<DOC>\n<DOCNO>1</DOCNO>\n<TEXT>Owls hoot at night.</TEXT>\nAnd so on", "--elements"),
        ("a.key", b"a b c", "--key"),
        ("a.parquet", b"PAR1\0\0", "Parquet"),
        ("a.gz", gzip.compress(b"owl" * 99)[:-9], "cut short"),
        ("a.bz2", bz2.compress(b"owl" * 99)[:-9], "cut short"),
        ("a.xz", lzma.compress(b"owl" * 99, preset=0)[:-19], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_text_is_named(reader, name, content, cause):
    reader.refuses(name, content, cause)


@pytest.mark.parametrize("batch_bytes", [7, 10**6])
def test_a_bad_byte_is_reported_with_its_line(reader, batch_bytes):
    content = "owl\r\n" * 40 + "café\r\nowl"
    assert reader.refuses("a.txt", content.encode("cp1252"), "--encoding", batch_bytes=batch_bytes) == 41
    for encoding in ("cp1252", "utf-16", "utf-32"):
        corpus = reader("a.txt", content.encode(encoding), encoding=encoding, batch_bytes=batch_bytes)
        assert corpus.texts == ["owl\n" * 40 + "café\nowl"]


def test_small_files_share_a_batch_and_progress_adds_up(reader):
    files = [reader.write(f"{number:03}.txt", f"owl {number}") for number in range(200)]
    files.append(reader.write("z.txt.gz", gzip.compress(b"last " * 50_000)))
    sizes = []
    corpus = reader.collect(read(files, ReadOptions(), sizes.append))
    assert (corpus.batches, corpus.texts[199], corpus.documents[200]["name"]) == (1, "owl 199", "z")
    assert sum(sizes) == sum(file.stat().st_size for file in files)


def test_read_lines(reader):
    path = reader.write("stop.txt", "\ufeffof\r\n\r\na\u2028b")
    assert list(read_lines(path)) == [(1, "of"), (2, ""), (3, "a\u2028b")]
    with pytest.raises(InputError, match="cannot be read"):
        list(read_lines(reader.folder / "absent"))


def test_options_are_checked_and_can_be_pickled():
    assert pickle.loads(pickle.dumps(ReadOptions(columns=["form"]))) == ReadOptions(columns=["form"])
    for wrong in ({"encoding": "klingon"}, {"encoding": "hex"}, {"input_format": "gif"}, {"document_per": "page"}):
        with pytest.raises(CorpusdbError):
            ReadOptions(**wrong)


def test_importing_the_readers_is_cheap():
    code = "import sys, corpusdb.readers; sys.exit(bool({'pandas', 'scipy', 'duckdb'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_byte_order_mark_decides(reader, encoding):
    reader.write("a.txt", "café".encode(encoding))
    for marked in ("utf-8", "utf-16-le", "utf-16-be"):
        reader.write(f"{marked}.txt", "\ufeffcafé\r\n".encode(marked))
    assert reader.paths(reader.folder, encoding=encoding).texts == ["café"] * 4


def test_the_advice_for_one_file_in_another_encoding(reader):
    reader.write("a.txt", "café")
    reader.write("b.txt", "café".encode("cp1252"))
    with pytest.raises(InputError, match=r"b\.txt, line 1.*again with --encoding"):
        reader.paths(reader.folder)


def test_an_option_with_no_effect_is_reported(reader, caplog):
    reader("a.csv", "text\nOwls\n", document_per="line", text_column="text")
    assert "--document-per had no effect" in caplog.text and "--text-column" not in caplog.text
