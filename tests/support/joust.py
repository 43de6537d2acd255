"""A toy mechanic, whole. In each pass both knights roll a D6, and unhorse the other at or under their skill."""

import numpy as np

from analyzer.mechanics.protocol import Exchange, Outcomes, Rolled
from analyzer.mechanics.stats import Stat, StatsMechanic
from analyzer.mechanics.stats_description import StatsDescription, StatsShopping

HITS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
"""The wounds that A and B can lose in one pass."""


class Pass(Exchange):
    sees_wounds = False

    def _skills(self, fighters):
        return np.array([self.fighters[number].stat("skill") for number in fighters]).clip(0, 6)

    def solver(self, a, b):
        a_hits, b_hits = self._skills(a) / 6, self._skills(b) / 6
        chances = np.where(HITS[:, :1], b_hits, 1 - b_hits) * np.where(HITS[:, 1:], a_hits, 1 - a_hits)

        def outcomes(states, now, with_means):
            source = np.arange(len(states)).repeat(len(HITS))
            return Outcomes(source, (states[:, None] - HITS).reshape(-1, 2), np.tile(chances, (len(states), 1)))

        return outcomes

    def roller(self, a, b, rng):
        def roll(states, fights, now, with_events):
            wounds = states.repeat(fights, axis=0)
            wounds -= rng.integers(1, 7, wounds.shape) <= self._skills([b, a])
            return Rolled(*np.unique(wounds, axis=0, return_counts=True))

        return roll

    def tell(self, a, b, state, now, names, rng):
        dice = rng.integers(1, 7, 2)
        lost = (dice <= self._skills([a, b]))[::-1]
        return (state - lost).tolist(), [f"  {name} rolls {die}." for name, die in zip(names, dice, strict=True)]


class Joust(StatsMechanic):
    def __init__(self):
        super().__init__([Stat("skill", 2, range(1, 6))])
        self.description = StatsDescription(self)
        self.shopping = StatsShopping(self.description)

    def exchange(self, terms, fighters):
        return Pass(terms, fighters)
