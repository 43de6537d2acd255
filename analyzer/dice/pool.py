"""Dice and pools of dice, with their re-rolls and explosions. The stock duel and a designer's steps both roll these.

`readings.py` has what is read from a pool, `joint.py` the exact chances of that, and `rolling.py` many real rolls.
"""

from collections.abc import Sequence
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
    """How one die ends up after any re-roll. Entry k of both arrays is for side k, and together they sum to 1."""

    stopping: Chances
    exploding: Chances
    """The chance that it shows the face, and adds a die."""


Symbols = tuple[str, ...]
"""Those on one face. A blank face has none."""


class Thrown(NamedTuple):
    """Real dice."""

    faces: list[int]
    """As they are read. A die that compounds is one face, which may be above its sides."""
    texts: list[str]
    """One for each of the first dice. `2>6! +3` is a 2 re-rolled into a 6 that adds a 3, and `6!+3` is one die of 9."""
    symbols: Symbols = ()
    """All that the dice show."""

    @classmethod
    def together(cls, some: Sequence["Thrown"]) -> "Thrown":
        faces = [face for one in some for face in one.faces]
        texts = [text for one in some for text in one.texts]
        return cls(faces, texts, tuple(symbol for one in some for symbol in one.symbols))


class Die(NamedTuple):
    """A die, and what is done with it. Its sides are counted from 1."""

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
    numbers: tuple[int, ...] = ()
    """The number on each side of a designer's own die. With none, side k shows k."""
    symbols: tuple[Symbols, ...] = ()
    """Those on each side, if it has symbols in place of numbers."""
    name: str = ""
    """That of a designer's own die."""

    @property
    def shown(self) -> Sequence[int]:
        """Entry k is the number on side k. Entry 0 is 0, and never comes up."""
        return (0, *self.numbers) if self.numbers else range(self.sides + 1)

    @property
    def rerolled_sides(self) -> int:
        if self.numbers and self.reroll:
            return sum(number <= self.reroll for number in self.numbers)
        return self.reroll

    @property
    def added(self) -> "Die":
        """The die that an explosion adds."""
        return self if self.rerolls_added else self._replace(reroll=0)

    def faces(self) -> Faces:
        face, is_a_side = np.array(self.shown), np.arange(self.sides + 1) > 0
        kept = (face > self.reroll if self.reroll else is_a_side) / self.sides
        rerolled = is_a_side * (self.rerolled_sides / self.sides**2)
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
        return 1 + self.rerolled_sides / self.sides + self.mean_added * (1 + self.added.rerolled_sides / self.sides)

    def _side(self, rng: np.random.Generator) -> int:
        return int(rng.integers(1, self.sides + 1))

    def throw(self, rng: np.random.Generator) -> Thrown:
        """Throw it, and all that it adds."""
        if self.symbols:
            side = self._side(rng)
            return Thrown([side], ["+".join(self.symbols[side - 1]) or "blank"], self.symbols[side - 1])
        die, faces, texts = self, [], []
        while True:
            face = self.shown[self._side(rng)]
            text, may_explode = str(face), True
            if die.reroll and face <= die.reroll:
                face = self.shown[self._side(rng)]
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
        return Thrown.together([self.die.throw(rng) for _ in range(self.dice)])


Handful = tuple[Pool, ...]
"""Pools that are joined, to be read as one. Each has some dice, and either all have symbols or none has."""
