"""A config file and any rosters, put together as one Config."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from analyzer.errors import InputError, quote, warn
from analyzer.files import extras, gangs, rosters
from analyzer.files.config import read_config
from analyzer.files.faults import Faults
from analyzer.files.headings import FIGHTERS, TRAITS, WEAPONS
from analyzer.files.rosters import SECTIONS, Entry, Reading
from analyzer.files.tables import Table, find_tables, leave_out
from analyzer.files.text import check_encoding
from analyzer.games import GAMES
from analyzer.games.fields import key, settings_of
from analyzer.games.gear import Names
from analyzer.locations import user_path
from analyzer.settings import paths
from analyzer.settings.config import Character, Config, name_key
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook

_GANGS = GAMES["gang"]


class Loaded(NamedTuple):
    config: Config
    given: Mapping[str, list[Entry]]
    """By kind, the rows of the rosters that were given apart from the config."""


class _Rosters:
    """The config's own, or those given apart from it. No name may stand twice in one of the two."""

    def __init__(self, sources: Iterable[Any], faults: Faults, encoding: str | None) -> None:
        self.tables: list[Table] = []
        self.readings: list[Reading] = []
        for source in {_identity(source): source for source in sources}.values():
            with faults.at():
                self.tables += find_tables(source, faults, encoding)

    def of_kind(self, kind: str) -> list[Table]:
        """Asides come last, so that they give way to the others."""
        return sorted((table for table in self.tables if table.layout.kind == kind), key=lambda table: table.aside)

    def rows(self, kind: str) -> list[Entry]:
        """A fighter has one for each gang that he is in."""
        return [entry for reading in self.readings if reading.table.layout.kind == kind for entry in reading.entries]

    def entries(self, kind: str) -> list[Entry]:
        return [entry for entry in self.rows(kind) if gangs.REPEATED not in entry.labels]

    def keep(self, reading: Reading) -> None:
        self.readings.append(reading)
        for note in reading.notes:
            warn(note)


def _identity(source: Any) -> str | int:
    is_path = isinstance(source, str | os.PathLike) and "\0" not in str(source)
    return os.path.realpath(user_path(source)) if is_path else id(source)


def _as_list(roster: Any) -> list[Any]:
    if isinstance(roster, list | tuple):
        return list(roster)
    return [] if roster is None else [roster]


def _distinct(entries: Iterable[Entry], kind: str, faults: Faults) -> dict[str, Entry]:
    named: dict[str, Entry] = {}
    for entry in entries:
        first = named.setdefault(key(entry.name) if kind in SECTIONS else name_key(entry.name), entry)
        if first is not entry and entry.name:
            faults.add(entry.place, f"{quote(entry.name)} is the same name as {quote(first.name)} at {first.place}")
    return named


def _gear_settings(reading: Reading, values: Mapping[str, Any], faults: Faults) -> dict[str, Any]:
    """What a table of weapons or traits adds to the `values` so far."""
    table, section = reading.table, SECTIONS[reading.table.layout.kind]
    found: dict[str, Any] = {}
    for entry in (entry for entry in reading.entries if section.can_name(entry.name)):
        path, fields = f"{section.name}.{key(entry.name)}", entry.fields
        is_stock = key(entry.name) in section.stock
        for need in section.needs:
            if not is_stock and need not in fields and f"{path}.{need}" not in values:
                cause = f"{quote(entry.name)} is a new {section.noun}, so it needs a {need}"
                if need not in table.layout.columns:
                    cause = f"these rows look like {section.name}, but there is no {need.title()} column; {cause}"
                faults.add(entry.place, cause)
        if not fields and not section.needs and not any(known.startswith(f"{path}.") for known in values):
            first, declared = next(iter(settings_of(section.item).items()))
            fields = {first: declared.default}  # Gear exists by having a setting.
        found |= {f"{path}.{field}": value for field, value in fields.items()}
    return found


def _fault_in(values: Mapping[str, Any]) -> str | None:
    """Between settings that are sound one by one."""
    faults = Faults()
    for game in GAMES.values():
        with faults.at():
            _ = Rulebook.open(game, Config(values)).terms
    return faults.first


def _fault_brought_by(added: Mapping[str, Any], values: Mapping[str, Any]) -> str | None:
    return None if _fault_in(values) else _fault_in({**values, **added})


