"""One request for a view: the options in its address, and the addresses that lead on from it."""

from dataclasses import dataclass, field
from typing import Any

from starlette.datastructures import QueryParams

from corpusdb.errors import check_choice
from corpusdb.rendering import as_dicts
from corpusdb.table import Table
from corpusdb.web import links
from corpusdb.web.forms import whole_number
from corpusdb.web.views import VIEWS, View

MAX_PAGE = 10**9


@dataclass
class Page:
    """A request for a view, as parsed from its URL.

    given: the options in the address.
    part:  "page", or else "panel" for the results alone, or "card" for a short form of them.
    """

    path: str
    given: dict[str, Any] = field(default_factory=dict)
    number: int = 1
    part: str = "page"

    def read(self, query: QueryParams, names: dict[str, list[str]]) -> None:
        check_choice("part", part := query.get("part", "page"), ("page", "panel", "card"))
        self.part = part
        self.given = self.view.read(query, ("token", "page", "part", "job", "format"))
        self.number = min(max(1, whole_number("Page", query.get("page", "1"))), MAX_PAGE)
        if len(names["corpora"]) > 1 and "corpus" in self.view.fields:
            self.given.setdefault("corpus", names["corpora"][0])
        if self.path == "/substitute" and not (self.given.keys() - {"corpus"} or names["counted"]):
            self.given["encoder"] = "auto"  # the empty form offers the only model that can run

    @property
    def view(self) -> View:
        return VIEWS[self.path]

    @property
    def values(self) -> dict[str, Any]:
        """The options to run the command with: those in the URL, and the view's defaults for the rest."""
        if self.path == "/kwic" and (self.given.get("by") or self.given.get("whole_sentence")):
            return self.given  # neither goes with the page's default window
        return {**self.view.defaults, **self.given}

    @property
    def is_ready(self) -> bool:
        """Whether the URL has the options that the page's command needs in order to run."""
        needs = self.view.needs.split() or [name for name, each in self.view.fields.items() if each.is_required]
        return not needs or any(name in self.given for name in needs)

    @property
    def size(self) -> int | None:
        """How many rows are shown, or None for all."""
        return self.view.card if self.part == "card" and self.view.rows else self.view.rows

    @property
    def offset(self) -> int:
        return (self.number - 1) * (self.size or 0)

    @property
    def bounds(self) -> dict[str, int]:
        """The `limit` and `offset` that fetch this page's rows, plus one to tell whether there is a next page."""
        takes = self.view.command.parameters
        if self.size is None or "limit" not in takes:
            return {}
        return (
            {"offset": self.offset, "limit": self.size + 1}
            if "offset" in takes
            else {"limit": self.offset + self.size + 1}
        )

    def rows(self, table: Table) -> tuple[list[dict[str, Any]], bool]:
        """This page's rows from a table fetched with `bounds`, and whether more rows follow."""
        if self.size is None:
            return table.to_list(), False
        start = 0 if "offset" in self.bounds else self.offset
        rows = as_dicts(table.head(start + self.size + 1).to_arrow()[start:])
        return rows[: self.size], len(rows) > self.size

    def url(self, **changes: Any) -> str:
        return links.url(self.path, self.given, **({"page": self.number} if self.number > 1 else {}) | changes)

    def tab(self, path: str, **changes: Any) -> str:
        """The URL of the view at `path`, for the same word and subcorpus as this page."""
        word = self.given.get("target") or self.given.get("word") or next(iter(self.given.get("targets", [])), None)
        carried = dict.fromkeys(["target", "word", "targets"], word) if "/substitute" not in (path, self.path) else {}
        carried |= links.only(self.given, "corpus where forms reference_where")
        return links.url(
            path, {name: value for name, value in carried.items() if name in VIEWS[path].fields}, **changes
        )
