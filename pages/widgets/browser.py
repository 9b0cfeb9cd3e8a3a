"""Mounts the small programs in web/ that run in the browser."""

from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st
import streamlit.components.v1 as components

WEB_FOLDER = Path(__file__).parent / "web"


@cache
def web_file(name: str) -> str:
    return (WEB_FOLDER / name).read_text(encoding="utf-8")


def serve_plotly() -> None:
    """Serves the plotly.js of the installed package, so that nothing loads from another host."""
    if "plotly_url" not in st.session_state:
        folder = components.declare_component("plotly", path=str(files("plotly") / "package_data"))
        st.session_state["plotly_url"] = f"component/{folder.name}/plotly.min.js?v={version('plotly')}"


def mount(name: str, key: str, data: dict[str, Any], **options: Any) -> Any:
    """Runs web/`name`.js, after web/common.js, in a box of its own."""
    script = web_file("common.js") + web_file(f"{name}.js")
    component = st.components.v2.component(name, html=f'<div class="{name}"></div>', js=script, isolate_styles=False)
    return component(key=key, data={**data, "plotly": st.session_state["plotly_url"]}, **options)
