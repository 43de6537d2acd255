"""Fighters, brawlers and gangs, from a config's sections and from rosters."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from analyzer import words
from analyzer.errors import InputError, Where, at, quote, warn
from analyzer.files import gangs, rosters
from analyzer.files.entries import Entry
from analyzer.files.faults import Faults
from analyzer.files.roster_sets import RosterSet
from analyzer.model.gear import Names
from analyzer.settings.config import Character, Config, name_key
from analyzer.settings.rulebook import Rulebook
from analyzer.settings.spoiled import Spoiled

_MOST_SHOWN = 10


def read_tables(among: RosterSet, book: Rulebook, names: Names, faults: Faults) -> None:
    """Read a set's tables of one game's people. `faults` takes those that spoil more than rows."""
    kind = book.game.fighter_section
    readings = []
    for table in among.tables(kind):
        with faults.at():
            readings.append(rosters.read(gangs.filled_down(table), names))
    for reading in readings:
        among.keep(reading)
    gangs.tell_apart(readings)
    _check_rows(book, among.entries(kind))


def _check_rows(book: Rulebook, entries: Iterable[Entry]) -> None:
    """Give a fault to each row whose cells are sound one by one but do not go together, as with a third hand."""
    try:
        terms = book.terms
    except InputError:
        return  # The fault lies in the settings, which a grid may yet complete.
    sound_builds = set()
    for entry in entries:
        build = str({**entry.fields, "points": None})
        if entry.faults or build in sound_builds:
            continue
        with entry.faults.at(entry.where):
            # Spoiled gear is no fault of his row. It is refused when he fights with it.
            if not book.spoiled_gear_of(book.fighter(entry.character), terms):
                book.side(entry.character, terms=terms)
            sound_builds.add(build)


def check_sections(sections: Sequence[Entry], book: Rulebook, names: Names, faults: Faults) -> None:
    """Add to `faults` those of the config's own people, who may carry the rosters' gear."""
    game = book.game
    for entry in sections:
        with faults.at(entry.where), at(Where(path=f"{game.fighter_section}.{entry.name}")):
            game.check_names(game.fighter(**entry.fields), names)


def say_who_is_replaced(known: Iterable[Character], given: Iterable[Entry]) -> None:
    earlier = {name_key(one.name): one.fields for one in known}
    differing = [
        f"{quote(entry.name)} ({entry.where})"
        for entry in given
        if not entry.faults and not entry.repeated and earlier.get(name_key(entry.name), entry.fields) != entry.fields
    ]
    if differing:
        warn(
            f"the roster wins over the config, which describes these otherwise: {words.listed(differing, _MOST_SHOWN)}"
        )


def with_people(config: Config, game: str, entries: Sequence[Entry]) -> Config:
    """Return the config with these people in a game's roster. Each takes the place of anybody of his name."""
    if not entries:
        return config
    section = config.games[game].fighter_section
    spoiled = [Spoiled(section, entry.name, tuple(entry.faults)) for entry in entries if entry.faults]
    spoiled_names = {name_key(one.name) for one in spoiled}
    sound = {
        name_key(entry.name): entry.character
        for entry in entries
        if not entry.repeated and name_key(entry.name) not in spoiled_names
    }
    everybody = {name_key(one.name): one for one in config.rosters.get(game, ())} | sound
    roster = tuple(one for name, one in everybody.items() if name not in spoiled_names)
    still_spoiled = [one for one in config.spoiled if one.section != section or name_key(one.name) not in sound]
    return replace(config, rosters={**config.rosters, game: roster}, spoiled=(*still_spoiled, *spoiled))
