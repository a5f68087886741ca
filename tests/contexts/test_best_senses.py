"""`best`, and the word vectors that it builds."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from corpusdb import connect
from corpusdb.contexts import vectorizer
from corpusdb.contexts.presets import preset_for
from corpusdb.contexts.sources import VectorSources
from corpusdb.contexts.word_vectors import WordVectors
from corpusdb.search.occurrences import Occurrences
from corpusdb.senses import models


def on_hits(db, action, word="zorp", vectors="best", seed=0, **options):
    with db._store.read() as session:
        found = Occurrences(session, word).store()
        made = vectorizer.ContextVectorizer(VectorSources(db._store, found.scope, **options), word, seed=seed)
        return action(models.SenseModel(made, vectors), found.scope.query("FROM hits ORDER BY hit"))


def spaces(db):
    return sorted(db.sql("SELECT space FROM spaces")["space"])


def test_best_gives_one_row_and_finds_unequal_senses(zorp):
    [classified] = zorp.disambiguate(vectors="best", space="near")
    [clustered] = zorp.discriminate(vectors="best", senses="auto")
    assert classified["accuracy"] > 97 > 80 > classified["majority"]
    assert clustered["ari"] > 0.9
    assert 2.5 < clustered["clusters"] <= 3  # one split has too few lines of the smallest sense to keep it


def test_best_learns_nothing_from_shuffled_labels(labelled_db, invent):
    texts, senses = zip(*invent([1, 1], 200), strict=True)
    db = labelled_db(zip(texts, np.random.default_rng(0).permutation(senses), strict=True))
    assert db.disambiguate(vectors="best")["accuracy"][0] < 62


def test_best_trains_on_another_corpus(labelled_db, invent, make_db):
    db = make_db([text for text, _ in invent([3, 1], 100, 1)], db=labelled_db(invent([1, 1], 30)), corpus="raw")
    assert db.discriminate(vectors="best", train_on="raw")["accuracy"] == [100]


def test_unrelated_sentences_in_one_document(make_db, invent):
    texts, senses = zip(*invent([2, 1], 60), strict=True)
    db = make_db([" ".join(text.capitalize() for text in texts)])
    clusters = on_hits(db, lambda model, hits: model.cluster(hits, 2))
    assert adjusted_rand_score(senses, clusters.labels) > 0.85


def test_hits_beyond_the_sample_are_assigned_in_blocks(zorp, monkeypatch):
    senses = zorp.sql("SELECT sense FROM instances ORDER BY position")["sense"]
    monkeypatch.setattr(models, "MAX_CLUSTERED", 120)
    monkeypatch.setattr(vectorizer, "HITS_AT_ONCE", 30)
    clusters, again = (on_hits(zorp, models.SenseModel.cluster, seed=1) for _ in range(2))
    assert adjusted_rand_score(senses, clusters.labels) > 0.9
    assert (np.diff(np.bincount(clusters.labels)) <= 0).all()
    assert clusters.confidence.tolist() == again.confidence.tolist()


def test_the_same_text_at_other_positions_gives_the_same_results(make_db, invent, monkeypatch):
    rows = [{"text": text, "year": year} for year, (text, _) in enumerate(invent([2, 1], 90))]
    plain, gapped = make_db(rows), make_db(["another corpus comes first"], corpus="other")
    make_db(rows[:40], gapped, corpus="main")
    make_db(["pworda and other words that are taken back"], gapped, corpus="main").undo()
    make_db(rows[40:], gapped, corpus="main").remove(corpus="other")
    gapped.compact()
    assert plain.kwic("zorp")["position"] != gapped.kwic("zorp")["position"]
    monkeypatch.setattr(models, "MAX_CLUSTERED", 50)
    for name, value in {"SAMPLE": (20, 20), "MAX_DOCUMENTS": 10, "MIN_OCCURRENCES": 1, "TOTAL_OCCURRENCES": 1}.items():
        monkeypatch.setattr(f"corpusdb.change.presets.{name}", value)
    monkeypatch.setattr("corpusdb.change.presets.CONTROLS", [{"words": 12, "per_side": 2}])
    monkeypatch.setattr("corpusdb.change.targets.sense_changes", lambda *_: {})

    def results(db):
        ranked, target = (
            db.change(where="year >= 45", min_count=5, min_documents=3),
            db.change("zorp", where="year >= 45"),
        )
        confidence = on_hits(db, models.SenseModel.cluster).confidence
        return [*confidence, *ranked["change"], *ranked["p_value"], *target["change"], *target["p_value"]]

    assert results(gapped) == pytest.approx(results(plain), abs=1e-6)


def test_tagging_does_not_depend_on_the_blocks(zorp, monkeypatch):
    senses = zorp.sql("SELECT sense FROM instances ORDER BY position")["sense"]

    def tag(model, hits):
        return model.classify(hits[:60], senses[:60], hits[60:])

    tags, confidence = on_hits(zorp, tag)
    monkeypatch.setattr(vectorizer, "HITS_AT_ONCE", 50)
    assert on_hits(zorp, tag)[1] == pytest.approx(confidence, abs=1e-5)
    assert np.mean(tags == senses[60:]) > 0.95


@pytest.mark.parametrize("texts", [["zorp"], ["the zorp."] * 5 + ["zorp zorp"]])
def test_the_smallest_corpora(make_db, texts):
    clusters = on_hits(make_db(texts), models.SenseModel.cluster)
    assert len(clusters.labels) == " ".join(texts).count("zorp")
    assert np.isfinite(clusters.confidence).all()


def test_word_vectors_are_kept_until_their_source_changes(make_db, invent, caplog):
    db = make_db([text for text, _ in invent([1, 1], 20)])
    db.count("main.topic")
    assert WordVectors(db._store, None).topic.kind == "dense"
    assert spaces(db) == ["main.topic", "main.topic_"]
    assert db.space("main.topic").kind == "window"
    with caplog.at_level("INFO", "corpusdb"):
        caplog.clear()
        assert WordVectors(db._store, None).topic.kind == "dense"
        assert not caplog.messages
    make_db(["a brand new zorp"], db=db)
    assert "brand" in WordVectors(db._store, None).topic.words
    db.remove(corpus="main")
    assert spaces(db) == []


def test_a_space_that_is_counted_again_is_reduced_again(make_db, invent):
    db = make_db([text for text, _ in invent([1, 1], 20)])
    for features in (30, 10):
        db.count("near", features=features)
        assert len(WordVectors(db._store, None, "near").topic.words) == features


def test_word_vectors_during_another_write(make_db, invent, caplog):
    db = make_db([text for text, _ in invent([1, 1], 20)])
    with db._store.write():
        unsaved = WordVectors(db._store, None).topic
    assert "not saved" in caplog.text
    assert spaces(db) == []
    assert (unsaved.matrix == WordVectors(db._store, None).topic.matrix).all()


def test_stop_words_reach_the_clusters(zorp):
    senses = zorp.sql("SELECT sense FROM instances ORDER BY position")["sense"]
    telling = [f"{sense}word{letter}" for sense in "pqr" for letter in "abcdefghijklmnopqrstuvwxyz"]
    assert adjusted_rand_score(senses, on_hits(zorp, models.SenseModel.cluster, stop_words=telling).labels) < 0.1


def test_a_word_with_one_sense_stays_whole_in_all_its_forms(make_db, invent):
    texts = [text.replace("zorp", "zorps") if number % 2 else text for number, (text, _) in enumerate(invent([1], 80))]
    db = make_db(texts)
    assert not on_hits(db, models.SenseModel.cluster, "/zorps?/").labels.any()
    assert on_hits(db, lambda model, hits: model.cluster(hits, split=True), "/zorps?/").labels.any()


def test_a_capital_marks_a_name_only_in_mid_sentence_and_where_it_is_not_the_rule(make_db):
    def names(texts):
        return on_hits(
            make_db(texts), lambda model, hits: np.sign(model.vectors(hits)).ravel(), vectors="name"
        ).tolist()

    assert names(["the Zorp", "Zorp it", "a zorp", "West Zorp"]) == [1, -1, -1, 1]
    assert names(["der Zorp", "ein Zorp"]) == [0, 0]


def test_particles_and_word_classes_tell_uses_apart(tmp_path):
    uses = [("VERB", "out", "compound:prt"), ("VERB", "it", "obj"), ("NOUN", "a", "det")] * 2
    sentence = "1\tzorp\tzorp\t{}\t_\t_\t0\troot\t_\t_\n2\t{}\t_\tX\t_\t_\t1\t{}\t_\t_\n\n"
    (tmp_path / "a.conllu").write_text("".join(sentence.format(*use) for use in uses))
    db = connect(tmp_path / "db")
    db.ingest(tmp_path / "a.conllu")
    for recipe, groups in (("class", [0, 0, 1]), ("frame", [0, 1, 2])):
        vectors = on_hits(db, models.SenseModel.vectors, vectors=recipe)
        assert adjusted_rand_score(groups * 2, np.unique(vectors, axis=0, return_inverse=True)[1]) == 1


def test_commonness_is_the_log_of_how_far_a_words_forms_exceed_the_common_share(make_db, monkeypatch):
    db = make_db(["the zorp of zorps and a zorp"] * 10 + ["an owl"])
    monkeypatch.setattr(vectorizer, "EXTRA_TOKENS", 28)
    monkeypatch.setattr(vectorizer, "COMMON_SHARE", 0.1)
    found = [on_hits(db, lambda model, hits: model.vectorizer.commonness(hits), word) for word in ("/zorps?/", "owl")]
    assert found == pytest.approx([np.log(30 / (72 + 28) / 0.1), 0])


def test_a_common_word_is_divided_on_less_evidence(zorp, monkeypatch):
    strict = replace(preset_for(None), merging=preset_for(None).merging | {"centre_cosine": 0.01, "allowance": 0.3})
    monkeypatch.setattr("corpusdb.contexts.sources.preset_for", lambda _: replace(strict, zipf=0.5))
    assert not on_hits(zorp, models.SenseModel.cluster).labels.any()
    monkeypatch.setattr(vectorizer, "EXTRA_TOKENS", 0)
    assert on_hits(zorp, models.SenseModel.cluster).labels.any()


def test_after_reads_only_the_words_that_follow(make_db):
    db = make_db(["they zorp up now", "we zorp up now", "they zorp a cat"] * 2)
    vectors = on_hits(db, models.SenseModel.vectors, vectors="after")
    assert (vectors[0] == vectors[1]).all()
    assert (vectors[0] != vectors[2]).any()
