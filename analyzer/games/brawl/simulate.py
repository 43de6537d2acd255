"""Millions of brawls at a time.

One random draw is a *step*. It takes a fight through all the misses up to the next blow that lands, and counts the
turns on the way. It stops sooner where the next move depends on hit points, and after an unusually long run of misses.

A fight is one 64-bit integer, and a step adds to it what was drawn. From the high bits to the low, it holds:

    | flag | turns begun | flag | B's damage | flag | A's damage | situation | spare | B's criticals | A's criticals |

Each of the first three starts just so far below the top of its field that it carries into the bit above, its *flag*,
when time is up or that fighter is out.

Steps are drawn from a table, in which each move has a *row* of equally likely *buckets*. The situation's field begins
at the bit whose value is the length of a row. So where nobody has a choice, that field is where the row starts.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analyzer.dice.sampler import RowSampler, sampler
from analyzer.games.brawl.graph import Graph
from analyzer.games.length import LONG_FIGHT, MOST_ROUNDS, too_long
from analyzer.markov.elimination import Values
from analyzer.markov.graph import Index, Mask, reachable
from analyzer.model.columns import Counts
from analyzer.model.matchups import A, B

Fights = NDArray[np.int64]

_WIDTH = 250_000
"""The most fights in play at once. With fewer, the calls to numpy cost more than the processor's cache saves."""
_REFILL_BELOW = 20_000
"""New fights wait until so few are left. Those that begin together have many steps in which none need be taken out."""
_STEPS_BETWEEN_CHECKS = 14
"""With more, a count of criticals could overflow."""
_CRITICAL = (0x01, 0x10)
"""What one of A's adds to a fight, and one of B's. Each count has four bits."""
_MOST_MISSES, _LEAST_BUCKETS = 24, 200
"""A step goes on through so many moves at most, and only while its chance is worth so many of its row's buckets."""
_TABLE_BITS, _TABLE_BITS_WITH_CHOICES = 19, 20
"""The table has about 2 to this power of buckets. More fall out of the cache, but with choices few rows are busy."""
_FEWEST_ROW_BITS, _MOST_ROW_BITS = 8, 14
"""The fewest leave room for the counts of criticals."""
_MOST_TABULATED = 1 << 23
"""Up to this many states, each one's row is looked up rather than worked out."""
_LONG_TURNS = 64
"""A fight that has lasted so long is checked for a stalemate."""
_TURN_BITS = 15
"""Enough for two turns in each of MOST_ROUNDS."""
_CAN_END = 0x02
"""A bit that no count of criticals has, once it is brought back to 0 or 1."""


class _Field(NamedTuple):
    shift: int
    width: int
    start: int = 0

    @property
    def flag(self) -> int:
        return 1 << (self.shift + self.width)

    @property
    def bits(self) -> int:
        """Its bits, with its flag."""
        return 2 * self.flag - (1 << self.shift)

    def above(self, limit: int) -> "_Field":
        """Return the next field, whose flag is set once `limit` has been added to it."""
        width = (limit - 1).bit_length()
        return _Field(self.shift + self.width + 1, width, (1 << width) - limit)

    def put(self, amounts: ArrayLike) -> Fights:
        return np.asarray(amounts, np.int64) << self.shift

    def get(self, fights: Fights) -> Index:
        """Return all that has been added to it."""
        return _index((fights & self.bits) >> self.shift) - self.start


def _index(numbers: NDArray[np.signedinteger]) -> Index:
    """Return numbers that can index. In a browser, numpy indexes with 32 bits."""
    return numbers.astype(np.intp, copy=False)


def _merged(rows: Index, changes: Fights, chances: Values) -> tuple[Index, Fights, Values]:
    """Sort the outcomes by row, and join those of a row that make the same change."""
    order = np.lexsort((changes, rows))
    rows, changes = rows[order], changes[order]
    (firsts,) = (np.diff(rows, prepend=-1) | np.diff(changes, prepend=0)).nonzero()
    return rows[firsts], changes[firsts], np.add.reduceat(chances[order], firsts)


