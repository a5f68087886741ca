"""Reword a command's messages for the browser, so that they speak of the page's own fields and buttons."""

import re
from collections.abc import Mapping

from markupsafe import Markup, escape

from corpusdb.options import COMMANDS
from corpusdb.rendering import printable_lines
from corpusdb.web.forms import Field, label_of
from corpusdb.web.uploads import FOLDER_PREFIX

# For each command or option that messages mention, the page or button that has it.
_PLACES = {
    "--parse": "“Annotate”, under Corpora",
    "agreement": "“Agreement”, under Dictionary",
    "annotate": "“Annotate”, under Corpora",
    "collocates": "“Collocates”",
    "count": "“Count a space”, under Substitutes",
    "frequencies": "“Word list”",
    "ingest": "“Add files”, under Corpora",
    "keywords": "“Keywords”",
    "metadata": "“Metadata”, under Corpora",
    "neighbours": "“Neighbours”",
    "redo": "“Redo”",
    "review": "“Correct senses”",
    "senses": "“Find senses”",
    "sketch": "“Sketch”",
    "subcorpus": "“Subcorpora”, under Corpora",
    "tag": "“Retag”",
    "undo": "“Undo”",
}
_PLAINER = {
    r"(?:(?:Binder|Parser|Catalog|Conversion|Invalid Input|Permission|Out of Range|Not implemented) Error): ": "",
    r'Referenced column "(.*?)" (?:was )?not found.*': r"there is no column “\1”.",
    r"No function matches the given name and argument types '([^(]*).*": r"\1 does not work on values of these kinds.",
    r"Could not convert string ('.*?') to (?:U?INT|DOUBLE|FLOAT|DECIMAL).*": r"\1 is text, where a number is needed.",
    r"Cannot compare values of type .*": "it compares values of different kinds, such as text and a number.",
    r"Write an SQL condition, with": "Press “Choose…” to pick one, or write an SQL condition with",
    r'syntax error at or near ("(?:.*?)")': r"it cannot be read from \1 on.",
    r"syntax error at end of input": "it ends too early.",
    rf"""(?:[A-Z]:\\[^\n:]*|/[^\s'"]*){FOLDER_PREFIX}\w+[/\\]""": "",
    r"^there is": "There is",
    r"^it ": "It ",
    r"Write a sheet for each with `corpusdb review --blind`.*": "Have each of them “Label a sample”.",
    r"`corpusdb review --disagreements`": "“Disagreements”, under Dictionary,",
    r"`corpusdb senses --merge` of": "a merge of",
    r" `instances` and the dates are theirs, and `frequency` is an estimate for all\.": " The dates are theirs.",
    r"`doubt` is": "“Doubt” is",
    r" In SQL, the senses are in `dictionary_senses`\.": "",
    r"\brun (?=`corpusdb)": "use ",
}
_MENTION = re.compile(
    r"`(?:corpusdb )?(?P<command>[a-z-]+)[^`]*`|(?<![\w'\"-])(?P<flag>--[a-z][a-z-]*[a-z])(?P<value> \w+)?"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?= +[A-Z`-])|(?=\n)")
_POINTED_AT = re.compile(r"\n(?P<line>.*)\n(?P<indent> *)\^(?:\n|$)")


def for_page(message: str, fields: Mapping[str, Field]) -> Markup:
    """A message as HTML for a page whose form has these fields. If it points at a mistake, the mistake is marked."""
    if not (found := _POINTED_AT.search(message)):
        return escape(_reworded(message, fields))
    line, at = printable_lines(found["line"]) + " ", len(found["indent"])
    before, after = (_reworded(part, fields) for part in (message[: found.start()], message[found.end() :]))
    html = Markup('{}<code class="mistake" dir="ltr">{}<mark>{}</mark>{}</code>{}')
    return html.format(before.rstrip(), line[:at].lstrip(), line[at : at + 1], line[at + 1 :], after)


def _reworded(message: str, fields: Mapping[str, Field]) -> str:
    """Replace each option and command by its name on the page. Drop advice that cannot be followed there."""
    for pattern, plainer in _PLAINER.items():
        message = re.sub(pattern, plainer, message)
    kept: list[str] = []
    for sentence in _SENTENCE_END.split(printable_lines(message)):
        names = [_name_on_page(mention, fields) for mention in _mentions(sentence)]
        if not kept or not names or any(names):
            for mention in reversed(_mentions(sentence)):
                name = _name_on_page(mention, fields) or _name_elsewhere(mention)
                sentence = sentence[: mention.start()] + name + sentence[mention.end() :]
            kept.append(sentence)
    return "".join(kept)


def _mentions(sentence: str) -> list[re.Match[str]]:
    flags = {each.flag for command in COMMANDS.values() for each in command.parameters.values()} | {"--memory"}
    return [each for each in _MENTION.finditer(sentence) if each["command"] in COMMANDS or each["flag"] in flags]


def _name_on_page(mention: re.Match[str], fields: Mapping[str, Field]) -> str | None:
    value = _value(mention)
    if field := next((each for each in fields.values() if each.flag == mention["flag"]), None):
        caption = field.captions.get(value.strip())
        return f"“{field.label}: {caption}”" if caption else f"“{field.label}”{value}"
    place = _PLACES.get(mention["command"] or mention["flag"])
    return place and place + value


def _name_elsewhere(mention: re.Match[str]) -> str:
    name = mention["command"] or label_of(mention["flag"][2:].replace("-", "_"))
    return f"“{name}”{_value(mention)}"


def _value(mention: re.Match[str]) -> str:
    """The word after a flag, unless it is a placeholder such as FILE."""
    return "" if (mention["value"] or "N").isupper() else mention["value"]
