"""The simulator. Its rows are fights, and each fight draws every roll of the exchange on its own."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.arrays import Wholes, cases, grouped
from analyzer.dice.pool import Chances
from analyzer.dice.readings import Roll
from analyzer.dice.sampler import RowSampler, sampler
from analyzer.errors import InputError
from analyzer.markov.graph import Index
from analyzer.mechanics.protocol import DICE, Rolled
from analyzer.mechanics.steps import numbers
from analyzer.mechanics.steps.lowering import Program
from analyzer.mechanics.steps.numbers import Many, Value, parts, spread
from analyzer.mechanics.steps.program import FRESH, HOLD, Draw
from analyzer.mechanics.steps.reader import HeldPools, Reader

_AT_ONCE = 1 << 18
"""Fights. It bounds the memory, and keeps the arrays in the processor's cache."""
_MOST_CODES = 1 << 16
"""Up to this many combinations of some values, each has its place in a table. With more, they are sorted."""
_BITS, _MOST_ROWS, _MOST_TABLES = 10, 20_000, 50
"""For a draw whose dice differ from fight to fight. Past the last two, its tables are begun afresh."""
_FEW_CASES = 100
"""With no more cases of a draw's arguments, all are worked out at once, and a fight's row needs no looking up."""

Fail = Callable[[str], None]


@lru_cache(maxsize=512)
def _sampler(chances: bytes) -> Any:
    return sampler(np.frombuffer(chances))


def _span(values: Sequence[Value]) -> int:
    return math.prod(high - low + 1 for _, low, high in map(parts, values))


def _rows(found: Iterable[tuple[Wholes, Chances]]) -> tuple[Index, Chances, Wholes]:
    values, chances = zip(*found, strict=True)
    return (
        np.repeat(np.arange(len(values)), [own.size for own in values]),
        np.concatenate(chances),
        np.concatenate(values),
    )


@lru_cache(maxsize=256)
def _every_case(reading: str, bounds: tuple[tuple[int, int], ...]) -> tuple[RowSampler, int, int] | None:
    """A fresh roll's rows in the order of `numbers.coded`, and bounds on its values. None if one cannot be rolled."""
    draw, pools = Draw("", FRESH, (), reading), HeldPools()
    try:
        rows, chances, values = _rows(
            pools.outcomes(draw, case) for case in product(*(range(low, high + 1) for low, high in bounds))
        )
    except InputError:
        return None
    low, high = int(values.min()), int(values.max())
    table = RowSampler(8, numbers.narrowest(low, high + 1))
    table.add(rows, chances, values)
    return table, low, high


class _Varied:
    """The distributions of one draw, for the arguments that fights have come to."""

    def __init__(self) -> None:
        self.sampler, self.low, self.high = RowSampler(_BITS, np.int32), 0, 0
        self.starts: dict[tuple[int, ...], int] = {}
        self.by_code: dict[object, Index] = {}
        """By the bounds of the arguments: where the row of each combination starts, or 0."""

    def add(self, found: Mapping[tuple[int, ...], tuple[Wholes, Any]]) -> None:
        rows, chances, values = _rows(found.values())
        self.starts |= zip(found, self.sampler.add(rows, chances, values).tolist(), strict=True)
        self.low, self.high = min(self.low, int(values.min())), max(self.high, int(values.max()))


