"""Gangs, from the Gang and Count columns of a roster of fighters."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import mode

from analyzer import words
from analyzer.errors import quote, warn
from analyzer.files import cells
from analyzer.files.entries import Entry, Reading
from analyzer.files.faults import Faults
from analyzer.files.headings import GANG
from analyzer.files.tables import Table
from analyzer.games.teams import MEMBERS, Member, Members
from analyzer.settings.config import Character, name_key


def _gang_key(name: str) -> str:
    """Return the form in which gangs' names are compared, so that a stray full stop does not split a gang in two."""
    return cells.tidy(name).rstrip(".,;: ")


def filled_down(table: Table) -> Table:
    """Return the table with its empty Gang cells filled from above, if every gang is named on one row only."""
    if not table.layout.giving(GANG):
        return table
    index = table.layout.giving(GANG)[0]
    rows = []
    gangs: list[str] = []
    for row in table.rows:
        cell, name = row.shown(index), table.name(row)
        if not cells.is_nothing(cell) and not cells.says_total(cell):
            gangs.append(cell)
        elif gangs and not cell and name and not cells.says_total(name):
            row = row._replace(merged={**row.merged, index: gangs[-1]})
        rows.append(row)
    is_each_named_once = len(set(map(_gang_key, gangs))) == len(gangs)
    if rows == table.rows or not is_each_named_once:
        return table
    warn(f"{table.sheet.where}: every gang is named on one row only, so the rows below it were read as its members")
    return replace(table, rows=rows)


def tell_apart(readings: Iterable[Reading]) -> None:
    """Sort out namesakes in different gangs. Rows that agree are one fighter; otherwise each takes his gang's name."""
    by_name = defaultdict(list)
    for reading in readings:
        for entry in reading.entries:
            if entry.gang and entry.name and not entry.repeated:
                by_name[name_key(entry.name)].append(entry)
    for namesakes in by_name.values():
        first, *others = namesakes
        if len({_gang_key(entry.gang) for entry in namesakes}) < len(namesakes):
            continue  # The same name twice in one gang is refused later.
        if all(_agree(first, other) for other in others):
            for other in others:
                other.repeated = True
            continue
        for entry in namesakes:
            entry.name = f"{entry.name} ({entry.gang})"
        renamed = words.listed(quote(entry.name) for entry in namesakes)
        warn(f"{first.where}: fighters of one name differ, so they are called {renamed}")


def _agree(one: Entry, other: Entry) -> bool:
    return one.fields == other.fields and bool(one.faults) == bool(other.faults)


def listed_in(readings: Iterable[Reading]) -> list[Entry]:
    """Return each gang, with its members in the order of their rows. Faults that fit no gang have a nameless one."""
    rows_by_gang: dict[str, list[Entry]] = defaultdict(list)
    faults_by_gang: dict[str, Faults] = defaultdict(Faults)
    gangs = []

    # 1. Sort each table's rows and faults by gang. A fault of a whole table counts against every gang in it.
    for reading in readings:
        loners = [entry for entry in reading.entries if not entry.gang]
        if 0 < len(loners) < len(reading.entries):
            names = words.listed(quote(entry.name) for entry in loners)
            warn(f"{reading.table.sheet.where}: in no gang, as the cell names none: {names}")
        stray_faults = Faults([*reading.gang_faults, *(fault for entry in loners for fault in entry.gang_faults)])
        if stray_faults:
            gangs.append(Entry("", {}, reading.table.sheet.where, faults=stray_faults))

        members = [entry for entry in reading.entries if entry.gang]
        for entry in members:
            rows_by_gang[_gang_key(entry.gang)].append(entry)
            faults_by_gang[_gang_key(entry.gang)] += entry.gang_faults
        for gang in {_gang_key(entry.gang) for entry in members}:
            faults_by_gang[gang] += reading.gang_faults

    # 2. Make each gang of its rows.
    for gang, entries in rows_by_gang.items():
        name = mode(entry.gang for entry in entries)  # The commonest spelling.
        where = entries[0].where
        line_up = Members(Member(entry.count, entry.name) for entry in entries if entry.count)
        if line_up or faults_by_gang[gang]:
            gangs.append(Entry(name, {MEMBERS: line_up}, where, faults=faults_by_gang[gang]))
        else:
            warn(f"{where}: left out the gang {quote(name)}, as all its counts are 0")
    return gangs


def with_config(known: Sequence[Character], listed: Sequence[Entry], *, roster_wins: bool) -> list[Entry]:
    """Return a roster's gangs, with the nerve and the like that the config gives them.

    Where both list the members, the config's list stands against its own rosters, but not against other ones.
    """
    in_config = {name_key(gang.name): gang.fields for gang in known}
    joined = []
    for entry in listed:
        fields = in_config.get(name_key(entry.name), {})
        both_list_them = f"{entry.where}: the config lists the members of {quote(entry.name)} too"
        if MEMBERS in fields and not roster_wins:
            warn(f"{both_list_them}, and its list stands")
            joined.append(Entry(entry.name, dict(fields), entry.where))
            continue
        if MEMBERS in fields and str(fields[MEMBERS]) != str(entry.fields[MEMBERS]):
            warn(f"{both_list_them}, and this roster wins")
        joined.append(replace(entry, fields={**fields, **entry.fields}))
    return joined
