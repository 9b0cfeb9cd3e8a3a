import numpy as np
import pytest
from scipy.cluster.hierarchy import is_monotonic, is_valid_linkage

from core import DBSC, InputError
from core.algorithms.dbsc import density, pair_rank
from tests.reference import dbsc as reference


def grid(side):
    return np.indices((side, side)).reshape(2, -1).T * 1.0


TABLES = {
    "normal": lambda rng: rng.normal(size=(150, 3)),
    "many features": lambda rng: rng.normal(size=(120, 40)),
    "integers with copies": lambda rng: rng.integers(0, 12, (200, 2)) * 1.0,
    "binary": lambda rng: rng.integers(0, 2, (150, 7)) * 1.0,
    "far from the origin": lambda rng: 1e12 + rng.normal(size=(100, 2)),
    "grid": lambda rng: grid(5),
    "shuffled grid": lambda rng: rng.permutation(grid(11)),
    "chain": lambda rng: rng.permutation(np.arange(140.0)[:, None] ** 2),
    "only pairs": lambda rng: np.repeat(rng.permutation(40) * 10.0, 2)[:, None] + np.tile([[0], [1]], (40, 1)),
    "one-hot": lambda rng: np.eye(70),
    "copies": lambda rng: np.array([[0, 0, 0]] * 4 + [[-0.0, 0, 0]] + [[0, 1, 0]] * 2 + [[0, 1, 1]]),
    "all equal": lambda rng: np.ones((5, 2)),
    "one row": lambda rng: np.ones((1, 2)),
    "two rows": lambda rng: np.eye(2),
}


def parts(nodes, ids):
    return [nodes[ids == part].tolist() for part in range(ids.max() + 1)]


def assert_equals_reference(X, alpha, weights=None):
    model = DBSC(1, alpha).fit(X, sample_weight=weights)
    rounds, levels, linkage = reference.dbsc(X, alpha, weights)
    assert [level.tolist() for level in model.levels_] == levels
    np.testing.assert_array_equal(model.linkage_, linkage)
    for ours, (components, groups) in zip(model.rounds_, rounds, strict=True):
        ranked = ours.nodes[reference.ranked_neighbors(reference.squared_distances(X[ours.nodes], X[ours.nodes]))]
        assert ours.nearest.tolist() == ranked[:, 0].tolist()
        assert ours.second_nearest.tolist() == (ranked[:, 1].tolist() if len(ranked) > 2 else [-1, -1])
        assert sorted(parts(ours.nodes, ours.component)) == sorted(components)
        assert parts(ours.nodes, ours.group) == [group["members"] for group in groups]
        for field in ("x", "y", "cutoff", "density_x", "density_y", "root"):
            assert getattr(ours, field).tolist() == [group[field] for group in groups]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(("alpha", "weighted"), [(0.7, False), (0.55, True), (1e-12, False), (1, False)])
def test_equals_the_reference(table, alpha, weighted):
    rng = np.random.default_rng(int(alpha * 100))
    X = TABLES[table](rng)
    assert_equals_reference(X, alpha, rng.uniform(0.1, 90, len(X)) if weighted else None)


def test_one_large_group_equals_the_reference():
    assert_equals_reference(grid(17), 0.7)


@pytest.mark.parametrize("table", ["many features", "integers with copies", "chain", "one-hot"])
@pytest.mark.parametrize("bracket", [None, (0, 1), (2**62 + 2**61, 2**62 + 2**61 + 1)])
def test_the_cutoff_of_a_huge_group_is_exact_even_if_the_sample_misleads(table, bracket, monkeypatch):
    if bracket:
        monkeypatch.setattr(pair_rank, "_likely_bracket", lambda *_: bracket)
    X = TABLES[table](np.random.default_rng(0))
    ordered = np.sort(reference.squared_distances(X, X)[np.triu_indices(len(X), 1)])
    for rank in (0, len(ordered) // 3, len(ordered) - 1):
        assert pair_rank.ranked_square(X, rank) == ordered[rank]


def test_a_long_chain_is_one_group():
    X = np.arange(2 * density._LARGEST_STORED)[:, None] ** 1.5
    model = DBSC(3, alpha=0.5).fit(X)
    (only,) = model.rounds_
    gaps = np.sort((X.T - X)[np.triu_indices(len(X), 1)])
    assert only.cutoff.tolist() == [gaps[len(gaps) // 2 - 1]]
    assert only.density_x.tolist() == [(only.cutoff > X).sum()]
    assert np.count_nonzero(np.diff(model.labels_)) == 2


def test_every_level_is_a_cut():
    model = DBSC().fit(np.random.default_rng(0).integers(0, 60, (3000, 2)))
    assert is_valid_linkage(model.linkage_)
    assert is_monotonic(model.linkage_)
    for level, end in zip(model.levels_, model.tree_.round_ends, strict=True):
        k = model.tree_.n_leaves - end
        assert len(set(level)) == len(set(zip(level, model.cut(k), strict=True))) == k


@pytest.mark.parametrize("scale", [2.0**-800, 2.0**800])
def test_the_unit_of_the_weights_does_not_matter(scale):
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(200, 2)), rng.uniform(1, 9, 200)
    plain, scaled = (DBSC().fit(X, sample_weight=weights * unit) for unit in (1, scale))
    np.testing.assert_array_equal(plain.linkage_[:, :2], scaled.linkage_[:, :2])


@pytest.mark.parametrize("alpha", [0, -1, 1.01, np.nan, "0.5", None, True])
def test_bad_alpha_is_named(alpha):
    with pytest.raises(InputError, match="alpha must be"):
        DBSC(alpha=alpha).fit(np.eye(3))
