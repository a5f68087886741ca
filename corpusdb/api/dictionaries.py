"""Import and export dictionaries."""

from pathlib import Path
from typing import Annotated

from corpusdb import dictionary
from corpusdb.api import parameters as p
from corpusdb.api.base import Base
from corpusdb.options import Option, command
from corpusdb.table import Table


class Dictionaries(Base):
    @command(p.DICTIONARIES, "import-dictionary db examples/dictionary.csv --name small")
    def import_dictionary(
        self,
        file: Annotated[p.File, Option("A sheet with a row for each sense, compressed or not.", "FILE")],
        *,
        name: Annotated[str, Option("The name to save the dictionary under.", "DICTIONARY")],
        language: Annotated[str | None, Option("Keep only the headwords of this language.", "CODE")] = None,
        replace: Annotated[bool, Option("Replace the dictionary of that name.")] = False,
        encoding: p.Encoding = "utf-8",
    ) -> Table:
        """Read a dictionary from a file, whole or not at all.

        Its senses are then in the view `dictionary_senses`. The notes count what was left out.

        Columns: `dictionary`, `words`, `senses` and `examples`.
        """
        with self._store.write(create=True) as transaction:
            return dictionary.import_dictionary(transaction, Path(file).expanduser(), name, language, encoding, replace)
