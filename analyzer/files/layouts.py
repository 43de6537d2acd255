"""Which column of a table holds which field."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from analyzer import words
from analyzer.errors import InputError, quote
from analyzer.files.headings import BRAWLERS, FIGHTERS, INITIALS, STRENGTH, Column, Vocabulary, is_blank, plain
from analyzer.files.kinds import ONLY_A_BRAWLERS, kind_of
from analyzer.files.sheets import Row

MAIN_STATS = {"fightin": "Fightin'", "body": "Body"}
_TYPES = (
    "type",
    "fightertype",
    "unittype",
    "modeltype",
    "trooptype",
    "profile",
    "class",
    "role",
    "creature",
    "monster",
)
"""These hold the names, if no other column does."""


class Fault(NamedTuple):
    cause: str
    column: int | None = None


@dataclass
class Layout:
    """An index counts columns from 0."""

    kind: str
    vocabulary: Vocabulary
    names: int = -1
    """The index of the names."""
    names_stand_in: bool = False
    """Whether their heading is none of names."""
    columns: dict[int, Column] = field(default_factory=dict)
    """The others that we know, by index. Whether an extra one is read depends on its cells."""
    misspelt: dict[int, Column] = field(default_factory=dict)
    """What the headings that are nearly known ones would be."""
    unknown: list[str] = field(default_factory=list)
    unused: dict[str, str] = field(default_factory=dict)
    """The headings that we know but do not read here, each with the reason."""
    faults: list[Fault] = field(default_factory=list)

    def giving(self, name: str) -> list[int]:
        """The indices of the columns that give a field."""
        if name == "name":
            return [self.names] if self.names >= 0 else []
        return [index for index, column in self.columns.items() if column.field == name]

    def note_on_missing_stats(self) -> str | None:
        """People whose stats are under headings that we do not know must not pass for average in silence."""
        has_others = self.unknown or self.unused or any(column.extra for column in self.columns.values())
        if self.kind == FIGHTERS and (stats := self.vocabulary.own_stats):
            if self.unknown and (missing := [stat.title for name, stat in stats.items() if not self.giving(name)]):
                return f"no column gives {words.listed(missing, 10)}, so every fighter has the default"
        elif self.kind == FIGHTERS:
            missing = [label for name, label in MAIN_STATS.items() if not self.giving(name)]
            if len(missing) == 2 and (has_others or not self.giving("weapons")):
                return "no column gives Fightin' or Body, so every fighter has the default for both"
            if missing and has_others:
                return f"no column gives {missing[0]}, so every fighter has the default"
        if self.kind == BRAWLERS and has_others and not any(map(self.giving, (STRENGTH, *ONLY_A_BRAWLERS))):
            return "read as brawlers, but no column gives an attribute or a skill, so every brawler has the defaults"
        return None

    @property
    def core(self) -> set[str]:
        """The names of the core columns, besides that of the names."""
        return {column.name for column in self.columns.values() if not column.extra}


def did_you_mean(heading: str, meant: Column) -> str:
    return f"unknown heading {quote(heading)}; did you mean {quote(meant.name)}? If not, give it a less similar name"


def _place_known(layout: Layout, headings: list[str], index: int, column: Column) -> None:
    heading, earlier = headings[index], [headings[other] for other in layout.giving(column.field)]
    is_second_weapon = column.field == "weapons" and len(earlier) == 1
    if not earlier and column.field == "name":
        layout.names = index
    elif not earlier or column.extra or is_second_weapon:
        layout.columns[index] = column
    elif plain(earlier[0]) == "name" != plain(heading):
        layout.unused[heading] = f"the names are under {quote(earlier[0])}"
    else:
        layout.faults.append(Fault(f"{quote(heading)} says the same as {quote(earlier[-1])}; keep one", index))


def _meant(layout: Layout, heading: str, vocabulary: Vocabulary) -> Column | None:
    """The column for which an unknown heading must not be dropped."""
    if column := vocabulary.misspelt(layout.kind, heading):
        could_be_meant_as_it_is = len(plain(heading)) < 6 or re.search("[0-9]", heading)  # Note, or Weapon 3.
        if not (layout.giving(column.field) and could_be_meant_as_it_is):
            return column
    column = vocabulary.named_within(layout.kind, heading)
    return None if column and layout.giving(column.field) else column


def _place_other(layout: Layout, heading: str, index: int, vocabulary: Vocabulary) -> None:
    if vocabulary.is_known(heading):
        layout.unused[heading] = f"the table was read as {layout.kind}, which have no such field"
        return
    if meant := _meant(layout, heading, vocabulary):
        layout.misspelt[index] = meant
    if meant and not meant.extra:
        layout.faults.append(Fault(did_you_mean(heading, meant), index))
    else:
        layout.unknown.append(heading)


def _names_elsewhere(headings: list[str], rows: Sequence[Row]) -> int:
    """With no heading of names, they stand under an empty corner, as in a block of stats, or under Type or the like."""
    for index in takewhile(lambda index: is_blank(headings[index]), range(len(headings))):
        if 2 * sum(any(map(str.isalpha, row.own(index))) for row in rows) > len(rows):
            return index
    spelt = [plain(heading) for heading in headings]
    return next((spelt.index(heading) for heading in _TYPES if heading in spelt), -1)


def layout_of(headings: list[str], vocabulary: Vocabulary, rows: Sequence[Row] = (), source: str = "") -> Layout:
    """`source` names the file and the sheet."""
    try:
        layout = Layout(kind_of(headings, vocabulary, rows, source), vocabulary)
    except InputError as error:
        return Layout(FIGHTERS, vocabulary, faults=[Fault(str(error))])
    initials = INITIALS if layout.kind == BRAWLERS else {}
    others = []
    # A plain "Name" comes first, so that it is the name whatever else could be.
    for index, heading in sorted(enumerate(headings), key=lambda pair: plain(pair[1]) != "name"):
        if column := vocabulary.column(layout.kind, initials.get(plain(heading), heading)):
            _place_known(layout, headings, index, column)
        elif heading:
            others.append(index)
    stand_in = _names_elsewhere(headings, rows) if layout.names < 0 else -1
    for index in (index for index in others if index != stand_in):
        _place_other(layout, headings[index], index, vocabulary)
    if layout.names < 0 and not layout.faults:
        layout.names, layout.names_stand_in = stand_in, True
        if stand_in < 0:
            layout.faults.append(Fault("no column is headed 'name'"))
    return layout
