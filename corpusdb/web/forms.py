"""Make a form's fields from a command's declared options, and read the options back from a form."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from starlette.datastructures import ImmutableMultiDict, UploadFile

from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.options import COMMANDS, Command, Declared

Values = Mapping[str, Any]  # a command's options

HITS = "target corpus where forms"  # the options that choose a word's occurrences
_LABELS = {
    "target": "Word or query",
    "targets": "Words",
    "where": "Subcorpus",
    "reference_where": "Compared with",
    "reference": "Compared with corpus",
    "by": "Group by",
    "min_count": "Least count",
    "paths": "Files",
    "metadata": "Metadata sheet",
    "from_name": "Pattern in file names",
    "ngram": "Words in a row",
    "show": "Show metadata",
    "pos": "Parts of speech",
}
_EXAMPLES = {
    "targets": "liberty, freedom",
    "language": "German",
    "forms": "bank,banks",
    "from_name": r"(?P<year>\d{4})",
    "set": "decade=year // 10 * 10",
}
# On the command line these may name a file or a folder. A form may not, so it has these choices, with their captions.
_CHOICES = {
    "encoder": {"auto": "a pretrained model (slower, better)", "fast": "a small pretrained model"},
    "parse": {"auto": "with spaCy (slow)"},
    "stop_words": {"auto": "leave them out", "none": "keep them"},
}
# One of several targets. A comma ends it, unless that is in a number, or in a query's quotes, brackets or slashes.
_TARGET = re.compile(r"""(?:"[^"]*"|\[[^]]*]|\{[^}]*}|(?<![^\s,])/[^/]*/|\d,(?=\d)|[^,])+""")


@dataclass(frozen=True)
class Field(Declared):
    """One option of a command, as a form shows and reads it."""

    label: str

    @property
    def default(self) -> str:
        default = self.parameter.default
        return str(default) if type(default) in (str, int, float) else ""

    @property
    def example(self) -> str:
        return f"e.g. {_EXAMPLES[self.name]}" if self.name in _EXAMPLES else ""

    @property
    def captions(self) -> Mapping[str, str]:
        """The values that a menu offers, each with its caption."""
        return _CHOICES.get(self.name) or {choice: choice for choice in self.choices}

    @property
    def kind(self) -> str:
        """The type of its <input>, or `select`."""
        if self.captions:
            return "select"
        if self.option.metavar in ("FILE", "PATH", "SHEET", "SHEET|QUERY", "WORD_LIST"):
            return "file"
        return {bool: "checkbox", int: "number", float: "number"}.get(self.members[0], "text")

    @property
    def is_list(self) -> bool:
        return self.is_variadic or self.option.repeats

    def parsed(self, given: str | UploadFile) -> Any:
        if isinstance(given, UploadFile) != (self.kind == "file"):
            raise CorpusdbError(f"“{self.label}” takes {'an uploaded file' if self.kind == 'file' else 'text'}.")
        if isinstance(given, UploadFile):
            return given
        if self.captions:
            check_choice(self.label.lower(), given, self.captions)
        if self.kind == "number":
            return whole_number(self.label, given) if self.members[0] is int else _number(self.label, given)
        return given.lower() not in ("0", "false", "off") if self.kind == "checkbox" else given


@dataclass(frozen=True)
class Form:
    """A command, and those of its options that a form may set.

    options: their names, with spaces between. `more` are those that a page puts under "More options".
    labels:  this form's own names for some of them.
    clears:  those that are passed on as "" if they are sent empty. Others then count as not given.
    """

    command_name: str
    options: str = ""
    more: str = ""
    labels: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    clears: str = field(default="", kw_only=True)

    @property
    def command(self) -> Command:
        return COMMANDS[self.command_name]

    @cached_property
    def fields(self) -> dict[str, Field]:
        declared = [self.command.parameters[name] for name in f"{self.options} {self.more}".split()]
        labels = {each.name: self.labels.get(each.name) or label_of(each.name) for each in declared}
        return {each.name: Field(each.parameter, each.type, each.option, labels[each.name]) for each in declared}

    def read(self, sent: ImmutableMultiDict, others: Collection[str] = ()) -> dict[str, Any]:
        """The values that were filled in. Any name but those of the fields and `others` is an error."""
        values: dict[str, Any] = {}
        for name, given in sent.multi_items():
            is_filled = given.filename if isinstance(given, UploadFile) else given.strip()
            if name in others or not (is_filled or name in self.clears.split()):
                continue
            check_choice("field", name, self.fields)
            value = self.fields[name].parsed(given) if is_filled else ""
            items = [*filter(None, map(str.strip, _TARGET.findall(value)))] if name == "targets" else [value]
            values[name] = [*values.get(name, []), *items] if self.fields[name].is_list else value
        return values

    def check_required(self, values: Values) -> None:
        if missing := [each.label for name, each in self.fields.items() if each.is_required and name not in values]:
            raise CorpusdbError(f"Fill in “{missing[0]}”.")


def label_of(name: str) -> str:
    """What forms call an option, unless one has a name of its own for it."""
    return _LABELS.get(name, name.replace("_", " ").strip().capitalize())


def only(values: Values, names: str) -> dict[str, Any]:
    return {name: values[name] for name in names.split() if name in values}


def whole_number(label: str, given: str) -> int:
    if not _number(label, given).is_integer():
        raise CorpusdbError(f"“{label}” must be a whole number, not {given!r}.")
    return int(float(given))


def _number(label: str, given: str) -> float:
    try:
        return float(given)
    except ValueError:
        raise CorpusdbError(f"“{label}” must be a number, not {given!r}.") from None
