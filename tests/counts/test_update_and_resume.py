import naive
import pytest

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.counts import pairs

FIRST, SECOND, THIRD = ["p", "q", "r", "p", "q", "p"], ["r", "r", "new", "r", "s", "p"], ["q", "p", "new"]


@pytest.fixture
def paired(monkeypatch):
    """The shards that have been read. Put an error in the list to have it raised at the next shard but one."""
    shards, make_pairs = [], pairs.make_pairs

    def spy(plan, shard):
        if len(shards) == 2 and isinstance(shards[0], BaseException):
            raise shards[0]
        shards.append(shard)
        make_pairs(plan, shard)

    monkeypatch.setattr(pairs, "make_pairs", spy)
    monkeypatch.setattr(pairs, "cores", lambda: 1)
    return shards


@pytest.mark.parametrize(("left", "decay"), [(2, "none"), (1, "harmonic")])
def test_update_reads_only_new_shards_and_keeps_the_features(make_db, paired, caplog, left, decay):
    db = make_db([" ".join(FIRST)])
    db.count("s", left=left, right=2, decay=decay, stop_words="none")
    make_db([" ".join(SECOND)], db)
    db.space("s")
    assert "older than its corpus" in caplog.text

    db.count("s", update=True)
    assert len(paired) == len(set(paired)) == 2
    assert db.sql("SELECT is_stale, tokens FROM spaces").to_list() == [{"is_stale": False, "tokens": 12}]
    assert db.space("s").words == ["p", "q", "r"]
    assert naive.cells(db.space("s")) == pytest.approx(naive.pairs([FIRST, SECOND], {*"pqr"}, {*"pqr"}, left, 2, decay))
    db.count("s", update=True)
    assert len(paired) == 2


def test_update_needs_the_space(make_db):
    with pytest.raises(CorpusdbError, match="no space 's'"):
        make_db(["p q"]).count("s", update=True)


@pytest.mark.parametrize(("window", "shards_read"), [(2, 2), (3, 3)])
def test_an_interrupted_count_resumes_if_its_settings_are_the_same(make_db, paired, window, shards_read):
    documents, db = [FIRST, SECOND, THIRD], None
    for tokens in documents:
        db = make_db([" ".join(tokens)], db)
    paired.append(KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        db.count("s", window=2, stop_words="none")
    assert len(db.sql("FROM spaces")) == 0

    paired.clear()
    db.count("s", window=window, stop_words="none")
    assert len(paired) == shards_read
    words = naive.ranked(documents)
    assert naive.triples(db, "s") == naive.pairs(documents, words, words, window, window)
    assert not {"resume", "scratch"} & {path.name for path in db.path.iterdir()}


def test_update_refuses_other_settings_and_accepts_its_own(make_db):
    db = make_db(["p q r"])
    db.count("s", window=1, stop_words="none")
    make_db(["p r q"], db)
    with pytest.raises(CorpusdbError, match=r"cannot change --features, --stop-words, --window\."):
        db.count("s", update=True, window=10, features=2, stop_words="english")
    db.count("s", update=True, window=1, stop_words="none", corpus="main")
    assert naive.triples(db, "s") == naive.pairs([[*"pqr"], [*"prq"]], {*"pqr"}, {*"pqr"}, 1, 1)


@pytest.mark.parametrize("within_sentence", [False, True])
def test_counts_are_right_on_a_shard_with_gaps_between_its_documents(make_db, within_sentence):
    options = {"corpus": "main", "window": 3, "within_sentence": within_sentence, "stop_words": "none"}
    db = make_db([" ".join(FIRST)])
    make_db(["q q q q"], db).undo()
    make_db([" ".join(SECOND)], db).count("early", **options)
    make_db(["p p"], db, corpus="other")
    make_db(["", " ".join(THIRD)], db, corpus="main").compact()
    db.count("early", update=True)
    db.count("late", **options)
    words = naive.ranked([FIRST, SECOND, THIRD])
    expected = naive.pairs([FIRST, SECOND, THIRD], words, words, 3, 3)
    assert naive.triples(db, "early") == naive.triples(db, "late") == expected


def test_update_counts_again_after_metadata_has_changed(make_db):
    db = make_db([{"text": "p q", "year": 1}, {"text": "q r", "year": 2}])
    db.count("s", where="year = 1", stop_words="none")
    db.metadata(set={"year": "3 - year"})
    db.count("s", update=True)
    assert naive.triples(db, "s") == {("q", "r"): 1, ("r", "q"): 1}
    assert db.sql("SELECT is_stale FROM spaces")["is_stale"] == [False]


def test_a_count_does_not_resume_from_a_subcorpus_that_has_since_changed(make_db, paired):
    db = None
    for year, text in enumerate(["p q r", "q p r", "r q p"]):
        db = make_db([{"text": text, "year": year}], db)
    paired.append(KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        db.count("s", window=1, where="year = 0", stop_words="none")
    paired.clear()
    db.metadata(set={"year": "year - 1"})
    db.count("s", window=1, where="year = 0", stop_words="none")
    assert naive.triples(db, "s") == naive.pairs([[*"qpr"]], {*"pqr"}, {*"pqr"}, 1, 1)


def test_update_counts_again_after_a_file_was_edited_to_the_same_length(tmp_path):
    (tmp_path / "texts").mkdir()
    db = corpusdb.connect(tmp_path / "db")
    for first, options in ((FIRST, {"window": 2, "stop_words": "none"}), ([*FIRST[:0:-1], "s"], {"update": True})):
        for name, tokens in (("a", first), ("b", SECOND)):
            (tmp_path / f"texts/{name}.txt").write_text(" ".join(tokens))
        db.ingest(tmp_path / "texts")
        db.count("s", **options)
        words = naive.ranked([first, SECOND])
        assert naive.triples(db, "s") == naive.pairs([first, SECOND], words, words, 2, 2)


def test_update_counts_again_after_annotation(tmp_path):
    (tmp_path / "a.vrt").write_text("<text>\ndogs\tx\ncats\ty\n</text>\n")
    db = corpusdb.connect(tmp_path / "db")
    db.ingest(tmp_path / "a.vrt", columns="form,lemma")
    db.count("s", unit="lemma")
    db.annotate()
    db.count("s", update=True)
    lemmas = db.sql("SELECT lemma FROM tokens ORDER BY position")["lemma"]
    assert naive.triples(db, "s") == naive.pairs([lemmas], lemmas, lemmas, 10, 10)
