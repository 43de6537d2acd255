"""An exchange of the stock pools, made ready for some duellists."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial

import numpy as np

from analyzer.dice.arrays import Number, Truth, Wholes
from analyzer.markov.graph import Index, Mask, Numbering
from analyzer.mechanics.pools import narrate, rules, simulate, solve
from analyzer.mechanics.pools.arming import Duellist, DuelTerms
from analyzer.mechanics.pools.duellists import Duellists
from analyzer.mechanics.pools.states import FRESH, STATES, Memory, Pair, State
from analyzer.mechanics.protocol import BUSHWHACK, FAIR, SURPRISE, Exchange, Moment, Roller, Solver, first_round
from analyzer.model.matchups import A, B

_PAIRS_AT_ONCE = 30_000
"""More are no quicker, and each takes about a kilobyte while it is solved."""
_WORTH_PARTING = 40_000
"""Pairs. With fewer, the calls to more solvers cost more than they save."""


class PoolsExchange(Exchange):
    fighters: Sequence[Duellist]
    sees_wounds = False
    own_state = ("state",)

    def __init__(self, terms: DuelTerms, fighters: Sequence[Duellist]) -> None:
        super().__init__(terms, fighters)
        self._all = Duellists(fighters)
        self._asked = self._all.subjects
        self._remembers_wounds = not self._asked.isdisjoint(("wounded", "foe_wounded"))
        self._resolver = cache(self._new_resolver)

    @property
    def key(self) -> str:
        return narrate.KEY

    def starts(self, side: int) -> Wholes:
        state = State(surprised=side == B and self.terms.start in (SURPRISE, BUSHWHACK))
        return np.column_stack(np.broadcast_arrays(self._all.stat("wounds"), STATES.index(state)))

    def simplest(self, now: Moment) -> Moment:
        first_matters = self.terms.rules.reach == "first" or "first" in self._asked
        numbers_matter = now.wave > 0 or not self._asked.isdisjoint(("outnumbering", "outnumbered"))
        return Moment(
            first=now.first and first_matters,
            opening=FAIR if now.opening == SURPRISE else now.opening,  # Surprise is part of B's state.
            many=now.many if numbers_matter else None,
            wave=now.wave,
        )

    @cached_property
    def _asks_won_last(self) -> Mask:
        return self._all.asks("won_last")

    def _whose_wounds_count(self, a: Index, b: Index) -> list[Mask]:
        """Return, for A and for B, the pairs in which he can fight on wounded, and some kit asks about that."""
        asks_of_himself, asks_of_his_foe = self._all.asks("wounded"), self._all.asks("foe_wounded")
        can_fight_on = self._all.stat("wounds") > 1
        return [can_fight_on[me] & (asks_of_himself[me] | asks_of_his_foe[foe]) for me, foe in ((a, b), (b, a))]

    def families(self, a: Index, b: Index) -> list[Number | Truth]:
        """Return what `_memory` depends on, since the pairs of one solver must have the same states.

        Among many pairs it also pays to part those to whom a wound makes no difference, as one roll serves them.
        """
        reach = self._all.stat("reach")
        numbers: list[Number | Truth] = [np.sign(reach[a] - reach[b]) if self.terms.rules.crowding else 0]
        if "won_last" in self._asked:
            numbers += [self._asks_won_last[a], self._asks_won_last[b]]
        if self._remembers_wounds and a.size >= _WORTH_PARTING:
            numbers += self._whose_wounds_count(a, b)
        return numbers

    def pairs_at_once(self) -> int:
        return _PAIRS_AT_ONCE

    def _memory(self, a: int, b: int) -> Memory:
        won_last = False, False
        if "won_last" in self._asked:
            won_last = bool(self._asks_won_last[a]), bool(self._asks_won_last[b])
        a_reach, b_reach = self.fighters[a].reach, self.fighters[b].reach
        if not self.terms.rules.crowding or a_reach == b_reach:
            return Memory(self._remembers_wounds, won_last, shorter=None)
        return Memory(self._remembers_wounds, won_last, shorter=A if a_reach < b_reach else B)

    def fingerprint(self, a: Index, b: Index) -> str:
        """Return a digest of what is rolled in round 1."""
        fighters = self._all.pick(a), self._all.pick(b)
        numbers: list[Number | Truth] = []
        for attack in rules.attacks(fighters, (FRESH, FRESH), Moment.of(self.terms.start, 1), self.terms):
            numbers += [*attack.dice, attack.wins_from]
            for blow in attack.blows or ():
                numbers += [blow.strength, blow.body, blow.protection]
        return hashlib.blake2b(np.array(np.broadcast_arrays(*numbers), "<i8").tobytes()).hexdigest()

    def _new_resolver(self, a: int, b: int) -> Callable[[Pair, Moment], simulate.Resolved]:
        return cache(partial(simulate.resolved, (self.fighters[a], self.fighters[b]), self._memory(a, b), self.terms))

    def never_wounds(self, a: int, b: int) -> list[int]:
        """Return the sides whose blows can do no harm in any pair of states, in any round."""
        start = self.terms.start
        harmless = {A, B}
        reached = Numbering([((FRESH, int(self.starts(B)[b, 1])), first_round(start))])
        for pair, number in reached.states:
            attacks, after_draw = self._resolver(a, b)(pair, self.simplest(Moment.of(start, number)))
            following = [after_draw]
            for side, attack in enumerate(attacks):
                following += [attack.after_win, attack.after_wound]
                if any(attack.harms):
                    harmless.discard(side)
            next_round = min(number + 1, 2)  # All rounds after the first are alike.
            reached.of((pair, next_round) for pair in following)
        return sorted(harmless)

    def solver(self, a: Index, b: Index) -> Solver:
        fighters = self._all.pick(a), self._all.pick(b)
        memory = self._memory(a[0], b[0])
        return solve.Solver(fighters, a.size, memory, self.terms, counts_dice=self.counts_dice).outcomes

    def roller(self, a: int, b: int, rng: np.random.Generator) -> Roller:
        wounds = int(self.fighters[a].wounds), int(self.fighters[b].wounds)
        return simulate.Fights(self._resolver(a, b), wounds, rng).exchange

    def tell(
        self, a: int, b: int, state: Sequence[int], now: Moment, names: tuple[str, str], rng: np.random.Generator
    ) -> tuple[list[int], list[str]]:
        narrator = narrate.Narrator((self.fighters[a], self.fighters[b]), names, self.terms, rng)
        return narrator.tell(state, now, self._memory(a, b))
