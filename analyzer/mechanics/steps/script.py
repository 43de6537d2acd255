"""A game's steps, parsed and checked, with what the rest of the product needs to know of them.

A step's text has three kinds of name. A *stat*, such as `me.wounds`, is declared, and lasts for the whole fight. A
*note*, such as `me.total`, is any other name after `me.` or `foe.` that a step sets, and lasts for one exchange. A
*plain* name, such as `hits`, has neither in front. Unless it is a rule or a shared value, it lasts for one step.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from analyzer.dice.pool import Die
from analyzer.errors import quote
from analyzer.mechanics.steps import against, checks, syntax, tree
from analyzer.mechanics.steps.against import AUTO
from analyzer.mechanics.steps.choices import checks as choice_checks
from analyzer.mechanics.steps.mistakes import Mistake, in_step
from analyzer.mechanics.steps.names import FIRST, FOE, HELPERS, LOST, WOUNDS, Declared
from analyzer.mechanics.steps.uses import StepUses, Uses

MOST_STEPS, MOST_EVENTS, MOST_CHOICES = 50, 20, 50
TOSS, TOGETHER = "toss", "together"
"""The values of `ties`."""


class WrittenStep(NamedTuple):
    """A step as the config has it."""

    title: str
    do: str
    order: str
    ties: str
    against: str
    repeat: str


@dataclass(frozen=True)
class Step:
    title: str
    do: tuple[tree.Statement, ...]
    order: tree.Number | None
    repeat: tree.Number | None
    together: bool
    """Whether both may act at once."""
    uses: StepUses
    against: str = AUTO
    """Against which foes an outnumbered fighter plays it. It stays AUTO only if the designer has yet to say."""
    wounds_each_foe: bool = False
    """Whether an outnumbered fighter can wound every one of his foes in it."""

    @property
    def choices(self) -> list[tree.Choice]:
        return choice_checks.choices_in(self.do)

    @property
    def changes_wounds(self) -> bool:
        return any(name.who and name.name == WOUNDS for name in self.uses.do.targets)


@dataclass(frozen=True, eq=False)
class Script:
    """All the steps of a game. `checked` gives one object for one text, so caches can go by its identity."""

    steps: tuple[Step, ...]
    declared: Declared
    read: frozenset[str]
    """The stats, notes and facts that some step reads."""
    changed_stats: tuple[str, ...]
    """Besides wounds."""
    changed_shared: tuple[str, ...]
    events: tuple[str, ...]
    recurring_events: frozenset[str]
    """Those that a fighter may reach more than once in an exchange."""
    choices: tuple[str, ...]
    """The names of its choices."""
    must_be_numbers: frozenset[str]
    """The stats that can hold no dice, since a `repeat` reads them, or a step does before a secret choice."""
    can_heal: bool
    """Whether some step may give wounds back, as anything but `-=` can."""
    reads_wounds: bool
    """Whether the wounds left matter for more than who falls, as they do to choices and to healing."""
    sees_wounds: bool
    """Whether an exchange depends on the wounds left. It does not if they are only taken, at once in the last step."""
    counts_helpers: bool
    """Whether some step reads `helpers` other than in `not foe.helpers`, which only means "once a round"."""


def _parsed(written: WrittenStep, dice: Sequence[Die]) -> Step:
    with in_step(written.title, "order"):
        order = syntax.expression(written.order, dice) if written.order.strip() else None
    with in_step(written.title, "ties"):
        if written.ties == TOGETHER and order is None:
            raise Mistake("it needs an order", advice="with none, both fighters always act at once")
    with in_step(written.title, "do"):
        statements = syntax.statements(written.do, dice)
        if not statements:
            raise Mistake("it does nothing")
    with in_step(written.title, "repeat"):
        repeat = syntax.expression(written.repeat, dice) if written.repeat.strip() else None
        if any(isinstance(node, tree.Roll) for node in tree.walk(repeat)):
            raise Mistake("it can roll no dice", advice="roll them in the step, and keep the result in a note")
        if isinstance(repeat, int) and repeat:
            raise Mistake("it always holds", advice="every exchange plays the step again anyway")
    together = order is None or written.ties == TOGETHER
    return Step(
        written.title, statements, order, repeat, together, StepUses(Uses(order), Uses(statements), Uses(repeat))
    )


def _check_expression(
    expression: tree.Number | None, uses: Uses, declared: Declared, plain_names: set[str], notes: checks.Notes
) -> None:
    """Refuse a choice in a step's `order` or `repeat`, or a name there that has no value."""
    choice_checks.refuse_choices(expression)
    checks.check_plain_reads(uses, declared, plain_names)
    # An expression is no turn and sets nothing, so none of its notes can come from the other fighter's turn.
    checks.check_notes_are_set(uses, notes, declared, in_turns=False)


