"""Finding the tables in a file or a DataFrame: each a row of headings, and the rows under it."""

import os
import re
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, NamedTuple, cast

from analyzer import words
from analyzer.errors import InputError, Where, quote, warn
from analyzer.files import delimited, sheets
from analyzer.files.headings import FIGHTERS, TRAITS, WEAPONS, Vocabulary
from analyzer.files.layouts import Layout, layout_of
from analyzer.files.sheets import Row, Sheet
from analyzer.files.text import PathLike, decode, read_bytes

if TYPE_CHECKING:
    import pandas as pd

_SAMPLE = 2000
_ZIP = b"PK\x03\x04"
_RULED_LINE = re.compile(r"[-:=+ ]*---[-:=+ ]*")
_MOST_WARNINGS = 10
_OTHER_FORMATS = {
    r"\xd0\xcf\x11\xe0": "an old .xls or a password-protected workbook",
    r"PK\x03\x04.{26}[^/\0]*\.(?:cat|gst|ros)": "packed XML, a BattleScribe file",
    r"\s*<.*<catalogue\b.*battle[Ss]cribe": "XML, a BattleScribe catalogue",
    r"\s*<.*battle[Ss]cribe": "XML, a BattleScribe roster or game system",
    r"(?i)\s*<(?:!doctype html|html|table)\b": "a web page",
    r"\s*<\?xml": "XML",
    r'\s*(?:\{\s*"|\[\s*[{\[])': "JSON",
    r"%PDF-": "a PDF",
}
"""What people keep their tables in besides, by how the file starts."""


class _Block(NamedTuple):
    """A table whose headings have not been looked into."""

    header: Row
    rows: list[Row]
    doubtful: bool = False


@dataclass(eq=False)
class Table:
    """A row of headings, what they mean, and the rows under them."""

    sheet: Sheet
    header: Row
    layout: Layout
    rows: list[Row]
    doubtful: bool
    """Whether it may be just the designer's notes.

    That is a table with too few core headings to be sure of, or of weapons with neither Reach nor modifier, in a file
    that has another table which is sure.
    """

    def name(self, row: Row) -> str:
        return row.own(self.layout.names) if self.layout.names >= 0 else ""

    def heading(self, index: int) -> str:
        return " ".join(self.header.own(index).split())

    def column(self, index: int) -> str:
        """Return how a message names a column."""
        return f"column {index + 1} ({self.heading(index)})" if self.heading(index) else f"column {index + 1}"

    def where(self, row: Row, index: int | None = None) -> Where:
        """Return the place of a row, or of one of its cells."""
        if index is None:
            return self.sheet.at_line(row.line)
        return self.sheet.at_line(row.line, index + 1, "" if row is self.header else self.heading(index))


def find_tables(source: object, encoding: str | None, vocabulary: Vocabulary) -> list[Table]:
    """Return the tables of a file or a DataFrame: at least one, or an InputError is raised."""
    if isinstance(source, str | os.PathLike):
        where, found = Where(file=str(source)), _sheets_in(source, encoding, vocabulary)
    elif hasattr(source, "itertuples"):  # It is a DataFrame, which is told without importing pandas.
        where, found = sheets.DATA_FRAME, [sheets.from_frame(cast("pd.DataFrame", source))]
    else:
        raise InputError(f"a roster is a file's path or a DataFrame, not {quote(source)}")
    found = [sheet for sheet in found if sheet.rows]
    if not found:
        raise InputError("is empty", where=where)
    tables = _worth_reading([table for sheet in found for table in _tables_in(sheet, vocabulary)])
    if not tables:
        raise _unknown_headings(found[0])
    if not any(table.rows or table.layout.faults for table in tables):
        raise InputError("there are headings, but no rows under them", where=tables[0].where(tables[0].header))

    for sheet in found:
        if not any(table.sheet is sheet for table in tables):
            warn(f"{sheet.where}: left out, as it has no row of headings")
    for table in tables:
        _warn_of_tables_side_by_side(table, vocabulary)
        _warn_of_swallowed_rows(table)
    return tables


