"""Result tables as CSV, JSON, XLSX, Parquet or Markdown. Text stays text in each."""

import csv
import importlib.util
import io
import json
import math
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO, TypeAlias

import numpy as np

from analyzer import words
from analyzer.errors import InputError, Where, at
from analyzer.files import destinations
from analyzer.files.sheets import FORMULA_STARTS
from analyzer.files.text import PathLike
from analyzer.wording.formats import FORMATS, cell

if TYPE_CHECKING:
    import pandas as pd
    from xlsxwriter.format import Format
    from xlsxwriter.worksheet import Worksheet

SUFFIXES = (".csv", ".json", ".xlsx", ".parquet", ".md")
_XLSX_ROWS, _XLSX_COLUMNS, _XLSX_TEXT = 1_048_575, 16_384, 32_767
_ROWS_AT_ONCE = 10_000

Results: TypeAlias = "pd.DataFrame | Mapping[str, object]"
"""A DataFrame, or one row as a mapping, which spares a single matchup the import of pandas."""


def _with_labels(table: "pd.DataFrame") -> "pd.DataFrame":
    """Return the table with one line of distinct headings, and with the labels of its rows as the first columns."""
    import pandas as pd

    # A pivot of several values has headings in several lines.
    headings = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in table.columns]
    frame = pd.DataFrame(table).set_axis(headings, axis="columns")
    labels = _labels(frame)
    frame = frame.reset_index(drop=True)
    for position, (heading, values) in enumerate(labels):
        frame.insert(position, heading, values, allow_duplicates=True)

    # The table's own columns keep their headings, and a label that has the same one gives way.
    distinct = _distinct([*headings, *(heading for heading, _ in labels)])
    of_columns, of_labels = distinct[: len(headings)], distinct[len(headings) :]
    frame = frame.set_axis([*of_labels, *of_columns], axis="columns")
    frame.attrs = table.attrs
    return frame


def _labels(frame: "pd.DataFrame") -> list[tuple[str, "pd.Index[Any]"]]:
    """Return each level of the index with its heading, but for those that only number the rows or repeat a column."""
    import pandas as pd

    labels = []
    for level, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        numbers_the_rows = name is None and (pd.api.types.is_integer_dtype(values) or values.empty)
        repeats_a_column = list(frame.columns).count(str(name)) == 1 and values.equals(pd.Index(frame[str(name)]))
        if not numbers_the_rows and not repeats_a_column:
            labels.append(("index" if name is None else str(name), values))
    return labels


def _distinct(headings: Iterable[str]) -> list[str]:
    """Return the headings with `name_2` for a second `name`, as JSON and Parquet cannot hold both."""
    found: dict[str, None] = {}
    for heading in headings:
        free, number = heading, 1
        while free in found:
            number += 1
            free = f"{heading}_{number}"
        found[free] = None
    return list(found)


def _rows(table: Results) -> Iterator[Sequence[object]]:
    """Yield each row as Python's own values, with None for the empty ones."""
    if isinstance(table, Mapping):
        yield [None if words.missing(value) or value == "" else value for value in table.values()]
        return
    for start in range(0, len(table), _ROWS_AT_ONCE):
        part = table.iloc[start : start + _ROWS_AT_ONCE].astype(object)
        yield from part.where(part.notna() & (part != ""), None).to_numpy().tolist()


# CSV and JSON


def _guarded(value: object) -> object:
    """Return a value that no spreadsheet will take for a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value


def _write_lines(headings: Iterable[object], rows: Iterable[Sequence[object]], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_guarded, headings))
    writer.writerows(map(_guarded, row) for row in rows)


def write_csv(table: Results, file: TextIO) -> None:
    _write_lines(table, _rows(table), file)


def rows_as_csv(rows: Sequence[Mapping[str, object]]) -> str:
    """Return the CSV of rows that have the same headings. It needs no pandas."""
    file = io.StringIO()
    _write_lines(rows[0], (values for row in rows for values in _rows(row)), file)
    return file.getvalue()


def _for_json(value: object) -> object:
    """Return a numpy number as Python's own, and a date, a range or the like as its text."""
    return value.item() if isinstance(value, np.number | np.bool_) else str(value)


def write_json(table: Results, file: TextIO) -> None:
    names, comma = list(map(str, table)), ""
    file.write("[")
    for row in _rows(table):
        # JSON has no infinity, so a bound that does not exist is null.
        values = (None if isinstance(value, float) and math.isinf(value) else value for value in row)
        text = json.dumps(dict(zip(names, values, strict=True)), ensure_ascii=False, allow_nan=False, default=_for_json)
        file.write(f"{comma}\n{text}")
        comma = ","
    file.write("\n]\n")


# Markdown


