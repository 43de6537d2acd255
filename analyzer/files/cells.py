"""What a roster's cell looks like as people type it: `N/A`, `Total`, `12 (hide)`, `4+`, `3 sp`, `Axe & knife`."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from analyzer.errors import InputError
from analyzer.files.sheets import ERROR, UNSAVED
from analyzer.mechanics.kit import BARE_HANDS
from analyzer.model.fields import key

AS_USER = r"(?:as\s+)?(?:user|body|b|s|str|strength)"
"""The ways in which a weapon's cell says "the fighter's own Strength"."""
COINS = {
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

_NOTHING = {"", "-", "--", "---", "n/a", "na", "n.a.", "none", "null", "nil", "nan"}
_TOTAL = r"(?:(?:grand|sub|gang|roster)[ -]?)?(?:totals?|sum|summe|gesamt|\u03c3)(?: (?:points|pts|cost))?:?"
_REMARK = re.compile(r"(?P<figure>[^(\[*†‡]{1,40}?) ?(?:[*†‡]+|[(\[](?P<remark>.*)[)\]][*†‡]*)")
_NUMBER_AT_THE_START = r"^[^\w+-]*([+-]?\w*[0-9]\w*(?:[.,][0-9]+)?[+%]?)"
_ROLL_ANYWHERE = r"\b([0-9]\+)"
_DASHES = dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\u2014", "-")
_INVISIBLE = dict.fromkeys("\u200b\u200e\u200f\u2060", None)
_PLAIN_MARKS = str.maketrans(_DASHES | _INVISIBLE)
_JOINS = (r"\+", r"[+,;\n]", r"[+,;\n&/]|\sand\s")
"""What may stand between two names. The later ones are tried only if the earlier leave an unknown name."""
_PAIR = re.compile(r"2 ?[x×] ?(?P<after>.+)|(?P<before>.+?) ?\(?[x×] ?2\)?")


class NearMiss(InputError):
    """A cell that does not fit its field, but was clearly meant for it."""

    @classmethod
    def of(cls, error: InputError) -> "NearMiss":
        """Return the same error as a near miss."""
        miss = cls(error.cause, suggestion=error.suggestion, advice=error.advice, excerpt=error.excerpt)
        miss.places = error.places
        return miss


@lru_cache(maxsize=4096)
def tidy(cell: str) -> str:
    """Return a cell in small letters, with plain digits, dashes and spaces."""
    if not cell.isascii():
        cell = "".join(map(_plain_character, cell))
    return " ".join(cell.translate(_PLAIN_MARKS).casefold().split())


def _plain_character(character: str) -> str:
    """Return a character's plain form. A raised digit is a footnote and no digit, so it is kept, to be refused."""
    is_raised_or_a_fraction = unicodedata.category(character) == "No"
    return character if is_raised_or_a_fraction else unicodedata.normalize("NFKC", character)


def check_not_broken(cell: str) -> None:
    """Refuse a workbook's cell that has no value."""
    if cell == ERROR:
        raise NearMiss(f"holds a spreadsheet's error ({ERROR}), not a value")
    if cell == UNSAVED:
        advice = "open the file in a spreadsheet, recalculate and save it"
        raise NearMiss(f"holds a formula that was never calculated ({UNSAVED})", advice=advice)


def is_nothing(cell: str) -> bool:
    return tidy(cell) in _NOTHING


def says_total(cell: str) -> bool:
    return bool(re.fullmatch(_TOTAL, tidy(cell)))


def says_as_user(cell: str) -> bool:
    return bool(re.fullmatch(AS_USER, tidy(cell)))


# Numbers


def is_zero(cell: str) -> bool:
    return bool(re.fullmatch(r"0(?:[.,]0+)?", tidy(cell)))


def is_roll(cell: str) -> bool:
    return bool(re.fullmatch(r"'?[0-9]{1,9} ?\+", tidy(cell)))


def roll_in(cell: str) -> int:
    """Return 4 for `4+`."""
    return int(tidy(cell).strip("'+ "))


def is_bare_number(cell: str) -> bool:
    """Return whether it is a number above 0 with no sign."""
    return bool(re.fullmatch(r"[1-9][0-9]*(?:[.,]0)?", tidy(cell)))


def is_bare_dice(cell: str) -> bool:
    """Return whether it is dice with no sign in front, as `1d8+1` is."""
    return bool(re.fullmatch(r"[0-9]* ?d ?[0-9]+(?: ?[+-] ?[0-9]+)?", tidy(cell)))


def is_signed(cell: str) -> bool:
    """Return whether it says that it adds to something, as `+1`, `S+1` and `User` do."""
    return bool(re.fullmatch(rf"{AS_USER}(?: ?[+-] ?[0-9].*)?|'?\+ ?[0-9d].*", tidy(cell)))


def split_remark(cell: str) -> tuple[str, str]:
    """Return `12` and `hide` for `12 (hide)`, `12` and nothing for `12*`, or else the cell and nothing."""
    found = _REMARK.fullmatch(" ".join(cell.split()))
    return (found["figure"], found["remark"] or "") if found else (cell, "")


def number_within(cell: str) -> str:
    """Return the number or dice at its start, or else a roll within it: `2` of `2 (3)`, and `5+` of `Mesh, 5+`."""
    found = re.search(f"{_NUMBER_AT_THE_START}|{_ROLL_ANYWHERE}", tidy(cell)[:100])
    return found[1] or found[2] if found else cell


def coin_of(cell: str) -> str:
    """Return the coin that a price is written in, such as `gold` for `12 gp`. A bare number has none."""
    text = tidy(cell)[:100]
    if text.isdigit():
        return ""
    for coin, spellings in COINS.items():
        if re.fullmatch(rf"[^a-z]*[0-9] ?(?:{spellings})|(?:{spellings}) ?[0-9][^a-z]*", text):
            return coin
    return ""


# Lists of names


def names(cell: str, known: Collection[str]) -> list[str]:
    """Return the weapons, traits or other gear that a cell lists. A known name is never split."""
    if key(cell) in known:
        return [key(cell)]
    if is_nothing(cell):
        return []
    found = []
    for part in _parts(cell, known):
        pair = _PAIR.fullmatch(tidy(part))
        if key(part) in known:
            found.append(key(part))
        elif pair:
            found += [key(pair["after"] or pair["before"])] * 2
        elif not is_nothing(part) and key(part) not in BARE_HANDS:
            found.append(key(part))
    return found


def _parts(cell: str, known: Collection[str]) -> list[str]:
    """Split a list as little as leaves only known names, so that `Sword and board + knife` has two parts."""
    text = re.sub(r"(?i)\bn/a\b", "", cell)
    for joins in _JOINS:
        parts = [part.strip() for part in re.split(joins, text, flags=re.IGNORECASE)]
        if all(key(part) in known for part in parts):
            break
    return parts
