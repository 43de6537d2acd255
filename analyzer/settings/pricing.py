"""A fighter's price: the one that he was given or, once the designer has set any price, the computed one."""

from collections.abc import Iterable

from analyzer import words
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
    return book.game.price(book.fighter(fighter), book.terms)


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
