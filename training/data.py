"""The texts that the adapters learn from: SemCor's sentences and WordNet's examples, with WordNet's definitions.

The adapters that learn from another also read unlabelled sentences of Wikipedia.
"""

import csv
import heapq
import json
import lzma
import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from corpusdb.languages import dictionary_lemmas, load_stop_words

DEVELOPMENT_SHARE = 8  # one lemma in so many
EXAMPLE_WORTH = 0.7  # a dictionary's example is less like running text than a sentence of SemCor
LONGEST_TEXT = 70  # words
UNLABELLED_LENGTHS = range(8, 33)  # words
WITHOUT_SYNONYMS = 4  # one definition in so many, since many dictionaries give none
CLINGS_TO_THE_LEFT = re.compile(r"[.,;:!?%)]+|''|n't|'(s|re|ve|ll|d|m)?")


class Sense(NamedTuple):
    lemma: str
    pos: str
    synset: str


class Target(NamedTuple):
    """The characters `start:stop` of a text have the sense with this WordNet key, which is empty if unknown."""

    start: int
    stop: int
    key: str


class Text(NamedTuple):
    text: str
    targets: list[Target]
    worth: float = 1.0


@dataclass(frozen=True)
class Material:
    """senses: by WordNet's key. keys: each lemma's, in WordNet's order. definitions: by synset."""

    senses: dict[str, Sense]
    keys: dict[str, list[str]]
    definitions: dict[str, str]
    sentences: list[Text]
    examples: list[Text]
    test_lemmas: set[str]
    wikipedia: Path

    def training_texts(self, words: int) -> list[Text]:
        """The texts that teach most for their length, best first, up to so many words in all.

        Only lemmas that SemCor has and that have several senses are targets. Test and development lemmas never are.
        """
        attested = {self.senses[target.key].lemma for text in self.sentences for target in text.targets}
        lemmas = set(filter(self._may_be_target, attested))
        return _most_instructive(self.about(lemmas, self.sentences + self.examples), words)

    def unlabelled_texts(self, words: int) -> list[Text]:
        """Random sentences of Wikipedia, up to so many words in all. Their targets are their ambiguous words."""
        lines = lzma.decompress(min(self.wikipedia.glob("*.xz")).read_bytes()).decode().splitlines()
        stop_words, texts = set(load_stop_words(None)), []
        for line in random.Random(0).sample(lines, len(lines)):
            sentence = random.Random(line).choice(re.split(r"(?<=\w\w\w[.!?]) (?=[A-Z])", line))
            if sentence.endswith(".") and len(sentence.split()) in UNLABELLED_LENGTHS:
                found = [
                    word for word in re.finditer(r"\b[A-Za-z]{3,}\b", sentence) if word[0].lower() not in stop_words
                ]
                lemmas = dictionary_lemmas([word[0].lower() for word in found], "en")
                targets = [
                    Target(*word.span(), "")
                    for word, lemma in zip(found, lemmas, strict=True)
                    if self._may_be_target(lemma) and not self._is_held_out(word[0].lower())
                ]
                if targets:
                    texts.append(Text(sentence, targets))
                    words -= len(sentence.split())
            if words <= 0:
                break
        return texts

    def _may_be_target(self, lemma: str) -> bool:
        return len(self.keys.get(lemma, ())) > 1 and not self._is_held_out(lemma)

    def _is_held_out(self, lemma: str) -> bool:
        return lemma in self.test_lemmas or (lemma in self.keys and is_development(lemma))

    def about(self, lemmas: set[str], texts: list[Text]) -> list[Text]:
        """The texts that have a target among these lemmas, without their other targets."""
        kept = (
            text._replace(targets=[t for t in text.targets if self.senses[t.key].lemma in lemmas]) for text in texts
        )
        return [text for text in kept if text.targets and len(text.text.split()) <= LONGEST_TEXT]


def is_development(lemma: str) -> bool:
    """Whether a lemma is kept out of training, so that settings can be chosen on it."""
    return zlib.crc32(lemma.lower().encode()) % DEVELOPMENT_SHARE == 0


