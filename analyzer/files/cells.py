"""A roster's cells as people type them: `3,0`, `R3`, `Body + 1`, `85 pts`, `Axe & knife`, `N/A`."""

import re
import unicodedata
from collections.abc import Callable, Collection
from functools import lru_cache, partial
from typing import Any

from analyzer.errors import InputError, quote
from analyzer.files.sheets import ERROR, UNSAVED, Percentage
from analyzer.mechanics.kit import BARE_HANDS
from analyzer.mechanics.stat_kinds import KitKind
from analyzer.model.fields import DiceKind, Flag, Kind, Points, Whole, key, show

Notation = Callable[[Kind, str], Any]
"""Gives the value of a cell that is not empty, or raises an InputError."""

_NOTHING = {"", "-", "--", "---", "n/a", "na", "n.a.", "none", "null", "nil", "nan"}
_TOTAL = r"(?:(?:grand|sub|gang|roster)[ -]?)?(?:totals?|sum|summe|gesamt|\u03c3)(?: (?:points|pts|cost))?:?"
_AS_USER = r"(?:as\s+)?(?:user|body|b|s|str|strength)"
_COINS = {
    "points": r"pts?\.?|points?",
    "credits": r"credits?|creds?|cr|¢",
    "gold": r"g[cp]|gold|crowns?",
    "caps": r"caps?",
    "$": r"\$",
    "€": "€",
    "£": "£",
    "silver": r"s[ps]|silver|shillings?",
    "copper": r"cp|coppers?|pence",
}
"""By coin, the ways to write it."""
SMALL_COINS = ("silver", "copper")
"""A price in one of these is refused, since the prices of other rows and other tables may be in a larger coin."""
_SYMBOL_IN_FRONT = r"^[$€£]\s*"
_LARGE_COIN = "|".join(spellings for coin, spellings in _COINS.items() if coin not in SMALL_COINS)
_CURRENCY = rf"{_SYMBOL_IN_FRONT}|\s*(?:{_LARGE_COIN})$"
_REMARK = re.compile(r"(?P<figure>[^(\[*†‡]{1,40}?) ?(?:[*†‡]+|[(\[](?P<remark>.*)[)\]][*†‡]*)")
_TICKS = {"y": True, "x": True, "✓": True, "✔": True, "t": True, "n": False, "f": False}
_TICKS |= {"wahr": True, "falsch": False, "vrai": True, "faux": False, "1.0": True, "0.0": False}
_DASHES = str.maketrans(
    dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\u2014", "-") | dict.fromkeys("\u200b\u200e\u200f\u2060", None)
)
_BEST_SAVE = 5
"""The protection of a save of 2+, as a 1 always fails."""
_LARGEST_EFFECT = 10


class NearMiss(InputError):
    """A cell that does not fit its field, but was clearly meant for it."""

    @classmethod
    def of(cls, error: InputError) -> "NearMiss":
        """Return the same error as a near miss."""
        miss = cls(error.cause, suggestion=error.suggestion, advice=error.advice)
        miss.places = error.places
        return miss


@lru_cache(maxsize=4096)
def tidy(cell: str) -> str:
    """Raised digits are footnotes, so they are kept as they are and refused."""
    if not cell.isascii():
        cell = "".join(c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in cell)
    return " ".join(cell.translate(_DASHES).casefold().split())


def is_nothing(cell: str) -> bool:
    return tidy(cell) in _NOTHING


def says_total(cell: str) -> bool:
    return bool(re.fullmatch(_TOTAL, tidy(cell)))


def check_not_broken(cell: str) -> None:
    if cell == ERROR:
        raise NearMiss(f"holds a spreadsheet's error ({ERROR}), not a value")
    if cell == UNSAVED:
        raise NearMiss(
            f"holds a formula that was never calculated ({UNSAVED}); open the file in a spreadsheet, "
            "recalculate and save it"
        )


def split_remark(cell: str) -> tuple[str, str]:
    """Return `12` and `hide` for `12 (hide)`, `12` and nothing for `12*`, or else the cell and nothing."""
    found = _REMARK.fullmatch(" ".join(cell.split()))
    return (found["figure"], found["remark"] or "") if found else (cell, "")


def coin_of(cell: str) -> str:
    """Return the coin that a price is written in, such as `gold` for `12 gp`. A bare number has none."""
    for coin, spellings in _COINS.items():
        if re.fullmatch(rf"[^a-z]*[0-9] ?(?:{spellings})|(?:{spellings}) ?[0-9][^a-z]*", tidy(cell)):
            return coin
    return ""


def number_within(cell: str) -> str:
    """Return the number or dice at its start, or else a roll within it: `2` of `2 (3)`, and `5+` of `Mesh, 5+`."""
    found = re.search(r"^[^\w+-]*([+-]?\w*[0-9]\w*(?:[.,][0-9]+)?[+%]?)|\b([0-9]\+)", tidy(cell)[:100])
    return found[1] or found[2] if found else cell