def _cap_criticals(fights: Fights) -> None:
    """Bring each count of criticals back to 0 or 1."""
    counts = fights.astype(np.uint8)
    a_has, b_has = (((counts & 15 * one) != 0).view(np.uint8) * one for one in _CRITICAL)
    fights -= counts - (a_has + b_has)


def _row_bits(graph: Graph) -> int:
    """Return the power of 2 that is the number of buckets in a row. The more moves there are, the fewer it is."""
    table_bits = _TABLE_BITS if graph.policy.ignores_hit_points else _TABLE_BITS_WITH_CHOICES
    moves = graph.owner.size
    return min(max(table_bits - moves.bit_length(), _FEWEST_ROW_BITS), _MOST_ROW_BITS)


class _Tally:
    def __init__(self, situation: _Field, damage: tuple[_Field, _Field], turns: _Field) -> None:
        self._situation, self._damage, self._turns, self._events = situation, damage, turns, Counter[str]()
        self._by_damage = np.zeros((2 << damage[B].width, 2 << damage[A].width), np.int64)
        self._by_turns = np.zeros((1 << turns.width, 2), np.int64)
        """These two count victories by the bits that they stand in. The last axis here is B's flag: whether A won."""

    def add(self, fights: Fights, *, won: bool) -> None:
        """Count some fights that are over: all won by somebody, or else all undecided."""
        criticals, (a, b) = fights.astype(np.uint8), self._damage
        for name, one in zip("ab", _CRITICAL, strict=True):
            self._events[f"{name}_crit"] += int(np.count_nonzero(criticals & 15 * one))
        if not won:
            self._events["undecided"] += fights.size
            return
        np.add.at(self._by_damage.ravel(), _index((fights & (a.bits | b.bits)) >> a.shift), 1)
        np.add.at(self._by_turns.ravel(), _index(fights >> (self._turns.shift - 1)), 1)
        blackouts = fights[fights & self._situation.bits == 0]
        for name, victim in (("a", b), ("b", a)):
            self._events[f"{name}_choke"] += int(np.count_nonzero(blackouts & victim.flag))

    def counts(self) -> Counts:
        events = {"undecided": self._events["undecided"]}
        histograms = {}
        by_turns = self._by_turns[self._turns.start :]
        round_of_turn = (np.arange(len(by_turns)) + 1) // 2
        for side, name in enumerate("ab"):
            # He has won where his own flag is not set, and the least damage leaves him the most hit points.
            own = self._damage[side]
            by_own_damage = self._by_damage.sum(side)[own.start : 1 << own.width]
            histograms[f"{name}_left"] = np.append(0, by_own_damage[::-1])
            by_round = np.bincount(round_of_turn, by_turns[:, 1 - side]).astype(np.int64)
            histograms[f"{name}_rounds"] = np.trim_zeros(by_round, "b")

            victories, chokes = int(by_own_damage.sum()), self._events[f"{name}_choke"]
            events[f"{name}_victory"], events[f"{name}_ko"] = victories, victories - chokes
            events[f"{name}_choke"], events[f"{name}_crit"] = chokes, self._events[f"{name}_crit"]
        return Counts(events, histograms)


