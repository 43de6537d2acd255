"""A table's rows, read into the core fields of fighters, brawlers, weapons or traits."""

import dataclasses
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from analyzer import words
from analyzer.errors import InputError, quote
from analyzer.files import cells, headings, sheets
from analyzer.files.faults import Faults
from analyzer.files.headings import BRAWLERS, FIGHTERS, GIVES, OFF_HAND, STRENGTH, TRAITS, WEAPONS
from analyzer.files.kinds import ONLY_A_BRAWLERS
from analyzer.files.sheets import Row
from analyzer.files.tables import Table
from analyzer.games import STOCK_GAMES
from analyzer.model.fields import Points, Record, Whole, key, settings_of
from analyzer.model.gear import Names

SECTIONS = {section.name: section for game in STOCK_GAMES.values() for section in game.gear_sections}
_GAME_OF = {FIGHTERS: STOCK_GAMES["duel"], BRAWLERS: STOCK_GAMES["brawl"]}
RECORDS: Mapping[str, type[Record]] = {
    **{kind: game.fighter for kind, game in _GAME_OF.items()},
    **{kind: SECTIONS[kind].item for kind in (WEAPONS, TRAITS)},
}
_TOTAL = re.compile(
    r"(?:(?:grand|sub|gang|roster)[ -]?)?(?:totals?|sum|summe|gesamt|\u03c3)(?: (?:points|pts|cost))?:?"
)
_MAIN_STATS = {"fightin": "Fightin'", "body": "Body"}
_MOST_UNKNOWN_SHOWN = 20


@dataclasses.dataclass(frozen=True)
class Entry:
    """One row, or one section of a config, and where it stands."""

    name: str
    fields: dict[str, Any]
    place: str
    row: Row | None = None
    labels: dict[str, Any] = dataclasses.field(default_factory=dict)
    """What extra columns say of the row that is no field of its record."""


class Reading(NamedTuple):
    table: Table
    entries: list[Entry]
    notes: list[str]