def _numeral(text: str, highest: float) -> str:
    """Digits with a point for the decimals, and no thousands marks."""
    text = re.sub(r"^([+-]) ", r"\1", text)
    if found := re.fullmatch(r"([+-]?[1-9][0-9]{0,2})[.,]([0-9]{3})", text):
        if abs(int(found[1] + found[2])) <= highest:
            decimal = f"{found[1]}.{found[2]}".rstrip("0").rstrip(".")
            if len(decimal.partition(".")[2]) == 3:
                decimal += "0"  # Or it would be as doubtful as what was typed.
            raise NearMiss(f"{quote(text)} could be {found[1]}{found[2]} or {decimal}; write one of those")
    elif found := re.fullmatch(r"([1-9][0-9]{0,2}([.,'’ ])[0-9]{3}(?:\2[0-9]{3})*)((?!\2)[.,][0-9]+)?", text):
        text = found[1].replace(found[2], "") + (found[3] or "")
    if re.fullmatch(r"[+-]?[0-9](?:[.,][0-9]{1,15})?e\+?0?[0-9]", text):
        return f"{float(text.replace(',', '.')):f}"
    return text.replace(",", ".")


@lru_cache(maxsize=4096)
def _number(kind: Kind, cell: str, affix: str = "^$") -> Any:
    text = re.sub(affix, "", tidy(cell).removeprefix("'"))
    numeral = _numeral(text, kind.high if isinstance(kind, Whole) else 1e9)
    try:
        return kind.parse(numeral)
    except InputError:
        return kind.parse(cell)  # It fails too, and quotes the cell as it was typed.


# Notations


def usual(kind: Kind, cell: str) -> Any:
    if isinstance(kind, Whole | Points):
        return _number(kind, cell, _CURRENCY if isinstance(kind, Points) else "^$")
    if isinstance(kind, DiceKind):
        return kind.parse(re.sub(r"^([0-9]+)[.,]0$", r"\1", tidy(cell)))
    if isinstance(kind, Flag) and tidy(cell) in _TICKS:
        return _TICKS[tidy(cell)]
    return kind.parse(cell)


def number_with(affix: str) -> Notation:
    """`affix` is a pattern for what may stand before or after the number, in small letters."""
    return partial(_number, affix=affix)


def condition(kind: Kind, cell: str) -> Any:
    return kind.parse(tidy(cell))


def effect(kind: Kind, cell: str) -> Any:
    """A Parry of 45 is some other game's percentage, and as an effect it would win every fight."""
    amount = usual(kind, cell)
    if abs(amount) > _LARGEST_EFFECT:
        raise InputError(f"{amount} is too large; in a table, an effect is at most {_LARGEST_EFFECT}")
    return amount


def hands(kind: Kind, cell: str) -> Any:
    in_words = re.fullmatch(r"(one|two|both)(?:[ -]?h(?:and(?:s|ed)?)?)?", tidy(cell))
    if in_words:
        return 1 if in_words[1] == "one" else 2
    return _number(kind, cell, r"[ -]?h(?:and(?:s|ed)?)?$")


def skill(kind: Kind, cell: str) -> Any:
    """A skill shown as 70% is stored as 0.7. One shown as 7000% is a 70 that was given the format afterwards."""
    is_share = isinstance(cell, Percentage) and re.fullmatch(r"[0-9.]+", cell)
    if is_share and isinstance(kind, Whole) and float(cell) * 100 <= kind.high:
        cell = f"{float(cell) * 100:.12g}%"
    return _number(kind, cell, r"\s*%$")


def modifier(kind: Kind, cell: str) -> Any:
    return 0 if re.fullmatch(_AS_USER, tidy(cell)) else _number(kind, cell, rf"^{_AS_USER}\s*(?=[+-])")


def strength_as_modifier(kind: Kind, cell: str) -> Any:
    """Under the heading Strength, only a sign or a word tells a modifier from the blow's whole Strength."""
    amount = modifier(kind, cell)
    if amount and tidy(cell).lstrip("'")[0].isdigit():
        raise InputError(
            f"a bare {amount} could be a Strength or a modifier; for a Strength, head the column 'fixed strength', "
            f"and for a modifier, write '+{amount}' or head the column 'modifier'"
        )
    return amount


def fixed_strength(kind: Kind, cell: str) -> Any:
    """No table uses this heading in another sense, so every cell is meant for it."""
    if re.fullmatch(_AS_USER, tidy(cell)):
        return None
    if re.match(rf"'?(?:{_AS_USER}\s*)?[+-]", tidy(cell)):
        raise NearMiss(f"{quote(cell)} adds to Body, so it belongs in a column headed 'modifier'")
    try:
        return _number(kind, cell)
    except InputError as error:
        raise NearMiss.of(error) from None


