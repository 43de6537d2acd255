"""From a script to a program. Here are the rules of an exchange: who acts when, and how their changes are added."""

from collections.abc import Mapping, Sequence
from functools import partial

from analyzer.dice.readings import SUM
from analyzer.errors import Where, quote
from analyzer.mechanics.parts import ALWAYS, Part
from analyzer.mechanics.steps import liveness, mistakes, program, script, tree
from analyzer.mechanics.steps.against import FIRST_FOE, LAST_FOE
from analyzer.mechanics.steps.blocks import set_rolls_in_branches_apart, set_rolls_of_one_line_apart
from analyzer.mechanics.steps.choices import sites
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


class _Exchange:
    """It lowers the steps of one exchange."""

    def __init__(self, context: Context, *, may_skip: bool, marks_the_hurt: bool) -> None:
        self._context, self._may_skip, self._marks_the_hurt = context, may_skip, marks_the_hurt
        self._own_names: list[str] = []
        """Those of the turns of the present step."""

    def _if(self, test: Expression, body: list[Operation], otherwise: Sequence[Operation] = ()) -> If:
        return If(self._context.fresh(), test, body, list(otherwise))

    def _skips(self, step: Step, side: int) -> Expression:
        """Return whether he is outnumbered, and does not play this step against the present foe."""
        return program.skips_name(side, step.against) if self._may_skip and step.against in (FIRST_FOE, LAST_FOE) else 0

    def _turn(self, step: Step, side: int, plan: str = "") -> tuple[Operation, Changes]:
        turn = Turn(self._context, side, partial(mistakes.place, step.title, "do"), plan=plan)
        turn.statements(step.do)
        self._own_names += turn.own_names
        block = Block(turn.operations, Telling(step.title, side, turn.working, turn.changes, turn.events))
        skips = self._skips(step, side)
        return (self._if(Binary("==", skips, 0), [block]) if skips else block), turn.changes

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
            toss = program.Draw(lead, program.Form(program.How.COIN, SUM, dice=(None,)), (1, 2, 0, 0, 0))
            from_1_or_2 = Assign(lead, Binary("-", 3, Binary("*", lead, 2)))
            operations.append(self._if(Binary("==", lead, 0), [toss, from_1_or_2]))
        a_skips, b_skips = self._skips(step, A), self._skips(step, B)
        if a_skips:  # If either does, the other acts first and alone, and no order is rolled.
            alone = Assign(lead, Binary("-", b_skips, a_skips))
            operations = [self._if(Binary("+", a_skips, b_skips), [alone], operations)]
        return Block(operations)

    def _at_once(self, step: Step) -> list[Operation]:
        """Return a step in which both act at once. If it has choices, both make their plans before either acts."""
        plans = [self._context.fresh("plan") if step.choices else "" for _ in (A, B)]
        (a, a_changes), (b, b_changes) = self._turn(step, A, plans[A]), self._turn(step, B, plans[B])
        operations = [a, b, *self._applied(step, a_changes, b_changes)]
        if not step.choices:
            return operations
        plannings = {A: program.Planning(plans[A], [a]), B: program.Planning(plans[B], [b])}
        place = mistakes.place(step.title, "do", step.choices[0].spot)
        return [program.Decide(self._context.fresh(), plannings, place=place), *operations]

    def _in_order(self, step: Step, lead: str, *, may_tie: bool) -> list[Operation]:
        """Return a step that has an order. A acts unless B leads, then B, and then A if he has not yet.

        So three turns serve for either order, where one branch for each order would take four.

        The value named `lead` is 1 if A leads and -1 if B does. If they `may_tie`, it is 0 when both act at once.
        """
        (a_early, early_changes), (b, b_changes), (a_late, late_changes) = (
            self._turn(step, side) for side in (A, B, A)
        )
        if may_tie:
            # On a tie, A's changes wait and are added with B's. If he leads they are added now, and so set back to 0.
            at_once = [*self._applied(step, early_changes), *(Assign(name, 0) for name in early_changes.values())]
            a_first = [a_early, self._if(Binary(">", lead, 0), at_once)]
            then_b = [b, *self._applied(step, early_changes, b_changes)]
        else:
            a_first = [a_early, *self._applied(step, early_changes)]
            then_b = [b, *self._applied(step, b_changes)]
        goes_on = _BOTH_STAND if step.changes_wounds else 1
        return [
            self._if(Binary(">=", lead, 0), a_first),
            self._if(goes_on, then_b),
            self._if(Binary("*", Binary("<", lead, 0), goes_on), [a_late, *self._applied(step, late_changes)]),
        ]

    def _once(self, step: Step) -> list[Operation]:
        if step.order is None:
            return self._at_once(step)
        lead = self._context.fresh()
        who_leads = self._who_leads(step, step.order, lead)
        if step.together and step.choices:  # A tie makes the choices secret, so it needs turns of its own.
            in_order = self._in_order(step, lead, may_tie=False)
            return [who_leads, self._if(Binary("==", lead, 0), self._at_once(step), in_order)]
        return [who_leads, *self._in_order(step, lead, may_tie=step.together)]

    def _again(self, step: Step, test: tree.Number, again: str) -> list[Operation]:
        """Return the operations that set `again` if both stand, and the test holds for either who plays the step."""
        operations: list[Operation] = [Assign(again, 0)]
        for side in (A, B):
            turn = Turn(self._context, side, partial(mistakes.place, step.title, "repeat"))
            turn.assign(again, Binary("!=", turn.value(test), 0))
            asked = joined("*", _BOTH_STAND, Binary("==", self._skips(step, side), 0), Binary("==", again, 0))
            operations.append(self._if(asked, turn.operations))
        return operations

    def _step(self, step: Step) -> list[Operation]:
        self._own_names = []
        operations = self._once(step)
        if step.repeat is None:
            return operations
        again = self._context.fresh()
        resets = [program.Reset(name, 0) for name in self._own_names]
        body = [*resets, *operations, *self._again(step, step.repeat, again)]
        loop = program.While(self._context.fresh(), again, body, place=mistakes.place(step.title, "repeat"))
        return [Assign(again, 1), loop]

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


