"""What an audit finds for one word: the senses that its sampled uses have, and the groups of them that fit none."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.contexts.hits import distinct_hits
from corpusdb.explore.shares import share_bounds
from corpusdb.learners.definitions import fit
from corpusdb.learners.gaps import find_gaps
from corpusdb.senses.citations import Citations
from corpusdb.senses.definitions import Candidates, Dictionary, Row
from corpusdb.senses.description import Description
from corpusdb.senses.examples import best_examples
from corpusdb.senses.labelling import Labelling
from corpusdb.senses.matching import chances_by_labels, shown_definition

ENOUGH_USES = 20  # to call a sense unattested. With fewer, a sense that has one use in seven is easily missed.
SURE = 0.5  # the confidence that a line needs to be quoted or to date its sense
LINES = 3
CAPITALISES_NOUNS = ("de", "lb")


class Sample(NamedTuple):
    """A random sample of a word's uses.

    labelling: has the sample as its hits. An audit overwrites its labels, so it must not be saved.
    frequency: the number of uses that it was drawn from.
    """

    labelling: Labelling
    frequency: int

    def labelled(self) -> pa.Table:
        """The lines to learn from: the sample's that have trusted labels, and any others that a person corrected."""
        rows = self.labelling.scope.table("senses/training_examples", with_clusters=False)
        is_inside = pc.field("position").isin(self.labelling.assigned()["position"])
        return rows.filter(is_inside | (pc.field("origin") == "user"))

    def to_read(self) -> pa.Table:
        """The hits that the encoder must read, in text order."""
        return distinct_hits(self.labelling.assigned(), self.labelled())


class Findings(NamedTuple):
    """rows: those of the audit's table. read: the size of the sample. left_out: its uses that are not the word's."""

    rows: list[Row]
    read: int
    left_out: int


def findings(dictionary: Dictionary, sample: Sample, candidates: Candidates, citations: Citations) -> Findings:
    """Audit one word. `candidates` has read the hits of `sample.to_read`."""
    (labelling, frequency), read = sample, sample.to_read()
    hits = labelling.assigned()
    inside = np.searchsorted(read["position"], hits["position"])
    names, chances = chances_by_labels(dictionary, candidates, labelling, read, sample.labelled())
    best, confidence = chances[inside].argmax(axis=1), chances[inside].max(axis=1)
    senses, nearest = np.array(names, object)[best], np.array(names, object)[best]
    set_aside = [name for name, sense in labelling.inventory.senses.items() if sense.is_aside]
    is_aside = np.isin(hits["sense"].fill_null("").to_pylist(), set_aside) | np.isin(senses, set_aside)
    is_labelled = hits["is_trusted"].to_numpy(zero_copy_only=False) & (confidence == 1)
    is_open, is_doubtful = (
        ~is_aside & ~is_labelled & (best < len(candidates.senses)),
        _may_be_others(sample, candidates),
    )
    vectors, fits = candidates.evidence.uses[inside], fit(candidates.evidence, dictionary.weights)[inside]

    def gaps_among(is_chosen: np.ndarray) -> list[tuple[np.ndarray, float]]:
        found = find_gaps(vectors[is_chosen], fits[is_chosen], dictionary.weights)
        return [(np.flatnonzero(is_chosen)[members], sureness) for members, sureness in found]

    # Mr Bank fits no sense of `bank` either, but the entry does not lack him.
    senses[is_aside] = None
    for members, _ in gaps_among(is_open & is_doubtful):
        senses[members] = None
    gaps = gaps_among(is_open & ~is_doubtful)
    new = [f"unrecorded {number}" for number in range(1, len(gaps) + 1)]
    for name, (members, sureness) in zip(new, gaps, strict=True):
        senses[members], confidence[members] = name, sureness
    uses = hits.select(["position", "document"]).append_column("sense", pa.array(senses, pa.string()))
    uses = uses.append_column("confidence", [confidence]).drop_null()
    if not len(uses):
        return Findings([], len(hits), len(hits))

    counts, recorded = Counter(senses), dict(zip(candidates.ids, candidates.senses, strict=True))
    word, rows = candidates.senses[0]["word"], []
    bounds, described = _bounds(uses, [*names, *new]), _described(labelling, uses, citations)
    for name in [*names, *new]:
        sense, is_its = recorded.get(name), senses == name
        is_own = sense and sense["headword"] == candidates.senses[0]["headword"]
        if not (counts[name] or (is_own and len(uses) >= ENOUGH_USES)):
            continue
        row = {"word": word, "sense": name, "instances": counts[name], "share": 100 * counts[name] / len(uses)}
        row |= {"frequency": round(frequency * counts[name] / len(hits))} | bounds[name] | described.get(name, {})
        row["status"] = "unrecorded" if sense is None else "attested" if counts[name] else "unattested"
        row["confidence"] = float(
            confidence[is_its].max() if counts[name] else 1 - chances[inside, names.index(name)].max()
        )
        if sense:
            row["definition"] = shown_definition(sense, candidates)
        else:
            row["positions"] = hits["position"].filter(is_its).to_pylist()
            row["nearest"] = Counter(nearest[is_its]).most_common(1)[0][0] if name in new else None
        rows.append(row)
    return Findings(rows, len(hits), len(hits) - len(uses))


