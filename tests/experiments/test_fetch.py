"""Every download here is from a server that the test starts on this machine."""

import gzip
import hashlib
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.experiments.fetching import DATA_SETS


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start(folder):
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)))
        threading.Thread(target=servers[-1].serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}/"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def archive(tmp_path):
    """A stand-in for NLTK's archive, with its layout."""
    with zipfile.ZipFile(tmp_path / "senseval.zip", "w") as file:
        for name in ("hard.pos", "interest.pos", "line.pos", "serve.pos", "README"):
            file.writestr(f"senseval/{name}", name)
    return tmp_path / "senseval.zip"


def test_hils_is_unpacked(serve, archive, tmp_path, monkeypatch):
    content = archive.read_bytes()
    download = replace(DATA_SETS["hils"].downloads[0], checksum=f"md5:{hashlib.md5(content).hexdigest()}")
    monkeypatch.setitem(DATA_SETS, "hils", replace(DATA_SETS["hils"], downloads=(download,)))
    table = corpusdb.fetch("hils", tmp_path / "out", mirror=serve(tmp_path))
    saved = {file.name: file.read_text() for file in (tmp_path / "out").iterdir()}
    assert saved == {name: name for name in ("hard.pos", "interest.pos", "line.pos", "serve.pos")}
    assert "Leacock" in table.notes[0]


def test_wordnet_is_saved_as_a_file_that_imports(serve, tmp_path, monkeypatch):
    (download,) = DATA_SETS["wordnet"].downloads
    entry = '<LexicalEntry><Lemma writtenForm="owl"/><Sense synset="s"/></LexicalEntry><Synset id="s"/>'
    content = gzip.compress(f"<LexicalResource><Lexicon>{entry}</Lexicon></LexicalResource>".encode())
    (tmp_path / download.name).write_bytes(content)
    stand_in = replace(download, checksum=f"md5:{hashlib.md5(content).hexdigest()}")
    monkeypatch.setitem(DATA_SETS, "wordnet", replace(DATA_SETS["wordnet"], downloads=(stand_in,)))
    (file,) = corpusdb.fetch("wordnet", tmp_path / "out", mirror=serve(tmp_path))["file"]
    assert corpusdb.connect(tmp_path / "db").import_dictionary(file, name="wordnet")["senses"] == [1]


def test_a_wrong_checksum_saves_nothing(serve, archive, tmp_path, cli):
    assert "checksum" in cli("fetch", "hils", tmp_path / "out", "--mirror", serve(tmp_path), code=1).stderr
    assert not (tmp_path / "out").exists()


def test_a_missing_file_is_named(serve, tmp_path):
    with pytest.raises(CorpusdbError, match=r"Could not download .*lst.*404"):
        corpusdb.fetch("lexsub", tmp_path / "out", mirror=serve(tmp_path))


def test_the_substitution_data_passes_its_checksums(serve, shared_data, tmp_path):
    for name in ("lexsub", "coinco"):
        corpusdb.fetch(name, tmp_path, mirror=serve(shared_data / "lexsub"))
    original = {file.name: file.read_bytes() for file in (shared_data / "lexsub").iterdir()}
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == original


def test_coincos_gold_is_cut_from_the_file_that_is_published(serve, shared_data, tmp_path, monkeypatch):
    dev = (shared_data / "lexsub/coinco_dev.gold").read_bytes()
    whole = b"test.N 9999999 :: trial 1;\n" + dev + b"other word.N 9999998 :: term 7;\n"
    (tmp_path / "coinco_all.no_problematic.gold").write_bytes(whole)
    *others, gold = DATA_SETS["coinco"].downloads
    for download in others:
        (tmp_path / download.name).write_bytes((shared_data / "lexsub" / download.name).read_bytes())
    stand_in = replace(gold.whole, checksum=f"md5:{hashlib.md5(whole).hexdigest()}")
    data_set = replace(DATA_SETS["coinco"], downloads=(*others, replace(gold, whole=stand_in)))
    monkeypatch.setitem(DATA_SETS, "coinco", data_set)
    corpusdb.fetch("coinco", tmp_path / "out", mirror=serve(tmp_path))
    assert (tmp_path / "out/coinco_dev.gold").read_bytes() == dev


def test_semcor_passes_its_checksum(serve, shared_data, tmp_path):
    assert corpusdb.fetch("semcor-wsi", tmp_path, mirror=serve(shared_data / "semcor-wsi"))["bytes"] == [3_124_542]


def test_a_folder_may_begin_with_a_tilde(tmp_path, monkeypatch, serve, archive, make_db):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    download = replace(DATA_SETS["hils"].downloads[0], checksum=f"md5:{hashlib.md5(archive.read_bytes()).hexdigest()}")
    monkeypatch.setitem(DATA_SETS, "hils", replace(DATA_SETS["hils"], downloads=(download,)))
    corpusdb.fetch("hils", "~/data", mirror=serve(tmp_path))
    assert (tmp_path / "home/data/hard.pos").is_file()
    assert not (tmp_path / "~").exists()
    with pytest.raises(CorpusdbError, match=r"There is no .*home.data.lst_all"):
        make_db(["A text."]).reproduce("meaning-in-context", data="~/data")
