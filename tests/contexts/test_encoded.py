"""Context vectors from the smallest real encoder."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from corpusdb import CorpusdbError, connect
from corpusdb.contexts import encoded
from corpusdb.contexts.sources import VectorSources
from corpusdb.contexts.vectorizer import ContextVectorizer
from corpusdb.encoders.pretrained import PretrainedModel, load_model
from corpusdb.search.occurrences import Occurrences
from corpusdb.senses import models
from corpusdb.store.scope import Scope

TEXTS = ["She sat on the bank of the river.", "The bank raised its rates, again.", "A bank lends money."]


def encode(db, model, word="bank", parts=()):
    with db._store.read() as session:
        scope = Occurrences(session, word).store().scope
        return VectorSources(db._store, scope, encoder=model).encoded.of(scope.query("FROM hits"), parts)


@pytest.fixture
def lines_read(monkeypatch):
    lines, pieces = [], PretrainedModel.pieces
    monkeypatch.setattr(PretrainedModel, "pieces", lambda model, new: lines.extend(new) or pieces(model, new))
    return lines


def test_a_vector_is_the_top_layer_at_the_target_and_is_made_once(make_db, tiny_model, monkeypatch):
    db, model = make_db(TEXTS), load_model(tiny_model)
    vectors = encode(db, tiny_model)
    for text, vector in zip(TEXTS, vectors, strict=True):  # too few words to standardise by
        inputs = model.tokenizer(text, return_tensors="pt")
        expected = model.model(**inputs).last_hidden_state[0, inputs.tokens().index("bank")].detach().numpy()
        assert vector == pytest.approx(expected / np.linalg.norm(expected), abs=1e-3)
    monkeypatch.setattr(encoded, "load_encoder", None)
    assert (encode(connect(db.path), tiny_model) == vectors).all()


def test_ctrl_c_keeps_what_was_encoded(make_db, tiny_model, monkeypatch, lines_read):
    db, run = make_db(TEXTS), PretrainedModel.run

    def interrupted(model, texts, *arguments, **options):
        yield from run(model, texts[:5], *arguments, **options)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(PretrainedModel, "run", interrupted)
        encode(db, tiny_model)
    finished = lines_read[:5]
    lines_read.clear()
    encode(db, tiny_model)
    assert lines_read
    assert not set(finished) & set(lines_read)


def test_a_pseudowords_parts_are_masked(make_db, tiny_model):
    db = make_db(["a ripe banana here", "a ripe moon here"])
    first, second = encode(db, tiny_model, "/banana|moon/", parts=("banana", "moon"))
    assert first == pytest.approx(second, abs=1e-3)
    assert np.dot(*encode(db, tiny_model, "/banana|moon/")) < 0.9


def test_counted_vectors_carry_the_samples_senses_to_the_rest(tiny_model, tmp_path, monkeypatch, lines_read):
    db = connect(tmp_path / "db")
    db.ingest(Path(__file__).parents[2] / "examples/labelled.csv")
    monkeypatch.setattr(models, "ENCODED_SAMPLE", 20)
    monkeypatch.setattr(encoded, "BACKGROUND_WORDS", 40)
    hits = db.sql("SELECT position, length, sense FROM instances WHERE target = 'bank' ORDER BY hash(id)").to_arrow()
    senses = hits["sense"].to_numpy()
    with db._store.read() as session:
        model = models.SenseModel(ContextVectorizer(VectorSources(db._store, Scope(session, None), encoder=tiny_model)))
        assert adjusted_rand_score(senses, model.cluster(hits, 2).labels) > 0.7
        assert len(lines_read) <= 40 + 20 + 10
        assert np.mean(model.classify(hits[:8], senses[:8], hits[8:])[0] == senses[8:]) > 0.85
    [row] = db.disambiguate("bank", encoder=tiny_model)
    assert (row["vectors"], row["accuracy"] > 85) == ("best", True)


def test_an_encoder_is_never_named_in_vain(zorp):
    with pytest.raises(CorpusdbError, match="do not use --encoder"):
        zorp.disambiguate(vectors="c1", encoder="auto")
    with pytest.raises(CorpusdbError, match="Add --encoder"):
        zorp.disambiguate(vectors="encoder")


def test_sixteen_bits_give_nearly_the_same_vectors(make_db, tiny_model, monkeypatch):
    exact = encode(make_db(TEXTS), tiny_model)
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: {"amx_bf16": True}, raising=False)
    monkeypatch.setattr("corpusdb.encoders.pretrained.WIDE_MODEL", 1)
    short = encode(make_db(TEXTS), tiny_model)
    assert (short != exact).any()
    assert (short * exact).sum(axis=1).min() > 0.999
