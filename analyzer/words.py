"""Numbers and lists as people read them."""

import math
from collections.abc import Iterable


def missing(value: object) -> bool:
    return value is None or type(value).__name__ in ("NAType", "NaTType") or value != value


def percent(chance: float, decimals: int = 1) -> str:
    """Only the impossible reads 0%, and only the certain 100%."""
    if missing(chance):
        return "–"
    if chance == 0 or chance >= 1:
        return f"{chance:.0%}"
    step = 10.0**-decimals
    rounded = f"{chance:.{decimals}%}"
    if float(rounded[:-1]) == 0:
        return f"<{step:.{decimals}f}%"
    if float(rounded[:-1]) == 100:
        return f">{100 - step:.{decimals}f}%"
    return rounded


def estimated_percent(chance: float, low: float, high: float, decimals: int) -> str:
    """For a simulated chance and its interval. One that rounds to 0% or 100% reads as the interval's far end."""
    steps = 10 ** (decimals + 2)
    if chance * steps < 0.5:
        sign, bound = "<", max(math.ceil(high * steps), 1)
    elif chance * steps >= steps - 0.5:
        sign, bound = ">", min(math.floor(low * steps), steps - 1)
    else:
        return percent(chance, decimals)
    return f"{sign}{bound / steps:.{decimals}%}" if 0 < bound < steps else "?"


def exact_percent(chance: float) -> str:
    """Two decimals, or two significant digits for a rare event."""
    if 1e-12 <= chance < 1e-3:
        return percent(chance, 1 - math.floor(math.log10(chance * 100)))
    return percent(chance, 10 if 0 < chance < 1e-12 else 2)


def decimals_for(half_width: float) -> int:
    """The decimals that an interval of this half-width supports."""
    if missing(half_width) or half_width <= 0:
        return 2
    return max(0, math.floor(0.3 - math.log10(half_width)))


def number(value: float, decimals: int = 2, *, signed: bool = False) -> str:
    if missing(value):
        return "–"
    if abs(value) >= 1e9:
        return f"{value:.2e}"
    return f"{value:{'+' if signed and round(value, decimals) else ''}z,.{decimals}f}"


def points(amount: float) -> str:
    """Return a price or a budget with no more decimals than it needs."""
    return number(amount, 2).rstrip("0").rstrip(".")


def in_100(change: float, decimals: int = 1, of: str = "", *, signed: bool = False) -> str:
    """A difference of chances, as "3.3 in 100" or "3.3 fights in 100". To players, points are prices."""
    return " ".join(filter(None, [number(change * 100, decimals, signed=signed), of, "in 100"]))


def count(amount: int, thing: str, plural: str = "") -> str:
    return f"{amount:,} {thing if amount == 1 else plural or thing + 's'}"


def listed(items: Iterable[object], most: int = 6, *, last: str = "and") -> str:
    names = [str(item) for item in items]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1:,} more"]
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
