"""What a player may buy: the section `[warband]`, and the `limit` and the `group` of things that are for sale."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from analyzer.errors import InputError, quote
from analyzer.model.fields import (
    Choice,
    Kind,
    Law,
    Points,
    Record,
    Setting,
    Text,
    Whole,
    declared_as,
    key,
    setting,
    settings_of,
)
from analyzer.model.prices import MEASURES

WARBAND = "warband"
"""A section of rules, and its topic. No fight touches it."""
LIMIT, GROUP = "limit", "group"
FIGHTERS, BUILDS, AUTO = "fighters", "builds", "auto"
"""The values of `warband.recruits`."""
MOST_FIGHTERS = 1000
SIZE = "size"
CLAIMED_VALUES = (*MEASURES, SIZE)
"""What a claim on warbands can be about."""

WARBAND_LAW = Law(
    "house",
    "Two players each write a warband, unseen, and fight a gang fight in which either may be A",
    WARBAND,
    optional=True,
)


class Span(NamedTuple):
    least: int
    most: int


@dataclass(frozen=True)
class HowMany(Kind):
    """A range such as `1..3`, or one number. It is kept as that text."""

    lowest: int
    is_a_limit: bool = False
    """If so, one number is the most, and none is no limit. If not, one number is both ends."""

    def span(self, raw: object) -> Span:
        """Return the two ends."""
        if raw is None:
            return Span(self.lowest, MOST_FIGHTERS)
        whole = Whole(self.lowest, MOST_FIGHTERS)
        first, dots, last = str(raw).partition("..")
        if not dots and re.fullmatch(r"\s*[0-9]+-[0-9]+\s*", first):
            raise InputError(f"{quote(raw)} is not a range", suggestion=first.replace("-", ".."))
        try:
            least, most = (whole.parse(end) or 0 for end in ((first, last) if dots else (raw, raw)))
        except InputError:
            ends = f"from {self.lowest} to {MOST_FIGHTERS:,}"
            raise InputError(f'must be a whole number {ends}, or a range such as "1..3", not {quote(raw)}') from None
        if least > most:
            raise InputError(f"the range {quote(raw)} is empty", suggestion=f"{most}..{least}")
        return Span(0 if self.is_a_limit and not dots else least, most)

    def parse(self, raw: object) -> int | str | None:
        if self.is_a_limit and (raw is None or str(raw).strip().lower() == "none"):
            return None
        least, most = self.span(raw)
        return most if self.is_a_limit and not least else f"{least}..{most}"

    def describe(self) -> str:
        return "a number, or a range such as 1..3"


class GroupName(Text):
    def parse(self, raw: object) -> str:
        name = key(super().parse("" if raw is None else raw))
        return "" if name == "none" else name


LIMITS, SIZES = HowMany(0, is_a_limit=True), HowMany(1)
LIMIT_SETTING = Setting(None, LIMITS, "Limit", "house", "How many a warband may have", optional=True)
GROUP_SETTING = Setting("", GroupName(), "Group", "house", "A fighter buys at most one trait of a group", optional=True)


def is_for_shopping(declared: Setting) -> bool:
    """Return whether a field is our `limit` or `group`. A designer's own stat of that name is not."""
    return isinstance(declared.kind, HowMany | GroupName)


def _shopping_field(record: Record, field: str) -> object:
    declared = settings_of(type(record)).get(field)
    return getattr(record, field) if declared and is_for_shopping(declared) else None


def limit_of(record: Record) -> Span | None:
    """Return how many of a fighter, a weapon or a trait a warband may have, if that is limited."""
    limit = _shopping_field(record, LIMIT)
    return None if limit is None else LIMITS.span(limit)


def group_of(trait: Record) -> str:
    return str(_shopping_field(trait, GROUP) or "")


@dataclass(frozen=True)
class Limited(Record):
    limit: int | str | None = declared_as(LIMIT_SETTING)


@dataclass(frozen=True)
class Grouped(Limited):
    group: str = declared_as(GROUP_SETTING)


_RECRUITS = Choice.of(
    {
        AUTO: "warbands are of the priced fighters if there are three, and otherwise of builds",
        FIGHTERS: "warbands are of the priced fighters",
        BUILDS: "warbands are of the armoury's builds",
    }
)


@dataclass(frozen=True)
class WarbandRules(Record):
    points: float | None = setting(
        None,
        Points(),
        "Points of a warband",
        "house",
        "The most that it may cost; by default what the dearest gang does, or five fighters of middling price",
        WARBAND,
        optional=True,
    )
    size: str = setting("1..30", SIZES, "Size of a warband", "house", "The least and the most fighters", WARBAND)
    recruits: str = setting(AUTO, _RECRUITS, "Recruits", "house", "Whom a player may buy", WARBAND, optional=True)
