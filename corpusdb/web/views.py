"""The workbench's pages. Each shows one command, and its address holds the command's options.

A page takes only the options that it lists. None of them names a file, a folder or another machine.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from corpusdb.options import COMMANDS
from corpusdb.report.charts import Row, sense_colours, with_conditions
from corpusdb.table import Table
from corpusdb.web import links
from corpusdb.web.forms import HITS, Form
from corpusdb.web.links import Links, Values, only

Database = Any  # a corpusdb.Database, which cannot be imported here because it imports the workbench
Shown = dict[str, Any]  # `table`, and what else a template needs
Loader = Callable[[Database, Values], Shown]


@dataclass(frozen=True, kw_only=True)
class View(Form):
    """A page that shows the result of one command. Its template in views/ is named after its path, or is table.html.

    needs:    the options of which one must be given, or there is nothing to show but `hint`. Default: required ones.
    defaults: the options whose default on this page differs from the command's.
    load:     what to fetch, if that is not just the command's table.
    rows:     how many go on one page, or None for all. `card` is how many go on a card on another page.
    """

    title: str
    needs: str = ""
    hint: str = "Type a word, such as one whose senses you want to know."
    defaults: Mapping[str, Any] = field(default_factory=dict)
    load: Loader | None = None
    links: Callable[[Row, Values], Links] = links.position
    rows: int | None = 50
    card: int = 12

    def fetch(self, database: Database, values: Values) -> Shown:
        """Run the command, and return the template's variables: `table`, and any senses' `numbers` and `colours`."""
        shown = self.load(database, values) if self.load else {"table": self.command.call(database, values)}
        target = values.get("target") or next(iter(values.get("targets", [])), None)
        if target and shown["table"] is not None and "sense" in shown["table"].columns:
            numbers = database.sense_numbers(target, corpus=values.get("corpus"))
            shown |= {"numbers": numbers, "colours": sense_colours(numbers)}
        return shown


def _concordance(database: Database, values: Values) -> Shown:
    if "by" in values:
        return _grouped(database, values, database.kwic(**values))
    table = database.kwic(**values, with_length=True)
    positions = table["position"] if "limit" in values else []  # a download has no limit, and shows no sources
    return {"table": table, "sources": database.sources(positions, corpus=values.get("corpus"))}


def _text(database: Database, values: Values) -> Shown:
    table = database.context(**values)
    return {"table": table, "sources": database.sources(table["position"], corpus=table["metadata"][0]["corpus"])}


def _word(database: Database, values: Values) -> Shown:
    found = database.kwic(**only(values, HITS), limit=1)
    return {"table": None, "found": found, "by": values.get("by") or database.periods(**only(values, "corpus where"))}


def _collocates(database: Database, values: Values) -> Shown:
    table = COMMANDS["collocates"].call(database, values)
    return _grouped(database, values, table) if "by" in values else {"table": table}


def _trends(database: Database, values: Values) -> Shown:
    table = COMMANDS["trends"].call(database, values)
    return _grouped(database, values, table) if "targets" in values else {"table": table}


def _grouped(database: Database, values: Values, table: Table) -> Shown:
    groups = database.groups(**only(values, "by corpus where"))
    return {"table": table, "grouped": with_conditions(table, groups)}


def _senses(database: Database, values: Values) -> Shown:
    return {"table": database.saved_senses(**values)}


def _map(database: Database, values: Values) -> Shown:
    has_senses = database.sense_names(**only(values, "target corpus"))
    return {"table": database.sense_map(**values) if has_senses else None}


def _review(database: Database, values: Values) -> Shown:
    return {"table": database.review(**values), "senses": database.saved_senses(**only(values, HITS), lines=0)}


_WORD = "target corpus where"
_A_QUERY = 'Type a word, a phrase, a pattern such as fun* or /colou?r/, or CQL such as "the" []{0,2} "bank".'
_TWO_PARTS = "Choose a subcorpus, such as year < 1900. It is compared with another, or with the rest of the corpus."

VIEWS = {
    "/": View("info", title="Corpora", links=links.corpus),
    "/metadata": View("metadata", "corpus", title="Metadata"),
    "/history": View("history", title="History", rows=None),
    "/kwic": View(
        "kwic",
        f"{_WORD} sort",
        "sense forms match_case window whole_sentence show sample seed unique by near left right within_sentence unit "
        "pos relation",
        title="Concordance",
        hint=_A_QUERY,
        defaults={"window": 8},
        load=_concordance,
        links=links.group,
    ),
    "/text": View("context", "position length window", title="Text", defaults={"window": 150}, load=_text, rows=None),
    "/collocates": View(
        "collocates",
        f"{_WORD} window measure",
        "by per_group sense forms match_case left right within_sentence unit pos min_count min_documents stop_words",
        title="Collocates",
        hint=_A_QUERY,
        defaults={"stop_words": "auto"},
        load=_collocates,
        links=links.collocate,
        card=24,
    ),
    "/sketch": View(
        "sketch",
        f"{_WORD} versus",
        "sense versus_sense forms min_count per_relation",
        title="Sketch",
        defaults={"per_relation": 8},
        links=links.sketch,
        rows=None,
    ),
    "/neighbours": View("neighbours", "word corpus where", "space", title="Neighbours", links=links.neighbour, card=24),
    "/frequencies": View(
        "frequencies", "corpus where ngram unit stop_words", "min_count", title="Word list", links=links.frequency
    ),
    "/word": View("report", _WORD, "forms by", title="Overview", load=_word),
    "/senses": View("senses", _WORD, "forms lines", title="Senses", load=_senses, rows=None),
    "/map": View("report", _WORD, "forms", title="Map", load=_map, rows=None),
    "/correct": View("review", _WORD, "forms sense outliers", title="Correct senses", load=_review),
    "/examples": View(
        "examples", _WORD, "forms sense per_sense", title="Examples", defaults={"per_sense": 10}, rows=None
    ),
    "/keywords": View(
        "keywords",
        "where reference_where corpus reference measure",
        "sampling_unit unit pos min_count min_documents stop_words smoothing",
        title="Keywords",
        needs="where reference",
        hint=_TWO_PARTS,
        links=links.sides,
    ),
    "/trends": View(
        "trends",
        "targets by corpus where",
        "sampling_unit sense forms ignore_senses unit pos min_count stop_words",
        title="Trends",
        hint="Group by a column, such as year, or by year // 10 * 10. Without words, you get what rose and fell most.",
        load=_trends,
        links=links.group,
    ),
    "/change": View(
        "change",
        "targets where reference_where corpus",
        "by sampling_unit forms encoder unit pos min_count min_documents stop_words seed",
        title="Change of meaning",
        needs="where by",
        hint=f"{_TWO_PARTS} Without words, the whole vocabulary is ranked.",
        links=links.sides,
    ),
    "/substitute": View(
        "substitute",
        "sentence target corpus space encoder",
        "candidates position model explain top",
        title="Substitutes",
        needs="sentence",
        hint="Type a sentence and one of its words, to see which words could take its place.",
        defaults={"top": 20},
        links=links.neighbour,
    ),
    "/sql": View(
        "sql",
        "query",
        title="SQL",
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
