"""Playing warbands against each other, and against the designer's gangs."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from analyzer.dice.arrays import Wholes
from analyzer.errors import InputError
from analyzer.games.gang import bouts
from analyzer.games.gang.bouts import EMPTY, Gangs, Opening, Pool
from analyzer.games.gang.sides import Side
from analyzer.games.gang.simulate import most_at_once
from analyzer.markov.graph import Index, Numbering
from analyzer.questions.warband.duels import Duels
from analyzer.questions.warband.legal import Bands
from analyzer.questions.warband.setup import Warbands
from analyzer.study import streams
from analyzer.study.finding import Values
from analyzer.study.runner import Runner, Unit

_FIGHTS_FOR_A_WINNER = 3000
"""A side that wins none of so many fights between assorted warbands is taken never to win."""
DOUBT = 2.0
"""A score from some fights may be out by so many standard errors."""


class Mix(NamedTuple):
    """Some gangs, each with the chance that it is met."""

    gangs: Gangs
    shares: Values

    @property
    def mean_size(self) -> float:
        return float(self.gangs.sizes @ self.shares)


def _victories(pool: Pool, gangs: Sequence[Gangs], fights: Mapping[Opening, Index], seed: int, key: str) -> Wholes:
    return bouts.victories(pool, gangs, fights, streams.stream(seed, key, 0)).ravel()


class Arena:
    """Each call plays fresh fights. The same calls with the same seed give the same scores, wherever they are run."""

    def __init__(self, asked: Warbands, others: Sequence[Side], seed: int, runner: Runner) -> None:
        """`others` are the gangs that warbands may meet, besides each other."""
        self._kinds = Numbering[Any]()
        self._kind_of = np.append(self._kinds.of(asked.recruits.sides), EMPTY)
        self._kinds.of(kind for side in others for kind in side.kinds)
        self._pool = Pool(asked.mechanic, asked.terms, tuple(self._kinds.states))
        self._nerve, self._seed, self._runner = asked.nerve, seed, runner
        self.duels = Duels(asked, self._pool.kinds, self._kind_of[:-1], runner)
        self.chances = dict(asked.situations.chances)
        """By start."""
        self.restart("search")

    def restart(self, purpose: str) -> None:
        """Go on with the draws that belong to this purpose, whatever has been played before."""
        self._purpose, self._calls = purpose, 0
        self.rng = streams.stream(self._seed, purpose, 0)
        """For the choices of a search."""

    def gangs(self, bands: Bands) -> Gangs:
        return Gangs(self._kind_of[bands], np.full(len(bands), self._nerve))

    def own_gangs(self, sides: Sequence[Side]) -> Gangs:
        lines = np.full((len(sides), max(side.size for side in sides)), EMPTY)
        for line, side in zip(lines, sides, strict=True):
            line[: side.size] = self._kinds.of(side.kinds)[list(side.line)]
        return Gangs(lines, np.array([side.nerve for side in sides]))

    @cached_property
    def _identity(self) -> str:
        return streams.digest(self._pool.identity)

    def _openings(self) -> dict[Opening, float]:
        """Return their chances. Each gang is A half of the time, unless that makes no difference."""
        openings = {}
        for start, chance in self.chances.items():
            if self._pool.mechanic.even_handed(self._pool.on(start)):
                openings[Opening(start)] = chance
            else:
                openings |= {Opening(start): chance / 2, Opening(start, turned=True): chance / 2}
        return openings

    def _shared_out(self, fights: Index, chances: Values) -> Index:
        """Return, by (row, share), whole numbers that add up to each row's fights and on average follow the chances."""
        edges = np.append(0, np.cumsum(chances) / chances.sum())
        edges[-1] = 1
        shared: Index = np.diff(np.floor(fights[:, None] * edges + self.rng.random((fights.size, 1)))).astype(np.intp)
        return shared

    def _units(
        self, gangs: Sequence[Gangs], pairs: Sequence[Index], fights: Index, openings: Sequence[Opening]
    ) -> Iterator[Unit[Index, np.int64]]:
        """Yield the fights of some bouts in lots of about one size. `fights` is by (bout, opening)."""
        at_once = most_at_once(sum(own.lines.shape[1] for own in gangs))
        ends = np.cumsum(fights).reshape(fights.shape)
        lots = -(-int(fights.sum()) // at_once)
        edges = np.linspace(0, fights.sum(), lots + 1).astype(np.intp)
        for lot, (first, last) in enumerate(pairwise(edges)):
            in_lot = ends.clip(first, last) - (ends - fights).clip(first, last)
            played = np.flatnonzero(in_lot.any(axis=1))
            sides = [own.only(rows[played]) for own, rows in zip(gangs, pairs, strict=True)]
            key = f"warband {self._purpose} {self._calls} {lot}"
            cached_as = ""
            if self._runner.caching:
                numbers = [array.tolist() for array in (*sides[0], *sides[1], in_lot[played])]
                cached_as = f"{key} {self._seed} {self._identity} {openings} {streams.digest(str(numbers))}"
            by_opening = dict(zip(openings, in_lot[played].T, strict=True))
            work = partial(_victories, self._pool, sides, by_opening, self._seed, key)
            yield Unit(played, cached_as, int(last - first), work)

    def _play(
        self, gangs: Sequence[Gangs], pairs: Sequence[Index], fights: Index, openings: Sequence[Opening]
    ) -> Wholes:
        """Return the victories of the first gang and of the second, by bout."""
        victories = np.zeros((2, len(fights)), np.int64)

        def take(played: Index, won: Wholes) -> None:
            victories[:, played] += won.reshape(2, -1)

        self._calls += 1
        self._runner.run("Fighting", self._units(gangs, pairs, fights, openings), take, size=int(fights.sum()))
        return victories

    def against_each(self, gangs: Gangs, foes: Gangs, fights: Index) -> Values:
        """Return, by (gang, foe), the gang's victories plus half the undecided, in so many fights."""
        pairs, openings = fights.nonzero(), self._openings()
        by_opening = self._shared_out(fights[pairs], np.array(list(openings.values())))
        won, lost = self._play((gangs, foes), pairs, by_opening, list(openings))
        points = np.zeros(fights.shape)
        points[pairs] = (fights[pairs] + won - lost) / 2
        return points

    def against(self, gangs: Gangs, mix: Mix, fights: Index) -> Values:
        """Return each gang's victories plus half the undecided, in so many fights against a mix."""
        points: Values = self.against_each(gangs, mix.gangs, self._shared_out(fights, mix.shares)).sum(axis=1)
        return points

    def leave_out_one_sided(self, bands: Bands) -> list[str]:
        """Leave out the starts in which one side never wins, unless all are so, and return them."""
        pairs = tuple(self.rng.integers(len(bands), size=(2, _FIGHTS_FOR_A_WINNER // 10)))
        gangs, fights = self.gangs(bands), np.full((pairs[0].size, 1), 10)
        wins = {
            start: self._play((gangs, gangs), pairs, fights, [Opening(start)]).any(axis=1) for start in self.chances
        }
        if not any(sides.any() for sides in wins.values()):
            raise InputError("no fight between warbands ever had a winner, so no warband can be told from another")
        one_sided = [start for start, sides in wins.items() if not sides.all()]
        if len(one_sided) == len(wins):
            return []
        kept = {start: chance for start, chance in self.chances.items() if start not in one_sided}
        self.chances = {start: chance / sum(kept.values()) for start, chance in kept.items()}
        return one_sided
