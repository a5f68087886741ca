"""Make a form's fields from a command's declared options, and read the options back from a form."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from starlette.datastructures import ImmutableMultiDict, UploadFile

from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.options import COMMANDS, Command, Declared, respelt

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
}
_EXAMPLES = {
    "where": "year < 1900",
    "reference_where": "year > 1950",
    "by": "year // 10 * 10",
    "language": "German",
    "forms": "bank,banks",
    "from_name": r"(?P<year>\d{4})",
    "set": "decade=year // 10 * 10",
}
# For each command that messages mention, the page or button that runs it.
_PLACES = {
    "annotate": "“Annotate”, under Corpora",
    "collocates": "“Collocates”",
    "keywords": "“Keywords”",
    "metadata": "“Metadata”, under Corpora",
    "review": "“Correct senses”",
    "senses": "“Find senses”",
    "tag": "“Retag”",
    "undo": "“Undo”",
}
# On the command line these may name a file or a folder. A form may not, so it has these choices, with their captions.
_CHOICES = {
    "encoder": {"auto": "a pretrained model (slower, better)", "fast": "a small pretrained model"},
    "parse": {"auto": "with spaCy (slow)"},
    "stop_words": {"auto": "leave them out", "none": "keep them"},
}


@dataclass(frozen=True)
class Field(Declared):
    """One option of a command, as a form shows and reads it."""

    @property
    def label(self) -> str:
        if self.name == "target" and self.option.metavar == "WORD":
            return "Word"
        return _LABELS.get(self.name, self.name.replace("_", " ").capitalize())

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
        if self.option.metavar in ("FILE", "PATH", "SHEET"):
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
    """

    command_name: str
    options: str = ""
    more: str = ""

    @property
    def command(self) -> Command:
        return COMMANDS[self.command_name]

    @cached_property
    def fields(self) -> dict[str, Field]:
        declared = [self.command.parameters[name] for name in f"{self.options} {self.more}".split()]
        return {each.name: Field(each.parameter, each.type, each.option) for each in declared}

    def read(self, sent: ImmutableMultiDict, others: Collection[str] = ()) -> dict[str, Any]:
        """The values that were filled in. Any name but those of the fields and `others` is an error."""
        values: dict[str, Any] = {}
        for name, given in sent.multi_items():
            if name in others or not (given.filename if isinstance(given, UploadFile) else given.strip()):
                continue
            check_choice("field", name, self.fields)
            value = self.fields[name].parsed(given)
            values[name] = [*values.get(name, []), value] if self.fields[name].is_list else value
        return values


def with_labels(message: str, fields: Mapping[str, Field]) -> str:
    """Reword a command-line message for the browser: flags become field labels, and commands become page names."""

    def spell(flag: str) -> str:
        field = fields.get(flag.replace("-", "_"))
        return f"“{field.label}”" if field else f"--{flag}"

    message = message.replace("--encoder auto", "--encoder") if "encoder" in fields else message
    return respelt(re.sub(r"`(?:corpusdb )?(\w+)[^`]*`", lambda found: _PLACES.get(found[1], found[0]), message), spell)


def whole_number(label: str, given: str) -> int:
    if not _number(label, given).is_integer():
        raise CorpusdbError(f"“{label}” must be a whole number, not {given!r}.")
    return int(float(given))


def _number(label: str, given: str) -> float:
    try:
        return float(given)
    except ValueError:
        raise CorpusdbError(f"“{label}” must be a number, not {given!r}.") from None
