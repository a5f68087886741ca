"""Write entries to a file, in the format that its name ends in."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq

from corpusdb.dictionary.model import Entry, Title, walk
from corpusdb.dictionary.registry import FORMATS, Format
from corpusdb.dictionary.rows import as_entries
from corpusdb.errors import CorpusdbError
from corpusdb.files import whole_file
from corpusdb.progress import progress
from corpusdb.senses.outputs import output_path
from corpusdb.store.session import Session
from corpusdb.table import Table

_WRITTEN = {format.ending: format for format in FORMATS if format.write}
_BATCH_ROWS = 5_000


@dataclass(frozen=True)
class Output:
    """A file to write a dictionary to."""

    path: Path
    format: Format

    @classmethod
    def of(cls, file: str | Path, overwrite: bool) -> "Output":
        """Check the file's name, before the work begins. An existing file needs `overwrite`."""
        advice = f"They give {', '.join(format.name for format in _WRITTEN.values())}."
        path = output_path(file, list(_WRITTEN), advice, overwrite)
        assert path
        return cls(path, _WRITTEN[path.suffix.lower()])

    def write(self, entries: Iterable[Entry], title: Title) -> Table:
        """Write the whole file or none of it, and count what it holds. Subentries must follow their main entry."""
        counts = Counter(entries=0, senses=0)

        def counted() -> Iterator[Entry]:
            for entry in entries:
                counts.update(entries=1, senses=sum(1 for _ in walk(entry.senses)))
                yield entry

        assert self.format.write
        try:
            with whole_file(self.path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
                self.format.write(counted(), title, file)
        except RecursionError as error:
            raise CorpusdbError("Some subsenses are nested too deeply to be written. Check their parents.") from error
        lacks = f" It has no place for {self.format.lacks}." if self.format.lacks else ""
        return Table([{"file": str(self.path), **counts}], [f"Wrote {self.path} as {self.format.name}.{lacks}"])


def export_imported(session: Session, name: str, output: Output) -> Table:
    """Write the dictionary that was imported under `name`, without holding it in memory."""
    info = session.manifest.dictionaries[session.manifest.dictionary_name(name)].info
    ((details, entry_details),) = session.rows("dictionary/export/details", dictionary=name)
    title = Title(name, next(iter(info["languages"]), None), details, entry_details)
    with tempfile.TemporaryDirectory() as folder:
        session.copy("dictionary/export/ordered", path := Path(folder) / "ordered.parquet", dictionary=name)
        with pq.ParquetFile(path) as file, progress("Writing", file.metadata.num_rows) as advance:

            def rows() -> Iterator[dict[str, object]]:
                for batch in file.iter_batches(_BATCH_ROWS):
                    yield from batch.to_pylist()
                    advance(len(batch))

            return output.write(as_entries(rows()), title)
