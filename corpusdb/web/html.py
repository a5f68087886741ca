"""Fill the workbench's templates."""

import time
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from corpusdb.errors import CorpusdbError
from corpusdb.rendering import shown
from corpusdb.report import parts
from corpusdb.table import Row, Table
from corpusdb.web import encoders, links
from corpusdb.web.actions import ACTIONS
from corpusdb.web.declarations import Database, Shown
from corpusdb.web.downloads import DOWNLOADS, TABLE_FORMATS
from corpusdb.web.messages import for_page
from corpusdb.web.pages import Page
from corpusdb.web.views import SECTIONS, VIEWS

# Other whole numbers may be years or ids, so only these get a thousands separator.
_COUNTS = (
    "hits tokens documents sentences words instances values frequency reference_frequency observed reference_observed "
    "versus_observed lines"
)
Menus = dict[str, Any]  # for a field, the values on offer: a list, or a dict with their captions


def render(database: Database, template: str | list[str | jinja2.Template], **values: Any) -> str:
    """Fill a template, or the first of several that exists."""
    plain: Shown = {"database": database.path, "page": Page("/"), "jobs": None, "colours": {}, "menus": {}, "seen": {}}
    return _jinja.get_or_select_template(template).render(plain | values)


def view(database: Database, page: Page, variables: Shown | None, **values: Any) -> str:
    """Render a page with the `variables` of its result or, failing those, with its progress, its error or a hint."""
    names = database.names(corpus=page.given.get("corpus"))
    return render(
        database,
        [f"views/{page.path[1:] or 'corpora'}.html", "views/table.html"],
        **values | (variables or {}),
        page=page,
        view=page.view,
        values=page.values,
        names=names,
        menus=menus(database, page, names),
        encoders=partial(encoders.offers, database, page.values),
        is_loaded=variables is not None,
        count_url=partial(_count_url, (variables or {}).get("table")),
    )


def menus(database: Database, page: Page, names: dict[str, list[str]]) -> Menus:
    """The fields whose values come from the database. One with an empty menu is left out of its form."""
    corpora, corpus = names["corpora"] if len(names["corpora"]) > 1 else [], page.given.get("corpus")
    offered: Menus = {"corpus": corpora, "reference": corpora, "space": names["spaces"]}
    offered["dictionary"] = names["dictionaries"]
    with suppress(CorpusdbError):  # there is no such corpus, as the page's result will say
        if page.part == "page" and page.view.fields.keys() & {"by", "sampling_unit", "show"}:
            groupings = _groupings(database, database.state, corpus)
            columns = [by for by, caption in groupings.items() if by == caption]
            offered |= {"by": groupings, "sampling_unit": columns, "show": columns}
        if page.path == "/substitute":
            usable = database.substitution_sources(corpus=corpus)
            offered |= {"space": usable["spaces"], "model": usable["models"]}
            offered |= {} if usable["encoders"] else {"encoder": []}
    return offered


@lru_cache(maxsize=8)
def _groupings(database: Database, state: str | None, corpus: str | None) -> dict[str, str]:
    return database.groupings(corpus=corpus)


def _count_url(table: Table | None, row: Row, column: str) -> str | None:
    """The URL of the lines that a row counts in a column, or None if that is no count of hits."""
    query = table.behind(row).get(column) if table is not None and row.get(column) else None
    return links.url("/kwic", query) if query else None


def _line_url(position: int, length: int | None = None) -> str:
    return links.url("/text", position=position, length=None if length == 1 else length)


@jinja2.pass_context
def _for_web(context: jinja2.runtime.Context, message: str, fields: Any = None) -> Markup:
    return for_page(message, context["page"].view.fields if fields is None else fields)


def _numeric_columns(rows: list[dict[str, Any]]) -> set[str]:
    return {name for row in rows for name, value in row.items() if type(value) in (int, float, Decimal)}


def _cell(value: Any, column: str) -> str:
    return f"{value:,}" if type(value) is int and column in _COUNTS.split() else shown(value)


_jinja = parts.environment(Path(__file__).parent / "templates")
_jinja.filters |= {"cell": _cell, "for_web": _for_web, "numeric_columns": _numeric_columns}
_jinja.filters["clock"] = lambda moment: time.strftime("%H:%M:%S", time.localtime(moment))
_jinja.globals |= {"links": links, "actions": ACTIONS, "views": VIEWS, "sections": SECTIONS}
_jinja.globals |= {"downloads": DOWNLOADS, "table_formats": TABLE_FORMATS, "line_url": _line_url}
