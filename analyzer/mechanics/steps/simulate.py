"""The simulator. Its rows are fights, and each fight draws every roll of the exchange on its own.

A draw is made in the quickest of three ways that fits it:

| Its arguments | It draws from |
| --- | --- |
| are the same in every fight | one sampler |
| can have only a few combinations | a table with a row for each, which a fight finds by arithmetic |
| are anything else | a table that grows as fights come to new combinations, in which a fight looks its row up |

Where those tables would take long to work out, it rolls real dice. See `rolls.py`.

A draw is made for every fight, even in a branch that it passes by. But if most pass by a whole turn, the others play it
apart.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from analyzer.dice.arrays import Integers, Wholes, cases, grouped, occurrences
from analyzer.dice.sampler import AnySampler, RowSampler, sampler
from analyzer.errors import InputError
from analyzer.markov.graph import Index, starts_of
from analyzer.mechanics.protocol import DICE, Fault, Rolled
from analyzer.mechanics.steps import rolls, values
from analyzer.mechanics.steps.draws import Drawable, Draws, handful_of, mean_dice, parted, reading_of
from analyzer.mechanics.steps.program import Block, Decide, Draw, Form, How, Mixes, Operation, Program, branches
from analyzer.mechanics.steps.reader import BestPlay, Fail, Reader
from analyzer.mechanics.steps.rolls import Bounds, RealRoll
from analyzer.mechanics.steps.values import Many, Value, apply, choose, spread

_AT_ONCE = 1 << 18
"""Fights. It bounds the memory, and keeps the arrays in the processor's cache."""
_DRAWS_A_FIGHT, _DRAWS_A_TURN = 1.5, 10_000
"""Setting some fights apart to play a turn costs as much as so many draws: for each fight of all, and once."""
_MOST_CODES = 1 << 16
"""Up to this many combinations of some values, each has its place in an array. With more, they are sorted."""
_FEW_COMBINATIONS, _FEW_BITS = 100, 8
"""For the second way of drawing. So many rows of 2 ** 8 buckets can be numbered in 16 bits."""
_GROWING_BITS, _MOST_ROWS, _MOST_INDEXES = 10, 20_000, 50
"""For the third way. Past the last two, its table is begun afresh."""
_MOST_FRESH_WORK = 5 * rolls.MOST_WORK
"""The cases of all the tables of one fresh roll. They serve all later fights, so they may take longer than any one."""

Arguments = tuple[int, ...]


class _TablesTooLarge(Exception):
    """Real dice are quicker for a draw. It is raised before anything is drawn, so the change of way biases nothing."""


class _FreshTables:
    """The distributions of one fresh roll, for as long as they take little work in all."""

    def __init__(self, form: Form) -> None:
        self._form, self._work = form, 0
        self._known: dict[Arguments, Drawable] = {}

    def outcomes(self, args: Arguments) -> Drawable:
        if args in self._known:
            return self._known[args]
        _, numbers = parted(self._form, args)
        table = rolls.small_joint(handful_of(self._form, args), (reading_of(self._form, numbers),))
        if table is None or self._work > _MOST_FRESH_WORK:
            raise _TablesTooLarge
        self._work += table.work + rolls.WORK_OF_A_ROW
        self._known[args] = Drawable(table.values[:, 0], table.chances)
        return self._known[args]


@lru_cache(maxsize=512)
def _sampler(chances: bytes) -> AnySampler:
    return sampler(np.frombuffer(chances))


def _add_rows(table: RowSampler, rows: Sequence[Drawable]) -> Index:
    """Add the rows to the table, and return where each starts."""
    row_of_value = np.repeat(np.arange(len(rows)), [row.values.size for row in rows])
    chances = np.concatenate([row.chances for row in rows])
    return table.add(row_of_value, chances, np.concatenate([row.values for row in rows]))


def _bounds(args: Sequence[Value]) -> Bounds:
    return tuple(map(values.bounds, args))


