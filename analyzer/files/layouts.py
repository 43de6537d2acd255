"""Which column of a table holds which field."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from analyzer import words
from analyzer.errors import InputError, quote
from analyzer.files.headings import BRAWLERS, FIGHTERS, INITIALS, STRENGTH, RosterColumn, Vocabulary, is_blank, plain
from analyzer.files.kinds import ONLY_A_BRAWLERS, STAND_INS, kind_of
from analyzer.files.sheets import Row

MAIN_STATS = {"fightin": "Fightin'", "body": "Body"}


class HeadingFault(NamedTuple):
    column: int | None
    """Its index, or None if the fault is of the whole row."""
    error: InputError


class Guess(NamedTuple):
    """The column that an unknown heading resembles. If its cells fit that column too, they are refused."""

    column: RosterColumn
    error: InputError


@dataclass
class Layout:
    """What a row of headings means. An index counts columns from 0."""

    kind: str
    vocabulary: Vocabulary
    names: int = -1
    """The index of the names, or -1 if no column holds them."""
    names_stand_in: bool = False
    """Whether the names stand under some other heading, such as Type."""
    columns: dict[int, RosterColumn] = field(default_factory=dict)
    """The other columns that we know, by index. Whether an extra one is read depends on its cells."""
    guesses: dict[int, Guess] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)
    unused: dict[str, str] = field(default_factory=dict)
    """The headings that we know but do not read here, each with the reason."""
    faults: list[HeadingFault] = field(default_factory=list)

    def giving(self, name: str) -> list[int]:
        """Return the indices of the columns that give a field."""
        if name == "name":
            return [self.names] if self.names >= 0 else []
        return [index for index, column in self.columns.items() if column.field == name]

    @property
    def core(self) -> set[str]:
        """The names of the core columns, besides that of the names."""
        return {column.name for column in self.columns.values() if not column.extra}

    def warning_on_missing_stats(self) -> str | None:
        """Return a warning if people may have their stats under headings that we do not know, and so seem average."""
        if self.kind == FIGHTERS and self.vocabulary.own_stats:
            missing = [stat.title for stat in self.vocabulary.profile if not self.giving(stat.name)]
            if self.unknown and missing:
                return f"no column gives {words.listed(missing, 10)}, so every fighter has the default"
            return None
        has_others = self.unknown or self.unused or any(column.extra for column in self.columns.values())
        if self.kind == FIGHTERS:
            missing = [label for name, label in MAIN_STATS.items() if not self.giving(name)]
            if len(missing) == 2 and (has_others or not self.giving("weapons")):
                return "no column gives Fightin' or Body, so every fighter has the default for both"
            if missing and has_others:
                return f"no column gives {missing[0]}, so every fighter has the default"
        if self.kind == BRAWLERS and has_others and not any(map(self.giving, (STRENGTH, *ONLY_A_BRAWLERS))):
            return "read as brawlers, but no column gives an attribute or a skill, so every brawler has the defaults"
        return None


def layout_of(headings: list[str], vocabulary: Vocabulary, rows: Sequence[Row] = (), title: str = "") -> Layout:
    """Work out what a row of headings means. `title` names the file and the sheet."""
    try:
        layout = Layout(kind_of(headings, vocabulary, rows, title), vocabulary)
    except InputError as error:
        return Layout(FIGHTERS, vocabulary, faults=[HeadingFault(None, error)])

    initials = INITIALS if layout.kind == BRAWLERS else {}
    others = []
    # A plain "Name" comes first, so that it is the name whatever else could be.
    for index, heading in sorted(enumerate(headings), key=lambda pair: plain(pair[1]) != "name"):
        if column := vocabulary.column(layout.kind, initials.get(plain(heading), heading)):
            _add_known(layout, headings, index, column)
        elif heading:
            others.append(index)

    stand_in = _names_elsewhere(headings, rows) if layout.names < 0 else -1
    for index in others:
        if index != stand_in:
            _add_other(layout, headings[index], index)
    if layout.names < 0:
        misspelt_names = (index for index, guess in layout.guesses.items() if guess.column.field == "name")
        layout.names, layout.names_stand_in = next(misspelt_names, stand_in), True
    if layout.names < 0 and not layout.faults:
        layout.faults.append(HeadingFault(None, InputError("no column is headed 'name'")))
    return layout


def _add_known(layout: Layout, headings: list[str], index: int, column: RosterColumn) -> None:
    """Add a heading that this kind of table has. Most fields can be given by one column only."""
    heading = headings[index]
    earlier = [headings[other] for other in layout.giving(column.field)]
    is_second_weapon = column.field == "weapons" and len(earlier) == 1
    if not earlier and column.field == "name":
        layout.names = index
    elif not earlier or column.extra or is_second_weapon:
        layout.columns[index] = column
    elif plain(earlier[0]) == "name" and plain(heading) != "name":
        layout.unused[heading] = f"the names are under {quote(earlier[0])}"
    else:
        error = InputError(f"{quote(heading)} says the same as {quote(earlier[-1])}", advice="keep one")
        layout.faults.append(HeadingFault(index, error))


def _add_other(layout: Layout, heading: str, index: int) -> None:
    """Add a heading that this kind of table does not have. It is left out, unless it resembles one that it has."""
    is_of_another_kind = layout.vocabulary.is_known(heading)
    meant = None if is_of_another_kind else _misspelt_column(layout, heading)
    if meant:
        cause = f"unknown heading {quote(heading)}"
        error = InputError(cause, suggestion=meant.name, advice="if not, give it a less similar name")
        layout.guesses[index] = Guess(meant, error)
        if not meant.extra:
            layout.faults.append(HeadingFault(index, error))
            return
    elif guess := _shortened_stat(layout, heading):
        layout.guesses[index] = guess

    if is_of_another_kind:
        layout.unused[heading] = f"the table was read as {layout.kind}, which have no such field"
    else:
        layout.unknown.append(heading)


def _misspelt_column(layout: Layout, heading: str) -> RosterColumn | None:
    """Return the column that an unknown heading is a slip for, or that it ends with, as `Max wounds` does."""
    if column := layout.vocabulary.misspelt(layout.kind, heading):
        could_be_meant_as_it_is = len(plain(heading)) < 6 or re.search("[0-9]", heading)  # Note, or Weapon 3.
        if not (layout.giving(column.field) and could_be_meant_as_it_is):
            return column
    column = layout.vocabulary.named_within(layout.kind, heading)
    return None if column and layout.giving(column.field) else column


def _shortened_stat(layout: Layout, heading: str) -> Guess | None:
    """Return a guess if the heading may be short for a stat that no column gives, as `Dmg` is for damage."""
    if layout.kind == BRAWLERS:
        return None
    for stat in layout.vocabulary.shortened_by(heading):
        column = layout.vocabulary.column(layout.kind, stat.name)
        if column and not layout.giving(stat.name):
            cause = f"unknown heading {quote(heading)}, which may be short for {stat.name}"
            advice = (
                f'if so, give {stat.name} short = "{heading.strip(" .")}" under [stats], or head the column '
                f"{quote(stat.title)}; if not, give it a less similar name"
            )
            return Guess(column, InputError(cause, advice=advice))
    return None


def _names_elsewhere(headings: list[str], rows: Sequence[Row]) -> int:
    """Return the index of names that stand under an empty corner, or under Type or the like. It is -1 if none do."""
    for index, heading in enumerate(headings):
        if not is_blank(heading):
            break
        rows_with_letters = sum(any(map(str.isalpha, row.own(index))) for row in rows)
        if rows_with_letters > len(rows) / 2:
            return index
    spelt = [plain(heading) for heading in headings]
    return next((spelt.index(heading) for heading in STAND_INS if heading in spelt), -1)
