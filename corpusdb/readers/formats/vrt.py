"""Vertical text, as the Corpus Workbench, Sketch Engine and TreeTagger write it: a token on each line."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.readers.batching import TokenPiece
from corpusdb.readers.formats.vrt_columns import ColumnReader, Columns, names_in_header
from corpusdb.readers.formats.vrt_regions import RegionReader
from corpusdb.readers.markup import XML_ENCODING
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.records import TEXT_NAMES
from corpusdb.readers.source import Block, Source
from corpusdb.readers.token_columns import Lines, matches, no_tokens, spacing, token_column_names

_DECLARED_COLUMNS = re.compile(r"<!--\s*#vrt\s+positional-attributes:(.*?)-->")
# `<`, `<3` and a line with columns are tokens.
_TAG = r"^<(?:/?[\pL_][\pL\pN_:.-]*(?:\s[^\t]*|\s.*=.*)?/?|[!?].*)>$"
_GLUE = r"(?i)^<g\s*/?>$"
_REGION = re.compile(r"^[ \t]*<(text|doc|s|p|sentence)(\s[^<\n]*)?>\s*$", re.MULTILINE | re.IGNORECASE)
_SENTENCE_TAG = re.compile(r"^[ \t]*<(?:s|sentence)[\s>/]", re.MULTILINE | re.IGNORECASE)
# How the corpora of english-corpora.org and of CoNLL-2003 begin a text.
_TEXT_MARK = re.compile(r"^(?:(?:\d+\t){0,2}(?:##|@@)(\d+)|-DOCSTART-)(?:[\t ].*)?$", re.MULTILINE)
_TAB_COLUMNS = re.compile(r"\S++(?: \S++)?(?: *+\t *+\S*+(?: \S++)?)++")
_SPACE_COLUMNS = re.compile(r"\S+ +(?:[A-Z][-A-Z0-9$]{0,9}|[^\w\s]{1,3})(?: +\S+){0,4}")
_SPACES_IN_TOKEN_LINE = re.compile(r"(^<.*>$)| +", re.MULTILINE)
_FINAL_TAGS, _FINAL_FORMS, _CLOSERS = r"^(?:SENT|\$\.|FS)$", r"^[.!?。！？]$", r"^(?:[\p{Pe}\p{Pf}]|'')$"
# Where to cut a block, the best first: a batch may end between documents.
_CUTS = [
    re.compile(rf"(?s:.*)\n(?={ahead})", re.IGNORECASE)
    for ahead in (r"<(?:text|doc)[\s>]|(?:##|@@)\d+\s", r"[ \t]*<(?:s|sentence|p|text|doc)[\s>]")
]
_CUTS_WITHOUT_TAGS = [re.compile(r"(?s:.*)\n(?=\n)"), re.compile(r"(?s:.*)\n[.!?][\t ].*\n(?=\w)")]


def is_vertical(source: Source) -> bool:
    head = source.head_text
    if has_commas(source):
        return True
    if not head.startswith("<") and "\t" not in head and head.count(" ", 0, 1000) > 6 * head.count("\n", 0, 1000):
        return False  # prose, told quickly
    lines, content = _first_lines(head)
    if not head.startswith("<"):
        rows = [line for line in content if _TAB_COLUMNS.fullmatch(line)]
        # Numbered lines of text have a number first.
        is_numbered = _mostly(line[0].isdigit() and " " in line for line in rows)
        return (len(rows) > max(2, 0.7 * len(content)) and not is_numbered) or _has_spaces(content)
    if _DECLARED_COLUMNS.search(head) or _has_spaces(content):
        return True
    # A stub article of WikiExtractor is a title and a blank line, which looks like one token.
    is_article = " url=" in lines[0] and " title=" in lines[0]
    has_marks = any("\t" in line for line in content) or "<s>" in lines or (not is_article and _REGION.search(head))
    return bool(has_marks) and _mostly("\t" in line or " " not in line for line in content)


def has_commas(source: Source) -> str:
    """The comma or semicolon between the columns, if a spreadsheet has saved vertical text again. Otherwise ""."""
    head = source.head_text[:5000]
    for separator in ",;" if "\t" not in head and head.count(" ") < head.count("\n") * 3 else "":
        lines, content = _first_lines(_with_tabs(head, separator))
        rows = [line.split("\t") for line in content]
        is_marked = any(map(_REGION.match, lines)) or bool(
            names_in_header(lines[0]) and "sense" not in lines[0].lower()
        )
        has_tags = len(rows) > 2 and _mostly(len(row) > 1 and _SPACE_COLUMNS.fullmatch(" ".join(row)) for row in rows)
        is_table = {name.lower() for name in lines[0].split("\t")}.intersection((*TEXT_NAMES, "sense"))
        if (is_marked or has_tags) and not is_table and _mostly(len(row) > 1 and " " not in row[0] for row in rows):
            return separator
    return ""


def _with_tabs(text: str, separator: str) -> str:
    cell = re.compile(rf'(?:^|{separator})(?:"((?:[^"]|"")++)"(?={separator}|$)|([^{separator}]*))')

    def with_tabs(line: str) -> str:
        if line.startswith("<") and line.rstrip(separator).endswith(">"):
            return line.rstrip(separator)
        if line.startswith(separator * 2) and line.strip(separator):  # the token is the separator, and has no quotes
            return "\t".join(re.findall(rf"(?:^|{separator})({separator}|[^{separator}]+)", line))
        return "\t".join(quoted.replace('""', '"') or bare for quoted, bare in cell.findall(line)).rstrip("\t")

    return "\n".join(map(with_tabs, text.split("\n")))


def _first_lines(head: str) -> tuple[list[str], list[str]]:
    """The first lines, and those of them that are neither blank nor tags."""
    lines = [line.strip() for line in head.split("\n", 200)[:200]]
    return lines, [line for line in lines if line and not line.startswith("<") and not _TEXT_MARK.match(line)]


def _mostly(tests: Iterable[object]) -> bool:
    results = list(map(bool, tests))
    return sum(results) > 0.9 * len(results)


def _has_spaces(content: list[str]) -> bool:
    """Whether these lines are columns with spaces between them and a tag in the second, not just text in capitals."""
    if len(content) < 5 or not _mostly(_SPACE_COLUMNS.fullmatch(line) for line in content):
        return False
    return len({len(line.split()) for line in content}) == 1 and not _mostly(map(str.isupper, content))


def read_vrt(source: Source, options: ReadOptions) -> Iterator[TokenPiece]:
    source.follow_declaration(XML_ENCODING)
    separator = has_commas(source)
    head = _with_tabs(source.head_text, separator) if separator else source.head_text
    declared, header = _DECLARED_COLUMNS.search(head), names_in_header(head.partition("\n")[0])
    # A final slash marks a column that holds sets.
    names = options.columns or ([name.rstrip("/") for name in declared[1].split()] if declared else header)
    return read_vertical(source, _chunks(source, bool(header), separator), names, bool(_SENTENCE_TAG.search(head)))


def _chunks(source: Source, has_header: bool, separator: str) -> Iterator[Block]:
    """Yield blocks of whole sentences as standard VRT: tabs between the columns, and <text> tags for documents."""
    head = source.head_text
    cuts = _CUTS if _SENTENCE_TAG.search(head) else _CUTS + _CUTS_WITHOUT_TAGS
    has_spaces, has_text_marks = _has_spaces(_first_lines(head)[1][has_header:]), _TEXT_MARK.search(head)
    for line, text in source.chunks(
        lambda text: next(filter(None, (cut.match(text) for cut in cuts)), None), "Mark its sentences with <s> lines."
    ):
        text = _with_tabs(text, separator) if separator else text
        if has_header and text.strip():
            text, has_header = re.sub(r"\S.*", "", text, count=1), False
        if has_text_marks:
            text = _TEXT_MARK.sub(lambda mark: f'<text id="{mark[1]}">' if mark[1] else "<text>", text)
        yield Block(line, _SPACES_IN_TOKEN_LINE.sub(lambda found: found[1] or "\t", text) if has_spaces else text)


def read_vertical(
    source: Source, chunks: Iterable[Block], names: Sequence[str], marks_sentences: bool
) -> Iterator[TokenPiece]:
    """Parse chunks of vertical text into tokens. Without `marks_sentences`, final punctuation ends sentences too."""
    regions, columns = RegionReader(source), ColumnReader(source, names)
    for chunk in chunks:
        yield _read_chunk(source, chunk, columns, regions, marks_sentences)
    regions.finish()


def _read_chunk(
    source: Source, chunk: Block, columns: ColumnReader, regions: RegionReader, marks_sentences: bool
) -> TokenPiece:
    lines = Lines(chunk.text)
    rows = np.flatnonzero((lines.initials == ord("<")) | (lines.initials == ord("\n")))
    marks = lines.stripped(rows).dictionary_encode()
    is_mark, is_glue = matches(marks, f"{_TAG}|^$"), matches(marks, _GLUE)
    is_token = np.ones(len(lines.initials), bool)
    is_token[rows[is_mark]] = False
    tokens_before, size = np.cumsum(is_token)[rows], int(is_token.sum())
    is_tag = is_mark & ~is_glue
    texts = marks.filter(is_tag).dictionary_decode().to_pylist()
    tags = list(zip(texts, (chunk.line + rows[is_tag]).tolist(), tokens_before[is_tag].tolist(), strict=True))
    if not size:
        structure = regions.read(tags, size)
        return TokenPiece(structure.documents, structure.sentences, no_tokens(), len(chunk.text))

    fields, _ = lines.fields(is_token)
    if len(fields) == 1 and size > 3 and matches(fields[0], r"\S \S").mean() > 0.5:
        cause = "expected one token on each line, with tabs between its columns, and found spaces."
        raise source.error(chunk.line + int(is_token.argmax()), cause)
    is_glued = np.zeros(size, bool)
    is_glued[tokens_before[is_glue & (tokens_before > 0)] - 1] = True
    tokens = columns.read(fields) | {"space_after": spacing(is_glued, [" ", ""])}
    if tokens["form"].null_count:
        row = np.flatnonzero(is_token)[pc.index(tokens["form"].is_null(), True).as_py()]
        raise source.error(chunk.line + int(row), "this token has no form. Check the order given with --columns.")
    if not marks_sentences:
        has_blank_lines = any(not tag and 0 < place < size for tag, _, place in tags)
        tags = sorted(
            [*(("", 0, end) for end in _sentence_ends(tokens, has_blank_lines)), *tags], key=lambda tag: tag[2]
        )

    documents, sentences, inline, marked_starts = regions.read(tags, size)
    tokens |= zip(token_column_names(inline, map(str.lower, tokens)), inline.values(), strict=True)
    heads = columns.head_offsets(fields, sentences["tokens"].to_numpy(), marked_starts)
    return TokenPiece(documents, sentences, pa.table(tokens | heads), len(chunk.text))


def _sentence_ends(tokens: Columns, has_blank_lines: bool) -> list[int]:
    """Guess where sentences end: at tags such as SENT or, with no such tags or blank lines, at . ! and ?."""
    is_final = matches(tokens.get("pos", tokens["form"]), _FINAL_TAGS) & ("pos" in tokens)
    if not (is_final.any() or has_blank_lines):
        is_final = matches(tokens["form"], _FINAL_FORMS)
    is_final[1:] |= is_final[:-1] & matches(tokens["form"], _CLOSERS)[1:]
    return (np.flatnonzero(is_final[:-1] & ~is_final[1:]) + 1).tolist()
