"""From the text of a config to nested tables, and from those to paths and values."""

import re
import tomllib
from collections.abc import Iterator, Mapping

from analyzer.errors import InputError, Where
from analyzer.files.key_lines import Keys
from analyzer.games import Games
from analyzer.settings import paths

_POSITION = re.compile(r" \(at (?:line (?P<line>\d+), column (?P<column>\d+)|end of document)\)$")
"""How tomllib ends a message. Before Python 3.14, its error has no other word of the position."""
_PASTED = {r"=\s*[“”‘„]": "TOML needs straight quotation marks", r"(?m)^```": "remove the lines that start with ```"}
"""What pasting from a document or a chat leaves behind, and the cure."""


def parse(text: str, file: str) -> dict[str, object]:
    """Return the file's top table, or raise an InputError at the line that is no TOML."""
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        message = str(error)
    position = _POSITION.search(message)
    if position is None:
        where = Where(file=file)
    elif position["line"]:
        where = Where(file=file, line=int(position["line"]), column=int(position["column"]))
    else:
        where = Where(file=file, line=text.rstrip().count("\n") + 1)
    cures = [cure for sign, cure in _PASTED.items() if re.search(sign, text)]
    raise InputError(f"this is not valid TOML: {_POSITION.sub('', message)}", where=where, advice="; ".join(cures))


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
