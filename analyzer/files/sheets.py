"""Rows of text cells: the one form to which CSV, workbooks and DataFrames are all brought."""

import re
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from analyzer import words
from analyzer.errors import InputError, Where

if TYPE_CHECKING:
    import pandas as pd

MOST_ROWS = 50_000
_MOST_OTHER_ROWS = 100
"""Titles, headings and totals, which do not count towards the limit."""
DATA_FRAME = Where("the DataFrame")
FORMULA_STARTS = ("=", "+", "-", "@")

# What stands in a workbook's cell that has no value, so that it does not pass for blank.
ERROR, UNSAVED = "#ERROR", "#FORMULA-WITHOUT-A-SAVED-VALUE"


class Percentage(str):
    """The number in a cell that is formatted as a percentage: `0.7`, which the spreadsheet shows as 70%."""


class Row(NamedTuple):
    """One row of a sheet. Its columns count from 0."""

    line: int
    cells: list[str]
    merged: Mapping[int, str] = MappingProxyType({})
    """By column, the value of a merged cell that starts in another row or column and covers this one."""

    def shown(self, column: int) -> str:
        """Return what a reader sees in a cell, which may be a merged cell that starts elsewhere."""
        if column in self.merged:
            return self.merged[column]
        return self.own(column)

    def own(self, column: int) -> str:
        """Return what was typed in the cell itself."""
        return self.cells[column] if column < len(self.cells) else ""


class Sheet(NamedTuple):
    """The rows that are not empty, of a text file, a DataFrame or one sheet of a workbook."""

    where: Where
    """Its file, and in a workbook its own name too."""
    rows: list[Row]
    line_word: str = "line"
    """What messages call a row."""
    delimiter: str = ""

    def at_line(self, line: int, column: int | None = None, heading: str = "") -> Where:
        """Return the place of a row, or of a cell. The column counts from 1."""
        label = f"{self.where}, {self.line_word} {line}"
        if column is not None:
            label += f", column {column} ({heading})" if heading else f", column {column}"
        return Where(label, self.where.file, line=line, column=column)


def as_text(value: object) -> str:
    """Return a value of a workbook or a DataFrame as it would be typed in a CSV file."""
    if words.missing(value):
        return ""
    if isinstance(value, float):  # A spreadsheet shows 15 digits, and a formula's result may be off in the 17th.
        value = float(f"{value:.15g}")
        # Never three decimals, which in text could be thousands.
        return str(int(value)) if value.is_integer() else re.sub(r"\.[0-9]{3}$", r"\g<0>0", str(value))
    if isinstance(value, list | tuple):
        return "+".join(map(str, value))
    return str(value).strip()


def too_many_rows(where: Where) -> InputError:
    return InputError(f"has over {MOST_ROWS:,} rows, which is the limit", where=where)


def filled(where: Where, rows: Iterable[Row]) -> list[Row]:
    """Return the rows that are not empty. It gives up early on a sheet that cannot be within the limit."""
    most = MOST_ROWS + _MOST_OTHER_ROWS
    kept = list(islice((row for row in rows if any(row.cells)), most + 1))
    if len(kept) > most:
        raise too_many_rows(where)
    return kept


def from_frame(frame: "pd.DataFrame") -> Sheet:
    """Return a DataFrame as a sheet whose rows are numbered from 1. The names may be its index."""
    if frame.index.name is not None and frame.index.name not in frame.columns:
        frame = frame.reset_index()
    elif frame.index.inferred_type == "string" and "name" not in map(str.lower, map(str, frame.columns)):
        frame = frame.reset_index(names="name")
    lines = chain([tuple(frame.columns)], frame.itertuples(index=False, name=None))
    rows = (Row(number, [as_text(value) for value in cells]) for number, cells in enumerate(lines))
    return Sheet(DATA_FRAME, filled(DATA_FRAME, rows), "row")
