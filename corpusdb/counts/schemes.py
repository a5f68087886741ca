"""Telling one scheme of relation labels from another."""

from collections.abc import Iterable

INVERSE = "^-1"  # as in sql/dependencies/columns.sql
SCHEME_NAMES = {"ud": "Universal Dependencies", "spacy": "spaCy's English labels", "other": "labels of another scheme"}

# spaCy's English label, and the label of Universal Dependencies for the same arc.
SPACY_TO_UD = {
    "dobj": "obj",
    "dative": "iobj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "poss": "nmod:poss",
    "relcl": "acl:relcl",
    "prt": "compound:prt",
    "predet": "det:predet",
    "preconj": "cc:preconj",
    "npadvmod": "obl:unmarked",
    "intj": "discourse",
}
_TELLING = {
    "spacy": {*SPACY_TO_UD, "attr", "acomp", "oprd", "neg", "pobj", "prep"},
    "ud": {*SPACY_TO_UD.values(), "obl", "cop", "flat", "fixed"},
}
_COMMON = {"nsubj", "det", "amod", "advmod", "conj", "compound", "nmod"}


def schemes_of(relations: Iterable[str]) -> list[str]:
    """The schemes that these labels show, the likeliest first. Labels that fit both of ours show neither."""
    labels = {relation.lower() for relation in relations}
    shown = sorted(
        (name for name in _TELLING if labels & _TELLING[name]), key=lambda name: -len(labels & _TELLING[name])
    )
    is_familiar = any(label in _COMMON or label.startswith("prep_") for label in labels)
    return shown if shown or is_familiar else ["other"]


def inverse(relation: str) -> str:
    return relation.removesuffix(INVERSE) if relation.endswith(INVERSE) else relation + INVERSE
