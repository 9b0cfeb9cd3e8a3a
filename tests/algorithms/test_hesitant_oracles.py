"""Published figures for the parts that AHCHF builds on, and regression values for our reading of the rest."""

import numpy as np
import pytest

from core.algorithms.hesitant import (
    AHCHF,
    HesitantTable,
    Space,
    deviations,
    entropies,
    expand,
    scores,
    silhouette_curve,
)
from core.algorithms.hesitant.combinations import all_combinations
from core.algorithms.hesitant.weights import blend
from tests.reference import hesitant as reference


def cells_of(text):
    return [[[float(v) for v in cell.split(",")] for cell in row.split()] for row in text.strip().splitlines()]


def near(expected):
    return pytest.approx(expected, abs=1e-4)


# Xu, Xia, Distance and similarity measures for hesitant fuzzy sets (2011).
ENERGY = cells_of("""
    .3,.4,.5        .1,.7,.8,.9     .2,.4,.5     .3,.5,.6,.9
    .3,.5           .2,.5,.6,.7,.9  .1,.5,.6,.8  .3,.4,.7
    .6,.7           .6,.9           .3,.5,.7     .4,.6
    .3,.4,.7,.8     .2,.4,.7        .1,.8        .6,.8,.9
    .1,.3,.6,.7,.9  .4,.6,.7,.8     .7,.8,.9     .3,.6,.7,.9
""")
# Chen, Xu, Xia, Correlation coefficients of hesitant fuzzy sets and their applications to clustering analysis (2013).
SOFTWARE = cells_of("""
    .8,.85,.9  .7,.75,.8   .65,.8  .3,.35
    .85,.9     .6,.7,.8    .2      .15
    .2,.3,.4   .4,.5       .9,1    .45,.5,.65
    .8,.95,1   .1,.15,.2   .2,.3   .6,.7,.8
    .35,.4,.5  .7,.9,1     .4      .2,.3,.35
    .5,.6,.7   .8,.9       .4,.6   .1,.2
    .8,1       .15,.2,.35  .1,.2   .7,.85
""")


@pytest.mark.parametrize(
    ("p", "expected"),
    [
        (1, [0.5027, 0.4025, 0.4292, 0.3558]),
        (2, [0.5378, 0.5451, 0.4366, 0.5052, 0.4129]),
        (6, [0.6599, 0.6476, 0.5156, 0.6704, 0.5699]),
    ],
)
def test_distance_to_the_ideal_object(p, expected):
    weights = np.array([0.15, 0.30, 0.20, 0.35])
    pairs = [expand(HesitantTable.of([row, [[1]] * 4]).cells) for row in ENERGY[-len(expected) :]]
    assert [Space.of(pair, weights, p).distances()[0, 1] for pair in pairs] == near(expected)


@pytest.mark.parametrize(
    ("length", "expected"), [(5, [0.2341, 0.2474, 0.3181, 0.2004]), (None, [0.2337, 0.2470, 0.3154, 0.2039])]
)
def test_maximising_deviation(length, expected):
    assert AHCHF(2, "pessimistic", "deviation", p=2, length=length).fit(ENERGY).weights_ == near(expected)


@pytest.mark.parametrize(
    ("row", "length", "score"),
    [
        (".2,.4,.7,.9 .1,.2,.4,.5 .3,.4,.6,.9 .5,.6,.8,.9", 256, 0.6009),
        (".3,.5,.6,.7 .2,.4,.5,.6 .3,.5,.7,.8 .2,.5,.6,.7", 256, 0.5178),
        (".3,.5,.6 .2,.4 .5,.6,.7 .8,.9", 36, 0.6524),
    ],
)
def test_averaging_operator(row, length, score):
    cell = all_combinations([np.array(cell) for cell in cells_of(row)[0]], [0.20, 0.30, 0.15, 0.35])
    assert (len(cell), cell.mean()) == near((length, score))
    if length == 36:
        assert cell[[0, 1, 2, -1]] == near([0.5532, 0.5679, 0.5822, 0.7337])


