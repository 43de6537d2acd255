"""The restrictions under which a best warband is sought: none, each ware forced, each banned, and each size."""

from collections.abc import Sequence

import numpy as np

from analyzer.dice.arrays import Integers
from analyzer.markov.graph import Index, Mask
from analyzer.questions.market.recruits import Recruits
from analyzer.questions.warband.legal import ROUNDING, Bands, Legal, totals, with_nobody
from analyzer.study.finding import Values

FREE = 0
"""The number of the restriction that any legal warband meets."""
LINE = 0.40
"""Under it, `forced` marks a trap, `banned` a must-have, and a size is not viable."""
FORCED_SHARE = 1 / 3
_SPENDS_ENOUGH = 10_000
"""As a degree, it is above any number of fighters."""


class Restrictions:
    """A warband meets each to some *degree*, and counts for it if that is as high as is `needed`.

    For a forced ware the degree is how many fighters use it, or more than any such number if they cost a third of the
    points. What is needed there is the highest degree that any legal warband has been seen to have.
    """

    def __init__(self, legal: Legal, uses: Mask, barred: Mask, sizes: Sequence[int]) -> None:
        """`uses` and `barred` are by (recruit, ware). The second marks those whom a ban on it rules out."""
        self.legal, self.uses, self.barred, self.sizes = legal, uses, barred, np.array(sizes, np.intp)
        wares = uses.shape[1]
        self.forced, self.banned = 1 + np.arange(wares), 1 + wares + np.arange(wares)
        self.sized = 1 + 2 * wares + np.arange(len(sizes))
        """The numbers of the restrictions of each kind."""
        self.needed = np.zeros(1 + 2 * wares + len(sizes), np.int16)
        self.needed[self.forced] = 1
        self._spent = with_nobody(uses * legal.prices[:, None])
        self._users, self._barred = with_nobody(uses.astype(np.int16)), with_nobody(barred.astype(np.int16))

    @classmethod
    def of(cls, legal: Legal, recruits: Recruits, uses: Mask) -> "Restrictions":
        barred = np.zeros_like(uses)
        for number, ware in enumerate(recruits.wares):
            barred[:, number] = recruits.has[:, list(ware.twins)].any(axis=1)
        return cls(legal, uses, barred, range(legal.size.least, legal.places + 1))

    @classmethod
    def none(cls, legal: Legal) -> "Restrictions":
        no_wares = np.zeros((legal.nobody, 0), bool)
        return cls(legal, no_wares, no_wares, range(legal.size.least, legal.places + 1))

    def __len__(self) -> int:
        return self.needed.size

    def spent_on_each(self, bands: Bands) -> Values:
        """Return, by (warband, ware), what the fighters who use it cost."""
        return totals(self._spent, bands)

    def users(self, bands: Bands) -> Integers:
        """Return, by (warband, ware), how many of its fighters use it."""
        return totals(self._users, bands)

    def degrees(self, bands: Bands) -> Integers:
        """Return them by (restriction, warband), for some warbands that are legal but for their cost."""
        users, barred = self.users(bands), totals(self._barred, bands)
        spends_enough = self.spent_on_each(bands) >= FORCED_SHARE * self.legal.points - ROUNDING
        off_size = np.abs(self.legal.sizes(bands)[:, None] - self.sizes)
        by_band = [np.zeros((len(bands), 1)), np.where(spends_enough, _SPENDS_ENOUGH, users), -barred, -off_size]
        degrees: Integers = np.ascontiguousarray(np.hstack(by_band).T, np.int16)
        is_affordable = self.legal.costs(bands) <= self.legal.points + ROUNDING
        seen = degrees[self.forced].max(axis=1, initial=0, where=is_affordable)
        self.needed[self.forced] = np.maximum(self.needed[self.forced], seen)
        return degrees

    def met(self, degrees: Integers) -> Mask:
        return degrees >= self.needed[:, None]

    def spends_a_third(self, ware: int) -> bool:
        """Return whether some legal warband does, or else a forced one merely has as many as it can."""
        return bool(self.needed[self.forced[ware]] == _SPENDS_ENOUGH)


def highest(values: Values, count: int) -> Index:
    """Return the places of the highest values, in no order."""
    return np.arange(values.size) if values.size <= count else np.argpartition(-values, count)[:count]
