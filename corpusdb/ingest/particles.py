"""Give a separable verb its whole lemma where a parse links it to its particle: aufhören for `hörte ... auf`."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.languages import language_of


def with_separable_verbs(tokens: pa.Table, language: str | None) -> pa.Table:
    """The tokens, with each particle put before the lemma of its verb, unless the lemma has it already."""
    if not {"lemma", "relation", "head_offset"} <= set(tokens.column_names):
        return tokens
    # Only German's TIGER scheme has the first label. Universal Dependencies uses the second for English `give up` too.
    labels = ["svp", "SVP", *(["compound:prt"] if language_of(language).has_separable_verbs else [])]
    is_particle = pc.and_(pc.is_in(tokens["relation"], pa.array(labels)), tokens["head_offset"].is_valid())
    rows = np.flatnonzero(is_particle.to_numpy())
    if not len(rows):
        return tokens
    verbs, firsts = np.unique(rows + tokens["head_offset"].take(rows).to_numpy(), return_index=True)
    lemmas = tokens["lemma"].cast(pa.string()).combine_chunks()
    particles, stems = pc.utf8_lower(tokens["form"].take(rows[firsts]).cast(pa.string())), lemmas.take(verbs)
    whole = [
        stem if stem is None or stem.lower().startswith(particle) else particle + stem.lower()
        for particle, stem in zip(particles.to_pylist(), stems.to_pylist(), strict=True)
    ]
    is_verb = pa.array(np.isin(np.arange(len(lemmas)), verbs))
    lemmas = pc.replace_with_mask(lemmas, is_verb, pa.array(whole, pa.string()))
    return tokens.set_column(tokens.column_names.index("lemma"), "lemma", lemmas)
