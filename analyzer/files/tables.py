"""Finding the tables in a file or a DataFrame: each a row of headings, and the rows under it."""

import os
import re
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest
from typing import Any

from analyzer.errors import InputError, quote, warn
from analyzer.files import delimited, sheets
from analyzer.files.headings import TRAITS, WEAPONS, Vocabulary
from analyzer.files.layouts import Layout, layout_of
from analyzer.files.sheets import Row, Sheet
from analyzer.files.text import PathLike, decode, read_bytes

_RULED_LINE = re.compile(r"[-:=+ ]*---[-:=+ ]*")
_MOST_WARNINGS = 10


@dataclass(eq=False)
class Table:
    sheet: Sheet
    header: Row
    layout: Layout
    rows: list[Row] = field(default_factory=list)
    doubtful: bool = False
    """Whether it may be just the designer's notes.

    That is a table with too few core headings to be sure of, or of weapons with neither Reach nor modifier, in a file
    that has another table which is sure.
    """

    def name(self, row: Row) -> str:
        return row.own(self.layout.names) if self.layout.names >= 0 else ""

    def heading(self, column: int) -> str:
        return " ".join(self.header.own(column).split())

    def place(self, row: Row, column: int | None = None) -> str:
        place = f"{self.sheet.source}, {self.sheet.line_word} {row.line}"
        if column is None:
            return place
        if row is self.header or not self.heading(column):
            return f"{place}, column {column + 1}"
        return f"{place}, column {column + 1} ({self.heading(column)})"


