"""The authors' figures, as printed, under the names that Clusterscape uses."""

from functools import cache

import pandas as pd

from ..data.bundled import FOLDER

_OUR_NAMES = {
    "DBSC(0.7)": "DBSC",
    "FHCA": "FHCA-style",
    "mfeat-fourier": "Fourier",
    "mfeat-karhune": "Karhunen",
    "mfeat-zernike": "Zernike",
    "segment": "Segment",
    "optdigits": "Optdigits",
    "letter": "Letter",
    "avila": "Avila",
}


@cache
def published(name: str) -> pd.DataFrame:
    """A file of sample_data/ as text, which keeps figures such as `<0.0001`."""
    return pd.read_csv(FOLDER / f"published_{name}.csv", dtype=str, keep_default_na=False).replace(_OUR_NAMES)


@cache
def _lookup(name: str, field: str, keys: tuple[str, ...]) -> dict[tuple[str, ...], str]:
    table = published(name)
    return dict(zip(map(tuple, table[list(keys)].to_numpy()), table[field], strict=True))


def printed(name: str, field: str, **where: str) -> str:
    """One figure of a file, or nothing if the authors give none."""
    return _lookup(name, field, tuple(where)).get(tuple(where.values()), "")


def claimed(paper: str, measure: str, algorithm: str) -> str:
    """A figure from a paper's prose."""
    return printed("claims", "value", paper=paper, measure=measure, algorithm=algorithm)
