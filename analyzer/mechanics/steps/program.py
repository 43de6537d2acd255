"""One whole exchange as a short list of operations on named numbers, and what each operation must keep."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Expression = Any
"""A number, a name, or a tuple of an operator and its expressions. It rolls no dice. A name starts at 0."""
Names = frozenset[str]

# What a Draw does. The first two take a Roll's fields and a Reading's number, and HOLD takes a Roll's fields.
FRESH, COIN, HOLD = "fresh", "coin", "hold"
# Both take a pool that is held and a Reading's number. LEARN also takes the value, and gives the pool that knows it.
READ, LEARN = "read", "learn"


@dataclass
class Operation:
    place: str = field(default="", kw_only=True)
    """In the designer's steps, for messages."""
    keep: Names = field(default=frozenset(), kw_only=True)
    """The names that it or something later reads."""
    guarded: Names = field(default=frozenset(), kw_only=True)
    """Those that are still needed in the fights that pass it by, so that it must leave them alone there."""


@dataclass
class Assign(Operation):
    target: str
    value: Expression


@dataclass
class Draw(Operation):
    target: str
    how: str
    args: tuple[Expression, ...]
    reading: str = ""


@dataclass
class If(Operation):
    """`mask` is the name of what says which fights are inside."""

    mask: str
    test: Expression
    body: list[Operation]
    otherwise: list[Operation] = field(default_factory=list)


@dataclass
class While(Operation):
    mask: str
    test: Expression
    body: list[Operation]


class Turn(NamedTuple):
    """Whose part of which step a block is, for the narrator."""

    step: str
    side: int
    told: dict[str, tuple[int | None, str]]
    """By name: whose value it changes, if anybody's, and what the designer calls that."""


@dataclass
class Block(Operation):
    """It changes nothing in the result. The exact solver works it out once for each case of its `inputs`."""

    body: list[Operation]
    turn: Turn | None = None
    inputs: Names = frozenset()
    outputs: Names = frozenset()


def names_in(*expressions: Expression) -> Names:
    found: set[str] = set()
    for one in expressions:
        found |= {one} if isinstance(one, str) else names_in(*one[1:]) if type(one) is tuple else set()
    return frozenset(found)


def _targets(operations: Sequence[Operation]) -> Iterator[str]:
    for one in operations:
        yield from [one.target] if isinstance(one, Assign | Draw) else ()
        yield from _targets([*getattr(one, "body", ()), *getattr(one, "otherwise", ())])


def needs(operations: Sequence[Operation], later: Names = frozenset()) -> Names:
    """The names that are read before they are set, given those that are read `later`."""
    for one in reversed(operations):
        match one:
            case Assign(target, value):
                later = later - {target} | names_in(value)
            case Draw(target, how, args) if how != LEARN or target in later:
                later = later - {target} | names_in(*args)
            case If(_, test, body, otherwise):
                later = needs(body, later) | needs(otherwise, later) | names_in(test)
            case While(_, test, body):
                later = needs(body, later | names_in(test)) | later | names_in(test)
            case Block(body):
                later = needs(body, later)
    return later


def annotate(operations: list[Operation], later: Names, guarded: Names = frozenset()) -> None:
    """Fill in `keep` and `guarded`, and leave out what a pool would learn after its last reading."""
    for one in reversed(list(operations)):
        before = needs([one], later)
        one.keep, one.guarded = before | guarded, guarded
        match one:
            case Draw(target, how) if how == LEARN and target not in later:
                operations[:] = [other for other in operations if other is not one]
            case If(mask, _, body, otherwise):
                annotate(body, later, guarded | needs(otherwise, later) | {mask})
                annotate(otherwise, later, guarded | later | {mask})
            case While(mask, _, body):
                annotate(body, before, guarded | later | {mask})
            case Block(body):
                one.outputs = later.intersection(_targets(body))
                one.inputs = needs(body, one.outputs)
                annotate(body, later, guarded)
        later = before
