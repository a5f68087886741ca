"""manifest.json: the list of files that make up one state of a database."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from corpusdb.errors import CorpusdbError
from corpusdb.store.entries import CacheInfo, Entry, File, Step
from corpusdb.store.migrations import FORMAT, migrated
from corpusdb.store.schema.corpora import CorpusInfo
from corpusdb.store.schema.dictionaries import DictionaryInfo
from corpusdb.store.schema.senses import LabelsInfo, SensesInfo
from corpusdb.store.schema.spaces import SpaceInfo

_SECTIONS = ("corpora", "spaces", "labels", "senses", "dictionaries", "results", "caches", "indexes")


class DamagedManifestError(CorpusdbError):
    def __init__(self, source: object) -> None:
        super().__init__(f"{source} is damaged or missing. Restore it with `corpusdb undo`, or from a backup.")


@dataclass
class Manifest:
    corpora: dict[str, Entry[CorpusInfo]] = field(default_factory=dict)
    spaces: dict[str, Entry[SpaceInfo]] = field(default_factory=dict)
    labels: dict[str, Entry[LabelsInfo]] = field(default_factory=dict)
    senses: dict[str, Entry[SensesInfo]] = field(default_factory=dict)
    dictionaries: dict[str, Entry[DictionaryInfo]] = field(default_factory=dict)
    results: dict[str, Entry[dict[str, Any]]] = field(default_factory=dict)
    caches: dict[str, Entry[CacheInfo]] = field(default_factory=dict)
    indexes: dict[str, Entry[dict[str, Any]]] = field(default_factory=dict)  # by the path of a file of tokens
    # Ids are unique across corpora and never reused, so a join needs no `corpus`.
    next_id: dict[str, int] = field(
        default_factory=lambda: dict.fromkeys(("document", "sentence", "position", "type", "step"), 0)
    )
    version: int = 0  # rises with every commit
    history: list[Step] = field(default_factory=list)
    undone: list[Step] = field(default_factory=list)  # the steps that `redo` can bring back, the next one last
    unverified: list[str] = field(default_factory=list)  # the corpora that were parsed in format 2: see shards.py
    retired: list[str] = field(default_factory=list)  # files to delete once no reader is left
    compacted: dict[str, str] = field(default_factory=dict)  # the digest after `compact`, to the fingerprint before it
    unknown: dict[str, Any] = field(default_factory=dict)  # what a later release has added

    @property
    def sections(self) -> dict[str, dict[str, Entry[Any]]]:
        """Each group of entries, those of later releases included."""
        return {name: getattr(self, name) for name in _SECTIONS} | {
            name: value for name, value in self.unknown.items() if _holds(value, Entry)
        }

    def files(self) -> Iterator[File]:
        """The files of this state."""
        for section in self.sections.values():
            for entry in section.values():
                for files in entry.files.values():
                    yield from files

    @property
    def fingerprint(self) -> str:
        """A short name for this state of the user's data. It is the same in a copy, and after `compact`."""
        digest = self.digest()
        return self.compacted.get(digest, digest)

    def digest(self) -> str:
        """A hash of the files that results depend on: not caches, nor the scores that experiments have saved."""
        contents = sorted(
            (section, name, table, entry.info.get("language") or "", [file.sha256 for file in files])
            for section, entries in self.sections.items()
            if section not in ("results", "caches", "indexes")
            for name, entry in entries.items()
            if "built_from" not in entry.info
            for table, files in entry.files.items()
            if files
        )
        named = [(name, each.info["subcorpora"]) for name, each in self.corpora.items() if each.info.get("subcorpora")]
        return hashlib.sha256(json.dumps([*contents, *named]).encode()).hexdigest()[:16]

    def kept_files(self) -> dict[str, File]:
        """Every file that must stay on disk, by path: the current files, and those that `undo` and `redo` need."""
        dropped = (file for step in (*self.history, *self.undone) for file in step.dropped)
        return {file.path: file for file in (*self.files(), *dropped)}

    def kept_versions(self) -> set[int]:
        """The versions that undo and redo can go to, and this one. Format 1, which is version 0, kept no copy."""
        versions = [*(step.before for step in self.history), *(step.after for step in self.undone)]
        return {version for version in (*versions, self.version or None) if version is not None}

    def take_ids(self, kind: str, count: int) -> int:
        """Reserve `count` ids, and return the first."""
        self.next_id[kind] += count
        return self.next_id[kind] - count

    def corpus_name(self, name: str | None) -> str:
        """The name of the corpus to use: `name` if it exists, or for None the only corpus."""
        return _choose(self.corpora, name, "corpus", "Add one with `corpusdb ingest`.")

    def space_name(self, name: str | None) -> str:
        """The name of the space to use: `name` if it exists, or for None the only one that the user has made."""
        own = [name for name, space in self.spaces.items() if "built_from" not in space.info]
        if name is None and len(own) == 1:
            return own[0]
        return _choose(self.spaces, name, "space", "Make one with `corpusdb count`.")

    def dictionary_name(self, name: str) -> str:
        """`name`, if an imported dictionary has it."""
        return _choose(self.dictionaries, name, "dictionary", "Add one with `corpusdb import-dictionary`.")

    def counted_spaces(self, corpus: str | None = None) -> list[str]:
        """The spaces of counts that the user has made, from this corpus or from any."""
        own = {name: space.info for name, space in self.spaces.items() if "built_from" not in space.info}
        return [name for name, info in own.items() if info["kind"] != "dense" and corpus in (None, info["corpus"])]

    def corpus_state(self, name: str) -> dict[str, Any]:
        """A corpus's name, id and size, which a space records so that it can tell when it is stale."""
        corpus = self.corpora[name]
        return {"corpus": name, "corpus_id": corpus.info["id"], "tokens": corpus.info["tokens"]}

    def is_stale(self, space: str) -> bool:
        """Whether the space's corpus has changed since it was counted."""
        info = self.spaces[space].info
        if info.get("corpus") not in self.corpora:
            return False
        return info.get("is_outdated", False) or not self.corpus_state(info["corpus"]).items() <= info.items()

    def replace_files(self, corpus: str, files: Mapping[str, list[File]]) -> None:
        """Give some of a corpus's tables new files, with the same ids and positions. Labels and caches stay.

        Spaces that were counted from the old files become stale, or are deleted if a command built them as a cache.
        New metadata affects only the spaces of subcorpora. New lemmas do not affect window spaces of plain words.
        """
        self.corpora[corpus].files.update(files)
        for name, space in list(self.spaces.items()):
            if space.info.get("corpus") == corpus and files.keys() & _tables_read(space.info["settings"]):
                space.info["is_outdated"] = True
                if "built_from" in space.info:
                    del self.spaces[name]

    def encode(self) -> bytes:
        fields = {"format": FORMAT, **_as_fields(self)}
        return _with_checksum(json.loads(json.dumps(fields, default=_as_fields)))

    @classmethod
    def decode(cls, content: bytes, source: object) -> "Manifest":
        """Read a manifest of any format so far. `source` names it in an error."""
        try:
            fields = json.loads(content)
            if fields["format"] > FORMAT:
                raise CorpusdbError(
                    f"{source} has format {fields['format']}, which is newer than this corpusdb reads ({FORMAT}). "
                    "Upgrade corpusdb."
                )
            del fields["sha256"]
        except (ValueError, KeyError, TypeError) as error:
            raise DamagedManifestError(source) from error
        if _with_checksum(fields) != content.replace(b"\r\n", b"\n"):
            raise DamagedManifestError(source)
        fields = migrated(fields)
        for name, section in fields.items():
            if _holds(section, dict) and all({"info", "files"} <= entry.keys() for entry in section.values()):
                fields[name] = {key: _entry(entry) for key, entry in section.items()}
        for name in ("history", "undone"):
            fields[name] = [_build(Step, step, dropped=_files(step["dropped"])) for step in fields[name]]
        return _build(cls, fields)


