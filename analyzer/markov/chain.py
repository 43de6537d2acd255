"""Following a chain from its start: to the end, or step by step.

One `Chain` is a batch of chains with the same states and edges, but their own chances. The batch is the last axis.

States that can all lead to each other are a *component*. Its *height* is the most components that a path from it can
go on to. A chain ends when it comes to an *absorbing* state.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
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
    """Return an array whose row k is the sum of the rows that are labelled k."""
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
    """The edges that stay within one of its components."""


class _Layout(NamedTuple):
    blocks: list[_Block]
    """The highest first, so that each is entered only from those before it."""
    place: Index
    """By state, its place in the flattened `states` of its block."""
    leaving: Index
    """The edges that lead from one component to another."""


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

    def _layout(self) -> _Layout:
        """Sort the states into blocks, in an order in which each block can be solved from those before it."""
        component, height = components(self.size, self.source, self.target)
        sizes = np.bincount(component)[component]
        if sizes.max() > MOST_IN_A_CYCLE:
            raise TooBig(f"{sizes.max():,} of its states can lead to each other, and the limit is {MOST_IN_A_CYCLE:,}")
        # Eliminating one state of a component updates up to its size squared entries.
        budget.spend(self.chances.shape[1] * float((sizes**2).sum()) / budget.ENTRIES_IN_A_CASE)

        # Sort the states by height and size. A new block opens wherever either changes.
        order = np.lexsort((component, sizes, -height))
        changes = (np.diff(height[order]) != 0) | (np.diff(sizes[order]) != 0)
        opens_a_block = np.append(True, changes)
        state_bounds = [*np.flatnonzero(opens_a_block).tolist(), self.size]
        block_of = np.empty(self.size, np.intp)
        block_of[order] = np.cumsum(opens_a_block) - 1

        # Sort the edges by the block that they lead to, with those that enter it before those that stay inside.
        stays = component[self.source] == component[self.target]
        # Block k has group 2k, of the edges that enter it, and group 2k + 1, of those that stay.
        edge_group = 2 * block_of[self.target] + stays
        edges = np.argsort(edge_group, kind="stable")
        edge_bounds = edge_group[edges].searchsorted(np.arange(2 * len(state_bounds) - 1)).tolist()

        blocks = []
        place = np.empty(self.size, np.intp)
        for number, (first, stop) in enumerate(pairwise(state_bounds)):
            component_size = sizes[order[first]]
            states = order[first:stop].reshape(-1, component_size).T
            place[states.ravel()] = np.arange(states.size)
            first_entering, first_inner, after_inner = edge_bounds[2 * number : 2 * number + 3]
            blocks.append(_Block(states, edges[first_entering:first_inner], edges[first_inner:after_inner]))
        return _Layout(blocks, place, np.flatnonzero(~stays))

    def _eliminated(self, block: _Block, place: Index, exits: Values) -> Elimination:
        """Solve the cycles of one block. `exits` is by state: the chance of leaving its component."""
        component_size, component_count = block.states.shape
        from_row = place[self.source[block.inner]] // component_count
        cells = from_row * block.states.size + place[self.target[block.inner]]
        moves = summed(self._chances_of(block.inner), cells, component_size * block.states.size)
        return Elimination(moves.reshape(component_size, component_size, component_count, -1), exits[block.states])

    def to_the_end(self, *, timed: bool = True) -> Visits:
        """Follow the chain with no limit on its steps. Unless it is `timed`, `steps` is left at 0."""
        blocks, place, leaving = self._layout()
        width = self.chances.shape[1]
        exits = summed(self._chances_of(leaving), self.source[leaving], self.size)
        mean, steps = np.zeros((2, self.size, width))
        unfinished = np.zeros(width)
        for block in blocks:
            # Arrays of this shape are by (state of a component, component, batch).
            states, shape = block.states, (*block.states.shape, width)
            cycles = self._eliminated(block, place, exits)
            goes_on = ~self.absorbing[states, None]
            chances = self._chances_of(block.entering)
            sources, targets = self.source[block.entering], place[self.target[block.entering]]

            arrivals = summed(mean.take(sources, axis=0) * chances, targets, states.size).reshape(shape)
            visits = cycles.visits(arrivals + self.start[states, None])
            mean[states] = visits
            # A component that is never left, and is no ending, holds for ever all the chance that comes to it.
            caught = cycles.stuck & goes_on
            if caught.any():
                unfinished += (visits * caught).sum((0, 1))
            if timed:
                # Steps flow along the edges as chances do, and each visit to a state that goes on adds one more.
                so_far = summed(steps.take(sources, axis=0) * chances, targets, states.size).reshape(shape)
                steps[states] = cycles.visits(so_far + visits * goes_on)
        return Visits(mean, steps, unfinished)

    def step_by_step(self) -> Iterator[Values]:
        """Yield the chance of arriving in each state with step 1, with step 2 and so on, while any chance is left."""
        here, chances = self.start[:, None], self.chances.take(self.row, axis=0)
        while here[~self.absorbing].sum(0).max() >= _NEGLIGIBLE:
            budget.spend(chances.size / budget.ENTRIES_IN_A_CASE)
            here = summed(here.take(self.source, axis=0) * chances, self.target, self.size)
            yield here

    def up_to(self, most_steps: int) -> Visits:
        """Follow the chain for so many steps at most."""
        here = np.repeat(self.start[:, None], self.chances.shape[1], axis=1)
        mean, steps = np.zeros_like(here), np.zeros_like(here)
        for number, following in enumerate(islice(self.step_by_step(), most_steps), start=1):
            mean += np.where(self.absorbing[:, None], following, here)
            steps += number * following
            here = following
        return Visits(mean, steps, here[~self.absorbing].sum(0))

    def follow(self, most_steps: int | None, *, timed: bool = True) -> Visits:
        return self.to_the_end(timed=timed) if most_steps is None else self.up_to(most_steps)

    def endings_by_step(self, kinds: Values, most_steps: int, enough: float) -> Values:
        """Return, for a batch of one, the chance that each step ends it in each kind of state: (kinds, steps).

        `kinds` marks the states of each, and is shaped (kinds, states). It stops once the chances add up to `enough`.
        """
        by_step, total = [], 0.0
        for here in islice(self.step_by_step(), most_steps):
            by_step.append(kinds @ here[:, 0])
            total += by_step[-1].sum()
            if total >= enough:
                break
        return np.array(by_step).T
