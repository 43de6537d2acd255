"""What `cost` and `armoury` need to know of a mechanic. The market itself is in `questions/market`.

A *situation* is a way in which two builds can meet: one of the starts, or OUTNUMBER.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from analyzer.model.fields import Record
from analyzer.model.matchups import AnyTerms
from analyzer.model.prices import UsualBuilds


class Among(NamedTuple):
    """The duels of an armoury."""

    situations: Sequence[str]
    foes: Sequence[set[str]]
    """Each is the names of all his kit."""
    most_wounds: int


class Shopping(ABC):
    """Its attributes are the defaults of `[prices]` and `[armoury]`, with None for what the designer must give.

    It is given only the traits of its own mechanic.
    """

    prices: Mapping[str, float | None]
    """By stat, the price of one point of it."""
    values: Mapping[str, str | None]
    """By stat, its values among the builds."""
    budgets: str | None = None
    most_weapons = 1

    @abstractmethod
    def stock_builds(self, terms: AnyTerms) -> UsualBuilds:
        """Return the builds that `cost` prices unless it is told to vary others."""

    def situations(self, terms: AnyTerms) -> list[str]:
        """Return the situations that the rules or some trait could ask about."""
        return []

    def asks_about(self, traits: Sequence[Record], terms: AnyTerms) -> list[str]:
        """Return those of the `situations` that the rules or these traits are written for."""
        return self.situations(terms)

    def can_count(self, trait: Record, among: Among, terms: AnyTerms) -> bool:
        """Return whether a trait's `when` may hold in one of these duels."""
        return True
