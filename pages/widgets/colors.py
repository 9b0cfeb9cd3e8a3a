"""Keeps clusters' colours steady while the settings move."""

import streamlit as st

from core.arrays import Ints
from core.data.prepare import Prepared
from core.plots.style import Coloring


def steady_colors(key: str, rows_digest: str, labels: Ints, like: Coloring | None = None) -> Coloring:
    """Each cluster takes the colour of its match in `like`, or else in the last repaint of the same rows."""
    earlier_digest, earlier = st.session_state.get(f"colors:{key}", (None, None))
    same_rows = earlier_digest == rows_digest and len(earlier.labels) == len(labels)
    coloring = Coloring.following(labels, like, earlier if same_rows else None)
    st.session_state[f"colors:{key}"] = (rows_digest, coloring)
    return coloring


def class_colors(prepared: Prepared, clusters: Coloring) -> Coloring:
    """The true classes, each in the colour of the cluster that it most resembles."""
    assert prepared.classes is not None
    slots = Coloring.following(prepared.classes, clusters).slots
    return Coloring(prepared.classes, slots, prepared.class_names, "No class")
