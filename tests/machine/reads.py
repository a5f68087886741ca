"""Each way to read a database, beside the model's answer. A read takes a `Reading`, and asserts that the two agree."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise, product

import pytest

from corpusdb import CorpusdbError, Database
from machine import model

READS = []


def read(function):
    READS.append(function)
    return function


@dataclass
class Reading:
    """One corpus of a database, its model, the definitions in the dictionary `own`, and random choices to ask by."""

    db: Database
    name: str
    corpus: model.Corpus
    dictionary: list[str]
    chance: random.Random

    def word(self):
        return self.chance.choice(model.WORDS)

    def subcorpus(self):
        """A condition on documents or on sentences, and the stretches of text that meet it."""
        year, size = self.chance.choice(self.corpus.documents).year, self.chance.randint(4, 7)
        where, keep = self.chance.choice(
            [
                (f"year >= {year}" if self.corpus.has_years else f"name >= '{year}'", lambda d, s: d.year >= year),
                (f"tokens != {size}", lambda d, s: len(s.forms) != size),
            ]
        )
        return where, self.corpus.texts(keep)

    def any_part(self):
        return self.subcorpus() if self.chance.random() < 0.3 else (None, self.corpus.texts())

    def check_lines(self, target, hits, **options):
        lines = self.db.kwic(target, corpus=self.name, whole_sentence=True, **options)
        expected = []
        for tokens, start, stop in hits:
            first, last = tokens[start], tokens[stop - 1]
            parts = first.sentence.forms[: first.place], [token.form for token in tokens[start:stop]]
            expected.append([*map("".join, (*parts, last.sentence.forms[last.place + 1 :]))])
        assert [[line[part].replace(" ", "") for part in ("left", "match", "right")] for line in lines] == expected
        assert lines.total == len(hits)
        return lines


def of(word):
    return lambda token: token.is_of(word)


def written(word):
    return lambda token: token.word == word


@read
def kwic_of_a_word(r):
    word = r.word()
    r.check_lines(word, model.matches(r.corpus.texts(), [of(word)]))


@read
def kwic_in_a_named_subcorpus(r):
    word, year = r.word(), r.corpus.late_from
    assert r.db.subcorpus(corpus=r.name)["subcorpus"] == ["late"] * (year is not None)
    if year is not None:
        r.check_lines(word, model.matches(r.corpus.texts(lambda d, s: d.year >= year), [of(word)]), where="late")


@read
def kwic_of_a_variant(r):
    variant = r.chance.choice(sorted(model.VARIANTS))
    word, texts = r.corpus.spellings.get(variant, variant), r.corpus.texts()
    r.check_lines(variant, model.matches(texts, [of(word)]))
    r.check_lines(f"{variant}*", model.matches(texts, [written(word)]))
    r.check_lines(f'[form="{variant}"]', model.matches(texts, [lambda token: token.form == variant]))


@read
def kwic_of_a_phrase(r):
    first, second = r.word(), r.word()
    r.check_lines(f"{first} {second}", model.matches(r.corpus.texts(), [of(first), of(second)]))


@read
def kwic_of_cql(r):
    word, texts = r.word(), r.corpus.texts()
    first_tokens = {(tokens[0].sentence, 0) for _, tokens in texts}
    queries = {
        f'[] [] "{word}"': [bool, bool, written(word)],
        f'"{word}" [] within s': [written(word), bool],
        r'"\." <s> []': [written("."), bool],
        "<doc> []": [lambda token: (token.sentence, token.place) in first_tokens],
        "[] [] </s>": [bool, written(".")],
    }
    if r.corpus.annotation == "parse":
        queries['[head.pos="NOUN"]'] = [
            lambda token: token.head is not None and r.corpus.tokens(token.sentence)[token.head].pos == "NOUN"
        ]
        queries['[relation="amod"] []'] = [lambda token: token.relation == "amod", bool]
    query = r.chance.choice(list(queries))
    r.check_lines(query, model.matches(texts, queries[query]))


@read
def kwic_near_a_word(r):
    word, other, (where, texts) = r.word(), r.word(), r.any_part()
    hits = [hit for hit in model.matches(texts, [of(word)]) if any(map(written(other), model.around(*hit, 5)))]
    r.check_lines(word, hits, near=other, where=where)


@read
def kwic_in_a_subcorpus(r):
    word, (where, texts) = r.word(), r.subcorpus()
    r.check_lines(word, model.matches(texts, [of(word)]), where=where)


@read
def kwic_of_a_sense(r):
    texts, senses = r.corpus.texts(), [token.sense for token in r.corpus.banks()]
    lines = r.check_lines("bank", model.matches(texts, [of("bank")]))
    assert [line.get("sense") for line in lines] == senses
    if any(senses):
        sense = r.chance.choice(list(filter(None, senses)))
        r.check_lines("bank", model.matches(texts, [lambda token: token.sense == sense]), sense=sense)


@read
def frequencies(r):
    (where, texts), unit = r.any_part(), r.chance.choice(["word", "lemma" if r.corpus.annotation else "word"])
    documents = Counter(word for _, word in {(d.name, getattr(t, unit)) for d, tokens in texts for t in tokens})
    expected = {word: (count, documents[word]) for word, count in model.word_counts(texts, unit).items()}
    rows = r.db.frequencies(corpus=r.name, where=where, unit=unit)
    assert {row["word"]: (row["frequency"], row["documents"]) for row in rows} == expected


@read
def frequencies_of_pairs_and_matches(r):
    word, texts = r.word(), r.corpus.texts()
    if r.chance.random() < 0.5:
        rows = r.db.frequencies(word, corpus=r.name)
        expected = Counter(token.word for _, tokens in texts for token in tokens if token.is_of(word))
    else:
        rows = r.db.frequencies(corpus=r.name, ngram=2)
        pairs = ((a.word, b.word) for _, tokens in texts for a, b in pairwise(tokens))
        expected = Counter(" ".join(pair) for pair in pairs if "." not in pair)
    assert {row["word"]: row["frequency"] for row in rows} == expected


def scored(rows):
    return {row["word"]: (row["frequency"], row["observed"], pytest.approx(row["expected"], abs=1e-5)) for row in rows}


@read
def collocates(r):
    word, size, (where, texts) = r.word(), r.chance.choice([2, 5]), r.any_part()
    unit = r.chance.choice(["word", "lemma" if r.corpus.annotation else "word"])
    rows = r.db.collocates(word, corpus=r.name, where=where, window=size, unit=unit, below_chance=True)
    assert scored(rows) == model.collocates(texts, model.matches(texts, [of(word)]), size, unit)


@read
def phrases(r):
    """A phrase of two words without gaps has some or all of the uses of that pair of lemmas."""
    (where, texts), target = r.any_part(), r.chance.choice([None, "bank"])
    pairs = Counter((a.lemma, b.lemma) for _, tokens in texts for a, b in pairwise(tokens))
    lemmas = defaultdict(set)  # a phrase is cited by its forms or its lemmas, and a form can have two lemmas
    for token in (token for _, tokens in texts for token in tokens):
        for word in token.form.lower(), token.lemma:
            lemmas[word].add(token.lemma)
    for row in r.db.phrases(target, corpus=r.name, where=where):
        words = row["phrase"].lower().split()
        if len(words) == 2 and not row.get("gapped"):
            assert 2 <= row["frequency"] <= max(pairs[pair] for pair in product(*map(lemmas.get, words)))


@read
def keywords(r):
    where, texts = r.subcorpus()
    focus = model.word_counts(texts)
    rest = model.word_counts(r.corpus.texts()) - focus
    if not focus or not rest:
        with pytest.raises(CorpusdbError, match=r"no rest|no text"):
            r.db.keywords(corpus=r.name, where=where)
    else:
        rows = r.db.keywords(corpus=r.name, where=where)
        found = {row["word"]: (row["observed"], row["reference_observed"]) for row in rows}
        assert found == {word: (focus[word], rest[word]) for word in focus + rest}
        held = Counter(word for _, word in {(text[0].name, w) for text in texts for w in model.word_counts([text])})
        assert {row["word"]: row["documents"] for row in rows if row["documents"]} == held


@read
def trends(r):
    word, by = r.chance.choice(["bank", r.word()]), "year" if r.corpus.has_years else "name"
    hits, sizes = Counter(), Counter()
    for document, tokens in r.corpus.texts():
        sizes[getattr(document, by)] += len(tokens)
        hits.update((getattr(document, by), t.sense if word == "bank" else None) for t in tokens if t.is_of(word))
    rows = r.db.trends(word, by=by, corpus=r.name)
    assert {(row[by], row.get("sense")): row["hits"] for row in rows if row["hits"]} == hits
    assert {row[by]: row["tokens"] for row in rows} == sizes


@read
def sketch(r):
    word = r.word()
    if r.corpus.annotation != "parse":
        with pytest.raises(CorpusdbError, match="needs a parsed corpus"):
            r.db.sketch(word, corpus=r.name)
        return
    partners = set()
    for _, tokens in r.corpus.texts():
        for token in (token for token in tokens if token.relation in ("obj", "amod")):
            head = r.corpus.tokens(token.sentence)[token.head]
            partners |= {(token.relation, token)} if head.is_of(word) else set()
            partners |= {(f"{token.relation}^-1", head)} if token.is_of(word) and head.word != "." else set()
    found = {(row["relation"], row["word"], row["pos"]): row["observed"] for row in r.db.sketch(word, corpus=r.name)}
    assert found == Counter((relation, token.lemma, token.pos) for relation, token in partners)


@read
def sql_macros(r):
    word, texts = r.word(), r.corpus.texts()
    hits, values = model.matches(texts, [of(word)]), {"word": word, "name": r.name}
    lines = r.db.sql("FROM concordance($word, size := 2, in_corpus := $name)", values)
    around = ["".join(token.form for token in tokens[max(0, start - 2) : stop + 2]) for tokens, start, stop in hits]
    assert [(line["left"] + line["match"] + line["right"]).replace(" ", "") for line in lines] == around
    rows = r.db.sql("FROM collocates($word, in_corpus := $name, below_chance := true)", values)
    assert scored(rows) == model.collocates(texts, hits, 5)
    query = "SELECT feature, sum(count) AS n FROM window_counts($word, in_corpus := $name) GROUP BY feature"
    near = Counter(token.word for hit in hits for token in model.around(*hit, 10) if token.word != ".")
    assert {row["feature"]: row["n"] for row in r.db.sql(query, values)} == near


@read
def sql_views(r):
    query = """SELECT name, form, lower(coalesce(lemma, word)) AS lemma, pos, head - position AS distance, sense
        FROM tokens JOIN documents USING (corpus, document) LEFT JOIN instances USING (corpus, position)
        WHERE corpus = $name ORDER BY position"""
    assert [tuple(row.values()) for row in r.db.sql(query, {"name": r.name})] == [
        (document.name, t.form, t.lemma, t.pos, None if t.head is None else t.head - t.place, t.sense)
        for document, tokens in r.corpus.texts()
        for t in tokens
    ]
    rows = r.db.sql("FROM triples WHERE space = $name", {"name": r.name})
    assert {(row["word"], row["feature"]): row["count"] for row in rows} == (r.corpus.space or {})


@read
def definitions(r):
    rows = r.db.sql(
        "FROM entries WHERE corpus = $name AND definition > '' AND definition_source IS NULL", {"name": r.name}
    )
    assert sorted(rows["definition"]) == sorted(r.corpus.definitions)
    for row in r.db.headwords(corpus=r.name):
        assert row["word"] != "bank" or row["instances"] == sum(bool(token.sense) for token in r.corpus.banks())


@read
def dictionary(r):
    assert r.db.sql("FROM dictionary_senses WHERE dictionary = 'own' ORDER BY number")["definition"] == r.dictionary


@read
def other_commands_change_nothing(r):
    before, banks = r.db.history()["step"], r.corpus.banks()
    if len(banks) >= 3 and all(token.sense for token in banks):
        command = r.chance.choice([r.db.review, r.db.examples, r.db.entry])
        shown = {row["sense"] for row in command("bank", corpus=r.name) if row.get("instances") != 0}
        assert shown <= {token.sense for token in banks}
    elif banks:
        positions = r.db.vectors("bank", corpus=r.name, vectors="c1", stop_words="none")["position"]
        assert positions == r.db.kwic("bank", corpus=r.name)["position"]
        position, token = r.chance.choice([*zip(positions, banks, strict=True)])
        assert r.db.context(position, window=0)[0]["match"] == token.form
    assert r.db.history()["step"] == before


@read
def audit(r):
    if "toy" in r.db._store.manifest().dictionaries and r.chance.random() < 0.3:
        found = r.db.audit("bank", dictionary="toy", corpus=r.name)
        assert sum(found["instances"]) == len(r.corpus.banks())


@read
def check(r):
    listed = {*r.db.check()["file"], *r.db._store.manifest().retired}
    assert listed >= {path.relative_to(r.db.path).as_posix() for path in r.db.path.glob("*/*")}
