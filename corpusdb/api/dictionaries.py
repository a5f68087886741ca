"""Import and export dictionaries."""

from pathlib import Path
from typing import Annotated

from corpusdb import dictionary
from corpusdb.api import parameters as p
from corpusdb.api.base import Base
from corpusdb.options import Option, command
from corpusdb.table import Table

_ENDINGS = "The file to write: .json for DMLex, .xml for TEI Lex-0, .lift, .csv, .md or .html."


class Dictionaries(Base):
    @command(p.DICTIONARIES, "import-dictionary db examples/dictionary.csv --name small")
    def import_dictionary(
        self,
        file: Annotated[
            p.File, Option("A sheet, DMLex, LIFT, TEI Lex-0, WN-LMF or Wiktextract file, compressed or not.", "FILE")
        ],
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

    @command(p.DICTIONARIES, "export-dictionary db small.lift --name small")
    def export_dictionary(
        self,
        file: Annotated[p.File, Option(_ENDINGS, "FILE")],
        *,
        name: Annotated[str, Option("An imported dictionary.", "DICTIONARY")],
        overwrite: p.Overwrite = False,
    ) -> Table:
        """Write a dictionary to a file.

        Columns: `file`, `entries` and `senses`.
        """
        output = dictionary.Output.of(file, overwrite)
        assert output
        with self._store.read() as session:
            return dictionary.export_imported(session, name, output)
