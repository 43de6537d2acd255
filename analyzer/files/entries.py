"""What is read from a roster: an entry for each row, with its faults."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from analyzer.errors import Where
from analyzer.files import notations
from analyzer.files.faults import Faults
from analyzer.files.headings import RosterColumn
from analyzer.files.tables import Table
from analyzer.settings.config import Character, Source


@dataclass
class Entry:
    """A fighter, a gang, a weapon or a trait, as one row of a roster or one section of a config gives it."""

    name: str
    fields: dict[str, object]
    where: Where
    gang: str = ""
    count: int = 1
    """How many of him his gang has."""
    repeated: bool = False
    """Whether the row only names an earlier row's fighter again, as it does to put him in a second gang."""
    faults: Faults = field(default_factory=Faults)
    """Those that spoil what it gives."""
    gang_faults: Faults = field(default_factory=Faults)
    """Those that spoil his gang, such as a count that is no number."""

    @property
    def character(self) -> Character:
        return Character(self.name, self.fields)


@dataclass
class Reading:
    """One table, once its rows are read."""

    table: Table
    entries: list[Entry]
    columns: Mapping[int, RosterColumn] = field(default_factory=dict)
    """The columns that were read, by index."""
    warnings: list[str] = field(default_factory=list)
    """What was left out or assumed. Every command says it."""
    notes: list[str] = field(default_factory=list)
    """What was read as one would expect. Only `roster` says it."""
    gang_faults: Faults = field(default_factory=Faults)
    """Those that spoil every gang of the table, because they hide which gang somebody is in."""

    @property
    def kind(self) -> str:
        return self.table.layout.kind

    def source(self, entry: Entry, field: str) -> Source:
        """Return where one field of a weapon or a trait was given."""
        for index, column in self.columns.items():
            if column.field == field:
                keys = (self.kind, entry.name, self.table.heading(index))
                return Source(entry.where, keys, partial(notations.written, column.notation))
        return Source(entry.where, (self.kind, entry.name, field))
