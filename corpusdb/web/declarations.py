"""The three kinds of thing that the workbench offers: a page to read, a button that writes, and a file to download."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from starlette.datastructures import FormData

from corpusdb.table import Row, Table
from corpusdb.web import links
from corpusdb.web.forms import Form, Values as Values
from corpusdb.web.links import Links

Database = Any  # a corpusdb.Database, which cannot be imported here because it imports the workbench
Shown = dict[str, Any]  # a template's variables
Facts = dict[str, Any]  # what is saved about a word, by name: see edits.py


@dataclass(frozen=True, kw_only=True)
class View(Form):
    """A page that shows the result of one command. Its template in views/ is named after its path, or is table.html.

    needs:      the options of which one must be given, or there is nothing to show but `hint`. Default: required ones.
    defaults:   the options whose default on this page differs from the command's.
    clashes:    for such a default, the options that it does not go with.
    go_with:    for an option, the others that mean nothing without it.
    load:       gives the whole result, `table`, and other variables, if that is not just the command's table.
    beside:     gives more variables for the rows of one page.
    links:      a row's links, other than those from a count to its lines, which the table knows itself.
    rows:       how many go on one page, or None for all. `card` is how many go on a card on another page.
    is_endless: the result may be too long to keep, so `load` is given the `offset` and `limit` of each page.
    edits:      the page changes its word's senses, so its forms say what it has seen of them.
    assets:     its own scripts and styles in static/.
    """

    title: str
    needs: str = ""
    hint: str = "Type a word, such as one whose senses you want to know."
    defaults: Values = field(default_factory=dict)
    clashes: Mapping[str, str] = field(default_factory=dict)
    go_with: Mapping[str, str] = field(default_factory=dict)
    load: Callable[[Database, Values], Shown] | None = None
    beside: Callable[[Database, Values, list[Any]], Shown] | None = None
    links: Callable[[Row, Values], Links] = links.position
    rows: int | None = 50
    card: int = 12
    is_endless: bool = False
    edits: bool = False
    assets: str = ""


@dataclass(frozen=True)
class Action(Form):
    """The form behind a button. It runs a command that writes, as a job.

    others:   names extra fields, which `adapt` turns into options of the command.
    title:    names the job. Each {option} is filled in.
    run:      replaces the call of the command. All that it writes is one step of the history.
    sees:     `senses` or `entry`. It is refused if another page has changed that since this one saw it.
    inverse:  from its options and the facts before it, gives the options that take it back after other changes.
    is_quiet: it is reported only if it fails.
    """

    others: str = ""
    adapt: Callable[[FormData], dict[str, Any]] = lambda _: {}
    title: str = ""
    run: Callable[[Database, Values], Table] | None = None
    sees: str = ""
    inverse: Callable[[Values, Facts], Values] | None = None
    is_quiet: bool = False

    def titled(self, values: Values) -> str:
        """The title of a job with these options. A last word such as `to` goes if its option was not given."""
        return self.title.format_map(defaultdict(str, values)).strip().removesuffix(" to") or self.command.name

    def values(self, form: FormData) -> dict[str, Any]:
        """Read a submitted form into keyword arguments for the command. A missing required field is an error."""
        values = self.read(form, [*self.others.split(), "page", "seen"]) | self.adapt(form)
        self.check_required(values)
        return values


@dataclass(frozen=True, kw_only=True)
class Download(Form):
    """A command that writes a file, which the browser then saves.

    suffixes: the kinds of file on offer. into: the option that is given the file's path.
    run:      replaces the call of the command.
    """

    suffixes: str
    into: str = "output"
    run: Callable[[Database, Values], object] | None = None
