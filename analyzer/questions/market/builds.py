"""A list of builds. A build is one option from each of some choices, such as Fightin' 4, Body 3 and a sword."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analyzer.markov.graph import Index, Mask
from analyzer.model.prices import Bill
from analyzer.settings.config import Character
from analyzer.study.finding import Values


class Option(NamedTuple):
    """One way to make one choice."""

    text: str
    """What it adds to a build's name, such as `F4` or `axe+knife mail`."""
    fields: Mapping[str, object]
    bill: Bill
    """What a build pays for if he takes it."""


Choice = Sequence[Option]


def combinations_of(choices: Sequence[Choice]) -> int:
    return math.prod(len(choice) for choice in choices)


@dataclass(frozen=True, eq=False)
class Builds:
    choices: Sequence[Choice]
    picks: Index
    """By (build, choice), the number of the option that he takes."""

    @classmethod
    def every_combination(cls, choices: Sequence[Choice]) -> "Builds":
        """Return every build there is. The last choice changes fastest."""
        picks = np.indices([len(choice) for choice in choices])
        return cls(choices, picks.reshape(len(choices), combinations_of(choices)).T)

    @classmethod
    def one_change_from(cls, middle: Index, choices: Sequence[Choice]) -> "Builds":
        """Return the build with the `middle` picks, and all that differ from him in one choice."""
        rows: dict[tuple[int, ...], None] = {}
        for number, choice in enumerate(choices):
            for option in range(len(choice)):
                rows[*middle[:number], option, *middle[number + 1 :]] = None
        return cls(choices, np.array(list(rows), np.intp))

    def __len__(self) -> int:
        return len(self.picks)

    def only(self, wanted: Index | Mask) -> "Builds":
        return Builds(self.choices, self.picks[wanted])

    def options(self, build: int) -> list[Option]:
        return [choice[pick] for choice, pick in zip(self.choices, self.picks[build].tolist(), strict=True)]

    def fighter(self, build: int) -> Character:
        """Return the build as a fighter, whose name is text that a designer could type for him."""
        texts, fields = [], dict[str, object]()
        for option in self.options(build):
            fields.update(option.fields)
            if option.text:
                texts.append(option.text)
        return Character(" ".join(texts) or "average", fields)

    def fighters(self) -> list[Character]:
        return [self.fighter(build) for build in range(len(self))]

    def having(self, field: str, value: object) -> Mask:
        """Return, by build, whether his field has this value."""
        return self._total(lambda option: field in option.fields and option.fields[field] == value, ()) > 0

    def amounts(self, items: Sequence[str]) -> Values:
        """Return, by (build, item), how much of the item he pays for."""
        return self._total(lambda option: [option.bill.get(item, 0) for item in items], (len(items),))

    def _total(self, of_option: Callable[[Option], object], shape: tuple[int, ...]) -> Values:
        """Return, by build, the sum of something of this shape over his options."""
        total = np.zeros((len(self), *shape))
        for choice, picks in zip(self.choices, self.picks.T, strict=True):
            total += np.array([of_option(option) for option in choice], float)[picks]
        return total
