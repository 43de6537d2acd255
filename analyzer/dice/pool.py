"""Dice and pools of dice, with their re-rolls and explosions. The stock duel and a designer's steps both roll these.

`readings.py` has the exact chances of what is read from a pool.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Chances = NDArray[np.float64]

NEGLIGIBLE = 1e-30
"""Explosions have no limit, so a distribution stops where all the rest is this rare."""


def at_least(chances: Chances) -> Chances:
    """Return the chance of each entry or a later one. It is summed from the rare end, to keep its digits."""
    return np.minimum(np.cumsum(chances[::-1])[::-1], 1.0)


class Faces(NamedTuple):
    """How one die ends up after any re-roll. Entry k of both arrays is for face k, and together they sum to 1."""

    stopping: Chances
    exploding: Chances
    """The chance that it shows the face, and adds a die."""


class Thrown(NamedTuple):
    """Real dice."""

    faces: list[int]
    """As they are read. A die that compounds is one face, which may be above its sides."""
    texts: list[str]
    """One for each of the first dice. `2>6! +3` is a 2 re-rolled into a 6 that adds a 3, and `6!+3` is one die of 9."""


class Die(NamedTuple):
    """A die with faces from 1, and what is done with it."""

    sides: int
    reroll: int = 0
    """It is rolled again, once, if it shows this or less."""
    explode: int = 0
    """It then adds a die if it shows this or more, and so may the added one. 0 is never."""
    compounds: bool = False
    """Whether an added die counts as part of the one that caused it."""
    rerolls_added: bool = False
    """Whether an added die is re-rolled like a first one."""
    reroll_explodes: bool = True
    """Whether a re-roll can add a die."""

    @property
    def added(self) -> "Die":
        """The die that an explosion adds."""
        return self if self.rerolls_added else self._replace(reroll=0)

    def faces(self) -> Faces:
        face = np.arange(self.sides + 1)
        kept = (face > self.reroll) / self.sides
        rerolled = (face > 0) * (self.reroll / self.sides**2)
        explodes = (face >= self.explode) & (self.explode > 0)
        reroll_explodes = explodes & self.reroll_explodes
        return Faces(kept * ~explodes + rerolled * ~reroll_explodes, kept * explodes + rerolled * reroll_explodes)

    @property
    def mean_added(self) -> float:
        """The mean number of dice that it adds, with those that they add in turn."""
        if not self.explode:
            return 0.0
        return float(self.faces().exploding.sum() / self.added.faces().stopping.sum())

    @property
    def mean_dice(self) -> float:
        """The mean number of dice that are thrown for it, with the re-rolled and the added ones."""
        return 1 + self.reroll / self.sides + self.mean_added * (1 + self.added.reroll / self.sides)

    def throw(self, rng: np.random.Generator) -> Thrown:
        """Throw it, and all that it adds."""
        die, faces, texts = self, [], []
        while True:
            face = int(rng.integers(1, self.sides + 1))
            text, may_explode = str(face), True
            if face <= die.reroll:
                face = int(rng.integers(1, self.sides + 1))
                text, may_explode = f"{text}>{face}", self.reroll_explodes
            faces.append(face)
            texts.append(text)
            if not (may_explode and 0 < self.explode <= face):
                break
            die = self.added
        if self.compounds:
            return Thrown([sum(faces)], ["!+".join(texts)])
        return Thrown(faces, ["! +".join(texts)])


class Pool(NamedTuple):
    """Some dice that are all alike."""

    die: Die
    dice: int

    @property
    def mean_dice(self) -> float:
        return self.dice * self.die.mean_dice

    def throw(self, rng: np.random.Generator) -> Thrown:
        each = [self.die.throw(rng) for _ in range(self.dice)]
        return Thrown([face for one in each for face in one.faces], [text for one in each for text in one.texts])


NO_DICE = Pool(Die(1), 0)
