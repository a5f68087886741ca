"""One sequence of random writes, which the model follows. Its seed decides everything."""

import copy
import csv
import random
import shutil
from contextlib import ExitStack
from functools import cache
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import pytest
import spacy
from toy_encoder import toy_encoder

import corpusdb
from corpusdb.options import one_step
from corpusdb.store.labels import senses_key
from machine import model
from machine.reads import READS, Reading

# The sizes that decide which path a command takes, each with a value that a corpus of a few sentences crosses.
TINY = {
    "corpusdb.ingest.pipeline.MEMORY_PER_BATCH_BYTE": 20_000_000,
    "corpusdb.ingest.shard.POSTINGS_ROW_GROUP": 4,
    "corpusdb.store.compaction.MAX_SHARD_TOKENS": 60,
    "corpusdb.store.shards.MIN_MAPPED_TOKENS": 10,
    "corpusdb.store.saved_tables.MIN_BYTES": 0,
    "corpusdb.explore.concordance.BATCH_TOKENS": 100,
    "corpusdb.search.walking.BATCH_STARTS": 5,
}
WRITES = {}


def write(weight):
    """Add a method to the writes that are drawn. It returns False if the present state does not allow it."""

    def register(method):
        WRITES[method] = weight
        return method

    return register


@spacy.Language.component("toy_parser")
def toy_parser(doc):
    for token, (lemma, pos, head, relation) in zip(doc, model.toy_parse([t.lower_ for t in doc]), strict=True):
        token.lemma_, token.pos_, token.dep_, token.head = lemma, pos, relation, doc[token.i if head is None else head]
    return doc


@cache
def parser_in(folder):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("toy_parser", name="parser")
    pipeline.to_disk(folder / "parser")
    return str(folder / "parser")