# From a file to its sheets


def _sheets_in(path: PathLike, encoding: str | None, vocabulary: Vocabulary) -> list[Sheet]:
    """Return a file's sheets. What a file is follows from its content, and not from its name."""
    data, file = read_bytes(path), str(path)
    _refuse_other_formats(data[:_SAMPLE].decode("latin-1"), file)
    if data.startswith(_ZIP):
        from analyzer.files import workbooks  # It loads calamine.

        return workbooks.read(data, file)
    text = decode(data, file, encoding)
    _refuse_other_formats(text[:_SAMPLE], file)  # Again, for XML or JSON in UTF-16.
    return [delimited.read(text, file, vocabulary)]


def _refuse_other_formats(start: str, file: str) -> None:
    for pattern, what in _OTHER_FORMATS.items():
        if re.match(pattern, start, re.DOTALL):
            advice = "save or copy its table as plain .xlsx or .csv"
            raise InputError(f"is {what}", where=Where(file=file), advice=advice)


# From a sheet to its tables. `texts` are the cells of a row that are not empty.


def _tables_in(sheet: Sheet, vocabulary: Vocabulary) -> list[Table]:
    blocks: list[_Block] = []
    is_sure_of_one = False
    for row in sheet.rows:
        texts = [cell for cell in row.cells if cell]
        is_just_below_headings = bool(blocks) and not blocks[-1].rows
        both_rows = _two_rows_as_one(blocks[-1].header, row, vocabulary) if is_just_below_headings else None
        is_header = _is_later_header if is_sure_of_one else _is_first_header
        if both_rows:
            blocks[-1] = _Block(both_rows, [])
        elif is_header(texts, vocabulary):
            headings = [row.shown(column) for column in range(len(row.cells))]  # With those merged down from above.
            blocks.append(_Block(Row(row.line, headings), []))
            is_sure_of_one = True
        elif _is_doubtful_header(texts, vocabulary, first=not blocks):
            blocks.append(_Block(row, [], doubtful=True))
        elif blocks and not all(map(_RULED_LINE.fullmatch, texts)):
            blocks[-1].rows.append(row)
    return [_table(sheet, block, vocabulary) for block in blocks]


def _has_data(texts: list[str]) -> bool:
    """Return whether a row has a number, or a label such as `Points:`, which a row of headings would not."""
    return any(text[0].isdigit() or text.endswith(":") for text in texts)


def _is_first_header(texts: list[str], vocabulary: Vocabulary) -> bool:
    """Return whether a row holds the first headings. Anything may stand above them: a title, `Points: 500`, a date."""
    core = vocabulary.count_core(texts)
    if core >= 3 or core == len(texts) == 2:
        return True
    if _has_data(texts):
        return False
    return core == 2 or (core == 1 and any(map(vocabulary.is_misspelt, texts)))


def _is_later_header(texts: list[str], vocabulary: Vocabulary) -> bool:
    """Return whether a row begins another table. Once one has begun, only a row that could hardly be data does."""
    if any(text[0].isdigit() and not vocabulary.is_core(text) for text in texts):
        return False
    core = vocabulary.count_core(texts)
    return core >= 2 and core > len(texts) / 2 and any(map(vocabulary.is_name, texts))


def _is_doubtful_header(texts: list[str], vocabulary: Vocabulary, *, first: bool) -> bool:
    """Return whether a row has a heading of names and another that we know. Below a table, the names are of gear."""
    known = vocabulary.count_known(texts)
    if _has_data(texts) or known < 2:
        return False
    if first:
        return any(vocabulary.is_name(text) or vocabulary.names_traits(text) for text in texts)
    names_weapons = vocabulary.core(WEAPONS, texts[0]) == "name" and vocabulary.core(FIGHTERS, texts[0]) != "name"
    return (names_weapons or vocabulary.names_traits(texts[0])) and known > len(texts) / 2


