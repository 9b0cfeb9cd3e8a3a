"""Adjusted Rand index of DBSC-Fusion, DBSC, Genie and K-means at the true number of classes, on raw features.

    python -m benchmarks.dbsc_quality [DATA_FOLDER] [--seed N]

DATA_FOLDER holds shapes/*.csv, each with a last column `label` in which -1 is noise. Noise rows are clustered but not
scored. The tables come from sample_data/, and further sets are generated from the seed.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

import core
from benchmarks.timing import SAMPLES, labelled_table

Labelled = tuple[np.ndarray, np.ndarray]
SEVEN_TABLES = ("mfeat_fourier", "mfeat_karhunen", "mfeat_zernike", "segment", "optdigits", "letter", "avila")
SMALL_TABLES = ("iris", "seeds", "glass", "ecoli", "breast_cancer_wisconsin")
DRAWS = 5


def stacked(parts: list[np.ndarray]) -> Labelled:
    return np.vstack(parts), np.repeat(np.arange(len(parts)), [len(part) for part in parts])


def with_noise(rng: np.random.Generator, X: np.ndarray, y: np.ndarray) -> Labelled:
    noise = rng.uniform(X.min(axis=0) - X.std(), X.max(axis=0) + X.std(), (len(X) // 12, X.shape[1]))
    return np.vstack((X, noise)), np.append(y, np.full(len(noise), -1))


def generated(rng: np.random.Generator) -> Iterator[tuple[str, Labelled]]:
    """One draw of each kind of set, with its size drawn too."""

    def size() -> int:
        return int(np.exp(rng.uniform(np.log(300), np.log(4000))))

    def seed() -> int:
        return int(rng.integers(2**31))

    def centers(count: int, n_features: int, apart: float) -> np.ndarray:
        chosen = [np.zeros(n_features)]
        while len(chosen) < count:
            step = rng.normal(size=n_features)
            new = chosen[rng.integers(len(chosen))] + step / np.linalg.norm(step) * apart * rng.uniform(1, 1.5)
            if np.linalg.norm(chosen - new, axis=1).min() >= apart:
                chosen.append(new)
        return np.array(chosen)

    def cloud(count: int, n_features: int = 2) -> np.ndarray:
        return rng.normal(size=(count, n_features))

    def arm(count: int, phase: float) -> np.ndarray:
        angle = np.sqrt(rng.uniform(0.05, 1, count)) * 3 * np.pi
        return angle[:, None] * np.c_[np.cos(angle + phase), np.sin(angle + phase)] + 0.25 * cloud(count)

    yield "moons", datasets.make_moons(size(), noise=rng.uniform(0.04, 0.11), random_state=seed())
    yield "rings", datasets.make_circles(size(), noise=rng.uniform(0.03, 0.08), factor=0.5, random_state=seed())
    yield "spirals", stacked([arm(size() // 2 + 200, phase) for phase in (0, np.pi)])
    yield "touching blobs", stacked([c + cloud(150) for c in centers(rng.integers(3, 20), 2, 4)])
    yield (
        "uneven sizes",
        stacked([c + cloud(count) for c, count in zip(centers(4, 2, 6), (1500, 400, 100, 30), strict=True)]),
    )
    yield (
        "uneven spreads",
        stacked([c + s * cloud(300) for c, s in zip(centers(4, 2, 7), (0.3, 0.7, 1.2, 2), strict=True)]),
    )
    yield "stretched", stacked([(c + cloud(size() // 3)) @ [[2, -1.5], [0.2, 0.5]] for c in centers(4, 2, 6)])
    yield "heavy tails", stacked([c + rng.standard_t(2.5, (size() // 3, 4)) for c in centers(5, 4, 7)])
    yield "30 features", stacked([c + cloud(size() // 4, 30) for c in centers(6, 30, 6)])
    yield "moons in noise", with_noise(rng, *datasets.make_moons(size(), noise=0.06, random_state=seed()))
    yield "blobs in noise", with_noise(rng, *stacked([c + cloud(size() // 4) for c in centers(6, 2, 7)]))


def thinned(rng: np.random.Generator, sets: list[tuple[str, Labelled]]) -> list[tuple[str, Labelled]]:
    """Draws of nine tenths of each set's rows, which show how much of a score is luck."""
    draws = [(name, X, y, rng.random(len(X)) < 0.9) for name, (X, y) in sets for _ in range(DRAWS)]
    return [(name, (X[kept], y[kept])) for name, X, y, kept in draws]


def collections(folder: Path | None, seed: int) -> dict[str, list[tuple[str, Labelled]]]:
    rng = np.random.default_rng(seed)
    shapes = [(path.stem, labelled_table(path)) for path in (sorted(folder.glob("shapes/*.csv")) if folder else [])]
    tables = [(name, labelled_table(SAMPLES / f"{name}.csv.gz")) for name in SEVEN_TABLES]
    return {
        "shape files": shapes,
        "seven tables": tables,
        "small tables": [(name, labelled_table(SAMPLES / f"{name}.csv")) for name in SMALL_TABLES],
        "generated": [named for _ in range(DRAWS) for named in generated(rng)],
        "shape files, thinned": thinned(rng, shapes),
        "seven tables, thinned": thinned(rng, tables),
    }


def scores(X: np.ndarray, y: np.ndarray) -> dict[str, float]:
    from genieclust import Genie

    scored = y != -1
    k = len(set(y[scored]))
    models = {
        "DBSC-Fusion": core.DBSCFusion(k),
        "DBSC": core.DBSC(k),
        "Genie": Genie(n_clusters=k),
        "K-means": KMeans(k, n_init=3, random_state=0),
        "Fusion, own k": core.DBSCFusion(),
        "DBSC, own k": core.DBSC(),
    }
    return {name: adjusted_rand_score(y[scored], model.fit_predict(X)[scored]) for name, model in models.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.folder and not any(options.folder.glob("shapes/*.csv")):
        parser.error(f"{options.folder} has no shapes/*.csv")
    for title, sets in collections(options.folder, options.seed).items():
        if sets:
            table = pd.DataFrame([scores(*labelled) for _, labelled in sets], [name for name, _ in sets])
            table = table.groupby(level=0, sort=False).mean()
            table.loc["mean"] = table.mean()
            print(f"\n{title}\n{table.round(3).to_string()}", flush=True)


if __name__ == "__main__":
    main()
