"""What the product knows and what it read: rules, rosters, and starter files."""

from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from analyzer import words
from analyzer.api.public import public
from analyzer.api.session import ConfigSource, Rosters, Setup, session
from analyzer.errors import InputError, Where, at, unknown, warn
from analyzer.files import cells, loading
from analyzer.files.destinations import cannot_write
from analyzer.files.entries import Entry
from analyzer.files.examples import STARTERS, examples
from analyzer.files.headings import COUNT, FIGHTERS, FIXED_STRENGTH, GANG, STRENGTH
from analyzer.files.text import PathLike
from analyzer.games.teams import MEMBERS
from analyzer.locations import user_path
from analyzer.mechanics.stat_kinds import ADDS, KitKind
from analyzer.model.fields import Points, Record, key, settings_of
from analyzer.model.gear import GearSection
from analyzer.questions.market.prices import price_of
from analyzer.settings import catalogue
from analyzer.settings.config import name_key
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook
from analyzer.wording.answer import Answer
from analyzer.wording.formats import UNUSED, declared
from analyzer.wording.listings import ON_ORIGINS, what_was_read
from analyzer.wording.prices import price_notes

WORKFLOW = Path(".github/workflows/balance.yml")


@public
def rules(*, game: str | None = None, **options: Unpack[Setup]) -> Answer:
    """Return every setting with its value and origin, and every rule that has no setting."""
    with session(**options) as work:
        books = work.books(game, unused_too=work.config.mechanic is None)
        for book in books:
            book.require_all_gear()
            _ = book.terms  # It refuses settings that do not go together.
        rules_of = catalogue.own_rules if game is None else catalogue.every_rule
        table = pd.DataFrame([rule for book in books for rule in rules_of(book)])
    return Answer.of("rules", table, ON_ORIGINS)


# What was read from a roster


@public
def roster(
    source: "Rosters",
    *,
    config: ConfigSource | None = None,
    roster: "Rosters | None" = None,
    settings: Settings | None = None,
    encoding: str | None = None,
) -> Answer:
    """Return what was read from a file or a DataFrame, or refuse it with all its faults.

    Its other kinds of table are in `.tables`. `roster` takes further tables that it depends on, such as its weapons.
    """
    base = config if roster is None else loading.load(config, roster, settings, encoding).config
    loaded = loading.load(base, source, settings, encoding, strict=True)
    books = Rulebook.all_of(loaded.config, settings).values()

    tables: dict[str, pd.DataFrame] = {}
    notes = list(loaded.notes)
    for book in books:
        kind = book.game.fighter_section
        if entries := loaded.given.get(kind):
            tables[kind] = _teams(book, entries) if book.members else _people(book, entries)
            notes += price_notes(book, (entry.character for entry in entries if not entry.repeated))
    for book in books:
        for section in book.game.gear_sections:
            if section.name not in tables and loaded.given.get(section.name):
                tables[section.name] = _gear(book, section, loaded.given[section.name])
    if not tables:
        where = Where(file=str(source)) if isinstance(source, str | Path) else Where("the roster")
        raise InputError("has no row with a name and stats", where=where)

    for table in tables.values():
        declared(table, decimals={"points": 1})
    counts = {kind: len(set(map(name_key, table["name"]))) for kind, table in tables.items()}
    first = next(iter(tables.values()))
    return Answer.of("roster", first, what_was_read(counts), notes, tables)


def _listing(rows: list[dict[str, object]], record: type[Record]) -> pd.DataFrame:
    """Return a table with every column, for programs. It marks the optional ones that nobody uses, to spare people."""
    table = pd.DataFrame(rows)
    unused = []
    for field, setting in settings_of(record).items():
        values = [row[field] for row in rows]
        if isinstance(setting.kind, Points) or (setting.optional and setting.default is None):
            table[field] = _with_gaps(values)
        if setting.optional and all(value == setting.default for value in values):
            unused.append(field)
    table.attrs[UNUSED] = unused
    return table


