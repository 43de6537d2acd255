"""The shape of a chain: finding its states, what can reach what, and its cycles."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Index = NDArray[np.intp]
Mask = NDArray[np.bool_]
State = TypeVar("State", bound=Hashable)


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
        return np.array([self[state] for state in states], np.intp)

    def of_array(self, states: NDArray[Any]) -> Index:
        """The same for states that are whole numbers, many of them alike."""
        distinct, which = np.unique(states, return_inverse=True)
        return self.of(distinct.tolist()).take(which)


def reachable(marked: Mask, sources: Index, targets: Index) -> Mask:
    """What is marked, and all that it leads to. Swap `sources` and `targets` for all that leads to it."""
    marked = marked.copy()
    while (new := targets[marked[sources] & ~marked[targets]]).size:
        marked[new] = True
    return marked


def runs(firsts: Index, sizes: Index) -> tuple[Index, Index]:
    """For each entry of some runs of consecutive entries: the number of its run, and the entry."""
    run = np.repeat(np.arange(sizes.size), sizes)
    return run, np.arange(run.size) + (firsts - (np.cumsum(sizes) - sizes)).take(run)


def places_among_equals(ascending: Index) -> Index:
    """0 for the first of each run of equal numbers, 1 for the second, and so on."""
    return np.arange(ascending.size) - ascending.searchsorted(ascending)


class Components(NamedTuple):
    """Both are by state. States that can lead to each other are one strongly connected component."""

    component: Index
    height: Index
    """The most components that a path from here can go on to. Every edge between components leads to a lower one."""


def components(size: int, sources: Index, targets: Index) -> Components:
    """Tarjan's algorithm (1972), with a stack of its own, since paths are longer than Python's calls may nest."""
    order = np.argsort(sources, kind="stable")
    firsts, successors = sources[order].searchsorted(np.arange(size + 1)).tolist(), targets[order].tolist()
    found_at, lowest, component, height = [0] * size, [0] * size, [-1] * size, [0] * size
    unassigned: list[int] = []
    for root in range(size):
        path = [] if found_at[root] else [(root, firsts[root])]
        while path:
            state, edge = path.pop()
            if not found_at[state]:
                unassigned.append(state)
                found_at[state] = lowest[state] = len(unassigned)
            for onward in range(edge, firsts[state + 1]):
                successor = successors[onward]
                if component[successor] >= 0:
                    if height[successor] >= height[state]:
                        height[state] = height[successor] + 1
                elif found_at[successor]:
                    lowest[state] = min(lowest[state], lowest[successor])
                else:
                    path += (state, onward), (successor, firsts[successor])
                    break
            else:
                if lowest[state] == found_at[state]:
                    members = unassigned[found_at[state] - 1 :]
                    del unassigned[found_at[state] - 1 :]
                    highest = max(height[member] for member in members)
                    for member in members:
                        component[member], height[member] = state, highest
    return Components(np.array(component, np.intp), np.array(height, np.intp))
