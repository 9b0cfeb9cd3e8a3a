import numpy as np
import pandas as pd

from core.analysis.naming import name_clusters
from core.analysis.profiles import Profiles
from core.data.prepare import Preparation, prepare
from core.data.table import Table


def names_of(frame, labels):
    return name_clusters(Profiles.of(prepare(Table.from_frame("test", frame), Preparation(tuple(frame))), labels))


def test_a_name_says_what_sets_a_cluster_apart():
    spread = np.arange(20.0)
    frame = pd.DataFrame(
        {"Income": [*spread, *spread + 500], "BMI": [*spread, *spread], "Debt": [*spread + 90, *[0] * 20]}
    )
    assert names_of(frame, np.repeat([0, 1], 20)) == (
        "Low income, middling BMI, high debt",
        "High income, middling BMI, no debt",
    )


def test_a_code_of_zero_is_not_none_and_like_clusters_are_numbered():
    assert names_of(pd.DataFrame({"sex": [0, 0, 1, 1]}), np.array([0, 1, 2, 2])) == (
        "Low sex (1)",
        "Low sex (2)",
        "High sex",
    )


def test_having_none_of_an_amount_covers_its_ratios():
    some = [*np.arange(20.0) + 90, *[0] * 20]
    frame = pd.DataFrame({"Debt": some, "Debt to income": some, "Payments to income": some})
    assert names_of(frame, np.repeat([0, 1], 20))[1] == "No debt or payments"
