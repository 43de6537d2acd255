"""Writing settings, fighters and claims as the text of a balance.toml."""

import dataclasses
import numbers
import re
from collections.abc import Iterable, Mapping
from typing import Any

from analyzer.games import STOCK_GAMES
from analyzer.model.fields import show
from analyzer.settings import paths
from analyzer.settings.config import Claim, Config
from analyzer.settings.paths import Place

FORMAT = 1


def _escaped(character: str) -> str:
    if character in '"\\':
        return f"\\{character}"
    return character if character.isprintable() else f"\\U{ord(character):08X}"


def _string(text: str) -> str:
    return f'"{"".join(map(_escaped, text))}"'


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _string(name)


def _value(value: object) -> str:
    """Whatever TOML has no type for is written as it would be typed."""
    if isinstance(value, numbers.Real):
        return show(value)
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_assignments(value))} }}"
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(map(_value, value))}]"
    return _string(show(value))


def _assignments(values: Mapping[Any, Any]) -> list[str]:
    return [f"{_key(str(name))} = {_value(value)}" for name, value in values.items()]


def config_lines(changes: Iterable[tuple[Place, Any]]) -> str:
    """Keys with no section come first, as they must."""
    sections: dict[str, list[str]] = {"": []}
    for place, value in changes:
        first, _, rest = place.path.rpartition(".")[0].partition(".")
        title = f"{first}.{_key(rest)}" if rest else first
        typed = place.shown(value) if value is None else value
        sections.setdefault(title, [f"[{title}]"]).append(f"{place.field} = {_value(typed)}")
    return "\n\n".join("\n".join(lines) for lines in sections.values() if lines)


def claims_text(claims: Iterable[Claim]) -> str:
    sections = []
    for claim in claims:
        values = {field: getattr(claim, field.name) for field in dataclasses.fields(claim)}
        given = {field.name: value for field, value in values.items() if value and value != field.default}
        sections.append("\n".join(["[[claims]]", *_assignments(given)]))
    return "\n\n".join(sections)


def config_text(config: Config) -> str:
    """A whole config in one file: its rosters become sections."""
    parts = [
        f"format = {FORMAT}",
        config_lines(
            (paths.anywhere(path, STOCK_GAMES), value) for path, value in paths.flatten(config.settings).items()
        ),
    ]
    for game, roster in config.rosters.items():
        for character in roster:
            fields = {name: value for name, value in character.fields.items() if name != "name"}
            parts.append(
                "\n".join([f"[{STOCK_GAMES[game].fighter_section}.{_key(character.name)}]", *_assignments(fields)])
            )
    parts.append(claims_text(config.claims))
    return "\n\n".join(filter(None, parts)) + "\n"
