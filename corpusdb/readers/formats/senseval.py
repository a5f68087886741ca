"""Senseval lexical samples. Each instance is a document: tokens if its context is tagged, and otherwise text."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby

import pyarrow as pa

from corpusdb.errors import InputError
from corpusdb.readers.batching import Document, InstanceRow, TokenPiece
from corpusdb.readers.keys import Key, target_of
from corpusdb.readers.markup import ATTRIBUTES, NAME, XML_ENCODING, parse_attributes, unescape
from corpusdb.readers.options import MAX_NESTING, ReadOptions
from corpusdb.readers.source import Block, Source
from corpusdb.readers.token_columns import WORDS, token_column_names

_MARKUP = re.compile(
    rf"""<(?:
        wf(?P<word_attributes>{ATTRIBUTES})\s*>(?P<word>[^<]*+)</wf\s*>
      | (?P<closes>/?)(?P<tag>{NAME})(?P<attributes>{ATTRIBUTES})\s*(?P<empty>/?)>
      | p="(?P<tag_of_last_word>"|[^"<]*+)"/>
      | !\[CDATA\[(?P<literal>.*?)(?:\]\]>|\Z)
      | (?P<entity>!ENTITY)
      | !--.*?(?:-->|\Z) | [?!][^<>]*+>?
      # Typesetters' marks, which the line and serve data keep.
      | @> | \[[^<>]*+> | &\w++\ \.>
    )""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_UP_TO_LAST_INSTANCE = re.compile(r".*</instance\s*>", re.DOTALL | re.IGNORECASE)
_START = re.compile(r"(?!<doc\s)(?=<).*?<(?:lexelt|instance)\s", re.DOTALL | re.IGNORECASE)
_SLASHES = {"FRASL", "<&frasl>"}
# In a context these only mark a boundary, and are often left open.
_BOUNDARIES = {"s", "p", "br"}


@dataclass
class _Context:
    """A Senseval instance being parsed. `parts` has (word, attributes) if tagged, and otherwise (text, None)."""

    id: str
    line: int
    metadata: Mapping[str, str | None]
    language: str | None
    senses: dict[str, float] = field(default_factory=dict)
    parts: list[tuple[str, dict[str, str] | None]] = field(default_factory=list)
    # Indices into `parts`: where the <head> starts and ends, and where sentences do.
    head: list[int] = field(default_factory=list)
    boundaries: set[int] = field(default_factory=set)

    def tag_last_word(self, pos: str) -> None:
        """Give the preceding word this part of speech. Ted Pedersen's files put the tag after: `hard <p="JJ"/>`."""
        for index in reversed(range(len(self.parts))):
            text, attributes = self.parts[index]
            if words := text.split():
                if attributes is None:
                    self.parts[index] = (text[: text.rindex(words[-1])], None)
                    self.parts.insert(index + 1, (words[-1], {"pos": pos}))
                    self.head = [place + (place > index) for place in self.head]
                    self.boundaries = {place + (place > index) for place in self.boundaries}
                return


class _Scanner:
    """Collects the instances of one Senseval file from its tags, chunk after chunk."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.open_tags: list[str] = []
        self.item: str | None = None
        self.language: str | None = None
        self.context: _Context | None = None
        self.in_context = False
        self.line = 1

    def scan(self, chunk: Block) -> Iterator[_Context]:
        """Each instance that ends in this chunk."""
        text, position, counted, self.line = chunk.text, 0, 0, chunk.line
        for match in _MARKUP.finditer(text):
            context = self.context if self.in_context else None
            if context and match.start() > position:
                context.parts.append((unescape(text[position : match.start()]), None))
            position = match.end()
            if match["word"] is not None:
                if context:
                    context.parts.append((unescape(match["word"]), _word_attributes(match["word_attributes"])))
                continue
            self.line += text.count("\n", counted, match.start())
            counted = match.start()
            if match["tag"]:
                tag = match["tag"].lower()
                if not match["closes"]:
                    self._open(tag, parse_attributes(match["attributes"]))
                if (match["closes"] or match["empty"]) and (finished := self._close(tag)):
                    yield finished
            elif match["entity"]:
                raise self._error("entity declarations are not read. Write their text out, and delete the <!ENTITY>.")
            elif context and match["literal"]:
                context.parts.append((match["literal"], None))
            elif context and match["tag_of_last_word"]:
                context.tag_last_word(match["tag_of_last_word"])

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        context = self.context
        if tag == "corpus":
            self.language = attributes.get("lang")
        elif tag == "lexelt":
            self.item = attributes.get("item")
        elif tag == "instance":
            if context:
                raise self.source.error(context.line, "this <instance> has no </instance>.")
            if not attributes.get("id"):
                raise self._error('this <instance> needs an id, as in <instance id="hard-a.1">.')
            self.context = _Context(attributes.pop("id"), self.line, attributes | {"item": self.item}, self.language)
        elif not context:
            if tag in ("context", "answer"):
                raise self._error(f'this <{tag}> is not inside an <instance id="...">.')
        elif tag == "answer":
            if "senseid" not in attributes:
                raise self._error('this <answer> needs a sense, as in <answer senseid="HARD1"/>.')
            context.senses.update({attributes["senseid"].strip(): 1.0} if attributes["senseid"].strip() else {})
            return
        elif tag == "context":
            self.in_context = True
        elif tag == "head" and not context.head:
            context.head.append(len(context.parts))
        elif tag in _BOUNDARIES:
            context.boundaries.add(len(context.parts))
            return
        self.open_tags.append(tag)
        if len(self.open_tags) > MAX_NESTING:
            raise self._error(f"tags are nested more than {MAX_NESTING} deep, which is the limit. Are they closed?")

    def _close(self, tag: str) -> _Context | None:
        context = self.context
        if tag in self.open_tags:
            while self.open_tags.pop() != tag:
                pass
        if not context:
            return None
        if tag in _BOUNDARIES:
            context.boundaries.add(len(context.parts))
        elif tag == "head" and len(context.head) == 1:
            context.head.append(len(context.parts))
        elif tag == "context":
            self.in_context = False
        elif tag == "instance":
            self.context, self.in_context = None, False
            return context
        return None

    def finish(self) -> None:
        if self.context:
            raise self.source.error(self.context.line, "this <instance> has no </instance>. Is the file cut short?")
        if unclosed := {"corpus", "lexelt"}.intersection(self.open_tags):
            raise self._error(f"the file ends before </{max(unclosed)}>. Is it cut short?")

    def _error(self, cause: str) -> InputError:
        return self.source.error(self.line, cause)


_word_attributes = lru_cache(maxsize=4096)(parse_attributes)


def is_senseval(source: Source) -> bool:
    return bool(_START.match(source.head_text))


def read_senseval(source: Source, options: ReadOptions, key: Key | None = None) -> Iterator[Document | TokenPiece]:
    source.follow_declaration(XML_ENCODING)
    scanner, is_blank, found = _Scanner(source), True, False
    for chunk in source.chunks(_UP_TO_LAST_INSTANCE.match, "Check that each <instance> is closed."):
        is_blank &= chunk.text.isspace()
        for is_tagged, group in groupby(scanner.scan(chunk), _is_tagged):
            found = True
            labelled = ((context, _instance(source, context, key)) for context in group)
            if is_tagged:
                yield _tagged_documents(source, list(labelled), len(chunk.text))
            else:
                yield from (_text_document(source, context, instance) for context, instance in labelled)
    scanner.finish()
    if not (found or is_blank or scanner.item):
        raise source.error(None, "there is no <instance> here, so this is not a Senseval lexical sample.")


def _is_tagged(context: _Context) -> bool:
    return any(attributes is not None for _, attributes in context.parts)


def _instance(source: Source, context: _Context, key: Key | None) -> InstanceRow:
    """Build an instance's row, with its senses. Its start and end are still indices into `context.parts`."""
    if len(context.head) < 2 or not any(text.strip() for text, _ in context.parts[slice(*context.head)]):
        raise source.error(context.line, f"instance {context.id} has no <head>...</head> around its target word.")
    if not (item := context.metadata["item"]):
        raise source.error(context.line, 'this <instance> is not inside a <lexelt item="..."> that names its word.')
    senses, origin = context.senses, source.name
    if key and (answers := key.senses(item, context.id)):
        senses, origin = answers, str(key.path)
    start, end = context.head
    return InstanceRow(start, end, target_of(item), context.id, senses, origin, item)


def _text_document(source: Source, context: _Context, instance: InstanceRow) -> Document:
    texts = [text for text, _ in context.parts]
    for index in context.boundaries - {0, len(texts)}:
        if not (texts[index - 1][-1:].isspace() or texts[index][:1].isspace()):
            texts[index - 1] += " "
    before, head = "".join(texts[: instance.start]), "".join(texts[instance.start : instance.end])
    text = "".join(texts).strip()
    end = len((before + head).strip())
    instance = instance._replace(start=end - len(head.strip()), end=end)
    return Document(source.name, context.id, text, context.metadata, instance, context.language)


def _tagged_documents(source: Source, labelled: list[tuple[_Context, InstanceRow]], size: int) -> TokenPiece:
    documents, owners, lengths = [], [], []
    forms: list[str] = []
    annotations: list[dict[str, str]] = []
    for row, (context, instance) in enumerate(labelled):
        first = sentence_start = len(forms)
        token_of_part = []
        for index, (text, attributes) in enumerate([*context.parts, ("", None)]):
            token_of_part.append(len(forms) - first)
            # A full stop alone may be an abbreviation's. These files give a sentence a line, or an <s>.
            ends_line = "\n" in text and not {".", "?", "!"}.isdisjoint(forms[max(sentence_start, len(forms) - 2) :])
            if (ends_line or index in context.boundaries or index == len(context.parts)) and len(
                forms
            ) > sentence_start:
                owners.append(row)
                lengths.append(len(forms) - sentence_start)
                sentence_start = len(forms)
            if text and not text.isspace():
                for form in text.split() if attributes is None else [text.strip()]:
                    forms.append("/" if form in _SLASHES else form)
                    annotations.append(attributes or {})
        instance = instance._replace(start=token_of_part[instance.start], end=token_of_part[instance.end])
        documents.append(Document(source.name, context.id, "", context.metadata, instance, context.language))
    tokens = {"form": pa.array(forms, WORDS), "space_after": pa.array([" "] * len(forms), WORDS)}
    keys = sorted(set().union(*annotations))
    for name, attribute in zip(token_column_names(keys, taken=tokens), keys, strict=True):
        tokens[name] = pa.array([annotation.get(attribute) or None for annotation in annotations], WORDS)
    return TokenPiece(documents, pa.table({"document": owners, "tokens": lengths}), pa.table(tokens), size)
