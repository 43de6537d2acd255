"""What is read from a pool of dice: a count, a sum, the highest or lowest dice, or the largest matching set."""

import operator
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from analyzer.dice.pool import Die, Thrown
from analyzer.dice.totals import Scores

MOST_DICE = 1000

SUM, HIGHEST, LOWEST, MATCHES, BETWEEN, SYMBOL = "sum", "highest", "lowest", "matches", "between", "symbol"
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


class Reading(NamedTuple):
    """One number that is read from some dice.

    | Its kind | It is |
    | --- | --- |
    | SUM | their sum |
    | HIGHEST, LOWEST | the sum of the `number` highest or lowest |
    | MATCHES | the size of the largest set that show the same number |
    | a comparison | how many compare so with `number` |
    | BETWEEN | how many show from `number` to `up_to` |
    | SYMBOL | how many times they show the `symbol` |
    """

    kind: str
    number: int = 0
    up_to: int = 0
    symbol: str = ""

    @property
    def is_additive(self) -> bool:
        """Whether each die adds something that does not depend on the others."""
        return self.kind not in (HIGHEST, LOWEST, MATCHES)

    def score(self, face: int) -> int:
        """Return what a die that shows this number adds to an additive reading."""
        if self.kind == SUM:
            return face
        if self.kind == BETWEEN:
            return int(self.number <= face <= self.up_to)
        return int(COMPARISONS[self.kind](face, self.number))

    def scores(self, die: Die) -> Scores:
        """Return what each side of a die adds to an additive reading."""
        if self.kind == SYMBOL:
            return 0, *(symbols.count(self.symbol) for symbols in die.symbols)
        return tuple(map(self.score, die.shown))

    def of(self, thrown: Thrown) -> int:
        """Return its value for real dice."""
        if self.kind == SYMBOL:
            return thrown.symbols.count(self.symbol)
        if self.kind == MATCHES:
            return max(Counter(thrown.faces).values(), default=0)
        if self.is_additive:
            return sum(map(self.score, thrown.faces))
        return sum(sorted(thrown.faces, reverse=self.kind == HIGHEST)[: max(self.number, 0)])
