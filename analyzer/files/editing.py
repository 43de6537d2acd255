"""Changing one value in the text of a TOML file, and leaving its comments and its layout as they are.

tomlkit makes the change, but only in one block of the text: a `[heading]` with its lines. Given the whole text, it puts
a new line under the comment that introduces the next heading, and takes half a second for a long roster. Each change
is read back, and counts only if the text then says just what it should.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, MutableMapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import tomli
import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable, Item

from analyzer.errors import InputError
from analyzer.files.key_lines import Keys
from analyzer.files.toml_tables import with_plain_spaces
from analyzer.model.fields import key

Change = tuple[Sequence[str], object]
"""Some keys, and their new value. None takes them out."""

_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|(?P<comment>#[^\n]*)''', re.DOTALL
)


class _Block(NamedTuple):
    """A heading with its lines, or the lines before the first heading."""

    body: str
    tail: str
    """The comments and empty lines at its end, which belong to whatever comes next."""
    table: Mapping[str, object]
    """What it says."""


def with_value(text: str, keys: Keys, value: object) -> str:
    """Return the text with this value at these keys. A table of an array such as `[[steps]]` goes by its name."""
    text = _tidy(text)
    blocks = _blocks(text)
    if any(_is_a_section(block, keys) for block in blocks):  # A chart may have a heading of its own.
        text = without(text, keys)
        blocks = _blocks(text)
    expected = tomli.loads(text)
    _put(expected, keys, value)

    for number in _likeliest_first(blocks, keys):
        with suppress(TOMLKitError, tomli.TOMLDecodeError):
            changed = _joined([*blocks[:number], _block_with(blocks[number], keys, value), *blocks[number + 1 :]])
            if tomli.loads(changed) == expected:
                return changed
    new_section = _block_with(_Block("", "", {}), keys, value)
    with suppress(tomli.TOMLDecodeError):
        changed = f"{text}\n{new_section.body}"
        if tomli.loads(changed) == expected:
            return changed
    raise InputError(f"{'.'.join(keys)} is laid out in a way that cannot be changed for you", advice="type it in")


def without(text: str, keys: Keys) -> str:
    """Return the text without the value or the table at these keys. The comments on its lines stay."""
    kept: list[_Block] = []
    for block in _blocks(_tidy(text)):
        if _depth(block.table, keys) < len(keys):
            kept.append(block)
            continue
        document = tomlkit.parse(block.body)
        table = _at(document, keys[:-1])
        assert isinstance(table, MutableMapping)
        del table[_spelling(table, keys[-1])]
        body = _with_comments_of(block.body, tomlkit.dumps(document))
        if not body and kept:  # The empty line above a heading goes with the heading.
            kept[-1] = kept[-1]._replace(tail=re.sub(r"(?m)^\n\Z", "", kept[-1].tail))
        kept.append(block._replace(body=body))
    return _joined(kept)


def with_values(text: str, changes: Iterable[Change]) -> str:
    for keys, value in changes:
        text = without(text, tuple(keys)) if value is None else with_value(text, tuple(keys), value)
    return text


def undoing(text: str, changes: Iterable[Change]) -> list[Change]:
    """Return the changes that lead back to this text from these. A table that they would bring in goes whole."""
    table, back = tomli.loads(_tidy(text)), list[Change]()
    for keys, _ in changes:
        first_missing = _depth(table, tuple(keys))
        back.append((keys[: first_missing + 1], _at(table, tuple(keys))))
    return back


def value_at(text: str, keys: Keys) -> object:
    """Return what the text has at these keys, or None if it has nothing there."""
    return _at(tomli.loads(_tidy(text)), keys)


def _tidy(text: str) -> str:
    """Return the text as the reader of configs sees it, with an end to its last line."""
    return with_plain_spaces(text if text.endswith("\n") else f"{text}\n")


# Blocks


def _blocks(text: str) -> list[_Block]:
    """Return the text cut at its headings. A line that only looks like one, as in a step's text, cuts nothing."""
    blocks, lines = [], list[str]()
    for line in re.findall(r".*\n", text):
        if line.lstrip().startswith("["):
            with suppress(tomli.TOMLDecodeError):
                blocks.append(_block_of(lines))
                lines = []
        lines.append(line)
    return [*blocks, _block_of(lines)]


