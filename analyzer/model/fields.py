"""What a setting is: the values that it takes, its origin, and the words that players know it by.

A `Kind` parses one sort of value, a `Setting` declares one value of that kind, and a `Record` is a frozen group of
settings, such as a fighter or a weapon. Paths, configs, rosters and forms all follow from these declarations.
"""

import copy
import dataclasses
import math
import numbers
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, ClassVar, Literal, Self, TypeVar

from analyzer.dice.notation import Dice
from analyzer.errors import InputError, Where, quote, unknown

Origin = Literal["core", "related", "house", "yours"]

ANY = "{}"
"""Among phrases, it stands for any other value."""

_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
_NUMBER = re.compile(r"[+-]?[0-9]{1,18}(\.[0-9]{0,18})?")


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """Return the one spelling of a weapon's or an action's name: `Power Sword` is `power-sword`."""
    return re.sub(r"[\s_-]+", "-", unicodedata.normalize("NFKC", name).strip().casefold())


def show(value: object) -> str:
    """Return a value as it is typed after `PATH=`."""
    if isinstance(value, bool):
        return str(value).lower()
    if callable(value):
        return f"function {getattr(value, '__name__', type(value).__name__)}"
    return "none" if value is None else str(value)


class Kind:
    """The values that a setting takes."""

    separator: ClassVar[str] = ","
    """What stands between values in a list of them."""
    takes_ranges: ClassVar[bool] = False
    """Whether `1..8` stands for values of it."""
    is_flag: bool = False
    """Whether its values are true and false, so that its bare name can stand for true."""
    takes_table: ClassVar[bool] = False
    """Whether a table in a config file is one value, rather than a section of settings."""
    phrases: Mapping[str, str] = {}
    """By a value as it is typed, what it means, as a clause that a player can read."""
    glossary: Mapping[str, str] = {}
    """What the words that make up its values mean, where no phrase says enough."""

    def saying(self, phrases: Mapping[str, str]) -> Self:
        """Return the same kind with these phrases."""
        kind = copy.copy(self)
        vars(kind)["phrases"] = phrases
        return kind

    def phrase(self, typed: str) -> str:
        """Return what a value means, or nothing if the kind has no phrase for it."""
        return self.phrases.get(typed, self.phrases.get(ANY, "")).format(typed)

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(type(self))

    def parse(self, raw: object) -> object:
        """Return the value that typed text or a Python object stands for, or raise an InputError."""
        raise NotImplementedError

    def others(self, value: Any) -> list[Any]:
        """Return the alternatives to a value that `parse` gave. For a number they are one step either way."""
        return []

    def describe(self) -> str:
        """Return the allowed values in a few words, for `rules` and the lab."""
        return "text"

    def priced(self, field: str, value: Any) -> dict[str, float]:
        """Return what a fighter with this value pays for, as items and their amounts."""
        return {f"{field}={value}": 1}


def _number(raw: object) -> float | None:
    """Return the number in text or in any of Python's or numpy's numbers, or None if it is none of a usable size."""
    if isinstance(raw, str):
        text = raw.strip().replace("−", "-")
        return float(text) if _NUMBER.fullmatch(text) else None
    if isinstance(raw, bool) or not isinstance(raw, numbers.Real):
        return None
    try:
        number = float(raw)
    except OverflowError:
        return None
    return number if abs(number) < 1e18 else None


def _says_none(raw: object, word: str = "none") -> bool:
    return raw is None or (isinstance(raw, str) and raw.strip().lower() in ("none", word))


@dataclass(frozen=True)
class Whole(Kind):
    """A whole number from `low` to `high`."""

    takes_ranges = True

    low: int
    high: int
    blank: str = ""
    """The word for no value, if the setting can do without one."""

    def parse(self, raw: object) -> int | None:
        if type(raw) is int and self.low <= raw <= self.high:
            return raw
        if self.blank and _says_none(raw, self.blank):
            return None
        number = _number(raw)
        if number is None or number != math.floor(number) or not self.low <= number <= self.high:
            raise InputError(f"must be a whole number from {self.low:,} to {self.high:,}, not {quote(raw)}")
        return int(number)

    def others(self, value: int | None) -> list[int]:
        if value is None:
            return []
        return [step for step in (value - 1, value + 1) if self.low <= step <= self.high]

    def describe(self) -> str:
        span = f"{self.low}..{self.high}"
        return f"{span} or {self.blank}" if self.blank else span

    def priced(self, field: str, value: int | None) -> dict[str, float]:
        if value is None:
            raise InputError(f"only numbers can be priced, not {self.blank}", where=Where(path=field))
        return {field: value}


class Points(Kind):
    """A price, or None for something that has none."""

    takes_ranges = True
    lowest = 0

    def parse(self, raw: object) -> float | None:
        if _says_none(raw):
            return None
        number = _number(raw)
        if number is None or not self.lowest <= number <= 1e9:
            raise InputError(f"must be a number from {self.lowest:,} to 1,000,000,000, not {quote(raw)}")
        return int(number) if number.is_integer() else number

    def describe(self) -> str:
        return f"{self.lowest}..1000000000"


@dataclass(frozen=True)
class Flag(Kind):
    is_flag = True

    optional: bool = False
    """Whether it may be left to follow from other settings, which is None."""

    def parse(self, raw: object) -> bool | None:
        if self.optional and _says_none(raw, "auto"):
            return None
        is_large = isinstance(raw, int) and abs(raw) > 1  # Python declines to turn the largest into text.
        word = "" if is_large else str(raw).strip().lower()
        if word not in (*_YES, *_NO):
            raise InputError(f"must be true or false, not {quote(raw)}")
        return word in _YES

    def others(self, value: bool) -> list[bool]:
        return [not value]

    def describe(self) -> str:
        return "true, false"

    def priced(self, field: str, value: bool) -> dict[str, float]:
        return {field: 1} if value else {}


