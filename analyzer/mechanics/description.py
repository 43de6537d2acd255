"""What people are told and offered about a mechanic. No fight depends on any of it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from analyzer.model.fields import Law, Record
from analyzer.model.matchups import AnyTerms
from analyzer.model.showcase import Showcase

League = Mapping[str, Mapping[str, object]]
"""The fields of some fighters, by their names."""


class Printed(NamedTuple):
    """A weapon or a trait in a rulebook, but for its hands, its traits and its price."""

    stats: Mapping[str, object]
    rules: str


class Description(ABC):
    """It is given only the gear and the armed fighters of its own mechanic."""

    laws: tuple[Law, ...] = ()
    gang_laws: tuple[Law, ...] = ()
    """Its rules that have no setting, and those that only gang fights add."""
    showcase: Showcase
    """How its forms open, in the lab and in `explore`."""

    @abstractmethod
    def stock_league(self, terms: AnyTerms) -> League:
        """Return the fighters who meet when the designer has none."""

    def stock_gangs(self, terms: AnyTerms) -> Sequence[str]:
        """Return the members of each gang that meets when the designer has none."""
        return [f"3x {name}" for name in self.stock_league(terms)]

    @abstractmethod
    def skills(self, terms: AnyTerms) -> list[str]:
        """Return the stats in which one fighter can lead another, the main one first. A fight changes none of them."""

    @abstractmethod
    def printed(self, item: Record, terms: AnyTerms) -> Printed:
        """Return a weapon or a trait as a rulebook prints it."""

    def topics(self, sides: Sequence[object], terms: AnyTerms) -> set[str]:
        """Return the parts of the rules that a fight among these fighters touches, besides their gear."""
        return set()

    def cautions(self, terms: AnyTerms) -> list[str]:
        """Return warnings about rules that are sound, but hardly what was meant."""
        return []

    def dice_in_words(self, terms: AnyTerms) -> str:
        """Return a sentence on what is rolled."""
        return ""

    def choices(self, terms: AnyTerms) -> Sequence[str]:
        """Return the names of the choices that the players make in an exchange."""
        return ()

    def outnumbered_in_words(self, terms: AnyTerms) -> str:
        """Return what an outnumbered fighter does in a round, if the settings of gang fights do not say so."""
        return ""
