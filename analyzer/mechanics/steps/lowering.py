"""From a script to a program. Here are the rules of an exchange: who acts when, and how their changes are added."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from analyzer.dice.readings import SUM
from analyzer.errors import Where, quote
from analyzer.mechanics.parts import ALWAYS, Part
from analyzer.mechanics.steps import liveness, mistakes, program, script, tree
from analyzer.mechanics.steps.names import WOUNDS
from analyzer.mechanics.steps.program import (
    FULL,
    HURT,
    Assign,
    Binary,
    Block,
    Expression,
    If,
    Operation,
    Program,
    Subject,
    Telling,
    joined,
    named,
    part_name,
)
from analyzer.mechanics.steps.script import Step
from analyzer.mechanics.steps.turn import Context, Turn
from analyzer.model.matchups import A, B

_BOTH_STAND = Binary(">", Binary("min", named(A, WOUNDS), named(B, WOUNDS)), 0)

Changes = Mapping[Subject, str]
"""By what one turn may change, the name of the amount that it adds."""


class Skips(NamedTuple):
    """The steps that an outnumbered fighter does not play in one exchange."""

    side: int = A
    against: frozenset[str] = frozenset()
    """He skips the steps that have one of these as their `against`."""


NO_SKIPS = Skips()


class _Exchange:
    """It lowers the steps of one exchange."""

    def __init__(self, context: Context, skips: Skips, *, marks_the_hurt: bool) -> None:
        self._context, self._skips, self._marks_the_hurt = context, skips, marks_the_hurt

    def _if(self, test: Expression, body: list[Operation]) -> If:
        return If(self._context.fresh(), test, body)

    def _turn(self, step: Step, side: int) -> tuple[Block, Changes]:
        turn = Turn(self._context, side, partial(mistakes.place, step.title, "do"))
        turn.statements(step.do)
        telling = Telling(step.title, side, turn.working, turn.changes, turn.events)
        return Block(turn.operations, telling), turn.changes

    def _applied(self, step: Step, *turns: Changes) -> list[Operation]:
        """Return the operations that add the changes of one turn, or of two that were played at once."""
        place = Where(f"step {quote(step.title)}", path=mistakes.place(step.title, "do").path)
        subjects = dict.fromkeys(subject for changes in turns for subject in changes)
        operations: list[Operation] = []
        # Wounds come last, so that as much as possible stands before the first look at them. See `steps`.
        for subject in sorted(subjects, key=lambda subject: subject.name == WOUNDS):
            amounts = [changes[subject] for changes in turns if subject in changes]
            value = joined("+", named(*subject), *amounts)
            if subject.side is not None and subject.name == WOUNDS:
                value = Binary("min", Binary("max", value, 0), named(subject.side, FULL))
                if self._marks_the_hurt:
                    losses = [Binary("<", amount, 0) for amount in amounts]
                    operations.append(Assign(HURT[subject.side], joined("max", HURT[subject.side], *losses)))
            operations.append(Assign(named(*subject), value, place=place))
        return operations

    def _who_leads(self, step: Step, order: tree.Number, lead: str) -> Block:
        """Return the operations that set `lead` to 1 if A acts first, to -1 if B does, and to 0 if both act at once."""
        operations: list[Operation] = []
        a_rank, b_rank = self._context.fresh("order"), self._context.fresh("order")
        for side, rank in ((A, a_rank), (B, b_rank)):
            turn = Turn(self._context, side, partial(mistakes.place, step.title, "order"))
            turn.assign(rank, turn.value(order))
            operations.append(Block(turn.operations, Telling(step.title, side, {rank: "order"})))
        operations.append(Assign(lead, Binary("-", Binary(">", a_rank, b_rank), Binary("<", a_rank, b_rank))))
        if not step.together:
            toss = program.Draw(lead, program.How.COIN, (1, 2, 0, 0, 0, 0), SUM)
            from_1_or_2 = Assign(lead, Binary("-", 3, Binary("*", lead, 2)))
            operations.append(self._if(Binary("==", lead, 0), [toss, from_1_or_2]))
        return Block(operations)

    def _in_order(self, step: Step, order: tree.Number) -> list[Operation]:
        """Return a step that has an order. A acts unless B leads, then B, and then A if he has not yet.

        So three turns serve for either order, where one branch for each order would take four.
        """
        lead = self._context.fresh()
        who_leads = self._who_leads(step, order, lead)
        (a_early, early_changes), (b, b_changes), (a_late, late_changes) = (
            self._turn(step, side) for side in (A, B, A)
        )
        if step.together:
            # On a tie, A's changes wait and are added with B's. If he leads they are added now, and so set back to 0.
            at_once = [*self._applied(step, early_changes), *(Assign(name, 0) for name in early_changes.values())]
            a_first = [a_early, self._if(Binary(">", lead, 0), at_once)]
            then_b = [b, *self._applied(step, early_changes, b_changes)]
        else:
            a_first = [a_early, *self._applied(step, early_changes)]
            then_b = [b, *self._applied(step, b_changes)]
        goes_on = _BOTH_STAND if step.changes_wounds else 1
        return [
            who_leads,
            self._if(Binary(">=", lead, 0), a_first),
            self._if(goes_on, then_b),
            self._if(Binary("*", Binary("<", lead, 0), goes_on), [a_late, *self._applied(step, late_changes)]),
        ]

    def _step(self, step: Step) -> list[Operation]:
        if step.against in self._skips.against:
            alone, changes = self._turn(step, 1 - self._skips.side)
            return [alone, *self._applied(step, changes)]
        if step.order is not None:
            return self._in_order(step, step.order)
        (a, a_changes), (b, b_changes) = self._turn(step, A), self._turn(step, B)
        return [a, b, *self._applied(step, a_changes, b_changes)]

    def steps(self, steps: Sequence[Step]) -> list[Operation]:
        """Return the steps up to the first that may put a fighter out, and then the rest if both still stand."""
        operations: list[Operation] = []
        rest = list(steps)
        while rest:
            step = rest.pop(0)
            operations += self._step(step)
            if step.changes_wounds:
                break
        operations = _with_the_start_as_a_block(operations)
        if rest:
            operations.append(self._if(_BOTH_STAND, self.steps(rest)))
        return operations


def _with_the_start_as_a_block(operations: list[Operation]) -> list[Operation]:
    """Make one block of all that comes before the first look at wounds. It is then solved once for any wounds."""
    wounds = liveness.names_in(_BOTH_STAND)
    size = 0
    while size < len(operations) and wounds.isdisjoint(liveness.needs([operations[size]])):
        size += 1
    return [Block(operations[:size]), *operations[size:]] if size else operations


def _condition(context: Context, side: int, when: str, holds: str) -> Operation:
    """Return what sets `holds` to 1 if he has a trait with this `when`, and it holds. Nobody else's is tested."""
    place = Where(f"a trait's when, {quote(when)}")
    turn = Turn(context, side, lambda _: place, bare=True)
    test = turn.value(script.condition(when, context.script.declared).test)
    turn.assign(holds, Binary("!=", test, 0))
    has_part = [Binary("!=", part_name(side, part), 0) for part in context.parts if part.when == when]
    return If(context.fresh(), joined("+", *has_part), turn.operations)


