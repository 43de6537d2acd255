"""Result tables as CSV, JSON, XLSX, Parquet or Markdown. Text stays text in each."""

import csv
import importlib.util
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, TextIO

from analyzer import words
from analyzer.errors import InputError
from analyzer.files import destinations
from analyzer.files.sheets import FORMULA_STARTS
from analyzer.files.text import PathLike

SUFFIXES = (".csv", ".json", ".xlsx", ".parquet", ".md")
_XLSX_ROWS, _XLSX_TEXT = 1_048_575, 32_767

Table = Any
"""A DataFrame, or one row as a mapping, which spares a single matchup the import of pandas."""


def _rows(table: Table) -> Iterator[Sequence[Any]]:
    """Python's own values, with None for the empty."""
    if isinstance(table, Mapping):
        yield [None if words.missing(value) or value == "" else value for value in table.values()]
        return
    for start in range(0, len(table), 10_000):
        part = table.iloc[start : start + 10_000].astype(object)
        yield from part.where(part.notna() & (part != ""), None).to_numpy().tolist()


def _guarded(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value


def write_csv(table: Table, file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_guarded, table))
    writer.writerows(map(_guarded, row) for row in _rows(table))


def write_json(table: Table, file: TextIO) -> None:
    names, comma = list(map(str, table)), ""
    file.write("[")
    for row in _rows(table):
        file.write(f"{comma}\n{json.dumps(dict(zip(names, row, strict=True)), ensure_ascii=False, allow_nan=False)}")
        comma = ","
    file.write("\n]\n")


def markdown_text(text: object) -> str:
    """An underscore inside a word is no emphasis, so `a_victory` stays as it is."""
    plain = " ".join(str(text).split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*\[\]|$~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", plain)


def markdown_table(lines: Iterable[Sequence[object]]) -> Iterator[str]:
    """The first line holds the headings."""
    for number, line in enumerate(lines):
        yield f"| {' | '.join('' if cell is None else markdown_text(cell) for cell in line)} |\n"
        if number == 0:
            yield "|" + " --- |" * len(line) + "\n"


def _write_markdown(table: Table, file: TextIO) -> None:
    file.writelines(markdown_table(row for part in ([list(table)], _rows(table)) for row in part))


def _write_xlsx(tables: Mapping[str, Table], path: Path) -> None:
    import xlsxwriter

    with path.open("wb") as file, xlsxwriter.Workbook(file, {"constant_memory": True}) as workbook:
        workbook.set_properties({"created": datetime(2000, 1, 1)})  # The same results give the same bytes.
        bold = workbook.add_format({"bold": True})
        for name, table in tables.items():
            sheet = workbook.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for column, heading in enumerate(map(str, table)):
                sheet.set_column(column, column, max(len(heading) + 2, 10))
                sheet.write_string(0, column, heading, bold)
            for line, row in enumerate(_rows(table), start=1):
                for column, value in enumerate(row):
                    if isinstance(value, bool):
                        sheet.write_boolean(line, column, value)
                    elif isinstance(value, int | float) and math.isfinite(value):
                        sheet.write_number(line, column, value)
                    elif value is not None and sheet.write_string(line, column, str(value)):
                        raise InputError(f"a cell of an XLSX file holds at most {_XLSX_TEXT:,} characters; use .csv")


def check(path: PathLike, inputs: Iterable[PathLike] = (), rows: int = 0) -> Path:
    target = destinations.check(path, SUFFIXES, inputs)
    if target.suffix.lower() == ".parquet" and not importlib.util.find_spec("pyarrow"):
        raise InputError(f'{path}: Parquet needs pyarrow: in the project\'s folder, run pip install ".[parquet]"')
    if target.suffix.lower() == ".xlsx" and rows > _XLSX_ROWS:
        raise InputError(f"{path}: a sheet holds {_XLSX_ROWS:,} rows, not {rows:,}; use .csv or .parquet")
    return target


def save(table: Table, path: PathLike, more: Mapping[str, Table] | None = None) -> None:
    """`more` tables become further sheets of a workbook; other formats hold one table."""
    suffix = check(path, rows=1 if isinstance(table, Mapping) else len(table)).suffix.lower()
    with destinations.atomically(path) as scratch:
        if suffix == ".xlsx":
            fitting = {name: other for name, other in (more or {}).items() if len(other) <= _XLSX_ROWS}
            _write_xlsx({"results": table, **fitting}, scratch)
        elif suffix == ".parquet":
            import pandas as pd

            pd.DataFrame([table] if isinstance(table, Mapping) else table).to_parquet(scratch, index=False)
        else:
            with scratch.open("w", encoding="utf-8", newline="") as file:
                {".csv": write_csv, ".json": write_json, ".md": _write_markdown}[suffix](table, file)
