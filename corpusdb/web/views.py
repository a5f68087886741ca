"""The workbench's pages. Each shows one command, and its address holds the command's options.

A page takes only the options that it lists. None of them names a file, a folder or another machine.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from corpusdb.options import COMMANDS, Command
from corpusdb.report.charts import Row, with_conditions
from corpusdb.report.colours import sense_colours
from corpusdb.table import Table
from corpusdb.web import links
from corpusdb.web.forms import Field, fields_of
from corpusdb.web.links import Links, Values, only

Database = Any  # a corpusdb.Database, which starts the workbench and so cannot be imported here
Shown = dict[str, Any]  # `table`, and what else a template needs
Loader = Callable[[Database, Values], Shown]
_HITS = "target corpus where forms"


@dataclass(frozen=True)
class View:
    """A page that shows the result of one command.

    fields:   the options in its form, with spaces between. `more` are those under "More options".
    needs:    the fields without which there is nothing to show but `hint`.
    defaults: where the page's differ from the command's.
    load:     what to fetch, if that is not just the command's table.
    rows:     on one page, or None for all. `card` is the same for a card on another page.
    """

    title: str
    command_name: str
    fields: str = ""
    more: str = ""
    needs: str = ""
    hint: str = ""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    load: Loader | None = None
    template: str = "table"
    links: Callable[[Row, Values], Links] = links.position
    rows: int | None = 50
    card: int | None = 12

    @property
    def command(self) -> Command:
        return COMMANDS[self.command_name]

    @cached_property
    def form(self) -> dict[str, Field]:
        return fields_of(self.command, f"{self.fields} {self.more}")

    def fetch(self, database: Database, values: Values) -> Shown:
        """Run the command, and return what the template shows."""
        return self.load(database, values) if self.load else {"table": self.command.call(database, values)}


def _concordance(database: Database, values: Values) -> Shown:
    if "by" in values:
        return _grouped(database, values, database.kwic(**values))
    table = database.kwic(**values, with_length=True)
    positions = table["position"] if "limit" in values else []
    colours = _colours(database, values) if "sense" in table.columns else {}
    return {"table": table, "sources": database.sources(positions, corpus=values.get("corpus")), **colours}


def _text(database: Database, values: Values) -> Shown:
    table = database.context(**values)
    return {"table": table, "sources": database.sources(table["position"], corpus=table["metadata"][0]["corpus"])}


def _word(database: Database, values: Values) -> Shown:
    found = database.kwic(**only(values, _HITS), limit=1)
    return {"table": None, "found": found, "by": values.get("by") or database.periods(**only(values, "corpus where"))}


def _trends(database: Database, values: Values) -> Shown:
    table = COMMANDS["trends"].call(database, values)
    if "targets" not in values:
        return {"table": table}
    colours = _colours(database, {**values, "target": values["targets"][0]}) if "sense" in table.columns else {}
    return _grouped(database, values, table) | colours


def _grouped(database: Database, values: Values, table: Table) -> Shown:
    groups = database.groups(**only(values, "by corpus where"))
    return {"table": table, "grouped": with_conditions(table, groups)}


def _colours(database: Database, values: Values) -> Shown:
    numbers = database.sense_numbers(**only(values, "target corpus"))
    return {"numbers": numbers, "colours": sense_colours(numbers)}


def _senses(database: Database, values: Values) -> Shown:
    return {"table": database.saved_senses(**values)} | _colours(database, values)


def _map(database: Database, values: Values) -> Shown:
    shown = _colours(database, values)
    return shown | {"table": database.sense_map(**values) if shown["colours"] else None}


def _examples(database: Database, values: Values) -> Shown:
    return {"table": database.examples(**values)} | _colours(database, values)


def _review(database: Database, values: Values) -> Shown:
    senses = database.saved_senses(**only(values, _HITS), lines=0)
    return {"table": database.review(**values), "senses": senses, **_colours(database, values)}


def _word_view(title: str, command: str, more: str, load: Loader, template: str, **others: Any) -> View:
    """A page of the section Word."""
    return View(title, command, "target corpus where", more, "target", _A_WORD, load=load, template=template, **others)


_A_WORD = "Type a word, such as one whose senses you want to know."
_A_QUERY = 'Type a word, a phrase, a pattern such as fun* or /colou?r/, or CQL such as "the" []{0,2} "bank".'
_TWO_PARTS = "Choose a subcorpus, such as year < 1900. It is compared with another, or with the rest of the corpus."
_COMPARED = "where reference_where corpus reference"

VIEWS = {
    "/": View("Corpora", "info", template="corpora", links=links.corpus),
    "/metadata": View("Metadata", "metadata", "corpus", template="metadata"),
    "/history": View("History", "history", template="history", rows=None, card=None),
    "/kwic": View(
        "Concordance",
        "kwic",
        "target corpus where sort",
        "sense forms match_case window whole_sentence show sample seed unique by near left right within_sentence unit "
        "pos relation",
        needs="target",
        hint=_A_QUERY,
        defaults={"window": 8},
        load=_concordance,
        template="kwic",
        links=links.group,
    ),
    "/text": View(
        "Text",
        "context",
        more="position length window",
        needs="position",
        defaults={"window": 150},
        load=_text,
        template="text",
        rows=None,
    ),
    "/collocates": View(
        "Collocates",
        "collocates",
        "target corpus where window measure",
        "sense forms match_case left right within_sentence unit pos min_count min_documents stop_words",
        needs="target",
        hint=_A_QUERY,
        defaults={"stop_words": "auto"},
        template="collocates",
        links=links.collocate,
        card=24,
    ),
    "/sketch": View(
        "Sketch",
        "sketch",
        "target corpus where versus",
        "sense versus_sense forms min_count per_relation",
        needs="target",
        hint=_A_WORD,
        defaults={"per_relation": 8},
        template="sketch",
        links=links.sketch,
        rows=None,
        card=None,
    ),
    "/neighbours": View(
        "Neighbours",
        "neighbours",
        "word corpus where",
        "space",
        "word",
        _A_WORD,
        template="neighbours",
        links=links.neighbour,
        card=24,
    ),
    "/frequencies": View(
        "Word list", "frequencies", "corpus where ngram unit stop_words", "min_count", links=links.frequency
    ),
    "/word": _word_view("Overview", "report", "forms by", _word, "word"),
    "/senses": _word_view("Senses", "senses", "forms lines", _senses, "senses", rows=None, card=None),
    "/map": _word_view("Map", "report", "forms", _map, "map", rows=None, card=None),
    "/correct": _word_view("Correct senses", "review", "forms sense outliers", _review, "correct"),
    "/examples": _word_view(
        "Examples",
        "examples",
        "forms sense per_sense",
        _examples,
        "examples",
        rows=None,
        card=None,
        defaults={"per_sense": 10},
    ),
    "/keywords": View(
        "Keywords",
        "keywords",
        f"{_COMPARED} measure",
        "unit pos min_count min_documents stop_words smoothing",
        needs="where reference",
        hint=_TWO_PARTS,
        links=links.sides,
    ),
    "/trends": View(
        "Trends",
        "trends",
        "targets by corpus where",
        "sense forms ignore_senses unit pos min_count stop_words",
        needs="by",
        hint="Group by a column, such as year, or by year // 10 * 10. Without words, you get what rose and fell most.",
        load=_trends,
        template="trends",
        links=links.group,
    ),
    "/change": View(
        "Change of meaning",
        "change",
        "targets where reference_where corpus",
        "by forms encoder unit pos min_count min_documents stop_words seed",
        needs="where by",
        hint=f"{_TWO_PARTS} Without words, the whole vocabulary is ranked.",
        links=links.sides,
    ),
    "/substitute": View(
        "Substitutes",
        "substitute",
        "sentence target corpus space encoder",
        "candidates position model explain top",
        needs="sentence",
        hint="Type a sentence and one of its words, to see which words could take its place.",
        defaults={"top": 20},
        links=links.neighbour,
    ),
    "/sql": View(
        "SQL",
        "sql",
        "query",
        needs="query",
        hint="Type one query, such as SELECT * FROM documents. SHOW TABLES lists the views. It can only read.",
    ),
}

# The navigation: each section with its tabs.
SECTIONS = {
    "Corpora": ["/", "/metadata", "/history"],
    "Search": ["/kwic", "/collocates", "/sketch", "/neighbours", "/frequencies"],
    "Word": ["/word", "/senses", "/correct", "/map", "/examples"],
    "Compare": ["/keywords", "/trends", "/change"],
    "Substitutes": ["/substitute"],
    "SQL": ["/sql"],
}
