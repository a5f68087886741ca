from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given, strategies as st

from corpusdb.change.shuffling import Shuffler, Similarities


def naive_contrast(vectors, weights, is_focus):
    def mean_product(pairs):
        products, sizes = zip(*((vectors[a] @ vectors[b], weights[a] * weights[b]) for a, b in pairs), strict=True)
        return np.average(products, weights=sizes)

    one, other = np.flatnonzero(is_focus), np.flatnonzero(~is_focus)
    within = mean_product(permutations(one, 2)) + mean_product(permutations(other, 2))
    return within / 2 - mean_product(product(one, other))


@given(st.integers(2, 6), st.integers(2, 6), st.integers(0, 99))
def test_the_contrast_equals_a_naive_one(focus, reference, seed):
    random, is_focus = np.random.default_rng(seed), np.arange(focus + reference) < focus
    vectors, weights = random.normal(size=(len(is_focus), 3)), random.uniform(1, 3, len(is_focus))
    found = Similarities(vectors, weights).contrast(is_focus[None])[0]
    assert found == pytest.approx(naive_contrast(vectors, weights, is_focus), abs=1e-4)


@pytest.mark.parametrize("shift", [0.5, 1, 9])
def test_the_p_value_is_near_that_of_every_possible_deal(shift):
    is_focus, weights = np.arange(10) < 5, np.ones(10)
    vectors = np.random.default_rng(1).normal(size=(10, 8)) + shift * is_focus[:, None]
    deals = [naive_contrast(vectors, weights, np.isin(range(10), deal)) for deal in combinations(range(10), 5)]
    exact = np.mean(np.array(deals) >= deals[0] - 1e-9)
    assert 0.6 * exact < Shuffler(0).test(Similarities(vectors, weights), is_focus).p_value < 1.6 * exact


def test_a_word_that_changed_as_much_as_is_usual_seldom_passes():
    random, shuffler, is_focus = np.random.default_rng(0), Shuffler(0), np.arange(60) < 30
    words = (random.normal(size=(60, 8)) + 0.5 * is_focus[:, None] for _ in range(150))  # the true contrast is 1
    outcomes = [shuffler.test(Similarities(each, np.ones(60)), is_focus) for each in words]
    assert np.mean([outcome.p_value < 0.05 for outcome in outcomes]) > 0.95
    assert np.mean([outcome.p_beyond(1) < 0.05 for outcome in outcomes]) < 0.06
    assert np.mean([outcome.p_beyond(0.2) < 0.05 for outcome in outcomes]) > 0.6


def test_p_values_are_uniform_where_nothing_changed():
    random, shuffler, is_focus = np.random.default_rng(0), Shuffler(0), np.arange(30) < 10
    tests = (Similarities(random.standard_t(3, (30, 5)), random.uniform(1, 4, 30)) for _ in range(600))
    p_values = np.array([shuffler.test(each, is_focus).p_value for each in tests])
    assert 0.002 < np.mean(p_values < 0.01) < 0.025
    assert 0.45 < np.mean(p_values < 0.5) < 0.55
