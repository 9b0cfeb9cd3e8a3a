"""Names clusters after what sets them apart, and keeps a user's own names with their clusters."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..arrays import Bools, Ints
from ..labels import count_clusters
from ..wording import listed
from .matching import match_clusters
from .profiles import Profiles

# In standard deviations from everyone's mean.
_APART = 0.3
_DEGREES = ((3, "extremely "), (1.3, "very "), (_APART, ""))
_MOST_TRAITS = 3
_MOST_NAMED = 40
_FEW_VALUES = 10
# A cluster that shares less than this of its rows with a renamed one is another cluster.
_LEAST_OVERLAP = 0.25


@dataclass(frozen=True, eq=False)
class Renaming:
    """The user called cluster `label` of `labels` this. Those have an entry for each row of the table."""

    name: str
    labels: Ints
    label: int


def name_clusters(profiles: Profiles) -> tuple[str, ...]:
    """Distinct names such as `High income and assets, no debt`. Past the first forty, clusters are only numbered."""
    prepared, n_clusters = profiles.prepared, len(profiles.shares) - 1
    distances = np.nan_to_num(profiles.standardized()[: min(n_clusters, _MOST_NAMED)])

    @cache
    def has_none(feature: int) -> Bools:
        """The clusters in which most rows have none of an amount. In a column of few values, 0 is only a code."""
        values = prepared.values[:, feature]
        is_amount = values.min() == 0 and len(np.unique(values)) > _FEW_VALUES
        none: Bools = is_amount & (profiles.column(prepared.features[feature]).medians == 0)
        return none

    names = []
    for label, apart in enumerate(distances):
        titles_by_level: dict[str, list[str]] = {}
        for feature in sorted(np.argsort(-np.abs(apart), kind="stable")[:_MOST_TRAITS].tolist()):
            if abs(apart[feature]) >= _APART or len(apart) <= _MOST_TRAITS:
                level = "no" if apart[feature] <= -_APART and has_none(feature)[label] else _level(apart[feature])
                title = in_a_sentence(prepared.table.title(prepared.features[feature]))
                titles_by_level.setdefault(level, []).append(title)
        name = ", ".join(f"{level} {listed(titles)}" for level, titles in titles_by_level.items()) or "near the average"
        names.append(name[0].upper() + name[1:])
    return (*_numbered(names), *(f"Cluster {label}" for label in range(len(names), n_clusters)))


def in_a_sentence(title: str) -> str:
    """`Net worth` becomes `net worth`, while `BMI` stays."""
    return title.lower() if title[1:].islower() else title


def find_renamings(labels: Ints, renamings: Sequence[Renaming]) -> dict[int, Renaming]:
    """The latest renaming that each cluster continues. One that fits no cluster now may fit again later."""
    found = {}
    for renaming in renamings:
        both = (labels >= 0) & (renaming.labels >= 0)
        now, then = labels[both], renaming.labels[both]
        if count_clusters(now):
            for label in np.flatnonzero(match_clusters(now, then) == renaming.label).tolist():
                here, there = now == label, then == renaming.label
                if (here & there).sum() >= _LEAST_OVERLAP * (here | there).sum():
                    found[label] = renaming
    return found


def _level(distance: float) -> str:
    side = "high" if distance > 0 else "low"
    return next((degree + side for least, degree in _DEGREES if abs(distance) >= least), "middling")


def _numbered(names: Sequence[str]) -> list[str]:
    totals, seen = Counter(names), Counter[str]()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(f"{name} ({seen[name]})" if totals[name] > 1 else name)
    return numbered
