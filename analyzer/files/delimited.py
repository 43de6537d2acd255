"""CSV and TSV: text whose cells are parted by a delimiter."""

import csv
import io
from collections.abc import Iterator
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
                where = Where(file=source, line=line, column=len(cells))
                raise InputError("a quotation mark is never closed", where=where)
            if any(cells):
                yield Row(line, [_unguarded(cell) for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(str(error), where=Where(file=source, line=line)) from None


def read(text: str, source: str, vocabulary: Vocabulary) -> Sheet:
    """The delimiter is the one under which a row holds the most known headings, or else the most cells."""

    def merit(delimiter: str) -> tuple[int, int, int]:
        most = (0, 0, 0)
        try:
            for row in islice(_split(text, delimiter, source), _SAMPLE_ROWS):
                known = vocabulary.count_known(row.cells)
                most = max(most, (vocabulary.count_core(row.cells), known, 0 if known else len(row.cells)))
        except InputError:
            pass  # If this delimiter wins, the full reading reports it.
        return most

    csv.field_size_limit(max(csv.field_size_limit(), MOST_BYTES))
    delimiter = max(_DELIMITERS, key=merit)
    place = Where(file=source)
    return Sheet(place, filled(place, _split(text, delimiter, source)), delimiter=delimiter)
