"""A user's own labelled examples: a table of sentence, word and sense. Each row is a document with one instance."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence

from corpusdb.errors import InputError
from corpusdb.readers.batching import Document, InstanceRow
from corpusdb.readers.layout import UNSPACED
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.records import TEXT_NAMES, find_column

EXAMPLE_NAMES = ("sentence", "word", "sense")

_SENTENCE_NAMES = ("sentence", *TEXT_NAMES, "example")
_WORD_NAMES = ("word", "form", "target", "lemma")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_LONGEST_ENDING = 3

Span = tuple[int, int]


def _first_column(names: Sequence[str], wanted: Iterable[str]) -> str | None:
    return next(filter(None, (find_column(names, name) for name in wanted)), None)


def are_examples(names: Sequence[str], options: ReadOptions) -> bool:
    """Whether a table with these columns is to be read as labelled examples."""
    if options.input_format:
        return options.input_format == "examples"
    return bool(find_column(names, "sense") and _first_column(names, _WORD_NAMES))


def read_examples(
    source: str,
    stem: str,
    header_line: int | None,
    names: Sequence[str],
    records: Iterable[tuple[int, Mapping[str, str | None]]],
    options: ReadOptions,
) -> Iterator[Document]:
    sentence_column = _first_column(names, [options.text_column] if options.text_column else _SENTENCE_NAMES)
    word_column, sense_column = _first_column(names, _WORD_NAMES), _first_column(names, ["sense", "label"])
    if not (sentence_column and word_column and sense_column):
        cause = f"labelled examples need columns named sentence, word and sense. The columns are: {', '.join(names)}."
        raise InputError(source, header_line, cause)
    target_column, id_column = _first_column(names, ["target", "lemma"]), find_column(names, "id")
    columns = [sentence_column, word_column, sense_column, target_column]
    columns += [find_column(names, "position"), find_column(names, "occurrence")]
    for number, (line, record) in enumerate(records, 1):
        sentence, word, sense, target, position, occurrence, given_id = (
            (record.get(column) or "").strip() if column else "" for column in [*columns, id_column]
        )
        if not (sentence or word or sense):  # such as a row of totals
            continue
        try:
            start, end = _locate(sentence, word or target, position, occurrence)
        except ValueError as error:
            raise InputError(source, line, str(error)) from None
        target = unicodedata.normalize("NFC", " ".join((target or word).lower().split()))
        name = given_id or f"{stem}.{number}"
        instance = InstanceRow(start, end, target, name, {sense: 1.0} if sense else {}, source)
        yield Document(source, name, sentence, {key: record[key] for key in record if key not in columns}, instance)


def _locate(sentence: str, word: str, position: str, occurrence: str) -> Span:
    if not (sentence and word):
        raise ValueError(f"this row has no {'word' if sentence else 'sentence'}. Fill it in, or delete the row.")
    spans = _occurrences(sentence, word)
    if not spans:
        raise ValueError(
            f"the sentence does not have the word {word!r}. Write the word as the sentence has it, "
            "and put its dictionary form in a column named target."
        )
    if len(spans) == 1:
        return spans[0]
    # A frame's column of numbers with gaps holds 2.0.
    position, occurrence = position.removesuffix(".0"), occurrence.removesuffix(".0")
    by_occurrence = {str(number): span for number, span in enumerate(spans, 1)}
    by_position = {str(len((sentence[: span[0]] + "x").split()) - 1): span for span in reversed(spans)}
    if span := by_occurrence.get(occurrence) if occurrence else by_position.get(position):
        return span
    raise ValueError(
        f"{word!r} is in the sentence {len(spans)} times. Say which is meant in a column named occurrence "
        f"({' or '.join(by_occurrence)}), or in one named position ({' or '.join(reversed(by_position))}: "
        "the number of words before it)."
    )


def _occurrences(sentence: str, word: str) -> list[Span]:
    """Find the spans of a word in a sentence, in any case. Failing that, allow a short ending: banks for bank."""
    spellings = dict.fromkeys([word, unicodedata.normalize("NFC", word), unicodedata.normalize("NFD", word)])
    pattern = "|".join(r"\s+".join(map(re.escape, spelling.split())) for spelling in spellings)
    whole: list[Span] = []
    inflected: list[Span] = []
    for match in re.finditer(re.sub("['’]", "['’]", pattern), sentence, re.IGNORECASE):
        start, end = match.span()
        if _UNSPACED.search(word):
            whole.append((start, end))
        elif not _is_in_word(sentence[start - 1 : start]):
            while _is_in_word(sentence[end : end + 1]):
                end += 1
            if end - match.end() <= _LONGEST_ENDING:
                (whole if end == match.end() else inflected).append((start, end))
    return whole or inflected


def _is_in_word(character: str) -> bool:
    # Not \w, which leaves out the vowel signs of Indic scripts.
    return bool(character) and unicodedata.category(character)[0] in "LNM"
