"""Bring a corpus that exists into line with what was read: skip what it has, and put a changed file in its place.

Positions rise through a corpus, so its shards are written again from the first change on, with new ids. Documents that
have not changed are copied from storage.
"""

import copy
import uuid
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.ingest import planning
from corpusdb.ingest.alignment import Text
from corpusdb.ingest.following import follow_labels, follow_vectors
from corpusdb.ingest.pairing import NONE, at, digests, document_texts, is_part, taken
from corpusdb.ingest.planning import Documents, Plan
from corpusdb.ingest.rules import Preparation
from corpusdb.ingest.sources import SAMPLE_CHARACTERS, GivenFile, Sources
from corpusdb.ingest.stored import StoredCorpus
from corpusdb.progress import log
from corpusdb.readers.batch import Batch, TextBatch, TokenBatch, stacked
from corpusdb.readers.notes import listed
from corpusdb.readers.spool import Spool
from corpusdb.store.directory import Transaction

BYTES_PER_TOKEN = 5


class Update:
    """One ingest into a corpus that exists. Call `read`, `compare`, `cut_back`, `batches` and `follow`, in that order.

    waiting: holds the batches that were read, until they are written.
    """

    def __init__(
        self, transaction: Transaction, name: str, sources: Sources, preparation: Preparation, waiting: Spool[Batch]
    ) -> None:
        self.transaction, self.name, self.sources, self.stored = transaction, name, sources, sources.stored
        self.preparation, self.waiting, self.replace = preparation, waiting, sources.replace
        labels = transaction.manifest.labels
        self.label_sets = copy.deepcopy({key: entry for key, entry in labels.items() if entry.info["corpus"] == name})

    def read(self, batches: Iterable[Batch]) -> None:
        """Describe the documents that were read."""
        sampled, samples = self.sources.to_sample(), defaultdict[int, str](str)
        facts, metadata = [_NO_FACTS], []
        for batch in batches:
            tokenised = self.preparation.tokenised(batch)
            self.waiting.append(batch if self.preparation.parser_cuts else tokenised)
            texts, files = document_texts(tokenised), self.sources.numbers(batch.documents["source"])
            for row in np.flatnonzero(np.isin(files, list(sampled))):
                if len(samples[files[row]]) < 2 * SAMPLE_CHARACTERS:
                    samples[files[row]] += texts[row].as_py()[: 2 * SAMPLE_CHARACTERS] + "\n"
            count, names = len(files), batch.documents["name"]
            columns = {
                "file": files,
                "source": batch.documents["source"],
                "name": names,
                "tokens": tokenised.sizes,
                "digest": digests(self.transaction, texts),
                "instance": self._instances(tokenised.instances, tokenised.instances["document"].to_numpy(), count),
                "is_part": is_part(batch.documents),
                "is_plain": np.full(count, isinstance(batch, TextBatch) and batch.passages is None),
                "batch": np.full(count, len(self.waiting) - 1),
                "row": np.arange(count),
            }
            facts.append(pa.table(columns, _NO_FACTS.schema))
            metadata.append(batch.documents)
        self.lookalikes = self.sources.decide(samples)
        self.new = Documents(pa.concat_tables(facts), _metadata(stacked([_NO_FACTS.select(["source"]), *metadata])))

    def compare(
        self, unread: Collection[str], ruled: Collection[str], set_by_rules: Collection[str], *, can_keep: bool
    ) -> list[str]:
        """Make the plan, and return notes for the user on what it changes.

        unread:       the sources that could not be read. The corpus keeps what it has of them.
        ruled:        the columns of metadata that need not have come with the files.
        set_by_rules: those of them that the corpus's rules write.
        can_keep:     the stored tokens are what reading the same text again would give.
        """
        old = self.old = self._stored_documents()
        new, is_outgoing = self.new, self._outgoing(unread)
        twin = self.twin = planning.twins(old, new, is_outgoing, replace=self.replace)
        is_repeat = np.zeros(len(twin), bool) if self.replace else self._repeats(is_outgoing, set_by_rules)

        twins = taken(old.facts, twin)
        is_cut_alike = pc.or_kleene(pc.equal(twins["tokens"], new.facts["tokens"]), self.preparation.parser_cuts)
        is_kept = can_keep & new["is_plain"] & new.facts["instance"].is_null().to_numpy()
        is_kept &= pc.and_(is_cut_alike, pc.equal(twins["file"], new.facts["file"])).fill_null(False).to_numpy()
        is_same = is_kept & planning.is_described_alike(old, new, twin, ruled) & (not self.replace)

        stored, read = planning.in_order(old, new, ~is_outgoing, ~is_repeat, replace=self.replace)
        self.owners = np.where(read == NONE, at(old["file"], stored), at(new["file"], read))
        stored = np.where(read == NONE, stored, at(twin, read))
        self.plan = Plan(stored, np.where(at(is_same, read, True), NONE, read), at(is_kept, read, True))
        is_append = self.plan.unchanged == len(old.facts) and not self.replace
        # At least one document is written, so that the types are counted again.
        first_change = 0 if self.replace else min(self.plan.unchanged, max(len(stored) - 1, 0))
        self.first_shard = int(self.stored.shard_of(np.array(len(old.facts) if is_append else first_change)))
        self.first_row = int(self.stored.edges[self.first_shard])
        return self._notes(is_outgoing)

    @property
    def is_append(self) -> bool:
        return self.first_shard == len(self.stored.edges) - 1

    def cut_back(self) -> None:
        """Take the shards from the first change on out of the corpus. The spaces counted from it become stale."""
        if self.is_append:
            return
        manifest = self.transaction.manifest
        corpus = manifest.corpora[self.name]
        for table in ("documents", "sentences", "tokens", "postings"):
            corpus.files[table] = corpus.files[table][: self.first_shard]
        corpus.info["id"] = uuid.uuid4().hex[:16]
        corpus.info["documents"], corpus.info["tokens"] = (
            self.first_row,
            int(self.old["tokens"][: self.first_row].sum()),
        )
        for name, space in list(manifest.spaces.items()):
            if space.info.get("corpus") == self.name:
                space.info["is_outdated"] = True
                if "built_from" in space.info:
                    del manifest.spaces[name]

    def batches(self, batch_bytes: int) -> Iterator[TokenBatch]:
        """The documents from the first change on, a shard at a time."""
        plan, rows = self.plan, np.arange(self.first_row, len(self.plan.read))
        stored, read = plan.stored[rows], plan.read[rows]
        sizes = np.where(read == NONE, at(self.old["tokens"], stored, 0), at(self.new["tokens"], read, 0))
        # Up to the last stored document, shards are filled by size. After it, they are the batches as they were read.
        is_mixed = np.logical_or.accumulate((read == NONE)[::-1])[::-1]
        shards = np.where(
            is_mixed, -1 - np.cumsum(sizes) * BYTES_PER_TOKEN // batch_bytes, at(self.new["batch"], read, 0)
        )
        for shard_rows in np.split(rows, np.flatnonzero(np.diff(shards)) + 1) if len(rows) else ():
            yield self._batch(shard_rows)

    def follow(self, written: StoredCorpus) -> None:
        """Move the labels and the saved vectors to the documents as they have been `written`."""
        if self.is_append:
            return
        plan, documents = self.plan, self.stored.documents
        old = Text(self.stored, self.first_shard, self.old["file"], np.arange(len(documents)), self.sources.doubled)
        new = Text(written, self.first_shard, self.owners, plan.stored)
        stays = documents["document"].to_numpy()[plan.stored[plan.read == NONE]]
        follow_labels(self.transaction, self.label_sets, old, new, stays)
        copies = documents.take(plan.stored[plan.is_kept]), written.documents.filter(plan.is_kept)
        follow_vectors(self.transaction, self.name, *copies)

    def inherited(self, columns: Collection[str]) -> dict[str, pa.ChunkedArray]:
        """For each document of the plan that was read, the values that its earlier version had in these columns."""
        values = planning.inherited(self.old, self.new, self.twin, columns)
        return {name: taken(pa.table({name: column}), self.plan.read)[0] for name, column in values.items()}

    def _stored_documents(self) -> Documents:
        """Only those that are as long as one that was read can have its text, so only they get a digest."""
        documents = self.stored.documents
        sizes = documents["tokens"].to_numpy()
        may_match = np.isin(sizes, self.new["tokens"]) | (self.preparation.parser_cuts and len(self.new.facts) > 0)
        found = [digests(self.transaction, texts) for texts in self.stored.texts(np.flatnonzero(may_match))]
        digest = np.zeros(len(sizes), np.uint64)
        digest[may_match] = np.concatenate([digest[:0], *found])
        instances = self.transaction.table("ingest/file_instances", corpus=self.name)
        rows = np.searchsorted(documents["document"].to_numpy(), instances["document"].to_numpy())
        facts = {name: documents[name] for name in ("source", "name", "tokens")}
        facts |= {
            "file": self.sources.owners,
            "digest": digest,
            "instance": self._instances(instances, rows, len(sizes)),
        }
        return Documents(pa.table(facts), _metadata(documents))

    def _instances(self, instances: pa.Table, rows: np.ndarray, count: int) -> pa.Array:
        """For each of `count` documents, a description of its instance. `rows` are the instances' documents."""
        parts = [pc.utf8_lower(instances["target"]), pc.binary_join(instances["senses"], " ")]
        if not self.preparation.parser_cuts:
            parts.append(instances["start"].cast(pa.string()))
        numbers = np.full(count, NONE)
        numbers[rows] = np.arange(len(rows))
        return taken(pa.table({"instance": pc.binary_join_element_wise(*parts, "\t")}), numbers)[0]

    def _outgoing(self, unread: Collection[str]) -> np.ndarray:
        """Whether each stored document gives way to what was read."""
        owners, given = self.old["file"], self.sources.given
        is_outgoing = np.isin(owners, [file.number for file in given.values() if not file.only_members]) | self.replace

        def is_from(file: GivenFile, member: str) -> np.ndarray:
            return (owners == file.number) & pc.ends_with(self.old.facts["source"], member).to_numpy()

        for file in given.values():
            for member in file.only_members:
                is_outgoing |= is_from(file, member)
        for source in unread:
            if failed := self.sources.file_of(source):
                is_outgoing &= ~is_from(failed, source.removeprefix(failed.name))
        return is_outgoing

    def _repeats(self, is_outgoing: np.ndarray, set_by_rules: Collection[str]) -> np.ndarray:
        """Whether each document that was read is skipped, because an earlier input has brought it."""
        old, new, sources = self.old, self.new, self.sources
        had_overlaps = [file.number for file in sources.given.values() if sources.files[file.number].overlaps]
        # A changed file gets all of its documents, unless some have been skipped before.
        whole = np.setdiff1d(old["file"][is_outgoing], had_overlaps)
        is_open = (self.twin == NONE) & ~np.isin(new["file"], whole)
        if had_overlaps:  # what was skipped before is skipped again, as long as another file holds it
            is_free = ~is_outgoing | (np.isin(np.arange(len(is_outgoing)), self.twin) & np.isin(old["file"], whole))
        else:  # the unchanged files of this input account for their own documents, so what repeats within it stays
            is_free = ~is_outgoing & ~np.isin(old["file"], list(sources.skipped))
        is_repeat = planning.repeats(old, new, is_free, is_open, set_by_rules)
        overlapping = set(np.unique(new["file"][is_repeat]))
        for file in sources.given.values():
            file.version.overlaps = file.number in overlapping
        for name, file in sources.given.items():
            if file.number in self.lookalikes and not is_repeat[new["file"] == file.number].all():
                log.warning(
                    "%s looks like another version of %s, and the corpus now has both. To keep only the new one, "
                    "run `corpusdb undo`, save it in the old one's place, and ingest it there.",
                    *(name, self.lookalikes[file.number]),
                )
        if is_repeat.any():
            log.warning("Documents skipped, as the corpus holds them already: %s.", f"{is_repeat.sum():,}")
        return is_repeat

    def _notes(self, is_outgoing: np.ndarray) -> list[str]:
        old = self.old
        before, now = Counter(old["file"][is_outgoing].tolist()), Counter(self.owners.tolist())
        updated = {name: file.number for name, file in self.sources.given.items() if file.number in before}
        if self.replace:
            has_gone = is_outgoing & ~np.isin(old["file"], list(updated.values()))
            has_gone[self.twin[self.twin != NONE]] = False
            gone = f"Documents that went, as they were not given again: {has_gone.sum():,}."
            return [f"{gone} `corpusdb undo` brings them back." if has_gone.any() else gone]
        counts = [f"{sum(each[number] for number in updated.values()):,}" for each in (before, now)]
        note = f"Updated in place: {listed(list(updated), 5)}. Documents before: {counts[0]}, and now: {counts[1]}."
        return [f"{note} `corpusdb undo` brings the earlier text back."] if updated else []

    def _batch(self, rows: np.ndarray) -> TokenBatch:
        """These documents of the plan, gathered from the stored shards and the batches that hold them."""
        stored, read, is_kept = self.plan.stored[rows], self.plan.read[rows], self.plan.is_kept[rows]
        shards, batches = self.stored.shard_of(stored), at(self.new["batch"], read)
        parts: list[tuple[np.ndarray, TokenBatch]] = []
        for shard in np.unique(shards[read == NONE]):
            chosen = np.flatnonzero((read == NONE) & (shards == shard))
            parts.append((chosen, self.stored.batch(shard, stored[chosen])))
        for number in np.unique(batches[read != NONE]):
            batch, own_rows = self.waiting[number], self.new["row"][read]
            if len(chosen := np.flatnonzero((batches == number) & ~is_kept)):
                parts.append((chosen, self.preparation.annotated(batch.select(own_rows[chosen]))))
            for shard in np.unique(shards[(batches == number) & is_kept]):
                chosen = np.flatnonzero((batches == number) & is_kept & (shards == shard))
                tokens = self.stored.batch(shard, stored[chosen])
                parts.append((chosen, replace(tokens, documents=batch.documents.take(own_rows[chosen]))))
        if len(parts) == 1:
            return parts[0][1]
        order = np.argsort(np.concatenate([chosen for chosen, _ in parts]))
        return TokenBatch.concatenated([batch for _, batch in parts]).select(order)


_NO_FACTS = pa.schema(
    {"file": pa.int64(), "source": pa.string(), "name": pa.string(), "tokens": pa.int64(), "digest": pa.uint64()}
    | {"instance": pa.string(), "is_part": pa.bool_(), "is_plain": pa.bool_(), "batch": pa.int64(), "row": pa.int64()}
).empty_table()


def _metadata(documents: pa.Table) -> pa.Table:
    return documents.select(
        [name for name in documents.column_names if name not in ("document", "start", "tokens", "source", "name")]
    )
