"""Put texts into a database, and add metadata and annotation to them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from corpusdb import explore, ingest, store, variants
from corpusdb.api import parameters as p
from corpusdb.api.base import Base, as_list
from corpusdb.languages import checked_language
from corpusdb.options import Option, command
from corpusdb.readers.options import DataFrame, DateOrder, DocumentUnit, ReadOptions, parse_elements
from corpusdb.readers.registry import FormatName
from corpusdb.table import Table

SHEET_HELP = "A CSV file or workbook (in Python, also a data frame) with a row for each document."
Dates = Annotated[DateOrder | None, Option("How to read a date such as 01/02/2020.")]
Language = Annotated[str | None, Option("The texts' language, such as de or French, unless they state it.", "CODE")]


class Ingest(Base):
    @command(p.BUILD, "ingest db texts/ --corpus novels")
    def ingest(
        self,
        *paths: Annotated[
            Any, Option("Files or folders, or - for stdin. Python also takes data frames.", "PATH", required=True)
        ],
        corpus: Annotated[str, Option("The corpus to fill or append to.", "NAME")] = "main",
        language: Language = None,
        input_format: Annotated[
            FormatName | None, Option("The files' format, if it is not recognised from their names or contents.", "F")
        ] = None,
        encoding: p.Encoding = "utf-8",
        key: Annotated[str | Path | None, Option("The senses: a Senseval key, or DWUG's clusters.", "FILE")] = None,
        text_column: Annotated[str | None, Option("The column, field of JSON or tier that holds text.", "NAME")] = None,
        columns: Annotated[str | Sequence[str] | None, Option("Name the columns of tagged text.", "A,B,...")] = None,
        elements: Annotated[
            str | Sequence[str] | None,
            Option("For other XML, the elements that hold a document, text, sentence or token.", "text=NAME,..."),
        ] = None,
        document_per: Annotated[
            DocumentUnit, Option("Make a document of each file, paragraph or line of running text.")
        ] = "file",
        date_order: Dates = None,
        token_pattern: Annotated[str | None, Option("What a token is, in RE2 syntax.", "REGEX")] = None,
        tokenised: Annotated[bool, Option("Spaces separate tokens, and lines sentences.")] = False,
        parse: p.Parse = None,
        metadata: Annotated[p.File | DataFrame | None, Option(SHEET_HELP, "SHEET")] = None,
        replace: Annotated[bool, Option("Keep only these texts. The corpus's rules and labels stay.")] = False,
        unique: Annotated[bool, Option("Leave out documents that nearly repeat an earlier one of these.")] = False,
        cluster: p.Cluster = None,
    ) -> Table:
        """Add texts to a corpus. Text that it has already is skipped, and a changed file is updated in place.

        A file that cannot be read is left out, and named in an error once the others have been saved. Warnings say what
        looks wrong in the others, such as markup, garbled letters, another language or near-duplicates.

        Columns: `corpus`, and how many `documents`, `tokens` and labelled `instances` were added.
        """
        reading = ReadOptions(
            input_format=input_format,
            encoding=encoding,
            key=Path(key) if key else None,
            text_column=text_column,
            columns=as_list(columns) or None,
            elements=parse_elements(as_list(elements)) or None,
            document_per=document_per,
            date_order=date_order,
        )
        tokeniser = ingest.Tokeniser(token_pattern, tokenised, checked_language(language))
        sheet = None if metadata is None else ingest.Sheet.read(metadata, encoding)
        options = ingest.IngestOptions(reading, tokeniser, parse, cluster, replace, sheet, unique)
        return ingest.ingest_inputs(self._store, corpus, paths, options)

    @command(p.BUILD, 'metadata db sheet.csv --set "decade=year // 10 * 10"')
    def metadata(
        self,
        sheet: Annotated[p.File | DataFrame | None, Option(SHEET_HELP, "SHEET")] = None,
        *,
        from_name: Annotated[
            str | None, Option(r"Take columns from the files' names by named groups: (?P<year>\d{4}).", "REGEX")
        ] = None,
        set: Annotated[
            str | Sequence[str] | Mapping[str, str] | None,
            Option("Compute a column from the others. NULL removes it.", "NAME=SQL", repeats=True),
        ] = None,
        corpus: p.Corpus = None,
        encoding: Annotated[str, Option("The sheet's encoding, such as cp1252.", "NAME")] = "utf-8",
        date_order: Dates = None,
    ) -> Table:
        """Add metadata to documents, such as a year or an author, and list the columns that they have.

        Documents that are added later get the same.

        Columns: `column`, its `type`, the `documents` that have it, its distinct `values`, and the `first` and `last`.
        """
        if sheet is None and from_name is None and not set:
            with self._store.read() as session:
                return Table(ingest.describe(store.Scope(session, corpus)))
        rows = None if sheet is None else ingest.Sheet.read(sheet, encoding)
        change = ingest.MetadataChange(rows, from_name, ingest.parse_settings(set), date_order)
        with self._store.write() as transaction:
            return Table(ingest.describe(*ingest.change_metadata(transaction, corpus, change)))

    @command(p.BUILD, "annotate db --parse en_core_web_sm")
    def annotate(
        self,
        *,
        parse: p.Parse = None,
        spellings: Annotated[
            p.File | DataFrame | None, Option("Treat each `variant` in this sheet as its `standard`.", "SHEET")
        ] = None,
        lemmas: Annotated[
            p.File | DataFrame | None, Option("Give each `word` in this sheet its `lemma`. It may have `pos`.", "SHEET")
        ] = None,
        language: Language = None,
        corpus: p.Corpus = None,
        encoding: Annotated[str, Option("The sheets' encoding, such as cp1252.", "NAME")] = "utf-8",
        cluster: p.Cluster = None,
    ) -> Table:
        """Add lemmas from a dictionary to a corpus or, with --parse, lemmas, tags and a parse from spaCy.

        With --spellings or --lemmas, apply your own sheet in place of the dictionary. It adds to earlier sheets, and
        applies to later texts too. A row with an empty `standard` or `lemma` takes an earlier row back.

        Tokens, positions and labels stay. A parse that is cut short goes on where it stopped.

        Columns: `corpus`, `language`, `tokens`, and the number of distinct `words`, `lemmas` and `tags`.
        """
        sheets = ingest.annotate.Sheets(spellings, lemmas, encoding)
        return ingest.annotate.annotate(self._store, corpus, checked_language(language), parse, cluster, sheets)

    @command(p.BUILD, "spellings db --format csv")
    def spellings(
        self,
        *,
        corpus: p.Corpus = None,
        min_confidence: Annotated[float, Option("Leave out less sure pairs.", "X", minimum=0, maximum=1)] = 0.5,
    ) -> Table:
        """Propose spelling variants, such as Thür for Tür, in a sheet to edit and give to `annotate --spellings`.

        A pair is close in letters, has like neighbours, and is seldom in one document. It is surer if other such pairs
        differ in the same way. Variants that you have accepted are left out.

        Columns: `variant`, `standard`, `score` (the rarer one's frequency times the confidence), `confidence` (0 to 1),
        the `correspondence` of their letters, `variant_frequency`, `standard_frequency`, `shared_documents`.
        """
        with self._store.read() as session:
            scope = store.Scope(session, corpus)
            table, words = variants.propose(scope, min_confidence), explore.behind.Words.of(scope, "word")
        table.behind = explore.behind.of_spellings(words)
        return table
