"""The dashboard's navigation. Start it with `streamlit run app.py`."""

import streamlit as st

from pages.widgets.shell import page, show, warm_up


def main() -> None:
    show(
        [
            page("explore", "Explore", ":material/scatter_plot:", default=True),
            page("compare", "Compare", ":material/compare:"),
            page("households", "Households", ":material/home:"),
            page("hesitant", "Hesitant", ":material/linear_scale:"),
            page("learn", "Learn", ":material/school:"),
            page("papers", "Papers", ":material/science:"),
        ]
    )


# As an App, Streamlit leaves the pages/ folder to our navigation.
app = st.App(main, lifespan=warm_up)
