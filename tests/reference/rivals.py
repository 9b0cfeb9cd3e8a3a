"""The papers' baselines on a full distance matrix, for distinct points with no ties. Each gives its levels."""

import math

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist


def _joined(n, edges):
    graph = np.zeros((n, n))
    for a, b in edges:
        graph[a, b] = 1
    return connected_components(graph, directed=False)[1]


def affinity_levels(X):
    distances, edges, cluster, levels = cdist(X, X), [], np.arange(len(X)), []
    while cluster.max():
        for one in np.unique(cluster):
            leaving = np.where((cluster == one)[:, None] & (cluster != one), distances, np.inf)
            edges.append(np.unravel_index(leaving.argmin(), leaving.shape))
        levels.append(cluster := _joined(len(X), edges))
    return levels


def rsc_levels(X, base):
    nodes, node_of_row, levels = X, np.arange(len(X)), []
    while len(nodes) > 1:
        nearest = (cdist(nodes, nodes) + np.diag([np.inf] * len(nodes))).argmin(axis=1)
        component = _joined(len(nodes), enumerate(nearest))
        roots, parent = {}, []
        for node in range(len(nodes)):
            depth, end = 1, node
            while nearest[nearest[end]] != end:
                depth, end = depth + 1, nearest[end]
            deepest = math.ceil(math.log(np.sum(component == component[node]) + 1, base))
            ends = (node, node) if depth > deepest else tuple(sorted((end, nearest[end])))
            parent.append(roots.setdefault(ends, len(roots)))
        nodes = np.array([(nodes[a] + nodes[b]) / 2 for a, b in roots])
        levels.append(node_of_row := np.array(parent)[node_of_row])
    return levels


def scc_levels(X, n_neighbors, n_thresholds):
    """Until no edge is left between clusters."""
    n, distances = len(X), cdist(X, X)
    listed = np.zeros((n, n), bool)
    np.put_along_axis(listed, distances.argsort(axis=1)[:, 1 : n_neighbors + 1], True, axis=1)
    similar = (listed | listed.T) / (1 + (distances / np.median(distances[listed])) ** 2)
    cluster, levels = np.arange(n), []
    for threshold in [*np.geomspace(1, 1 / n**2, n_thresholds + 1)[1:], *[1e-300] * 10]:
        member = np.eye(cluster.max() + 1)[cluster]
        means = member.T @ similar @ member / np.outer(member.sum(axis=0), member.sum(axis=0))
        np.fill_diagonal(means, 0)
        if edges := [(one, row.argmax()) for one, row in enumerate(means) if row.max() >= threshold]:
            levels.append(cluster := _joined(len(means), edges)[cluster])
    return levels


def density_peaks(X, cutoff, k):
    distances = cdist(X, X)
    density = (distances <= cutoff).sum(axis=1)
    order = sorted(range(len(X)), key=lambda row: -density[row])
    follows = {row: min(order[:place], key=distances[row].__getitem__) for place, row in enumerate(order) if place}
    centers = [order[0], *sorted(follows, key=lambda row: -density[row] * distances[row, follows[row]])[: k - 1]]
    labels = np.empty(len(X), int)
    for row in order:
        labels[row] = centers.index(row) if row in centers else labels[follows[row]]
    return labels
