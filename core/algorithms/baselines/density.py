"""scikit-learn's DBSCAN and HDBSCAN, within bounded memory, and the radius that suits DBSCAN."""

from itertools import groupby

import numpy as np
from sklearn import cluster
from sklearn.metrics import pairwise_distances_chunked

from ...arrays import Floats, Ints
from ...aside import in_own_process
from ...errors import InputError, LimitError
from ...hierarchy import Tree
from ...neighbors.copies import first_copies
from ...neighbors.nearest import nearest_rows
from ...sampling import sample_rows
from .flat import FlatEstimator

# scikit-learn holds every row's neighbours at once, at 8 bytes each.
MOST_NEIGHBOR_PAIRS = 50_000_000
_CURVE_ROWS = 1_000
_TRIAL_ROWS, _LARGE_SHARE, _PAST_THE_BEND = 5_000, 0.02, 1.4
# HDBSCAN holds the GIL for all its pairs of rows; this many, times the features, take about a third of a second.
_BRIEF_WORK = 500_000_000


class DBSCAN(FlatEstimator):
    """Rows with `min_samples` rows within `eps` are core rows; clusters are what their neighbourhoods connect."""

    def __init__(self, eps: float = 0.5, min_samples: int = 5) -> None:
        self.eps = eps
        self.min_samples = min_samples

    def _find_groups(self, X: Floats, weights: Floats | None) -> Ints:
        if not (self.eps > 0 and self.min_samples >= 1):
            raise InputError(f"DBSCAN needs eps above 0 and min_samples of 1 or more; got {self.get_params()}.")
        queries, others = X[sample_rows(len(X), 200)], X[sample_rows(len(X), 20_000)]
        within = sum((block <= self.eps).sum() for block in pairwise_distances_chunked(queries, others))
        pairs = within / len(queries) / len(others) * len(X) ** 2
        if pairs > MOST_NEIGHBOR_PAIRS:
            raise LimitError(
                f"At eps {self.eps:g} DBSCAN would hold about {pairs / 1e6:,.0f} million pairs of neighbours, "
                f"and the limit is {MOST_NEIGHBOR_PAIRS // 10**6} million. Lower eps, or use fewer rows."
            )
        groups: Ints = cluster.DBSCAN(self.eps, min_samples=self.min_samples).fit_predict(X)
        return groups


class HDBSCAN(FlatEstimator):
    """DBSCAN at every radius at once, keeping the clusters that last longest: no level cut of `tree_`."""

    def __init__(self, min_cluster_size: int = 5) -> None:
        self.min_cluster_size = min_cluster_size

    def _find_groups(self, X: Floats, weights: Floats | None) -> Ints:
        if not 2 <= self.min_cluster_size <= len(X):
            raise InputError(
                f"HDBSCAN's min_cluster_size must be from 2 to the number of rows, {len(X):,}; "
                f"got {self.min_cluster_size}."
            )
        fit = cluster.HDBSCAN(self.min_cluster_size, copy=True).fit
        model = in_own_process(fit, X) if len(X) ** 2 * (X.shape[1] + 2) > _BRIEF_WORK else fit(X)
        # scikit-learn has no public name for the tree; a test checks this one.
        merges = model._single_linkage_tree_
        self.tree_ = Tree(np.column_stack([merges[name] for name in merges.dtype.names]), np.arange(len(X)))
        groups: Ints = model.labels_[first_copies(X)]
        return groups


def usual_min_samples(X: Floats) -> int:
    """Twice the features, the usual rule, within what the rows can supply."""
    return int(min(np.clip(2 * X.shape[1], 5, 20), max(len(X) // 4, 1)))


def k_distances(X: Floats, min_samples: int) -> Floats:
    """For a sample of rows, sorted: the least eps at which each is a core row."""
    queries = X[sample_rows(len(X), _CURVE_ROWS)]
    return np.sort(nearest_rows(X, queries, int(np.clip(min_samples, 1, len(X))))[1][:, -1])


def suggest_radius(X: Floats, min_samples: int) -> float:
    """A radius near the bend of the k-distance curve: its point farthest below the straight line between its ends.

    At the bend itself thin clusters still break, and touching ones are already joined. So a small table tries radii
    around it, and takes the middle of the longest run that keeps one number of large clusters, two or more.
    """
    distances = k_distances(X, max(min_samples, 2))
    bend = distances[np.argmax(np.linspace(distances[0], distances[-1], len(distances)) - distances)]
    bend = float(bend or distances[-1] or np.ptp(X, axis=0).max() / 100 or 1)
    if len(X) > _TRIAL_ROWS:
        return bend * _PAST_THE_BEND
    radii = bend * np.geomspace(0.6, 2.5, 11)

    def count_large(eps: float) -> int:
        labels = cluster.DBSCAN(eps, min_samples=max(min_samples, 1)).fit_predict(X)
        return int(np.count_nonzero(np.bincount(labels + 1)[1:] >= _LARGE_SHARE * len(X)))

    runs = [list(run) for count, run in groupby(radii, count_large) if count >= 2]
    longest = max(reversed(runs), key=len, default=[bend * _PAST_THE_BEND])
    return float(longest[len(longest) // 2])
