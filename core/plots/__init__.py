"""Functions from results to Plotly figures."""
