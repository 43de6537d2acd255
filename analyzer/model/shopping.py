"""Two sections of settings that no fight reads: `[prices]` and `[armoury]`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from analyzer.errors import InputError, quote
from analyzer.model.fields import Choice, Kind, Law, Origin, Points, Record, Setting, Whole, record_type, settings_of
from analyzer.model.prices import ARMOURY, PRICES
from analyzer.model.ranges import Numbers
from analyzer.model.warbands import WARBAND

SHOPPING = PRICES, ARMOURY, WARBAND
"""The sections of rules that no fight reads."""
BASE = "base"
"""The field of `[prices]` that every fighter pays. Each other field is a stat's."""
_MOST_VALUES_OF_A_STAT = 501
_MOST_BUDGETS = 50

PRICE_LAW = Law(
    "house",
    "A fighter's price is that of his stats, his weapons and his own traits; a weapon's covers its traits",
    PRICES,
    optional=True,
)
LIST_LAW = Law(
    "house",
    "A list is any mix of builds within the budget on average; one fighter from each duels, and either may be A",
    ARMOURY,
    optional=True,
)


class Amount(Points):
    """Points that cannot be left unset."""

    def parse(self, raw: object) -> float:
        points = super().parse(raw)
        if points is None:
            raise InputError(f"must be a number of points, not {quote(raw)}")
        return points


class _SignedPoints(Points):
    """A part of a price, which may take points off."""

    lowest = -1_000_000_000


class _SignedAmount(_SignedPoints, Amount):
    """The same, but it cannot be left unset."""


def _names_and_weights(raw: object) -> list[tuple[object, object]]:
    if isinstance(raw, Mapping):
        return list(raw.items())
    if isinstance(raw, list | tuple):
        return [(name, 1) for name in raw]
    if not isinstance(raw, str):
        raise InputError(f"must be situations such as 'fair, charge', or a table of their weights, not {quote(raw)}")
    text = re.sub(r"\s*[:=]\s*", ":", raw).strip(" {}[]")
    entries = (entry.partition(":") for entry in re.split(r"[\s,+]+", text))
    return [(name, weight or 1) for name, _, weight in entries]


@dataclass(frozen=True)
class WeightedSituations(Kind):
    """A list of situations, or a table of their weights. It is kept as text such as `fair:2, charge:1`."""

    separator = ";"
    takes_table = True

    known: tuple[str, ...]

    def weights(self, raw: object) -> dict[str, float]:
        """Return the situations whose weight is above 0, in the order in which they are known."""
        given = _names_and_weights(raw)
        weights = {Choice(*self.known).parse(name): Amount().parse(weight) for name, weight in given}
        if len(weights) < len(given) or not any(weights.values()):
            raise InputError("must name each situation once, and give at least one a weight above 0")
        return {name: weights[name] for name in self.known if weights.get(name)}

    def parse(self, raw: object) -> str | None:
        if raw is None or str(raw).strip().lower() in ("auto", "none"):
            return None
        weights = self.weights(raw)
        if len(set(weights.values())) == 1:
            return ", ".join(weights)
        return ", ".join(f"{name}:{weight}" for name, weight in weights.items())

    def describe(self) -> str:
        return f"none, or any of {', '.join(self.known)}, with weights as in fair:2, charge:1"


def prices_section(fighter: type[Record], prices: Mapping[str, float | None]) -> type[Record]:
    """Return the type of `[prices]`. `prices` has each stat's default, or None if it is free until it is priced."""
    settings = {BASE: Setting(0, _SignedAmount(), "Base price", "house", "Points that every fighter costs", PRICES)}
    for stat, price in prices.items():
        label = settings_of(fighter)[stat].label
        kind = _SignedPoints() if price is None else _SignedAmount()
        about = f"Points for each 1 of {label}"
        settings[stat] = Setting(price, kind, f"Price of {label}", "house", about, PRICES, optional=price is None)
    return record_type("Prices", settings)


def _of_the_armoury(default: object, kind: Kind, label: str, about: str, origin: Origin = "house") -> Setting:
    return Setting(default, kind, label, origin, about, ARMOURY, optional=default is None)


def armoury_section(
    fighter: type[Record],
    *,
    values: Mapping[str, str | None],
    budgets: str | None,
    most_weapons: int,
    most_traits: int,
    situations: Sequence[str],
) -> type[Record]:
    """Return the type of `[armoury]`: the builds that players choose from, and what they may spend.

    `values`, by stat, and `budgets` are defaults. The rest are all that a designer may ask for.
    """
    settings = {}
    for name, default in values.items():
        stat = settings_of(fighter)[name]
        settings[name] = _of_the_armoury(
            default,
            Numbers(stat.kind, _MOST_VALUES_OF_A_STAT),
            f"{stat.label} of builds",
            f"The {stat.label} that a build may have",
            origin="yours" if stat.origin == "yours" else "house",
        )
    settings["most_weapons"] = _of_the_armoury(
        most_weapons, Whole(1, most_weapons), "Most weapons", "The most weapons of a build"
    )
    settings["most_traits"] = _of_the_armoury(
        1, Whole(0, most_traits), "Most traits", "The most traits that a build buys"
    )
    settings["budgets"] = _of_the_armoury(
        budgets, Numbers(Amount(), _MOST_BUDGETS), "Budgets", "Limits on a list's mean price"
    )
    settings["situations"] = _of_the_armoury(
        None,
        WeightedSituations(tuple(situations)),
        "Situations",
        "Those in which builds duel; by default the start, and any that the rules or the kit ask about",
    )
    return record_type("Armoury", settings)


def numbers_in(armoury: Record, field: str) -> list[float]:
    """Return the numbers of `budgets`, or of a stat, in rising order. The list is empty if the field is unset."""
    kind, text = settings_of(type(armoury))[field].kind, getattr(armoury, field)
    assert isinstance(kind, Numbers)
    return [] if text is None else kind.of(text)


def chosen_situations(armoury: Record) -> dict[str, float]:
    """Return the weights of `situations`. There are none if the designer has not chosen any."""
    kind, text = settings_of(type(armoury))["situations"].kind, armoury.fields()["situations"]
    assert isinstance(kind, WeightedSituations)
    return {} if text is None else kind.weights(text)
