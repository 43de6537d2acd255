"""The narrator. It runs one fight with real dice, and tells each step's rolls and changes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from analyzer import words
from analyzer.dice.pool import Handful, Pool, Thrown
from analyzer.dice.readings import BETWEEN, HIGHEST, LOWEST, MATCHES, SUM, SYMBOL, Reading
from analyzer.errors import InputError
from analyzer.mechanics.protocol import Fault
from analyzer.mechanics.steps import values
from analyzer.mechanics.steps.choices.plans import Plan
from analyzer.mechanics.steps.choices.policy import Policy
from analyzer.mechanics.steps.draws import handful_of, parted, reading_of
from analyzer.mechanics.steps.names import WOUNDS
from analyzer.mechanics.steps.program import (
    FULL,
    Block,
    Choose,
    Decide,
    Draw,
    Expression,
    How,
    Operation,
    Program,
    Reset,
    Subject,
    Telling,
    designers_name,
    named,
)
from analyzer.mechanics.steps.reader import Fail, Reader
from analyzer.mechanics.steps.simulate import draw_plans
from analyzer.mechanics.steps.values import Value

KEY = "In a roll, 2>5 is a die that was rolled again, and 6! one that explodes and adds the die after the +."
_MOST_SHOWN = 40
"""Of the dice of one roll, and of the rolls of one turn."""
_NOTHING = {"rolls": ", to no effect", "reads": ", to no effect", "": ", to no effect", "chooses": ""}
"""By the last deed of a turn that changes nothing, how its line ends."""
_COUNTED = {">=": "of {}+", ">": "over {}", "<=": "of {} or less", "<": "under {}", "==": "showing {}", "!=": "not {}"}


class Character(NamedTuple):
    """A fighter, as a story knows him."""

    name: str
    traits: Sequence[tuple[str, str]]
    """The name and the `when` of each trait of his that has one."""


def _first_of(texts: Sequence[str]) -> list[str]:
    return [*texts[:_MOST_SHOWN], "..."] if len(texts) > _MOST_SHOWN else list(texts)


def _dice_told(pool: Pool, thrown: Thrown) -> str:
    """Return a roll as `3d6 [2 5 6]`, or with a designer's own die as `2 heavy [blank hit+edge]`."""
    count = pool.dice if pool.dice > 1 else ""
    dice = f"{pool.dice} {pool.die.name}" if pool.die.name else f"{count}d{pool.die.sides}"
    return f"{dice} [{' '.join(_first_of(thrown.texts))}]"


def _reading_told(reading: Reading, value: int) -> str:
    """Return a reading as `(sum 13)`, `(highest: 6)` or `(2 of 5+)`."""
    if reading.kind in (HIGHEST, LOWEST):
        which = reading.kind if reading.number == 1 else f"{reading.kind} {reading.number}"
        return f"({which}: {value})"
    if reading.kind == SUM:
        return f"(sum {value})"
    if reading.kind == SYMBOL:
        return f"({reading.symbol}: {value})"
    if reading.kind == MATCHES:
        return f"({value} of a kind)" if value > 1 else "(no two alike)"
    if reading.kind == BETWEEN:
        return f"({value} from {reading.number} to {reading.up_to})"
    return f"({value} {_COUNTED[reading.kind].format(reading.number)})"


def _option_told(name: str, option: int, *, is_yes_or_no: bool) -> str:
    if is_yes_or_no:
        return f"“{name}”" if option else f"not “{name}”"
    return f"{option} for “{name}”"


def _plan_told(plan: Plan) -> str:
    picks = (_option_told(pick.choice, pick.option, is_yes_or_no=pick.is_yes_or_no) for pick in plan)
    return " and ".join(picks) or "no choice"


def _deeds_told(deeds: Sequence[tuple[str, str]]) -> str:
    """Return a turn's deeds as ` rolls d6 [4], d6 [2], chooses “press on”`. A reading has no verb of its own."""
    told, latest_verb = "", ""
    for verb, what in deeds[:_MOST_SHOWN]:
        if verb and told:
            told += ","
        if verb and verb != latest_verb:
            told += f" {verb}"
            latest_verb = verb
        told += f" {what}"
    return f"{told}, ..." if len(deeds) > _MOST_SHOWN else told


