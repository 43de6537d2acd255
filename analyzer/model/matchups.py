"""A question once it is checked: the terms of a fight, and one matchup or many on those terms."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.arrays import grouped
from analyzer.model.fields import ANY, Record, Setting, Whole
from analyzer.model.gear import Names

Rules = TypeVar("Rules")
Gear = TypeVar("Gear")
Side = TypeVar("Side")

A, B = 0, 1
MAX_ROUNDS = Setting(
    None,
    Whole(1, 10_000, "none").saying({"none": "a fight has no round limit", ANY: "a fight stops after round {}"}),
    "Round limit",
    "house",
    "A fight still going after this many rounds is undecided",
)


@dataclass(frozen=True)
class Terms(Generic[Rules, Gear]):
    """Everything about a fight but the fighters. Sections are in the order in which the game lists them.

    Each section has a type of its own, which a designer's config may make. So only the first of each kind is typed.
    """

    rule_sets: tuple[tuple[str, Record], ...]
    gear_sets: tuple[tuple[str, tuple[tuple[str, Record], ...]], ...]
    max_rounds: int | None = None
    start: str = "fair"

    @cached_property
    def rules(self) -> Rules:
        """The game's first section of rules."""
        rules: Rules = self.rules_in(self.rule_sets[0][0])
        return rules

    @cached_property
    def gear(self) -> Mapping[str, Gear]:
        """The game's first section of gear, by name: its weapons or its actions."""
        return self.gear_in(self.gear_sets[0][0])

    def rules_in(self, section: str) -> Any:
        return dict(self.rule_sets)[section]

    def gear_in(self, section: str) -> Mapping[str, Any]:
        return self._sections[section]

    @property
    def names(self) -> Names:
        return {section: list(items) for section, items in self._sections.items()}

    @cached_property
    def _sections(self) -> Mapping[str, Mapping[str, Record]]:
        return {section: dict(items) for section, items in self.gear_sets}

    @cached_property
    def _hash(self) -> int:
        return hash((self.rule_sets, self.gear_sets, self.max_rounds, self.start))

    def __hash__(self) -> int:
        """Return a hash that is worked out once, since terms key many caches."""
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        """Send only the fields to another process, since text hashes differently there."""
        return Terms, (self.rule_sets, self.gear_sets, self.max_rounds, self.start)


class Matchup(NamedTuple, Generic[Rules, Gear, Side]):
    terms: Terms[Rules, Gear]
    a: Side
    b: Side

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.a, self.b


@dataclass(frozen=True)
class Batch(Generic[Rules, Gear, Side]):
    """Many matchups on the same terms: number k is `sides[a[k]]` against `sides[b[k]]`."""

    terms: Terms[Rules, Gear]
    sides: Sequence[Side]
    a: NDArray[np.intp]
    b: NDArray[np.intp]

    @classmethod
    def of(cls, matchup: Matchup[Rules, Gear, Side]) -> "Batch[Rules, Gear, Side]":
        return cls(matchup.terms, (matchup.a, matchup.b), np.array([0]), np.array([1]))

    def __len__(self) -> int:
        return self.a.size

    def __getitem__(self, number: int) -> Matchup[Rules, Gear, Side]:
        return Matchup(self.terms, self.sides[self.a[number]], self.sides[self.b[number]])

    def __iter__(self) -> Iterator[Matchup[Rules, Gear, Side]]:
        return (self[number] for number in range(len(self)))

    def part(self, start: int, stop: int) -> "Batch[Rules, Gear, Side]":
        """Return a run of the matchups, with only the sides that they need."""
        if start == 0 and stop >= len(self) >= len(self.sides):
            return self
        both = np.concatenate([self.a[start:stop], self.b[start:stop]])
        used = grouped([both], both.size)
        a, b = used.which.reshape(2, -1)
        return Batch(self.terms, [self.sides[side] for side in both[used.sample].tolist()], a, b)


AnyTerms = Terms[Any, Any]
AnyMatchup = Matchup[Any, Any, Any]
AnyBatch = Batch[Any, Any, Any]
