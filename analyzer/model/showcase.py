"""How a game opens in the lab and in `explore`. The rest of their forms comes from its settings' declarations."""

from collections.abc import Mapping
from typing import NamedTuple


class Showcase(NamedTuple):
    sides: tuple[str, str]
    """The matchup that it opens on."""
    mapped: str
    """The field that the first heatmap varies for both sides."""
    mapped_values: range
    fields: Mapping[str, range | None]
    """The fighter's fields that get a control in `explore`. A number has the values that its slider covers."""
    rules: Mapping[str, range | None]
    """The same for the paths of rules."""
    examples: Mapping[str, tuple[str, ...]] = {}
    """Values to offer, for fields that take free text."""
    lists: Mapping[str, str] = {"weapons": "weapons", "traits": "traits"}
    """The fields whose values are names joined by +, with the section of gear that has those names."""
    trials: int = 1_000_000