class _Reader:
    def __init__(self, table: Table, names: Names, faults: Faults) -> None:
        self._table, self._names, self._faults = table, names, faults
        self._kind, self._columns = table.layout.kind, table.layout.columns
        self._stats = sorted(self._columns.keys() - {"name"}, key=self._columns.__getitem__)
        self._declared = settings_of(RECORDS[self._kind])
        self._checked: set[tuple[str, str]] = set()
        self._sums: dict[str, float] = defaultdict(float)
        self._notes: dict[str, list[int]] = defaultdict(list)

    def _name(self, row: Row) -> str:
        return row.own(self._columns["name"])

    def _cell(self, row: Row, field: str) -> str:
        """A row with no name of its own is nobody, so cells that are merged down into it are not its own either."""
        if field not in self._columns:
            return ""
        return row.shown(self._columns[field]) if self._name(row) else row.own(self._columns[field])

    # Rows that are nobody

    def _is_total(self, row: Row, given: Mapping[str, str]) -> bool:
        """It is labelled so and nobody's weapons or plan; or it has no name, and its numbers are the sums."""
        if name := self._name(row):
            personal = (given.get(field, "") for field in ("weapons", OFF_HAND, "plan", "holding"))
            return bool(_TOTAL.fullmatch(cells.tidy(name))) and all(map(cells.is_nothing, personal))
        label = next(cell for cell in row.cells if cell)
        if _TOTAL.fullmatch(cells.tidy(label)):
            return True
        try:
            price = Points()
            return all(cells.value("points", price, cell) == self._sums.get(field) for field, cell in given.items())
        except InputError:
            return False

    def _is_units(self, row: Row, given: Mapping[str, str]) -> bool:
        """It comes first, has no name, and has only words where numbers belong."""
        if row is not self._table.rows[0] or self._name(row) or re.search("[0-9]", "".join(given.values())):
            return False
        return all(name in self._declared and isinstance(self._declared[name].kind, Whole | Points) for name in given)

    def _needs_no_stats(self, row: Row) -> bool:
        if not self._name(row):
            return False
        if self._kind == TRAITS:  # One with only a description may still be listed by a fighter.
            return sum(map(bool, row.cells)) > 1
        is_known_weapon = self._kind == WEAPONS and key(self._name(row)) in self._names[WEAPONS]
        if is_known_weapon and any(map(row.shown, self._table.layout.extras)):
            return True
        return len(self._stats) <= 1 and len(row.cells) > 1  # With only one stat to give, it may be left empty.

    def _left_out_as(self, row: Row) -> str | None:
        given = {field: cell for field in self._stats if (cell := self._cell(row, field))}
        if not given and not self._needs_no_stats(row):
            return "text with no stats beside it"
        if self._is_units(row, given):
            return "a row of units"
        if self._is_total(row, given):
            return "a row of totals"
        if self._kind == WEAPONS and key(self._name(row)) in SECTIONS[WEAPONS].reserved:
            return f"{quote(self._name(row))}, as bare hands are no weapon,"
        return None

    # Rows that are somebody

    def _check_names(self, field: str, value: str) -> None:
        """Of the weapons or actions in a cell."""
        if (field, value) not in self._checked:
            game = _GAME_OF[self._kind]
            game.check_names(game.fighter(**{field: value}), self._names)
            self._checked.add((field, value))

    def _read_weapons(self, cell: str, fields: dict[str, Any]) -> None:
        """A shield, or any other trait, may be listed among them."""
        traits = self._names[TRAITS]
        listed = cells.names(cell, {*self._names[WEAPONS], *traits})
        held = [*fields.get("weapons", "").split("+"), *(name for name in listed if name not in traits)]
        for name in filter(None, held):
            self._check_names("weapons", name)
        fields["weapons"] = self._declared["weapons"].kind.parse([name for name in held if name])
        if own := [name for name in listed if name in traits]:
            fields["traits"] = self._declared["traits"].kind.parse([*fields.get("traits", "none").split("+"), *own])

    def _read_cell(self, field: str, row: Row, fields: dict[str, Any]) -> None:
        cell = self._cell(row, field)
        cells.check_not_broken(cell)
        is_strength_of_a_weapon = field == STRENGTH and self._kind == WEAPONS
        target = "modifier" if is_strength_of_a_weapon else GIVES.get(field, field)
        if field in ("weapons", OFF_HAND):
            self._read_weapons(cell, fields)
        elif cells.is_nothing(cell):
            if self._kind == WEAPONS and cell:  # For a weapon, a dash is 0 and not the stock weapon's value.
                fields[target] = 0
                if target == "reach":
                    self._notes[f"took {quote(cell)} for a Reach of 0"].append(row.line)
        elif is_strength_of_a_weapon:
            fields[target] = cells.strength_as_modifier(self._declared[target].kind, cell)
        else:
            value = cells.value(field, self._declared[target].kind, cell)
            if field in ("plan", "banned"):
                self._check_names(field, value)
            fields[target] = value

    def _read_name(self, row: Row) -> str:
        name, column = " ".join(unicodedata.normalize("NFC", self._name(row)).split()), self._columns["name"]
        try:
            cells.check_not_broken(name)
            if column in row.merged:
                raise InputError("the name is merged over rows whose stats differ; give each name one row")
            if not name:
                raise InputError("the name is missing")
            if self._kind in SECTIONS:
                SECTIONS[self._kind].key_of(name)
            if self._kind == TRAITS and key(name) in self._names[WEAPONS]:
                raise InputError(f"{quote(name)} is also a weapon, and the two may not share a name")
        except InputError as error:
            self._faults.add(self._table.place(row, column), error)
        return name

    def _check_for_stray_cells(self, row: Row) -> None:
        header = self._table.header.cells
        for column, cell in enumerate(row.cells):
            if cell and column >= len(header):
                cause = f"{quote(cell)} has no heading; if it belongs to the cell before, put both in quotation marks"
                self._faults.add(self._table.place(row, column), cause)
            elif cell and not header[column]:
                self._notes[f"left out column {column + 1}, which has no heading,"].append(row.line)

    def _entry(self, row: Row) -> Entry:
        name, fields = self._read_name(row), dict[str, Any]()
        for field in self._stats:
            try:
                self._read_cell(field, row, fields)
            except InputError as error:
                self._faults.add(self._table.place(row, self._columns[field]), error)
                if field in self._declared:  # So that it is not reported again as missing.
                    fields.setdefault(field, self._declared[field].default)
            if field in _MAIN_STATS and field not in fields:
                self._notes[f"took the default for an empty {field}"].append(row.line)
            if type(fields.get(field)) in (int, float):
                self._sums[field] += fields[field]
        self._check_for_stray_cells(row)
        if self._kind == TRAITS:
            with self._faults.at(self._table.place(row)):
                RECORDS[TRAITS](**fields)  # Its condition may not go with its effects.
        return Entry(name, fields, self._table.place(row), row)

    def read(self) -> Reading:
        sheet, entries = self._table.sheet, list[Entry]()
        for row in self._table.rows:
            if self._faults.full:
                break
            if what := self._left_out_as(row):
                self._notes[f"left out {what}"].append(row.line)
            else:
                entries.append(self._entry(row))
        if len(entries) > sheets.MOST_ROWS:
            self._faults.add("", sheets.too_many_rows(sheet.source))
        notes = _notes_on_columns(self._table)
        for what, lines in self._notes.items():
            notes.append(f"{what} on {_plural(sheet.line_word, lines)} {words.listed(lines)}")
        return Reading(self._table, entries, [f"{sheet.source}: {note}" for note in notes])


