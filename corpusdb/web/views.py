"""The workbench's pages. Each shows one command, and its address holds the command's options.

A page takes only the options that it lists. None of them names a file, a folder or another machine.
"""

from functools import lru_cache
from typing import Any

from corpusdb.options import COMMANDS
from corpusdb.report.charts import with_conditions
from corpusdb.web import audit, colleagues, entries, links, periods, spellings
from corpusdb.web.declarations import Database, Shown, Values, View
from corpusdb.web.edits import facts_of
from corpusdb.web.forms import HITS, only

NEIGHBOURS = 1000


def _history(database: Database, values: Values) -> Shown:
    return {"table": database.history(), "undone": database.undone()}


def _choices(database: Database, values: Values) -> Shown:
    return {"table": database.facets(**values), "saved": database.subcorpus(**values)}


def _concordance(database: Database, values: Values) -> Shown:
    if "by" in values:
        return {"table": database.kwic(**values)}
    uncited = {**values, "cite": False}  # `_quoted` cites the lines
    return {"table": database.kwic(**uncited, with_length=True, with_marks=True, with_total=True)}


def _quoted(database: Database, values: Values, rows: list[Any]) -> Shown:
    """Give each line its whole `sentence`, with its source."""
    if "by" in values:
        return {}
    positions, lengths = [row["position"] for row in rows], [row.get("length", 1) for row in rows]
    sentences = database.quotations(positions, lengths, corpus=values.get("corpus"))
    return {"rows": [row | {"sentence": sentence} for row, sentence in zip(rows, sentences, strict=True)]}


def _text(database: Database, values: Values) -> Shown:
    table = database.context(**values)
    corpus = table["metadata"][0]["corpus"]
    return {
        "table": table,
        "quotations": database.quotations(table["position"], [values.get("length", 1)], corpus=corpus),
    }


def _word(database: Database, values: Values) -> Shown:
    """Count the same lines as the word's senses do, which may have been found with more forms."""
    has_senses = "forms" not in values and database.sense_names(**only(values, "target corpus"))
    query = only(values, HITS) | ({"labelled": "also"} if has_senses else {})
    by = values.get("by") or database.periods(**only(values, "corpus where"))
    return {"table": None, "found": database.kwic(**query, limit=0), "query": query, "by": by}


def _trends(database: Database, values: Values) -> Shown:
    table = COMMANDS["trends"].call(database, values)
    if "targets" not in values:
        return {"table": table}
    return {"table": table, "grouped": with_conditions(table, database.groups(**only(values, "by corpus where")))}


def _senses(database: Database, values: Values) -> Shown:
    return {"table": database.sense_shares(**values)}


def _map(database: Database, values: Values) -> Shown:
    has_senses = database.sense_names(**only(values, "target corpus"))
    return {"table": database.sense_map(**values) if has_senses else None}


def _present_senses(database: Database, values: Values, rows: list[Any]) -> Shown:
    """The senses and the lines' labels as they are now. The lines keep the order in which they were first listed."""
    hits, positions = only(values, HITS), [row["position"] for row in rows]
    state = database.sense_state(**only(values, "target corpus"), positions=positions)
    rows = [row | state["lines"].get(row["position"], {"sense": None, "origin": None}) for row in rows]
    words, sizes = _telling_words(database, state["senses"], state["guesses"], **hits), database.sense_sizes(**hits)
    bins = [{"sense": name, "instances": sizes.get(name, 0), "words": words.get(name, [])} for name in state["numbers"]]
    shown = {"seen": facts_of(state, positions), "bins": bins, "numbers": state["numbers"]}
    return shown | _quoted(database, values, rows)


@lru_cache(maxsize=8)
def _telling_words(database: Database, *digests: str, **hits: Any) -> dict[str, list[str]]:
    """Some words for each sense. They are slow to find, and a correction hardly changes them, so they are kept."""
    return {row["sense"]: row["substitutes"][:2] + row["words"] for row in database.sense_shares(**hits, lines=0)}


_WORD = "target corpus where"
_A_QUERY = 'Type a word, a phrase, a pattern such as fun* or /colou?r/, or CQL such as "the" []{0,2} "bank".'
_TWO_PARTS = "Choose a subcorpus. It is compared with another, or with the rest of the corpus."

