"""The order in which a game's nodes are solved: from the end of the game back.

At a *node* A picks a row and B a column, and that *cell* leads on by its *edges* of chance. The graph puts each node in
a *group*. A node's *lead* is A's chance of victory less B's, and its *delay* is the rounds still to come.

Groups that can lead to each other are one *component*. A *level* is some components of which none leads to another, so
that they are solved together, once all the lower levels are. Within a component a few nodes, the *junctions*, cut every
cycle. Given a value for each junction, the other nodes follow one *stage* after another.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer import budget
from analyzer.errors import TooBig
from analyzer.markov.chain import MOST_IN_A_CYCLE
from analyzer.markov.elimination import Elimination, Values
from analyzer.markov.game_graph import DELAY, LEAD, GameGraph
from analyzer.markov.graph import Index, Mask, components, cutting_cycles, depths, places_among_equals, runs, starts_of

LEAVES, ESTIMATE, _TO_JUNCTIONS = 2, 3, slice(4, None)
"""After LEAD and DELAY, the other columns of a level's table."""
_MOST_ENTRIES = 100_000_000
_NARROW = 24
"""`np.add.reduceat` is slow on a table with more columns than this."""


def _at_sources(graph: GameGraph, by_node: NDArray[np.int32]) -> NDArray[np.int32]:
    """Return, for each edge, a number of the node that it comes from. Narrow numbers halve the memory."""
    return np.repeat(by_node[: graph.size], np.add.reduceat(graph.edge_counts, graph.first_cell))


def _components_of_groups(graph: GameGraph) -> tuple[NDArray[np.int32], Index]:
    """Return each node's component and its level. The endings come last, and are a component of their own."""
    groups = int(graph.group.max()) + 2
    group = np.append(graph.group, np.full(len(graph.endings), groups - 1)).astype(np.int32)
    from_group, to_group = _at_sources(graph, group), group.take(graph.target)
    crosses = from_group != to_group
    links = np.sort(from_group[crosses].astype(np.int64) * groups + to_group[crosses])
    links = links[np.diff(links, prepend=-1) != 0]
    sources, targets = (ends.astype(np.intp) for ends in np.divmod(links, groups))
    component, level = components(groups, sources, targets)
    return component.astype(np.int32).take(group), level.take(graph.group)


class Layout(NamedTuple):
    """Each is by node, and the first also by ending."""

    component: NDArray[np.int32]
    level: Index
    is_junction: Mask
    depth: Index
    """The most nodes of its component that can follow it before a junction does."""

    @classmethod
    def of(cls, graph: GameGraph) -> "Layout":
        component, level = _components_of_groups(graph)
        inner = np.flatnonzero(_at_sources(graph, component) == component.take(graph.target))
        sources = _at_sources(graph, np.arange(graph.size, dtype=np.int32))[inner].astype(np.intp)
        targets = graph.target[inner]
        is_junction = graph.opens_a_round & (np.bincount(targets, minlength=graph.size) > 0)
        uncut = ~is_junction.take(targets)
        sources, targets = sources[uncut], targets[uncut]
        depth = depths(graph.size, sources, targets)
        if depth.min() < 0:  # There are cycles inside a round as well.
            near_a_cycle = (depth[sources] < 0) & (depth[targets] < 0)
            is_junction |= cutting_cycles(depth < 0, sources[near_a_cycle], targets[near_a_cycle])
            uncut = ~is_junction.take(targets)
            depth = depths(graph.size, sources[uncut], targets[uncut])
        return cls(component, level, is_junction, depth)

    def levels(self, graph: GameGraph) -> Iterator[Index]:
        """Yield the nodes of each level, the lowest first. They are sorted by stage."""
        order = np.lexsort((graph.column_counts, graph.row_counts, self.depth, self.level))
        yield from np.split(order, np.flatnonzero(np.diff(self.level[order])) + 1)


class Stage(NamedTuple):
    """Nodes of one depth that have the same numbers of rows and columns."""

    nodes: slice
    """Their places in the level."""
    shape: tuple[int, int, int]
    """How many nodes, rows and columns."""
    targets: Index
    """By edge, the row of the level's table that it leads to."""
    chances: Values
    first_edges: Index
    """By cell."""


class _Edges(NamedTuple):
    """Some edges of a level. Each array is by edge."""

    cell: Index
    """Its cell's place in the level. These ascend."""
    target: Index
    chance: Values

    def only(self, marked: Mask) -> "_Edges":
        return _Edges(self.cell[marked], self.target[marked], self.chance[marked])


