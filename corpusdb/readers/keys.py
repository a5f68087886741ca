"""Keys, which give the senses of instances: Senseval's `item instance sense[/weight] ...`, and DWUG's clusters."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from corpusdb.errors import InputError
from corpusdb.readers.files import find_files, uncompressed
from corpusdb.readers.source import read_lines

_WEIGHTED = re.compile(r"(.+)/([0-9]+\.?[0-9]*|\.[0-9]+)")
_PART_OF_SPEECH = re.compile(r"(?<=.)[-.]([nvarjsp])$", re.IGNORECASE)
_CLUSTERS_HEADER, _NO_CLUSTER = ["identifier", "cluster"], "-1"


def target_of(item: str) -> str:
    """Strip the part of speech from a lexical-sample item: `hard` for `hard-a` or `hard.a`."""
    return _PART_OF_SPEECH.sub("", item.strip())


def normal_item(item: str) -> str:
    """Normalise a lexical-sample item to lower case with a dot before its tag: `hard.a` for `Hard-a`."""
    return _PART_OF_SPEECH.sub(r".\1", item.strip()).lower()


@dataclass
class Key:
    """A key file. `answers[id][item][sense]` is a weight. An id alone is not enough, as items may share ids."""

    path: Path
    answers: dict[str, dict[str, dict[str, float]]] = field(default_factory=dict)
    lines: dict[str, list[str]] = field(default_factory=dict)  # the rest of each line, by its first field
    was_used: bool = False

    def senses_by_id(self, instance_id: str) -> dict[str, float]:
        """The senses of an instance in an all-words key, whose lines name no item: `instance sense ...`."""
        self.was_used |= instance_id in self.lines
        return dict.fromkeys(self.lines.get(instance_id, ()), 1.0)

    def senses(self, item: str, instance_id: str) -> dict[str, float]:
        """The weights of an instance's senses. Either the key or the file may leave out the part of speech."""
        by_item, item = self.answers.get(instance_id, {}), normal_item(item)
        matching = [name for name in (item, *by_item) if name in by_item and item in (name, target_of(name))]
        senses = by_item[matching[0]] if matching else by_item.get(target_of(item))
        self.was_used |= senses is not None
        return senses or {}


def read_key(path: Path, encoding: str) -> Key:
    """Read a key file, or a folder of DWUG's clusters, where each file is named after its word."""
    key = Key(path)
    for file in find_files([path]):
        is_clusters = False
        for line, text in read_lines(file, encoding):
            fields = text.partition("!!")[0].split()
            is_clusters |= fields == _CLUSTERS_HEADER
            if not fields or fields[0].startswith("#") or fields == _CLUSTERS_HEADER:
                continue
            if is_clusters:
                fields = [uncompressed(file).stem, text.rpartition("\t")[0] or fields[0], *{fields[-1]} - {_NO_CLUSTER}]
            if len(fields) < 2:
                raise InputError(
                    file, line, "expected an item, an instance id and its senses: `hard-a hard-a.1 HARD1`."
                )
            item, instance_id, *labels = fields
            key.lines[item] = fields[1:]
            senses = key.answers.setdefault(instance_id, {}).setdefault(normal_item(item), {})
            for label in labels:
                weighted = _WEIGHTED.fullmatch(label)
                senses[weighted[1] if weighted else label] = float(weighted[2]) if weighted else 1.0
    return key
