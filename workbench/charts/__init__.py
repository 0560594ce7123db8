"""Charts drawn on the server. One SVG serves the page, in light and dark, and the download."""

from workbench.charts.kinds import Bar, BarChart, Box, BoxChart, Chart, LineChart, curve_charts

__all__ = ["Bar", "BarChart", "Box", "BoxChart", "Chart", "LineChart", "curve_charts"]