def _two_rows_as_one(header: Row, row: Row, vocabulary: Vocabulary) -> Row | None:
    """Return headings that stand in two rows: `Name` merged down both, and beside it `Stats` over `F` and `B`."""
    if not any(map(vocabulary.is_name, row.merged.values())):
        return None
    headings = [
        lower if vocabulary.is_known(lower) and not vocabulary.is_known(upper) else upper
        for upper, lower in zip_longest(header.cells, row.cells, fillvalue="")
    ]
    return Row(row.line, headings) if headings != header.cells else None


def _table(sheet: Sheet, block: _Block, vocabulary: Vocabulary) -> Table:
    layout = layout_of(block.header.cells, vocabulary, block.rows, str(sheet.where))
    melee_stats = vocabulary.own_stats or ("reach", "modifier")
    may_be_ranged_weapons = layout.kind == WEAPONS and layout.core.isdisjoint(melee_stats)
    return Table(sheet, block.header, layout, block.rows, block.doubtful or may_be_ranged_weapons)


def _worth_reading(tables: list[Table]) -> list[Table]:
    """Return the tables of one file that are to be read. If none is sure, all of them are taken as sure."""
    if all(table.doubtful for table in tables):
        return [replace(table, doubtful=False) for table in tables]
    # A doubtful table of people, such as who has which skill, would list them a second time.
    return [table for table in tables if not table.doubtful or (table.rows and table.layout.kind in (WEAPONS, TRAITS))]


# What is said of a file's shape


def _could_stand_alone(headings: list[str], vocabulary: Vocabulary) -> bool:
    if vocabulary.count_known(headings) < 2:
        return False
    layout = layout_of(headings, vocabulary)
    if layout.kind == WEAPONS and not layout.core:
        return False
    if layout.kind == TRAITS and layout.core <= {"points"}:
        return False
    return not layout.faults


def _warn_of_tables_side_by_side(table: Table, vocabulary: Vocabulary) -> None:
    headings = table.header.cells
    for column in range(1, len(headings) - 1):
        is_last_of_a_gap = not headings[column] and headings[column + 1]
        if not is_last_of_a_gap or any(row.own(column) for row in table.rows):
            continue
        if _could_stand_alone(headings[:column], vocabulary) and _could_stand_alone(headings[column:], vocabulary):
            warn(
                f"{table.where(table.header, column)}: this empty column may be a spacer, or part two tables. They "
                "were read as one; to part them, put the second below the first, or in a sheet or file of its own"
            )
            return


def _warn_of_swallowed_rows(table: Table) -> None:
    """Warn of a cell that holds whole rows, since two stray quotation marks make one cell of all between them."""
    delimiter = table.sheet.delimiter
    if not delimiter:
        return
    delimiters_in_a_row = max(len(table.header.cells) - 1, 1)
    swallowing = (
        (row, column)
        for row in table.rows
        for column, cell in enumerate(row.cells)
        if "\n" in cell and cell.count(delimiter) >= delimiters_in_a_row
    )
    for row, column in islice(swallowing, _MOST_WARNINGS):
        what = "name" if column == table.layout.names else "cell"
        warn(
            f"{table.where(row, column)}: the {what} {quote(row.cells[column])} holds whole rows, which were not read; "
            "look for a stray quotation mark"
        )


def _unknown_headings(sheet: Sheet) -> InputError:
    """Return the error for a sheet with no table. It quotes the first of the fullest rows as the headings."""
    row = max(sheet.rows[:20], key=lambda row: sum(map(bool, row.cells)))
    headings = [cell for cell in row.cells if cell]
    cause = f"these are headings that we do not know: {words.listed(map(quote, headings), 12)}"
    if len(headings) == 1 and re.search(r"[,;|\t]", headings[0]):
        advice = "they all stand in one cell, so split each row into columns"
    else:
        advice = (
            "a roster has 'name' and some of 'fightin', 'body' and 'weapons'; of 'strength', 'agility' and 'unarmed'; "
            "of 'reach' and 'modifier'; or of 'when' and the effects"
        )
    return InputError(cause, where=sheet.at_line(row.line), advice=advice)
