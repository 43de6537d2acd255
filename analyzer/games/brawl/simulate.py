"""Millions of brawls at a time.

An array of packed fights (`packing.py`) takes a few steps (`stepper.py`). Those that are over are then collected, and
new fights take their places, so the array stays full and fits the processor's cache.
"""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.sampler import AnySampler, sampler
from analyzer.games.brawl.graph import BLACKOUT, Graph, Index
from analyzer.games.brawl.packing import CRITICALS, MOST_CRITICALS, Fights, tidied
from analyzer.games.brawl.stalemates import Stalemates
from analyzer.games.brawl.stepper import Stepper
from analyzer.games.length import LONG_FIGHT, MOST_ROUNDS, too_long
from analyzer.model.columns import Counts

_WIDTH = 32_000
"""Fights in play at once."""
_SAMPLED = 32
"""One in so many is looked at, to see whether they last too long."""
_STEPS = 3
"""Between collections."""
_COLLECTIONS = (MOST_CRITICALS - 1) // _STEPS
"""Between tallies, when the counts of criticals are tidied too."""


def _count(marked: NDArray[Any]) -> int:
    return int(np.count_nonzero(marked))


class _Tally:
    def __init__(self, stepper: Stepper, rounds: int) -> None:
        self._layout, self._blackout_node = stepper.layout, stepper.blackout_node
        self._can_black_out = bool((stepper.steps.after == BLACKOUT).any())
        self._events: Counter[str] = Counter()
        self._victories = np.zeros((rounds + 1, 2, max(self._layout.hp) + 1), np.int64)
        """By round, winner and his hit points left. Round 0 takes the fights with no winner."""
        self._last_round = 0

    def add(self, fights: Fights) -> Fights:
        """Count the fights that are over. Return the others, which hit a spare bucket."""
        layout = self._layout
        # Narrow numbers are quicker to work on. Each damage is read with its flag.
        (damage_a, span_a), (damage_b, span_b) = (
            ((fights >> field.shift).astype(np.uint16) & (2 * field.span - 1), field.span) for field in layout.damage
        )
        b_won, a_won = damage_a >= span_a, damage_b >= span_b
        (no_winner,) = (a_won == b_won).nonzero()
        spare, undecided = no_winner[a_won[no_winner]], no_winner[~a_won[no_winner]]
        a_won[spare] = b_won[spare] = False

        rounds = (layout.half_turns(fights) + 3) >> 2
        left = (span_a - damage_a) * a_won + (span_b - damage_b) * b_won
        rounds[no_winner] = 0
        places = (2 * rounds + b_won) * np.int32(self._victories.shape[2]) + left
        np.add.at(self._victories.ravel(), places.astype(np.intp), 1)
        self._last_round = max(self._last_round, int(rounds.max(initial=0)))

        criticals = fights.astype(np.uint8)
        criticals[spare] = 0
        self._events.update(
            undecided=undecided.size,
            time_up=_count(fights[undecided] & layout.clock.flag),
            a_crit=_count(criticals & CRITICALS[0]),
            b_crit=_count(criticals & CRITICALS[1]),
        )
        if self._can_black_out:
            blackout = (fights & layout.node.mask) == layout.node.put(self._blackout_node)
            self._events.update(a_choke=_count(a_won & blackout), b_choke=_count(b_won & blackout))
        unfinished: Fights = fights[spare]
        return unfinished

    @property
    def out_of_time(self) -> int:
        return self._events["time_up"]

    def counts(self) -> Counts:
        self._victories[0] = 0
        events, histograms = {"undecided": self._events["undecided"]}, {}
        for number, side in enumerate("ab"):
            won = self._victories[: self._last_round + 1, number, : self._layout.hp[number] + 1]
            victories, chokes = int(won.sum()), self._events[f"{side}_choke"]
            events[f"{side}_victory"] = victories
            events[f"{side}_ko"], events[f"{side}_choke"] = victories - chokes, chokes
            events[f"{side}_crit"] = self._events[f"{side}_crit"]
            histograms[f"{side}_rounds"] = np.trim_zeros(won.sum(1), "b")
            histograms[f"{side}_left"] = won.sum(0)
        return Counts(events, histograms)


class _Queue:
    """The fights that wait for a place in the array. New ones roll for initiative a block at a time."""

    def __init__(self, starts: Fights, order: AnySampler, rng: np.random.Generator, trials: int) -> None:
        self._starts, self._order, self._rng = starts, order, rng
        self._unstarted = trials
        self._waiting: Fights = np.empty(0, np.int64)

    def put(self, fights: Fights) -> None:
        self._waiting = np.concatenate([fights, self._waiting])

    def take(self, wanted: int) -> Fights:
        """Fewer than wanted, once the trials run out."""
        if self._waiting.size < wanted and self._unstarted:
            size = min(self._unstarted, 2 * _WIDTH)
            a_first, b_first = self._starts
            waiting = np.empty(self._waiting.size + size, np.int64)
            waiting[size:] = self._waiting
            np.multiply(self._order.draw(self._rng, size), b_first - a_first, out=waiting[:size])
            waiting[:size] += a_first
            self._waiting = waiting
            self._unstarted -= size
        taken, self._waiting = self._waiting[:wanted], self._waiting[wanted:]
        return taken

    def refill(self, fights: Fights, places: Index) -> Fights:
        """The fights, with those in these places replaced, or else dropped."""
        new = self.take(places.size)
        fights[places[: new.size]] = new
        return fights if new.size == places.size else np.delete(fights, places[new.size :])


class Simulator:
    def __init__(self, graph: Graph, max_rounds: int | None) -> None:
        self._limited, self._rounds = max_rounds is not None, max_rounds or MOST_ROUNDS
        self._stepper = Stepper(graph, self._rounds)
        self._stalemates = Stalemates(graph, self._stepper)
        self._order = sampler(graph.start_chances)

    def run(self, rng: np.random.Generator, trials: int) -> Counts:
        stepper, layout = self._stepper, self._stepper.layout
        queue, tally = _Queue(layout.start([0, 1]), self._order, rng, trials), _Tally(stepper, self._rounds)
        scratch = np.empty((2, _WIDTH), np.int64)
        fights = queue.take(_WIDTH)
        while fights.size:
            collected = []
            for _ in range(_COLLECTIONS):
                for _ in range(_STEPS):
                    stepper.step(fights, rng, scratch)
                (over,) = (np.bitwise_and(fights, layout.over, out=scratch[0, : fights.size]) != 0).nonzero()
                collected.append(fights.take(over))
                fights = queue.refill(fights, over)
                if not fights.size:
                    break
            stuck = self._stalemates.among(tidied(fights))
            collected.append(fights[stuck])
            fights = queue.refill(fights, stuck)

            spare = tally.add(np.concatenate(collected))
            queue.put(stepper.finish_step(spare, rng))
            if not self._limited:
                long_fights = _count(layout.half_turns(fights[::_SAMPLED]) > 4 * LONG_FIGHT) * _SAMPLED
                if tally.out_of_time or 3 * long_fights > min(trials, _WIDTH) + _SAMPLED:
                    raise too_long()
            if fights.size < _WIDTH:
                fights = np.concatenate([fights, queue.take(_WIDTH - fights.size)])
        return tally.counts()
