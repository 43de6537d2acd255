"""Kit: a weapon or a training that a brawler has."""

from dataclasses import dataclass
from typing import Any

from analyzer.errors import InputError, quote
from analyzer.games.brawl.plans import PlanKind
from analyzer.model.fields import Choice, Kind, Record, Text, Whole, key, setting
from analyzer.model.gear import GearSection

HOLDING = Choice("nothing", "melee", "handgun", "rifle")
ONE_WORD = r"[^\W_][\w'’-]*"
_BONUS = Whole(-1000, 1000)


def names_in(text: str) -> tuple[str, ...]:
    """Those of a value of `NameList`."""
    return () if text == "none" else tuple(text.split("+"))


@dataclass(frozen=True)
class NameList(Kind):
    """Names joined by +, or `none`."""

    what: str
    each_once: bool = False
    """Whether a repeat is refused, rather than dropped."""
    just_one: bool = False

    def parse(self, raw: object) -> str:
        text = Text().parse("+".join(map(str, raw)) if isinstance(raw, list | tuple) else raw)
        names = [key(name) for name in text.split("+") if key(name) not in ("", "none")]
        if self.just_one and len(names) > 1:
            raise InputError(f"must be one {self.what}, not {quote(raw)}")
        if self.each_once and (repeats := [name for name in names if names.count(name) > 1]):
            raise InputError(f"names {quote(repeats[0])} twice, and each piece counts only once")
        return "+".join(sorted(set(names))) or "none"

    def describe(self) -> str:
        return f"a {self.what}, or none" if self.just_one else f"{self.what} joined by +"


class _PlanOrNone(PlanKind):
    def parse(self, raw: object) -> Any:
        if raw is None or key(str(raw)) == "none":
            return None
        return super().parse(raw)


def addition(default: Any, kind: Kind, label: str, about: str, topic: str = "") -> Any:
    """A field that kit brought to the game. It does nothing at its default."""
    return setting(default, kind, label, "house", about, topic, optional=True)


@dataclass(frozen=True)
class Kit(Record):
    """A weapon or a training. An action that only its owner may take names it in `needs`."""

    holding: str = addition("nothing", HOLDING, "holding", "What he parries with, if his hands are otherwise empty")
    parry: int = addition(0, _BONUS, "parry bonus", "Added to his skill for every parry")
    actions: str = addition("none", NameList("actions"), "actions", "The actions that its skill and damage apply to")
    skill: int = addition(0, _BONUS, "skill bonus", "Added to his skill for those actions")
    damage: int = addition(0, _BONUS, "damage bonus", "Added to the damage of those strikes")
    plan: str | None = addition(None, _PlanOrNone(), "plan", "His plan, unless he is given one")


KIT = GearSection(
    "kit",
    "kit",
    Kit,
    pattern=ONE_WORD,
    naming="is one word, perhaps with hyphens",
    reserved=("none", "average"),
    bare=True,
)
