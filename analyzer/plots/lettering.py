"""Fitting a designer's names into a figure. Widths are in Latin letters, and a CJK letter counts as two."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate


def width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def _fitting(text: str, room: int) -> int:
    """Return how many of its first letters fit."""
    return sum(used <= room for used in accumulate(map(width, text)))


def _plain(text: object) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in str(text)).split())


def _shortened(text: str, most: int) -> str:
    """Cut out the middle, since it is often the end that tells the Elder from the Younger."""
    if width(text) <= most:
        return text
    tail = _fitting(text[::-1], most // 3)
    return f"{text[: _fitting(text, most - most // 3 - 1)]}…{text[len(text) - tail :]}"


def _no_mathematics(text: str) -> str:
    return text.replace("$", r"\$")


def literal(text: object, most: int = 400) -> str:
    """Return text that is never taken for mathematics, cut to length."""
    return _no_mathematics(_shortened(_plain(text), most))


def wrapped(text: object, letters: float, most: int = 600) -> str:
    """Return `literal` text in lines. They break at spaces, and inside a word only if it fills a line by itself."""
    room = max(int(letters), 12)
    lines: list[str] = []
    for word in _shortened(_plain(text), most).split():
        if lines and width(f"{lines[-1]} {word}") <= room:
            lines[-1] += f" {word}"
            continue
        rest = word
        while rest:
            length = _fitting(rest, room)
            lines.append(rest[:length])
            rest = rest[length:]
    return _no_mathematics("\n".join(lines))


def distinct(names: Iterable[object], most: int) -> list[str]:
    """Return the names cut to length, for `literal` or `wrapped`. Those that would then read alike stay whole."""
    whole = [_plain(name) for name in names]
    readings = Counter(_shortened(name, most) for name in set(whole))
    return [name if readings[_shortened(name, most)] > 1 else _shortened(name, most) for name in whole]
