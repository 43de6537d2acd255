"""A config file and any rosters, put together as one Config."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from analyzer import words
from analyzer.errors import InputError, quote, warn
from analyzer.files import baselines, columns, gangs, headings, rosters
from analyzer.files.config import Document, idle_setting, read_config
from analyzer.files.faults import Faults
from analyzer.files.headings import TRAITS, WEAPONS, Vocabulary
from analyzer.files.rosters import Entry, Reading
from analyzer.files.tables import Table, find_tables
from analyzer.files.text import check_encoding
from analyzer.games import DEFAULT_GAME, STOCK_GAMES
from analyzer.locations import user_path
from analyzer.model.fields import key, show
from analyzer.model.gear import Names
from analyzer.settings import paths
from analyzer.settings.config import Character, Config, Source, name_key
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook

_GANGS = STOCK_GAMES["gang"]
_MOST_SHOWN = 10


class Loaded(NamedTuple):
    config: Config
    given: Mapping[str, list[Entry]]
    """By kind, the rows of the rosters that were given apart from the config."""


class _Rosters:
    """The config's own, or those given apart from it. No name may stand twice in one of the two."""

    def __init__(self, sources: Iterable[Any], encoding: str | None, vocabulary: Vocabulary, faults: Faults) -> None:
        self.tables: list[Table] = []
        self.readings: list[Reading] = []
        for source in {_identity(source): source for source in sources}.values():
            with faults.at():
                self.tables += find_tables(source, encoding, vocabulary)

    def of_kind(self, kind: str) -> list[Table]:
        """Doubtful ones come last, so that they give way to the others."""
        return sorted((table for table in self.tables if table.layout.kind == kind), key=lambda table: table.doubtful)

    def rows(self, kind: str) -> list[Entry]:
        """A fighter has one for each gang that he is in."""
        return [entry for reading in self.readings if reading.table.layout.kind == kind for entry in reading.entries]

    def keep(self, reading: Reading) -> None:
        self.readings.append(reading)
        for note in reading.notes:
            warn(note)


def _identity(source: Any) -> str | int:
    is_path = isinstance(source, str | os.PathLike) and "\0" not in str(source)
    return os.path.realpath(user_path(source)) if is_path else id(source)


def _distinct(entries: Iterable[Entry], kind: str, faults: Faults) -> dict[str, Entry]:
    named: dict[str, Entry] = {}
    for entry in (entry for entry in entries if not entry.repeated):
        first = named.setdefault(key(entry.name) if kind in (WEAPONS, TRAITS) else name_key(entry.name), entry)
        if first is not entry and entry.name:
            faults.add(entry.place, f"{quote(entry.name)} is the same name as {quote(first.name)} at {first.place}")
    return named


def _say_who_is_replaced(known: Iterable[Character], given: Iterable[Entry]) -> None:
    earlier = {name_key(one.name): one.fields for one in known}
    if differing := [entry for entry in given if earlier.get(name_key(entry.name), entry.fields) != entry.fields]:
        listed = words.listed((f"{quote(entry.name)} ({entry.place})" for entry in differing), _MOST_SHOWN)
        warn(f"the roster wins over the config, which describes these otherwise: {listed}")


