"""Giving a word's occurrences the senses of an imported dictionary, and finding the definition nearest to a sense."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.contexts.hits import distinct_hits, sample_rows
from corpusdb.encoders.choices import is_adapter, model_name
from corpusdb.errors import CorpusdbError
from corpusdb.learners.definitions import corrected, fit, sense_chances
from corpusdb.progress import log
from corpusdb.search.windows import tokens_around
from corpusdb.senses.definitions import Candidates, Dictionary, Row
from corpusdb.senses.labelling import TRUSTED, Labelling
from corpusdb.senses.settings import Settings

LINES_PER_SENSE = 100  # read to find its nearest definition


def tag_by_dictionary(
    labelling: Labelling, name: str, encoder: str | None, labelled: pa.Table, *, only_new: bool = False
) -> None:
    """Tag the occurrences that have no trusted label or, with `only_new`, no label at all.

    The word adopts the dictionary: later tagging uses it too. It learns from those `labelled` hits that have the
    dictionary's senses, or senses that a person has added since.
    """
    dictionary, inventory = Dictionary(labelling.store, labelling.scope, name, encoder), labelling.inventory
    assigned = labelling.assigned()
    hits = distinct_hits(labelled, assigned)
    candidates = candidates_of(dictionary, labelling, hits)
    if inventory.tagged_from.get("dictionary") != dictionary.name:
        _adopt(labelling, dictionary, candidates)
    inventory.tagged_from = inventory.tagged_from | {"encoder": encoder}
    names, chances = chances_by_labels(dictionary, candidates, labelling, hits, labelled)
    # Senses that a person has merged share a name, and add up their chances.
    distinct, columns = np.unique([inventory.renamed.get(each, each) for each in names], return_inverse=True)
    chances = chances @ np.eye(len(distinct))[columns]
    wanted = assigned.filter(pc.field("sense").is_null() if only_new else ~pc.field("is_trusted"))["position"]
    chances = chances[np.searchsorted(hits["position"], wanted)]
    labelling.put("tagger", wanted, distinct[chances.argmax(axis=1)], confidence=chances.max(axis=1))
    for each, row in zip(candidates.ids, candidates.senses, strict=True):
        if (sense := inventory.senses.get(inventory.renamed.get(each, each))) and not sense.is_edited:
            sense.definition, sense.definition_source = shown_definition(row, candidates), dictionary.name


def chances_by_labels(
    dictionary: Dictionary, candidates: Candidates, labelling: Labelling, hits: pa.Table, labelled: pa.Table
) -> tuple[list[str], np.ndarray]:
    """The dictionary's senses and then the user's own, and as (hits, senses), each one's chance after the labels.

    hits: those that `candidates` has read, in text order. They include the `labelled` ones. A trusted label is certain.
    """
    inventory, ids, adopted = labelling.inventory, candidates.ids, labelling.inventory.tagged_from
    columns = {inventory.renamed.get(each, each): column for column, each in reversed(list(enumerate(ids)))}
    others = set(labelled["sense"].to_pylist()) - columns.keys() if adopted.get("dictionary") == dictionary.name else ()
    own = sorted(name for name in others if inventory.senses[name].id not in adopted["earlier_senses"])
    columns |= {name: len(ids) + number for number, name in enumerate(own)}
    labelled = labelled.filter(pc.field("sense").isin(list(columns)))
    rows = np.searchsorted(hits["position"], labelled["position"])
    senses = np.array([columns[name] for name in labelled["sense"].to_pylist()], int)
    evidence, weights = candidates.evidence, dictionary.weights
    chances = corrected(sense_chances(evidence, weights), evidence.uses, rows, senses, len(own), weights)
    is_trusted = labelled["is_trusted"].to_numpy(zero_copy_only=False)
    chances[rows[is_trusted]] = np.eye(chances.shape[1])[senses[is_trusted]]
    return [*ids, *own], chances


def nearest_definitions(labelling: Labelling, name: str, encoder: str | None = None) -> dict[str, Row | None]:
    """For each sense that has lines, the dictionary's sense that suits them best, or None if none fits them.

    Each is a row of `dictionary_senses`. The definition of a longer headword begins with that headword.
    """
    dictionary, assigned = Dictionary(labelling.store, labelling.scope, name, encoder), labelling.assigned()
    groups = [assigned.filter(pc.field("sense") == sense) for sense in assigned["sense"].drop_null().unique()]
    if not groups:
        return {}
    hits = pa.concat_tables(each.take(sample_rows([labelling.hits.text], each, LINES_PER_SENSE, 0)) for each in groups)
    candidates, senses = candidates_of(dictionary, labelling, hits), np.array(hits["sense"].to_pylist())
    chances, renamed = sense_chances(candidates.evidence, dictionary.weights), labelling.inventory.renamed
    adopted = {renamed.get(each, each): row for each, row in zip(candidates.ids, candidates.senses, strict=True)}
    is_adopted = labelling.inventory.tagged_from.get("dictionary") == dictionary.name
    fits = fit(candidates.evidence, dictionary.weights)
    nearest: dict[str, Row | None] = {}
    for sense in map(str, np.unique(senses)):
        rows = np.flatnonzero(senses == sense)
        row = adopted.get(sense) if is_adopted else None
        if row is None and fits[rows].mean() >= dictionary.weights.gap_threshold:
            row = candidates.senses[chances[rows].sum(axis=0).argmax()]
        nearest[sense] = row and row | {"definition": shown_definition(row, candidates)}
    return nearest


def with_definitions(rows: pa.Table, labelling: Labelling, name: str, settings: Settings) -> tuple[pa.Table, list[str]]:
    """Add the nearest `definition` and its id to rows that have a `sense`. The messages say where none fits."""
    encoder = settings.or_saved(labelling).encoder or labelling.inventory.tagged_from.get("encoder")
    # Clusters may have been found with a model that cannot read definitions.
    is_trained = encoder and is_adapter(model_name(encoder, labelling.scope.language))
    nearest = nearest_definitions(labelling, name, encoder if is_trained else None)
    for column, fact in (("definition", "definition"), ("dictionary_sense", "sense")):
        values = [(nearest.get(sense) or {}).get(fact) for sense in rows["sense"].to_pylist()]
        rows = rows.append_column(column, pa.array(values, pa.string()))
    unfitting = ", ".join(sense for sense, row in nearest.items() if row is None)
    return rows, [f"Senses that no definition in {name!r} fits: {unfitting}."] if unfitting else []


def candidates_of(dictionary: Dictionary, labelling: Labelling, hits: pa.Table) -> Candidates:
    """The senses that these hits of a target may have. An inflected form or a query stands for its commonest lemma."""
    tokens = tokens_around(labelling.hits.text, distinct_hits(hits), 0, 0)
    labelling.scope.put("target_tokens", tokens)
    spellings = [labelling.hits.name, *labelling.scope.rows("senses/definitions/commonest_lemma")[0]]
    if not (word := next(iter(dictionary.headwords(spellings).values()), None)):
        raise CorpusdbError(
            f"The dictionary {dictionary.name!r} has no entry for {labelling.hits.name!r}. "
            "To find its senses without one, run `corpusdb senses`."
        )
    if not (found := dictionary.candidates({word: hits}, {word: word})):
        raise CorpusdbError(f"No sense of {word!r} has a definition in {dictionary.name!r}. Add some, and import it.")
    return found[word]


def shown_definition(sense: Mapping[str, str], candidates: Candidates) -> str:
    """A sense's definition, or else its synonyms. That of a longer headword begins with the headword."""
    text = sense["definition"] or ", ".join(sense["synonyms"] or sense["examples"][:1])
    return text if sense["headword"] == candidates.senses[0]["headword"] else f"{sense['word']}: {text}"


def _adopt(labelling: Labelling, dictionary: Dictionary, candidates: Candidates) -> None:
    """Note that the word's senses are now the dictionary's, and which others it had."""
    inventory, ids = labelling.inventory, set(candidates.ids)
    labelling.make_way_for(ids, f"the dictionary {dictionary.name!r}")
    earlier = sorted(sense.id for name, sense in inventory.senses.items() if name not in ids)
    inventory.tagged_from = {"dictionary": dictionary.name, "earlier_senses": earlier}
    if labels := sorted(labelling.senses(TRUSTED) - ids):
        log.warning(
            "Lines that a person labelled keep their senses, though %r lacks them: %s. For the tagger to learn from "
            "one, merge it into a sense of the dictionary with `corpusdb senses --merge`.",
            *(dictionary.name, ", ".join(labels)),
        )
