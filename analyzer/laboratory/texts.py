"""Writing a fighter's fields back as text. Each way to write them is tried on the reader, so the two cannot differ."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from analyzer.errors import InputError
from analyzer.model.fields import settings_of, show
from analyzer.settings import fighters
from analyzer.settings.config import Character, name_key
from analyzer.settings.fighters import Spec
from analyzer.settings.rulebook import Rulebook

Fields = Mapping[str, Any]


def _reads_as(book: Rulebook, text: str, fields: Fields) -> bool:
    try:
        return dict(fighters.describe(text, book.game, book.config, book.names).fields) == dict(fields)
    except InputError:
        return False


def spelt_out(field: str, value: object) -> str:
    text = show(value)
    if text and not any(character.isspace() or character in "\"'," for character in text):
        return f"{field}={text}"
    return f"{field}='{text}'" if '"' in text else f'{field}="{text}"'


def _shortest(book: Rulebook, field: str, value: object) -> str:
    """As `F4`, `boots` or `axe+knife`, where the game reads that."""
    shorthand = book.game.mechanic.shorthand if book.game.mechanic else {}
    letters = (word.upper() for word, stat in shorthand.items() if stat == field != word)
    short = (*(f"{word}{show(value)}" for word in letters), field, show(value))
    return next((text for text in short if _reads_as(book, text, {field: value})), spelt_out(field, value))


def named_in(book: Rulebook, text: str) -> Character | None:
    """The one from the roster whom a text starts from, as `Mad Maud fightin=5` does."""
    words = name_key(text).split()
    for length in range(len(words), 0, -1):
        if all("=" in word for word in words[length : length + 1]) and (
            found := book.config.named(book.game.name, " ".join(words[:length]))
        ):
            return found
    return None


def _texts(book: Rulebook, fields: Fields, base: Character | None) -> Iterator[str]:
    """The best first."""
    if base:
        changed = {field: value for field, value in fields.items() if (field, value) not in base.fields.items()}
        yield " ".join([base.name, *(spelt_out(field, value) for field, value in changed.items())])
    yield " ".join(_shortest(book, field, value) for field, value in fields.items()) or "average"
    yield " ".join(spelt_out(field, value) for field, value in fields.items()) or 'name=""'


def written(book: Rulebook, fields: Fields, base: Character | None = None) -> str:
    in_order = {field: fields[field] for field in settings_of(book.game.fighter) if field in fields}
    texts = list(_texts(book, in_order, base))
    # If none reads so, the plainest is given, and the reader then says what is wrong with it.
    return next((text for text in texts if _reads_as(book, text, fields)), texts[-1])


def without_names(value: str, gone: Collection[str]) -> str:
    """A list of gear loses those names. A plan or a condition that has one comes to nothing."""
    kept = "+".join(name for name in value.split("+") if name not in gone)
    return "" if set(re.split(r"[\s,]+", kept)) & set(gone) else kept


def of_spec(book: Rulebook, spec: Spec, side: str) -> str:
    """The text for a fighter who may have come as a Python object."""
    if isinstance(spec, str):
        return spec
    character = book.character(spec, side)
    fields, unsaid = book.game.fighter(**character.fields).fields(), book.fighter(Character(""), side).fields()
    kept = [
        field
        for field in character.fields
        if (fields[field], type(fields[field])) != (unsaid[field], type(unsaid[field]))
    ]
    return written(book, {field: fields[field] for field in kept})