def _extremes(rows: Sequence[Drawable]) -> tuple[int, int]:
    return min(int(row.values[0]) for row in rows), max(int(row.values[-1]) for row in rows)


class _WholeTable(NamedTuple):
    """A row for every combination of a draw's arguments, in the order of `values.coded`."""

    sampler: RowSampler
    low: int
    high: int

    def draw(self, args: Sequence[Value], rng: np.random.Generator) -> Value:
        row = values.raw(values.coded(args)) + 1  # A sampler's own row 0 comes first.
        starts = np.multiply(row, 1 << _FEW_BITS, dtype=np.int16)
        return values.bounded(self.sampler.draw(rng, starts), self.low, self.high)


@lru_cache(maxsize=256)
def _whole_table(form: Form, bounds: Bounds) -> _WholeTable | None:
    """Return the table of a fresh roll, or None if some combination within the bounds has no small one."""
    tables = _FreshTables(form)
    try:
        rows = [tables.outcomes(args) for args in product(*(range(low, high + 1) for low, high in bounds))]
    except (InputError, _TablesTooLarge):
        return None
    low, high = _extremes(rows)
    table = RowSampler(_FEW_BITS, values.narrowest(low, high + 1))
    _add_rows(table, rows)
    return _WholeTable(table, low, high)


class _GrowingTable:
    """A row for each combination of one draw's arguments that some fight has come to."""

    def __init__(self, outcomes: Callable[[Arguments], Drawable]) -> None:
        self._outcomes = outcomes
        self._sampler = RowSampler(_GROWING_BITS, np.int32)
        self._low = self._high = 0
        self._starts: dict[Arguments, int] = {}
        self._indexes: dict[Bounds, Index] = {}
        """By the bounds of the arguments, and then by their code: where the row starts, or 0 if that is not known."""

    @property
    def is_full(self) -> bool:
        return len(self._starts) > _MOST_ROWS or len(self._indexes) > _MOST_INDEXES

    def _index(self, args: Sequence[Value], fights: int) -> tuple[Index, Integers]:
        """Return an index of where rows start, and each fight's place in it."""
        if values.combinations(args) > _MOST_CODES:
            sample, which = grouped(map(values.raw, args), fights)
            return np.zeros(sample.size, np.intp), which
        bounds = _bounds(args)
        if bounds not in self._indexes:
            self._indexes[bounds] = np.zeros(values.combinations(args), np.intp)
        return self._indexes[bounds], spread(values.coded(args), fights)

    def _starts_of(self, wanted: Sequence[Arguments]) -> list[int]:
        """Return where the row of each combination starts, and first add those that are new."""
        new = [args for args in wanted if args not in self._starts]
        if new:
            rows = [self._outcomes(args) for args in new]
            self._starts |= zip(new, _add_rows(self._sampler, rows).tolist(), strict=True)
            low, high = _extremes(rows)
            self._low, self._high = min(self._low, low), max(self._high, high)
        return [self._starts[args] for args in wanted]

    def draw(self, args: Sequence[Value], active: Value, fights: int, rng: np.random.Generator) -> Value:
        """Draw for each fight. One that is not `active` needs no row, and may get 0."""
        index, codes = self._index(args, fights)
        starts = index.take(codes, mode="clip")
        if starts.min() == 0:
            lacking = np.flatnonzero((starts == 0) * values.raw(active))
            if lacking.size:
                one_of_each = lacking[grouped([codes[lacking]], lacking.size).sample]
                columns = [spread(values.taken(arg, one_of_each), one_of_each.size).tolist() for arg in args]
                index[codes[one_of_each]] = self._starts_of(list(zip(*columns, strict=True)))
                starts = index.take(codes)
        drawn = self._sampler.draw(rng, starts).astype(values.narrowest(self._low, self._high), copy=False)
        return values.bounded(drawn, self._low, self._high)


