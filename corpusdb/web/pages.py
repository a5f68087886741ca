"""One request for a view: the options in its address, and the addresses that lead on from it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from starlette.datastructures import QueryParams

from corpusdb.errors import check_choice
from corpusdb.web import links
from corpusdb.web.declarations import View
from corpusdb.web.forms import label_of, only, whole_number
from corpusdb.web.views import VIEWS

MAX_PAGE = 10**9
WORDS = ("target", "word", "targets")  # the options that name a page's word
# These follow the user from tab to tab. A page that has no use for one keeps it for the next.
CARRIED = ("target", "corpus", "where", "forms", "sense", "match_case")
_OF_ONE_WORD = ("forms", "sense", "versus_sense", "labelled", "near", "relation")  # they go when another is typed


class Chip(NamedTuple):
    """An option that is set, as the page shows it. `without` is the page's URL with the option removed."""

    label: str
    value: str
    without: str
    is_used: bool


@dataclass
class Page:
    """A request for a view, as parsed from its URL.

    given:  the view's options in the address.
    kept:   the other options there, which it only keeps for other pages.
    part:   "page", or else "panel" for the results alone, or "card" for a short form of them.
    result: the id of the job whose result to show, so that all its pages come from one run.
    """

    path: str
    given: dict[str, Any] = field(default_factory=dict)
    kept: dict[str, str] = field(default_factory=dict)
    number: int = 1
    part: str = "page"
    result: str | None = None

    def read(self, query: QueryParams, corpora: list[str]) -> None:
        check_choice("part", part := query.get("part", "page"), ("page", "panel", "card"))
        self.part, self.result = part, query.get("result")
        self.kept = {name: query[name] for name in CARRIED if query.get(name) and name not in self.view.fields}
        self.given = self.view.read(query, ("token", "page", "part", "result", "format", *self.kept))
        self.number = min(max(1, whole_number("Page", query.get("page", "1"))), MAX_PAGE)
        if len(corpora) > 1 and "corpus" in self.view.fields:
            self.given.setdefault("corpus", corpora[0])

    @property
    def view(self) -> View:
        return VIEWS[self.path]

    @property
    def values(self) -> dict[str, Any]:
        """The options to run the command with: those in the URL, and the view's defaults that go with them."""
        defaults = self.view.defaults.items()
        return {n: v for n, v in defaults if not only(self.given, self.view.clashes.get(n, ""))} | self.given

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
        """For an endless result, the `offset` and `limit` of this page. One more row tells if there is a next."""
        return {"offset": self.offset, "limit": self.size + 1} if self.view.is_endless and self.size else {}

    @property
    def word_options(self) -> set[str]:
        """The options that are about the page's word, and mean nothing for another."""
        return {name for option in _OF_ONE_WORD for name in self._with_dependents(option)}

    def chips(self) -> list[Chip]:
        """The options that are set, other than the word, the corpus and those in the form's first row."""
        fields, chips = self.view.fields, []
        for name, value in (self.given | self.kept).items():
            if name in ("where", "reference_where") or name not in ("corpus", "target", *self.view.options.split()):
                label = fields[name].label if name in fields else label_of(name)
                shown = "" if value is True or name == "match_case" else str(value)
                without = self.url(page=None, **dict.fromkeys(self._with_dependents(name)))
                chips.append(Chip(label, shown, without, name in fields))
        return chips

    def url(self, **changes: Any) -> str:
        number = {"page": self.number} if self.number > 1 else {}
        return links.url(self.path, self.given | self.kept, **number | changes)

    def tab(self, path: str, **changes: Any) -> str:
        """The URL of the view at `path`, for the same word and subcorpus as this page, and with its options."""
        options, fields = self.given | self.kept, VIEWS[path].fields
        carried = only(options, " ".join(CARRIED))
        word = carried.pop("target", None) or options.get("word") or next(iter(options.get("targets", [])), None)
        if "/substitute" in (path, self.path):  # its target is a word of its own sentence
            carried = only(carried, "corpus where match_case")
        else:
            carried = {next((name for name in WORDS if name in fields), "target"): word} | carried
        if "reference_where" in fields:
            carried |= only(options, "reference_where")
        return links.url(path, carried, **changes)

    def _with_dependents(self, name: str) -> list[str]:
        return [name, *self.view.go_with.get(name, "").split()]
