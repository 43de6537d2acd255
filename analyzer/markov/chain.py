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
from analyzer.markov.graph import Index, Mask, components, entries, order_of, reachable, starts_of

MOST_IN_A_CYCLE = 3000
"""States that can all lead to each other. They are solved as one dense matrix."""
_NEGLIGIBLE = 1e-30
_CHANCES_AT_ONCE = 500_000
"""It bounds the memory."""
_DENSE = 20_000
"""Up to this many entries, rows are added up soonest by a matrix product."""
_LONG_RUN = 8
"""Where more rows than this have the same label one after another, it pays to add those up first."""
_WORTH_A_CALL = 2000
"""Where more chances than this lead to a state, they are added up state by state, so that they stay in the cache."""


def summed(rows: Values, labels: Index, size: int) -> Values:
    """Return an array whose row k is the sum of the rows that are labelled k."""
    width = rows.shape[1]
    if width > 1 and size * labels.size <= _DENSE:
        product: Values = (labels == np.arange(size)[:, None]).astype(float) @ rows
        return product
    if width > 1:
        first_of_each_run = np.flatnonzero(np.diff(labels, prepend=-1))
        if _LONG_RUN * first_of_each_run.size < labels.size:
            rows, labels = np.add.reduceat(rows, first_of_each_run, axis=0), labels[first_of_each_run]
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


class _Edges(NamedTuple):
    source: Index
    target: Index
    row: Index

    def only(self, edges: Index) -> "_Edges":
        return _Edges(*(part.take(edges) for part in self))


class _Layout(NamedTuple):
    blocks: list[Index]
    """Each has the components of one size and height, which are solved together: (states of one, components).

    The highest comes first, so that each is entered only from those before it.
    """
    place: Index
    """By state, its place in its flattened block."""
    component: Index
    """By state."""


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

    @cached_property
    def can_end(self) -> Mask:
        """By state, whether some path leads to an absorbing one, in any chain of the batch."""
        return reachable(self.absorbing, self.target, self.source)

    def _layout(self, edges: _Edges) -> _Layout:
        """Sort the states into blocks, in an order in which each block can be solved from those before it."""
        component, height = components(self.size, edges.source, edges.target)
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

        blocks = []
        place = np.empty(self.size, np.intp)
        for first, stop in pairwise(state_bounds):
            component_size = sizes[order[first]]
            states = order[first:stop].reshape(-1, component_size).T
            place[states.ravel()] = np.arange(states.size)
            blocks.append(states)
        return _Layout(blocks, place, component)

    def _exits(self, component: Index) -> Values:
        """Return, by state, the chance of leaving its component."""
        exits = np.zeros((self.size, self.chances.shape[1]))
        at_once = max(_CHANCES_AT_ONCE // exits.shape[1], self.size)
        for first in range(0, self.source.size, at_once):
            source, target, row = (part[first : first + at_once] for part in (self.source, self.target, self.row))
            leaves = component.take(source) != component.take(target)
            exits += summed(self.chances.take(row[leaves], axis=0), source[leaves], self.size)
        return exits

    def _eliminated(self, states: Index, inner: _Edges, place: Index, exits: Values) -> Elimination:
        """Solve the cycles of one block's states, whose `inner` edges stay within a component.

        `exits` is by state: the chance of leaving its component.
        """
        component_size, component_count = states.shape
        from_row = place[inner.source] // component_count
        cells = from_row * states.size + place[inner.target]
        moves = summed(self.chances.take(inner.row, axis=0), cells, component_size * states.size)
        return Elimination(moves.reshape(component_size, component_size, component_count, -1), exits[states])

    def _flow(self, by_state: Values, edges: _Edges, place: Index, size: int) -> Values:
        """Return what comes along some edges to each place of a block. They are sorted by their targets."""
        width = by_state.shape[1]
        if width == 1 or edges.row.size * width < _WORTH_A_CALL * size:
            by_edge = by_state.take(edges.source, axis=0)
            by_edge *= self.chances.take(edges.row, axis=0)
            return summed(by_edge, place.take(edges.target), size)
        flow = np.zeros((size, width))
        firsts = np.flatnonzero(np.diff(edges.target, prepend=-1))
        bounds = pairwise([*firsts.tolist(), edges.row.size])
        for row, (first, stop) in zip(place[edges.target[firsts]].tolist(), bounds, strict=True):
            at_sources = by_state.take(edges.source[first:stop], axis=0)
            flow[row] = np.einsum("eb,eb->b", at_sources, self.chances.take(edges.row[first:stop], axis=0))
        return flow

    def to_the_end(self, *, timed: bool = True) -> Visits:
        """Follow the chain with no limit on its steps. Unless it is `timed`, `steps` is left at 0."""
        by_target = _Edges(self.source, self.target, self.row).only(order_of(self.target, self.size))
        edge_counts = np.bincount(by_target.target, minlength=self.size)
        first_edges = starts_of(edge_counts)
        blocks, place, component = self._layout(by_target)
        width = self.chances.shape[1]
        exits = self._exits(component)
        mean, steps = np.zeros((2, self.size, width))
        unfinished = np.zeros(width)
        for states in blocks:
            # Arrays of this shape are by (state of a component, component, batch).
            shape = *states.shape, width
            edges = by_target.only(entries(first_edges[states.ravel()], edge_counts[states.ravel()]))
            inner = np.flatnonzero(component.take(edges.source) == component.take(edges.target))
            cycles = self._eliminated(states, edges.only(inner), place, exits)
            goes_on = ~self.absorbing[states, None]

            # Nothing flows along the inner edges here, since the block's own states have no visits yet.
            arrivals = self._flow(mean, edges, place, states.size).reshape(shape)
            visits = cycles.visits(arrivals + self.start[states, None])
            mean[states] = visits
            # A component that is never left, and is no ending, holds for ever all the chance that comes to it.
            caught = cycles.stuck & goes_on
            if caught.any():
                unfinished += (visits * caught).sum((0, 1))
            if timed:
                # Steps flow along the edges as chances do, and each visit to a state that goes on adds one more.
                so_far = self._flow(steps, edges, place, states.size).reshape(shape)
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
