"""The rows of exchanges that earlier simulations built. They save time, and never change a draw."""

import threading
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from analyzer.games.gang.table import OutcomeTable
from analyzer.games.gang.tokens import Exchanges, Outgrown

_MOST_TABLES = 16
_MOST_MEGABYTES = 70
"""Past either, the tables that were used longest ago are dropped."""

Result = TypeVar("Result")

Key = str | tuple[object, ...]


class _Tables(threading.local):
    """Rows change in place, so each thread has its own."""

    def __init__(self) -> None:
        self.by_key: dict[Key, Exchanges] = {}
        """The one that was used longest ago comes first."""


_tables = _Tables()


def exchanges(key: Key, new_table: Callable[[], OutcomeTable]) -> Exchanges:
    """Return the exchanges that are kept under a key, or else new ones, which are then kept."""
    by_key = _tables.by_key
    if key in by_key:
        by_key[key] = by_key.pop(key)
    while len(by_key) > _MOST_TABLES or sum(one.megabytes for one in by_key.values()) > _MOST_MEGABYTES:
        del by_key[next(iter(by_key))]
    if key not in by_key:
        by_key[key] = Exchanges(new_table())
    return by_key[key]


def until_it_fits(play: Callable[[], Result], rng: np.random.Generator) -> Result:
    """Play some fights, and start them again, with the same draws, whenever they outgrow their tokens."""
    stream = rng.bit_generator.state
    while True:
        try:
            return play()
        except Outgrown:
            rng.bit_generator.state = stream
