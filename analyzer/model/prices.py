"""Prices: a fighter's, the builds that `cost` fits them over, and the builds that players can buy."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from analyzer.model.matchups import AnyTerms

PRICES, ARMOURY = "prices", "armoury"
"""Two sections of rules, and their topics. No fight touches either."""
POINTS = "points"
"""The field of a fighter, or of a piece of gear, that holds its price."""
FORCED, BANNED = MEASURES = "forced", "banned"
"""An item's two values: the score of a player who must take it, and of one who may not."""
MOST_BUILDS = 100_000


class Price(NamedTuple):
    points: float
    unpriced: tuple[str, ...]
    """The gear in it that nobody has priced, which counts as free."""


Bill = Mapping[str, float]
"""What a fighter pays for: items and their amounts."""


class Builds(NamedTuple):
    """The fighters that prices are fitted over, unless the designer says otherwise."""

    values: Mapping[str, Sequence[Any]]
    anchor: tuple[str, float]
    most: int
    """Past this many combinations, fields are changed one at a time."""
    bills: Mapping[str, Callable[[Any], Bill]] = {}
    """By field, the bill for a value that names gear. Any other field is priced as its kind says."""
    free: str = ""
    """Of equally plain items, the one that costs 0 by definition."""
    spellings: Mapping[str, str] = {}
    """Other names by which an anchor may call an item."""


class Item(NamedTuple):
    """A piece of gear that is for sale."""

    section: str
    name: str
    points: float | None
    """None until it is priced, and then it costs 0."""
    hands: int
    twins: tuple[int, ...]
    """The numbers of the items that differ from it only in name and price, its own included."""
    idle: bool = False
    """Whether it can never count in a fight between builds."""
    idle_traits: tuple[str, ...] = ()
    """Those of a weapon's traits that never can."""


class Build(NamedTuple):
    name: str
    """The text that names such a fighter."""
    fields: Mapping[str, Any]


class Shop(NamedTuple):
    items: Sequence[Item]
    builds: Sequence[Build]
    carried: NDArray[np.float64]
    """Shape (builds, items): how many of the item the build has."""
    stat_prices: NDArray[np.float64]
    """By build, his price without his items."""
    budgets: Sequence[float]
    terms: AnyTerms
    """Those that builds fight on. They hold no price or budget, so shops that differ only in those share them."""
    situations: Mapping[str, float]
    """With their chances."""
    chosen: bool
    """Whether the designer chose the situations."""
    stats: Mapping[tuple[str, int], NDArray[np.bool_]]
    """For each value of each stat among the builds, those that have it."""
    doubles: NDArray[np.intp]
    """Rows of a weapon, a build that has it beside another, and the build with a second of that other instead."""


@runtime_checkable
class Pricing(Protocol):
    def price(self, fighter: Any, terms: AnyTerms) -> Price:
        """From his stats and his gear, whatever `points` he has of his own."""


@runtime_checkable
class PricedGame(Pricing, Protocol):
    def shop(self, terms: AnyTerms) -> Shop:
        """Or an InputError, at once, if it would have more than MOST_BUILDS."""
