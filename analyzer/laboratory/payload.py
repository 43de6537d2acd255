"""What the page carries of the designer's game: the text of a balance.toml, and the matchup that it opens on."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from analyzer.errors import InputError
from analyzer.laboratory import source
from analyzer.laboratory.source import Source
from analyzer.laboratory.state import State
from analyzer.settings import paths
from analyzer.settings.config import Config
from analyzer.settings.writing import config_text


class Payload(NamedTuple):
    text: str
    opening: State
    settings: Mapping[str, str]
    """Those of --set, as they are typed. The page opens with them written into the text, as its first edits."""


def as_typed(settings: Mapping[str, object], config: Config) -> dict[str, str]:
    """Return some settings as text, by their full paths."""
    typed = {}
    for path, value in settings.items():
        if callable(value):
            raise InputError(f"{path}: a Python function cannot travel in the lab; give a table of chances instead")
        place = paths.anywhere(path, config.games)
        typed[place.path] = place.shown(place.parse(value))
    return typed


def _text(config: Config) -> str:
    """Return the designer's own file, with its comments, if that says everything. Otherwise the config is written."""
    typed = as_typed(paths.flatten(config.settings), config)
    with suppress(InputError, OSError, UnicodeError):
        if config.file:
            own = source.read(Path(config.file).read_text("utf-8-sig"))
            if own.digest == Source("", config).digest and own.config.claims == config.claims:
                return own.text
    settings = {path: paths.anywhere(path, config.games).parse(raw) for path, raw in typed.items()}
    return config_text(replace(config, settings=settings))


def packed(config: Config, opening: State, settings: Mapping[str, str]) -> str:
    return json.dumps({"text": _text(config), "opening": asdict(opening), "settings": settings})


def unpacked(text: str) -> Payload:
    data = json.loads(text)
    return Payload(data["text"], State(**data["opening"]), data["settings"])
