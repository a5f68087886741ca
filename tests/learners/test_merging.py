"""The default clusterer, on points whose senses are known."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from sklearn.base import clone
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import cosine_similarity

from corpusdb.contexts.presets import preset_for
from corpusdb.learners.clustering import stability
from corpusdb.learners.merging import MergedGroups
from corpusdb.learners.neighbours import propagated


def noisy(sizes, noise=0.15):
    """Each sense lies along an axis of its own, under noise that is longer than the signal."""
    senses = np.repeat(np.arange(len(sizes)), sizes)
    points = np.eye(100)[senses] + np.random.default_rng(0).normal(0, noise, (len(senses), 100))
    return points / np.linalg.norm(points, axis=1, keepdims=True), senses


def fitted(points, clusters=None):
    return MergedGroups(clusters, **preset_for(None).merging).fit(points)


@pytest.mark.parametrize("sizes", [[30], [600], [20, 10], [500, 70, 30]])
def test_the_number_of_senses_is_found_at_any_size(sizes):
    points, senses = noisy(sizes)
    labels = fitted(points).labels_
    assert labels.max() + 1 == len(sizes)
    assert adjusted_rand_score(senses, labels) > 0.95


def test_without_smoothing_the_groups_are_those_of_average_link():
    points, _ = noisy([30, 20, 10])
    cosines = cosine_similarity(points)
    height = (1 - cosines)[np.triu_indices(60, 1)].mean()
    reference = AgglomerativeClustering(None, metric="cosine", linkage="average", distance_threshold=height).fit(points)
    assert adjusted_rand_score(reference.labels_, MergedGroups(smoothing=0).groups(cosines)) == 1


def test_two_senses_are_the_two_large_ones():
    points, senses = noisy([60, 38, 4], noise=0.03)
    assert adjusted_rand_score(senses[:98], fitted(points, 2).labels_[:98]) == 1


@given(st.integers(1, 12), st.integers(0, 12), st.sampled_from([0, 0.15]))
def test_as_many_clusters_come_back_as_were_asked_for(wanted, more, noise):
    model = fitted(noisy([wanted + more], noise)[0], wanted)
    assert sorted(set(model.labels_)) == list(range(wanted))


def test_lines_that_fit_no_sense_are_marked():
    points, _ = noisy([100, 100, 2], noise=0.05)
    assert np.flatnonzero(fitted(points).outliers_ >= 0).tolist() == [200, 201]


def test_real_senses_are_stable_and_forced_ones_are_not():
    real, forced = noisy([60, 40])[0], noisy([100])[0]
    assert stability(fitted(real), real).min() > 0.9
    assert stability(fitted(forced, 3), forced).mean() < 0.6


def test_neighbours_correct_a_lone_wrong_answer():
    points, senses = noisy([40, 40], noise=0.05)
    chances = np.eye(2)[senses]
    chances[0] = [0.3, 0.7]
    assert propagated(chances, points).argmax(axis=1).tolist() == senses.tolist()


def test_groups_that_differ_only_by_chance_join_and_stay_reachable_as_outliers():
    """In weak evidence, the tree always finds some groups that look unlike."""
    untested, tested = (MergedGroups(centre_cosine=0.3, chance=chance) for chance in (0, 0.6))
    clouds = [0.25 * np.eye(100)[0] + np.random.default_rng(seed).normal(0, 0.1, (40, 100)) for seed in range(25)]
    models = [clone(tested).fit(points) for points in clouds if untested.fit(points).labels_.any()]
    assert len(models) >= 5
    assert sum(not model.labels_.any() for model in models) >= 0.8 * len(models)
    assert all((model.outliers_ >= 0).any() for model in models)


@given(st.lists(st.integers(2, 25), min_size=2, max_size=5), st.sampled_from([0.05, 0.2, 0.3]))
def test_no_sense_is_tiny_or_unstable(sizes, noise):
    points, _ = noisy(sizes, noise)
    if (model := fitted(points)).labels_.any():
        assert np.bincount(model.labels_).min() >= 5
        assert stability(model, points).min() >= 0.5


def test_the_allowance_joins_loose_groups_but_not_tight_ones():
    loose, tight = (noisy([150, 150], noise)[0] for noise in (0.25, 0.1))
    assert MergedGroups(centre_cosine=0.3).fit(loose).labels_.any()
    assert not MergedGroups(centre_cosine=0.3, allowance=0.06).fit(loose).labels_.any()
    assert MergedGroups(centre_cosine=0.3, allowance=0.06).fit(tight).labels_.any()


def test_lowering_cuts_a_large_sample_lower_and_leaves_a_small_one_alone():
    for size, cut in ((100, 1), (400, 1 - 0.1 * np.log(4))):
        cosines = cosine_similarity(noisy([size])[0])
        assert (MergedGroups(lowering=0.1).groups(cosines) == MergedGroups(cut=cut).groups(cosines)).all()
