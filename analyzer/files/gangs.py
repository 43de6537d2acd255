"""Gangs, from the Gang and Count columns of a roster of fighters."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from analyzer import words
from analyzer.errors import quote, warn
from analyzer.files.rosters import Entry, Reading
from analyzer.games.teams import MEMBERS, Member, Members
from analyzer.settings.config import Character, name_key


def tell_apart(readings: Iterable[Reading]) -> None:
    """Several gangs may each have a Juve. Rows that agree are one fighter; otherwise each takes his gang's name."""
    by_name = defaultdict(list)
    for entry in (entry for reading in readings for entry in reading.entries if entry.gang):
        by_name[name_key(entry.name)].append(entry)
    for namesakes in by_name.values():
        first, *others = namesakes
        if len({name_key(entry.gang) for entry in namesakes}) < len(namesakes):
            continue  # The same name twice in one gang is refused later.
        if all(entry.fields == first.fields for entry in others):
            for entry in others:
                entry.repeated = True
            continue
        for entry in namesakes:
            entry.name = f"{entry.name} ({entry.gang})"
        renamed = words.listed(quote(entry.name) for entry in namesakes)
        warn(f"{first.place}: fighters of one name differ, so they are called {renamed}")


def listed_in(readings: Iterable[Reading]) -> list[Entry]:
    """Each gang, with its members in the order of their rows."""
    rows = defaultdict(list)
    for reading in readings:
        loners = [quote(entry.name) for entry in reading.entries if not entry.gang]
        if 0 < len(loners) < len(reading.entries):
            warn(f"{reading.table.sheet.source}: in no gang, as the cell is empty: {words.listed(loners)}")
        for entry in (entry for entry in reading.entries if entry.gang):
            rows[name_key(entry.gang)].append(entry)
    gangs = []
    for entries in rows.values():
        members = Members(Member(entry.count, entry.name) for entry in entries)
        gangs.append(Entry(entries[0].gang, {MEMBERS: members}, entries[0].place))
    return gangs


def joined(known: Sequence[Character], own: Sequence[Entry], given: Sequence[Entry]) -> tuple[Character, ...]:
    """A config's gang keeps its nerve and the like. Its members stand against its own rosters, but not other ones."""
    gangs = {name_key(gang.name): gang for gang in known}

    def fields_of(entry: Entry) -> Mapping[str, object]:
        earlier = gangs.get(name_key(entry.name))
        return earlier.fields if earlier else {}

    for entry in own:
        if MEMBERS in fields_of(entry):
            warn(f"{entry.place}: the config lists the members of {quote(entry.name)} too, and its list stands")
        gangs[name_key(entry.name)] = Character(entry.name, {**entry.fields, **fields_of(entry)})
    for entry in given:
        gangs[name_key(entry.name)] = Character(entry.name, {**fields_of(entry), **entry.fields})
    return tuple(gangs.values())
