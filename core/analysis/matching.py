"""Gives clusters identities that last from one clustering to the next, for colours and names."""

import numpy as np

from ..arrays import Ints
from ..labels import count_clusters
from .agreement import cross


def match_clusters(labels: Ints, earlier: Ints) -> Ints:
    """For each cluster, the earlier cluster that it continues, or -1. No earlier cluster is used twice.

    The pairs with the greatest Jaccard overlap go first, so a cluster that did not change always finds itself.
    """
    table = cross(labels, earlier)
    union = table.first_sizes[table.first + 1] + table.second_sizes[table.second + 1] - table.counts
    order = np.argsort(-table.counts / union, kind="stable")
    matches = [-1] * count_clusters(labels)
    taken = {-1}
    for new, old in zip(table.first[order].tolist(), table.second[order].tolist(), strict=True):
        if new >= 0 and matches[new] < 0 and old not in taken:
            matches[new] = old
            taken.add(old)
    return np.array(matches, np.int64)


def inherit_slots(labels: Ints, earlier: Ints, earlier_slots: Ints) -> Ints:
    """A colour slot for each cluster: that of the cluster it continues, or else the lowest free one."""
    slots: Ints = np.append(earlier_slots, -1)[match_clusters(labels, earlier)]
    fresh = slots < 0
    slots[fresh] = np.setdiff1d(np.arange(len(slots)), slots)[: fresh.sum()]
    return slots
