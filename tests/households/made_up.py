"""A made-up table in the layout of the China Household Finance Survey's master file. The benchmarks use it too."""

import io

import numpy as np
import pandas as pd


def master_frame(n_people, n_columns=12, seed=0):
    """A row for each person, with the household's amounts repeated for its members."""
    random = np.random.default_rng(seed)
    household = np.repeat(np.arange(n_people), random.integers(1, 6, n_people))[:n_people]
    n = household[-1] + 1
    rural = (random.random(n) < 0.35).astype(np.int8)
    standing = random.normal(size=n) - 0.7 * rural

    def amounts(log_typical, spread):
        return np.exp(log_typical + spread * (0.7 * standing + 0.7 * random.normal(size=n))).round()

    households = pd.DataFrame(
        {
            "hhid": 201_900_000 + np.arange(n, dtype=np.int32),
            "total_asset": np.where(random.random(n) < 0.02, np.nan, amounts(13, 1.3)),
            "total_debt": amounts(11, 1.2) * (random.random(n) < 0.4),
            "total_income": amounts(11, 1) - 3000,
            "total_consump": amounts(10.8, 0.7),
            "rural": rural,
            "weight_hh": random.uniform(500, 30_000, n),
            "region": random.integers(1, 5, n).astype(np.int8),
            "prov": random.choice(["北京市", "四川省", "广东省"], n),
            "city_level": random.integers(1, 4, n).astype(np.int8),
        }
    )
    for extra in range(n_columns - 11):
        households[f"amount_{extra}"] = amounts(9, 1)
    people = households.iloc[household].reset_index(drop=True)
    people.insert(1, "pline", people.groupby("hhid").cumcount().astype(np.int8) + 1)
    return people


def as_stata(frame):
    labels = {"region": {1: "东部", 2: "中部", 3: "西部", 4: "东北"}, "rural": {0: "城镇", 1: "农村"}}
    frame.to_stata(file := io.BytesIO(), write_index=False, version=118, value_labels=labels)
    return file.getvalue()
