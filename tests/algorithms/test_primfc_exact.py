"""PRI-MFC equals its literal reference, ties included."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import is_valid_linkage

from core.algorithms.primfc import PRIMFC, centers, chunks, fusion
from tests.reference.primfc import primfc


def assert_matches_reference(X, eps, fog, jac, weights=None, order=None, **options):
    model = PRIMFC(eps=eps, fog=fog, jac=jac, **options).fit(X, sample_weight=weights)
    expected = primfc(X, eps, fog, jac, model.min_cluster_size, weights, order)
    overlaps = model.overlaps_
    assert model.center_indices_.tolist() == expected.centers
    assert model.tree_.leaf_of_row.tolist() == expected.nearest
    assert model.cover_sizes_.tolist() == expected.sizes
    assert (
        list(zip(overlaps.first, overlaps.second, overlaps.shared, overlaps.jaccard, strict=True)) == expected.overlaps
    )
    links = model.links(jac)
    assert list(zip(links.first, links.second, strict=True)) == [one[:2] for one in expected.overlaps if one[3] > jac]
    assert model.labels_.tolist() == expected.labels
    assert model.predict(X).tolist() == expected.labels
    np.testing.assert_allclose(model.membership(X).toarray(), expected.grades, atol=1e-14)
    np.testing.assert_array_equal(model.grades(X), expected.grades.max(axis=1))
    assert len(model.centers_) == 1 or is_valid_linkage(model.linkage_)
    return model


@pytest.fixture(params=["whole", "in small pieces"])
def pieces(request, monkeypatch):
    """Small pieces take small data down the paths of large data."""
    if request.param != "whole":
        monkeypatch.setattr(centers, "DIRECT_ROWS", 8)
        monkeypatch.setattr(chunks, "chunk_size", lambda n_features: 100)


@pytest.mark.usefixtures("pieces")
@pytest.mark.parametrize("seed", range(24))
def test_random_rows(seed):
    random = np.random.default_rng(seed)
    n_features = [1, 2, 3, 5, 12, 33][seed % 6]
    X = random.normal(size=(random.integers(1, 300), n_features)) + 3 * random.integers(0, 2, n_features)
    weights = random.integers(0, 4, len(X)) + (np.arange(len(X)) == 0) if seed % 5 < 2 else None
    eps = random.uniform(0.1, 0.5) * n_features**0.75
    assert_matches_reference(X, eps, random.uniform(1, 2.5), random.uniform(0, 0.6), weights)


@pytest.mark.usefixtures("pieces")
@pytest.mark.parametrize("step", [1, 0.1])
@pytest.mark.parametrize(("eps", "fog"), [(1, 1), (1, 2), (2, 1), (2, 2.5), (2**0.5, 1), (5**0.5, 1.5)])
def test_ties_on_a_lattice(step, eps, fog):
    X = np.random.default_rng(1).integers(0, 7, (250, 3)) * step
    assert_matches_reference(X, eps * step, fog, 0.25)


@pytest.mark.parametrize("offset", [1e6, 1e12, -1e15])
def test_far_from_the_origin(offset):
    X = np.random.default_rng(2).normal(size=(200, 20)) + offset
    assert_matches_reference(X, 5, 1.2, 0.3)


@pytest.mark.usefixtures("pieces")
def test_sorted_rows():
    X = np.random.default_rng(3).normal(size=(400, 2))
    assert_matches_reference(X[X[:, 0].argsort()], 0.3, 1.8, 0.3)


def test_shuffle_changes_only_the_order_of_the_visit():
    X = np.random.default_rng(4).normal(size=(200, 2))
    order = np.random.RandomState(7).permutation(200).tolist()
    assert_matches_reference(X, 0.3, 1.8, 0.4, order=order, shuffle=True, random_state=7, min_cluster_size=5)


def test_a_cut_is_strict_and_equals_a_new_fit():
    X = np.random.default_rng(5).normal(size=(120, 2))
    model = assert_matches_reference(X, 0.4, 1.8, 0.2)
    for jac in [0, 1, *np.unique(model.overlaps_.jaccard)[::8]]:
        assert model.cut(jac).tolist() == primfc(X, 0.4, 1.8, jac).labels
        assert len(model.centers_) - model.n_merges(jac) == len(set(primfc(X, 0.4, 1.8, jac, 1).labels))


@pytest.mark.parametrize("seed", range(4))
def test_sorting_only_the_strong_pairs_gives_the_tree_of_all(seed, monkeypatch):
    X = np.random.default_rng(seed).integers(0, 5, (600, 6)).astype(float)
    X[::40] += 2
    model = PRIMFC(eps=1.5, fog=2.5, jac=0.3)
    monkeypatch.setattr(fusion, "_STRONG_PER_CENTER", len(X))
    from_all = model.fit(X).linkage_
    monkeypatch.setattr(fusion, "_STRONG_PER_CENTER", 1 + seed)
    np.testing.assert_array_equal(model.fit(X).linkage_, from_all)
    assert len(model.overlaps_) > 20 * len(model.centers_)


def test_different_squares_with_one_root_are_a_tie():
    first, second = [1.0, 2.0**-26], [-1.0, 0.0]
    assert np.square(first).sum() > np.square(second).sum() == np.sqrt(np.square(first).sum())
    model = assert_matches_reference(np.array([first, second, [0, 0]]), 1.5, 1, 0.9, min_cluster_size=1)
    assert model.tree_.leaf_of_row[2] == 0
