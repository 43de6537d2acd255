"""Where a program is cut into blocks, each of which the exact solver works out once for each case of its inputs."""

from collections.abc import Iterator, Sequence

from analyzer.mechanics.steps.program import Block, Choose, Decide, Draw, If, Operation, branches


def _everything_in(operations: Sequence[Operation]) -> Iterator[Operation]:
    for operation in operations:
        yield operation
        for body in branches(operation):
            yield from _everything_in(body)


def _is_worth_a_block(operations: Sequence[Operation]) -> bool:
    """Return whether they have two draws or more, whose outcomes would be crossed, and no choice."""
    everything = list(_everything_in(operations))
    if any(isinstance(operation, Choose | Decide) for operation in everything):
        return False
    return sum(isinstance(operation, Draw) for operation in everything) > 1


def set_rolls_in_branches_apart(operations: Sequence[Operation]) -> None:
    """In place, make a block of each branch of an `if`, from its first draw on.

    Take a blow that follows a contest of two pools. Hundreds of pairs of totals lead into its branch, but its rolls
    depend only on the blow's strength. As a block, they are solved once for each strength and not for each pair.
    """
    for operation in operations:
        for body in branches(operation):
            set_rolls_in_branches_apart(body)
            draws = [number for number, inner in enumerate(body) if isinstance(inner, Draw)]
            if isinstance(operation, If) and draws and _is_worth_a_block(body[draws[0] :]):
                body[draws[0] :] = [Block(body[draws[0] :], place=body[draws[0]].place)]
