"""Subtitles: SRT, SubStation and WebVTT. Cues are lines of one text, so that a sentence may span them."""

import re
from collections.abc import Iterator

import pysubs2
import webvtt

from corpusdb.readers.batching import Document
from corpusdb.readers.formats.text import prose_documents, spoken_document
from corpusdb.readers.markup import unescape
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.source import Source

_SRT_START = re.compile(r"(?:\d+[ \t]*\n\s*)?\d+:\d\d:\d\d[,.]\d+ *-->")
_TIMING = re.compile(r"^[ \t]*[\d:.,]+[ \t]*-->", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^<>]*)>")
_VTT_MARKUP = re.compile(r"<rt\b[^<>]*>[^<]*|<[^<>]*>")
_WORD_TIME = re.compile(r"<\d[\d:.]+>")
_LANGUAGE = re.compile(r"WEBVTT.*\n(?:.+\n)*?Language: *(\S+)")


def is_srt(source: Source) -> bool:
    return bool(_SRT_START.match(source.head_text))


def read_srt(source: Source, options: ReadOptions) -> Iterator[Document]:
    text = source.text()
    is_substation = "[Script Info]" in source.head_text
    with source.reporting_damage(pysubs2.Pysubs2Error, ValueError, LookupError, TypeError, NotImplementedError):
        # The library takes a cue's last line for the next one's number, if it is a number.
        cues = pysubs2.SSAFile.from_string(text + "\n\n0\n", "ass" if is_substation else "srt")
    _check_count(source, text, len(cues))
    lines = (line.strip() for cue in cues.get_text_events() for line in cue.plaintext.split("\n"))
    return prose_documents(source, unescape("\n".join(filter(None, lines))), options, {})


def read_vtt(source: Source, options: ReadOptions) -> Iterator[Document]:
    text = source.text().lstrip()
    with source.reporting_damage(webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError, ValueError):
        # YouTube begins a cue with a line of one space, which does not end it.
        cues = webvtt.from_string(re.sub(r"(-->.*\n) \n", r"\1", text)).captions if text else []
    _check_count(source, text, len(cues))
    # Its automatic captions time each word, and repeat each line as it rolls up.
    is_rolling = bool(_WORD_TIME.search(text))
    turns: list[tuple[str | None, str]] = []
    for cue in cues:
        speaker = None
        for line in cue.lines:
            parts = _VOICE.split(line)
            for voice, spoken in zip([speaker, *parts[1::2]], parts[::2], strict=True):
                speaker, words = voice and voice.strip(), unescape(_VTT_MARKUP.sub("", spoken)).strip()
                if words and not (is_rolling and turns and turns[-1][1] == words):
                    turns.append((speaker, words))
    language = _LANGUAGE.match(text)
    yield spoken_document(source, turns, "\n", language[1] if language else None)


def _check_count(source: Source, text: str, cues: int) -> None:
    """Raise if the text has more cues than were parsed, as the libraries silently skip cues with bad times."""
    if len(_TIMING.findall(text)) > cues or (not cues and source.head_text.strip() not in ("", "WEBVTT")):
        raise source.error(
            None, "some cues cannot be read. Put a blank line before each, then its times, then its text."
        )
