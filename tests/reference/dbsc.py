"""DBSC, written as literally as possible."""

import math
from itertools import combinations

import numpy as np


def squared_distances(A, B):
    return sum((A[:, None, feature] - B[None, :, feature]) ** 2 for feature in range(A.shape[1]))


def connected(n_nodes, links):
    """Sorted lists of the nodes that the links connect."""
    part = list(range(n_nodes))
    for a, b in links:
        part = [part[a] if p == part[b] else p for p in part]
    return [[node for node in range(n_nodes) if part[node] == p] for p in set(part)]


def ranked_neighbors(squares):
    return [[b for b in np.argsort(row, kind="stable").tolist() if b != a] for a, row in enumerate(squares)]


def groups_of(squares):
    """Steps 1 and 2: the components, and (x, y, members) for each group, in the order of x."""
    ranked = ranked_neighbors(squares)
    components = connected(len(squares), [(a, others[0]) for a, others in enumerate(ranked)])
    pairs = [(a, others[0]) for a, others in enumerate(ranked) if ranked[others[0]][0] == a < others[0]]
    component_of = {node: component for component in components for node in component}
    links = [(a, others[0]) for a, others in enumerate(ranked)]
    for x, y in pairs:
        if len(component_of[x]) == 2 < len(squares):
            links.append((x, min(ranked[x][1], ranked[y][1], key=lambda node: len(component_of[node]))))
    groups = []
    for members in connected(len(squares), links):
        own = [pair for pair in pairs if pair[0] in members]
        not_isolated = [pair for pair in own if len(component_of[pair[0]]) > 2]
        groups.append((*(not_isolated[0] if not_isolated else min(own, key=lambda pair: squares[pair])), members))
    return components, sorted(groups)


def one_round(X, rows, alpha):
    squares = squared_distances(X[rows], X[rows])
    components, groups = groups_of(squares)
    records = []
    for x, y, members in groups:
        ordered = sorted(squares[a, b] for a, b in combinations(members, 2))
        cutoff = ordered[max(math.ceil(len(ordered) * alpha - 1e-9), 1) - 1]
        density_x, density_y = (sum(squares[center, node] < cutoff for node in members) for center in (x, y))
        records.append(
            {
                "members": [rows[node] for node in members],
                "x": rows[x],
                "y": rows[y],
                "cutoff": math.sqrt(cutoff),
                "density_x": density_x,
                "density_y": density_y,
                "root": rows[x if density_x > density_y else y],
            }
        )
    return [[rows[node] for node in component] for component in components], records


class Forest:
    """Clusters of distinct rows, each named by its lowest leaf, and the merges so far in SciPy's form."""

    def __init__(self, X, weights=None):
        leaves = {}
        self.leaf_of_row = [leaves.setdefault(tuple(row), len(leaves)) for row in X.tolist()]
        self.rows = [self.leaf_of_row.index(leaf) for leaf in range(len(leaves))]
        self.weight = dict(enumerate(np.bincount(self.leaf_of_row, weights) * 1.0))
        self.sum = {leaf: X[row] * self.weight[leaf] for leaf, row in enumerate(self.rows)}
        self.leaves = {leaf: [leaf] for leaf in self.sum}
        self.node = {leaf: leaf for leaf in self.sum}
        self.linkage = []

    def ward_cost(self, a, b):
        gaps = self.sum[a] / self.weight[a] - self.sum[b] / self.weight[b]
        return self.weight[a] * self.weight[b] / (self.weight[a] + self.weight[b]) * sum(gaps * gaps)

    def merge(self, a, b, height):
        self.leaves[a] += self.leaves.pop(b)
        self.sum[a], self.weight[a] = self.sum[a] + self.sum[b], self.weight[a] + self.weight[b]
        height = max(height, self.linkage[-1][2]) if self.linkage else height
        self.linkage.append([*sorted((self.node[a], self.node[b])), height, len(self.leaves[a])])
        self.node[a] = len(self.rows) + len(self.linkage) - 1

    def merge_by_ward(self, parent_of_leaf, above=0):
        def siblings():
            return [pair for pair in combinations(self.leaves, 2) if parent_of_leaf[pair[0]] == parent_of_leaf[pair[1]]]

        costs = {pair: self.ward_cost(*pair) for pair in siblings()}
        while costs:
            cost, (a, b) = min((cost, pair) for pair, cost in costs.items())
            self.merge(a, b, above + math.sqrt(2 * cost))
            costs = {
                pair: self.ward_cost(*pair) if a in pair else cost for pair, cost in costs.items() if b not in pair
            }


def dbsc(X, alpha, weights=None):
    """The rounds as (components, groups), the levels and the linkage."""
    forest = Forest(X, weights)
    root_of_leaf, rounds, levels = forest.rows, [], []
    while len(set(root_of_leaf)) > 1:
        rounds.append(one_round(X, sorted(set(root_of_leaf)), alpha))
        root_of = {member: group["root"] for group in rounds[-1][1] for member in group["members"]}
        root_of_leaf = [root_of[root] for root in root_of_leaf]
        levels.append([root_of_leaf[leaf] for leaf in forest.leaf_of_row])
        forest.merge_by_ward(root_of_leaf)
    return rounds, levels, np.reshape(forest.linkage, (-1, 4))
