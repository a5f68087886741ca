"""Options that several commands take."""

from typing import Annotated, Literal

from typer import Argument, Option

Corpus = Annotated[str | None, Option(metavar="NAME", help="The corpus, where there is a choice.")]
Where = Annotated[
    str | None, Option(metavar="SQL", help='Keep to a subcorpus: a condition on metadata, such as "year >= 2020".')
]
Space = Annotated[str | None, Option(metavar="NAME", help="The space to take word vectors from.")]
Targets = Annotated[list[str] | None, Argument(metavar="[TARGET]...", help="Default: every labelled target.")]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same result.")]
Encoding = Annotated[str, Option(metavar="NAME", help="The files' encoding, such as cp1252 or utf-16.")]
Parse = Annotated[str | None, Option(metavar="MODEL", help="Parse with this spaCy model: a name or a folder.")]

Window = Annotated[int, Option(metavar="N", help="Tokens on each side.")]
Left = Annotated[int | None, Option(metavar="N", help="Tokens on the left, in place of --window.")]
Right = Annotated[int | None, Option(metavar="N", help="Tokens on the right, in place of --window.")]
WithinSentence = Annotated[bool, Option("--within-sentence", help="Stop windows at the edges of the sentence.")]
Decay = Annotated[Literal["none", "linear", "harmonic"], Option(help="How a token's weight falls with distance.")]
Unit = Annotated[Literal["word", "lemma", "lemma-pos"], Option(help="What to count.")]
StopWords = Annotated[
    str | None, Option(metavar="FILE|english|none", help="Words that are not features. Default: english.")
]
