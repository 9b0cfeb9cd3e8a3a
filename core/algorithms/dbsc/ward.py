"""Orders the merges inside groups by Ward's cost, which turns a series of levels into one binary tree."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...compiled import map_chunks
from ...hierarchy import linkage_from_merges
from ...neighbors.kdtree import build_kdtree
from .groups import list_members
from .ward_greedy import BUCKET, Clusters, Merges, merge_groups, scratch_for


@dataclass(frozen=True, eq=False)
class Level:
    """Clusters, and the merges that led to them from the level before."""

    clusters: Clusters
    first: Ints  # The lowest leaf of each side.
    second: Ints
    heights: Floats


def leaves_as_clusters(points: Floats, weights: Floats) -> Clusters:
    """Each point alone."""
    return Clusters(points * weights[:, None], weights, np.arange(len(points)))


def merge_within(clusters: Clusters, parent: Ints) -> Level:
    """Merge clusters that share a parent, cheapest pair first, then lowest leaves, until each parent is one cluster."""
    members, starts = list_members(parent, np.arange(len(parent)))
    sizes = np.diff(starts)
    n_groups, n_features = len(sizes), clusters.sums.shape[1]
    for group in np.flatnonzero(sizes > 8 * BUCKET):  # Near clusters side by side let the search skip most buckets.
        own = members[starts[group] : starts[group + 1]]
        own[:] = own[build_kdtree(clusters.sums[own] / clusters.weights[own, None]).rows]
    merged = Clusters(np.empty((n_groups, n_features)), np.empty(n_groups), np.empty(n_groups, np.int64))
    count = len(parent) - n_groups
    merges = Merges(np.empty((count, 2), np.int64), np.empty(count), np.empty(count, np.int64))

    def merge_chunk(lo: int, hi: int) -> None:
        scratch = scratch_for(int(sizes[lo:hi].max()), n_features)
        merge_groups(clusters, members, starts, scratch, merges, merged, lo, hi)

    map_chunks(merge_chunk, n_groups, max(64, 8192 // n_features))
    order, costs = _by_cost(merges)
    first, second = merges.sides.take(order, axis=0).T.copy()
    return Level(merged, first, second, np.sqrt(2 * costs))


def _by_cost(merges: Merges) -> tuple[Ints, Floats]:
    """The order by cost, then leaf, then position, and the costs in it. Only ties pay for the further keys."""
    order = np.argsort(merges.costs)
    costs = merges.costs[order]
    same = costs[1:] == costs[:-1]
    is_tied = np.append(same, False) | np.append(False, same) if len(order) else same
    tied = np.sort(order[is_tied])
    order[is_tied] = tied[np.lexsort((merges.leaves[tied], merges.costs[tied]))]
    return order, costs


def weight_unit(weights: Floats) -> float:
    """A power of four to divide weights by, which keeps their products in range and changes no rounding."""
    return math.ldexp(1.0, (math.frexp(weights.max())[1] - 1) // 2 * 2)


def linkage_of(levels: list[Level], n_leaves: int, unit: float) -> Floats:
    """The merges of successive levels as one tree whose heights never fall, for weights that were divided by `unit`."""
    if not levels:
        return np.empty((0, 4))
    first, second = (
        np.concatenate([level.first for level in levels]),
        np.concatenate([level.second for level in levels]),
    )
    heights = np.maximum.accumulate(np.concatenate([level.heights for level in levels])) * math.sqrt(unit)
    return linkage_from_merges(first, second, heights, n_leaves)
