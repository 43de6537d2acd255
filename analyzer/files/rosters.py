"""A table's rows, read into the fields of fighters, brawlers, weapons or traits."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from analyzer import words
from analyzer.errors import InputError, quote
from analyzer.files import cells, columns, sheets
from analyzer.files.faults import Faults
from analyzer.files.headings import COUNT, FIGHTERS, GANG, TRAITS, WEAPONS, Column
from analyzer.files.layouts import MAIN_STATS, did_you_mean
from analyzer.files.sheets import Row
from analyzer.files.tables import Table
from analyzer.model.fields import Points, Whole, key, settings_of
from analyzer.model.gear import Names
from analyzer.settings.config import Source

_MOST_UNKNOWN_SHOWN = 20


@dataclass
class Entry:
    """One row, or one section of a config, and where it stands."""

    name: str
    fields: dict[str, Any]
    place: str
    gang: str = ""
    count: int = 1
    """How many of him his gang has."""
    repeated: bool = False
    """Whether the row only puts an earlier row's fighter in another gang."""


class Reading(NamedTuple):
    table: Table
    entries: list[Entry]
    columns: Mapping[int, Column]
    """Those that were read, by index."""
    notes: list[str]

    def source(self, entry: Entry, field: str) -> Source:
        """Of one field of a weapon or a trait."""
        kind = self.table.layout.kind
        for index, column in self.columns.items():
            if column.field == field:
                keys = (kind, entry.name, self.table.heading(index))
                return Source(entry.place, keys, partial(cells.written, column.notation))
        return Source(entry.place, (kind, entry.name, field))


def _plural(noun: str, things: Sequence[object]) -> str:
    return noun if len(things) == 1 else f"{noun}s"


def _notes_on_columns(table: Table, left_out: Mapping[int, str], extras_used: Mapping[int, Column]) -> list[str]:
    layout, notes = table.layout, []
    if layout.names_stand_in:
        notes.append(f"no column is headed 'name', so the names were taken from {table.column(layout.names)}")
    if layout.unknown:
        listed = words.listed(map(quote, layout.unknown), _MOST_UNKNOWN_SHOWN)
        notes.append(f"left out the unknown {_plural('column', layout.unknown)} {listed}")
    by_reason = defaultdict(list)
    for heading, reason in [*layout.unused.items(), *((table.heading(index), left_out[index]) for index in left_out)]:
        by_reason[reason].append(quote(heading))
    for reason, unused in by_reason.items():
        notes.append(f"left out the {_plural('column', unused)} {words.listed(unused, len(unused))}: {reason}")
    used = []
    for index, column in sorted(extras_used.items()):
        heading = table.heading(index)
        used.append(quote(heading) if key(heading) == key(column.field) else f"{quote(heading)} as {column.field}")
    if used:
        notes.append(f"read the {_plural('column', used)} {words.listed(used, len(used))}")
    if missing := layout.note_on_missing_stats():
        notes.append(missing)
    return notes