def read_material(data: Path) -> Material:
    """Read the folders semcor and wordnet, and the lemmas of senseval-3, hils and dwug-english."""
    with lzma.open(data / "wordnet/senses.csv.xz", "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    senses = {row["sense"]: Sense(row["word"].lower(), row["pos"], row["synset"]) for row in rows}
    keys = defaultdict(list)
    for key, sense in senses.items():
        keys[sense.lemma].append(key)
    with lzma.open(data / "semcor/semcor.jsonl.xz", "rt", encoding="utf-8") as file:
        sentences = [_sentence(json.loads(line), senses) for line in file]
    forms = defaultdict(set)
    for text in sentences:
        for start, stop, key in text.targets:
            forms[senses[key].lemma].add(text.text[start:stop].lower())
    definitions = {row["synset"]: _definition(row) for row in rows}
    examples = list(_examples(rows, forms))
    return Material(senses, dict(keys), definitions, sentences, examples, _test_lemmas(data), data / "wikipedia")


def _test_lemmas(data: Path) -> set[str]:
    senseval = (data / "senseval-3/EnglishLS.test.key").read_text(encoding="utf-8").splitlines()
    return (
        {line.partition(".")[0] for line in senseval}
        | {file.stem for file in (data / "hils").glob("*.pos")}
        | {folder.name.partition("_")[0] for folder in (data / "dwug-english/data").iterdir()}
    )


def _definition(row: dict[str, str]) -> str:
    if zlib.crc32(row["synset"].encode()) % WITHOUT_SYNONYMS == 0:
        return row["definition"]
    words = [row["word"], *filter(None, row["synonyms"].split(", "))]
    return f"{', '.join(words[:3])}: {row['definition']}"


def _sentence(record: dict, senses: dict[str, Sense]) -> Text:
    """Join SemCor's tokens as they would be printed."""
    text, spans, previous = "", list[tuple[int, int]](), "("
    for token in record["tokens"]:
        if previous not in ("(", "``", "$") and not CLINGS_TO_THE_LEFT.fullmatch(token):
            text += " "
        start = len(text)
        text += '"' if token in ("``", "''") else token
        spans.append((start, len(text)))
        previous = token
    return Text(
        text, [Target(spans[index][0], spans[index][1], key) for index, key in record["senses"] if key in senses]
    )


def _examples(rows: list[dict[str, str]], forms: dict[str, set[str]]) -> Iterator[Text]:
    """WordNet's examples. A synset's examples serve for whichever of its words they hold."""
    for row in rows:
        word = row["word"].lower()
        if not row["example"] or word not in forms:
            continue
        stems = (word, word.removesuffix("e"), word + word[-1], re.sub("y$", "i", word))
        inflected = {word, word + "s"} | forms[word] | {stem + end for stem in stems for end in ("es", "ed", "ing")}
        for example in row["example"].split(" | "):
            found = (form for form in sorted(inflected) if form in example.lower())
            matches = (re.search(rf"\b{re.escape(form)}\b", example, re.IGNORECASE) for form in found)
            if match := next(filter(None, matches), None):
                yield Text(example, [Target(*match.span(), row["sense"])], EXAMPLE_WORTH)


def _most_instructive(texts: list[Text], words: int) -> list[Text]:
    """Choose greedily. A use is worth less the more uses of its sense are chosen already."""
    seen = Counter[str]()
    costs = [len(text.text.split()) + 2 for text in texts]

    def gain(number: int) -> float:
        text = texts[number]
        return text.worth * sum((1 + seen[target.key]) ** -0.6 for target in text.targets) / costs[number]

    waiting, chosen = sorted((-gain(number), number) for number in range(len(texts))), []
    while waiting and words > 0:
        _, number = heapq.heappop(waiting)
        if waiting and -gain(number) > waiting[0][0]:
            heapq.heappush(waiting, (-gain(number), number))
            continue
        chosen.append(texts[number])
        seen.update(target.key for target in texts[number].targets)
        words -= costs[number]
    return chosen
