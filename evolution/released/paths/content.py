"""`evolution.content`: types that released hooks take or return."""

from evolution.core.findings import Figure, Finding, Grid, Heatmap, Page, Panel, Section, Series
from evolution.core.findings import LinePlot as Chart
from evolution.core.findings import TextTable as Table

__all__ = ["Chart", "Figure", "Finding", "Grid", "Heatmap", "Page", "Panel", "Section", "Series", "Table"]
