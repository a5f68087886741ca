"""The `vectors` command: each occurrence's context vector, just as the sense models and experiments see it."""

from itertools import islice

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from corpusdb.contexts.equations import PAPER_VECTORS
from corpusdb.contexts.notation import BEST
from corpusdb.contexts.registry import check_options
from corpusdb.contexts.sources import VectorSources
from corpusdb.contexts.transforms import explicit
from corpusdb.contexts.vector_table import VectorTable
from corpusdb.contexts.vectorizer import HITS_AT_ONCE, ContextVectorizer
from corpusdb.counts.window import Window
from corpusdb.errors import CorpusdbError
from corpusdb.experiments.targets import parts_of
from corpusdb.search.occurrences import Occurrences
from corpusdb.senses.models import SenseModel

MAX_OCCURRENCES = 500_000


def vector_table(
    found: Occurrences, has_forms: bool, name: str, sources: VectorSources, window: Window, seed: int
) -> VectorTable:
    """A table of each occurrence's context vector, where `name` is a --vectors value such as `c1:tfidf`.

    If the corpus came with labelled instances of the target, only those are used, unless `has_forms` is true.
    """
    check_options(found.scope, [name], sources.space, sources.model, [window])
    hits = found.scope.table("experiments/vector_hits", target=found.name, only_instances=not has_forms)
    if not 0 < len(hits) <= MAX_OCCURRENCES:
        advice = f" The limit is {MAX_OCCURRENCES:,}: choose a part of the corpus with --where." if len(hits) else ""
        raise CorpusdbError(f"{found.note}{advice}")
    vectorizer = ContextVectorizer(
        sources, found.name, parts_of(found.scope, found.scope.corpus, found.name), window, seed
    )
    # Weights are learnt from a sample. For `best`, it is the one that `senses` clusters.
    training = hits.take(SenseModel(vectorizer, name).sample(hits, None if name == BEST else HITS_AT_ONCE))
    recipe = sources.preset.recipe(name)
    blocks = [
        explicit(block).astype(np.float32) for block in islice(vectorizer.blocks(recipe, training, hits), 1, None)
    ]
    matrix = sparse.vstack(blocks, format="csr") if sparse.issparse(blocks[0]) else np.vstack(blocks)
    which = "labelled instances" if len(hits) < found.count else "hits"
    note = f"{len(hits):,} {which} of {found.matched}, in {matrix.shape[1]:,} dimensions: {recipe}."
    matrix = normalize(matrix, copy=False) if name == BEST else matrix
    features = None
    if name in PAPER_VECTORS and ((counts := vectorizer.contexts(hits).counts).is_square or name == "c1"):
        features = counts.features.to_pylist()
    return VectorTable(hits["position"].to_numpy(), matrix, features, [note])
