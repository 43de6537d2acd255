"""Gangs, from the Gang and Count columns of a roster of fighters."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import mode

from analyzer import words
from analyzer.errors import quote, warn
from analyzer.files import cells
from analyzer.files.headings import GANG
from analyzer.files.rosters import Entry, Reading
from analyzer.files.tables import Table
from analyzer.games.teams import MEMBERS, Member, Members
from analyzer.settings.config import Character, name_key


def _gang_key(name: str) -> str:
    """A stray full stop, or another form of the same letters, must not split a gang in two."""
    return cells.tidy(name).rstrip(".,;: ")


def filled_down(table: Table) -> Table:
    """Where every gang is named on one row only, the rows below with an empty cell belong to it."""
    if not table.layout.giving(GANG):
        return table
    index = table.layout.giving(GANG)[0]
    rows, named, gang, was_filled = [], list[str](), "", False
    for row in table.rows:
        cell = row.shown(index)
        if not cells.is_nothing(cell) and not cells.says_total(cell):
            gang = cell
            named.append(_gang_key(gang))
        elif gang and not cell and table.name(row) and not cells.says_total(table.name(row)):
            row, was_filled = row._replace(merged={**row.merged, index: gang}), True
        rows.append(row)
    if not was_filled or len(set(named)) < len(named):
        return table
    warn(f"{table.sheet.source}: every gang is named on one row only, so the rows below it were read as its members")
    return replace(table, rows=rows)


def tell_apart(readings: Iterable[Reading]) -> None:
    """Several gangs may each have a Juve. Rows that agree are one fighter; otherwise each takes his gang's name."""
    by_name = defaultdict(list)
    for entry in (entry for reading in readings for entry in reading.entries if entry.gang):
        by_name[name_key(entry.name)].append(entry)
    for namesakes in by_name.values():
        first, *others = namesakes
        if len({_gang_key(entry.gang) for entry in namesakes}) < len(namesakes):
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
            warn(f"{reading.table.sheet.source}: in no gang, as the cell names none: {words.listed(loners)}")
        for entry in (entry for entry in reading.entries if entry.gang):
            rows[_gang_key(entry.gang)].append(entry)
    gangs = []
    for entries in rows.values():
        name, place = mode(entry.gang for entry in entries), entries[0].place
        if members := Members(Member(entry.count, entry.name) for entry in entries if entry.count):
            gangs.append(Entry(name, {MEMBERS: members}, place))
        else:
            warn(f"{place}: left out the gang {quote(name)}, as all its counts are 0")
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
        if str(fields_of(entry).get(MEMBERS, entry.fields[MEMBERS])) != str(entry.fields[MEMBERS]):
            warn(f"{entry.place}: the config lists the members of {quote(entry.name)} too, and this roster wins")
        gangs[name_key(entry.name)] = Character(entry.name, {**fields_of(entry), **entry.fields})
    return tuple(gangs.values())
