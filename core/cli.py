"""The `clusterscape` command. With no sub-command it starts the dashboard."""

import sys
from pathlib import Path


def main() -> None:
    from streamlit.web import cli

    cli.main(["run", str(Path(__file__).resolve().parents[1] / "app.py"), *sys.argv[1:]], prog_name="clusterscape")
