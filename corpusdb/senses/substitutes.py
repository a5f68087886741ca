"""Lexical substitutes for each sense of a target."""

import pyarrow.compute as pc

from corpusdb.errors import CorpusdbError
from corpusdb.progress import log
from corpusdb.senses.labelling import Labelling
from corpusdb.senses.settings import Settings
from corpusdb.substitution.masked import MaskedModel
from corpusdb.substitution.words import Slot

SUBSTITUTES = 4
LINES = 5
WINDOW = 11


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
