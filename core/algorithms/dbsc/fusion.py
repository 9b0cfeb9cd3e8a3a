"""The DBSC-Fusion estimator."""

import numpy as np

from ...arrays import Floats, Ints
from ...hierarchy import Tree
from ...neighbors.graph import between_groups, neighbor_graph, shared_neighbors
from ...neighbors.nearest import neighbors_of_distinct
from ...progress import report
from ..distinct import DistinctRows
from ..tree_estimator import TreeEstimator
from .builder import TreeBuilder
from .graph_linkage import merge_linked
from .groups import find_groups

N_NEIGHBORS = 25


class DBSCFusion(TreeEstimator):
    """Our own method: DBSC's first-round groups, fused by the neighbours that they share.

    Each row links to its 25 nearest. A link's similarity is the share of neighbours that its ends have in common, over
    the cube of its length. Groups merge by average linkage on those links, small ones first as in Ward's method, and
    parts with no link between them merge last, by Ward's cost. It follows rings and spirals, which DBSC cuts through.
    Time is O(n log n) in few dimensions, and memory is linear.

    Parameters
    ----------
    n_clusters : int or None
        None chooses from the data.

    Attributes
    ----------
    labels_, n_clusters_, tree_, linkage_
        As in `TreeEstimator`. `tree_.round_ends` marks the end of the groups, of the fusion and of the unlinked parts,
        leaving out a stage with no merges.

    Examples
    --------
    >>> DBSCFusion(n_clusters=2).fit_predict([[0, 0], [0, 1], [2, 1], [8, 8], [8, 9], [9, 7]])
    array([0, 0, 0, 1, 1, 1])
    """

    def __init__(self, n_clusters: int | None = None) -> None:
        self.n_clusters = n_clusters

    def _grow(self, distinct: DistinctRows) -> Tree:
        builder = TreeBuilder(distinct)
        if len(distinct.points) == 1:
            return builder.tree()
        report(0, "Finding neighbours")
        neighbors, squares = neighbors_of_distinct(distinct.points, min(N_NEIGHBORS, len(distinct.points) - 1))
        groups = find_groups(neighbors, squares)
        builder.merge_by_ward(groups.members, groups.starts)

        length_unit = _to_similarities(neighbors, squares)
        graph = between_groups(neighbor_graph(neighbors, squares), groups.group)
        del neighbors, squares
        merges, parts = merge_linked(builder.clusters, graph + graph.T, builder.next_node)
        builder.add_round(merges, np.cbrt(merges.costs) * np.cbrt(builder.weight_unit) * length_unit, parts)

        # Concentric rings have no Ward cost, yet the dendrogram should show them well apart.
        n_parts = len(parts.weights)
        builder.merge_by_ward(np.arange(n_parts), np.array([0, n_parts]), above=2 * builder.height)
        return builder.tree()


def _to_similarities(neighbors: Ints, squares: Floats) -> float:
    """Overwrite squared lengths with similarities, and return the unit of length that keeps those in range."""
    unit = float(np.median(squares[:, -1])) or 1.0
    with np.errstate(over="ignore"):
        squares /= unit
    np.clip(squares, 1e-100, 1e100, out=squares)
    shared = shared_neighbors(neighbors)
    for start in range(0, len(squares), 4096):  # No temporary as large as the graph.
        block = squares[start : start + 4096]
        block[:] = shared[start : start + 4096] / ((neighbors.shape[1] + 1) * block * np.sqrt(block))
    return float(np.sqrt(unit))
