"""PRI-MFC step by step, with a full table of distances and sets of rows."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

import numpy as np


@dataclass(frozen=True)
class Result:
    centers: list[int]
    nearest: list[int]
    grades: np.ndarray
    covers: list[set[int]]
    sizes: list[float]
    overlaps: list[tuple[int, int, float, float]]
    labels: list[int]


def distances_between(a, b):
    """Euclidean distances, summed feature by feature."""
    return np.sqrt(sum((a[:, None, feature] - b[None, :, feature]) ** 2 for feature in range(a.shape[1])))


def primfc(X, eps, fog, jac, min_cluster_size=3, weights=None, order=None):
    weights = np.ones(len(X)) if weights is None else weights
    counted = [row for row in range(len(X)) if weights[row] > 0]

    centers = []
    for row in counted if order is None else order:
        if (distances_between(X[[row]], X[centers]) > eps).all():
            centers.append(row)

    distances = distances_between(X, X[centers])
    nearest = [int(np.argmin(row)) if row.min() < eps * fog or row.min() <= eps else -1 for row in distances]
    covers = [
        {row for row in counted if distances[row, center] < eps * fog or nearest[row] == center}
        for center in range(len(centers))
    ]
    sizes = [sum(weights[row] for row in cover) for cover in covers]

    overlaps = []
    for a, b in combinations(range(len(centers)), 2):
        if common := covers[a] & covers[b]:
            shared = sum(weights[row] for row in common)
            overlaps.append((a, b, shared, shared / (sizes[a] + sizes[b] - shared)))
    overlaps.sort(key=lambda overlap: -overlap[3])

    group = list(range(len(centers)))
    for a, b, _, jaccard in overlaps:
        if jaccard > jac and group[a] != group[b]:
            group = [group[a] if own == group[b] else own for own in group]

    # The counter is in order of first rows, and the sort is stable.
    ranked = [
        own for own, size in Counter(group[nearest[row]] for row in counted).most_common() if size >= min_cluster_size
    ]
    labels = [ranked.index(group[center]) if center >= 0 and group[center] in ranked else -1 for center in nearest]
    return Result(centers, nearest, np.maximum(1 - distances / (eps * fog), 0), covers, sizes, overlaps, labels)
