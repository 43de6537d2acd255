"""What one text of a step reads and writes."""

from collections.abc import Sequence
from typing import NamedTuple

from analyzer.mechanics.steps import tree
from analyzer.mechanics.steps.tree import Name, Statement


class Write(NamedTuple):
    target: Name
    op: str
    """=, +=, -=, *=, or `for` for the name of a loop."""
    value: tree.Number | tree.NewPool


def _write_of(node: tree.Node) -> Write | None:
    match node:
        case tree.Assignment(_, target, op, value):
            return Write(target, op, value)
        case tree.PoolAssignment(_, target, pool):
            return Write(target, "=", pool)
        case tree.For(_, target, start, stop):
            return Write(target, "for", tree.Arithmetic("-", stop, start))
    return None


class Uses:
    """The uses of some statements, or of one expression. To change a name with `+=` is not to read it."""

    def __init__(self, text: tuple[Statement, ...] | tree.Number | None) -> None:
        self.nodes = list(tree.walk(text))
        self.writes = [write for write in map(_write_of, self.nodes) if write]
        self.targets = [write.target for write in self.writes]
        self.reads: dict[Name, set[Name]] = {}
        """Each name that is read, with the targets in this text that may have set it by then."""
        if isinstance(text, tuple):
            self._follow(text, frozenset())
        else:
            self._read(text, frozenset())

    def _read(self, value: object, written: frozenset[Name]) -> None:
        for name in tree.walk(value):
            if isinstance(name, Name):
                self.reads.setdefault(name, set()).update(target for target in written if target.key == name.key)

    def _follow(self, statements: Sequence[Statement], written: frozenset[Name]) -> frozenset[Name]:
        """Go through the statements in order, and return the targets that may have been set by their end."""
        for statement in statements:
            if write := _write_of(statement):
                self._read(write.value, written)
                written |= {write.target}
            if isinstance(statement, tree.If):
                self._read(statement.test, written)
                written = self._follow(statement.body, written) | self._follow(statement.otherwise, written)
            elif isinstance(statement, tree.For | tree.While):
                after_one_turn = self._follow(statement.body, written)
                if after_one_turn != written:  # On the next turn, an earlier line sees what a later one has set.
                    written = self._follow(statement.body, after_one_turn)
                if isinstance(statement, tree.While):
                    self._read(statement.test, written)
        return written

    @property
    def events(self) -> list[tree.Event]:
        return [node for node in self.nodes if isinstance(node, tree.Event)]

    @property
    def chart_entries(self) -> list[tree.ChartEntry]:
        return [node for node in self.nodes if isinstance(node, tree.ChartEntry)]


class StepUses(NamedTuple):
    order: Uses
    do: Uses
    repeat: Uses

    @property
    def reads(self) -> list[Name]:
        return [*self.order.reads, *self.do.reads, *self.repeat.reads]
