"""Damage dice such as 1d6+2."""

import re
from dataclasses import dataclass
from functools import lru_cache

from analyzer.dice.pool import Die
from analyzer.dice.totals import of_dice
from analyzer.errors import InputError, quote

MOST_DICE, MOST_SIDES, MOST_BONUS, WIDEST = 20, 100, 1000, 200
TENS_AND_UNITS = (66, 666)
"""Players read a d66 as two d6, for tens and units, and not as a die of so many sides."""
_NOTATION = re.compile(
    r"(?P<count>[0-9]{0,6})d(?P<sides>[0-9]{1,6})(?: ?(?P<bonus>[+-] ?[0-9]{1,6}))?|(?P<flat>[+-]?[0-9]{1,6})"
)


@dataclass(frozen=True)
class Dice:
    count: int
    sides: int
    bonus: int = 0

    @classmethod
    def parse(cls, text: str) -> "Dice":
        found = _NOTATION.fullmatch(" ".join(text.lower().replace("−", "-").split()))
        if not found:
            raise InputError(f"{quote(text)} is not dice; write them like 1d6, 2d4+1 or 3")
        if found["flat"]:
            dice = cls(0, 1, int(found["flat"]))
        else:
            bonus = (found["bonus"] or "0").replace(" ", "")
            dice = cls(int(found["count"] or 1), int(found["sides"]), int(bonus))
        if not 1 <= dice.sides <= MOST_SIDES or dice.count > MOST_DICE or dice.count * dice.sides > WIDEST:
            raise InputError(
                f"{quote(text)}: at most {MOST_DICE} dice of 1 to {MOST_SIDES} sides, with {WIDEST} sides in all"
            )
        if abs(dice.bonus) > MOST_BONUS:
            raise InputError(f"{quote(text)}: the bonus must be from -{MOST_BONUS} to {MOST_BONUS}")
        return dice

    def __str__(self) -> str:
        if not self.count:
            return str(self.bonus)
        return f"{self.count}d{self.sides}" + (f"{self.bonus:+}" if self.bonus else "")

    @property
    def mean(self) -> float:
        return self.count * (self.sides + 1) / 2 + self.bonus

    def totals(self) -> tuple[tuple[int, float], ...]:
        """Return each total with its chance."""
        return _totals(self)


@lru_cache(maxsize=256)
def _totals(dice: Dice) -> tuple[tuple[int, float], ...]:
    chances = of_dice(Die(dice.sides), tuple(range(dice.sides + 1)), dice.count, from_zero=True).chances
    return tuple(enumerate(chances[dice.count :].tolist(), start=dice.count + dice.bonus))
