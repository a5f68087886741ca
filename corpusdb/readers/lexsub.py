"""The files of the lexical substitution task: sentences with a marked word, gold substitutes and candidates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from corpusdb.errors import InputError
from corpusdb.readers.csv_rows import unquoted
from corpusdb.readers.markup import parse_attributes, unescape
from corpusdb.readers.source import read_lines

# LST writes n v a r, and CoInCo N V J R.
TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "j": "ADJ", "r": "ADV"}
# `stand.n.v` is listed under stand.n, and is a verb. `..N` is the lemma `.`.
_KEY = re.compile(r"(.+?)\.([nvajr])(?:\.([nvajr]))?", re.IGNORECASE)
_INSTANCE_LINE = re.compile(r"([^\t]+?)\s*\t\s*(\S+)\s*\t\s*([0-9]{1,9})\s*\t(.+)")
_ELEMENT = re.compile(r"<(lexelt|instance|context)\b([^<>]*)>", re.IGNORECASE)
_HEAD = re.compile(r"<head>\s*([^<]*?)\s*</head>", re.IGNORECASE)
_CONTEXT_END = re.compile(r"</context\s*>", re.IGNORECASE)


@dataclass(frozen=True)
class Instance:
    """A sentence with a target word at characters `start` to `end`. `item` is the target's lemma and tag."""

    id: str
    item: tuple[str, str]
    tag: str
    text: str
    start: int
    end: int

    @property
    def lemma(self) -> str:
        return self.item[0]


def read_instances(path: Path, encoding: str = "utf-8") -> list[Instance]:
    """Read substitution instances from the task's XML, or tab-separated `lemma.pos`, id, token index, sentence."""
    lines = list(_lines(path, encoding))
    is_xml = bool(lines) and lines[0][1].startswith("<")
    instances: dict[tuple[tuple[str, str], str], Instance] = {}
    for line, instance in _from_xml(path, lines) if is_xml else _from_columns(path, lines):
        if instances.setdefault((instance.item, instance.id), instance) is not instance:
            raise InputError(path, line, f"the instance {instance.id} is given twice. Give each its own id.")
    if not instances:
        raise InputError(path, None, "there are no instances in this file.")
    return list(instances.values())


def holds_instances(first_line: str) -> bool:
    """Whether a file with this first line holds lexical substitution instances, as XML or as columns."""
    return bool(re.match(r"<(\?xml|!DOCTYPE|corpus|lexelt)\b", first_line) or _INSTANCE_LINE.fullmatch(first_line))


def read_gold(path: Path, encoding: str = "utf-8") -> dict[tuple[tuple[str, str], str], dict[str, int]]:
    """Read the gold substitutes: for each (item, instance id), how many annotators gave each substitute."""
    example = "write each line as `bright.a 1 :: clever 3;smart 1;`."
    gold: dict[tuple[tuple[str, str], str], dict[str, int]] = {}
    for line, text in _lines(path, encoding):
        head, separator, answers = text.partition("::")
        names = head.rsplit(None, 1)
        if not separator or len(names) < 2:
            raise InputError(path, line, f"this is not a gold line: {example}")
        key = (_split_key(path, line, names[0])[0], names[1])
        if key in gold:
            raise InputError(path, line, f"the instance {names[1]} is given twice. Keep one of its lines.")
        weights = gold[key] = {}
        for answer in _split_list(answers):
            if not (parts := re.fullmatch(r"(?:(.*?)\s+)?([0-9]{1,9})", answer)):
                raise InputError(path, line, f"{answer[:40]!r} has no count: {example}")
            if parts[1] and int(parts[2]):
                weights[parts[1].lower()] = weights.get(parts[1].lower(), 0) + int(parts[2])
    return gold


def read_candidates(path: Path, encoding: str = "utf-8") -> dict[tuple[str, str], set[str]]:
    """Read the candidate substitutes of each (lemma, tag), from lines such as `scrap.n::piece;shred`."""
    candidates: dict[tuple[str, str], set[str]] = {}
    for line, text in _lines(path, encoding):
        key, separator, words = text.partition("::")
        if not separator:
            raise InputError(path, line, "this is not a list of candidates: write each as `scrap.n::piece;shred`.")
        if key == ".":  # CoInCo's list has this line, which names no word
            continue
        listed = candidates.setdefault(_split_key(path, line, key)[0], set())
        listed.update(_split_list(words.lower()))
    return candidates


def _lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    # The published files hold a few bytes that are not UTF-8.
    for line, text in read_lines(path, encoding, errors="replace"):
        if "\t" in text:
            text = "\t".join(map(unquoted, text.strip().split("\t")))
        if text := text.replace("\xa0", " ").strip():
            yield line, text


def _split_list(text: str) -> Iterator[str]:
    """Split a list at semicolons, or at the tabs that a spreadsheet may have saved in their place."""
    return filter(None, map(str.strip, re.split(r"[;\t]", text)))


def _split_key(path: Path, line: int, key: str) -> tuple[tuple[str, str], str]:
    if not (parts := _KEY.fullmatch(key.strip().lower())):
        raise InputError(path, line, f"{key[:40]!r} is not a lemma with its tag (n, v, a, j or r), such as bright.a.")
    return (parts[1], TAGS[parts[2]]), TAGS[parts[3] or parts[2]]


def _from_columns(path: Path, lines: list[tuple[int, str]]) -> Iterator[tuple[int, Instance]]:
    for line, text in lines:
        if not (fields := _INSTANCE_LINE.fullmatch(text)):
            raise InputError(path, line, "expected lemma.pos, an id, a token index and a sentence, with tabs between.")
        tokens, index = fields[4].split(), int(fields[3])
        if index >= len(tokens):
            raise InputError(path, line, f"the sentence has no token {index}. Count its {len(tokens)} tokens from 0.")
        start = sum(len(token) + 1 for token in tokens[:index])
        item, tag = _split_key(path, line, fields[1])
        yield line, Instance(fields[2], item, tag, " ".join(tokens), start, start + len(tokens[index]))


def _from_xml(path: Path, lines: list[tuple[int, str]]) -> Iterator[tuple[int, Instance]]:
    """Read instances from the task's XML by regular expressions, as the published file is not well-formed."""
    text = "\n".join(text for _, text in lines)
    elements = list(_ELEMENT.finditer(text))
    key = name = None
    row = seen = 0
    for element, following in zip(elements, [*elements[1:], None], strict=False):
        row, seen = row + text.count("\n", seen, element.start()), element.start()
        line, kind = lines[row][0], element[1].lower()
        if kind == "lexelt":
            key = _split_key(path, line, parse_attributes(element[2]).get("item", ""))
        elif kind == "instance":
            name = parse_attributes(element[2]).get("id")
        else:
            body, *rest = _CONTEXT_END.split(text[element.end() : following.start() if following else None])
            pieces = _HEAD.split(body)
            if key is None or name is None or not rest or len(pieces) != 3 or not pieces[1]:
                raise InputError(
                    path, line, "a <context> needs one <head> and its end tag, in <lexelt item> and <instance id>."
                )
            left, word, right = (unescape(re.sub(r"(&#[0-9]+) ;", r"\1;", piece)) for piece in pieces)
            left = left.lstrip()
            yield line, Instance(name, *key, (left + word + right).rstrip(), len(left), len(left + word))
            name = None