class _Loader:
    def __init__(self, base: Config, own: _Rosters, given: _Rosters, settings: Settings | None, faults: Faults) -> None:
        self._base, self._own, self._given, self._faults = base, own, given, faults
        flat = paths.flatten(settings)
        self._set_gear = {
            path: value for path, value in flat.items() if paths.anywhere(path, base.games).part == "gear"
        }
        self.values, self.source_of = dict(base.settings), dict(base.source_of)

    def _books(self) -> dict[str, Rulebook]:
        config = Config(self.values, mechanic=self._base.mechanic)
        return {
            name: Rulebook.open(game, config, paths.for_game(game, self._set_gear, config.games))
            for name, game in config.games.items()
        }

    def _names(self) -> dict[str, list[str]]:
        """Of every game's gear, by section."""
        return {section: list(names) for book in self._books().values() for section, names in book.names.items()}

    def _gear_settings(self, reading: Reading, faults: Faults) -> dict[str, tuple[Any, Source]]:
        """What a table of weapons or traits adds to the values so far."""
        layout, found = reading.table.layout, dict[str, tuple[Any, Source]]()
        section = layout.vocabulary.sections[layout.kind]
        for entry in (entry for entry in reading.entries if section.can_name(entry.name)):
            path, fields = f"{section.name}.{key(entry.name)}", entry.fields
            is_stock = key(entry.name) in section.stock
            for need in section.needs:
                if not is_stock and need not in fields and f"{path}.{need}" not in self.values:
                    cause = f"{quote(entry.name)} is a new {section.noun}, so it needs a {need}"
                    if not layout.giving(need):
                        cause = f"these rows look like {section.name}, but there is no {need.title()} column; {cause}"
                    faults.add(entry.place, cause)
            if not fields and not section.needs and not any(known.startswith(f"{path}.") for known in self.values):
                fields = dict([idle_setting(section)])
            found |= {f"{path}.{field}": (value, reading.source(entry, field)) for field, value in fields.items()}
        return found

    def _defer_to_config(self, reading: Reading, faults: Faults) -> None:
        """A config and its own roster must agree, but in an extra column the config stands."""
        extra = {column.field for column in reading.columns.values() if column.extra}
        for entry in reading.entries:
            for field in list(entry.fields):
                path = f"{reading.table.layout.kind}.{key(entry.name)}.{field}"
                if path not in self._base.settings:
                    continue
                here, in_config = entry.fields.pop(field), self._base.settings[path]
                clash = f"{path} is {here} here, but {in_config} in the config"
                if here != in_config and field in extra:
                    warn(f"{entry.place}: {clash}, which stands")
                elif here != in_config:
                    faults.add(entry.place, f"{clash}; keep one")

    def _add_table_of_gear(self, table: Table, among: _Rosters, names: Names) -> None:
        """A table that may be the designer's notes is left out if it has a fault, unless that would change the odds."""
        kind = table.layout.kind
        may_be_left_out = table.doubtful and not columns.changes_the_game(table, names)
        faults = Faults() if may_be_left_out else self._faults
        reading = rosters.read(table, names, faults)
        earlier = {key(entry.name): entry for entry in among.rows(kind)}
        _distinct([*earlier.values(), *reading.entries], kind, faults)
        if among is self._own:
            self._defer_to_config(reading, faults)
        found = self._gear_settings(reading, faults)
        if may_be_left_out and faults.first:
            warn(f"{table.place(table.header)}: left out this table of {kind}, because of {faults.first}")
            return
        among.keep(reading)
        self._say_what_wins(table, {path: value for path, (value, _) in found.items()})
        for path, (value, source) in found.items():
            self.values[path], self.source_of[path] = value, source

    def _say_what_wins(self, table: Table, values: Mapping[str, Any]) -> None:
        changes = []
        for path, value in values.items():
            if (earlier := show(self.values.get(path, value))) != show(value):
                where = self.source_of[path].place if path in self.source_of else "the config"
                changes.append(f"{path} = {show(value)} over {earlier} ({where})")
        if changes:
            warn(f"{table.sheet.source}: its values win: {words.listed(changes, _MOST_SHOWN)}")

    def add_gear(self) -> None:
        """Traits come first, as weapons list them. A trait needs only the weapons' names, which it may not share."""
        sure = [table for among in (self._own, self._given) for table in among.of_kind(WEAPONS) if not table.doubtful]
        for kind in (TRAITS, WEAPONS):
            for among in (self._own, self._given):
                for table in among.of_kind(kind):
                    names = self._names()
                    if kind == TRAITS:
                        names[WEAPONS] += [key(weapons.name(row)) for weapons in sure for row in weapons.rows]
                    self._add_table_of_gear(table, among, names)

    def people(self, sections: Mapping[str, list[Entry]]) -> dict[str, tuple[Character, ...]]:
        """Everybody, by game. `sections` are those of the config."""
        names, faults, named = self._names(), self._faults, {}
        for name, game in self._base.games.items():
            kind = game.fighter_section
            for entry in sections.get(kind, ()):
                with faults.at(f"{entry.place}: {kind}.{entry.name}"):
                    game.check_names(game.fighter(**entry.fields), names)
            for among in (self._given, self._own):
                readings = [rosters.read(gangs.filled_down(table), names, faults) for table in among.of_kind(kind)]
                for reading in readings:
                    among.keep(reading)
                gangs.tell_apart(readings)
            everyone = {name_key(one.name): one for one in self._base.rosters.get(name, ())}
            for who, entry in _distinct([*sections.get(kind, ()), *self._own.rows(kind)], kind, faults).items():
                everyone[who] = Character(entry.name, entry.fields)
            given = _distinct(self._given.rows(kind), kind, faults)
            _say_who_is_replaced(everyone.values(), given.values())
            everyone |= {who: Character(entry.name, entry.fields) for who, entry in given.items()}
            if everyone:
                named[name] = tuple(everyone.values())
        return named

    def check_as_a_whole(self, config: Config) -> None:
        """Settings that are sound one by one may not go together, nor may the cells of a row, as with a third hand."""
        for game in config.games.values():
            with self._faults.at(", ".join(config.sources)):
                _ = Rulebook.open(game, config).terms
        self._faults.refuse()
        for book in self._books().values():
            kind = book.game.fighter_section
            self._check_rows(book, [*self._own.rows(kind), *self._given.rows(kind)])
        self._faults.refuse()

    def _check_rows(self, book: Rulebook, entries: Iterable[Entry]) -> None:
        try:
            terms = book.terms
        except InputError:
            return  # The fault lies in the settings, which a grid may yet complete.
        sound = set()
        for entry in entries:
            if (build := str({**entry.fields, "points": None})) not in sound:
                with self._faults.at(entry.place):
                    book.side(Character(entry.name, entry.fields), terms=terms)
                    sound.add(build)


