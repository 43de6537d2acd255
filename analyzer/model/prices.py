"""The names that prices go by, and what a game says of the builds that `cost` fits flat prices over."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

PRICES, ARMOURY = "prices", "armoury"
"""Two sections of rules, and their topics. No fight touches either."""
POINTS = "points"
"""The field of a fighter, or of a piece of gear, that holds its price."""
FORCED, BANNED = MEASURES = "forced", "banned"
"""An item's two values: the score of a player who must take it, and of one who may not."""


class Price(NamedTuple):
    points: float
    unpriced: tuple[str, ...]
    """The gear in it that nobody has priced, which counts as free."""


Bill = Mapping[str, float]
"""What a fighter pays for: items and their amounts."""


class UsualBuilds(NamedTuple):
    """The fighters that flat prices are fitted over, unless the designer says otherwise."""

    values: Mapping[str, Sequence[object]]
    anchor: tuple[str, float]
    most: int
    """Past this many combinations, fields are changed one at a time."""
    bills: Mapping[str, Callable[[Any], Bill]] = {}
    """By field, the bill for a value that names gear. Any other field is priced as its kind says."""
    free: str = ""
    """Of equally plain items, the one that costs 0 by definition."""
    spellings: Mapping[str, str] = {}
    """Other names by which an anchor may call an item."""
