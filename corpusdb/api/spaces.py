"""Count spaces, look into them and write them out."""

from pathlib import Path
from typing import Annotated, Any, Literal

from corpusdb import counts, explore, spaces, store
from corpusdb.api import parameters as p
from corpusdb.api.base import Base
from corpusdb.options import Option, command
from corpusdb.table import Table


class Spaces(Base):
    @command(p.VECTORS, "count db --name near --window 5")
    def count(
        self,
        name: Annotated[str, Option("The name to save the space under.", "SPACE", named=True)],
        *,
        corpus: p.Corpus = None,
        where: p.Where = None,
        context: Annotated[
            Literal["window", "dependency"] | None, Option("What a word co-occurs with. Default: window.")
        ] = None,
        window: Annotated[int | None, Option("Tokens on each side. Default: 10.", "N")] = None,
        left: p.Left = None,
        right: p.Right = None,
        within_sentence: p.WithinSentence = False,
        decay: Annotated[
            Literal["none", "linear", "harmonic"] | None,
            Option("How a token's weight falls with distance. Default: none."),
        ] = None,
        unit: Annotated[Literal["word", "lemma", "lemma-pos"] | None, Option("What to count. Default: word.")] = None,
        features: Annotated[int | None, Option("Columns: the N most frequent words. Default: 20,000.", "N")] = None,
        rows: Annotated[
            int | None, Option("Rows: the N most frequent words. Default: the same words as the columns.", "N")
        ] = None,
        stop_words: p.StopList = None,
        min_frequency: Annotated[
            int | None, Option("Dependencies: a lemma needs N tokens. Default: 1 to 5, by corpus size.", "N", minimum=1)
        ] = None,
        min_feature_frequency: Annotated[
            int | None, Option("Dependencies: a column needs N arcs. Default: 1 to 3, by corpus size.", "N", minimum=1)
        ] = None,
        update: Annotated[bool, Option("Bring the space up to date with its corpus, keeping its settings.")] = False,
        cluster: p.Cluster = None,
    ) -> Table:
        """Count co-occurrences and save them as a space: a matrix of words by features.

        Unless --stop-words is given, a window space leaves out the stop words of the corpus's language.

        Columns: `space`, `kind`, `corpus`, the numbers of `words` and `features`, and `stored_cells`, the number of
        cells that are not 0. A symmetric space stores only one triangle of them.
        """
        # The options default to None, so that one that was set can be told from one that was not.
        given = {
            option: value
            for option, value in locals().items()
            if option not in ("self", "name", "update", "cluster") and value is not None and value is not False
        }
        with self._store.write() as transaction:
            if where is not None:  # the space keeps the condition, as a name may later be given to another
                given["where"] = store.subcorpora.expanded(transaction.manifest, corpus, where)
            (counts.update if update else counts.count)(transaction, name, given, cluster)
            return Table([counts.summary(transaction, name)])

    def space(self, name: str | None = None) -> "spaces.Space":
        """Load a saved space: its `matrix` (scipy, or numpy if dense) with the labels `words` and `features`."""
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

        Columns: `word`, its `cosine` with the word given, and its `frequency`. Counts are first weighted by PPMI.
        """
        with self._store.read() as session:
            table, name = spaces.neighbours.neighbours(self._store, session, word.strip(), space, corpus, where)
            entry = session.manifest.spaces.get(name)
            info: Any = entry.info if entry else {"corpus": corpus, "kind": "window", "settings": {"where": where}}
            if info["kind"] != "dense" and not (entry and session.manifest.is_stale(name)):
                counted = store.Scope(session, info["corpus"], info["settings"].get("where"))
                words = explore.behind.Words.of(counted, info["settings"].get("unit", "word"), stop_words=())
                table.behind = explore.behind.of_words("word", {"frequency": words})
            return table

    @command(p.VECTORS, "export db near near.npz")
    def export(
        self,
        space: Annotated[str, Option("The space.", "SPACE")],
        file: Annotated[p.File, Option(".npz, .mtx, .parquet, or .txt or .vec for word2vec text.", "FILE")],
    ) -> Table:
        """Write a space to a file, for use in another program.

        Columns: each `file` that was written, and its size in `bytes`.
        """
        with self._store.read() as session:
            written = spaces.export_space(session, space, Path(file).expanduser())
        return Table([{"file": str(path), "bytes": path.stat().st_size} for path in written])
