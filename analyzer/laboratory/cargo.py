"""What the page carries of the designer's game, as JSON: nothing in it is ever run."""

import json
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import tomli_w

from analyzer.errors import InputError
from analyzer.games import GAMES
from analyzer.games.fields import settings_of, show
from analyzer.laboratory.state import State
from analyzer.settings import paths
from analyzer.settings.config import Character, Config
from analyzer.settings.writing import claims_text


class Cargo(NamedTuple):
    config: Config
    """With no claims and no sources."""
    claims: str
    """As TOML. The lab only hands them on."""
    opening: State


def libraries() -> dict[str, str]:
    """The files of tomli-w, with its licence, by their names in the page. Pyodide brings numpy and tomllib."""
    sources = sorted(Path(tomli_w.__file__).parent.glob("*.py"))
    licence = next(file for file in metadata.files("tomli-w") or () if file.name == "LICENSE")
    files = {f"tomli_w/{source.name}": source.read_text("utf-8") for source in sources}
    return {**files, "tomli_w/LICENSE": licence.read_text("utf-8")}


def as_text(path: str, value: object) -> str:
    if callable(value):
        raise InputError(f"{path}: a Python function cannot travel in the lab; give a table of chances instead")
    place = paths.anywhere(path)
    return place.shown(place.parse(value))


def packed(config: Config, opening: State) -> str:
    rosters = {
        game: {one.name: {field: show(value) for field, value in one.fields.items()} for one in roster}
        for game, roster in config.rosters.items()
    }
    settings = {path: as_text(path, value) for path, value in paths.flatten(config.settings).items()}
    claims = claims_text(config.claims)
    return json.dumps({"settings": settings, "rosters": rosters, "claims": claims, "opening": opening.address})


def _character(game: str, name: str, fields: dict[str, str]) -> Character:
    declared = settings_of(GAMES[game].fighter)
    return Character(name, {field: declared[field].kind.parse(text) for field, text in fields.items()})


def unpacked(text: str) -> Cargo:
    data = json.loads(text)
    settings = {paths.anywhere(path).path: paths.anywhere(path).parse(raw) for path, raw in data["settings"].items()}
    rosters = {
        game: tuple(_character(game, name, fields) for name, fields in roster.items())
        for game, roster in data["rosters"].items()
    }
    claims = f"{data['claims']}\n" if data["claims"] else ""
    config = Config(settings, rosters)
    return Cargo(config, claims, State.read(data["opening"], config))
