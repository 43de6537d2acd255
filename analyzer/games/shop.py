"""What a game with prices offers, beyond the Game protocol: a fighter's price, and the builds that players can buy."""

from collections.abc import Mapping, Sequence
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


class Item(NamedTuple):
    """A piece of gear that is for sale."""

    section: str
    name: str
    points: float | None
    """None until it is priced, and then it costs 0."""
    idle: bool = False
    """Whether it can never count in a fight between builds."""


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


@runtime_checkable
class Pricing(Protocol):
    def price(self, fighter: Any, terms: AnyTerms) -> Price:
        """From his stats and his gear, whatever `points` he has of his own."""


@runtime_checkable
class PricedGame(Pricing, Protocol):
    def shop(self, terms: AnyTerms) -> Shop:
        """Or an InputError, at once, if it would have more than MOST_BUILDS."""
