"""Learning senses from the labelled occurrences, and tagging the others."""

import pyarrow as pa
import pyarrow.compute as pc

from corpusdb import senses
from corpusdb.errors import CorpusdbError
from corpusdb.senses.labelling import TRUSTED, Labelling
from corpusdb.senses.settings import Settings
from corpusdb.senses.subentries import fill_subentries, subentry_names

# The tagger learns from this many lines of each cluster. More would outweigh a person's labels.
EXAMPLES_PER_CLUSTER = 30


def has_own_scheme(labelling: Labelling) -> bool:
    """Whether people have labelled two senses or more line by line, which is enough to tag from without clusters.

    Labels from a query do not count: they cover one phrase, and leave the word's other uses unknown.
    """
    return len({each.sense for each in labelling.usage if each.origin in TRUSTED and each.is_line_by_line}) >= 2


def learns_from_clusters(labelling: Labelling) -> bool:
    """Whether the tagger also learns from the clusters.

    It usually does, since corrections show only where the clusters went wrong. It does not if a person has labelled
    lines with other senses altogether, and has neither named nor used any cluster.
    """
    own, clusters = labelling.senses(TRUSTED), labelling.senses(["cluster"])
    written = {name for name, sense in labelling.inventory.senses.items() if sense.is_edited and not sense.phrase}
    is_touched = bool(clusters & {*own, *written, *labelling.inventory.renamed.values()})
    return bool(clusters) and (is_touched or not has_own_scheme(labelling))


def tag_occurrences(labelling: Labelling, settings: Settings, *, only_new: bool = False) -> None:
    """Train a classifier on the labelled occurrences, and predict a sense for those that no person labelled.

    With `only_new`, only the occurrences that have no label at all are tagged.
    """
    model = settings.or_saved(labelling).model(labelling)
    examples = _training_examples(labelling, model)
    names = examples["sense"].unique().to_pylist()
    if len(names) < 2 and not only_new:
        raise CorpusdbError(
            f"Tagging needs examples of two senses or more, and {labelling.hits.name!r} has {len(names)}. "
            "Write lines to a file with `corpusdb senses --export`, edit it, and read it with `corpusdb label`."
        )
    if not only_new:
        labelling.hide(["model"])
    is_in_phrase = pc.field("sense").isin(pa.array(subentry_names(labelling), pa.string()))
    is_open = ~pc.field("is_trusted") & ~is_in_phrase
    hits = labelling.assigned().filter(pc.field("sense").is_null() if only_new else is_open)
    if len(hits) and len(names) == 1:
        labelling.put("tagger", hits["position"], names * len(hits))
    elif len(hits):
        tags, confidence = model.classify(examples, examples["sense"].to_pylist(), hits)
        labelling.put("tagger", hits["position"], tags, confidence=confidence)
    fill_subentries(labelling)


def training_notes(labelling: Labelling) -> list[str]:
    """Notes for the user on which lines the tagger was trained on."""
    if learns_from_clusters(labelling):
        return ["The tagger also learnt from the most confident lines of each cluster."]
    if labelling.senses(["cluster"]):
        return ["The tagger learnt from labelled lines alone, so they should include plain, typical ones."]
    return []


def _training_examples(labelling: Labelling, model: "senses.models.SenseModel") -> pa.Table:
    rows = labelling.scope.table("senses/training_examples", with_clusters=learns_from_clusters(labelling))
    # A subentry's lines are found by its phrase. Learning from them would put lines without the phrase there.
    rows = rows.filter(~pc.field("sense").isin(pa.array(subentry_names(labelling), pa.string()))) or rows
    clustered = rows.filter(~pc.field("is_trusted"))
    clusters = [clustered.filter(pc.field("sense") == sense) for sense in clustered["sense"].unique()]
    samples = [cluster.take(model.sample(cluster, EXAMPLES_PER_CLUSTER)) for cluster in clusters]
    return pa.concat_tables([rows.filter(pc.field("is_trusted")), *samples]).sort_by("position")