class Simulator:
    def __init__(self, graph: Graph, max_rounds: int | None) -> None:
        self._graph, self._limited = graph, max_rounds is not None
        self._order = sampler(graph.start_chances)
        self._row_bits = _row_bits(graph)
        self._lay_out_fields(max_rounds or MOST_ROUNDS)

        self._sampler = RowSampler(self._row_bits, np.int64)
        rows, changes, chances = self._steps()
        self._sampler.add(rows, chances, changes)
        self._rows_by_state: NDArray[np.int32] | None = None
        """It is needed only where the move depends on hit points. Until it is made, `_rows` works each one out."""
        if not graph.policy.ignores_hit_points:
            self._rows_by_state = self._tabulated_rows()

        self._reachable = np.full(graph.policy.ranks.shape, 0xFF, np.uint8)
        """By A's band, B's band and situation: the bits of what can still happen. They are worked out when needed."""
        self._looked_at = np.zeros(self._reachable.shape[:2], bool)

    def _lay_out_fields(self, most_rounds: int) -> None:
        """Place the parts of a fight in its 64 bits, as the top of this file describes."""
        graph = self._graph
        self._situation = _Field(self._row_bits, graph.size.bit_length() - 1)
        """It holds the situation's number plus 1, so 0 for a blackout. With no choices, that is its row's number."""
        a_damage = self._situation.above(graph.hp[A])
        b_damage = a_damage.above(graph.hp[B])
        self._damage = a_damage, b_damage
        turns_start = (1 << _TURN_BITS) - 1 - 2 * most_rounds
        self._turns = _Field(b_damage.flag.bit_length(), _TURN_BITS, turns_start)
        self._flags = a_damage.flag | b_damage.flag | self._turns.flag
        start = sum(field.put(field.start) for field in (a_damage, b_damage, self._turns))
        self._starts = start + self._situation.put(graph.starts + 1)
        """A new fight in which A goes first, and one in which B does."""

    def _tabulated_rows(self) -> NDArray[np.int32] | None:
        """Return `_rows` of every *state*: a fight's bits from its situation to B's flag. None if they are too many."""
        states = 1 << (self._turns.shift - self._row_bits)
        if states > _MOST_TABULATED:
            return None
        return self._rows(np.arange(states, dtype=np.int64) << self._row_bits).astype(np.int32)

    def _changes_by_branch(self) -> Fights:
        """Return what each branch of the graph, which is one way that a move can go, adds to a fight."""
        branches = self._graph.branches
        adds = self._situation.put(branches.after - branches.situation)
        adds += self._turns.put(self._graph.begins_turn[branches.situation])
        adds += branches.critical * np.take(_CRITICAL, 1 - branches.victim)
        adds += sum(field.put(branches.damage * (branches.victim == side)) for side, field in enumerate(self._damage))
        return adds

    def _steps(self) -> tuple[Index, Fights, Values]:
        """Return all the ways that a step can go: by way, the move that it starts with, its change and its chance."""
        graph, branches = self._graph, self._graph.branches
        adds = self._changes_by_branch()
        has_one_move = np.diff(graph.first_move) == 1
        goes_on = (branches.damage == 0) & ~branches.critical & has_one_move[branches.after]  # By branch.

        # These four arrays are by unfinished way. Its row is its first move, and each pass splits it by its next one.
        rows = next_moves = np.arange(graph.owner.size)
        changes, chances = np.zeros(rows.size, np.int64), np.ones(rows.size)
        finished = []
        for misses in range(_MOST_MISSES + 1):
            way, branch = branches.of(next_moves)
            rows, changes, chances = rows[way], changes[way] + adds[branch], chances[way] * branches.chance[branch]
            is_likely = chances * (1 << self._row_bits) >= _LEAST_BUCKETS
            going = goes_on[branch] & is_likely & (misses < _MOST_MISSES)
            finished.append((rows[~going], changes[~going], chances[~going]))
            if not going.any():
                break
            rows, changes, chances = _merged(rows[going], changes[going], chances[going])
            first_situations = graph.owner[rows]
            situations = self._situation.get(self._situation.put(first_situations) + changes)
            next_moves = graph.first_move[situations]
        return _merged(*map(np.concatenate, zip(*finished, strict=True)))

    def _states(self, fights: Fights) -> tuple[Index, Index, Index]:
        """Return A's band of hit points, B's, and the situation. For a fight that is over they are merely in range."""
        band_a, band_b = (
            bands[::-1].take(damage.get(fights), mode="clip")
            for bands, damage in zip(self._graph.policy.bands, self._damage, strict=True)
        )
        return band_a, band_b, self._situation.get(fights).clip(1, self._graph.size) - 1

    def _rows(self, fights: Fights) -> Index:
        """Return where the row of each one's next move starts."""
        if self._graph.policy.ignores_hit_points:
            return _index(fights & self._situation.bits)
        if self._rows_by_state is not None:
            states = fights & ~self._turns.bits
            states >>= self._row_bits
            return _index(self._rows_by_state.take(_index(states), mode="clip"))
        band_a, band_b, situation = self._states(fights)
        moves = self._graph.first_move[situation] + self._graph.policy.ranks[band_a, band_b, situation]
        return (moves + 1) << self._row_bits

    def _step(self, fights: Fights, rng: np.random.Generator) -> None:
        changes = self._sampler.draw(rng, self._rows(fights))
        fights += changes
        if self._limited:  # A critical does not count if time was up before it.
            fights -= changes.astype(np.uint8) * (fights >= self._turns.flag)

    def _reachable_events(self, band_a: int, band_b: int) -> NDArray[np.uint8]:
        """Return bits by situation: whether it can lead to damage, and to a critical of A's or B's that does none."""
        graph, branches = self._graph, self._graph.branches
        situation, branch = branches.of(graph.first_move[:-1] + graph.policy.ranks[band_a, band_b])
        misses, critical, victim = branches.damage[branch] == 0, branches.critical[branch], branches.victim[branch]
        events = ~misses, critical & (victim == B), critical & (victim == A)
        bits = np.zeros(graph.size, np.uint8)
        for bit, event in zip((_CAN_END, *_CRITICAL), events, strict=True):
            here = np.bincount(situation[event], minlength=graph.size) > 0
            bits[reachable(here, branches.after[branch[misses]], situation[misses])] |= bit
        return bits

    def _stalemates(self, fights: Fights) -> Mask:
        """Mark the long fights that can never end, and have no first critical still to come."""
        stuck = self._turns.get(fights) >= _LONG_TURNS
        band_a, band_b, situation = self._states(fights[stuck])
        new = ~self._looked_at[band_a, band_b]
        for bands in set(zip(band_a[new].tolist(), band_b[new].tolist(), strict=True)):
            self._reachable[bands], self._looked_at[bands] = self._reachable_events(*bands), True
        still_to_come = self._reachable[band_a, band_b, situation] & ~fights[stuck].astype(np.uint8)
        stuck[stuck] = still_to_come == 0
        return stuck

    def _take_out_the_finished(self, fights: Fights, tally: _Tally) -> Fights:
        is_over = fights & self._flags != 0
        (over,) = is_over.nonzero()
        if not over.size:
            return fights
        finished = fights.take(over)
        time_is_up = finished >= self._turns.flag
        if time_is_up.any():
            if not self._limited:
                raise too_long()
            tally.add(finished.compress(time_is_up), won=False)
            finished = finished.compress(~time_is_up)
        tally.add(finished, won=True)
        # The last of those that go on move into the gaps, so that the others need not move.
        going = fights.size - over.size
        movers = fights[going:].compress(~is_over[going:])
        fights[over[: movers.size]] = movers
        return fights[:going]

    def _take_out_stalemates(self, fights: Fights, tally: _Tally, trials: int) -> Fights:
        stuck = self._stalemates(fights)
        tally.add(fights[stuck], won=False)
        fights = fights[~stuck]
        long_fights = np.count_nonzero(self._turns.get(fights) > 2 * LONG_FIGHT)
        if not self._limited and 3 * long_fights > min(trials, _WIDTH):
            raise too_long()
        return fights

    def _new_fights(self, rng: np.random.Generator, number: int) -> Fights:
        """Return some fights at their start. Each draws who goes first."""
        b_is_first = int(np.count_nonzero(self._order.draw(rng, number)))
        return self._starts.repeat([number - b_is_first, b_is_first])

    def run(self, rng: np.random.Generator, trials: int) -> Counts:
        """Play the fights. Those that are over make room for new ones."""
        tally = _Tally(self._situation, self._damage, self._turns)
        fights: Fights = np.empty(0, np.int64)
        unstarted, steps = trials, 0
        while fights.size or unstarted:
            if unstarted and fights.size < _REFILL_BELOW:
                new_fights = self._new_fights(rng, min(_WIDTH - fights.size, unstarted))
                fights = np.concatenate([fights, new_fights])
                unstarted -= new_fights.size
            self._step(fights, rng)
            fights = self._take_out_the_finished(fights, tally)
            steps += 1
            if steps % _STEPS_BETWEEN_CHECKS == 0:
                _cap_criticals(fights)
                fights = self._take_out_stalemates(fights, tally, trials)
        return tally.counts()
