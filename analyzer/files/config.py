"""Reading balance.toml."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from analyzer.errors import InputError, Where, quote, unknown, warn
from analyzer.files.design import Locate, read_mechanic
from analyzer.files.entries import Entry
from analyzer.files.faults import Faults
from analyzer.files.text import PathLike, check_encoding, decode, read_bytes
from analyzer.games import DEFAULT_GAME, STOCK_GAMES, Games, game_named, games_of
from analyzer.games.protocol import Game
from analyzer.locations import user_path
from analyzer.mechanics.protocol import Mechanic
from analyzer.mechanics.steps.model import SECTIONS
from analyzer.model.fields import Choice, key, settings_of
from analyzer.model.gear import GearSection
from analyzer.model.prices import MEASURES
from analyzer.settings import paths, ranges
from analyzer.settings.config import Character, Claim, Config, Source
from analyzer.settings.writing import FORMAT
from analyzer.study import feel
from analyzer.study.effort import column_named

Keys = tuple[str, ...]

_CLAIM_KEYS = ("name", "a", "b", "between", "column", "game", "set", "for_all", "armoury", "feel")
_TRIPLE_QUOTES = re.compile("\"{3}|'{3}")
_PASTED = {r"=\s*[“”‘„]": "TOML needs straight quotation marks", r"(?m)^```": "remove the lines that start with ```"}
"""What pasting from a document or a chat leaves behind, and the cure."""


@dataclass
class Document:
    """What one file says, before its rosters are read."""

    path: str = ""
    locate: Locate | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    source_of: dict[str, Source] = field(default_factory=dict)
    entries: dict[str, list[Entry]] = field(default_factory=dict)
    claims: list[Claim] = field(default_factory=list)
    rosters: list[Path] = field(default_factory=list)
    encoding: str | None = None
    """Of the file and its rosters, where they are not Unicode."""
    mechanic: Mechanic | None = None

    @property
    def config(self) -> Config:
        """Without the rosters that it names, and with no check that its parts go together."""
        rosters = {
            name: tuple(Character(entry.name, entry.fields) for entry in entries)
            for name, game in STOCK_GAMES.items()
            if (entries := self.entries.get(game.fighter_section))
        }
        return Config(self.settings, rosters, tuple(self.claims), source_of=self.source_of, mechanic=self.mechanic)


def idle_setting(section: GearSection) -> tuple[str, Any]:
    """Gear exists only by its settings, so an item that is given none gets this one, at its default."""
    name, declared = next(iter(settings_of(section.item).items()))
    return name, declared.default


def _takes_table(keys: Keys, games: Games) -> bool:
    places = (paths.stock_places(game).get(".".join(keys).lower()) for game in games.values())
    return any(place and place.setting.kind.takes_table for place in places)


def _leaves(table: Mapping[str, Any], games: Games, above: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """Each value with the keys that lead to it. A wound table is one value, though TOML sees a table."""
    for name, value in table.items():
        keys = (*above, name)
        if isinstance(value, dict) and value and not _takes_table(keys, games):
            yield from _leaves(value, games, keys)
        else:
            yield keys, value


def _own_encoding(data: bytes) -> str | None:
    """The key `encoding`, which is needed before the file can be parsed. A bad name is reported after that."""
    with suppress(InputError):
        if found := re.search(rb"""(?m)^[ \t]*encoding[ \t]*=[ \t]*["']([\w -]+)["']""", data):
            return check_encoding(found[1].decode())
    return None


def lines_of_keys(text: str) -> dict[Keys, tuple[int, int]]:
    """The line and the column of each section and key, which tomllib does not tell.

    The keys of a claim or a step include its number.
    """
    places: dict[Keys, tuple[int, int]] = {}
    section: Keys = ()
    counts, in_text = Counter[Keys](), False
    for number, line in enumerate(text.split("\n"), start=1):
        found = re.match(r"""\s*(\[{0,2})((?:"[^"]*"|'[^']*'|[\w. -])+)[\]=]""", line[:500])
        if found and not in_text:
            keys = tuple("".join(parts) for parts in re.findall(r""""([^"]*)"|'([^']*)'|([\w-]+)""", found[2]))
            if found[1]:
                counts[keys[:1]] += found[1] == "[["
                section = (*keys[:1], str(counts[keys[:1]]), *keys[1:]) if counts[keys[:1]] else keys
            places.setdefault(section if found[1] else section + keys, (number, found.start(2) + 1))
        in_text ^= not line.lstrip().startswith("#") and len(_TRIPLE_QUOTES.findall(line)) % 2 == 1
    return places


class _Reader:
    def __init__(self, text: str, path: PathLike, faults: Faults) -> None:
        self._text, self._path, self._faults = text, path, faults
        self._lines, self._games = lines_of_keys(text), STOCK_GAMES
        self.document = Document(str(path), self._place)

    def _place(self, *keys: str, further: int = 0) -> Where:
        """The line of the key, or of the nearest table that holds it. `further` is a line of the key's own text."""
        if further and (found := self._lines.get(keys)):
            below = enumerate(self._text.split("\n")[found[0] - 1 :], start=found[0])
            opening = next(below)[1].partition("=")[2].strip()
            first = next(number for number, line in below if line) if _TRIPLE_QUOTES.fullmatch(opening) else found[0]
            return Where(file=str(self._path), line=first + (further - 1) * bool(_TRIPLE_QUOTES.match(opening)))
        for size in range(len(keys), 0, -1):
            if found := self._lines.get(keys[:size]):
                return Where(file=str(self._path), line=found[0], column=found[1])
        return Where(file=str(self._path))

    def read(self) -> None:
        try:
            table = tomllib.loads(self._text)
        except (ValueError, RecursionError) as error:
            hints = "".join(f"; {hint}" for sign, hint in _PASTED.items() if re.search(sign, self._text))
            raise InputError(f"{self._path}: is not valid TOML: {error}{hints}") from None
        version = table.pop("format", FORMAT)
        if str(version) != str(FORMAT):
            newer = "; upgrade melee-odds to read it" if type(version) is int and version > FORMAT else ""
            raise InputError(f"{self._place('format')}: format must be {FORMAT}, not {quote(version)}{newer}")
        if "encoding" in table:
            with self._faults.at(self._place("encoding")):
                self.document.encoding = check_encoding(table.pop("encoding"))
        with self._faults.at(self._place("roster")):
            self._rosters(table.pop("roster", []))
        self.document.mechanic = read_mechanic(table, self._place, self._faults)
        self._games = games_of(self.document.mechanic)
        for game in self._games.values():
            with self._faults.at(self._place(game.fighter_section)):
                self._fighters(game, table.pop(game.fighter_section, {}))
        with self._faults.at(self._place("claims")):
            self._claims(table.pop("claims", []))
        self._settings(table)

    def _rosters(self, names: object) -> None:
        names = [names] if isinstance(names, str) else names
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise InputError("roster must be a file's name in quotation marks, or a list of them")
        self.document.rosters = [Path(self._path).parent / user_path(name.replace("\\", "/")) for name in names]

    def _settings(self, table: dict[str, Any]) -> None:
        gear = {section.name: section for game in self._games.values() for section in game.gear_sections}
        sections = [*(name for game in self._games.values() for name in game.rule_sections), *gear, *paths.SIDES]
        bare = {path for game in self._games.values() for path in paths.stock_places(game) if "." not in path}
        others = [
            "format",
            "roster",
            "encoding",
            "claims",
            *SECTIONS,
            *(game.fighter_section for game in self._games.values()),
        ]
        for name in [name for name in table if name.lower().split(".")[0] not in (*sections, *bare)]:
            error = unknown("key", name, [*others, *sections, *sorted(bare)])
            if "did you mean" not in str(error) and not isinstance(table[name], dict | list):
                error = paths.unknown_path(name, *self._games.values())
            self._faults.add(self._place(name), error)
            del table[name]
        for keys, raw in _leaves(table, self._games):
            with self._faults.at(self._place(*keys)):
                path = ".".join(keys)
                if raw == {} and path.lower() in sections:
                    continue
                if raw == {} and len(keys) == 2 and keys[0] in gear:
                    if key(keys[1]) in gear[keys[0]].stock:
                        continue
                    if not gear[keys[0]].bare:
                        raise InputError(f"{path} is new, but has no settings")
                    name, raw = idle_setting(gear[keys[0]])
                    keys, path = (*keys, name), f"{path}.{name}"
                if len(keys) > 1 and keys[-1] in ("format", "roster", "encoding"):
                    raise InputError(f"{keys[-1]} must stand at the top of the file, before any [section]")
                place = paths.locate(paths.games_with(path, self._games)[0], path)
                if place.path in self.document.settings:
                    raise InputError(f"{place.path} is given twice")
                self.document.settings[place.path] = place.parse(raw)
                self.document.source_of[place.path] = Source(self._place(*keys), keys)

    def _fighters(self, game: Game, section: object) -> None:
        title, declared = game.fighter_section, settings_of(game.fighter)
        if not isinstance(section, dict):
            raise InputError(f'write each as a section, such as [{title}."Mad Maud"]')
        for name, given in section.items():
            if not isinstance(given, dict) or not name.strip():
                self._faults.add(
                    self._place(title, name), f'{quote(name)} must be a section, as in [{title}."Mad Maud"]'
                )
                continue
            fields = {}
            for stat, raw in given.items():
                with self._faults.at(f"{self._place(title, name, stat)}: {title}.{name}.{stat}"):
                    if stat.lower() not in declared or stat.lower() == "name":
                        raise unknown("key", stat, [known for known in declared if known != "name"])
                    if stat.lower() in fields:
                        raise InputError("is given twice")
                    fields[stat.lower()] = declared[stat.lower()].kind.parse(raw)
            self.document.entries.setdefault(title, []).append(Entry(name.strip(), fields, self._place(title, name)))

    def _claims(self, sections: object) -> None:
        if not isinstance(sections, list) or not all(isinstance(section, dict) for section in sections):
            raise InputError("write each claim under [[claims]], with two pairs of brackets")
        for number, section in enumerate(sections, start=1):
            causes = {name: _misfit(section, name) for name in (*section, *_needed_by(section))}
            for name, cause in causes.items():
                if cause:
                    self._faults.add(f"{self._place('claims', str(number), name)}: claim {number}", cause)
            if not any(causes.values()):
                with self._faults.at(f"{self._place('claims', str(number))}: claim {number}"):
                    self.document.claims.append(_claim(section, self._games))


def _is_on_the_feel(claim: Mapping[str, Any]) -> bool:
    return "feel" in claim or feel.is_own(str(claim.get("column")).strip().lower())


def _needed_by(claim: Mapping[str, Any]) -> Keys:
    return ("between",) if "armoury" in claim or _is_on_the_feel(claim) else ("a", "b", "between")


def _misfit(claim: Mapping[str, Any], name: str) -> str | None:
    """What is wrong with the type of one key of a claim, or with its being there or not."""
    value = claim.get(name)
    if name not in _CLAIM_KEYS:
        return str(unknown("key", name, _CLAIM_KEYS))
    if name == "between":
        is_pair = isinstance(value, list) and len(value) == 2
        if is_pair and all(type(end) in (int, float) and abs(end) < 1e300 for end in claim[name]):
            return None
        return "between must be two numbers, as in between = [0.20, 0.45]"
    if value is None:
        return f'{name} is missing; name a fighter, as in {name} = "F3 sword"'
    if "armoury" in claim and name in ("a", "b", "column", "feel"):
        return f"a claim on the armoury covers every item, so it takes no {name}"
    if name == "column" and "feel" in claim:
        return "feel names the column, so leave this out"
    if name in ("set", "for_all"):
        return None if isinstance(value, dict) else f"{name} must be a table, as in {name} = {{ b.body = 4 }}"
    return None if isinstance(value, str) else f"{name} must be text in quotation marks, not {quote(value)}"


def _claim(given: Mapping[str, Any], games: Games) -> Claim:
    game, (low, high) = game_named(given.get("game", DEFAULT_GAME), games), map(float, given["between"])
    if _is_on_the_feel(given):
        column = Choice(*feel.COLUMNS).parse(given.get("feel", given.get("column")))
        given = {"a": "average", "b": given.get("a", "average"), **given}
    else:
        column = "" if "armoury" in given else column_named(game, given.get("column", "a_victory"))
    if not 0 <= low <= high:
        raise InputError(f"between needs 0 or more, with the lower number first, not {given['between']}")
    if not (column and feel.column(game, column).mean) and high > 1:
        raise InputError(f"between takes chances from 0 to 1; for {high:g}%, write {high / 100:g}")
    settings = {".".join(keys): raw for keys, raw in _leaves(given.get("set", {}), games)}
    cases = {".".join(keys): raw for keys, raw in _leaves(given.get("for_all", {}), games)}
    for path, raw in settings.items():
        paths.locate(game, path).parse(raw)
    for path, raw in cases.items():
        ranges.values(paths.locate(game, path), raw)
    if "armoury" in given:
        measure = key(given["armoury"])
        if measure not in MEASURES:
            raise unknown("armoury value", given["armoury"], MEASURES)
        name = given.get("name") or f"Every item of the armoury: {measure}"
        return Claim(name, "", "", (low, high), game=game.name, set=settings, for_all=cases, armoury=measure)
    name = given.get("name") or f"{given['a']} against {given['b']}: {column}"
    return Claim(name, given["a"], given["b"], (low, high), column, game.name, settings, cases)


def parse_config(text: str, path: PathLike, faults: Faults) -> Document:
    """It touches no file and needs only numpy, so the lab can use it. `path` is for messages and rosters."""
    reader = _Reader(text, path, faults)
    reader.read()
    return reader.document


def read_config(path: PathLike, faults: Faults, encoding: str | None = None) -> Document:
    data = read_bytes(path)
    # Text pasted from a web page or a word processor brings non-breaking spaces.
    text = decode(data, str(path), _own_encoding(data) or encoding).replace("\u00a0", " ")
    if not text.strip():
        warn(f"{path}: is empty, so the default game is used")
    return parse_config(text, path, faults)
