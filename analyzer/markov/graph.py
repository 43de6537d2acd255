"""The shape of a chain: finding its states, what can reach what, and its cycles."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Index = NDArray[np.intp]
Mask = NDArray[np.bool_]
State = TypeVar("State", bound=Hashable)

_FEW_EDGES = 5_000
"""Up to so many are followed sooner one by one than as arrays."""


class Numbering(dict[State, int]):
    """Numbers states as they are found: looking up a new one gives it the next number.

    To explore a chain, loop over `states` and look up each state's successors. The loop goes on to those that are new.
    """

    def __init__(self, first: Iterable[State] = ()) -> None:
        self.states = list(dict.fromkeys(first))
        super().__init__((state, number) for number, state in enumerate(self.states))

    def __missing__(self, state: State) -> int:
        number = self[state] = len(self.states)
        self.states.append(state)
        return number

    def of(self, states: Iterable[State]) -> Index:
        """Return the number of each state."""
        return np.array([self[state] for state in states], np.intp)


def reachable(marked: Mask, sources: Index, targets: Index) -> Mask:
    """Return what is marked, and all that it leads to. Swap `sources` and `targets` for all that leads to it."""
    marked = marked.copy()
    while True:
        new = targets[marked[sources] & ~marked[targets]]
        if not new.size:
            return marked
        marked[new] = True


def starts_of(sizes: Index) -> Index:
    """Return where each of some runs starts, when they are laid end to end. Sizes 2, 3, 1 give 0, 2, 5."""
    starts: Index = np.cumsum(sizes) - sizes
    return starts


def runs(firsts: Index, sizes: Index) -> tuple[Index, Index]:
    """Spell out some runs of consecutive entries, and return each entry's run and the entry itself.

    Runs that start at 10 and 20, of sizes 2 and 1, give the runs 0, 0, 1 and the entries 10, 11, 20.
    """
    run = np.repeat(np.arange(sizes.size), sizes)
    return run, np.arange(run.size) + (firsts - starts_of(sizes)).take(run)


def entries(firsts: Index, sizes: Index) -> Index:
    """Return just the entries of `runs`."""
    found: Index = np.repeat(firsts - starts_of(sizes), sizes)
    found += np.arange(found.size)
    return found


def places_among_equals(ascending: Index) -> Index:
    """Return 0 for the first of each run of equal numbers, 1 for the second, and so on."""
    return np.arange(ascending.size) - ascending.searchsorted(ascending)


class Components(NamedTuple):
    """Both are by state. States that can lead to each other are one strongly connected component."""

    component: Index
    height: Index
    """The most components that a path from here can go on to. Every edge between components leads to a lower one."""


def components(size: int, sources: Index, targets: Index) -> Components:
    """Find the components. In most large chains no state can come back once it is left, which is quick to see."""
    if sources.size > _FEW_EDGES:
        depth = depths(size, sources, targets, loops_count=False)
        if depth.min() >= 0:
            return Components(np.arange(size), depth)
    return _by_tarjan(size, sources, targets)


def _by_tarjan(size: int, sources: Index, targets: Index) -> Components:
    """Find the components by Tarjan's algorithm (1972).

    It keeps a stack of its own, since paths are longer than Python's calls may nest.
    """
    # State s has the successors from entry `firsts[s]` up to entry `firsts[s + 1]`.
    order = np.argsort(sources, kind="stable")
    firsts = sources[order].searchsorted(np.arange(size + 1)).tolist()
    successors = targets[order].tolist()

    unassigned: list[int] = []  # The states that are found, but whose component is not yet complete.
    found_at = [0] * size  # A state's place among those, from 1, or 0 until it is found.
    lowest = [0] * size  # The earliest of those places that it is known to lead back to.
    component = [-1] * size
    height = [0] * size
    for root in range(size):
        if found_at[root]:
            continue
        path = [(root, firsts[root])]  # Each is a state, and the edge at which to go on with it.
        while path:
            state, edge = path.pop()
            if not found_at[state]:
                unassigned.append(state)
                found_at[state] = lowest[state] = len(unassigned)
            for onward in range(edge, firsts[state + 1]):
                successor = successors[onward]
                if component[successor] >= 0:  # Its component is complete, and so lies below this one.
                    if height[successor] >= height[state]:
                        height[state] = height[successor] + 1
                elif found_at[successor]:  # It is still unassigned, so it leads back here: they share a component.
                    lowest[state] = min(lowest[state], lowest[successor])
                else:  # Visit the successor, and then come back to this same edge.
                    path += (state, onward), (successor, firsts[successor])
                    break
            else:  # All the state's edges have been followed.
                if lowest[state] == found_at[state]:  # It and all that were found after it are one component.
                    members = unassigned[found_at[state] - 1 :]
                    del unassigned[found_at[state] - 1 :]
                    highest = max(height[member] for member in members)
                    for member in members:
                        component[member], height[member] = state, highest
    return Components(np.array(component, np.intp), np.array(height, np.intp))


def cutting_cycles(candidates: Mask, sources: Index, targets: Index) -> Mask:
    """Mark a few of the candidates, so that every cycle passes one. Those are the junctions.

    While cycles are left, each component of them is cut at the candidate that most edges lead to.
    """
    junctions = np.zeros_like(candidates)
    states = np.arange(candidates.size)  # Those that may still lie on a cycle. The edges use their places here.
    while True:
        component, _ = components(states.size, sources, targets)
        on_cycle = component[sources] == component[targets]
        traffic = np.bincount(targets[on_cycle], minlength=states.size)  # By state: the edges of cycles into it.
        if not traffic.any():
            return junctions

        busiest_first = np.argsort(-traffic, kind="stable")[: np.count_nonzero(traffic)]
        busiest_first = busiest_first[candidates[states[busiest_first]]]
        _, first_of_each_component = np.unique(component[busiest_first], return_index=True)
        cut = busiest_first[first_of_each_component]
        junctions[states[cut]] = True

        # Go on with a smaller graph: the states that lay on a cycle and were not cut, numbered afresh.
        is_left = traffic > 0
        is_left[cut] = False
        edges_left = on_cycle & is_left[sources] & is_left[targets]
        if not edges_left.any():
            return junctions
        new_place = np.cumsum(is_left) - 1
        states, sources, targets = states[is_left], new_place[sources[edges_left]], new_place[targets[edges_left]]


def order_of(numbers: Index, below: int) -> Index:
    """Return the order that sorts some numbers from 0, with equal ones as they came.

    numpy sorts 16 bits by counting, which is far quicker than comparing. So longer numbers are sorted in two passes.
    """
    order = np.argsort(numbers.astype(np.uint16), kind="stable")
    if below <= 1 << 16:
        return order
    high_halves = (numbers >> 16).astype(np.uint16)
    return order.take(np.argsort(high_halves.take(order), kind="stable"))


def depths(size: int, sources: Index, targets: Index, *, loops_count: bool = True) -> Index:
    """Return the length of the longest path from each state, or -1 if it can reach a cycle (after Kahn, 1962).

    Unless `loops_count`, an edge from a state to itself is no part of a path or a cycle.
    """
    entering = np.bincount(targets, minlength=size)
    is_sorted = (targets[:-1] <= targets[1:]).all()
    first_entering, by_target = starts_of(entering), sources if is_sorted else sources.take(order_of(targets, size))
    unfinished = np.bincount(sources, minlength=size)  # By state: its edges that lead to a state with no depth yet.
    if not loops_count:
        unfinished -= np.bincount(sources[sources == targets], minlength=size)
    depth = np.full(size, -1, np.intp)
    ready, number = np.flatnonzero(unfinished == 0), 0
    while ready.size:
        depth[ready] = number
        before = by_target.take(entries(first_entering[ready], entering[ready]))
        if before.size > size // 4:  # It is then quicker to look at every state than at every edge again.
            finished = np.bincount(before, minlength=size)
            unfinished -= finished
            ready = np.flatnonzero((unfinished == 0) & (finished > 0))
        else:
            np.subtract.at(unfinished, before, 1)
            ready = np.unique(before[unfinished.take(before) == 0])
        number += 1
    return depth
