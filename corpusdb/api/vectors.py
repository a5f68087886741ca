"""Context vectors, and dense word vectors."""

from pathlib import Path
from typing import Annotated, Literal

from corpusdb import contexts, counts, experiments, spaces, store
from corpusdb.api import parameters as p
from corpusdb.api.base import Base
from corpusdb.errors import CorpusdbError
from corpusdb.options import Option, command
from corpusdb.table import Table


class Vectors(Base):
    @command(p.VECTORS, "vectors db bank --vectors c1")
    def vectors(
        self,
        target: p.Target,
        *,
        vectors: Annotated[
            str, Option("best (what `senses` clusters), c1, c2, c2n, encoder, or parts such as c1:tfidf+topic.", "V")
        ] = "best",
        corpus: p.Corpus = None,
        where: p.Where = None,
        forms: p.Forms = None,
        space: p.SpaceName = None,
        encoder: p.Encoder = None,
        window: p.WindowSize = 10,
        left: p.Left = None,
        right: p.Right = None,
        within_sentence: p.WithinSentence = False,
        decay: p.Decay = "none",
        unit: p.Unit = "word",
        stop_words: p.StopList = None,
        seed: p.Seed = 0,
    ) -> "contexts.VectorTable":
        """Give the context vector of each occurrence of a target, counted or from an encoder.

        If the corpus came with labelled instances of the target, only those are used, unless --forms is given.

        In Python, the table's `matrix` has a row for each occurrence: a scipy CSR array for sparse vectors such as c1,
        and otherwise a numpy array. For c1, c2 and c2n, its `features` name the matrix's columns.

        Columns: `position` and `vector`.
        """
        span = counts.Window.of(window, left, right, within_sentence=within_sentence, decay=decay, unit=unit)
        with self._search(target, corpus, where, None, forms) as found:
            sources = contexts.VectorSources(self._store, found.scope, space, encoder, stop_words)
            return experiments.vector_table(found, bool(forms), vectors.strip().lower(), sources, span, seed)

    @command(p.VECTORS, "reduce db wiki --name wiki300")
    def reduce(
        self,
        space: Annotated[str, Option("The counted space.", "SPACE")],
        *,
        name: Annotated[str, Option("The name to save the dense space under.", "SPACE")],
        dimensions: Annotated[int, Option("How many dimensions to keep.", "N")] = 300,
        weighting: Annotated[Literal["ppmi", "none"], Option("How to weigh the counts first.")] = "ppmi",
        seed: p.Seed = 0,
    ) -> Table:
        """Reduce a space to dense word vectors by SVD.

        Columns: `space`, `kind`, `words` and `features`.
        """
        with self._store.write() as transaction:
            _check_free(transaction.manifest, name)
            kind = transaction.manifest.spaces[transaction.manifest.space_name(space)].info["kind"]
            counted = spaces.load_space(transaction, space, counts=kind == "dependency" and weighting == "none")
            reduced = spaces.reduce_space(counted, dimensions, weighting, seed)
            spaces.save_dense(transaction, name, reduced, transaction.manifest.spaces[space].info)
        return _summary(name, reduced)

    @command(p.VECTORS, "import-vectors db glove.6B.300d.txt --name glove")
    def import_vectors(
        self,
        file: Annotated[str | Path, Option("word2vec, fastText or GloVe text, compressed or not.", "FILE")],
        *,
        name: Annotated[str, Option("The name to save the dense space under.", "SPACE")],
        rows: Annotated[int | None, Option("Read only the first N words.", "N", minimum=1)] = None,
        encoding: p.Encoding = "utf-8",
    ) -> Table:
        """Read word vectors from a file, as a dense space.

        Columns: `space`, `kind`, `words` and `features`.
        """
        with self._store.write(create=True) as transaction:
            _check_free(transaction.manifest, name)
            space = spaces.read_vectors(Path(file).expanduser(), name, encoding, rows)
            spaces.save_dense(transaction, name, space, {})
        return _summary(name, space)


def _check_free(manifest: "store.Manifest", name: str) -> None:
    """Refuse to save dense vectors under an invalid name, or under the name of a space of counts."""
    store.check_name(name, "space")
    if name in manifest.spaces and manifest.spaces[name].info["kind"] != "dense":
        raise CorpusdbError(f"{name!r} is a counted space. Choose another --name, or remove it first.")


def _summary(name: str, space: "spaces.Space") -> Table:
    return Table([{"space": name, "kind": "dense", "words": len(space.rows), "features": len(space.columns)}])
