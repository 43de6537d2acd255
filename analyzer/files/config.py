"""Reading balance.toml."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from analyzer.errors import InputError, Where, nearest, quote, unknown, warn
from analyzer.files import toml_tables
from analyzer.files.claims import read_claims
from analyzer.files.design import read_mechanic
from analyzer.files.entries import Entry
from analyzer.files.faults import Faults
from analyzer.files.key_lines import KeyLines, Keys
from analyzer.files.text import PathLike, check_encoding, decode, read_bytes
from analyzer.games import STOCK_GAMES, games_of
from analyzer.games.protocol import Game
from analyzer.locations import user_path
from analyzer.mechanics.protocol import Mechanic
from analyzer.mechanics.steps.model import OWN_DICE, SECTIONS, STEPS
from analyzer.model.fields import key, settings_of
from analyzer.model.gear import GearSection
from analyzer.settings import paths
from analyzer.settings.config import Claim, Config, Source
from analyzer.settings.writing import FORMAT

_TOP_KEYS = ("format", "roster", "encoding")


@dataclass
class Document:
    """What one config file says, before its rosters are read."""

    path: str = ""
    lines: KeyLines = field(default_factory=lambda: KeyLines(""))
    settings: dict[str, object] = field(default_factory=dict)
    source_of: dict[str, Source] = field(default_factory=dict)
    entries: dict[str, list[Entry]] = field(default_factory=dict)
    """Its own fighters, brawlers and gangs, by section."""
    claims: list[Claim] = field(default_factory=list)
    rosters: list[Path] = field(default_factory=list)
    encoding: str | None = None
    """That of the file and its rosters, where they are not Unicode."""
    mechanic: Mechanic | None = None

    @property
    def config(self) -> Config:
        """The config without the rosters that it names, and with no check that its parts go together."""
        rosters = {
            name: tuple(entry.character for entry in self.entries[game.fighter_section])
            for name, game in STOCK_GAMES.items()
            if game.fighter_section in self.entries
        }
        return Config(self.settings, rosters, tuple(self.claims), source_of=self.source_of, mechanic=self.mechanic)


def read_config(path: PathLike, faults: Faults, encoding: str | None = None) -> Document:
    """Read a config file. The faults that leave the rest readable are added to `faults`, and any other is raised."""
    data = read_bytes(path)
    text = decode(data, str(path), _own_encoding(data) or encoding)
    if not text.strip():
        warn(f"{path}: is empty, so the default game is used")
    return parse_config(text, path, faults)


def _own_encoding(data: bytes) -> str | None:
    """Return the key `encoding`, which is needed before the file can be parsed. A bad name is reported after that."""
    found = re.search(rb"""(?m)^[ \t]*encoding[ \t]*=[ \t]*["']([\w -]+)["']""", data)
    with suppress(InputError):
        return check_encoding(found[1].decode()) if found else None
    return None


def parse_config(text: str, path: PathLike, faults: Faults) -> Document:
    """Read a config's text. It touches no file and needs only numpy, so the lab can use it.

    `path` is for messages, and for finding the rosters that the text names.
    """
    text = toml_tables.with_plain_spaces(text)
    table = toml_tables.parse(text, str(path))
    lines = KeyLines(text, str(path))
    document = Document(str(path), lines)

    # Each part is taken out of the table as it is read. What is left are the settings.
    _check_format(table.pop("format", FORMAT), lines.where("format"))
    if "encoding" in table:
        with faults.at(lines.where("encoding")):
            document.encoding = check_encoding(table.pop("encoding"))
    with faults.at(lines.where("roster")):
        document.rosters = _roster_paths(table.pop("roster", []), Path(path).parent)
    _refuse_misspelt_steps(table, lines)
    own_sections = {name.lower(): table.pop(name) for name in list(table) if _is_of_a_design(name, table[name])}
    if own_sections:
        document.mechanic = read_mechanic(own_sections, lines, faults)
    games = games_of(document.mechanic)
    for game in games.values():
        if people := _people(game, table.pop(game.fighter_section, {}), lines, faults):
            document.entries[game.fighter_section] = people
    with faults.at(lines.where("claims")):
        document.claims = read_claims(table.pop("claims", []), games, lines, faults)
    _SettingsReader(document).read(table, faults)
    return document


def _is_of_a_design(name: str, value: object) -> bool:
    """Return whether a key at the top of a config helps to declare a designer's mechanic."""
    return name.lower() in SECTIONS or (name.lower() == OWN_DICE and isinstance(value, dict))


def _check_format(version: object, where: Where) -> None:
    if str(version) != str(FORMAT):
        is_newer = type(version) is int and version > FORMAT
        advice = "upgrade melee-odds to read it" if is_newer else ""
        raise InputError(f"format must be {FORMAT}, not {quote(version)}", where=where, advice=advice)


def _refuse_misspelt_steps(table: Mapping[str, object], lines: KeyLines) -> None:
    """Refuse `[[step]]` at its own line. Without that step, the first fault would be found somewhere else."""
    for name, value in table.items():
        if isinstance(value, list) and name.lower() != STEPS and nearest(name, [STEPS]):
            raise unknown("key", name, [STEPS]).at(lines.where(name))


def _roster_paths(given: object, folder: Path) -> list[Path]:
    names = [given] if isinstance(given, str) else given
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError("roster must be a file's name in quotation marks, or a list of them")
    return [folder / user_path(name.replace("\\", "/")) for name in names]


def _people(game: Game, section: object, lines: KeyLines, faults: Faults) -> list[Entry]:
    """Return the fighters of a section such as `[fighters]`."""
    title = game.fighter_section
    example = f'[{title}."Mad Maud"]'
    if not isinstance(section, dict):
        faults.add(lines.where(title), f"write each as a section, such as {example}")
        return []
    declared = {name: setting for name, setting in settings_of(game.fighter).items() if name != "name"}
    people = []
    for name, given in section.items():
        if not isinstance(given, dict) or not name.strip():
            faults.add(lines.where(title, name), f"{quote(name)} must be a section, as in {example}")
            continue
        fields: dict[str, object] = {}
        for typed, raw in given.items():
            stat = typed.lower()
            with faults.at(lines.where(title, name, typed), Where(path=f"{title}.{name}.{typed}")):
                if stat not in declared:
                    raise unknown("key", typed, declared)
                if stat in fields:
                    raise InputError("is given twice")
                fields[stat] = declared[stat].kind.parse(raw)
        people.append(Entry(name.strip(), fields, lines.where(title, name)))
    return people


def idle_setting(section: GearSection) -> tuple[str, object]:
    """Return a field and its default. Gear exists only by its settings, so an item that is given none gets this."""
    name, declared = next(iter(settings_of(section.item).items()))
    return name, declared.default


class _SettingsReader:
    """Reads the rules and the gear of a config into its document."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._games = games_of(document.mechanic)
        games = self._games.values()
        self._gear = {section.name: section for game in games for section in game.gear_sections}
        self._sections = [*(name for game in games for name in game.rule_sections), *self._gear, *paths.SIDES]
        self._bare_paths = sorted({path for game in games for path in paths.stock_places(game) if "." not in path})

    def read(self, table: Mapping[str, object], faults: Faults) -> None:
        lines = self._document.lines
        known = {}
        for name, value in table.items():
            first_key = name.lower().partition(".")[0]
            if first_key in self._sections or first_key in self._bare_paths:
                known[name] = value
            else:
                faults.add(lines.where(name), self._unknown_key(name, value))
        for keys, raw in toml_tables.leaves(known, self._games):
            with faults.at(lines.where(*keys)):
                if raw == {}:
                    self._read_empty_section(keys)
                else:
                    self._read_setting(keys, raw)

    def _unknown_key(self, name: str, value: object) -> InputError:
        """Return the error for a key at the top of the file. It may be a setting that lacks its [section]."""
        people = [game.fighter_section for game in self._games.values()]
        known = [*_TOP_KEYS, "claims", *SECTIONS, OWN_DICE, *people, *self._sections, *self._bare_paths]
        error = unknown("key", name, known)
        if error.suggestion or isinstance(value, dict | list):
            return error
        return paths.unknown_path(name, *self._games.values())

    def _read_empty_section(self, keys: Keys) -> None:
        """Read a heading with nothing under it. That says nothing, unless it brings in a piece of gear."""
        path = ".".join(keys)
        if path.lower() in self._sections:
            return
        section = self._gear.get(keys[0]) if len(keys) == 2 else None
        if section is None:
            self._read_setting(keys, {})  # It is refused, as an unknown path or as a bad value.
        elif key(keys[1]) in section.stock:
            return
        elif section.bare:
            name, default = idle_setting(section)
            self._read_setting((*keys, name), default)
        else:
            raise InputError("is new, but has no settings", where=Where(path=path))

    def _read_setting(self, keys: Keys, raw: object) -> None:
        if len(keys) > 1 and keys[-1] in _TOP_KEYS:
            raise InputError(f"{keys[-1]} must stand at the top of the file, before any [section]")
        document, place = self._document, paths.anywhere(".".join(keys), self._games)
        if place.path in document.settings:
            raise InputError("is given twice", where=Where(path=place.path))
        document.settings[place.path] = place.parse(raw)
        document.source_of[place.path] = Source(document.lines.where(*keys), keys)
