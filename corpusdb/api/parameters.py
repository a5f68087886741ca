"""The options that several commands share, and the tasks that --help groups commands by."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Literal

from corpusdb.options import LIMIT, Option

START = "Work in a browser"
BUILD = "Build a corpus"
SEARCH = "Search and count"
SENSES = "Find and correct senses"
DICTIONARIES = "Check and write dictionaries"
COMPARE = "Compare periods and groups"
VECTORS = "Word vectors and substitutes"
EXPERIMENTS = "Run experiments"
MAINTAIN = "Look after a database"
TASKS = (START, BUILD, SEARCH, SENSES, DICTIONARIES, COMPARE, VECTORS, EXPERIMENTS, MAINTAIN)

Names = str | Sequence[str]  # a list, or text with commas
File = str | Path

Target = Annotated[str, Option("A word, a phrase, a /regular expression/ or a CQL query.", "TARGET")]
Corpus = Annotated[str | None, Option("The corpus, if the database has several.", "NAME")]
Where = Annotated[
    str | None, Option('Keep to a subcorpus: its name, or a condition on metadata such as "year >= 2020".', "SQL")
]
By = Annotated[
    Names | None,
    Option('Divide the text into groups by metadata: a column, or SQL such as "year // 10 * 10".', "COLUMN_OR_SQL"),
]
SamplingUnit = Annotated[
    str | None,
    Option("Take texts that share this column's value, such as author, as one sample. Default: documents.", "COLUMN"),
]
Sense = Annotated[str | None, Option("Keep to the occurrences that have this saved sense.", "NAME")]
Forms = Annotated[Names | None, Option("The word forms to search for, such as bank,banks.", "A,B,...")]
SpaceName = Annotated[str | None, Option("The space to take word vectors from.", "NAME")]
Encoder = Annotated[
    str | None,
    Option("Use a pretrained model: auto for the corpus's language, fast, a Hugging Face name or a folder.", "MODEL"),
]
SenseVectors = Annotated[str | None, Option("The context vectors, as `discriminate` takes them. Default: best.", "V")]
Dictionary = Annotated[
    str | None, Option("Take senses from this imported dictionary. It needs an encoder, by default auto.", "DICTIONARY")
]
Seed = Annotated[int, Option("The same seed gives the same result.", "N", minimum=0)]
Encoding = Annotated[str, Option("The files' encoding, such as cp1252.", "NAME")]
Parse = Annotated[
    str | None, Option("Parse with this spaCy model: a name, a folder, or auto for the language's.", "MODEL")
]
Date = Annotated[
    str | None, Option("The column with the texts' dates. Default: one named like date or year.", "COLUMN")
]
Cluster = Annotated[str | None, Option("Spread the work over the workers of this Dask scheduler.", "ADDRESS")]
Limit = Annotated[int | None, LIMIT.option]
MinCount = Annotated[int, Option("Leave out what occurs fewer times than this.", "N", minimum=1)]
MinDocuments = Annotated[int, Option("Leave out what occurs in fewer documents than this.", "N", minimum=1)]
Pos = Annotated[Names | None, Option("Keep to these parts of speech, such as NOUN,ADJ or N.*", "TAG,...")]
Export = Annotated[File | None, Option("Write the lines to a new CSV file, for `label`.", "FILE")]
Overwrite = Annotated[bool, Option("Replace the file if it exists.")]
Plot = Annotated[File | None, Option("Draw the results: .png, .svg or .pdf.", "FILE")]
Title = Annotated[str | None, Option("The plot's title.", "TEXT")]
Legend = Annotated[Names | None, Option("Your names for the plot's lines or bars, in their order.", "A,B,...")]
Size = Annotated[str | None, Option("The plot's size in print: column, page, or such as 12x8cm or 3.3in.", "SIZE")]
Greyscale = Annotated[bool, Option("Draw the plot without colour.")]

WindowSize = Annotated[int, Option("Tokens on each side.", "N")]
Left = Annotated[int | None, Option("Tokens on the left, in place of --window.", "N")]
Right = Annotated[int | None, Option("Tokens on the right, in place of --window.", "N")]
WithinSentence = Annotated[bool, Option("Stop windows at the edges of the sentence.")]
Decay = Annotated[Literal["none", "linear", "harmonic"], Option("How a token's weight falls with distance.")]
Unit = Annotated[Literal["word", "lemma", "lemma-pos"], Option("What to count.")]
StopList = Annotated[
    File | Iterable[str] | None,
    Option("Words to leave out: a file with one on each line, a language, or none.", "FILE|LANGUAGE|none"),
]