def _sheets_in(path: PathLike, encoding: str | None, vocabulary: Vocabulary) -> list[Sheet]:
    """What a file is follows from its content, not from its name."""
    data, source = read_bytes(path), str(path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{source}: is an old .xls or a password-protected workbook; save it as plain .xlsx or .csv")
    if data.startswith(b"PK\x03\x04"):
        from analyzer.files import workbooks  # It loads calamine.

        return workbooks.read(data, source)
    return [delimited.read(decode(data, source, encoding), source, vocabulary)]


def _is_first_header(texts: list[str], vocabulary: Vocabulary) -> bool:
    """Anything may stand above it: a title, `Points: 500`, a date."""
    known = vocabulary.count_core(texts)
    if known >= 3 or known == len(texts) == 2:
        return True
    if any(text[0].isdigit() or text.endswith(":") for text in texts):
        return False
    return known == 2 or (known == 1 and any(map(vocabulary.is_misspelt, texts)))


def _is_later_header(texts: list[str], vocabulary: Vocabulary) -> bool:
    """Once a table has begun, only a row that could hardly be data starts another."""
    if any(text[0].isdigit() and not vocabulary.is_core(text) for text in texts):
        return False
    known = vocabulary.count_core(texts)
    return known >= 2 and known > len(texts) / 2 and any(map(vocabulary.is_name, texts))


def _is_doubtful_header(texts: list[str], vocabulary: Vocabulary, *, first: bool) -> bool:
    """A name and some other heading that we know. Below another table, it has to be a trait's name."""
    if any(text[0].isdigit() or text.endswith(":") for text in texts) or vocabulary.count_known(texts) < 2:
        return False
    if first:
        return any(vocabulary.is_name(text) or vocabulary.names_traits(text) for text in texts)
    return vocabulary.names_traits(texts[0]) and vocabulary.count_known(texts) > len(texts) / 2


def _as_header(row: Row) -> Row:
    """With the headings that are merged down from the row above."""
    return Row(row.line, [row.shown(column) for column in range(len(row.cells))])


def _two_rows_as_one(header: Row, row: Row, vocabulary: Vocabulary) -> Row | None:
    """Headings in two rows: `Name` merged down both, and beside it `Stats` over `F` and `B`."""
    if not any(map(vocabulary.is_name, row.merged.values())):
        return None
    pairs, is_known = zip_longest(header.cells, row.cells, fillvalue=""), vocabulary.is_known
    cells = [lower if is_known(lower) and not is_known(upper) else upper for upper, lower in pairs]
    return Row(row.line, cells) if cells != header.cells else None


def _tables_in(sheet: Sheet, vocabulary: Vocabulary) -> list[Table]:
    tables: list[Table] = []
    is_sure_of_one = False
    for row in sheet.rows:
        texts = [cell for cell in row.cells if cell]
        if tables and not tables[-1].rows and (header := _two_rows_as_one(tables[-1].header, row, vocabulary)):
            tables[-1] = Table(sheet, header, layout_of(header.cells, vocabulary))
        elif _is_later_header(texts, vocabulary) if is_sure_of_one else _is_first_header(texts, vocabulary):
            header, is_sure_of_one = _as_header(row), True
            layout = layout_of(header.cells, vocabulary)
            may_be_ranged_weapons = layout.kind == WEAPONS and not layout.core & {"reach", "modifier"}
            tables.append(Table(sheet, header, layout, doubtful=may_be_ranged_weapons))
        elif _is_doubtful_header(texts, vocabulary, first=not tables):
            tables.append(Table(sheet, row, layout_of(row.cells, vocabulary), doubtful=True))
        elif tables and not all(map(_RULED_LINE.fullmatch, texts)):
            tables[-1].rows.append(row)
    return tables


def _tables_of_a_file(found: list[Sheet], vocabulary: Vocabulary) -> list[Table]:
    tables = [table for sheet in found for table in _tables_in(sheet, vocabulary)]
    if all(table.doubtful for table in tables):
        return [replace(table, doubtful=False) for table in tables]
    # A doubtful table of people, such as who has which skill, would list them a second time.
    return [table for table in tables if not table.doubtful or (table.rows and table.layout.kind in (WEAPONS, TRAITS))]


def _could_stand_alone(cells: list[str], vocabulary: Vocabulary) -> bool:
    if vocabulary.count_known(cells) < 2:
        return False
    layout = layout_of(cells, vocabulary)
    if layout.kind == WEAPONS and not layout.core:
        return False
    if layout.kind == TRAITS and layout.core <= {"points"}:
        return False
    return not layout.faults


def _warn_of_tables_side_by_side(table: Table, vocabulary: Vocabulary) -> None:
    cells = table.header.cells
    for column in range(1, len(cells) - 1):
        if cells[column] or not cells[column + 1] or any(row.own(column) for row in table.rows):
            continue
        if _could_stand_alone(cells[:column], vocabulary) and _could_stand_alone(cells[column:], vocabulary):
            warn(
                f"{table.place(table.header, column)}: this empty column may be a spacer, or part two tables. They "
                "were read as one; to part them, put the second below the first, or in a sheet or file of its own"
            )
            return


def _warn_of_swallowed_rows(table: Table) -> None:
    """Two stray quotation marks make one cell of everything between them."""
    delimiter, in_a_row = table.sheet.delimiter, max(len(table.header.cells) - 1, 1)
    swallowing = (
        (row, column)
        for row in table.rows
        for column, cell in enumerate(row.cells)
        if delimiter and "\n" in cell and cell.count(delimiter) >= in_a_row
    )
    for row, column in islice(swallowing, _MOST_WARNINGS):
        what = "name" if column == table.layout.names else "cell"
        warn(
            f"{table.place(row, column)}: the {what} {quote(row.cells[column])} holds whole rows, which were not read; "
            "look for a stray quotation mark"
        )


def find_tables(source: Any, encoding: str | None, vocabulary: Vocabulary) -> list[Table]:
    if isinstance(source, str | os.PathLike):
        found = _sheets_in(source, encoding, vocabulary)
    elif hasattr(source, "itertuples"):
        found, source = [sheets.from_frame(source)], "the DataFrame"
    else:
        raise InputError(f"a roster is a file's path or a DataFrame, not {quote(source)}")
    found = [sheet for sheet in found if sheet.rows]
    tables = _tables_of_a_file(found, vocabulary)
    if not found:
        raise InputError(f"{source}: is empty")
    if not tables:
        raise InputError(
            f"{source}: no row of headings was found. A roster has 'name' and some of 'fightin', 'body' and 'weapons'; "
            "of 'strength', 'agility' and 'unarmed'; of 'reach' and 'modifier'; or of 'when' and the effects"
        )
    if not any(table.rows or table.layout.faults for table in tables):
        raise InputError(f"{tables[0].place(tables[0].header)}: there are headings, but no rows under them")
    for sheet in found:
        if not any(table.sheet is sheet for table in tables):
            warn(f"{sheet.source}: left out, as it has no row of headings")
    for table in tables:
        _warn_of_tables_side_by_side(table, vocabulary)
        _warn_of_swallowed_rows(table)
    return tables
