"""The *conditions* of a designer's fights: the start, the round limit, and fields that are set for unnamed fighters.

They move every figure without being what it is about. So each question sets them aside, or names them in its answer.
"""

from collections.abc import Collection, Sequence

from analyzer.balance.claims import settings_told
from analyzer.settings import paths
from analyzer.settings.config import Claim, Config
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Rulebook

ARMS = ("weapons", "reach", "two_weapons")
"""The shipped duel's fields that would hide the difference between two fighters' weapons."""


def without_fields(book: Rulebook, fields: Collection[str]) -> Rulebook:
    """For a question that gives these fields itself. `body` is for either side, and `b.body` for just that path."""
    return book.without_places(
        lambda place: place.part == "fighter" and (place.field in fields or place.path in fields)
    )


def level(book: Rulebook, fields: Collection[str] = ()) -> Rulebook:
    """For a question about equals: a fair start, nothing set for one side alone, and none of these fields set."""

    def uneven(place: Place) -> bool:
        return place.path == "start" or (place.part == "fighter" and place.owner != "")

    return without_fields(book.without_places(uneven), fields)


def in_force(book: Rulebook) -> list[str]:
    """Each as `PATH=VALUE`. A default counts too where it overrides something."""
    found = []
    for path, (place, value) in {**book.filed, **book.given}.items():
        overrides = place.part == "fighter" and (place.owner != "" or path in book.given)
        if overrides or (place.part in ("matchup", "fighter") and value != place.setting.default):
            found.append(f"{path}={place.shown(value)}")
    return found


def told(settings: Sequence[str], config: Config) -> str:
    """Some `PATH=VALUE` in players' words."""
    return settings_told(dict(setting.partition("=")[::2] for setting in settings), config.games)


def qualified(text: str, *books: Rulebook) -> str:
    """The text, and then the conditions that hold in all these books."""
    first, *others = map(in_force, books)
    shared = [condition for condition in first if all(condition in other for other in others)]
    return f"{text} Here {told(shared, books[0].config)}." if shared else text


def set_aside(book: Rulebook, used: Rulebook) -> str:
    """A sentence on the conditions of `book` that a question did without, if there are any."""
    kept = in_force(used)
    dropped = [condition for condition in in_force(book) if condition not in kept]
    return f"This question sets aside that in your game {told(dropped, book.config)}." if dropped else ""


def of_claim(claim: Claim, book: Rulebook) -> list[str]:
    """What a claim sets for itself, and the start and round limit of its fights. Its fighters show their own fields."""
    places = (paths.locate(book.game, path) for path in (*book.game.matchup_settings, *claim.set))
    varied = {paths.locate(book.game, path).path for path in claim.for_all}
    found = {}
    for place in places:
        usual = place.part == "matchup" and book.value(place) == place.setting.default
        if place.part != "fighter" and not usual and place.path not in varied:
            found[place.path] = f"{place.path}={place.shown(book.value(place))}"
    return list(found.values())
