import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from core import DBSC, DBSCFusion, InputError
from core.algorithms.distinct import distinct_rows

pytestmark = pytest.mark.parametrize("Estimator", [DBSC, DBSCFusion])


@pytest.fixture
def X():
    return np.random.default_rng(0).integers(0, 9, (120, 2)) * 1.0


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_is_a_scikit_learn_estimator(Estimator):
    reason = "It shuffles the rows, and clusters are numbered by their count of rows."
    check_estimator(Estimator(), expected_failed_checks={"check_sample_weight_equivalence_on_dense_data": reason})


def test_every_k_is_a_cut_that_changes_nothing_and_keeps_copies_together(Estimator, X):
    model = Estimator(3).fit(X)
    labels, distinct = model.labels_.copy(), distinct_rows(X)
    for k in range(1, len(np.unique(X, axis=0)) + 1):
        cut = model.cut(k)
        assert len(set(cut)) == k
        np.testing.assert_array_equal(cut, cut[distinct.first_rows][distinct.point_of_row])
        np.testing.assert_array_equal(model.predict(X, k), cut)
    assert model.n_clusters_ == 3
    np.testing.assert_array_equal(model.labels_, labels)


@pytest.mark.parametrize("k", [0, 4, 2.5, True, "2"])
def test_an_impossible_k_is_named(Estimator, k):
    with pytest.raises(InputError, match="from 1 to 3, the number of distinct rows"):
        Estimator(k).fit(np.repeat(np.eye(3), 2, axis=0))


@pytest.mark.parametrize(("n_distinct", "k"), [(1, 1), (2, 2), (3, 2)])
def test_very_few_distinct_rows(Estimator, n_distinct, k):
    assert Estimator().fit(np.repeat(np.arange(n_distinct)[:, None] ** 2, 4, axis=0)).n_clusters_ == k


def test_rows_of_weight_zero_are_labelled_as_new_rows(Estimator, X):
    kept = np.arange(len(X)) % 3 > 0
    weighted, without = Estimator(4).fit(X, sample_weight=kept), Estimator(4).fit(X[kept])
    np.testing.assert_array_equal(weighted.linkage_, without.linkage_)
    assert len(set(zip(weighted.labels_, without.predict(X), strict=True))) == 4


def test_a_weight_counts_as_copies(Estimator, X):
    weights = np.arange(len(X)) % 3 + 1
    weighted, repeated = Estimator().fit(X, sample_weight=weights), Estimator().fit(np.repeat(X, weights, axis=0))
    np.testing.assert_array_equal(weighted.linkage_, repeated.linkage_)
    assert weighted.n_clusters_ == repeated.n_clusters_


def test_prediction_outlives_a_change_to_the_training_array(Estimator):
    X = np.random.default_rng(0).normal(size=(50, 2))
    model, original = Estimator(5).fit(X), X.copy()
    X[:] = 0
    np.testing.assert_array_equal(model.predict(original), model.labels_)


def test_distances_that_vanish_are_refused(Estimator, X):
    with pytest.raises(InputError, match="scale the features"):
        Estimator().fit(X * 1e-200)