def _block_of(lines: list[str]) -> _Block:
    table = tomli.loads("".join(lines))
    end = len(lines)
    while end and _is_only_a_comment(lines[end - 1]):
        end -= 1
    if not table and "\n" in lines:  # The first paragraph of a file is about the file, and stays on top.
        end = lines.index("\n")
    return _Block("".join(lines[:end]), "".join(lines[end:]), table)


def _is_only_a_comment(line: str) -> bool:
    may_end_a_text = '"""' in line or "'''" in line
    return not line.strip() or (line.lstrip().startswith("#") and not may_end_a_text)


def _joined(blocks: list[_Block]) -> str:
    return "".join(block.body + block.tail for block in blocks)


def _is_a_section(block: _Block, keys: Keys) -> bool:
    """Return whether the block has a table at these keys that is not written in braces."""
    if not isinstance(_at(block.table, keys), Mapping):
        return False
    return not isinstance(_at(tomlkit.parse(block.body), keys), InlineTable)


def _likeliest_first(blocks: list[_Block], keys: Keys) -> list[int]:
    """Return the blocks that could take these keys. A new weapon goes after the last weapon, so later ones lead."""
    if len(keys) == 1:
        return [0]
    depths = [_depth(block.table, keys) for block in blocks]
    related = [number for number, depth in enumerate(depths) if depth]
    return sorted(related, key=lambda number: (depths[number], number), reverse=True)


def _block_with(block: _Block, keys: Keys, value: object) -> _Block:
    document = tomlkit.parse(block.body)
    _put(document, keys, _as_item(value))
    return block._replace(body=_with_comments_of(block.body, tomlkit.dumps(document)))


def _as_item(value: object) -> Item:
    if isinstance(value, Mapping):
        return tomlkit.value(f"{{ {', '.join(f'{name} = {entry}' for name, entry in value.items())} }}")
    if isinstance(value, str):
        return tomlkit.string(value, multiline="\n" in value)
    item: Item = tomlkit.item(value)
    return item


def _comments(text: str) -> Iterator[str]:
    return (found["comment"] for found in _STRING_OR_COMMENT.finditer(text) if found["comment"])


def _with_comments_of(old: str, new: str) -> str:
    """Return a block's new body, and then each comment of the old one that it lacks, on a line of its own."""
    lost = Counter(_comments(old)) - Counter(_comments(new))
    lines = [new.strip("\n")] if new.strip() else []
    return "".join(f"{line}\n" for line in [*lines, *lost.elements()])


# Finding keys, in plain tables and in tomlkit's alike


def _spelling(table: Mapping[str, object], name: str) -> str:
    """Return a key as the table spells it: `Power Sword` may stand for `power-sword`."""
    if name in table:
        return name
    return next((spelt for spelt in table if key(spelt) == key(name)), name)


def _child(parent: object, name: str) -> object:
    """Return what a table has under this key, or the table of an array that has this name, or else None."""
    if isinstance(parent, Mapping):
        return parent.get(_spelling(parent, name))
    if isinstance(parent, list):
        return next((table for table in parent if key(str(_child(table, "name"))) == key(name)), None)
    return None


def _at(table: object, keys: Keys) -> object:
    for name in keys:
        table = _child(table, name)
    return table


def _depth(table: object, keys: Keys) -> int:
    """Return how many of the keys, from the first on, lead to something."""
    return sum(_at(table, keys[:length]) is not None for length in range(1, len(keys) + 1))


def _put(table: object, keys: Keys, value: object) -> None:
    """Set a value, and make whichever tables lead to it."""
    depth = min(_depth(table, keys), len(keys) - 1)
    parent, name = _at(table, keys[:depth]), keys[depth]
    for inner in reversed(keys[depth + 1 :]):
        value = {inner: value}
    if isinstance(parent, list) and isinstance(value, dict):
        parent.append({"name": name, **value})
    else:
        assert isinstance(parent, MutableMapping)
        parent[_spelling(parent, name)] = value
