"""The steps that every simplex method shares, for many tableaus at once."""

import numpy as np

from analyzer.markov.elimination import Values
from analyzer.markov.graph import Index


def row_to_leave(entries: Values, room: Values, labels: Index | None, *, smallest_pivot: float, slack: float) -> Index:
    """Return, for each tableau, a row that limits the entering column first. This is Harris's ratio test.

    A row lets that column grow to the row's `room`, divided by its entry there. Of the rows that limit it first, give
    or take the `slack`, the largest entry loses the fewest digits. With `labels`, Bland's rule takes the lowest
    instead. The arrays are by (tableau, row).
    """
    room = room.clip(0)
    is_a_limit = entries > smallest_pivot
    divisors = entries.clip(smallest_pivot)
    furthest = np.where(is_a_limit, (room + slack) / divisors, np.inf).min(axis=1, keepdims=True)
    limits_first = is_a_limit & (room <= furthest * divisors)
    preference = -entries if labels is None else labels
    rows: Index = np.where(limits_first, preference, np.inf).argmin(axis=1)
    return rows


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