def _with_gaps(values: list[object]) -> "pd.Series[Any]":
    """Return a column that may have empty cells, in which whole numbers stay whole."""
    given = [value for value in values if value is not None]
    numbers = [value for value in given if isinstance(value, int | float)]
    if len(numbers) < len(given):
        return pd.Series(values, dtype=object)
    return pd.Series(values, dtype="Int64" if all(float(number).is_integer() for number in numbers) else float)


def _people(book: Rulebook, entries: list[Entry]) -> pd.DataFrame:
    """Return each as he would fight: with defaults filled in, and with what his weapons and attributes give."""
    settings = settings_of(book.game.fighter)
    fields = [field for field in settings if field not in ("name", "weapons")]
    if "weapons" in settings:  # The numbers come first, and then the kit.
        fields.insert(fields.index("points") + 1, "weapons")

    rows = []
    for entry in entries:
        with at(entry.where):
            fighter, side = book.fighter(entry.character), book.side(entry.character)
        row: dict[str, object] = {"name": entry.name}
        for field in fields:
            given = getattr(fighter, field)
            row[field] = getattr(side, field, None) if given is None else given
        row |= getattr(side, "from_gear", {})
        row["points"] = price_of(book, entry.character)
        rows.append(row)

    table = _listing(rows, book.game.fighter)
    if book.game.fighter_section == FIGHTERS:
        table[GANG] = [entry.gang or None for entry in entries]
        table[COUNT] = pd.array([entry.count if entry.gang else None for entry in entries], "Int64")
    return table


def _teams(book: Rulebook, entries: list[Entry]) -> pd.DataFrame:
    rows = []
    for entry in entries:
        size = points = None
        try:
            team = book.character(entry.name)
            size = sum(member.number for member in book.side(team).members)
            points = price_of(book, team)
        except InputError as error:  # The file's fighters are sound, and may be all that is wanted of it.
            warn(str(error.at(entry.where)))
        rows.append((entry.name, str(entry.fields[MEMBERS]), size, points))
    table = pd.DataFrame(rows, columns=["name", MEMBERS, "fighters", "points"])
    return table.astype({"fighters": "Int64", "points": float})


def _gear(book: Rulebook, section: GearSection, entries: list[Entry]) -> pd.DataFrame:
    """Return a table of weapons or of traits, in a form that can be saved and read again."""
    items = book.terms.gear_in(section.name)
    rows = [{"name": entry.name, **_as_cells(items[key(entry.name)])} for entry in entries]
    # In a table of weapons the heading Strength means a modifier, unless Strength is a stat of the designer's own.
    headings = {} if book.config.mechanic else {STRENGTH: FIXED_STRENGTH}
    return _listing(rows, section.item).rename(columns=headings)


def _as_cells(item: Record) -> dict[str, object]:
    """Return the fields of a weapon or a trait. Dice that add get their sign, without which a roster is in doubt."""
    fields = item.fields()
    for field, setting in settings_of(type(item)).items():
        adds = isinstance(setting.kind, KitKind) and setting.kind.kit == ADDS
        if adds and cells.is_bare_dice(str(fields[field])):
            fields[field] = f"+{fields[field]}"
    return fields


# Starter files


@public
def init(folder: PathLike = ".", *, ci: bool = False, example: str | None = None) -> list[Path]:
    """Write a commented balance.toml, and with `ci` a GitHub workflow. Return the new files: none is overwritten.

    With an `example`, such as "wasteland", the config is a whole worked game.
    """
    starters = {user_path(folder) / "balance.toml": _starter(example)}
    if ci:
        starters[user_path(folder) / WORKFLOW] = STARTERS / WORKFLOW.name
    present = [path for path in starters if path.exists() or path.is_symlink()]
    new = [path for path in starters if path not in present]
    if not new:
        verb = "exists" if len(present) == 1 else "exist"
        raise InputError(f"{words.listed(present)} already {verb}; nothing was written")
    for path in present:
        warn(f"{path} already exists, and was left as it is")
    for path in new:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(starters[path].read_text("utf-8"))
        except OSError as error:
            raise cannot_write(error).at(Where(file=str(path))) from None
    return new


def _starter(example: str | None) -> Traversable:
    if example is None:
        return STARTERS / "balance.toml"
    known = examples()
    if key(str(example)) not in known:
        raise unknown("example", example, known)
    return known[key(example)].file
