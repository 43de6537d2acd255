"""Many exchanges at once, each drawn whole from the table of outcomes. Rows are built as fights come to them.

A fighter's *token* has his status in its high bits, and the wounds that he has left in the low ones. Where the status
holds his wounds, those bits are just 1. An outcome is two tokens' worth of bits: each one's next status and his loss.
"""

import math

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.arrays import Integers, Wholes
from analyzer.dice.sampler import RowSampler
from analyzer.errors import InputError, TooBig
from analyzer.games.gang.ranks import Tokens
from analyzer.games.gang.size import MOST_PAIRINGS
from analyzer.games.gang.table import OutcomeTable, Rows
from analyzer.markov.graph import Index
from analyzer.mechanics.protocol import FAIR, Moment
from analyzer.model.matchups import A, B

_MOST_PAIRS = 1 << 25
"""That the room for A's statuses and B's may come to."""
_FEW_PAIRS = 1 << 16
_MOST_BUILT_AHEAD, _WORTH_A_CALL = 60_000, 3000
"""Rows, in one moment."""
_TABLE_BITS = 19
"""The rows of the kinds as they start get about 2 to this power of buckets, and each row from 16 to 256."""
_BYTES_LEFT_OVER = 50
"""About what a row takes besides its buckets."""
_SURE_FAULT = 1e-6
"""A fault of the mechanic's is raised if it is this likely in an exchange that a simulated fight has come to."""

InPlay = tuple[Index, Index]
"""By side, the kinds in some fights."""


class Outgrown(Exception):
    """There were more statuses than the tokens had room for. There is room now, but tokens in use are out of date."""


def _too_many() -> InputError:
    return InputError(
        f"these gangs' fighters, with their states, meet in over {MOST_PAIRINGS:,} ways, which is the limit; "
        "use fewer different fighters, or set max_rounds"
    )


