"""Finding the tables in a file or a DataFrame: each a row of headings, and the rows under it."""

import os
import re
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from analyzer import words
from analyzer.errors import InputError, Where, quote, warn
from analyzer.files import delimited, sheets
from analyzer.files.headings import FIGHTERS, TRAITS, WEAPONS, Vocabulary
from analyzer.files.layouts import Layout, layout_of
from analyzer.files.sheets import Row, Sheet
from analyzer.files.text import PathLike, decode, read_bytes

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
        return f"column {index + 1} ({self.heading(index)})" if self.heading(index) else f"column {index + 1}"

    def place(self, row: Row, index: int | None = None) -> Where:
        """Return the place of a row, or of one of its cells."""
        if index is None:
            return self.sheet.at_line(row.line)
        return self.sheet.at_line(row.line, index + 1, "" if row is self.header else self.heading(index))


def _refuse_other_formats(start: str, source: str) -> None:
    for pattern, what in _OTHER_FORMATS.items():
        if re.match(pattern, start, re.DOTALL):
            raise InputError(f"{source}: is {what}; save or copy its table as plain .xlsx or .csv")


def _sheets_in(path: PathLike, encoding: str | None, vocabulary: Vocabulary) -> list[Sheet]:
    """What a file is follows from its content, not from its name."""
    data, source = read_bytes(path), str(path)
    _refuse_other_formats(data[:2000].decode("latin-1"), source)
    if data.startswith(b"PK\x03\x04"):
        from analyzer.files import workbooks  # It loads calamine.

        return workbooks.read(data, source)
    text = decode(data, source, encoding)
    _refuse_other_formats(text[:2000], source)
    return [delimited.read(text, source, vocabulary)]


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
    """A name and some other heading that we know. Below another table, it has to be a trait's or a weapon's."""
    if any(text[0].isdigit() or text.endswith(":") for text in texts) or vocabulary.count_known(texts) < 2:
        return False
    if first:
        return any(vocabulary.is_name(text) or vocabulary.names_traits(text) for text in texts)
    names_weapons = vocabulary.core(WEAPONS, texts[0]) == "name" != vocabulary.core(FIGHTERS, texts[0])
    return (names_weapons or vocabulary.names_traits(texts[0])) and vocabulary.count_known(texts) > len(texts) / 2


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


def _table(sheet: Sheet, block: _Block, vocabulary: Vocabulary) -> Table:
    layout = layout_of(block.header.cells, vocabulary, block.rows, str(sheet.place))
    may_be_ranged_weapons = layout.kind == WEAPONS and not layout.core & set(
        vocabulary.own_stats or ("reach", "modifier")
    )
    return Table(sheet, block.header, layout, block.rows, block.doubtful or may_be_ranged_weapons)


def _tables_in(sheet: Sheet, vocabulary: Vocabulary) -> list[Table]:
    blocks: list[_Block] = []
    is_sure_of_one = False
    for row in sheet.rows:
        texts = [cell for cell in row.cells if cell]
        if blocks and not blocks[-1].rows and (header := _two_rows_as_one(blocks[-1].header, row, vocabulary)):
            blocks[-1] = _Block(header, [])
        elif _is_later_header(texts, vocabulary) if is_sure_of_one else _is_first_header(texts, vocabulary):
            blocks.append(_Block(_as_header(row), []))
            is_sure_of_one = True
        elif _is_doubtful_header(texts, vocabulary, first=not blocks):
            blocks.append(_Block(row, [], doubtful=True))
        elif blocks and not all(map(_RULED_LINE.fullmatch, texts)):
            blocks[-1].rows.append(row)
    return [_table(sheet, block, vocabulary) for block in blocks]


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


def _unknown_headings(sheet: Sheet) -> InputError:
    """The first of the fullest rows is the likeliest to hold them."""
    row = max(sheet.rows[:20], key=lambda row: sum(map(bool, row.cells)))
    headings = [quote(cell) for cell in row.cells if cell]
    said = f"{sheet.place}, {sheet.line_word} {row.line}: these are headings that we do not know: "
    said += words.listed(headings, 12)
    if len(headings) == 1 and re.search(r"[,;|\t]", headings[0]):
        return InputError(f"{said}. They all stand in one cell, so split each row into columns")
    return InputError(
        f"{said}. A roster has 'name' and some of 'fightin', 'body' and 'weapons'; of 'strength', 'agility' and "
        "'unarmed'; of 'reach' and 'modifier'; or of 'when' and the effects"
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
        raise _unknown_headings(found[0])
    if not any(table.rows or table.layout.faults for table in tables):
        raise InputError(f"{tables[0].place(tables[0].header)}: there are headings, but no rows under them")
    for sheet in found:
        if not any(table.sheet is sheet for table in tables):
            warn(f"{sheet.place}: left out, as it has no row of headings")
    for table in tables:
        _warn_of_tables_side_by_side(table, vocabulary)
        _warn_of_swallowed_rows(table)
    return tables
