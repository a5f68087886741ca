"""Tells a file's format, or why it is not read."""

import re

from corpusdb.readers.options import ReadOptions
from corpusdb.readers.registry import REGISTRY, load
from corpusdb.readers.source import Source

_ARCHIVES = ("zip", "tar")
_AS_TEXT = "Save its words as plain text, or pass --input-format text to read it as it is."
# Formats that are not read: their suffixes, their signature, and what to say.
_UNREAD = [
    (".key", "", "this is a key file, not a corpus. Give it with --key, beside its Senseval file."),
    (
        ".doc .dot .wpd .wps .pages .mobi .azw3 .djvu .xps",
        "",
        "this kind of document is not read. Save it as docx or PDF.",
    ),
    (".ppt .pptx .odp .odg", "", "slides and drawings are not read. Save it as PDF."),
    (".png .jpg .jpeg .gif .tif .tiff .bmp .webp .heic .svg .ico", r".PNG\r?\n", "this is an image, not text."),
    (".mp3 .mp4 .m4a .wav .flac .ogg .avi .mov .mkv", "", "this is a recording, not text."),
    (".7z .rar .zst", "", "this kind of archive is not read. Unpack it first."),
    (".css .js .xsl .xsd .dtd .rng .ipynb", "", f"this is code, not running text. {_AS_TEXT}"),
    (".tex", r"(?:\s*%[^\n]*+)*+\s*\\documentclass\b", f"LaTeX is not read. {_AS_TEXT}"),
    (".bib .ris", "", f"bibliographies are not read. {_AS_TEXT}"),
    (".eml .mbox .msg .mht .mhtml .warc", r"WARC/1\.", f"mail and web archives are not read. {_AS_TEXT}"),
    (".ps .eps", "%!PS", "PostScript is not read. Save it as PDF."),
    (
        ".mrg .psd .ptb",
        r"\(\s*\((?:S|IP-MAT|CODE)\b|\((?:ROOT|TOP|S)\s+\(",
        f"bracketed trees are not read. {_AS_TEXT}",
    ),
]
_UNREAD_SUFFIXES = {suffix: cause for suffixes, _, cause in _UNREAD for suffix in suffixes.split()}
_UNREAD_STARTS = [(re.compile(signature), cause) for _, signature, cause in _UNREAD if signature]
SUFFIXES = {suffix: name for name, entry in REGISTRY.items() for suffix in entry.suffixes.split()}
_SIGNATURES = [(name, re.compile(entry.signature, re.DOTALL)) for name, entry in REGISTRY.items() if entry.signature]
# A declaration, or a start tag that end tags follow.
_XML = re.compile(r"<\?xml|<!doctype|<[a-z][\w:.-]*+[\s>](?>.*?</\w++>)(?:\s*\Z|.*?</\w++>)", re.IGNORECASE | re.DOTALL)


def detect_format(source: Source, options: ReadOptions) -> str:
    """The name of the file's format. Raises an UnreadFileError if it has none that we read."""
    head = source.head_text
    declared = next((name for name, start in _SIGNATURES if start.match(head)), SUFFIXES.get(source.suffix))
    if options.input_format and not (options.input_format in _ARCHIVES and source.is_packed):
        # For an archive, --input-format names the format of the files in it.
        return declared if declared in _ARCHIVES else options.input_format
    # Only vertical text has columns to name.
    if options.columns and declared == "tsv" and not load(REGISTRY["csv"].test)(source):
        return "vrt"
    if declared == "csv" and load("vrt.has_commas")(source) and not options.text_column:
        return "vrt"
    if options.elements and head.startswith("<"):
        return "xml"
    if declared:
        return declared
    if cause := _UNREAD_SUFFIXES.get(source.suffix) or next(
        (c for start, c in _UNREAD_STARTS if start.match(head)), ""
    ):
        raise source.unread(cause)
    for name, entry in REGISTRY.items():
        if entry.test and load(entry.test)(source):
            return name
    if source.suffix == ".xml" or _XML.match(head):
        raise source.unread(f"this is XML of a kind that is not known. {load('xml.advice')(source)}")
    return "vrt" if options.columns and "\t" in head else "text"
