"""The rosters of one origin: those that a config names, or those that are given apart from it."""

import os
from collections.abc import Callable, Iterable

from analyzer.errors import InputError, quote, warn
from analyzer.files.entries import Entry, Reading
from analyzer.files.faults import Faults
from analyzer.files.headings import Vocabulary
from analyzer.files.tables import Table, find_tables
from analyzer.locations import user_path


class RosterSet:
    """Tables that are read together. No name may stand twice among them."""

    def __init__(self, sources: Iterable[object], encoding: str | None, vocabulary: Vocabulary, faults: Faults) -> None:
        """`faults` takes those of files in which no table can be found."""
        self._tables: list[Table] = []
        self.readings: list[Reading] = []
        distinct = {_identity(source): source for source in sources}
        for source in distinct.values():
            with faults.at():
                self._tables += find_tables(source, encoding, vocabulary)

    def tables(self, kind: str) -> list[Table]:
        """Return the tables of one kind. Doubtful ones come last, so that they give way to the others."""
        of_kind = [table for table in self._tables if table.layout.kind == kind]
        return sorted(of_kind, key=lambda table: table.doubtful)

    def entries(self, kind: str) -> list[Entry]:
        """Return the rows of one kind that have been read. A fighter has one for each gang that he is in."""
        return [entry for reading in self.readings if reading.kind == kind for entry in reading.entries]

    def keep(self, reading: Reading) -> None:
        self.readings.append(reading)
        for warning in reading.warnings:
            warn(warning)


def _identity(source: object) -> str | int:
    """Return what tells two sources apart, so that a file which is named twice is read once."""
    if isinstance(source, str | os.PathLike) and "\0" not in str(source):
        return os.path.realpath(user_path(source))
    return id(source)


def mark_namesakes(entries: Iterable[Entry], key_of: Callable[[str], str]) -> None:
    """Give a fault to each entry whose name an earlier one has. That spoils the name, as either could be meant."""
    named: dict[str, Entry] = {}
    for entry in entries:
        if entry.repeated or not entry.name:
            continue
        first = named.setdefault(key_of(entry.name), entry)
        if first is not entry:
            cause = f"{quote(entry.name)} is the same name as {quote(first.name)} at {first.where}"
            entry.faults.add(entry.where, InputError(cause))
