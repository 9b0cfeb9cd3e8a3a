"""The profile table: what each cluster is like, in the table's own units."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..data.prepare import numbers_of, weighted_median
from ..recipe import Result
from .labelled import LABEL_COLUMN, with_labels


def profile_table(result: Result, names: Sequence[str] = ()) -> pd.DataFrame:
    """A row for each cluster and one for the outliers: its size, and each feature's weighted median and mean."""
    prepared = result.prepared
    table, weights_name = prepared.table, prepared.preparation.weights
    frame = table.select([*prepared.features, *filter(None, [weights_name])])
    rows = prepared.source_rows
    labels = result.clustering.labels[prepared.point_of_row[rows]]
    weights = numbers_of(frame, weights_name)[rows] if weights_name else np.ones(len(rows))
    groups = np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels + 1)))
    order = [label for label in (*range(result.clustering.n_clusters), -1) if len(groups[label + 1])]
    members = [groups[label + 1] for label in order]
    columns = {
        "rows": np.bincount(result.clustering.labels + 1)[np.array(order) + 1],
        "share": [weights[group].sum() / weights.sum() for group in members],
    }
    for name in prepared.features:
        values = numbers_of(frame, name)[rows]
        counted = np.where(np.isnan(values), 0, weights)
        columns[f"{table.title(name)}: median"] = [weighted_median(values[group], weights[group]) for group in members]
        columns[f"{table.title(name)}: mean"] = [
            np.nan_to_num(values[group]) @ counted[group] / (counted[group].sum() or np.nan) for group in members
        ]
    labelled = with_labels(pd.DataFrame(index=range(len(order))), pd.array(order, "Int64"), names)
    return pd.concat([labelled[[LABEL_COLUMN, *labelled.columns[:-1]]], pd.DataFrame(columns)], axis=1)