def _counted(state: Sequence[Value], fights: int) -> tuple[Wholes, Wholes]:
    """Return the distinct states of some fights, and the number of fights in each."""
    if values.combinations(state) > _MOST_CODES:
        sample, which = grouped(map(values.raw, state), fights)
        columns = [spread(values.taken(value, sample), sample.size) for value in state]
        return np.array(columns).astype(np.int64).T, np.bincount(which).astype(np.int64)
    by_code = occurrences(spread(values.coded(state), fights), values.combinations(state))
    (codes,) = by_code.nonzero()
    spans = values.spans(state)
    strides = np.cumprod([1, *spans[:0:-1]], dtype=np.int64)[::-1]
    lowest = [values.bounds(value)[0] for value in state]
    states: Wholes = codes[:, None] // strides % np.array(spans) + np.array(lowest)
    return states, by_code[codes].astype(np.int64)


def _draws_in(operation: Operation) -> int:
    if isinstance(operation, Draw):
        return 1
    return sum(_draws_in(inner) for body in branches(operation) for inner in body)


def draw_plans(mix: Mixes, points: Index, rng: np.random.Generator) -> Index:
    """Draw a plan for each fight from the mix at its point, and return the plans' places in the mixes."""
    if mix.codes.size == mix.counts.size:
        return points
    # Each point's chances add up to 1, so those of point k run from k to k + 1.
    up_to_here = np.cumsum(mix.chances) - np.repeat(np.arange(mix.counts.size), mix.counts)
    up_to_here[np.cumsum(mix.counts) - 1] = np.inf  # No rounding may carry a fight past its last plan.
    places, drawn = starts_of(mix.counts).take(points), rng.random(points.size)
    for _ in range(int(mix.counts.max()) - 1):
        places += drawn >= up_to_here.take(places)
    return places


