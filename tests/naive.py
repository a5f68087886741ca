"""Slow, obvious versions of the counts, to test the SQL against."""

from collections import Counter


def weight(decay, distance, size):
    return {"none": 1, "linear": (size + 1 - distance) / size, "harmonic": 1 / distance}[decay]


def window(tokens, centre, left, right, decay="none"):
    """Each token around a position, with its weight."""
    for at in range(max(0, centre - left), min(len(tokens), centre + right + 1)):
        if at != centre:
            yield tokens[at], weight(decay, abs(at - centre), left if at < centre else right)


def ranked(documents, stop_words=()):
    frequencies = Counter(w for tokens in documents for w in tokens if w not in stop_words and any(map(str.isalpha, w)))
    return sorted(frequencies, key=lambda word: (-frequencies[word], word))


def pairs(documents, words, features, left, right, decay="none"):
    counts = Counter()
    for tokens in documents:
        for centre, word in enumerate(tokens):
            for feature, amount in window(tokens, centre, left, right, decay):
                if word in words and feature in features:
                    counts[word, feature] += amount
    return dict(counts)


def triples(db, space, value="count"):
    rows = db.sql("SELECT * FROM triples WHERE space = $space", {"space": space})
    cells = {(row["word"], row["feature"]): row[value] for row in rows}
    assert len(cells) == len(rows)
    return cells


def cells(space):
    matrix = space.matrix.tocoo()
    return {(space.words[r], space.features[c]): v for r, c, v in zip(matrix.row, matrix.col, matrix.data, strict=True)}
