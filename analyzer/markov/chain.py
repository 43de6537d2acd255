"""Following a chain from its start: to the end, or step by step.

One `Chain` is a batch of chains with the same states and edges, but their own chances. The batch is the last axis.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from analyzer import budget
from analyzer.errors import TooBig
from analyzer.markov.elimination import Elimination, Values
from analyzer.markov.graph import Index, Mask, components, reachable

MOST_IN_A_CYCLE = 3000
"""States that can all lead to each other. They are solved as one dense matrix."""
_NEGLIGIBLE = 1e-30
_DENSE = 20_000
"""Up to this many entries, rows are added up soonest by a matrix product."""


def summed(rows: Values, labels: Index, size: int) -> Values:
    """Row k of the result is the sum of the rows that are labelled k."""
    width = rows.shape[1]
    if width > 1 and size * labels.size <= _DENSE:
        product: Values = (labels == np.arange(size)[:, None]).astype(float) @ rows
        return product
    cells = labels if width == 1 else (labels[:, None] * width + np.arange(width)).ravel()
    return np.bincount(cells, rows.ravel(), size * width).astype(float, copy=False).reshape(size, width)


class Visits(NamedTuple):
    """Each is shaped (states, batch), but for `unfinished`, which is shaped (batch)."""

    mean: Values
    """The steps taken from a state. For an absorbing one, the chance of ending there."""
    steps: Values
    """For an absorbing state: the steps before it, summed over the paths that end there, by their chances."""
    unfinished: Values
    """The chance of coming to no absorbing state."""


class _Block(NamedTuple):
    """Components that have the same size and height, and so are solved together."""

    states: Index
    """Shape (states of one component, components)."""
    entering: Index
    """The edges that come from other components."""
    inner: Index


@dataclass(frozen=True)
class Chain:
    """Edge k leads from state `source[k]` to `target[k]`, with the chances `chances[row[k]]`."""

    source: Index
    target: Index
    row: Index
    chances: Values
    absorbing: Mask
    start: Values
    """By state, the chance of starting there. It is the same throughout the batch."""

    @property
    def size(self) -> int:
        return self.absorbing.size

    def _chances_of(self, edges: Index) -> Values:
        return self.chances.take(self.row[edges], axis=0)

    @cached_property
    def can_end(self) -> Mask:
        """By state, whether some path leads to an absorbing one, in any chain of the batch."""
        return reachable(self.absorbing, self.target, self.source)

    def _blocks(self) -> tuple[list[_Block], Index, Mask]:
        """The highest first. Also each state's place in its block, and which edges stay within a component."""
        component, height = components(self.size, self.source, self.target)
        sizes = np.bincount(component)[component]
        if sizes.max() > MOST_IN_A_CYCLE:
            raise TooBig(f"{sizes.max():,} of its states can lead to each other, and the limit is {MOST_IN_A_CYCLE:,}")
        # Eliminating one state of a component updates up to its size squared entries.
        budget.spend(self.chances.shape[1] * float((sizes**2).sum()) / budget.ENTRIES_IN_A_CASE)
        order = np.lexsort((component, sizes, -height))
        opens_a_block = np.append(True, (np.diff(height[order]) != 0) | (np.diff(sizes[order]) != 0))
        block_of, place = np.empty((2, self.size), np.intp)
        block_of[order] = np.cumsum(opens_a_block) - 1

        stays = component[self.source] == component[self.target]
        kind = 2 * block_of[self.target] + stays
        edges = np.argsort(kind, kind="stable")
        ends = kind[edges].searchsorted(np.arange(2 * block_of.max() + 3)).tolist()
        blocks = []
        for number, (first, stop) in enumerate(pairwise([*np.flatnonzero(opens_a_block).tolist(), self.size])):
            states = order[first:stop].reshape(-1, sizes[order[first]]).T
            place[states.ravel()] = np.arange(states.size)
            entering, inner, stop = ends[2 * number : 2 * number + 3]
            blocks.append(_Block(states, edges[entering:inner], edges[inner:stop]))
        return blocks, place, stays

    def to_the_end(self, *, timed: bool = True) -> Visits:
        """With no limit on the steps. Unless it is `timed`, `steps` is left at 0."""
        blocks, place, stays = self._blocks()
        width = self.chances.shape[1]
        (leaving,) = (~stays).nonzero()
        exits = summed(self._chances_of(leaving), self.source[leaving], self.size)
        mean, steps, unfinished = np.zeros((self.size, width)), np.zeros((self.size, width)), np.zeros(width)
        for states, entering, inner in blocks:
            (size, count), shape = states.shape, (*states.shape, width)
            chances, sources, targets = self._chances_of(entering), self.source[entering], place[self.target[entering]]
            cells = place[self.source[inner]] // count * states.size + place[self.target[inner]]
            moves = summed(self._chances_of(inner), cells, size * states.size).reshape(size, *shape)
            cycles, goes_on = Elimination(moves, exits[states]), ~self.absorbing[states, None]

            arrivals = summed(mean.take(sources, axis=0) * chances, targets, states.size).reshape(shape)
            mean[states] = visits = cycles.visits(arrivals + self.start[states, None])
            if (caught := cycles.stuck & goes_on).any():
                unfinished += (visits * caught).sum((0, 1))
            if timed:
                so_far = summed(steps.take(sources, axis=0) * chances, targets, states.size).reshape(shape)
                steps[states] = cycles.visits(so_far + visits * goes_on)
        return Visits(mean, steps, unfinished)

    def step_by_step(self) -> Iterator[Values]:
        """The chance of arriving in each state with step 1, with step 2 and so on, while any chance is left."""
        here, chances = self.start[:, None], self.chances.take(self.row, axis=0)
        while here[~self.absorbing].sum(0).max() >= _NEGLIGIBLE:
            yield (here := summed(here.take(self.source, axis=0) * chances, self.target, self.size))

    def up_to(self, most_steps: int) -> Visits:
        here = np.repeat(self.start[:, None], self.chances.shape[1], axis=1)
        mean, steps, ended = np.zeros_like(here), np.zeros_like(here), self.absorbing[:, None]
        for number, following in zip(range(1, most_steps + 1), self.step_by_step(), strict=False):
            budget.spend(self.source.size * here.shape[1] / budget.ENTRIES_IN_A_CASE)
            mean += np.where(ended, following, here)
            steps += number * following
            here = following
        return Visits(mean, steps, here[~self.absorbing].sum(0))

    def follow(self, most_steps: int | None, *, timed: bool = True) -> Visits:
        return self.to_the_end(timed=timed) if most_steps is None else self.up_to(most_steps)

    def endings_by_step(self, kinds: Values, most_steps: int, enough: float) -> Values:
        """For a batch of one, shaped (kinds, steps): the chance that each step ends it in each kind of state.

        `kinds` marks the states of each, and is shaped (kinds, states). It stops once the chances add up to `enough`.
        """
        found, total = [], 0.0
        for _, here in zip(range(most_steps), self.step_by_step(), strict=False):
            found.append(kinds @ here[:, 0])
            if (total := total + found[-1].sum()) >= enough:
                break
        return np.array(found).T
