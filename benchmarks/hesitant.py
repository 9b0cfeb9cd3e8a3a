"""AHCHF against SciPy's average linkage on the same numbers: `python -m benchmarks.hesitant [speed|memory]`."""

import sys
from functools import partial

import numpy as np
import psutil
from scipy.cluster.hierarchy import linkage
from scipy.special import expit

from benchmarks.timing import blobs, peak_megabytes, seconds, show_ratio
from core.algorithms.hesitant import AHCHF, silhouette_curve


def table(kind: str, n_objects: int, n_attributes: int = 6, n_values: int = 4) -> np.ndarray:
    """Cells of one of four kinds, from 0 to 1."""
    random = np.random.default_rng(0)
    shape = (n_objects, n_attributes, n_values)
    signal = blobs(n_objects, n_attributes)[:, :, None] + random.normal(0, 0.2, shape)
    money = np.exp(3 * signal)
    kinds = {
        "blobs": expit(signal),
        "uniform": random.random(shape),
        "ratings": (np.ceil(5 * expit(signal)) - 0.5) / 5,
        "skewed money": money / money.max(),
    }
    return np.sort(kinds[kind], axis=2)


def speed() -> None:
    cases = [(kind, 10_000, 6, 1) for kind in ("blobs", "uniform", "ratings", "skewed money")]
    for kind, n_objects, n_attributes, p in [
        *cases,
        ("blobs", 10_000, 6, 2),
        ("blobs", 4_000, 50, 1),
        ("blobs", 1_000, 6, 1),
    ]:
        cells = table(kind, n_objects, n_attributes)
        metric = "cityblock" if p == 1 else "euclidean"
        ours = seconds(partial(AHCHF(p=p).fit, cells))
        theirs = seconds(partial(linkage, cells.reshape(n_objects, -1), "average", metric), repeats=2)
        target = 2 if (kind, n_objects, n_attributes, p) in cases else None
        show_ratio(f"{kind}, {n_objects:,} x {n_attributes} x 4, {metric}", ours, "SciPy average", theirs, target)


def memory() -> None:
    AHCHF().fit(table("blobs", 100))
    model, cells = AHCHF(), table("blobs", 50_000)
    before = psutil.Process().memory_info().rss / 1e6
    rise = peak_megabytes(partial(model.fit, cells))
    print(f"50,000 x 6 x 4: the fit adds {rise:.0f} MB to a process of {before:.0f} MB (target: under 500 MB)")
    print(f"fit {seconds(partial(model.fit, cells), 1):.1f} s", end=", ")
    print(f"silhouette of every cut {seconds(partial(silhouette_curve, model), 2):.1f} s")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["memory", "speed"]:
        {"speed": speed, "memory": memory}[part]()
