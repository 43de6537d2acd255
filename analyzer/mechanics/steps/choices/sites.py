"""The *sites* of a program: the start of the exchange, and each place at which somebody chooses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from analyzer.mechanics.steps import liveness
from analyzer.mechanics.steps.program import Block, Decide, If, Names, Operation, While, branches

START = "start"


class Site(NamedTuple):
    name: str
    decide: Decide | None
    """It is None at the start."""
    knows: tuple[str, ...]
    """The values that tell one point of this site from another."""
    rest: list[Operation]
    """All that follows it in the exchange."""


def _decisions(operations: Sequence[Operation], then: list[Operation]) -> Iterator[tuple[Decide, list[Operation]]]:
    """Yield each decision among the operations with all that follows it, given what follows them."""
    for number, operation in enumerate(operations):
        rest = [*operations[number + 1 :], *then]
        if isinstance(operation, Decide):
            yield operation, rest
        for branch in branches(operation):
            yield from _decisions(branch, [operation, *rest] if isinstance(operation, While) else rest)


def _copied(operations: Sequence[Operation]) -> list[Operation]:
    """Return a copy that can be annotated afresh. A block that holds a decision is opened up, to stop inside it."""
    copies: list[Operation] = []
    for operation in operations:
        if isinstance(operation, Block) and any(_decisions(operation.body, [])):
            copies += _copied(operation.body)
        elif isinstance(operation, If):
            copies.append(replace(operation, body=_copied(operation.body), otherwise=_copied(operation.otherwise)))
        elif isinstance(operation, While | Block):
            copies.append(replace(operation, body=_copied(operation.body)))
        else:
            copies.append(replace(operation))
    return copies


def note_what_is_known(steps: Sequence[Operation], lasting: Names, varying: Names) -> None:
    """Fill in what each decision knows: those of the `varying` values that matter to the rest of the fight.

    `lasting` are the values that go on to the next exchange.
    """
    found = [(decide, liveness.needs([decide, *rest], lasting)) for decide, rest in _decisions(steps, [])]
    for decide, needed in found:
        decide.knows = tuple(sorted(needed & varying))


def sites_of(traits: list[Operation], steps: list[Operation], at_the_start: Names, lasting: Names) -> dict[str, Site]:
    """Return a program's sites by name. Its decisions must already have what they know."""
    sites = [Site(START, None, tuple(sorted(at_the_start)), _copied([*traits, *steps]))]
    sites += [Site(decide.site, decide, decide.knows, _copied(rest)) for decide, rest in _decisions(steps, [])]
    for site in sites:
        liveness.annotate(site.rest, lasting)
    return {site.name: site for site in sites}
