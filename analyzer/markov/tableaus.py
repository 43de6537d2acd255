"""The step that every simplex method shares, for many tableaus at once."""

import numpy as np

from analyzer.markov.elimination import Values
from analyzer.markov.graph import Index


def pivot(tables: Values, row: Index, column: Index) -> None:
    """In place, pivot each tableau on its own row and column. `tables` is by (tableau, row, column)."""
    each = np.arange(len(tables))
    pivot_column = tables[each, :, column]
    entry = pivot_column[each, row][:, None]
    pivot_row = tables[each, row] / entry
    tables -= pivot_column[:, :, None] * pivot_row[:, None, :]
    tables[each, row] = pivot_row
    tables[each, :, column] = -pivot_column / entry
    tables[each, row, column] = 1 / entry[:, 0]
