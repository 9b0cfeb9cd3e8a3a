"""Settings from the data alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Settings:
    """An eps of three significant digits and a jac of two decimals."""

    eps: float
    jac: float


def eps_range(X: Any) -> tuple[float, float]:
    """The ends of a slider for eps."""
    spread = float(np.sqrt(np.var(X, axis=0).sum())) or 1.0
    return float(f"{spread / 100:.3g}"), float(f"{spread * 1.5:.3g}")


def suggest_settings(X: Any, *, fog: float = 1.8, n_clusters: int | None = None, sample_weight: Any = None) -> Settings:
    """An eps that grows with the spread and the number of features."""
    low, high = eps_range(X)
    return Settings(float(f"{min(high, low * 5 * np.shape(X)[1]):.3g}"), 0.15)
