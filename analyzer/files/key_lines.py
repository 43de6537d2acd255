"""Where each key stands in the text of a TOML file, which its reader does not tell."""

import re
from collections import Counter

from analyzer.errors import Where

Keys = tuple[str, ...]
"""The keys that lead to a value. Those of a claim or a step include its number, as in ("steps", "2", "do")."""

_LONGEST_START = 500
_HEADER_OR_KEY = re.compile(r"""\s*(?P<brackets>\[{0,2})(?P<keys>(?:"[^"]*"|'[^']*'|[\w. -])+)[\]=]""")
_KEY = re.compile(r""""([^"]*)"|'([^']*)'|([\w-]+)""")
_TRIPLE_QUOTES = re.compile("\"{3}|'{3}")
_TEXT_OF_A_KEY = re.compile(rf"\s*[\w.-]+\s*=\s*(?:{_TRIPLE_QUOTES.pattern})")


class KeyLines:
    """The line and the column of each section and key of one file."""

    def __init__(self, text: str, file: str = "") -> None:
        self._file = file
        self._lines = text.split("\n")
        self.positions = _positions(self._lines)
        """By keys, the line and the column, counted from 1."""

    def where(self, *keys: str) -> Where:
        """Return the place of a key or, if it is not found, of the nearest table that holds it."""
        for length in range(len(keys), 0, -1):
            if keys[:length] in self.positions:
                line, column = self.positions[keys[:length]]
                return Where(file=self._file, line=line, column=column)
        return Where(file=self._file)

    def within_text(self, keys: Keys, line: int) -> Where:
        """Return the place of one line of a key's own text, such as the third line of a step."""
        if keys not in self.positions:
            return self.where(*keys)
        first, _ = self.positions[keys]
        opening = self._lines[first - 1].partition("=")[2].strip()
        if not _TRIPLE_QUOTES.match(opening):  # However many lines the text has, it takes one of the file.
            return Where(file=self._file, line=first)
        if _TRIPLE_QUOTES.fullmatch(opening):  # The text begins on the next line that is not empty.
            first = next(number for number in range(first + 1, len(self._lines) + 1) if self._lines[number - 1])
        return Where(file=self._file, line=first + line - 1)


def _positions(lines: list[str]) -> dict[Keys, tuple[int, int]]:
    positions: dict[Keys, tuple[int, int]] = {}
    section: Keys = ()
    tables_so_far: Counter[str] = Counter()  # Of each array, such as [[steps]].
    is_inside_text = False
    for number, line in enumerate(lines, start=1):
        found = None if is_inside_text else _HEADER_OR_KEY.match(line[:_LONGEST_START])
        keys = tuple("".join(spellings) for spellings in _KEY.findall(found["keys"])) if found else ()
        if found and keys:
            if found["brackets"] == "[[":
                tables_so_far[keys[0]] += 1
                positions.setdefault(keys[:1], (number, found.start("keys") + 1))
            if not found["brackets"]:
                keys = section + keys
            elif tables_so_far[keys[0]]:
                keys = section = (keys[0], str(tables_so_far[keys[0]]), *keys[1:])
            else:
                section = keys
            positions.setdefault(keys, (number, found.start("keys") + 1))

        if _begins_or_ends_a_text(line):
            is_inside_text = not is_inside_text
    return positions


def _begins_or_ends_a_text(line: str) -> bool:
    is_comment = line.lstrip().startswith("#")
    return not is_comment and len(_TRIPLE_QUOTES.findall(line)) % 2 == 1


def unclosed_text(text: str) -> int | None:
    """Return the line on which a text of several lines begins, if the next text or the file's end comes before its."""
    opening = None
    for number, line in enumerate(text.split("\n"), start=1):
        begins_a_text = bool(_TEXT_OF_A_KEY.match(line))
        if begins_a_text and opening is not None:
            return opening
        if _begins_or_ends_a_text(line):
            opening = number if begins_a_text else None
    return opening