def lowered(context: Context, *, may_skip: bool = False, marks_the_hurt: bool = False) -> Program:
    """Return the program of one exchange. Its *state* is the values that last from one exchange to the next.

    If it `may_skip`, an outnumbered fighter leaves out the steps that are not for his present foe. With
    `marks_the_hurt`, the state ends in the two values of HURT, which say who lost a wound in this exchange.
    """
    checked = context.script
    traits, conditions = _traits(context)
    steps = _Exchange(context, may_skip=may_skip, marks_the_hurt=marks_the_hurt).steps(checked.steps)
    set_rolls_in_branches_apart(steps)
    set_rolls_of_one_line_apart(steps)

    changed_stats = [named(side, stat) for side in (A, B) for stat in checked.changed_stats]
    state = [named(A, WOUNDS), named(B, WOUNDS), *changed_stats, *checked.changed_shared]
    events = {}
    if context.with_events:
        events = {program.event_name(side, name): f"{'ab'[side]}_{name}" for name in checked.events for side in (A, B)}
    if checked.choices:  # A player knows, of all that can vary in a fight, whatever the rest of it depends on.
        lasting = frozenset([*state, *program.LASTING_FACTS])
        assigned = set(liveness.targets([*traits, *steps])).difference(HURT, events)
        sites.note_what_is_known(steps, lasting, lasting.union(assigned, program.OPENING_FACTS))
    if marks_the_hurt:
        state += HURT
        steps = [*(Assign(name, 0) for name in HURT), *steps]

    # Work back from the end, to find what each operation must keep, and what the steps need at their start.
    results = frozenset(state)
    liveness.annotate(steps, results)
    inputs = liveness.needs(steps, results) | set(state)
    liveness.annotate(traits, inputs | set(conditions.values()))
    return Program(traits, conditions, steps, state, events, inputs)
