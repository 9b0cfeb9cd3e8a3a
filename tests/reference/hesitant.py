"""Hesitant clustering, literally: lists, all pairs at every merge, and each centre rebuilt from its members."""

from itertools import combinations, product
from math import prod, sqrt
from statistics import fmean, median

PADDING = {"mean": fmean, "pessimistic": min, "optimistic": max}


def pad(cell, length, expansion):
    return sorted([*cell, *[PADDING[expansion](cell)] * (length - len(cell))])


def expand(table, expansion):
    lengths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [[pad(cell, length, expansion) for cell, length in zip(row, lengths, strict=True)] for row in table]


def distance(a, b, weights, p=1, expansion="pessimistic"):
    total = 0.0
    for x, y, weight in zip(a, b, weights, strict=True):
        length = max(len(x), len(y))
        pairs = zip(pad(x, length, expansion), pad(y, length, expansion), strict=True)
        total += weight * sum(abs(u - v) ** p for u, v in pairs) / length
    return total ** (1 / p)


def entropy(cell):
    score = fmean(cell)
    deviation = sum(abs(value - score) for value in cell)
    return (1 - abs(2 * score - 1) + deviation) / (1 + deviation)


def shares(amounts):
    amounts = [amount if amount >= 1e-12 else 0 for amount in amounts]
    return [amount / sum(amounts) if any(amounts) else 1 / len(amounts) for amount in amounts]


def weigh(table, kind, expansion, p):
    by_entropy = shares([1 - fmean(map(entropy, column)) for column in zip(*table, strict=True)])
    columns = zip(*expand(table, expansion), strict=True)
    by_deviation = shares([sum(distance([x], [y], [1], p) for x in column for y in column) for column in columns])
    both = [sqrt(a * b) for a, b in zip(by_entropy, by_deviation, strict=True)]
    combined = shares(both) if any(both) else by_deviation
    equal = shares([1] * len(both))
    return {"entropy": by_entropy, "deviation": by_deviation, "combined": combined, "equal": equal}[kind]


def average(values):
    return 1 - prod((1 - value) ** (1 / len(values)) for value in values)


def center_cell(cells, center):
    if center == "combinations":
        return sorted(map(average, product(*cells)))
    bins = list(zip(*cells, strict=True))
    cell = [average(values) for values in bins]
    if center == "binned":
        cell[1:-1] = [min(max(median(values), cell[0]), cell[-1]) for values in bins[1:-1]]
    return cell


def merges(table, expansion="mean", weights="combined", center="binned", p=1):
    """(lower id, higher id, height) for each merge, where a cluster's id is its first row."""
    weights = weigh(table, weights, expansion, p)
    rows = table if center == "combinations" else expand(table, expansion)
    members = {index: [row] for index, row in enumerate(rows)}
    centers = dict(enumerate(rows))
    made = []
    while len(members) > 1:
        height, a, b = min(
            (round(distance(centers[a], centers[b], weights, p, expansion), 12), a, b)
            for a, b in combinations(members, 2)
        )
        made.append((a, b, height))
        members[a] += members.pop(b)
        if len(members) > 1:
            centers[a] = [center_cell(cells, center) for cells in zip(*members[a], strict=True)]
    return made
