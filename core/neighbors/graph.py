"""Weighted nearest-neighbour graphs, between rows and between groups of them."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints
from ..compiled import map_chunks
from .kdtree import lean_kernel


def neighbor_graph(neighbors: Ints, weights: Floats) -> csr_array:
    """The directed graph from each row to its neighbours; both arrays have shape (n_rows, k)."""
    n_rows, k = neighbors.shape
    return csr_array((weights.ravel(), neighbors.ravel(), np.arange(n_rows + 1) * k), shape=(n_rows, n_rows))


def between_groups(graph: csr_array, group: Ints) -> csr_array:
    """The summed weight from each group to each, itself included, for groups numbered from 0."""
    n_nodes, n_groups = len(group), int(group.max()) + 1
    to_groups = csr_array((graph.data, group[graph.indices], graph.indptr), shape=(n_nodes, n_groups))
    members = csr_array((np.ones(n_nodes), group, np.arange(n_nodes + 1)), shape=(n_nodes, n_groups)).T.tocsr()
    return members @ to_groups


def shared_neighbors(neighbors: Ints) -> Ints:
    """For each link, how many rows its two ends' neighbourhoods share. A row is in its own, so that is at least 1."""
    counts = np.empty(neighbors.shape, np.int16)
    n_chunks = min(len(neighbors) // 4096 + 1, 64)

    def count_chunk(lo: int, hi: int) -> None:
        _count_shared(neighbors, np.zeros(len(neighbors), np.uint8), counts, lo, hi)

    map_chunks(count_chunk, len(neighbors), len(neighbors) // n_chunks + 1)
    return counts


@lean_kernel
def _count_shared(neighbors: Ints, is_near: Ints, counts: Ints, lo: int, hi: int) -> None:
    """Write the counts of rows `lo` to `hi`. `is_near` is all zero before and after."""
    k = neighbors.shape[1]
    for row in range(lo, hi):
        is_near[row] = 1
        for rank in range(k):
            is_near[neighbors[row, rank]] = 1
        for rank in range(k):
            other, count = np.uint64(neighbors[row, rank]), 1
            for further in range(k):
                count += is_near[np.uint64(neighbors[other, further])]
            counts[row, rank] = count
        is_near[row] = 0
        for rank in range(k):
            is_near[neighbors[row, rank]] = 0