class Fights(Reader):
    def __init__(self, rng: np.random.Generator, fail: Fail, counts_dice: bool) -> None:
        super().__init__({})
        self._counts_dice, self._dice = counts_dice, 0.0
        self._rng, self._fail, self._pools, self._size = rng, fail, HeldPools(), 0
        self._varied: dict[int, _Varied] = {}
        self._alike: dict[object, Callable[[int], Value]] = {}

    def fail(self, rows: Value, message: str) -> None:
        self._fail(message)

    def _outcomes(self, draw: Draw, args: Sequence[int]) -> tuple[Wholes, Any]:
        try:
            return self._pools.outcomes(draw, args)
        except InputError as error:
            self.refuse(1, error)
            raise

    def _drawer(self, draw: Draw, args: Sequence[int]) -> Callable[[int], Value]:
        values, chances = self._outcomes(draw, args)
        low, high = int(values[0]), int(values[-1])
        if low == high:
            return lambda size: low
        dense, kind = np.bincount((values - low).astype(np.intp), chances), numbers.narrowest(low, high)
        table = _sampler(dense.tobytes())
        return lambda size: Many(np.add(table.draw(self._rng, size), low, dtype=kind), low, high)

    def _starts(self, draw: Draw, args: Sequence[Value], varied: _Varied) -> Index:
        """By fight, where its row starts. It may be 0 in a fight in which the draw does not count."""
        codes: NDArray[Any]
        if _span(args) <= _MOST_CODES:
            codes, bounds = spread(numbers.coded(args)[0], self._size), tuple(parts(arg)[1:] for arg in args)
            if (table := varied.by_code.get(bounds)) is None:
                table = varied.by_code[bounds] = np.zeros(_span(args), np.intp)
        else:
            sample, codes = grouped((parts(arg)[0] for arg in args), self._size)
            table = np.zeros(sample.size, np.intp)
        starts = table.take(codes, mode="clip")
        if starts.min() or not (lacking := np.flatnonzero((starts == 0) * parts(self.active)[0])).size:
            return starts
        lacking = lacking[grouped([codes[lacking]], lacking.size).sample]
        new = list(zip(*(spread(numbers.taken(arg, lacking), lacking.size).tolist() for arg in args), strict=True))
        if found := {case: self._outcomes(draw, case) for case in new if case not in varied.starts}:
            varied.add(found)
        table[codes[lacking]] = [varied.starts[case] for case in new]
        return table.take(codes)

    def _count_dice(self, args: Sequence[Value]) -> None:
        """Each roll counts for its mean, since a table does not say how many dice exploded."""
        rolls, which = cases(*(spread(arg, self._size) for arg in args[:5]))
        fights = np.bincount(np.broadcast_to(which, self._size), spread(self.active, self._size))
        with suppress(InputError):  # The draw itself says what is wrong.
            self._dice += sum(
                Roll.checked(*roll).mean_dice * count for roll, count in zip(rolls, fights, strict=True) if count
            )

    def draw(self, draw: Draw) -> None:
        args = [self.value(arg) for arg in draw.args]
        if self._counts_dice and draw.how in (FRESH, HOLD):
            self._count_dice(args)
        if len(alike := [arg for arg in args if isinstance(arg, int)]) == len(args):
            if (key := (draw.how, draw.reading, *alike)) not in self._alike:
                self._alike[key] = self._drawer(draw, alike)
            return self.store(draw, draw.target, self._alike[key](self._size))
        bounds = tuple(parts(arg)[1:] for arg in args)
        if draw.how == FRESH and _span(args) <= _FEW_CASES and (every := _every_case(draw.reading, bounds)):
            table, low, high = every
            starts = np.multiply(parts(numbers.coded(args)[0])[0] + 1, 256, dtype=np.int16)
            return self.store(draw, draw.target, numbers.bounded(table.draw(self._rng, starts), low, high))
        varied = self._varied.get(id(draw))
        if varied is None or len(varied.starts) > _MOST_ROWS or len(varied.by_code) > _MOST_TABLES:
            varied = self._varied[id(draw)] = _Varied()
        drawn = varied.sampler.draw(self._rng, self._starts(draw, args, varied))
        narrow = drawn.astype(numbers.narrowest(varied.low, varied.high), copy=False)
        self.store(draw, draw.target, numbers.bounded(narrow, varied.low, varied.high))

    def _counted(self, values: Sequence[Value]) -> tuple[Wholes, Wholes]:
        """The distinct states, and the fights in each."""
        if _span(values) > _MOST_CODES:
            sample, which = grouped((parts(value)[0] for value in values), self._size)
            states = np.array([spread(numbers.taken(value, sample), sample.size) for value in values], np.int64)
            return states.T, np.bincount(which).astype(np.int64)
        code, sizes = numbers.coded(values)
        fights = np.bincount(spread(code, self._size))
        (filled,) = fights.nonzero()
        strides = np.cumprod([1, *sizes[:0:-1]], dtype=np.int64)[::-1]
        states = filled[:, None] // strides % sizes + [parts(value)[1] for value in values]
        return states, fights[filled].astype(np.int64)

    def exchange(self, program: Program, given: Mapping[str, int], states: Wholes, fights: Wholes) -> Rolled:
        ends, found, events = np.cumsum(fights), [], Counter[str]()
        self._dice = 0.0
        total, columns = int(ends[-1]), [numbers.of(column) for column in states.T]
        step = -(-total // -(-total // _AT_ONCE))
        for first in range(0, total, step):
            self._size = min(step, total - first)
            some = np.diff(np.clip(ends - first, 0, self._size), prepend=0).astype(np.intp)
            self.values = dict(given)
            for name, column in zip(program.state, columns, strict=True):
                self.values[name] = column if isinstance(column, int) else Many(column.values.repeat(some), *column[1:])
            self.run(program.traits)
            self.run(program.steps)
            found.append(self._counted([self.get(name) for name in program.state]))
            for event, name in program.events.items():
                events[event] += int(np.count_nonzero(spread(self.get(name), self._size)))
        states, fights = map(np.concatenate, zip(*found, strict=True))
        if len(found) > 1:
            sample, which = grouped(states.T, len(states))
            states, fights = states[sample], np.bincount(which, fights).astype(np.int64)
        return Rolled(states, fights, {**events, DICE: self._dice} if self._counts_dice else events)