class Sequence:
    """corpora: the model. past, future: the models that `undo` and `redo` go to. done: the writes so far."""

    def __init__(self, folder: Path, seed: int):
        self.folder, self.chance, self.parser = folder / str(seed), random.Random(seed), parser_in(folder)
        self.db, self.numbers = corpusdb.connect(self.folder / "db"), count()
        self.corpora, self.past, self.future, self.done, self.step_numbers = {}, [], [], [], set()
        self.dictionaries = {}  # the definitions in the dictionary `own` after each step that wrote it

    def run(self, steps=20, reads=None):
        """After each write, make all the reads, or `reads` of them and all after the last."""
        with ExitStack() as stack:
            stack.enter_context(toy_encoder())
            for name, value in TINY.items():
                if self.chance.random() < 0.7:
                    stack.enter_context(patch(name, value))
            try:
                for step in range(1, steps + 1):
                    self.make_a_write()
                    self.make_reads(len(READS) if reads is None or step == steps else reads)
            except BaseException as error:
                error.add_note("After: " + "; ".join(self.done))
                raise
        shutil.rmtree(self.folder)

    def make_a_write(self, chosen=None):
        """A random write, or else the `chosen` one in the corpus `a`."""
        while True:
            (method,) = self.chance.choices(list(WRITES), WRITES.values()) if self.done else [Sequence.append]
            method, self.name = (chosen, "a") if chosen else (method, self.chance.choice(["a", "a", "b"]))
            before = copy.deepcopy(self.corpora)
            self.done.append(f"{method.__name__} {self.name}")
            if (self.corpus or method.__name__ in ("append", "undo", "redo")) and method(self) is not False:
                break
            self.done.pop()
        last = self.db.history().to_list()[-1:]
        if method not in (Sequence.undo, Sequence.redo) and last[0]["step"] not in self.step_numbers:
            self.past, self.future = [] if method is Sequence.compact else [*self.past, before], []
            self.step_numbers.add(last[0]["step"])
        assert sum(self.db.history()["undoable"]) == len(self.past)

    def make_reads(self, how_many):
        """Read through the database that has seen every state, or through one that is newly opened."""
        db = self.chance.choice([self.db, corpusdb.connect(self.db.path)])
        assert {*db.names()["corpora"]} == {*self.corpora}
        for read in self.chance.sample(READS, how_many) if self.corpora else ():
            name = self.chance.choice(sorted(self.corpora))
            self.done.append(f"({read.__name__} {name})")
            read(Reading(db, name, self.corpora[name], self.own_definitions(), self.chance))
            self.done.pop()

    @property
    def corpus(self):
        return self.corpora.get(self.name)

    def sentence(self):
        """A word of its own begins each, so that no two are alike."""
        words = self.chance.choices([*model.WORDS, *model.VARIANTS], k=self.chance.randint(2, 6))
        return model.Sentence([f"S{next(self.numbers)}x", *words, "."])

    def document(self):
        name = f"{self.chance.randint(1901, 1904)}-{next(self.numbers):03}"
        return model.Document(name, [self.sentence() for _ in range(self.chance.randint(1, 4))])

    def ingest(self, documents, **options):
        (folder := self.folder / self.name).mkdir(parents=True, exist_ok=True)
        for document in documents:
            (folder / f"{document.name}.txt").write_text(document.text)
        self.db.ingest(*(folder / f"{each.name}.txt" for each in documents), corpus=self.name, language="en", **options)

    def adopt_guesses(self, keep):
        """No model can say which senses are found. It takes those of the hits that `keep` leaves, and no others."""
        senses = [line.get("sense") for line in self.db.kwic("bank", corpus=self.name)]
        chosen = self.corpus.banks(keep)
        for token, sense in zip(self.corpus.banks(), senses, strict=True):
            if token in chosen:
                assert sense is not None
                token.sentence.guesses[token.place] = sense

    def subcorpus(self):
        year = self.chance.choice(self.corpus.documents).year
        return self.chance.choice([(None, lambda d, s: True), (f"name >= '{year}'", lambda d, s: d.year >= year)])

    @write(6)
    def append(self):
        """New files, and now and then one that the corpus has already."""
        corpus = self.corpora.setdefault(self.name, model.Corpus())
        new = [self.document() for _ in range(self.chance.randint(1, 3))]
        self.ingest(
            [*self.chance.sample(corpus.documents, min(len(corpus.documents), self.chance.randint(0, 1))), *new]
        )
        corpus.documents += new

    @write(2)
    def update(self):
        document = self.chance.choice(self.corpus.documents)
        at = self.chance.randrange(len(document.sentences))
        document.sentences[at : at + self.chance.randint(0, 1)] = [self.sentence()]
        self.ingest([document])
        self.corpus.has_only_grown = False

    @write(1)
    def replace(self):
        kept = self.chance.sample(self.corpus.documents, self.chance.randint(0, len(self.corpus.documents)))
        self.corpus.documents, self.corpus.has_only_grown = [*kept, self.document()], False
        self.ingest(self.corpus.documents, replace=True)

    @write(1)
    def metadata(self):
        self.db.metadata(from_name=r"(?P<year>\d{4})-", corpus=self.name)
        self.corpus.has_years = True

    @write(0.5)
    def name_a_subcorpus(self):
        self.corpus.late_from = self.chance.choice(self.corpus.documents).year
        self.db.subcorpus("late", where=f"name >= '{self.corpus.late_from}'", corpus=self.name, overwrite=True)

    @write(1)
    def lemmas(self):
        self.db.annotate(corpus=self.name)
        self.corpus.annotation = self.corpus.annotation or "lemmas"

    @write(1.5)
    def spellings(self):
        """Accept some variants, and take others back. The model cannot take back one of bank, which has labels."""
        chosen = self.chance.sample(sorted(model.VARIANTS.items()), 2)
        sheet = {old: "" if new != "bank" and self.chance.random() < 0.3 else new for old, new in chosen}
        self.db.annotate(corpus=self.name, spellings=pa.table({"variant": [*sheet], "standard": [*sheet.values()]}))
        self.corpus.spellings = {old: new for old, new in (self.corpus.spellings | sheet).items() if new}
        self.corpus.has_only_grown = False

    @write(0.7)
    def correct_a_lemma(self):
        word, lemma = self.chance.choice([("found", "found"), ("found", ""), ("river", "owl"), ("owls", "being")])
        self.db.annotate(corpus=self.name, lemmas=pa.table({"word": [word], "lemma": [lemma]}))
        self.corpus.corrected_lemmas[word] = lemma

    @write(1.5)
    def parse(self):
        self.db.annotate(corpus=self.name, parse=self.parser)
        self.corpus.annotation = "parse"

    @write(1)
    def count(self):
        """After appends alone, an update keeps the words of the space and leaves out new ones."""
        corpus, cells = self.corpus, model.cells(self.corpus.texts(), 2)
        if corpus.space is None or self.chance.random() < 0.4:
            self.db.count(self.name, corpus=self.name, window=2, stop_words="none")
        else:
            self.db.count(self.name, update=True)
            if corpus.has_only_grown:
                words = {word for word, _ in corpus.space}
                cells = {pair: count for pair, count in cells.items() if words.issuperset(pair)}
        corpus.space, corpus.has_only_grown = cells, True

    @write(1)
    def senses(self):
        where, keep = self.subcorpus()
        if len(self.corpus.banks(keep)) < 3:
            return False
        self.db.senses("bank", corpus=self.name, where=where, senses=2, vectors="c1", stop_words="none", afresh=True)
        self.adopt_guesses(keep)

    @write(0.5)
    def draft(self):
        """Of a word whose lines have no senses. A dictionary's senses outlast their lines, and are left alone."""
        if len(banks := self.corpus.banks()) < 3 or any(token.sense for token in banks) or self.corpus.definitions:
            return False
        saved = self.db._store.manifest().senses.get(senses_key(self.name, "bank"))
        is_left_alone = saved and saved.info.get("tagged_from")
        self.db.draft(["bank", "zebra"], corpus=self.name, vectors="position")
        self.adopt_guesses(lambda document, sentence: not is_left_alone)

    @write(2)
    def label(self):
        if not (banks := self.corpus.banks()):
            return False
        number, sense = self.chance.randrange(len(banks)), self.chance.choice(["money", "shore"])
        position = self.db.kwic("bank", corpus=self.name)["position"][number]
        with one_step("label"):
            if is_disputed := self.chance.random() < 0.3:
                for name, opinion in (("Ann", "money"), ("Bob", "shore")):
                    self.db.label("bank", [position], sense=opinion, annotator=name, corpus=self.name)
            self.db.label("bank", [position], sense=sense, corpus=self.name)
        if is_disputed:
            assert self.db.agreement(corpus=self.name)["disputed"] == [0]
        banks[number].sentence.labels[banks[number].place] = sense

    @write(0.5)
    def name_a_sense(self):
        banks = self.corpus.banks()
        if not banks or not all(token.sense for token in banks):
            return False
        old, new = self.chance.choice(banks).sense, f"name{next(self.numbers)}"
        self.db.senses("bank", corpus=self.name, name={old: new})
        for senses in (senses for token in banks for senses in (token.sentence.labels, token.sentence.guesses)):
            senses.update({place: new for place, sense in senses.items() if sense == old})

    @write(1)
    def edit(self):
        """Define a sense that has no definition yet, in the database or in an exported sheet."""
        senses = {token.sense for token in self.corpus.banks()} - {None}
        defined = self.db.sql("FROM entries WHERE corpus = $name AND definition > ''", {"name": self.name})["sense"]
        if not (undefined := sorted(senses - {*defined})):
            return False
        self.corpus.definitions.append(text := f"meaning {next(self.numbers)}")
        sense = self.chance.choice(undefined)
        banks = self.corpus.banks()
        if len(banks) < 3 or not all(token.sense for token in banks) or self.chance.random() < 0.5:
            self.db.edit("bank", corpus=self.name, sense=sense, definition=text)
            return
        self.db.export_dictionary(sheet := self.folder / "entries.csv", corpus=self.name, overwrite=True)
        saved = "SELECT id FROM stored_senses WHERE corpus = $name AND name = $sense"
        (id,) = self.db.sql(saved, {"name": self.name, "sense": sense})["id"]
        rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
        with sheet.open("w", encoding="utf-8", newline="") as file:
            (writer := csv.DictWriter(file, rows[0])).writeheader()
            writer.writerows(row | {"definition": text} if row["sense"] == f"bank.{id}" else row for row in rows)
        self.db.import_dictionary(sheet, corpus=self.name)

    @write(0.7)
    def dictionary(self):
        """Import, replace or remove the dictionary `own`."""
        if self.own_definitions() and self.chance.random() < 0.3:
            self.db.remove(dictionary="own")
            definitions = []
        else:
            definitions = [f"meaning {next(self.numbers)}" for _ in range(self.chance.randint(1, 3))]
            (sheet := self.folder / "own.csv").write_text("\nowl,".join(["word,definition", *definitions]))
            self.db.import_dictionary(sheet, name="own", replace=True)
        self.dictionaries[self.db.history()["step"][-1]] = definitions

    def own_definitions(self):
        """Those of the last step that wrote the dictionary, and is not undone."""
        return self.dictionaries.get(max({0, *self.db.history()["step"]} & {0, *self.dictionaries}), [])

    @write(1)
    def tag(self):
        where, keep = self.subcorpus()
        if len({token.sentence.labels.get(token.place) for token in self.corpus.banks(keep)} - {None}) < 2:
            return False
        saved = self.db._store.manifest().senses[senses_key(self.name, "bank")].info
        self.db.tag("bank", corpus=self.name, where=where, vectors=None if saved.get("tagged_from") else "c1")
        self.adopt_guesses(keep)

    @write(0.7)
    def tag_from_a_dictionary(self):
        where, keep = self.subcorpus()
        if not self.corpus.banks(keep):
            return False
        (sheet := self.folder / "toy.csv").write_text("word,definition\nbank,for money\nbank,of a river\n")
        with one_step("tag"):
            self.db.import_dictionary(sheet, name="toy", replace=True)
            self.db.tag("bank", corpus=self.name, where=where, dictionary="toy")
        self.adopt_guesses(keep)

    @write(0.7)
    def remove(self):
        what = self.chance.choice(["corpus", "space", "target"])
        if what == "space" and self.corpus.space is not None:
            self.db.remove(space=self.name)
            self.corpus.space = None
        elif what == "target" and any(token.sense for token in self.corpus.banks()):
            self.db.remove(corpus=self.name, target="bank")
            self.corpus.definitions = []
            for sentence in (sentence for document in self.corpus.documents for sentence in document.sentences):
                sentence.labels, sentence.guesses = {}, {}
        elif what == "corpus":
            self.db.remove(corpus=self.name)
            del self.corpora[self.name]
        else:
            return False

    @write(4)
    def undo(self):
        return self.travel(self.db.undo, self.past, self.future)

    @write(4)
    def redo(self):
        return self.travel(self.db.redo, self.future, self.past)

    def travel(self, command, ahead, behind):
        if not ahead:
            with pytest.raises(corpusdb.CorpusdbError, match=r"nothing to|cannot be undone"):
                command()
            return False
        command()
        behind.append(self.corpora)
        self.corpora = ahead.pop()

    @write(2.5)
    def compact(self):
        self.db.compact()
