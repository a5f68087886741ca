"""The models against the paper's definitions, written as loops."""

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from corpusdb.substitution import products
from corpusdb.substitution.models import compare, contextualise, ep08, tfp10, tfp11
from corpusdb.substitution.products import SparseMatrix, SparseVector
from corpusdb.substitution.words import Candidates, Occurrence, Word

N = 5
WORDS = [Word(f"w{number}", f"w{number}") for number in range(N)]
RELATIONS = ("obj", "obj^-1", "amod", "amod^-1")
words = st.integers(0, N - 1)


def weights(*shape):
    return arrays(float, shape, elements=st.sampled_from([0, 0, 0.5, 1, 2, 3.5]), fill=st.nothing())


def occurrence_of(w, contexts):
    arcs = [(relation, at) for at, (relation, _) in enumerate(contexts, 1)]
    return Occurrence([WORDS[w], *(WORDS[c] for _, c in contexts)], 0, arcs)


def syntax_free(space, model, w, c):
    return contextualise(space, model, occurrence_of(w, [("", c)])).dense(N)


def cosine(a, b):
    return a @ b / (np.linalg.norm(a) * np.linalg.norm(b) or 1)


def close(ours, expected):
    np.testing.assert_allclose(ours, expected, rtol=1e-4, atol=1e-5)


@given(weights(N).filter(np.any), st.permutations(range(N)), words, words)
def test_without_syntax_the_three_models_are_one(weighted_space, values, order, w, c):
    # Section 3 takes V to be symmetric, with rows of unit length.
    v = np.array([[values[(i + j) % N] for j in order] for i in order]) / np.linalg.norm(values)
    space, n = weighted_space(v), np.count_nonzero(v[:, c])
    equation_1 = sum(v[x, c] * v[x] for x in range(N)) / n * v[w]
    equation_3 = np.array([sum(v[w, x] * v[x, y] for x in range(N)) for y in range(N)]) * v[c]
    equation_4 = np.array([cosine(v[c], v[x]) * v[w, x] for x in range(N)])
    for model, definition, as_matrices in (
        (ep08, equation_1, v[c] @ v * v[w] / n),
        (tfp10, equation_3, v[w] @ v * v[c]),
        (tfp11, equation_4, v[c] @ v * v[w]),
    ):
        close(syntax_free(space, model, w, c), definition)
        close(syntax_free(space, model, w, c), as_matrices)
    close(n * syntax_free(space, ep08, w, c), syntax_free(space, tfp11, w, c))
    close(syntax_free(space, tfp10, w, c), syntax_free(space, tfp11, c, w))


def naive(model, f, w, r, c):
    """f[word, relation, word]. Relations 0 and 1 are each other's inverse, as are 2 and 3."""
    vector = np.zeros(f.shape[1:])
    fillers = [x for x in range(N) if f[x, r, c]]
    for relation, word in np.ndindex(vector.shape):
        if model is ep08 and fillers:
            centroid = sum(f[x, r, c] * f[x, relation, word] for x in fillers) / len(fillers)
            vector[relation, word] = centroid * f[w, relation, word]
        if model is tfp10 and relation == r ^ 1:
            vector[relation, word] = cosine(f[w].ravel(), f[word].ravel()) * f[c, relation, word]
        if model is tfp11 and relation == r:
            vector[relation, word] = cosine(f[c].ravel(), f[word].ravel()) * f[w, relation, word]
    return vector.ravel()


@pytest.mark.parametrize("model", [ep08, tfp10, tfp11])
@settings(max_examples=25)
@given(weights(N, 4, N), words, st.lists(st.tuples(st.integers(0, 3), words), max_size=4))
def test_a_syntactic_model_equals_a_loop_over_its_definition(weighted_space, model, f, w, contexts):
    v = f.reshape(N, -1)
    space, occurrence = weighted_space(v, RELATIONS), occurrence_of(w, [(RELATIONS[r], c) for r, c in contexts])
    expected = sum((naive(model, f, w, r, c) for r, c in contexts), np.zeros(4 * N))
    close(contextualise(space, model, occurrence).dense(4 * N), expected)

    scores = expected.reshape(4, N).sum(axis=0) if model is tfp10 else [cosine(row, expected) for row in v]
    close(compare(space, model, occurrence, Candidates([*WORDS, Word("unknown", "unknown")])), [*scores, 0])


@pytest.mark.parametrize("fewest", [0, 10**9])
@settings(max_examples=25)
@given(weights(12, 9), st.lists(st.integers(0, 8), max_size=5), st.none() | st.lists(st.integers(-1, 11), max_size=9))
def test_every_route_to_a_product_gives_the_same(monkeypatch, fewest, cells, columns, rows):
    monkeypatch.setattr(products, "MIN_CELLS_TO_TRANSPOSE", fewest)
    expected = cells[:, columns].sum(axis=1)
    ours = SparseMatrix(sparse.csr_array(cells)).times(
        SparseVector.of(columns), None if rows is None else np.array(rows, int)
    )
    close(ours, expected if rows is None else np.append(expected, 0)[rows])
