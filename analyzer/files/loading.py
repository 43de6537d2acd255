"""A config file and any rosters, put together as one Config.

A fault in the config, or a file with no table that can be read, stops everything. A fault in a row spoils only what
that row gives: see `settings/spoiled.py`.
"""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from analyzer import words
from analyzer.errors import InputError, Where, quote, warn
from analyzer.files import baselines, gangs, people
from analyzer.files.config import Document, read_config
from analyzer.files.entries import Entry
from analyzer.files.faults import Faults
from analyzer.files.gear import GearLoader
from analyzer.files.roster_sets import RosterSet, mark_namesakes
from analyzer.files.text import check_encoding
from analyzer.files.vocabularies import vocabulary_of
from analyzer.games import DEFAULT_GAME, GANG
from analyzer.model.fields import show
from analyzer.model.prices import POINTS
from analyzer.settings import paths
from analyzer.settings.config import Config, Source, name_key
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook


class Loaded(NamedTuple):
    config: Config
    given: Mapping[str, list[Entry]]
    """By kind, the rows of the rosters that were given apart from the config."""
    notes: list[str]
    """On how those rosters were read."""


def load(
    config: object = None,
    roster: object = None,
    settings: Settings | None = None,
    encoding: str | None = None,
    later: Config | None = None,
    *,
    strict: bool = False,
    takes_gear: bool = True,
) -> Loaded:
    """Read a config and rosters, which win over it. `settings` are looked at for the gear that they add, but not kept.

    When an old config is compared with a `later` one, both read the same rosters. The rows that need gear which only
    the later one has are then left out of the old.
    With `strict`, any fault in `roster` is refused at once. Unless it `takes_gear`, only its people are read.
    """
    faults = Faults()
    if encoding is not None:
        encoding = check_encoding(encoding)

    # 1. Open the files. The config's `own` rosters are those that it names, and the `given` ones came apart from it.
    document, base = _opened(config, encoding, faults)
    sources = _as_list(roster)
    vocabulary = vocabulary_of(base.games)
    own = RosterSet(document.rosters, document.encoding or encoding, vocabulary, faults)
    given = RosterSet(sources, encoding, vocabulary, faults)

    # 2. Read the gear, then the fighters who carry it, and then the gangs that they make up.
    later_gear = baselines.added_gear(base, later) if later else {}
    gear = GearLoader(base, {**later_gear, **paths.flatten(settings)}, faults)
    no_rosters = RosterSet([], encoding, vocabulary, faults)
    gear.add(own, given if takes_gear else no_rosters)
    loaded = _with_fighters(gear, document, own, given, faults)
    loaded, given_gangs = _with_gangs(loaded, own, given)

    # 3. Refuse all the faults so far, in one error.
    given_rows = {kind: given.entries(kind) for kind in vocabulary.records}
    given_rows[base.games[GANG].fighter_section] = given_gangs
    if strict:
        faults += (fault for entries in given_rows.values() for entry in entries for fault in entry.faults)
    faults.refuse()

    # 4. Check the whole, and warn of what is doubtful.
    files = [str(source) for source in sources if isinstance(source, str | os.PathLike)]
    loaded = replace(loaded, sources=(*base.sources, *files))
    if later_gear:
        loaded = baselines.without_added_gear(loaded, later_gear, settings)
    _check_as_a_whole(loaded)
    _warn_of_doubtful_rules(document, loaded)
    if loaded.spoiled != base.spoiled:
        _warn_of_spoiled(loaded)
    return Loaded(loaded, given_rows, [note for reading in given.readings for note in reading.notes])


def _as_list(roster: object) -> list[object]:
    if roster is None:
        return []
    return list(roster) if isinstance(roster, list | tuple) else [roster]


def _opened(config: object, encoding: str | None, faults: Faults) -> tuple[Document, Config]:
    """Return what is still to be read of a config, and what it has so far. A file's people are still to be read."""
    if isinstance(config, Config | None):
        return Document(), config or Config()
    if isinstance(config, str | os.PathLike):
        config = read_config(config, faults, encoding)
    if not isinstance(config, Document):
        raise InputError(f"config must be a file's path or a Config, not {quote(config)}")
    files = (config.path, *map(str, config.rosters))
    return config, replace(config.config, rosters={}, sources=files, file=config.path)


def _with_fighters(gear: GearLoader, document: Document, own: RosterSet, given: RosterSet, faults: Faults) -> Config:
    """Return the config with each game's people: those of its sections, then its own rosters', then the given ones."""
    config, names = gear.config, gear.names()
    for game, book in gear.books().items():
        kind = book.game.fighter_section
        sections = document.entries.get(kind, [])
        people.check_sections(sections, book, names, faults)
        people.read_tables(given, book, names, faults)
        people.read_tables(own, book, names, faults)

        mark_namesakes([*sections, *own.entries(kind)], name_key)
        faults += (fault for entry in sections for fault in entry.faults)
        config = people.with_people(config, game, [*sections, *own.entries(kind)])

        mark_namesakes(given.entries(kind), name_key)
        people.say_who_is_replaced(config.rosters.get(game, ()), given.entries(kind))
        config = people.with_people(config, game, given.entries(kind))
    return replace(
        config, source_of={**config.source_of, **_cells_of_prices(config, own), **_cells_of_prices(config, given)}
    )


def _cells_of_prices(config: Config, rosters: RosterSet) -> dict[str, Source]:
    """Return, by path, the cell that has each duellist's points, or that would if his table had such a column."""
    game, cells = config.game(DEFAULT_GAME), {}
    for reading in rosters.readings:
        if reading.kind == game.fighter_section:
            for entry in reading.entries:
                if not entry.repeated:
                    source = reading.source(entry, POINTS)
                    cells[paths.price_of_a_fighter(game, entry.name).path] = replace(source, as_cell=show)
    return cells


def _with_gangs(config: Config, own: RosterSet, given: RosterSet) -> tuple[Config, list[Entry]]:
    """Return the config with the gangs of the rosters' Gang columns, and those of them that were given apart."""
    own_gangs = gangs.with_config(config.rosters.get(GANG, ()), gangs.listed_in(own.readings), roster_wins=False)
    config = people.with_people(config, GANG, own_gangs)
    given_gangs = gangs.with_config(config.rosters.get(GANG, ()), gangs.listed_in(given.readings), roster_wins=True)
    return people.with_people(config, GANG, given_gangs), given_gangs


def _check_as_a_whole(config: Config) -> None:
    """Refuse settings that are sound one by one, but do not go together."""
    faults = Faults()
    for game in config.games.values():
        with faults.at(Where(", ".join(config.sources), file=config.file)):
            _ = Rulebook.open(game, config).terms
    faults.refuse()


def _warn_of_doubtful_rules(document: Document, config: Config) -> None:
    """Warn of a designer's own rules that are sound, but hardly what he meant."""
    if document.mechanic:
        terms = Rulebook.open(config.game(DEFAULT_GAME), config).terms
        for caution in document.mechanic.description.cautions(terms):
            warn(f"{document.path}: {caution}")


def _warn_of_spoiled(config: Config) -> None:
    """Say in one line what cannot be asked about. The causes are told when it is."""
    names = dict.fromkeys(quote(one.name) if one.name else f"all the {one.section}" for one in config.spoiled)
    files = dict.fromkeys(fault.file or "the DataFrame" for one in config.spoiled for fault in one.faults)
    warn(f"{words.listed(files)}: faults spoil {words.listed(names)}, and any question that needs that is refused")
