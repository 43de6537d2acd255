"""Reading the rows of one table, cell by cell. A row that gives nobody, such as one of totals, is left out."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

from analyzer.errors import InputError, quote
from analyzer.files import cells, columns, notations
from analyzer.files.entries import Entry
from analyzer.files.faults import Faults
from analyzer.files.headings import COUNT, FIGHTERS, GANG, KIT, TRAITS, WEAPONS, RosterColumn
from analyzer.files.layouts import MAIN_STATS
from analyzer.files.sheets import Row
from analyzer.files.tables import Table
from analyzer.model.fields import Points, Whole, key, settings_of
from analyzer.model.gear import Names

MOST_FAULTY_ROWS = 1000
_PERSONAL_FIELDS = ("weapons", "plan", "holding")
"""A row that fills one of these is somebody, even if he is called Total."""

Fields = dict[str, object]


class RowReader:
    """Reads the rows of one table, and remembers what should be said of them."""

    def __init__(self, table: Table, kept: Mapping[int, RosterColumn], names: Names) -> None:
        self._table = table
        self._kind = table.layout.kind
        self._vocabulary = table.layout.vocabulary
        # A column such as Equipment is read last, as it may name his weapons again.
        self._columns = dict(sorted(kept.items(), key=lambda pair: pair[1].field == KIT))
        self._names = names
        self._core = [index for index, column in kept.items() if not column.extra]
        self._extra = [index for index, column in kept.items() if column.extra and column.field != GANG]
        self._surveys = {index: columns.survey(table, index, names) for index in kept}
        self._checked_names: set[tuple[str, object]] = set()
        self._sums: dict[int, float] = defaultdict(float)
        """By column, the sum of the numbers so far, by which a row of totals is known."""

        self.lines_noted: dict[str, list[int]] = defaultdict(list)
        """By what was done, such as "left out a row of totals", the lines that it was done on."""
        self.extras_used: dict[int, RosterColumn] = {}
        """The extra columns that gave somebody more than the default."""
        self.gang_faults = Faults()

        self.wrong_headings: dict[int, InputError] = {}
        """By index, the fault of each heading that we do not know, but whose cells fit the column that it resembles."""
        for index, guess in table.layout.guesses.items():
            if columns.some_cell_fits(table, index, guess.column, names):
                fault = guess.error.at(table.where(table.header, index))
                if guess.column.field in (GANG, COUNT):
                    self.gang_faults.append(fault)
                else:
                    self.wrong_headings[index] = fault

    def entries(self) -> list[Entry]:
        entries = []
        rows_seen = set()
        faulty_rows = 0
        for row in self._table.rows:
            if what := self._left_out_as(row):
                self._note(f"left out {what}", row)
                continue
            if faulty_rows == MOST_FAULTY_ROWS:
                entries.append(self._unread(row))
                continue
            entry = self._entry(row)
            if entry.faults:
                faulty_rows += 1
            content = (*row.cells, *row.merged.items())
            if content in rows_seen and not entry.faults:
                self._as_repetition(entry, row)
            rows_seen.add(content)
            if entry.gang or not entry.repeated:
                entries.append(entry)
        return entries

    def _unread(self, row: Row) -> Entry:
        """Return the spoiled entry of a row that comes after too many faulty ones, each of which is slow to explain."""
        cause = f"was not read, as {MOST_FAULTY_ROWS:,} rows above it have faults"
        return spoiled_entry(self._table, row, [InputError(cause, where=self._table.where(row))])

    def _as_repetition(self, entry: Entry, row: Row) -> None:
        """Mark a row that is the same as an earlier one. In a gang, it may be a slip or may be one more member."""
        entry.repeated = True
        if entry.gang:
            cause = f"{quote(entry.name)} is listed twice in {quote(entry.gang)}"
            advice = "keep one row, and say how many there are in a column headed Count"
            entry.gang_faults.add(entry.where, InputError(cause, advice=advice))
        else:
            self._note("left out the repetition of an earlier row", row)

    def _note(self, what: str, row: Row) -> None:
        lines = self.lines_noted[what]
        if lines[-1:] != [row.line]:
            lines.append(row.line)

    def _cell(self, row: Row, index: int) -> str:
        """Return a row's cell. A row with no name is nobody, so cells that are merged down into it are not its own."""
        return row.shown(index) if self._table.name(row) else row.own(index)

    # Rows that give nobody

    def _left_out_as(self, row: Row) -> str | None:
        """Return what a row is, if it is no fighter and no piece of gear."""
        filled = {index: cell for index in self._core if (cell := self._cell(row, index))}
        if not filled and not self._needs_no_stats(row):
            return "text with no stats beside it"
        if self._is_units(row, filled):
            return "a row of units"
        if self._is_total(row, filled):
            return "a row of totals"
        if columns.is_for_bare_hands(self._table, row):
            return f"{quote(self._table.name(row))}, as bare hands are no weapon,"
        return None

    def _needs_no_stats(self, row: Row) -> bool:
        """Return whether a row counts although its core columns are empty."""
        name = self._table.name(row)
        if not name:
            return False
        if self._kind == TRAITS:  # One with only a description may still be listed by a fighter.
            return sum(map(bool, row.cells)) > 1
        is_new_weapon = self._kind == WEAPONS and key(name) not in self._names[WEAPONS]
        if not is_new_weapon and any(map(row.shown, [*self._extra, *self.wrong_headings])):
            return True
        return len(self._core) <= 1 and len(row.cells) > 1  # With only one stat to give, it may be left empty.

    def _is_units(self, row: Row, filled: Mapping[int, str]) -> bool:
        """Return whether the row comes first, has no name, and has only words where numbers belong."""
        if row is not self._table.rows[0] or self._table.name(row):
            return False
        if re.search("[0-9]", "".join(filled.values())):
            return False
        return all(isinstance(self._columns[index].setting.kind, Whole | Points) for index in filled)

    def _is_total(self, row: Row, filled: Mapping[int, str]) -> bool:
        """Return whether the row is labelled as a total, or has no name and holds the sums of the rows above."""
        name = self._table.name(row)
        if name:
            personal = (cell for index, cell in filled.items() if self._columns[index].field in _PERSONAL_FIELDS)
            return cells.says_total(name) and all(map(cells.is_nothing, personal))
        first_cell = next(cell for cell in row.cells if cell)
        if cells.says_total(first_cell):
            return True
        try:
            return all(notations.usual(Points(), cell) == self._sums.get(index) for index, cell in filled.items())
        except InputError:
            return False

    # One row

    def _entry(self, row: Row) -> Entry:
        entry = Entry(_tidy_name(row.shown(self._table.layout.names)), {}, self._table.where(row))
        try:
            self._check_name(entry.name, row)
        except InputError as error:
            entry.faults.add(self._table.where(row, self._table.layout.names), error)
        for index, fault in self.wrong_headings.items():
            if not cells.is_nothing(self._cell(row, index)):
                entry.faults.append(fault)

        for index, column in self._columns.items():
            try:
                self._read_cell(row, index, entry.fields)
            except InputError as error:
                self._faults_of(column, entry).add(self._table.where(row, index), _with_way_out(error, column))
        self._check_for_stray_cells(row, entry)
        if self._kind == TRAITS and not entry.faults:
            with entry.faults.at(entry.where):
                self._vocabulary.records[TRAITS](**entry.fields)  # Its condition may not go with its effects.

        entry.gang = " ".join(str(entry.fields.pop(GANG, "")).split())
        count = entry.fields.pop(COUNT, 1)
        assert isinstance(count, int)
        entry.count = count
        if entry.gang and not entry.name:  # His gang cannot list him.
            entry.gang_faults += entry.faults
        return entry

    def _faults_of(self, column: RosterColumn, entry: Entry) -> Faults:
        """Return the faults that a bad cell of this column belongs among, by what it spoils."""
        if column.field == GANG:
            return self.gang_faults
        return entry.gang_faults if column.field == COUNT else entry.faults

    def _check_name(self, name: str, row: Row) -> None:
        cells.check_not_broken(name)
        if self._table.layout.names in row.merged:
            raise InputError("the name is merged over rows whose stats differ", advice="give each name one row")
        if not name:
            raise InputError("the name is missing")
        if self._kind in self._vocabulary.sections:
            self._vocabulary.sections[self._kind].key_of(name)
        if self._kind == TRAITS and key(name) in self._names[WEAPONS]:
            raise InputError(f"{quote(name)} is also a weapon, and the two may not share a name")

    def _check_for_stray_cells(self, row: Row, entry: Entry) -> None:
        headings = self._table.header.cells
        for index, cell in enumerate(row.cells):
            if cell and index >= len(headings):
                advice = "if it belongs to the cell before, put both in quotation marks"
                error = InputError(f"{quote(cell)} has no heading", advice=advice)
                entry.faults.add(self._table.where(row, index), error)
                if self._table.layout.giving(GANG):  # The cells have moved along, so his gang is not known.
                    self.gang_faults.add(self._table.where(row, index), error)
            elif cell and not headings[index] and index != self._table.layout.names:
                self._note(f"left out column {index + 1}, which has no heading,", row)

    # One cell

    def _read_cell(self, row: Row, index: int, fields: Fields) -> None:
        column, survey = self._columns[index], self._surveys[index]
        typed = self._cell(row, index)
        if typed in survey.faults:
            raise survey.faults[typed]
        if typed in survey.with_remarks:
            self._note(f"left out the remark after a number under {quote(self._table.heading(index))}", row)
        cell = survey.meant.get(typed, typed)
        if column.field == "weapons":
            self._read_weapons(cell, fields)
        elif cells.is_nothing(cell):
            self._read_blank(row, cell, column, fields)
        else:
            self._read_value(cell, index, fields)

    def _read_weapons(self, cell: str, fields: Fields) -> None:
        cells.check_not_broken(cell)
        listed = cells.names(cell, {*self._names[WEAPONS], *self._names[TRAITS]})
        for name in listed:
            self._check_names("weapons", name)
        self._add_kit(listed, fields)

    def _read_blank(self, row: Row, cell: str, column: RosterColumn, fields: Fields) -> None:
        """Read a cell that is empty, or that holds a dash or the like."""
        field = column.field
        if field in self._vocabulary.own_stats:
            if cell and self._kind != FIGHTERS:
                fields[field] = column.setting.default
        elif field in MAIN_STATS:
            self._note(f"took the default for an empty {field}", row)
        elif self._kind == WEAPONS and cell and field in ("reach", "modifier"):
            fields[field] = 0  # A dash is 0, and not the stock weapon's value.
            if field == "reach":
                self._note(f"took {quote(cell)} for a Reach of 0", row)

    def _read_value(self, cell: str, index: int, fields: Fields) -> None:
        column = self._columns[index]
        value = columns.value(column, cell, self._names)
        if isinstance(value, list) and column.may_name_kit:
            # A list of equipment often names his weapon again, which gives him no second one.
            held = str(fields.get("weapons", "")).split("+")
            self._add_kit([name for name in value if name not in held], fields)
            self.extras_used.setdefault(index, column.as_kit())
            return
        if isinstance(value, list):
            self._add_names(column.field, value, fields)
        elif fields.setdefault(column.field, value) != value:
            other = self._table.heading(self._table.layout.giving(column.field)[0])
            raise InputError(f"{quote(cell)} disagrees with {quote(other)}, which also gives {column.field}")
        if column.field in ("plan", "banned"):
            self._check_names(column.field, value)
        if isinstance(value, int | float) and not isinstance(value, bool):
            self._sums[index] += value
        if column.extra and value != column.setting.default:
            self.extras_used[index] = column

    def _add_kit(self, listed: list[str], fields: Fields) -> None:
        """Give a fighter the weapons and the traits of one list, in which a shield may stand beside a sword."""
        traits = [name for name in listed if name in self._names[TRAITS]]
        self._add_names("weapons", [name for name in listed if name not in traits], fields)
        if traits:
            self._add_names("traits", traits, fields)

    def _add_names(self, field: str, listed: list[str], fields: Fields) -> None:
        """Add names to those that earlier cells of the row gave. Only a weapon counts twice if it is given again."""
        earlier = str(fields[field]).split("+") if field in fields else []
        new = listed if field == "weapons" else [name for name in listed if name not in earlier]
        kind = settings_of(self._vocabulary.records[self._kind])[field].kind
        fields[field] = kind.parse("+".join([*earlier, *new]))

    def _check_names(self, field: str, value: object) -> None:
        """Refuse a weapon or an action that the game does not have."""
        if (field, value) not in self._checked_names:
            game = self._vocabulary.games[self._kind]
            game.check_names(game.fighter(**{field: value}), self._names)
            self._checked_names.add((field, value))


def _with_way_out(error: InputError, column: RosterColumn) -> InputError:
    """Return a cell's error, with the advice that an extra column may be the designer's own after all."""
    if not column.extra or error.places:
        return error
    advice = "; ".join(filter(None, [error.advice, "if the column means something else, rename its heading"]))
    return InputError(error.cause, suggestion=error.suggestion, advice=advice, excerpt=error.excerpt)


def spoiled_entry(table: Table, row: Row, faults: list[InputError]) -> Entry:
    """Return the entry of a row of which only the name and the gang are read. The faults spoil both."""
    gang_columns = table.layout.giving(GANG)
    gang = row.shown(gang_columns[0]) if gang_columns else ""
    entry = Entry(_tidy_name(table.name(row)), {}, table.where(row), faults=Faults(faults))
    if not cells.is_nothing(gang):
        entry.gang, entry.gang_faults = gang, Faults(faults)
    return entry


def _tidy_name(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())
