"""What the product knows and what it read: rules, rosters, and starter files."""

from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from analyzer import words
from analyzer.api.public import public
from analyzer.api.session import ConfigSource, Setup, session
from analyzer.errors import InputError, at, unknown, warn
from analyzer.files import cells, loading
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
from analyzer.settings.config import Character, name_key
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook
from analyzer.wording.answer import Answer
from analyzer.wording.formats import UNUSED, declared
from analyzer.wording.prices import price_notes

WORKFLOW = Path(".github/workflows/balance.yml")


@public
def rules(*, game: str | None = None, **options: Unpack[Setup]) -> Answer:
    """Every setting with its value and origin, and every rule that has no setting."""
    with session(**options) as work:
        books = work.books(game, unused_too=work.config.mechanic is None)
        for book in books:
            book.require_all_gear()
            _ = book.terms
        rules_of = catalogue.own_rules if game is None else catalogue.every_rule
        table = pd.DataFrame([rule for book in books for rule in rules_of(book)])
    return Answer.of("rules", table, catalogue.ORIGINS)


def _listing(rows: list[dict[str, Any]], record: type[Record]) -> pd.DataFrame:
    """Programs get every column. People are spared the columns of kit that nobody in the table uses."""
    table, declared = pd.DataFrame(rows), settings_of(record)
    unused = []
    for field, about in declared.items():
        may_be_empty = isinstance(about.kind, Points) or (about.optional and about.default is None)
        if may_be_empty:
            whole = all(float(amount).is_integer() for amount in table[field].dropna())
            table[field] = table[field].astype("Int64" if whole else float)
        if about.optional and all(row[field] == about.default for row in rows):
            unused.append(field)
    table.attrs[UNUSED] = unused
    return table


def _people(book: Rulebook, entries: list[Entry]) -> pd.DataFrame:
    """As each would fight: with defaults filled in, and with what weapons and attributes give."""
    declared = settings_of(book.game.fighter)
    fields = [field for field in declared if field not in ("name", "weapons")]
    if "weapons" in declared:  # The numbers come first, and then the kit.
        fields.insert(fields.index("points") + 1, "weapons")
    rows = []
    for entry in entries:
        character = Character(entry.name, entry.fields)
        with at(entry.place):
            fighter, side = book.fighter(character), book.side(character)
        given = {field: getattr(fighter, field) for field in fields}
        worked_out = {field: getattr(side, field, None) for field, value in given.items() if value is None}
        worked_out |= getattr(side, "from_gear", {})
        worked_out["points"] = price_of(book, character)
        rows.append({"name": entry.name, **given, **worked_out})
    table = _listing(rows, book.game.fighter)
    if book.game.fighter_section == FIGHTERS:
        table[GANG] = [entry.gang or None for entry in entries]
        table[COUNT] = pd.array([entry.count if entry.gang else None for entry in entries], "Int64")
    return table


def _teams(book: Rulebook, entries: list[Entry]) -> pd.DataFrame:
    rows: list[tuple[Any, ...]] = []
    for entry in entries:
        try:
            side = book.side(book.character(entry.name))
        except InputError as error:  # The file's fighters are sound, and may be all that is wanted of it.
            warn(f"{entry.place}: {error}")
            rows.append((entry.name, str(entry.fields[MEMBERS]), None, None))
        else:
            size = sum(member.number for member in side.members)
            rows.append((entry.name, str(entry.fields[MEMBERS]), size, price_of(book, book.character(entry.name))))
    table = pd.DataFrame(rows, columns=["name", MEMBERS, "fighters", "points"])
    return table.astype({"fighters": "Int64", "points": float})


def _as_cells(item: Record) -> dict[str, object]:
    """Return the fields of a weapon or a trait. Dice that add get their sign, without which a roster is in doubt."""
    fields = item.fields()
    for field, setting in settings_of(type(item)).items():
        adds = isinstance(setting.kind, KitKind) and setting.kind.kit == ADDS
        if adds and cells.is_bare_dice(str(fields[field])):
            fields[field] = f"+{fields[field]}"
    return fields


def _gear(book: Rulebook, section: GearSection, entries: list[Entry]) -> pd.DataFrame:
    items = book.terms.gear_in(section.name)
    rows = [{"name": entry.name, **_as_cells(items[key(entry.name)])} for entry in entries]
    table = _listing(rows, section.item)
    # In a table of weapons the heading Strength means a modifier, and this table may be saved and read again.
    return table.rename(columns={STRENGTH: FIXED_STRENGTH})


@public
def roster(
    source: Any,
    *,
    config: ConfigSource | None = None,
    roster: Any = None,
    settings: Settings | None = None,
    encoding: str | None = None,
) -> Answer:
    """What was read from a file or a DataFrame. A workbook's other kinds of table are in `.tables`.

    `roster` takes further tables that it depends on, such as its weapons.
    """
    base = loading.load(config, roster, settings, encoding).config if roster is not None else config
    loaded = loading.load(base, source, settings, encoding, strict=True)
    books = Rulebook.all_of(loaded.config, settings)
    tables: dict[str, pd.DataFrame] = {}
    notes = list(loaded.notes)
    for book in books.values():
        kind = book.game.fighter_section
        if kind not in tables and (entries := loaded.given.get(kind)):
            tables[kind] = _teams(book, entries) if book.members else _people(book, entries)
            distinct = (Character(entry.name, entry.fields) for entry in entries if not entry.repeated)
            notes += price_notes(book, distinct)
    for book in books.values():
        for section in book.game.gear_sections:
            if entries := loaded.given.get(section.name):
                tables.setdefault(section.name, _gear(book, section, entries))
    if not tables:
        raise InputError(
            f"{source if isinstance(source, str | Path) else 'the roster'}: has no row with a name and stats"
        )
    counts = (words.count(len(set(map(name_key, table["name"]))), kind[:-1]) for kind, table in tables.items())
    verdict = f"Read {words.listed(counts)}."
    for table in tables.values():
        declared(table, decimals={"points": 1})
    first = next(iter(tables.values()))
    return Answer.of("roster", first, verdict, notes, tables)


def _starter(example: str | None) -> Traversable:
    if example is None:
        return STARTERS / "balance.toml"
    if key(str(example)) not in examples():
        raise unknown("example", example, examples())
    return examples()[key(example)].file


@public
def init(folder: PathLike = ".", *, ci: bool = False, example: str | None = None) -> list[Path]:
    """Write a commented balance.toml, and with `ci` a GitHub workflow. Nothing is overwritten. Returns what is new.

    With an `example`, such as "wasteland", the config is a whole worked game.
    """
    sources = {user_path(folder) / "balance.toml": _starter(example)}
    if ci:
        sources[user_path(folder) / WORKFLOW] = STARTERS / WORKFLOW.name
    wanted = list(sources)
    present = [path for path in wanted if path.exists() or path.is_symlink()]
    if present == wanted:
        raise InputError(
            f"{words.listed(present)} already {'exists' if len(present) == 1 else 'exist'}; nothing was written"
        )
    for path in wanted:
        if path in present:
            warn(f"{path} already exists, and was left as it is")
            continue
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(sources[path].read_text("utf-8"))
        except OSError as error:
            raise InputError(f"{path}: cannot be written ({error.strerror})") from None
    return [path for path in wanted if path not in present]