def markdown_text(text: object) -> str:
    """Return text that Markdown shows as it is. An underscore inside a word is no emphasis, so it needs no escape."""
    plain = " ".join(str(text).split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*\[\]|$~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", plain)


def markdown_table(lines: Iterable[Sequence[object]]) -> Iterator[str]:
    """Yield the lines of a table whose first line holds the headings."""
    for number, line in enumerate(lines):
        yield f"| {' | '.join('' if cell is None else markdown_text(cell) for cell in line)} |\n"
        if number == 0:
            yield "|" + " --- |" * len(line) + "\n"


def _rounded(number: float) -> str:
    """Return a number to four significant digits, or with all of a large whole part."""
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e15 else f"{number:.4g}"


def _write_markdown(table: Results, file: TextIO) -> None:
    """Write a table for people, with its numbers rounded: as the table declares, or else all alike."""
    names = [str(name) for name in table]
    declared = getattr(table, "attrs", {}).get(FORMATS, {})

    def line(values: Sequence[object]) -> Iterator[object]:
        row = dict(zip(names, values, strict=True))
        for name, value in row.items():
            if not isinstance(value, float):
                yield value
            elif not isinstance(table, Mapping) and name.removesuffix("_low").removesuffix("_high") in declared:
                yield cell(table, row, name)
            else:
                yield _rounded(value)

    file.writelines(markdown_table(chain([names], (list(line(values)) for values in _rows(table)))))


# XLSX and Parquet


def _write_text(sheet: "Worksheet", line: int, column: int, text: str, style: "Format | None" = None) -> None:
    if len(text) > _XLSX_TEXT:
        raise InputError(f"a cell of an XLSX file holds at most {_XLSX_TEXT:,} characters", advice="use .csv")
    sheet.write_string(line, column, text, style)


def _fill_sheet(sheet: "Worksheet", table: Results, heading_style: "Format") -> None:
    width = len(list(table))
    if width > _XLSX_COLUMNS:
        raise InputError(f"a sheet holds {_XLSX_COLUMNS:,} columns, not {width:,}", advice="use .csv or .parquet")
    sheet.freeze_panes(1, 0)
    for column, heading in enumerate(map(str, table)):
        sheet.set_column(column, column, max(len(heading) + 2, 10))
        _write_text(sheet, 0, column, heading, heading_style)
    for line, row in enumerate(_rows(table), start=1):
        for column, value in enumerate(row):
            if isinstance(value, bool):
                sheet.write_boolean(line, column, value)
            elif isinstance(value, int | float) and math.isfinite(value):  # A sheet has no infinity but the text "inf".
                sheet.write_number(line, column, value)
            elif value is not None:
                _write_text(sheet, line, column, str(value))


def _as_sheets(tables: Mapping[str, "pd.DataFrame"]) -> Iterator[tuple[str, "pd.DataFrame"]]:
    """Yield each sheet with its name. A table that is too long for the sheet `NAME` goes on in `NAME 2`."""
    for name, table in tables.items():
        labelled = _with_labels(table)
        for part, start in enumerate(range(0, len(table) or 1, _XLSX_ROWS), start=1):
            yield name if part == 1 else f"{name} {part}", labelled.iloc[start : start + _XLSX_ROWS]


class _Packed(io.BytesIO):
    """A file in memory that stays open. After a failure, XlsxWriter's zip archive still writes its ending there."""

    def close(self) -> None:
        pass


def _write_xlsx(tables: Mapping[str, Results], path: Path) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError, FileSizeError

    packed = _Packed()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as parts:
        workbook = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": parts})
        workbook.set_properties({"created": datetime(2000, 1, 1)})  # The same results give the same bytes.
        bold = workbook.add_format({"bold": True})
        for name, table in tables.items():
            _fill_sheet(workbook.add_worksheet(name), table, bold)
        try:
            workbook.close()
        except FileCreateError as error:
            (cause,) = error.args
            raise cause from None
        except FileSizeError:
            raise InputError("that is too much for an XLSX file", advice="use .csv or .parquet") from None
    path.write_bytes(packed.getbuffer())


def _write_parquet(table: Results, path: Path) -> None:
    import pandas as pd

    frame = pd.DataFrame([table] if isinstance(table, Mapping) else table)
    for heading in list(frame):
        # A column there has one plain type, which numbers beside a pivot's "All" lack, as do the ranges of `pd.cut`.
        values = frame[heading]
        if isinstance(values.dtype, pd.CategoricalDtype):
            values = values.astype(object)
        if pd.api.types.infer_dtype(values) in ("mixed", "mixed-integer", "interval"):
            frame[heading] = values.map(str, na_action="ignore")
    frame.to_parquet(path, index=False)


# Any format


def check(path: PathLike, inputs: Iterable[PathLike] = (), rows: int = 0) -> Path:
    """Return the file to write, having found before the work starts whether it can take so many rows."""
    target = destinations.check(path, SUFFIXES, inputs)
    with at(Where(file=str(path))):
        if target.suffix.lower() == ".parquet" and not importlib.util.find_spec("pyarrow"):
            raise InputError('Parquet needs pyarrow: in the project\'s folder, run pip install ".[parquet]"')
        if target.suffix.lower() == ".xlsx" and rows > _XLSX_ROWS:
            raise InputError(f"a sheet holds {_XLSX_ROWS:,} rows, not {rows:,}", advice="use .csv or .parquet")
    return target


def save(table: Results, path: PathLike, more: Mapping[str, "pd.DataFrame"] | None = None) -> None:
    """Write a table in the format of the file's suffix. `more` tables become further sheets of a workbook."""
    suffix = check(path, rows=1 if isinstance(table, Mapping) else len(table)).suffix.lower()
    if not isinstance(table, Mapping):
        table = _with_labels(table)
    with destinations.atomically(path) as scratch:
        if suffix == ".xlsx":
            with at(Where(file=str(path))):
                _write_xlsx({"results": table, **dict(_as_sheets(more or {}))}, scratch)
        elif suffix == ".parquet":
            _write_parquet(table, scratch)
        else:
            write = {".csv": write_csv, ".json": write_json, ".md": _write_markdown}[suffix]
            with scratch.open("w", encoding="utf-8", newline="") as file:
                write(table, file)