class Fights(Reader):
    """The fights of one pair of fighters."""

    def __init__(self, rng: np.random.Generator, fail: Fail, best_play: BestPlay | None, *, counts_dice: bool) -> None:
        super().__init__({})
        self._rng, self._fail, self._counts_dice = rng, fail, counts_dice
        self._best_play = best_play
        self._fights = 0
        self._dice_rolled = 0.0
        self._happened = Counter[str]()
        """By event, the fights that have reached it in this exchange."""
        self._draws = Draws()
        self._drawers: dict[tuple[Form, Arguments], Callable[[int], Value]] = {}
        self._growing: dict[int, tuple[Draw, _GrowingTable]] = {}
        """By the `id` of a draw. The draw is kept too, so that no other can come to have its id."""
        self._fresh_tables: dict[tuple[str, Form], _FreshTables] = {}
        """By the target and the form of a draw."""
        self._needs_real_dice: set[tuple[Form, Bounds]] = set()
        """The fresh rolls whose tables have proved too large."""
        self._real_rolls: dict[str, dict[int, RealRoll]] = {}
        """By the name of a held pool, and then by the number below 0 that it holds for real dice."""

    def fail(self, rows: Value, fault: Fault) -> None:
        self._fail(fault)

    def happens(self, event: str, rows: Value) -> None:
        self._happened[event] += int(np.count_nonzero(spread(rows, self._fights)))

    def block(self, block: Block) -> None:
        if block.telling and self._is_quicker_apart(block):
            self._play_apart(block)
        else:
            self.run(block.body)

    def _is_quicker_apart(self, turn: Block) -> bool:
        """Return whether so many fights pass a turn by that it pays to make no draws for them."""
        if isinstance(self.active, int):
            return False
        passing_by = self._fights - int(np.count_nonzero(self.active.array))
        return passing_by * _draws_in(turn) > _DRAWS_A_FIGHT * self._fights + _DRAWS_A_TURN

    def _play_apart(self, turn: Block) -> None:
        """Play a turn as if the active fights were the only ones, and put its outputs back among those of all.

        A pool is held only for one turn, so no real dice go in or come out.
        """
        rows = np.flatnonzero(values.raw(self.active) != 0)
        inputs = {name: values.taken(self.get(name), rows) for name in turn.inputs}
        of_all = self.values, self._fights, self._real_rolls
        self.values, self._fights, self._real_rolls = inputs | {self._mask: 1}, rows.size, {}
        self.run(turn.body)
        outputs = {name: self.get(name) for name in turn.outputs}
        self.values, self._fights, self._real_rolls = of_all
        for name, output in outputs.items():
            self.values[name] = values.replaced(self.get(name), rows, output, self._fights)

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        """Fail at the present line if a roll inside cannot be made."""
        try:
            yield
        except InputError as error:
            self.refuse(1, error.explanation)
            raise

    def _outcomes(self, draw: Draw, args: Arguments) -> Drawable:
        with self._refusing():
            if draw.how is How.FRESH:
                tables = self._fresh_tables.setdefault((draw.target, draw.form), _FreshTables(draw.form))
                return tables.outcomes(args)
            return self._draws.outcomes(draw.form, args)

    def _drawer(self, draw: Draw, args: Arguments) -> Callable[[int], Value]:
        """Return a function that makes the draw for a number of fights, all with these arguments."""
        possible, chances = self._outcomes(draw, args)
        low, high = int(possible[0]), int(possible[-1])
        if low == high:
            return lambda fights: low
        from_zero = _sampler(np.bincount((possible - low).astype(np.intp), chances).tobytes())
        width = values.narrowest(low, high)
        return lambda fights: Many(np.add(from_zero.draw(self._rng, fights), low, dtype=width), low, high)

    def _growing_table(self, draw: Draw) -> _GrowingTable:
        if id(draw) not in self._growing or self._growing[id(draw)][1].is_full:
            self._growing[id(draw)] = draw, _GrowingTable(lambda args: self._outcomes(draw, args))
        return self._growing[id(draw)][1]

    def _from_tables(self, draw: Draw, args: Sequence[Value]) -> Value:
        alike = tuple(arg for arg in args if isinstance(arg, int))
        if len(alike) == len(args):
            key = draw.form, alike
            if key not in self._drawers:
                self._drawers[key] = self._drawer(draw, alike)
            return self._drawers[key](self._fights)
        if draw.how is How.FRESH and values.combinations(args) <= _FEW_COMBINATIONS:
            table = _whole_table(draw.form, _bounds(args))
            if table:
                return table.draw(args, self._rng)
        return self._growing_table(draw).draw(args, self.active, self._fights, self._rng)

    def _roll(self, draw: Draw, args: Sequence[Value]) -> RealRoll:
        return RealRoll.of(draw.form, args, self.active, self._fights, self._rng)

    def _fresh(self, draw: Draw, args: Sequence[Value]) -> Value:
        if not self._needs_real_dice or (draw.form, _bounds(args)) not in self._needs_real_dice:
            try:
                return self._from_tables(draw, args)
            except _TablesTooLarge:
                self._needs_real_dice.add((draw.form, _bounds(args)))
        _, numbers = parted(draw.form, args)
        with self._refusing():
            return self._roll(draw, args).read(draw.form, numbers)

    def _held(self, draw: Draw, args: Sequence[Value]) -> Value:
        if rolls.suits_tables(draw.form, _bounds(args), tuple(draw.foreseen)):
            return self._from_tables(draw, args)
        # Earlier dice are let go, but for those that some fight may still read.
        self._real_rolls = {name: held for name, held in self._real_rolls.items() if name in draw.keep}
        earlier = self._real_rolls.get(draw.target, {})
        in_other_fights = choose(self.active, 0, self.get(draw.target))
        kept = {number: earlier[number] for number in earlier if values.anywhere(apply("==", in_other_fights, number))}
        number = min(kept, default=0) - 1
        with self._refusing():
            self._real_rolls[draw.target] = kept | {number: self._roll(draw, args)}
        return number

    def _from_held(self, draw: Draw, args: Sequence[Value]) -> Value:
        """Return what a READ or a LEARN gives. The pool may be real dice in some fights, and tables in others."""
        held, *numbers = args
        lowest, highest = values.bounds(held)
        if lowest >= 0:
            return self._from_tables(draw, args)
        found = self._from_tables(draw, [apply("max", held, 0), *numbers]) if highest > 0 else 0
        if draw.how is How.LEARN:
            return choose(apply("<", held, 0), held, found) if highest > 0 else held
        for number, roll in self._real_rolls.get(str(draw.args[0]), {}).items():
            with self._refusing():
                found = choose(apply("==", held, number), roll.read(draw.form, numbers), found)
        return found

    def _count_dice(self, form: Form, args: Sequence[Value]) -> None:
        """Add a roll's dice to the total. Each counts for its mean, since a table does not say how many exploded."""
        of_rolls, _ = parted(form, args)
        distinct, which = cases(*(values.raw(arg) for roll in of_rolls for arg in roll))
        active = spread(self.active, self._fights)
        fights_by_roll = [np.count_nonzero(active)] if len(distinct) == 1 else np.bincount(which, active).tolist()
        with suppress(InputError):  # The draw itself says what is wrong.
            for roll, fights in zip(distinct, fights_by_roll, strict=True):
                if fights:
                    self._dice_rolled += mean_dice(form, roll) * fights

    def draw(self, draw: Draw) -> None:
        args, how = [self.value(arg) for arg in draw.args], draw.how
        if self._counts_dice and draw.form.dice:
            self._count_dice(draw.form, args)
        if how is How.FRESH or how is How.COIN:
            drawn = self._fresh(draw, args)
        elif how is How.HOLD:
            drawn = self._held(draw, args)
        else:
            drawn = self._from_held(draw, args)
        self.store(draw, draw.target, drawn)

    def decide(self, decision: Decide) -> None:
        assert self._best_play
        fights = np.flatnonzero(spread(self.active, self._fights))
        known = {name: values.taken(self.get(name), fights) for name in decision.knows}
        mixes, points = self._best_play(decision, known, fights.size)
        for side, mix in mixes.items():
            codes = np.zeros(self._fights, np.intp)
            codes[fights] = mix.codes.take(draw_plans(mix, points, self._rng))
            self.store(decision, decision.plannings[side].name, values.of(codes))

    def _play(self, program: Program, given: Mapping[str, int], state: Sequence[Value], fights: Index) -> None:
        """Run one exchange. `state` has a row for each of some states, and `fights` the number of fights in each."""
        self.values, self._real_rolls = dict(given), {}
        for name, value in zip(program.state, state, strict=True):
            self.values[name] = value if isinstance(value, int) else value._replace(array=value.array.repeat(fights))
        self.run(program.traits)
        self.run(program.steps)

    def exchange(self, program: Program, given: Mapping[str, int], states: Wholes, fights: Wholes) -> Rolled:
        """Roll one exchange for the fights in each state, in lots of equal size that are small enough."""
        state = [values.of(column) for column in states.T]
        ends = fights.cumsum()
        starts = ends - fights
        total = int(ends[-1])
        lot = math.ceil(total / math.ceil(total / _AT_ONCE))
        lots = []
        self._dice_rolled, self._happened = 0.0, Counter()
        for first in range(0, total, lot):
            self._fights = min(lot, total - first)
            overlaps = np.minimum(ends, first + lot) - np.maximum(starts, first)
            self._play(program, given, state, np.maximum(overlaps, 0).astype(np.intp))
            lots.append(_counted([self.get(name) for name in program.state], self._fights))
        after, counts = map(np.concatenate, zip(*lots, strict=True))
        if len(lots) > 1:
            sample, which = grouped(after.T, len(after))
            after, counts = after[sample], np.bincount(which, counts).astype(np.int64)
        events = {column: self._happened[event] for event, column in program.events.items()}
        return Rolled(after, counts, {**events, DICE: self._dice_rolled} if self._counts_dice else events)
