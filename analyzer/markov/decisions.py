"""A Markov decision process with few cycles, evaluated under many policies at once.

In each state one of its *moves* is taken. A move leads to other states, or *leaves* the process.

A few states, the *junctions*, cut every cycle: they are a feedback vertex set. The rest falls into *stages*, whose
moves lead only to junctions and to earlier stages. So one pass through the stages says where each state leads, and
only the junctions need eliminating. The *core* is the junctions and the stages that they can reach.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from analyzer.markov.elimination import Elimination, Values
from analyzer.markov.graph import Index, Mask, components, places_among_equals, reachable


class Stages(NamedTuple):
    """Runs of states."""

    junctions: int
    """How many come first."""
    inner: list[slice]
    """The rest of the core."""
    outer: list[slice]

    @property
    def core(self) -> slice:
        return slice(0, self.inner[-1].stop if self.inner else self.junctions)


def _junctions(candidates: Mask, sources: Index, targets: Index) -> Mask:
    """While cycles are left, cut each component of them at the candidate that most edges lead to."""
    junctions, states = np.zeros_like(candidates), np.arange(candidates.size)
    while True:
        component, _ = components(states.size, sources, targets)
        on_cycle = component[sources] == component[targets]
        traffic = np.bincount(targets[on_cycle], minlength=states.size)
        if not traffic.any():
            return junctions
        busiest_first = np.argsort(-traffic, kind="stable")[: np.count_nonzero(traffic)]
        busiest_first = busiest_first[candidates[states[busiest_first]]]
        cut = busiest_first[np.unique(component[busiest_first], return_index=True)[1]]
        junctions[states[cut]], traffic[cut] = True, 0
        left, number = on_cycle & (traffic[sources] > 0) & (traffic[targets] > 0), np.cumsum(traffic > 0) - 1
        if not left.any():
            return junctions
        states, sources, targets = states[traffic > 0], number[sources[left]], number[targets[left]]


def stages_of(candidates: Mask, sources: Index, targets: Index) -> tuple[Index, Stages]:
    """An order of the states, and its stages. Every cycle must pass one of the `candidates` for a junction."""
    size = candidates.size
    sources, targets = np.divmod(np.unique(sources * size + targets), size)
    junctions = _junctions(candidates, sources, targets)
    core = reachable(junctions, sources, targets)
    within = ~junctions[sources] & ~junctions[targets] & (core[sources] == core[targets])
    height = components(size, sources[within], targets[within]).height
    stage = np.where(junctions, -1, np.where(core, height, size + height))

    order = np.argsort(stage, kind="stable")
    ends = [0, *(np.flatnonzero(np.diff(stage[order])) + 1).tolist(), size]
    count, core_size = int(junctions.sum()), int(core.sum())
    stages = [slice(start, stop) for start, stop in pairwise(ends) if start >= count]
    inner = [stage for stage in stages if stage.start < core_size]
    return order, Stages(count, inner, stages[len(inner) :])


class Decisions:
    def __init__(self, stages: Stages, moves: Index, targets: Index, chances: Values, leaves: Values) -> None:
        """Edge k belongs to `moves[k]`, which ascend. `leaves` is by move: the chance of taking none of its edges."""
        self.stages, self.leaves, place = stages, leaves, places_among_equals(moves)
        self.chances = np.zeros((place.max(initial=0) + 1, leaves.size))
        """By (edge, move), as are the targets. A move with fewer edges repeats one, at no chance."""
        self.targets = np.zeros(self.chances.shape, np.intp)
        self.targets[:, moves] = targets
        self.chances[place, moves], self.targets[place, moves] = chances, targets

    def values(self, taken: Index, gains: Values, endless: float = 0.0) -> tuple[Values, Mask]:
        """The mean total that is gained from each state on, and by policy whether it can go round for ever.

        `taken` is the move by (state, policy), and `gains` is what those gain at once, by (state, policy, quantity).
        They cover either the core or every state. Going round for ever is worth `endless`.
        """
        stages, (size, width, quantities) = self.stages, gains.shape
        core, count = stages.core, stages.junctions
        chances, places = self.chances.take(taken, 1), (self.targets * width).take(taken, 1) + np.arange(width)

        def onward(values: Values, stage: slice) -> Values:
            targets = values.reshape(-1, values.shape[2]).take(places[:, stage], axis=0)
            means: Values = np.einsum("esp,espq->spq", chances[:, stage], targets)
            return means

        # 1. Follow each state of the core as far as a junction: which it reaches, whether it leaves, what it gains.
        paths = np.zeros((core.stop, width, count + 1 + quantities))
        paths[..., count], paths[..., count + 1 :] = self.leaves.take(taken[core]), gains[core]
        from_junctions = paths[:count].copy()
        paths[:count] = np.eye(count, paths.shape[2])[:, None]
        for stage in stages.inner:
            paths[stage] += onward(paths, stage)
        from_junctions += onward(paths, slice(0, count))

        # 2. Solve for the junctions.
        leaves, gathered = from_junctions[..., count : count + 1], from_junctions[..., count + 1 :]
        junctions = Elimination(from_junctions[..., :count].swapaxes(1, 2).copy(), leaves[..., 0].copy())
        if junctions.stuck.any():
            gathered = np.where(junctions.values(leaves) > 0, gathered, endless * junctions.stuck[..., None])
        at_junctions = junctions.values(gathered)

        # 3. The rest follows from the junctions, stage by stage.
        values = gains.copy()
        beyond = paths[..., :count].swapaxes(0, 1) @ at_junctions.swapaxes(0, 1)
        values[core] = paths[..., count + 1 :] + beyond.swapaxes(0, 1)
        for stage in stages.outer if size > core.stop else ():
            values[stage] += onward(values, stage)
        return values, np.asarray(junctions.stuck.any(0))
