"""From the text of a config to nested tables, and from those to paths and values."""

import re
from collections.abc import Iterator, Mapping

import tomli

from analyzer.errors import InputError, Where
from analyzer.files.key_lines import Keys, unclosed_text
from analyzer.games import Games
from analyzer.settings import paths

_PASTED = {r"=\s*[“”‘„]": "TOML needs straight quotation marks", r"(?m)^```": "remove the lines that start with ```"}
"""What pasting from a document or a chat leaves behind, and the cure."""


def with_plain_spaces(text: str) -> str:
    """Return a text without the non-breaking spaces that come of pasting from a web page or a word processor."""
    return text.replace("\u00a0", " ")


def parse(text: str, file: str) -> dict[str, object]:
    """Return the file's top table, or raise an InputError at the line that is no TOML.

    The reader is tomli, and not Python's own copy of it, whose version of TOML depends on the version of Python.
    """
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise _syntax_error(error, text, file) from None
    except (ValueError, RecursionError) as error:  # A number of thousands of digits, or hundreds of brackets.
        raise InputError(f"this is not valid TOML: {error}", where=Where(file=file)) from None


def _syntax_error(error: tomli.TOMLDecodeError, text: str, file: str) -> InputError:
    opening = unclosed_text(text)
    if opening is not None and opening <= error.lineno:  # The reader notices only where the next text begins.
        cause = "this is not valid TOML: the text that begins here lacks the three quotation marks that end it"
        return InputError(cause, where=Where(file=file, line=opening))
    if error.pos < len(text):
        where = Where(file=file, line=error.lineno, column=error.colno)
    else:
        where = Where(file=file, line=text.rstrip().count("\n") + 1)
    cures = [cure for sign, cure in _PASTED.items() if re.search(sign, text)]
    return InputError(f"this is not valid TOML: {error.msg}", where=where, advice="; ".join(cures))


def tables_in(array: object, noun: str) -> list[dict[str, object]]:
    """Return the tables of an array such as `[[steps]]`, whose `noun` is "step"."""
    if not isinstance(array, list) or not all(isinstance(table, dict) for table in array):
        raise InputError(f"write each {noun} under [[{noun}s]], with two pairs of brackets")
    return array


def leaves(table: Mapping[str, object], games: Games, above: Keys = ()) -> Iterator[tuple[Keys, object]]:
    """Yield each value with the keys that lead to it. A wound table is one value, though TOML sees a table."""
    for name, value in table.items():
        keys = (*above, name)
        if isinstance(value, dict) and value and not _is_one_value(keys, games):
            yield from leaves(value, games, keys)
        else:
            yield keys, value


def _is_one_value(keys: Keys, games: Games) -> bool:
    places = (paths.stock_places(game).get(".".join(keys).lower()) for game in games.values())
    return any(place and place.setting.kind.takes_table for place in places)
