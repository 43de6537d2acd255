"""How a question is to be answered: exactly or by simulation, how precisely, and on which cores."""

import math
import numbers
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Literal

from analyzer.errors import InputError, quote, unknown
from analyzer.games.protocol import Game

DEFAULT_TRIALS, MOST_TRIALS = 1_000_000, 100_000_000_000
FINEST_PRECISION = 1e-5
EVERY_CHANCE = ""
"""As `show`, it asks for the precision in every column that is a chance."""

Method = Literal["exact", "simulation", "either"]
EXACT: Method = "exact"
SIMULATION: Method = "simulation"
EITHER: Method = "either"
"""Exact, but for the fights that are too big to solve."""


def whole(name: str, raw: object, low: int, high: int) -> int:
    """Read a count, which may be written `5e6` or `5_000_000`."""
    try:
        if isinstance(raw, bool) or not isinstance(raw, str | numbers.Real):
            raise InvalidOperation
        value = Decimal(str(raw).strip())
        if low <= value <= high and value == value.to_integral_value():
            return int(value)
    except (InvalidOperation, ValueError):
        pass
    raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {quote(raw)}")


def column_named(game: Game, name: object) -> str:
    names = [column.name for column in game.columns]
    if isinstance(name, str) and name.strip().lower() in names:
        return name.strip().lower()
    raise unknown(f"{game.name} column", name, names)


@dataclass(frozen=True)
class Effort:
    method: Method = SIMULATION
    trials: int = DEFAULT_TRIALS
    precision: float | None = None
    seed: int = 0
    show: str = "a_victory"

    @classmethod
    def parse(cls, game: Game, exact: bool, trials: object, precision: object, seed: object, show: object) -> "Effort":
        if exact and not (trials is None and precision is None):
            option = "precision" if trials is None else "trials"
            raise InputError(f"exact and {option} cannot be used together: an exact answer has no {option}")
        wanted = None if precision is None else parse_precision(precision)
        most = DEFAULT_TRIALS if wanted is None else MOST_TRIALS
        most = most if trials is None else whole("trials", trials, 1, MOST_TRIALS)
        return cls(EXACT if exact else SIMULATION, most, wanted, parse_seed(seed), column_named(game, show))


def parse_seed(raw: object) -> int:
    return whole("seed", raw, 0, 2**63 - 1)


def parse_precision(raw: object) -> float:
    try:
        value = float(str(raw))
    except ValueError:
        value = math.nan
    if not FINEST_PRECISION <= value < 1:
        raise InputError(
            f"precision must be at least {FINEST_PRECISION:.5f} and below 1 (0.001 is ±0.1%), not {quote(raw)}"
        )
    return value
