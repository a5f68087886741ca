"""Testing tokens against a condition. Each test runs once for each distinct value, and tokens look the answer up."""

import re
import unicodedata
from collections.abc import Callable
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.arrays import ranges
from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.ingest.regexes import matches, unicode_aware
from corpusdb.progress import log
from corpusdb.search.pattern import All, Attribute, Compare, Condition, Either, Not, Related, Same, nodes
from corpusdb.search.shards import Coded, Shard
from corpusdb.search.spans import NOWHERE, Labels
from corpusdb.search.text import Column, Text
from corpusdb.store.scope import Scope

# These attributes belong to a type, so the index can find them. Others are the user's columns.
_TYPE_COLUMNS = {"word": "word", "form": "form", "lemma": "lemma_word", "pos": "pos", "space_after": "space_after"}
_ALIASES = {"tag": "pos", "upos": "pos", "deprel": "relation", "lc": "word", "lemma_lc": "lemma"}
_AS_WRITTEN = {"word": "spelt_word", "lemma_word": "spelt_lemma"}  # the same, with their capitals
# A character of a regular expression that a corpus may spell otherwise, outside escapes, names and ranges.
_LITERAL = re.compile(r"\\[pP]\{\w+\}|\\.|\(\?P<\w+>|[^\[]-[^\]](?=[^\[]*\])|([^\x00-\x7f]|I)")
SENTENCE_NAMES, DOCUMENT_NAMES = ("s", "sentence"), ("doc", "text")


