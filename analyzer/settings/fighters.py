"""The text that names a fighter: `F4 B5 axe+knife`, `strength=7 boots`, or a name from the roster."""

import re
from collections.abc import Sequence
from typing import Any

from analyzer import words
from analyzer.errors import InputError, at, nearest, quote, unknown
from analyzer.games.protocol import Game
from analyzer.model.fields import Record, key, settings_of, show
from analyzer.model.gear import Names
from analyzer.settings.config import Character, Config

MOST_CHARACTERS = 6000
_TOKEN = re.compile(r"""(?P<field>[^\s=]+)\s*=\s*(?:"(?P<double>[^"]*)"|'(?P<single>[^']*)'|(?P<bare>\S*))|\S+""")

Spec = str | Record | Character | Sequence[Any]
"""A sequence lists the members of a team."""


def _all_gear(names: Names) -> list[str]:
    return [name for section in names.values() for name in section]


def _is_flag(word: str, game: Game, names: Names, *, part_of_a_name: bool) -> bool:
    """A bare word such as `boots`. A flag that is an addition to the game gives way to gear, and to a name."""
    declared = settings_of(game.fighter).get(word)
    if declared is None or not declared.kind.is_flag:
        return False
    return not (declared.optional and (part_of_a_name or key(word) in _all_gear(names)))


def _read(text: str, game: Game, config: Config, names: Names) -> dict[str, Any]:
    declared = settings_of(game.fighter)
    given: list[tuple[str, object]] = []
    bare = []
    is_named = bool(config.named(game.name, " ".join(one[0] for one in _TOKEN.finditer(text) if not one["field"])))
    for token in _TOKEN.finditer(text):
        name = (token["field"] or token[0]).lower().replace("-", "_")
        if token["field"]:
            if name not in declared and game.mechanic:
                name = game.mechanic.shorthand.get(name, name)
            if name not in declared:
                raise unknown("field", token["field"], declared)
            given.append((name, token["double"] or token["single"] or token["bare"] or ""))
        elif _is_flag(name, game, names, part_of_a_name=is_named):
            given.append((name, True))
        else:
            bare.append(token[0])
    base = config.named(game.name, " ".join(bare))
    fields: dict[str, Any] = {}
    for name, raw in given if base else given + game.read_words(bare, names):
        with at(name):
            if name in fields:
                raise InputError("is given twice")
            fields[name] = declared[name].kind.parse(raw)
    return {**base.fields, **fields} if base else fields


def describe(spec: Spec, game: Game, config: Config, names: Names) -> Character:
    if isinstance(spec, Character):
        return spec
    if isinstance(spec, game.fighter):
        fields, declared = spec.fields(), settings_of(game.fighter)
        changed = [f"{name}={_typed(value)}" for name, value in fields.items() if value != declared[name].default]
        return Character(fields["name"] or " ".join(changed) or "average", fields)
    if not isinstance(spec, str):
        raise InputError(f"a fighter in the {game.name} is text or a {game.fighter.__name__}, not {quote(spec)}")
    if not spec.strip():
        raise InputError("the text is empty; write 'average' for a fighter with every default")
    if len(spec) > MOST_CHARACTERS:
        raise InputError(f"a fighter's text has at most {MOST_CHARACTERS:,} characters")
    if named := config.named(game.name, spec):
        return named
    fields = _read(spec, game, config, names)
    return Character(fields.get("name") or " ".join(spec.split()), fields)


def _looks_like_a_name(bare: list[str], game: Game, names: Names) -> bool:
    """Rather than a description with a slip in it: it has no stats, and some word is nothing like ours."""
    known = [*_all_gear(names), *settings_of(game.fighter), "average"]
    if any(re.search(r"\+|^[^\W\d]?[-−]?\d", word) for word in bare) or nearest(key(" ".join(bare)), known, 0.7):
        return False
    return not all(nearest(key(word), known, 0.7) for word in bare)


def roster_hint(spec: Spec, game: Game, config: Config, names: Names) -> str:
    """For text that could not be read: what to say if it was meant as a name, and otherwise nothing."""
    if not isinstance(spec, str) or len(spec) > MOST_CHARACTERS:
        return ""
    bare = [token[0] for token in _TOKEN.finditer(spec) if not token["field"]]
    name = " ".join(bare)
    if config.named(game.name, spec) or config.named(game.name, name):
        return ""
    if other := next((other for other in config.rosters if config.named(other, spec)), None):
        return f"{quote(spec)} is in the roster of the {other}, not of the {game.name}"
    roster = [one.name for one in config.rosters.get(game.name, ())]
    roster += [one.name for one in config.spoiled if one.section == game.fighter_section and one.name]
    if close := nearest(name, roster, cutoff=0.7):
        return f"there is nobody of that name; did you mean {quote(close)}?"
    if not _looks_like_a_name(bare, game, names):
        return ""
    people = f"the roster has {words.listed(roster, 10)}" if roster else f"no {game.fighter_section} were read"
    sections = [section for section in game.gear_sections if section.carried and names[section.name]]
    gear = "".join(f", and the {one.name} are {words.listed(names[one.name], 10)}" for one in sections)
    return f"there is nobody and nothing of that name; {people}{gear}"


def _typed(value: object) -> str:
    return f'"{value}"' if " " in show(value) else show(value)
