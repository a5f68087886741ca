"""Giving a word's occurrences the senses of an imported dictionary, and finding the definition nearest to a sense."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.optimize import linear_sum_assignment

from corpusdb.contexts.hits import distinct_hits, sample_rows
from corpusdb.encoders.choices import is_adapter, model_name
from corpusdb.errors import CorpusdbError
from corpusdb.learners.definitions import corrected, fit, sense_chances
from corpusdb.progress import log
from corpusdb.search.windows import tokens_around
from corpusdb.senses.definitions import Candidates, Dictionary, Row
from corpusdb.senses.inventory import Inventory
from corpusdb.senses.labelling import TRUSTED, Labelling
from corpusdb.senses.settings import Settings

LINES_PER_SENSE = 100  # read to find its nearest definition
LEAST_CHANCE = 0.01  # a definition that is less likely than this for a sense's typical line does not fit it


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


def nearest_definitions(labelling: Labelling, name: str, encoder: str | None, *, distinct: bool) -> dict[str, Row]:
    """For each sense that has lines, the row of `dictionary_senses` that suits them best, unless none fits them.

    distinct: a person holds the senses to be different, so no two get one definition, and those set aside get none.
    """
    inventory, assigned = labelling.inventory, labelling.assigned()
    names = sorted(assigned["sense"].drop_null().unique().to_pylist())
    if not (names := [each for each in names if not (distinct and inventory.senses[each].is_aside)]):
        return {}
    dictionary = Dictionary(labelling.store, labelling.scope, name, _reader_of_definitions(labelling, encoder))
    groups = [assigned.filter(pc.field("sense") == each) for each in names]
    hits = pa.concat_tables(each.take(sample_rows([labelling.hits.text], each, LINES_PER_SENSE, 0)) for each in groups)
    candidates = candidates_of(dictionary, labelling, hits)
    scores = _suitability(dictionary, candidates, inventory, names, hits["sense"].to_numpy())
    # A column for each sense stands for no definition.
    scores = np.c_[scores, np.full((len(names), len(names)), np.log(LEAST_CHANCE))]
    columns = linear_sum_assignment(scores, maximize=True)[1] if distinct else scores.argmax(axis=1)
    nearest = {}
    for sense, column in zip(names, columns, strict=True):
        if column < len(candidates.senses):
            row, is_subentry = candidates.senses[column], inventory.senses[sense].phrase
            nearest[sense] = row | {"definition": _meaning(row) if is_subentry else shown_definition(row, candidates)}
    return nearest


def _suitability(
    dictionary: Dictionary, candidates: Candidates, inventory: Inventory, names: list[str], senses: np.ndarray
) -> np.ndarray:
    """(names, the dictionary's senses): the mean log chance over each one's lines, or -inf for what it cannot mean.

    senses: the name of each line's sense.
    """
    evidence, weights = candidates.evidence, dictionary.weights
    logs, fits = np.log(sense_chances(evidence, weights).clip(LEAST_CHANCE / 10)), fit(evidence, weights)
    is_tagged_from = inventory.tagged_from.get("dictionary") == dictionary.name
    adopted = [inventory.renamed.get(each, each) for each in candidates.ids] if is_tagged_from else []
    scores = np.full((len(names), len(candidates.senses)), -np.inf)
    for row, name in zip(scores, names, strict=True):
        if name in adopted:
            row[adopted.index(name)] = 0
        elif fits[senses == name].mean() >= weights.gap_threshold:
            # A subentry needs a definition of its phrase, and not of the bare word.
            is_open = evidence.is_phrase | (inventory.senses[name].phrase is None)
            row[is_open] = logs[senses == name].mean(axis=0)[is_open]
    return scores


def _reader_of_definitions(labelling: Labelling, encoder: str | None) -> str | None:
    """The encoder given, or else the word's own. Clusters may come from a model that cannot read definitions."""
    encoder = Settings(encoder=encoder).or_saved(labelling).encoder or labelling.inventory.tagged_from.get("encoder")
    return encoder if encoder and is_adapter(model_name(encoder, labelling.scope.language)) else None


def with_definitions(rows: pa.Table, labelling: Labelling, name: str, settings: Settings) -> tuple[pa.Table, list[str]]:
    """Add the nearest `definition` and its id to rows that have a `sense`. The messages say where none fits."""
    nearest, names = nearest_definitions(labelling, name, settings.encoder, distinct=False), rows["sense"].to_pylist()
    for column, fact in (("definition", "definition"), ("dictionary_sense", "sense")):
        rows = rows.append_column(column, pa.array([nearest.get(each, {}).get(fact) for each in names], pa.string()))
    unfitting = ", ".join(each for each in dict.fromkeys(names) if each not in nearest)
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
    """What a sense means. That of a longer headword begins with the headword."""
    is_own = sense["headword"] == candidates.senses[0]["headword"]
    return _meaning(sense) if is_own else f"{sense['word']}: {_meaning(sense)}"


def _meaning(sense: Mapping[str, str]) -> str:
    return sense["definition"] or ", ".join(sense["synonyms"] or sense["examples"][:1])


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
