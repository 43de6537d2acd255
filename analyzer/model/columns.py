"""What a game's results hold: its columns, and the named counts that a simulation gives for them.

A *histogram* counts fights by a whole number, such as the round in which A won: entry k is for the number k.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

WHOLE_FIGHT: Final = "whole fight"
OPENING: Final = "opening combat"
VERDICT = ("a_victory", "b_victory", "undecided")
"""The columns that every game has."""

ENDINGS = ("a_rounds", "b_rounds", "a_left", "b_left")
"""The histograms that every game has: A's victories and B's, by their round and by what the winner has left.

`a_left` and `b_left` run from 0 to all that the side started with.
"""
LONGEST_TABLE, RAREST_ROUND = 10_000, 1e-12
"""The exact rounds run to this many at most, or until all the later endings together are this rare."""


class Mean(NamedTuple):
    """What a column is the mean of."""

    histograms: tuple[str, ...]
    """It is taken over the fights that these histograms count."""
    empty: str
    """Why it has no value, when there are no such fights."""
    least: int = 0
    capped: bool = False
    """Whether no fight can pass the last entry of its histogram."""
    unit: str = ""


@dataclass(frozen=True)
class Column:
    """The chance of an event or, with `mean`, a mean."""

    name: str
    label: str
    span: Literal["opening combat", "whole fight"] = WHOLE_FIGHT
    mean: Mean | None = None
    headline: bool = False
    """Whether a grid shows it to people, who have room for only a few."""
    topic: str = ""
    """People see it only in the odds of a matchup that touches this part of the game."""

    @property
    def title(self) -> str:
        """The label with its span, since `a_ko` covers the opening combat of a duel but the whole of a brawl."""
        return f"{self.label} ({self.span})"


VERDICT_COLUMNS = (
    Column("a_victory", "A's victory", headline=True),
    Column("b_victory", "B's victory"),
    Column("undecided", "Undecided"),
)


BOTH_FALL = Column("both_fall", "Undecided as both fall")
"""The part of `undecided` in which both sides are out. Its fights are counted by round in `both_rounds`."""


def rounds_column(label: str, *, both_can_fall: bool = False) -> Column:
    """Return the column of a fight's mean length."""
    histograms = ("a_rounds", "b_rounds", "both_rounds") if both_can_fall else ("a_rounds", "b_rounds")
    return Column("rounds", label, mean=Mean(histograms, "no fight ends"), headline=True)


def left_columns(what: str, topic: str = "") -> tuple[Column, ...]:
    """Return A's and B's columns for the mean of `what` a winner has left."""
    return tuple(
        Column(
            f"{side.lower()}_left",
            f"{side}'s {what} left, if he wins",
            mean=Mean((f"{side.lower()}_left",), f"{side} never wins", least=1, capped=True, unit=what),
            topic=topic,
        )
        for side in "AB"
    )


class Counts(NamedTuple):
    """What came of some simulated fights."""

    events: Mapping[str, int]
    """For each chance column, the fights in which it happened."""
    histograms: Mapping[str, NDArray[np.int64]]
    """One for each of the game's `histograms`."""


Histograms = Mapping[str, NDArray[np.float64]]
"""A game's histograms as chances."""
