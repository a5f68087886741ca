"""The check after an ingest: what looks wrong in the running text that was read, with a file and an example."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.arrays import ranges
from corpusdb.ingest.duplicates import NearDuplicates
from corpusdb.ingest.foreign import Languages
from corpusdb.languages import DEFAULT_LANGUAGE
from corpusdb.progress import log
from corpusdb.readers.batch import Batch, TextBatch
from corpusdb.readers.notes import Notes

SAMPLE_CHARACTERS = 4000  # from the start of each file
MIN_REPEATED_SHARE = 1e-5  # of the text. Less than this, such as two stubs in an encyclopedia, changes no count.
_AGAIN = "run `corpusdb undo`, and then the same ingest"
# The characters that the later bytes of UTF-8 become in Windows-1252 or Latin-1.
_LATER = r"[\x{80}-\x{bf}€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"


class _Sign(NamedTuple):
    """A file is doubtful if its sample has `least` matches of `pattern`, and `share` of as many as of `among`."""

    message: str
    pattern: str
    least: int = 3
    share: float = 0.02
    among: str = r"\S+"
    file_name: str = ""


_PLAIN_FILE = r"(?i)\.txt(?:\.\w+)?$|(?:^|[/\\])[^.]*$"  # which another format's reader can be told to read
_HTML = r"</[a-z]\w*>|<(?:br|p|hr|BR|P) ?/?>|<[a-z]+ [\w-]+=[\"']"
_MARKDOWN = r"\]\((?:https?:|[\w./]+\))|\*\*\pL[^*\n]*\*\*|(?m:^#{2,4} \pL)"
_OTHER_MARKUP = r"</[A-Z]+>|\\[a-z]{2,}[{\[]|\{\{\pL|\[\[\pL|\[/[a-z]+\]|\"\w+\": ?[\"\d\[{]|\d[.,]\d+ ?-->|\w; ?\}"
_MISREAD = rf"(?:[Â-ÅÎ-Ñ×-Ù]{_LATER}|â[€‚„†ˆ]{_LATER})+|(?:[à-é]{_LATER}{{2}}){{2,}}|[à-ÿ]{{5,}}|\pL�|�\pL"
# A word that begins with four consonants, or has signs, digits or capitals inside it.
_NO_WORD = (
    r"(?:^|\s)(?:(?i:[b-df-hj-np-tv-xz]{4})"
    r"|\S*(?:[\pL\d][#$%&*+<=>@\\^_`{|}~!?;][\pL\d]|\p{Ll}\p{Lu}|\pL\d\pL|[#$%&*+<=>@\\^`{|}~]{2}))"
)
_JUNK = "the text looks like junk, as in {example}. Run OCR on the PDF (`ocrmypdf --force-ocr`), and ingest it again."
_GARBLED = (
    f"letters look garbled, as in {{example}}. If you named an --encoding, {_AGAIN} with another, or with none. "
    "Otherwise the file was saved so: mend it, as with ftfy, and ingest it again."
)
_MARKUP = "markup is counted as words, as in {example}. To leave it out, "
_AS_FORMAT = _MARKUP + "run `corpusdb undo`, and ingest such files with --input-format "
# A file gets the message of the first sign that it has.
_SIGNS = [
    _Sign(_GARBLED, _MISREAD, least=1, share=0.4, among=r"[^\x00-\x7f]+"),
    _Sign(_AS_FORMAT + "html.", _HTML, least=2, file_name=_PLAIN_FILE),
    _Sign(_AS_FORMAT + "markdown.", _MARKDOWN, file_name=_PLAIN_FILE),
    _Sign(_MARKUP + "take it out of the file, and ingest it again.", f"{_HTML}|{_MARKDOWN}|{_OTHER_MARKUP}"),
    _Sign(_JUNK, r"\(cid:\d+\)|[\p{Co}\x01-\x08\x0e-\x1a]+", share=0.1),
    _Sign(_JUNK, _NO_WORD, least=5, share=0.25, file_name=r"(?i)\.pdf$"),
    _Sign(_GARBLED, r"(?:^|\s)\pL+\?\p{Ll}"),
]
_LABEL = re.compile(r"^[ \t]*([^\W\d][\w -]{1,25}):[ \t]+\S.{0,80}$", re.MULTILINE)


class Doubts:
    """Looks at the batches on their way into a corpus, and then says what it found. It changes no text.

    is_unique: documents that nearly repeat an earlier one are left out.
    """

    def __init__(self, language: str | None, is_unique: bool) -> None:
        self.language, self.is_unique = language, is_unique
        self.notes, self.duplicates, self.languages = Notes(), NearDuplicates(), Languages()
        self.labels: defaultdict[str, Counter[str]] = defaultdict(Counter)  # each label's frequency in each file
        self.starts: dict[str, str] = {}  # the first words of each file

    def watched(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        for batch in batches:
            # Labelled samples often use one text for several words.
            if isinstance(batch, TextBatch) and len(batch.texts) and not len(batch.instances):
                self._look_at(*self._samples(batch))
                rows = self.duplicates.add(batch)
                if self.is_unique and len(rows):
                    repeats = rows[self.duplicates.originals()[-len(rows) :] >= 0]
                    batch = batch.select(np.setdiff1d(np.arange(len(batch.documents)), repeats))
            if len(batch.documents):
                yield batch

    def report(self) -> None:
        self._note_labels()
        self._note_languages()
        self.notes.report()
        self._warn_of_duplicates()

    def _warn_of_duplicates(self) -> None:
        originals = self.duplicates.originals()
        if not len(repeats := np.flatnonzero(originals >= 0)):
            return
        documents = pa.concat_tables(self.duplicates.documents)
        sizes = documents["bytes"].to_numpy()
        if self.is_unique or sizes[repeats].sum() >= MIN_REPEATED_SHARE * sizes.sum():
            pair = documents.take([repeats[0], originals[repeats[0]]]).to_pylist()
            copy, original = (
                row["source"] + f" ({row['name']})" * ((row["name"] or "") not in row["source"]) for row in pair
            )
            outcome = "They were left out." if self.is_unique else f"To leave them out, {_AGAIN} with --unique."
            count = f"Documents that nearly repeat an earlier one: {len(repeats):,}."
            log.warning("%s %s is like %s. %s", count, copy, original, outcome)

    def _samples(self, batch: TextBatch) -> tuple[list[str], pa.Array]:
        """The files that begin in this batch, and the start of each one's text."""
        sources = batch.documents["source"].combine_chunks()
        sources = sources if batch.passages is None else sources.take(batch.passages["document"].to_numpy())
        runs = pc.run_end_encode(sources)
        ends, offsets = runs.run_ends.to_numpy(), np.append(0, np.cumsum(pc.binary_length(batch.texts).to_numpy()))
        is_new = np.array([name not in self.starts for name in runs.values.to_pylist()], bool)
        starts = np.append(0, ends[:-1])[is_new]
        counts = np.minimum(ends[is_new], np.searchsorted(offsets, offsets[starts] + SAMPLE_CHARACTERS)) - starts
        texts = pc.utf8_slice_codeunits(batch.texts.take(ranges(starts, counts)), 0, SAMPLE_CHARACTERS)
        by_file = pa.ListArray.from_arrays(np.append(0, np.cumsum(counts)), texts.cast(pa.string()))
        return runs.values.filter(is_new).to_pylist(), pc.binary_join(by_file, "\n")

    def _look_at(self, names: list[str], samples: pa.Array) -> None:
        if not names:
            return
        self.starts.update(zip(names, pc.utf8_slice_codeunits(samples, 0, 60).to_pylist(), strict=True))
        is_clean = np.ones(len(names), bool)
        for sign in _SIGNS:
            rows = np.flatnonzero([re.search(sign.file_name, name) is not None for name in names])
            counts = _count(samples.take(rows), sign.pattern)
            rows, counts = rows[counts >= sign.least], counts[counts >= sign.least]
            for row in rows[counts >= sign.share * _count(samples.take(rows), sign.among)]:
                start = pc.find_substring_regex(samples[row], sign.pattern).as_py()
                example = samples[row].as_py().encode()[max(0, start - 15) : start + 45].decode(errors="ignore")
                self.notes.add(names[row], sign.message, int(is_clean[row]), logging.WARNING, _quoted(example))
                is_clean[row] = False
        for row in np.flatnonzero(_count(samples, r"(?m)^[ \t]*\pL[\pL -]+:[ \t]")):
            for label in _LABEL.findall(samples[row].as_py()):
                self.labels[label][names[row]] += 1
        rows = np.flatnonzero(is_clean)
        self.languages.add([names[row] for row in rows], samples.take(rows))

    def _note_labels(self) -> None:
        """Warn if several labels stand in most of the files, or again and again in one."""
        common = {
            label: files
            for label, files in self.labels.items()
            if files.total() >= 3 and (2 * len(files) > len(self.starts) or max(files.values()) >= 5)
        }
        message = "labels such as {example} are counted as words. If they are not text, take them out and ingest again."
        for name, labels in Counter(name for files in common.values() for name in files).items():
            self.notes.add(
                name,
                message,
                labels > 1,
                logging.WARNING,
                ", ".join(_quoted(f"{label}:") for label in list(common)[:3]),
            )

    def _note_languages(self) -> None:
        if not self.language and (usual := self.languages.commonest()) != DEFAULT_LANGUAGE:
            log.info("The text looks like the language %s. For its rules, %s with --language %s.", usual, _AGAIN, usual)
        for name, kind in self.languages.others(self.language):
            if kind is None:
                self.notes.add(name, _JUNK, name.lower().endswith(".pdf"), logging.WARNING, _quoted(self.starts[name]))
                continue
            message = (
                f"unlike the corpus, the text seems to be in {kind}, as in {{example}}. "
                "To keep it apart, run `corpusdb undo`, and ingest it into a --corpus of its own."
            )
            self.notes.add(name, message, 1, logging.WARNING, _quoted(self.starts[name]))


def _count(texts: pa.Array, pattern: str) -> np.ndarray:
    return pc.count_substring_regex(texts, pattern).to_numpy() if len(texts) else np.zeros(0, int)


def _quoted(example: str) -> str:
    return repr(" ".join(example.split()))
