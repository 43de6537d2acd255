"""CSV and TSV: text whose cells are parted by a delimiter."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from analyzer.errors import InputError, Where
from analyzer.files.headings import Vocabulary
from analyzer.files.sheets import FORMULA_STARTS, Row, Sheet, filled
from analyzer.files.text import MOST_BYTES

_DELIMITERS = ",;\t|"
_SAMPLE_ROWS = 200
_END = "\uffff"
"""Put after the last line. It ends up inside a cell only if a quotation mark is left open."""


def _unguarded(cell: str) -> str:
    """Return a cell without the `'` that keeps it from being a formula, or the `="007"` that keeps it text."""
    cell = cell.strip()
    if cell.startswith('="') and cell.endswith('"') and cell[2:-1].isdigit():
        return cell[2:-1]
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell


def _split(text: str, delimiter: str, file: str) -> Iterator[Row]:
    """Yield the rows that are not empty, each with the line on which it begins."""
    reader = csv.reader(chain(io.StringIO(text), ["\n", _END]), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                where = Where(file=file, line=line, column=len(cells))
                raise InputError("a quotation mark is never closed", where=where)
            if any(cells):
                yield Row(line, [_unguarded(cell) for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(str(error), where=Where(file=file, line=line)) from None


def _merit(text: str, delimiter: str, vocabulary: Vocabulary) -> tuple[int, int, int]:
    """Return how well a delimiter suits its best row, by core headings, known ones, and failing those by cells."""
    best = (0, 0, 0)
    with suppress(InputError):  # If this delimiter wins, the full reading reports it.
        for row in islice(_split(text, delimiter, ""), _SAMPLE_ROWS):
            known = vocabulary.count_known(row.cells)
            best = max(best, (vocabulary.count_core(row.cells), known, 0 if known else len(row.cells)))
    return best


def read(text: str, file: str, vocabulary: Vocabulary) -> Sheet:
    """Return a text's rows, split at the delimiter under which a row holds the most headings that we know."""
    csv.field_size_limit(max(csv.field_size_limit(), MOST_BYTES))
    delimiter = max(_DELIMITERS, key=lambda delimiter: _merit(text, delimiter, vocabulary))
    where = Where(file=file)
    return Sheet(where, filled(where, _split(text, delimiter, file)), delimiter=delimiter)