class Narrator(Reader):
    """It has one row, so every value is a plain number. A held pool is a place in its list of real dice."""

    def __init__(
        self,
        given: Mapping[str, int],
        fighters: Sequence[Character],
        rng: np.random.Generator,
        fail: Fail,
        policy: Policy | None,
    ) -> None:
        super().__init__(dict(given))
        self._fighters, self._rng, self._fail = fighters, rng, fail
        self._policy = policy
        self._mixes: dict[int, str] = {}
        """By side, the line on the mix that his plan was drawn from, until his turn is told."""
        self._held: list[Thrown] = [Thrown([], [])]
        self._latest_roll = self._held[0]
        self._deeds: list[tuple[str, str]] = []
        """The rolls and the choices of the present turn, each as a verb and what follows it."""
        self._new_events: list[str] = []
        """Those of the present turn."""
        self._step = ""
        self.lines: list[str] = []

    def fail(self, rows: Value, fault: Fault) -> None:
        self._fail(fault)

    def happens(self, event: str, rows: Value) -> None:
        if rows:
            self._new_events.append(event)

    def _number(self, expression: Expression) -> int:
        return values.bounds(self.value(expression))[0]

    def draw(self, draw: Draw) -> None:
        args = [self._number(arg) for arg in draw.args]
        if draw.how is How.LEARN:
            return
        if draw.how is How.READ:
            thrown = self._held[args[0]]
            name = "" if thrown is self._latest_roll else designers_name(str(draw.args[0]))
            self.store(draw, draw.target, self._read(thrown, reading_of(draw.form, args[1:]), name))
            return
        try:
            handful = handful_of(draw.form, args)
        except InputError as error:
            self.refuse(1, error.explanation)
        else:
            _, numbers = parted(draw.form, args)
            self.store(draw, draw.target, self._roll(handful, draw.how, reading_of(draw.form, numbers)))

    def decide(self, decision: Decide) -> None:
        assert self._policy
        self._mixes = {}
        mixes, point = self._policy.play(decision, {name: self.get(name) for name in decision.knows}, 1)
        for side, mix in mixes.items():
            plan = decision.plannings[side].name
            self.store(decision, plan, int(mix.codes[draw_plans(mix, point, self._rng)[0]]))
            if mix.plans.size > 1:
                shares = [
                    f"{words.percent(chance, 0)} {_plan_told(self._policy.catalogue.states[number])}"
                    for number, chance in zip(mix.plans.tolist(), mix.chances.tolist(), strict=True)
                ]
                self._mixes[side] = f"      His best play there is a mix: {'; '.join(shares)}."

    def choose(self, choice: Choose) -> None:
        super().choose(choice)
        option = _option_told(choice.name, self._number(choice.target), is_yes_or_no=choice.is_yes_or_no)
        self._deeds.append(("chooses", option))

    def store(self, operation: Operation, target: str, value: Value) -> None:
        if isinstance(operation, Reset):
            self.values.pop(target, None)
        else:
            super().store(operation, target, value)

    def _read(self, thrown: Thrown, reading: Reading, name: str = "") -> int:
        """Tell a reading, and return its value. A pool has its `name` told if other dice have been rolled since."""
        value = reading.of(thrown)
        if thrown.faces:
            told = _reading_told(reading, value)
            self._deeds.append(("reads", f"{name} {told}") if name else ("", told))
        return value

    def _roll(self, handful: Handful, how: How, reading: Reading) -> int:
        by_pool = [pool.throw(self._rng) for pool in handful]
        thrown = Thrown.together(by_pool)
        if how is How.COIN:
            (face,) = thrown.faces
            self.lines.append(f"    They are level, and {self._fighters[face - 1].name} wins the toss.")
            return face
        if handful:
            self._latest_roll = thrown
            self._deeds.append(("rolls", " + ".join(map(_dice_told, handful, by_pool))))
        if how is How.HOLD:
            self._held.append(thrown)
            return len(self._held) - 1
        if reading.kind == SUM and thrown.texts == [str(sum(thrown.faces))]:  # One plain die is its own sum.
            return sum(thrown.faces)
        return self._read(thrown, reading)

    def _change_told(self, actor: int, subject: Subject, amount: int) -> str:
        """Return what a turn does to one value, or nothing if it leaves the wounds as they were."""
        if subject.side is not None and subject.name == WOUNDS:
            verb = "loses" if amount < 0 else "regains"
            return f"{self._fighters[subject.side].name} {verb} {words.count(abs(amount), 'wound')}" if amount else ""
        what = subject.name if subject.side in (None, actor) else f"{self._fighters[1 - actor].name}'s {subject.name}"
        before = self._number(named(*subject))
        if before and amount:
            return f"{what} goes from {before} to {before + amount}"
        return f"{what} = {before + amount}"

    def _results(self, telling: Telling) -> list[str]:
        """Return all that a turn has come to. A name is among the values only if some line that was run has set it."""
        results = [f"{title} = {self._number(name)}" for name, title in telling.working.items() if name in self.values]
        for subject, name in telling.changes.items():
            if name in self.values:
                results.append(self._change_told(telling.side, subject, self._number(name)))
        results += [f"event: {telling.events[name]}" for name in self._new_events]
        return [result for result in results if result]

    def block(self, block: Block) -> None:
        telling = block.telling
        if telling is None:
            self.run(block.body)
            return
        self.run(block.body)
        if telling.step != self._step:
            self._step = telling.step
            self.lines.append(f"  {telling.step}")
        line = f"    {self._fighters[telling.side].name}"
        line += _deeds_told(self._deeds)
        if results := self._results(telling):
            line += f": {', '.join(results)}"
        else:
            line += _NOTHING[self._deeds[-1][0]] if self._deeds else " does nothing"
        self.lines.append(f"{line}.")
        self._deeds, self._new_events = [], []
        if telling.side in self._mixes:
            self.lines.append(self._mixes.pop(telling.side))

    def _tell_traits(self, exchange: Program) -> None:
        for (side, when), holds in exchange.conditions.items():
            if self._number(holds):
                fighter = self._fighters[side]
                counting = list(dict.fromkeys(trait for trait, own in fighter.traits if own == when))
                verb = "count" if len(counting) > 1 else "counts"
                self.lines.append(f"  {fighter.name}'s {words.listed(counting)} {verb} now (when {when}).")

    def tell(self, exchange: Program) -> list[int]:
        """Play one exchange, add it to the `lines`, and return the next state."""
        wounds_before = [self._number(name) for name in exchange.state[:2]]
        self.run(exchange.traits)
        self._tell_traits(exchange)
        self.run(exchange.steps)
        state = [self._number(name) for name in exchange.state]
        if state[:2] != wounds_before:
            left = [
                f"{fighter.name} {state[side]} of {self._number(named(side, FULL))}"
                for side, fighter in enumerate(self._fighters)
            ]
            self.lines.append(f"  Wounds left: {', '.join(left)}.")
        return state
