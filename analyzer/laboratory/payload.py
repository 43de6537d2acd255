"""What the page carries of the designer's game, as the text of a balance.toml: nothing in it is ever run."""

import json
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import tomli_w

from analyzer.errors import InputError
from analyzer.files.config import parse_config
from analyzer.files.faults import Faults
from analyzer.laboratory.state import State
from analyzer.settings import paths
from analyzer.settings.config import Config
from analyzer.settings.writing import claims_text, config_text


class Payload(NamedTuple):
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


def as_text(path: str, value: object, config: Config) -> str:
    if callable(value):
        raise InputError(f"{path}: a Python function cannot travel in the lab; give a table of chances instead")
    place = paths.anywhere(path, config.games)
    return place.shown(place.parse(value))


def packed(config: Config, opening: State) -> str:
    settings = {path: as_text(path, value, config) for path, value in paths.flatten(config.settings).items()}
    game = config_text(replace(config, settings=settings, claims=()))
    return json.dumps({"config": game, "claims": claims_text(config.claims), "opening": opening.address})


def unpacked(text: str) -> Payload:
    data, faults = json.loads(text), Faults()
    config = parse_config(data["config"], "the lab's config", faults).config
    faults.refuse()
    claims = f"{data['claims']}\n" if data["claims"] else ""
    return Payload(config, claims, State.read(data["opening"], config))
