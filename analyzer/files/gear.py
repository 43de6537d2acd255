"""Tables of weapons and traits, turned into settings on top of a config's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from analyzer import words
from analyzer.errors import InputError, quote, warn
from analyzer.files import columns, rosters
from analyzer.files.config import idle_setting
from analyzer.files.entries import Entry, Reading
from analyzer.files.faults import Faults
from analyzer.files.headings import TRAITS, WEAPONS
from analyzer.files.roster_sets import RosterSet, mark_namesakes
from analyzer.files.tables import Table
from analyzer.games import DEFAULT_GAME
from analyzer.model.fields import key, show
from analyzer.model.gear import Names
from analyzer.settings import paths
from analyzer.settings.config import Config, Source
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook
from analyzer.settings.spoiled import Spoiled

_MOST_SHOWN = 10


class _Given(NamedTuple):
    """One setting that a row gives."""

    value: object
    source: Source


class GearLoader:
    """Adds the rosters' gear to a config, one table at a time."""

    def __init__(self, base: Config, settings: Settings | None, faults: Faults) -> None:
        """`settings` are looked at for the gear that they add. `faults` takes those that spoil more than rows."""
        self._base = base
        self._faults = faults
        self._set_gear = {
            path: value
            for path, value in paths.flatten(settings).items()
            if paths.anywhere(path, base.games).part == "gear"
        }
        self.config = base
        """The config, with the gear that has been added so far."""

    def books(self) -> dict[str, Rulebook]:
        """Return each game's rules and gear, as far as they are known."""
        config = self.config
        return {
            name: Rulebook.open(game, config, paths.for_game(game, self._set_gear, config.games)).without_names()
            for name, game in config.games.items()
        }

    def names(self) -> dict[str, list[str]]:
        """Return the names of every game's gear, by section."""
        return {section: list(names) for book in self.books().values() for section, names in book.names.items()}

    def add(self, own: RosterSet, given: RosterSet) -> None:
        """Add the config's own tables, and then those given apart from it. Traits come first, as weapons list them."""
        weapon_tables = [table for table in own.tables(WEAPONS) + given.tables(WEAPONS) if not table.doubtful]
        weapons_to_come = [key(table.name(row)) for table in weapon_tables for row in table.rows]
        for kind in (TRAITS, WEAPONS):
            for among in (own, given):
                for table in among.tables(kind):
                    names = self.names()
                    if kind == TRAITS:  # A trait may not share a weapon's name.
                        names[WEAPONS] += weapons_to_come
                    self._add_table(table, among, names, is_own=among is own)

    def _add_table(self, table: Table, among: RosterSet, names: Names, *, is_own: bool) -> None:
        """Add one table. One that may be the designer's notes is left out if it has a fault and changes nothing."""
        kind = table.layout.kind
        may_be_left_out = table.doubtful and not columns.changes_the_game(table, names)
        try:
            reading = rosters.read(table, names)
        except InputError as error:
            if may_be_left_out:
                _warn_of_leaving_out(table, error)
            else:
                self._faults.append(error)
            return

        earlier = {key(entry.name): entry for entry in among.entries(kind)}
        mark_namesakes([*earlier.values(), *reading.entries], key)
        for entry in reading.entries:
            if is_own:
                self._defer_to_config(reading, entry)
            self._check_needs(reading, entry)
        self._check_against_the_rules(reading)

        faulty = [entry for entry in reading.entries if entry.faults]
        if faulty and may_be_left_out:
            _warn_of_leaving_out(table, faulty[0].faults[0])
            return
        among.keep(reading)
        given = self._settings_of(reading, reading.entries)
        self._say_what_wins(table, given)
        spoiled = [Spoiled(kind, entry.name, tuple(entry.faults)) for entry in faulty]
        self.config = replace(self._with(given), spoiled=(*self.config.spoiled, *spoiled))

    def _with(self, given: Mapping[str, _Given]) -> Config:
        """Return the config so far, with these settings too."""
        settings = {**self.config.settings, **{path: one.value for path, one in given.items()}}
        source_of = {**self.config.source_of, **{path: one.source for path, one in given.items()}}
        return replace(self.config, settings=settings, source_of=source_of)

    def _settings_of(self, reading: Reading, entries: list[Entry]) -> dict[str, _Given]:
        """Return the settings that these rows give. A row with a fault gives none."""
        section = reading.table.layout.vocabulary.sections[reading.kind]
        known_items = {path.rpartition(".")[0] for path in self.config.settings}
        given = {}
        for entry in entries:
            if entry.faults:
                continue
            item, fields = f"{section.name}.{key(entry.name)}", entry.fields
            if not fields and not section.needs and item not in known_items:
                fields = dict([idle_setting(section)])
            for field, value in fields.items():
                given[f"{item}.{field}"] = _Given(value, reading.source(entry, field))
        return given

    def _defer_to_config(self, reading: Reading, entry: Entry) -> None:
        """Drop what the config gives too. The two must agree, but in an extra column the config stands."""
        for field in list(entry.fields):
            path = f"{reading.kind}.{key(entry.name)}.{field}"
            if path not in self._base.settings:
                continue
            here, in_config = entry.fields.pop(field), self._base.settings[path]
            if here == in_config:
                continue
            clash = f"{path} is {here} here, but {in_config} in the config"
            if any(column.extra and column.field == field for column in reading.columns.values()):
                warn(f"{entry.where}: {clash}, which stands")
            else:
                entry.faults.add(entry.where, InputError(clash, advice="keep one"))

    def _check_needs(self, reading: Reading, entry: Entry) -> None:
        """Give a fault to a new weapon that has no Reach."""
        layout = reading.table.layout
        section, name = layout.vocabulary.sections[reading.kind], key(entry.name)
        if entry.faults or name in section.stock:
            return
        for need in section.needs:
            if need in entry.fields or f"{section.name}.{name}.{need}" in self.config.settings:
                continue
            cause = f"{quote(entry.name)} is a new {section.noun}, so it needs a {need}"
            if not layout.giving(need):
                cause = f"these rows look like {section.name}, but there is no {need.title()} column; {cause}"
            entry.faults.add(entry.where, cause)

    def _check_against_the_rules(self, reading: Reading) -> None:
        """Give a fault to each row that the game refuses, such as one with dice for a stat that steps change."""
        if self._refusal_of(reading, []) is None:  # Otherwise the config is at fault, which is told later.
            self._blame(reading, reading.entries)

    def _blame(self, reading: Reading, entries: list[Entry]) -> None:
        """Find the refused rows among these by halving, since each look at the rules takes in all the gear."""
        refusal = self._refusal_of(reading, entries)
        if refusal is None:
            return
        if len(entries) == 1:
            entries[0].faults.add(entries[0].where, refusal)
            return
        half = len(entries) // 2
        self._blame(reading, entries[:half])
        self._blame(reading, entries[half:])

    def _refusal_of(self, reading: Reading, entries: list[Entry]) -> InputError | None:
        config = self._with(self._settings_of(reading, entries))
        duel = config.game(DEFAULT_GAME)
        try:
            _ = Rulebook.open(duel, config, paths.for_game(duel, self._set_gear, config.games)).terms
        except InputError as error:
            return error
        return None

    def _say_what_wins(self, table: Table, given: Mapping[str, _Given]) -> None:
        changes = []
        for path, (value, _) in given.items():
            earlier = show(self.config.settings.get(path, value))
            if earlier != show(value):
                source = self.config.source_of.get(path)
                changes.append(f"{path} = {show(value)} over {earlier} ({source.where if source else 'the config'})")
        if changes:
            warn(f"{table.sheet.where}: its values win: {words.listed(changes, _MOST_SHOWN)}")


def _warn_of_leaving_out(table: Table, fault: InputError) -> None:
    warn(f"{table.where(table.header)}: left out this table of {table.layout.kind}, because of {fault}")
