"""Fill the workbench's templates."""

from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import jinja2

from corpusdb.rendering import shown
from corpusdb.report import parts
from corpusdb.web import links
from corpusdb.web.actions import ACTIONS
from corpusdb.web.forms import with_labels
from corpusdb.web.jobs import Job
from corpusdb.web.pages import Page
from corpusdb.web.views import SECTIONS, VIEWS, Database

# Other whole numbers may be years or ids, so only these get a thousands separator.
_COUNTS = (
    "hits tokens documents sentences words instances values frequency reference_frequency observed reference_observed "
    "versus_observed"
)


class Templates:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._jinja = parts.environment(Path(__file__).parent / "templates")
        self._jinja.filters["cell"] = _cell
        self._jinja.filters["for_web"] = _for_web
        self._jinja.filters["numeric_columns"] = _numeric_columns
        self._jinja.globals |= {
            "database": database.path,
            "links": links,
            "actions": ACTIONS,
            "views": VIEWS,
            "sections": SECTIONS,
            "last_step": self.last_step,
        }

    def render(self, template: str | list[str | jinja2.Template], **values: Any) -> str:
        """Fill a template, or the first of several that exists."""
        plain = {"page": Page("/"), "others": [], "colours": {}, "line_url": _line_url}
        return self._jinja.get_or_select_template(template).render(plain | values)

    def view(self, page: Page, *, job: Job | None, is_working: bool, error: str | None, **values: Any) -> str:
        """Render a page's HTML with its job's results or, failing those, its progress, its error or a hint."""
        shown = job.result if job and not is_working and not error else None
        rows, has_more = page.rows(shown["table"]) if shown and shown["table"] is not None else ([], False)
        return self.render(
            [f"views/{page.path[1:] or 'corpora'}.html", "views/table.html"],
            **values,
            **shown or {},
            page=page,
            view=page.view,
            values=page.values,
            job=job,
            is_working=is_working,
            is_loaded=shown is not None,
            error=error,
            rows=rows,
            has_more=has_more,
            lines_url=partial(links.lines_url, page.values),
        )

    def last_step(self) -> dict[str, Any] | None:
        """The row of `history` for the command that Undo would take back, or None if there is none."""
        return next((step for step in self.database.history().to_list()[-1:] if step["undoable"]), None)


def _line_url(position: int, length: int | None = None) -> str:
    return links.url("/text", position=position, length=None if length == 1 else length)


@jinja2.pass_context
def _for_web(context: jinja2.runtime.Context, message: str) -> str:
    return with_labels(message, context["page"].view.fields)


def _numeric_columns(rows: list[dict[str, Any]]) -> set[str]:
    return {name for row in rows for name, value in row.items() if type(value) in (int, float, Decimal)}


def _cell(value: Any, column: str) -> str:
    return f"{value:,}" if type(value) is int and column in _COUNTS.split() else shown(value)
