"""Whether a column's cells fit its heading, which tells our columns from those that are the designer's own."""

import re
from collections.abc import Iterator
from typing import Any

from analyzer.errors import InputError, nearest, quote, unknown
from analyzer.files import cells
from analyzer.files.cells import NearMiss
from analyzer.files.headings import COUNT, FIGHTERS, GANG, WEAPONS, Column
from analyzer.files.sheets import Row
from analyzer.files.tables import Table
from analyzer.model.fields import key
from analyzer.model.gear import Names


def _listed(section: str, cell: str, names: Names) -> list[str]:
    known = names[section]
    listed = cells.names(cell, known)
    for name in (name for name in listed if name not in known):
        if not known:
            raise InputError(f"{quote(cell)} is listed, but this game defines no {section}")
        error = unknown(section.removesuffix("s"), name, known)
        raise NearMiss(str(error)) if any(nearest(one, known, cutoff=0.75) for one in listed) else error
    return listed


def value(column: Column, cell: str, names: Names) -> Any:
    cells.check_not_broken(cell)
    return _listed(column.lists, cell, names) if column.lists else column.notation(column.setting.kind, cell)


def _misfit(column: Column, cell: str, names: Names) -> InputError | None:
    """Why a cell does not fit, unless it is a near miss."""
    try:
        value(column, cell, names)
    except InputError as error:
        return None if isinstance(error, NearMiss) else error
    return None


def is_for_bare_hands(table: Table, row: Row) -> bool:
    return table.layout.kind == WEAPONS and key(table.name(row)) in table.layout.vocabulary.sections[WEAPONS].reserved


def _filled(table: Table, index: int) -> dict[str, Row]:
    """The distinct cells of a column that say something of somebody, each with its first row."""
    filled: dict[str, Row] = {}
    for row in table.rows:
        name, cell = table.name(row), row.shown(index)
        if cell in filled or cells.is_nothing(cell):
            continue
        if name and not cells.says_total(name) and not is_for_bare_hands(table, row):
            filled[cell] = row
    return filled


def some_cell_fits(table: Table, index: int, column: Column, names: Names) -> bool:
    """Or nearly fits."""
    texts = (text for cell in _filled(table, index) for text in (cell, cells.without_remark(cell)))
    return any(_misfit(column, text, names) is None for text in texts)


def changes_the_game(table: Table, names: Names) -> bool:
    """Whether a table of gear names a weapon that exists, or gives some trait an effect."""
    if table.layout.kind == WEAPONS:
        return any(key(table.name(row)) in names[WEAPONS] for row in table.rows)
    columns = {**table.layout.columns, **table.layout.misspelt}
    effects = {index: column for index, column in columns.items() if column.field not in ("name", "when", "points")}
    return any(some_cell_fits(table, index, column, names) for index, column in effects.items())


def why_left_out(table: Table, index: int, names: Names) -> str | None:
    """An extra column is the designer's own if none of its filled cells fits, or nearly fits."""
    column = table.layout.columns[index]
    if column.field == COUNT:
        return None if table.layout.giving(GANG) else "it counts fighters in a gang, but there is no Gang column"
    if not column.extra or some_cell_fits(table, index, column, names):
        return None
    for cell, row in _filled(table, index).items():
        return f"{table.sheet.line_word} {row.line}: {_misfit(column, cell, names)}, and no other cell fits either"
    return None


def doubtful_cells(table: Table, index: int) -> Iterator[tuple[Row, str]]:
    """In a column of a designer's own stat, those that the other cells show to be meant otherwise, with the cause."""
    column, filled = table.layout.columns[index], _filled(table, index)
    if column.field not in table.layout.vocabulary.own_stats:
        return
    default = column.setting.default
    if table.layout.kind == FIGHTERS:
        rolls = [int(cells.tidy(cell).strip("'+ ")) for cell in filled if cells.is_roll(cell)]
        if rolls and (isinstance(default, str) or default <= max(rolls)):
            cause = f"among rolls such as {rolls[0]}+ it means none, but would be the default, {default}"
            dashes = (row for row in table.rows if row.shown(index) and cells.is_nothing(row.shown(index)))
            yield from ((row, f"{cause}; write a roll that cannot be made, or make that the default") for row in dashes)
    elif signed := next(filter(cells.is_signed, filled), None):
        for cell, row in filled.items():
            if re.fullmatch(r"[1-9][0-9]*(?:[.,]0)?", cells.tidy(cell)):
                cause = f"beside {quote(signed)}, a bare {cell} is probably meant to replace his {column.field}"
                yield row, f"{cause}, but kit only adds; write it as what it adds, with its sign"
