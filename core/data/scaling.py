"""Puts columns on a common scale, and new rows on the same one."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Floats

Transform = Literal["none", "log"]
Scaling = Literal["zscore", "minmax", "none"]

# The log-like curve turns from straight to logarithmic at this share of a column's typical amount.
_KNEE_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Scaler:
    """`(transform(values) - shift) / unit`, column by column. `knees` is None without a transform."""

    knees: Floats | None
    shift: Floats
    unit: Floats

    def apply(self, values: Floats) -> Floats:
        return np.ascontiguousarray((log_like(values, self.knees) - self.shift) / self.unit)


def log_like(values: Floats, knees: Floats | None) -> Floats:
    """Like a logarithm for large amounts, yet defined at zero and below."""
    return values if knees is None else np.arcsinh(values / knees)


def find_knees(values: Floats, weights: Floats | None) -> Floats:
    """Where `log_like` bends. It follows the geometric mean of the amounts, so a change of unit changes nothing."""
    weight = ((values != 0) & np.isfinite(values)) * (1.0 if weights is None else weights[:, None])
    logs = np.log(np.abs(values), out=np.zeros(values.shape), where=weight > 0)
    total = weight.sum(axis=0)
    knees: Floats = _KNEE_SHARE * np.exp((logs * weight).sum(axis=0) / np.where(total > 0, total, 1))
    return knees


def fit_scaler(values: Floats, weights: Floats | None, transform: Transform, scaling: Scaling) -> Scaler:
    """Weights count as copies of a row."""
    knees = find_knees(values, weights) if transform == "log" else None
    values = log_like(values, knees)
    shift, unit = np.zeros(values.shape[1]), np.ones(values.shape[1])
    if scaling == "zscore":
        shift = np.average(values, axis=0, weights=weights)
        unit = np.sqrt(np.average((values - shift) ** 2, axis=0, weights=weights))
    elif scaling == "minmax":
        counted = values if weights is None else values[weights > 0]
        shift, unit = counted.min(axis=0), np.ptp(counted, axis=0)
    return Scaler(knees, shift, np.where(unit > 0, unit, 1))
