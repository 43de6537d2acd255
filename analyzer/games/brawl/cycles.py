"""Solving one rung: the linear system of its harmless branches."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from analyzer.games.brawl.graph import Graph, Index, spread
from analyzer.games.brawl.ladder import Values


class Stage(NamedTuple):
    situations: slice
    moves: slice


def staged(graph: Graph) -> tuple[Graph, list[Stage]]:
    """Reorder the graph into stages, whose harmless branches lead only into earlier stages.

    The exception is the first stage, the core, which holds every cycle. It is the smaller part: only a blow winds
    a fighter, so no cycle passes through a winded one.
    """
    sources, targets = graph.owner[graph.move[graph.harmless]], graph.after[graph.harmless]
    links = sparse.csr_array((np.ones(sources.size), (sources, targets)), (graph.size, graph.size))
    _, component = connected_components(links, connection="strong")
    core = spread(np.bincount(component)[component] > 1, sources, targets)
    level = np.where(core, 0, 1)
    outer = ~core[sources]
    while (level[sources[outer]] <= level[targets[outer]]).any():
        np.maximum.at(level, sources[outer], level[targets[outer]] + 1)
    # Inside the core, late in a turn and late in a choke come first, which keeps its matrix nearly triangular.
    ap, loss = np.array([(now.ap, now.choke_loss) for now in graph.acting]).T
    order = np.lexsort((ap, graph.turn, graph.fresh, -loss, level))
    graph = graph.select(order, np.ones(graph.owner.size, bool))
    edges = np.searchsorted(level[order], np.arange(level.max() + 2)).tolist()
    first = graph.first_move.tolist()
    return graph, [Stage(slice(a, b), slice(first[a], first[b])) for a, b in pairwise(edges)]


class Links:
    """The harmless branches that are followed, as a matrix of moves by situations, cut into stages."""

    def __init__(self, graph: Graph, stages: list[Stage], followed: NDArray[np.bool_]) -> None:
        links = graph.harmless & followed
        shape = graph.owner.size, graph.size
        matrix = sparse.csr_array((graph.chance[links], (graph.move[links], graph.after[links])), shape)
        self.stages = stages
        self.core = matrix[stages[0].moves, stages[0].situations]
        self.outer = [matrix[stage.moves] for stage in stages[1:]]
        self.leaks: NDArray[np.bool_] = np.bincount(graph.move[~links], minlength=shape[0]) > 0
        """Whether a move has any other branch."""
        # The rows of identity less chances, so that a policy's system is just a choice of rows.
        moves = np.arange(self.core.shape[0])
        self.rows = sparse.csr_array((np.ones(moves.size), (moves, graph.owner[moves])), self.core.shape) - self.core


class Core:
    """The core's system for some cells, factorised. `taken` is the move by (situation, cell)."""

    def __init__(self, links: Links, taken: Index) -> None:
        size, self._cells = taken.shape
        self.stuck: NDArray[np.bool_] = np.zeros(taken.shape, bool)
        """Where the fight goes round for ever."""
        if not size:
            return
        moves = taken.T.ravel()
        system = links.rows[moves]
        lengths = np.diff(system.indptr)
        indices = system.indices + np.repeat(np.arange(moves.size, dtype=np.int32) // size * size, lengths)
        system = sparse.csr_array((system.data, indices.astype(np.int32), system.indptr), (moves.size, moves.size))
        count, component = connected_components(system, connection="strong")
        origin = np.repeat(component, lengths)
        has_exit = np.zeros(count, bool)
        has_exit[origin[origin != component[indices]]] = True
        has_exit[component[links.leaks[moves]]] = True
        if (stuck := ~has_exit[component]).any():
            system.data[np.repeat(stuck, lengths) & (system.data < 0)] = 0
            self.stuck = stuck.reshape(self._cells, size).T
        self._factors: Any = splu(system.T, permc_spec="NATURAL", diag_pivot_thresh=0, relax=1, panel_size=1)

    def solve(self, gains: Values, endless: Values | float = 0.0) -> Values:
        """From gains to values, both (situations, cells, quantities). A stuck fight is worth `endless`."""
        if not gains.size:
            return gains
        size, cells, quantities = gains.shape
        gains = np.where(self.stuck[..., None], endless, gains)
        if self._cells != cells:  # One policy serves every cell.
            values: Values = self._factors.solve(gains.reshape(size, -1), trans="T")
            return values.reshape(gains.shape)
        values = self._factors.solve(gains.transpose(1, 0, 2).reshape(-1, quantities), trans="T")
        return np.asarray(values).reshape(cells, size, quantities).transpose(1, 0, 2)


def through(matrix: sparse.csr_array, values: Values) -> Values:
    """A matrix of moves by situations, applied to values of the shape (situations, cells, ...)."""
    product: Values = matrix @ values.reshape(len(values), -1)
    return product.reshape(matrix.shape[0], *values.shape[1:])
