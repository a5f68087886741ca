"""manifest.json: the list of files that make up one state of a database."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from corpusdb.errors import CorpusdbError

FORMAT = 1


@dataclass(frozen=True)
class File:
    """A Parquet file. `columns` gives the SQL type of each column that the user's data added to the table."""

    path: str
    size: int
    sha256: str
    columns: dict[str, str] = field(default_factory=dict)


@dataclass
class Entry:
    """One corpus, space, set of labels or set of results: facts about it, and its files by table."""

    info: dict[str, Any] = field(default_factory=dict)
    files: dict[str, list[File]] = field(default_factory=dict)


@dataclass
class Manifest:
    corpora: dict[str, Entry] = field(default_factory=dict)
    spaces: dict[str, Entry] = field(default_factory=dict)
    labels: dict[str, Entry] = field(default_factory=dict)
    results: dict[str, Entry] = field(default_factory=dict)
    # Ids are unique across corpora and never reused, so a join needs no `corpus`.
    next_id: dict[str, int] = field(
        default_factory=lambda: dict.fromkeys(("document", "sentence", "position", "type"), 0)
    )
    # Files of earlier states, kept until no reader is left.
    retired: list[str] = field(default_factory=list)

    @property
    def sections(self) -> dict[str, dict[str, Entry]]:
        return {"corpora": self.corpora, "spaces": self.spaces, "labels": self.labels, "results": self.results}

    def files(self) -> Iterator[File]:
        for section in self.sections.values():
            for entry in section.values():
                for files in entry.files.values():
                    yield from files

    def take_ids(self, kind: str, count: int) -> int:
        """Reserve `count` ids, and return the first."""
        self.next_id[kind] += count
        return self.next_id[kind] - count

    def corpus_name(self, name: str | None) -> str:
        """The corpus meant: the one named, or the only one."""
        return _choose(self.corpora, name, "corpus", "Add one with `corpusdb ingest`.")

    def space_name(self, name: str | None) -> str:
        """The space meant: the one named, or the only one that was not built to serve another command."""
        own = [name for name, space in self.spaces.items() if "built_from" not in space.info]
        if name is None and len(own) == 1:
            return own[0]
        return _choose(self.spaces, name, "space", "Make one with `corpusdb count`.")

    def corpus_state(self, name: str) -> dict[str, Any]:
        """What a space records of the corpus that it was counted from."""
        corpus = self.corpora[name]
        shards = len(corpus.files.get("tokens", []))
        return {"corpus": name, "corpus_id": corpus.info["id"], "shards": shards, "tokens": corpus.info["tokens"]}

    def is_stale(self, space: str) -> bool:
        """Whether the space's corpus has grown or been replaced since it was counted."""
        info = self.spaces[space].info
        return info.get("corpus") in self.corpora and not self.corpus_state(info["corpus"]).items() <= info.items()

    def encode(self) -> bytes:
        return _seal({"format": FORMAT, **asdict(self)})

    @classmethod
    def decode(cls, content: bytes, source: object) -> "Manifest":
        damaged = CorpusdbError(f"{source} is damaged, or is not corpusdb's. Restore it from a backup.")
        try:
            fields = json.loads(content)
            version = fields["format"]
            if version > FORMAT:
                raise CorpusdbError(
                    f"{source} has format {version}, which is newer than this corpusdb reads ({FORMAT}). "
                    "Upgrade corpusdb."
                )
            del fields["sha256"]
        except (ValueError, KeyError, TypeError) as error:
            raise damaged from error
        if _seal(fields) != content.replace(b"\r\n", b"\n"):
            raise damaged
        manifest = cls(next_id=fields["next_id"], retired=fields["retired"])
        for name, section in manifest.sections.items():
            for key, entry in fields[name].items():
                files = {table: [File(**file) for file in files] for table, files in entry["files"].items()}
                section[key] = Entry(entry["info"], files)
        return manifest


def check_name(name: str, kind: str) -> None:
    if not name.strip() or not name.isprintable():
        raise CorpusdbError(f"{name!r} cannot name a {kind}. Use printable characters, and at least one.")


def _seal(fields: dict[str, Any]) -> bytes:
    digest = hashlib.sha256(json.dumps(fields).encode()).hexdigest()
    return json.dumps({**fields, "sha256": digest}, indent=1).encode() + b"\n"


def _choose(entries: Mapping[str, Entry], name: str | None, kind: str, how_to_make: str) -> str:
    if name is None and len(entries) == 1:
        return next(iter(entries))
    if name is not None and name in entries:
        return name
    missing = f"There is no {kind} {name!r}." if name else f"This database has no {kind}."
    if not entries:
        raise CorpusdbError(f"{missing} {how_to_make}")
    choices = ", ".join(entries)
    raise CorpusdbError(f"{missing} Choose from: {choices}." if name else f"Choose a {kind} with --{kind}: {choices}.")