VIEWS = {
    "/": View("info", title="Corpora", links=links.corpus),
    "/metadata": View("metadata", "corpus", title="Metadata"),
    "/subcorpora": View("subcorpus", "corpus", title="Subcorpora", rows=None),
    "/history": View("history", title="History", load=_history, rows=None),
    "/jobs": View("history", title="Jobs", load=lambda *_: {"table": None}),
    # These two fill the dialog in which a subcorpus is chosen.
    "/choose": View("subcorpus", "corpus", title="Choose a subcorpus", load=_choices, rows=None),
    "/size": View("subcorpus", "where corpus", title="Size", needs="where", hint="All of the corpus.", rows=None),
    "/kwic": View(
        "kwic",
        f"{_WORD} sort",
        "sense forms labelled match_case window whole_sentence show sample seed unique by near left right "
        "within_sentence unit pos relation",
        title="Concordance",
        hint=_A_QUERY,
        defaults={"window": 8, "cite": True},
        clashes={"window": "by whole_sentence", "cite": "by"},
        go_with={"near": "left right within_sentence unit pos", "sample": "seed"},
        load=_concordance,
        beside=_quoted,
        is_endless=True,
    ),
    "/text": View("context", "position length window", title="Text", defaults={"window": 150}, load=_text, rows=None),
    "/collocates": View(
        "collocates",
        f"{_WORD} window measure",
        "by per_group sense forms match_case left right within_sentence unit pos min_count min_documents stop_words",
        title="Collocates",
        hint=_A_QUERY,
        defaults={"stop_words": "auto"},
        go_with={"by": "per_group"},
        links=links.word,
        card=24,
    ),
    "/sketch": View(
        "sketch",
        f"{_WORD} versus",
        "sense versus_sense forms min_count per_relation",
        title="Sketch",
        defaults={"per_relation": 8},
        links=links.word,
        rows=None,
    ),
    "/neighbours": View(
        "neighbours",
        "word corpus where",
        "space",
        title="Neighbours",
        defaults={"limit": NEIGHBOURS},
        links=links.word,
        card=24,
    ),
    "/frequencies": View(
        "frequencies", "corpus where ngram unit stop_words", "min_count", title="Word list", links=links.word
    ),
    "/word": View("report", _WORD, "forms by", title="Overview", load=_word),
    "/senses": View("senses", _WORD, "forms lines", title="Senses", load=_senses, rows=None, edits=True),
    "/map": View("report", _WORD, "forms", title="Map", load=_map, rows=None),
    "/correct": View(
        "review",
        _WORD,
        "forms sense outliers",
        title="Correct senses",
        beside=_present_senses,
        edits=True,
        assets="correcting.js",
    ),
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
        links=links.word,
    ),
    "/trends": View(
        "trends",
        "targets by corpus where",
        "sampling_unit sense forms ignore_senses unit pos min_count stop_words",
        title="Trends",
        hint="Type some words, with commas between, and choose groups. Without words, you get what rose and fell most.",
        load=_trends,
        links=links.trend,
    ),
    "/change": View(
        "change",
        "targets reference_where where corpus",
        "by sampling_unit forms encoder unit pos min_count min_documents stop_words seed",
        title="Change of meaning",
        needs="where by",
        labels={"reference_where": "Earlier", "where": "Later"},
        hint="Choose a later part of the corpus. It is compared with an earlier one, or with all the rest. "
        "Without words, the whole vocabulary is ranked.",
        links=links.word,
    ),
    "/substitute": View(
        "substitute",
        "sentence target corpus space encoder",
        "candidates position model explain top",
        title="Substitutes",
        needs="sentence",
        hint="Type a sentence and one of its words, to see which words could take its place.",
        labels={"target": "Word"},
        defaults={"top": 20},
        links=links.word,
    ),
    "/sql": View(
        "sql",
        "query",
        title="SQL",
        hint="Type one query, such as SELECT * FROM documents. SHOW TABLES lists the views. It can only read.",
    ),
    **entries.VIEWS,
    **audit.VIEWS,
    **colleagues.VIEWS,
    **spellings.VIEWS,
    **periods.VIEWS,
}

# The navigation: each section with its tabs.
SECTIONS = {
    "Corpora": ["/", "/metadata", "/subcorpora", "/spellings", "/history", "/jobs"],
    "Search": ["/kwic", "/collocates", "/sketch", "/phrases", "/neighbours", "/frequencies"],
    "Word": ["/word", "/senses", "/correct", "/map", "/examples"],
    "Dictionary": ["/headwords", "/entry", "/dictionaries", "/audit", "/sample", "/disagreements", "/agreement"],
    "Compare": ["/keywords", "/trends", "/periods", "/change"],
    "Substitutes": ["/substitute"],
    "SQL": ["/sql"],
}
