"""Find the occurrences of a target, as the user wrote it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Self

import numpy as np
import pyarrow as pa

from corpusdb.errors import CorpusdbError
from corpusdb.progress import interruptible
from corpusdb.search.conditions import Conditions
from corpusdb.search.cql import is_cql, parse_cql
from corpusdb.search.cql_conditions import comparison
from corpusdb.search.matching import Matcher
from corpusdb.search.pattern import Attribute, Listed, Query, Region, Token, labels_set, nodes
from corpusdb.search.regions import region_columns
from corpusdb.search.shards import Shard
from corpusdb.search.spans import Spans, regrouped
from corpusdb.search.text import scope_stretches
from corpusdb.search.words import SimpleQuery, strategy_of
from corpusdb.store.scope import Scope
from corpusdb.store.session import Session

MAX_TARGET = 10_000
# A search that has filled its page goes on counting hits, until it has tried this many positions in all.
COUNTING_BUDGET = 100_000
_BATCH_TOKENS = 1_000_000
_FIRST_SECTIONS = (100_000, 300_000, 700_000, 1_500_000)


class Occurrences:
    """The matches of a target in a corpus or subcorpus. Nothing is searched until `batches` or `store` is called.

    target:        a word, a phrase, a /regular expression/ or a CQL query.
    where:         a condition that chooses the subcorpus. A match lies wholly in it, and in one document.
    sense:         keep the instances that have this saved sense.
    forms:         the word forms to search for, in place of the target's lemma or its labelled instances' forms.
    with_labelled: also match the instances that `senses` or `label` saved, not only those from the corpus's files.
    match_case:    tell capitals from small letters in words and lemmas.

    Its attributes:

    scope:   a separate SQL connection whose views show the corpus or subcorpus.
    name:    the target's name in `labels` and `instances`.
    matched: how the target was read, such as "the lemma run".
    count:   the number of matches, or the number found so far if `is_counted` is false.
    query:   the arguments with which `kwic` finds the same matches.
    """

    def __init__(
        self,
        session: Session,
        target: str,
        *,
        corpus: str | None = None,
        where: str | None = None,
        sense: str | None = None,
        forms: Sequence[str] = (),
        with_labelled: bool = False,
        match_case: bool = False,
    ) -> None:
        self.scope = Scope(session, corpus, where)
        self.name, self.sense = target_name(self.scope, target), sense
        self.conditions = Conditions(self.scope, match_case)
        self.text, self.stretches = self.conditions.text, scope_stretches(self.scope)
        query, strategy, self.matched = self._read(target, forms, with_labelled)
        self._matcher = Matcher(self.conditions, query, strategy, self.stretches)
        self.labels = {"match", "matchend", *labels_set(query)}
        self._is_stored = False
        self._filters: list[Callable[[Spans], np.ndarray]] = []
        known = self._matcher.corpus_count if where is None else None
        self.count, self.is_counted = known or 0, known is not None
        if sense is not None and (forms or match_case):
            name, spans = self._sense_spans()
            self.keep(lambda found: np.isin(found.start, spans.start), f"in the sense {name}")
        given = {"sense": sense, "forms": ",".join(forms), "match_case": match_case}
        self.query = {"target": target, **self.scope.chosen, **{name: value for name, value in given.items() if value}}
        if with_labelled and not any(given.values()) and self._has_labels():
            self.query["labelled"] = "also"

    def keep(self, test: Callable[[Spans], np.ndarray], described: str) -> None:
        """Narrow the occurrences to those that pass a test."""
        self._filters.append(test)
        self.matched, self.count, self.is_counted = f"{self.matched} {described}", 0, False

    def keep_labelled(self, wanted: bool) -> None:
        """Narrow the occurrences to those that have a label or, if not `wanted`, to those that have no sense."""
        instances = self.instances()
        if instances and not wanted:
            instances = instances.drop_null()
        starts = instances["position"].to_numpy() if instances else []
        self.keep(lambda spans: np.isin(spans.start, starts) == wanted, "with a label" if wanted else "with no sense")
        self.query["labelled"] = "only" if wanted else "none"

    def batches(self, wanted: int | None = None) -> Iterator[Spans]:
        """The matches in text order, a batch at a time. It may stop after `wanted`, without counting the rest."""
        if self._is_stored:  # others may have narrowed the table
            for first in range(0, self.count, _BATCH_TOKENS):
                yield Spans.of(self.scope.table("search/hit_batch", first=first, size=_BATCH_TOKENS))
            return
        found = 0
        for shard, documents in self._sections(is_hurried=wanted is not None):
            if wanted is not None and found >= wanted and (self.is_counted or self._matcher.tried > COUNTING_BUDGET):
                self.count = max(self.count, found)
                return
            with interruptible(lambda: None):
                spans = self._matcher.matches(shard, documents)
            for test in self._filters:
                spans = spans[test(spans)]
            found += len(spans)
            if len(spans):
                yield spans
        self.count, self.is_counted = found, True

    def store(self) -> Self:
        """Save the matches in the temporary table `hits` (hit, position, length, document, sentence), in text order."""

        def numbered() -> Iterator[pa.Table]:
            first = 0
            for spans in regrouped(self.batches(), _BATCH_TOKENS):
                document = self.text.documents.around(spans.start).labels["document"]
                sentence = self.text.sentences(spans.start).labels["sentence"]
                rows = spans.to_arrow(document=document, sentence=sentence)
                yield rows.add_column(0, "hit", pa.array(first + np.arange(len(spans))))
                first += len(spans)

        self.scope.collect("hits", numbered())
        self._is_stored = True
        return self

    def narrowed(self, described: str) -> None:
        """Update `count` and `matched` after the caller has removed rows from `hits` and renumbered the rest."""
        self.count, self.matched = self.scope.value("SELECT count(*) FROM hits"), f"{self.matched} {described}"

    def instances(self, origins: Sequence[str] | None = None) -> pa.Table | None:
        """The target's labelled instances (`position`, `length`, `sense`) in text order, or None if it has none."""
        if not self._has_labels(origins):
            return None
        with self.scope.labels_of(self.name):
            return self.scope.table("search/instances", target=self.name, sense=None, origins=origins) or None

    @property
    def note(self) -> str:
        """A note for the user on what was searched for and how often it was found."""
        if not self.is_counted:
            return f"At least {self.count:,} hits of {self.matched}. To count them all, give --limit 0."
        sought = f"of {self.matched} in {self.scope.tokens:,} tokens"
        if self.count:
            rate = 1e6 * self.count / self.scope.tokens
            return f"{self.count:,} {'hits' if self.count > 1 else 'hit'} {sought}: {rate:,.2f} per million."
        return f"No hits {sought}. {_advice(self.name)}".strip()

    def _has_labels(self, origins: Sequence[str] | None = None) -> bool:
        """Whether the corpus has a set of labels, from one of `origins` or from any, that may hold the target's."""
        return any(
            info["corpus"] == self.scope.corpus
            and info.get("target") in (None, self.name)
            and (origins is None or info["origin"] in origins)
            for info in (entry.info for entry in self.scope.manifest.labels.values())
        )

    def _sections(self, is_hurried: bool) -> Iterator[tuple[Shard, Spans]]:
        """Each shard with its documents. A search that may end early gets the first shard in small parts."""
        for number, shard in enumerate(self.text.shards):
            sizes = _FIRST_SECTIONS if is_hurried and not number else ()
            for first, last in pairwise([0, *sizes, shard.stop]):
                if documents := shard.documents.between(shard.start + first, shard.start + last):
                    yield shard, documents

    def _read(self, target: str, forms: Sequence[str], with_labelled: bool) -> tuple[Query, str, str]:
        """Parse a target into a query, its matching strategy, and a description such as "the lemma run"."""
        name, is_query = self.name, _is_regex(self.name) or is_cql(target.strip())
        if forms and is_query:
            raise CorpusdbError("--forms goes with a word. A regular expression or a query lists its own forms.")
        if self.sense is not None and not (forms or self.conditions.match_case):
            sense, spans = self._sense_spans()
            return Listed(spans), "traditional" if is_query else "standard", f"{name} in the sense {sense}"
        query: Query
        if _is_regex(name):
            query, strategy, matched = Token(comparison(Attribute("word"), name[1:-1])), "standard", f"the words {name}"
        elif is_query:
            query, strategy, matched = *parse_cql(name), f"the query {name}"
        else:
            origins = None if with_labelled else ["file", "pseudoword"]
            labelled = None if forms or self.conditions.match_case else self.instances(origins)
            simple, typed = SimpleQuery(self.conditions), " ".join(target.split())
            query, matched = (
                simple.forms(forms) if forms else simple.target(typed, Spans.of(labelled) if labelled else Spans())
            )
            return query, strategy_of(query), matched
        for region in nodes(query, Region):
            region_columns(self.text, region.name)
        self.conditions.check(query)
        return query, strategy, matched

    def _sense_spans(self) -> tuple[str, Spans]:
        """The chosen sense's saved name, and its instances."""
        sense = self._known_sense(str(self.sense))
        return sense, Spans.of(self.scope.table("search/instances", target=self.name, sense=sense, origins=None))

    def _known_sense(self, sense: str) -> str:
        known = [label for (label,) in self.scope.rows("search/senses", target=self.name)]
        if not known:
            raise CorpusdbError(f"{self.name!r} has no saved senses in this corpus. Find some with `corpusdb senses`.")
        alike = [sense] if sense in known else [label for label in known if label.lower() == sense.lower()]
        if len(alike) != 1:
            raise CorpusdbError(f"{self.name!r} has no sense {sense!r}. Choose from: {', '.join(known)}.")
        return alike[0]


