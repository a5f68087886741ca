"""Checking a dictionary against a corpus, a batch of words at a time. Each word's findings are kept in the cache."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

import corpusdb
from corpusdb.contexts.hits import sample_rows
from corpusdb.dictionary.findings import CAPITALISES_NOUNS, ENOUGH_USES, Findings, Sample, findings
from corpusdb.encoders.waiting import Wait
from corpusdb.errors import CorpusdbError
from corpusdb.hashing import number_for
from corpusdb.languages import load_stop_words
from corpusdb.progress import progress
from corpusdb.search.occurrences import Occurrences, target_name
from corpusdb.search.text import Text
from corpusdb.senses.citations import Citations
from corpusdb.senses.definitions import Dictionary, Row
from corpusdb.senses.labelling import Labelling
from corpusdb.store.directory import Store
from corpusdb.store.saved_vectors import load_cached, save_cached
from corpusdb.store.scope import Scope
from corpusdb.table import Table
from corpusdb.workers import Workers

WORDS_AT_ONCE = 20
MIN_COUNT = 5  # uses of a word, in an audit of the whole dictionary
COMMON = 10e-6  # the share of all tokens that makes a word with no entry worth listing
_CACHE = "audits"
_TEXT, _NUMBER, _COUNT = pa.string(), pa.float64(), pa.int64()
_SCHEMA = pa.schema(
    {"word": _TEXT, "sense": _TEXT, "status": _TEXT, "instances": _COUNT}
    | dict.fromkeys(["share", "low", "high", "confidence"], _NUMBER)
    | {"frequency": _COUNT}
    | dict.fromkeys(["definition", "nearest", "first_date", "last_date", "example", "source"], _TEXT)
    | {"patterns": pa.list_(_TEXT), "lines": pa.list_(_TEXT), "positions": pa.list_(_COUNT)}
)


@dataclass(frozen=True)
class Audit:
    """The options of `audit` with these names. It can be sent to a worker."""

    store: Store
    dictionary: str
    corpus: str | None
    where: str | None
    encoder: str | None
    sample: int
    seed: int
    date: str | None

    def table(self, targets: Sequence[str], cluster: str | None) -> Table:
        """Audit these words or, with none, the whole dictionary."""
        with self.store.read() as session:
            scope = Scope(session, self.corpus, self.where)
            dictionary = Dictionary(self.store, scope, self.dictionary, self.encoder)
            Citations(scope, self.date)  # refuses a wrong column before the work begins
            sizes, missing = _named_words(dictionary, targets) if targets else _all_words(dictionary)
            keys = self._keys(dictionary, list(sizes))
            saved = load_cached(session, scope.corpus, _CACHE, pa.array(keys.values(), pa.int64()), by="hash")
            known = dict(zip(saved["hash"].to_pylist(), saved["findings"].to_pylist(), strict=True)) if saved else {}
            waiting = {word: min(size, self.sample) for word, size in sizes.items() if keys[word] not in known}
            with progress("Auditing words", len(waiting)) as advance:
                for batch in replace(self, corpus=scope.corpus)._batches(waiting, cluster):
                    new = {keys[word]: json.dumps(found) for word, found in batch.items()}
                    rows = pa.table({"hash": list(new), "findings": list(new.values())})
                    save_cached(self.store, scope, scope.corpus, _CACHE, rows, by="hash")
                    known |= new
                    advance(len(batch))
            found = {word: Findings(*json.loads(known[key])) for word, key in keys.items()}
            notes = self._notes(scope, found, missing, is_whole=not targets)
            rows = [row for each in found.values() for row in each.rows]
            _doubt_other_headwords(dictionary, [row for row in rows if row.get("nearest")])
        gaps = sorted((row for row in rows if row["status"] == "unrecorded"), key=_importance, reverse=True)
        recorded = [row for row in rows if row["status"] != "unrecorded"]
        lacking = [
            {"word": word, "status": "unrecorded", "instances": count, "frequency": count}
            for word, count in missing.items()
            if count
        ]
        return Table(pa.Table.from_pylist([*gaps, *recorded, *lacking], _SCHEMA), notes)

    def of_words(self, targets: Sequence[str], wait: Wait | None = None) -> dict[str, Findings]:
        """Audit some words that have entries. The encoder reads all their samples in one go."""
        with self.store.read() as session:
            scope = Scope(session, self.corpus)
            dictionary = Dictionary(self.store, scope, self.dictionary, self.encoder)
            dictionary.encoded.wait = wait or Wait()
            citations, headwords = Citations(scope, self.date), dictionary.headwords(targets)
            sampled = {target: each for target in targets if (each := self._sampled(scope, target))}
            uses = {target: sample.to_read() for target, sample in sampled.items()}
            candidates = dictionary.candidates(uses, headwords)
            return {
                target: findings(dictionary, sampled[target], candidates[target], citations)
                if target in candidates
                else Findings([], 0, 0)
                for target in targets
            }

    def _batches(self, sizes: dict[str, int], cluster: str | None) -> Iterator[dict[str, Findings]]:
        words, wait = list(sizes), Wait()
        batches = [words[start : start + WORDS_AT_ONCE] for start in range(0, len(words), WORDS_AT_ONCE)]
        if cluster is None:
            wait.expect(sum(sizes.values()))
            yield from (self.of_words(batch, wait) for batch in batches)
        else:
            with Workers(1, cluster, self.store.root).map(self.of_words, ((batch,) for batch in batches)) as results:
                yield from results

    def _sampled(self, scope: Scope, target: str) -> Sample | None:
        """A random sample of a word's uses with their labels, or None if it has none."""
        hits = Occurrences(scope, target, corpus=self.corpus, where=self.where, with_labelled=True).store()
        every = hits.scope.query("SELECT position FROM hits ORDER BY hit")
        if not len(every):
            return None
        hits.scope.put("drawn", every.take(sample_rows([hits.text], every, self.sample, self.seed)))
        hits.scope.run("dictionary/keep_drawn")
        hits.narrowed("in a sample")
        return Sample(Labelling(self.store, hits), len(every))

    def _keys(self, dictionary: Dictionary, targets: list[str]) -> dict[str, int]:
        """For each word, a hash of all that its findings depend on. A stored file never changes."""
        manifest, corpus = dictionary.scope.manifest, dictionary.scope.corpus
        labels: dict[str | None, list[object]] = {}
        for section in ("labels", "senses"):
            for entry in manifest.sections[section].values():
                if entry.info["corpus"] == corpus:
                    labels.setdefault(entry.info.get("target"), []).append(entry)
        sources = manifest.corpora[corpus], manifest.dictionaries[dictionary.name], labels.get(None)
        options = (
            dictionary.name,
            dictionary.identity,
            dictionary.weights,
            self.where,
            self.sample,
            self.seed,
            self.date,
        )
        shared = number_for(repr([corpusdb.__version__, sources, options]))
        return {target: number_for([shared, target, repr(labels.get(target))]) for target in targets}

    def _notes(self, scope: Scope, found: dict[str, Findings], missing: dict[str, int], is_whole: bool) -> list[str]:
        read = [each.read for each in found.values() if each.read]
        notes = [f"Words audited in {scope}: {len(read):,}. Uses read: {sum(read):,}."]
        if self.sample in read:
            notes.append(
                f"Of a common word, {self.sample:,} random uses are read. `instances` and the dates are theirs, and "
                "`frequency` is an estimate for all. To read more, give --sample."
            )
        if left_out := sum(each.left_out for each in found.values()):
            notes.append(
                f"Uses that are left out, as they seem to be names or other words, or were set aside: {left_out:,}."
            )
        if rare := [word for word, each in found.items() if 0 < each.read < each.left_out + ENOUGH_USES]:
            notes.append(f"With under {ENOUGH_USES} uses, no sense can be called unattested: {_listed(rare)}.")
        absent = [word for word, each in found.items() if not each.read] + [w for w, n in missing.items() if not n]
        if is_whole:
            notes.append(f"Stop words, and headwords with under {MIN_COUNT} uses, are audited only if you name them.")
        elif absent:
            notes.append(f"No use was found, or no sense has a definition: {_listed(absent)}.")
        if missing:
            notes.append(f"The dictionary has no entry for: {_listed(list(missing))}.")
        if not scope.has("lemma"):
            notes.append("The corpus has no lemmas, so inflected forms are other words. See `corpusdb annotate`.")
        return notes


