"""From a CSV or TSV file, a workbook or a DataFrame to rows of text cells."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from analyzer import words
from analyzer.errors import InputError
from analyzer.files.text import MOST_BYTES, PathLike, decode, read_bytes

MOST_ROWS = 50_000
FORMULA_STARTS = ("=", "+", "-", "@")
_DELIMITERS = ",;\t|"
_SAMPLE_ROWS = 200
_END = "\uffff"


class Row(NamedTuple):
    line: int
    cells: list[str]


class Sheet(NamedTuple):
    """Its rows that are not empty."""

    source: str
    rows: list[Row]
    line_word: str = "line"


def as_text(value: Any) -> str:
    if words.missing(value):
        return ""
    if isinstance(value, float):  # A spreadsheet shows 15 digits, and a formula's result may be off in the 17th.
        value = float(f"{value:.15g}")
        # Never three decimals, which in text could be thousands.
        return str(int(value)) if value.is_integer() else re.sub(r"\.[0-9]{3}$", r"\g<0>0", str(value))
    return "+".join(map(str, value)) if isinstance(value, list | tuple) else str(value).strip()


def filled(source: str, rows: Iterable[Row]) -> list[Row]:
    kept = list(islice((row for row in rows if any(row.cells)), MOST_ROWS + 101))
    if len(kept) > MOST_ROWS + 100:  # Titles, headings and totals do not count.
        raise InputError(f"{source}: has over {MOST_ROWS:,} rows, which is the limit")
    return kept


def _unguarded(cell: str) -> str:
    """Without the `'` that keeps text from being a formula, or the `="007"` that keeps it from being a number."""
    cell = cell.strip()
    if cell.startswith('="') and cell.endswith('"') and cell[2:-1].isdigit():
        return cell[2:-1]
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell


def _split(text: str, delimiter: str, source: str) -> Iterator[Row]:
    reader = csv.reader(chain(io.StringIO(text), ["\n", _END]), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise InputError(f"{source}, line {line}, column {len(cells)}: a quotation mark is never closed")
            if any(cells):
                yield Row(line, [_unguarded(cell) for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{source}, line {line}: {error}") from None


def _delimited(text: str, source: str, headings_in: Callable[[list[str]], int]) -> Sheet:
    """The delimiter is the one under which a row holds the most known headings."""

    def merit(delimiter: str) -> int:
        most = 0
        try:
            for row in islice(_split(text, delimiter, source), _SAMPLE_ROWS):
                most = max(most, headings_in(row.cells))
        except InputError:
            pass  # If this delimiter wins, the full reading reports it.
        return most

    csv.field_size_limit(max(csv.field_size_limit(), MOST_BYTES))
    return Sheet(source, filled(source, _split(text, max(_DELIMITERS, key=merit), source)))


def from_file(path: PathLike, headings_in: Callable[[list[str]], int]) -> list[Sheet]:
    """What a file is follows from its content, not from its name."""
    data, source = read_bytes(path), str(path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{source}: is an old .xls or a password-protected workbook; save it as plain .xlsx or .csv")
    if data.startswith(b"PK\x03\x04"):
        from analyzer.files import workbooks

        return workbooks.read(data, source)
    return [_delimited(decode(data, source), source, headings_in)]


def from_frame(frame: Any) -> Sheet:
    """Rows are numbered from 1. Names may be the index."""
    if frame.index.name is not None and frame.index.name not in frame.columns:
        frame = frame.reset_index()
    elif frame.index.inferred_type == "string" and "name" not in map(str.lower, map(str, frame.columns)):
        frame = frame.reset_index(names="name")
    lines = chain([frame.columns], frame.itertuples(index=False))
    rows = (Row(number, [as_text(value) for value in cells]) for number, cells in enumerate(lines))
    return Sheet("the DataFrame", filled("the DataFrame", rows), "row")