def test_pessimistic_expansion_gives_the_published_correlations():
    expanded = expand(HesitantTable.of(SOFTWARE).cells, "pessimistic")
    points = Space.of(expanded, np.array([0.35, 0.30, 0.15, 0.20]), 2).points
    unit = points / np.linalg.norm(points, axis=1, keepdims=True)
    assert unit[1:] @ unit[0] == near([0.9531, 0.8461, 0.8192, 0.9182, 0.9686, 0.8233])
    assert unit[2:6] @ unit[1] == near([0.6573, 0.8128, 0.8861, 0.9418])


@pytest.mark.parametrize(
    ("expansion", "expected", "added"),
    [
        ("mean", (0.4, 0.6, 0.875), [2, 3]),
        ("pessimistic", (0.32, 0.76, 0.7955), [1, 2]),
        ("optimistic", (0.52, 1.08, 0.9808), [3, 4]),
    ],
)
def test_only_mean_padding_keeps_score_deviation_and_entropy(expansion, expected, added):
    raw = np.array([[[0.2, 0.3, 0.7]]])
    padded = expand(raw, expansion, 5)
    assert [measure(raw).item() for measure in (scores, deviations, entropies)] == near([0.4, 0.6, 0.875])
    assert [measure(padded.cells).item() for measure in (scores, deviations, entropies)] == near(expected)
    assert np.flatnonzero(padded.added).tolist() == added


def test_combined_and_blended_weights():
    first, second = np.array([0.5, 0.3, 0.2]), np.array([0.2, 0.3, 0.5])
    assert blend(first, second, 0.5) == near([0.3391, 0.3217, 0.3391])
    assert blend(first, second, 0.75) == near([0.4190, 0.3161, 0.2650])


@pytest.mark.parametrize(
    ("center", "expected", "distance_sum"),
    [
        ("binned", [0.2042, 0.3, 0.6, 0.7846], 0.4049),
        ("rankwise", [0.2042, 0.4482, 0.6174, 0.7846], 0.4463),
        ("combinations", None, 0.9921),
    ],
)
def test_centres(center, expected, distance_sum):
    members = cells_of(".1,.2,.3,.5 \n .2,.3,.6,.8 \n .3,.7,.8,.9")
    (cell,) = AHCHF(center=center).fit(members).center_of([0, 1, 2])
    assert cell == near(expected) if expected else (len(cell), cell.mean()) == near((64, 0.5431))
    assert sum(reference.distance(member, [cell], [1]) for member in members) == near(distance_sum)


def test_an_inversion_keeps_its_true_height():
    model = AHCHF(weights="equal").fit([[0.2, 0.2], [0.4, 0.2], [0.3, 0.32]])
    assert model.linkage_ == near(np.array([[0, 1, 0.1, 2], [2, 3, 0.0636, 3]]))
    assert model.labels_.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("preset", "pairs", "heights", "mean_silhouette"),
    [
        ("AHCHF", "47 56 12 15 13 14", [0.0693, 0.1240, 0.1960, 0.1547, 0.3973, 0.4755], 0.3729),
        ("FHCA-style", "47 56 12 15 14 13", [0.0708, 0.1339, 0.1863, 0.1570, 0.3949, 0.3776], 0.3194),
        ("HFHC", "47 56 12 15 14 13", [0.0708, 0.1333, 0.1917, 0.1395, 0.3897, 0.4104], 0.3176),
    ],
)
def test_presets_on_the_software_table(preset, pairs, heights, mean_silhouette):
    model = AHCHF.preset(preset).fit(SOFTWARE)
    assert [f"{step.first[0] + 1}{step.second[0] + 1}" for step in model.steps()] == pairs.split()
    assert model.linkage_[:, 2] == near(heights)
    assert silhouette_curve(model).mean == near(mean_silhouette)


def test_weights_and_silhouettes_on_the_software_table():
    model = AHCHF().fit(SOFTWARE)
    assert model.weighting_.entropy == near([0.2674, 0.2512, 0.2485, 0.2330])
    assert model.weighting_.deviation == near([0.2267, 0.2696, 0.2684, 0.2352])
    assert model.weights_ == near([0.2465, 0.2606, 0.2586, 0.2344])
    assert silhouette_curve(model).values == near([0.4727, 0.4710, 0.3675, 0.3339, 0.2196])
    others = [AHCHF(expansion=expansion).fit(SOFTWARE) for expansion in ("pessimistic", "optimistic")]
    assert [silhouette_curve(other).mean for other in others] == near([0.3174, 0.3753])
