"""Refusing names that nothing gives or reads, and notes that are used out of order. They give wrong odds."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from analyzer.errors import nearest, quote
from analyzer.mechanics.steps.mistakes import Mistake
from analyzer.mechanics.steps.names import FACTS, FIRST, FOE, ME, Declared
from analyzer.mechanics.steps.tree import Name, Roll
from analyzer.mechanics.steps.uses import StepUses, Uses

_COLUMNS = ("victory", "wound", "ko", "damage", "left", "points", "rounds")
"""With `a_` in front, these are columns already."""


def misspelt(name: Name, cause: str, known: Iterable[str], otherwise: str = "") -> Mistake:
    """Return a mistake about a name. It suggests a known one that is spelt alike, or else gives the other advice."""
    close = nearest(name.name, [one for one in known if one != name.name], 0.7)
    if close:
        return Mistake(cause, name.spot, suggestion=str(Name(name.who, close, name.spot)))
    return Mistake(cause, name.spot, advice=otherwise)


def _nothing_gives(name: Name, known: Iterable[str], advice: str) -> Mistake:
    """Return the mistake for a name that has no value. With nothing `known`, it gives the advice whatever is close."""
    return misspelt(name, f"nothing gives {quote(name)}", known, advice)


def _plain_targets(uses: Uses) -> list[str]:
    return [name.name for name in uses.targets if not name.who]


def check_plain_reads(uses: Uses, declared: Declared, in_other_steps: Collection[str] = ()) -> None:
    """Refuse a chart or a plain name that has no value. `in_other_steps` are the plain names that steps assign."""
    for entry in uses.chart_entries:
        if entry.chart not in declared.charts:
            chart = Name("", entry.chart, entry.spot)
            raise misspelt(chart, f"{quote(chart)} is no chart of [rules]", declared.charts)
    known = [*declared.plain, *_plain_targets(uses)]
    for name in uses.reads:
        if name.who or name.name in known:
            continue
        if name.name in declared.charts:
            raise Mistake(f"{quote(name)} is a chart", name.spot, advice=f"read one entry of it, as in {name}[0]")
        if name.name in declared.of_a_fighter:
            raise _nothing_gives(name, (), f"write me.{name} or foe.{name}")
        if name.name in in_other_steps:
            raise _nothing_gives(name, (), f"a plain name lasts for one step, so make it a note in both: me.{name}")
        if any(isinstance(node, Roll) and node.sides is name for node in uses.nodes):
            dice = [die.name for die in declared.dice]
            raise _nothing_gives(name, [*dice, *known], "declare the die under [dice], or give a number of sides")
        raise _nothing_gives(name, known, "assign it, or declare it under [rules]")


def check_writes(uses: Uses, declared: Declared) -> None:
    """Refuse a change to what is fixed, and a plain name that is assigned for nothing."""
    read = {name.key for name in uses.reads}
    for name, op, _ in uses.writes:
        fixed = FACTS if name.who else (FIRST, *declared.rules, *declared.charts)
        if name.name in fixed:
            raise Mistake(f"{quote(name)} is a fact or a rule, which steps cannot change", name.spot)
        if op == "for" and name.name in declared.shared:
            raise Mistake(f"{quote(name)} is a shared value, so a loop needs another name", name.spot)
        if name.who or op == "for" or name.name in declared.shared or name.key in read:
            continue
        cause = f"{quote(name)} is assigned and never read"
        if name.name in declared.stats:
            raise misspelt(name, cause, (), f"write me.{name} or foe.{name}")
        known = [*declared.plain, *_plain_targets(uses)]
        raise misspelt(name, cause, known, f"for a later step, make it a note: me.{name}")


def check_at_once(uses: Uses, declared: Declared) -> None:
    """Refuse `=` and `*=` on what both fighters may change at once, since only their sums can be put together."""
    written = {name.key for name in uses.targets}
    for name, op, _ in uses.writes:
        both_change_it = {(ME, name.name), (FOE, name.name)} <= written if name.who else name.name in declared.shared
        if both_change_it and op not in ("+=", "-="):
            cause = f"both fighters may change {quote(name)} at once, so it takes only += and -="
            raise Mistake(cause, name.spot, advice="or give the step an order, with no ties together")


def check_events(uses: Uses) -> None:
    for event in uses.events:
        if event.name in _COLUMNS or event.name.endswith(("_low", "_high")):
            cause = f"the event {quote(event.name)} is named like a column"
            raise Mistake(cause, event.spot, advice="give it another name")


class Notes(NamedTuple):
    """What the steps around one step do with the names that stand after `me.` and `foe.`."""

    set_earlier: set[str]
    set_anywhere: set[str]
    read_later: set[str]

    @classmethod
    def around(cls, number: int, steps: Sequence[StepUses]) -> "Notes":
        def set_in(some: Sequence[StepUses]) -> set[str]:
            return {name.name for step in some for name in step.do.targets if name.who}

        # A step that repeats comes both before itself and after itself.
        itself = steps[number : number + 1] if steps[number].repeat.nodes else []
        read_later = {name.name for step in (*itself, *steps[number + 1 :]) for name in step.reads if name.who}
        return cls(set_in([*steps[:number], *itself]), set_in(steps), read_later)


def _has_counterpart(name: Name, names: Iterable[Name]) -> bool:
    """Return whether `me.x` has `foe.x` among the names, or the reverse. That is the same note in the other's turn."""
    counterpart = (FOE if name.who == ME else ME, name.name)
    return any(other.key == counterpart for other in names)


def check_notes_are_set(uses: Uses, notes: Notes, declared: Declared, *, in_turns: bool) -> None:
    """Refuse a note that is read before anything can have set it. `in_turns` is whether one may act after the other."""
    for name, set_by in uses.reads.items():
        if not name.who or set_by or name.name in declared.of_a_fighter or name.name in notes.set_earlier:
            continue
        if name.name not in notes.set_anywhere:
            if name.name in declared.plain:
                raise _nothing_gives(name, (), f"write just {name.name}")
            known = [*declared.of_a_fighter, *notes.set_anywhere]
            raise _nothing_gives(name, known, "declare it under [stats], or set it in an earlier step")
        the_other_sets_it = _has_counterpart(name, uses.targets)
        if the_other_sets_it and in_turns:
            continue
        advice = "set it in an earlier step, or declare a stat, which lasts from one exchange to the next"
        if the_other_sets_it:
            advice = "both fighters act at once here, so make two steps: one that sets it, and one that reads it"
        raise Mistake(f"{quote(name)} is read where nothing can yet have set it", name.spot, advice=advice)


def check_notes_are_read(uses: Uses, notes: Notes, declared: Declared, *, in_turns: bool) -> None:
    """Refuse a note that is lost at the end of the exchange before anything can read it."""
    read_in_his_turn = set().union(*uses.reads.values())
    for name in uses.targets:
        if not name.who or name.name in declared.of_a_fighter:
            continue
        read_by_the_other = in_turns and _has_counterpart(name, uses.reads)
        if not (name in read_in_his_turn or read_by_the_other or name.name in notes.read_later):
            cause = f"{quote(name)} is set where nothing later in the exchange can read it"
            known = [*declared.of_a_fighter, *notes.read_later]
            raise misspelt(name, cause, known, "to make it last for the fight, declare it under [stats]")
