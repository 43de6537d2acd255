"""The narrator. It runs one fight with real dice, and tells each step's rolls and changes."""

from collections.abc import Mapping, Sequence

import numpy as np

from analyzer import words
from analyzer.dice.readings import HIGHEST, LOWEST, SUM, Reading, Roll
from analyzer.errors import InputError
from analyzer.mechanics.steps import program
from analyzer.mechanics.steps.checks import WOUNDS
from analyzer.mechanics.steps.lowering import FULL, Program, named
from analyzer.mechanics.steps.numbers import Value, parts
from analyzer.mechanics.steps.program import Block, Draw, Turn
from analyzer.mechanics.steps.reader import Reader
from analyzer.mechanics.steps.simulate import Fail

KEY = "In a roll, 2>5 is a die that was rolled again, and 6! one that explodes and adds the die after the +."
_MOST_SHOWN = 40
_COUNTED = {">=": "of {}+", ">": "over {}", "<=": "of {} or less", "<": "under {}", "==": "showing {}", "!=": "not {}"}


def _result(reading: Reading, value: int) -> str:
    if reading.kind in (HIGHEST, LOWEST):
        return f"({reading.kind}{f' {reading.number}' * (reading.number != 1)}: {value})"
    return f"(sum {value})" if reading.kind == SUM else f"({value} {_COUNTED[reading.kind].format(reading.number)})"


class Narrator(Reader):
    def __init__(
        self,
        values: Mapping[str, int],
        shared: tuple[str, ...],
        names: tuple[str, str],
        rng: np.random.Generator,
        fail: Fail,
    ) -> None:
        super().__init__(dict(values))
        self._shared, self._names, self._rng, self._fail = shared, names, rng, fail
        self._pools: list[list[int]] = [[]]
        self._rolls: list[str] = []
        self._step = ""
        self.lines: list[str] = []

    def fail(self, rows: Value, message: str) -> None:
        self._fail(message)

    def number(self, name: str) -> int:
        return parts(self.get(name))[1]

    def draw(self, draw: Draw) -> None:
        args = [parts(self.value(arg))[1] for arg in draw.args]
        if draw.how == program.LEARN:
            return
        if draw.how == program.READ:
            reading = Reading(draw.reading, args[1])
            value = reading.of(self._pools[args[0]])
            self._rolls += [_result(reading, value)] if self._pools[args[0]] else []
            return self.store(draw, draw.target, value)
        try:
            roll = Roll.checked(*args[:5])
        except InputError as error:
            return self.refuse(1, error)
        (faces, texts), reading = roll.rolled(self._rng), Reading(draw.reading, args[-1])
        self._pools.append(faces)
        value = len(self._pools) - 1 if draw.how == program.HOLD else reading.of(faces)
        self.store(draw, draw.target, value)
        shown = " ".join(texts[:_MOST_SHOWN]) + " ..." * (len(texts) > _MOST_SHOWN)
        told = f"{roll.dice if roll.dice > 1 else ''}d{roll.sides} [{shown}]"
        if draw.how == program.COIN:
            self.lines.append(f"    They are level, and {self._names[value - 1]} wins the toss.")
        elif roll.dice:
            is_plain = draw.how == program.HOLD or (reading.kind == SUM and texts == [str(value)])
            self._rolls.append(told if is_plain else f"{told} {_result(reading, value)}")

    def _change(self, turn: Turn, name: str) -> str:
        (side, title), amount = turn.told[name], self.number(name)
        if side is None and title not in self._shared:
            return f"{title} = {amount}" if name in self.values else ""
        whose, before = (
            "" if side in (None, turn.side) else f"{self._names[1 - turn.side]}'s ",
            self.number(named(side, title)),
        )
        if side is not None and title == WOUNDS and amount:
            return f"{self._names[side]} {'loses' if amount < 0 else 'regains'} {words.count(abs(amount), 'wound')}"
        if not amount:
            return f"{whose}{title} = {before}" if name in self.values and title != WOUNDS else ""
        return f"{whose}{title} {f'goes from {before} to' if before else '='} {before + amount}"

    def block(self, block: Block) -> None:
        earlier = set(self.values)
        self.run(block.body)
        if (turn := block.turn) is None:
            return
        if turn.step != self._step:
            self.lines.append(f"  {turn.step}")
        events = [
            name[2:].partition(" ")[0] for name in self.values if name.endswith(" happens") and name not in earlier
        ]
        results = [
            *filter(None, (self._change(turn, name) for name in turn.told)),
            *(f"event: {name}" for name in events),
        ]
        rolls = (
            f" rolls {', '.join(self._rolls[:_MOST_SHOWN])}{', ...' * (len(self._rolls) > _MOST_SHOWN)}"
            if self._rolls
            else ""
        )
        outcome = f": {', '.join(results)}" if results else ", to no effect" if rolls else " does nothing"
        self.lines.append(f"    {self._names[turn.side]}{rolls.replace(', (', ' (')}{outcome}.")
        self._step, self._rolls = turn.step, []

    def tell(self, exchange: Program, traits: Sequence[Sequence[tuple[str, str]]]) -> list[int]:
        """Return the next state. `traits` has, for each side, the name and the `when` of each trait that has one."""
        before = [self.number(name) for name in exchange.state[:2]]
        self.run(exchange.traits)
        for (side, when), name in exchange.conditions.items():
            if self.number(name):
                counting = list(dict.fromkeys(trait for trait, own in traits[side] if own == when))
                verb = "count" if counting[1:] else "counts"
                self.lines.append(f"  {self._names[side]}'s {words.listed(counting)} {verb} now (when {when}).")
        self.run(exchange.steps)
        after = [self.number(name) for name in exchange.state]
        if after[:2] != before:
            left = (
                f"{name} {after[side]} of {self.number(named(side, FULL))}" for side, name in enumerate(self._names)
            )
            self.lines.append(f"  Wounds left: {', '.join(left)}.")
        return after
