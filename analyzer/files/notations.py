"""How each kind of column writes its values: `3,0`, `R3`, `Body + 1`, `85 pts`, `5+`, `two-handed`.

A notation takes a setting's kind and a cell that is not empty. It returns the value, or raises an InputError. That is
a NearMiss if the cell was clearly meant for the column.
"""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from analyzer.errors import InputError, quote
from analyzer.files.cells import AS_USER, COINS, SMALL_COINS, NearMiss, is_roll, says_as_user, tidy
from analyzer.files.sheets import Percentage
from analyzer.mechanics.stat_kinds import KitKind
from analyzer.model.fields import DiceKind, Flag, Kind, Points, Whole, show
from analyzer.model.warbands import MOST_FIGHTERS

Notation = Callable[[Kind, str], object]

_NO_AFFIX = "^$"
_LARGE_COINS = "|".join(spellings for coin, spellings in COINS.items() if coin not in SMALL_COINS)
_CURRENCY = rf"^[$€£]\s*|\s*(?:{_LARGE_COINS})$"
_INCHES = r'(?<=[0-9]) ?["”]$'
_TICKED = ("y", "x", "✓", "✔", "t", "wahr", "vrai", "1.0")
_NOT_TICKED = ("n", "f", "falsch", "faux", "0.0")
_TICKS = dict.fromkeys(_TICKED, True) | dict.fromkeys(_NOT_TICKED, False)
_UNLIMITED = ("any", "unlimited", "no limit", "∞", "*")
_NO_SAVE = 7
"""The roll that never saves. Each step below it is one of protection."""
_BEST_SAVE = 5
"""The protection of a save of 2+, as a 1 always fails."""
_LARGEST_EFFECT = 10
_LARGEST_PRICE = 1e9

_ONE_MARK = re.compile(r"(?P<before>[+-]?[1-9][0-9]{0,2})[.,](?P<after>[0-9]{3})")
"""As in `1,250`, where the mark may be of thousands or of decimals."""
_IN_THOUSANDS = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<mark>[.,'’ ])[0-9]{3}(?:(?P=mark)[0-9]{3})*)(?P<decimals>(?!(?P=mark))[.,][0-9]+)?"
)
_WITH_AN_EXPONENT = re.compile(r"[+-]?[0-9](?:[.,][0-9]{1,15})?e\+?0?[0-9]")


def _numeral(text: str, highest: float) -> str:
    """Return a number's digits with a point for the decimals, and with no marks of thousands."""
    text = re.sub(r"^([+-]) ", r"\1", text)
    if one_mark := _ONE_MARK.fullmatch(text):
        as_thousands = one_mark["before"] + one_mark["after"]
        if abs(int(as_thousands)) <= highest:
            as_decimals = f"{one_mark['before']}.{one_mark['after']}".rstrip("0").rstrip(".")
            if not one_mark["after"].endswith("0"):
                as_decimals += "0"  # With three decimals it would be as doubtful as what was typed.
            raise NearMiss(f"{quote(text)} could be {as_thousands} or {as_decimals}", advice="write one of those")
    elif in_thousands := _IN_THOUSANDS.fullmatch(text):
        text = in_thousands["whole"].replace(in_thousands["mark"], "") + (in_thousands["decimals"] or "")
    if _WITH_AN_EXPONENT.fullmatch(text):
        return f"{float(text.replace(',', '.')):f}"
    return text.replace(",", ".")


@lru_cache(maxsize=4096)
def _number(kind: Kind, cell: str, affix: str = _NO_AFFIX) -> object:
    """Return the number in a cell. `affix` is a pattern for what may stand before or after it, in small letters."""
    text = re.sub(affix, "", tidy(cell).removeprefix("'"))
    numeral = _numeral(text, kind.high if isinstance(kind, Whole) else _LARGEST_PRICE)
    try:
        return kind.parse(numeral)
    except InputError:
        return kind.parse(cell)  # It fails too, and quotes the cell as it was typed.


def number_with(affix: str) -> Notation:
    """Return the notation of a number that may have something before or after it, as `R3` has."""
    return partial(_number, affix=affix)


def usual(kind: Kind, cell: str) -> object:
    """Read a number, a price, dice, a tick or text, according to the kind."""
    if isinstance(kind, Points):
        return _number(kind, cell, _CURRENCY)
    if isinstance(kind, Whole):
        return _number(kind, cell)
    if isinstance(kind, DiceKind):
        return kind.parse(re.sub(r"^([0-9]+)[.,]0$", r"\1", tidy(cell)))
    if isinstance(kind, Flag) and tidy(cell) in _TICKS:
        return _TICKS[tidy(cell)]
    return kind.parse(cell)


def limit(kind: Kind, cell: str) -> object:
    """Read how many a warband may have, as army lists write it: `3`, `0-2`, `1+` or `any`."""
    text = tidy(cell)
    if text in _UNLIMITED:
        return None
    text = re.sub(r"^([0-9]+)[.,]0$", r"\1", text)
    text = re.sub(r"^([0-9]+) ?\+$", rf"\1..{MOST_FIGHTERS}", text)
    return kind.parse(re.sub(r"^([0-9]+) ?(?:-|to) ?([0-9]+)$", r"\1..\2", text))


# The stock games' columns


def condition(kind: Kind, cell: str) -> object:
    return kind.parse(tidy(cell))


def effect(kind: Kind, cell: str) -> object:
    """Read a small number. A Parry of 45 is some other game's percentage, and as an effect it would win every fight."""
    amount = usual(kind, cell)
    if isinstance(amount, int) and abs(amount) > _LARGEST_EFFECT:
        raise InputError(f"{amount} is too large; in a table, an effect is at most {_LARGEST_EFFECT}")
    return amount


