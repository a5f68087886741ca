"""Commands for word meaning in context."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from corpusdb.cli import options
from corpusdb.cli.app import command

if TYPE_CHECKING:
    from corpusdb import Database, Table

Space = Annotated[str | None, Option(metavar="NAME", help="A window or dependency space.")]
MODELS = "none, ep08, tfp10, tfp11, tfp10+11 or best"


@command
def substitute(
    db: "Database",
    sentence: Annotated[str | None, Argument(metavar="SENTENCE")] = None,
    more_candidates: Annotated[
        list[str] | None, Argument(metavar="WORD", help="More candidates, after --candidates.")
    ] = None,
    target: Annotated[str | None, Option(metavar="WORD", help="The word to replace. bright/ADJ sets its tag.")] = None,
    space: Space = None,
    position: Annotated[int | None, Option(min=0, metavar="N", help="The target's token number, from 0.")] = None,
    candidates: Annotated[
        list[str] | None, Option(metavar="WORDS", help="Rank these. Default: every word with the target's tag.")
    ] = None,
    model: Annotated[str, Option(metavar="NAME", help=f"{MODELS}.")] = "best",
    parse: options.Parse = None,
    explain: Annotated[bool, Option("--explain", help="Show the context words that raised each score.")] = False,
    top: Annotated[int | None, Option(metavar="N", help="Give only the N best for each sentence.")] = None,
    sentences: Annotated[Path | None, Option(metavar="FILE", help="A sentence on each line, for SENTENCE.")] = None,
    encoding: options.Encoding = "utf-8",
) -> "Table":
    """Rank the words that could replace a word in a sentence.

    Example: corpusdb substitute db "Students acquire knowledge." --target acquire --space deps --candidates buy,gain
    """
    if more_candidates and not candidates:
        raise BadParameter("Put the sentence in quotes.")
    return db.substitute(
        sentence,
        target=target,
        space=space,
        position=position,
        candidates=[*candidates, *(more_candidates or [])] if candidates else None,
        model=model,
        parse=parse,
        explain=explain,
        top=top,
        sentences=sentences,
        encoding=encoding,
    )


@command
def evaluate(
    db: "Database",
    instances: Annotated[Path, Option(metavar="FILE", help="The sentences: the task's XML, or tab-separated lines.")],
    gold: Annotated[Path, Option(metavar="FILE", help="The substitutes that people gave.")],
    candidates: Annotated[Path | None, Option(metavar="FILE", help="Default: each word's gold substitutes.")] = None,
    space: Space = None,
    model: Annotated[list[str] | None, Option(metavar="NAMES", help=f"{MODELS}. Default: all.")] = None,
    against: Annotated[str, Option(metavar="NAME", help="The model that p-values compare with.")] = "none",
    parse: options.Parse = None,
    encoding: options.Encoding = "utf-8",
    seed: options.Seed = 0,
) -> "Table":
    """Score the substitution models by generalised average precision.

    Example: corpusdb evaluate db --space deps --instances lexsub/lst_all.preprocessed --gold lexsub/lst_all.gold
    """
    return db.evaluate(
        instances=instances,
        gold=gold,
        candidates=candidates,
        space=space,
        model=model,
        against=against,
        parse=parse,
        encoding=encoding,
        seed=seed,
    )
