"""Many duellists as one, whose every number is an array with an entry for each."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.arrays import Number, Truth
from analyzer.mechanics.pools.arming import Bonus, Damage, Duellist, Kit
from analyzer.mechanics.pools.conditions import When


def _one_kit(kits: Sequence[Kit]) -> Kit:
    """Return a kit whose every number is an array, with an entry for each of these."""
    amounts: dict[tuple[When, str], NDArray[np.int64]] = defaultdict(lambda: np.zeros(len(kits), np.int64))
    marks: dict[str, NDArray[np.bool_]] = defaultdict(lambda: np.zeros(len(kits), bool))
    for number, kit in enumerate(kits):
        for when, effect, amount in kit.bonuses:
            amounts[when, effect][number] = amount
        for name, has in kit.marks:
            marks[name][number] = has
    bonuses = tuple(Bonus(when, effect, amount) for (when, effect), amount in amounts.items())
    return Kit(bonuses, Damage(*np.array([kit.damage for kit in kits], np.int64).T), tuple(marks.items()))


Values = TypeVar("Values", Number, Truth)


class _Chosen:
    """Some of the entries of many arrays. An entry may be chosen many times."""

    def __init__(self, numbers: NDArray[np.intp]) -> None:
        self._numbers = numbers
        self.distinct = np.flatnonzero(np.bincount(numbers))

    def of(self, values: Values) -> Values:
        """Return the entries. If they are all alike, that is one number, which costs nothing to work with."""
        distinct = np.take(values, self.distinct)
        entries: Values = distinct[0].item() if (distinct == distinct[0]).all() else np.take(values, self._numbers)
        return entries


class Duellists:
    def __init__(self, duellists: Sequence[Duellist]) -> None:
        stats = [[duellist[field] for duellist in duellists] for field in range(Duellist._fields.index("kit"))]
        kits = [duellist.kit for duellist in duellists]
        self._stats = np.array(stats, np.int64)
        # Fighters with the same kit mostly share one object, and comparing those is far quicker than hashing.
        distinct = {id(kit): kit for kit in kits}
        numbers = {identity: number for number, identity in enumerate(distinct)}
        self._kit_of = np.array([numbers[id(kit)] for kit in kits])
        self._kit = _one_kit(list(distinct.values()))
        self._kits = len(distinct)
        self.subjects = {condition.subject for bonus in self._kit.bonuses for condition in bonus.when}
        """All that the conditions of anybody's kit are about."""

    def stat(self, name: str) -> NDArray[np.int64]:
        values: NDArray[np.int64] = self._stats[Duellist._fields.index(name)]
        return values

    def asks(self, subject: str) -> NDArray[np.bool_]:
        """Return, by duellist, whether some condition of his kit is about this."""
        by_kit = np.zeros(self._kits, bool)
        for bonus in self._kit.bonuses:
            if any(condition.subject == subject for condition in bonus.when):
                by_kit |= bonus.amount != 0
        return by_kit.take(self._kit_of)

    def pick(self, numbers: NDArray[np.intp]) -> Duellist:
        """Return these duellists as one, with only the bonuses that one of them has."""
        duellists = _Chosen(numbers)
        kits = _Chosen(self._kit_of.take(numbers if self._kits > 1 else numbers[:1]))
        bonuses = (bonus for bonus in self._kit.bonuses if np.take(bonus.amount, kits.distinct).any())
        kit = Kit(
            tuple(bonus._replace(amount=kits.of(bonus.amount)) for bonus in bonuses),
            Damage(*(kits.of(values) for values in self._kit.damage)),
            tuple((name, kits.of(has)) for name, has in self._kit.marks),
        )
        return Duellist._make([*(duellists.of(values) for values in self._stats), kit])
