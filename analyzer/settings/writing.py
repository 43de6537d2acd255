"""Writing settings, fighters and claims as the text of a balance.toml."""

import dataclasses
import numbers
from collections.abc import Iterable, Mapping
from typing import Any

import tomli_w

from analyzer.games import GAMES
from analyzer.games.fields import show
from analyzer.settings import paths
from analyzer.settings.config import Claim, Config
from analyzer.settings.paths import Place

FORMAT = 1
_ESCAPES = {0xA0: "\\u00A0", 0xFEFF: "\\uFEFF"}
"""Reading a file cleans these two characters away, as they come with pasted text."""

Changes = Iterable[tuple[Place, Any]]


def _plain(value: object) -> Any:
    """Whatever TOML has no type for is written as it would be typed."""
    if isinstance(value, bool):
        return value
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if isinstance(value, Mapping):
        return {str(name): _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return show(value)


def _toml(document: Mapping[str, Any]) -> str:
    return tomli_w.dumps(_plain(document)).translate(_ESCAPES).rstrip("\n")


def _keys(place: Place) -> tuple[str, ...]:
    return tuple(filter(None, (place.section, place.owner, place.field)))


def _sections(changes: Changes) -> dict[str, Any]:
    document: dict[str, Any] = {}
    for place, value in changes:
        *titles, name = _keys(place)
        section = document
        for title in titles:
            section = section.setdefault(title, {})
        section[name] = place.shown(value) if value is None else value
    return document


def config_lines(changes: Changes) -> str:
    return _toml(_sections(changes))


def _given(claim: Claim) -> dict[str, Any]:
    values = {field: getattr(claim, field.name) for field in dataclasses.fields(claim)}
    return {field.name: value for field, value in values.items() if value and value != field.default}


def claims_text(claims: Iterable[Claim]) -> str:
    return "\n\n".join(_toml({"claims": [_given(claim)]}) for claim in claims)


def config_text(config: Config) -> str:
    """A whole config in one file: its rosters become sections."""
    settings = ((paths.anywhere(path), value) for path, value in paths.flatten(config.settings).items())
    document = {"format": FORMAT, **_sections(settings)}
    for game, roster in config.rosters.items():
        for character in roster:
            fields = {name: value for name, value in character.fields.items() if name != "name"}
            document.setdefault(GAMES[game].fighter_section, {})[character.name] = fields
    return "\n\n".join(filter(None, [_toml(document), claims_text(config.claims)])) + "\n"
