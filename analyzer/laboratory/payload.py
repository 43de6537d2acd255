"""What the page carries of the designer's game: the text of a balance.toml, and the matchup that it opens on."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from analyzer.errors import InputError
from analyzer.laboratory import source
from analyzer.laboratory.state import State
from analyzer.settings import paths
from analyzer.settings.config import Config
from analyzer.settings.writing import config_text


class Payload(NamedTuple):
    text: str
    opening: State


def libraries() -> dict[str, str]:
    """Return the Python files and the licences of the libraries that ride in the page, by their names there."""
    files = {}
    for library in ("tomli", "tomli_w", "tomlkit"):
        for file in metadata.files(library) or ():
            if file.suffix == ".py" or file.name == "LICENSE":
                files[f"{library}/{file.name}"] = file.read_text("utf-8")
    return files


def as_text(path: str, value: object, config: Config) -> str:
    if callable(value):
        raise InputError(f"{path}: a Python function cannot travel in the lab; give a table of chances instead")
    place = paths.anywhere(path, config.games)
    return place.shown(place.parse(value))


def _text(config: Config) -> str:
    """The designer's own file, with its comments, if that says everything."""
    settings = {}
    for path, value in paths.flatten(config.settings).items():
        settings[path] = paths.anywhere(path, config.games).parse(as_text(path, value, config))
    with suppress(InputError, OSError, UnicodeError):
        if config.file:
            own = source.read(Path(config.file).read_text("utf-8-sig"))
            if (own.digest, own.config.claims) == (source.digest(config), config.claims):
                return own.text
    return config_text(replace(config, settings=settings))


def packed(config: Config, opening: State) -> str:
    return json.dumps({"text": _text(config), "opening": asdict(opening)})


def unpacked(text: str) -> Payload:
    data = json.loads(text)
    return Payload(data["text"], State(**data["opening"]))
