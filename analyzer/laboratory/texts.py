"""Writing a fighter's fields back as text. Each way to write them is tried on the reader, so the two cannot differ."""

import re
from collections.abc import Collection, Iterator, Mapping

from analyzer.errors import InputError
from analyzer.model.fields import settings_of, show
from analyzer.settings import fighters
from analyzer.settings.config import Character, name_key
from analyzer.settings.fighters import Spec
from analyzer.settings.rulebook import Rulebook

Fields = Mapping[str, object]


def _reads_as(book: Rulebook, text: str, fields: Fields) -> bool:
    try:
        return dict(fighters.describe(text, book.game, book.config, book.names).fields) == dict(fields)
    except InputError:
        return False


def unlike(fields: Fields, base: Character | None) -> dict[str, object]:
    """Return the fields in which somebody differs from the one of the roster whom he starts from."""
    return {field: value for field, value in fields.items() if not base or (field, value) not in base.fields.items()}


def spelt_out(field: str, value: object) -> str:
    """Return a field as `body=4`, with quotation marks if its value needs them."""
    text = show(value)
    if text and not any(character.isspace() or character in "\"'," for character in text):
        return f"{field}={text}"
    return f"{field}='{text}'" if '"' in text else f'{field}="{text}"'


def _shortest(book: Rulebook, field: str, value: object) -> str:
    """Return a field as `F4`, `boots` or `axe+knife`, if the game reads that, and otherwise spelt out."""
    shorthand = book.game.mechanic.shorthand if book.game.mechanic else {}
    letters = [word.upper() for word, stat in shorthand.items() if stat == field and word != field]
    short = [*(f"{word}{show(value)}" for word in letters), field, show(value)]
    return next((text for text in short if _reads_as(book, text, {field: value})), spelt_out(field, value))


def named_in(book: Rulebook, text: str) -> Character | None:
    """Return the one from the roster whom a text starts from, as `Mad Maud fightin=5` does."""
    words = name_key(text).split()
    for length in range(len(words), 0, -1):
        name_can_end_here = length == len(words) or "=" in words[length]
        found = book.config.named(book.game.name, " ".join(words[:length])) if name_can_end_here else None
        if found:
            return found
    return None


def _texts(book: Rulebook, fields: Fields, base: Character | None) -> Iterator[str]:
    """Yield the ways to write a fighter, the best first."""
    if base:
        changed = unlike(fields, base)
        yield " ".join([base.name, *(spelt_out(field, value) for field, value in changed.items())])
    yield " ".join(_shortest(book, field, value) for field, value in fields.items()) or "average"
    yield " ".join(spelt_out(field, value) for field, value in fields.items()) or 'name=""'


def written(book: Rulebook, fields: Fields, base: Character | None = None) -> str:
    """Return the best text that reads as these fields. It starts with the name of `base`, if it can."""
    in_order = {field: fields[field] for field in settings_of(book.game.fighter) if field in fields}
    texts = list(_texts(book, in_order, base))
    # If none reads so, the plainest is given, and the reader then says what is wrong with it.
    return next((text for text in texts if _reads_as(book, text, fields)), texts[-1])


def without_names(value: str, gone: Collection[str]) -> str:
    """Return a list of gear without those names. A plan or a condition that has one comes to nothing."""
    kept = "+".join(name for name in value.split("+") if name not in gone)
    return "" if set(re.split(r"[\s,]+", kept)) & set(gone) else kept


def of_spec(book: Rulebook, spec: Spec, side: str) -> str:
    """Return the text for a fighter who may have come as a Python object."""
    if isinstance(spec, str):
        return spec
    character = book.character(spec, side)
    fields, unsaid = book.game.fighter(**character.fields).fields(), book.fighter(Character(""), side).fields()
    # Types count too, since False == 0.
    kept = [field for field in character.fields if repr(fields[field]) != repr(unsaid[field])]
    return written(book, {field: fields[field] for field in kept})
