"""The builds that prices are fitted over, and the items that each of them pays for."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import InputError
from analyzer.model.fields import Whole
from analyzer.model.prices import Bill, Builds
from analyzer.questions.meetings import MOST_FIGHTERS
from analyzer.settings import paths
from analyzer.settings.config import Character
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Rulebook
from analyzer.study.sweep import Axis, axes_of

_Values = tuple[Any, ...]
"""One value for each axis."""


class Catalogue(NamedTuple):
    book: Rulebook
    """Without the settings that the builds vary."""
    fighters: list[Character]
    how: str
    refused: list[InputError]
    """Why the game refused each of the builds that are left out."""
    items: list[str]
    free: list[str]
    """The items that cost 0 by definition."""
    amounts: NDArray[np.float64]
    """Shape (fighters, paid items)."""

    @property
    def paid(self) -> list[str]:
        return [item for item in self.items if item not in self.free]


def _axes(book: Rulebook, stock: Builds, vary: Mapping[str, Any] | None) -> list[Axis]:
    """The stock axes, with the designer's in place of their own. A field that is set is not varied."""
    fixed = {place.field for place, _ in book.given.values() if place.part == "fighter"}
    axes: dict[str, Axis] = {
        field: (paths.locate(book.game, field), list(values))
        for field, values in stock.values.items()
        if field not in fixed
    }
    for place, values in axes_of(book, vary, most=10**12):
        if place.part != "fighter" or place.owner:
            raise InputError(f"{place.path}: builds vary a fighter's own fields, such as fightin; set anything else")
        for side in paths.SIDES:
            if f"{side}.{place.field}" in book.given:
                raise InputError(f"{side}.{place.field} is set, so {place.field} cannot be priced")
        axes[place.field] = place, values
    return list(axes.values())


def _one_change_from(middle: _Values, choices: Sequence[Sequence[Any]]) -> list[_Values]:
    builds = [(*middle[:axis], value, *middle[axis + 1 :]) for axis, values in enumerate(choices) for value in values]
    if len(builds) > MOST_FIGHTERS:
        raise InputError(f"that is over {MOST_FIGHTERS:,} builds, which is the limit; vary fewer values")
    return list(dict.fromkeys(builds))


def _combinations(
    choices: Sequence[Sequence[Any]], most: int, allowed: Callable[[_Values], bool]
) -> tuple[list[_Values], str]:
    if math.prod(map(len, choices)) <= most:
        return list(product(*choices)), "every combination"
    middle = tuple(values[len(values) // 2] for values in choices)
    middle = next(filter(allowed, [middle, *_one_change_from(middle, choices)]), middle)
    return _one_change_from(middle, choices), "each field changed alone from the middle"


def _character(book: Rulebook, places: Sequence[Place], values: _Values) -> Character:
    """Named after what sets him apart. A misspelt name of gear is an error here, and no reason to leave him out."""
    pairs = list(zip(places, values, strict=True))
    name = " ".join(f"{place.field}={place.shown(value)}" for place, value in pairs if value != book.value(place))
    return book.character(Character(name or "average", {place.field: value for place, value in pairs}))


def _refusal(book: Rulebook, fighter: Character) -> InputError | None:
    terms = book.terms
    try:
        for side in paths.SIDES:
            book.side(fighter, side, terms)
    except InputError as error:
        return error
    return None


def _bill(stock: Builds, place: Place, value: Any) -> Bill:
    if place.field in stock.bills:
        return stock.bills[place.field](value)
    return place.setting.kind.priced(place.field, value)


def _items(stock: Builds, axes: Sequence[Axis], fighters: Sequence[Character]) -> tuple[list[str], list[str]]:
    """Everything with a price, and what is free: the plainest value of each field that is no number."""
    items: dict[str, None] = {}
    free: list[str] = []
    for place, values in axes:
        taken = {fighter.fields[place.field] for fighter in fighters}
        if len(taken) < 2:
            continue
        bills = [_bill(stock, place, value) for value in values if value in taken]
        items |= dict.fromkeys(item for bill in bills for item in bill)
        if not isinstance(place.setting.kind, Whole):
            free += min(bills, key=lambda bill: (sum(bill.values()), stock.free not in bill))
    return list(items), free


def catalogue(book: Rulebook, stock: Builds, vary: Mapping[str, Any] | None) -> Catalogue:
    axes = _axes(book, stock, vary)
    places = [place for place, _ in axes]
    book = book.without([place.path for place in places])

    def allowed(values: _Values) -> bool:
        return _refusal(book, _character(book, places, values)) is None

    builds, how = _combinations([values for _, values in axes], stock.most, allowed)
    fighters, refused = [], []
    for values in builds:
        fighter = _character(book, places, values)
        if error := _refusal(book, fighter):
            refused.append(error)
        else:
            fighters.append(fighter)
    if not fighters:
        raise refused[0]

    items, free = _items(stock, axes, fighters)
    paid = [item for item in items if item not in free]
    amounts = np.zeros((len(fighters), len(paid)))
    for row, fighter in zip(amounts, fighters, strict=True):
        for place in places:
            bill = _bill(stock, place, fighter.fields[place.field])
            row += [bill.get(item, 0) for item in paid]
    return Catalogue(book, fighters, how, refused, items, free, amounts)
