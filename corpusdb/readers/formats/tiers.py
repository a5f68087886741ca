"""Transcripts in tiers, from ELAN and Praat: what was said, in order of time, with its speaker and its times."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from corpusdb.readers.batching import Document, Passage
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.source import Source
from corpusdb.readers.token_columns import whole_number
from corpusdb.readers.trees import parse_xml, plain

_SPEECH = re.compile(
    r"(?i)(?<![a-z])(?:tx|text|orth?o?(?:graph\w*)?|transcri\w+|utt(?:erance)?s?|speech|sentences?)(?![a-z])"
)
_WORDS = re.compile(r"(?i)(?<![a-z])(?:words?|ort-mau)(?![a-z])")
_OTHER = re.compile(
    r"(?i)(?<![a-z])(?:ref|ft\w?|mb|ge|ps|pos|ipa|kan|mau|(?:phon|syll|transla|gloss|gest|gaze|comment|morph|lemma)\w*"
    r"|notes?|tones?|segments?)(?![a-z])"
)
_NOT_SAID = re.compile(r"\(\([^()]*\)\)|\([\d.]+\)|^(?:sil|sp|spn|<[^<>]*>|\{[^{}]*\}|#|_)$")
_PAUSE_SECONDS = 0.5  # between two words, this ends an utterance
# Praat itself reads only a file's strings and numbers, so its long and short formats are the same to us.
_PRAAT_VALUE = re.compile(r'"((?:[^"]|"")*+)"|(?<!\S)(-?\d+\.?\d*(?:e[-+]?\d+)?)(?!\S)|!.*')


class _Tier(NamedTuple):
    """`spans` has the start and the end of each text in seconds, and the text. A tier `depends` on another's times."""

    name: str
    kind: str
    speaker: str
    spans: list[tuple[float, float, str]]
    depends: bool = False


def read_elan(source: Source, options: ReadOptions) -> Iterator[Document]:
    root = parse_xml(source)
    slots, time = {}, 0
    for slot in root.iter("{*}TIME_SLOT"):  # one with no value lies after the one before it
        slots[slot.get("TIME_SLOT_ID")] = (time := whole_number(slot.get("TIME_VALUE", ""), time)) / 1000
    annotations = {each.get("ANNOTATION_ID"): each for each in root.iterfind("{*}TIER/{*}ANNOTATION/*")}
    speakers = {tier.get("TIER_ID"): tier.get("PARTICIPANT") for tier in root.iterfind("{*}TIER")}
    tiers = []
    for tier in root.iterfind("{*}TIER"):
        name, parent, spans = tier.get("TIER_ID", ""), tier.get("PARENT_REF"), []
        for annotation in tier.iterfind("{*}ANNOTATION/*"):
            timed = annotation
            for _ in speakers:  # a chain of references passes each tier at most once
                if "ANNOTATION_REF" not in timed.attrib:
                    break
                timed = annotations.get(timed.get("ANNOTATION_REF"), timed)
            start, end = (slots.get(timed.get(f"TIME_SLOT_REF{number}"), 0) for number in (1, 2))
            spans.append((start, end, plain(annotation)))
        speaker = speakers.get(tier.get("TIER_ID")) or speakers.get(parent) or _speaker(name)
        tiers.append(_Tier(name, tier.get("LINGUISTIC_TYPE_REF", ""), speaker, spans, bool(parent)))
    yield _transcript(source, tiers, options)


def read_praat(source: Source, options: ReadOptions) -> Iterator[Document]:
    found = (value for value in _PRAAT_VALUE.finditer(source.text()) if value.lastindex)
    values = iter([value[value.lastindex or 0].replace('""', '"') for value in found])
    tiers = []
    with source.reporting_damage(ValueError, IndexError):

        def take(count: int) -> list[str]:
            taken = [next(values, None) for _ in range(count)]
            if None in taken:
                raise EOFError("a tier is not whole")
            return list(map(str, taken))

        for _ in range(int(take(5)[4])):
            kind, name, _, _, size = take(5)
            rows = [take(3 if kind == "IntervalTier" else 2) for _ in range(int(size))]
            spans = [(float(row[0]), float(row[-2]), row[-1]) for row in rows]
            tiers.append(_Tier(name, "", _speaker(name), spans, depends=kind != "IntervalTier"))
    yield _transcript(source, tiers, options)


def _speaker(tier: str) -> str:
    """The speaker in a tier's name, such as `tx@Ann` or `Ann - words`."""
    return _OTHER.sub("", _WORDS.sub("", _SPEECH.sub("", tier))).strip(" -_@:")


def _spoken(source: Source, tiers: list[_Tier], wanted: str | None) -> list[_Tier]:
    """The tiers that were asked for by name or type, or else each speaker's likeliest transcription."""
    if wanted:
        chosen = [
            tier
            for tier in tiers
            if wanted.lower() in map(str.lower, (tier.name, tier.kind, *re.split(r"@| - ", tier.name)))
        ]
    else:

        def rank(tier: _Tier) -> int:
            label = f"{tier.name} {tier.kind}"
            if _OTHER.search(tier.name) or (_OTHER.search(tier.kind) and not _SPEECH.search(tier.name)):
                return 0
            return 1 if _WORDS.search(label) else 3 if _SPEECH.search(label) else 0 if tier.depends else 2

        best = {
            tier.speaker: (rank(tier), not tier.depends)
            for tier in sorted(tiers, key=lambda tier: (rank(tier), not tier.depends))
        }
        chosen = [tier for tier in tiers if rank(tier) and (rank(tier), not tier.depends) == best[tier.speaker]]
        # Words under no speaker's name repeat the utterances.
        chosen = [tier for tier in chosen if tier.speaker or rank(tier) > 1] or chosen
    if not chosen:
        names = ", ".join(tier.name[:40] for tier in tiers[:30])
        raise source.unread(
            f"no tier is {wanted or 'a transcription'}. Choose one with --text-column: {names}."
            if tiers
            else "this transcript is empty."
        )
    others = ", ".join(tier.name[:40] for tier in tiers if tier not in chosen)
    source.note("left out the tiers {example}. --text-column chooses a tier.", bool(others), example=others)
    return chosen


def _transcript(source: Source, tiers: list[_Tier], options: ReadOptions) -> Document:
    turns = []
    for tier in _spoken(source, [tier for tier in tiers if any(text for *_, text in tier.spans)], options.text_column):
        said = [
            (start, end, words) for start, end, text in tier.spans if (words := _NOT_SAID.sub("", text.strip()).split())
        ]
        has_words, own = all(len(words) == 1 for *_, words in said), list[tuple[float, float, str, list[str]]]()
        for start, end, words in said:
            if has_words and own and start - own[-1][1] < _PAUSE_SECONDS:
                start, _, _, earlier = own.pop()
                earlier += words
                words = earlier
            own.append((start, end, tier.speaker, words))
        turns += own
    passages = [
        Passage(" ".join(words) + "\n\n", {"speaker": speaker, "start_time": f"{start:.3f}", "end_time": f"{end:.3f}"})
        for start, end, speaker, words in sorted(turns, key=lambda turn: turn[0])
    ]
    return Document(source.name, source.stem, passages=passages)
