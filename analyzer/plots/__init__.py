"""Figures fit to print in a rulebook. None needs a display."""

SUFFIXES = (".png", ".svg", ".pdf")
MOST_VARIED, MOST_FACETS = 4, 100
