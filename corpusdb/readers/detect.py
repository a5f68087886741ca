"""Tells a file's format from its extension, or else from how it starts."""

import json
import re

from corpusdb.readers.source import Source

_BY_SUFFIX = {
    suffix: name
    for name, suffixes in {
        "jsonl": ".jsonl .ndjson .json",
        "csv": ".csv",
        "tsv": ".tsv .tab",
        "parquet": ".parquet .pq",
        "conllu": ".conllu .conllup .conll",
        "vrt": ".vrt .vert",
    }.items()
    for suffix in suffixes.split()
}
_SENSEVAL = re.compile(r"<(lexelt|instance)\s", re.IGNORECASE)
_WIKI = re.compile(r"<doc\s[^\n]*>[^\S\n]*\n")
_CONLLU = re.compile(r"# *global\.columns *=|(?:#[^\n]*+\n\s*+)*+[01][-.0-9]*(?:\t[^\t\n]*+){9}")
_VRT_COMMENT = re.compile(r"<!--\s*#vrt\b")
_REGION = re.compile(r"^\s*<(text|doc|s|p|sentence)(\s[^<\n]*)?>\s*$", re.MULTILINE | re.IGNORECASE)
_TABLE_HEADER = re.compile(r"""(?:"?[\w -]{0,30}"?([,;\t]))*+"?[\w -]{0,30}"?""")


def detect_format(source: Source) -> str:
    """One of FORMATS. A table of labelled examples is told later, by its header."""
    if source.suffix == ".key":
        raise source.error(None, "this is a key file, not a corpus. Give it with --key, beside its Senseval file.")
    if source.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[source.suffix]
    if source.head.startswith(b"PAR1") and b"\0" in source.head:
        return "parquet"
    head = source.head_text().lstrip()
    if head.startswith("<"):
        return _markup_format(source, head)
    if _CONLLU.match(head):
        return "conllu"
    if head.startswith("{") and _is_json_object(head):
        return "jsonl"
    return "csv" if _is_table(head) else "text"


def _markup_format(source: Source, head: str) -> str:
    if _SENSEVAL.search(head) and not _WIKI.match(head):
        return "senseval"
    lines = [line.strip() for line in head.split("\n")[:500]]
    content = [line for line in lines if line and not line.startswith("<")]
    one_token_per_line = sum("\t" in line or " " not in line for line in content) > 0.9 * len(content)
    if _WIKI.match(head):
        # VRT has <doc> lines too. A stub article is a title and a blank line, which looks like one token.
        has_vrt_marks = "<s>" in lines or any("\t" in line for line in content)
        is_article = " url=" in lines[0] and " title=" in lines[0]
        return "vrt" if one_token_per_line and (has_vrt_marks or not is_article) else "wiki"
    if _VRT_COMMENT.search(head) or (one_token_per_line and _REGION.search(head)):
        return "vrt"
    if source.suffix in (".xml", ".html", ".htm") or head.lower().startswith(("<?xml", "<!doctype", "<html")):
        raise source.error(
            None,
            "this is XML or HTML, but neither Senseval nor VRT. Extract its text first, "
            "or pass --input-format text to read it with its tags.",
        )
    return "text"


def _is_json_object(head: str) -> bool:
    try:
        return isinstance(json.JSONDecoder().raw_decode(head)[0], dict)
    except (ValueError, RecursionError):
        # The first record may be longer than the head.
        return bool(re.match(r'\{\s*"[^"\n]+"\s*:', head))


def _is_table(head: str) -> bool:
    """Whether there is a header that names the text. Excel saves tab-separated tables as .txt."""
    for number, line in enumerate(head.split("\n", 10)[:-1]):
        if (header := _TABLE_HEADER.fullmatch(line)) and header[1]:
            names = {name.strip('" ').lower() for name in line.split(header[1])}
            # Prose has commas too, with a space after them.
            is_plain = header[1] == "\t" or (number == 0 and ", " not in line)
            if {"sentence", "sense"} <= names or ("text" in names and is_plain):
                return True
    return False
