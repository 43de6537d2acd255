"""A fighter's price: his own `points` or, once the designer has set any price, that of his stats and kit."""

from contextlib import suppress

from analyzer.errors import InputError
from analyzer.games import DEFAULT_GAME, GANG
from analyzer.games.gang.sides import price_of_a_gang
from analyzer.games.teams import MEMBERS
from analyzer.mechanics.prices import price_of_a_duellist
from analyzer.model.fields import Points
from analyzer.model.prices import POINTS, PRICES, Price
from analyzer.model.warbands import WARBAND
from analyzer.settings.catalogue import why_no_gangs
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook


def prices_are_set(book: Rulebook) -> bool:
    """Return whether the designer has priced any stat or gear, if only at the stock price."""
    if PRICES not in book.game.rule_sections:
        return False
    for place, value in {**book.filed, **book.given}.values():
        prices_gear = place.part == "gear" and place.field == POINTS and value is not None
        if prices_gear or place.section == PRICES:
            return True
    return False


def _stats_have_no_known_price(book: Rulebook) -> bool:
    """Return whether others pay for their stats in their own points, while the game puts no price on any stat.

    The price of his kit alone would then make a bargain of a fighter whose points were left out.
    """
    if any(book.terms.rules_in(PRICES).fields().values()):
        return False
    return any(one.fields.get(POINTS) is not None for one in book.config.rosters.get(book.game.name, ()))


def computed_price(book: Rulebook, fighter: Character) -> Price | None:
    """Return the price of a fighter or a team that has no `points` of its own, if the designer's prices can tell it."""
    if fighter.fields.get(POINTS) is not None or not (book.members or prices_are_set(book)):
        return None
    typed = book.fighter(fighter)
    people = [member.fighter for member in getattr(typed, MEMBERS)] if book.members else [typed]
    if any(getattr(one, POINTS) is None for one in people) and _stats_have_no_known_price(book.members or book):
        return None
    mechanic = book.game.mechanic
    assert mechanic is not None
    price = price_of_a_gang if book.members else price_of_a_duellist
    return price(mechanic, typed, book.terms)


def price_of(book: Rulebook, fighter: Character) -> float | None:
    computed = computed_price(book, fighter)
    return computed.points if computed else Points().parse(fighter.fields.get(POINTS))


def is_about_warbands(book: Rulebook) -> bool:
    """Return whether the duel of this book has `[warband]`, or its fighters make up a gang that has a price."""
    config = book.config
    if book.game.name != DEFAULT_GAME or why_no_gangs(book):
        return False
    if any(place.section == WARBAND for place, _ in {**book.filed, **book.given}.values()):
        return True
    gangs, of_gangs = config.rosters.get(GANG, ()), Rulebook.open(config.game(GANG), config)
    someone_has_points = any(one.fields.get(POINTS) for one in config.rosters.get(DEFAULT_GAME, ()))
    if not (prices_are_set(book) or someone_has_points):  # The stock prices alone say nothing of his game.
        return any(gang.fields.get(POINTS) for gang in gangs)
    for gang in gangs:
        with suppress(InputError):  # A gang that cannot be read has no price.
            if price_of(of_gangs, gang):
                return True
    return False
