"""What an audit finds for one word: the senses that its sampled uses have, and the groups of them that fit none."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.contexts.hits import distinct_hits
from corpusdb.explore.shares import share_bounds
from corpusdb.learners.definitions import fit, sense_chances
from corpusdb.learners.gaps import find_gaps
from corpusdb.senses.citations import Citations
from corpusdb.senses.definitions import Candidates, Dictionary, Row
from corpusdb.senses.description import Description
from corpusdb.senses.examples import best_examples
from corpusdb.senses.labelling import Labelling
from corpusdb.senses.matching import chances_by_labels, shown_definition

ENOUGH_USES = 20  # to call a sense unattested. With fewer, a sense that has one use in seven is easily missed.
SURE = 0.5  # the confidence that a line needs to be quoted or to date its sense
DRAWN = 0.1  # the rise in a sense's chance that shows a person's labels at work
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


class _Tags(NamedTuple):
    """The senses of a sample's uses.

    names:      the dictionary's senses, and then the user's own.
    chances:    (uses, names).
    senses:     for each use, one of `names` or of `gaps`, or None if it is no use of the word.
    confidence: for each use.
    gaps:       the names of the groups that fit no sense.
    """

    names: list[str]
    chances: np.ndarray
    senses: np.ndarray
    confidence: np.ndarray
    gaps: list[str]


def findings(dictionary: Dictionary, sample: Sample, candidates: Candidates, citations: Citations) -> Findings:
    """Audit one word. `candidates` has read the hits of `sample.to_read`."""
    hits, tags = sample.labelling.assigned(), _tag(dictionary, sample, candidates)
    uses = hits.select(["position", "document"]).append_column("sense", pa.array(tags.senses, pa.string()))
    uses = uses.append_column("confidence", [tags.confidence]).drop_null()
    if not len(uses):
        return Findings([], len(hits), len(hits))
    names, recorded = [*tags.names, *tags.gaps], dict(zip(candidates.ids, candidates.senses, strict=True))
    bounds, described, rows = _bounds(uses, names), _described(sample.labelling, uses, citations), []
    for column, name in enumerate(names):
        sense, is_its = recorded.get(name), tags.senses == name
        if count := int(is_its.sum()):
            row = {"status": "attested" if sense else "unrecorded", "confidence": float(tags.confidence[is_its].max())}
        elif sense and not candidates.evidence.is_phrase[column] and len(uses) >= ENOUGH_USES:
            row = {"status": "unattested", "confidence": float(1 - tags.chances[:, column].max())}
        else:
            continue
        row |= {"word": candidates.senses[0]["word"], "sense": name, "instances": count}
        row |= {"share": 100 * count / len(uses), "frequency": round(sample.frequency * count / len(hits))}
        if sense:
            row["definition"] = shown_definition(sense, candidates)
        else:
            row["positions"] = hits["position"].filter(is_its).to_pylist()
        if name in tags.gaps:
            row["nearest"] = tags.names[np.bincount(tags.chances[is_its].argmax(axis=1)).argmax()]
        rows.append(row | bounds[name] | described.get(name, {}))
    return Findings(rows, len(hits), len(hits) - len(uses))


def _tag(dictionary: Dictionary, sample: Sample, candidates: Candidates) -> _Tags:
    """Give each use its likeliest sense, and then take out the groups of like uses that fit none."""
    labelling, hits, read = sample.labelling, sample.labelling.assigned(), sample.to_read()
    inside = np.searchsorted(read["position"], hits["position"])
    names, chances = chances_by_labels(dictionary, candidates, labelling, read, sample.labelled())
    best, confidence = chances[inside].argmax(axis=1), chances[inside].max(axis=1)
    senses = np.array(names, object)[best]
    set_aside = [name for name, sense in labelling.inventory.senses.items() if sense.is_aside]
    is_aside = np.isin(hits["sense"].fill_null("").to_pylist(), set_aside) | np.isin(senses, set_aside)
    senses[is_aside] = None
    is_labelled = hits["is_trusted"].to_numpy(zero_copy_only=False) & (confidence == 1)
    # A use that a person's labels have drawn to a sense has one, however badly the definition fits.
    unaided = sense_chances(candidates.evidence, dictionary.weights)[inside]
    is_drawn = (chances[inside, : unaided.shape[1]] - unaided).max(axis=1) > DRAWN
    is_open = ~is_aside & ~is_labelled & ~is_drawn & (best < len(candidates.senses))
    vectors, fits = candidates.evidence.uses[inside], fit(candidates.evidence, dictionary.weights)[inside]

    def gaps_among(is_chosen: np.ndarray) -> list[tuple[np.ndarray, float]]:
        found = find_gaps(vectors[is_chosen], fits[is_chosen], dictionary.weights)
        return [(np.flatnonzero(is_chosen)[members], sureness) for members, sureness in found]

    # Mr Bank fits no sense of `bank` either, but the entry does not lack him.
    may_be_other = _may_be_others(sample, candidates)
    for members, _ in gaps_among(is_open & may_be_other):
        senses[members] = None
    gaps: list[str] = []
    for members, sureness in gaps_among(is_open & ~may_be_other):
        gaps.append(f"unrecorded {len(gaps) + 1}")
        senses[members], confidence[members] = gaps[-1], sureness
    return _Tags(names, chances[inside], senses, confidence, gaps)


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
