"""DBSC, written as literally as possible."""

import numpy as np


def squared_distances(A, B):
    return sum((A[:, None, feature] - B[None, :, feature]) ** 2 for feature in range(A.shape[1]))