class _Reader:
    def __init__(self, table: Table, kept: Mapping[int, Column], names: Names, faults: Faults) -> None:
        self._table, self._kind, self._columns = table, table.layout.kind, kept
        self._names, self._faults, self._vocabulary = names, faults, table.layout.vocabulary
        self._core = [index for index, column in kept.items() if not column.extra]
        self._extra = [index for index, column in kept.items() if column.extra and column.field != GANG]
        self._checked: set[tuple[str, str]] = set()
        self._sums: dict[int, float] = defaultdict(float)
        self.lines_noted: dict[str, list[int]] = defaultdict(list)
        self.extras_used: dict[int, Column] = {}
        """Those that gave somebody more than the default."""

    def _cell(self, row: Row, index: int) -> str:
        """A row with no name of its own is nobody, so cells that are merged down into it are not its own either."""
        return row.shown(index) if self._table.name(row) else row.own(index)

    def _is_total(self, row: Row, given: Mapping[int, str]) -> bool:
        """It is labelled so and nobody's weapons or plan; or it has no name, and its numbers are the sums."""
        if name := self._table.name(row):
            personal = (index for index in given if self._columns[index].field in ("weapons", "plan", "holding"))
            return cells.says_total(name) and all(cells.is_nothing(given[index]) for index in personal)
        if cells.says_total(next(cell for cell in row.cells if cell)):
            return True
        try:
            return all(cells.usual(Points(), cell) == self._sums.get(index) for index, cell in given.items())
        except InputError:
            return False

    def _is_units(self, row: Row, given: Mapping[int, str]) -> bool:
        """It comes first, has no name, and has only words where numbers belong."""
        if row is not self._table.rows[0] or self._table.name(row) or re.search("[0-9]", "".join(given.values())):
            return False
        return all(isinstance(self._columns[index].setting.kind, Whole | Points) for index in given)

    def _needs_no_stats(self, row: Row) -> bool:
        name = self._table.name(row)
        if not name:
            return False
        if self._kind == TRAITS:  # One with only a description may still be listed by a fighter.
            return sum(map(bool, row.cells)) > 1
        is_new_weapon = self._kind == WEAPONS and key(name) not in self._names[WEAPONS]
        if not is_new_weapon and any(map(row.shown, self._extra)):
            return True
        return len(self._core) <= 1 and len(row.cells) > 1  # With only one stat to give, it may be left empty.

    def _left_out_as(self, row: Row) -> str | None:
        given = {index: cell for index in self._core if (cell := self._cell(row, index))}
        if not given and not self._needs_no_stats(row):
            return "text with no stats beside it"
        if self._is_units(row, given):
            return "a row of units"
        if self._is_total(row, given):
            return "a row of totals"
        if columns.is_for_bare_hands(self._table, row):
            return f"{quote(self._table.name(row))}, as bare hands are no weapon,"
        return None

    def _check_names(self, field: str, value: str) -> None:
        """Of the weapons or actions in a cell."""
        if (field, value) not in self._checked:
            game = self._vocabulary.games[self._kind]
            game.check_names(game.fighter(**{field: value}), self._names)
            self._checked.add((field, value))

    def _add_names(self, field: str, listed: list[str], fields: dict[str, Any]) -> None:
        """To those that earlier cells of the row gave."""
        earlier = fields[field].split("+") if field in fields else []
        new = listed if field == "weapons" else [name for name in listed if name not in earlier]
        fields[field] = settings_of(self._vocabulary.records[self._kind])[field].kind.parse("+".join([*earlier, *new]))

    def _read_weapons(self, cell: str, fields: dict[str, Any]) -> None:
        """A shield, or any other trait, may be listed among them."""
        cells.check_not_broken(cell)
        listed = cells.names(cell, {*self._names[WEAPONS], *self._names[TRAITS]})
        for name in listed:
            self._check_names("weapons", name)
        self._add_names("weapons", [name for name in listed if name not in self._names[TRAITS]], fields)
        if traits := [name for name in listed if name in self._names[TRAITS]]:
            self._add_names("traits", traits, fields)

    def _read_blank(self, row: Row, cell: str, field: str, fields: dict[str, Any]) -> None:
        if field in self._vocabulary.own_stats:
            fields |= {field: 0} if cell and self._kind != FIGHTERS else {}
        elif field in MAIN_STATS:
            self.lines_noted[f"took the default for an empty {field}"].append(row.line)
        elif self._kind == WEAPONS and cell and field in ("reach", "modifier"):
            fields[field] = 0  # A dash is 0, and not the stock weapon's value.
            if field == "reach":
                self.lines_noted[f"took {quote(cell)} for a Reach of 0"].append(row.line)

    def _read_value(self, cell: str, index: int, fields: dict[str, Any]) -> None:
        column = self._columns[index]
        value = columns.value(column, cell, self._names)
        if column.lists:
            self._add_names(column.field, value, fields)
        elif fields.setdefault(column.field, value) != value:
            other = self._table.heading(self._table.layout.giving(column.field)[0])
            raise InputError(f"{quote(cell)} disagrees with {quote(other)}, which also gives {column.field}")
        if column.field in ("plan", "banned"):
            self._check_names(column.field, value)
        if type(value) in (int, float):
            self._sums[index] += value
        if column.extra and value != column.setting.default:
            self.extras_used[index] = column

    def _read_name(self, row: Row) -> str:
        name, index = " ".join(unicodedata.normalize("NFC", self._table.name(row)).split()), self._table.layout.names
        with self._faults.at(self._table.place(row, index)):
            cells.check_not_broken(name)
            if index in row.merged:
                raise InputError("the name is merged over rows whose stats differ; give each name one row")
            if not name:
                raise InputError("the name is missing")
            if self._kind in self._vocabulary.sections:
                self._vocabulary.sections[self._kind].key_of(name)
            if self._kind == TRAITS and key(name) in self._names[WEAPONS]:
                raise InputError(f"{quote(name)} is also a weapon, and the two may not share a name")
        return name

    def _check_for_stray_cells(self, row: Row) -> None:
        header = self._table.header.cells
        for index, cell in enumerate(row.cells):
            if cell and index >= len(header):
                cause = f"{quote(cell)} has no heading; if it belongs to the cell before, put both in quotation marks"
                self._faults.add(self._table.place(row, index), cause)
            elif cell and not header[index] and index != self._table.layout.names:
                self.lines_noted[f"left out column {index + 1}, which has no heading,"].append(row.line)

    def _entry(self, row: Row) -> Entry:
        name, fields = self._read_name(row), dict[str, Any]()
        for index, column in self._columns.items():
            cell = self._cell(row, index)
            try:
                if column.field == "weapons":
                    self._read_weapons(cell, fields)
                elif cells.is_nothing(cell):
                    self._read_blank(row, cell, column.field, fields)
                else:
                    self._read_value(cell, index, fields)
            except InputError as error:
                way_out = " (if the column means something else, rename its heading)" if column.extra else ""
                self._faults.add(self._table.place(row, index), f"{error}{way_out}")
                fields.setdefault(column.field, column.setting.default)  # So that it is not also reported as missing.
        self._check_for_stray_cells(row)
        if self._kind == TRAITS:
            with self._faults.at(self._table.place(row)):
                self._vocabulary.records[TRAITS](**fields)  # Its condition may not go with its effects.
        gang, count = " ".join(fields.pop(GANG, "").split()), fields.pop(COUNT, 1)
        return Entry(name, fields, self._table.place(row), gang, count)

    def entries(self) -> list[Entry]:
        entries = []
        for row in self._table.rows:
            if self._faults.full:
                break
            if what := self._left_out_as(row):
                self.lines_noted[f"left out {what}"].append(row.line)
            else:
                entries.append(self._entry(row))
        return entries


