"""What an experiment needs before it starts: its targets, and a vectorizer for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from corpusdb.contexts.notation import BEST
from corpusdb.contexts.registry import check_options
from corpusdb.contexts.sources import VectorSources
from corpusdb.contexts.vector_table import VectorTable
from corpusdb.contexts.vectorizer import ContextVectorizer
from corpusdb.counts.window import Window
from corpusdb.errors import CorpusdbError
from corpusdb.experiments.targets import Target, labelled_targets
from corpusdb.languages import StopWords
from corpusdb.progress import progress
from corpusdb.store.directory import Store
from corpusdb.store.scope import Scope


@dataclass(frozen=True)
class Setup:
    """The options that all experiments share. `vectors` are recipes, and no `targets` means all labelled ones."""

    targets: Sequence[str]
    vectors: Sequence[str] = (BEST,)
    corpus: str | None = None
    where: str | None = None
    space: str | None = None
    encoder: str | None = None
    stop_words: StopWords = None
    train_on: str | None = None
    own: VectorTable | None = None

    def runs(
        self, store: Store, windows: Sequence[Window], seed: int = 0
    ) -> Iterator[tuple[Target, ContextVectorizer]]:
        """Each target with a vectorizer for each window."""
        if not self.vectors:
            raise CorpusdbError("Name at least one kind of vectors, such as c1 or best.")
        with store.read() as session:
            check_options(session, self.vectors, self.space, self.encoder, windows)
            targets = labelled_targets(session, self.targets, self.corpus, self.where)
            train_on = self.train_on and session.manifest.corpus_name(self.train_on)
            options = self.space, self.encoder, self.stop_words, train_on, self.own
            corpora = {target.corpus for target in targets}
            sources = {corpus: VectorSources(store, Scope(session, corpus), *options) for corpus in corpora}
            for corpus, each in sources.items():
                each.expect_to_encode(sum(len(target.instances) for target in targets if target.corpus == corpus))
            with progress("Targets", len(targets) * len(windows)) as advance:
                for target in targets:
                    for window in windows:
                        yield target, ContextVectorizer(sources[target.corpus], target.name, target.parts, window, seed)
                        advance(1)
