"""A roster's cells as people type them: `3,0`, `R3`, `Body + 1`, `85 pts`, `Axe & knife`, `N/A`."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from analyzer.errors import InputError, quote
from analyzer.files.headings import NEGATIVE_AP, SAVE
from analyzer.files.sheets import ERROR, UNSAVED, Percentage
from analyzer.mechanics.kit import BARE_HANDS
from analyzer.model.fields import DiceKind, Flag, Kind, Points, Whole, key

_NOTHING = {"", "-", "--", "---", "n/a", "na", "n.a.", "none", "null", "nil", "nan"}
_AS_USER = r"(?:as\s+)?(?:user|body|b|s|str|strength)"
_SKILLS = ("unarmed", "melee", "athletics", "body_control")
_AFFIXES = {
    "fightin": r"^f\s*|\s*dice$",
    "body": r"^b\s*",
    "wounds": r"^w\s*",
    "hands": r"[ -]?h(?:and(?:s|ed)?)?$",
    "reach": r"^r(?:each)?\s*",
    "modifier": rf"^{_AS_USER}\s*(?=[+-])",
    "points": r"^[$€£]\s*|\s*(?:pts?\.?|points?|credits?|creds?|cr|g[cp]|gold|crowns?|caps?|[$€£¢])$",
    **dict.fromkeys(_SKILLS, r"\s*%$"),
}
_HANDS_IN_WORDS = {"one": "1", "two": "2", "both": "2"}
_BEST_SAVE = 5
"""A save of 2+, as a 1 always fails."""
_TICKS = {"y": True, "x": True, "✓": True, "✔": True, "t": True, "n": False, "f": False}
_TICKS |= {"wahr": True, "falsch": False, "vrai": True, "faux": False, "1.0": True, "0.0": False}
_DASHES = str.maketrans(
    dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\u2014", "-") | dict.fromkeys("\u200b\u200e\u200f\u2060", None)
)


@lru_cache(maxsize=4096)
def tidy(cell: str) -> str:
    """Raised digits are footnotes, so they are kept as they are and refused."""
    if not cell.isascii():
        cell = "".join(c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in cell)
    return " ".join(cell.translate(_DASHES).casefold().split())


def is_nothing(cell: str) -> bool:
    return tidy(cell) in _NOTHING


def check_not_broken(cell: str) -> None:
    if cell == ERROR:
        raise InputError(f"holds a spreadsheet's error ({ERROR}), not a value")
    if cell == UNSAVED:
        raise InputError(
            f"holds a formula that was never calculated ({UNSAVED}); open the file in a spreadsheet, "
            "recalculate and save it"
        )


def _as_shown(cell: Percentage, kind: Whole) -> str:
    """A skill shown as 70% is stored as 0.7. One shown as 7000% is a 70 that was given the format afterwards."""
    try:
        percent = float(cell) * 100
    except ValueError:
        return str(cell)
    return f"{percent:.12g}%" if percent <= kind.high else str(cell)


def _numeral(text: str, highest: float) -> str:
    """Digits with a point for the decimals, and no thousands marks."""
    text = re.sub(r"^([+-]) ", r"\1", text)
    if found := re.fullmatch(r"([+-]?[1-9][0-9]{0,2})[.,]([0-9]{3})", text):
        if abs(int(found[1] + found[2])) <= highest:
            decimal = f"{found[1]}.{found[2]}".rstrip("0").rstrip(".")
            if len(decimal.partition(".")[2]) == 3:
                decimal += "0"  # Or it would be as doubtful as what was typed.
            raise InputError(f"{quote(text)} could be {found[1]}{found[2]} or {decimal}; write one of those")
    elif found := re.fullmatch(r"([1-9][0-9]{0,2}([.,'’ ])[0-9]{3}(?:\2[0-9]{3})*)((?!\2)[.,][0-9]+)?", text):
        text = found[1].replace(found[2], "") + (found[3] or "")
    if re.fullmatch(r"[+-]?[0-9](?:[.,][0-9]{1,15})?e\+?0?[0-9]", text):
        return f"{float(text.replace(',', '.')):f}"
    return text.replace(",", ".")


@lru_cache(maxsize=4096, typed=True)
def value(field: str, kind: Kind, cell: str) -> Any:
    """The field's value, from a cell that is not empty."""
    if isinstance(cell, Percentage) and field in _SKILLS and isinstance(kind, Whole):
        cell = _as_shown(cell, kind)
    text = tidy(cell)
    if field == SAVE:
        return _protection(cell)
    if field == NEGATIVE_AP:
        return _pierce(kind, cell)
    if field == "when":
        return kind.parse(text)
    if isinstance(kind, DiceKind):
        return kind.parse(re.sub(r"^([0-9]+)[.,]0$", r"\1", text))
    if isinstance(kind, Flag):
        return _TICKS[text] if text in _TICKS else kind.parse(cell)
    if not isinstance(kind, Whole | Points):
        return kind.parse(cell)
    if field == "modifier" and re.fullmatch(_AS_USER, text):
        return 0
    text = re.sub(_AFFIXES.get(field, "^$"), "", text.removeprefix("'"))
    if field == "hands":
        text = _HANDS_IN_WORDS.get(text, text)
    numeral = _numeral(text, kind.high if isinstance(kind, Whole) else 1e9)
    try:
        return kind.parse(numeral)
    except InputError:
        return kind.parse(cell)  # It fails too, and quotes the cell as it was typed.


def _protection(cell: str) -> Any:
    """Under Armour or Save: the roll that saves, from `6+` to `2+`, or the protection itself."""
    if found := re.fullmatch(r"([2-7]) ?\+", tidy(cell)):
        return 7 - int(found[1])
    try:
        return value("protection", Whole(0, _BEST_SAVE), cell)
    except InputError:
        raise InputError(f"must be a save such as 5+, or from 0 to {_BEST_SAVE}, not {quote(cell)}") from None


def _pierce(kind: Kind, cell: str) -> Any:
    """Under AP: what is taken off a save is written as a negative number."""
    number = value("ap", Whole(-1000, 1000), cell)
    if number > 0:
        raise InputError(f"{number} is positive, so it may be action points; for pierce, write -{number}")
    return kind.parse(-number)


def strength_as_modifier(kind: Kind, cell: str) -> Any:
    """Under the heading Strength, only a sign or a word tells a modifier from the blow's whole Strength."""
    modifier = value("modifier", kind, cell)
    if modifier and tidy(cell).lstrip("'")[0].isdigit():
        raise InputError(
            f"a bare {modifier} could be a Strength or a modifier; write '+{modifier}', or head the column 'modifier'"
        )
    return modifier


def names(cell: str, known: Collection[str]) -> list[str]:
    """The weapons, traits or other gear that a cell lists. A known name is never split."""
    if key(cell) in known:
        return [key(cell)]
    if is_nothing(cell):
        return []
    for joins in (r"\+", r"[+,;\n]", r"[+,;\n&/]|\sand\s"):
        parts = [part.strip() for part in re.split(joins, re.sub(r"(?i)\bn/a\b", "", cell), flags=re.IGNORECASE)]
        if all(key(part) in known for part in parts):
            break
    names = []
    for part in parts:
        pair = None if key(part) in known else re.fullmatch(r"2 ?[x×] ?(.+)|(.+?) ?\(?[x×] ?2\)?", tidy(part))
        if key(part) in known or not (is_nothing(part) or key(part) in BARE_HANDS):
            names += [key(pair[1] or pair[2])] * 2 if pair else [key(part)]
    return names
