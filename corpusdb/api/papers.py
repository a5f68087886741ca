"""Fetch the papers' data and reproduce their tables."""

from pathlib import Path
from typing import Annotated, Literal

from corpusdb import experiments
from corpusdb.api import parameters as p
from corpusdb.api.base import Base
from corpusdb.errors import CorpusdbError
from corpusdb.options import Option, command
from corpusdb.table import Table


@command(p.EXPERIMENTS, "fetch hils")
def fetch(
    name: Annotated[Literal["hils", "lexsub", "coinco", "semcor-wsi", "wordnet"], Option("The data set.")],
    folder: Annotated[p.File | None, Option("Where to put it. Default: a folder of its name.", "FOLDER")] = None,
    *,
    mirror: Annotated[str | None, Option("Download files of the same names from here.", "URL")] = None,
) -> Table:
    """Download a benchmark's data or Open English WordNet, and verify its checksum.

    Columns: `file` and `bytes`.
    """
    return experiments.fetching.fetch(name, folder, mirror=mirror)


class Papers(Base):
    @command(p.EXPERIMENTS, "reproduce db --space wiki")
    def reproduce(
        self,
        paper: Annotated[Literal["context-vectors", "meaning-in-context"], Option("The paper.")] = "context-vectors",
        *,
        corpus: p.Corpus = None,
        space: Annotated[str | None, Option("A space counted from a large corpus.", "NAME")] = None,
        data: Annotated[
            str | Path | None, Option("For meaning-in-context: the files of `fetch lexsub`. Default: lexsub.", "FOLDER")
        ] = None,
        parse: p.Parse = None,
        seed: p.Seed = 0,
    ) -> Table:
        """Print a paper's tables, with our figures beside its own.

        Columns: for context-vectors, `table`, `measure`, `matrix`, `target`, `c1`, `c1_paper`, `c2`, `c2_paper`, `c2n`,
        `c2n_paper` and `majority`. For meaning-in-context, `model`, `gap`, `gap_paper` and those of `evaluate`.
        """
        if paper == "meaning-in-context":
            if corpus is not None:
                raise CorpusdbError("meaning-in-context takes no --corpus. Name a dependency space with --space.")
            return experiments.reproduce_table(self._store, space, Path(data or "lexsub"), parse, seed)
        if data or parse:
            raise CorpusdbError("--data and --parse are for `corpusdb reproduce DB meaning-in-context`.")
        with self._store.read() as session:
            return experiments.reproduce(self._store, session, corpus, space, seed)