def _check_do(step: Step, declared: Declared, plain_names: set[str], notes: checks.Notes) -> None:
    """Refuse a `do` that reads what has no value, sets what nothing reads, or changes what it may not."""
    uses = step.uses.do
    # With an order, one may act after the other, and so read a note that the other has just set. With none, they act
    # `together`. Both are true under `ties = "together"`: they take turns, but act at once on a tie.
    in_turns = step.order is not None
    checks.check_plain_reads(uses, declared, plain_names)
    checks.check_writes(uses, declared)
    checks.check_notes_are_set(uses, notes, declared, in_turns=in_turns)
    checks.check_notes_are_read(uses, notes, declared, in_turns=in_turns)
    checks.check_events(uses)
    choice_checks.check_pools_are_read_first(step.do)
    if step.together:
        checks.check_at_once(uses, declared)


def _check(steps: Sequence[Step], declared: Declared) -> None:
    """Raise the first mistake in the use of names, at its place in its step."""
    # These serve only for advice: a plain name that another step sets was probably meant to be a note.
    plain_names = {name.name for step in steps for name in step.uses.do.targets if not name.who}
    for number, step in enumerate(steps):
        notes = checks.Notes.around(number, [one.uses for one in steps])  # Those set before it, and read after it.
        with in_step(step.title, "repeat"):
            _check_expression(step.repeat, step.uses.repeat, declared, plain_names, notes)
        with in_step(step.title, "order"):
            _check_expression(step.order, step.uses.order, declared, plain_names, notes)
        with in_step(step.title, "do"):
            _check_do(step, declared, plain_names, notes)


def _with_against(steps: Sequence[Step], given: Sequence[str], declared: Declared) -> tuple[Step, ...]:
    footprints = [against.footprint(step.uses, declared, has_order=step.order is not None) for step in steps]
    foes = against.resolved(given, footprints)
    wounding = against.wounding_each_foe(foes, footprints)
    return tuple(
        replace(step, against=foes[number], wounds_each_foe=number in wounding) for number, step in enumerate(steps)
    )


def facts_read(names: Sequence[tree.Name]) -> frozenset[str]:
    """Return the stats, notes and facts among some names that are read."""
    return frozenset(name.name for name in names if name.who or name.name == FIRST)


def _counts_helpers(steps: Sequence[Step]) -> bool:
    readings = guards = 0
    for node in tree.walk(*((step.order, step.do, step.repeat) for step in steps)):
        match node:
            case tree.Name(who, name) if who and name == HELPERS:
                readings += 1
            case tree.Arithmetic("==", tree.Name() as name_read, 0) if name_read.key == (FOE, HELPERS):
                guards += 1
    return readings > guards


def _must_be_numbers(steps: Sequence[Step]) -> frozenset[str]:
    stats = {name.name for step in steps for name in step.uses.repeat.reads if name.who}
    for step in steps:
        if step.together and step.choices:
            with in_step(step.title, "do"):
                stats |= choice_checks.stats_before_secret_choices(step.do)
    return frozenset(stats)


