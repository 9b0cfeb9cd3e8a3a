import numpy as np
import pandas as pd
import pytest

from core.analysis.profiles import QUANTILES, Profiles, profile_table
from core.data.prepare import Preparation, prepare
from core.data.samples import load_sample, sample_preparation
from core.data.table import Table


def prepared_from(frame, **options):
    return prepare(Table.from_frame("test", frame), Preparation(("x",), **options))


def test_the_whole_survey_gives_its_known_figures():
    table = load_sample("scf")
    everyone = Profiles.of_everyone(prepare(table, sample_preparation("scf", table)))
    assert everyone.n_points[0] == 4595
    assert everyone.column("NETWORTH").medians[0] == 192_700
    assert round(everyone.column("NETWORTH").means[0]) == 1_059_470
    assert round(everyone.column("INCOME").medians[0]) == 70_259
    assert round(everyone.column("INCOME").means[0]) == 141_390


@pytest.mark.parametrize("seed", range(5))
def test_weights_count_as_copies(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"x": random.integers(-5, 30, 90), "y": random.normal(size=90), "w": random.integers(0, 4, 90)}
    )
    frame.loc[::7, "y"] = np.nan
    labels = random.integers(-1, 4, 90)
    profiles = Profiles.of(prepared_from(frame, weights="w"), labels)
    assert profiles.present == [0, 1, 2, 3, -1]
    for label in profiles.present:
        copies = frame.loc[frame.index[labels == label].repeat(frame.w[labels == label])]
        assert profiles.shares[label] == pytest.approx(len(copies) / frame.w.sum())
        everyone = frame.x.repeat(frame.w)
        distance = (copies.x.mean() - everyone.mean()) / everyone.std(ddof=0)
        assert profiles.standardized()[label, 0] == pytest.approx(distance)
        for name in "xy":
            expected = np.quantile(copies[name].dropna(), QUANTILES, method="averaged_inverted_cdf")
            assert profiles.column(name).quantiles[label] == pytest.approx(expected)
            assert profiles.column(name).means[label] == pytest.approx(copies[name].mean())


def test_the_table_counts_points_and_describes_all_their_rows():
    frame = pd.DataFrame({"id": [1, 1, 1, 2, 3], "x": [1.0, 2, 9, 20, 30], "w": [1, 1, 1, 3, 0]})
    prepared = prepared_from(frame, weights="w", id_column="id", per_id="mean")
    table = profile_table(prepared, np.array([0, 1, -1]), ("Low", "High"))
    assert list(table) == ["cluster", "segment", "rows", "share", "x: median", "x: mean"]
    assert table.iloc[:2].to_numpy().tolist() == [[0, "Low", 1, 0.5, 2, 4], [1, "High", 1, 0.5, 20, 20]]
    assert table.iloc[2, :4].tolist() == [-1, "Outliers", 1, 0]
    assert table.iloc[2, 4:].isna().all()


def test_nothing_but_outliers_and_an_empty_column():
    prepared = prepared_from(pd.DataFrame({"x": [1.0, 2, 6], "empty": np.nan}))
    table = profile_table(prepared, np.full(3, -1), columns=("x", "empty"))
    assert table.iloc[0, :5].tolist() == [-1, 3, 1, 2, 3]
    assert table.iloc[0, 5:].isna().all()