def _may_be_others(sample: Sample, candidates: Candidates) -> np.ndarray:
    """For each hit, whether it may be another word: `found` with the lemma find, or a name by its capital."""
    labelling, entry, hits = sample.labelling, candidates.senses[0], sample.labelling.assigned()
    text, positions = labelling.hits.text, hits["position"].to_numpy()
    form, word, lemma = (text.lexicon[name].take(text.types(positions)) for name in ("form", "word", "lemma_word"))
    has_other_lemma = pc.and_(pc.equal(word, entry["headword"]), pc.not_equal(lemma, word)).fill_null(False)
    is_name = pc.match_substring_regex(form, r"^\p{Lu}").to_numpy(zero_copy_only=False)
    is_name &= text.sentences(positions).start != positions
    is_name &= labelling.scope.language not in CAPITALISES_NOUNS and not entry["word"][0].isupper()
    return is_name | has_other_lemma.to_numpy(zero_copy_only=False)


def _bounds(uses: pa.Table, senses: list[str]) -> dict[str, Row]:
    """The interval of each sense's share. A second group of uses, one a sense, gets a row for those that have none."""
    every = pa.table({"sense": senses, "document": pa.repeat(uses["document"][0], len(senses))})
    groups = np.repeat([0, 1], [len(uses), len(senses)])
    both = pa.concat_tables([uses.select(every.column_names), every]).append_column("group_id", [groups])
    bounds = share_bounds(both).filter(pc.field("group_id") == 0).to_pylist()
    return {row["sense"]: {"low": row["low"], "high": row["high"]} for row in bounds}


def _described(labelling: Labelling, uses: pa.Table, citations: Citations) -> dict[str, Row]:
    """Each sense's dates, example, patterns and lines. They come from its sure lines, or else from its likeliest."""
    scope = labelling.scope
    scope.put("audited_uses", uses)
    sure = scope.table("dictionary/sure_uses", sure=SURE)
    scope.execute("DELETE FROM working_labels")
    labelling.put("tagger", sure["position"], sure["sense"], confidence=sure["confidence"])
    description = Description(labelling)
    described = {
        row["sense"]: {"patterns": row["patterns"], "lines": row["typical"]}
        for row in description.summary(LINES).to_pylist()
    }
    for row in best_examples(description, citations, 1):
        described.get(row["sense"], {}).update(example=row["sentence"], source=row["source"])
    if column := citations.columns["date"]:
        for row in scope.table("senses/date_ranges", column=column).to_pylist():
            described.get(row.pop("sense"), {}).update(row)
    return described
