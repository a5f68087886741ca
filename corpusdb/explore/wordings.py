"""The text that a frequency list counts for each hit: the whole match, or only the tokens that the query labels."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.arrays import ranges
from corpusdb.errors import CorpusdbError
from corpusdb.explore.candidates import counted_as
from corpusdb.explore.lines import joined_runs
from corpusdb.search.occurrences import Occurrences
from corpusdb.search.shards import Coded
from corpusdb.search.spans import NOWHERE


def wordings(hits: Occurrences, unit: str, labels: Sequence[str]) -> Iterator[pa.Table]:
    """Yield each hit's text (`gram`) and `document`, in batches of whole documents.

    labels: each is a label such as `a`, or one with an attribute such as `a.pos`. A hit that lacks one gives null.
    """
    text, conditions, units = hits.text, hits.conditions, counted_as(hits.scope, unit)
    if conditions.match_case and unit != "lemma-pos":
        units = Coded(np.arange(len(text.lexicon)), conditions.column(f"spelt_{unit}"))
    wanted = [
        (name, attribute and conditions.source(attribute.lower()))
        for name, _, attribute in (label.partition(".") for label in labels)
    ]
    for name, _ in wanted:
        if name not in hits.labels:
            choices = ", ".join(sorted(hits.labels))
            raise CorpusdbError(
                f'The query has no label {name!r}. Put it before a token, as in {name}:[pos="ADJ"], '
                f"or choose from: {choices}."
            )

    for spans in hits.batches():
        ((shard, _),) = text.by_shard(spans.start)
        parts = []
        for name, source in wanted:
            is_unset = spans.label(name) == NOWHERE
            at = np.where(is_unset, spans.start, spans.label(name))
            coded = conditions.values(source, shard, at) if source else Coded(units.codes[text.types(at)], units.values)
            parts.append(coded.values.take(pa.array(coded.codes, mask=is_unset)))
        if not wanted:
            words = units.values.take(units.codes[text.types(ranges(spans.start, spans.length))])
            parts.append(joined_runs(words, spans.length, " "))
        document = text.documents.around(spans.start).labels["document"]
        yield pa.table({"gram": pc.binary_join_element_wise(*parts, " "), "document": document})
