"""Odds for an answer: exact where the solver can, and otherwise simulated to a precision, with their intervals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer import words
from analyzer.games.protocol import Game, column_number
from analyzer.model.matchups import AnyBatch, AnyMatchup, Batch
from analyzer.study import sampling, solving
from analyzer.study.effort import EVERY_CHANCE, MOST_TRIALS, Effort, parse_precision, parse_seed
from analyzer.study.intervals import Estimates, Z, estimates
from analyzer.study.runner import Runner
from analyzer.study.verdicts import LEAD

if TYPE_CHECKING:
    from analyzer.study.answer import Answer

PRECISION = 0.001
_SAMPLE = 16

Values = NDArray[np.float64]


class Findings(NamedTuple):
    """Each is shaped (matchups, columns). The interval of an exact value is the value itself."""

    value: Values
    low: Values
    high: Values

    def column(self, game: Game, name: str) -> Estimates:
        return Estimates(*(table[:, column_number(game, name)] for table in self))

    def rows(self, wanted: Sequence[int] | slice) -> "Findings":
        return Findings(*(table[wanted] for table in self))


def half_width(found: Estimates) -> Values:
    """The longer arm of each interval, so 0 for an exact value."""
    return np.maximum(found.high - found.value, found.value - found.low)


def around(value: Values, half: Values) -> Estimates:
    return Estimates(value, value - half, value + half)


def difference(new: Estimates, old: Estimates) -> Estimates:
    """Two different fights have independent streams. The same fight has the same counts, and so no difference."""
    same = (new.value == old.value) & (new.low == old.low)
    return around(new.value - old.value, np.where(same, 0, np.hypot(half_width(new), half_width(old))))


def could_be(found: Estimates, bound: float) -> NDArray[np.bool_]:
    """Where a simulation leaves it too close to call on which side of the bound the value lies."""
    return (found.low < found.high) & (found.low <= bound) & (bound <= found.high)


class Favourites(NamedTuple):
    """1 for A, -1 for B and 0 for nobody: by the values, and the least and the most that their intervals allow."""

    likeliest: NDArray[np.int64]
    least: NDArray[np.int64]
    most: NDArray[np.int64]

    @classmethod
    def of(cls, a: Estimates, b: Estimates) -> "Favourites":
        leads = a.value - b.value, a.low - b.high, a.high - b.low
        return cls(*((lead > LEAD).astype(np.int64) - (lead < -LEAD) for lead in leads))

    def differ_from(self, other: "Favourites") -> NDArray[np.bool_]:
        """Beyond what noise could explain."""
        return (self.least > other.most) | (self.most < other.least)


@dataclass
class Fallback:
    """How one answer simulates what the solver refuses. It keeps count, so that the answer can say so."""

    seed: int = 0
    precision: float = PRECISION
    asked: int = field(default=0, init=False)
    simulated: int = field(default=0, init=False)

    @classmethod
    def parse(cls, seed: object, precision: object) -> "Fallback":
        return cls(parse_seed(seed), PRECISION if precision is None else parse_precision(precision))

    @property
    def method(self) -> str:
        """Empty if everything was exact."""
        if not self.simulated:
            return ""
        how = f"to ±{self.precision * 100:g} in 100 (95% intervals, seed {self.seed})"
        if self.simulated == self.asked:
            return f"Simulated {how}, being too big to solve."
        return f"Simulated {how}: {self.simulated:,} of {words.count(self.asked, 'matchup')}. The rest are exact."

    def owned_up(self, answer: "Answer") -> "Answer":
        """The answer, saying what was simulated for it, in a note and as `about["simulated"]`."""
        if self.simulated:
            answer.notes = [*answer.notes, self.method]
            answer.about = {**answer.about, "simulated": self.method}
        return answer

    def seconds(self, game: Game, batch: AnyBatch) -> float:
        """Roughly, of one core."""
        sample = [batch[number] for number in range(0, len(batch), -(-len(batch) // _SAMPLE))]
        most_trials = (Z / 2 / self.precision) ** 2
        each = [
            game.work(one).exact if solving.can_solve(game, Batch.of(one)) else most_trials * game.work(one).trial
            for one in sample
        ]
        return 3e-4 + len(batch) * sum(each) / len(each)


def _solvable(game: Game, batch: AnyBatch) -> NDArray[np.bool_]:
    if solving.can_solve(game, batch):
        return np.ones(len(batch), bool)
    return np.array([solving.can_solve(game, Batch.of(matchup)) for matchup in batch])


def _chosen(batches: Sequence[AnyBatch], marks: Sequence[NDArray[np.bool_]]) -> list[AnyBatch]:
    pairs = zip(batches, marks, strict=True)
    return [Batch(batch.terms, batch.sides, batch.a[own], batch.b[own]) for batch, own in pairs if own.any()]


def find(
    game: Game, batches: Sequence[AnyBatch], runner: Runner, fallback: Fallback | None, *, verdict_only: bool = False
) -> Findings:
    """Batch after batch. With no `fallback`, a matchup that is too big to solve is an InputError."""
    marks = [_solvable(game, batch) for batch in batches]
    solvable = np.concatenate([np.ones(0, bool), *marks])
    if fallback:
        fallback.asked += solvable.size
    if solvable.all():
        table = solving.solve(game, batches, runner, verdict_only=verdict_only)
        return Findings(table, table, table)

    too_big = _chosen(batches, [~own for own in marks])
    solving.vet(game, too_big, exact=fallback is None, advise=False)
    assert fallback
    fallback.simulated += int(np.count_nonzero(~solvable))
    found = np.empty((len(Findings._fields), solvable.size, len(game.columns)))
    found[:, solvable] = solving.solve(game, _chosen(batches, marks), runner, verdict_only=verdict_only)
    effort = Effort(trials=MOST_TRIALS, precision=fallback.precision, seed=fallback.seed, show=EVERY_CHANCE)
    for name, estimate in estimates(game, sampling.simulate(game, too_big, effort, runner).totals).items():
        found[:, ~solvable, column_number(game, name)] = estimate
    return Findings(*found)


def find_each(
    game: Game, matchups: Iterable[AnyMatchup], runner: Runner, fallback: Fallback | None, *, verdict_only: bool = True
) -> Findings:
    """The same for loose matchups. Those that come to the same fight are worked out once."""
    batches, rows = solving.batched(game, matchups)
    return find(game, batches, runner, fallback, verdict_only=verdict_only).rows(rows)
