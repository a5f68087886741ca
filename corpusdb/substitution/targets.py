"""Find the word to replace, in a user's sentence or in each line of a file."""

import re
from collections.abc import Sequence
from pathlib import Path

from corpusdb.errors import CorpusdbError, InputError
from corpusdb.progress import log
from corpusdb.readers.lexsub import Instance, holds_instances, read_instances
from corpusdb.readers.source import read_lines
from corpusdb.substitution.ranker import Ranker
from corpusdb.substitution.sentences import Sentence
from corpusdb.substitution.words import WORD_CLASSES, Occurrence


def find_target(ranker: Ranker, sentence: Sentence, target: str, position: int | None) -> Occurrence:
    """Find the word to replace in a sentence. `target` is a form or a lemma, perhaps tagged as in `bright/ADJ`."""
    lexicon = ranker.counted.space.lexicon if ranker.counted else None
    word, _, tag = target.strip().rpartition("/")
    if not word or not ((lexicon and tag in lexicon.tag_set) or (tag in WORD_CLASSES and ranker.masked)):
        word, tag = target.strip(), ""
    if tag and not (lexicon and tag in lexicon.tag_set) and not ranker.tagger:
        log.warning("/%s has no effect without a tagger. Give a spaCy model with --parse.", tag)
    (word,) = ranker.analyser.as_words([word])
    places = [at for at, each in enumerate(sentence.words) if word in (each.word, each.lemma)]
    is_split = not places
    if is_split and word:  # the parser splits some words, such as well-known
        spans = re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", sentence.text, re.IGNORECASE)
        places = [sentence.position_at(*span.span()) for span in spans]
    if not places or " " in word:
        raise CorpusdbError(
            f"The target {target!r} is not a word of the sentence. Give one word, as it is written there."
        )
    position = _chosen_place(sentence, word, places, position)
    found = sentence.words[position]
    if is_split:
        found = found._replace(word=word, lemma=word)
    if lexicon and (tag or lexicon.find(found) < 0):
        found = ranker.lemmatised(found.word, tag or found.tag)
    return sentence.occurrence(position, found._replace(tag=tag or found.tag))


def find_targets(ranker: Ranker, path: Path, encoding: str, target: str | None) -> dict[str, Occurrence]:
    """Read a file of sentences, and find in each the word to replace. The keys are line numbers or instance ids.

    Each line has a target, a tab and a sentence, or just a sentence if `target` is given.
    """
    first = next((text.strip() for _, text in read_lines(path, encoding, errors="replace") if text.strip()), "")
    if holds_instances(first):
        if target is not None:
            raise CorpusdbError(f"{path} marks a target in each sentence. Leave out --target.")
        instances = read_instances(path, encoding)
        return dict(zip((instance.id for instance in instances), occurrences_of(ranker, instances), strict=True))
    rows = [(line, [target, text] if target else text.split("\t", 1)) for line, text in read_lines(path, encoding)]
    rows = [(line, fields) for line, fields in rows if "".join(fields[bool(target) :]).strip()]
    if bare := [line for line, fields in rows if len(fields) < 2]:
        raise InputError(path, bare[0], "which word? Give --target, or begin each line with its word and a tab.")
    found = {}
    for (line, fields), sentence in zip(rows, ranker.analyser.analyse([row[1] for _, row in rows]), strict=True):
        try:
            found[str(line)] = find_target(ranker, sentence, fields[0], None)
        except CorpusdbError as error:
            log.warning("Skipped sentence %s: %s", line, error)
    return found


def occurrences_of(ranker: Ranker, instances: Sequence[Instance]) -> list[Occurrence]:
    """Analyse a benchmark's sentences into an `Occurrence` each. Its lemmas and tags overrule the parser's."""
    texts = list(dict.fromkeys(instance.text for instance in instances))
    sentences = dict(zip(texts, ranker.analyser.analyse(texts), strict=True))
    occurrences = []
    for instance, lemma in zip(instances, ranker.analyser.as_words([each.lemma for each in instances]), strict=True):
        sentence = sentences[instance.text]
        position = sentence.position_at(instance.start, instance.end)
        occurrences.append(sentence.occurrence(position, ranker.lemmatised(lemma, instance.tag)))
    return occurrences


def _chosen_place(sentence: Sentence, word: str, places: Sequence[int], position: int | None) -> int:
    listed = ", ".join(map(str, places))
    if position is None:
        if len(places) > 1:
            log.info("%r is at positions %s. Taking the first: choose with --position.", word, listed)
        return places[0]
    # People count by spaces, and overlook punctuation that is a token of its own.
    by_spaces = {len(sentence.text[: sentence.ends[at]].split()) - 1: at for at in places}
    if position not in places and position not in by_spaces:
        raise CorpusdbError(f"{word!r} is not at position {position}. Counting from 0, it is at {listed}.")
    return position if position in places else by_spaces[position]