class Choice(Kind):
    """One of a few words."""

    def __init__(self, *choices: str) -> None:
        self.choices = choices

    @staticmethod
    def of(phrases: Mapping[str, str], glossary: Mapping[str, str] = {}) -> "Choice":
        """Return the kind whose choices are the keys of `phrases`."""
        kind = Choice(*phrases).saying(phrases)
        kind.glossary = glossary
        return kind

    def parse(self, raw: object) -> str:
        if isinstance(raw, str) and key(raw) in self.choices:
            return key(raw)
        raise unknown("value", raw, self.choices)

    def others(self, value: object) -> list[str]:
        return [choice for choice in self.choices if choice != value]

    def describe(self) -> str:
        return ", ".join(self.choices)


class DiceKind(Kind):
    """Dice such as `1d6+2`, or a plain number. The value is their text in its one spelling."""

    takes_ranges = True

    def parse(self, raw: object) -> str:
        if isinstance(raw, bool) or not isinstance(raw, str | int | Dice):
            raise InputError(f"must be dice such as '1d6+2', not {quote(raw)}")
        return str(Dice.parse(str(raw)))

    def describe(self) -> str:
        return "dice such as 1d6+2"


class Text(Kind):
    def parse(self, raw: object) -> str:
        if not isinstance(raw, str):
            raise InputError(f"must be text, not {quote(raw)}")
        return raw


@dataclass(frozen=True)
class Setting:
    """The declaration of one value that a designer can change."""

    default: object
    kind: Kind
    label: str
    """The players' words for it."""
    origin: Origin
    about: str = ""
    topic: str = ""
    """The part of the game that this belongs to; empty if every fight rests on it."""
    optional: bool = False
    """Whether it is an addition to the game, which does nothing, and is no ruling, until it is changed."""
    usual: range | None = None
    """Of a designer's own stat, the values that a grid covers by default."""


@dataclass(frozen=True)
class Law:
    """A rule that has no setting."""

    origin: Origin
    about: str
    topic: str = ""
    optional: bool = False
    """Whether its topic is an addition to the game, which an answer names only if some fight in it touches that."""


def setting(
    default: object, kind: Kind, label: str, origin: Origin, about: str = "", topic: str = "", *, optional: bool = False
) -> Any:
    """Declare a field of a Record. Like `dataclasses.field`, it stands for a value of the field's own type."""
    return declared_as(Setting(default, kind, label, origin, about, topic, optional))


def declared_as(declared: Setting) -> Any:
    """Declare a field of a Record by a setting that other records share."""
    return dataclasses.field(default=declared.default, metadata={"setting": declared})


_SETTINGS_BY_RECORD: dict[type, Mapping[str, Setting]] = {}
"""It is no functools.cache, because `record_type` adds to it."""


def settings_of(record: type) -> Mapping[str, Setting]:
    """Return the declarations of a Record class, by field."""
    if record not in _SETTINGS_BY_RECORD:
        _SETTINGS_BY_RECORD[record] = {field.name: field.metadata["setting"] for field in dataclasses.fields(record)}
    return _SETTINGS_BY_RECORD[record]


class Record:
    """A group of settings, which are checked when it is made and never change. Most are frozen dataclasses."""

    def __post_init__(self) -> None:
        for name, declared in settings_of(type(self)).items():
            value = getattr(self, name)
            if value is declared.default:
                continue
            try:
                object.__setattr__(self, name, declared.kind.parse(value))
            except InputError as error:
                raise error.at(Where(path=name)) from None

    def fields(self) -> dict[str, Any]:
        """Return every field's value. Like those of `vars`, their types are known only to the caller."""
        return {name: getattr(self, name) for name in settings_of(type(self))}


SomeRecord = TypeVar("SomeRecord", bound=Record)


def with_fields(record: SomeRecord, /, **fields: object) -> SomeRecord:
    """Return a copy of a record with these fields changed. `dataclasses.replace` would not do for a designer's own."""
    return type(record)(**{**record.fields(), **fields})


_Declarations = tuple[tuple[str, Setting], ...]


class _DesignersRecord(Record):
    """A record whose fields a config declares.

    It is no dataclass, since making one runs its fields' names as code, and a designer's text is never run.
    """

    def __init__(self, /, **fields: object) -> None:
        defaults = {name: declared.default for name, declared in settings_of(type(self)).items()}
        vars(self).update(defaults, **fields)
        self.__post_init__()

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"

    def __reduce__(self) -> tuple[object, ...]:
        """Send the declarations along, since another process has no class of this name to import."""
        return _rebuilt, (type(self).__name__, tuple(settings_of(type(self)).items()), vars(self))


@cache
def _record_type(name: str, declarations: _Declarations) -> type[Record]:
    record = type(name, (_DesignersRecord,), {field: declared.default for field, declared in declarations})
    _SETTINGS_BY_RECORD[record] = dict(declarations)
    return record


def _rebuilt(name: str, declarations: _Declarations, fields: Mapping[str, object]) -> Record:
    return _record_type(name, declarations)(**fields)


def record_type(name: str, settings: Mapping[str, Setting]) -> type[Record]:
    """Return a Record class with these fields. Equal declarations give the very same class."""
    return _record_type(name, tuple(settings.items()))


def origin_of(declared: Setting, value: object) -> Origin:
    """Return whose rule a value is. A changed one is the designer's, whatever the origin of the default."""
    return declared.origin if value == declared.default else "yours"
