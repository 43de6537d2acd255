"""A column's cells, taken together.

They tell whether a heading is meant in our sense or in the designer's own, and they can show one of their number to be
doubtful: a bare `5` beside `+1`, or `3 sp` beside `12 gp`.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from analyzer.errors import InputError, nearest, quote, unknown
from analyzer.files import cells
from analyzer.files.cells import NearMiss
from analyzer.files.headings import COUNT, FIGHTERS, GANG, KIT, TRAITS, WEAPONS, RosterColumn
from analyzer.files.sheets import Row
from analyzer.files.tables import Table
from analyzer.mechanics.stat_kinds import ADDS
from analyzer.mechanics.stats import Stat
from analyzer.model.fields import DiceKind, Points, Whole, key
from analyzer.model.gear import Names

_NEAR_ENOUGH = 0.75
"""How alike an unknown name and a known one must be for a cell to be a near miss, on difflib's scale from 0 to 1."""


# One cell


def _listed(cell: str, section: str, names: Names) -> list[str]:
    """Return the names that a cell lists, all of which must be of this section of gear. KIT takes two sections."""
    known = [*names[WEAPONS], *names[TRAITS]] if section == KIT else names[section]
    listed = cells.names(cell, known)
    strangers = [name for name in listed if name not in known]
    if not strangers:
        return listed
    if not known:
        raise InputError(f"{quote(cell)} is listed, but this game defines no {section}")
    error = unknown("weapon or trait" if section == KIT else section.removesuffix("s"), strangers[0], known)
    if any(nearest(name, known, _NEAR_ENOUGH) for name in listed):
        raise NearMiss.of(error)
    raise error


def names_kit(column: RosterColumn, cell: str, names: Names) -> bool:
    """Return whether a cell under Armour names a weapon or a trait, in place of a number."""
    if not column.may_name_kit:
        return False
    known = {*names[WEAPONS], *names[TRAITS]}
    return any(name in known for name in cells.names(cell, known))


def value(column: RosterColumn, cell: str, names: Names) -> object:
    """Return what a filled cell gives, or raise an InputError. Gear is given as a list of names."""
    cells.check_not_broken(cell)
    if names_kit(column, cell, names):
        return _listed(cell, KIT, names)
    if column.lists:
        return _listed(cell, column.lists, names)
    return column.notation(column.setting.kind, cell)


def _error_in(column: RosterColumn, cell: str, names: Names) -> InputError | None:
    try:
        value(column, cell, names)
    except InputError as error:
        return error
    return None


def _nearly_fits(column: RosterColumn, cell: str, names: Names) -> bool:
    """Return whether the cell fits its column, or was clearly meant to."""
    errors = (_error_in(column, text, names) for text in (cell, cells.number_within(cell)))
    return any(error is None or isinstance(error, NearMiss) for error in errors)


# Whether a column is ours


def is_for_bare_hands(table: Table, row: Row) -> bool:
    """Return whether a row of weapons has a name such as Unarmed."""
    if table.layout.kind != WEAPONS:
        return False
    return key(table.name(row)) in table.layout.vocabulary.sections[WEAPONS].reserved


def _distinct_cells(table: Table, index: int) -> dict[str, Row]:
    """Return a column's cells, each with the first row that has it. Rows that give nobody are passed over."""
    found: dict[str, Row] = {}
    for row in table.rows:
        cell = row.shown(index)
        if cell in found:
            continue
        name = table.name(row)
        if name and not cells.says_total(name) and not is_for_bare_hands(table, row):
            found[cell] = row
    return found


def _filled_cells(table: Table, index: int) -> dict[str, Row]:
    return {cell: row for cell, row in _distinct_cells(table, index).items() if not cells.is_nothing(cell)}


def some_cell_fits(table: Table, index: int, column: RosterColumn, names: Names) -> bool:
    """Return whether any cell at this index fits the column, or nearly does."""
    return any(_nearly_fits(column, cell, names) for cell in _filled_cells(table, index))


def changes_the_game(table: Table, names: Names) -> bool:
    """Return whether a table of gear names a weapon that exists, or gives some trait an effect."""
    if table.layout.kind == WEAPONS:
        return any(key(table.name(row)) in names[WEAPONS] for row in table.rows)
    columns = {**table.layout.columns, **{index: guess.column for index, guess in table.layout.guesses.items()}}
    effects = {index: column for index, column in columns.items() if column.field not in ("name", "when", "points")}
    return any(some_cell_fits(table, index, column, names) for index, column in effects.items())


