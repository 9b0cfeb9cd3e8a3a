"""Hierarchical clustering of hesitant fuzzy sets: AHCHF, with HFHC and an FHCA-style method as presets."""

from .cells import HesitantTable, cell_lengths, deviations, entropies, scores
from .distance import Space
from .estimator import AHCHF, CENTERS, PRESETS, Step
from .expansion import EXPANSIONS, Expanded, expand
from .silhouette import SilhouetteCurve, scored_rows, silhouette_curve, silhouette_values
from .weights import WEIGHTINGS, Weighting

__all__ = [
    "AHCHF",
    "CENTERS",
    "EXPANSIONS",
    "PRESETS",
    "WEIGHTINGS",
    "Expanded",
    "HesitantTable",
    "SilhouetteCurve",
    "Space",
    "Step",
    "Weighting",
    "cell_lengths",
    "deviations",
    "entropies",
    "expand",
    "scored_rows",
    "scores",
    "silhouette_curve",
    "silhouette_values",
]
