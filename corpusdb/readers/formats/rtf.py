"""RTF. Tracked changes are accepted, and hidden text, notes and running heads are left out."""

import re
from collections.abc import Iterator

from corpusdb.errors import import_extra
from corpusdb.readers.batching import Document
from corpusdb.readers.formats.office import office_documents
from corpusdb.readers.layout import DROP_CAP, RAISED, unmarked
from corpusdb.readers.options import MAX_MARKUP_CHARACTERS, ReadOptions
from corpusdb.readers.source import Source
from corpusdb.readers.trees import NOTES_NOTE, TOO_LARGE

# A control word with its number, a brace, or text.
_PART = re.compile(r"\\([a-zA-Z]+)(-?\d{1,10})? ?|([{}])|\\'..|\\.|[^\\{}]+", re.DOTALL)
_TEXT_WORDS = {"u", "tab", "line", "emdash", "endash", "bullet", "lquote", "rquote", "ldblquote", "rdblquote"}
_PARAGRAPH_ENDS = {"par", "cell", "nestcell"}
_SWITCHES = {"v", "deleted", "super", "up"}
_RESETS = {"plain": _SWITCHES, "nosupersub": {"super"}, "sub": {"super"}, "pard": {"dropcapli"}}
_CHANGES = [
    (re.compile(r"(?<!\\)\\fldinst\{"), r"\\fldinst {"),  # or striprtf adds a link's address to its text
    (re.compile(r"\{\\(listtext|pntext)\b"), r"{\\*\\\1"),  # bullets are not text
]


def read_rtf(source: Source, options: ReadOptions) -> Iterator[Document]:
    striprtf = import_extra("striprtf.striprtf", "documents")
    # RTF is ASCII, apart from the bytes of pictures, which must keep their number.
    data = bytearray()
    for block in source.byte_blocks():
        data += block
        if len(data) > MAX_MARKUP_CHARACTERS:
            raise source.error(None, TOO_LARGE)
    rtf = data.removeprefix(b"\xef\xbb\xbf").decode("latin-1").strip("\0 \t\r\n")
    if not (rtf.startswith("{\\rtf") and rtf.endswith("}")):
        raise source.error(None, "this is not a whole RTF file. Save it again.")
    source.note(NOTES_NOTE, rtf.count("\\footnote"))
    rtf = "".join(_visible(rtf)).replace("\r\n", "\n")
    for pattern, replacement in _CHANGES:
        rtf = pattern.sub(replacement, rtf)
    with source.reporting_damage(ValueError, LookupError, TypeError, OverflowError):
        # An emoji comes as the two halves that UTF-16 has for it.
        text = striprtf.rtf_to_text(rtf).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return office_documents(source, unmarked(re.sub(r"\n\n\s+", "\n\n", text)), options, {})


def _visible(rtf: str) -> Iterator[str]:
    """The RTF without binary data and hidden or deleted text, and with marks for its layout. striprtf ignores these."""
    groups, position, is_raised = [set[str]()], 0, False
    while part := _PART.match(rtf, position):
        (word, number, brace), position, switches = part.groups(), part.end(), groups[-1]
        is_text = not brace and (word in _TEXT_WORDS if word else part[0].strip("\r\n") not in ("", "\\*"))
        if is_text and switches & {"v", "deleted"}:
            continue
        # A mark ends in the group in which it began, as striprtf may leave that group out.
        if (is_text or brace or word in _PARAGRAPH_ENDS) and is_raised != (
            is_text and bool(switches & {"super", "up"})
        ):
            is_raised = not is_raised
            yield RAISED
        if word == "bin":
            position += max(0, int(number or 0))
        elif word in _PARAGRAPH_ENDS:
            yield DROP_CAP if "dropcapli" in switches else "\\par\\par "  # a blank line ends a sentence
        else:
            yield part[0] + " " if word and not part[0].endswith(" ") else part[0]
        if brace == "{":
            groups.append(set(switches))
        elif brace and len(groups) > 1:
            groups.pop()
        elif word in _SWITCHES or word == "dropcapli":
            (switches.discard if number == "0" else switches.add)(word)
        else:
            switches -= _RESETS.get(word, set())