def _with_traits(side: int, parts: Sequence[Part], conditions: Mapping[tuple[int, str], str]) -> Expression:
    """Return a stat's number, or its number of one kind of dice, with those of these parts whose `when` holds."""
    counting: dict[str, list[Expression]] = {"+": [], "min": [], "max": [], "off": []}
    for part in parts:
        counting[part.joins].append(Binary("*", part_name(side, part), conditions[side, part.when]))
    usual = part_name(side, Part(parts[0].stat, parts[0].sides))
    best = [joined(op, *counting[op]) for op in ("min", "max") if counting[op]]
    total = joined("+", usual, *counting["+"], *best)
    return program.Conditional(joined("+", *counting["off"]), 0, total) if counting["off"] else total


def _traits(context: Context) -> tuple[list[Operation], dict[tuple[int, str], str]]:
    """Return a program's `traits` and its `conditions`."""
    conditional = [part for part in context.parts if part.when != ALWAYS]
    operations, conditions = [], {}
    for side in (A, B):
        for when in dict.fromkeys(part.when for part in conditional):
            conditions[side, when] = context.fresh()
            operations.append(_condition(context, side, when, conditions[side, when]))
        for stat, sides in dict.fromkeys((part.stat, part.sides) for part in conditional):
            total = _with_traits(side, context.conditional_parts(stat, sides), conditions)
            operations.append(Assign(context.in_force(side, stat, sides), total))
    return operations, conditions


def lowered(context: Context, skips: Skips = NO_SKIPS, *, marks_the_hurt: bool = False) -> Program:
    """Return the program of one exchange. With `marks_the_hurt`, its state ends in the two values of HURT."""
    checked = context.script
    traits, conditions = _traits(context)
    steps = _Exchange(context, skips, marks_the_hurt=marks_the_hurt).steps(checked.steps)

    changed_stats = [named(side, stat) for side in (A, B) for stat in checked.changed_stats]
    state = [named(A, WOUNDS), named(B, WOUNDS), *changed_stats, *checked.changed_shared]
    if marks_the_hurt:
        state += HURT
        steps = [*(Assign(name, 0) for name in HURT), *steps]
    events = {}
    if context.with_events:
        events = {f"{'ab'[side]}_{name}": program.event_name(side, name) for name in checked.events for side in (A, B)}

    results = frozenset([*state, *events.values()])
    liveness.annotate(steps, results)
    inputs = liveness.needs(steps, results) | set(state)
    liveness.annotate(traits, inputs | set(conditions.values()))
    return Program(traits, conditions, steps, state, events, inputs)
