"""Reads the files in sample_data/."""

from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).resolve().parents[2] / "sample_data"


def read_bundled(file_name: str) -> pd.DataFrame:
    return pd.read_csv(FOLDER / file_name, engine="pyarrow")
