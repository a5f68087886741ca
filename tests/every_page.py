"""The workbench's pages, a database in which each shows all that it can, and the ways to fill in their forms."""

import os
import shutil

import pyarrow as pa

import corpusdb
import corpusdb.api  # declares the commands
from corpusdb.web.views import VIEWS

# All pages and forms on all four databases take some minutes, so that is left to `make pages`.
IS_WHOLE = bool(os.environ.get("EVERY_PAGE"))
KINDS = ["plain", "parsed", "german", "two"] if IS_WHOLE else ["parsed"]
_SAMPLE = ("/", "/choose", "/kwic", "/correct", "/trends", "/headwords", "/entry", "/audit", "/disagreements")
# It lacks the bank of a river, which an audit finds.
DICTIONARY = """word,definition
bank,a firm that keeps money and cash
bank,a row of screens
gold,a yellow metal that serves as money
"""
_SHOWN = {"target": "bank", "word": "bank", "targets": "bank", "blind": "Ann", "dictionary": "small"}
_NEEDED = {
    "/text": {"position": 1},
    "/keywords": {"where": "year < 1918"},
    "/trends": {"by": "first-edition"},
    "/periods": {"by": "genre"},
    "/change": {"where": "year < 1918"},
    "/size": {"where": "year < 1918"},
    "/spellings": {"min_confidence": 0},
    "/substitute": {"sentence": "The rich bank lent gold.", "space": "near"},
    "/sql": {"query": "FROM documents"},
}
# Each view with options that give it a result, and the entry of a word that has no senses.
PAGES = [
    *(
        (path, {name: value for name, value in _SHOWN.items() if name in view.fields} | _NEEDED.get(path, {}))
        for path, view in VIEWS.items()
        if IS_WHOLE or path in _SAMPLE
    ),
    ("/entry", {"target": "gold"}),
]

# What to type or choose in a field: by the end of its form's address and its name, or else by its name.
TYPED = {
    **dict.fromkeys(["target", "targets", "word", "near", "versus", "typed", "variant"], "gold"),
    **dict.fromkeys(["window", "left", "right", "sample", "seed", "top", "ngram", "lines", "commonest"], "2"),
    **dict.fromkeys(["min_count", "min_documents", "per_group", "per_relation", "per_sense", "senses"], "2"),
    **dict.fromkeys(["name", "new_sense", "definition", "usage", "note", "title"], "a <b>, c"),
    **dict.fromkeys(["blind", "annotator"], "Cy"),
    **dict.fromkeys(["forms", "shorten", "agreement targets"], "bank"),
    **dict.fromkeys(["subcorpus name", "import name", "corpus", "standard"], "other"),
    **dict.fromkeys(["phrase", "label query"], '[] "bank"'),
    "where": "genre = 'money'",
    "reference_where": "year > 1925",
    "sense": "1",
    "versus_sense": "2",
    "smoothing": "10",
    "min_confidence": "0.1",
    "pos": "NOUN",
    "relation": "amod",
    "position": "2",
    "candidates": "gold,cash",
    "sentence": "A bank holds water.",
    "legend": "one,two,three",
    "query": "SELECT 1",
    "input_format": "csv",
    "language": "en",
    "encoding": "cp1252",
    "text_column": "text",
    "columns": "word",
    "elements": "text=p",
    "from_name": r"(?P<number>\d+)",
    "set": "late=year > 1920",
}


def furnished(source, folder):
    """Copy a database in which bank has two senses, and add one of each thing that a page can list."""
    db, main = corpusdb.connect(shutil.copytree(source.path, folder / "db")), {"corpus": "main"}
    (folder / "small.csv").write_text(DICTIONARY, encoding="utf-8")
    db.import_dictionary(folder / "small.csv", name="small")
    db.annotate(spellings=pa.table({"variant": ["golde"], "standard": ["gold"]}), **main)
    db.subcorpus("early", where="year < 1918", **main)
    db.count("near", **main)
    disputed, pinned, name = db.kwic("bank", sense="2", limit=3, **main)["position"]
    for annotator, sense in ("Ann", "1"), ("Bob", "2"):
        db.label("bank", [disputed], sense=sense, annotator=annotator, **main)
    db.edit("bank", lines=name, aside=True, **main)
    db.edit("bank", pin=pinned, **main)
    db.subcorpus("late", where="year >= 1918", **main)
    db.undo()  # so that there is a step to redo
    return db


def submissions(page, form):
    """Yield (changed field, address, values): for a form as it stands, and then with each field changed in turn."""
    controls = form.xpath(".//*[@name][not(@form)]") + page.xpath("//*[@form=$id]", id=form.get("id", ""))
    defaults, changes = {}, {}
    for control in controls:
        name, kind, value = control.get("name"), control.get("type", control.tag), control.get("value", "on")
        is_required = "required" in control.attrib
        if kind == "hidden" or (kind == "radio" and control.checked):
            defaults.setdefault(name, []).append(control.get("value", ""))
        elif kind in ("radio", "checkbox"):
            changes[name] = [value]
        elif kind == "button":
            (changes if name in defaults else defaults).setdefault(name, [value])
        elif kind == "select":
            others = [each for each in control.value_options if each and each != control.value]
            defaults[name] = [control.value or (others.pop(0) if is_required else "")]
            changes |= {name: [TYPED[name]] if TYPED.get(name) in others else others[:1]} if others else {}
        elif kind == "file":
            (defaults if is_required else changes)[name] = None  # the test has the files
        else:
            typed = TYPED.get(f"{form.action.rpartition('/')[2]} {name}") or TYPED[name]
            defaults.setdefault(name, []).append(control.value or (typed if is_required else ""))
            if defaults[name][-1] != typed:
                changes[name] = [typed]
    yield None, form.action, defaults
    for name, values in changes.items():
        yield name, form.action, defaults | {name: values + defaults.get(name, [])[1:] if values else values}
    yield from ((None, address, defaults) for address in sorted(set(form.xpath(".//@formaction")) - {form.action}))