class Conditions:
    """Tests the tokens of a corpus against CQL conditions. With `match_case`, words and lemmas keep their capitals."""

    def __init__(self, scope: Scope, match_case: bool = False) -> None:
        self.scope, self.match_case = scope, match_case
        self.text = Text.of(scope)
        self.lexicon = self.text.lexicon
        self._answers: dict[Compare, tuple[pa.Array, np.ndarray]] = {}

    def check(self, tree: object) -> None:
        """Refuse a query that needs annotation the corpus lacks. Warn of likely mistakes, such as an unknown tag."""
        name = self.scope.corpus
        needs_parse = any(nodes(tree, Related)) or any(attribute.heads for attribute in nodes(tree, Attribute))
        if needs_parse and "head_offset" not in self.scope.token_columns:
            raise CorpusdbError(f"The corpus {name!r} has no heads or dependents. Ingest CoNLL-U, or use --parse.")
        for attribute in nodes(tree, Attribute):
            if attribute.name and self.source(attribute.name) == "pos" and not self.lexicon.has("pos"):
                raise CorpusdbError(f"The corpus {name!r} has no tags. Ingest CoNLL-U or VRT, or use --parse.")
        for related in nodes(tree, Related):
            if related.is_dependent and any(attribute.label for attribute in nodes(related.condition, Attribute)):
                raise CorpusdbError("A label inside dependent[...] is not supported. Write b:[] and :: b.head = a.")
        for compare in dict.fromkeys(nodes(tree, Compare)):
            self._regex(compare, None)
            source, value = self._source_of(compare), compare.value
            if compare.attribute.name == "lemma" and not self.lexicon.has("lemma"):
                log.warning("The corpus %r has no lemmas, so %r is matched as a word.", name, value)
            if source == "pos" and not compare.is_regex and value not in self.lexicon.tags:
                commonest = " ".join([*self.lexicon.tags][:20])
                log.warning("No token has the tag %r. The commonest are: %s", value, commonest)
            plain = re.sub(r"\\[pP]\{\w+\}|\\[pP]?.", lambda escape: "A" * ("Lu" in escape[0]), value)
            if source in _AS_WRITTEN and "c" not in compare.flags and plain != plain.lower():
                advice = f'[form="{value}"] or --match-case' if source == "word" else "--match-case"
                log.warning("%r matches in any letter case. To match its capitals, use %s.", value, advice)

    def source(self, name: str) -> str | Column:
        """The column of the lexicon, or the user's column, that an attribute names."""
        columns: dict[str, Column] = {}
        for column in self.text.columns:  # token columns take priority, then sentence, then document
            columns.setdefault(column.name, column)
        name = name if name in columns and columns[name].table == "tokens" else _ALIASES.get(name, name)
        if name in _TYPE_COLUMNS:
            return _TYPE_COLUMNS[name]
        region, _, rest = name.partition("_")
        table = "sentences" if region in SENTENCE_NAMES else "documents" if region in DOCUMENT_NAMES else None
        if table and Column(table, rest) in self.text.columns:
            return Column(table, rest)
        if name not in columns and table == "documents" and rest in ("id", "name", "source"):
            return Column(table, "name" if rest == "id" else rest)
        check_choice("attribute", name, [*_TYPE_COLUMNS, *columns])
        return columns[name]

    def column(self, source: str) -> pa.Array:
        """A column of the lexicon, with a value for each type. `spelt_word` and `spelt_lemma` keep their capitals."""
        lexicon = self.lexicon
        if source == "spelt_lemma":
            return lexicon.remembered(source, lambda: self._spelt_types(pc.coalesce(lexicon["lemma"], lexicon["form"])))
        if source == "spelt_word":
            return lexicon.remembered(source, lambda: self._spelt_types(lexicon["form"]))
        return lexicon[source]

    def as_spelt(self, text: str) -> str:
        """Normalise the spelling of a text as `as_word` does, but keep its capitals."""
        step = "search/standard_spelt" if self.text.spellings else "search/spelt"
        return self._spelt(pa.array([text]), step)[0].as_py()

    def on_types(self, condition: Condition | None) -> tuple[np.ndarray, np.ndarray]:
        """Two flags for each type: whether all its tokens meet the condition, and whether some of them may."""
        match condition:
            case Not(inner):
                must, may = self.on_types(inner)
                return ~may, ~must
            case All(parts) | Either(parts):
                join = np.logical_and if isinstance(condition, All) else np.logical_or
                return reduce(lambda p, q: (join(p[0], q[0]), join(p[1], q[1])), map(self.on_types, parts))
            case Compare(Attribute(label=None, heads=0)) if isinstance(source := self._source_of(condition), str):
                return (self._compared(condition, self.column(source)),) * 2
        return np.full(len(self.lexicon), condition is None), np.ones(len(self.lexicon), bool)

    def on_tokens(self, condition: Condition, shard: Shard, positions: np.ndarray, labels: Labels) -> np.ndarray:
        """Whether the token at each position meets the condition. `labels` says where each match's labels point."""
        match condition:
            case Not(inner):
                return ~self.on_tokens(inner, shard, positions, labels)
            case All(parts) | Either(parts):
                join = np.logical_and if isinstance(condition, All) else np.logical_or
                return reduce(join, (self.on_tokens(part, shard, positions, labels) for part in parts))
            case Same():
                return self._are_same(condition, shard, positions, labels)
            case Related(at=attribute) | Compare(attribute) | (Attribute() as attribute):
                at = self.locate(attribute, shard, positions, labels)
        exists = at != NOWHERE
        at = np.where(exists, at, shard.start)
        match condition:
            case Related(_, inner, is_dependent=True):
                return exists & self._are_heads(inner, shard, at)
            case Related(_, inner):
                return exists & self.on_tokens(inner, shard, at, labels)
            case Compare():
                coded = self.values(self._source_of(condition), shard, at)
                return exists & self._test(condition, coded.values)[coded.codes]
            case Attribute(str(name)):
                coded = self.values(self.source(name), shard, at)
                return exists & _flags(coded.values.is_valid())[coded.codes]
        return exists

    def locate(self, attribute: Attribute, shard: Shard, positions: np.ndarray, labels: Labels) -> np.ndarray:
        """The position of the token that an attribute belongs to, or NOWHERE."""
        at = labels[attribute.label] if attribute.label else positions
        for _ in range(attribute.heads):
            offsets = self.text.head_offsets(shard, np.maximum(at, shard.start))
            at = np.where((offsets == 0) | (at == NOWHERE), NOWHERE, at + offsets)
        return at

    def values(self, source: str | Column, shard: Shard, positions: np.ndarray) -> Coded:
        if isinstance(source, Column):
            return self.text.values(shard, source, positions)
        return Coded(self.text.types(positions), self.column(source))

    def cased(self, source: str | Column) -> str | Column:
        """The column to use for `source`: with `match_case`, the one that keeps capitals."""
        return _AS_WRITTEN[source] if self.match_case and isinstance(source, str) and source in _AS_WRITTEN else source

    def _spelt(self, texts: pa.Array, step: str = "search/spelt") -> pa.Array:
        self.scope.put("typed", pa.table({"text": texts}))
        return self.scope.table(step)[0].combine_chunks()

    def _spelt_types(self, texts: pa.Array) -> pa.Array:
        """Spell a text for each type. Looking up variants is slow, so it is done only for types that may be one."""
        spelt = self._spelt(texts)
        if not self.text.spellings:
            return spelt
        is_changed = self.lexicon["uncorrected"].is_valid()
        return pc.replace_with_mask(spelt, is_changed, self._spelt(texts.filter(is_changed), "search/standard_spelt"))

    def _folded(self, letter: str) -> str:
        return self.scope.value("SELECT folded($letter, corpus_folding(chosen_corpus()))", letter=letter)

    def _source_of(self, compare: Compare) -> str | Column:
        source = self.source(compare.attribute.name or "word")
        if isinstance(source, str) and compare.is_regex and "(?-i" in compare.value:
            return _AS_WRITTEN.get(source, source)
        return source if "c" in compare.flags else self.cased(source)

    def _are_same(self, same: Same, shard: Shard, positions: np.ndarray, labels: Labels) -> np.ndarray:
        left, right = same.left, same.right
        ours, theirs = (self.locate(side, shard, positions, labels) for side in (left, right))
        exist = (ours != NOWHERE) & (theirs != NOWHERE)
        if not (left.name and right.name):
            return exist & (ours == theirs)
        texts = []
        for name, at in ((left.name, ours), (right.name, theirs)):
            coded = self.values(self.cased(self.source(name)), shard, np.where(exist, at, shard.start))
            texts.append(coded.values.take(coded.codes).fill_null(""))
        return exist & _flags(pc.equal(*texts))

    def _are_heads(self, condition: Condition, shard: Shard, positions: np.ndarray) -> np.ndarray:
        """Whether each token has a dependent that meets the condition. Only their sentences are read."""
        sentences = self.text.sentences_of(shard)
        sentences = sentences[np.unique(sentences.index_of(positions))]
        tokens = ranges(sentences.start, sentences.length)
        dependents = tokens[self.on_tokens(condition, shard, tokens, {})]
        return np.isin(positions, self.locate(Attribute(None, heads=1), shard, dependents, {}))

    def _test(self, compare: Compare, values: pa.Array) -> np.ndarray:
        """Whether each value passes the comparison. The answer for the latest array is cached."""
        if compare not in self._answers or self._answers[compare][0] is not values:
            self._answers[compare] = values, self._compared(compare, values)
        return self._answers[compare][1]

    def _compared(self, compare: Compare, values: pa.Array) -> np.ndarray:
        source, texts = self._source_of(compare), values.fill_null("") if values.null_count else values
        is_folded, is_spelt = source in _AS_WRITTEN, source in _AS_WRITTEN.values()
        if compare.is_regex:
            texts = _without_accents(texts) if "d" in compare.flags else texts
            regex = f"^(?:{self._regex(compare, self._folded if is_folded else self.as_spelt if is_spelt else None)})$"
            is_match = _flags(matches(texts, regex, ignore_case=is_folded or "c" in compare.flags))
            if is_folded and (spellings := self.text.spellings):  # a word also matches by its accepted variants
                variants = spellings["variant"].combine_chunks()
                variants = _without_accents(variants) if "d" in compare.flags else variants
                words = spellings["word"].filter(matches(variants, regex, ignore_case=True))
                is_match = is_match | _flags(pc.is_in(values, words.combine_chunks()))
            return is_match
        typed = compare.value
        value = self.scope.as_word(typed) if is_folded else self.as_spelt(typed) if is_spelt else typed
        return self.lexicon.of_word(value) if source == "word" else _flags(pc.equal(texts, value))

    def _regex(self, compare: Compare, normalised: Callable[[str], str] | None) -> str:
        """The expression for RE2. `normalised` spells its letters as the corpus spells the values."""
        if not compare.is_regex:
            return compare.value
        regex = compare.value
        if normalised:
            regex = unicodedata.normalize("NFC", regex)
            regex = _LITERAL.sub(lambda part: normalised(part[1]) if part[1] else part[0], regex)
        regex = unicode_aware(_without_accents(pa.array([regex]))[0].as_py() if "d" in compare.flags else regex)
        try:
            pc.match_substring_regex(pa.array([""]), regex)
        except pa.ArrowInvalid as error:
            cause = str(error).removeprefix("Invalid regular expression: ")
            raise CorpusdbError(f"{compare.value!r} is not an RE2 regular expression: {cause}") from error
        return regex


def _without_accents(texts: pa.Array) -> pa.Array:
    is_marked = pc.invert(pc.string_is_ascii(texts))
    plain = pc.replace_substring_regex(pc.utf8_normalize(texts.filter(is_marked), "NFD"), r"\p{Mn}", "")
    return pc.replace_with_mask(texts, is_marked, plain)


def _flags(column: pa.Array) -> np.ndarray:
    return column.to_numpy(zero_copy_only=False)
