"""The two shapes in which the longer answers are laid out: a table of text, and a chart of values against a line."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from analyzer import words
from analyzer.laboratory.controls import View


class Judged(NamedTuple):
    """One row of a chart."""

    name: str
    detail: str
    verdict: str
    is_a_fault: bool
    why: str
    values: Sequence[float]
    """Chances, one for each of the chart's keys. A NaN gets no mark."""


def table(caption: str, heads: Sequence[str], rows: Iterable[Sequence[str]], *, is_open: bool = False) -> View:
    """Return a table, which is folded under its caption unless it `is_open`."""
    return {"caption": caption, "heads": list(heads), "rows": [list(row) for row in rows], "open": is_open}


def chart(
    caption: str, keys: Sequence[str], rows: Sequence[Judged], line: float, reaching: Sequence[float], decimals: int = 1
) -> View:
    """Return a chart whose scale, in whole tenths, takes in every value and those that it must be `reaching`."""
    values = [value for row in rows for value in row.values if not math.isnan(value)]
    low = math.floor(10 * min([*values, *reaching]) + 1e-9) / 10
    high = math.ceil(10 * max([*values, *reaching]) - 1e-9) / 10

    def mark(value: float, digits: int) -> View:
        place = None if math.isnan(value) else round((value - low) / (high - low), 4)
        return {"at": place, "text": words.percent(value, digits)}

    return {
        "caption": caption,
        "keys": list(keys),
        "ends": [f"{low:.0%}", f"{high:.0%}"],
        "line": mark(line, 0),
        "rows": [
            {
                "name": row.name,
                "detail": row.detail,
                "verdict": row.verdict,
                "isAFault": row.is_a_fault,
                "why": row.why,
                "marks": [mark(value, decimals) for value in row.values],
            }
            for row in rows
        ],
    }