def check_name(name: str, kind: str) -> None:
    if not name.strip() or not name.isprintable():
        raise CorpusdbError(f"{name!r} cannot name a {kind}. Use printable characters, and at least one.")


def _tables_read(settings: dict[str, Any]) -> set[str]:
    """The corpus tables that make a space with these settings stale if they are rewritten."""
    is_annotated = settings.get("unit", "word") != "word"
    return {
        "spellings",
        *(["documents", "sentences"] if settings.get("where") is not None else []),
        *(["sentences"] if settings.get("within_sentence") else []),
        *(["types", "tokens"] if is_annotated else []),
    }


def _holds(section: object, kind: type) -> bool:
    return isinstance(section, dict) and all(isinstance(value, kind) for value in section.values())


def _entry(fields: dict[str, Any]) -> Entry[Any]:
    return _build(Entry, fields, files={table: _files(files) for table, files in fields["files"].items()})


def _files(files: list[dict[str, Any]]) -> list[File]:
    return [_build(File, file) for file in files]


def _build(kind: Any, fields: dict[str, Any], **built: object) -> Any:
    """Build a dataclass from JSON. Fields that this release does not know are kept in its `unknown`."""
    known = {name: value for name, value in fields.items() if name in kind.__dataclass_fields__ and name != "unknown"}
    return kind(**known | built, unknown={name: fields[name] for name in fields if name not in known})


def _as_fields(thing: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(thing).items() if name != "unknown"} | thing.unknown


def _with_checksum(fields: dict[str, Any]) -> bytes:
    digest = hashlib.sha256(json.dumps(fields).encode()).hexdigest()
    return json.dumps({**fields, "sha256": digest}, indent=1).encode() + b"\n"


def _choose(entries: Mapping[str, object], name: str | None, kind: str, how_to_make: str) -> str:
    if name is None and len(entries) == 1:
        return next(iter(entries))
    if name is not None and name in entries:
        return name
    missing = f"There is no {kind} {name!r}." if name else f"This database has no {kind}."
    if not entries:
        raise CorpusdbError(f"{missing} {how_to_make}")
    choices = ", ".join(entries)
    raise CorpusdbError(f"{missing} Choose from: {choices}." if name else f"Choose a {kind} with --{kind}: {choices}.")