class _Loader:
    def __init__(self, base: Config, settings: Settings | None, faults: Faults) -> None:
        self._base, self._settings, self._faults = base, settings, faults
        self.values = dict(base.settings)
        self._extras = [extras.take_back(column, self.values) for column in base.extra_columns]

    def _names(self, values: Mapping[str, Any]) -> Names:
        """Of every game's gear."""
        names: dict[str, Any] = {}
        for game in GAMES.values():
            names |= Rulebook.open(game, Config(values), paths.for_game(game, self._settings)).names
        return names

    def _check_against_config(self, reading: Reading, faults: Faults) -> None:
        for entry in reading.entries:
            for field, value in entry.fields.items():
                path = f"{reading.table.layout.kind}.{key(entry.name)}.{field}"
                if (in_config := self._base.settings.get(path, value)) != value:
                    faults.add(entry.place, f"{path} is {value} here, but {in_config} in the config; keep one")

    def add_gear(self, among: _Rosters, kind: str, *, overriding: bool) -> None:
        for table in among.of_kind(kind):
            faults = Faults() if table.aside else self._faults
            reading = rosters.read(table, self._names(self.values), faults)
            earlier = {key(entry.name): entry for entry in among.entries(kind)}
            _distinct([*earlier.values(), *reading.entries], kind, faults)
            if not overriding:
                self._check_against_config(reading, faults)
            found = _gear_settings(reading, self.values, faults)
            if table.aside and (fault := faults.first or _fault_brought_by(found, self.values)):
                leave_out(table, fault)
            else:
                among.keep(reading)
                self.values |= found

    def people(self, sections: Mapping[str, list[Entry]], own: _Rosters, given: _Rosters) -> dict[str, Any]:
        """Everybody, by game. `sections` are those of the config."""
        names, faults, named = self._names(self.values), self._faults, {}
        for name, game in GAMES.items():
            kind = game.fighter_section
            for entry in sections.get(kind, ()):
                with faults.at(f"{entry.place}: {kind}.{entry.name}"):
                    game.check_names(game.fighter(**entry.fields), names)
            for among in (given, own):
                for table in among.of_kind(kind):
                    among.keep(rosters.read(table, names, faults))
                if kind == FIGHTERS:
                    gangs.tell_apart(among.readings)
            entries = _distinct([*sections.get(kind, ()), *own.entries(kind)], kind, faults)
            entries |= _distinct(given.entries(kind), kind, faults)
            everyone = {name_key(one.name): one for one in self._base.rosters.get(name, ())}
            everyone |= {who: Character(entry.name, entry.fields) for who, entry in entries.items()}
            if everyone:
                named[name] = tuple(everyone.values())
        return named

    def with_extras(self, config: Config, own: _Rosters, given: _Rosters) -> Config:
        names = self._names(self.values)
        for among in (own, given):
            for reading in among.readings:
                found = extras.read(reading, names, self.values)
                if among is own and reading.table.layout.kind in SECTIONS:
                    extras.defer_to_config(found, self._base.settings)
                gangs.pair_up(found)
                self._extras += found
        extras.apply_those_that_fit(self._extras, config, self._settings)
        extras.announce(self._extras)
        remembered = (extra.to_remember(self.values) for extra in self._extras if not extra.left_out)
        return replace(config, extra_columns=tuple(column for column in remembered if column.paths))


def load(
    config: Any = None, roster: Any = None, settings: Settings | None = None, encoding: str | None = None
) -> Loaded:
    """Rosters given here win over the config. `settings` are looked at for the gear that they add, but not kept."""
    faults = Faults()
    if encoding is not None:
        encoding = check_encoding(encoding)
    base, sections, own = Config(), dict[str, list[Entry]](), _Rosters((), faults, encoding)
    if isinstance(config, Config):
        base = config
    elif isinstance(config, str | os.PathLike):
        document = read_config(config, faults, encoding)
        base = Config(document.settings, {}, tuple(document.claims), (str(config), *map(str, document.rosters)))
        sections, own = document.entries, _Rosters(document.rosters, faults, document.encoding or encoding)
    elif config is not None:
        raise InputError(f"config must be a file's path or a Config, not {quote(config)}")
    sources = _as_list(roster)
    given = _Rosters(sources, faults, encoding)

    loader = _Loader(base, settings, faults)
    for kind in (WEAPONS, TRAITS):
        loader.add_gear(own, kind, overriding=False)
        loader.add_gear(given, kind, overriding=True)
    people = loader.people(sections, own, given)
    faults.refuse()

    files = (str(source) for source in sources if isinstance(source, str | os.PathLike))
    loaded = replace(base, settings=loader.values, rosters=people, sources=(*base.sources, *files))
    loaded = loader.with_extras(loaded, own, given)
    for game in GAMES.values():
        with faults.at(", ".join(base.sources[:1])):
            _ = Rulebook.open(game, loaded).terms
    faults.refuse()

    read = {kind: given.rows(kind) for kind in rosters.RECORDS}
    read[_GANGS.fighter_section] = given_gangs = gangs.listed_in(given.readings)
    if all_gangs := gangs.joined(people.get(_GANGS.name, ()), gangs.listed_in(own.readings), given_gangs):
        loaded = replace(loaded, rosters={**people, _GANGS.name: all_gangs})
    return Loaded(loaded, read)
