"""Lexical substitutes and near-synonyms for each sense of a target."""

from collections.abc import Collection, Mapping

import numpy as np
import pyarrow.compute as pc

from corpusdb.contexts.word_vectors import WordVectors
from corpusdb.errors import CorpusdbError
from corpusdb.progress import log
from corpusdb.senses.labelling import Labelling
from corpusdb.senses.settings import Settings
from corpusdb.substitution.masked import MaskedModel
from corpusdb.substitution.words import Slot

SUBSTITUTES = 4
LINES = 5
WINDOW = 11
NEIGHBOURS = 200


def add_substitutes(labelling: Labelling, settings: Settings) -> None:
    """Store in the inventory a masked language model's substitutes for each sense that has none, given an encoder."""
    known, encoder = labelling.inventory.senses, settings.or_saved(labelling).encoder
    if encoder is None:
        return
    lines = labelling.scope.table("senses/sample", per_sense=LINES, confident_share=0.5)
    missing = [sense for sense in lines["sense"].unique().to_pylist() if known[sense].substitutes is None]
    if not missing:
        return
    language = labelling.scope.language
    try:
        model = labelling.store.cache.get(
            "model", ("masked", encoder, language), lambda: MaskedModel(encoder, language)
        )
    except CorpusdbError as error:
        log.warning("The senses are shown without substitutes. %s", error)
        for sense in missing:
            known[sense].substitutes = []
        return
    for sense in missing:
        rows = labelling.with_lines(lines.filter(pc.field("sense") == sense), WINDOW).to_pylist()
        slots = [Slot(f"{row['left']} ", row["match"], f" {row['right']}") for row in rows]
        known[sense].substitutes = model.shared_substitutes(slots, top=SUBSTITUTES)


def near_synonyms(
    labelling: Labelling, telling_words: Mapping[str, list[str]], stop_words: Collection[str]
) -> dict[str, list[str]]:
    """Each sense's near-synonyms: its saved substitutes, or else the target's nearest words that best suit it.

    Candidates have word-order vectors close to the target's. One suits a sense if its topic vector is close to those
    of the sense's distinctive words, `telling_words`.
    """
    found = {sense: labelling.inventory.senses[sense].substitutes or [] for sense in telling_words}
    if all(found.values()):
        return found
    target = labelling.hits.name
    vectors = WordVectors(labelling.store, labelling.scope.corpus, Settings().or_saved(labelling).space)
    order, topic = (
        dict(zip(space.words, space.unit_rows().matrix, strict=True)) for space in (vectors.order, vectors.topic)
    )
    # A word that starts as the target does is most likely a form of it.
    words = sorted(word for word in order.keys() & topic.keys() - set(stop_words) if not word.startswith(target[:5]))
    if target not in order or not words:
        return found
    likeness = np.array([order[word] for word in words]) @ order[target]
    nearest = np.argsort(-likeness)[:NEIGHBOURS]
    topics = np.array([topic[words[row]] for row in nearest])
    for sense, telling in telling_words.items():
        if not found[sense] and (known := [topic[word] for word in telling if word in topic]):
            scores = likeness[nearest].clip(0) * (topics @ np.mean(known, axis=0))
            found[sense] = [words[row] for row in nearest[np.argsort(-scores)[:SUBSTITUTES]]]
    return found
