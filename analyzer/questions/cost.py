"""Flat prices: those under which a difference in points predicts the log-odds of victory."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analyzer import words
from analyzer.dice.rounding import settled
from analyzer.errors import InputError, quote, unknown
from analyzer.markov.graph import Index
from analyzer.model.fields import Whole, key
from analyzer.model.matchups import Matchup
from analyzer.model.prices import UsualBuilds
from analyzer.questions import bradley_terry, direction, no_winner
from analyzer.questions.market.varied import Varied, varied
from analyzer.questions.meetings import meet
from analyzer.questions.no_winner import NoWinner
from analyzer.settings import paths
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback, Values
from analyzer.study.runner import Runner

_NO_EFFECT = 1e-9
_MOST_POINTS = 1e9
_MOST_EXAMINED = 500
"""Of the pairs that nobody wins, an even spread of this many is asked why."""


class Anchor(NamedTuple):
    """The one price that is given, and so sets the scale of the others."""

    item: str
    points: float


class FlatPrice(NamedTuple):
    item: str
    points: float
    log_odds: float
    """Both are for one more of the item, or for a stat 1 higher. They are NaN if no price fits."""
    lower_is_better: bool
    """Whether it is a stat such as a roll that he needs, whose price is below 0 since a step down is what helps."""


class Predictions(NamedTuple):
    """A's share of the victories, as the prices predict it and as it is. Each array is by pair of builds."""

    a: Index
    b: Index
    predicted: Values
    actual: Values

    @property
    def errors(self) -> Values:
        return self.predicted - self.actual

    def worst(self, most: int) -> Index:
        """Return so many of the pairs with the largest errors, the worst first. There may be a million pairs."""
        misses = np.abs(self.errors).round(9)
        least_miss = np.partition(misses, -most)[-most] if misses.size > most else 0
        contenders = np.flatnonzero(misses >= least_miss)
        return contenders[np.argsort(-misses[contenders], kind="stable")[:most]]


@dataclass(frozen=True, eq=False)
class FlatPrices:
    prices: Sequence[FlatPrice]
    anchor: Anchor
    over: Varied
    """The builds that the prices were fitted over."""
    situations: Sequence[str]
    predictions: Predictions
    always_win: Sequence[str]
    always_lose: Sequence[str]
    """The items that settle fights by themselves, so that no price is high enough for them, or low enough."""
    never_winning: Sequence[int]
    """The numbers of the builds who can beat nobody."""
    pairs_without_a_winner: int
    why_no_winner: NoWinner

    def price_of(self, item: str) -> FlatPrice:
        return next(price for price in self.prices if price.item == item)

    @property
    def fits(self) -> bool:
        """Return whether there are any prices to give."""
        return bool(self.predictions.a.size) and not math.isnan(self.price_of(self.anchor.item).points)

    @property
    def mean_error(self) -> float:
        return float(np.abs(self.predictions.errors).mean())


def _read_anchor(raw: object, usual: UsualBuilds, items: Sequence[str]) -> Anchor:
    """Return the anchor in text such as `fightin=10`, or in a mapping with one entry."""
    if isinstance(raw, Mapping):
        entries = list(raw.items())
    else:
        name, _, amount = str(raw).rpartition("=")
        entries = [(name, amount)]
    try:
        ((name, amount),) = entries
        points = float(amount)
    except (TypeError, ValueError):
        name, points = "", math.nan
    if not name or not 0 < abs(points) < _MOST_POINTS:
        usual_item, usual_points = usual.anchor
        raise InputError(f"anchor: give one item and its points, as in {usual_item}={usual_points}, not {quote(raw)}")

    spellings = {**usual.spellings, **{key(item): item for item in items}}
    item = spellings.get(key(str(name)))
    if item is None or item not in items:
        raise unknown("item with a price", name, items).at("anchor")
    return Anchor(item, points)


def _usual_anchor(usual: UsualBuilds, log_odds: Mapping[str, float]) -> Anchor:
    """Return the game's usual anchor. If that item does nothing here, the first that does takes its place."""
    usual_item, points = usual.anchor
    candidates = [usual_item, *log_odds] if usual_item in log_odds else list(log_odds)
    item = next((one for one in candidates if not abs(log_odds[one]) < _NO_EFFECT), candidates[0])
    return Anchor(item, -points if log_odds[item] < 0 else points)


def _log_odds_of_a_point(anchor: Anchor, log_odds: float) -> float:
    item, points = anchor
    if abs(log_odds) < _NO_EFFECT:
        raise InputError(f"anchor: {item} does not change the odds here, so it cannot cost {points:g}; pick another")
    if log_odds / points < 0:
        raise InputError(f"anchor: {item} works the other way here, so it cannot cost {points:g}; pick another")
    return log_odds / points


