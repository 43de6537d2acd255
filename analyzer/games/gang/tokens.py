"""Many exchanges at once, each drawn whole from the table of outcomes. Rows are built as fights come to them.

A fighter's *token* has his status in its high bits, and the wounds that he has left in the low ones. Where the status
holds his wounds, those bits are just 1. An outcome is two tokens' worth of bits: each one's next status and his loss.
"""

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.sampler import RowSampler
from analyzer.errors import InputError
from analyzer.games.gang.ranks import Tokens
from analyzer.games.gang.size import MOST_PAIRINGS
from analyzer.games.gang.table import OutcomeTable
from analyzer.markov.graph import Index
from analyzer.mechanics.protocol import Moment
from analyzer.model.matchups import A, B

_MOST_PAIRS = 1 << 25
"""That the room for A's statuses and B's may come to."""
_TABLE_BITS = 22
"""All the rows together get about 2 to this power of buckets, and each row from 4 to 256."""
_SURE_FAULT = 1e-6
"""A fault of the mechanic's is raised if it is this likely in an exchange that a simulated fight has come to."""


class Outgrown(Exception):
    """There are more statuses than the tokens have room for."""


def _too_many() -> InputError:
    return InputError(
        f"these gangs' fighters, with their states, meet in over {MOST_PAIRINGS:,} ways, which is the limit; "
        "use fewer different fighters, or set max_rounds"
    )


def _room(statuses: int, kinds: int) -> int:
    """Return room for twice the statuses that are known, or for just one more while no state has changed."""
    return statuses + 1 if statuses == kinds else 2 * statuses


class Exchanges:
    def __init__(self, table: OutcomeTable) -> None:
        self.table = table
        wounds = [start[:, 0] for start in table.starts]
        self.room = [_room(len(table.statuses[side]), wounds[side].size) for side in (A, B)]
        """By side, how many statuses the tokens can tell apart."""
        if self.room[A] * self.room[B] > _MOST_PAIRS:
            raise _too_many()
        self._sees = table.exchange.sees_wounds
        self._wound_bits = 1 if self._sees else int(max(own.max() for own in wounds)).bit_length()
        self._type = np.min_scalar_type((max(self.room) << self._wound_bits) - 1)
        self._pair_type = np.min_scalar_type(self.room[A] * self.room[B])
        self.fresh = [
            ((np.arange(own.size) << self._wound_bits) + (1 if self._sees else own)).astype(self._type)
            for own in wounds
        ]
        """By side and kind, his first token."""
        # The buckets of a row decide the draws, so their number must not depend on the rows so far.
        likely_rows = int(np.prod([own.sum() if self._sees else own.size for own in wounds]))
        bits = min(max(_TABLE_BITS - likely_rows.bit_length(), 2), 8)
        self._sampler = RowSampler(bits, np.dtype(f"u{2 * self._type.itemsize}").type)
        self._starts: dict[Moment, Index] = {}
        """By pair of statuses, where its row starts, or 0."""

    def statuses(self, tokens: Tokens) -> Tokens:
        return tokens // (1 << self._wound_bits)  # numpy divides bytes faster than it shifts them.

    def wounds(self, side: int, tokens: Tokens) -> NDArray[np.integer]:
        left = tokens & ((1 << self._wound_bits) - 1)
        if not self._sees:
            return left
        by_status = np.array([status[1] for status in self.table.statuses[side].states])
        wounds: NDArray[np.integer] = by_status.take(self.statuses(tokens)) * left
        return wounds

    def _build(self, now: Moment, pairs: Index) -> None:
        a, b = np.divmod(pairs, self.room[B])
        found = self.table.rows(now, a, b)
        for fault, chances in found.faults.items():
            row = chances.argmax()
            if chances[row] > _SURE_FAULT:
                self.table.refuse(fault, a[row], b[row], 1)
        if any(len(found) >= room for found, room in zip(self.table.statuses, self.room, strict=True)):
            raise Outgrown
        if self._sampler.rows > MOST_PAIRINGS:
            raise _too_many()
        lost = found.lost
        if self._sees:  # The status holds his wounds, so his token loses its one bit only when he loses them all.
            had = [self.wounds(side, (own << 1) + 1)[found.row] for side, own in enumerate((a, b))]
            lost = lost == had
        halves = ((found.status.astype(np.int64) << self._wound_bits) + lost).astype(np.uint64)
        outcomes = halves[A] + (halves[B] << np.uint64(8 * self._type.itemsize))
        self._starts[now][pairs] = self._sampler.add(found.row, found.chance, outcomes)

    def fight(
        self, now: Moment, tokens: list[Tokens], rng: np.random.Generator
    ) -> tuple[list[Tokens], NDArray[np.unsignedinteger]]:
        """Fight many exchanges. Return A's next tokens and B's, and each exchange's pair of statuses."""
        pairs = self.statuses(tokens[A]).astype(self._pair_type, copy=False)
        pairs *= self.room[B]
        pairs += self.statuses(tokens[B])
        if now not in self._starts:
            self._starts[now] = np.zeros(self.room[A] * self.room[B], np.intp)
        starts = self._starts[now].take(pairs, mode="clip")
        if not starts.min():
            self._build(now, np.unique(pairs[starts == 0]).astype(np.intp))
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
