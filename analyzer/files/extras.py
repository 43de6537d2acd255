"""Extra columns, such as Armour, Damage and Hands, which never keep a file from opening.

A designer's table may use these words in a sense of its own. So a column is read only if every cell fits its field,
and if the game still holds together with it. A note says which way it went.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from analyzer import words
from analyzer.errors import InputError, at, quote, unknown, warn
from analyzer.files import cells
from analyzer.files.headings import COUNT, GANG, GIVES, TRAITS
from analyzer.files.rosters import RECORDS, SECTIONS, Entry, Reading
from analyzer.games import STOCK_GAMES, teams
from analyzer.games.brawl.kit import KIT
from analyzer.mechanics.pools.effects import Effects
from analyzer.model.fields import Kind, Text, key, settings_of
from analyzer.model.gear import Names
from analyzer.settings import paths, ranges
from analyzer.settings.config import Claim, Config, ExtraColumn
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook

_LISTS_OF_GEAR = {"traits": TRAITS, "has": KIT.name}
"""The fields whose cells list names, each with the section that defines those."""
_LARGEST_EFFECT = 10
_LABELS: Mapping[str, Kind] = {GANG: Text(), COUNT: teams.COUNT}
"""The extra headings that are no field of the row's record. Their values go to `Entry.labels`."""


class _Write(NamedTuple):
    into: dict[str, Any]
    """The settings, or somebody's fields."""
    name: str
    value: Any


@dataclass
class Extra:
    """One column, as a change that can be made and undone."""

    source: str
    heading: str
    gives: str
    writes: list[_Write] = field(default_factory=list)
    left_out: str = ""
    """The reason, if it is."""
    announced: bool = False
    _replaced: list[_Write] = field(default_factory=list)

    def apply(self) -> None:
        self._replaced = [_Write(into, name, into[name]) for into, name, _ in self.writes if name in into]
        for into, name, value in self.writes:
            into[name] = value

    def undo(self) -> None:
        for into, name, _ in self.writes:
            into.pop(name, None)
        for into, name, value in self._replaced:
            into[name] = value

    def to_remember(self, settings: dict[str, Any]) -> ExtraColumn:
        replaced = {write.name for write in self._replaced}
        added = tuple(name for into, name, _ in self.writes if into is settings and name not in replaced)
        return ExtraColumn(self.source, self.heading, self.gives, added)


def take_back(remembered: ExtraColumn, settings: dict[str, Any]) -> Extra:
    """A column from an earlier loading, which the fighters who are added now may not fit."""
    writes = [_Write(settings, path, settings.pop(path)) for path in remembered.paths if path in settings]
    return Extra(remembered.source, remembered.heading, remembered.gives, writes, announced=True)


# Whether the cells fit


def _listed_gear(cell: str, section: str, names: Names) -> list[str]:
    listed = cells.names(cell, names[section])
    for name in listed:
        if not names[section]:
            raise InputError(f"{quote(cell)} is listed, but this game defines no {section}")
        if name not in names[section]:
            raise unknown(SECTIONS[section].noun, name, names[section])
    return listed


def _plausible(gives: str, value: Any) -> Any:
    """A Parry of 45 is some other game's percentage, and as an effect it would win every fight."""
    if gives in settings_of(Effects) and abs(value) > _LARGEST_EFFECT:
        raise InputError(f"{value} is too large for {gives}; in a table, an effect is at most {_LARGEST_EFFECT}")
    return value


def _values(reading: Reading, column: int, names: Names) -> Iterator[tuple[Entry, Any]]:
    table, name = reading.table, reading.table.layout.extras[column]
    gives = GIVES.get(name, name)
    kind = _LABELS.get(gives) or settings_of(RECORDS[table.layout.kind])[gives].kind
    for entry in reading.entries:
        if entry.row is None or cells.is_nothing(cell := entry.row.shown(column)):
            continue
        with at(f"{table.sheet.line_word} {entry.row.line}"):
            cells.check_not_broken(cell)
            if gives in _LISTS_OF_GEAR:
                from_other_cells = [entry.fields[gives]] if gives in entry.fields else []
                listed = _listed_gear(cell, _LISTS_OF_GEAR[gives], names)
                yield entry, kind.parse("+".join([*from_other_cells, *listed]))
            else:
                yield entry, _plausible(gives, cells.value(name, kind, cell))


