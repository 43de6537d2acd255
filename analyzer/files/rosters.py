"""Tables of fighters, brawlers and weapons, found in sheets and read into fields."""

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from analyzer import words
from analyzer.errors import InputError, quote, warn
from analyzer.files import cells, headings, sheets
from analyzer.files.faults import Faults
from analyzer.files.headings import BRAWLERS, FIGHTERS, OFF_HAND, STRENGTH, WEAPONS, Layout
from analyzer.files.sheets import Row, Sheet
from analyzer.games import GAMES
from analyzer.games.fields import Points, Record, Whole, settings_of
from analyzer.settings import paths

RECORDS: Mapping[str, type[Record]] = {
    FIGHTERS: GAMES["duel"].fighter,
    BRAWLERS: GAMES["brawl"].fighter,
    WEAPONS: GAMES["duel"].item,
}
_TOTAL = re.compile(
    r"(?:(?:grand|sub|gang|roster)[ -]?)?(?:totals?|sum|summe|gesamt|\u03c3)(?: (?:points|pts|cost))?:?"
)
_RULE = re.compile(r"[-:=+ ]*---[-:=+ ]*")
_SELDOM_BLANK = ("fightin", "body")


class Entry(NamedTuple):
    """One row, or one section of a config, and where it stands."""

    name: str
    fields: dict[str, Any]
    place: str


@dataclass
class Table:
    sheet: Sheet
    header: Row
    layout: Layout
    rows: list[Row] = field(default_factory=list)

    def place(self, row: Row, column: int | None = None) -> str:
        place = f"{self.sheet.source}, {self.sheet.line_word} {row.line}"
        if column is None:
            return place
        heading = self.header.cells[column] if row is not self.header and column < len(self.header.cells) else ""
        return f"{place}, column {column + 1}" + (f" ({' '.join(heading.split())})" if heading else "")


def _tables_in(sheet: Sheet, faults: Faults) -> list[Table]:
    tables: list[Table] = []
    for row in sheet.rows:
        if headings.is_header(row.cells, first=not tables):
            tables.append(table := Table(sheet, row, headings.layout(row.cells)))
            for column, cause in table.layout.faults:
                faults.add(table.place(row, column), cause)
        elif tables and not all(_RULE.fullmatch(cell) for cell in row.cells if cell):
            tables[-1].rows.append(row)
    return tables


def find_tables(source: Any, faults: Faults) -> list[Table]:
    """In a file or a DataFrame."""
    if isinstance(source, str | os.PathLike):
        found = sheets.from_file(source, headings.known_in)
    elif hasattr(source, "itertuples"):
        found, source = [sheets.from_frame(source)], "the DataFrame"
    else:
        raise InputError(f"a roster is a file's path or a DataFrame, not {quote(source)}")
    by_sheet = [(sheet, _tables_in(sheet, faults)) for sheet in found if sheet.rows]
    tables = [table for _, some in by_sheet for table in some]
    if not by_sheet:
        raise InputError(f"{source}: is empty")
    if not tables:
        raise InputError(
            f"{source}: no row of headings was found. A roster has 'name' and some of 'fightin', 'body' and 'weapons'; "
            "of 'strength', 'agility' and 'unarmed'; or of 'reach' and 'modifier'"
        )
    if not any(table.rows or table.layout.faults for table in tables):
        raise InputError(f"{tables[0].place(tables[0].header)}: there are headings, but no rows under them")
    for sheet in (sheet for sheet, some in by_sheet if not some):
        warn(f"{sheet.source}: left out, as it has no row of headings")
    return [table for table in tables if not table.layout.faults]


