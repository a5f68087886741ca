"""Compare newly read documents with a corpus's stored ones, and plan which to keep, replace or add."""

from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.ingest import planning
from corpusdb.ingest.metadata import columns_of, rules_of
from corpusdb.ingest.pairing import NONE, at, digests, document_texts, is_part, taken
from corpusdb.ingest.planning import Documents, Plan
from corpusdb.ingest.resemblance import Resemblance
from corpusdb.ingest.rules import Preparation
from corpusdb.ingest.sources import GivenFile, Sources
from corpusdb.progress import log
from corpusdb.readers.batch import Batch, TextBatch, stacked
from corpusdb.readers.notes import Notes, listed
from corpusdb.readers.spool import Spool
from corpusdb.store.transaction import Transaction


class Comparison:
    """Compares incoming documents with the stored ones, and makes a `plan` of the result. It changes nothing.

    batches:     the incoming batches, kept on disk in `spool` until they are written.
    old, new:    the stored documents, and the incoming ones.
    is_outgoing: for each old document, whether the incoming ones replace it.
    twin:        for each new document, the row of the replaced document that has the same text, or NONE.
    first_shard: the first shard that must be written again. For an append, the number of shards.
    """

    def __init__(
        self,
        transaction: Transaction,
        name: str,
        sources: Sources,
        preparation: Preparation,
        batches: Iterable[Batch],
        notes: Notes,
        spool: Spool[Batch],
    ) -> None:
        self.transaction, self.name, self.sources, self.preparation = transaction, name, sources, preparation
        self.stored, self.replace = sources.stored, sources.replace
        self.rules = rules_of(transaction.manifest.corpora[name])
        self.batches, resemblance = spool, Resemblance(sources)
        self.new = self._read(batches, resemblance)
        self.lookalikes = resemblance.decide()
        self.old = self._stored_documents()
        self.is_outgoing = self._outgoing(notes.left_out)
        self.twin = planning.twins(self.old, self.new, self.is_outgoing, replace=self.replace)
        self.plan = self._plan()
        self.is_append = self.plan.unchanged == len(self.old.facts) and not self.replace
        # If documents only go, the last one that stays is written again, so that the types are counted anew.
        first_change = 0 if self.replace else min(self.plan.unchanged, max(len(self.plan.read) - 1, 0))
        self.first_shard = int(self.stored.shard_of(np.array(len(self.old.facts) if self.is_append else first_change)))

    @property
    def is_added(self) -> np.ndarray:
        """For each document of the planned corpus, whether it is reported to the user as added."""
        return self.plan.is_read if self.replace else self.plan.stored == NONE

    def inherited(self, columns: Collection[str]) -> dict[str, pa.ChunkedArray]:
        """The metadata in these columns that each re-read document had before, in the planned corpus's order."""
        values = planning.inherited(self.old, self.new, self.twin, columns)
        return {name: taken(pa.table({name: column}), self.plan.read)[0] for name, column in values.items()}

    def notes(self) -> list[str]:
        """Messages that tell the user which stored documents are removed or updated."""
        old, is_outgoing = self.old, self.is_outgoing
        before, now = Counter(old["file"][is_outgoing].tolist()), Counter(self.plan.files.tolist())
        updated = {name: file.number for name, file in self.sources.given.items() if file.number in before}
        if self.replace:
            has_gone = is_outgoing & ~np.isin(old["file"], list(updated.values()))
            has_gone[self.twin[self.twin != NONE]] = False
            gone = f"Documents that went, as they were not given again: {has_gone.sum():,}."
            return [f"{gone} `corpusdb undo` brings them back." if has_gone.any() else gone]
        counts = [f"{sum(each[number] for number in updated.values()):,}" for each in (before, now)]
        note = f"Updated in place: {listed(list(updated), 5)}. Documents before: {counts[0]}, and now: {counts[1]}."
        return [f"{note} `corpusdb undo` brings the earlier text back."] if updated else []

    def _read(self, batches: Iterable[Batch], resemblance: Resemblance) -> Documents:
        facts, metadata = [_NO_FACTS], [_NO_FACTS.select(["source"])]
        for number, batch in enumerate(batches):
            tokenised = self.preparation.tokenised(batch)
            self.batches.append(batch if self.preparation.parser_cuts else tokenised)
            texts, files = document_texts(tokenised), self.sources.numbers(batch.documents["source"])
            resemblance.sample(files, texts)
            count = len(files)
            columns = {
                "file": files,
                "source": batch.documents["source"],
                "name": batch.documents["name"],
                "tokens": tokenised.sizes,
                "digest": digests(self.transaction, texts),
                "instance": self._instances(tokenised.instances, tokenised.instances["document"].to_numpy(), count),
                "is_part": is_part(batch.documents),
                "is_plain": np.full(count, isinstance(batch, TextBatch) and batch.passages is None),
                "batch": np.full(count, number),
                "row": np.arange(count),
            }
            facts.append(pa.table(columns, _NO_FACTS.schema))
            metadata.append(batch.documents)
        return Documents(pa.concat_tables(facts), _metadata(stacked(metadata)))

    def _plan(self) -> Plan:
        old, new, twin = self.old, self.new, self.twin
        # Stored tokens are reused only for plain running text. In other formats the annotation may have changed.
        twins = taken(old.facts, twin)
        is_cut_alike = pc.or_kleene(pc.equal(twins["tokens"], new.facts["tokens"]), self.preparation.parser_cuts)
        is_copied = self.preparation.is_as_stored & new["is_plain"] & new.facts["instance"].is_null().to_numpy()
        is_copied &= pc.and_(is_cut_alike, pc.equal(twins["file"], new.facts["file"])).fill_null(False).to_numpy()
        ruled = columns_of(self.rules, "unknown", "sheet", "from_name", "set")
        is_same = is_copied & planning.is_described_alike(old, new, twin, ruled) & (not self.replace)

        enters = np.ones(len(twin), bool) if self.replace else ~self._repeats()
        stored, read = planning.in_order(old, new, ~self.is_outgoing, enters, replace=self.replace)
        return Plan(
            stored=np.where(read == NONE, stored, at(twin, read)),
            read=np.where(at(is_same, read, True), NONE, read),
            files=np.where(read == NONE, at(old["file"], stored), at(new["file"], read)),
            has_stored_tokens=at(is_copied, read, True),
        )

    def _stored_documents(self) -> Documents:
        """Describe the stored documents for comparison. Only those as long as an incoming one need a digest."""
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
        """A comparable string for each document's instance, or null. `rows` has each instance's document."""
        parts = [pc.utf8_lower(instances["target"]), pc.binary_join(instances["senses"], " ")]
        if not self.preparation.parser_cuts:
            parts.append(instances["start"].cast(pa.string()))
        numbers = np.full(count, NONE)
        numbers[rows] = np.arange(len(rows))
        return taken(pa.table({"instance": pc.binary_join_element_wise(*parts, "\t")}), numbers)[0]

    def _outgoing(self, unread: Collection[str]) -> np.ndarray:
        """Whether each stored document is replaced by this ingest. Documents of the `unread` sources stay."""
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

    def _repeats(self) -> np.ndarray:
        """Whether each incoming document is skipped, because the corpus has it already from an earlier ingest."""
        old, new, sources, is_outgoing = self.old, self.new, self.sources, self.is_outgoing
        had_overlaps = [file.number for file in sources.given.values() if sources.files[file.number].overlaps]
        # A changed file gets all of its documents, unless some have been skipped before.
        whole = np.setdiff1d(old["file"][is_outgoing], had_overlaps)
        is_open = (self.twin == NONE) & ~np.isin(new["file"], whole)
        if had_overlaps:  # what was skipped before is skipped again, as long as another file holds it
            is_free = ~is_outgoing | (np.isin(np.arange(len(is_outgoing)), self.twin) & np.isin(old["file"], whole))
        else:  # unchanged files in this input are not matched against, so duplicates within the input stay
            is_free = ~is_outgoing & ~np.isin(old["file"], list(sources.skipped))
        is_repeat = planning.repeats(old, new, is_free, is_open, columns_of(self.rules, "sheet", "from_name", "set"))
        overlapping = set(np.unique(new["file"][is_repeat]))
        for file in sources.given.values():
            file.version.overlaps = file.number in overlapping
        for file, original in self.lookalikes.items():
            if not is_repeat[new["file"] == file.number].all():
                log.warning(
                    "%s looks like another version of %s, and the corpus now has both. To keep only the new one, "
                    "run `corpusdb undo`, save it in the old one's place, and ingest it there.",
                    *(file.name, original),
                )
        if is_repeat.any():
            log.warning("Documents skipped, as the corpus holds them already: %s.", f"{is_repeat.sum():,}")
        return is_repeat


_NO_FACTS = pa.schema(
    {"file": pa.int64(), "source": pa.string(), "name": pa.string(), "tokens": pa.int64(), "digest": pa.uint64()}
    | {"instance": pa.string(), "is_part": pa.bool_(), "is_plain": pa.bool_(), "batch": pa.int64(), "row": pa.int64()}
).empty_table()


def _metadata(documents: pa.Table) -> pa.Table:
    return documents.select(
        [name for name in documents.column_names if name not in ("document", "start", "tokens", "source", "name")]
    )
