"""What the page carries of the designer's game: the text of a balance.toml, and the matchup that it opens on."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from analyzer.errors import InputError
from analyzer.files import editing
from analyzer.files.config import parse_config
from analyzer.files.faults import Faults
from analyzer.laboratory import source
from analyzer.laboratory.source import Source
from analyzer.laboratory.state import State
from analyzer.settings import paths
from analyzer.settings.config import Config
from analyzer.settings.writing import config_text, sections_text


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


def _own_file(config: Config) -> str:
    """Return the designer's file, with what its rosters give in place of the line that names them."""
    text = Path(config.file).read_text("utf-8-sig")
    own = parse_config(text, config.file, Faults()).config
    settings = {path: value for path, value in config.settings.items() if path not in own.settings}
    rosters = {game: roster[len(own.rosters.get(game, ())) :] for game, roster in config.rosters.items()}
    if not settings and not any(rosters.values()):
        return text
    of_the_rosters = sections_text(replace(config, settings=settings, rosters=rosters))
    return f"{editing.without(text, ('roster',))}\n# From the rosters.\n{of_the_rosters}"


def _text(config: Config) -> str:
    """Return the designer's own file, with its comments, if that can say everything. Otherwise one is written."""
    typed = as_typed(paths.flatten(config.settings), config)
    with suppress(InputError, OSError, UnicodeError):
        if config.file:
            own = source.read(_own_file(config))
            if own.digest == Source("", config).digest and own.config.claims == config.claims:
                return own.text
    settings = {path: paths.anywhere(path, config.games).parse(raw) for path, raw in typed.items()}
    return config_text(replace(config, settings=settings))


def packed(config: Config, opening: State, settings: Mapping[str, str]) -> str:
    return json.dumps({"text": _text(config), "opening": asdict(opening), "settings": settings})


def unpacked(text: str) -> Payload:
    data = json.loads(text)
    return Payload(data["text"], State(**data["opening"]), data["settings"])