class _Reader:
    def __init__(self, table: Table, gear: Mapping[str, Sequence[str]], faults: Faults) -> None:
        self._table, self._gear, self._faults = table, gear, faults
        self._kind, self._fields = table.layout.kind, dict(sorted(table.layout.fields.items()))
        self._declared = settings_of(RECORDS[self._kind])
        self._columns = {name: column for column, name in self._fields.items()}
        self._sound: set[tuple[str, str]] = set()
        self._sums: dict[str, float] = {}
        self._notes: dict[str, list[int]] = {}

    def _cell(self, row: Row, name: str) -> str:
        column = self._columns.get(name, len(row.cells))
        return row.cells[column] if column < len(row.cells) else ""

    def _note(self, what: str, row: Row) -> None:
        self._notes.setdefault(what, []).append(row.line)

    def _is_total(self, row: Row) -> bool:
        """It is labelled so and nobody's weapons or plan; or it has no name, and its numbers are the sums."""
        name, label = self._cell(row, "name"), next(cell for cell in row.cells if cell)
        if name:
            personal = (self._cell(row, text) for text in ("weapons", OFF_HAND, "plan", "holding"))
            return bool(_TOTAL.fullmatch(cells.tidy(name))) and all(map(cells.is_nothing, personal))
        if _TOTAL.fullmatch(cells.tidy(label)):
            return True
        given = {name: cell for name in self._columns if (cell := self._cell(row, name))}
        try:
            price = Points()
            return all(cells.value("points", price, cell) == self._sums.get(name) for name, cell in given.items())
        except InputError:
            return False

    def _is_units(self, row: Row, stats: list[str]) -> bool:
        """It has no name, and only words where numbers belong."""
        numeric = all(
            name in self._declared and isinstance(self._declared[name].kind, Whole | Points) for name in stats
        )
        return (
            numeric
            and not self._cell(row, "name")
            and not re.search("[0-9]", "".join(self._cell(row, n) for n in stats))
        )

    def _value(self, name: str, cell: str, fields: dict[str, Any]) -> None:
        if name in ("weapons", OFF_HAND):
            known = self._gear["duel"]
            held = [*fields.get("weapons", "").split("+"), *cells.weapons(cell, known)]
            name, value = "weapons", self._declared["weapons"].kind.parse([weapon for weapon in held if weapon])
        elif cells.is_nothing(cell):
            if self._kind == WEAPONS and cell:
                fields["modifier" if name == STRENGTH else name] = 0
            return
        elif name == STRENGTH and self._kind == WEAPONS:
            name, value = "modifier", cells.strength_as_modifier(self._declared["modifier"].kind, cell)
        else:
            value = cells.value(name, self._declared[name].kind, cell)
        if name in ("weapons", "plan", "banned") and (name, value) not in self._sound:
            game = GAMES["duel" if self._kind == FIGHTERS else "brawl"]
            game.check_names(game.fighter(**{name: value}), self._gear[game.name])
            self._sound.add((name, value))
        fields[name] = value

    def _entry(self, row: Row) -> Entry:
        table, fields = self._table, dict[str, Any]()
        name = " ".join(unicodedata.normalize("NFC", self._cell(row, "name")).split())
        if not name or name.startswith(("#ERROR", "#FORMULA-")):
            self._faults.add(table.place(row, self._columns["name"]), f"the name is {name or 'missing'}")
        elif self._kind == WEAPONS:
            with self._faults.at(table.place(row, self._columns["name"])):
                paths.gear_name(GAMES["duel"], name)
        for column, heading in self._fields.items():
            cell = self._cell(row, heading)
            try:
                if heading != "name":
                    self._value(heading, cell, fields)
            except InputError as error:
                self._faults.add(table.place(row, column), error)
                if heading in self._declared:  # So that it is not reported again as missing.
                    fields.setdefault(heading, self._declared[heading].default)
            if heading in _SELDOM_BLANK and heading not in fields:
                self._note(f"took the default for an empty {heading}", row)
            if type(number := fields.get(heading)) in (int, float):
                self._sums[heading] = self._sums.get(heading, 0) + (number or 0)
        for column, cell in enumerate(row.cells):
            if cell and column >= len(table.header.cells):
                cause = f"{quote(cell)} has no heading; if it belongs to the cell before, put both in quotation marks"
                self._faults.add(table.place(row, column), cause)
            elif cell and not table.header.cells[column]:
                self._note(f"left out column {column + 1}, which has no heading,", row)
        return Entry(name, fields, table.place(row))

    def entries(self) -> Iterator[Entry]:
        sheet = self._table.sheet
        for row in self._table.rows:
            if self._faults.full:
                return
            stats = [name for name in self._columns if name != "name" and self._cell(row, name)]
            if not stats and (len(self._columns) > 2 or not self._cell(row, "name") or len(row.cells) == 1):
                self._note("left out text with no stats beside it", row)
            elif row is self._table.rows[0] and self._is_units(row, stats):
                self._note("left out a row of units", row)
            elif self._is_total(row):
                self._note("left out a row of totals", row)
            else:
                yield self._entry(row)
        if ignored := self._table.layout.ignored:
            names = words.listed(map(quote, ignored), 20)
            warn(f"{sheet.source}: left out the unknown column{'s' * (len(ignored) > 1)} {names}")
        for what, lines in self._notes.items():
            warn(f"{sheet.source}: {what} on {sheet.line_word}{'s' * (len(lines) > 1)} {words.listed(lines)}")


def entries(table: Table, gear: Mapping[str, Sequence[str]], faults: Faults) -> Iterator[Entry]:
    """`gear` holds each game's known weapons or actions."""
    return _Reader(table, gear, faults).entries()