def _plural(noun: str, things: Sequence[object]) -> str:
    return noun if len(things) == 1 else f"{noun}s"


def _note_on_missing_stats(table: Table) -> str | None:
    """People whose stats are under headings that we do not know must not pass for average in silence."""
    layout = table.layout
    drops_columns = bool(layout.unknown or layout.unused or layout.extras)
    if layout.kind == FIGHTERS:
        missing = [label for field, label in _MAIN_STATS.items() if field not in layout.columns]
        if len(missing) == 2 and (drops_columns or "weapons" not in layout.columns):
            return "no column gives Fightin' or Body, so every fighter has the default for both"
        if missing and drops_columns:
            return f"no column gives {missing[0]}, so every fighter has the default"
    if layout.kind == BRAWLERS and drops_columns and not layout.columns.keys() & {STRENGTH, *ONLY_A_BRAWLERS}:
        return "read as brawlers, but no column gives an attribute or a skill, so every brawler has the defaults"
    return None


def _with_a_hint(kind: str, heading: str) -> str:
    meant = headings.nearest_extra(kind, heading)
    return f"{quote(heading)} (did you mean {quote(meant.lower())}?)" if meant else quote(heading)


def _notes_on_columns(table: Table) -> list[str]:
    layout, notes = table.layout, []
    if layout.unknown:
        shown = [_with_a_hint(layout.kind, heading) for heading in layout.unknown]
        unknown = words.listed(shown, _MOST_UNKNOWN_SHOWN)
        notes.append(f"left out the unknown {_plural('column', layout.unknown)} {unknown}")
    by_reason = defaultdict(list)
    for heading, reason in layout.unused.items():
        by_reason[reason].append(quote(heading))
    for reason, unused in by_reason.items():
        notes.append(f"left out the {_plural('column', unused)} {words.listed(unused, len(unused))}: {reason}")
    if missing := _note_on_missing_stats(table):
        notes.append(missing)
    return notes


def read(table: Table, names: Names, faults: Faults) -> Reading:
    """`names` are those of every game's gear, as far as it is known."""
    return _Reader(table, names, faults).read()