def _write(entry: Entry, kind: str, gives: str, value: Any, settings: dict[str, Any]) -> _Write:
    if gives in _LABELS:
        return _Write(entry.labels, gives, value)
    if kind in SECTIONS:
        return _Write(settings, f"{kind}.{key(entry.name)}.{gives}", value)
    return _Write(entry.fields, gives, value)


def read(reading: Reading, names: Names, settings: dict[str, Any]) -> list[Extra]:
    """A table's extra columns, not yet applied. Those of gear are to change `settings`."""
    table, extras = reading.table, list[Extra]()
    for column, name in sorted(table.layout.extras.items()):
        extra = Extra(table.sheet.source, table.heading(column), GIVES.get(name, name))
        try:
            values = list(_values(reading, column, names))
        except InputError as error:
            extra.left_out = str(error)
        else:
            extra.writes = [_write(entry, table.layout.kind, extra.gives, value, settings) for entry, value in values]
        rivals = [other for other in extras if other.gives == extra.gives and other.writes and not other.left_out]
        if rivals and not extra.left_out:
            extra.left_out = f"{quote(rivals[0].heading)} already gives {extra.gives}"
        extras.append(extra)
    return extras


def defer_to_config(extras: list[Extra], filed: Mapping[str, Any]) -> None:
    """Where a config and its own table of gear disagree, the config stands."""
    for extra in (extra for extra in extras if not extra.left_out):
        differing = [path for _, path, value in extra.writes if filed.get(path, value) != value]
        if differing:
            kept = words.listed(f"{path} = {filed[path]}" for path in differing)
            warn(f"{extra.source}: the column {quote(extra.heading)} disagrees with the config, which stands: {kept}")
            extra.writes = [write for write in extra.writes if write.name not in differing]


# Whether the game holds together


def _check_claim(book: Rulebook, claim: Claim) -> None:
    book = book.amended(claim.set)
    if claim.armoury:  # It names no fighter.
        return
    book.matchup(claim.a, claim.b)
    for path, raw in claim.for_all.items():
        for value in ranges.values(paths.locate(book.game, path), raw):
            if isinstance(value, str):  # Only names can bring in other gear.
                book.amended({path: value}).matchup(claim.a, claim.b)


def _troubles(config: Config, settings: Settings | None) -> dict[tuple[str, ...], str]:
    """What cannot be fought, by who or what it is."""
    troubles: dict[tuple[str, ...], str] = {}
    for name, game in STOCK_GAMES.items():
        book = Rulebook.open(game, config, paths.for_game(game, settings, STOCK_GAMES))
        try:
            terms = book.terms
        except InputError as error:
            troubles[name,] = str(error)
            continue
        builds = {str({**one.fields, "points": None}): one for one in reversed(config.rosters.get(name, ()))}
        for character in builds.values():
            try:
                book.side(character, terms=terms)
            except InputError as error:
                troubles[name, "fighter", character.name] = str(error)
        for claim in (claim for claim in config.claims if claim.game == name):
            try:
                _check_claim(book, claim)
            except InputError as error:
                troubles[name, "claim", claim.name] = f"the claim {quote(claim.name)}: {error}"
    return troubles


def apply_those_that_fit(extras: list[Extra], config: Config, settings: Settings | None) -> None:
    """The writes go to the very settings and fields that `config` holds."""
    # Hands come last, since a count of hands is all that is lost without them.
    fitting = sorted((extra for extra in extras if not extra.left_out), key=lambda extra: extra.gives == "hands")
    for extra in fitting:
        extra.apply()
    if not fitting or not _troubles(config, settings):
        return
    for extra in reversed(fitting):
        extra.undo()
    before = _troubles(config, settings)
    for extra in fitting:
        extra.apply()
        after = _troubles(config, settings)
        if caused := [trouble for who, trouble in after.items() if who not in before]:
            extra.undo()
            extra.left_out = f"with it, {caused[0]}"
        else:
            before = after


def announce(extras: list[Extra]) -> None:
    read_from = defaultdict(list)
    for extra in extras:
        if extra.left_out:
            warn(f"{extra.source}: left out the column {quote(extra.heading)}: {extra.left_out}")
        elif not extra.announced:
            as_field = "" if key(extra.heading) == key(extra.gives) else f" as {extra.gives}"
            read_from[extra.source].append(quote(extra.heading) + as_field)
    for source, columns in read_from.items():
        noun = "column" if len(columns) == 1 else "columns"
        warn(f"{source}: read the {noun} {words.listed(columns, len(columns))}")
