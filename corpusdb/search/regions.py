"""The spans of a region: sentences, documents, or what else the corpus's files marked, such as speeches or names."""

import numpy as np

from corpusdb.errors import CorpusdbError
from corpusdb.search.conditions import DOCUMENT_NAMES, SENTENCE_NAMES, Conditions
from corpusdb.search.pattern import Region
from corpusdb.search.shards import Shard
from corpusdb.search.spans import Spans
from corpusdb.search.text import Column, Text

_ALIASES = {"p": "paragraph"}


def region_spans(conditions: Conditions, region: Region, shard: Shard) -> Spans:
    """The regions in a shard whose attributes meet the region's condition."""
    text = conditions.text
    if columns := region_columns(text, region.name):
        spans = _runs(text, columns, shard)
    else:
        spans = text.sentences_of(shard) if region.name.partition("_")[0] in SENTENCE_NAMES else shard.documents
    spans = Spans(spans.start, spans.stop)
    return spans[conditions.on_tokens(region.condition, shard, spans.start, {})] if region.condition else spans


def region_columns(text: Text, name: str) -> list[Column]:
    """The columns that mark a region: its number `speech`, and attributes such as `speech_who`.

    Sentences and documents have none, as they are stored as spans.
    """
    if name.partition("_")[0] in (*SENTENCE_NAMES, *DOCUMENT_NAMES):
        return []
    marks = [column for column in text.columns if column.table != "documents"]
    for known in (name, _ALIASES.get(name)):
        if columns := [column for column in marks if f"{column.name}_".startswith(f"{known}_")]:
            return columns
    annotations = ("relation", "xpos", "feats", "deps", "misc", "multiword")
    names = dict.fromkeys(column.name.partition("_")[0] for column in marks if column.name not in annotations)
    raise CorpusdbError(f"There is no region {name!r}. Choose from: {', '.join(['s', 'doc', *names])}.")


def _runs(text: Text, columns: list[Column], shard: Shard) -> Spans:
    """Find regions as runs of text in one document where the columns stay constant and are not all missing."""
    by_token = any(column.table == "tokens" for column in columns)
    starts = shard.positions(np.arange(shard.size)) if by_token else text.sentences_of(shard).start
    is_first, is_inside = np.zeros(len(starts), bool), np.zeros(len(starts), bool)
    is_first[np.searchsorted(starts, shard.documents.start)] = True
    for column in columns:
        coded = text.values(shard, column, starts)
        is_first[1:] |= coded.codes[1:] != coded.codes[:-1]
        is_inside |= coded.values.is_valid().to_numpy(zero_copy_only=False)[coded.codes]
    firsts = starts[is_first]
    stops = np.minimum(np.append(firsts[1:], shard.stop), shard.documents.reach(firsts))
    return Spans(firsts, stops)[is_inside[is_first]]
