"""The text of a step once it is parsed: statements, and the numbers and pools in them."""

from collections.abc import Iterator
from dataclasses import dataclass

from analyzer.dice.pool import Die
from analyzer.mechanics.steps.mistakes import Spot


class Node:
    """Any part of a tree but a written number, which is a plain `int`."""


@dataclass(frozen=True)
class Name(Node):
    who: str
    """ME or FOE, or nothing for a plain name."""
    name: str
    spot: Spot

    @property
    def key(self) -> tuple[str, str]:
        """What it names, wherever it stands."""
        return self.who, self.name

    def __str__(self) -> str:
        return f"{self.who}.{self.name}" if self.who else self.name


# Numbers


@dataclass(frozen=True)
class Arithmetic(Node):
    """An operator, a comparison, `min` or `max`. `not x` is `x == 0`, and `-x` is `0 - x`."""

    op: str
    left: "Number"
    right: "Number"


@dataclass(frozen=True)
class Absolute(Node):
    value: "Number"


@dataclass(frozen=True)
class Conditional(Node):
    """`X if TEST else Y`. It also stands for `and` and `or`, since only the side that is chosen rolls its dice."""

    test: "Number"
    if_true: "Number"
    if_false: "Number"


@dataclass(frozen=True)
class ChartEntry(Node):
    chart: str
    number: "Number"
    spot: Spot


@dataclass(frozen=True)
class Keep(Node):
    """The middle of `3 <= d6 <= 4`, which is rolled once and compared twice. A `Kept` is its second use."""

    slot: int
    value: "Number"


@dataclass(frozen=True)
class Kept(Node):
    slot: int


@dataclass(frozen=True)
class Read(Node):
    """A reading of a pool. It has the parts of a `dice.readings.Reading`. `2d6` is the sum of a Roll."""

    pool: "Pool"
    kind: str
    numbers: tuple["Number", ...] = ()
    symbol: str = ""


@dataclass(frozen=True)
class Choice(Node):
    """The fighter picks a number from `low` to `high`. A yes or a no is 1 or 0."""

    low: "Number"
    high: "Number"
    name: str
    is_yes_or_no: bool
    spot: Spot


Number = int | Choice | Name | Arithmetic | Absolute | Conditional | ChartEntry | Keep | Kept | Read

# Pools


@dataclass(frozen=True)
class Roll(Node):
    dice: Number
    sides: Number
    reroll: Number = 0
    explode: Number = 0
    compound: Number = 0
    own: Die | None = None
    """The die, if it is one of the designer's own."""

    @property
    def arguments(self) -> tuple[Number, ...]:
        return self.dice, self.sides, self.reroll, self.explode, self.compound


@dataclass(frozen=True)
class Joined(Node):
    """`roll(...) + roll(...)`."""

    rolls: tuple[Roll, ...]


@dataclass(frozen=True)
class EitherRoll(Node):
    """`roll(...) if TEST else roll(...)`."""

    test: Number
    if_true: "NewPool"
    if_false: "NewPool"


NewPool = Roll | Joined | EitherRoll
Pool = NewPool | Name
"""A Name stands for the pool that was last assigned to it."""

# Statements


@dataclass(frozen=True)
class Assignment(Node):
    spot: Spot
    target: Name
    op: str
    """=, +=, -= or *=."""
    value: Number


@dataclass(frozen=True)
class PoolAssignment(Node):
    spot: Spot
    target: Name
    pool: NewPool


@dataclass(frozen=True)
class If(Node):
    spot: Spot
    test: Number
    body: tuple["Statement", ...]
    otherwise: tuple["Statement", ...]


@dataclass(frozen=True)
class For(Node):
    spot: Spot
    target: Name
    start: Number
    stop: Number
    body: tuple["Statement", ...]


@dataclass(frozen=True)
class While(Node):
    spot: Spot
    test: Number
    body: tuple["Statement", ...]


@dataclass(frozen=True)
class Event(Node):
    spot: Spot
    name: str


Statement = Assignment | PoolAssignment | If | For | While | Event


def walk(*roots: object) -> Iterator[Node]:
    """Yield every node of some trees, each before those inside it."""
    for root in roots:
        if isinstance(root, Node):
            yield root
            yield from walk(*vars(root).values())
        elif isinstance(root, tuple):
            yield from walk(*root)
