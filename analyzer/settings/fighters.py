"""The text that names a fighter: `F4 B5 axe+knife`, `strength=7 boots`, or a name from the roster."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from analyzer import words
from analyzer.errors import InputError, Where, at, nearest, quote, unknown
from analyzer.games.protocol import Game
from analyzer.model.fields import Record, key, settings_of, show
from analyzer.model.gear import Names
from analyzer.settings.config import Character, Config

MOST_CHARACTERS = 6000
CLOSE_NAME = 0.7
"""How alike two names must be for one to be taken for a slip, on difflib's scale from 0 to 1."""
_MOST_LISTED = 10
_TOKEN = re.compile(r"""(?P<field>[^\s=]+)\s*=\s*(?:"(?P<double>[^"]*)"|'(?P<single>[^']*)'|(?P<bare>\S*))|\S+""")
_STAT_OR_PAIR = re.compile(r"\+|^[^\W\d]?[-−]?\d")
"""What marks a word as part of a description: `axe+knife`, `F4` or `-1`."""

Spec = str | Record | Character | Sequence[object]
"""How a side is given. A sequence lists the members of a team."""


class _Tokens(NamedTuple):
    """A fighter's text, taken apart."""

    assignments: list[tuple[str, str]]
    """The field and the value of each `FIELD=VALUE`, as they were typed."""
    words: list[str]
    """All the rest: a name, or stats, kit and flags."""


def _tokens(text: str) -> _Tokens:
    tokens = _Tokens([], [])
    for token in _TOKEN.finditer(text):
        if token["field"]:
            tokens.assignments.append((token["field"], token["double"] or token["single"] or token["bare"] or ""))
        else:
            tokens.words.append(token[0])
    return tokens


def describe(spec: Spec, game: Game, config: Config, names: Names) -> Character:
    """Return the fighter that some text or a typed fighter stands for. `names` are those of the game's gear."""
    if isinstance(spec, Character):
        return spec
    if isinstance(spec, game.fighter):
        return _of_record(spec)
    if not isinstance(spec, str):
        raise InputError(f"a fighter in the {game.name} is text or a {game.fighter.__name__}, not {quote(spec)}")
    if not spec.strip():
        raise InputError("the text is empty", advice="write 'average' for a fighter with every default")
    if len(spec) > MOST_CHARACTERS:
        raise InputError(f"a fighter's text has at most {MOST_CHARACTERS:,} characters")
    if named := config.named(game.name, spec):
        return named
    fields = _fields_in(spec, game, config, names)
    return Character(str(fields.get("name") or " ".join(spec.split())), fields)


def _of_record(fighter: Record) -> Character:
    """Return a typed fighter. If he has no name, he is called after the fields that are not at their defaults."""
    fields, declared = fighter.fields(), settings_of(type(fighter))
    changed = [f"{name}={_as_typed(value)}" for name, value in fields.items() if value != declared[name].default]
    return Character(fields["name"] or " ".join(changed) or "average", fields)


def _as_typed(value: object) -> str:
    return f'"{value}"' if " " in show(value) else show(value)


def _fields_in(text: str, game: Game, config: Config, names: Names) -> dict[str, object]:
    """Return the fields that a text gives. In `Mad Maud body=4`, they are hers with one changed."""
    tokens = _tokens(text)
    given: list[tuple[str, object]] = [(_field_named(typed, game), value) for typed, value in tokens.assignments]

    is_a_name = config.named(game.name, " ".join(tokens.words)) is not None
    other_words = []
    for word in tokens.words:
        if _is_flag(_as_field(word), game, names, part_of_a_name=is_a_name):
            given.append((_as_field(word), True))
        else:
            other_words.append(word)
    named = config.named(game.name, " ".join(other_words))
    if named is None:
        given += game.read_words(other_words, names)

    fields: dict[str, object] = {}
    for field, raw in given:
        with at(Where(path=field)):
            if field in fields:
                raise InputError("is given twice")
            fields[field] = settings_of(game.fighter)[field].kind.parse(raw)
    return {**named.fields, **fields} if named else fields


def _as_field(word: str) -> str:
    return word.lower().replace("-", "_")


def _field_named(typed: str, game: Game) -> str:
    """Return the field that stands before an `=`, which may be a stat's short name."""
    declared, field = settings_of(game.fighter), _as_field(typed)
    if field not in declared and game.mechanic:
        field = game.mechanic.shorthand.get(field, field)
    if field not in declared:
        raise unknown("field", typed, declared)
    return field


def _all_gear(names: Names) -> list[str]:
    return [name for section in names.values() for name in section]


def _is_flag(word: str, game: Game, names: Names, *, part_of_a_name: bool) -> bool:
    """Return whether a bare word such as `boots` sets a flag."""
    declared = settings_of(game.fighter).get(word)
    if declared is None or not declared.kind.is_flag:
        return False
    if not declared.optional:
        return True
    # A flag that is an addition to the game gives way to a name or to gear that is spelt the same.
    return not part_of_a_name and key(word) not in _all_gear(names)


# Text that could not be read


def error_as_a_name(spec: Spec, game: Game, config: Config, names: Names) -> InputError | None:
    """Return the error for unreadable text that was meant as somebody's name, or None if it was a description."""
    if not isinstance(spec, str) or len(spec) > MOST_CHARACTERS:
        return None
    bare_words = _tokens(spec).words
    name = " ".join(bare_words)
    if config.named(game.name, spec) or config.named(game.name, name):
        return None
    for other in config.rosters:
        if config.named(other, spec):
            return InputError(f"{quote(spec)} is in the roster of the {other}, not of the {game.name}")
    roster = config.all_names(game.name)
    if close := nearest(name, roster, CLOSE_NAME):
        return InputError("there is nobody of that name", suggestion=close)
    if not _looks_like_a_name(bare_words, game, names):
        return None

    known = [
        f"the roster has {words.listed(roster, _MOST_LISTED)}" if roster else f"no {game.fighter_section} were read"
    ]
    for section in game.gear_sections:
        if section.carried and names[section.name]:
            known.append(f"the {section.name} are {words.listed(names[section.name], _MOST_LISTED)}")
    return InputError("there is nobody and nothing of that name", advice=", and ".join(known))


def _looks_like_a_name(bare_words: list[str], game: Game, names: Names) -> bool:
    """Return whether the words have no stats, and some word is nothing like ours. A mere slip is a description."""
    if any(_STAT_OR_PAIR.search(word) for word in bare_words):
        return False
    known = [*_all_gear(names), *settings_of(game.fighter), "average"]
    if nearest(key(" ".join(bare_words)), known, CLOSE_NAME):
        return False
    return not all(nearest(key(word), known, CLOSE_NAME) for word in bare_words)