def armour(kind: Kind, cell: str) -> Any:
    """The roll that saves, from `6+` to `2+`, or the protection itself."""
    if found := re.fullmatch(r"([2-7]) ?\+", tidy(cell)):
        return 7 - int(found[1])
    try:
        return _number(Whole(0, _BEST_SAVE), cell)
    except InputError:
        raise InputError(f"must be a save such as 5+, or from 0 to {_BEST_SAVE}, not {quote(cell)}") from None


def save(kind: Kind, cell: str) -> Any:
    """A bare number is the roll too, since a spreadsheet drops the plus sign. `+1` can only be a better save."""
    if found := re.fullmatch(r"'?([2-7])(?: ?\+|[.,]0+)?", tidy(cell)):
        return 7 - int(found[1])
    if re.fullmatch(r"'?(?:0(?:[.,]0+)?|\+ ?1)", tidy(cell)):
        return _number(kind, cell)
    error = NearMiss if re.fullmatch(r"'?\+? ?[1-6](?:[.,]0+)?\+?", tidy(cell)) else InputError
    raise error(f"must be the roll that saves, from 2+ to 6+, not {quote(cell)}; a bonus goes under 'protection'")


def negative_ap(kind: Kind, cell: str) -> Any:
    """What is taken off a save is written as a negative number."""
    number = _number(Whole(-1000, 1000), cell)
    if number > 0:
        raise InputError(f"{number} is positive, so it may be action points; for pierce, write -{number}")
    return effect(kind, str(-number))


def is_roll(cell: str) -> bool:
    return bool(re.fullmatch(r"'?[0-9]+ ?\+", tidy(cell)))


def roll_in(cell: str) -> int:
    """Return 4 for `4+`."""
    return int(tidy(cell).strip("'+ "))


def is_zero(cell: str) -> bool:
    return bool(re.fullmatch(r"0(?:[.,]0+)?", tidy(cell)))


def is_bare_number(cell: str) -> bool:
    """Return whether it is a number above 0 with no sign."""
    return bool(re.fullmatch(r"[1-9][0-9]*(?:[.,]0)?", tidy(cell)))


def is_bare_dice(cell: str) -> bool:
    """Return whether it is dice with no sign in front, as `1d8+1` is."""
    return bool(re.fullmatch(r"[0-9]* ?d ?[0-9]+(?: ?[+-] ?[0-9]+)?", tidy(cell)))


def is_signed(cell: str) -> bool:
    """Whether it says that it adds to something: `+1`, `S+1` or `User`."""
    return bool(re.fullmatch(rf"{_AS_USER}(?: ?[+-] ?[0-9].*)?|'?\+ ?[0-9d].*", tidy(cell)))


def stat(kind: Kind, cell: str) -> Any:
    """One of a designer's own: a number, a roll such as `4+`, dice or for a flag a tick."""
    if "d" in tidy(cell):
        return kind.parse(re.sub(r"^'?\+ ?", "", tidy(cell)))
    if kind.is_flag and tidy(cell) in _TICKS:
        return _TICKS[tidy(cell)]
    return _number(kind, cell, r'(?<=[0-9]) ?(?:\+|"|”)$')


def on_kit(kind: Kind, cell: str) -> object:
    """Read what a weapon or a trait does to one of the designer's stats: `+1`, `S+1`, `User`, `1d8` or `4+`."""
    assert isinstance(kind, KitKind)
    if re.fullmatch(_AS_USER, tidy(cell)):
        return kind.nothing
    text = re.sub(rf"^{_AS_USER} ?(?=[+-])", "", tidy(cell).removeprefix("'"))
    value = kind.parse(text) if "d" in text or is_roll(text) else _number(kind, text, r'(?<=[0-9]) ?["”]$')
    kind.effect(value)  # It refuses a roll for a stat that kit adds to.
    return value


def added(kind: Kind, cell: str) -> object:
    """Read the same for a stat that kit adds to. It is a notation of its own because it is written with a sign."""
    return on_kit(kind, cell)


def ticked_on_kit(kind: Kind, cell: str) -> object:
    """Read the same for a flag, whose cell may be a tick."""
    return kind.parse(_TICKS[tidy(cell)]) if tidy(cell) in _TICKS else on_kit(kind, cell)


def written(notation: Notation, value: object) -> str:
    """Return a cell that gives this value."""
    if notation is save and isinstance(value, int) and value:
        return f"{7 - value}+"
    if notation is negative_ap and isinstance(value, int):
        return str(-value)
    if notation in (strength_as_modifier, added) and not show(value).startswith("-"):
        return f"+{value}"
    return show(value)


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
