"""A fighter's price: the one that he was given or, once the designer has set any price, the computed one."""

from collections.abc import Iterable

from analyzer import words
from analyzer.games.teams import MEMBERS
from analyzer.model.prices import POINTS, PRICES, Price, Pricing
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook


def prices_are_set(book: Rulebook) -> bool:
    """Whether the designer has priced any stat or gear, if only at the stock price."""
    for place, value in {**book.filed, **book.given}.values():
        if place.section == PRICES or (place.part == "gear" and place.field == POINTS and value is not None):
            return isinstance(book.game, Pricing)
    return False


def computed_price(book: Rulebook, fighter: Character) -> Price | None:
    """None if he has `points` of his own, or if the designer has set no price. A team costs what its members do."""
    if fighter.fields.get(POINTS) is not None or not (prices_are_set(book) or book.game.member_game):
        return None
    assert isinstance(book.game, Pricing)
    typed = book.fighter(fighter)
    people = [member.fighter for member in getattr(typed, MEMBERS)] if book.members else [typed]
    if any(getattr(one, POINTS) is None for one in people) and _stats_have_no_known_price(book.members or book):
        return None
    return book.game.price(typed, book.terms)


def _stats_have_no_known_price(book: Rulebook) -> bool:
    """Return whether others pay for their stats in their own points, while the game puts no price on any stat.

    The price of his kit alone would then make a bargain of a fighter whose points were left out.
    """
    if any(book.terms.rules_in(PRICES).fields().values()):
        return False
    return any(one.fields.get(POINTS) is not None for one in book.config.rosters.get(book.game.name, ()))


def price_of(book: Rulebook, fighter: Character) -> float | None:
    computed = computed_price(book, fighter)
    return computed.points if computed else fighter.fields.get(POINTS)


def unpriced_note(names: Iterable[str]) -> str:
    """Empty if there are none."""
    distinct = list(dict.fromkeys(names))
    if not distinct:
        return ""
    return f"Counted as free, for want of a price: {words.listed(distinct, 10)}."


def price_notes(book: Rulebook, fighters: Iterable[Character]) -> list[str]:
    """What an answer should say of the prices that it computed for these fighters. Empty if it computed none."""
    computed = [price for fighter in fighters if (price := computed_price(book, fighter))]
    if not computed:
        return []
    if book.game.member_game:
        notes = [f"A {book.game.name} costs what its members do: their own points, or else the price of stats and kit."]
    else:
        notes = [f"Priced by stats and kit, having no points of their own: {words.count(len(computed), 'fighter')}."]
    if unpriced := unpriced_note(name for price in computed for name in price.unpriced):
        notes.append(unpriced)
    return notes