class Exchanges:
    """What they draw from a stream of random numbers does not depend on the rows that have been built before."""

    def __init__(self, table: OutcomeTable) -> None:
        self.table = table
        wounds = [start[:, 0] for start in table.starts]
        self._sees = table.exchange.sees_wounds
        self._wound_bits = 1 if self._sees else int(max(own.max() for own in wounds)).bit_length()
        self.room = [len(own) + 1 for own in table.statuses]
        """By side, how many statuses the tokens can tell apart."""
        if self.room[A] * self.room[B] > _MOST_PAIRS:
            raise _too_many()
        self._type = self._token_type()
        # The buckets of a row decide the draws, so their number must not depend on the rows so far.
        likely_rows = math.prod(int(own.sum()) if self._sees else own.size for own in wounds)
        self._bits = min(max(_TABLE_BITS - likely_rows.bit_length(), 4), 8)
        self._sampler = RowSampler(self._bits, self._outcome_type().type)
        self._starts: dict[Moment, Integers] = {}
        """By pair of statuses, where its row starts, or 0."""

    def _token_type(self) -> np.dtype[np.unsignedinteger]:
        return np.min_scalar_type((max(self.room) << self._wound_bits) - 1)

    def _outcome_type(self) -> np.dtype[np.unsignedinteger]:
        return np.dtype(f"u{2 * self._type.itemsize}")

    def _no_starts(self) -> Integers:
        """Return starts for every pair. A lookup is quickest with full-width numbers, but many take too much memory."""
        pairs = self.room[A] * self.room[B]
        return np.zeros(pairs, np.intp if pairs <= _FEW_PAIRS else np.int32)

    @property
    def megabytes(self) -> float:
        buckets = (self._sampler.rows << self._bits) * self._outcome_type().itemsize
        left_over = self._sampler.rows * _BYTES_LEFT_OVER
        return (buckets + left_over + sum(starts.nbytes for starts in self._starts.values())) / 1e6

    def _ample_room(self) -> int:
        """Return the room that costs next to nothing. Fights start again whenever they outgrow their room."""
        return 256 >> self._wound_bits

    def _make_room(self) -> bool:
        """Make room for the statuses if they no longer fit, and say whether that was so. The rows are kept."""
        known = [len(own) for own in self.table.statuses]
        if known[A] < self.room[A] and known[B] < self.room[B]:
            return False
        room = [max(old, 3 * count // 2 + 1, self._ample_room()) for old, count in zip(self.room, known, strict=True)]
        if room[A] * room[B] > _MOST_PAIRS:
            raise _too_many()
        old_room, old_width = self.room, 8 * self._type.itemsize
        self.room = room
        self._type = self._token_type()
        for now, old in self._starts.items():
            self._starts[now] = self._no_starts()
            self._starts[now].reshape(room)[: old_room[A], : old_room[B]] = old.reshape(old_room)
        if 8 * self._type.itemsize > old_width:
            self._sampler.recode(lambda outcomes: self._packed(outcomes % (1 << old_width), outcomes >> old_width))
        return True

    def _packed(self, a_outcome: Integers, b_outcome: Integers) -> Tokens:
        wide = self._outcome_type()
        outcomes: Tokens = a_outcome.astype(wide) + (b_outcome.astype(wide) << 8 * self._type.itemsize)
        return outcomes

    def fresh(self, side: int, kinds: Index, starts: Wholes) -> Tokens:
        """Return the first token of each of some kinds. `starts` has the state of every kind."""
        statuses = self.table.enlisted(side, kinds, starts)
        if self._make_room():
            raise Outgrown
        wounds = 1 if self._sees else starts[kinds, 0]
        tokens: Tokens = ((statuses << self._wound_bits) + wounds).astype(self._type)
        return tokens

    def statuses(self, tokens: Tokens) -> Tokens:
        return tokens // (1 << self._wound_bits)  # numpy divides bytes faster than it shifts them.

    def wounds(self, side: int, tokens: Tokens) -> NDArray[np.integer]:
        left = tokens & ((1 << self._wound_bits) - 1)
        if not self._sees:
            return left
        by_status = self.table.status_array(side)[:, 1]
        wounds: NDArray[np.integer] = by_status.take(self.statuses(tokens)) * left
        return wounds

    def _add(self, now: Moment, pairs: Index, found: Rows) -> None:
        """Add the rows of these pairs. One with a fault is left missing, to be refused if a fight comes to it."""
        if self._sampler.rows > MOST_PAIRINGS:
            raise _too_many()
        a, b = np.divmod(pairs, self.room[B])
        lost = found.lost
        if self._sees:  # The status holds his wounds, so his token loses its one bit only when he loses them all.
            lost = lost == [self.wounds(side, (own << 1) + 1)[found.row] for side, own in enumerate((a, b))]
        is_sound = np.ones(pairs.size, bool)
        for chances in found.faults.values():
            is_sound &= chances <= _SURE_FAULT
        was_outgrown = self._make_room()
        outcomes = self._packed(*(found.status << self._wound_bits) + lost)
        self._starts[now][a * self.room[B] + b] = self._sampler.add(found.row, found.chance, outcomes) * is_sound
        if was_outgrown:
            raise Outgrown

    def _missing(self, now: Moment, statuses: list[Index]) -> Index | None:
        """Return the pairs of some of A's statuses and B's that have no row, unless there are too many to look at."""
        if statuses[A].size * statuses[B].size > _MOST_BUILT_AHEAD:
            return None
        every = (statuses[A][:, None] * self.room[B] + statuses[B]).ravel()
        missing: Index = every[self._starts[now][every] == 0]
        return missing

    def _likely_pairs(self, now: Moment, pairs: Index, in_play: InPlay) -> Index:
        """Return these pairs of statuses, and the other missing ones that these fights may well come to.

        A call to the mechanic costs as much as a few thousand rows do, so it pays to ask for them now.
        """
        statuses = []
        for side in (A, B):
            kinds = self.table.status_array(side)[:, 0]
            statuses.append(np.flatnonzero(np.isin(kinds, self.table.stand_ins[in_play[side]])))
        likely = self._missing(now, statuses)
        is_early = now.first or now.opening != FAIR  # Few fighters have changed by then.
        if is_early and (likely is None or likely.size > _WORTH_A_CALL):
            likely = self._missing(now, [np.unique(met) for met in np.divmod(pairs, self.room[B])])
        return pairs if likely is None else likely

    def _build(self, now: Moment, needed: Index, in_play: InPlay) -> None:
        pairs = self._likely_pairs(now, needed, in_play)
        try:
            found = self.table.rows(now, *np.divmod(pairs, self.room[B]))
        except TooBig:  # That may be the fault of a row that no fight needs.
            pairs = needed
            found = self.table.rows(now, *np.divmod(pairs, self.room[B]))
        for fault, chances in found.faults.items():
            of_needed = chances[pairs.searchsorted(needed)]
            if of_needed.max() > _SURE_FAULT:
                self.table.refuse(fault, *divmod(int(needed[of_needed.argmax()]), self.room[B]), 1)
        self._add(now, pairs, found)

    def fight(
        self, now: Moment, tokens: list[Tokens], in_play: InPlay, rng: np.random.Generator
    ) -> tuple[list[Tokens], NDArray[np.unsignedinteger]]:
        """Fight many exchanges. Return A's next tokens and B's, and each exchange's pair of statuses."""
        pairs = self.statuses(tokens[A]).astype(np.min_scalar_type(self.room[A] * self.room[B]), copy=False)
        pairs *= self.room[B]
        pairs += self.statuses(tokens[B])
        if now not in self._starts:
            self._starts[now] = self._no_starts()
        starts = self._starts[now].take(pairs)
        if not starts.min():
            self._build(now, np.unique(pairs[starts == 0]).astype(np.intp), in_play)
            starts = self._starts[now].take(pairs)
        outcomes = self._sampler.draw(rng, starts)
        a_outcome = outcomes.astype(self._type)
        b_outcome = (outcomes >> 8 * self._type.itemsize).astype(self._type)
        return [self._after(tokens[A], a_outcome), self._after(tokens[B], b_outcome)], pairs

    def _after(self, token: Tokens, outcome: Tokens) -> Tokens:
        """Return each token with the status of its outcome, less the wounds lost. It is 0 if none are left."""
        wound_bits = (1 << self._wound_bits) - 1
        had, lost = token & wound_bits, outcome & wound_bits
        status = outcome - lost
        stands = (lost < had).view(np.uint8)
        following: Tokens = (status + (had - lost)) * stands
        return following
