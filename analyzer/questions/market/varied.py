"""The builds that flat prices are fitted over: fighters who vary in any of their fields, in any game."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from analyzer.errors import InputError
from analyzer.markov.graph import Index
from analyzer.model.fields import Whole
from analyzer.model.prices import UsualBuilds
from analyzer.questions.market.builds import Builds, Choice, Option
from analyzer.questions.meetings import MOST_FIGHTERS
from analyzer.settings import paths
from analyzer.settings.config import Character
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Rulebook
from analyzer.study.sweep import Axis, axes_of

_NO_LIMIT = 10**12
"""On the combinations of the varied values, since past the game's own limit only a few of them are built."""


@dataclass(frozen=True, eq=False)
class Varied:
    book: Rulebook
    """Without the settings that the builds vary."""
    builds: Builds
    fighters: Sequence[Character]
    """By build."""
    is_every_combination: bool
    """If not, each field is changed alone from the middle of its values."""
    refused: Sequence[InputError]
    """Why the game refused each of the builds that are left out."""
    items: Sequence[str]
    """All that a build can pay for."""
    free: Sequence[str]
    """The items that cost 0 by definition: the plainest value of each field that is no number."""

    @property
    def paid(self) -> list[str]:
        return [item for item in self.items if item not in self.free]


def _axes(book: Rulebook, usual: UsualBuilds, vary: Mapping[str, object] | None) -> list[Axis]:
    """Return the game's usual axes, with the designer's in place of their own. A field that is set is not varied."""
    fixed = {place.field for place, _ in book.given.values() if place.part == "fighter"}
    axes: dict[str, Axis] = {
        field: (paths.locate(book.game, field), list(values))
        for field, values in usual.values.items()
        if field not in fixed
    }
    for place, values in axes_of(book, vary, most=_NO_LIMIT):
        if place.part != "fighter" or place.owner:
            raise InputError(f"{place.path}: builds vary a fighter's own fields, such as fightin; set anything else")
        for side in paths.SIDES:
            if f"{side}.{place.field}" in book.given:
                raise InputError(f"{side}.{place.field} is set, so {place.field} cannot be priced")
        axes[place.field] = place, values
    return list(axes.values())


def _option(book: Rulebook, usual: UsualBuilds, place: Place, value: object) -> Option:
    """Return the option, which adds to a build's name only if it sets him apart from the average."""
    text = "" if value == book.value(place) else f"{place.field}={place.shown(value)}"
    if place.field in usual.bills:
        return Option(text, {place.field: value}, usual.bills[place.field](value))
    return Option(text, {place.field: value}, place.setting.kind.priced(place.field, value))


def _refusal(book: Rulebook, fighter: Character) -> InputError | None:
    """Return why the game refuses him, if it does."""
    try:
        for side in paths.SIDES:
            book.side(fighter, side)
    except InputError as error:
        return error
    return None


def _legal_middle(book: Rulebook, choices: Sequence[Choice]) -> Index:
    """Return the picks of the middle option of each choice or, if the game refuses that build, of one next to it."""
    middle = np.array([len(choice) // 2 for choice in choices])
    for builds in (Builds(choices, middle[None]), Builds.one_change_from(middle, choices)):
        for build in range(len(builds)):
            if not _refusal(book, book.character(builds.fighter(build))):
                picks: Index = builds.picks[build]
                return picks
    return middle


def _items(builds: Builds, places: Sequence[Place], usual: UsualBuilds) -> tuple[list[str], list[str]]:
    """Return all that sets some builds apart from others, and those of these items that are free by definition."""
    items: dict[str, None] = {}
    free: list[str] = []
    for place, choice, picks in zip(places, builds.choices, builds.picks.T, strict=True):
        bills = [choice[pick].bill for pick in np.unique(picks).tolist()]
        if len(bills) < 2:
            continue
        items |= dict.fromkeys(item for bill in bills for item in bill)
        if not isinstance(place.setting.kind, Whole):
            plainest = min(bills, key=lambda bill: (sum(bill.values()), usual.free not in bill))
            free += plainest
    return list(items), free


def varied(book: Rulebook, usual: UsualBuilds, vary: Mapping[str, object] | None) -> Varied:
    """Return the builds over the game's `usual` values, or over those in `vary` for the fields that it names."""
    axes = _axes(book, usual, vary)
    places, sizes = [place for place, _ in axes], [len(values) for _, values in axes]
    is_every_combination = math.prod(sizes) <= usual.most
    if not is_every_combination and sum(sizes) > MOST_FIGHTERS:
        raise InputError(f"that is over {MOST_FIGHTERS:,} builds, which is the limit; vary fewer values")

    book = book.without([place.path for place in places])
    choices = [[_option(book, usual, place, value) for value in values] for place, values in axes]
    if is_every_combination:
        builds = Builds.every_combination(choices)
    else:
        builds = Builds.one_change_from(_legal_middle(book, choices), choices)

    # A misspelt name of gear is an error here, and no reason to leave a build out.
    fighters = [book.character(fighter) for fighter in builds.fighters()]
    refusals = [_refusal(book, fighter) for fighter in fighters]
    refused = [refusal for refusal in refusals if refusal]
    legal = [number for number, refusal in enumerate(refusals) if not refusal]
    if not legal:
        raise refused[0]
    builds = builds.only(np.array(legal))
    items, free = _items(builds, places, usual)
    return Varied(book, builds, [fighters[number] for number in legal], is_every_combination, refused, items, free)
