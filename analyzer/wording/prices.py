"""What an answer says of the prices that it worked out for fighters."""

from collections.abc import Iterable

from analyzer import words
from analyzer.questions.market.prices import computed_price, is_about_warbands
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook

_MOST_NAMED = 10


def unpriced_note(names: Iterable[str]) -> str:
    """Return a sentence on gear that has no price, or nothing if there is none."""
    distinct = list(dict.fromkeys(names))
    if not distinct:
        return ""
    return f"Counted as free, for want of a price: {words.listed(distinct, _MOST_NAMED)}."


def price_notes(book: Rulebook, fighters: Iterable[Character]) -> list[str]:
    """Return how these fighters' prices were worked out. The list is empty if none was."""
    prices = [computed_price(book, fighter) for fighter in fighters]
    computed = [price for price in prices if price]
    if not computed:
        return []
    if book.members:
        how = f"A {book.game.name} costs what its members do: their own points, or else the price of stats and kit."
    else:
        how = f"Priced by stats and kit, having no points of their own: {words.count(len(computed), 'fighter')}."
    unpriced = unpriced_note(name for price in computed for name in price.unpriced)
    return [how, unpriced] if unpriced else [how]


def counts_no_numbers(book: Rulebook) -> str:
    """Return a sentence for the end of a verdict on duels, in a game whose players buy warbands."""
    if not is_about_warbands(book):
        return ""
    return "This counts no numbers: 'melee-odds warband' says what more fighters for the same points are worth."
