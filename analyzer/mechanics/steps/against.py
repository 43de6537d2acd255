"""Against which of his foes an outnumbered fighter plays each step.

One who faces three foes is in three exchanges a round. They play every step. He should attack in only one of those
exchanges, defend in all, and get up after the last. A step's `against` says which it is, and most steps show it by what
they read and change.
"""

from collections.abc import Sequence
from typing import NamedTuple

from analyzer.mechanics.steps import tree
from analyzer.mechanics.steps.names import FOE, HELPERS, ME, WOUNDS, Declared
from analyzer.mechanics.steps.uses import StepUses, Write

FIRST_FOE, LAST_FOE, EACH_FOE, AUTO = "first", "last", "each", "auto"


class Footprint(NamedTuple):
    """What one step, with its order, reads and changes."""

    has_order: bool
    notes: frozenset[str]
    """Those that it reads or sets, of either fighter."""
    notes_set: frozenset[str]
    foe_notes_read: frozenset[str]
    touches_foe_note: bool
    compares_notes: bool
    """Whether it reads some one note of both fighters, as `me.total > foe.total` does."""
    foe_names: frozenset[str]
    """Every stat, fact and note that stands after `foe.` in it."""
    takes_own_wounds: bool
    takes_foe_wounds: bool

    @property
    def may_be_defence(self) -> bool:
        """Whether it takes his own wounds because of something about his foe."""
        return self.takes_own_wounds and bool(self.foe_names - {HELPERS})

    @property
    def is_his_own_affair(self) -> bool:
        return not self.notes and not self.foe_names


def _may_take_wounds(write: Write) -> bool:
    """Return whether a line may lower somebody's wounds. `+=` is taken to heal, unless it holds a minus."""
    if write.target.name != WOUNDS:
        return False
    has_minus = any(isinstance(node, tree.Arithmetic) and node.op == "-" for node in tree.walk(write.value))
    return write.op != "+=" or has_minus


def footprint(uses: StepUses, declared: Declared, *, has_order: bool) -> Footprint:
    read = {name.key for name in uses.reads if name.who}
    written = {name.key for name in uses.do.targets if name.who}
    notes = frozenset(name for _, name in read | written if name not in declared.of_a_fighter)
    foe_names = frozenset(name for who, name in read | written if who == FOE)
    wounded = {write.target.who for write in uses.do.writes if _may_take_wounds(write)}
    return Footprint(
        has_order=has_order,
        notes=notes,
        notes_set=frozenset(note for note in notes if (ME, note) in written),
        foe_notes_read=frozenset(note for note in notes if (FOE, note) in read),
        touches_foe_note=not notes.isdisjoint(foe_names),
        compares_notes=any({(ME, note), (FOE, note)} <= read for note in notes),
        foe_names=foe_names,
        takes_own_wounds=ME in wounded,
        takes_foe_wounds=FOE in wounded,
    )


def _is_opposed(steps: Sequence[Footprint]) -> bool:
    """Return whether blows come of comparing the two fighters' rolls, as in the stock duel."""
    blows = [step for step in steps if step.notes and (step.takes_own_wounds or step.takes_foe_wounds)]
    return bool(blows) and all(step.compares_notes and not step.has_order for step in blows)


def _default(number: int, steps: Sequence[Footprint]) -> str:
    step = steps[number]
    if step.notes and _is_opposed(steps):
        return EACH_FOE
    if step.notes and any(other.touches_foe_note for other in steps):
        return AUTO
    if step.may_be_defence:
        return AUTO
    if all(later.is_his_own_affair for later in steps[number:]):
        return LAST_FOE
    return FIRST_FOE


def resolved(given: Sequence[str], steps: Sequence[Footprint]) -> list[str]:
    """Return each step's `against`. It stays AUTO where the step could be either his attack or his defence."""
    return [_default(number, steps) if value == AUTO else value for number, value in enumerate(given)]


def wounding_each_foe(against: Sequence[str], steps: Sequence[Footprint]) -> list[int]:
    """Return the numbers of the steps in which an outnumbered fighter can wound every one of his foes.

    He does so in a step that he plays against each. He also does so where his foes take their own wounds, since they
    play every step, unless that needs a note which he sets just once.
    """
    set_against_each = {
        note for value, step in zip(against, steps, strict=True) if value == EACH_FOE for note in step.notes_set
    }
    numbers = []
    for number, (value, step) in enumerate(zip(against, steps, strict=True)):
        he_strikes = value == EACH_FOE and step.takes_foe_wounds
        has_his_notes = not step.foe_notes_read or not step.foe_notes_read.isdisjoint(set_against_each)
        if he_strikes or (step.may_be_defence and has_his_notes):
            numbers.append(number)
    return numbers
