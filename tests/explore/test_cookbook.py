"""Each query of docs/cookbook.md, with its answer worked out another way."""

import re
import shlex
from collections import Counter
from itertools import pairwise
from pathlib import Path

import duckdb
import pytest

import corpusdb

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "cookbook.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"^## ([^\n]+)\n.*?```sql\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))
CHECKS = {}


def answers(question):
    return lambda check: CHECKS.setdefault(question, check)


@pytest.fixture(scope="module")
def db(tmp_path_factory, from_file, conllu):
    db = corpusdb.connect(tmp_path_factory.mktemp("cookbook") / "db")
    for line in re.search(r"```sh\n(.*?)```", PAGE, re.DOTALL)[1].splitlines():
        _, command, _, *words = shlex.split(line)
        paths = [ROOT / words.pop(0)] if command == "ingest" else []
        values = [int(word) if word.isdigit() else word for word in words[1::2]]
        getattr(db, command)(*paths, **{flag[2:]: value for flag, value in zip(words[::2], values, strict=True)})
    return from_file("parsed.conllu", conllu, db=db, corpus="parsed")


@pytest.fixture(scope="module")
def plain_duckdb(db):
    with duckdb.connect() as connection:
        connection.execute(db.init_sql())
        yield connection


@pytest.mark.parametrize("question", RECIPES)
def test_recipe(db, plain_duckdb, question):
    rows = [tuple(row.values()) for row in db.sql(RECIPES[question])]
    assert rows
    assert sorted(plain_duckdb.sql(RECIPES[question]).fetchall()) == sorted(rows)
    CHECKS[question](db, rows)


def test_there_is_a_dozen():
    assert len(RECIPES) >= 12


def test_the_macros_give_what_the_commands_give(db):
    for corpus, word in ("texts", "River"), ("parsed", "drink"), ("parsed", "drank"):
        values = {"word": word, "corpus": corpus}
        lines = db.sql("SELECT * EXCLUDE (corpus) FROM concordance($word, in_corpus := $corpus)", values)
        assert lines.to_list() == db.kwic(word, corpus=corpus).to_list() != []
        scores = db.sql("FROM collocates($word, in_corpus := $corpus)", values)
        assert scores.to_list() == db.collocates(word, corpus=corpus).to_list()


def texts(db, corpus):
    query = "SELECT name, list(word ORDER BY position) AS words FROM tokens JOIN documents USING (corpus, document)"
    rows = db.sql(f"{query} WHERE corpus = $corpus GROUP BY document, name", {"corpus": corpus})
    return list(zip(rows["name"], rows["words"], strict=True))


@answers("Which documents use a word most?")
def _(db, rows):
    rates = {(name, words.count("bank"), 1000 * words.count("bank") / len(words)) for name, words in texts(db, "texts")}
    assert set(rows) == {rate for rate in rates if rate[1]}


@answers("Which lines have one word near another?")
def _(db, rows):
    lines = [(row["left"], row["match"], row["right"]) for row in db.kwic('"bank"', corpus="texts", window=8)]
    assert rows == [line for line in lines if "river" in re.findall(r"\w+", " ".join(line).lower())]


@answers("Which words stand right before it?")
def _(db, rows):
    pairs = (pair for _, words in texts(db, "texts") for pair in pairwise(words))
    assert dict(rows) == Counter(first for first, second in pairs if second == "bank")


@answers("Which collocates are both significant and strong?")
def _(db, rows):
    scored = db.collocates("water", corpus="texts", window=4)
    assert {row[0] for row in rows} == {
        row["word"] for row in scored if row["log_likelihood"] > 10.83 and row["observed"] > 2 * row["expected"]
    }


@answers("Which context words belong to only one sense?")
def _(db, rows):
    near = {sense: db.collocates("bank", corpus="labelled", sense=sense, window=10) for sense in ("river", "money")}
    for word, sense, times in rows:
        seen = [(name, row["observed"]) for name, table in near.items() for row in table if row["word"] == word]
        assert seen == [(sense, times)]


@answers("What does each sense look like?")
def _(db, rows):
    assert Counter(row[1] for row in rows) == dict.fromkeys(["river", "money", "living", "factory"], 2)
    assert all(match.lower().startswith(target) for target, _, _, match, _ in rows)


@answers("Which pairs of words attract each other most?")
def _(db, rows):
    space = db.space("words")
    counts = space.matrix.toarray()
    for word, feature, observed, expected, _ in rows:
        row, column = space.words.index(word), space.features.index(feature)
        assert observed == counts[row, column]
        assert expected == pytest.approx(counts[row].sum() * counts[:, column].sum() / counts.sum())


@answers("Which contexts do two words share?")
def _(db, rows):
    space = db.space("words")
    river, money = (space.matrix.toarray()[space.words.index(word)] for word in ("river", "money"))
    assert set(rows) == {cell for cell in zip(space.features, river, money, strict=True) if all(cell)}


@answers("Which words does one corpus have and another lack?")
def _(db, rows):
    known = {word for _, words in texts(db, "texts") for word in words}
    assert dict(rows) == Counter(word for _, words in texts(db, "labelled") for word in words if word not in known)


@answers("How varied is each document's vocabulary?")
def _(db, rows):
    openings = {name: [w for w in words if any(map(str.isalpha, w))][:100] for name, words in texts(db, "texts")}
    assert dict(rows) == {name: len(set(words)) / len(words) for name, words in openings.items()}


@answers("Which lemmas are both nouns and verbs?")
def _(db, rows):
    assert rows == [("run", 1, 2)]


@answers("Who does what to what?")
def _(db, rows):
    assert rows == [("cat", "drink", "tea", 1), ("he", "drink", "coffee", 1), ("she", "drink", "tea", 1)]
