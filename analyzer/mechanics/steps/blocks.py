"""Where a program is cut into blocks, each of which the exact solver works out once for each case of its inputs."""

from collections.abc import Iterator, Sequence

from analyzer.mechanics.steps.program import Assign, Block, Choose, Decide, Draw, How, If, Operation, branches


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


def set_rolls_of_one_line_apart(operations: list[Operation]) -> None:
    """In place, make a block of each run of two fresh draws or more, with the assignment that follows it.

    Take `best = max(d8, d6)`. As a block its dice are crossed once, and not again for each pair of wounds.
    """
    arranged: list[Operation] = []
    draws: list[Draw] = []
    for operation in operations:
        for body in branches(operation):
            set_rolls_of_one_line_apart(body)
        arranged.append(operation)
        if isinstance(operation, Assign) and 1 < len(draws) < len(operations) - 1:
            arranged[-len(draws) - 1 :] = [Block([*draws, operation], place=draws[0].place)]
        draws = [*draws, operation] if isinstance(operation, Draw) and operation.how is How.FRESH else []
    operations[:] = arranged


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
