"""How the numbers of a table read. Whoever makes a table declares that, and it travels in the table's `attrs`."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from analyzer import words
from analyzer.model.columns import Column
from analyzer.study.intervals import wilson

if TYPE_CHECKING:
    import pandas as pd

Table = TypeVar("Table", bound="pd.DataFrame")
Row = Mapping[Any, Any]
"""A row of a table by its headings. Its cells can hold anything."""

FORMATS, LABELS, MEANS, TRIALS, UNUSED = "formats", "labels", "means", "trials", "unused_columns"
"""Keys of `attrs`. The last lists columns that are there for programs, and are not shown to people."""
ASSUMES = "assumes"
"""A key of `attrs`. In a game with choices, it has the sentence that says so."""
SHOWN_AS = "shown_as"
"""A key of `attrs`. By a column that is there for programs, it has the column whose words people see in its place."""
CHANCE, _CHANGE, _LOSS, _CLAIMED = "chance", "change", "loss", "claimed"
_USUAL_DECIMALS = 2
SIDE_LETTERS = {1: "A", 0: "", -1: "B"}
"""How a table names a favourite."""


def declared(
    table: Table,
    chances: Iterable[str] = (),
    *,
    changes: Iterable[str] = (),
    losses: Iterable[str] = (),
    claimed: Iterable[str] = (),
    means: Sequence[str] = (),
    decimals: Mapping[str, int] | None = None,
    labels: Mapping[str, str] | None = None,
    trials: int | None = None,
) -> Table:
    """Declare how the columns read, in place, and return the table. X_low and X_high read as X does.

    `changes` and `losses` are differences of chances, with a sign and without. A `claimed` value is a chance, unless
    its row's `column` is one of the `means`. `labels` has players' words for headings and for values, and `trials`
    are those behind a simulated table. Any other number has two decimals.
    """
    kinds = {CHANCE: chances, _CHANGE: changes, _LOSS: losses, _CLAIMED: claimed}
    formats = {name: kind for kind, names in kinds.items() for name in names} | dict(decimals or {})
    table.attrs[FORMATS] = table.attrs.get(FORMATS, {}) | formats
    table.attrs[LABELS] = table.attrs.get(LABELS, {}) | dict(labels or {})
    if means:
        table.attrs[MEANS] = list(means)
    if trials:
        table.attrs[TRIALS] = trials
    return table


def of_columns(table: Table, columns: Sequence[Column], labels: Mapping[str, str]) -> Table:
    """Declare the columns of a table of odds. `labels` are those of its other columns."""
    chances = [column.name for column in columns if not column.mean]
    decimals = {column.name: 3 for column in columns if column.mean}
    titles = {column.name: column.title for column in columns}
    return declared(table, chances, decimals=decimals, labels={**titles, **labels})


def _format_of(table: "pd.DataFrame", row: Row, column: Hashable) -> str | int:
    """Return the kind of a number in a table, or for a plain one its decimals."""
    formats: Mapping[Hashable, str | int] = table.attrs.get(FORMATS, {})
    whose_interval = str(column).removesuffix("_low").removesuffix("_high")
    kind = formats.get(column, formats.get(whose_interval, _USUAL_DECIMALS))
    if kind == _CLAIMED:
        return _USUAL_DECIMALS if row.get("column") in table.attrs.get(MEANS, ()) else CHANCE
    return kind


def _chance(table: "pd.DataFrame", row: Row, column: Hashable) -> str:
    chance = row[column]
    if trials := table.attrs.get(TRIALS):
        # Every chance of the table gets the digits that so many trials support for an even one.
        _, low, high = wilson(np.array(round(chance * trials)), np.array(trials))
        return words.estimated_percent(chance, float(low), float(high), words.decimals_for(100 / trials**0.5))
    least, most = row.get(f"{column}_low", chance), row.get(f"{column}_high", chance)
    return words.estimated_percent(chance, least, most, 2) if least < most else words.exact_percent(chance)


def cell(table: "pd.DataFrame", row: Row, column: Hashable) -> str:
    """Return one value of a row of the table, as people read it."""
    value = row.get(table.attrs.get(SHOWN_AS, {}).get(column), row[column])
    if words.missing(value):
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    kind = _format_of(table, row, column)
    if isinstance(kind, int):
        return words.number(value, kind).removesuffix(".0")
    if kind == CHANCE:
        return _chance(table, row, column)
    return words.in_100(value, 2, signed=kind == _CHANGE)


def readable(table: "pd.DataFrame", most: int, only: Sequence[str] = ()) -> list[list[str]]:
    """Return the headings and the first rows, as text. Columns that hold nothing are left out.

    `only` picks some columns. The others still say how those read, as an interval does of a simulated chance.
    """
    rows = table.head(most).to_dict("records")
    columns = []
    for name in only or table.columns:
        texts = [cell(table, row, name) for row in rows]
        is_blank = bool(texts) and set(texts) <= {"", "–"}
        if not is_blank and name not in table.attrs.get(UNUSED, ()):
            columns.append([str(name), *texts])
    return [[column[line] for column in columns] for line in range(len(rows) + 1)]


def shown(row: Row, column: Column) -> tuple[str, str]:
    """Return a column of the odds and its interval, with no more digits than the interval supports."""
    value, low, high = row[column.name], row.get(f"{column.name}_low"), row.get(f"{column.name}_high")
    if low is None or high is None or row.get("method") == "exact":
        return (words.number(value, 3) if column.mean else words.exact_percent(value)), ""
    half_width = (high - low) / 2
    if column.mean:
        decimals = min(3, words.decimals_for(half_width))
        figure, least, most = words.number(value, decimals), words.number(low, decimals), words.number(high, decimals)
    else:
        decimals = words.decimals_for(100 * half_width)
        figure = words.estimated_percent(value, low, high, decimals)
        least, most = words.percent(low, decimals), words.percent(high, decimals)
    return figure, "" if words.missing(low) else f"{least} to {most}"
