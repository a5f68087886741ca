"""Count spaces, look into them and write them out."""

from pathlib import Path
from typing import Annotated, Any, Literal

from corpusdb import counts, spaces
from corpusdb.api import parameters as p
from corpusdb.api.base import Base
from corpusdb.errors import CorpusdbError
from corpusdb.languages import load_stop_words
from corpusdb.options import COMMANDS, Option, command
from corpusdb.progress import log
from corpusdb.table import Table


class Spaces(Base):
    @command(p.VECTORS, "count db --name near --window 5")
    def count(
        self,
        name: Annotated[str, Option("The name to save the space under.", "SPACE", named=True)],
        *,
        corpus: p.Corpus = None,
        where: p.Where = None,
        context: Annotated[Literal["window", "dependency"], Option("What a word co-occurs with.")] = "window",
        window: p.WindowSize = 10,
        left: p.Left = None,
        right: p.Right = None,
        within_sentence: p.WithinSentence = False,
        decay: p.Decay = "none",
        unit: p.Unit = "word",
        features: Annotated[int, Option("Columns: the N most frequent words.", "N")] = 20000,
        rows: Annotated[
            int | None, Option("Rows: the N most frequent words. Default: the same words as the columns.", "N")
        ] = None,
        stop_words: p.StopList = None,
        min_frequency: Annotated[
            int | None,
            Option(
                "In a dependency space, a lemma needs N tokens to have a row. Default: 1 to 5, by corpus size.", "N"
            ),
        ] = None,
        min_feature_frequency: Annotated[
            int | None,
            Option(
                "In a dependency space, a feature needs N arcs to have a column. Default: 1 to 3, by corpus size.", "N"
            ),
        ] = None,
        update: Annotated[
            bool, Option("Add the texts that are new since the space was counted, with its own settings.")
        ] = False,
        cluster: p.Cluster = None,
        memory: str | None = None,
    ) -> Table:
        """Count co-occurrences and save them as a space."""
        given = _given_options(locals())
        span = counts.Window.of(window, left, right, within_sentence=within_sentence, decay=decay, unit=unit)
        if update and given:
            log.warning("--update keeps the space's own settings, so it ignores %s.", ", ".join(given))
        elif "--window" in given and None not in (left, right):
            log.warning("--left and --right set both sides, so --window is ignored.")
        if context == "window" and (min_frequency, min_feature_frequency) != (None, None):
            raise CorpusdbError("The frequency thresholds are for --context dependency. Use --features and --rows.")
        is_plain = span in (counts.Window(), counts.Window(unit="lemma-pos")) and (
            features,
            rows,
            cluster,
        ) == (20_000, None, None)
        if context == "dependency" and not is_plain:
            raise CorpusdbError(
                "A dependency space counts lemmas with their tags, on this machine, and takes no window options. "
                "Set its size with --min-frequency and --min-feature-frequency."
            )
        with self._store_with(self._memory(memory)).write() as transaction:
            if update:
                counts.update_windows(transaction, name, cluster)
            elif context == "dependency":
                stopped = [] if stop_words is None else load_stop_words(stop_words)
                thresholds = counts.DependencySettings(min_frequency, min_feature_frequency, stopped, where)
                counts.count_dependencies(transaction, name, corpus, thresholds)
            else:
                height = features if rows is None else rows
                settings = counts.WindowSettings(span, height, features, stop_words, where)
                counts.count_windows(transaction, name, corpus, settings, cluster)
            transaction.refresh()
            return Table(transaction.table("spaces/summary", space=name))

    def space(self, name: str | None = None) -> "spaces.Space":
        """A saved space, with its scipy matrix and its labels."""
        with self._store.read() as session:
            return spaces.load_space(session, name)

    @command(p.VECTORS, "neighbours db bank --space words --limit 10")
    def neighbours(
        self,
        word: Annotated[str, Option("A word, or a word with its tag: bank/NOUN.", "WORD")],
        *,
        space: p.SpaceName = None,
        corpus: p.Corpus = None,
        where: p.Where = None,
    ) -> Table:
        """Rank words by their similarity to one word.

        Without --space, it takes your latest space of this corpus or subcorpus, or else counts one and keeps it.
        """
        with self._store.read() as session:
            return Table(*spaces.neighbours.neighbours(self._store, session, word.strip(), space, corpus, where))

    @command(p.VECTORS, "export db near near.npz")
    def export(
        self,
        space: Annotated[str, Option("The space.", "SPACE")],
        file: Annotated[str | Path, Option(".npz, .mtx, .parquet, or .txt or .vec for word2vec text.", "FILE")],
    ) -> Table:
        """Write a space to a file."""
        with self._store.read() as session:
            written = spaces.export_space(session, space, Path(file).expanduser())
        return Table([{"file": str(path), "bytes": path.stat().st_size} for path in written])


def _given_options(values: dict[str, Any]) -> list[str]:
    """The flags of `count` that set what is counted, and are not at their defaults."""
    settings = (
        each for each in COMMANDS["count"].parameters.values() if each.name not in ("name", "update", "cluster")
    )
    return [each.flag for each in settings if values[each.name] != each.parameter.default]
