"""Refusing choices that a player could not make as they are written, since he would know too much or too little."""

from collections.abc import Callable
from typing import TypeVar

from analyzer.errors import quote
from analyzer.mechanics.steps import tree
from analyzer.mechanics.steps.mistakes import Mistake

Fact = TypeVar("Fact")
_READ_IT_FIRST = "read it into a name first, as in hits = count(dice >= 5)"


def _follow(
    node: object, facts: frozenset[Fact], visit: Callable[[tree.Node, frozenset[Fact]], frozenset[Fact]]
) -> frozenset[Fact]:
    """Visit a tree in the order in which it is played, and return the facts that may hold at its end.

    `visit` gets each node with the facts that may hold once its parts are worked out, and returns those after it.

    After a branch, the facts of either side may hold. A loop is followed until one more turn adds no fact.
    """
    match node:
        case tuple():
            for part in node:
                facts = _follow(part, facts, visit)
        case tree.If(_, test, one, other) | tree.Conditional(test, one, other) | tree.EitherRoll(test, one, other):
            facts = _follow(test, facts, visit)
            facts = _follow(one, facts, visit) | _follow(other, facts, visit)
        case tree.For() | tree.While():
            *before, body = vars(node).values()  # The body is a loop's last field. Its count or its test comes before.
            facts = _follow(tuple(before), facts, visit)
            turn = (body, node.test) if isinstance(node, tree.While) else body
            while new_facts := _follow(turn, facts, visit) - facts:
                facts |= new_facts
        case tree.Node():  # Any other node has its parts as its fields, in the order in which they are worked out.
            facts = visit(node, _follow(tuple(vars(node).values()), facts, visit))
    return facts


def choices_in(text: object) -> list[tree.Choice]:
    return [node for node in tree.walk(text) if isinstance(node, tree.Choice)]


def refuse_choices(text: object) -> None:
    """Refuse a choice in any text but a step's `do`."""
    choices = choices_in(text)
    if choices:
        advice = "choose in an earlier step, and keep the answer in a note"
        raise Mistake("choose may stand only in a step's do", choices[0].spot, advice=advice)


def check_pools_are_read_first(statements: tuple[tree.Statement, ...]) -> None:
    """Refuse a pool that is rolled before a choice and read after it. Only its readings so far could be known."""

    def visit(node: tree.Node, pools: frozenset[tuple[str, bool]]) -> frozenset[tuple[str, bool]]:
        """Each fact is the name of a pool that has been rolled, and whether a choice has followed that."""
        match node:
            case tree.PoolAssignment(_, target):
                return pools - {(target.name, True)} | {(target.name, False)}
            case tree.Choice():
                return frozenset((name, True) for name, _ in pools)
            case tree.Read(tree.Name() as pool) if (pool.name, True) in pools:
                cause = f"the pool {quote(pool)} is rolled before a choice and read after it"
                raise Mistake(cause, pool.spot, advice=_READ_IT_FIRST)
            case tree.Read(pool, _, numbers) if not isinstance(pool, tree.Name) and choices_in(numbers):
                cause = "a pool is rolled before this choice and read after it"
                raise Mistake(cause, choices_in(numbers)[0].spot, advice="choose first, on a line of its own")
        return pools

    _follow(statements, frozenset(), visit)


def stats_before_secret_choices(statements: tuple[tree.Statement, ...]) -> set[str]:
    """Refuse a roll before a secret choice. Return the stats that are read before one, which so can hold no dice."""
    stats: set[str] = set()

    def visit(node: tree.Node, earlier: frozenset[str | None]) -> frozenset[str | None]:
        """Each fact is a stat that has been read, or None for a roll."""
        match node:
            case tree.Roll():
                return earlier | {None}
            case tree.Name(who, name) if who:
                return earlier | {name}
            case tree.Choice():
                if None in earlier:
                    cause = f"a die is rolled before the choice {quote(node.name)}, which both may make at once"
                    raise Mistake(cause, node.spot, advice="roll in an earlier step, or give this one an order")
                stats.update(name for name in earlier if name)
        return earlier

    _follow(statements, frozenset(), visit)
    return stats
