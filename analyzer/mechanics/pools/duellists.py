"""Many duellists as one, whose every number is an array with an entry for each."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from analyzer.dice.arrays import Number, Wholes
from analyzer.markov.graph import Index, Mask
from analyzer.mechanics.pools.arming import Bonus, Damage, Duellist, Kit
from analyzer.mechanics.pools.conditions import When


def _entries(table: Wholes, chosen: Index) -> list[Number]:
    """Return the chosen entries of each row. If they are all alike, that is one number, which costs nothing to use."""
    distinct = table.compress(np.bincount(chosen, minlength=table.shape[1]), axis=1)
    varies = (distinct != distinct[:, :1]).any(axis=1).tolist()
    firsts = distinct[:, 0].tolist()
    return [row.take(chosen) if differ else first for row, differ, first in zip(table, varies, firsts, strict=True)]


class _Kits:
    """Some kits as tables, with a column for each kit."""

    def __init__(self, kits: Sequence[Kit]) -> None:
        amounts: dict[tuple[When, str], Wholes] = defaultdict(lambda: np.zeros(len(kits), np.int64))
        marks: dict[str, Wholes] = defaultdict(lambda: np.zeros(len(kits), np.int64))
        for number, kit in enumerate(kits):
            for when, effect, amount in kit.bonuses:
                amounts[when, effect][number] = amount
            for name, has in kit.marks:
                marks[name][number] = has
        self.size, self.bonuses, self._marks = len(kits), list(amounts), list(marks)
        self._table = np.array([*amounts.values(), *marks.values(), *zip(*(kit.damage for kit in kits), strict=True)])
        """A row for each bonus, then for each mark, and then for each number of the damage."""

    def asks(self, subject: str) -> Mask:
        """Return, by kit, whether some condition of it is about this."""
        rows = [row for row, (when, _) in enumerate(self.bonuses) if any(one.subject == subject for one in when)]
        asking: Mask = np.count_nonzero(self._table[rows], axis=0) > 0
        return asking

    def pick(self, numbers: Index) -> Kit:
        """Return these kits as one, with only the bonuses that one of them has."""
        entries = iter(_entries(self._table, numbers))
        bonuses = [Bonus(when, effect, next(entries)) for when, effect in self.bonuses]
        marks = tuple((name, next(entries) != 0) for name in self._marks)
        had = tuple(bonus for bonus in bonuses if isinstance(bonus.amount, np.ndarray) or bonus.amount)
        return Kit(had, Damage(*entries), marks)


class Duellists:
    def __init__(self, duellists: Sequence[Duellist]) -> None:
        *stats, kits = zip(*duellists, strict=True)
        self._stats = np.array(stats, np.int64)
        # Fighters with the same kit mostly share one object, and comparing those is far quicker than hashing.
        _, firsts, self._kit_of = np.unique(list(map(id, kits)), return_index=True, return_inverse=True)
        self._kits = _Kits([kits[first] for first in firsts.tolist()])
        self.subjects = {condition.subject for when, _ in self._kits.bonuses for condition in when}
        """All that the conditions of anybody's kit are about."""

    def stat(self, name: str) -> Wholes:
        values: Wholes = self._stats[Duellist._fields.index(name)]
        return values

    def asks(self, subject: str) -> Mask:
        """Return, by duellist, whether some condition of his kit is about this."""
        return self._kits.asks(subject).take(self._kit_of)

    def pick(self, numbers: Index) -> Duellist:
        """Return these duellists as one, with only the bonuses that one of them has."""
        kit = self._kits.pick(self._kit_of.take(numbers if self._kits.size > 1 else numbers[:1]))
        return Duellist._make([*_entries(self._stats, numbers), kit])
