"""Track the files that a corpus was read from, and recognise an input file as unchanged, a copy or a new version."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePath

import numpy as np
import pyarrow as pa

from corpusdb.ingest.pairing import NONE, group_numbers, runs
from corpusdb.ingest.stored import StoredCorpus
from corpusdb.progress import log
from corpusdb.readers.batch import stacked
from corpusdb.readers.files import find_files, is_on_disk
from corpusdb.readers.notes import Notes, listed
from corpusdb.readers.source import printable_name, source_name
from corpusdb.store.folder import sha256_of
from corpusdb.store.transaction import Transaction

_ARCHIVE_MEMBER = re.compile(r"(?i)(?<=\.)(zip|tar|tgz|tbz2|txz|gz|bz2|xz)[/\\].*")


@dataclass(eq=False)
class SourceFile:
    """The record of one ingested file, in the table `sources`. Before format 3 it had only the two digests.

    key_sha256:  the digest of the --key file that it was read with.
    overlaps:    some of its documents were skipped, as other files had brought them.
    bad_members: for an archive, the files in it that could not be read, such as /letters/a.txt.
    """

    path_sha256: str
    content_sha256: str
    path: str | None = None
    key_sha256: str | None = None
    overlaps: bool = False
    bad_members: list[str] = field(default_factory=list)


@dataclass(eq=False)
class GivenFile:
    """An input file of this ingest. `number` is its index in `Sources.files`, shared with its earlier version."""

    path: Path
    version: SourceFile
    number: int = NONE
    is_known: bool = False  # the corpus has read a file in its place, or one with its content
    has_same_content: bool = False
    is_renamed: bool = False
    only_members: Sequence[str] = ()  # what an earlier ingest could not read of this same archive

    @property
    def name(self) -> str:
        return source_name(self.path)

    @property
    def folder(self) -> Path:
        return Path(self.version.path or "").parent


class Sources:
    """Matches the input files of an ingest with the files that the corpus has already.

    files:   the stored files, and then the new ones.
    owners:  for each stored document, its file's number, or NONE if that is not known.
    given:   the files to read, by the `source` that their documents get.
    doubled: the numbers of the files that are stored in several versions, as was possible before format 3.
    moves:   the old and the new folder of each unchanged file that has moved.
    skipped: the numbers of the stored files that were given again, unchanged.
    """

    def __init__(self, stored: StoredCorpus, paths: Sequence[Path], key: Path | None, *, replace: bool) -> None:
        self.stored, self.replace = stored, replace
        self.files: list[SourceFile] = []
        self.owners = np.full(len(stored.documents), NONE)
        self.given: dict[str, GivenFile] = {}
        self.skipped: set[int] = set()
        self.doubled: list[int] = []
        self.moves: set[tuple[Path, Path]] = set()
        self._load()
        self.by_file_name = self._runs_by_file_name()
        key_sha256 = _digest(key) if key else None
        given = [GivenFile(path, _version(path, key_sha256)) for path in paths if is_on_disk(path)]
        self._match(given)
        self._choose(given)

    @property
    def given_numbers(self) -> list[int]:
        return [file.number for file in self.given.values()]

    def file_of(self, source: str) -> GivenFile | None:
        """The input file for a document's `source`: the file itself, or the archive that holds it."""
        name = next((name for name in _with_parents(source) if name in self.given), None)
        return self.given[name] if name else None

    def numbers(self, sources: pa.ChunkedArray) -> np.ndarray:
        """The number of the input file for each document's `source`, or NONE for a pipe or a data frame."""
        distinct = sources.combine_chunks().dictionary_encode()
        files = map(self.file_of, distinct.dictionary.to_pylist())
        return np.array([file.number if file else NONE for file in files], int)[distinct.indices.to_numpy()]

    def is_wanted(self, source: str) -> bool:
        """Whether to read a file. False only for archive members that an earlier ingest has read already."""
        file = self.file_of(source)
        if not (file and file.only_members):
            return True
        members = [file.name + member for member in file.only_members]
        return any(source in _with_parents(member) or member in _with_parents(source) for member in members)

    def staying_documents(self) -> pa.Table:
        """The stored documents of the files that are not read again."""
        return self.stored.documents.filter(~np.isin(self.owners, self.given_numbers))

    def save(self, transaction: Transaction, corpus: str, owners: np.ndarray, notes: Notes) -> None:
        """Write the table of ingested files, `sources`. `owners` has each document's file number.

        A file that could not be read is left out, so that a later ingest tries it again.
        """
        for error in notes.failures:
            if failed := self.file_of(error.source):
                failed.version.bad_members.append(error.source.removeprefix(failed.name))
        left_out = notes.left_out
        read = {file.number: file.version for name, file in self.given.items() if name not in left_out}
        ids = StoredCorpus.of(transaction, corpus).documents["document"].to_numpy()
        spans: dict[int, list[int]] = defaultdict(list)
        for start, stop in runs(owners):
            spans[owners[start]] += [ids[start], ids[stop - 1]]
        had_documents = set(np.unique(self.owners))
        # A file that brought no document is remembered too, so that it is not read again.
        rows = [
            asdict(read.get(number, file)) | {"documents": spans[number]}
            for number, file in enumerate(self.files)
            if number in read
            or spans[number]
            or (file.content_sha256 and not self.replace and number not in had_documents)
        ]
        files = transaction.manifest.corpora[corpus].files
        files.pop("sources", None)
        if rows:
            files["sources"] = [transaction.save("sources", pa.Table.from_pylist(rows, _SCHEMA))]

    def path_of(self, run: range) -> Path:
        """The last known path of the file that these rows of stored documents came from."""
        path = self.files[self.owners[run.start]].path if self.owners[run.start] != NONE else None
        return Path(path or _ARCHIVE_MEMBER.sub(r"\1", self.stored.documents["source"][run.start].as_py()))

    def candidates(self, file: GivenFile, taken: set[int]) -> list[range]:
        """Ranges of stored documents that may be an earlier version of `file`, as their file had the same name.

        taken: the numbers of the stored files to rule out, as they are matched already.
        """
        found = [run for run in self.by_file_name.get(file.path.name, []) if self.owners[run.start] not in taken]
        if not file.is_known:  # a file of the same name that is still in its place is another file
            paths = {run: self.path_of(run) for run in found}
            return [run for run, path in paths.items() if self.replace or not path.exists() or path.samefile(file.path)]
        if self.files[file.number].path is not None:
            return []
        # Before format 3, documents kept only the path as it was typed. Prefer those whose path ends the file's.
        found, parts = [run for run in found if self.owners[run.start] == NONE], file.path.absolute().parts
        typed = {run: [part for part in self.path_of(run).parts if part != ".."] for run in found}
        return [run for run in found if list(parts[-len(typed[run]) :]) == typed[run]] or found

    def adopt(self, run: range, number: int) -> None:
        """Assign a range of stored documents, and all others from the same file, to the file `number`."""
        earlier = self.owners[run.start]
        if earlier == NONE:
            self.owners[run.start : run.stop] = number
        else:
            self.owners[self.owners == earlier] = number
            self.files[number].overlaps, self.files[earlier].content_sha256 = self.files[earlier].overlaps, ""

    def _load(self) -> None:
        tables = [self.stored.read("sources", number) for number in range(len(self.stored.files.get("sources", [])))]
        ids = self.stored.documents["document"].to_numpy()
        for row in stacked([_SCHEMA.empty_table(), *tables]).to_pylist():
            for first, last in np.searchsorted(ids, row.pop("documents") or []).reshape(-1, 2):
                self.owners[first : last + 1] = len(self.files)
            self.files.append(SourceFile(**{name: value for name, value in row.items() if value is not None}))

    def _runs_by_file_name(self) -> dict[str, list[range]]:
        """Map each file name, without its folder, to the ranges of stored documents that came from such a file."""
        found: dict[str, list[range]] = defaultdict(list)
        for start, stop in runs(self.owners):
            if self.owners[start] != NONE:
                found[self.path_of(range(start, stop)).name].append(range(start, stop))
                continue
            # Before format 3 only `source` told files apart, and two may have been given by one relative path.
            rows = self.stored.documents.slice(start, stop - start)
            sources, names = rows["source"].to_pylist(), rows["name"].to_pylist()
            paths = [_ARCHIVE_MEMBER.sub(r"\1", source) for source in sources]
            is_whole_file = [name and PurePath(path).stem == name for path, name in zip(paths, names, strict=True)]
            keys = pa.table({"path": paths, "whole": np.cumsum(np.array(is_whole_file, bool))})
            for first, end in runs(group_numbers(keys)):
                found[PurePath(paths[first]).name].append(range(start + first, start + end))
        return found

    def _match(self, given: list[GivenFile]) -> None:
        """Match each input file to the stored file with its path, or else to an unclaimed one with its content."""
        by_path, by_content = defaultdict(list), defaultdict(list)
        for number, file in enumerate(self.files):
            by_path[file.path_sha256].append(number)
        placed = {number for file in given for number in by_path[file.version.path_sha256]}
        for number, file in enumerate(self.files):
            if number not in placed:
                by_content[file.content_sha256].append(number)
        for each in given:
            version = each.version
            in_place, copies = by_path[version.path_sha256], by_content[version.content_sha256]
            each.is_known = bool(in_place or copies)
            each.number = in_place[-1] if in_place else copies.pop(0) if copies else len(self.files)
            for number in in_place[:-1]:
                self.files[number].content_sha256 = ""  # an older version, which is forgotten
                self.doubled.append(each.number)
            if not each.is_known:
                self.files.append(SourceFile("", ""))
                continue
            earlier = self.files[each.number]
            each.has_same_content = earlier.content_sha256 == version.content_sha256
            if earlier.path is None and len(found := self.candidates(each, set())) == 1:
                earlier.path = version.path if in_place else str(self.path_of(found[0]))
                self.adopt(found[0], each.number)
            if not in_place and earlier.path and not (before := Path(earlier.path)).exists():
                earlier.path_sha256, earlier.path = version.path_sha256, version.path
                self.moves.add((before.parent, each.folder))
                # Metadata may come from its name or folder, so read it again, unless the whole folder just moved.
                each.is_renamed = before.name != each.path.name or (before.parent.exists() and before.is_absolute())

    def _choose(self, given: list[GivenFile]) -> None:
        """Settle which of the given files are read, and which are skipped."""
        skipped, is_any_edited = [], any(each.is_known and not each.has_same_content for each in given)
        for each in given:
            earlier, key = self.files[each.number], each.version.key_sha256
            # Documents skipped as duplicates may now be missing, if an edited file has lost them.
            is_outdated = (
                each.is_renamed or key not in (None, earlier.key_sha256) or (earlier.overlaps and is_any_edited)
            )
            is_unchanged = each.has_same_content and not (is_outdated or self.replace)
            if is_unchanged and not earlier.bad_members:
                self.skipped.add(each.number)
                skipped.append(each.name)
            else:
                each.only_members = earlier.bad_members if is_unchanged else ()
                self.given[each.name] = each
        if skipped:
            log.warning("Skipped, as the corpus holds it already: %s. --replace reads it anew.", listed(skipped, 1))
        earlier_keys = {name: self.files[each.number].key_sha256 for name, each in self.given.items()}
        if keyless := [name for name, key in earlier_keys.items() if key and not self.given[name].version.key_sha256]:
            log.warning("Now read without its --key, so its senses go: %s. Add --key again.", listed(keyless, 1))


_SCHEMA = pa.schema(
    dict.fromkeys(("path_sha256", "content_sha256", "path", "key_sha256"), pa.string())
    | {"overlaps": pa.bool_(), "bad_members": pa.list_(pa.string()), "documents": pa.list_(pa.int64())}
)


def _version(path: Path, key_sha256: str | None) -> SourceFile:
    place = os.path.normpath(path.absolute())
    return SourceFile(hashlib.sha256(os.fsencode(place)).hexdigest(), _digest(path), printable_name(place), key_sha256)


def _digest(path: Path) -> str:
    """The SHA-256 of a file's content, or of all the files in a folder. "unreadable" if it cannot be read."""
    try:
        if path.is_dir():
            return hashlib.sha256("".join(map(sha256_of, find_files([path]))).encode()).hexdigest()
        return sha256_of(path) if is_on_disk(path) else "unreadable"
    except OSError:  # the reader reports it
        return "unreadable"


def _with_parents(source: str) -> Iterator[str]:
    """Yield a path and each of its parents: a.zip/b/c.txt, then a.zip/b, then a.zip."""
    yield source
    yield from (source[: slash.start()] for slash in reversed(list(re.finditer(r"[/\\]", source))))
