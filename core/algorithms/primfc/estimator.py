"""The PRI-MFC estimator."""

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted

from ...arrays import Floats, Ints
from ...hierarchy import Tree
from ...labels import OUTLIER, count_clusters
from ...neighbors.radius import matched_pairs
from ..validation import check_rows, check_weights
from .centers import find_centers
from .chunks import in_chunks
from .covers import match, measure_covers
from .fusion import fuse
from .suggest import suggest_settings


class PRIMFC(ClusterMixin, BaseEstimator):
    """Clustering by population reproduction and fusion."""

    def __init__(
        self,
        eps: float | str = "auto",
        fog: float = 1.8,
        jac: float | str = "auto",
        min_cluster_size: int = 3,
        n_clusters: int | None = None,
        shuffle: bool = False,
        random_state: Any = 0,
    ) -> None:
        self.eps = eps
        self.fog = fog
        self.jac = jac
        self.min_cluster_size = min_cluster_size
        self.n_clusters = n_clusters
        self.shuffle = shuffle
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of `X`."""
        rows = check_rows(self, X, fitting=True)
        weights = check_weights(sample_weight, len(rows))
        suggested = suggest_settings(rows) if "auto" in (self.eps, self.jac) else None
        self.eps_ = suggested.eps if self.eps == "auto" else float(self.eps)
        self.jac_ = suggested.jac if self.jac == "auto" else float(self.jac)
        chunks = visited = list(in_chunks([(rows, weights)]))
        if self.shuffle:
            from .chunks import join

            every = join(chunks)
            visited = [every[np.random.RandomState(self.random_state).permutation(len(every))]]
        centers = find_centers(visited, self.eps_, len(rows))
        nearest = np.empty(len(rows), np.int64)
        covers = measure_covers(chunks, centers.rows, self.eps_, self.fog, len(rows), nearest)
        self._index, self._fusion = covers.tree, fuse(covers)
        if weights is not None and not weights.all():
            nearest[weights == 0] = match(self._index, rows[weights == 0], self.eps_, self.fog).nearest
        self.centers_, self.center_indices_ = centers.rows, centers.positions
        self.cover_sizes_, self.overlaps_ = self._fusion.sizes, self._fusion.overlaps
        self.linkage_ = self._fusion.linkage
        self.tree_ = Tree(self.linkage_, nearest)
        self.center_labels_ = self._fusion.center_labels(self.jac_, self.min_cluster_size)
        self.labels_ = np.append(self.center_labels_, OUTLIER)[nearest]
        self.n_clusters_ = count_clusters(self.center_labels_)
        return self

    def n_merges(self, jac: float) -> int:
        """How many merges of the tree the cut at `jac` makes."""
        return self._fusion.n_merges(jac)

    def cut(self, jac: float) -> Ints:
        """The training rows' labels at another `jac`."""
        return np.append(self._fusion.center_labels(jac, self.min_cluster_size), OUTLIER)[self.tree_.leaf_of_row]

    def predict(self, X: Any) -> Ints:
        """The label of each row's nearest centre if the row lies in its cover, else -1."""
        check_is_fitted(self)
        rows = check_rows(self, X, fitting=False)
        nearest = match(self._index, rows, self.eps_, self.fog, keep_masks=False).nearest
        return np.append(self.center_labels_, OUTLIER)[nearest]

    def grades(self, X: Any) -> Floats:
        """Each row's largest membership grade."""
        rows = check_rows(self, X, fitting=False)
        distances = match(self._index, rows, self.eps_, self.fog, keep_masks=False).distances
        return np.maximum(1 - distances / (self.eps_ * self.fog), 0)

    def membership(self, X: Any) -> csr_array:
        """The grade of each row in each cover that holds it."""
        rows = check_rows(self, X, fitting=False)
        row, center = matched_pairs(match(self._index, rows, self.eps_, self.fog))
        grades = 1 - np.linalg.norm(rows[row] - self.centers_[center], axis=1) / (self.eps_ * self.fog)
        return csr_array((grades, (row, center)), shape=(len(rows), len(self.centers_)))
