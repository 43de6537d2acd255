"""Reading one table: which of its columns count, the entries of its rows, and what should be said of both."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from analyzer import words
from analyzer.errors import quote
from analyzer.files import columns, sheets
from analyzer.files.entries import Reading
from analyzer.files.faults import Faults
from analyzer.files.headings import FIGHTERS, GANG, RosterColumn
from analyzer.files.rows import RowReader, spoiled_entry
from analyzer.files.tables import Table
from analyzer.mechanics.pools.effects import Effects
from analyzer.model.fields import key, settings_of
from analyzer.model.gear import Names

_MOST_UNKNOWN_SHOWN = 20


def read(table: Table, names: Names) -> Reading:
    """Read every row. `names` are those of every game's gear, as far as it is known.

    A fault stays with the entries that it spoils. Only a table whose rows cannot even be named raises an InputError.
    """
    if table.layout.faults:
        return _with_faulty_headings(table)
    left_out = {}
    for index in table.layout.columns:
        if reason := columns.why_left_out(table, index, names):
            left_out[index] = reason
    kept = {index: column for index, column in table.layout.columns.items() if index not in left_out}

    reader = RowReader(table, kept, names)
    entries = reader.entries()
    if len(entries) > sheets.MOST_ROWS:
        raise sheets.too_many_rows(table.sheet.where)

    warnings = _warnings_on_columns(table, left_out, reader.wrong_headings)
    warnings += _warning_on_effects(table, reader.extras_used)
    for what, lines in reader.lines_noted.items():
        warnings.append(f"{what} on {_plural(table.sheet.line_word, lines)} {words.listed(lines)}")
    notes = [f"read {_columns_as_read(table, reader.extras_used)}"] if reader.extras_used else []
    return Reading(
        table,
        entries,
        kept,
        [f"{table.sheet.where}: {warning}" for warning in warnings],
        [f"{table.sheet.where}: {note}." for note in notes],
        reader.gang_faults,
    )


def _with_faulty_headings(table: Table) -> Reading:
    """Return a reading in which the headings' faults spoil every row."""
    faults = Faults()
    for index, error in table.layout.faults:
        faults.add(table.where(table.header, index), error)
    named_rows = [row for row in table.rows if table.name(row)]
    if not named_rows:
        faults.refuse()
    may_have_gangs = any(guess.column.field == GANG for guess in table.layout.guesses.values())
    entries = [spoiled_entry(table, row, faults) for row in named_rows]
    return Reading(table, entries, gang_faults=faults if may_have_gangs else Faults())


# What is said of the columns


def _plural(noun: str, things: Collection[object]) -> str:
    return noun if len(things) == 1 else f"{noun}s"


def _warnings_on_columns(table: Table, left_out: Mapping[int, str], refused: Collection[int]) -> list[str]:
    """Return what was assumed and what was dropped.

    `left_out` has the reason for each extra column that was. The `refused` columns were not dropped, but are faults.
    """
    layout = table.layout
    refused_headings = [table.header.cells[index] for index in refused]
    unknown = [heading for heading in layout.unknown if heading not in refused_headings]
    warnings = []
    if layout.names_stand_in:
        warnings.append(f"no column is headed 'name', so the names were taken from {table.column(layout.names)}")
    if unknown:
        listed = words.listed(map(quote, unknown), _MOST_UNKNOWN_SHOWN)
        warnings.append(f"left out the unknown {_plural('column', unknown)} {listed}")

    headings_by_reason = defaultdict(list)
    for heading, reason in layout.unused.items():
        headings_by_reason[reason].append(quote(heading))
    for index, reason in left_out.items():
        headings_by_reason[reason].append(quote(table.heading(index)))
    for reason, headings in headings_by_reason.items():
        warnings.append(f"left out the {_plural('column', headings)} {words.listed(headings, len(headings))}: {reason}")

    missing = layout.warning_on_missing_stats()
    if missing and not refused:
        warnings.append(missing)
    return warnings


def _columns_as_read(table: Table, used: Mapping[int, RosterColumn]) -> str:
    """Return "the columns 'Parry' and 'Save' as protection"."""
    told = []
    for index, column in sorted(used.items()):
        heading = table.heading(index)
        told.append(quote(heading) if key(heading) == key(column.field) else f"{quote(heading)} as {column.field}")
    return f"the {_plural('column', told)} {words.listed(told, len(told))}"


def _warning_on_effects(table: Table, extras_used: Mapping[int, RosterColumn]) -> list[str]:
    """Return a warning if fighters were given effects, since other games mean other things by Toughness or Armour."""
    effects = {index: column for index, column in extras_used.items() if column.field in settings_of(Effects)}
    if table.layout.kind != FIGHTERS or not effects:
        return []
    return [f"the odds rest on {_columns_as_read(table, effects)}; rename a heading that means something else"]
