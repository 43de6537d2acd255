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
from analyzer.markov.graph import Index, Mask, components, cutting_cycles, places_among_equals, reachable


class Stages(NamedTuple):
    """The stages of states that are sorted by stage."""

    junctions: int
    """How many junctions there are. They come first."""
    inner: list[slice]
    """The rest of the core."""
    outer: list[slice]

    @property
    def core(self) -> slice:
        return slice(0, self.inner[-1].stop if self.inner else self.junctions)


def stages_of(candidates: Mask, sources: Index, targets: Index) -> tuple[Index, Stages]:
    """Return an order of the states, and its stages. Every cycle must pass one of the `candidates` for a junction."""
    size = candidates.size
    sources, targets = np.divmod(np.unique(sources * size + targets), size)  # Each edge once.
    junctions = cutting_cycles(candidates, sources, targets)
    core = reachable(junctions, sources, targets)

    # With the junctions taken out there are no cycles, so a state's height says how late its stage must come.
    within = ~junctions[sources] & ~junctions[targets] & (core[sources] == core[targets])
    height = components(size, sources[within], targets[within]).height
    stage = np.where(core, height, size + height)
    stage[junctions] = -1

    order = np.argsort(stage, kind="stable")
    bounds = [0, *(np.flatnonzero(np.diff(stage[order])) + 1).tolist(), size]
    junction_count, core_size = int(junctions.sum()), int(core.sum())
    stages = [slice(start, stop) for start, stop in pairwise(bounds) if start >= junction_count]
    inner = [stage for stage in stages if stage.start < core_size]
    return order, Stages(junction_count, inner, stages[len(inner) :])


class Decisions:
    def __init__(self, stages: Stages, moves: Index, targets: Index, chances: Values, leaves: Values) -> None:
        """Edge k belongs to `moves[k]`, which ascend. `leaves` is by move: the chance of taking none of its edges."""
        self.stages, self.leaves = stages, leaves
        place = places_among_equals(moves)
        self.chances = np.zeros((place.max(initial=0) + 1, leaves.size))
        """By (edge, move), as are the targets. A move with fewer edges repeats one, at no chance."""
        self.chances[place, moves] = chances
        self.targets = np.zeros(self.chances.shape, np.intp)
        self.targets[:, moves] = targets
        self.targets[place, moves] = targets

    def values(self, taken: Index, gains: Values, endless: float = 0.0) -> tuple[Values, Mask]:
        """Return the mean total that is gained from each state on, and by policy whether it can go round for ever.

        `taken` is the move by (state, policy), and `gains` is what those gain at once, by (state, policy, quantity).
        They cover either the core or every state. Going round for ever is worth `endless`.
        """
        size, policies, quantities = gains.shape
        core, junction_count = self.stages.core, self.stages.junctions
        # Both are by (edge, state, policy). A place is a row of any array whose (state, policy) axes are flattened.
        chances = self.chances.take(taken, 1)
        places = (self.targets * policies).take(taken, 1) + np.arange(policies)

        def onward(values: Values, stage: slice) -> Values:
            """Return, for the states of a stage, the mean of the values of the states that they lead to."""
            at_targets = values.reshape(-1, values.shape[2]).take(places[:, stage], axis=0)
            means: Values = np.einsum("esp,espq->spq", chances[:, stage], at_targets)
            return means

        # 1. Follow each state of the core as far as a junction. The last axis of `paths` has three parts: the chance
        # of coming to each junction, the chance of leaving first, and what is gained on the way.
        to_junction, leaves_first = slice(0, junction_count), slice(junction_count, junction_count + 1)
        gained = slice(junction_count + 1, None)
        paths = np.zeros((core.stop, policies, junction_count + 1 + quantities))
        paths[..., leaves_first] = self.leaves.take(taken[core])[..., None]
        paths[..., gained] = gains[core]
        from_junctions = paths[:junction_count].copy()
        # A path that comes to a junction stops there, so the junctions' own moves are put aside until the end.
        paths[:junction_count] = np.eye(junction_count, paths.shape[2])[:, None]
        for stage in self.stages.inner:
            paths[stage] += onward(paths, stage)
        from_junctions += onward(paths, slice(0, junction_count))

        # 2. Solve for the junctions.
        leaves, gathered = from_junctions[..., leaves_first], from_junctions[..., gained]
        junctions = Elimination(from_junctions[..., to_junction].swapaxes(1, 2).copy(), leaves[..., 0].copy())
        if junctions.stuck.any():  # Where a policy never leaves, `endless` takes the place of all that it gains.
            can_leave = junctions.values(leaves) > 0
            gathered = np.where(can_leave, gathered, endless * junctions.stuck[..., None])
        at_junctions = junctions.values(gathered)

        # 3. The rest follows from the junctions, stage by stage.
        values = gains.copy()
        # For each policy this is a matrix product: (state, junction) times (junction, quantity).
        beyond = paths[..., to_junction].swapaxes(0, 1) @ at_junctions.swapaxes(0, 1)
        values[core] = paths[..., gained] + beyond.swapaxes(0, 1)
        if size > core.stop:
            for stage in self.stages.outer:
                values[stage] += onward(values, stage)
        return values, np.asarray(junctions.stuck.any(0))
