"""A corpus, or the part of it that meets a condition."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, Literal

import pyarrow as pa

from corpusdb.errors import CorpusdbError
from corpusdb.store.conditions import checked_condition, refusal
from corpusdb.store.session import Session
from corpusdb.store.subcorpora import expanded, saved
from corpusdb.store.views import own_labels, own_metadata

_DOCUMENTS = "document_regions AS regions"


class Scope(Session):
    """A separate connection whose views `scope_documents`, `scope_sentences`, `scope_tokens` and `scope_types` show
    one corpus or, with `where` (SQL over the columns of `regions`), a part of it.

    No other scope sees its temporary tables, so results pass from one to another as Arrow. It ends with its session.

    where:  the condition, with any named subcorpus written out.
    chosen: the options `corpus` and `where` that choose this text in a command, as far as they are needed.
    """

    def __init__(self, session: Session, corpus: str | None, where: str | None = None) -> None:
        super().__init__(session.root, session.manifest, session.options, session.scratch, session.cache, session)
        self.corpus, self.where = self.manifest.corpus_name(corpus), expanded(self.manifest, corpus, where)
        self.chosen: dict[str, Any] = {} if where is None else {"where": where}
        self.execute("SET VARIABLE chosen_corpus = $corpus", {"corpus": self.corpus})
        if len(self.manifest.corpora) > 1:
            self.chosen["corpus"] = self.corpus
            self.execute(own_metadata(self.root, self.manifest, self.corpus))
        try:
            if self.where is not None:
                self._narrow(self.where)
        except CorpusdbError as error:
            if not (names := saved(self.manifest, self.corpus)):
                raise
            raise CorpusdbError(f"{error} The named subcorpora are: {', '.join(names)}.") from error

    def __str__(self) -> str:
        return self.corpus if self.where is None else f"{self.corpus} where {self.where}"

    @cached_property
    def tokens(self) -> int:
        """The number of tokens, punctuation included."""
        if self.where is None:
            return self.manifest.corpora[self.corpus].info["tokens"]
        return self.value("SELECT coalesce(sum(tokens), 0) FROM scope_documents")

    @property
    def documents(self) -> int:
        """The number of documents that have text."""
        return self.value("SELECT count(*) FROM scope_documents WHERE tokens > 0")

    @property
    def token_columns(self) -> set[str]:
        """The optional columns that the corpus's tokens have, such as `head_offset`."""
        return {name for file in self.manifest.corpora[self.corpus].files["tokens"] for name in file.columns}

    @property
    def is_parsed(self) -> bool:
        """Whether the corpus has dependency arcs: heads with relations."""
        return {"head_offset", "relation"} <= self.token_columns

    @property
    def language(self) -> str | None:
        """The corpus's ISO 639 code, if it has one."""
        return self.manifest.corpora[self.corpus].info.get("language")

    def has(self, annotation: Literal["lemma", "pos"]) -> bool:
        """Whether the corpus has lemmas, or tags."""
        return self.value(f"SELECT count({annotation}) > 0 FROM stored_types WHERE corpus = chosen_corpus()")

    def as_word(self, form: str) -> str:
        """Normalise a written form to its word, by this corpus's rules."""
        corpus = self.manifest.corpora[self.corpus]
        folding, spellings = corpus.info.get("folding", "simple"), tuple(self.paths(corpus, "spellings"))
        # The macro takes 10 ms to plan. Most typed words are plain a to z, which only a variant spelling changes.
        if re.fullmatch("[a-z]+", form) and not spellings:
            return form
        return self.cache.get("word", (form, folding, spellings), partial(super().as_word, form))

    def saved_name(self, typed: str) -> str:
        """The name under which a word's senses are saved. It is the word, unless a variant of it had senses first."""
        word = self.as_word(typed)
        if not self.manifest.corpora[self.corpus].files.get("spellings"):
            return word
        return self.rows("store/saved_name", corpus=self.corpus, typed=typed, word=word)[0][0]

    def stretches(self) -> pa.Table:
        """The `start` and `tokens` of each unbroken run of the subcorpus's text. None spans two documents."""
        return self.table(f"store/scope/{self._unit}_runs")

    @contextmanager
    def labels_of(self, target: str) -> Iterator[None]:
        """Within the block, the views of labels and senses open only the files that can hold this target's."""
        self.execute(own_labels(self.root, self.manifest, self.corpus, target))
        try:
            yield
        finally:
            self.execute("DROP VIEW temp.stored_labels; DROP VIEW temp.stored_senses")

    def _narrow(self, where: str) -> None:
        condition = checked_condition(self, where, self.manifest.corpora[self.corpus])
        self._unit, rows = ("document", _DOCUMENTS) if self._is_about_documents(condition) else ("sentence", "regions")
        try:
            self.execute(
                f"CREATE TEMP TABLE chosen_{self._unit}s AS\nSELECT {self._unit} FROM {rows} WHERE {condition}"
            )
        except CorpusdbError as error:
            raise refusal(self, where, str(error).splitlines()[0]) from error
        self.run(f"store/scope/some_{self._unit}s")
        self.run("store/scope/some_types")

    def _is_about_documents(self, condition: str) -> bool:
        """Whether the condition tests only columns of documents, so that the sentences need not be read."""
        try:
            self.execute(f"DESCRIBE FROM {_DOCUMENTS} WHERE {condition}")
        except CorpusdbError:
            return False
        return not re.search(r"random|uuid|columns", condition, re.IGNORECASE)