def read(table: Table, names: Names, faults: Faults) -> Reading:
    """`names` are those of every game's gear, as far as it is known."""
    layout, sheet = table.layout, table.sheet
    for fault in layout.faults:
        faults.add(table.place(table.header, fault.column), fault.cause)
    if layout.faults:
        return Reading(table, [], {}, [])
    for index, meant in layout.misspelt.items():
        if columns.some_cell_fits(table, index, meant, names):
            faults.add(table.place(table.header, index), did_you_mean(table.heading(index), meant))
    left_out = {index: reason for index in layout.columns if (reason := columns.why_left_out(table, index, names))}
    kept = {index: column for index, column in layout.columns.items() if index not in left_out}
    for index in kept:
        for row, cause in columns.doubtful_cells(table, index):
            faults.add(table.place(row, index), cause)
    reader = _Reader(table, kept, names, faults)
    entries = reader.entries()
    if len(entries) > sheets.MOST_ROWS:
        faults.add("", sheets.too_many_rows(sheet.source))
    notes = _notes_on_columns(table, left_out, reader.extras_used)
    for what, lines in reader.lines_noted.items():
        notes.append(f"{what} on {_plural(sheet.line_word, lines)} {words.listed(lines)}")
    return Reading(table, entries, kept, [f"{sheet.source}: {note}" for note in notes])
