"""The addresses that lead from a count to the lines behind it."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from corpusdb.report.charts import Row, sketch_row

Values = Mapping[str, Any]  # a command's options
Links = dict[str, str]  # column -> address

_WINDOW = 5


def url(path: str, values: Values | None = None, **more: Any) -> str:
    given = {name: value for name, value in {**(values or {}), **more}.items() if value is not None}
    given = {name: "on" if value is True else value for name, value in given.items() if value is not False}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def only(values: Values, names: str) -> dict[str, Any]:
    return {name: values[name] for name in names.split() if name in values}


def lines_url(values: Values, **more: Any) -> str:
    """The URL of the concordance of the page's target, in the same subcorpus."""
    chosen = only(values, "target corpus where sense forms match_case") | more
    return url("/kwic", chosen, forms=None if chosen.get("sense") else chosen.get("forms"))


def word_url(values: Values, word: str) -> str:
    return url("/word", {"target": word}, **only(values, "corpus"))


def exact_query(words: str, unit: str = "word", pos: str | None = None) -> str:
    """A CQL query that finds exactly what a word list counted. A plain word would find its inflected forms too."""

    def test(attribute: str, text: str) -> str:
        return f'{attribute}="' + re.sub(r'[][\\.^$*+?{}|()"]', r"\\\g<0>", text) + '"'

    def token(word: str) -> str:
        text, _, tag = word.rpartition("/") if unit == "lemma-pos" and "/" in word else (word, "", "")
        tags = "|".join(test("pos", each.strip()) for each in ([tag] if tag else pos.split(",") if pos else []))
        return f"[{test('word' if unit == 'word' else 'lemma', text)}{f' & ({tags})' if tags else ''}]"

    return " ".join(map(token, words.split(" ")))


def collocate(row: Row, values: Values) -> Links:
    sides = {side: values.get(side, values.get("window", _WINDOW)) for side in ("left", "right")}
    near = {side: size for side, size in sides.items() if size != _WINDOW} | only(values, "within_sentence unit pos")
    values = {**values, "where": row["condition"]} if "condition" in row else values
    return {
        "word": word_url(values, row["word"]),
        **dict.fromkeys(["observed", "lines"], lines_url(values, near=row["word"], **near)),
        "frequency": _word_lines(row["word"], values),
    }


def sketch(row: Row, values: Values) -> Links:
    other = {"target": values.get("versus", values["target"]), "sense": values.get("versus_sense"), "forms": None}
    return {
        "word": word_url(values, row["word"]),
        "observed": lines_url(values, relation=sketch_row(row)),
        "versus_observed": lines_url(values, relation=sketch_row(row), **other),
        "frequency": _word_lines(row["word"], {**values, "unit": "lemma", "pos": row["pos"]}),
    }


def frequency(row: Row, values: Values) -> Links:
    return {"word": word_url(values, row["word"]), "frequency": _word_lines(row["word"], values)}


def neighbour(row: Row, values: Values) -> Links:
    if "substitute" in row:
        return {"substitute": word_url(values, row["substitute"])}
    return frequency(row, {**values, "unit": "lemma-pos" if "/" in row["word"] else "word"}) if "word" in row else {}


def sides(row: Row, values: Values) -> Links:
    """Map the columns of a `keywords` or `change` row to URLs: the word's page, and its lines in each subcorpus."""
    is_rest = "where" in values and "reference" not in values
    rest = f"({values['where']}) IS NOT TRUE" if is_rest else None
    other = {"corpus": values.get("reference", values.get("corpus")), "where": values.get("reference_where", rest)}
    if values.get("targets"):
        here, there = (lines_url(side, target=row["word"]) for side in (values, {**values, **other}))
    else:
        here, there = (_word_lines(row["word"], side) for side in (values, {**values, **other}))
    return {
        "word": word_url(values, row["word"]),
        **dict.fromkeys(["observed", "frequency"], here),
        **dict.fromkeys(["reference_observed", "reference_frequency"], there),
    }


def group(row: Row, values: Values) -> Links:
    """Map the columns of a row of counts by group to URLs: `hits` leads to the concordance of that group."""
    if "condition" not in row:  # a word that rose or fell
        return {
            "target": url("/trends", only(values, "by corpus where"), targets=row["target"]),
            "hits": _word_lines(row["target"], values),
        }
    if "sense" in row and row["sense"] is None:
        return {}
    kept = only(values, "near left right within_sentence unit pos relation") | only(row, "target sense")
    return {"hits": lines_url(values, where=row["condition"], **kept)}


def position(row: Row, values: Values) -> Links:
    """Map a row's `position` or `start` column to the URL of the text around that token."""
    return {name: url("/text", position=row[name]) for name in ("position", "start") if type(row.get(name)) is int}


def corpus(row: Row, values: Values) -> Links:
    name = row["corpus"].replace("'", "''")
    views = ("documents", "sentences", "tokens", "instances")
    listed = {view: url("/sql", query=f"SELECT * FROM {view} WHERE corpus = '{name}'") for view in views}
    return listed | {"words": url("/frequencies", corpus=row["corpus"])}


def _word_lines(words: str, values: Values) -> str:
    query = exact_query(words, **only(values, "unit pos"))
    return url("/kwic", {"target": query}, **only(values, "corpus where"))