class Level:
    """Holds a table with a row for each node: what play comes to from there, as far as the next junction.

    Its columns are the lead and the delay that are gained on the way, the chance of leaving the level first, an
    estimate of one of the two values in all, and the chance of coming to each junction of the component. After the
    nodes' rows come one for arriving at each junction, and one for each cell, which sums up its edges to lower levels.
    """

    def __init__(self, graph: GameGraph, layout: Layout, nodes: Index, values: Values, scratch: Index) -> None:
        """`values` are by node and ending, and known for the lower levels. `scratch` is spare space of that size."""
        self.nodes = nodes
        self._last_play = np.empty(0)
        self._eliminations: dict[float, Elimination] = {}
        """Those of the last play, by the chance of stopping."""
        self._number_junctions(layout)
        node_of_cell, cells = runs(graph.first_cell[nodes], graph.cell_counts[nodes])
        cell_of_edge, edge_numbers = runs(graph.first_edge[cells], graph.edge_counts[cells])
        self._make_the_table(cells.size, edge_numbers.size)

        # An inner edge stays in its component. Any other leads to a lower level, whose values are known.
        edges = _Edges(cell_of_edge, graph.target.take(edge_numbers), graph.chance.take(edge_numbers))
        own_component = layout.component.take(nodes).take(node_of_cell).take(edges.cell)
        is_inner = layout.component.take(edges.target) == own_component
        self._sum_up_exits(edges.only(~is_inner), values)
        self._exits[:, DELAY] += graph.opens_a_round[nodes][node_of_cell]
        rows, chances, first_edges = self._edges_to_rows(edges.only(is_inner), scratch)
        self.stages = list(self._stages(graph, layout, rows, chances, first_edges))

    def _make_the_table(self, cell_count: int, edge_count: int) -> None:
        """Make the table, with its rows for arriving at the junctions filled in. Refuse one that is too big."""
        first_exit = self.nodes.size + self._junctions.size
        width = _TO_JUNCTIONS.start + self._most_junctions
        if (edge_count + first_exit) * width > _MOST_ENTRIES or self._most_junctions > MOST_IN_A_CYCLE:
            raise TooBig(f"{self._most_junctions:,} of its states can lead to each other")
        self._pass_cases = edge_count * width / budget.ENTRIES_IN_A_CASE
        self.table = np.zeros((first_exit + cell_count, width))
        self._arrivals, self._exits = self.table[self.nodes.size : first_exit], self.table[first_exit:]
        self._arrivals[np.arange(self._junctions.size), _TO_JUNCTIONS.start + self._slot] = 1

    def _edges_to_rows(self, inner: _Edges, row_of_node: Index) -> tuple[Index, Values, Index]:
        """Return the row of the table that each edge leads to, each edge's chance, and each cell's first edge.

        A cell keeps its inner edges, after one sure edge to the row that sums up its others. An edge to a junction
        leads to the row for arriving there. `row_of_node` is overwritten.
        """
        nodes, each_cell = self.nodes, np.arange(len(self._exits))
        row_of_node[nodes] = np.arange(nodes.size)
        row_of_node[nodes[self._junctions]] = nodes.size + np.arange(self._junctions.size)
        exit_rows = nodes.size + self._junctions.size + each_cell
        inner_starts = starts_of(np.bincount(inner.cell, minlength=each_cell.size))
        rows = np.insert(row_of_node.take(inner.target), inner_starts, exit_rows)
        chances = np.insert(inner.chance, inner_starts, 1.0)[:, None]
        return rows, chances, np.append(inner_starts + each_cell, rows.size)

    def _number_junctions(self, layout: Layout) -> None:
        _, self._component = np.unique(layout.component[self.nodes], return_inverse=True)
        junctions = np.flatnonzero(layout.is_junction[self.nodes])
        self._junctions = junctions[np.argsort(self._component[junctions], kind="stable")]
        self._slot = places_among_equals(self._component[self._junctions])
        """By junction, its place among those of its component."""
        self._most_junctions = int(self._slot.max(initial=-1)) + 1

    def _sum_up_exits(self, leaving: _Edges, values: Values) -> None:
        """Fill in each cell's row of the table, from its edges to lower levels."""
        cells, at_targets = len(self._exits), values.take(leaving.target, axis=0)
        self._exits[:, LEAVES] = np.bincount(leaving.cell, leaving.chance, cells)
        for quantity in (LEAD, DELAY):
            self._exits[:, quantity] = np.bincount(leaving.cell, leaving.chance * at_targets[:, quantity], cells)

    def _stages(
        self, graph: GameGraph, layout: Layout, targets: Index, chances: Values, first_edges: Index
    ) -> Iterator[Stage]:
        kinds = np.array([layout.depth[self.nodes], graph.row_counts[self.nodes], graph.column_counts[self.nodes]])
        bounds = [0, *(np.flatnonzero(np.diff(kinds).any(axis=0)) + 1).tolist(), self.nodes.size]
        first_cell = 0
        for first, stop in pairwise(bounds):
            _, rows, columns = kinds[:, first].tolist()
            last_cell = first_cell + (stop - first) * rows * columns
            edges = slice(first_edges[first_cell], first_edges[last_cell])
            own_first_edges = first_edges[first_cell:last_cell] - edges.start
            yield Stage(
                slice(first, stop), (stop - first, rows, columns), targets[edges], chances[edges], own_first_edges
            )
            first_cell = last_cell

    @property
    def has_cycles(self) -> bool:
        return bool(self._junctions.size)

    def cells(self, stage: Stage) -> Values:
        """Return what each cell of a stage comes to, by (node, row, column, column of the table)."""
        if self.table.shape[1] <= _NARROW:
            by_edge = self.table.take(stage.targets, axis=0)
            by_edge *= stage.chances
            by_cell: Values = np.add.reduceat(by_edge, stage.first_edges, axis=0)
        else:
            by_cell = self._wide_cells(stage)
        return by_cell.reshape(*stage.shape, -1)

    def _wide_cells(self, stage: Stage) -> Values:
        """Return the same by cell, from every cell's first edge, then every second edge, and so on."""
        by_cell = self.table.take(stage.targets[stage.first_edges], axis=0)  # A first edge is a sure one.
        edge_counts = np.diff(stage.first_edges, append=stage.targets.size)
        for place in range(1, int(edge_counts.max())):
            cells = np.flatnonzero(edge_counts > place)
            edges = stage.first_edges[cells] + place
            by_edge = self.table.take(stage.targets[edges], axis=0)
            by_edge *= stage.chances[edges]
            by_cell[cells if cells.size < len(by_cell) else slice(None)] += by_edge
        return by_cell

    def estimate(self, quantity: int, at_junctions: Values | float) -> None:
        """Begin a pass through the stages, in which ESTIMATE is this quantity, given its value at the junctions."""
        budget.spend(self._pass_cases + 20 * len(self.stages) * budget.ARRAY_CALL)
        self._exits[:, ESTIMATE] = self._exits[:, quantity]
        self._arrivals[:, ESTIMATE] = at_junctions

    def _eliminated(self, stop_chance: float) -> Elimination:
        """Return the cycles among the junctions, solved. Most passes change no choice, and so can use the last ones."""
        to_junctions, leaves = self.table[self._junctions, _TO_JUNCTIONS], self.table[self._junctions, LEAVES]
        play = np.column_stack([to_junctions, leaves])
        if not np.array_equal(play, self._last_play):
            self._last_play, self._eliminations = play, {}
        if stop_chance not in self._eliminations:
            slots, count = self._most_junctions, int(self._component.max()) + 1
            where = self._slot, self._component[self._junctions]
            moves, exits = np.zeros((slots, count, slots)), np.ones((slots, count))
            moves[where] = (1 - stop_chance) * to_junctions
            exits[where] = (1 - stop_chance) * leaves + stop_chance
            self._eliminations[stop_chance] = Elimination(moves.swapaxes(1, 2).copy(), exits)
        return self._eliminations[stop_chance]

    def _by_slot(self, quantity: int, stop_chance: float) -> Values:
        """Solve for arriving at each junction, by (slot, component), if the game stops there with a small chance."""
        gains = np.zeros((self._most_junctions, int(self._component.max()) + 1))
        gains[self._slot, self._component[self._junctions]] = (1 - stop_chance) * self.table[self._junctions, quantity]
        return self._eliminated(stop_chance).values(gains[..., None])[..., 0]

    def at_junctions(self, quantity: int, stop_chance: float) -> Values:
        """Return the value of arriving at each junction, under the play that the table was last filled with."""
        return self._by_slot(quantity, stop_chance)[self._slot, self._component[self._junctions]]

    def at_nodes(self, quantity: int, stop_chance: float) -> Values:
        """Return the value of each node, under the play that the table was last filled with."""
        own = self.table[: self.nodes.size]
        beyond = self._by_slot(quantity, stop_chance).T[self._component]
        values: Values = own[:, quantity] + (own[:, _TO_JUNCTIONS] * beyond).sum(axis=1)
        return values
