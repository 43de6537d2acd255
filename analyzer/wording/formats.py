"""How the numbers of a table read. Whoever makes a table declares that, and it travels in the table's `attrs`."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from analyzer import words
from analyzer.model.columns import Column
from analyzer.study.intervals import wilson

if TYPE_CHECKING:
    import pandas as pd

Table = TypeVar("Table", bound="pd.DataFrame")

FORMATS, LABELS, MEANS, TRIALS, UNUSED = "formats", "labels", "means", "trials", "unused_columns"
"""Keys of `attrs`. The last lists columns that are there for programs, and are not shown to people."""
CHANCE, _CHANGE, _LOSS, _CLAIMED = "chance", "change", "loss", "claimed"
SIDE_LETTERS = {1: "A", 0: "", -1: "B"}
"""How a table names a favourite."""


def declared(
    table: Table,
    chances: Iterable[str] = (),
    *,
    changes: Iterable[str] = (),
    losses: Iterable[str] = (),
    claimed: Iterable[str] = (),
    means: Iterable[str] = (),
    decimals: Mapping[str, int] | None = None,
    labels: Mapping[str, str] | None = None,
    trials: int | None = None,
) -> Table:
    """The table, with these declared in place. The ends of an interval, X_low and X_high, read as X does.

    `changes` and `losses` are differences of chances, with a sign and without. A `claimed` value is a chance, unless
    its row's `column` is one of the `means`. `labels` has players' words for headings and for values, and `trials`
    are those behind a simulated table. Any other number has two decimals.
    """
    kinds = {CHANCE: chances, _CHANGE: changes, _LOSS: losses, _CLAIMED: claimed}
    formats = {name: kind for kind, names in kinds.items() for name in names} | dict(decimals or {})
    table.attrs[FORMATS] = table.attrs.get(FORMATS, {}) | formats
    table.attrs[LABELS] = table.attrs.get(LABELS, {}) | dict(labels or {})
    table.attrs |= {name: value for name, value in ((MEANS, list(means)), (TRIALS, trials)) if value}
    return table


def of_columns(table: Table, columns: Iterable[Column], labels: Mapping[str, str]) -> Table:
    """For a table of odds. `labels` are those of its other columns."""
    columns = list(columns)
    chances, means = ([one.name for one in columns if bool(one.mean) == mean] for mean in (False, True))
    told = {column.name: column.title for column in columns}
    return declared(table, chances, decimals=dict.fromkeys(means, 3), labels={**told, **labels})


def _estimate(share: float, trials: int) -> str:
    """With the digits that so many trials support for any chance."""
    _, low, high = wilson(np.array(round(share * trials)), np.array(trials))
    return words.estimated_percent(share, float(low), float(high), words.decimals_for(100 / trials**0.5))


def cell(table: "pd.DataFrame", row: Mapping[Any, Any], column: Any) -> str:
    """One value of a row of the table, as people read it."""
    value, formats = row[column], table.attrs.get(FORMATS, {})
    if words.missing(value):
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    kind = formats.get(column, formats.get(str(column).removesuffix("_low").removesuffix("_high"), 2))
    if kind == _CLAIMED:
        kind = 2 if row.get("column") in table.attrs.get(MEANS, ()) else CHANCE
    if kind == CHANCE:
        low, high = row.get(f"{column}_low", value), row.get(f"{column}_high", value)
        if trials := table.attrs.get(TRIALS):
            return _estimate(value, trials)
        return words.estimated_percent(value, low, high, 2) if low < high else words.exact_percent(value)
    if kind in (_CHANGE, _LOSS):
        return words.in_100(value, 2, signed=kind == _CHANGE)
    return words.number(value, kind).removesuffix(".0")


def readable(table: "pd.DataFrame", most: int) -> list[list[str]]:
    """The headings and the first rows, as text. Columns that hold nothing are left out."""
    rows = table.head(most).to_dict("records")
    used = [name for name in table.columns if name not in table.attrs.get(UNUSED, ())]
    columns = [name for name in used if not rows or any(cell(table, row, name) not in ("", "–") for row in rows)]
    return [list(map(str, columns)), *([cell(table, row, name) for name in columns] for row in rows)]


def shown(row: Mapping[Any, Any], column: Column) -> tuple[str, str]:
    """A column's value and its interval, with no more digits than the interval supports."""
    value, low, high = row[column.name], row.get(f"{column.name}_low"), row.get(f"{column.name}_high")
    if low is None or high is None or row.get("method") == "exact":
        return (words.number(value, 3) if column.mean else words.exact_percent(value)), ""
    if column.mean:
        decimals = min(3, words.decimals_for((high - low) / 2))
        value, low, high = (words.number(number, decimals) for number in (value, low, high))
    else:
        decimals = words.decimals_for((high - low) * 50)
        value = words.estimated_percent(value, low, high, decimals)
        low, high = words.percent(low, decimals), words.percent(high, decimals)
    return value, "" if low == "–" else f"{low} to {high}"
