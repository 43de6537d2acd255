"""Whether a blow wounds. The source stops at the blow's Strength, so all of this is a house ruling."""

import numbers
import re
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from analyzer.dice.notation import Dice
from analyzer.dice.pool import at_least
from analyzer.errors import InputError, at, quote
from analyzer.mechanics.pools.hits import HitPool
from analyzer.model.charts import Chart
from analyzer.model.fields import ANY, Choice

HITS_AHEAD = {"opposed": 0, "opposed-strict": 1}
"""How many more hits than the victim's Body pool the Strength pool must score."""
TWO_D6_NEEDS = 7


def chart_needs(difference: int) -> int:
    """Return the D6 roll that wounds at this Strength less Body. 7 is never."""
    if difference < -3:
        return 7
    return min(max(4 - difference, 2), 6)


def _chance(raw: object) -> float:
    """Return the chance in a number, or in text such as `0.25` or `25%`."""
    chance = None
    if isinstance(raw, str):
        if found := re.fullmatch(r"\s*([0-9]*\.?[0-9]+(?:e-[0-9]+)?)\s*(%?)\s*", raw):
            chance = float(found[1]) / (100 if found[2] else 1)
    elif isinstance(raw, numbers.Real) and not isinstance(raw, bool):
        with suppress(OverflowError):
            chance = float(raw)
    if chance is None or not 0 <= chance <= 1:
        raise InputError(f"a chance must be from 0 to 1, not {quote(raw)}")
    return chance


class WoundTable(Chart[float]):
    """The chance of a wound, by Strength less Body."""

    def __str__(self) -> str:
        return super().__str__().replace(" ", ",")


@dataclass(frozen=True)
class WoundFunction:
    """A designer's Python function from Strength and Body to the chance of a wound, as one question found it.

    By the next question the same function may answer differently, as when it reads a variable of a notebook. So each
    set of rules wraps it anew, and no two wrappers are equal or print alike. No cache can then mix them up.
    """

    function: Callable[[int, int], float] = field(compare=False, repr=False)
    occasion: uuid.UUID = field(default_factory=uuid.uuid4)

    def __call__(self, strength: int, body: int) -> float:
        with at(f"duel.wound for Strength {strength} against Body {body}"):
            chance = self.function(strength, body)
            return _chance(float(chance) if isinstance(chance, bool | np.bool_) else chance)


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

    def parse(self, raw: object) -> WoundRule:  # type: ignore[override]  # Besides a choice, it may be a table.
        if isinstance(raw, WoundFunction):
            return raw.function
        if isinstance(raw, WoundTable) or callable(raw):
            return raw
        if isinstance(raw, Mapping) or (isinstance(raw, str) and ":" in raw):
            return WoundTable.read(raw, _chance)
        return str(super().parse(raw))

    def describe(self) -> str:
        return super().describe() + ", or a table such as -1:0.3,0:0.5,1:0.7"


class Opposed(NamedTuple):
    """The Strength pool must score `ahead` more hits than the Body pool."""

    strength: HitPool
    body: HitPool
    ahead: int

    def chance(self) -> float:
        resisted = self.body.chances()
        enough = at_least(self.strength.chances())[self.ahead :]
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
        """A table or a function is taken to need one die."""
        return float(self.value > 0)

    def roll(self, rng: np.random.Generator) -> tuple[bool, str]:
        if not self.value:
            return False, "too weak"
        drawn = rng.random()
        return drawn < self.value, f"drew {drawn:.3f} needing under {self.value:.3f}"


def wound_roll(rule: WoundRule, one_die: HitPool, strength: int, body: int) -> Opposed | Target | Flat:
    """Return the roll that a blow must pass. It knows its own chance, and can be rolled for real."""
    difference = strength - body
    if strength <= 0:
        return Flat(0.0)
    if rule == "chart":
        return Target(1, chart_needs(difference))
    if rule == "2d6":
        return Target(2, TWO_D6_NEEDS - difference)
    if isinstance(rule, str):
        one_die._replace(dice=max(strength, body)).check_size()
        return Opposed(one_die._replace(dice=strength), one_die._replace(dice=body), HITS_AHEAD[rule])
    if isinstance(rule, WoundTable):
        return Flat(rule.entry(difference))
    return Flat(rule(strength, body))


def save_roll(protection: int) -> Target:
    """Return the roll that armour must pass. A 1 always fails."""
    return Target(1, max(7 - protection, 2))


@lru_cache(maxsize=65536)
def wound_chance(rule: WoundRule, one_die: HitPool, strength: int, body: int) -> float:
    return wound_roll(rule, one_die, strength, body).chance()
