"""The registry of file formats. A new format is a module in formats/ and an entry in REGISTRY."""

import importlib
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple


class Format(NamedTuple):
    """How to read a format, and how to tell it: by its signature, else by its suffix, else by its test.

    reader:    `module.function`, which takes a Source and the ReadOptions and yields pieces (see batching.py).
               An archive's reader yields a Source for each file in it.
    suffixes:  with spaces between them.
    signature: a regular expression that the start of the file matches, whatever the file is named.
    test:      `module.function`, which takes a Source and says whether it looks like this format.
    options:   the options of FORMAT_OPTIONS that the reader uses.
    """

    reader: str
    suffixes: str = ""
    signature: str = ""
    test: str = ""
    options: tuple[str, ...] = ()


_PROSE, _TABLE, _KEY = ("document_per",), ("text_column",), ("key",)
_HEADER = r"(?i)(?![<{\[])"  # of a table, so neither markup nor JSON
_ZIP = r"PK\x03\x04.{10,26}"  # and then the name of its first file
_ROOT = r"(?:<\?[^>]*+>\s*+|<!--(?:(?!-->).)*+-->\s*+|<!DOCTYPE[^>]*+>\s*+)*+<(?:\w+:)?"  # and then its name
_FRONT_MATTER = r"---\n(?:[\w-]+:[^\n]*+\n(?:[ -] [^\n]*+\n)*+)++---\n"
_OFFICE = _ZIP + r"(?:\[Content_Types\]\.xml|_rels/|docProps/|word/|xl/).*"

# Signatures and tests are tried in this order.
REGISTRY = {
    "tei": Format("tei.read_tei", ".tei", test="tei.is_tei"),
    "all-words": Format("all_words.read_all_words", test="all_words.is_all_words", options=_KEY),
    "alto": Format("scans.read_alto", ".alto", _ROOT + r"alto[\s>]", options=_PROSE),
    "page": Format("scans.read_page", signature=_ROOT + r"PcGts[\s>]", options=_PROSE),
    "folia": Format("folia.read_folia", ".folia", _ROOT + r"FoLiA[\s>]"),
    "elan": Format("tiers.read_elan", ".eaf", _ROOT + r"ANNOTATION_DOCUMENT[\s>]", options=_TABLE),
    "praat": Format(
        "tiers.read_praat", ".textgrid", r'File type = "ooTextFile[^\n]*\s+[^\n]*"TextGrid"', options=_TABLE
    ),
    "senseval": Format("senseval.read_senseval", test="senseval.is_senseval", options=_KEY),
    "conllu": Format("conllu.read_conllu", ".conllu .conllup .conll", test="conllu.is_conllu"),
    "jsonl": Format("jsonl.read_jsonl", ".jsonl .ndjson .json", r"window\.YTD\.", test="jsonl.is_json", options=_TABLE),
    "csv": Format("tables.read_tables", ".csv", test="tables.is_table", options=_TABLE),
    "tsv": Format("tables.read_tables", ".tsv .tab", options=_TABLE),
    "examples": Format("tables.read_tables", options=_TABLE),
    "dwug": Format(
        "uses.read_dwug", signature=_HEADER + r".{0,400}indexes.target.token|identifier\tcluster\s", options=_KEY
    ),
    "semcor-wsi": Format("uses.read_semcor", signature=_HEADER + r"(?=.{0,300}lexsn).{0,300}wnsn"),
    "parquet": Format("parquet.read_parquet", ".parquet .pq", r"PAR1.*\0", options=_TABLE),
    "xlsx": Format("tables.read_tables", ".xlsx .xlsm .xls .ods", _OFFICE + "xl/workbook", options=_TABLE),
    "xml": Format("xml.read_xml", test="xml.has_tokens", options=("elements",)),
    "vrt": Format("vrt.read_vrt", ".vrt .vert", test="vrt.is_vertical", options=("columns",)),
    "wiki": Format("wiki.read_wiki", test="wiki.is_wiki"),
    "tagged": Format("tagged.read_tagged", test="tagged.is_tagged", options=("columns",)),
    "html": Format("html.read_html", ".html .htm .xhtml", test="html.is_html", options=_PROSE),
    "markdown": Format("markdown.read_markdown", ".md .markdown .rmd .qmd", _FRONT_MATTER, options=_PROSE),
    "epub": Format("epub.read_epub", ".epub", _ZIP + r"mimetype.{0,40}application/epub", options=_PROSE),
    "docx": Format("office.read_docx", ".docx .docm .dotx", _OFFICE + "word/document", options=_PROSE),
    "odt": Format("office.read_odt", ".odt .ott", _ZIP + r"mimetype[^P]{0,40}opendocument\.text", options=_PROSE),
    "rtf": Format("rtf.read_rtf", ".rtf", r"\{\\rtf", options=_PROSE),
    "pdf": Format("pdf.read_pdf", ".pdf", "%PDF-", options=_PROSE),
    "srt": Format("subtitles.read_srt", ".srt .ass .ssa", test="subtitles.is_srt", options=_PROSE),
    "vtt": Format("subtitles.read_vtt", ".vtt", r"WEBVTT\s"),
    "chat": Format("chat.read_chat", ".cha", r"@(?:UTF8|Begin)\s"),
    "zip": Format("archives.read_zip", ".zip", test="archives.is_zip"),
    "tar": Format("archives.read_tar", ".tar .tgz .tbz2 .txz", r".{100,257}ustar(?:\x0000|  \0)"),
    "gutenberg": Format("text.read_export", test="text.is_gutenberg", options=_PROSE),
    "news": Format("text.read_export", test="news.is_news", options=_PROSE),
    "messages": Format("messages.read_messages", test="messages.is_messages"),
    "text": Format("text.read_text", options=_PROSE),
}
FORMATS = tuple(REGISTRY)
FORMAT_OPTIONS = sorted({option for entry in REGISTRY.values() for option in entry.options})

if TYPE_CHECKING:
    FormatName = str
else:
    FormatName = Literal[FORMATS]


@cache
def load(function: str) -> Callable[..., Any]:
    """Import a reader or a test by its `module.function` name. Importing late keeps --help quick."""
    module, name = function.split(".")
    return getattr(importlib.import_module(f"corpusdb.readers.formats.{module}"), name)
