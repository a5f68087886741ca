from itertools import combinations

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings, strategies as st
from scipy import sparse, stats

from corpusdb.explore import share_bounds
from corpusdb.explore.permutation import excess_z
from corpusdb.explore.uncertainty import Counts, q_values, rate_interval, ratio_interval, share_interval

FIRST = np.array([True, False])


def counts(hits, sizes, groups):
    return Counts(sparse.csr_array(hits), np.broadcast_to(sizes, len(groups)), np.asarray(groups, int))


def bursty(random, means, words, shape=0.5):
    return random.poisson(random.gamma(shape, means / shape, (words, len(means))))


@pytest.mark.parametrize("documents", [1, 2, 30])
@pytest.mark.parametrize("is_ordered", [True, False])
def test_the_interval_covers_the_rate_of_a_bursty_word_that_rises(documents, is_ordered):
    random, groups, rates = np.random.default_rng(0), np.arange(40).repeat(documents), np.linspace(1e-3, 3e-3, 40)
    sizes = random.integers(2000, 9000, len(groups))
    low, high = rate_interval(counts(bursty(random, rates[groups] * sizes, 100), sizes, groups).tally(), is_ordered)
    assert 0.93 < np.mean((low < rates) & (rates < high)) < 0.97


def test_distant_periods_do_not_move_an_interval():
    hits = bursty(np.random.default_rng(0), np.full(200, 50), 1, shape=20)
    hits[0, :100:5] *= 30
    whole, late = (rate_interval(counts(part, 9000, range(part.size)).tally(), True) for part in (hits, hits[:, 150:]))
    assert np.array(whole)[:, 0, 175] == pytest.approx(np.array(late)[:, 0, 25])


def test_the_interval_covers_a_ratio():
    groups = np.arange(90) >= 30
    low, high = ratio_interval(counts(bursty(np.random.default_rng(0), 12 - 8 * groups, 3000), 9000, groups).tally())
    assert 0.93 < np.mean((low < 3) & (high > 3)) < 0.97


def test_the_interval_covers_a_share():
    random, covered = np.random.default_rng(0), []
    for _ in range(200):
        sizes = random.geometric(0.1, 100)
        hits = random.binomial(sizes, random.beta(0.3, 0.7, 100))
        low, high = share_interval(counts([hits, sizes - hits], sizes, np.arange(100) // 20).tally())
        covered.append((low[0] < 0.3) & (high[0] > 0.3))
    assert 0.93 < np.mean(covered) < 0.97


def test_a_share_is_wilsons_for_one_use_in_each_document_and_wider_for_bursts():
    senses = ["a"] * 600 + [None] * 1400
    apart, together = (share_bounds(pa.table({"sense": senses, "document": np.arange(2000) // n})) for n in (1, 100))
    wilson = stats.binomtest(600, 2000).proportion_ci(method="wilson")
    assert apart["sense"].to_pylist() == ["a", None]
    assert (apart["low"][0].as_py(), apart["high"][0].as_py()) == pytest.approx(100 * np.array(wilson))
    assert together["low"][0].as_py() < 16 and together["high"][0].as_py() > 50
    assert not len(share_bounds(pa.table({"sense": pa.array([], "str"), "document": pa.array([], "int64")})))


@pytest.mark.parametrize("ratio", [2, 4, 8])
def test_the_p_value_is_near_that_of_every_possible_deal(ratio):
    groups = np.arange(18) >= 8
    hits = bursty(np.random.default_rng(1), 30 * np.where(groups, 1, ratio), 1, shape=2)
    sums = hits[0, list(combinations(range(18), 8))].sum(axis=1)
    tested = counts(hits, 9000, groups)
    assert 0.5 < stats.norm.sf(excess_z(tested, tested.tally(), FIRST)[0]) / np.mean(sums >= sums[0]) < 4


@pytest.mark.parametrize(("few", "length"), [(4, 1), (50, 1), (20, 10), (20, 0.1)])
def test_chance_alone_is_not_significant_however_unequal_the_parts(few, length):
    groups = np.arange(100) >= few
    sizes = 5000 * np.where(groups, 1, length)
    tested = counts(bursty(np.random.default_rng(0), sizes / 1000, 4000, shape=0.2), sizes, groups)
    p_values = 2 * stats.norm.sf(abs(excess_z(tested, tested.tally(), FIRST)))
    assert np.mean(p_values < 0.01) < 0.015 and q_values(p_values).min() > 0.05


@settings(max_examples=20)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=9))
def test_q_values_equal_scipys(p_values):
    assert q_values(np.array(p_values)) == pytest.approx(stats.false_discovery_control(p_values))
