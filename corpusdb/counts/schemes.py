"""Recognise and translate the schemes of dependency labels: Universal Dependencies, spaCy's English and others."""

from collections.abc import Iterable

INVERSE = "^-1"  # as in sql/counts/dependencies/columns.sql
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
# The same for the TIGER labels of spaCy's German models.
TIGER_TO_UD = {
    "sb": "nsubj",
    "oa": "obj",
    "da": "iobj",
    "ag": "nmod",
    "cj": "conj",
    "rc": "acl:relcl",
    "svp": "compound:prt",
    "app": "appos",
}
_DISTINCTIVE = {
    "spacy": {*SPACY_TO_UD, "attr", "acomp", "oprd", "neg", "pobj", "prep"},
    "ud": {*SPACY_TO_UD.values(), "obl", "cop", "flat", "fixed"},
}
_COMMON = {"nsubj", "det", "amod", "advmod", "conj", "compound", "nmod"}


def schemes_of(relations: Iterable[str]) -> list[str]:
    """The schemes that these dependency labels belong to, likeliest first. Empty if they fit `ud` and `spacy` alike."""
    labels = {relation.lower() for relation in relations}
    shown = sorted(
        (name for name in _DISTINCTIVE if labels & _DISTINCTIVE[name]),
        key=lambda name: -len(labels & _DISTINCTIVE[name]),
    )
    is_familiar = any(label in _COMMON or label.startswith("prep_") for label in labels)
    return shown if shown or is_familiar else ["other"]


def translation(source: str, target: str) -> dict[str, str]:
    """Map the dependency labels of the scheme `source` to those of `target`, which is `ud` or `spacy`."""
    to_ud = {"ud": {label: label for label in SPACY_TO_UD.values()}, "spacy": SPACY_TO_UD, "other": TIGER_TO_UD}[source]
    from_ud = {ud: spacy for spacy, ud in SPACY_TO_UD.items()} if target == "spacy" else {}
    return {label: from_ud.get(ud, ud) for label, ud in to_ud.items()}


def inverse(relation: str) -> str:
    """The relation as seen from its other end: `obj` and `obj^-1` are each other's inverse."""
    return relation.removesuffix(INVERSE) if relation.endswith(INVERSE) else relation + INVERSE
