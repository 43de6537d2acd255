"""A zero-sum game of chance between two players, as a graph (Shapley, "Stochastic Games", 1953).

At each *node* A picks a row and B a column, at once and unseen. That *cell* leads on to other nodes by chance. A choice
that A makes openly is a node with one column, one of B's has one row, and a node at which nobody chooses has one cell.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analyzer.errors import TooBig
from analyzer.markov.chain import Chain
from analyzer.markov.elimination import Values
from analyzer.markov.graph import Index, Mask, runs, starts_of

LEAD, DELAY = 0, 1
"""The two values of a node: A's chance of victory less B's, and the rounds still to come."""
_MOST_STEPS_FOLLOWED = 10_000


class Play(NamedTuple):
    """What both players do, and what comes of it."""

    rows: Values
    columns: Values
    """The chance that each row is picked, and each column, node after node."""
    values: Values
    """By (node, LEAD or DELAY)."""


@dataclass(frozen=True)
class GameGraph:
    row_counts: Index
    column_counts: Index
    """These two are by node. Cells are numbered node after node, and row after row."""
    opens_a_round: Mask
    """By node. Passing through one adds 1 to the delay."""
    group: Index
    """By node, any label. The game is solved soonest if play seldom comes back to a group that it has left."""
    edge_counts: Index
    """By cell. Edges are numbered cell after cell."""
    target: Index
    chance: Values
    """These two are by edge. The targets from `size` on are endings."""
    endings: Values
    """By (ending, LEAD or DELAY)."""

    @property
    def size(self) -> int:
        return self.row_counts.size

    @cached_property
    def cell_counts(self) -> Index:
        return self.row_counts * self.column_counts

    @cached_property
    def first_row(self) -> Index:
        return starts_of(self.row_counts)

    @cached_property
    def first_column(self) -> Index:
        return starts_of(self.column_counts)

    @cached_property
    def first_cell(self) -> Index:
        return starts_of(self.cell_counts)

    @cached_property
    def first_edge(self) -> Index:
        return starts_of(self.edge_counts)

    def sources(self) -> Index:
        """Return each edge's node."""
        return np.repeat(np.arange(self.size), np.add.reduceat(self.edge_counts, self.first_cell))

    def _rows_and_columns(self) -> tuple[Index, Index]:
        """Return each cell's row and its column, as they are numbered through the graph."""
        node, place = runs(np.zeros(self.size, np.intp), self.cell_counts)
        row, column = np.divmod(place, self.column_counts[node])
        return self.first_row[node] + row, self.first_column[node] + column

    def with_rows(self, kept: Mask) -> "GameGraph":
        """Return the game in which A has only some of his rows. Every node must keep one."""
        row, _ = self._rows_and_columns()
        kept_edges = np.repeat(kept[row], self.edge_counts)
        return replace(
            self,
            row_counts=np.add.reduceat(kept.astype(np.intp), self.first_row),
            edge_counts=self.edge_counts[kept[row]],
            target=self.target[kept_edges],
            chance=self.chance[kept_edges],
        )

    def with_rows_drawn(self, chances: Values) -> "GameGraph":
        """Return the game in which A's rows are drawn with these chances, so that only B chooses."""
        row, column = self._rows_and_columns()
        new_cell = np.repeat(column, self.edge_counts)
        order = np.argsort(new_cell, kind="stable")
        return replace(
            self,
            row_counts=np.ones_like(self.row_counts),
            edge_counts=np.bincount(new_cell),
            target=self.target[order],
            chance=(self.chance * np.repeat(chances[row], self.edge_counts))[order],
        )

    def visits(self, play: Play, start: int) -> Values:
        """Return how often a play comes to each node, and then to each ending.

        A circle that it never leaves counts as gone round once. If the circles are too big to solve, the play is
        followed step by step instead.
        """
        row, column = self._rows_and_columns()
        chances = self.chance * np.repeat(play.rows[row] * play.columns[column], self.edge_counts)
        taken = np.flatnonzero(chances)
        states = np.arange(self.size + len(self.endings))
        chain = Chain(
            source=self.sources()[taken],
            target=self.target[taken],
            row=taken,
            chances=chances[:, None],
            absorbing=states >= self.size,
            start=(states == start).astype(float),
        )
        try:
            return chain.to_the_end(timed=False).mean[:, 0]
        except TooBig:
            return chain.up_to(_MOST_STEPS_FOLLOWED).mean[:, 0]
