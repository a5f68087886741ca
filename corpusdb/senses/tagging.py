"""Learning senses from the labelled occurrences, and tagging the others."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from corpusdb import senses
from corpusdb.contexts.hits import sample_rows
from corpusdb.errors import CorpusdbError
from corpusdb.search.occurrences import Occurrences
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


def has_teacher(labelling: Labelling) -> bool:
    """Whether the word was tagged from a dictionary or from another corpus, which the database still has."""
    source, manifest = labelling.inventory.tagged_from, labelling.scope.manifest
    return source.get("dictionary") in manifest.dictionaries or source.get("corpus") in manifest.corpora


def tag_occurrences(
    labelling: Labelling,
    settings: Settings,
    *,
    dictionary: str | None = None,
    corpus: str | None = None,
    only_new: bool = False,
) -> None:
    """Train a classifier on the labelled occurrences, and predict a sense for those that no person labelled.

    dictionary, corpus: also learn from its definitions, or from its labels. Default: the one that was given last.
    only_new:           tag only the occurrences that have no label at all.
    """
    if dictionary is not None and corpus is not None:
        raise CorpusdbError("Give --dictionary or --from, not both.")
    earlier = labelling.inventory.tagged_from
    if dictionary is None and corpus is None and earlier and (has_teacher(labelling) or not only_new):
        dictionary, corpus = earlier.get("dictionary"), earlier.get("corpus")
        settings = replace(settings, encoder=settings.encoder or earlier["encoder"])
    if not only_new:
        labelling.hide(["model"])
    if dictionary is not None:
        if not only_new and (settings.vectors or settings.space or settings.seed):
            raise CorpusdbError(
                "A dictionary's senses come from the encoder, so --vectors, --space and --seed have no use."
            )
        examples = _training_examples(labelling, 0, with_clusters=earlier.get("dictionary") == dictionary)
        senses.matching.tag_by_dictionary(labelling, dictionary, settings.encoder, examples, only_new=only_new)
    else:
        _tag_by_labels(labelling, settings.or_saved(labelling), corpus, only_new)
    fill_subentries(labelling)


def _tag_by_labels(labelling: Labelling, settings: Settings, corpus: str | None, only_new: bool) -> None:
    examples = _training_examples(labelling, settings.seed or 0, learns_from_clusters(labelling))
    teacher = None if corpus is None else _in_other_corpus(labelling, corpus)
    if teacher:
        # The clusters here are another division of the word, and may even have the same names.
        examples = pa.concat_tables([examples.filter(pc.field("is_trusted")), _taught(labelling, teacher, settings)])
    names = examples["sense"].unique().to_pylist()
    if len(names) < 2 and not only_new:
        raise CorpusdbError(
            f"Tagging needs examples of two senses or more, and {labelling.hits.name!r} has {len(names)}. "
            "Write lines to a file with `corpusdb senses --export`, edit it, and read it with `corpusdb label`."
        )
    if teacher and labelling.inventory.tagged_from.get("corpus") != teacher.scope.corpus:
        labelling.make_way_for(names, f"the corpus {teacher.scope.corpus!r}")
    is_in_phrase = pc.field("sense").isin(pa.array(subentry_names(labelling), pa.string()))
    is_open = ~pc.field("is_trusted") & ~is_in_phrase
    hits = labelling.assigned().filter(pc.field("sense").is_null() if only_new else is_open)
    if len(hits) and len(names) == 1:
        labelling.put("tagger", hits["position"], names * len(hits))
    elif len(hits):
        model = settings.model(labelling, teacher.scope if teacher else None)
        tags, confidence = model.classify(examples, examples["sense"].to_pylist(), hits)
        labelling.put("tagger", hits["position"], tags, confidence=confidence)
    if teacher:
        labelling.inventory.tagged_from = {"corpus": teacher.scope.corpus, "encoder": settings.encoder}
        for name, sense in labelling.inventory.senses.items():
            if (taught := teacher.inventory.senses.get(name)) and not sense.is_edited:
                sense.definition, sense.definition_source = taught.definition, taught.definition_source


def _in_other_corpus(labelling: Labelling, corpus: str) -> Labelling:
    """The same target's occurrences and labels in the corpus that --from names."""
    hits = Occurrences(labelling.scope, labelling.hits.name, corpus=corpus, forms=labelling.forms, with_labelled=True)
    if hits.scope.corpus == labelling.scope.corpus:
        raise CorpusdbError(f"--from takes another corpus than {hits.scope.corpus!r}, which is the one being tagged.")
    return Labelling(labelling.store, hits.store())


def _taught(labelling: Labelling, teacher: Labelling, settings: Settings) -> pa.Table:
    """The training examples of another corpus, under the names that a person has given their senses here."""
    examples = _training_examples(teacher, settings.seed or 0, learns_from_clusters(teacher))
    if not len(examples):
        raise CorpusdbError(
            f"{teacher.hits.name!r} has no labels or clusters in the corpus {teacher.scope.corpus!r} to learn from. "
            "Give it some there with `corpusdb senses` or `corpusdb label`."
        )
    is_known = labelling.inventory.tagged_from.get("corpus") == teacher.scope.corpus
    renamed = labelling.inventory.renamed if is_known else {}
    names = [renamed.get(name, name) for name in examples["sense"].to_pylist()]
    return examples.set_column(examples.column_names.index("sense"), "sense", [names])


def training_notes(labelling: Labelling) -> list[str]:
    """Notes for the user on which lines the tagger was trained on."""
    if name := labelling.inventory.tagged_from.get("dictionary"):
        return [f"The tagger learnt from the dictionary {name!r}. To improve it, `label` some lines and tag again."]
    if name := labelling.inventory.tagged_from.get("corpus"):
        return [f"The tagger learnt from the corpus {name!r}, and from any lines that you labelled here."]
    if learns_from_clusters(labelling):
        return ["The tagger also learnt from the most confident lines of each cluster."]
    if labelling.senses(["cluster"]):
        return ["The tagger learnt from labelled lines alone, so they should include plain, typical ones."]
    return []


def _training_examples(labelling: Labelling, seed: int, with_clusters: bool) -> pa.Table:
    rows = labelling.scope.table("senses/training_examples", with_clusters=with_clusters)
    # A subentry's lines are found by its phrase. Learning from them would put lines without the phrase there.
    rows = rows.filter(~pc.field("sense").isin(pa.array(subentry_names(labelling), pa.string()))) or rows
    clustered, texts = rows.filter(~pc.field("is_trusted")), [labelling.hits.text]
    clusters = [clustered.filter(pc.field("sense") == sense) for sense in clustered["sense"].unique()]
    samples = [cluster.take(sample_rows(texts, cluster, EXAMPLES_PER_CLUSTER, seed)) for cluster in clusters]
    return pa.concat_tables([rows.filter(pc.field("is_trusted")), *samples]).sort_by("position")
