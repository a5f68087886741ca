"""Experiments on targets whose senses are labelled."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from corpusdb.counts.stop_words import StopWords, load_stop_words
from corpusdb.counts.window import Window
from corpusdb.database.base import Base, as_list, flattened
from corpusdb.progress import progress
from corpusdb.report.table import Table

if TYPE_CHECKING:
    from corpusdb.senses.contexts import Contexts
    from corpusdb.senses.targets import Target

Names = str | Sequence[str]


class Experiments(Base):
    """Without targets, each experiment runs on every labelled target.

    `context` takes corpus, space, window, left, right, within_sentence, decay, unit and stop_words.
    """

    def geometry(self, *targets: Names, vectors: Names = "c1,c2,c2n", **context: Any) -> Table:
        """How parallel first- and second-order sense vectors are, and how far apart the senses lie."""
        from corpusdb.senses import experiments

        runs = self._contexts(targets, **context)
        rows = [row for run in runs for row in experiments.geometry(*run, as_list(vectors))]
        return Table(rows, ["Spread is the mean cosine between senses: higher means less separation."])

    def disambiguate(self, *targets: Names, vectors: Names = "c1,c2,c2n", seed: int = 0, **context: Any) -> Table:
        """The accuracy of a classifier over four 60/40 splits, beside the majority baseline."""
        from corpusdb.senses import experiments

        runs = self._contexts(targets, **context)
        rows = [row for run in runs for row in experiments.disambiguate(*run, as_list(vectors), seed)]
        return Table(rows, experiments.averages(rows, ["vectors"]))

    def discriminate(
        self,
        *targets: Names,
        vectors: Names = "c1,c2,c2n",
        metric: Names = "l2,cosine",
        train_on: str | None = None,
        seed: int = 0,
        **context: Any,
    ) -> Table:
        """The accuracy of clustering without labels, under the best mapping of clusters to senses."""
        from corpusdb.senses import experiments

        runs = self._contexts(targets, train_on=train_on, **context)
        rows = [row for run in runs for row in experiments.discriminate(*run, as_list(vectors), as_list(metric), seed)]
        return Table(rows, experiments.averages(rows, ["vectors", "metric"]))

    def pseudoword(self, *words: Names, corpus: str | None = None) -> Table:
        """Save a labelled target, such as banana_moon, whose senses are the words. The corpus stays as it is."""
        from corpusdb.senses.targets import pseudoword
        from corpusdb.store.labels import replace_labels

        with self._store.write() as transaction:
            target = pseudoword(transaction, corpus, flattened(words))
            replace_labels(transaction, target.corpus, "pseudoword", target.name, target.instances, parts=target.parts)
        sizes = Counter(target.instances["sense"].to_pylist())
        return Table([{"target": target.name, "sense": part, "instances": sizes[part]} for part in target.parts])

    def _contexts(
        self,
        targets: Sequence[Names],
        *,
        corpus: str | None = None,
        space: str | None = None,
        train_on: str | None = None,
        window: int = 10,
        stop_words: StopWords = None,
        **window_options: Any,
    ) -> Iterator[tuple["Target", "Contexts"]]:
        from corpusdb.senses.contexts import ContextCounter
        from corpusdb.senses.targets import labelled_targets
        from corpusdb.spaces.load import load_space

        with self._store.read() as session:
            chosen = labelled_targets(session, flattened(targets), corpus)
            word_vectors = None if space is None else load_space(session, space)
            if word_vectors is not None:
                window_options["unit"] = word_vectors.settings["unit"]
            span = Window.of(window, **window_options)
            counter = ContextCounter(session, span, load_stop_words(stop_words), word_vectors)
            with progress("Targets", len(chosen)) as advance:
                for target in chosen:
                    yield target, counter.count(target, train_on)
                    advance(1)
