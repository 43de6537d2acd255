"""The *conditions* of a designer's fights: the start, the round limit, and fields that are set for unnamed fighters.

They move every figure without being what it is about. So each of the report's own questions sets them aside, or names
them in its answer.
"""

from collections.abc import Collection

from analyzer.settings import paths
from analyzer.settings.config import Claim
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Rulebook

Conditions = dict[str, str]
"""By path, the value as it is typed."""

ARMS = ("weapons", "reach", "two_weapons")
"""The shipped duel's fields that would hide the difference between two fighters' weapons."""


def without_fields(book: Rulebook, fields: Collection[str]) -> Rulebook:
    """Return the book for a question that gives these fields itself. `body` is for either side, and `b.body` for B."""

    def is_one(place: Place) -> bool:
        return place.part == "fighter" and (place.field in fields or place.path in fields)

    return book.without_places(is_one)


def level(book: Rulebook, fields: Collection[str] = ()) -> Rulebook:
    """Return the book for a question about equals: a fair start, nothing set for one side, and none of these fields."""

    def is_uneven(place: Place) -> bool:
        return place.path == "start" or (place.part == "fighter" and place.owner != "")

    return without_fields(book.without_places(is_uneven), fields)


def in_force(book: Rulebook) -> Conditions:
    """Return the conditions that are not the defaults. A default counts too where it overrides something."""
    found = {}
    for path, (place, value) in {**book.filed, **book.given}.items():
        overrides = place.part == "fighter" and (place.owner != "" or path in book.given)
        is_changed = place.part in ("matchup", "fighter") and value != place.setting.default
        if overrides or is_changed:
            found[path] = place.shown(value)
    return found


def of_claim(claim: Claim, book: Rulebook) -> Conditions:
    """Return what a claim sets for itself, and the start and round limit of its fights, but no fighter's fields."""
    varied = {paths.locate(book.game, path).path for path in claim.for_all}
    found = {}
    for path in (*book.game.matchup_settings, *claim.set):
        place = paths.locate(book.game, path)
        is_usual = place.part == "matchup" and book.value(place) == place.setting.default
        if place.part != "fighter" and not is_usual and place.path not in varied:
            found[place.path] = place.shown(book.value(place))
    return found
