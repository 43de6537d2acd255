"""What the rollers share: real dice for many fights at once, and the record of what came of them."""

from collections import defaultdict

import numpy as np


class Dice:
    def __init__(self, rng, fights):
        self.rng = rng
        self.rolled = np.zeros(fights, int)
        """How many dice each fight has rolled."""

    def roll(self, sides, fights):
        """Roll one die for each of these fights, by their numbers. A fight that is named twice rolls two."""
        np.add.at(self.rolled, fights, 1)
        return self.rng.integers(1, sides + 1, len(fights))


class Fought:
    """What came of many fights. Every array is by fight."""

    def __init__(self, fights):
        self.fights = fights
        self.happened = defaultdict(lambda: np.zeros(fights, bool))
        """By the name of a column, such as `a_victory`."""
        self.rounds = np.zeros(fights, int)
        self.dice = np.zeros(fights, int)
        self.wounds = []
        """Before the fights and after each round, what A and B have left: each entry has the shape (2, fights)."""

    def left(self, side):
        """Return the wounds that side "a" or "b" has left, in each of the fights that he won."""
        return self.wounds[-1]["ab".index(side)][self.happened[f"{side}_victory"]]
