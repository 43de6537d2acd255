"""What a setting is: the values that it takes, its origin, and the words that players know it by."""

import copy
import dataclasses
import math
import numbers
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Literal, Self

from analyzer.dice.notation import Dice
from analyzer.errors import InputError, quote, unknown

Origin = Literal["core", "related", "house", "yours"]

ANY = "{}"
"""Among phrases, it stands for any other value."""

_NUMBER = re.compile(r"[+-]?[0-9]{1,18}(\.[0-9]{0,18})?")


def key(name: str) -> str:
    """The one spelling of a weapon's or an action's name: `Power Sword` is `power-sword`."""
    return re.sub(r"[\s_-]+", "-", unicodedata.normalize("NFKC", name).strip().casefold())


def show(value: object) -> str:
    """A value as it is typed after `PATH=`."""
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
        """The same kind, with these phrases."""
        kind = copy.copy(self)
        vars(kind)["phrases"] = phrases
        return kind

    def phrase(self, typed: str) -> str:
        """Empty if it has none for this value."""
        return self.phrases.get(typed, self.phrases.get(ANY, "")).format(typed)

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(type(self))

    def parse(self, raw: object) -> Any:
        """The value that typed text or a Python object stands for, or an InputError."""
        raise NotImplementedError

    def others(self, value: Any) -> list[Any]:
        """The alternatives to a value; for a number, one step either way."""
        return []

    def describe(self) -> str:
        return "text"

    def priced(self, field: str, value: Any) -> dict[str, float]:
        """What a fighter with this value pays for: items and their amounts."""
        return {f"{field}={value}": 1}


def _number(raw: object) -> float | None:
    if isinstance(raw, str):
        text = raw.strip().replace("−", "-")
        return float(text) if _NUMBER.fullmatch(text) else None
    if isinstance(raw, bool) or not isinstance(raw, numbers.Real):
        return None
    value: Any = raw
    return float(value) if abs(value) < 1e18 else None


@dataclass(frozen=True)
class Whole(Kind):
    takes_ranges = True

    low: int
    high: int
    blank: str = ""
    """The word for no value, if the setting can do without one."""

    def parse(self, raw: object) -> int | None:
        if type(raw) is int and self.low <= raw <= self.high:
            return raw
        if self.blank and (raw is None or (isinstance(raw, str) and raw.strip().lower() in ("none", self.blank))):
            return None
        number = _number(raw)
        if number is None or number != math.floor(number) or not self.low <= number <= self.high:
            raise InputError(f"must be a whole number from {self.low:,} to {self.high:,}, not {quote(raw)}")
        return int(number)

    def others(self, value: int | None) -> list[int]:
        return [] if value is None else [step for step in (value - 1, value + 1) if self.low <= step <= self.high]

    def describe(self) -> str:
        return f"{self.low}..{self.high}" + (f" or {self.blank}" if self.blank else "")

    def priced(self, field: str, value: int | None) -> dict[str, float]:
        if value is None:
            raise InputError(f"{field}: only numbers can be priced, not {self.blank}")
        return {field: value}


class Points(Kind):
    takes_ranges = True

    def parse(self, raw: object) -> float | None:
        if raw is None or (isinstance(raw, str) and raw.strip().lower() == "none"):
            return None
        number = _number(raw)
        if number is None or not 0 <= number <= 1e9:
            raise InputError(f"must be a number from 0 to 1,000,000,000, not {quote(raw)}")
        return int(number) if number.is_integer() else number

    def describe(self) -> str:
        return "0..1000000000"


@dataclass(frozen=True)
class Flag(Kind):
    is_flag = True

    optional: bool = False

    def parse(self, raw: object) -> bool | None:
        word = "" if isinstance(raw, int) and abs(raw) > 1 else str(raw).strip().lower()
        if self.optional and word in ("none", "auto"):
            return None
        if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise InputError(f"must be true or false, not {quote(raw)}")
        return word in ("true", "yes", "on", "1")

    def others(self, value: bool) -> list[bool]:
        return [not value]

    def describe(self) -> str:
        return "true, false"

    def priced(self, field: str, value: bool) -> dict[str, float]:
        return {field: 1} if value else {}


class Choice(Kind):
    def __init__(self, *choices: str) -> None:
        self.choices = choices

    @staticmethod
    def of(phrases: Mapping[str, str], glossary: Mapping[str, str] = {}) -> "Choice":
        """A setting's choices, each with its meaning."""
        kind = Choice(*phrases).saying(phrases)
        kind.glossary = glossary
        return kind

    def parse(self, raw: object) -> Any:
        if isinstance(raw, str) and key(raw) in self.choices:
            return key(raw)
        raise unknown("value", raw, self.choices)

    def others(self, value: object) -> list[str]:
        return [choice for choice in self.choices if choice != value]

    def describe(self) -> str:
        return ", ".join(self.choices)


class DiceKind(Kind):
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
    default: Any
    kind: Kind
    label: str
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
    default: Any, kind: Kind, label: str, origin: Origin, about: str = "", topic: str = "", *, optional: bool = False
) -> Any:
    """Declare a field of a Record."""
    declared = Setting(default, kind, label, origin, about, topic, optional)
    return dataclasses.field(default=default, metadata={"setting": declared})


_declared: dict[type, Mapping[str, Setting]] = {}
"""Not functools.cache, whose argument mypy does not accept a Record class for."""


def settings_of(record: type) -> Mapping[str, Setting]:
    if record not in _declared:
        _declared[record] = {field.name: field.metadata["setting"] for field in dataclasses.fields(record)}
    return _declared[record]


class Record:
    """Its fields are settings, which are checked when it is made, and never change. Most are frozen dataclasses."""

    def __post_init__(self) -> None:
        for name, declared in settings_of(type(self)).items():
            if (value := getattr(self, name)) is not declared.default:
                try:
                    object.__setattr__(self, name, declared.kind.parse(value))
                except InputError as error:
                    raise InputError(f"{name}: {error}") from None

    def fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in settings_of(type(self))}


def with_fields(record: Any, /, **fields: Any) -> Any:
    return type(record)(**{**record.fields(), **fields})


class _Declared(Record):
    """It is no dataclass, since making one runs its fields' names as code, and a designer's text is never run."""

    def __init__(self, /, **fields: Any) -> None:
        vars(self).update({name: declared.default for name, declared in settings_of(type(self)).items()}, **fields)
        self.__post_init__()

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (type(self).__name__, tuple(settings_of(type(self)).items()), vars(self))


@cache
def _record_type(name: str, settings: tuple[tuple[str, Setting], ...]) -> type[Record]:
    record = type(name, (_Declared,), {field: declared.default for field, declared in settings})
    _declared[record] = dict(settings)
    return record


def _rebuilt(name: str, settings: tuple[tuple[str, Setting], ...], fields: Mapping[str, Any]) -> Record:
    return _record_type(name, settings)(**fields)


def record_type(name: str, settings: Mapping[str, Setting]) -> type[Record]:
    """A kind of Record whose fields are known only once a config is read."""
    return _record_type(name, tuple(settings.items()))


def origin_of(declared: Setting, value: object) -> Origin:
    """A changed value is the designer's, whatever the origin of the default."""
    return declared.origin if value == declared.default else "yours"
