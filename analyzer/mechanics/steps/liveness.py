"""Which values of a program are still needed at each operation. Compilers call this liveness analysis.

The exact solver merges the cases that agree in all that is needed, so forgetting a die early keeps the cases few.
"""

from collections.abc import Iterator, Sequence

from analyzer.mechanics.steps import program
from analyzer.mechanics.steps.program import (
    Assign,
    Block,
    Choose,
    Decide,
    Draw,
    Event,
    Expression,
    How,
    If,
    Names,
    Operation,
    While,
)


def _names(expression: Expression) -> Iterator[str]:
    match expression:
        case str():
            yield expression
        case program.Binary(_, left, right):
            yield from _names(left)
            yield from _names(right)
        case program.Conditional(test, if_true, if_false):
            yield from names_in(test, if_true, if_false)
        case program.Absolute(value) | program.Lookup(_, value):
            yield from _names(value)


def names_in(*expressions: Expression) -> Names:
    """Return the names that some expressions read."""
    return frozenset(name for expression in expressions for name in _names(expression))


def targets(operations: Sequence[Operation]) -> Iterator[str]:
    """Yield the names that some operations may set."""
    for operation in operations:
        match operation:
            case Assign() | Draw() | Event():
                yield operation.target
            case Choose():
                yield from (operation.target, operation.plan)
            case Decide():
                yield from (planning.name for planning in operation.plannings.values())
            case If():
                yield from targets([*operation.body, *operation.otherwise])
            case While() | Block():
                yield from targets(operation.body)


def _is_idle(operation: Operation, later: Names) -> bool:
    """Return whether it only has a held pool learn a reading, when the pool is never read again."""
    return isinstance(operation, Draw) and operation.how is How.LEARN and operation.target not in later


def needs(operations: Sequence[Operation], later: Names = frozenset()) -> Names:
    """Return the names that are needed before the operations, given those that are needed `later`."""
    for operation in reversed(operations):
        match operation:
            case Assign(target, value):
                later = later - {target} | names_in(value)
            case Draw(target, _, args) if not _is_idle(operation, later):
                later = later - {target} | names_in(*args)
            case Event(target, may_recur) if may_recur:
                later |= {target}
            case Choose(target, plan, _, low, high):
                later = later - {target} | names_in(plan, low, high)
            case Decide(knows=knows):
                later = later.difference(targets([operation])).union(knows)
            case If(_, test, body, otherwise):
                later = needs(body, later) | needs(otherwise, later) | names_in(test)
            case While(_, test, body):
                later |= names_in(test)
                later |= needs(body, later)
            case Block(body):
                later = needs(body, later)
    return later


def annotate(operations: list[Operation], later: Names, guarded: Names = frozenset()) -> None:
    """Fill in what each operation must keep and guard, and each block's inputs and outputs. Idle ones are taken out.

    `later` are the names that are needed after the operations. Many fights run at once, and a branch or a loop runs
    only in those that its `mask` marks. `guarded` are the names that the other fights still need, so that an operation
    inside must leave them alone there.
    """
    kept = []
    for operation in reversed(operations):
        if _is_idle(operation, later):
            continue
        before = needs([operation], later)
        operation.keep, operation.guarded = before | guarded, guarded
        match operation:
            case If(mask, _, body, otherwise):
                # The fights that pass the body by have yet to run the other branch, and then all that is later.
                annotate(body, later, guarded | needs(otherwise, later) | {mask})
                annotate(otherwise, later, guarded | later | {mask})
            case While(mask, test, body):
                # A fight that has left the loop must keep its verdict, or it could come back in. The count of a `for`
                # needs no guard, as it only rises.
                verdict = {test} if isinstance(test, str) else set()
                annotate(body, before, guarded | later | {mask} | verdict)
            case Block(body):
                operation.outputs = later.intersection(targets(body))
                operation.inputs = needs(body, operation.outputs)
                annotate(body, later, guarded)
        kept.append(operation)
        later = before
    operations[:] = reversed(kept)
