"""Random commands against a model that is a plain dictionary. STORE_EXAMPLES=200 in the environment tries more."""

import copy
import os
import tempfile
from pathlib import Path

import pyarrow as pa
import pytest
from hypothesis import settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import corpusdb

TEXTS = st.lists(st.sampled_from(["owl", "an owl saw", "saw an owl", "owl saw owl", "lark"]), min_size=1, max_size=3)
CORPORA = st.sampled_from(["a", "b"])
STORED = """SELECT tokens.corpus,
    string_agg(form, ' ' ORDER BY position) AS text, list(sense ORDER BY position) AS senses
    FROM tokens LEFT JOIN instances USING (position) GROUP BY tokens.corpus, tokens.document ORDER BY tokens.document"""


def unlabelled(text):
    return text, [None] * len(text.split())


class Commands(RuleBasedStateMachine):
    """The model maps each corpus to its documents, each a text and the sense of each of its tokens."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.db, self.model, self.earlier = corpusdb.connect(Path(self.folder.name) / "db"), {}, []

    def teardown(self):
        self.folder.cleanup()

    def new_step(self):
        self.earlier.append(copy.deepcopy(self.model))

    def owls(self):
        return [
            (corpus, senses, at)
            for corpus, documents in self.model.items()
            for text, senses in documents
            for at, word in enumerate(text.split())
            if word == "owl"
        ]

    @initialize()
    def begin(self):
        self.ingest("a", ["owl saw owl", "an owl saw"], replace=False)
        self.label(1)

    @rule(corpus=CORPORA, texts=TEXTS, replace=st.booleans())
    def ingest(self, corpus, texts, replace):
        self.new_step()
        self.db.ingest(pa.table({"text": texts}), corpus=corpus, replace=replace)
        old = self.model.pop(corpus, []) if replace else []
        for text in texts:
            same = next((at for at, document in enumerate(old) if document[0] == text), None)
            self.model.setdefault(corpus, []).append(unlabelled(text) if same is None else old.pop(same))

    @precondition(owls)
    @rule(number=st.integers(0, 20))
    def label(self, number):
        self.new_step()
        owls = self.owls()
        corpus, senses, at = owls[number % len(owls)]
        senses[at] = f"sense{len(self.earlier)}x{self.db.state[:6]}"
        place = sum(each[0] == corpus for each in owls[: number % len(owls)])
        sheet = Path(self.folder.name) / f"{senses[at]}.csv"
        sheet.write_text(f"position,sense\n{self.db.kwic('owl', corpus=corpus)['position'][place]},{senses[at]}\n")
        self.db.label("owl", sheet, corpus=corpus)

    @precondition(lambda self: self.model)
    @rule(number=st.integers(0, 1), only_labels=st.booleans())
    def remove(self, number, only_labels):
        self.new_step()
        corpus = sorted(self.model)[number % len(self.model)]
        documents = self.model.pop(corpus)
        if only_labels and any(any(senses) for _, senses in documents):
            self.db.remove(corpus=corpus, target="owl")
            self.model[corpus] = [unlabelled(text) for text, _ in documents]
        else:
            self.db.remove(corpus=corpus)

    @rule()
    def undo(self):
        if self.earlier:
            self.db.undo()
            self.model = self.earlier.pop()
        else:
            with pytest.raises(corpusdb.CorpusdbError, match=r"nothing to undo|cannot be undone"):
                self.db.undo()

    @rule()
    def compact(self):
        self.db.compact()
        self.earlier = []

    @invariant()
    def agrees_with_the_model(self):
        stored = {}
        for row in self.db.sql(STORED):
            stored.setdefault(row["corpus"], []).append((row["text"], row["senses"]))
        assert stored == self.model
        assert sum(self.db.history()["undoable"]) == len(self.earlier)
        files = {path.relative_to(self.db.path).as_posix() for path in self.db.path.glob("*/*")}
        assert files == {row["file"] for row in self.db.check()}


TestCommands = Commands.TestCase
TestCommands.settings = settings(max_examples=int(os.environ.get("STORE_EXAMPLES", "2")), stateful_step_count=6)
