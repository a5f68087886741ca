"""Choose the substitution models, the space and the corpus from a user's options."""

from collections.abc import Sequence

from corpusdb.encoders.choices import usable_encoders
from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.store.manifest import Manifest
from corpusdb.substitution.models import MODELS
from corpusdb.substitution.parsers import choose_parser

MODEL_NAMES = (*MODELS, "best")  # those that need only a space
ENCODER, MIXED = "encoder", "best+encoder"


def choose_model(name: str, space: str | None, encoder: str | None) -> str:
    """Check and return a substitution model's name. With an encoder, `best` becomes `encoder` or `best+encoder`."""
    if name.lower() == "best" and encoder is not None:
        return ENCODER if space is None else MIXED
    return _checked([name], encoder)[0]


def choose_models(
    manifest: Manifest, names: Sequence[str], against: str, space: str | None, corpus: str | None, encoder: str | None
) -> list[str]:
    """The models for `evaluate` (by default all that can run), followed by the baseline model `against`."""
    if not names and encoder is None:
        names = MODEL_NAMES
    elif not names:
        names = [*MODEL_NAMES, ENCODER, MIXED] if space or manifest.counted_spaces(corpus) else [ENCODER]
    return _checked([*names, against], encoder)


def choose_source(
    manifest: Manifest, space: str | None, corpus: str | None, needs_space: bool
) -> tuple[str | None, str | None]:
    """Return the names of the space, if one is named or needed, and of the corpus whose language and spelling apply."""
    corpus = corpus and manifest.corpus_name(corpus)
    if space is None and needs_space:
        spaces = manifest.counted_spaces(corpus)
        if not spaces:
            raise CorpusdbError("There is no space of counts. Make one with `corpusdb count`, or use --encoder auto.")
        if len(spaces) > 1:
            raise CorpusdbError(f"Choose a space with --space: {', '.join(spaces)}.")
        space = spaces[0]
    if space is not None:
        counted_from = manifest.spaces[manifest.space_name(space)].info.get("corpus")
        if corpus not in (None, counted_from):
            raise CorpusdbError(f"The space {space!r} was not counted from the corpus {corpus!r}. Leave out --corpus.")
        return space, counted_from if counted_from in manifest.corpora else None
    if corpus is None and len({each.info.get("language") for each in manifest.corpora.values()}) <= 1:
        return None, next(iter(manifest.corpora), None)
    return None, manifest.corpus_name(corpus)


def usable_sources(manifest: Manifest, corpus: str | None) -> dict[str, list[str]]:
    """The `spaces`, `models` and `encoders` that can rank substitutes. A dependency space needs a parser."""

    def is_usable(space: str) -> bool:
        info = manifest.spaces[space].info
        return info["kind"] == "window" or bool(choose_parser(None, manifest.corpora[info["corpus"]].info, []))

    spaces = list(filter(is_usable, manifest.counted_spaces(corpus)))
    return {"spaces": spaces, "models": list(MODEL_NAMES) if spaces else [], "encoders": usable_encoders()}


def _checked(names: Sequence[str], encoder: str | None) -> list[str]:
    names = [name.lower() for name in names]
    for name in names:
        check_choice("model", name, (*MODEL_NAMES, ENCODER, MIXED))
    uses_encoder = ENCODER in names or MIXED in names
    if uses_encoder and encoder is None:
        raise CorpusdbError("That --model needs a masked language model. Add --encoder auto.")
    if encoder is not None and not uses_encoder:
        raise CorpusdbError(f"--encoder serves the models {ENCODER} and {MIXED}. Leave it out, or change --model.")
    return names
