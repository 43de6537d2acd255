"""A designer's own die as a setting: its faces, which are whole numbers or lists of symbols."""

import numbers
import re
from collections.abc import Sequence
from dataclasses import dataclass

from analyzer.dice.pool import Die, Symbols
from analyzer.errors import InputError, quote
from analyzer.mechanics.steps.draws import MOST_SIDES
from analyzer.mechanics.steps.names import spelt
from analyzer.model.fields import Kind, Whole

MOST_SYMBOLS = 50
"""On one face."""
_NUMBER = Whole(-MOST_SIDES, MOST_SIDES)
_SYMBOL = re.compile(r"[^\W\d_][\w-]{0,39}")
_BLANK = "-"
"""How a blank face is shown in a typed list, where nothing at all would be hard to see."""
_EXAMPLES = '[-1, 0, 1] or ["", "hit", "hit hit"]'


@dataclass(frozen=True)
class OwnFaces:
    """The faces of a die. Just one of the two is given."""

    numbers: tuple[int, ...] = ()
    symbols: tuple[Symbols, ...] = ()

    def die(self, name: str) -> Die:
        return Die(len(self.numbers or self.symbols), numbers=self.numbers, symbols=self.symbols, name=name)

    def as_list(self) -> list[int] | list[str]:
        """Return them as a config lists them."""
        return list(self.numbers) or [" ".join(symbols) for symbols in self.symbols]

    def __str__(self) -> str:
        return ", ".join(str(face) or _BLANK for face in self.as_list())


def _typed_faces(text: str) -> list[str]:
    """Return the faces of `-, hit, hit hit`, or of a list that is typed as in a config."""
    inside = re.sub(r"^\[(.*?),?\s*\]$", r"\1", text.strip(), flags=re.DOTALL)
    if "," not in inside:
        raise InputError(f"{quote(text)} is no list of faces", advice=f"put commas between them, as in {_EXAMPLES}")
    return [face.strip().strip("\"'") for face in inside.split(",")]


def _is_number(face: object) -> bool:
    if isinstance(face, str):
        return bool(re.fullmatch(r"[-+−]?[0-9.]+", face.strip()))
    return isinstance(face, numbers.Real) and not isinstance(face, bool)


def _number(face: object) -> int:
    try:
        return _NUMBER.parse(face) or 0
    except InputError as error:
        raise InputError(f"a face {error.cause}") from None


def _symbols(face: object) -> Symbols:
    if isinstance(face, str) and face.strip() == _BLANK:
        return ()
    symbols = tuple(spelt(face).split()) if isinstance(face, str) else None
    if symbols is None or not all(map(_SYMBOL.fullmatch, symbols)):
        cause = f"the face {quote(face)} is neither a whole number nor names with spaces between"
        raise InputError(cause, advice='write two hits and an edge as "hit hit edge", and a blank as ""')
    if len(symbols) > MOST_SYMBOLS:
        raise InputError(f"a face has at most {MOST_SYMBOLS} symbols")
    return symbols


class FacesKind(Kind):
    separator = ";"

    def parse(self, raw: object) -> OwnFaces:
        if isinstance(raw, OwnFaces):
            return raw
        faces = _typed_faces(raw) if isinstance(raw, str) else raw
        if not isinstance(faces, Sequence):
            raise InputError(f"must be a list of faces, such as {_EXAMPLES}, not {quote(raw)}")
        if not 1 <= len(faces) <= MOST_SIDES:
            raise InputError(f"a die has from 1 to {MOST_SIDES:,} faces", advice=f"list them all, as in {_EXAMPLES}")
        if all(map(_is_number, faces)):
            return OwnFaces(numbers=tuple(map(_number, faces)))
        symbols = tuple(_symbols(face) for face in faces if not _is_number(face))
        if len(symbols) < len(faces):
            advice = 'among numbers a blank face is 0, and among symbols it is ""'
            raise InputError("a die has numbers or symbols, but not both", advice=advice)
        return OwnFaces(symbols=symbols)

    def describe(self) -> str:
        return "faces such as -1, 0, 1 or -, hit, hit hit"
