"""Writing settings, fighters and claims as the text of a balance.toml."""

import dataclasses
import numbers
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import tomli_w

from analyzer.errors import quote
from analyzer.mechanics.stat_kinds import ADDS
from analyzer.mechanics.stats import Stat
from analyzer.mechanics.steps.mechanic import Steps
from analyzer.mechanics.steps.model import OWN_DICE, RULES, SECTIONS, SHARED, STATS, STEPS, Design, StepText, kind_of
from analyzer.mechanics.steps.own_dice import OwnFaces
from analyzer.model.charts import Chart
from analyzer.model.fields import key, show
from analyzer.model.ranges import show_range
from analyzer.settings import paths
from analyzer.settings.config import Claim, Config
from analyzer.settings.paths import Place

FORMAT = 1
_ESCAPES = {0xA0: "\\u00A0", 0xFEFF: "\\uFEFF"}
"""Reading a file cleans these two characters away, as they come with pasted text."""

Changes = Iterable[tuple[Place, object]]
_Table = dict[str, Any]
"""A TOML table, whose values may be further tables."""


def as_plain(value: object) -> object:
    """Return a value in the types that TOML has. Anything else is written as it would be typed."""
    if isinstance(value, bool):
        return value
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if isinstance(value, Mapping):
        return {str(name): as_plain(item) for name, item in value.items()}
    if isinstance(value, Chart):
        return as_plain(value.as_table())
    if isinstance(value, OwnFaces):
        return value.as_list()
    if isinstance(value, list | tuple | range):
        return [as_plain(item) for item in value]
    return show(value)


def _toml(document: Mapping[str, object]) -> str:
    plain = {name: as_plain(value) for name, value in document.items()}
    return tomli_w.dumps(plain, multiline_strings=STEPS in document).translate(_ESCAPES).rstrip("\n")


def keys_of(place: Place, config: Config) -> tuple[str, ...]:
    """Return a setting's keys as the config file spells them, since TOML takes another spelling for another section."""
    in_config = {path: source.keys for path, source in config.source_of.items() if not source.as_cell}
    if place.path in in_config:
        return in_config[place.path]
    section = place.path.removesuffix(place.field)
    for path, (*titles, name) in in_config.items():
        if path == section + name.lower():  # Another key of the same section.
            return (*titles, place.field)
    return tuple(part for part in (place.section, place.owner, place.field) if part)


def _sections(changes: Changes, config: Config) -> _Table:
    """Return the settings as nested tables."""
    document: _Table = {}
    for place, value in changes:
        *titles, name = keys_of(place, config)
        section = document
        for title in titles:
            section = section.setdefault(title, {})
        section[name] = place.shown(value) if value is None else value
    return document


# Changes for a designer to make


class Edits(NamedTuple):
    lines: str
    """All the changes, as TOML."""
    instructions: str
    """For a person: the lines to paste into the config file, and the cells to change in the rosters."""


def edits(config: Config, changes: Changes) -> Edits:
    """Return how to make these changes. What a roster gave is changed there, as pasted lines would lose or clash."""
    changes = list(changes)
    in_steps, in_cells, to_paste = [], [], []
    for place, value in changes:
        source = config.source_of.get(place.path)
        if place.section == STEPS:
            in_steps.append(f"In the step {quote(place.owner)}, set {_toml({place.field: value})}")
        elif source is None or source.as_cell is None:
            to_paste.append((place, value))
        elif config.settings.get(place.path) != value:
            _, name, heading = source.keys
            in_cells.append(f"{source.where}: set the {heading} of {name} to {source.as_cell(value)}")

    paragraphs = list(in_steps)
    if in_cells:
        paragraphs += ["Change these cells of your rosters:", "\n".join(in_cells)]
    if to_paste:
        how = "where a [section] is there already, put its lines under it, in place of the old ones"
        paragraphs += [f"Paste into {config.file or 'balance.toml'} ({how}):", _toml(_sections(to_paste, config))]
    return Edits(_toml(_sections(changes, config)), "\n\n".join(paragraphs))


# A whole config


def config_text(config: Config) -> str:
    """Return a whole config as one file, in which its rosters are sections."""
    config.require_everything()
    values = {paths.anywhere(path, config.games).path: value for path, value in paths.flatten(config.settings).items()}
    document: _Table = {"format": FORMAT}
    if isinstance(config.mechanic, Steps):
        document |= _own_sections(config.mechanic.design, values)
        own_paths = tuple(f"{section}." for section in (*SECTIONS, OWN_DICE))
        values = {path: value for path, value in values.items() if not path.startswith(own_paths)}
        if OWN_DICE in document and OWN_DICE in values:  # A stat of that name cannot stand beside the section.
            values = dict.fromkeys((f"{side}.{OWN_DICE}" for side in paths.SIDES), values.pop(OWN_DICE)) | values
    document |= _gear_and_people(values, config)
    claims = [_toml({"claims": [_claim_table(claim)]}) for claim in config.claims]
    return "\n\n".join([_toml(document), *claims]) + "\n"


def sections_text(config: Config) -> str:
    """Return a config's settings and people as sections that can follow those of another file."""
    return _toml(_gear_and_people(config.settings, config)) + "\n"


def _gear_and_people(values: Mapping[str, object], config: Config) -> _Table:
    """Return the sections of these settings, and those of the config's rosters."""
    document = _sections(((paths.anywhere(path, config.games), value) for path, value in values.items()), Config())
    for game, roster in config.rosters.items():
        for character in roster:
            fields = {name: value for name, value in character.fields.items() if name != "name"}
            document.setdefault(config.games[game].fighter_section, {})[character.name] = fields
    return document


def _claim_table(claim: Claim) -> _Table:
    """Return the keys of a claim that are neither empty nor at their defaults."""
    table = {}
    for field in dataclasses.fields(claim):
        value = getattr(claim, field.name)
        if value and value != field.default:
            table[field.name] = value
    return table


def _own_sections(design: Design, values: Mapping[str, object]) -> _Table:
    """Return the sections that declare a designer's mechanic, with those of the `values` that change it written in."""
    sections: _Table = {STATS: {stat.name: _stat_entry(stat) for stat in design.stats}}
    for section, declared in ((RULES, design.rules), (SHARED, design.shared), (OWN_DICE, design.dice)):
        sections[section] = {
            name: kind_of(default).parse(values.get(f"{section}.{name}", default)) for name, default in declared
        }
    sections[STEPS] = _step_tables(design, values)
    return {section: content for section, content in sections.items() if content}


def _stat_entry(stat: Stat) -> object:
    """Return a stat's bare default, or a table if there is more to say."""
    more = {
        "range": show_range(stat.values) if stat.values else "",
        "label": stat.label,
        "short": stat.short,
        "kit": "" if stat.kit == ADDS else stat.kit,
    }
    given = {name: text for name, text in more.items() if text}
    return {"default": stat.default, **given} if given else stat.default


def _step_tables(design: Design, values: Mapping[str, object]) -> list[_Table]:
    steps = {key(title): {"name": title, **StepText(*texts).fields()} for title, *texts in design.steps}
    for path, value in values.items():
        if path.startswith(f"{STEPS}."):
            name, _, field = path.removeprefix(f"{STEPS}.").rpartition(".")
            steps.setdefault(name, {"name": name})[field] = value
    defaults = StepText().fields()
    return [{field: text for field, text in step.items() if text != defaults.get(field)} for step in steps.values()]