def hands(kind: Kind, cell: str) -> object:
    """Read `2`, `2H`, `two-handed` or `both hands`."""
    suffix = r"[ -]?h(?:and(?:s|ed)?)?"
    if in_words := re.fullmatch(rf"(one|two|both)(?:{suffix})?", tidy(cell)):
        return 1 if in_words[1] == "one" else 2
    return _number(kind, cell, f"{suffix}$")


def skill(kind: Kind, cell: str) -> object:
    """Read a percentage. A sheet stores 70% as 0.7, and shows 7000% for a 70 that was given the format afterwards."""
    is_share = isinstance(cell, Percentage) and re.fullmatch(r"[0-9.]+", cell)
    if is_share and isinstance(kind, Whole) and float(cell) * 100 <= kind.high:
        cell = f"{float(cell) * 100:.12g}%"
    return _number(kind, cell, r"\s*%$")


def modifier(kind: Kind, cell: str) -> object:
    """Read `+1`, `Body + 1` or `As user`."""
    return 0 if says_as_user(cell) else _number(kind, cell, rf"^{AS_USER}\s*(?=[+-])")


def strength_as_modifier(kind: Kind, cell: str) -> object:
    """Read a modifier under the heading Strength, where only a sign or a word tells it from a whole Strength."""
    amount = modifier(kind, cell)
    if amount and tidy(cell).lstrip("'")[0].isdigit():
        advice = (
            "for a Strength, head the column 'fixed strength', "
            f"and for a modifier, write '+{amount}' or head the column 'modifier'"
        )
        raise InputError(f"a bare {amount} could be a Strength or a modifier", advice=advice)
    return amount


def fixed_strength(kind: Kind, cell: str) -> object:
    """Read a blow's whole Strength. No table uses this heading in another sense, so every error is a near miss."""
    if says_as_user(cell):
        return None
    if re.match(rf"'?(?:{AS_USER}\s*)?[+-]", tidy(cell)):
        raise NearMiss(f"{quote(cell)} adds to Body, so it belongs in a column headed 'modifier'")
    try:
        return _number(kind, cell)
    except InputError as error:
        raise NearMiss.of(error) from None


def armour(kind: Kind, cell: str) -> object:
    """Read protection from the roll that saves, such as `5+`, or from the protection itself."""
    if roll := re.fullmatch(r"([2-7]) ?\+", tidy(cell)):
        return _NO_SAVE - int(roll[1])
    try:
        return _number(Whole(0, _BEST_SAVE), cell)
    except InputError:
        raise InputError(f"must be a save such as 5+, or from 0 to {_BEST_SAVE}, not {quote(cell)}") from None


def save(kind: Kind, cell: str) -> object:
    """Read protection from the roll that saves. A bare number is the roll too, as a sheet drops the plus sign."""
    if roll := re.fullmatch(r"'?([2-7])(?: ?\+|[.,]0+)?", tidy(cell)):
        return _NO_SAVE - int(roll[1])
    if re.fullmatch(r"'?(?:0(?:[.,]0+)?|\+ ?1)", tidy(cell)):  # 0 is no save, and +1 can only be a better one.
        return _number(kind, cell)
    is_near = re.fullmatch(r"'?\+? ?[1-6](?:[.,]0+)?\+?", tidy(cell))
    error = NearMiss if is_near else InputError
    raise error(
        f"must be the roll that saves, from 2+ to 6+, not {quote(cell)}", advice="a bonus goes under 'protection'"
    )


def negative_ap(kind: Kind, cell: str) -> object:
    """Read pierce from what is taken off a save, which is written as a negative number."""
    number = _number(Whole(-1000, 1000), cell)
    assert isinstance(number, int)
    if number > 0:
        raise InputError(f"{number} is positive, so it may be action points", advice=f"for pierce, write -{number}")
    return effect(kind, str(-number))


# A designer's own stats


def stat(kind: Kind, cell: str) -> object:
    """Read a fighter's own value: a number, a roll such as `4+`, dice, or for a flag a tick."""
    if "d" in tidy(cell):
        return kind.parse(re.sub(r"^'?\+ ?", "", tidy(cell)))
    if kind.is_flag and tidy(cell) in _TICKS:
        return _TICKS[tidy(cell)]
    return _number(kind, cell, rf"(?<=[0-9]) ?\+$|{_INCHES}")


def on_kit(kind: Kind, cell: str) -> object:
    """Read what a weapon or a trait does to a stat: `+1`, `S+1`, `User`, `1d8` or `4+`."""
    assert isinstance(kind, KitKind)
    if says_as_user(cell):
        return kind.nothing
    text = re.sub(rf"^{AS_USER} ?(?=[+-])", "", tidy(cell).removeprefix("'"))
    value = kind.parse(text if "d" in text or is_roll(text) else _number(kind, text, _INCHES))
    kind.effect(value)  # It refuses a roll for a stat that kit adds to.
    return value


def added(kind: Kind, cell: str) -> object:
    """Read the same for a stat that kit adds to. It is a notation of its own because it is written with a sign."""
    return on_kit(kind, cell)


def ticked_on_kit(kind: Kind, cell: str) -> object:
    """Read the same for a flag, whose cell may be a tick."""
    return kind.parse(_TICKS[tidy(cell)]) if tidy(cell) in _TICKS else on_kit(kind, cell)


# From a value back to a cell


def written(notation: Notation, value: object) -> str:
    """Return a cell that gives this value."""
    if notation is save and isinstance(value, int) and value:
        return f"{_NO_SAVE - value}+"
    if notation is negative_ap and isinstance(value, int):
        return str(-value)
    if notation in (strength_as_modifier, added) and not show(value).startswith("-"):
        return f"+{value}"
    return show(value)
