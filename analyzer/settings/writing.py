"""Writing settings, fighters and claims as the text of a balance.toml."""

import dataclasses
import numbers
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import tomli_w

from analyzer.errors import quote
from analyzer.mechanics.stat_kinds import ADDS
from analyzer.mechanics.steps.mechanic import Steps
from analyzer.mechanics.steps.model import RULES, SHARED, STATS, STEPS, Design, StepText, kind_of
from analyzer.mechanics.steps.reader import Chart
from analyzer.model.fields import key, show
from analyzer.model.ranges import show_range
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
    if isinstance(value, Chart):
        return _plain(value.as_table())
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return show(value)


def _toml(document: Mapping[str, Any]) -> str:
    return tomli_w.dumps(_plain(document), multiline_strings=STEPS in document).translate(_ESCAPES).rstrip("\n")


def _keys(place: Place, config: Config) -> tuple[str, ...]:
    """As the config file spells them, since TOML would take any other spelling for a second section."""
    in_config = {path: source.keys for path, source in config.source_of.items() if not source.as_cell}
    if place.path in in_config:
        return in_config[place.path]
    for path, (*titles, name) in in_config.items():
        if path == place.path.removesuffix(place.field) + name.lower():  # Another key of the same section.
            return (*titles, place.field)
    return tuple(filter(None, (place.section, place.owner, place.field)))


def _sections(changes: Changes, config: Config) -> dict[str, Any]:
    document: dict[str, Any] = {}
    for place, value in changes:
        *titles, name = _keys(place, config)
        section = document
        for title in titles:
            section = section.setdefault(title, {})
        section[name] = place.shown(value) if value is None else value
    return document


class Edits(NamedTuple):
    lines: str
    """All the changes, as TOML."""
    instructions: str
    """For a person: the lines to paste into the config file, and the cells to change in the rosters."""


def edits(config: Config, changes: Changes) -> Edits:
    """A value that a roster gave must be changed there, as pasted lines would lose to it or clash with it."""
    changes, to_paste, cells, steps = list(changes), [], [], []
    for place, value in changes:
        source = config.source_of.get(place.path)
        if place.section == STEPS:
            steps.append(f"In the step {quote(place.owner)}, set {_toml({place.field: value})}")
        elif not (source and source.as_cell):
            to_paste.append((place, value))
        elif config.settings.get(place.path) != value:
            _, name, heading = source.keys
            cells.append(f"{source.place}: set the {heading} of {name} to {source.as_cell(value)}")
    parts = steps
    if cells:
        parts += ["Change these cells of your rosters:", "\n".join(cells)]
    if to_paste:
        how = "where a [section] is there already, put its lines under it, in place of the old ones"
        parts += [f"Paste into {config.file or 'balance.toml'} ({how}):", _toml(_sections(to_paste, config))]
    return Edits(_toml(_sections(changes, config)), "\n\n".join(parts))


def _given(claim: Claim) -> dict[str, Any]:
    values = {field: getattr(claim, field.name) for field in dataclasses.fields(claim)}
    return {field.name: value for field, value in values.items() if value and value != field.default}


def claims_text(claims: Iterable[Claim]) -> str:
    return "\n\n".join(_toml({"claims": [_given(claim)]}) for claim in claims)


def _declarations(design: Design, settings: dict[str, Any]) -> dict[str, Any]:
    """A designer's own sections. The `settings` of their rules and steps are taken out, and written into them."""
    stats = {}
    for name, default, values, label, short, kit in design.stats:
        more = {
            "range": values and show_range(values),
            "label": label,
            "short": short,
            "kit": "" if kit == ADDS else kit,
        }
        stats[name] = (
            {"default": default, **{word: text for word, text in more.items() if text}}
            if any(more.values())
            else default
        )
    document: dict[str, Any] = {STATS: stats}
    for section, declared in ((RULES, design.rules), (SHARED, design.shared)):
        document[section] = {name: kind_of(one).parse(settings.pop(f"{section}.{name}", one)) for name, one in declared}
    steps = {key(title): {"name": title, **StepText(*texts).fields()} for title, *texts in design.steps}
    for path in [path for path in settings if path.startswith(f"{STEPS}.")]:
        name, _, field = path.removeprefix(f"{STEPS}.").rpartition(".")
        steps.setdefault(name, {"name": name})[field] = settings.pop(path)
    unsaid = StepText().fields()
    document[STEPS] = [
        {field: text for field, text in step.items() if text != unsaid.get(field)} for step in steps.values()
    ]
    return {section: content for section, content in document.items() if content}


def config_text(config: Config) -> str:
    """A whole config in one file: its rosters become sections."""
    config.require_everything()
    values = {paths.anywhere(path, config.games).path: value for path, value in paths.flatten(config.settings).items()}
    own = _declarations(config.mechanic.design, values) if isinstance(config.mechanic, Steps) else {}
    settings = ((paths.anywhere(path, config.games), value) for path, value in values.items())
    document = {"format": FORMAT, **own, **_sections(settings, Config())}
    for game, roster in config.rosters.items():
        for character in roster:
            fields = {name: value for name, value in character.fields.items() if name != "name"}
            document.setdefault(config.games[game].fighter_section, {})[character.name] = fields
    return "\n\n".join(filter(None, [_toml(document), claims_text(config.claims)])) + "\n"
