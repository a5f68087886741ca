"""`validate(path)` checks an exported dictionary against the published schema of its format."""

import json

import jsonschema
import pytest
from lxml import etree

_RELAX_NG = "{http://relaxng.org/ns/structure/1.0}"
_WRITTEN = """TEI teiHeader fileDesc titleStmt title publicationStmt publisher availability licence profileDesc
langUsage language text body entry form orth lbl usg note sense gramGrp gram def cit quote bibl author date idno xr
ref"""


def _lex0(path):
    """Lex-0 with the elements that we never write forbidden, as libxml2 takes minutes to compile all of it."""
    grammar = etree.parse(path)
    for element in list(grammar.iter(f"{_RELAX_NG}element")):
        if element.get("name") not in _WRITTEN.split():
            element.clear()
            element.tag = f"{_RELAX_NG}notAllowed"
    return etree.RelaxNG(grammar)


@pytest.fixture(scope="session")
def validate(shared_data):
    folder = shared_data / "dictionary-formats"
    dmlex = jsonschema.Draft202012Validator(json.loads((folder / "dmlex/dmlex.schema.json").read_bytes()))
    grammars = {".xml": _lex0(folder / "lex0/lex-0.rng"), ".lift": etree.RelaxNG(file=folder / "lift/lift-0.13.rng")}

    def check(path):
        if path.suffix == ".json":
            dmlex.validate(json.loads(path.read_bytes()))
        elif path.suffix in grammars:
            grammars[path.suffix].assertValid(etree.parse(path))

    return check
