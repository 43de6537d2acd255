"""Whether a blow wounds. The source stops at the blow's Strength, so all of this is a house ruling."""

import numbers
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from analyzer.dice.notation import Dice
from analyzer.dice.pool import Die, Pool, at_least, check_size
from analyzer.errors import InputError, at, quote
from analyzer.model.fields import ANY, Choice, Whole

HITS_AHEAD = {"opposed": 0, "opposed-strict": 1}
"""How many more hits than the victim's Body pool the Strength pool must score."""
TWO_D6_NEEDS = 7


def chart_needs(difference: int) -> int:
    """The D6 roll that wounds at this Strength less Body; 7 is never."""
    if difference < -3:
        return 7
    return min(max(4 - difference, 2), 6)


def _chance(raw: object) -> float:
    number = raw
    if isinstance(raw, str) and (found := re.fullmatch(r"\s*([0-9]*\.?[0-9]+(?:e-[0-9]+)?)\s*(%?)\s*", raw)):
        number = float(found[1]) / (100 if found[2] else 1)
    if isinstance(number, bool) or not isinstance(number, numbers.Real) or not 0 <= number <= 1:  # type: ignore[operator]
        raise InputError(f"a chance must be from 0 to 1, not {quote(raw)}")
    return float(number)


@dataclass(frozen=True)
class WoundTable:
    """Chances by Strength less Body, from `first` upward. The end entries extend outward."""

    first: int
    chances: tuple[float, ...]

    @classmethod
    def parse(cls, entries: list[tuple[object, object]]) -> "WoundTable":
        table: dict[int, float] = {}
        for raw, chance in entries:
            with at(f"wound table entry {quote(raw)}"):
                difference = Whole(-1000, 1000).parse(raw)
                assert difference is not None
                if difference in table:
                    raise InputError("is given twice")
                table[difference] = _chance(chance)
        if not table:
            raise InputError("the wound table is empty")
        for lower, upper in pairwise(sorted(table)):
            if upper > lower + 1:
                raise InputError(f"the wound table has no chance for a Strength less Body of {lower + 1}")
        return cls(min(table), tuple(table[difference] for difference in sorted(table)))

    def __str__(self) -> str:
        return ",".join(f"{difference}:{chance}" for difference, chance in enumerate(self.chances, self.first))


WoundRule = str | WoundTable | Callable[[int, int], float]


class WoundKind(Choice):
    takes_table = True
    phrases: Mapping[str, str] = {
        "opposed": "a blow wounds if its Strength rolls as many hits as Body",
        "opposed-strict": "a blow wounds only if its Strength rolls more hits than Body",
        "chart": "wounds are rolled on a D6 chart",
        "2d6": "wounds are rolled on 2D6",
        ANY: "wounds follow the designer's own rule",
    }
    glossary: Mapping[str, str] = {
        "chart": "it takes 2+ if Strength is 2 over Body, 3+ at 1 over, 4+ if equal, 5+ at 1 under, 6 at 2 or 3 under",
        "2d6": "2D6 plus Strength, less Body, must make 7",
    }

    def __init__(self) -> None:
        super().__init__(*(choice for choice in self.phrases if choice != ANY))

    def parse(self, raw: object) -> WoundRule:
        if isinstance(raw, WoundTable) or callable(raw):
            return raw
        if isinstance(raw, Mapping):
            return WoundTable.parse(list(raw.items()))
        if isinstance(raw, str) and ":" in raw:
            return WoundTable.parse([entry.partition(":")[::2] for entry in raw.split(",")])
        return str(super().parse(raw))

    def describe(self) -> str:
        return super().describe() + ", or a table such as -1:0.3,0:0.5,1:0.7"


class Opposed(NamedTuple):
    """The Strength pool must score `ahead` more hits than the Body pool."""

    strength: Pool
    body: Pool
    ahead: int

    def chance(self) -> float:
        enough, resisted = at_least(self.strength.chances())[self.ahead :], self.body.chances()
        shared = min(enough.size, resisted.size)
        return min(1.0, float(enough[:shared] @ resisted[:shared]))

    @property
    def mean_dice(self) -> float:
        return self.strength.mean_dice + self.body.mean_dice

    def roll(self, rng: np.random.Generator) -> tuple[bool, str]:
        blow, resisted = self.strength.roll(rng), self.body.roll(rng)
        return blow.hits >= resisted.hits + self.ahead, f"{blow} against {resisted}"


class Target(NamedTuple):
    """Some D6 must total `needs` or more."""

    dice: int
    needs: int

    def chance(self) -> float:
        if self.needs <= self.dice:
            return 1.0
        return sum((chance for total, chance in Dice(self.dice, 6).totals() if total >= self.needs), 0.0)

    @property
    def mean_dice(self) -> float:
        return self.dice * (self.needs <= 6 * self.dice)

    def roll(self, rng: np.random.Generator) -> tuple[bool, str]:
        if self.needs > 6 * self.dice:
            return False, "off the chart"
        faces = rng.integers(1, 7, self.dice).tolist()
        return sum(faces) >= self.needs, f"[{' '.join(map(str, faces))}] needing {max(self.needs, self.dice)}+"


class Flat(NamedTuple):
    """A chance with no dice behind it."""

    value: float

    def chance(self) -> float:
        return self.value

    @property
    def mean_dice(self) -> float:
        """It would take one."""
        return float(self.value > 0)

    def roll(self, rng: np.random.Generator) -> tuple[bool, str]:
        if not self.value:
            return False, "too weak"
        drawn = rng.random()
        return drawn < self.value, f"drew {drawn:.3f} needing under {self.value:.3f}"


def wound_roll(rule: WoundRule, die: Die, strength: int, body: int) -> Opposed | Target | Flat:
    """The roll that a blow must pass. It knows its own chance, and can be rolled for real."""
    difference = strength - body
    if strength <= 0:
        return Flat(0.0)
    if rule == "chart":
        return Target(1, chart_needs(difference))
    if rule == "2d6":
        return Target(2, TWO_D6_NEEDS - difference)
    if isinstance(rule, str):
        check_size(die, max(strength, body))
        return Opposed(Pool(die, strength), Pool(die, body), HITS_AHEAD[rule])
    if isinstance(rule, WoundTable):
        return Flat(rule.chances[min(max(difference - rule.first, 0), len(rule.chances) - 1)])
    with at(f"duel.wound for Strength {strength} against Body {body}"):
        chance = rule(strength, body)
        return Flat(_chance(float(chance) if isinstance(chance, bool | np.bool_) else chance))


def save_roll(protection: int) -> Target:
    """A 1 always fails."""
    return Target(1, max(7 - protection, 2))


@lru_cache(maxsize=65536)
def _stock_chance(rule: str, die: Die, strength: int, body: int) -> float:
    return wound_roll(rule, die, strength, body).chance()


def wound_chance(rule: WoundRule, die: Die, strength: int, body: int) -> float:
    if isinstance(rule, str):
        return _stock_chance(rule, die, strength, body)
    return wound_roll(rule, die, strength, body).chance()