def _recurring_events(steps: Sequence[Step]) -> frozenset[str]:
    written = Counter(event.name for step in steps for event in step.uses.do.events)
    loops = [node for step in steps for node in step.uses.do.nodes if isinstance(node, tree.For | tree.While)]
    repeated = [step.do for step in steps if step.repeat is not None]
    in_loops = {node.name for node in tree.walk(*loops, *repeated) if isinstance(node, tree.Event)}
    return frozenset(name for name, times in written.items() if times > 1 or name in in_loops)


def _script(steps: tuple[Step, ...], declared: Declared) -> Script:
    """Return the script of some checked steps, with all that they read and change. Refuse too many of anything."""
    *earlier, last = steps
    events = tuple(dict.fromkeys(event.name for step in steps for event in step.uses.do.events))
    choices = [choice.name for step in steps for choice in step.choices]
    if len(steps) > MOST_STEPS or len(events) > MOST_EVENTS or len(choices) > MOST_CHOICES:
        with in_step(last.title, "do"):
            raise Mistake(f"a game has at most {MOST_STEPS} steps, {MOST_EVENTS} events and {MOST_CHOICES} choices")
    read = facts_read([name for step in steps for name in step.uses.reads])
    writes = [write for step in steps for write in step.uses.do.writes]
    # A name's `who` is `me` or `foe`, or is empty if the name is plain.
    of_fighters = {name.name for name, _, _ in writes if name.who}
    plain = {name.name for name, _, _ in writes if not name.who}
    can_heal = any(name.who and name.name == WOUNDS and op != "-=" for name, op, _ in writes)
    # If one may fall before all the exchange has been played, the rest of it depends on the wounds that he had.
    can_end_early = last.order is not None or last.repeat is not None or any(step.changes_wounds for step in earlier)
    reads_wounds = bool(choices) or can_heal or WOUNDS in read or LOST in read
    return Script(
        steps,
        declared,
        read,
        changed_stats=tuple(stat for stat in declared.stats if stat in of_fighters and stat != WOUNDS),
        changed_shared=tuple(name for name in declared.shared if name in plain),
        events=events,
        recurring_events=_recurring_events(steps),
        choices=tuple(dict.fromkeys(choices)),
        must_be_numbers=_must_be_numbers(steps),
        can_heal=can_heal,
        reads_wounds=reads_wounds,
        sees_wounds=reads_wounds or can_end_early,
        counts_helpers=_counts_helpers(steps),
    )


@lru_cache(maxsize=256)
def checked(written: tuple[WrittenStep, ...], declared: Declared) -> Script:
    """Return the script of some steps, or raise the first mistake in them."""
    steps = [_parsed(step, declared.dice) for step in written]
    _check(steps, declared)
    return _script(_with_against(steps, [step.against for step in written], declared), declared)


class Condition(NamedTuple):
    """A trait's `when`."""

    test: tree.Number
    read: frozenset[str]
    """The stats and the facts that it reads."""


def lone_expression(text: str, declared: Declared) -> tree.Number:
    """Return an expression that stands outside the steps, or raise the first mistake in it."""
    expression = syntax.expression(text, declared.dice)
    uses = Uses(expression)
    choice_checks.refuse_choices(expression)
    checks.check_plain_reads(uses, declared)
    for name in uses.reads:
        if name.who and name.name not in declared.of_a_fighter:
            raise checks.misspelt(name, f"{quote(name)} is no stat and no fact", declared.of_a_fighter)
    return expression


@lru_cache(maxsize=1024)
def condition(text: str, declared: Declared) -> Condition:
    """Return a trait's `when`, or raise the first mistake in it."""
    test = lone_expression(text, declared)
    uses = Uses(test)
    if any(isinstance(node, tree.Roll) for node in uses.nodes):
        raise Mistake("it can roll no dice", advice="roll them in a step")
    return Condition(test, facts_read(list(uses.reads)))
