"""The addresses of pages, and the links in a table other than those from a count to its lines."""

from typing import Any
from urllib.parse import urlencode

from corpusdb.table import Row
from corpusdb.web.forms import Values, only as only

Links = dict[str, str]  # column -> address


def url(path: str, values: Values | None = None, **more: Any) -> str:
    given = {name: value for name, value in {**(values or {}), **more}.items() if value is not None}
    given = {name: "on" if value is True else value for name, value in given.items() if value is not False}
    texts = {name: ", ".join(value) if isinstance(value, list) else value for name, value in given.items()}
    return f"{path}?{urlencode(texts)}" if given else path


def word_url(values: Values, word: str) -> str:
    """The URL of a word's overview, in the same subcorpus. A tagged word, such as bank/NOUN, loses its tag."""
    head, _, tag = word.rpartition("/")
    is_tagged = head and (values.get("unit") == "lemma-pos" or tag.isupper())
    return url("/word", {"target": head if is_tagged else word}, **only(values, "corpus where"))


def word(row: Row, values: Values) -> Links:
    return {"word": word_url(values, row["word"])}


def trend(row: Row, values: Values) -> Links:
    """In a list of the words that rose and fell, each leads to its own trend."""
    chosen = only(values, "by corpus where sampling_unit")
    return {} if "targets" in values else {"target": url("/trends", chosen, targets=row["target"])}


def position(row: Row, values: Values) -> Links:
    """Map a row's `position` or `start` column to the URL of the text around that token."""
    return {name: url("/text", position=row[name]) for name in ("position", "start") if type(row.get(name)) is int}


def corpus(row: Row, values: Values) -> Links:
    name = row["corpus"].replace("'", "''")
    views = ("documents", "sentences", "tokens", "instances")
    listed = {view: url("/sql", query=f"SELECT * FROM {view} WHERE corpus = '{name}'") for view in views}
    return listed | {"words": url("/frequencies", corpus=row["corpus"])}
