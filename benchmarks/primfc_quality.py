"""How good PRI-MFC's suggested settings are: `python -m benchmarks.primfc_quality [--shapes FOLDER]`.

Each figure is a mean ARI on z-scores, over shuffles of the rows or over fresh draws of a generated set. True noise rows
are left out, and -1 counts as one cluster. FOLDER holds CSV files whose last column is `label`, with -1 for noise.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from core.algorithms.primfc import PRIMFC
from core.data import samples

from .timing import SAMPLES, labelled_table

Draw = Callable[[np.random.Generator], tuple[np.ndarray, np.ndarray]]

TABLES = ["iris", "seeds", "breast_cancer_wisconsin", "glass", "ecoli"]
# Centres and cluster sizes at eps 0.2, fog 1.8 and jac 0.2, in file order.
CHECK_VALUES = {"aggregation": (113, [307, 232, 170, 45, 34]), "jain": (89, [276, 94, 3])}
METHODS = {
    "PRIMFC()": lambda k: PRIMFC(),
    "PRIMFC(k)": lambda k: PRIMFC(n_clusters=k),
    "HDBSCAN": lambda k: HDBSCAN(copy=True),
    "KMeans(k)": lambda k: KMeans(k, random_state=0),
}


def shuffled(path: Path) -> Draw:
    X, classes = labelled_table(path)

    def draw(random):
        order = random.permutation(len(X))
        return X[order], classes[order]

    return draw


def random_blobs(n_features: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """From 3 to 12 blobs of uneven size and spread, which may overlap."""
    k = random.integers(3, 13)
    spreads = random.uniform(0.25, 0.6, k) * np.sqrt(n_features)
    X, classes = make_blobs(
        random.integers(50, 400, k), n_features, cluster_std=spreads, random_state=random.integers(1e9)
    )
    return X, classes


def generated() -> dict[str, Draw]:
    draws = {f"blobs, {n} features": partial(random_blobs, n) for n in (2, 5, 20)}
    for key, sample in samples.SAMPLES.items():
        if sample.shape and key != "uniform":
            draws[key] = partial(sample.shape, sample.size, 1)
            draws[f"{key}, half the rows, noise 1.4"] = partial(sample.shape, sample.size // 2, 1.4)
    return draws


def show_scores(title: str, draws: dict[str, Draw], repeats: int) -> None:
    records = []
    for name, draw in draws.items():
        for seed in range(100, 100 + repeats):
            X, classes = draw(np.random.default_rng(seed))
            X, real = scale(X), classes != -1
            for method, make in METHODS.items():
                labels = make(len(set(classes[real]))).fit_predict(X)
                records.append((name, method, adjusted_rand_score(classes[real], labels[real])))
    table = pd.DataFrame(records, columns=[title, "", "ARI"]).pivot_table("ARI", title, "", sort=False)
    table.loc["mean"] = table.mean()
    print(table.round(3).to_string(), end="\n\n", flush=True)


def check_values(folder: Path) -> None:
    for name, expected in CHECK_VALUES.items():
        if (path := folder / f"{name}.csv").exists():
            model = PRIMFC(eps=0.2, jac=0.2).fit(scale(labelled_table(path)[0]))
            found = len(model.centers_), np.bincount(model.labels_ + 1)[1:].tolist()
            print(
                f"{name}: {found[0]} centres, clusters of {found[1]}: {'as expected' if found == expected else 'WRONG'}"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", type=Path, metavar="FOLDER")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    if options.shapes:
        check_values(options.shapes)
        files = sorted(options.shapes.glob("*.csv"))
        show_scores("shape files", {path.stem: shuffled(path) for path in files}, options.repeats)
    show_scores("generated", generated(), options.repeats)
    show_scores("tables", {name: shuffled(SAMPLES / f"{name}.csv") for name in TABLES}, options.repeats)