def load(
    config: Any = None,
    roster: Any = None,
    settings: Settings | None = None,
    encoding: str | None = None,
    later: Config | None = None,
) -> Loaded:
    """Rosters given here win over the config. `settings` are looked at for the gear that they add, but not kept.

    A baseline shares its rosters with a `later` config. Their rows that need the later one's gear are left out.
    """
    faults, document = Faults(), Document()
    if encoding is not None:
        encoding = check_encoding(encoding)
    if isinstance(config, str | os.PathLike | Document):
        document = config if isinstance(config, Document) else read_config(config, faults, encoding)
        files = (document.path, *map(str, document.rosters))
        base = replace(document.config, rosters={}, sources=files, file=files[0])
    elif isinstance(config, Config | None):
        base = config or Config()
    else:
        raise InputError(f"config must be a file's path or a Config, not {quote(config)}")
    sources = list(roster) if isinstance(roster, list | tuple) else [] if roster is None else [roster]
    vocabulary = headings.vocabulary_of(base.games)
    own = _Rosters(document.rosters, document.encoding or encoding, vocabulary, faults)
    given = _Rosters(sources, encoding, vocabulary, faults)

    added = baselines.added_gear(base, later) if later else {}
    loader = _Loader(base, own, given, {**added, **paths.flatten(settings)}, faults)
    loader.add_gear()
    people = loader.people(document.entries)
    faults.refuse()

    read = {kind: given.rows(kind) for kind in vocabulary.records}
    read[_GANGS.fighter_section] = given_gangs = gangs.listed_in(given.readings)
    if all_gangs := gangs.joined(people.get(_GANGS.name, ()), gangs.listed_in(own.readings), given_gangs):
        people[_GANGS.name] = all_gangs
    sources_read = (*base.sources, *(str(source) for source in sources if isinstance(source, str | os.PathLike)))
    loaded = replace(base, settings=loader.values, rosters=people, sources=sources_read, source_of=loader.source_of)
    if added:
        loaded = baselines.without_added_gear(loaded, added, settings)
    loader.check_as_a_whole(loaded)
    if document.mechanic:
        for caution in document.mechanic.cautions(Rulebook.open(loaded.game(DEFAULT_GAME), loaded).terms):
            warn(f"{document.path}: {caution}")
    return Loaded(loaded, read)
