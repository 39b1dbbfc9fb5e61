"""Plotly figures in one style. They take tables, and know nothing of how those were computed."""
