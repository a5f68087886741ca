import numpy as np
import pytest
from scipy.special import softmax

from corpusdb.learners.definitions import Evidence, Weights, sense_chances, sense_vector
from corpusdb.senses.glosses import example_lines

FEATURES = {"cosine": 4, "has_examples": -1, "phrase": 0, "order": 1}
WEIGHTS = Weights(FEATURES, 1, 1, 0, 0, 0)
BETWEEN = [0.5**0.5] * 2


def chances(uses, ranks=(1, 2), examples=((), ())):
    senses = np.array(list(map(sense_vector, np.eye(2), examples)))
    has_examples, allowed = np.array(list(map(bool, examples))), np.ones((len(uses), 2), bool)
    return sense_chances(Evidence(np.array(uses), senses, has_examples, np.array(ranks), ~allowed[0], allowed), WEIGHTS)


def test_a_worked_example():
    found = chances([[0.6, 0.8]], ranks=(1, 1), examples=([[0, 1], [0, 1]], ()))
    assert found[0] == pytest.approx(softmax([4 * (0.6 + 0.8) / 2**0.5 - 1, 4 * 0.8]))


def test_the_order_counts_only_if_the_other_uses_bear_it_out():
    assert chances([BETWEEN, *[[1, 0]] * 30])[0] == pytest.approx([2 / 3, 1 / 3], abs=0.001)
    assert chances([BETWEEN, *[[0, 1]] * 30])[0] == pytest.approx([1 / 2, 1 / 2], abs=0.001)


@pytest.mark.parametrize(
    ("word", "example", "marked"),
    [
        ("bank", "The banker's Bank, again", "Bank"),
        ("carry", "She carried it", "carried"),
        ("run", "He ran home", "ran"),
        ("blow up", "It blows up, loudly", "blows up"),
        ("могила", "у старой могилы", "могилы"),
        ("銀行", "彼は銀行に行く", "銀行"),
        ("quit", "They gave up", "gave"),
        ("art", "an arrow", None),
    ],
)
def test_an_example_has_its_word_marked(word, example, marked):
    lines = example_lines({"word": word, "forms": ["ran"], "synonyms": ["gave"], "examples": [example]})
    assert [(line[1], "".join(line)) for line in lines] == ([(marked, example)] if marked else [])
