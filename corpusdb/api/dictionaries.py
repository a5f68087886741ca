"""Import and export dictionaries, and write one word's entry."""

from pathlib import Path
from typing import Annotated

from corpusdb import dictionary, senses
from corpusdb.api import parameters as p
from corpusdb.api.base import Base, as_list
from corpusdb.errors import CorpusdbError
from corpusdb.options import Option, command
from corpusdb.table import Table

_EXAMPLES = 3
_ENDINGS = "The file to write: .json for DMLex, .xml for TEI Lex-0, .lift, .csv, .md or .html."
_Examples = Annotated[int, Option("Cited examples for each sense.", "N", minimum=0, maximum=100)]


class Dictionaries(Base):
    @command(p.DICTIONARIES, "import-dictionary db examples/dictionary.csv --name small")
    def import_dictionary(
        self,
        file: Annotated[
            p.File, Option("A sheet, DMLex, LIFT, TEI Lex-0, WN-LMF or Wiktextract file, compressed or not.", "FILE")
        ],
        *,
        name: Annotated[
            str | None, Option("The name to save it under. Default: merge it into your own entries.", "DICTIONARY")
        ] = None,
        language: Annotated[str | None, Option("Keep only the headwords of this language.", "CODE")] = None,
        replace: Annotated[
            bool, Option("Replace the dictionary --name. Without a name, let the file win where both have changed.")
        ] = False,
        corpus: p.Corpus = None,
        encoding: p.Encoding = "utf-8",
    ) -> Table:
        """Read a dictionary from a file, whole or not at all.

        With --name, its senses are then in the view `dictionary_senses`. The notes count what was left out.

        Without --name, the file is an export of your own entries that you have edited, and its changes are taken into
        them. What you have changed in the database since the export is kept, and no sense is ever removed.

        Columns: `dictionary`, `words`, `senses` and `examples`. Without --name, a row for each difference: `word`,
        `sense`, `field`, its values in the `database` and in the `file`, and the `outcome`.
        """
        path = Path(file).expanduser()
        if name is None:
            if language is not None:
                raise CorpusdbError("--language goes with the --name to save the dictionary under.")
            return dictionary.import_edits(self._store, path, corpus, encoding, replace)
        if corpus is not None:
            raise CorpusdbError("An imported dictionary belongs to no corpus. Give either --name or --corpus.")
        with self._store.write(create=True) as transaction:
            return dictionary.import_dictionary(transaction, path, name, language, encoding, replace)

    @command(p.DICTIONARIES, "export-dictionary db entries.html")
    def export_dictionary(
        self,
        file: Annotated[p.File, Option(_ENDINGS, "FILE")],
        *,
        name: Annotated[str | None, Option("An imported dictionary. Default: your own entries.", "DICTIONARY")] = None,
        overwrite: p.Overwrite = False,
        corpus: p.Corpus = None,
        examples: _Examples = _EXAMPLES,
        date: p.Date = None,
    ) -> Table:
        """Write the entries of all words that have saved senses, or an imported dictionary, to a file.

        `import-dictionary` reads back all formats but Markdown and HTML.

        Columns: `file`, `entries` and `senses`.
        """
        output = dictionary.Output.of(file, overwrite)
        if name is None:
            return dictionary.export_own(self._store, corpus, output, examples, date)
        if (corpus, examples, date) != (None, _EXAMPLES, None):
            raise CorpusdbError("--corpus, --examples and --date are for your own entries. Leave out them or --name.")
        with self._store.unconfined.read() as session:
            return dictionary.export_imported(session, name, output)

    @command(p.DICTIONARIES, "entry db bank --output bank.md")
    def entry(
        self,
        target: p.Target,
        *,
        output: Annotated[p.File | None, Option(_ENDINGS, "FILE", short="-o")] = None,
        overwrite: p.Overwrite = False,
        corpus: p.Corpus = None,
        where: p.Where = None,
        forms: p.Forms = None,
        examples: _Examples = _EXAMPLES,
        date: p.Date = None,
    ) -> Table:
        """Show or export one word's entry: senses, definitions, patterns, collocates, dates and cited examples.

        It shows the saved senses and never changes them. If there are none, it finds some for this entry alone.

        Columns: `sense`, `definition`, `instances`, `share`, `collocates`, `near_synonyms`, `first_date` and
        `last_date`.
        """
        if overwrite and output is None:
            raise CorpusdbError("--overwrite goes with a file to write.")
        file = None if output is None else dictionary.Output.of(output, overwrite)
        with senses.open_labelling(self._store, target, corpus, where, as_list(forms), is_entry=True) as labelling:
            return dictionary.entry_table(labelling, file, examples, date)