def why_left_out(table: Table, index: int, names: Names) -> str | None:
    """Return why an extra column is taken for the designer's own, or None if it is read."""
    column = table.layout.columns[index]
    if column.field == COUNT:
        return None if table.layout.giving(GANG) else "it counts fighters in a gang, but there is no Gang column"
    filled = _filled_cells(table, index)
    if not column.extra or not filled or some_cell_fits(table, index, column, names):
        return None
    cell, row = next(iter(filled.items()))
    return f"{table.sheet.line_word} {row.line}: {_error_in(column, cell, names)}, and no other cell fits either"


# What the other cells say of one


class Survey(NamedTuple):
    """What a look at a whole column found. Each field goes by the cell as it was typed."""

    meant: Mapping[str, str]
    """The text to read in a cell's place: `12` for `12 (hide)`, or `-` for a `0` among rolls."""
    with_remarks: Collection[str]
    faults: Mapping[str, InputError]


def survey(table: Table, index: int, names: Names) -> Survey:
    """Return what the cells of a column of numbers mean, and which are faulty, in the light of the others."""
    column = table.layout.columns[index]
    if not isinstance(column.setting.kind, Whole | Points | DiceKind):
        return Survey({}, (), {})
    meant = {cell: _without_remark(column, cell, names) for cell in _distinct_cells(table, index)}
    with_remarks = {cell for cell, text in meant.items() if text != cell}

    faults: dict[str, InputError] = {}
    stat = table.layout.vocabulary.own_stats.get(column.field)  # It is None unless the designer declared it.
    if isinstance(column.setting.kind, Points):
        faults = _mixed_coins({cell: cells.coin_of(text) for cell, text in meant.items()})
    elif stat:
        is_of_fighters = table.layout.kind == FIGHTERS
        rolls = [cells.roll_in(text) for text in meant.values() if cells.is_roll(text)]
        if rolls and (is_of_fighters or stat.kit != ADDS):  # Among rolls such as 4+, a 0 means that he has none.
            meant = {cell: "-" if cells.is_zero(text) else text for cell, text in meant.items()}
        if is_of_fighters:
            faults = _dashes_among_rolls(meant, rolls, stat)
        elif stat.kit == ADDS:
            faults = _meant_to_replace(meant, stat, is_weapon=table.layout.kind == WEAPONS)
    read_otherwise = {cell: text for cell, text in meant.items() if text != cell}
    return Survey(read_otherwise, with_remarks, faults)


def _without_remark(column: RosterColumn, cell: str, names: Names) -> str:
    """Return `12` for `12 (hide)` or `12*`. Brackets that may hold the value itself, as in `4(5)`, are no remark."""
    figure, remark = cells.split_remark(cell)
    if figure == cell or _error_in(column, figure, names):
        return cell
    is_a_number = bool(re.search("[0-9]", remark)) and not any(map(str.isalpha, remark))
    if is_a_number or (remark and _error_in(column, remark, names) is None):
        return cell
    return figure


def _mixed_coins(coins: Mapping[str, str]) -> dict[str, InputError]:
    """Return a fault for each price that is not in the column's main coin. `coins` has each cell's, or else nothing."""
    counts = Counter(coin for coin in coins.values() if coin)
    if len(counts) < 2:
        return {}
    main = max(counts, key=lambda coin: (coin not in cells.SMALL_COINS, counts[coin]))
    example = next(cell for cell, coin in coins.items() if coin == main)
    return {
        cell: InputError(
            f"the column mixes two coins, as in {quote(cell)} and {quote(example)}",
            advice="write every price in one of them",
        )
        for cell, coin in coins.items()
        if coin not in ("", main)
    }


def _dashes_among_rolls(meant: Mapping[str, str], rolls: list[int], stat: Stat) -> dict[str, InputError]:
    """Return a fault for each `-` that means "no save" or the like, if the stat's default would give him one."""
    if not rolls or (isinstance(stat.default, int) and stat.default > max(rolls)):
        return {}
    error = InputError(
        f"among rolls such as {rolls[0]}+ it means none, but would be the default, {stat.default}",
        advice="write a roll that cannot be made, or make that the default",
    )
    return {cell: error for cell, text in meant.items() if cell and cells.is_nothing(text)}


def _meant_to_replace(meant: Mapping[str, str], stat: Stat, *, is_weapon: bool) -> dict[str, InputError]:
    """Return a fault for each cell of kit that would be added to a stat, but looks like the stat's whole value."""
    signed = next((text for text in meant.values() if cells.is_signed(text)), "")
    faults = {}
    for cell, text in meant.items():
        if signed and cells.is_bare_number(text):
            cause = f"beside {quote(signed)}, a bare {text} is probably meant to replace his {stat.name}"
        elif is_weapon and isinstance(stat.default, str) and cells.is_bare_dice(text):
            cause = f"a bare {text} would be added to his own {stat.default} of {stat.name}"
        else:
            continue
        advice = f'give {stat.name} kit = "replaces" under [stats], or write +{text} to add it'
        faults[cell] = InputError(cause, advice=advice)
    return faults
