"""Tokenise a word that a user typed in the same way as the corpus was tokenised."""

import re

import pyarrow as pa

from corpusdb.ingest.rules import recorded_tokeniser
from corpusdb.store.scope import Scope


def cut_target(scope: Scope, chunk: str) -> list[str]:
    """Split a typed word (with no spaces) into the corpus's tokens, keeping its spelling: l' and eau for l'eau.

    Pre-tokenised files may split words differently, so this picks the first split whose parts are all in the corpus.
    """
    if chunk.isascii() and chunk.isalnum():
        return [chunk]
    tokeniser = recorded_tokeniser(scope.manifest.corpora[scope.corpus].info)
    own = tokeniser.split(pa.array([chunk]))[0]["form"].to_pylist() or [chunk]
    # Treebanks write do n't, don 't or l' eau.
    places = re.finditer("(?i)(?<=.)(?=n['’]t$|['’].)|(?<=.['’])(?=.)", chunk)
    cuts = [own, *([chunk[: place.start()], chunk[place.start() :]] for place in places)]
    pieces = [piece for cut in cuts for piece in cut]
    known = {piece for (piece,) in scope.rows("ingest/known_words", corpus=scope.corpus, pieces=pieces)}
    return next((cut for cut in cuts if known.issuperset(cut)), own)