def _lower_is_better(over: Varied, log_odds: Mapping[str, float], runner: Runner, fallback: Fallback) -> set[str]:
    """Return the stats in which a step down helps, both over all the builds and between two of middling ones."""
    places, middling = paths.stock_places(over.book.game), over.fighters[len(over.fighters) // 2]
    harmful = [item for item, price in log_odds.items() if price < -_NO_EFFECT]
    stats = [item for item in harmful if item in places and isinstance(places[item].setting.kind, Whole)]
    return {
        stat
        for stat in stats
        if direction.helpful_step(over.book, middling, middling, stat, runner, fallback) == direction.LESS
    }


def _predictions(amounts: Values, victory: Values, log_odds: Values) -> Predictions:
    """Return those for each pair that can have a winner. Two who differ in an item with no price have none."""
    has_a_price = np.isfinite(log_odds)
    _, unpriced_kit = np.unique(amounts[:, ~has_a_price], axis=0, return_inverse=True)
    comparable = unpriced_kit.reshape(-1, 1) == unpriced_kit.ravel()
    a, b = np.nonzero(np.triu(victory + victory.T > 0, 1) & comparable)
    strength = amounts[:, has_a_price] @ log_odds[has_a_price]
    predicted = settled(bradley_terry.chance(strength[a] - strength[b]), doubtful=True)
    actual = settled(victory[a, b] / (victory[a, b] + victory[b, a]), doubtful=victory[b, a] > 0)
    return Predictions(a, b, predicted, actual)


def _why_no_winner(
    books: Sequence[Rulebook], fighters: Sequence[Character], pairs: Index, runner: Runner, fallback: Fallback
) -> NoWinner:
    examined = pairs[:: 1 + len(pairs) // _MOST_EXAMINED].tolist()
    matchups = [
        Matchup(book.terms, book.side(fighters[a], "a"), book.side(fighters[b], "b"))
        for book in books
        for a, b in examined
    ]
    return no_winner.together(no_winner.why_nobody_wins(books[0].game, matchups, runner, fallback))


def _amounts(over: Varied) -> Values:
    """Return, by (build, paid item), how much of it he has. Refuse builds from which no prices could be told."""
    if not over.paid:
        raise InputError("there is nothing to price; vary a field over two values or more")
    amounts = over.builds.amounts(over.paid)
    if np.linalg.matrix_rank(amounts - amounts.mean(axis=0)) < len(over.paid):
        raise InputError(f"these builds cannot tell the prices of {words.listed(over.paid)} apart; add some values")
    return amounts


def _victories(book: Rulebook, fighters: Sequence[Character], runner: Runner, fallback: Fallback) -> Values:
    """Return each one's chance of victory over each other.

    Builds who are alike are put side by side. Where it makes no difference who is A, they then meet their foes from
    the same side, and so share the work.
    """
    mechanic = book.game.mechanic
    kinds = mechanic.kinds(book.terms, [book.side(fighter, "a") for fighter in fighters]) if mechanic else None
    if kinds is None:
        return meet(book, fighters, runner, fallback).victory
    order = np.lexsort((kinds.twins, kinds.kind))
    victory = meet(book, [fighters[number] for number in order.tolist()], runner, fallback).victory
    place = np.argsort(order)
    return victory[np.ix_(place, place)]


def flat_prices(
    book: Rulebook, vary: Mapping[str, object] | None, anchor: object, runner: Runner, fallback: Fallback
) -> FlatPrices:
    """Return the prices that best predict who wins, when every build meets every other."""
    usual = book.game.stock_builds(book.terms)
    over = varied(book, usual, vary)
    amounts = _amounts(over)
    given = None if anchor is None else _read_anchor(anchor, usual, over.paid)

    books = over.book.in_each_situation()
    # By (build, foe): his chance of victory, as a mean over the situations, such as a fair fight and a charge.
    victory = np.zeros((len(over.fighters), len(over.fighters)))
    for in_one_situation in books.values():
        victory += _victories(in_one_situation, over.fighters, runner, fallback)
    victory /= len(books)
    with np.errstate(divide="ignore", invalid="ignore"):
        fitted = bradley_terry.fit(amounts, np.log(victory) - np.log(victory.T))
    # `fitted` is by paid item. It is infinite for one that settles fights by itself, which so has no price.
    log_odds = dict(zip(over.paid, np.where(np.isfinite(fitted), fitted, np.nan).tolist(), strict=True))

    lower_is_better = _lower_is_better(over, log_odds, runner, fallback)
    chosen = given or _usual_anchor(usual, log_odds)
    if chosen.item in lower_is_better:  # The points are for the step that helps.
        chosen = Anchor(chosen.item, -abs(chosen.points))
    log_odds_of_a_point = _log_odds_of_a_point(chosen, log_odds[chosen.item])
    prices = []
    for item in over.items:
        own = log_odds.get(item, 0.0)  # The items that are not paid for are free by definition.
        points = round(own / log_odds_of_a_point, 9) + 0.0  # The sum turns -0.0 into 0.0.
        prices.append(FlatPrice(item, points, own, item in lower_is_better))

    winless = np.argwhere(np.triu(victory + victory.T == 0, 1))  # Each row is a pair of builds.
    return FlatPrices(
        prices=prices,
        anchor=chosen,
        over=over,
        situations=list(books),
        predictions=_predictions(amounts, victory, fitted),
        always_win=[item for item, price in zip(over.paid, fitted, strict=True) if price == np.inf],
        always_lose=[item for item, price in zip(over.paid, fitted, strict=True) if price == -np.inf],
        never_winning=np.flatnonzero(~(victory > 0).any(axis=1)).tolist(),
        pairs_without_a_winner=len(winless),
        why_no_winner=_why_no_winner(list(books.values()), over.fighters, winless, runner, fallback),
    )