def target_name(scope: Scope, target: str) -> str:
    """The name under which a target's senses are saved: a query as typed, and plain text normalised like a word."""
    target = target.strip()
    if not 0 < len(target) <= MAX_TARGET:
        raise CorpusdbError(f"Give a word, phrase or query to look for, of 1 to {MAX_TARGET:,} characters.")
    if re.search("[\ud800-\udfff]", target):
        raise CorpusdbError("The target is not valid UTF-8. Check the terminal's encoding.")
    return target if _is_regex(target) or is_cql(target) else scope.saved_name(" ".join(target.split()))


def _is_regex(target: str) -> bool:
    return len(target) > 2 and target[0] == target[-1] == "/"


def _advice(target: str) -> str:
    """Advice for a search that found nothing, if the target looks like a mistyped query. Otherwise it is empty."""
    if re.fullmatch(r'"[^"]+ [^"]+"', target):
        return "In CQL, quotation marks hold one token, so write a phrase without them."
    if _is_regex(target) or is_cql(target):
        return ""
    if re.search(r'["<]| (?:within|containing) ', target):
        return 'In CQL, every token is in quotes or brackets, as in "big" [pos="NOUN"] within s.'
    return "A regular expression goes between slashes, as in /colou?r.*/." if re.search(r"[*+?|\\\[]", target) else ""