def _named_words(dictionary: Dictionary, typed: Sequence[str]) -> tuple[dict[str, int], dict[str, int]]:
    """The targets that have an entry, each with the most uses that it may have, and the others with their uses."""
    scope = dictionary.scope
    targets = list(dict.fromkeys(target_name(scope, each) for each in typed))
    headwords, missing = dictionary.headwords(targets), {}
    for target in (each for each in targets if each not in headwords):
        hits = Occurrences(scope, target, corpus=scope.corpus, where=scope.where)
        missing[target] = sum(map(len, hits.batches()))
    if not headwords and not any(missing.values()):
        raise CorpusdbError(f"Neither {dictionary.name!r} nor {scope} has {_listed(targets)}. Check the spelling.")
    return dict.fromkeys(headwords, scope.tokens), missing


def _all_words(dictionary: Dictionary) -> tuple[dict[str, int], dict[str, int]]:
    """The headwords that the corpus has, and the common words that have no entry, each with its uses."""
    scope = dictionary.scope
    stop_words = [*map(scope.as_word, load_stop_words(None, scope.language))]
    missing = scope.rows(
        "dictionary/missing_words",
        stop_words=stop_words,
        min_count=max(MIN_COUNT, COMMON * scope.tokens),
        capitalises_nouns=scope.language in CAPITALISES_NOUNS,
    )
    return dict(scope.rows("dictionary/audited_words", stop_words=stop_words, min_count=MIN_COUNT)), dict(missing)


def _doubt_other_headwords(dictionary: Dictionary, gaps: list[Row]) -> None:
    """Scale each gap's confidence by its share of uses whose form has no entry of its own, as `meaning` may."""
    text = Text.of(dictionary.scope)
    forms = [text.lexicon["word"].take(text.types(np.array(gap["positions"]))).to_pylist() for gap in gaps]
    headwords = dictionary.headwords({form for own in forms for form in own})
    for gap, own in zip(gaps, forms, strict=True):
        word = dictionary.scope.as_word(gap["word"]).split()[0]
        gap["confidence"] *= sum(form == word or form not in headwords for form in own) / len(own)


def _importance(gap: Row) -> float:
    """Ranks the unrecorded uses, by how sure and how common they are."""
    return gap["confidence"] * math.log1p(gap["frequency"])


def _listed(words: list[str], most: int = 10) -> str:
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if len(words) > most else "")
