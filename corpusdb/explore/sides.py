"""The two bodies of text that a comparison takes: the focus and the reference."""

from dataclasses import dataclass

from corpusdb.errors import CorpusdbError
from corpusdb.store.manifest import Manifest
from corpusdb.store.scope import Scope
from corpusdb.store.session import Session


@dataclass(frozen=True)
class Sides:
    """The two texts to compare. `is_rest` says that the reference is all of the corpus outside the focus."""

    focus: Scope
    reference: Scope
    is_rest: bool

    def __str__(self) -> str:
        reference = "the rest" if self.is_rest else self.reference
        return f"{self.focus} ({self.focus.tokens:,} tokens) against {reference} ({self.reference.tokens:,} tokens)"

    def documents_where(self, condition: str) -> int:
        """Count the documents that meet an SQL condition. {0} is the focus's `--where` and {1} the reference's."""
        if self.focus.corpus != self.reference.corpus:
            return 0
        where = condition.format(f"({self.focus.where})", f"({self.reference.where})")
        return Scope(self.focus, self.focus.corpus, where).documents


def open_sides(
    session: Session, corpus: str | None, where: str | None, reference: str | None, reference_where: str | None
) -> Sides:
    """Open the focus and the reference, and refuse an empty one. In a database of two corpora, one name is enough."""
    names = _corpora(session.manifest, corpus, reference, is_whole=where is None and reference_where is None)
    if names[0] == names[1] and where in (None, reference_where):
        raise CorpusdbError(
            "This compares two bodies of text. Name another corpus with --reference, or choose a part with "
            "--where, to compare with the rest of its corpus or with --reference-where."
        )
    is_rest = names[0] == names[1] and reference_where is None
    focus = Scope(session, names[0], where)
    try:
        other = Scope(session, names[1], f"({where}) IS NOT TRUE" if is_rest else reference_where)
    except CorpusdbError as error:
        raise CorpusdbError(str(error).replace("--where", "--reference-where", 1)) from error
    if is_rest and not other.tokens:
        raise CorpusdbError(f"--where keeps all of {focus.corpus}, so there is no rest to compare it with.")
    for side in (focus, other):
        if not side.tokens:
            raise CorpusdbError(f"There is no text in {side}, so there is nothing to compare.")
    return Sides(focus, other, is_rest)


def _corpora(manifest: Manifest, corpus: str | None, reference: str | None, is_whole: bool) -> tuple[str, str]:
    """The names of the focus's corpus and the reference's. Of two corpora, naming one implies the other."""

    def the_other(name: str) -> str | None:
        others = set(manifest.corpora) - {manifest.corpus_name(name)}
        return others.pop() if len(others) == 1 else None

    name = manifest.corpus_name(corpus or (reference and the_other(reference)))
    return name, manifest.corpus_name(reference or (is_whole and the_other(name)) or name)
